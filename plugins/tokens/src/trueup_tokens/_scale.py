"""The values that the tokens allow, and which of them a declaration is nearest to."""

import re
from collections.abc import Callable, Container, Iterator, Sequence
from functools import cached_property
from pathlib import Path
from typing import TYPE_CHECKING, Self

from attrs import define, field, frozen

from trueup import TrueupError
from trueup_tokens._aliases import Token, Tokens
from trueup_tokens._colours import colour_in_variable, colour_of, written_like
from trueup_tokens._documents import variants
from trueup_tokens._names import keys_of, kind_named
from trueup_tokens._values import is_garbled, steps_of

if TYPE_CHECKING:
    from coloraide import Color

DEFAULT_REM = 16  # px, as in browsers
_PROPERTIES = {
    "space": r"(margin|padding)(-.*)?|(row-|column-)?gap",
    "radius": r"border-(.*-)?radius",
    "font-size": r"font-size",
    "font-weight": r"font-weight",
}
_PAINTS = re.compile(
    r"--.*|(.*-)?color|background|(border|outline)(-(top|right|bottom|left|block|inline).*)?|fill|stroke"
)
# A function that holds others is left alone: its parts are no values of their own.
_PART = re.compile(r"[\w-]+\((?:[^()]|\((?:[^()]|\([^()]*\))*\))*\)|\"[^\"]*\"|'[^']*'|[^\s,/()]+")
_LENGTH = re.compile(r"(-?)(\d*\.?\d+)(px|rem|)", re.IGNORECASE)
_VARIABLE = re.compile(r"var\(\s*(--[^\s,)]+)")
_SAME_COLOUR, _NEAR_COLOUR = 0.35, 3  # CIEDE2000
_SAME_LENGTH, _NEAR_LENGTH, _NEAR_WEIGHT = 0.06, 2, 50
_HAIRLINE = 1  # px. Up to this, a length is nothing or a line, and no step of a scale.
_PILL = 100  # px. A radius past this only means "round".


@frozen(kw_only=True)
class Miss:
    """A part of a declaration's value that is off the scale."""

    start: int
    end: int
    text: str
    want: str
    """The nearest value on the scale, in the same unit."""
    token: str
    is_near: bool
    """Whether it is near enough to `want`, and to no other value, that `want` was meant."""


@define
class Scale:
    _rem: float
    _names: set[str] = field(factory=set)
    _numbers: dict[str, dict[float, str]] = field(factory=dict)
    _colours: dict[str, tuple["Color", str]] = field(factory=dict)
    _tokens: dict[str, list[Token]] = field(factory=dict)
    """The tokens that have a single value, by name, in each variant. The usual variant is first."""
    _nearest: dict[str, tuple[float, str]] = field(factory=dict)

    @classmethod
    def _read(cls, files: Sequence[Path], mode: str, warn: Callable[[str], None], rem: float = DEFAULT_REM) -> Self:
        scale, names = cls(rem), ", ".join(file.name for file in files)
        dangling, garbled = set[str](), set[str]()
        try:
            for tree in variants(files, mode):
                for token in (tokens := Tokens(tree, mode)):
                    if not scale._add(token) and is_garbled(token):
                        garbled.add(token.name)
                dangling |= tokens.dangling
        except RecursionError:
            raise TrueupError(f"{names}: groups or aliases are nested too deeply. Flatten them.") from None
        if some := ", ".join(sorted(dangling)[:3]):
            warn(f"{names}: references lead to no token, such as {some}. Correct them, or add the missing file.")
        if some := ", ".join(sorted(garbled)[:3]):
            warn(f"{names}: some values could not be read, such as that of {some}. They were left out.")
        if not (scale._numbers or scale._colours):
            raise TrueupError(f"{names}: there is no token of colour, space, radius or type. Check the file.")
        return scale

    def _add(self, token: Token) -> bool:
        if steps := list(steps_of(token, self._rem)):
            self._names.add(token.name)
            if not (isinstance(token.value, dict) and token.value.keys() & {"fontSize", "fontWeight"}):
                self._tokens.setdefault(token.name, []).append(token)
        for kind, step in steps:
            if isinstance(step, int | float):
                self._numbers.setdefault(kind, {}).setdefault(round(step, 3), token.name)
            else:
                solid = step.clone().set("alpha", 1)
                self._colours.setdefault(solid.to_string(hex=True), (solid.convert("lab-d65"), token.name))
        return bool(steps)

    def _defines(self, name: str) -> bool:
        return name in self._names

    @cached_property
    def _by_key(self) -> dict[tuple[int, str], list[str]]:
        names: dict[tuple[int, str], list[str]] = {}
        for name in self._tokens:
            for key in enumerate(keys_of(name)):
                names.setdefault(key, []).append(name)
        return names

    def _tokens_named(self, variable: str) -> list[Token]:
        """The variants of the token with the variable's name, if there is exactly one such token."""
        names = next(filter(None, (self._by_key.get(key) for key in enumerate(keys_of(variable)))), [])
        return self._tokens[names[0]] if len(names) == 1 else []

    def _as_token(self, value: str, token: Token) -> str | None:
        """The token's value in the notation of `value`, or `value` if it is that. `None` if they are of two kinds."""
        kind, step = next(steps_of(token, self._rem))
        if not isinstance(step, int | float):
            if not (colour := colour_in_variable(value)):
                return None
            is_same = colour.delta_e(step, method="2000") <= _SAME_COLOUR and abs(colour.alpha() - step.alpha()) < 0.01
            return value if is_same else written_like(value, step, str(token.value))
        length = _LENGTH.fullmatch("0px" if value == "0" else value)
        if not length or length[1] or bool(length[3]) == (kind == "font-weight"):
            return None
        size = self._rem if length[3].lower() == "rem" else 1
        return value if abs(float(length[2]) * size - step) <= _SAME_LENGTH else f"{round(step / size, 4):g}{length[3]}"

    def snapped(self, name: str, value: str, variables: Container[str] = (), *, exactly: bool = False) -> str:
        """A property's value with its near misses on the scale: as a token's variable, if it is among `variables`.

        With `exactly`, a colour that nobody could tell from a token's is moved too.
        """
        for miss in reversed(
            [miss for miss in self._judge(name, value, 1e-6 if exactly else _SAME_COLOUR) if miss and miss.is_near]
        ):
            is_named = miss.token in variables and miss.token != name and _is_whole(miss.want)
            value = value[: miss.start] + (f"var({miss.token})" if is_named else miss.want) + value[miss.end :]
        return value

    def _judge(self, name: str, value: str, same: float = _SAME_COLOUR) -> Iterator[Miss | None]:
        """For each part of the value that a scale covers: how it misses, or `None`."""
        kind = next((group for group, pattern in _PROPERTIES.items() if re.fullmatch(pattern, name)), "")
        kind = kind_named(name) if name.startswith("--") else kind
        steps = self._numbers.get(kind) or (self._numbers.get("size") if kind == "space" else None)
        for part in _PART.finditer(value):
            if length := _LENGTH.fullmatch(part[0]):
                size = self._rem if length[3].lower() == "rem" else 1
                if steps and _is_judged(float(length[2]) * size, length[3], kind):
                    yield _of_length(part, length, size, steps, kind)
            elif (variable := _VARIABLE.match(part[0])) and variable[1] in self._names:
                yield None
            elif self._colours and _PAINTS.fullmatch(name) and (colour := colour_of(part[0])) and colour.alpha():
                yield self._of_colour(part, colour, same)

    def _of_colour(self, part: re.Match[str], colour: "Color", same: float) -> Miss | None:
        """How a colour misses the scale, or `None`. A token at any opacity is on the scale."""
        if part[0] not in self._nearest:
            own = colour.clone().set("alpha", 1).convert("lab-d65")
            far = ((own.delta_e(color, method="2000"), key) for key, (color, _) in self._colours.items())
            self._nearest[part[0]] = min(far)
        distance, key = self._nearest[part[0]]
        if distance <= same:
            return None
        step, token = self._colours[key]
        want = (
            key
            if colour.alpha() == 1
            else step.convert("srgb").set("alpha", colour.alpha()).to_string(precision=[0, 0, 0, 3])
        )
        return Miss(
            start=part.start(), end=part.end(), text=part[0], want=want, token=token, is_near=distance <= _NEAR_COLOUR
        )


def _is_judged(amount: float, unit: str, kind: str) -> bool:
    is_pill = kind == "radius" and amount >= _PILL
    return kind != "size" and bool(unit) != (kind == "font-weight") and amount > _HAIRLINE and not is_pill


def _of_length(
    part: re.Match[str], length: re.Match[str], size: float, steps: dict[float, str], kind: str
) -> Miss | None:
    sign, digits, unit = length.groups()
    pixels = float(digits) * size
    step, *others = sorted(steps, key=lambda key: abs(key - pixels))
    off = abs(step - pixels)
    if off <= _SAME_LENGTH:
        return None
    is_tied = bool(others) and abs(others[0] - pixels) - off < _SAME_LENGTH
    is_near = off <= (_NEAR_WEIGHT if kind == "font-weight" else min(_NEAR_LENGTH, step / 4)) and not is_tied
    want = f"{sign}{round(step / size, 4):g}{unit}"
    return Miss(start=part.start(), end=part.end(), text=part[0], want=want, token=steps[step], is_near=is_near)


def _is_whole(want: str) -> bool:
    """Whether it is the token as it is: neither negated nor faded."""
    return not want.startswith(("-", "rgb"))
