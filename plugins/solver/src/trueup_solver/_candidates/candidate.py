"""One thing that could be changed in one block: to a given value, or to a number that is still to be found."""

import math
from collections.abc import Callable, Iterable, Iterator, Mapping

from attrs import evolve, field, frozen

from trueup_solver._patch.conventions import Conventions, kind_of
from trueup_solver._patch.declarations import Lines, Settings, assigned, longhands, value_in
from trueup_solver._patch.patch import LEADINGS, Change, Patch, lines_in, with_lines, without
from trueup_solver._patch.values import Token, names_in, numbers_in, split_number
from trueup_styles.internal import Block

_STEPS = {
    "px": (1, 2, 4, 5, 8, 10),
    "%": (1, 5),
    "fr": (0.1, 0.25, 1),
    "": (0.01, 0.05, 0.1, 0.25),
    "em": (0.05, 0.1, 0.125, 0.25),
}
"""For each unit, the multiples that people round values to."""
_FINE = {"px": 0.1, "%": 0.1, "rem": 0.01, "": 0.001, "em": 0.001}
"""Finer rounding steps, for values that need a fraction of a pixel."""
_SIGNED = ("letter", "word", "top", "left", "right", "bottom", "inset", "trans", "text-indent")
_TYPE = ("font", "line-height", "letter")


@frozen(kw_only=True)
class Scale:
    """The numbers that a candidate may take."""

    name: str
    unit: str
    pixels: float
    """How many pixels one `unit` is."""
    start: float
    is_neutral: bool
    """Whether setting the value to `start` would leave the page unchanged."""
    original: float | None = None
    """The value in the source file, if the patch has changed it."""
    steps: tuple[float, ...] = ()
    """Values that the project already uses as a scale, such as those of its variables."""
    binds_at: float | None = None
    """For a `min-*` or `max-*` limit that has no effect now: the value at which it starts to have one."""
    most: float = math.inf
    is_coarse: bool = False
    """Whether its source has a scale of its own, as Tailwind does, and so no use for fractions of a pixel."""

    @property
    def low(self) -> float:
        """The lowest value allowed. A margin is never made negative, as that only hides a wrong distance."""
        if self.name == "line-height":
            return min(self.start / 2, self.original or math.inf)
        return -math.inf if self.name.startswith(_SIGNED) or min(self.start, self.original or 0) < 0 else 0

    @property
    def high(self) -> float:
        """The highest value allowed. A size in percent is not raised above 100, which would overflow its container."""
        return max(100, self.original or 0) if self.unit == "%" and kind_of(self.name) == "size" else self.most

    @property
    def probe(self) -> float:
        """A value close to `start`, which is tried to measure how the page responds."""
        pixels = 0.25 if self.name == "letter-spacing" else 2 if self.name.startswith(("font", "line")) else 4
        is_bound = (
            self.name.startswith("max")
            or self.start >= self.high
            or (self.name.endswith("radius") and self.start * self.pixels > pixels)
        )
        return self.start + (-pixels if is_bound else pixels) / self.pixels

    def roundings(self, number: float, *, is_fine: bool = False) -> list[float]:
        """Round values near `number`. With `is_fine`, the design is exact enough for font sizes finer than a pixel."""
        steps, is_fine = [*_STEPS.get(self.unit, (1,))], is_fine and not self.is_coarse
        if self.unit == "rem":
            steps = [
                1 / self.pixels,
                4 / self.pixels,
                0.25,
                0.5,
                *([0.1, 0.05] if is_fine or self.name == "font-size" else []),
            ]
        if self.name == "letter-spacing":
            steps = {"px": [0.05, 0.1, 0.25, 1], "rem": [0.005, 0.0625]}.get(self.unit, [0.005, 0.01, 0.025])
        elif is_fine and (self.name.startswith(_TYPE) or not self.unit) and self.unit in _FINE:
            steps.append(_FINE[self.unit])
        near = {round(way(number / step + 1e-9) * step, 4) for step in steps for way in (math.floor, math.ceil)}
        known = [
            value
            for value in (*self.steps, self.original, self.start)
            if value is not None and abs(value - number) * self.pixels < 4
        ]
        return sorted(value for value in {*near, *known} if self.low <= value <= self.high)


@frozen(kw_only=True, eq=False)
class Candidate:
    block: Block
    settings: Callable[[float], Settings]
    scale: Scale | None = None
    cost: float = 0
    """A cost that is added to that of its declarations."""
    is_rtl: bool = False
    is_logical: bool = False
    base: "Candidate | None" = None
    """If this candidate applies only at some window widths: the same change for all widths."""
    undone: Change | None = None
    """The earlier edit that this candidate undoes, if it does nothing else."""
    names: frozenset[str] = field()
    """The longhand properties that it sets. Two candidates that set the same one in a block exclude each other."""

    @names.default
    def _names(self) -> frozenset[str]:
        return frozenset(longhand for name in self.settings(self.start) for longhand in longhands(name))

    @classmethod
    def undoing(cls, change: Change) -> "Candidate":
        return cls(block=change.block, settings=lambda _: {change.name: None}, undone=change)

    @classmethod
    def setting(cls, block: Block, settings: Settings) -> "Candidate":
        return cls(block=block, settings=lambda _: settings)

    @property
    def start(self) -> float:
        return self.scale.start if self.scale else 0

    def lines(self, patch: Patch, number: float) -> Lines:
        """The block's declarations with this candidate applied, before the block's dialect adjusts them."""
        if self.undone:
            return lines_in(without(patch, self.undone), self.block)
        return assigned(
            lines_in(patch, self.block), self.settings(number), is_rtl=self.is_rtl, is_logical=self.is_logical
        )

    def adds_to(self, patch: Patch) -> bool:
        """Whether it sets a property that its block does not declare."""
        lines = lines_in(patch, self.block)
        return any(value_in(lines, name, is_rtl=self.is_rtl) is None for name in self.settings(self.start))

    def on(self, patch: Patch, number: float) -> Patch:
        lines = self.lines(patch, number)
        settled = lines if self.undone else tuple(self.block.dialect.settled(self.block, list(lines)))
        return with_lines(patch, self.block, settled)


@frozen(kw_only=True)
class Editor:
    """Makes the candidates of one block."""

    block: Block
    patch: Patch
    conventions: Conventions
    em: float
    is_rtl: bool = False

    @property
    def lines(self) -> Lines:
        return lines_in(self.patch, self.block)

    def value(self, name: str) -> str | None:
        return value_in(self.lines, name, is_rtl=self.is_rtl)

    def can_set(self, names: Iterable[str]) -> bool:
        return all(self.value(name) is not None or self.block.dialect.takes(name) for name in names)

    def switch(self, settings: Settings, cost: float = 0) -> Iterator[Candidate]:
        changed = [name for name, value in settings.items() if self.value(name) != value]
        if changed and self.can_set(name for name in settings if settings[name]):
            yield self._made(lambda _: settings, None, cost)

    def spelled(self, name: str, value: str) -> str:
        """A computed value, in the project's own unit or as its variable."""
        if not (length := split_number(value)):
            return value
        unit = self.conventions.unit(name)
        scale = self._scale(name, 0, unit, False, None)
        return self._text(scale, round(length[0] / scale.pixels, 4))

    def length(
        self,
        names: Iterable[str],
        pixels: float,
        *,
        also: Settings | None = None,
        cost: float = 0,
        is_neutral: bool = False,
        most: float = math.inf,
    ) -> Iterator[Candidate]:
        """A candidate that sets all of `names` to one length, in the project's unit. They measure `pixels` now."""
        names, also = list(names), also or {}
        if self.can_set([*names, *(name for name, value in also.items() if value)]):
            written = split_number(self.value(names[0]) or "")
            unit = (
                written[1]
                if written and written[0] and written[1] in {"px", "rem", "em"}
                else self.conventions.unit(names[0])
            )
            size = self.conventions.pixels(unit, names[0], self.em)
            scale = self._scale(names[0], round(pixels / size, 4), unit, is_neutral and not also, None)
            scale = evolve(scale, most=most / size + 1e-4)
            yield self._made(lambda number: {**also, **dict.fromkeys(names, self._text(scale, number))}, scale, cost)

    def numbers(
        self,
        names: Iterable[str],
        *,
        also: Settings | None = None,
        cost: float = 0,
        binds_at: float | None = None,
        most: float = math.inf,
    ) -> Iterator[Candidate]:
        """A candidate for each number in the value that `names` share, and one for each group of equal numbers."""
        names = list(names)
        tokens = [token for token in numbers_in(self.value(names[0]) or "") if _is_length(token, names[0])]
        if self.block.dialect.steps(names[0]) and "var(" in (self.value(names[0]) or ""):
            return  # the value is a step of the theme, and an edit to one class must not change its formula
        originals = numbers_in(value_in(self.block.lines, names[0], is_rtl=self.is_rtl) or "")
        alone = [
            token
            for token in tokens
            if "radius" not in names[0] or [other.text for other in tokens].count(token.text) == 1
        ]
        groups = [[token] for token in alone]
        groups += [
            same
            for text in dict.fromkeys(token.text for token in tokens)
            if len(same := [token for token in tokens if token.text == text]) > 1
        ]
        for group in groups:
            number, unit = split_number(group[0].text) or (0, "")
            unit = (
                unit
                if unit or number or names[0].startswith(("line-height", "flex"))
                else self.conventions.unit(names[0])
            )
            every = numbers_in(group[0].value)
            original = split_number(originals[every.index(group[0])].text) if len(originals) == len(every) else None
            is_moved = original and original[0] != number and (original[1] == unit or not original[0])
            scale = self._scale(names[0], number, unit, not also, original[0] if original and is_moved else None)
            is_leading = names[0] == "font" and group[0].value[: group[0].start].rstrip().endswith("/")
            bound = LEADINGS[1] * self.em if is_leading else most
            scale = evolve(scale, most=max(bound / scale.pixels + 1e-4, number))
            if unit == "%" and names[0].startswith("grid-template"):
                scale = evolve(scale, most=number + _spare_percent(tokens) / len(group))
            if binds_at and unit in {"px", "rem", "em"}:
                scale = evolve(scale, binds_at=round(binds_at / scale.pixels, 4))
            is_share = group[0].is_in_call and unit not in {"px", "rem", "em"}
            yield self._made(self._replacing(names, group, scale, also or {}), scale, cost + 0.15 * is_share)

    def _replacing(
        self, names: list[str], group: list[Token], scale: Scale, also: Settings
    ) -> Callable[[float], Settings]:
        def settings(number: float) -> Settings:
            value, text = (
                group[0].value,
                self._text(scale, number, is_part=group[0].is_in_call or names[0].startswith("--")),
            )
            for token in reversed(group):
                value = value[: token.start] + (token.text if number == scale.start else text) + value[token.end :]
            was = value_in(self.block.lines, names[0], is_rtl=self.is_rtl)
            is_original = was and split_number(was) and split_number(was) == split_number(value)
            return {**also, **dict.fromkeys(names, was if is_original else value)}

        return settings

    def _scale(self, name: str, start: float, unit: str, is_neutral: bool, original: float | None) -> Scale:
        pixels = self.conventions.pixels(unit, name, self.em)
        lengths = (*self.conventions.steps(name).values(), *(own := self.block.dialect.steps(name)))
        steps = tuple(round(length / pixels, 4) for length in lengths if unit in {"px", "rem"})
        scale = Scale(
            name=name, unit=unit, pixels=pixels, start=start, is_neutral=is_neutral, original=original, steps=steps
        )
        return evolve(scale, is_coarse=kind_of(name) in ("space", "size") and bool(own))

    def _text(self, scale: Scale, number: float, *, is_part: bool = False) -> str:
        variable = number in scale.steps and self.conventions.step_of_scale(scale.name, number * scale.pixels)
        return variable or self.conventions.number(number, scale.unit if number or is_part else "")

    def _made(self, settings: Callable[[float], Settings], scale: Scale | None, cost: float) -> Candidate:
        is_logical = self.conventions.is_logical and self.block.dialect.takes("margin-inline-start")
        return Candidate(
            block=self.block, settings=settings, scale=scale, cost=cost, is_rtl=self.is_rtl, is_logical=is_logical
        )


def _spare_percent(tracks: Iterable[Token]) -> float:
    """How much of a grid its tracks in percent leave free. Past that, they would overflow it."""
    shares = (split_number(track.text) or (0, "") for track in tracks)
    return max(100 - sum(number for number, unit in shares if unit == "%"), 0)


def _is_length(token: Token, name: str) -> bool:
    number, unit = split_number(token.text) or (0, "")
    may_be_bare = name.startswith(("--", "line-height", "flex")) or name == "font"
    return bool(unit) or not (token.is_in_call or number >= 100 or (number and not may_be_bare))


def reached(patch: Patch, blocks: Iterable[Block], names: Iterable[str]) -> Mapping[str, None]:
    """The variables `names`, and all that their definitions in `blocks` refer to, directly or not."""
    found = dict.fromkeys(names)
    waiting = list(found)
    definitions = [line for block in blocks for line in lines_in(patch, block) if line.name.startswith("--")]
    while waiting:
        name = waiting.pop()
        new = [
            read
            for definition in definitions
            if definition.name == name
            for read in names_in(definition.value)
            if read not in found
        ]
        found |= dict.fromkeys(new)
        waiting += new
    return found


def is_generic(block: Block) -> bool:
    """Whether the block styles unrelated elements, as `*` or `div` does, and so must get no new declaration."""
    return "*" in block.selector or block.selector in {"div", "span"}
