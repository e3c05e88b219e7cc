"""What the picture says of a text that was found in it: its edges, its type, its colour and its underline."""

import math

import cv2
import numpy as np

from trueup_match._model import UNKNOWN, DesignNode
from trueup_match._vision.palette import Palette, Sample
from trueup_match._vision.pixels import LUMA, Colour, Pixels, apart, block, commonest, crop, grey, grown, union, written
from trueup_match._vision.scene import Scene
from trueup_match._vision.screens.parts import ink_of
from trueup_match._vision.text.glyphs import Style, Typesetter
from trueup_match._vision.text.search import Text
from trueup_match._vision.text.setting import Setting

_BASELINES = 1.0
"""Pixels by which rasterisers differ on where a baseline lies in its line, with rounding."""
_GUESSED_SIZE = 0.08
"""The share by which a size may be out that was told from the height of unknown words."""
_BEARING = 0.08
"""Ems by which the ink of an unknown letter may start sooner or later than is usual."""
_LEGIBLE = 60
"""Levels. With less contrast, the ground of some heavy letters may have been taken for their ink."""
_SMEAR = 0.3
_FOREIGN_STRETCH = 0.008
"""Rasterisers differ by about this share in the width of a line."""


def partner_of(text: Text, found: Setting, scene: Scene, typesetter: Typesetter) -> DesignNode:
    """The `DesignNode` of a text that was found, with its edges and its font."""
    firsts = typesetter.words(found.style, [found.words[line.words[0]] for line in found.lines])
    ascent, descent = firsts[0].ascent, firsts[0].descent
    lines = [[start, round(y) - ascent, end, round(y) + descent] for _, start, end, y in found.lines]
    rect, breaks = union(lines), len(lines) - 1
    edges = [*rect, lines[0][0], lines[-1][2], (lines[-1][1] - lines[0][1]) / breaks if breaks else UNKNOWN]
    across = 0.45 + scene.is_foreign * (0.3 + _FOREIGN_STRETCH * (rect[2] - rect[0]) / 2)
    across += text.is_content * _BEARING * found.style.size
    down = 0.55 if scene.is_exact else _BASELINES
    doubts = [across, down, across, down, across, across, (1.2 if scene.is_foreign else 0.99) / max(breaks, 1)]
    if not text.node.is_placed:
        edges = [rect[0], *[UNKNOWN] * 6]
    partner = DesignNode(rect=rect, edges=edges, edge_doubt=doubts, is_content=text.is_content)
    if text.is_content:
        partner.tell("font-size", f"{round(found.style.size)}px", _GUESSED_SIZE * found.style.size + 1)
        return partner
    partner.lines = [
        (left, top, right, first.advance + first.space)
        for (left, top, right, _), first in zip(lines, firsts, strict=True)
    ]
    _tell_type(partner, text.style, found, scene.is_foreign)
    return partner


def _tell_type(partner: DesignNode, own: Style, found: Setting, is_foreign: bool) -> None:
    style, length = found.style, max(found.sample.end - found.sample.start, 1)
    pixels = 0.6 + is_foreign * (1 + _FOREIGN_STRETCH * length)
    doubt = pixels / length * style.size
    is_round = style.size != own.size and abs(round(style.size) - style.size) < (
        0.5 if is_foreign else min(doubt, 0.15)
    )
    partner.tell("font-size", f"{round(style.size) if is_round else style.size:g}px", min(doubt, 0.05 * style.size))
    letters = len(found.order(found.sample).text)
    partner.tell("letter-spacing", f"{style.spacing:g}px", pixels / letters)
    partner.tell("font-weight", str(style.weight), 50 * is_foreign)
    partner.tell("font-family", style.family)
    partner.tell("font-style", style.slant)
    partner.tell("text-transform", style.casing)
    partner.tell("text-align", None)


class _Line:
    """A line of text in a picture, and how much of each pixel its letters should cover."""

    def __init__(self, pixels: Pixels, setting: Setting, typesetter: Typesetter, ink: str) -> None:
        _, start, _, y = setting.sample
        [glyphs] = typesetter.many([setting.order(setting.sample)._replace(ink=ink)])
        self._size, self._glyphs = setting.style.size, glyphs
        self._cover = np.pad(glyphs.cover, ((0, math.ceil(self._size / 4)), (0, 0)))
        self._baseline = int(glyphs.baseline)
        self._columns = slice(int(glyphs.left), int(glyphs.left + glyphs.advance) + 1)
        height, width = self._cover.shape
        centre = (
            round(start * 4) // 4 - int(glyphs.left) + (width - 1) / 2,
            round(y) - self._baseline + (height - 1) / 2,
        )
        self._patch = cv2.getRectSubPix(pixels, (width, height), centre).astype(np.float32)
        self._near = cv2.dilate((self._cover > 0.03).astype(np.uint8), block(3, 3)) > 0
        self.ground, self._flatness = commonest(self._patch[~self._near], 4)

    def underline(self) -> bool:
        """Whether a line runs under the letters, and stops where they do."""
        depth = grey(np.abs(self._patch - self.ground).astype(np.float32))
        inked = depth[self._baseline : self._baseline + math.ceil(self._size / 4) + 1] > 0.25 * depth.max()
        return bool(((inked[:, self._columns].mean(axis=1) > 0.7) & ~(inked[:, 0] & inked[:, -1])).any())

    def sample(self, scene: Scene, *, is_own: bool = False) -> Sample:
        if scene.is_foreign and not is_own:
            return self._foreign_sample(scene)
        is_lossy = scene.is_lossy and not is_own
        core = cv2.erode(self._cover, block(3, 3)) > 0.99
        if core.sum() >= 20:
            colour = np.median(self._patch[core], axis=0)
            return Sample(colour, self.ground, 2.5, 0.01 * is_lossy, 8 * is_lossy)
        taken = np.zeros_like(self._near)
        taken[: self._baseline if self.underline() else None, self._columns] = True
        if self._flatness < 0.6:
            taken &= self._cover > 0.8 * self._cover.max()
        else:
            taken &= cv2.dilate(self._near.astype(np.uint8), block(3, 3)) > 0 if is_lossy else self._near
        covered = max(float(self._cover[taken].sum()), 1e-3)
        seen = (self._patch[taken] - self.ground).sum(axis=0) / covered
        colour = self.ground + seen
        for _ in range(2 if is_lossy else 0):  # make up for what compression takes from thin strokes
            colour = colour + seen - (self._compressed(colour, scene)[taken] - self.ground).sum(axis=0) / covered
        share = 0.015 + 0.3 / math.sqrt(covered) + 0.02 * is_lossy + 0.15 * (self._flatness < 0.6)
        hue = float(np.ptp(colour - self.ground))
        tint = is_lossy * (3 + 0.03 * hue + (30 + 0.5 * hue) / math.sqrt(covered)) + 15 * (self._flatness < 0.6)
        return Sample(colour, self.ground, 2.5, share, tint)

    def _foreign_sample(self, scene: Scene) -> Sample:
        """Samples the colour of text from another rasteriser, whose letters differ in place and thickness.

        The most inked pixels give its lightness. All its ink together gives the hue, which compression spreads out.
        """
        ink = (self._patch[:, self._columns] - self.ground).reshape(-1, 3)
        cover = np.sort(self._cover.ravel())[::-1]
        count = max(int(0.25 * cover.sum()), 3)
        way = 1 if np.percentile(ink @ LUMA, 98) > -np.percentile(ink @ LUMA, 2) else -1
        deepest = ink[np.argsort(-way * (ink @ LUMA))[:count]].mean(axis=0)
        fullness, total = max(float(cover[:count].mean()), 0.3), ink.sum(axis=0)
        is_thin = cv2.erode(self._cover, block(4, 4)).max() < 0.99
        if is_thin and scene.is_lossy and self.is_on_flat and way * total @ LUMA > 0.25 * np.abs(total).max():
            deepest = total * (deepest @ LUMA) / (total @ LUMA)
        colour = np.clip(self.ground + deepest / fullness, 0, 255)
        # Compression smears hue, the ground's as well as its own.
        vividness = float(np.ptp(self.ground)) + float(np.ptp(colour)) / 2
        tint = 6 + 6 * is_thin + 15 * (not self.is_on_flat) + scene.is_lossy * is_thin * _SMEAR * vividness
        fade = scene.is_lossy * (0.3 + 0.4 * is_thin)
        return Sample(colour, self.ground, 4, 0.05 + 0.13 * is_thin + 0.5 * (1 - fullness), tint, fade)

    def _compressed(self, colour: Colour, scene: Scene) -> Pixels:
        """The patch as the design would have it, if the text had that colour."""
        glyphs = self._glyphs
        drawn = self.ground + glyphs.fine[..., None] / 255 * (np.clip(colour, 0, 255) - self.ground)
        small = cv2.resize(
            scene.recompress(drawn.round().astype(np.uint8)), glyphs.cover.shape[::-1], interpolation=cv2.INTER_AREA
        )
        return np.pad(small, ((0, len(self._cover) - len(small)), (0, 0), (0, 0)), mode="edge")

    @property
    def is_on_flat(self) -> bool:
        return self._flatness >= 0.6


class Inker:
    def __init__(self, scene: Scene, palette: Palette, app: Typesetter, design: Typesetter) -> None:
        self._scene = scene
        self._palette = palette
        self._app = app
        self.typesetter = design

    def tell(self, partner: DesignNode, text: Text, found: Setting) -> None:
        """Record a text's colour and underline, but only if the same method reads the app's screenshot correctly."""
        node, scene = text.node, self._scene
        if text.is_content:
            self._tell_roughly(partner, text, found)
            return
        ink = written(np.array(node.colours["color"][:3]))
        own, line = _Line(scene.shot, text.own, self._app, ink), _Line(scene.design, found, self.typesetter, ink)
        partner.ground = line.ground if line.is_on_flat else None
        is_faint = own.is_on_flat and apart(np.array(node.colours["color"][:3]), own.ground) < _LEGIBLE
        if is_faint or self._palette.explains(node, "color", own.sample(scene, is_own=True)):
            sample = line.sample(scene)
            if not self._palette.explains(node, "color", sample):
                sample = _Line(scene.design, found, self.typesetter, written(sample.colour)).sample(scene)
            self._palette.tell(partner, node, "color", sample)
        decoration = node.css["text-decoration-line"]
        if own.is_on_flat and line.is_on_flat and decoration == ("underline" if own.underline() else "none"):
            partner.tell("text-decoration-line", "underline" if line.underline() else "none")

    def _tell_roughly(self, partner: DesignNode, text: Text, found: Setting) -> None:
        """Record the colour of a text that has other words in the design, from its most inked pixels alone."""

        def sample(pixels: Pixels, setting: Setting) -> Sample:
            ground = commonest(crop(pixels, grown(setting.inks[0], 0.6 * setting.style.size)), 3)[0]
            return Sample(ink_of(pixels, setting.inks[0])[0], ground, 8, 0.35, 25, 0.5)

        if self._palette.explains(text.node, "color", sample(self._scene.shot, text.own)):
            partner.ground = (read := sample(self._scene.design, found)).ground
            if apart(read.colour, read.ground) > _LEGIBLE:
                self._palette.tell(partner, text.node, "color", read)
