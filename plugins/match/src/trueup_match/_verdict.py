"""From differences to findings and a score. docs/measuring.md gives the reasons."""

import math
from collections.abc import Iterator, Sequence
from pathlib import Path

from attrs import define, evolve, field

from trueup import Box, Critique, Finding, Run, Target
from trueup_match._model import STRUCTURE, Overlaid, Row

SAME_SCREEN = 0.5
"""With less coverage, the page is taken for some other screen than its design."""
_NOTICED = 89
"""The most that a page scores with a difference that a person would notice."""
_CAUSES = ("request", "image", *STRUCTURE)
"""The findings that are listed first. Lengths mean little until data, images and blocks are in place."""
_MISREAD = 0.1
"""In a picture, such a finding is not put first if it has under this share of the worst's weight: it may be misread."""


@define(kw_only=True)
class Measured:
    rows: list[Row]
    content: list[Row] = field(factory=list)
    pairs: int
    coverage: float
    """How sure it is that this is the screen that was designed, from 0 to 1."""
    nodes: Sequence[Overlaid] = ()
    design_shot: Path
    strengths: Sequence[float] | None = None
    """The strengths of all differences, if pixels were compared. Otherwise those of the rows are used."""

    @property
    def is_same_screen(self) -> bool:
        return self.coverage >= SAME_SCREEN

    @property
    def compared(self) -> float:
        """The share of the design that was paired with something. Each node counts for its width and height."""
        sizes = [(node.is_missing, sum(node.size)) for node in self.nodes[1:] if node.found]
        paired = sum(size for is_missing, size in sizes if not is_missing)
        rest = sum(size for is_missing, size in sizes if is_missing) + sum(row.get("unmatched", 0) for row in self.rows)
        return paired / (paired + rest) if paired + rest else self.coverage


def weight(strengths: Sequence[float]) -> float:
    """The weight of a finding, from the strengths of its differences. A strength of 1 is just noticeable."""
    return sum(math.log2(1 + min(strength, 15)) for strength in strengths)


def score(strengths: Sequence[float], nodes: int) -> float:
    """100 only with no difference, and under 90 with any that a person would notice."""
    if not strengths:
        return 100
    total = weight(strengths)
    if max(strengths) < 1:
        return 99 - 9 * total / (total + 5)
    return _NOTICED / (1 + total / (30 + 2 * nodes))


def verdict(run: Run, target: Target, measured: Measured) -> Critique:
    if not measured.is_same_screen:
        share = f"{measured.coverage:.0%}"
        run.warn(
            f"Only {share} of the design's text was recognised on '{target.name}'. "
            "Check its route, its design and its fonts."
        )
    ranked = _ranked(measured)
    theirs = [group for group in ranked if group[0].get("is_for_person")]
    own = [group for group in ranked if not group[0].get("is_for_person")]
    strengths = _strengths(measured.rows) if measured.strengths is None else measured.strengths
    points = _points(measured, strengths)
    # A worker answers for the score that the page would have once a person has settled the rest.
    settled = _points(measured, [n for group in own for n in _strengths(group)]) if theirs else points
    if theirs and settled <= points < _NOTICED:  # several rows account for one difference, so they weigh more than it
        settled = points + (_NOTICED - points) * sum(map(_weight_of, theirs)) / sum(map(_weight_of, ranked))
    return Critique(
        findings=_priced(target, own, 100 - settled),
        for_person=_priced(target, theirs, (max(settled, points) if own else 100) - points),
        score=points,
        design_shot=measured.design_shot,
        compared=measured.compared,
        content=tuple(_finding(target, [row]) for row in measured.content),
        boxes=() if run.is_review else tuple(_boxes(measured.nodes)),
    )


def _points(measured: Measured, strengths: Sequence[float]) -> float:
    compared = measured.compared if max(strengths, default=0) >= 1 else 1
    return score(strengths, measured.pairs) * compared * min(measured.coverage / SAME_SCREEN, 1)


def _ranked(measured: Measured) -> list[list[Row]]:
    """The rows of each finding. Causes are first, and then the worst."""
    groups: dict[tuple[str, ...], list[Row]] = {}
    for row in measured.rows:
        place = row["element"] if row["property"] in STRUCTURE else ""
        key = (row["property"], row["is"], row["want"], row.get("source") or row["element"], place)
        groups.setdefault(key, []).append(row)
    ranked = sorted(groups.values(), key=_weight_of, reverse=True)
    least = _weight_of(ranked[0]) * _MISREAD if ranked and measured.strengths is not None else 0
    return sorted(ranked, key=lambda group: group[0]["property"] not in _CAUSES or _weight_of(group) < least)


def _priced(target: Target, groups: list[list[Row]], points: float) -> tuple[Finding, ...]:
    """Turns groups of rows into findings, sharing `points` among them by weight."""
    price = points / (sum(map(_weight_of, groups)) or 1)
    return tuple(evolve(_finding(target, group), cost=round(price * _weight_of(group), 1)) for group in groups)


def _boxes(nodes: Sequence[Overlaid]) -> Iterator[tuple[str, Box]]:
    for node in nodes:
        if node.own:
            left, top, right, bottom = node.own
            yield node.label, (left, top, right - left, bottom - top)


def _weight_of(rows: list[Row]) -> float:
    return weight(_strengths(rows))


def _strengths(rows: list[Row]) -> list[float]:
    return [strength for row in rows for strength in row["strengths"]]


def _finding(target: Target, group: list[Row]) -> Finding:
    first = group[0]
    left, top, width, height = (round(length, 1) for length in first["box"])
    return Finding(
        target=target.name,
        element=", ".join(filter(None, [first["element"], first.get("place")])),
        property=first["property"],
        is_=first["is"],
        want=first["want"],
        source=first.get("source"),
        box=(left, top, width, height),
        layer=first.get("layer"),
        component=first.get("component"),
        link=first.get("link"),
        count=len({node for row in group for node in row["nodes"]}),
    )
