"""Where widgets go on the grid."""

import math
from collections.abc import Iterable, Iterator, Sequence
from itertools import count, product

from trueup_canvas._model.extensions import Json

WIDTH, HEIGHT = 300, 150
"""The size of a grid cell, in pixels."""


class Grid:
    def __init__(self, widgets: Iterable[Json] = (), columns: int = 4) -> None:
        self._columns = columns
        self._taken = {cell for widget in widgets for cell in _cells(widget)}

    def fit(self, widget: Json) -> None:
        """Move a widget to the first free place, in reading order."""
        w, h = widget["w"], widget["h"]
        for row in count():
            for column in range(max(self._columns - w, 0) + 1):
                if self._taken.isdisjoint(product(range(column, column + w), range(row, row + h))):
                    widget |= {"x": column * WIDTH, "y": row * HEIGHT}
                    self._taken.update(_cells(widget))
                    return


def _cells(widget: Json) -> Iterator[tuple[int, int]]:
    left, top, right, bottom = _edges(widget)
    return product(range(left // WIDTH, -(-right // WIDTH)), range(top // HEIGHT, -(-bottom // HEIGHT)))


def _edges(widget: Json) -> tuple[int, int, int, int]:
    return widget["x"], widget["y"], widget["x"] + widget["w"] * WIDTH, widget["y"] + widget["h"] * HEIGHT


def overlap(one: Json, other: Json) -> bool:
    a, b = _edges(one), _edges(other)
    return a[0] < b[2] and b[0] < a[2] and a[1] < b[3] and b[1] < a[3]


def make_room(fixed: Sequence[Json], others: Iterable[Json]) -> list[Json]:
    """Push down what the fixed widgets cover, and what that covers in turn. Returns those that moved."""
    pushing = [*fixed]
    for widget in sorted(others, key=lambda other: other["y"]):
        start = widget["y"]
        while covering := [other for other in pushing if overlap(other, widget)]:
            widget["y"] = max(_edges(other)[3] for other in covering)
        pushing += [widget] * (widget["y"] != start)
    return pushing[len(fixed) :]


def nearest_free(widget: Json, others: Sequence[Json]) -> Json:
    """The widget, at the nearest place where it covers no other."""
    start = widget["x"], widget["y"]
    waiting, tried = {start}, set[tuple[int, int]]()
    while True:
        x, y = min(waiting - tried, key=lambda place: (math.dist(place, start), -place[1], -place[0]))
        tried.add((x, y))
        moved = widget | {"x": x, "y": y}
        if not (covered := next((other for other in others if overlap(moved, other)), None)):
            return moved
        left, top, right, bottom = _edges(covered)
        waiting |= {(left - widget["w"] * WIDTH, y), (right, y), (x, top - widget["h"] * HEIGHT), (x, bottom)}
