"""The steps that a canvas can undo and redo. Each is a file of its own, so that damage costs only that step."""

import json
from collections.abc import Callable
from contextlib import suppress
from pathlib import Path
from typing import Literal, TypeAlias

from trueup import TrueupError
from trueup_canvas._home import write
from trueup_canvas._model.extensions import Json
from trueup_canvas._model.schemas import NUMBER, TEXT, TRUTH, check, many, record

Way: TypeAlias = Literal["undo", "redo"]

_VERSION = 1
_MAX_STEPS, _MAX_BYTES = 200, 64 << 20
"""The limits for undo and for redo. Steps are held in memory, and the newest is kept whatever its size."""
_PLACE = record(x=NUMBER, y=NUMBER)


class History:
    """A step has the widgets and marks to `put`, those to `drop`, and the `places` to move widgets to.

    It names a mark by its id, and a widget by its identity.
    """

    def __init__(self, folder: Path | None) -> None:
        self._folder = folder
        self.steps: dict[Way, list[Json]] = {"undo": [], "redo": []}
        """Oldest first."""
        self._sizes: dict[int, int] = {}
        self._last = 0

    def load(self, shapes: Json, verify: Callable[[Json], None]) -> None:
        """Load the steps, skipping those that are damaged or from a later release. `shapes` has the items' schemas."""
        shape = record(
            number={"type": "integer"}, label=TEXT, at=TEXT, is_removal=TRUTH, version={"const": _VERSION},
            put=record(**{shelf: many(shape) for shelf, shape in shapes.items()}),
            drop=record(**dict.fromkeys(shapes, many(TEXT))), places={"type": "object", "additionalProperties": _PLACE},
        )  # fmt: skip
        for way, steps in self.steps.items():
            for file in sorted(self._folder.glob(f"*.{way}.json")) if self._folder else ():
                with suppress(OSError, ValueError, RecursionError, TrueupError):
                    self._last = max(self._last, int(file.name.partition(".")[0]))
                    check(step := json.loads(content := file.read_bytes()), shape, "step")
                    for widget in step["put"]["widget"]:
                        verify(widget)
                    steps.append(step)
                    self._sizes[step["number"]] = len(content)

    def push(self, way: Way, step: Json, saved: Json | None) -> None:
        """Add a step. `saved` is the part of it that is written to disk, if any is."""
        self._last += 1
        content = json.dumps((saved or step) | {"number": self._last, "version": _VERSION}).encode()
        if self._folder and saved:
            write(self._file(way, self._last), content)
        (steps := self.steps[way]).append(step | {"number": self._last})
        self._sizes[self._last] = len(content)
        while len(steps) > _MAX_STEPS or (len(steps) > 1 and sum(self._sizes[s["number"]] for s in steps) > _MAX_BYTES):
            self.forget(way, steps[0])

    def forget(self, way: Way, step: Json) -> None:
        self.steps[way].remove(step)
        del self._sizes[step["number"]]
        if self._folder:
            self._file(way, step["number"]).unlink(missing_ok=True)

    def outline(self) -> Json:
        """The next step to undo and the next to redo, for a tab."""
        return {
            way: {key: steps[-1][key] for key in ("number", "label")} if steps else None
            for way, steps in self.steps.items()
        }

    def widget_ids(self) -> set[str]:
        return {widget["id"] for steps in self.steps.values() for step in steps for widget in step["put"]["widget"]}

    def _file(self, way: Way, number: int) -> Path:
        assert self._folder
        return self._folder / f"{number:09}.{way}.json"
