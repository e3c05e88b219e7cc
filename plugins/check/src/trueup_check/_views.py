"""Chooses the widths and schemes at which to compare a page."""

from collections.abc import Iterable, Iterator, Sequence
from typing import NamedTuple

from trueup_check._results import Scheme, View
from trueup_check._stage import Summary

COMMON_WIDTHS = (320, 430, 768, 1024, 1280, 1920)
"""A small and a large phone, a tablet both ways up, a laptop and a monitor."""
_NEAR = 40
"""Pixels within which one more width would tell nothing new."""
_MAX_BREAKPOINTS = 6


class Planned(NamedTuple):
    view: View
    with_states: bool


def widths_between(breakpoints: Sequence[int]) -> list[int]:
    """The common widths, and the start of each range that those miss, as a layout is tightest at its start."""
    starts = [start for start in sorted(breakpoints) if COMMON_WIDTHS[0] < start < COMMON_WIDTHS[-1]]
    missed = [start for start in starts if not any(0 <= width - start <= _NEAR for width in COMMON_WIDTHS)]
    return sorted({*COMMON_WIDTHS, *missed[-_MAX_BREAKPOINTS:]})


def widths_around(breakpoints: Iterable[int]) -> list[int]:
    """The width on either side of each breakpoint, down to a small phone's."""
    return sorted({width for start in breakpoints for width in (start - 1, start) if width >= COMMON_WIDTHS[0]})


def planned_views(page: str, summary: Summary, own: Sequence[int], scheme: Scheme) -> Iterator[Planned]:
    """The views to compare. `own` has the targets' widths, widest first. Paint needs fewer widths than layout."""
    edited = widths_around(summary.edited_breakpoints)
    # Even paint may be seen in only one of a page's layouts.
    others = widths_between(summary.breakpoints) if summary.may_move else COMMON_WIDTHS[: bool(summary.breakpoints)]
    ends = {own[0], COMMON_WIDTHS[0]} if summary.may_move or summary.breakpoints else {own[0]}
    widths = list(dict.fromkeys([*own, *sorted({*others, *edited})]))
    first: Scheme = "dark" if summary.is_dark else scheme
    for width in widths:
        yield Planned(View(page, width, first), width in ends or width in edited)
    if first == "light" and summary.has_schemes:
        yield from (
            Planned(View(page, width, "dark"), width == own[0]) for width in widths if width in {*ends, *edited}
        )
