"""What a tab may ask of the hub."""

import json
import re
from pathlib import Path
from typing import Any

from attrs import frozen

from trueup import Change, TrueupError
from trueup_canvas._hub.asking import Asking
from trueup_canvas._hub.escalations import apply_accepted
from trueup_canvas._hub.relay import Relay
from trueup_canvas._hub.sources import Sources
from trueup_canvas._model import marks, undoable, widgets
from trueup_canvas._model.board import Board
from trueup_canvas._model.canvas import VIEW, Canvas, now
from trueup_canvas._model.extensions import Json
from trueup_canvas._model.schemas import NUMBER, check, record

OWNERS = ("approve", "decide", "fetch")
"""The owner's actions: those that run something, write to a project, or reach the network."""
_FAR = 9_000_000


@frozen
class ForPeople:
    """Each public method is an action under `/api/`."""

    _board: Board
    _sources: Sources
    _asking: Asking
    _relay: Relay
    _frames: dict[str, Json]

    def _widget(self, canvas: str, name: str) -> tuple[Canvas, Json]:
        if name not in (own := self._board.canvas(canvas)).widgets:
            raise TrueupError("That widget is gone.")
        return own, own.widgets[name]

    def move(self, canvas: str, id: str, x: float, y: float) -> None:
        check({"x": x, "y": y}, record(x=NUMBER, y=NUMBER), "place")
        undoable.move(self._widget(canvas, id)[0], id, *(max(-_FAR, min(round(value), _FAR)) for value in (x, y)))

    def select(self, canvas: str, id: str, selection: Json | None) -> None:
        own, widget = self._widget(canvas, id)
        if widget["kind"] in ("question", "form") or len(json.dumps(selection, allow_nan=False)) > 100_000:
            raise TrueupError("That cannot be a selection.")
        own.put("widget", widget | {"selection": selection and marks.explained(widget, selection)})

    def complain(self, canvas: str, id: str, error: str) -> None:
        """Set a widget's `error`, for the agent to read. Only a browser can tell that a diagram does not parse."""
        own, widget = self._widget(canvas, id)
        if widget.get("error") != error[:500]:
            own.put("widget", widget | {"error": error[:500]})

    def remove(self, canvas: str, id: str) -> None:
        undoable.remove(self._widget(canvas, id)[0], id)

    def tidy(self, canvas: str, columns: int) -> None:
        undoable.tidy(self._board.canvas(canvas), max(1, min(int(columns), 40)))

    def clear(self, canvas: str) -> None:
        undoable.clear(self._board.canvas(canvas))

    def undo(self, canvas: str, number: int | None = None) -> Json:
        return {"label": undoable.take(self._board.canvas(canvas), "undo", number)}

    def redo(self, canvas: str) -> Json:
        return {"label": undoable.take(self._board.canvas(canvas), "redo")}

    def look(self, canvas: str, view: Json) -> None:
        check(view, VIEW, "view")
        (own := self._board.canvas(canvas)).view = {key: view[key] for key in VIEW["properties"]}
        own.save_head()

    def sample(self, canvas: str) -> None:
        for load in json.loads(Path(__file__).with_name("sample.json").read_bytes()):
            widgets.place(self._board, self._board.canvas(canvas), **load)

    def create(self, canvas: str, title: str) -> Json:
        (made := self._board.canvas(title)).save_head()
        return {"id": made.id}

    def hush(self, canvas: str, muted: bool, quiet: list[str]) -> None:
        if len(quiet) not in (0, 2) or not all(re.fullmatch(r"\d\d:\d\d", time) for time in quiet):
            raise TrueupError("Quiet hours need a start and an end.")
        (own := self._board.canvas(canvas)).muted = bool(muted)
        own.save_head()
        self._board.save_settings(quiet=quiet)

    def draw(self, canvas: str, mark: Json) -> Json:
        before = len((own := self._board.canvas(canvas)).marks)
        name = marks.draw(own, mark)["id"]
        if len(own.marks) > before:  # two tabs may both send one that was kept for later
            undoable.drew(own, name)
        return {"id": name}

    def say(self, canvas: str, id: str, text: str) -> None:
        marks.say(*self._board.holding(canvas, "mark", id), "human", text)

    def erase(self, canvas: str, id: str) -> None:
        undoable.erase(self._board.holding(canvas, "mark", id)[0], id)

    def answer(self, canvas: str, id: str, answer: Any) -> None:
        self._asking.answer(*self._widget(canvas, id), answer)

    def approve(self, canvas: str, id: str, source: Json) -> None:
        """Approve a live source. `source` is the one that the person saw, as an agent may have swapped it since."""
        if not source or self._widget(canvas, id)[1].get("source") != source:
            raise TrueupError("That source has changed. Read it again before you approve it.")
        self._sources.decide(self._widget(canvas, id)[1]["source"], is_approved=True)

    def revoke(self, canvas: str, id: str) -> None:
        self._sources.decide(self._widget(canvas, id)[1].get("source", {}), is_approved=False)

    def fetch(self, canvas: str, id: str, url: str) -> None:
        """Let the hub get a picture from the address that the person saw."""
        own, widget = self._widget(canvas, id)
        own.put("widget", widget | {"allowed": url, "updatedAt": now()})

    async def bridge(self, canvas: str, id: str, method: str, params: Json) -> Json:
        """Forward an MCP App's request to the server that the app came from."""
        if id not in self._frames or method not in ("tools/call", "resources/read", "resources/list"):
            raise TrueupError(f"An app cannot ask for {method}.")
        return await self._relay.ask(self._frames[id]["session"], method, params)

    async def decide(self, canvas: str, id: str, path: str, accept: bool) -> None:
        """Accept or reject an escalation. An accepted one is merged into the person's files, as an undoable run."""
        own, widget = self._widget(canvas, id)
        data = widget["data"] if widget["kind"] == "run" else {}
        asked = next((escalation for escalation in data.get("escalations", ()) if escalation["path"] == path), None)
        if not asked or "decision" in asked or data["state"] == "running":
            raise TrueupError("That can be decided once, when its run has ended.")
        asked["decision"] = "accepted" if accept else "rejected"
        try:
            if accept:
                change = Change(path=path, before=_content(asked["before"]), after=_content(asked["after"]))
                asked["run_id"] = await apply_accepted(data["project"], [change], self._board.call.progress)
        except BaseException:
            del asked["decision"]
            raise
        finally:
            if id in own.widgets:
                own.put("widget", own.widgets[id] | {"updatedAt": now()})


def _content(file: str | None) -> bytes | None:
    try:
        return Path(file).read_bytes() if file else None
    except OSError:
        raise TrueupError("The files of that run have been removed, so its edit cannot be applied.") from None
