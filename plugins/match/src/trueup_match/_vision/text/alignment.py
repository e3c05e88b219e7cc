"""Looks for known words along the lines of an image, by dynamic time warping.

Every line is scaled to one height, and the words may stretch. So they are found at any size and spacing, and in a
font that is only like the app's.
"""

import re
from collections.abc import Sequence
from typing import NamedTuple

import cv2
import numpy as np
from attrs import frozen

from trueup_match._vision.pixels import Pixels
from trueup_match._vision.text.glyphs import Glyphs
from trueup_match._vision.text.lines import Ink, TextLine

_TALL, _ABOVE, _BELOW = 9, 1, 3
"""Rows of a scaled line: for its tall letters, over them, and under its baseline."""
_ROWS = _ABOVE + _TALL + _BELOW
_MARGIN = 14
"""Columns on either side of a scaled line, for the letters and marks that were missed."""
_PAD = 3
"""Blank columns at either end of some words, so that they are not found inside a longer one."""
_WARP = 0.2
"""The cost of stretching or squeezing by one column. A column of other letters costs about 0.4."""
_FITS = 0.3
"""Words that cost less than this a column, on average, are on the line."""
_PROBE_LETTERS = 7
_IDEOGRAPHS = re.compile("[\u3040-\u30ff\u3400-\u9fff\uac00-\ud7af]")


class Span(NamedTuple):
    """Some words on one line of the image."""

    words: range
    line: TextLine
    start: float
    end: float
    """Where the ink of the words starts and ends."""
    size: float
    """The font size that the line's height suggests."""
    cost: float
    columns: int


def _features(ink: Pixels) -> Pixels:
    """The strokes of a scaled line, whatever their weight and contrast."""
    soft = cv2.GaussianBlur(ink, (0, 0), 0.75, sigmaY=0.6, borderType=cv2.BORDER_CONSTANT)
    across = cv2.Sobel(soft, cv2.CV_32F, 1, 0, ksize=1, borderType=cv2.BORDER_CONSTANT)
    down = cv2.Sobel(soft, cv2.CV_32F, 0, 1, ksize=1)
    features = np.concatenate([across, 0.7 * down])
    energy, inked = (features**2).sum(axis=0), (cv2.dilate(soft, np.ones((1, 5))).max(axis=0) > 0.3 * soft.max())
    near = cv2.blur(np.stack([energy * inked, inked]).astype(np.float32), (6 * _TALL + 1, 1))
    usual = float((energy * inked).sum() / max(inked.sum(), 1))
    return np.asarray(features / np.sqrt(2 * (near[0] + 0.05 * usual + 1e-6) / (near[1] + 0.05)), np.float32)


def _scaled(ink: Pixels, left: float, right: float, baseline: float, tall: float) -> Pixels:
    step = tall / _TALL
    top, fine = baseline - (_ABOVE + _TALL) * step, max(round(step), 1)
    columns, unit = max(round((right - left) / step), 1), step / fine
    matrix = np.array([[unit, 0, left + unit / 2 - 0.5], [0, unit, top + unit / 2 - 0.5]])
    flags = cv2.INTER_LINEAR | cv2.WARP_INVERSE_MAP
    large = cv2.warpAffine(ink, matrix, (columns * fine, _ROWS * fine), flags=flags).astype(np.float32)
    return cv2.resize(large, (columns, _ROWS), interpolation=cv2.INTER_AREA)


class Template:
    """A text on one line, scaled as the image's lines are. Its words are from left to right."""

    def __init__(self, words: Sequence[str], glyphs: Sequence[Glyphs], spaces: Sequence[bool], size: float) -> None:
        starts = np.cumsum([size, *(a.advance + a.space * gap for a, gap in zip(glyphs, spaces[1:], strict=False))])
        above, below = int(1.5 * size) + 4, int(size) + 4
        ink = np.zeros((above + below, int(starts[-1] + glyphs[-1].advance + 2 * size) + 8), np.float32)
        for glyph, start in zip(glyphs, starts, strict=True):
            top, left = max(above - int(glyph.baseline), 0), max(round(start - glyph.left), 0)
            place = ink[top : top + len(glyph.cover), left : left + glyph.cover.shape[1]]
            place += glyph.cover[: len(place), : place.shape[1]]
        tall = float(np.clip(max(glyph.rise for glyph in glyphs), 0.66 * size, 0.78 * size))
        baseline = float(above)
        if _IDEOGRAPHS.search("".join(words)):
            tall, baseline = 0.9 * size, above + 0.09 * size
        step = tall / _TALL
        self.features = _features(_scaled(ink, 0, ink.shape[1], baseline, tall))
        self.tallness = tall / size
        self.letters = np.cumsum([len(word) for word in words])
        edges = [(start + glyph.ink[0], start + glyph.ink[1]) for glyph, start in zip(glyphs, starts, strict=True)]
        self.edges = np.rint(np.array(edges) / step).astype(int)
        """The columns at which the ink of each word starts and ends."""

    def columns(self, first: int, last: int) -> Pixels:
        start, end = self.edges[first, 0], self.edges[last, 1]
        columns = self.features[:, max(start - _PAD, 0) : end + _PAD].copy()
        columns[:, : _PAD - 1] = columns[:, 1 - _PAD :] = 0
        return columns


@frozen(eq=False)
class _Strip:
    line: TextLine
    tall: float
    left: float
    features: Pixels

    def x(self, column: float) -> float:
        return self.left + column * self.tall / _TALL


class _Row:
    """Strips end to end, with a wall between each two."""

    def __init__(self, strips: Sequence[_Strip]) -> None:
        self.strips = strips
        self.starts = np.cumsum([0, *(strip.features.shape[1] for strip in strips)])
        self.features = np.concatenate([strip.features for strip in strips], axis=1)
        self.energy = (self.features**2).sum(axis=0)
        self.energy[self.starts[:-1]] = self.energy[self.starts[:-1] + 1] = 1e3

    def warp(self, columns: Pixels, stops: Sequence[int], entry: Pixels | None = None) -> list[tuple[Pixels, Pixels]]:
        """After each of `stops` columns: the cost of the best path that ends at each place, and where it began."""
        costs = self.energy + (columns**2).sum(axis=0)[:, None] - 2 * columns.T @ self.features
        # A path's start is carried as the imaginary part, which `minimum` compares last.
        paths = np.full(len(self.energy) + 2, 1e6, np.complex64)
        paths[2:] = 1j * np.arange(len(self.energy)) + (0 if entry is None else entry)
        found, best = [], np.empty(len(self.energy), np.complex64)
        for number, cost in enumerate(costs[: stops[-1]], 1):
            np.minimum(paths[2:], paths[:-2], out=best)
            best += _WARP
            np.minimum(best, paths[1:-1], out=best)
            np.add(best, cost, out=paths[2:])
            found += [(paths[2:].real.copy(), paths[2:].imag.copy())] * stops.count(number)
        return found

    def strip_at(self, column: int) -> tuple[_Strip, int]:
        number = int(np.searchsorted(self.starts, column, "right")) - 1
        return self.strips[number], int(self.starts[number])


class Atlas:
    def __init__(self, ink: Ink, lines: Sequence[TextLine]) -> None:
        self._strips = [_strip(ink, line, tall) for line in lines for tall in line.heights]
        self._all = _Row(self._strips) if self._strips else None

    def beginnings(self, template: Template, count: int, letters: int = _PROBE_LETTERS - 2) -> list[Span]:
        """The likeliest places of a text's first words, taking enough words to make `letters` letters."""
        if not self._all:
            return []
        last = min(int(np.searchsorted(template.letters, letters)), len(template.letters) - 1)
        columns = template.columns(0, last)[:, : _PROBE_LETTERS * 9]
        [(costs, starts)] = self._all.warp(columns, [columns.shape[1]])
        found: list[Span] = []
        for _ in range(3 * count):
            end = int(costs.argmin())
            if len(found) == count or costs[end] > _FITS * columns.shape[1]:
                break
            span = self._span(self._all, template, range(last + 1), float(starts[end]), end, float(costs[end]))
            found += [span._replace(columns=columns.shape[1])]
            costs[max(end - columns.shape[1] // 2, 0) : end + columns.shape[1] // 2] = np.inf
        return found

    def follow(self, template: Template, beginning: Span) -> list[Span]:
        """The text from there on, line by line, as far as it goes."""
        tall = beginning.size * template.tallness
        strips = [strip for strip in self._strips if strip.line is beginning.line and abs(strip.tall - tall) < 0.01]
        spans = [self._best_line(template, 0, strips, beginning.start)]
        while (first := spans[-1].words.stop) < len(template.letters) and spans[-1].cost < _FITS * spans[-1].columns:
            if not (strips := [strip for strip in self._strips if _may_follow(strip, spans[-1], tall)]):
                break
            spans.append(self._best_line(template, first, _in_column(strips, spans[-1].line)))
        return spans

    def _best_line(self, template: Template, first: int, strips: Sequence[_Strip], start: float | None = None) -> Span:
        """Matches as many words from `first` on as fit one line. If two lines will do, it takes the upper."""
        row, origin = _Row(strips), max(template.edges[first, 0] - _PAD, 0)
        room = 1.3 * max(strip.features.shape[1] for strip in strips)
        last = max(int(np.searchsorted(template.edges[:, 1], origin + room)) - 1, first)
        stops = [max(int(end + 1 - origin), 1) for end in template.edges[first : last + 1, 1]]
        columns, widths = template.columns(first, last), np.diff(row.starts)
        entry = np.repeat(
            [0.6 * (strip.line.baseline - strips[0].line.baseline) / strip.tall for strip in strips], widths
        )
        places = np.concatenate(
            [strip.x(0) + np.arange(n) * strip.tall / _TALL for strip, n in zip(strips, widths, strict=True)]
        )
        # Only the first line may start after other words.
        wanted = np.repeat([strip.line.rect[0] for strip in strips], widths) if start is None else start
        entry += np.minimum(
            0.15 * np.maximum(np.abs(places - wanted) * _TALL / strips[0].tall - 3 * _PAD, 0),
            8 if start is None else 1e3,
        )
        stops = sorted(min(stop, columns.shape[1]) for stop in stops)
        # What is left of the line, after a text that is not at its end, is left unexplained.
        rest = (
            np.maximum(np.repeat([strip.line.rect[2] for strip in strips], widths) - places, 0) * _TALL / strips[0].tall
        )
        best = (np.inf, 0, 0.0, 0, 0.0)
        for number, (stop, (costs, starts)) in enumerate(
            zip(stops, row.warp(columns, stops, entry), strict=True), first
        ):
            totals = costs - _FITS * stop + (number + 1 < len(template.letters)) * np.minimum(0.1 * rest, 4)
            end = int(totals.argmin())
            best = min(
                best, (float(totals[end]), number, float(starts[end]), end, float(costs[end] - entry[int(starts[end])]))
            )
        _, number, begin, end, cost = best
        span = self._span(row, template, range(first, number + 1), begin, end + _PAD - 1, cost)
        return span._replace(columns=stops[number - first])

    def _span(self, row: _Row, template: Template, words: range, start: float, end: int, cost: float) -> Span:
        strip, offset = row.strip_at(int(start) + 1)
        ends = [strip.x(start + 1 + _PAD - offset), strip.x(end + 1 - _PAD - offset)]
        for side, edges in enumerate(strip.line.edges.T):
            nearest = float(edges[np.abs(edges - ends[side]).argmin()])
            ends[side] = nearest if abs(nearest - ends[side]) < 0.2 * strip.tall + 0.5 else ends[side]
        return Span(words, strip.line, ends[0], ends[1], strip.tall / template.tallness, cost, 1)


def _strip(ink: Ink, line: TextLine, tall: float) -> _Strip:
    margin = _MARGIN * tall / _TALL
    strokes = ink.of(line.polarity, is_thick=tall > 35)
    scaled = _scaled(strokes, line.rect[0] - margin, line.rect[2] + margin, line.baseline, tall)
    return _Strip(line, tall, line.rect[0] - margin, _features(scaled))


def _in_column(strips: Sequence[_Strip], last: TextLine) -> Sequence[_Strip]:
    """The strips less those of other columns, which may have the same words, if the column of `last` goes on."""
    own = [strip for strip in strips if strip.line.rect[0] < last.rect[2] and strip.line.rect[2] > last.rect[0]]
    level = [strip for strip in strips if strip not in own and strip.line.baseline < last.rect[3]]
    return [strip for strip in strips if strip in own or strip in level] if own else strips


def _may_follow(strip: _Strip, last: Span, tall: float) -> bool:
    """Whether a text may continue in this strip: on the next line, or further along the same one."""
    line, drop = strip.line, (strip.line.baseline - last.line.baseline) / last.size
    if line.polarity != last.line.polarity or not 0.8 < strip.tall / tall < 1.25:
        return False
    if abs(drop) < 0.2:
        return 0 <= line.rect[0] - last.end < 2 * last.size
    return 0.7 < drop < 2.8 and line.rect[0] < last.end + 12 * last.size and line.rect[2] > last.start - 60 * last.size
