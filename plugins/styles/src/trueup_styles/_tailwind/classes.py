"""Spells a declaration as Tailwind classes: a step of the theme if one has the value, or else an arbitrary value."""

import re
from collections.abc import Iterator

from attrs import frozen

from trueup_styles._css.values import colour_of, components, number_of, written
from trueup_styles._tailwind.theme import Theme

SIDES = ("top", "right", "bottom", "left")
_PARTS = {"": "", "-inline": "x", "-block": "y", **{f"-{side}": side[0] for side in SIDES}}
_CORNERS = {"": "", **{f"-{y}-{x}": f"-{y[0]}{x[0]}" for y in ("top", "bottom") for x in ("left", "right")}}
SCALED = {
    **{kind + part: (kind[0] + mark, "spacing") for kind in ("margin", "padding") for part, mark in _PARTS.items()},
    **{side: (side, "spacing") for side in SIDES},
    **{end + size: (end + size[0], "spacing") for end in ("", "min-", "max-") for size in ("width", "height")},
    **{f"border{corner}-radius": (f"rounded{mark}", "borderRadius") for corner, mark in _CORNERS.items()},
    **{
        f"border{part}-{trait}": (f"border-{mark}".rstrip("-"), scale)
        for part, mark in _PARTS.items()
        for trait, scale in (("width", "borderWidth"), ("color", "colors"))
    },
    "max-width": ("max-w", "maxWidth"), "gap": ("gap", "spacing"), "column-gap": ("gap-x", "spacing"),
    "row-gap": ("gap-y", "spacing"), "color": ("text", "colors"), "background-color": ("bg", "colors"),
    "font-size": ("text", "fontSize"), "font-weight": ("font", "fontWeight"), "font-family": ("font", "fontFamily"),
    "line-height": ("leading", "lineHeight"), "letter-spacing": ("tracking", "letterSpacing"),
    "box-shadow": ("shadow", "boxShadow"),
}  # fmt: skip
"""For each property: how its classes start, and its scale."""
_ENDS = {"flex-start": "start", "flex-end": "end", "space-between": "between", "space-around": "around"}
_SHORTER = _ENDS | {"space-evenly": "evenly", "column": "col", "column-reverse": "col-reverse"}
KEYWORDS = {
    "display": "", "text-transform": "", "text-decoration-line": "", "font-style": "", "text-align": "text-",
    "flex-direction": "flex-", "flex-wrap": "flex-", "justify-content": "justify-", "align-items": "items-",
    "align-self": "self-", "white-space": "whitespace-", "vertical-align": "align-",
}  # fmt: skip
_ODD = {
    ("display", "none"): "hidden", ("text-transform", "none"): "normal-case", ("font-style", "normal"): "not-italic",
    ("text-decoration-line", "none"): "no-underline", ("box-shadow", "none"): "shadow-none",
    ("letter-spacing", "normal"): "tracking-normal", ("height", "100vh"): "h-screen",
    ("min-height", "100vh"): "min-h-screen", ("max-width", "none"): "max-w-none",
}  # fmt: skip
_WORDS = {"auto": "auto", "100%": "full", "transparent": "transparent", "currentcolor": "current", "inherit": "inherit"}
_TOLERANCES = {"letterSpacing": 0.03, "fontSize": 0.1}
_SUM = re.compile(r"calc\((\S+) ([+-]) (\S+)\)")
BORDER = re.compile(r"border(-top|-right|-bottom|-left)?")


@frozen
class Speller:
    theme: Theme
    em: float
    rem: float

    def pixels(self, value: str, scale: str) -> float | None:
        value = self.theme.resolved(value, wholly=True)
        if terms := _SUM.fullmatch(value):
            one, other = self.pixels(terms[1], scale), self.pixels(terms[3], scale)
            return None if one is None or other is None else one + other * (1 if terms[2] == "+" else -1)
        number, unit = number_of(value) or (0, "?")
        size = {"px": 1, "rem": self.rem, "em": self.em, "": self.em if scale == "lineHeight" else 1}.get(unit)
        return None if size is None else number * size

    def step(self, scale: str, value: str) -> str | None:
        """The name of the step that has that value."""
        steps = self.theme.scales[scale]
        spellings = ((name, (step, self.theme.variables.get(step[4:-1]))) for name, step in steps.items())
        if (same := next((name for name, both in spellings if value in both), None)) is not None:
            return same
        if scale == "colors":
            return self._colour(value)
        if (pixels := self.pixels(value, scale)) is None:
            wanted = _normalised(self.theme.resolved(value, wholly=True))
            return next(
                (name for name, step in steps.items() if _normalised(self.theme.resolved(step, wholly=True)) == wanted),
                None,
            )
        if scale == "borderRadius" and pixels >= 100 and "full" in steps:
            return "full"
        sizes = ((name, self.pixels(step, scale)) for name, step in steps.items())
        apart = {name: round(abs(size - pixels), 2) for name, size in sizes if size is not None}
        nearest = min(apart, key=apart.__getitem__, default=None)
        return nearest if nearest is not None and apart[nearest] <= _TOLERANCES.get(scale, 0.3) else None

    def _colour(self, value: str) -> str | None:
        if not (wanted := colour_of(self.theme.resolved(value, wholly=True))):
            return None
        # A name that stands for a role, such as `card`, is used only where the edit names it.
        apart = {
            name: round(max(abs(a - b) for a, b in zip(colour[:3], wanted[:3], strict=True)))
            for name, color in self.theme.scales["colors"].items()
            if (colour := colour_of(self.theme.resolved(color, wholly=True)))
            and colour[3] == 1
            and (value.startswith("var(") or not self.theme.variables.get(color[4:-1], "").startswith("var("))
        }
        nearest = min(apart, key=apart.__getitem__, default=None)
        if nearest is None or apart[nearest] > 1 / max(wanted[3], 0.2):
            return None
        share = round(wanted[3] * 100)
        return nearest + (
            "" if share == 100 else f"/{share}" if share % 5 == 0 else f"/[{written(wanted[3], digits=2)}]"
        )

    def classes(self, name: str, value: str) -> Iterator[str]:
        if odd := _ODD.get((name, value)):
            yield odd
        elif name in KEYWORDS:
            yield KEYWORDS[name] + _SHORTER.get(value, value)
        elif BORDER.fullmatch(name):
            for part in components("0" if value == "none" else value):
                if part != "solid":
                    is_style = part in {"dashed", "dotted", "double"}
                    yield (
                        f"border-{part}"
                        if is_style
                        else self.scaled(f"{name}-{'width' if number_of(part) else 'color'}", part)
                    )
        else:
            yield self.scaled(name, value)

    def scaled(self, name: str, value: str, start: str = "") -> str:
        start, scale = start or SCALED[name][0], SCALED[name][1]
        if word := _WORDS.get(value.lower()):
            return f"{start}-{word}"
        is_negative = value.startswith("-") and scale == "spacing"
        if (step := self.step(scale, value[is_negative:])) is not None:
            return f"{'-' * is_negative}{start}-{step}".rstrip("-")
        unit, pixels = self.pixels("var(--spacing)", scale), self.pixels(value[is_negative:], scale)
        if scale == "spacing" and unit and pixels and (4 * pixels / unit).is_integer():  # Tailwind 4 takes quarters
            return f"{'-' * is_negative}{start}-{written(pixels / unit)}"
        hint = {"fontSize": "length:", "borderWidth": "length:", "colors": "color:"}.get(scale, "") * value.startswith(
            "var"
        )
        if scale == "colors" and (colour := colour_of(value)) and colour[3] == 1:
            value = "#" + "".join(f"{round(level):02x}" for level in colour[:3])
        bare = re.sub("[\"']", "", value).replace(", ", ",")
        return f"{start}-[{hint}{'_'.join(bare.split())}]"


def _normalised(value: str) -> list[object]:
    """A list of shadows or fonts in a form that does not depend on how it is spelled."""
    parts = [part.strip("\"'") for part in components(value) if part != ","]
    colours = [
        tuple(round(level, 2) for level in colour) for part in parts if (colour := colour_of(part)) and colour[3]
    ]
    return [*colours, *(part for part in parts if not colour_of(part) and (number_of(part) or (1,))[0])]
