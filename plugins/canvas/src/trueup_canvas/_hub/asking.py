"""Questions and forms, from when they are placed until they are answered, run out or are taken back."""

import time
from datetime import UTC, datetime, timedelta
from typing import Any

import anyio

from trueup import TrueupError
from trueup_canvas._model import widgets
from trueup_canvas._model.board import Board
from trueup_canvas._model.canvas import Canvas, now
from trueup_canvas._model.extensions import Json
from trueup_canvas._model.questions import answer_to

_POLL_SECONDS = 2
_LEASE_SECONDS = 10
"""An agent that has not polled its question for this long is taken to be gone."""


class Asking:
    def __init__(self, board: Board) -> None:
        self._board = board
        self._open: dict[tuple[Canvas, str], float] = {}

    def ask(self, canvas: Canvas, kind: str, data: Json, seconds: float) -> Json:
        """Place a question or a form. It is two cells wide, which can be read in a window beside an editor."""
        title, parts = (data["question"], data["choices"]) if kind == "question" else (data["prompt"], data["fields"])
        if kind == "question":
            is_tall = any(part.get("preview", "").count("\n") > 3 for part in parts)
            size = {"w": 2, "h": min(2 + is_tall + (len(parts) - 1) // 3 + (is_tall and len(parts) > 2), 4)}
        else:
            size = {"w": 2, "h": min(2 + (len(parts) - 1) // 2, 4)}
        state = {"state": "open", "expiresAt": (datetime.now(UTC) + timedelta(seconds=seconds)).isoformat()}
        widget = widgets.place(self._board, canvas, kind, title, data | state, **size)
        self._open[canvas, widget["id"]] = time.monotonic()
        return widget

    async def wait(self, canvas: Canvas, name: str) -> Json:
        """A question's state, once that is not `open` or a moment has passed."""
        with anyio.move_on_after(_POLL_SECONDS):
            while self._is_open(canvas, name):
                self._open[canvas, name] = time.monotonic()
                await self._board.changed.wait()
        widget = canvas.widgets.get(name)
        return {"state": widget["data"]["state"], "answer": widget["selection"]} if widget else {"state": "removed"}

    def answer(self, canvas: Canvas, widget: Json, given: Any) -> None:
        if widget["kind"] not in ("question", "form") or not self._is_open(canvas, widget["id"]):
            raise TrueupError("That question is no longer open.")
        state = "answered" if widget["kind"] == "question" else "submitted"
        self.close(canvas, widget["id"], state, answer_to(widget["kind"], widget["data"], given))

    def close(self, canvas: Canvas, name: str, state: str, answer: Json | None = None) -> None:
        if self._is_open(canvas, name):
            widget = canvas.widgets[name]
            data = widget["data"] | {"state": state}
            canvas.put("widget", widget | {"data": data, "selection": answer, "updatedAt": now()})
        self._open.pop((canvas, name), None)

    def _is_open(self, canvas: Canvas, name: str) -> bool:
        return name in canvas.widgets and canvas.widgets[name]["data"].get("state") == "open"

    async def keep(self) -> None:
        while True:
            await anyio.sleep(0.25) if self._open else await self._board.changed.wait()
            for (canvas, name), polled in list(self._open.items()):
                if not self._is_open(canvas, name) or time.monotonic() > polled + _LEASE_SECONDS:
                    self.close(canvas, name, "cancelled")
                elif datetime.fromisoformat(canvas.widgets[name]["data"]["expiresAt"]) < datetime.now(UTC):
                    self.close(canvas, name, "timeout")
