"""Pairs each edit of a run with the part of the screen that it changed."""

import re
from collections.abc import Iterable, Iterator, Sequence
from typing import Any, TypeAlias

from attrs import frozen

from trueup import Box, Finding
from trueup_implement._diff import Hunk, line_of
from trueup_implement._rounds.blame import is_closed_by
from trueup_reports.internal import aspect, size_of
from trueup_runs.internal import Observation

Look: TypeAlias = tuple[Observation, Observation]
"""The observations of one target, before and after the edits."""
Likeness: TypeAlias = tuple[str, str, str, str]
"""A finding's element, property, value and wanted value. Not its line, which edits move."""

_AROUND = 56
"""Pixels around an element: enough to show the space between it and its neighbours."""
_LEAST, _MOST = (300, 130), (560, 340)
"""A crop is large enough to recognise, and small enough to be shown near its true size."""
_MAX_TRIED = 12
"""How many of the elements that an edit moved are tried for a crop, worst first."""
_CLOSED = re.compile(r"\[(?P<targets>.*?)\] (?P<element>.+): (?P<property>[^:]+)")


@frozen
class Place:
    """Where an edit shows."""

    look: Look
    box: Box
    """The element's box before the edit."""
    windows: tuple[Box, Box]
    """The areas to crop, before and after the edit."""


@frozen
class Effect:
    edit: dict[str, Any] | None
    """The edit, as the result lists it. If the worker lists no edits, there is a `hunk` instead."""
    hunk: Hunk | None
    fixed: list[Finding]
    nearer: list[str]
    """In words, what it brings nearer to the design, which is not always all the way."""
    notes: list[str]
    """What else the worker says of it."""
    places: dict[str, Place]
    """Where it shows, by target, the clearest first."""


def likeness(finding: Finding) -> Likeness:
    return finding.element, finding.property, finding.is_, finding.want


def fixed_among(before: Iterable[Likeness], after: Iterable[Likeness]) -> set[Likeness]:
    """The findings that were fixed. One that stays with another value, or on a reworded element, does not count."""

    def wordless(key: Likeness) -> Likeness:
        return key[0].partition(' "')[0], *key[1:]

    was, now = set(before), set(after)
    left, reworded = {key[:2] for key in now}, {wordless(key) for key in now - was}
    return {key for key in was if key[:2] not in left and wordless(key) not in reworded}


def fixed_in(look: Look) -> list[Finding]:
    fixed = fixed_among(*(map(likeness, side.findings) for side in look))
    return [finding for finding in look[0].findings if likeness(finding) in fixed]


def effects_of(edits: Sequence[dict[str, Any]], hunks: Sequence[Hunk], looks: Sequence[Look]) -> Iterator[Effect]:
    fixed = [finding for look in looks for finding in fixed_in(look)]
    names = [look[0].capture.target.name for look in looks]
    for edit in edits:
        closed = [found for line in edit["closes"] if (found := _CLOSED.fullmatch(line))]
        named = [
            (name, found["element"], found["property"])
            for found in closed
            for name in names
            if f", {name}, " in f", {found['targets']}, "
        ]
        targets = {name for name, *_ in named}
        own = _fixed_by(edit, [finding for finding in fixed if not closed or finding.target in targets])
        nearer = dict.fromkeys(_capital(aspect(found["element"], found["property"])) for found in closed)
        notes = [_capital(line) for line in edit["closes"] if not _CLOSED.fullmatch(line)]
        yield Effect(edit, None, own, [*nearer], notes, _places(looks, own, named))
    for hunk in hunks:
        if not any(_has(hunk, edit) for edit in edits):
            own = [finding for finding in fixed if _hunk_for(finding, hunks) is hunk]
            yield Effect(None, hunk, own, [], [], _places(looks, own, []))


def _capital(text: str) -> str:
    return text[:1].upper() + text[1:]


def _fixed_by(edit: dict[str, Any], fixed: Sequence[Finding]) -> list[Finding]:
    """The findings that an edit names, or sets to the wanted value. If element names repeat, only the value tells."""
    declared = edit["source"], edit["property"], edit["now"]
    own = [
        finding
        for finding in fixed
        if is_closed_by(edit["closes"], finding) or declared == (finding.source, finding.property, finding.want)
    ]
    wanted: dict[tuple[str, str, str], set[str]] = {}
    for finding in own:
        wanted.setdefault((finding.target, finding.element, finding.property), set()).add(finding.want)
    return [
        finding
        for finding in own
        if finding.want == edit["now"] or len(wanted[finding.target, finding.element, finding.property]) == 1
    ]


def _has(hunk: Hunk, edit: dict[str, Any]) -> bool:
    is_there = line_of(edit["source"]) in hunk.old or any(edit["property"] in line.text for line in hunk.lines)
    return hunk.is_in(edit["source"]) and is_there


def _hunk_for(finding: Finding, hunks: Sequence[Hunk]) -> Hunk | None:
    """The hunk that rewrites a finding's line, or else the nearest after it that sets its property."""
    line, own = line_of(finding.source), [hunk for hunk in hunks if hunk.is_in(finding.source)]
    setting = (h for h in own if h.old.start > line and any(finding.property in line.text for line in h.lines))
    return next((hunk for hunk in own if line in hunk.old), None) or next(setting, None)


def _places(
    looks: Sequence[Look], findings: Sequence[Finding], named: Sequence[tuple[str, str, str]]
) -> dict[str, Place]:
    """The best place to crop on each target. `named` has more to try: (target, element, property), with no box."""
    by_name = {look[0].capture.target.name: look for look in looks}
    wanted = [(finding.target, finding.element, finding.property, finding.box) for finding in findings if finding.box]
    choices = []
    for target, element, property, near in [*wanted, *((*closed, None) for closed in named)][:_MAX_TRIED]:
        look = by_name.get(target)
        boxes = _boxes(look, element, near) if look else None
        if boxes and "bottom" in property:
            boxes = _foot(boxes[0]), _foot(boxes[1])
        if look and boxes and (windows := _windows(look, boxes)):
            # The smallest element that moved the least is the likeliest to fit in the crop.
            reach = max(box[0] + box[2] for box in boxes) - min(box[0] for box in boxes), max(box[3] for box in boxes)
            is_cut = any(reach[n] > windows[0][n + 2] for n in (0, 1))
            choices.append(((near is None, is_cut, reach[0] * reach[1]), target, Place(look, boxes[0], windows)))
    places: dict[str, Place] = {}
    for _, target, place in sorted(choices, key=lambda choice: choice[0]):
        places.setdefault(target, place)
    return places


def _foot(box: Box) -> Box:
    """The bottom of a box, as much of it as a crop holds."""
    height = min(box[3], _MOST[1] - 2 * _AROUND)
    return box[0], box[1] + box[3] - height, box[2], height


def _boxes(look: Look, element: str, near: Box | None) -> tuple[Box, Box] | None:
    """The element's box before and after. One that cannot be followed is looked for where it was."""
    before, after = ([*_named(side)] for side in look)
    same_named = [number for number, (name, _) in enumerate(before) if name == element]
    if near:
        number = min(same_named or range(len(before)), key=lambda n: _distance(before[n][1], near), default=None)
    else:
        number = next(iter(same_named), None)
    if number is None:
        return (near, near) if near else None
    name, was = before[number]
    rank = sum(other == name for other, _ in before[:number])
    now = next(iter([box for other, box in after if other == name][rank:]), was)
    if near and not same_named:  # it paints nothing itself, so it goes with what it holds
        return near, (near[0] + now[0] - was[0], near[1] + now[1] - was[1], near[2], near[3])
    return was, now


def _named(observation: Observation) -> Iterator[tuple[str, Box]]:
    x, y = observation.capture.origin
    for critique in observation.critiques:
        yield from ((name, (box[0] - x, box[1] - y, box[2], box[3])) for name, box in critique.boxes)


def _distance(one: Box, other: Box) -> float:
    return sum(abs(a - b) for a, b in zip(one, other, strict=True))


def _windows(look: Look, boxes: tuple[Box, Box]) -> tuple[Box, Box] | None:
    """Two crops of one size, over the same columns if possible, so a sideways move shows. `None` if off a shot."""
    sizes = [[side / observation.capture.scale for side in size_of(observation.capture.shot)] for observation in look]
    if any(
        min(size[n] - box[n], box[n] + box[n + 2]) < 0 for box, size in zip(boxes, sizes, strict=True) for n in (0, 1)
    ):
        return None
    left = min(box[0] for box in boxes)
    is_level = abs(boxes[0][0] - boxes[1][0]) < _MOST[0] / 2
    spans = max(box[0] + box[2] - (left if is_level else box[0]) for box in boxes), max(box[3] for box in boxes)
    width, height = (
        min(max(spans[n] + 2 * _AROUND, _LEAST[n]), _MOST[n], *(size[n] for size in sizes)) for n in (0, 1)
    )
    before, after = (
        (
            _start(left if is_level else box[0], spans[0], width, size[0]),
            _start(box[1], spans[1], height, size[1]),
            width,
            height,
        )
        for box, size in zip(boxes, sizes, strict=True)
    )
    return before, after


def _start(at: float, span: float, window: float, whole: float) -> float:
    """Where a crop starts so that the span is centred in it, or is near its start if it does not fit."""
    return max(min(at - max((window - span) / 2, _AROUND), whole - window), 0)
