"""Colours as tokens write them, and as Tokens Studio modifies them."""

import math
import re
from typing import TYPE_CHECKING, Any

from trueup_tokens._arithmetic import number_of

if TYPE_CHECKING:
    from coloraide import Color

_SPACES = {"hsl": "hsl({} {}% {}% / {})", "hwb": "hwb({} {}% {}% / {})"} | {
    name: name + "({} {} {} / {})" for name in ("lab", "lch", "oklab", "oklch")
}
_CHANNELS = {"hsl": r"[\d.]+(deg)?,? +[\d.]+%,? +[\d.]+%", "rgb": r"\d+,? +\d+,? +\d+"}
"""Bare channels in a variable, by the function that a rule wraps them in, as in Tailwind 3 and shadcn/ui."""
_DIGITS = {"rgb": 0, "hsl": 1}
_RGB = dict.fromkeys("rgb", 1)
# By a modifier's space: our name for it, and the channels that move, with where lightening takes each.
# Darkening takes them all to 0.
_MODIFIED = {
    "srgb": ("srgb", _RGB),
    "p3": ("display-p3", _RGB),
    "hsl": ("hsl", {"l": 1}),
    "lch": ("lch", {"l": 100, "c": 0}),
}


def colour_of(value: Any) -> "Color | None":
    from coloraide import Color  # slow to import

    if isinstance(value, dict) and isinstance(parts := value.get("components"), list) and len(parts) == 3:
        space = value.get("colorSpace")
        shape = _SPACES.get(str(space), f"color({space} {{}} {{}} {{}} / {{}})")
        text = shape.format(*(0 if part == "none" else part for part in parts), value.get("alpha", 1))
        return colour_of(text) or colour_of(value.get("hex"))
    if not isinstance(value, str):
        return None
    if faded := re.fullmatch(r"rgba?\(\s*(#\w+)\s*,[^)]*\)", value.strip()):  # of Tokens Studio
        value = faded[1]
    found = Color.match(value.strip(), fullmatch=True)
    return found.color.convert("srgb").fit() if found else None


def colour_in_variable(text: str) -> "Color | None":
    """The colour in a variable, which may hold only its bare channels."""
    function = _function_for(text)
    return colour_of(f"{function}({text})" if function else text)


def _function_for(text: str) -> str | None:
    return next((name for name, pattern in _CHANNELS.items() if re.fullmatch(pattern, text.strip())), None)


def written_like(model: str, colour: "Color", source: str) -> str:
    """A colour in the notation of `model`. `source`, its token's text, is kept if it has that notation."""
    bare, notations = _function_for(model), [re.split(r"a?\(|(?<=#)", text.lower())[0] for text in (model, source)]
    if (bare and bare == _function_for(source)) or (not bare and notations[0] == notations[1]):
        return source
    function = bare or notations[0]
    if function not in ("rgb", "hsl", "oklch", "oklab", "lab", "lch"):
        return colour.to_string(hex=True)
    converted = colour.convert("srgb" if function == "rgb" else function)
    places = _DIGITS.get(function, 4)
    channels = [0 if math.isnan(level) else level for level in converted.coords()]
    scales, units = {"rgb": ([255] * 3, ["", "", ""]), "hsl": ([1, 100, 100], ["", "%", "%"])}.get(
        function, ([1] * 3, [""] * 3)
    )
    parts = [
        f"{round(level * scale, places) + 0:g}{unit}"
        for level, scale, unit in zip(channels, scales, units, strict=True)
    ]
    text = (", " if "," in model else " ").join(parts)
    alpha = f"{', ' if ',' in model else ' / '}{colour.alpha():.3g}" * (colour.alpha() < 1)
    return text if bare else f"{model.partition('(')[0]}({text}{alpha})"


def modified(value: Any, modifier: Any) -> Any:
    """A token's value after its modifier, or `None` if either cannot be read. With no space, a modifier is off."""
    if not isinstance(modifier, dict) or not modifier.get("space"):
        return value
    colour, amount = colour_of(value), number_of(str(modifier.get("value")))
    if colour is None or amount is None or str(modifier["space"]) not in _MODIFIED:
        return None
    space, channels = _MODIFIED[modifier["space"]]
    colour, amount = colour.convert(space), min(max(amount, 0), 1)
    match action := modifier.get("type"):
        case "lighten" | "darken":
            for name, lightest in channels.items():
                end = lightest if action == "lighten" else 0
                colour[name] += (end - colour[name]) * amount
        case "mix":
            if (other := colour_of(modifier.get("color"))) is None:
                return None
            colour = colour.mix(other, amount, space=space, premultiplied=False)
        case "alpha":
            colour["alpha"] = amount
    colour = colour.convert("srgb").fit()
    # The components keep a chain of modifiers from rounding at each link.
    return {
        "colorSpace": "srgb",
        "components": colour.coords(),
        "alpha": colour.alpha(),
        "hex": colour.to_string(hex=True),
    }
