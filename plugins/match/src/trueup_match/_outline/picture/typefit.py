"""The type of each line, found by drawing its words in the browser."""

import base64
import json
from collections import defaultdict
from itertools import groupby
from pathlib import Path
from typing import Any

import cv2
import numpy as np
from attrs import evolve, frozen
from playwright.async_api import Page

from trueup_match._outline.model import Span, Type
from trueup_match._outline.picture.ink import Ink
from trueup_match._vision.pixels import LUMA, Colour, apart, block, written
from trueup_web.internal import load_script

BOLDER = "bolder"
_SCRIPT = Path(__file__).parents[2] / "js/outline/typefit.js"
_SAMPLE = 60
"""How many lines are tried in every font. The rest are tried only in the families that won one of those."""
_OTHER_FAMILY = 0.03
"""How much better a family must suit a line to displace one that suits more of the page."""
_SAME_FONT = {True: 0.93, False: 0.96}
"""The median correlation from which a family is taken for the design's, by whether the project has it."""
_SURE = 0.88
"""The correlation, or the recogniser's confidence, from which a few letters are text and not a drawing."""
_FEW_LETTERS = 8
_NO_MATCH = 0.65
"""A score under which it means nothing that one face suits a line better than another."""
_SPAN_LEVELS = 48
"""Words whose colour is this far from their line's have their own."""
_SPAN_INK = 1.3
"""Words with this many times the ink of their line's others are bold."""


@frozen(kw_only=True)
class Line:
    ink: Ink
    type: Type
    """Its line height is the font's `normal`."""
    left: float
    right: float
    baseline: float
    middle: float
    """From the baseline up to the middle of the line box, in ems."""
    spans: tuple[Span, ...]
    likeness: float


async def fit_type(page: Page, inks: list[Ink], fonts_css: str) -> list[Line]:
    """Fits a font to each line, by drawing in the blank `page`. Ink that is not text after all is left out."""
    if not inks:
        return []
    script = await load_script(page, _SCRIPT)
    letters = "".join({letter for ink in inks for letter in ink.text})
    faces = await script.evaluate("(script, given) => script.install(...given)", [fonts_css, letters])

    async def ask(function: str, lines: list[Ink], among: object) -> Any:
        given = [function, json.dumps([_plain(ink) for ink in lines]), among]
        return json.loads(await script.evaluate("(script, [name, ...given]) => script[name](...given)", given))

    if len(inks) > _SAMPLE:
        by_height = sorted(inks, key=lambda ink: -len(ink.coverage))
        sample = [*by_height[: _SAMPLE // 3], *by_height[_SAMPLE // 3 :: len(inks) // _SAMPLE + 2]]
        winners = set(_families(sample, faces, await ask("rank", sample, faces)))
        faces = [face for face in faces if face["family"] in winners]
    scores = await ask("rank", inks, faces)
    families = _families(inks, faces, scores)
    choices = [_best_faces(faces, own, family) for own, family in zip(scores, families, strict=True)]
    fits = [(ink, fit) for ink, fit in zip(inks, await ask("settle", inks, choices), strict=True) if fit]
    fits = [(evolve(ink, text=fit["text"]), fit) for ink, fit in fits if _is_text(ink, fit["like"])]
    sure = _sure_families(fits)
    return [_line(ink, fit, fit["face"]["family"] not in sure) for ink, fit in fits]


def _is_text(ink: Ink, likeness: float) -> bool:
    """Whether the ink is really text. OCR confidently reads many an icon as one letter."""
    return likeness >= _SURE or len(ink.text) > _FEW_LETTERS or (len(ink.text) > 1 and ink.confidence >= _SURE)


def _plain(ink: Ink) -> dict[str, Any]:
    height, width = ink.coverage.shape
    coverage = base64.b64encode((ink.coverage * 255).astype(np.uint8).tobytes()).decode()
    is_light = bool(ink.patch.mean(axis=(0, 1)) @ LUMA > ink.ground @ LUMA)
    return {"text": ink.text, "width": width, "height": height, "coverage": coverage, "box": ink.box, "light": is_light}


def _families(inks: list[Ink], faces: list[dict[str, Any]], scores: list[list[float]]) -> list[str]:
    """The font family of each line. A page has few, so one is added only if it fits some lines much better."""
    names = list(dict.fromkeys(face["family"] for face in faces))
    by_face = np.array(scores)
    table = np.stack([by_face[:, [face["family"] == name for face in faces]].max(axis=1) for name in names], axis=1)
    # Large letters tell fonts apart better than small ones.
    evidence = np.array([len(ink.text) * (ink.box[3] - ink.box[1]) / 16 for ink in inks])
    chosen = [int(np.argmax(evidence @ table))]
    # A family that fits no long line well wins lines only by chance.
    is_proven = (table * (evidence[:, None] >= _FEW_LETTERS)).max(axis=0) >= _SURE
    table -= np.where(is_proven, 1, 3) * _OTHER_FAMILY * (np.arange(len(names)) != chosen[0])
    while True:
        gains = evidence @ np.maximum(table - table[:, chosen].max(axis=1, keepdims=True).clip(_NO_MATCH), 0)
        if gains.max() < 0.3 + evidence.sum() / 2000:
            break
        chosen.append(int(gains.argmax()))
    return [names[chosen[best]] for best in table[:, chosen].argmax(axis=1)]


def _best_faces(faces: list[dict[str, Any]], scores: list[float], family: str) -> list[dict[str, Any]]:
    ranked = sorted(zip(scores, faces, strict=True), key=lambda pair: -pair[0])
    return [face for _, face in ranked if face["family"] == family][:3]


def _sure_families(fits: list[tuple[Ink, dict[str, Any]]]) -> set[str]:
    likenesses: dict[tuple[str, bool], list[float]] = defaultdict(list)
    for ink, fit in fits:
        likenesses[fit["face"]["family"], fit["face"]["own"]] += [fit["like"]] * len(ink.text)
    return {family for (family, is_own), found in likenesses.items() if np.median(found) >= _SAME_FONT[is_own]}


def _line(ink: Ink, fit: dict[str, Any], is_guess: bool) -> Line:
    face, size, (left, top) = fit["face"], fit["size"], ink.origin
    colour, spans = _paint(ink, fit["words"])
    type_ = Type(
        family=face["family"],
        size=size,
        line_height=round(fit["ascent"] * size) + round(fit["descent"] * size),
        weight=face["weight"],
        colour=written(colour),
        spacing=fit["spacing"],
        is_italic=face["italic"],
        is_underlined=bool(ink.underline.any(axis=0).mean() > 0.7),
        is_guess=is_guess,
    )
    return Line(
        ink=ink, type=type_, left=left + fit["x"], right=left + fit["x"] + fit["advance"],
        baseline=top + fit["baseline"], middle=(round(fit["ascent"] * size) - round(fit["descent"] * size)) / 2 / size,
        spans=spans, likeness=fit["like"],
    )  # fmt: skip


def _paint(ink: Ink, words: list[dict[str, Any]]) -> tuple[Colour, tuple[Span, ...]]:
    """The colour of most of a line, and the words that differ from it."""
    read = [(word["text"], *found) for word in words if (found := _word_paint(ink, word))]
    if not read:
        return ink.patch.reshape(-1, 3)[ink.coverage.argmax()], ()
    colours = np.array([colour for text, colour, _ in read for _ in text])
    is_near = np.abs(colours[:, None] - colours).max(axis=2) < _SPAN_LEVELS
    usual = colours[is_near[is_near.sum(axis=1).argmax()]].mean(axis=0)
    weight = np.quantile([heft for text, _, heft in read for _ in text], 0.4)

    def oddness(word: tuple[str, Colour, float]) -> tuple[bool, bool]:
        return apart(word[1], usual) > _SPAN_LEVELS, bool(word[2] > _SPAN_INK * weight)

    spans = []
    for (is_coloured, is_bold), group in groupby(read, oddness):
        run = list(group)
        text = " ".join(text for text, _, _ in run)
        if (is_coloured or is_bold) and len(text) > 3:  # fewer letters have too little ink to tell by
            own = written(np.mean([colour for _, colour, _ in run], axis=0))
            spans.append(Span(text, ", ".join([BOLDER] * is_bold + [own] * is_coloured)))
    return usual, tuple(spans)


def _word_paint(ink: Ink, word: dict[str, Any]) -> tuple[Colour, float] | None:
    """A word's colour, and the ratio of its ink to that of the word as drawn.

    Thin strokes cover no pixel whole, and a JPEG smears their hue. So the hue comes from all the ink together, and its
    strength from the centres of the strokes, divided by how much of those the drawn word covers.
    """
    columns = slice(word["start"], word["end"])
    coverage, tints = ink.coverage[:, columns], ink.patch[:, columns] - ink.ground
    if not word["mass"] or coverage.max(initial=0) <= 0.2:
        return None
    is_inked = coverage > 0.2 * coverage.max()
    total = tints[cv2.dilate(coverage, block(5, 5)) > 0].sum(axis=0)
    way = LUMA if abs(total @ LUMA) > 0.3 * np.abs(total).max() else total / (np.abs(total).sum() + 1e-6)
    unit = total / (total @ way + 1e-6)
    strengths = tints @ way * np.sign(total @ way)
    heart = np.quantile(strengths[is_inked], 0.9) / word["peak"]
    colour = np.clip(ink.ground + unit * np.sign(total @ way) * heart, 0, 255)
    return colour, float(abs(total @ way) / (heart + 1e-6) / word["mass"])
