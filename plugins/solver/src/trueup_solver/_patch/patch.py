"""A patch: the declarations of each edited block. And its cost: how much a reviewer would have to say about it."""

import re
from collections.abc import Iterator, Mapping
from functools import reduce
from typing import NamedTuple

from attrs import evolve

from trueup_solver._patch.conventions import Conventions, kind_of
from trueup_solver._patch.declarations import Lines, family, is_side, longhands, parts_of
from trueup_solver._patch.values import LARGEST_RADIUS, numbers_in, split_number, write_number
from trueup_styles.internal import Block, Line, components

Patch = Mapping[Block, Lines]

# Costs are on the scale of the loss, where closing one difference gains about 1.
_CHANGE = 0.4
_ADDITION = 0.62
_NUDGE = 0.6
"""Extra cost of new spacing, scaled by how unsure the design is. Spacing can hide any error, even a misreading."""
_FURTHER_SIDE = 0.22
"""The cost of each distinct change within a shorthand, after the first."""
_DELETION = 0.45
_NEW_RULE = 0.3
_NEW_QUERY = 0.6
_DECISION = 0.25
"""The cost of replacing a variable, a keyword or a share of the window with a plain value."""
_UNEVEN = 0.6
"""The cost of making equal left and right sides unequal."""
_ROOT_SIZE = 2
"""The cost of changing the root font size, which changes every length in `rem`."""
_OFF_SCALE = 0.6
"""The cost of a length that Tailwind has no class for."""
LEADINGS = (0.9, 2.2)
"""Ems. A line height outside these stands in for a margin or a padding."""
_GUTTER = 64
"""Pixels. The most that people put at both sides of something."""
_CONTROL_PADDING = 16
"""Pixels."""
_FAR = 150
"""Pixels. A margin or padding on one side costs one more for each time that it is this long."""
_MAX_GROWTH = 3
"""A length that was guessed by eye is seldom wrong by more than this factor."""
_PUSHING = 3
_OVERRIDE = 0.3
"""The cost of adding a longhand where an existing shorthand, which sets only that or nothing, could be edited."""


class Change(NamedTuple):
    """A change to one declaration. `was` is `None` for an addition, and `now` is `None` for a deletion."""

    block: Block
    was: Line | None
    now: Line | None

    @property
    def name(self) -> str:
        line = self.now or self.was
        assert line
        return line.name


def lines_in(patch: Patch, block: Block) -> Lines:
    return patch[block] if block in patch else tuple(block.lines)


def with_lines(patch: Patch, block: Block, lines: Lines) -> Patch:
    rest = {other: own for other, own in patch.items() if other is not block}
    return rest if lines == tuple(block.lines) else rest | {block: lines}


def changes_in(block: Block, lines: Lines) -> Iterator[Change]:
    kept = {line.origin for line in lines}
    yield from (Change(block, line, None) for line in block.lines if line.origin not in kept)
    for line in lines:
        if not line.origin or line.origin.value != line.value:
            yield Change(block, evolve(line, value=line.origin.value) if line.origin else None, line)


def changes_of(patch: Patch) -> list[Change]:
    return [change for block in sorted(patch, key=lambda block: block.id) for change in changes_in(block, patch[block])]


def follows(patch: Patch, change: Change) -> bool:
    """Whether another edit brings this one with it, as a Tailwind step of font size brings its line height."""
    block = change.block
    rest = lines_in(_undone(patch, change), block)
    return change.now is not None and change.now in block.dialect.settled(block, list(rest))


def without(patch: Patch, change: Change) -> Patch:
    """The patch without `change`, and without the edits that `change` brought with it."""
    rest = _undone(patch, change)
    others = changes_in(change.block, lines_in(rest, change.block))
    return reduce(_undone, [other for other in others if follows(patch, other) and not follows(rest, other)], rest)


def _undone(patch: Patch, change: Change) -> Patch:
    block, was, now = change
    lines = [kept for line in lines_in(patch, block) if (kept := was if line == now else line)]
    if was and was.origin and not now and was not in lines:
        earlier = [n for n, line in enumerate(lines) if line.origin and line.origin.start < was.origin.start]
        lines.insert(earlier[-1] + 1 if earlier else 0, was)
    return with_lines(patch, block, tuple(lines))


def _moves(was: Line | None, now: Line) -> set[tuple[str | None, str]]:
    """The distinct pairs of old and new value, over the sides that have changed."""
    before = parts_of(was) if was else {}
    pairs = {(before.get(name), value) for name, value in parts_of(now).items()}
    return {(old, new) for old, new in pairs if old != new and (old or new != "0")}


def _oddness_of_leading(ems: float) -> float:
    beyond = max(LEADINGS[0] / max(ems, 0.1), ems / LEADINGS[1]) - 1
    return 1 + 5 * beyond if beyond > 0 else 0


class Costs:
    def __init__(self, conventions: Conventions, ems: Mapping[str, float], scale: float) -> None:
        """`ems` gives each block's font size, by id. `scale` multiplies costs, more so for a less exact design."""
        self._conventions = conventions
        self._ems = ems
        self._scale = scale
        self._known: dict[tuple[Block, Lines], float] = {}

    def of(self, patch: Patch) -> float:
        queries = {block.placement.query for block in patch if block.placement and block.placement.query}
        return sum(self.of_block(*item) for item in patch.items()) + self._scale * _NEW_QUERY * len(queries)

    def rise(self, patch: Patch, block: Block, lines: Lines) -> float:
        """How much the patch's cost rises if the block gets `lines`. Rules share a new query, so each pays a part."""
        query = block.placement and block.placement.query
        is_first = query and not any(block.placement and block.placement.query == query for block in patch)
        opening = self._scale * _NEW_QUERY / 3 if is_first else 0
        return self.of_block(block, lines) - self.of_block(block, lines_in(patch, block)) + opening

    def of_block(self, block: Block, lines: Lines) -> float:
        if (block, lines) not in self._known:
            cost = sum(map(self._of_change, changes_in(block, lines))) + _NEW_RULE * bool(
                (block.placement or block.is_unwritten) and lines
            )
            self._known[block, lines] = self._scale * cost
        return self._known[block, lines]

    def _of_change(self, change: Change) -> float:
        block, was, now = change
        if not now:
            is_decision = bool(was and "var(" in was.value)
            return _DELETION + 0.3 * (len(block.declarations) == 1) + 0.1 * is_decision
        old = {token.text for token in numbers_in(was.value)} if was else set()
        oddness = sum(
            self._oddness(block, now.name, text)
            for text in dict.fromkeys(token.text for token in numbers_in(now.value))
            if text not in old
        )
        oddness += self._unevenness(block, was, now) - 0.03 * (
            "var(" in now.value and "var(" not in (was.value if was else "")
        )
        oddness += self._growth(was, now) + _UNEVEN * self._is_off_middle(was, now)
        oddness += _FURTHER_SIDE * max(len(_moves(was, now)) - 1, 0)
        if not was:
            is_nudge = is_side(now.name) or now.name in {"line-height", "letter-spacing"}
            return _ADDITION + self._misfit(block, now.name) + 1.3 * oddness + _NUDGE * is_nudge * (self._scale - 1)
        decided = [
            len(re.findall(r"var\(|inherit|auto|transparent|currentcolor", line.value.lower())) for line in (was, now)
        ]
        is_fluid = kind_of(now.name) in {"space", "size"} and any(
            re.search(r"%|v[wh]", text) and text not in now.value for text in old
        )
        oddness += _ROOT_SIZE * (now.name == "font-size" and block.selector in {"html", ":root"})
        is_reset = was.value in {"0", "0px"}
        is_step = bool(block.dialect.steps(now.name)) and kind_of(now.name) in {"radius", "font-size"}
        return (
            _CHANGE + oddness + _DECISION * (decided[1] < decided[0] and not is_step) + 0.1 * is_fluid + 0.12 * is_reset
        )

    def _oddness(self, block: Block, name: str, text: str) -> float:
        """The extra cost of a number that is not round, or that the project uses nowhere."""
        number, unit = split_number(text) or (0, "")
        if name == "font-weight" or (number, unit) == (LARGEST_RADIUS, "px"):
            return 0
        em = self._ems.get(block.id.partition("+")[0], 16)
        pixels = number * self._conventions.pixels(unit, name, em)

        def digits(value: float) -> int:
            return len(write_number(value, "").replace(".", "").strip("-0"))

        is_fraction = unit == "px" and number % 1 != 0 and name != "letter-spacing"
        figures = min(digits(number), digits(pixels) + 1.5)
        is_on_grid = unit == "px" and number % 4 == 0
        return (
            0.03 * figures + 0.25 * (figures > 3.5) - 0.02 * is_on_grid
            + 0.04 * (not self._conventions.has(name, number, unit)) + 0.15 * is_fraction
            + (name == "line-height") * _oddness_of_leading(pixels / em)
            + _OFF_SCALE * (unit != "%" and block.dialect.is_off_scale(name, pixels))
        )  # fmt: skip

    def _growth(self, was: Line | None, now: Line) -> float:
        """The extra cost of a space or size that grows out of all proportion, to do what an alignment should."""
        before, after = (self._longest(line) if line else 0 for line in (was, now))
        if kind_of(now.name) == "space":
            return max(after - max(_FAR, _MAX_GROWTH * before), 0) / _FAR + (
                0 < _MAX_GROWTH * 1.5 * before < after > _GUTTER
            )
        return _PUSHING * (
            kind_of(now.name) == "size" and "max" not in now.name and 0 < _MAX_GROWTH * before < after > _FAR
        )

    def _longest(self, line: Line) -> float:
        lengths = (split_number(token.text) or (0, "") for token in numbers_in(line.value))
        return max((abs(number) * self._conventions.pixels(unit, line.name, 16) for number, unit in lengths), default=0)

    def _is_off_middle(self, was: Line | None, now: Line) -> bool:
        """Whether the edit makes a small, equal top and bottom padding, such as a button's, unequal."""
        if not was or family(now.name) != "padding" or self._longest(now) > _CONTROL_PADDING:
            return False
        before, after = ([parts_of(line).get(f"padding-{side}") for side in ("top", "bottom")] for line in (was, now))
        return before[0] == before[1] and before[0] not in {"0", "0px", None} and after[0] != after[1]

    def _unevenness(self, block: Block, was: Line | None, now: Line) -> float:
        if not is_side(now.name) or family(now.name) == "gap":
            return 0
        before, after = (
            [parts_of(line).get(f"{family(now.name)}-{side}") for side in ("left", "right")] if line else [None, None]
            for line in (was, now)
        )
        if before == after:
            return 0
        lengths = [split_number(text or "") or (0, "") for text in after]
        longest = max(abs(number) * self._conventions.pixels(unit, now.name, 16) for number, unit in lengths)
        if after[0] == after[1]:  # wide equal sides fake a centred column, which max-width does better
            return max(longest - _GUTTER, 0) / _FAR
        other = {
            name
            for line in block.lines
            if line != was
            for name in longhands(line.name)
            if name.endswith(("left", "right")) and family(name) == family(now.name)
        }
        if before[0] != before[1] and not other:
            return 0
        was_even = (before[0] == before[1] and before[0] not in {"0", "0px", None}) or (bool(other) and not was)
        return longest / _FAR + (_UNEVEN if was_even else 0.1 * (before[0] == before[1]))

    def _misfit(self, block: Block, name: str) -> float:
        """The extra cost of adding the property `name` to this block, by how badly it fits there."""
        names = [declaration.name for declaration in block.declarations]
        has_kin = any(family(other) == family(name) for other in names)
        fit = 0 if block.placement or block.is_unwritten else -0.05 * has_kin if names else -0.2
        breadth = 0 if re.search(r"[.#&]|body|:root", block.selector) else 0.03
        breadth += 0.3 * (kind_of(name) == "size" and block.selector in {"html", "body", ":root"})
        breadth += _OVERRIDE * any(
            name.startswith(f"{declaration.name}-")
            and (
                declaration.value in {"none", "transparent"}
                or (name.endswith("color") and len(components(declaration.value)) == 1)
            )
            for declaration in block.declarations
        )
        breadth += 0.5 * (block.selector.count(",") > 1 and not re.search(r"[.#]", block.selector) and is_side(name))
        return fit + breadth + 0.01 * len(block.conditions) + 0.02 * block.selector.count(",") + len(name) / 1e4
