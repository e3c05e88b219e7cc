"""Reads one image for one target, and caches its scale, its rasteriser and whatever later readings can reuse."""

import math
from collections.abc import Callable, Sequence, Set
from typing import Any

import numpy as np
from attrs import field, frozen

from trueup_match._designs.decoding import Picture
from trueup_match._model import PictureReading, Settled, Survey
from trueup_match._vision.boxes.edges import Edges
from trueup_match._vision.images import ImageFinder
from trueup_match._vision.palette import Palette
from trueup_match._vision.pixels import TOP, Pixels, bounds, commonest
from trueup_match._vision.reader import Reader
from trueup_match._vision.scene import Scene
from trueup_match._vision.text.glyphs import Sheet, Typesetter
from trueup_match._vision.text.locating import Locator
from trueup_match._vision.text.paint import Inker
from trueup_match._vision.text.search import Finder, Memory, Text, texts_of
from trueup_match._vision.text.setting import Compositor, Setting

Draw = Callable[[str, int, bool], str]
"""`drawTexts` of survey.js, on the app's page."""

_FOREIGN = 0.005
"""If most texts fit this much worse than they do on the app's own screenshot, another rasteriser drew them."""
_VOTERS = 40
_SAMPLES = 8
"""How many of the longest texts are enough to tell a scale or a rasteriser."""


@frozen(kw_only=True)
class Reading:
    plain: PictureReading
    """For picture.js."""
    scale: float
    design: Pixels
    is_whole: bool
    is_soft: bool


@frozen
class Known:
    """What the overlay has found, which is surer than a reading."""

    rightly_coloured: Set[int] = frozenset()
    settled: Settled = field(factory=dict)
    height: int | None = None
    """The height of the part of the design that is to be read, or `None` for all of it."""


class _View:
    """The image at one scale."""

    def __init__(self, picture: Picture, scale: float, survey: Survey, shot: Pixels, height: int | None) -> None:
        design = picture.reduced(scale, commonest(shot)[0])
        self.scale = scale
        fits = min(abs(design.shape[1] - width) for width in (survey.nodes[0].rect[2], shot.shape[1])) <= 1
        self.is_whole = fits and not picture.is_cut_out
        self.design = design[:height] if self.is_whole else design
        self.sheet = Sheet(self.design)
        self.locator = Locator(self.design)
        self.images = ImageFinder(self.design)
        self.memory = Memory()
        self.edges: Edges | None = None
        self.is_foreign: bool | None = None
        self.drawn_at: int | None = None if scale <= 1 else min(round(scale), 3)
        """The scale to draw text at, and 0 for text as the page has it at 1x."""


class Study:
    def __init__(self, picture: Picture, *, full_page: bool) -> None:
        self._picture = picture
        self._full_page = full_page
        self._view: _View | None = None
        self._colours: dict[tuple[float, ...], None] = {}
        self._drawn: dict[int, dict[Any, Any]] = {}

    def read(self, survey: Survey, shot: Pixels, shot_scale: float, draw: Draw, known: Known) -> Reading:
        """`shot_scale` is the scale at which the browser drew `shot`."""

        def typesetter(scale: int) -> Typesetter:
            return Typesetter(draw, scale, self._drawn.setdefault(scale, {}))

        app = Compositor(Sheet(shot), typesetter(0 if shot_scale <= 1 else min(round(shot_scale), 3)))
        texts = texts_of([node for node in survey.nodes if node.rect[TOP] < (known.height or math.inf)], app)
        view = self._view = self._view or self._choose_view(survey, shot, texts, typesetter, known.height)
        if view.drawn_at is None:
            view.drawn_at = _rasteriser(view, app.sheet, survey, texts, typesetter)
        design = Compositor(view.sheet, typesetter(view.drawn_at))
        (finder := Finder(design, app.sheet, view.locator, survey.faces, view.memory)).find(texts, known.settled)
        if view.is_foreign is None and (found := [(text, text.found) for text in texts if text.found]):
            worse = [_misfit(design, there) - _misfit(app, text.own) for text, there in found[:_VOTERS]]
            view.is_foreign = bool(np.median(worse) > _FOREIGN)
        scene = Scene(
            shot=shot, design=view.design, is_whole=view.is_whole, is_lossy=self._picture.is_lossy,
            recompress=self._picture.recompressed, is_hinted=not view.drawn_at, is_foreign=bool(view.is_foreign),
        )  # fmt: skip
        self._colours |= dict.fromkeys(map(tuple, survey.palette))
        palette = Palette(list(self._colours), shot, survey.nodes)
        view.edges = view.edges or Edges(view.design, is_soft=scene.is_soft)
        reader = Reader(survey, scene, view.edges, view.images, texts)
        reader.place(view.locator, finder.anchors)
        read = reader.read(palette, Inker(scene, palette, app.typesetter, design.typesetter), known.rightly_coloured)
        return Reading(plain=read, scale=view.scale, design=view.design, is_whole=view.is_whole, is_soft=scene.is_soft)

    def _choose_view(
        self,
        survey: Survey,
        shot: Pixels,
        texts: Sequence[Text],
        typesetter: Callable[[int], Typesetter],
        height: int | None,
    ) -> _View:
        """Picks the scale: by the picture's width if that fits the screen, or else by the size of its text."""
        picture = self._picture
        scale = picture.scale_for(survey.nodes[0].rect[2]) or picture.scale_for(bounds(shot)[2])
        if not scale or picture.is_cut_out:
            scales = picture.likely_scales()
            locator = Locator(picture.reduced(scales[0], commonest(shot)[0]))
            places = (
                (text, locator.places(text.node.words, text.style, typesetter(0), 1)) for text in _longest(texts, 40)
            )
            ratios = [found[0].setting.style.size / text.style.size * scales[0] for text, found in places if found]
            fitting = next((scale for scale in scales if picture.width / scale <= shot.shape[1]), scales[-1])
            scale = min(scales, key=lambda scale: abs(np.log(np.median(ratios) / scale))) if ratios else fitting
        return _View(picture, scale, survey, shot, height or (None if self._full_page else len(shot)))


def _misfit(image: Compositor, setting: Setting) -> float:
    return image.fits(setting, [setting.style])[0].misfit


def _longest(texts: Sequence[Text], count: int) -> list[Text]:
    return sorted(texts, key=lambda text: -len(text.key))[:count]


def _rasteriser(
    view: _View, shot: Sheet, survey: Survey, texts: Sequence[Text], typesetter: Callable[[int], Typesetter]
) -> int:
    """1 if the image's text fits better with no hinting at all, as design tools draw it, and else 0."""
    samples = [Text(text.node, text.own) for text in _longest(texts, _SAMPLES // 2)]
    plain = Compositor(view.sheet, typesetter(1))
    Finder(Compositor(view.sheet, typesetter(0)), shot, view.locator, survey.faces, Memory()).find(samples, {})
    gains = [text.misfit - plain.fits(text.found, [text.found.style])[0].misfit for text in samples if text.found]
    return int(bool(gains) and np.mean(gains) > 0.002)
