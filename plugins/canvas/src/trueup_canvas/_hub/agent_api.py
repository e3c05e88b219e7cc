"""What an agent's side may ask of the hub. Nothing here approves a source or answers a question."""

import secrets
import signal
from pathlib import Path
from typing import Any

from attrs import frozen

from trueup import TrueupError
from trueup_canvas._hub import livemap_activity, sources
from trueup_canvas._hub.asking import Asking
from trueup_canvas._hub.relay import Relay
from trueup_canvas._hub.sources import Sources
from trueup_canvas._model import marks, runs, undoable, widgets
from trueup_canvas._model.board import Board
from trueup_canvas._model.canvas import Canvas, now
from trueup_canvas._model.extensions import Json
from trueup_canvas._model.layout import HEIGHT, WIDTH

_MAX_REPORTS, _MAX_RUNS = 200, 8


@frozen
class ForAgents:
    """Each public method is an action under `/agent/`. `canvas` is the caller's own, unless it named another."""

    _board: Board
    _sources: Sources
    _asking: Asking
    _relay: Relay
    _frames: dict[str, Json]
    _note: str

    def greet(self) -> Json:
        return {"note": self._note}

    def stop(self) -> Json:
        signal.raise_signal(signal.SIGTERM)
        return {}

    def place(self, canvas: str, kind: str, source: Json | None = None, **given: Any) -> Json:
        widgets.refuse_own(kind)
        if source is not None:
            given["source"] = sources.exact(source)
            given |= {"status": self._sources.status(given["source"]), "intervalMs": given.get("intervalMs") or 30_000}
        widget = widgets.place(self._board, self._board.canvas(canvas), kind, **given)
        return {"id": widget["id"], "status": widget["status"]}

    def update(self, canvas: str, id: str, **changes: Any) -> Json:
        holder, widget = self._board.holding(canvas, "widget", id)
        if changes["data"] is not None or changes["title"] is not None:
            widgets.refuse_own(widget["kind"])
        widget = widgets.update(self._board, holder, widget, **changes)
        return {key: widget[key] for key in ("id", "status", "updatedAt")}

    def read(self, canvas: str, id: str) -> Json:
        holder, widget = self._board.holding(canvas, "widget", id)
        whole = _outline(widget) | {key: widget[key] for key in ("data", "source", "updatedAt") if key in widget}
        whole |= {"data": runs.told(widget["data"])} if widget["kind"] == "run" else {}
        whole |= {"canvas": holder.id, "annotations": [marks.told(holder, mark) for mark in holder.marks_on(id)]}
        return whole | ({"unmappedFiles": livemap_activity.unmapped(widget)} if widget["kind"] == "livemap" else {})

    def survey(self, canvas: str) -> Json:
        own = self._board.canvas(canvas)
        return {
            "canvas": own.id,
            "pendingQuestions": marks.pending(own),
            "annotations": [marks.told(own, mark) for mark in own.marks.values()],
            "widgets": [_outline(widget) for widget in own.widgets.values()],
        }

    def pending(self, canvas: str) -> Json:
        return {"pendingQuestions": marks.pending(self._board.canvas(canvas))}

    def remove(self, canvas: str, id: str) -> Json:
        undoable.remove(self._board.holding(canvas, "widget", id)[0], id)
        return {"removed": True}

    def retire(self, id: str) -> Json:
        """Remove a plugin's widget from every canvas. That can be undone only if the person had marked it."""
        for holder in [canvas for canvas in self._board.canvases.values() if id in canvas.widgets]:
            if holder.marks_on(id):
                undoable.remove(holder, id)
            else:
                holder.drop("widget", id)
        return {}

    def clear(self, canvas: str, undo: bool) -> Json:
        own = self._board.canvas(canvas)
        return {"restored": undoable.restore(own)} if undo else {"removed": undoable.clear(own)}

    def tidy(self, canvas: str, columns: int) -> Json:
        return {"positions": undoable.tidy(self._board.canvas(canvas), columns)}

    def canvases(self, canvas: str) -> Json:
        own = self._board.canvas(canvas).id
        return {"canvases": self._board.listing(), "default": own, "active": self._board.settings["active"] or own}

    def open(self, canvas: str, title: str | None) -> Json:
        (opened := self._board.canvas(canvas, title)).save_head()
        self._board.save_settings(active=opened.id)
        self._board.announce(open=opened.id)
        return {"id": opened.id, "title": opened.title}

    def reply(self, canvas: str, id: str | None, text: str) -> Json:
        if id is None:
            if not (waiting := marks.pending(self._board.canvas(canvas))):
                raise TrueupError("No note on this canvas is waiting for an answer.")
            id = str(waiting[0]["id"])
        holder, mark = self._board.holding(canvas, "mark", id)
        answered = marks.say(holder, mark, "agent", text)
        return marks.told(holder, answered) | {"stillPending": len(marks.pending(holder))}

    def report(self, canvas: str, report: Json) -> Json:
        own, name = self._board.canvas(canvas), f"report-{secrets.token_hex(3)}"
        own.put("report", report | {"id": name, "at": now()})
        for old in list(own.reports)[:-_MAX_REPORTS]:
            own.drop("report", old)
        return {"id": name, "posted": True}

    def scene(self, agent: str, action: str, file: str) -> Json:
        livemap_activity.play(self._board, agent, action, Path(file))
        return {}

    def ask(self, canvas: str, kind: str, data: Json, seconds: float) -> Json:
        return {"id": self._asking.ask(self._board.canvas(canvas), kind, data, seconds)["id"]}

    async def wait(self, canvas: str, id: str) -> Json:
        return await self._asking.wait(self._board.canvas(canvas), id)

    def withdraw(self, canvas: str, id: str) -> Json:
        self._asking.close(self._board.canvas(canvas), id, "cancelled")
        return {}

    def app(self, canvas: str, id: str, title: str, data: Json, frame: Json | None) -> Json:
        """Place an MCP App, or with no `frame` give it its tool's result."""
        own = self._board.canvas(canvas)
        if frame:
            shown = {
                name
                for canvas in self._board.canvases.values()
                for name in (*canvas.widgets, *canvas.history.widget_ids())
            }
            for name in self._frames.keys() - shown:
                del self._frames[name]
            self._frames[id] = frame
            self._relay.note([frame["session"]])
            widgets.place(self._board, own, "mcp-app", title, data, id=id)
        elif id in own.widgets:
            widgets.update(self._board, own, own.widgets[id], data)
        return {}

    async def take(self, name: str) -> Json:
        return {"request": await self._relay.take(name)}

    def answer(self, id: str, reply: Json) -> Json:
        self._relay.answer(id, reply)
        return {}

    def event(self, canvas: str, run: Json, kind: str, facts: Json) -> Json:
        own, name = self._board.canvas(canvas), f"run-{run['run_id']}"
        if kind == "start":
            _make_way(own)
            widgets.place(self._board, own, "run", run.pop("title"), run | {"state": "running"}, id=name)
        elif widget := own.widgets.get(name):
            data = runs.after(widget["data"], kind, facts)
            own.put("widget", widget | {"data": data, "updatedAt": now()}, saves=kind != "progress")
        return {}


def _outline(widget: Json) -> Json:
    keys = ("id", "kind", "title", "status", "selection", "x", "y", "w", "h")
    outline = {key: widget.get(key) for key in keys} | {"width": widget["w"] * WIDTH, "height": widget["h"] * HEIGHT}
    outline["selection"] = outline["selection"] and marks.current(widget, outline["selection"])
    return outline | ({"error": widget["error"]} if widget.get("error") else {})


def _make_way(canvas: Canvas) -> None:
    """Remove the cards of old runs, unless the person has marked them or has an escalation left to decide."""
    for old in [widget for widget in canvas.widgets.values() if widget["kind"] == "run"][: 1 - _MAX_RUNS]:
        is_undecided = any("decision" not in escalation for escalation in old["data"].get("escalations", ()))
        if not is_undecided and not canvas.marks_on(old["id"]):
            canvas.drop("widget", old["id"])
