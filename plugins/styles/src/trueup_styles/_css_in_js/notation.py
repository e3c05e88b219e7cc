"""Turns an entry of a style object into CSS, and back in the same notation: `p: 3`, `theme.spacing(2)` or `16`."""

import re
from collections.abc import Iterator

from attrs import frozen

from trueup_styles._css.model import Edited
from trueup_styles._css.values import components, number_of, written
from trueup_styles._css_in_js.theme import Theme, quoted
from trueup_styles._markup.inline import UNITLESS

_PARTS = {"": "", "x": "-inline", "y": "-block", "t": "-top", "r": "-right", "b": "-bottom", "l": "-left"}
_SHORT = {kind[0] + mark: kind + part for kind in ("margin", "padding") for mark, part in _PARTS.items()}
_ALIASES = _SHORT | {"bgcolor": "background-color"}
_ALIASES |= {kind + mark: kind + _PARTS[mark.lower()] for kind in ("margin", "padding") for mark in "XY"}
_SPACED = re.compile(r"(margin|padding)(-.*)?|(row-|column-)?gap")
_SIZE = re.compile(r"(min-|max-)?(width|height)")
_SPACING_CALL = re.compile(r"theme\.spacing\(([-\d.,\s]+)\)")
_RADIUS = "shape.borderRadius"
_FINEST_STEP = 0.25
"""The finest share of the theme's spacing unit. A finer length is written in pixels."""


@frozen(kw_only=True)
class Notation:
    theme: Theme
    quote: str
    is_sx: bool
    """Whether numbers count in the theme's units, and colours go by their names in its palette."""
    sees_theme: bool
    """Whether `theme` is a variable in scope here."""

    def name_of(self, key: str) -> str:
        if self.is_sx and key in _ALIASES:
            return _ALIASES[key]
        return key if key.startswith("--") else re.sub(r"[A-Z]", r"-\g<0>", key).lower()

    def css_of(self, name: str, code: str) -> str | None:
        """The CSS value of an entry's code. `None` if only running the code would tell."""
        if number := re.fullmatch(r"-?[\d.]+", code):
            return self._of_number(name, float(number[0]))
        if call := _SPACING_CALL.fullmatch(code):
            return " ".join(
                written(float(part) * self.theme.spacing, "px") for part in call[1].split(",") if part.strip()
            )
        if code[:1] not in "\"'`":
            return f"var({value.name})" if (value := self.theme.referenced(code)) else None
        text = re.sub(r"\$\{([^{}]*)\}", lambda hole: self._of_hole(name, hole[1]) or hole[0], code[1:-1])
        if (
            self.is_sx
            and name.endswith("color")
            and re.fullmatch(r"[a-z]+(\.\w+|[A-Z]\w+)", text)
            and text != "currentColor"
        ):
            return f"var({value.name})" if (value := self.theme.values.get(f"palette.{text}")) else None
        is_named_step = self.is_sx and name.endswith(("width", "weight", "size", "color")) and _is_theme_word(text)
        return None if not text or "${" in text or "\\" in text or "!important" in text or is_named_step else text

    def _of_hole(self, name: str, code: str) -> str | None:
        return None if re.fullmatch(r"[\d.\s-]+", code) else self.css_of(name, code.strip())

    def _of_number(self, name: str, number: float) -> str | None:
        if not self.is_sx or UNITLESS.fullmatch(name):
            return written(number, "" if UNITLESS.fullmatch(name) or not number else "px")
        if _SPACED.fullmatch(name):
            return written(number * self.theme.spacing, "px" * bool(number))
        if name == "border-radius":
            radius = self.theme.values.get(_RADIUS)
            return f"calc(var({radius.name}) * {written(number)})" if radius else written(4 * number, "px")
        if _SIZE.fullmatch(name) and 0 < number <= 1:
            return written(100 * number, "%")
        return None if name.startswith(("border", "box-shadow")) else written(number, "px")

    def entries(self, name: str, css: str, edited: Edited, key: str = "", like: str = "") -> Iterator[tuple[str, str]]:
        """The keys and code that express a declaration. `key` and `like` are those of the entry it replaces."""
        parts = components(css)
        if self.is_sx and name in _SHORT.values() and len(parts) > 1:
            for side, part in _sides(name, parts):
                yield from self.entries(side, part, edited)
            return
        short = next((alias for alias, own in _ALIASES.items() if own == name), None) if self.is_sx else None
        usual = (
            quoted(name, self.quote)
            if name.startswith("--")
            else re.sub(r"-(\w)", lambda match: match[1].upper(), name)
        )
        yield key or short or usual, self._code(name, css, edited, like)

    def _code(self, name: str, css: str, edited: Edited, like: str) -> str:
        if (read := re.fullmatch(r"var\((--theme-[\w-]+)\)", css)) and (value := self.theme.named(read[1])):
            if self.is_sx and name.endswith("color") and value.path.startswith("palette."):
                return quoted(value.path.removeprefix("palette."), self.quote)
            if self.sees_theme and not (self.is_sx and value.path == _RADIUS):
                return "theme." + re.sub(r"\.(\d\w*)", r"[\1]", value.path)
        css = self.theme.resolved(css, edited)
        pixels = [_pixels(part) for part in components(css)]
        if _SPACED.fullmatch(name) and all(length is not None and self.is_on_scale(length) for length in pixels):
            steps = ", ".join(written((length or 0) / self.theme.spacing) for length in pixels)
            if self.is_sx and len(pixels) == 1:
                return steps
            if self.sees_theme and self.theme.mui and (not like or "spacing(" in like):
                return f"theme.spacing({steps})"
        length = pixels[0] if len(pixels) == 1 else None
        if length is not None and self.is_sx and name == "border-radius":
            radius = self.theme.values.get(_RADIUS)
            times = length / ((radius and _pixels(self.theme.resolved(f"var({radius.name})", edited))) or 4)
            return written(times) if times % 0.5 == 0 and times < 10 else quoted(css, self.quote)
        if UNITLESS.fullmatch(name):
            return css if re.fullmatch(r"[\d.]+", css) else quoted(css, self.quote)
        is_bare = length is not None and not like.startswith(("'", '"')) and "px" in css + "px" * (length == 0)
        is_misread = self.is_sx and (_SPACED.fullmatch(name) or name.startswith("border") or 0 < (length or 0) <= 1)
        return written(length or 0) if is_bare and not is_misread else quoted(css, self.quote)

    def is_on_scale(self, pixels: float) -> bool:
        return pixels / self.theme.spacing % _FINEST_STEP == 0


def is_spacing(name: str) -> bool:
    return bool(_SPACED.fullmatch(name))


def _is_theme_word(text: str) -> bool:
    return bool(
        re.fullmatch(
            r"xs|sm|md|lg|xl|h\d|fontWeight\w+|medium|regular|primary|secondary|error|divider|\w+\.\w+[a-z]", text
        )
    )


def _pixels(css: str) -> float | None:
    if product := re.fullmatch(r"calc\(([\d.]+)px \* ([\d.]+)\)", css):
        return float(product[1]) * float(product[2])
    number = number_of(css)
    return number[0] if number and (number[1] == "px" or not number[0]) else None


def _sides(name: str, parts: list[str]) -> Iterator[tuple[str, str]]:
    kind, _, axis = name.partition("-")
    if axis:
        yield from zip(
            (f"{kind}-{side}" for side in (("top", "bottom") if axis == "block" else ("left", "right"))),
            parts,
            strict=False,
        )
        return
    top, right, bottom, left = [*parts, parts[1]] if len(parts) == 3 else (parts * 2)[:4]
    for axis, one, other in (("inline", left, right), ("block", top, bottom)):
        yield from [(f"{kind}-{axis}", one)] if one == other else _sides(f"{kind}-{axis}", [one, other])
