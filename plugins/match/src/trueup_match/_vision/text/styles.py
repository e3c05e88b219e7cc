"""Works out the style that a found text is set in."""

from collections.abc import Iterable, Iterator, Mapping, Sequence

from attrs import evolve

from trueup_match._vision.text.glyphs import Style
from trueup_match._vision.text.setting import Compositor, Fit, Setting

EXACT = 0.012
"""Text that fits better than this was drawn by a browser like ours, so fractions of a pixel can be told."""
_NOISE = 0.004
"""Of a misfit. It keeps two near-perfect fits from seeming far apart."""
_SURPRISE = 1.25
"""By this factor a style must fit better, for each way in which it is not the app's."""
_PER_INK = 30
"""`_SURPRISE` is applied this many times per unit of error in the amount of ink. One step of weight counts 3."""
_TRADED = 2.5
"""`_SURPRISE` is applied this many times if size and spacing only cancel out. Hinting makes letters look larger."""
_LARGE = 24
"""Pixels. Designers seldom take an odd size above this."""
_SIZE_RANGE = 0.13
"""The share by which a size that was guessed from a line's height may be out."""
_LOOSE_PIXELS, _LOOSE_SHARE = 1.2, 0.007
"""By how much another rasteriser may change the length of a line."""
_SYSTEM_FONTS = (
    "Arial, sans-serif", '"Times New Roman", serif', '"Courier New", monospace', "system-ui, sans-serif",
    "Georgia, serif", "Verdana, sans-serif", "monospace",
)  # fmt: skip
"""The fonts that a page can have without loading any."""
POOR = 0.06
"""If no font of the page fits better than this, the system's are tried."""
_SAME_LETTERS = 0.025
"""A system font is taken only if it fits better than this. One that is merely like the design's fits worse."""

Faces = Mapping[str, Sequence[int]]
"""The font families that the page has, each with the weights that it draws differently."""


def has_length(fit: Fit, *, is_exact: bool) -> bool:
    """Whether the style makes the line as long as the image has it."""
    slack = 0.5 + 0.001 * fit.advance if is_exact else _LOOSE_PIXELS + _LOOSE_SHARE * fit.advance
    return abs(fit.line.end - fit.line.start - fit.advance) <= slack


class StyleSearch:
    """`setting` is where the text is, and has the size that its height suggests."""

    def __init__(self, design: Compositor, setting: Setting, own: Style, faces: Faces) -> None:
        self._design = design
        self._setting = setting
        self._own = own
        self._faces = faces
        self._own_shape = self._shape(own._replace(casing=setting.style.casing))
        self._letters = len(setting.order(setting.sample).text)
        self._length = setting.sample.end - setting.sample.start
        self._fits: dict[Style, Fit] = {}
        self._weight_errors: dict[Style, float] = {}
        self._ems: dict[Style, float] = {}

    def best(self) -> tuple[Style, Fit]:
        best = self._best_in(self._shapes_of_page())
        if self._fits[best].misfit > POOR:
            others = self._shapes(dict.fromkeys(_SYSTEM_FONTS, (400, 700)))
            if self._fits[other := self._best_in(others)].misfit < _SAME_LETTERS:
                best = other
        return best, self._fits[best]

    def _best_in(self, shapes: Iterable[Style]) -> Style:
        """Finds the font, then the size. Size and spacing can stand in for each other, so each size gets a spacing."""
        guess = self._setting.style.size
        firsts = [style for shape in self._measured(list(shapes)) for style in self._first_tries(shape, guess)]
        self._settle(self._best_of(firsts))
        ranked = dict.fromkeys(self._shape(style) for style in sorted(firsts, key=self._cost))
        step = max(round(guess / 40), 1)
        sizes = range(round(guess * (1 - _SIZE_RANGE)), round(guess * (1 + _SIZE_RANGE)) + 1, step)
        tries = [self._spaced(shape, size) for shape in list(ranked)[:2] for size in {*sizes, self._own.size}]
        best = self._best_of([*tries, *(style for shape in list(ranked)[:2] for style in self._sized(shape))])
        self._settle(best)
        return self._best_of(list(self._tidied(best)))

    def _shapes(self, faces: Faces) -> Iterator[Style]:
        own = self._own_shape
        return (own._replace(family=family, weight=weight) for family, weights in faces.items() for weight in weights)

    def _shapes_of_page(self) -> Iterator[Style]:
        own = self._own_shape
        yield own
        yield from self._shapes({own.family: (400, 700), **self._faces})
        yield own._replace(slant="italic" if own.slant == "normal" else "normal")

    def _shape(self, style: Style) -> Style:
        return style._replace(size=self._setting.style.size, spacing=0)

    def _measured(self, shapes: list[Style]) -> list[Style]:
        """Measures the styles, and drops those that draw alike, as two weights or two font lists may."""
        drawn = self._design.typesetter.many(self._setting.order(self._setting.sample, style) for style in shapes)
        looks: dict[bytes, Style] = {}
        for shape, glyphs in zip(shapes, drawn, strict=True):
            self._ems[shape] = max(glyphs.advance, 1) / shape.size
            looks.setdefault(glyphs.cover.tobytes(), shape)
        return list(looks.values())

    def _first_tries(self, shape: Style, guess: float) -> list[Style]:
        """The first styles to try. If a line's length and height suggest about the same size, trust the length."""
        plain = self._sized(shape)[0]
        return [plain] if abs(plain.size / guess - 1) < _SIZE_RANGE / 2 else [plain, self._spaced(shape, guess)]

    def _sized(self, shape: Style) -> list[Style]:
        """At the size that gives the line its length: with the app's spacing, in pixels or in ems, and with none."""
        ems, own = self._ems[shape], self._own
        ways = dict.fromkeys([(own.spacing, 0), (0, own.spacing / own.size), (0, 0)])
        sizes = [((self._length - px * self._letters) / (ems + em * self._letters), px, em) for px, em in ways]
        return [shape._replace(size=round(max(size, 4), 2), spacing=round(px + em * size, 3)) for size, px, em in sizes]

    def _spaced(self, shape: Style, size: float) -> Style:
        spacing = (self._length - self._ems[shape] * size) / self._letters
        return shape._replace(size=size, spacing=round(max(spacing, -0.2 * size), 2))

    def _tidied(self, best: Style) -> Iterator[Style]:
        """Rounder variants of the best style: a designer's sizes are whole, and the app's spacing stays if it fits."""
        shape, own, is_exact = self._shape(best), self._own, self._fits[best].misfit < EXACT
        sizes = [own.size, round(best.size), *([round(2 * best.size) / 2, best.size] if is_exact else [])]
        for size in (size for size in sizes if abs(size - best.size) <= 0.5):
            spaced = self._spaced(shape, size)
            slack = 0.5 if is_exact else _LOOSE_PIXELS + _LOOSE_SHARE * self._length
            usual = [own.spacing, round(own.spacing * size / own.size, 3), 0, round(spaced.spacing * 4) / 4]
            near = [spacing for spacing in usual if abs(spacing - spaced.spacing) * self._letters <= slack]
            if near or size % 1 == 0 or is_exact or abs(size - round(best.size)) > 0.5:
                yield spaced._replace(spacing=near[0]) if near else spaced
        yield from self._sized(shape) if is_exact else ()

    def _settle(self, style: Style) -> None:
        """A style that fits says more exactly where the line ends."""
        line = self._fits[style].line
        self._setting, self._length = evolve(self._setting, lines=[line]), line.end - line.start

    def _best_of(self, styles: Sequence[Style]) -> Style:
        new = [style for style in dict.fromkeys(styles) if style not in self._fits]
        self._fits |= zip(new, self._design.fits(self._setting, new), strict=True)
        self._weight_errors |= {style: self._design.weight_error(self._setting, style) for style in new}
        return min(styles, key=self._cost)

    def _has_own_length(self, style: Style) -> bool:
        """Whether the app's own size and spacing would give the line its length, in the face of that style."""
        length = self._ems[self._shape(style)] * self._own.size + self._own.spacing * self._letters
        return abs(length - self._length) <= _LOOSE_PIXELS + _LOOSE_SHARE * self._length

    def _cost(self, style: Style) -> float:
        own = self._own
        is_respaced = min(abs(style.spacing - own.spacing * ratio) for ratio in (0, 1, style.size / own.size)) > 0.02
        changes = [
            0.3 * (style.size != own.size) + 0.3 * (style.size % 0.5 != 0 and style.size != own.size),
            (style.weight != own.weight) + (style.family != own.family) + 2 * (style.slant != own.slant),
            0.7 * is_respaced + 0.4 * (style.size != own.size and style.size > _LARGE and style.size % 2 != 0),
        ]
        changes.append(_TRADED * (is_respaced and style.size != own.size and self._has_own_length(style)))
        changes.append(_PER_INK * self._weight_errors[style])
        return float((self._fits[style].misfit + _NOISE) * _SURPRISE ** sum(changes))
