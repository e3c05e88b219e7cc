"""The parts of a CSS value that the solver changes."""

import re
from collections.abc import Iterator
from functools import lru_cache

from attrs import frozen

from trueup_styles.internal import colour_of

LARGEST_RADIUS = 9999
"""Pixels. It is how people write "fully round"."""
_OPAQUE = re.compile(r"""url\([^)]*\)|"[^"]*"|'[^']*'|/\*.*?\*/""", re.DOTALL | re.IGNORECASE)
_ARGUMENTS = r"\((?:[^()]|\((?:[^()]|\([^()]*\))*\))*\)"
_VARIABLE = re.compile(rf"\bvar{_ARGUMENTS}", re.IGNORECASE)
# Not light-dark(), whose two sides are colours of their own.
_COLOUR_CALL = re.compile(rf"\b(?:rgba?|hsla?|hwb|(?:ok)?l(?:ab|ch)|color(?:-mix)?){_ARGUMENTS}", re.IGNORECASE)
_WORD = re.compile(r"(?<![\w-])#?\w+(?![\w(-])")
_NUMBER = re.compile(r"(?<![\w#.-])(-?\d*\.?\d+)(px|r?em|%|[sdl]?v[wh]|ch|pt|fr)?(?![\w.%])", re.IGNORECASE)
TRIPLET = re.compile(r"\d+(?:\s*,\s*|\s+)\d+(\s*,\s*|\s+)\d+|[\d.]+(deg)?[\s,]+[\d.]+%[\s,]+[\d.]+%")
"""The channels of a colour, as a variable may hold them for `rgb()` or `hsl()`."""
_NAME = re.compile(r"var\(\s*(--[^\s,)]+)", re.IGNORECASE)


@frozen
class Token:
    value: str
    """The whole CSS value that this token is a part of."""
    start: int
    end: int

    @property
    def text(self) -> str:
        return self.value[self.start : self.end]

    @property
    def is_in_call(self) -> bool:
        return self.value.count("(", 0, self.start) > self.value.count(")", 0, self.start)

    def replaced(self, text: str) -> str:
        return self.value[: self.start] + text + self.value[self.end :]


def _found(pattern: re.Pattern[str], value: str, *hidden: re.Pattern[str]) -> Iterator[Token]:
    masked = value
    for skipped in (_OPAQUE, *hidden):
        masked = skipped.sub(lambda match: "~" * len(match[0]), masked)
    return (Token(value, *match.span()) for match in pattern.finditer(masked))


@lru_cache(maxsize=8192)
def numbers_in(value: str) -> list[Token]:
    return list(_found(_NUMBER, value, _COLOUR_CALL, _VARIABLE))


def variables_in(value: str) -> list[Token]:
    return list(_found(_VARIABLE, value, _COLOUR_CALL))


def colours_in(value: str) -> list[Token]:
    if TRIPLET.fullmatch(value):
        return [Token(value, 0, len(value))]
    words = _found(_WORD, value, _COLOUR_CALL, _VARIABLE)
    named = [word for word in words if colour_of(word.text) or word.text.lower() == "currentcolor"]
    return sorted([*named, *_found(_COLOUR_CALL, value)], key=lambda token: token.start)


def names_in(value: str) -> list[str]:
    """The names of the variables that the value reads."""
    return _NAME.findall(value)


def split_number(text: str) -> tuple[float, str] | None:
    match = _NUMBER.fullmatch(text.strip())
    return (float(match[1]), (match[2] or "").lower()) if match else None


def write_number(number: float, unit: str, *, leading_zero: bool = True) -> str:
    digits = f"{round(number, 4) + 0.0:.4f}".rstrip("0").rstrip(".")
    return (digits if leading_zero else re.sub(r"^(-?)0\.", r"\1.", digits)) + unit
