"""Recognises the words of a picture, line by line."""

import threading
from collections.abc import Callable, Iterator
from functools import cache
from itertools import pairwise
from typing import Any

import cv2
import numpy as np
from attrs import frozen

from trueup import TrueupError
from trueup_match._vision.pixels import BOTTOM, TOP, Pixels, share_inside

_TILE = 1900
"""Pixels. The detector shrinks a picture with a side over 2,000, and then loses small text."""
_OVERLAP = 200
"""Pixels that two tiles share, so that one of them holds each line whole."""
_MIN_SIDE = 736
"""The detector enlarges a picture to this, which takes long and finds no more. A narrow one is padded instead."""
_ONE_AT_A_TIME = threading.Lock()


@frozen
class Word:
    text: str
    left: float
    right: float
    """Both may be off by half a letter."""


@frozen
class Recognised:
    rect: list[float]
    """The loose bounds of the line."""
    words: list[Word]
    confidence: float


def recognise(pixels: Pixels, progress: Callable[[str], None]) -> list[Recognised]:
    tops = range(0, max(len(pixels) - _OVERLAP, 1), _TILE - _OVERLAP)
    lines: list[Recognised] = []
    for number, top in enumerate(tops, 1):
        progress("Reading the design's words" + (f", part {number} of {len(tops)}" if len(tops) > 1 else ""))
        first = top + _OVERLAP / 3 if top else 0
        last = top + _TILE - _OVERLAP / 3 if number < len(tops) else len(pixels)
        shared = [line.rect for line in lines if line.rect[BOTTOM] > top]
        found = _lines_in(pixels[top : top + _TILE], top)
        found = (line for line in found if not any(share_inside(line.rect, rect) > 0.5 for rect in shared))
        lines += [line for line in found if first <= (line.rect[TOP] + line.rect[BOTTOM]) / 2 < last]
    return lines


def _lines_in(tile: Pixels, top: int) -> Iterator[Recognised]:
    down, across = (max(_MIN_SIDE - side, 0) for side in tile.shape[:2])
    padded = cv2.copyMakeBorder(tile, 0, down, 0, across, cv2.BORDER_REPLICATE)
    with _ONE_AT_A_TIME:
        result = _engine()(cv2.cvtColor(padded, cv2.COLOR_RGB2BGR), return_word_box=True)
    if not getattr(result, "txts", None):
        return
    for corners, text, score, pieces in zip(
        result.boxes, result.txts, result.scores, result.word_results, strict=False
    ):
        (left, upper), (right, lower) = corners.min(axis=0).tolist(), corners.max(axis=0).tolist()
        if words := _words(text, pieces):
            yield Recognised([left, top + upper, right, top + lower], words, float(score))


def _words(text: str, pieces: list[tuple[str, float, Any]]) -> list[Word]:
    """The library cuts a line into pieces in its own way. Words are what the line's spaces part."""
    edges: list[tuple[float, float]] = []
    for piece, _, corners in pieces:
        across = np.array(corners)[:, 0]
        steps = np.linspace(across.min(), across.max(), len("".join(piece.split())) + 1).tolist()
        edges += pairwise(steps)
    words = []
    for word in text.split():
        own, edges = edges[: len(word)], edges[len(word) :]
        if own:
            words.append(Word(word, own[0][0], own[-1][1]))
    return words


@cache
def _engine() -> Any:
    try:
        import onnxruntime  # the two take a second to load
        from rapidocr import RapidOCR

        onnxruntime.disable_telemetry_events()
        return RapidOCR(params={"Global.log_level": "critical", "Global.use_cls": False})
    except ImportError as error:
        raise TrueupError(
            f"The words of a picture cannot be read here ({error}). Run `pip install rapidocr onnxruntime`."
        ) from None
