"""The agent's fourteen tools. Each is a call to the hub, which the first of them starts."""

import json
import time
from contextvars import ContextVar
from functools import partial
from pathlib import Path
from typing import Annotated, Any

from anyio.to_thread import run_sync

from trueup import Call, Tool, TrueupError, closing
from trueup.internal import repository_of
from trueup_canvas._client import Hub, HubGoneError, browse, started
from trueup_canvas._home import canvas_id, canvas_of
from trueup_canvas._model.canvas import FILE, TESTS
from trueup_canvas._model.extensions import Json
from trueup_canvas._model.questions import CHOICE, FIELD

WRAPPED: ContextVar[str | None] = ContextVar("wrapped", default=None)
"""The command of the server that this process wraps."""
_MAX_REPLY = 60_000
_BEAT_SECONDS = 10

_Canvas = Annotated[str | None, "Default: this project's."]
_Span = Annotated[int | None, {"minimum": 1, "maximum": 4}]
_Place = Annotated[float | None, {"minimum": -9_000_000, "maximum": 9_000_000}]
_Seconds = Annotated[float, {"exclusiveMinimum": 0, "maximum": 900}]


class Link:
    """One call's connection to the hub."""

    def __init__(self, hub: Hub, canvas: str, notes: list[str]) -> None:
        self.hub, self.canvas = hub, canvas
        self.whereabouts = {"url": hub.link("viewer", canvas)} | ({"note": " ".join(notes)} if notes else {})

    @classmethod
    async def of(cls, canvas: str | None = None) -> "Link":
        name, notes = (canvas or "").strip() or canvas_of(Path.cwd()), list[str]()
        hub, is_new = await run_sync(started, notes.append, abandon_on_cancel=True)
        if is_new:
            browse(hub.link("owner", name))
        return cls(hub, name, notes)

    async def ask(self, action: str, /, **arguments: Any) -> Json:
        return await run_sync(partial(self.hub.ask, action, canvas=self.canvas, **arguments), abandon_on_cancel=True)


async def _ask(action: str, canvas: str | None = None, /, **arguments: Any) -> Json:
    link = await Link.of(canvas)
    return await link.ask(action, **arguments) | {key: text for key, text in link.whereabouts.items() if key == "note"}


def _with_whole_paths(data: Json, kind: str | None) -> Json:
    """The data with absolute paths, as the hub does not share this process's working directory."""
    if kind == "livemap":
        return data | {"root": str((repository_of(Path.cwd()) / str(data.get("root") or "")).resolve())}
    if kind == "image" and isinstance(data.get("path"), str) and data["path"]:
        return data | {"path": str(Path(data["path"].removeprefix("file://")).expanduser().absolute())}
    return data


def _in_context(source: Json) -> Json:
    if source.get("type") == "command":
        return source | {"cwd": str(Path.cwd() / str(source.get("cwd") or ""))}
    if source.get("type") == "mcp" and not WRAPPED.get():
        raise TrueupError("A source of type mcp calls a wrapped server. Use `trueup wrap -- SERVER`, or a command.")
    return source | {"server": WRAPPED.get()}


async def place_widget(
    call: Call,
    kind: str,
    title: str,
    data: dict[str, Any],
    id: Annotated[str | None, "To use one again replaces that widget."] = None,
    w: _Span = None,
    h: _Span = None,
    x: _Place = None,
    y: _Place = None,
    source: Annotated[
        dict[str, Any] | None,
        "Refreshes it, once the person approves: {type:command,argv,cwd?}, {type:url,url} or "
        "{type:mcp,tool,arguments?}, with parse?:json|text.",
    ] = None,
    intervalMs: Annotated[int | None, {"minimum": 2000}] = None,  # noqa: N803
    canvas: _Canvas = None,
) -> dict[str, Any]:
    """Show the person something on their canvas, a browser tab. w, h: cells of 300x150 px. Kinds and their data:
    markdown {markdown}; text {text}; metric {value,label?,delta?}; kv {items:{key:value}};
    table {columns,rows}; chart {type:bar|line,labels,values,unit?,linkTo?:tableId};
    status-list {items:[{label,status:ok|fail|pending|unknown,detail?}]};
    checklist {items:[{id?,label,status:todo|doing|done|failed|skipped,detail?}]};
    timeline {items:[{at,title,status?:ok|fail|pending|info,detail?}]}; log {lines,maxLines?,wrap?};
    code {code,language?,filename?,highlight?:[line]}; diff {before,after,path?} or {patch}; diagram {mermaid};
    image {path} or {url}, caption?; map {markers:[{lat,lon,label,value?,color?}],bounds?};
    livemap {nodes:[{id,label,globs}],edges:[{from,to}]}, on which edits light up.
    """
    link = await Link.of(canvas)
    given = {"id": id, "w": w, "h": h, "x": x, "y": y, "source": source and _in_context(source)}
    given["placedFrom"] = canvas_id(canvas_of(Path.cwd())) if canvas else None
    data = _with_whole_paths(data, kind)
    return await link.ask("place", kind=kind, title=title, data=data, intervalMs=intervalMs, **given) | link.whereabouts


async def update_widget(
    call: Call,
    id: str,
    data: dict[str, Any] | None = None,
    merge: bool = True,
    title: str | None = None,
    w: _Span = None,
    h: _Span = None,
    x: _Place = None,
    y: _Place = None,
) -> dict[str, Any]:
    """Change a widget. A log takes data.append: [line]; a checklist takes data.set: {id or label: status}."""
    if data is not None and (not merge or data.keys() & {"path", "root"}):
        data = _with_whole_paths(data, (await _ask("read", id=id))["kind"])
    return await _ask("update", id=id, data=data, merge=merge, title=title, w=w, h=h, x=x, y=y)


async def read_widget(call: Call, id: str) -> dict[str, Any]:
    """Read a widget, with what the person selected in it and their annotations on it."""
    widget = await _ask("read", id=id)
    sizes = {key: len(json.dumps(value)) for key, value in widget["data"].items()}
    while len(json.dumps(widget)) > _MAX_REPLY and sizes:
        longest = max(sizes, key=sizes.__getitem__)
        widget["data"][longest] = f"({sizes.pop(longest):,} characters, left out)"
    return widget


async def read_canvas(call: Call, canvas: _Canvas = None) -> dict[str, Any]:
    """List the widgets, the person's annotations, and pendingQuestions to answer with reply_annotation.

    A mark on a capture of ui_implement or ui_review gives the elements under it: styles, findings and file:line.
    """
    whole = await _ask("survey", canvas)
    for key in ("annotations", "widgets", "pendingQuestions"):
        while (over := len(json.dumps(whole)) - _MAX_REPLY) > 0 and whole[key]:
            cut = min(max(len(whole[key]) * over // len(json.dumps(whole[key])), 1), len(whole[key]))
            whole[key] = whole[key][:-cut] if key == "pendingQuestions" else whole[key][cut:]
            whole.setdefault("leftOut", {})[key] = whole.get("leftOut", {}).get(key, 0) + cut
    return whole


async def remove_widget(call: Call, id: str) -> dict[str, Any]:
    """Remove a widget."""
    return await _ask("remove", id=id)


async def clear_canvas(call: Call, undo: bool = False, canvas: _Canvas = None) -> dict[str, Any]:
    """Remove every widget and mark, or with undo take back the last clear or removal."""
    return await _ask("clear", canvas, undo=undo)


async def tidy_canvas(
    call: Call, columns: Annotated[int, {"minimum": 1, "maximum": 8}] = 4, canvas: _Canvas = None
) -> dict[str, Any]:
    """Pack the widgets into a grid."""
    return await _ask("tidy", canvas, columns=columns)


async def list_canvases(call: Call) -> dict[str, Any]:
    """List the named canvases."""
    return await _ask("canvases")


async def open_canvas(call: Call, id: str, title: str | None = None) -> dict[str, Any]:
    """Switch the person's tab to a canvas, which is made if need be."""
    link = await Link.of(id)
    return await link.ask("open", title=title) | link.whereabouts


async def reply_annotation(call: Call, id: str, text: str) -> dict[str, Any]:
    """Answer a note of the person's, in the thread beside their mark."""
    return await _ask("reply", id=id, text=text)


async def reply_oldest_pending(call: Call, text: str, canvas: _Canvas = None) -> dict[str, Any]:
    """Answer the note that has waited longest."""
    return await _ask("reply", canvas, id=None, text=text)


async def post_report(
    call: Call,
    summary: Annotated[str, {"maxLength": 10_000}],
    agent: str = "agent",
    worktree: str | None = None,
    branch: str | None = None,
    filesChanged: list[Annotated[Any, FILE]] | None = None,  # noqa: N803
    tests: Annotated[Any, {"anyOf": [TESTS, {"type": "null"}]}] = None,
    risks: list[str] | None = None,
) -> dict[str, Any]:
    """Put a card on the standup board, when a task is done."""
    report = {"summary": summary, "agent": agent, "worktree": worktree or repository_of(Path.cwd()).name}
    more = {"branch": branch, "filesChanged": (filesChanged or [])[:1000], "risks": (risks or [])[:100]}
    return await _ask("report", report=report | more | ({"tests": tests} if tests else {}))


async def ask_user(
    call: Call,
    question: str,
    choices: Annotated[list[Any], "2 to 8. A preview is Markdown.", {"items": CHOICE}],
    detail: str | None = None,
    timeoutSeconds: _Seconds = 180,  # noqa: N803
) -> dict[str, Any]:
    """Show choices on the canvas, and wait for the person to click one."""
    data = {"question": question, "choices": choices, "detail": detail or ""}
    return await _answer(call, "question", data, timeoutSeconds, "answered")


async def ask_form(
    call: Call,
    prompt: str,
    fields: Annotated[list[Any], {"items": FIELD}],
    detail: str | None = None,
    submitLabel: str | None = None,  # noqa: N803
    timeoutSeconds: _Seconds = 180,  # noqa: N803
) -> dict[str, Any]:
    """Show a form on the canvas, and wait for the person to submit it. Its values are checked against the fields."""
    data = {"prompt": prompt, "fields": fields, "detail": detail or "", "submitLabel": submitLabel or "Submit"}
    return await _answer(call, "form", data, timeoutSeconds, "submitted")


async def _answer(call: Call, kind: str, data: Json, seconds: float, done: str) -> Json:
    link = await Link.of()
    name = (await link.ask("ask", kind=kind, data=data, seconds=seconds))["id"]
    state, told = {"state": "open"}, -_BEAT_SECONDS + 0.0
    try:
        async with closing(partial(link.ask, "withdraw", id=name)):
            while state["state"] == "open":
                if time.monotonic() - told >= _BEAT_SECONDS:
                    call.progress(f"Waiting for an answer at {link.whereabouts['url']}")
                    told = time.monotonic()
                state = await link.ask("wait", id=name)
    except HubGoneError:
        state = state if state["state"] != "open" else {"state": "the canvas stopped"}
    outcome: Any = state["answer"] if state["state"] == done else {"reason": state["state"]} | link.whereabouts
    return {done: state["state"] == done, "widgetId": name, **outcome}


TOOLS = [
    Tool(
        part,
        read_only=part in (read_widget, read_canvas, list_canvases),
        harmless=part not in (remove_widget, clear_canvas),
    )
    for part in (
        place_widget, update_widget, read_widget, read_canvas, remove_widget, clear_canvas, tidy_canvas, list_canvases,
        open_canvas, reply_annotation, reply_oldest_pending, ask_user, ask_form, post_report,
    )
]  # fmt: skip
