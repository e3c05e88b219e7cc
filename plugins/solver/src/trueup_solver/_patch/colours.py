"""Writes a colour in the notation of the one that it replaces."""

import colorsys

from trueup_solver._patch.values import TRIPLET
from trueup_styles.internal import colour_of

Colour = tuple[float, float, float, float]
"""Red, green and blue from 0 to 255, and alpha from 0 to 1."""

_PERCEPTUAL = ("oklch", "oklab", "lch", "lab")


def is_same_colour(a: Colour | None, b: Colour | None) -> bool:
    """Whether two colours are equal but for rounding."""
    return bool(
        a and b and all(abs(x - y) <= 1.01 for x, y in zip(a[:3], b[:3], strict=True)) and abs(a[3] - b[3]) < 0.006
    )


def write_colour(colour: Colour, like: str = "#fff") -> str:
    """Writes the colour in the notation of `like`, if that notation can express it."""
    levels, alpha = [round(level) for level in colour[:3]], round(colour[3], 3)
    gap = " " if "," not in like and " " in like else "," if "," in like and ", " not in like else ", "
    rgb, name = [str(level) for level in levels], like.partition("(")[0].lower()
    if TRIPLET.fullmatch(like):
        return gap.join(_hsl(levels) if "%" in like else rgb)
    if alpha == 0:
        return "transparent"
    if name in _PERCEPTUAL:
        return _perceptual(name, levels, alpha, like)
    if name.startswith(("rgb", "hsl")) or alpha < 1:
        name, parts = ("hsl", _hsl(levels)) if name.startswith("hsl") else ("rgb", rgb)
        if alpha == 1:
            return f"{name}({gap.join(parts)})"
        return (
            f"{name}({' '.join(parts)} / {alpha:g})" if gap == " " else f"{name}a({gap.join([*parts, f'{alpha:g}'])})"
        )
    digits = "".join(f"{level:02x}" for level in levels)
    digits = digits[::2] if digits[::2] == digits[1::2] and len(like) != 7 else digits
    return "#" + (digits.upper() if like.startswith("#") and like != like.lower() else digits)


def _hsl(levels: list[int]) -> list[str]:
    """Hue, saturation and lightness, in whole numbers if those convert back to the same colour."""
    hue, lightness, saturation = colorsys.rgb_to_hls(*(level / 255 for level in levels))
    for digits in (0, 1):
        parts = [
            f"{round(hue * 360, digits):g}",
            *(f"{round(share * 100, digits):g}%" for share in (saturation, lightness)),
        ]
        back = colour_of(f"hsl({' '.join(parts)})")
        if back and all(abs(a - b) < 1.5 for a, b in zip(back, levels, strict=False)):
            break
    return parts


def _perceptual(space: str, levels: list[int], alpha: float, like: str) -> str:
    from coloraide import Color  # slow to import, and few projects need it

    light, one, other = Color("srgb", [level / 255 for level in levels]).convert(space).coords(nans=False)
    is_unit, is_share = space.startswith("ok"), "%" in like.split()[0]
    for more in (0, 1):  # the fewest digits that give the colour back
        digits = more + (3 if is_unit else 1)
        share = round(light * (100 if is_unit else 1), 1 + more)
        first = f"{share:g}%" if is_share else f"{round(light, digits):g}"
        last = round(other, 1 + more if space.endswith("ch") else digits)
        last *= not space.endswith("ch") or bool(round(one, digits))
        text = f"{space}({first} {round(one, digits) + 0.0:g} {last + 0.0:g}{f' / {alpha:g}' * (alpha < 1)})"
        if [round(level) for level in (colour_of(text) or ())[:3]] == levels:
            break
    return text
