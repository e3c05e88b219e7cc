"""Keeps the cards of runs true after their last event: a run may be killed, undone or redone."""

import time
from contextlib import suppress
from pathlib import Path

import anyio
import psutil
from anyio.to_thread import run_sync

from trueup import TrueupError
from trueup_canvas._model.board import Board
from trueup_canvas._model.canvas import Canvas, now
from trueup_canvas._model.extensions import Json
from trueup_implement.internal import is_undone

_PAUSE_SECONDS = 0.5
_WRITING_SECONDS = 10
"""An undo makes its record first. For this long after that, it may still be writing the files."""


class RunWatch:
    """Polls the disk, since an undo may come from any process, and while the hub is down."""

    def __init__(self, board: Board) -> None:
        self._board, self._began = board, now()
        self._settled: dict[Path, tuple[float, bool]] = {}

    async def keep(self) -> None:
        while True:
            for canvas in list(self._board.canvases.values()):
                for widget in [widget for widget in canvas.widgets.values() if widget["kind"] == "run"]:
                    self._notice_loss(canvas, widget)
                    await self._notice_undo(canvas, widget)
            await anyio.sleep(_PAUSE_SECONDS)

    def _notice_loss(self, canvas: Canvas, widget: Json) -> None:
        """Mark a run as lost if it will send no end event: its process was killed, or it found the hub down."""
        data = widget["data"]
        is_silent = widget.get("updatedAt", "") < self._began or not psutil.pid_exists(data.get("pid", -1))
        if data.get("state") == "running" and is_silent and canvas.widgets.get(widget["id"]) is widget:
            canvas.put("widget", widget | {"data": data | {"state": "lost", "step": ""}})

    async def _notice_undo(self, canvas: Canvas, widget: Json) -> None:
        """Note whether a run has been undone or redone, and each accepted escalation, which is a run of its own."""
        data = widget["data"]
        applied = [data] * bool(data.get("applied")) + [
            escalation for escalation in data.get("escalations", ()) if "run_id" in escalation
        ]
        for operation in applied:
            with suppress(OSError, TrueupError):  # with its record gone, it stays as it was last seen
                undone = await run_sync(self._is_undone, Path(data["project"]), operation["run_id"])
                if (
                    undone != operation.get("undone", False)
                    and canvas.widgets.get(widget["id"], {}).get("data") is data
                ):
                    operation["undone"] = undone
                    canvas.put("widget", canvas.widgets[widget["id"]] | {"updatedAt": now()})

    def _is_undone(self, project: Path, run_id: str) -> bool:
        """Whether a run is undone. Cached until an undo changes the run's folder, or a redo that of all runs."""
        run = project / ".trueup/runs" / run_id
        changed = max(run.stat().st_mtime, run.parent.stat().st_mtime)
        if run not in self._settled or self._settled[run][0] < changed + _WRITING_SECONDS:
            self._settled[run] = time.time(), is_undone(project, run_id)
        return self._settled[run][1]
