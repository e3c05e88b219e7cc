"""Compares a capture with a design, picture to picture, for screens that cannot say what is on them."""

from collections.abc import Iterator

import numpy as np
from attrs import frozen

from trueup_match._designs.decoding import Picture
from trueup_match._model import Row
from trueup_match._vision.pixels import LEFT, TOP, Pixels, apart, bounds, commonest, share_inside, size_of, written
from trueup_match._vision.screens.parts import Part, parts_of

_DEAREST = 2.2
_MAX_PARTS = 1500
_LEVELS = {"fill": 2.5, "mark": 12}
_NOTICED_LEVELS = {"fill": 10, "mark": 30}
_NOTICED_PIXELS = 3


@frozen(kw_only=True)
class Likeness:
    rows: list[Row]
    pairs: int
    coverage: float
    """The share of the design's marks that the capture has."""
    scale: float
    design: Pixels


def compare(shot: Pixels, picture: Picture) -> Likeness:
    """`shot` has one pixel for each unit of the screen."""
    fitting = picture.width / shot.shape[1]
    is_usual = picture.scale_for(shot.shape[1]) is not None
    scales = [fitting] if is_usual else [fitting, *(scale for scale in picture.likely_scales() if scale > fitting)]
    own = _largest(parts_of(shot, 1))
    tried = [_Comparison(shot, own, picture, scale) for scale in scales]
    return max(tried, key=lambda comparison: comparison.fit).likeness()


def _largest(parts: list[Part]) -> list[Part]:
    return sorted(parts, key=lambda part: -np.prod(size_of(part.rect)))[:_MAX_PARTS]


class _Comparison:
    def __init__(self, shot: Pixels, own: list[Part], picture: Picture, scale: float) -> None:
        self._scale = scale
        self._design = picture.reduced(scale, commonest(shot)[0])
        self._noise = 3 if picture.is_lossy else 1
        self._is_whole = self._design.shape[1] == shot.shape[1]
        self._bottom = min(len(shot), len(self._design))
        self._ends = (shot.shape[1::-1], self._design.shape[1::-1])
        self._own, self._wanted = own, _largest(parts_of(self._design, self._noise))
        if not self._is_whole:  # what lies behind a component is no part of it
            self._wanted = [part for part in self._wanted if list(part.rect) != bounds(self._design)]
        self._pairs = sorted(self._pair(), key=lambda pair: (pair[1].rect[TOP], pair[1].rect[LEFT]))
        self.fit = sum(not any(self._resized(*pair)) for pair in self._pairs) / max(len(self._wanted), 1)

    def _pair(self) -> Iterator[tuple[Part, Part]]:
        """Pairs the parts of the two pictures, the cheapest pairs first."""
        if not (self._own and self._wanted):
            return
        costs = _costs(self._own, self._wanted, self._is_whole)
        taken: set[Part] = set()
        cheap = np.argwhere(costs < _DEAREST)
        for one, other in cheap[np.argsort(costs[costs < _DEAREST], kind="stable")].tolist():
            if taken.isdisjoint(pair := (self._own[one], self._wanted[other])):
                taken.update(pair)
                yield pair

    def _resized(self, now: Part, want: Part) -> list[float]:
        """How much a part's width and height differ. It is 0 where the end of a picture cuts the part."""
        found = []
        for axis, (length, wanted) in enumerate(zip(size_of(now.rect), size_of(want.rect), strict=True)):
            is_cut = self._ends[0][axis] != self._ends[1][axis] and any(
                part.rect[axis + 2] >= ends[axis] for part, ends in zip((now, want), self._ends, strict=True)
            )
            slack = self._noise if now.kind == "fill" else 1.5 + 0.015 * wanted
            found.append(0 if is_cut or abs(length - wanted) <= slack else length - wanted)
        return found

    def likeness(self) -> Likeness:
        paired = {part for pair in self._pairs for part in pair}
        extra, missing = (
            [part for part in parts if part not in paired and part.rect[3] <= self._bottom]
            for parts in (self._own if self._is_whole else [], self._wanted)
        )
        # Other words or another photo in the same place are content, not style.
        swapped = {
            part
            for one in extra
            for other in missing
            if one.kind == other.kind == "mark"
            and max(share_inside(one.rect, other.rect), share_inside(other.rect, one.rect)) > 0.5
            for part in (one, other)
        }
        rows = [
            *self._differences(),
            *(_row(part, "presence", "present", "absent", 4) for part in extra if part not in swapped),
            *(_row(part, "presence", "missing", "present", 4) for part in missing if part not in swapped),
        ]
        marks = [part in paired for part in self._wanted if part.kind == "mark" and part in {*paired, *missing}]
        coverage = sum(marks) / len(marks) if marks else 1
        return Likeness(rows=rows, pairs=len(self._pairs), coverage=coverage, scale=self._scale, design=self._design)

    def _differences(self) -> Iterator[Row]:
        """The rows for paired parts that differ. A shift that a part shares with one just before it is not reported."""
        shifts = [(0.0, 0.0)] if self._is_whole else []
        for now, want in self._pairs:
            if (levels := apart(now.colour, want.colour)) > _LEVELS[now.kind] * self._noise**0.7:
                yield _row(now, "color", written(now.colour), written(want.colour), levels / _NOTICED_LEVELS[now.kind])
            resized = self._resized(now, want)
            for axis, name in enumerate(("width", "height")):
                if resized[axis]:
                    is_, wanted = (f"{size_of(part.rect)[axis]:g}px" for part in (now, want))
                    yield _row(now, name, is_, wanted, abs(resized[axis]) / _NOTICED_PIXELS)
            shift = (now.rect[LEFT] - want.rect[LEFT], now.rect[TOP] - want.rect[TOP])
            for axis, name in enumerate(("left", "top")):
                own = min((abs(shift[axis] - other[axis]) for other in (*shifts[:1], *shifts[-8:])), default=0)
                if own > 1.5 and not resized[axis] and (self._is_whole or want.rect[axis]):
                    yield _row(now, name, f"{now.rect[axis]:g}px", f"{want.rect[axis]:g}px", own / _NOTICED_PIXELS)
            if self._is_whole or now.kind == "mark":
                shifts.append(shift)


def _costs(own: list[Part], wanted: list[Part], is_whole: bool) -> Pixels:
    (rects, colours, thumbnails, marks), (others, tints, likenesses, wanted_marks) = (
        (
            np.array([part.rect for part in parts], np.float32),
            np.array([part.colour for part in parts], np.float32),
            np.array([part.thumbnail for part in parts]),
            np.array([part.kind == "mark" for part in parts]),
        )
        for parts in (own, wanted)
    )
    sizes = [np.log(group[:, 2:] - group[:, :2] + 2) for group in (rects, others)]
    growth = sizes[0][:, None] - sizes[1]
    distance = np.abs(rects[:, None, :2] - others[:, :2]).sum(axis=2) * is_whole
    tint = np.minimum(np.abs(colours[:, None] - tints).max(axis=2) / 30, 1)
    as_marks = 8 * (1 - thumbnails @ likenesses.T) + 0.5 * np.abs(growth).sum(axis=2) + 0.1 * tint
    as_marks += np.abs(growth[..., 0] - growth[..., 1])
    as_fills = 0.7 * np.abs(growth).sum(axis=2) + 0.8 * tint
    costs = np.where(marks[:, None], as_marks, as_fills) + 1.5 * distance / (distance + 200)
    return np.where(marks[:, None] == wanted_marks, costs, np.inf)


def _row(part: Part, name: str, is_: str, want: str, strength: float) -> Row:
    left, top = part.rect[:2]
    width, height = size_of(part.rect)
    kind = "box" if part.kind == "fill" else "text" if width > 1.6 * height and height < 100 else "image"
    return {
        "element": f"{kind} {width:g}×{height:g} at {left:g}, {top:g}",  # noqa: RUF001
        "property": "background-color" if name == "color" and part.kind == "fill" else name,
        "is": is_,
        "want": want,
        "box": [left, top, width, height],
        "nodes": [(part.kind, left, top)],
        "strengths": [strength],
    }
