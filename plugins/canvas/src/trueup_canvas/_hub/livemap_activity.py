"""Plays what agents read and edit on the livemaps that cover those files."""

from contextlib import suppress
from pathlib import Path

from pathspec import GitIgnoreSpec

from trueup_canvas._model.board import Board
from trueup_canvas._model.extensions import Json

_MAX_UNMAPPED = 100


def node_of(data: Json, path: str) -> str | None:
    """Of the nodes that cover a file, the one with the most specific glob."""
    covering = []
    for node in data["nodes"]:
        with suppress(ValueError):
            if GitIgnoreSpec.from_lines(globs := [glob.removeprefix("./") for glob in node["globs"]]).match_file(path):
                covering.append((max(len(glob.replace("*", "")) for glob in globs), node["id"]))
    return str(max(covering)[1]) if covering else None


def unmapped(widget: Json) -> list[str]:
    return [path for path in widget.get("edited", ()) if node_of(widget["data"], path) is None]


def play(board: Board, agent: str, action: str, file: Path) -> None:
    for canvas in board.canvases.values():
        for widget in [widget for widget in canvas.widgets.values() if widget["kind"] == "livemap"]:
            if not file.is_relative_to(root := Path(widget["data"].get("root", "/"))):
                continue
            node = node_of(widget["data"], path := file.relative_to(root).as_posix())
            if node is None and action != "read" and path not in widget.get("edited", ()):
                canvas.put("widget", widget | {"edited": [*unmapped(widget), path][-_MAX_UNMAPPED:]})
            scene = {"widget": widget["id"], "node": node, "agent": agent, "action": action, "file": path}
            board.broadcast(canvas, {"scene": scene})
