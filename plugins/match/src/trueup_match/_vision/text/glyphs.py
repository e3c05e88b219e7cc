"""Text as the app's browser draws it, and how well that fits a place in a picture."""

import base64
import json
from collections.abc import Callable, Iterable, Sequence
from typing import NamedTuple, Self

import cv2
import numpy as np
from attrs import field, frozen

from trueup_match._model import Node, Word
from trueup_match._vision.pixels import Pixels, Rect, crop, grey, moved, snapped

_RIM = 4
"""Pixels that a blur needs around a patch."""
_FAINTEST = 6
"""Levels. Text with less contrast than about this is taken for noise."""


class Style(NamedTuple):
    family: str
    size: float
    weight: int
    slant: str
    spacing: float
    casing: str

    @classmethod
    def of(cls, node: Node) -> Self:
        css = node.css
        weight = round(float(css["font-weight"]))
        size, spacing = node.length("font-size"), node.length("letter-spacing")
        return cls(css["font-family"], size, weight, css["font-style"], spacing, css["text-transform"])

    def scaled(self, ratio: float) -> Self:
        return self._replace(size=round(self.size * ratio, 2), spacing=round(self.spacing * ratio, 3))

    def spell(self, words: Sequence[Word]) -> str:
        text = "".join(" " * (word.is_spaced and n > 0) + word.text for n, word in enumerate(words))
        if self.casing == "capitalize":
            return " ".join(word[:1].upper() + word[1:] for word in text.split(" "))
        return text.upper() if self.casing == "uppercase" else text.lower() if self.casing == "lowercase" else text


class Order(NamedTuple):
    style: Style
    text: str
    ink: str = "#000"
    """A browser draws light text and dark text with different contrast."""
    phase: float = 0


@frozen(eq=False)
class Glyphs:
    cover: Pixels
    """How much of each pixel the letters cover, from 0 to 1."""
    fine: Pixels
    """The same coverage at the scale at which it was drawn, from 0 to 255."""
    left: float
    """Where in `cover` the text starts."""
    baseline: float
    advance: float
    space: float
    ascent: float
    descent: float
    rise: float
    """How far its ink reaches above the baseline."""
    ink: tuple[float, float]
    """Where its ink starts and ends, from the start of the text."""
    strokes: dict[float, Pixels] = field(factory=dict)


class Hit(NamedTuple):
    score: float
    x: float
    y: float
    """The position of the baseline."""


class Typesetter:
    def __init__(self, draw: Callable[[str, int, bool], str], scale: int, drawn: dict[Order, Glyphs]) -> None:
        """`scale` is 0 for hinted text at 1x."""
        self._draw = draw
        self._scale = scale
        self._drawn = drawn

    def many(self, orders: Iterable[Order]) -> list[Glyphs]:
        orders = list(orders)
        if new := [order for order in dict.fromkeys(orders) if order not in self._drawn]:
            scale = self._scale or 1
            asked = [
                {
                    "font": f"{style.slant} {style.weight} {style.size}px {style.family}",
                    "spacing": style.spacing,
                    "text": text,
                    "ink": ink,
                    "phase": phase,
                }
                for style, text, ink, phase in new
            ]
            answer = json.loads(self._draw(json.dumps(asked), scale, not self._scale))
            for order, (width, height, *numbers), chunk in zip(new, answer["numbers"], answer["chunks"], strict=True):
                cover = np.frombuffer(base64.b64decode(chunk), np.uint8).reshape(height * scale, width * scale)
                small = cv2.resize(cover.astype(np.float32) / 255, (width, height), interpolation=cv2.INTER_AREA)
                self._drawn[order] = Glyphs(small, cover, *numbers)
        return [self._drawn[order] for order in orders]

    def words(self, style: Style, words: Sequence[Word]) -> list[Glyphs]:
        return self.many(Order(style, style.spell([word])) for word in words)


def _strokes(pixels: Pixels, blur: float) -> Pixels:
    """Only change from left to right counts, so that underlines, rules and hinting matter little."""
    return cv2.Sobel(cv2.GaussianBlur(pixels.astype(np.float32), (0, 0), blur), cv2.CV_32F, 1, 0, ksize=1)


def _scores(strokes: Pixels, template: Pixels) -> Pixels:
    """The correlation at each place, for dark text and light text alike."""
    height, width = template.shape
    if strokes.shape[0] < height or strokes.shape[1] < width:
        return np.zeros((1, 1), np.float32)
    product = np.abs(cv2.matchTemplate(strokes, template, cv2.TM_CCORR))
    energy = cv2.sqrBoxFilter(strokes, -1, (width, height), anchor=(0, 0), normalize=False)
    own = float((template * template).sum()) + 1e-6
    energy = np.maximum(energy[: product.shape[0], : product.shape[1]], 0) + own * _FAINTEST**2
    return np.asarray(product / np.sqrt(energy * own))


def peaks(scores: Pixels, count: int) -> list[Hit]:
    """The `count` highest peaks, to a fraction of a pixel. It overwrites `scores`."""
    found = []
    for _ in range(count):
        _, best, _, (x, y) = cv2.minMaxLoc(scores)
        shift = []
        rise = 0.0
        for line, at in ((scores[y], x), (scores[:, x], y)):
            before, after = (float(line[at - 1]), float(line[at + 1])) if 0 < at < len(line) - 1 else (best, best)
            bend = 2 * best - before - after
            shift.append((after - before) / (2 * bend) if bend > 1e-6 else 0)
            rise = rise or (after - before) * shift[0] / 4
        found.append(Hit(best + rise, x + shift[0], y + shift[1]))
        scores[max(y - 3, 0) : y + 4, max(x - 4, 0) : x + 5] = 0
    return found


def ink_area(ink: Pixels) -> float:
    """The area of the ink in fully inked pixels, whatever its colour. It tells a weight better than shapes do."""
    levels = np.sort(ink.ravel())
    return float(levels.sum() / max(levels[-max(int((levels > 0.3 * levels[-1]).sum() * 0.15), 3) :].mean(), 1e-3))


class Sheet:
    """An image in which text is looked for."""

    def __init__(self, pixels: Pixels) -> None:
        self._grey = grey(pixels)
        self.shape = self._grey.shape

    def correlation(self, rect: Rect, other: "Sheet", shift: Sequence[int]) -> float:
        """The correlation of a rectangle with the `other` image at `shift`. It is 0 if either is blank."""
        own, there = crop(self._grey, snapped(rect)), crop(other._grey, moved(snapped(rect), shift))
        if own.shape != there.shape or not own.size or min(own.std(), there.std()) < _FAINTEST / 2:
            return 0
        return abs(float(cv2.matchTemplate(own, there, cv2.TM_CCOEFF_NORMED)[0, 0]))

    def ink_area(self, rect: Rect) -> float | None:
        """The ink area of the letters in a rectangle down to their baseline. `None` unless the background is flat."""
        patch = crop(self._grey, rect).astype(np.float32)
        if min(patch.shape) < _RIM:
            return None
        ink = patch - np.median(patch[0])
        ink *= np.sign(ink.sum())
        return (
            ink_area(ink) if ink.max() > 4 * _FAINTEST and np.quantile(np.abs(ink[0]), 0.8) < ink.max() / 12 else None
        )

    def near(self, glyphs: Glyphs, blur: float, starts: Rect, piece: tuple[int, int] = (0, 1)) -> Hit:
        """The best start for the text within `starts`. `piece` is which of how many slices of it to match."""
        if blur not in glyphs.strokes:
            glyphs.strokes[blur] = _strokes(glyphs.cover, blur)
        number, count = piece
        first, last = (int(glyphs.left + glyphs.advance * index / count) for index in (number, number + 1))
        first, last = first * (number > 0), last if number + 1 < count else glyphs.cover.shape[1]
        template = glyphs.strokes[blur][:, first : max(last, first + 2)]
        height, width = template.shape
        left, top, right, bottom = snapped(starts)
        size = (right - left + width + 2 * _RIM, bottom - top + height + 2)
        left, top = left - int(glyphs.left) + first - _RIM, top - int(glyphs.baseline) - 1
        patch = cv2.getRectSubPix(self._grey, size, (left + (size[0] - 1) / 2, top + (size[1] - 1) / 2))
        [(score, x, y)] = peaks(_scores(_strokes(patch, blur)[:, _RIM - 1 : 1 - _RIM], template), 1)
        return Hit(score, left + _RIM - 1 + x - first + glyphs.left, top + y + glyphs.baseline)
