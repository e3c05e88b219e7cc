"""What a token's value is, in the browser's terms."""

import re
import unicodedata
from collections.abc import Iterator
from typing import TYPE_CHECKING, Any

from trueup_tokens._aliases import Token
from trueup_tokens._arithmetic import number_of
from trueup_tokens._colours import colour_in_variable, colour_of
from trueup_tokens._names import kinds_of

if TYPE_CHECKING:
    from coloraide import Color

_UNITS = {"px": 1, "dp": 1, "sp": 1, "pt": 4 / 3}
_WEIGHTS = {
    name: weight
    for weight, names in {
        100: "thin hairline",
        200: "extralight ultralight",
        300: "light",
        400: "normal regular book roman",
        500: "medium",
        600: "semibold demibold",
        700: "bold",
        800: "extrabold ultrabold",
        900: "black heavy",
        950: "extrablack ultrablack",
    }.items()
    for name in names.split()
}
_HEAVIEST = 1000  # the limit of both CSS and the DTCG's format


def steps_of(token: Token, rem: float) -> Iterator[tuple[str, "float | Color"]]:
    """The values that a token adds to each scale. `rem` is the size of 1rem in pixels."""
    value, kinds = token.value, kinds_of(token.name, token.type, token.scopes)
    if isinstance(value, dict) and value.keys() & {"fontSize", "fontWeight"}:
        for part in value.keys() & {"fontSize", "fontWeight"}:
            yield from steps_of(Token("", part, value[part]), rem)
    elif "font-weight" in kinds and token.type != "color" and (weight := _weight(value)):
        yield "font-weight", weight
    elif token.type not in ("dimension", "number", "fontWeight") and (colour := _colour(token)):
        yield "color", colour
    else:
        # Style Dictionary's bare sizes are in rem, and those of Figma and Tokens Studio in px.
        bare = rem if not token.type and token.name.startswith("size.") else 1
        if (pixels := _pixels(value, bare, rem)) is not None:
            yield from ((kind, abs(pixels)) for kind in kinds if kind not in ("", "other", "font-weight"))


def _colour(token: Token) -> "Color | None":
    is_variable = token.name.startswith("--") and isinstance(token.value, str) and "%" in token.value
    return colour_in_variable(token.value) if is_variable else colour_of(token.value)


def is_garbled(token: Token) -> bool:
    """Whether a token should give a colour, a weight or a length, but its value cannot be read as one."""
    if token.type == "color":
        return colour_of(token.value) is None and "gradient(" not in str(token.value)
    if token.type in ("fontWeight", "fontWeights"):
        return _weight(token.value) is None
    value = token.value.get("value") if isinstance(token.value, dict) else token.value
    is_length = isinstance(token.value, dict) and "unit" in token.value
    return (is_length or token.type in ("dimension", "number")) and not re.search(r"\d|auto", str(value))


def _weight(value: Any) -> float | None:
    word = re.sub(r"[\s_-]|italic|oblique", "", str(value).lower())
    weight = _WEIGHTS.get(word or "regular") or number_of(word)
    return weight if value and weight and 1 <= weight <= _HEAVIEST else None


def _pixels(value: Any, bare: float, rem: float) -> float | None:
    text = f"{value.get('value')}{value.get('unit') or ''}" if isinstance(value, dict) else str(value)
    text = "".join(unicodedata.normalize("NFKC", text).lower().split())
    sizes = _UNITS | {"rem": rem}
    plain, units = re.subn(
        r"(?<=[\d.])(px|dp|sp|rem|pt)\b", lambda unit: f"*{sizes[unit[1]]}", text.replace("calc", "")
    )
    number = number_of(plain)
    return None if number is None else number * (1 if units else bare)
