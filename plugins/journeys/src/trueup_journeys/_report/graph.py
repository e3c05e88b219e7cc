"""Lays a flow out in one column, which fits any window. Each state is a card, with a row for each way out."""

from collections.abc import Iterator
from itertools import count

from attrs import frozen

from trueup_journeys._formats.validators import Json

HEAD, ROW, _GAP = 72, 32, 14
_LANE, _WIDEST_GUTTER, _TIP = 11, 66, 14
"""Arrows run in lanes to the left of the cards. Many lanes are narrower, so that a phone has room for the cards."""


@frozen
class Graph:
    tops: dict[str, int]
    """The top of each state's card, in order."""
    curves: dict[str, str]
    """The SVG path of each transition."""
    gutter: int
    height: int


def laid_out(initial: str, states: list[str], edges: list[Json]) -> Graph:
    exits = {state: [edge for edge in edges if edge["from"] == state] for state in states}
    tops, starts, floor = {}, {}, 0
    seen: set[str] = set()
    for state in (reached for root in (initial, *states) for reached in _depth_first(root, exits, seen)):
        tops[state], floor = floor, floor + HEAD
        for edge in exits[state]:
            starts[edge["id"]], floor = floor + ROW // 2, floor + ROW
        floor += _GAP
    ends = {state: top + HEAD // 2 for state, top in tops.items()}
    touched = {state: [ends[state], *(starts[e["id"]] for e in edges if e["to"] == state)] for state in states}
    lanes = _lanes({state: (min(ys), max(ys)) for state, ys in touched.items() if len(ys) > 1})
    many = max(lanes.values(), default=-1) + 1
    pitch = min(_LANE, _WIDEST_GUTTER / (many or 1))
    gutter = round(_TIP + pitch * many) if many else 0
    curves = {
        edge["id"]: _curve(gutter, gutter - _TIP - 4 - pitch * lanes[edge["to"]], starts[edge["id"]], ends[edge["to"]])
        for edge in edges
    }
    return Graph(tops, curves, gutter, floor - _GAP)


def _depth_first(state: str, exits: dict[str, list[Json]], seen: set[str]) -> Iterator[str]:
    """The states in depth-first order, so that a path reads straight down."""
    if state not in seen:
        seen.add(state)
        yield state
        for edge in exits[state]:
            yield from _depth_first(edge["to"], exits, seen)


def _lanes(spans: dict[str, tuple[int, int]]) -> dict[str, int]:
    """The lane of the arrows to each state. The shortest are nearest to the cards."""
    lanes: dict[str, int] = {}
    for state, (top, bottom) in sorted(spans.items(), key=lambda item: item[1][1] - item[1][0]):
        taken = {lane for other, lane in lanes.items() if spans[other][0] <= bottom and top <= spans[other][1]}
        lanes[state] = next(lane for lane in count() if lane not in taken)
    return lanes


def _curve(card: int, lane: float, start: int, end: int) -> str:
    bend = 8 if end > start else -8
    out = f"M{card} {start}H{lane + 8:g}Q{lane:g} {start} {lane:g} {start + bend}"
    return f"{out}V{end - bend}Q{lane:g} {end} {lane + 8:g} {end}H{card - 2}"
