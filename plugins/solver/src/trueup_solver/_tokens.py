"""The parts of a CSS value that the solver changes, and how it writes new ones."""

import colorsys
import re
from collections.abc import Iterator
from functools import lru_cache

from attrs import frozen
from tinycss2.color4 import parse_color

Colour = tuple[int, int, int, float]

_OPAQUE = re.compile(r"""url\([^)]*\)|"[^"]*"|'[^']*'|/\*.*?\*/""", re.DOTALL | re.IGNORECASE)
_ARGUMENTS = r"\((?:[^()]|\((?:[^()]|\([^()]*\))*\))*\)"
_VARIABLE = re.compile(rf"\bvar{_ARGUMENTS}", re.IGNORECASE)
_COLOUR_CALL = re.compile(
    rf"\b(?:rgba?|hsla?|hwb|(?:ok)?l(?:ab|ch)|color(?:-mix)?|light-dark){_ARGUMENTS}", re.IGNORECASE
)
_WORD = re.compile(r"(?<![\w-])#?\w+(?![\w(-])")
_NUMBER = re.compile(r"(?<![\w#.-])(-?\d*\.?\d+)(px|r?em|%|[sdl]?v[wh]|ch|pt|fr)?(?![\w.%])", re.IGNORECASE)
_TRIPLET = re.compile(r"\d+(?:\s*,\s*|\s+)\d+(\s*,\s*|\s+)\d+")
_HSL_TRIPLET = re.compile(r"[\d.]+(deg)?[\s,]+[\d.]+%[\s,]+[\d.]+%")
_NAME = re.compile(r"var\(\s*(--[^\s,)]+)", re.IGNORECASE)


@frozen
class Token:
    start: int
    end: int
    text: str


def _found(pattern: re.Pattern[str], value: str, *hidden: re.Pattern[str]) -> Iterator[Token]:
    masked = value
    for each in (_OPAQUE, *hidden):
        masked = each.sub(lambda match: "~" * len(match[0]), masked)
    return (Token(match.start(), match.end(), value[match.start() : match.end()]) for match in pattern.finditer(masked))


def numbers_in(value: str) -> list[Token]:
    return list(_found(_NUMBER, value, _COLOUR_CALL, _VARIABLE))


def variables_in(value: str) -> list[Token]:
    return list(_found(_VARIABLE, value, _COLOUR_CALL))


def colours_in(value: str) -> list[Token]:
    if _TRIPLET.fullmatch(value) or _HSL_TRIPLET.fullmatch(value):
        return [Token(0, len(value), value)]
    words = [word for word in _found(_WORD, value, _COLOUR_CALL, _VARIABLE) if parse_color(word.text) is not None]
    calls = _found(_COLOUR_CALL, value)
    return sorted([*words, *calls], key=lambda token: token.start)


def names_in(value: str) -> list[str]:
    """The variables that it reads."""
    return _NAME.findall(value)


def components(value: str) -> list[str]:
    """Its parts, as the spaces outside brackets divide them."""
    return re.findall(rf"(?:[^\s(]|{_ARGUMENTS})+", value)


def split_number(text: str) -> tuple[float, str] | None:
    match = _NUMBER.fullmatch(text.strip())
    return (float(match[1]), (match[2] or "").lower()) if match else None


def write_number(number: float, unit: str, *, leading_zero: bool = True) -> str:
    digits = f"{round(number, 4) + 0.0:.4f}".rstrip("0").rstrip(".")
    return (digits if leading_zero else re.sub(r"^(-?)0\.", r"\1.", digits)) + unit


@lru_cache(maxsize=4096)
def colour_of(text: str) -> Colour | None:
    colour = parse_color(text.strip())
    if colour is None or isinstance(colour, str) or colour.space not in {"srgb", "hsl", "hwb"}:
        return None
    red, green, blue = (round((level or 0) * 255) for level in colour.to("srgb").coordinates)
    return red, green, blue, round(colour.alpha, 3)


def is_same_colour(a: Colour | None, b: Colour | None) -> bool:
    return bool(
        a and b and all(abs(x - y) <= 1 for x, y in zip(a[:3], b[:3], strict=True)) and abs(a[3] - b[3]) < 0.006
    )


def write_colour(colour: Colour, like: str = "#fff") -> str:
    """In the notation of `like`, where that can hold it."""
    *levels, alpha = colour
    gap = " " if "," not in like and " " in like else "," if "," in like and ", " not in like else ", "
    hue, lightness, saturation = colorsys.rgb_to_hls(*(level / 255 for level in levels))
    hsl = [f"{round(hue * 360, 1):g}", f"{round(saturation * 100, 1):g}%", f"{round(lightness * 100, 1):g}%"]
    rgb = [str(level) for level in levels]
    if _TRIPLET.fullmatch(like) or _HSL_TRIPLET.fullmatch(like):
        return gap.join(hsl if "%" in like else rgb)
    if alpha == 0:
        return "transparent"
    name = like[:3].lower()
    if name in {"rgb", "hsl"} or alpha < 1:
        name, parts = ("hsl", hsl) if name == "hsl" else ("rgb", rgb)
        if alpha == 1:
            return f"{name}({gap.join(parts)})"
        return (
            f"{name}({' '.join(parts)} / {alpha:g})" if gap == " " else f"{name}a({gap.join([*parts, f'{alpha:g}'])})"
        )
    digits = "".join(f"{int(level):02x}" for level in levels)
    digits = digits[::2] if digits[::2] == digits[1::2] and len(like) != 7 else digits
    return "#" + (digits.upper() if like.startswith("#") and like != like.lower() else digits)
