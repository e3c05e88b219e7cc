"""Numbers and colours in CSS values."""

import re
from functools import lru_cache

from tinycss2.color4 import parse_color

ARGUMENTS = r"\((?:[^()]|\((?:[^()]|\([^()]*\))*\))*\)"
_NUMBER = re.compile(r"(-?\d*\.?\d+)([a-z]*|%)", re.IGNORECASE)
_PRODUCT = re.compile(r"(?:calc)?\(\s*(-?[\d.]+[a-z%]*)\s*([*/+-])\s*(-?[\d.]+[a-z%]*)\s*\)")
_COMPONENT = re.compile(rf"""(?:"[^"]*"|'[^']*'|#\{{[^}}]*\}}|\s+[*+%-]\s+|\s*\*\s*|[^\s(,]|{ARGUMENTS})+|,""")

Rgba = tuple[float, float, float, float]


def number_of(text: str) -> tuple[float, str] | None:
    match = _NUMBER.fullmatch(text.strip())
    return (float(match[1]), match[2].lower()) if match else None


def written(number: float, unit: str = "", digits: int = 4) -> str:
    return f"{round(number, digits) + 0.0:.{digits}f}".rstrip("0").rstrip(".") + unit


def components(value: str) -> list[str]:
    """Splits a value into its parts and commas. A sum or a product of Sass is one part."""
    return _COMPONENT.findall(value)


def joined(parts: list[str]) -> str:
    return " ".join(parts).replace(" ,", ",")


def simplified(value: str) -> str:
    """The value with whatever arithmetic needs no browser worked out."""

    def worked(match: re.Match[str]) -> str:
        (a, unit), (b, other) = number_of(match[1]) or (0, "?"), number_of(match[3]) or (0, "?")
        if match[2] in "+-" and unit == other != "?":
            return written(a + b if match[2] == "+" else a - b, unit)
        if match[2] == "*" and not (unit and other):
            return written(a * b, unit or other)
        # Rounded up: a line that is a millionth too low is laid out a 64th of a pixel lower.
        return written(a / b + 4e-7, unit, 6) if match[2] == "/" and b and not other else match[0]

    return _PRODUCT.sub(worked, _PRODUCT.sub(worked, value))


@lru_cache(maxsize=2048)
def colour_of(text: str) -> Rgba | None:
    """Parses a colour into sRGB levels up to 255, and alpha. `None` if it is no colour."""
    colour = parse_color(text.strip())
    if colour is None or isinstance(colour, str):
        return None
    if colour.space in {"srgb", "hsl", "hwb"}:
        levels = [level or 0 for level in colour.to("srgb").coordinates]
    else:
        from coloraide import Color  # slow to import, and few pages need it

        levels = Color(text.strip()).convert("srgb").coords(nans=False)
    red, green, blue = (min(max(level, 0), 1) * 255 for level in levels)
    return red, green, blue, colour.alpha
