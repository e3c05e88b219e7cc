"""Tries candidates on the pages, and so learns what any value of each would do."""

import re
from collections.abc import Iterator, Sequence, Set

import numpy as np
from attrs import evolve, frozen

from trueup_solver._candidates.candidate import Candidate
from trueup_solver._candidates.layout import is_layout
from trueup_solver._evaluator import Attempt, Effect, Evaluator
from trueup_solver._patch.breakpoints import NewRules
from trueup_solver._patch.declarations import value_in
from trueup_solver._patch.patch import Change, Costs, Patch, changes_of, lines_in
from trueup_solver._search.loss import TOLERANCE, TRAIT, Residuals
from trueup_solver._search.sparse_fit import Column
from trueup_styles.internal import Block

_RESTYLES = re.compile(r"--|font|border|.*radius")
_OF_PAINT = re.compile(r"color|shadow|^border(-\w+)?$(?<!radius)")
_KINKED = re.compile(r"margin|max|min|--")
"""Properties whose effect may start late, as when margins collapse. If a small move does nothing, try a big one."""
_LEAP = 48
"""Pixels. The size of that big move."""
_STEEPEST = 12
"""The most pixels that a residual may move per pixel of a length. More means that a line wraps differently."""
_PARTS = 12
"""Slopes are rounded to twelfths, as a length is mostly shared out in halves, thirds or quarters."""
_ROUNDING = 0.01
"""By this much a slope may be out, as the browser lays out in 64ths of a pixel. Over a long move, that shows."""
_FARTHEST = 1000
"""Pixels. The most that a length may be moved."""
_RETUNING = 0.15
"""To give an edited length another value costs less than this."""
_ACROSS_AXES = 0.3
"""The weight of harm to heights during the search for widths."""
_PLAINLY = 4
"""A colour or keyword whose error is over this many times its tolerance is really wrong, and was not misread."""
_REACH = 0.01
"""What a new length costs for each distance that it moves. Without this, one misread distance among many could favour
it over an existing length.
"""
_FIXED_SHARE = 0.8
"""The most of the narrowest target's width that a fixed width may fill. More would fit no smaller phone."""
_UNSET = {"width": "auto", "height": "auto", "max-width": "none", "min-height": "0", "min-width": "0"}
"""The value that cancels each of these properties from inside a media query."""
_NO_EFFECT = Effect(np.zeros(0, np.intp), np.zeros(0))


@frozen(eq=False)
class Tried:
    candidate: Candidate
    origin: float
    """The value from which its column's moves count."""
    column: Column


class Prober:
    def __init__(self, evaluator: Evaluator, costs: Costs, rules: NewRules) -> None:
        self._evaluator = evaluator
        self._costs = costs
        self._rules = rules

    async def tried(self, candidates: Sequence[Candidate], residuals: Residuals, *, moves: bool) -> list[Tried]:
        """Tries the candidates, and returns those that change something. `moves` says whether to measure layout."""
        points = [(candidate.start, candidate.scale.probe if candidate.scale else None) for candidate in candidates]
        found = await self._columns(candidates, points, residuals, moves)
        again = [
            candidate
            for candidate, tried in zip(candidates, found, strict=True)
            if moves and _is_stuck(candidate, tried)
        ]
        points = [_leap(candidate) for candidate in again]
        found += await self._columns(again, points, residuals, moves)
        far = [
            (tried.candidate, at) for tried in filter(None, found) if moves and (at := self._farthest(tried, residuals))
        ]
        found += await self._columns([candidate for candidate, _ in far], [at for _, at in far], residuals, moves)
        return [tried for tried in found if tried]

    async def _columns(
        self,
        candidates: Sequence[Candidate],
        points: Sequence[tuple[float, float | None]],
        residuals: Residuals,
        moves: bool,
    ) -> list[Tried | None]:
        effects = await self._effects(candidates, points, moves)
        return [self._column(*probe, residuals) for probe in zip(candidates, points, effects, strict=True)]

    async def local(
        self, candidates: Sequence[Candidate], values: Sequence[float], residuals: Residuals, *, moves: bool
    ) -> list[Tried]:
        """Measures the slopes of lengths again, around the `values` that the patch now gives them."""
        points = [
            (value, value + candidate.scale.probe - candidate.start)
            for candidate, value in zip(candidates, values, strict=True)
            if candidate.scale
        ]
        trials = [
            self._trial(candidate, probe, moves) for candidate, (_, probe) in zip(candidates, points, strict=True)
        ]
        effects = [(_NO_EFFECT, effect) for effect in await self._evaluator.effects(trials)]
        return list(
            filter(None, (self._column(*probe, residuals) for probe in zip(candidates, points, effects, strict=True)))
        )

    async def undoings(self, axis: str, residuals: Residuals, required: Set[tuple[Block, str]]) -> list[Tried]:
        """Tries undoing each of the patch's edits that move things along `axis`. Undoing has a negative cost."""
        evaluator, found = self._evaluator, []
        changes = [change for change in changes_of(evaluator.patch) if (change.block, change.name) not in required]
        changes = [change for change in changes if not _is_side_of_square(evaluator.patch, change)]
        candidates = [
            Candidate.undoing(change) for change in changes if is_layout(change.name, axis) and change.name != "font"
        ]
        points = [(0.0, None)] * len(candidates)
        for candidate, effects in zip(candidates, await self._effects(candidates, points, True), strict=True):
            rows = effects[0].rows
            # An edit that also sets vertical spacing is left for the vertical pass to judge.
            if axis == "y" or not any(name.endswith(("top", "bottom", "row-gap")) for name in candidate.names):
                found += [self._column(candidate, (0, None), effects, residuals)] * bool(len(rows))
        return list(filter(None, found))

    def scoped(self, tried: Tried, residuals: Residuals) -> Iterator[Tried]:
        """Variants of a change in media queries, for only the wider or the narrower targets. They need no new trial."""
        candidate, column = tried.candidate, tried.column
        widths = np.array([page.width for page in self._evaluator.pages])[residuals.pages[column.rows]]
        own = sorted(set(widths.tolist()))
        names = candidate.settings(candidate.start)
        is_important = any(declaration.important for declaration in candidate.block.declarations)
        if len(own) < 2 or is_important or any(value is None and name not in _UNSET for name, value in names.items()):
            return
        # Two compressed pictures give different readings of one colour, which is no reason for a media query.
        if any(map(_OF_PAINT.search, names)) and not self._evaluator.is_exact:
            return
        is_fixed = bool((scale := candidate.scale) and scale.name == "width" and scale.unit in {"px", "rem", "em"})

        def settings(number: float) -> dict[str, str]:
            return {name: value or _UNSET[name] for name, value in candidate.settings(number).items()}

        for inside in (part for cut in range(1, len(own)) for part in (own[:cut], own[cut:])):
            high = column.high
            if scale and is_fixed and inside[0] == own[0]:
                high = min(high, _FIXED_SHARE * own[0] / scale.pixels - tried.origin)
            if block := self._rules.scoped(candidate.block, inside, set(own) - set(inside)):
                bounded = scale and evolve(scale, most=min(scale.most, tried.origin + high))
                variant = evolve(candidate, block=block, settings=settings, scale=bounded, base=candidate)
                kept = np.isin(widths, inside)
                set_rows = column.keys.intersection(column.rows[kept].tolist())
                part = Column(
                    rows=column.rows[kept], offsets=column.offsets[kept], slopes=column.slopes[kept], low=column.low,
                    high=high, cost=0, keys=set_rows | {(block, name) for name in variant.names},
                )  # fmt: skip
                yield self._priced(Tried(variant, tried.origin, part), residuals)

    def _farthest(self, tried: Tried, residuals: Residuals) -> tuple[float, float] | None:
        """Where to try a width again if a residual needs a big move, as its content may stop following it by then."""
        column, scale = tried.column, tried.candidate.scale
        if not (scale and scale.is_neutral and scale.name in {"width", "max-width"}):
            return None
        values = self._evaluator.values[column.rows]
        is_off = residuals.is_off(values, column.rows) & (column.slopes != 0)
        moves = -(np.sign(values) * (residuals.excess(values, column.rows) + 1))[is_off] / column.slopes[is_off]
        move = float(np.clip(max(moves, key=abs, default=0), column.low, column.high))
        far = tried.origin + move
        return (far, far + scale.probe - scale.start) if abs(move) * scale.pixels > _LEAP else None

    def _priced(self, tried: Tried, residuals: Residuals) -> Tried:
        """`tried` with its cost filled in, for the value that it is likely to take."""
        candidate, column = tried.candidate, tried.column
        values = self._evaluator.values[column.rows] + column.offsets
        is_off = residuals.is_off(values, column.rows) & (residuals.freedoms[column.rows] == 0) & (column.slopes != 0)
        votes = np.sort(-values[is_off] / column.slopes[is_off])
        cost = self._rise(candidate, _rounded(candidate, tried.origin + (votes[len(votes) // 2] if len(votes) else 0)))
        is_new = any(value_in(candidate.block.lines, name, is_rtl=candidate.is_rtl) is None for name in candidate.names)
        cost += _REACH * len(column.rows) * bool(is_new and candidate.scale)
        return evolve(
            tried,
            column=evolve(column, cost=column.cost + candidate.cost + max(cost, 0.05 if candidate.scale else cost)),
        )

    def _rise(self, candidate: Candidate, value: float) -> float:
        patch = self._evaluator.patch
        return self._costs.rise(patch, candidate.block, candidate.lines(patch, value))

    def _has(self, candidate: Candidate) -> bool:
        """Whether the patch has already changed the properties that the candidate sets."""
        both = candidate.block.lines, lines_in(self._evaluator.patch, candidate.block)
        values = ([value_in(lines, name, is_rtl=candidate.is_rtl) for lines in both] for name in candidate.names)
        return all(now and was != now and (was or now != "0") for was, now in values)

    def _trial(self, candidate: Candidate, value: float, moves: bool) -> Attempt:
        restyles = not moves or any(map(_RESTYLES.match, candidate.names))
        return Attempt(candidate.on(self._evaluator.patch, value), restyles, moves)

    async def _effects(
        self, candidates: Sequence[Candidate], points: Sequence[tuple[float, float | None]], moves: bool
    ) -> list[tuple[Effect, Effect]]:
        trials: list[Attempt] = []
        numbers = []
        for candidate, pair in zip(candidates, points, strict=True):
            is_neutral = candidate.scale and candidate.scale.is_neutral and pair[0] == candidate.start
            for value in (None if is_neutral else pair[0], pair[1]):
                numbers.append(-1 if value is None else len(trials))
                trials += [] if value is None else [self._trial(candidate, value, moves)]
        effects = [*await self._evaluator.effects(trials), _NO_EFFECT]
        return [(effects[one], effects[other]) for one, other in zip(numbers[::2], numbers[1::2], strict=True)]

    def _column(
        self,
        candidate: Candidate,
        points: tuple[float, float | None],
        effects: tuple[Effect, Effect],
        residuals: Residuals,
    ) -> Tried | None:
        (origin, probe), scale = points, candidate.scale
        rows = np.union1d(effects[0].rows, effects[1].rows)
        now = self._evaluator.values[rows]
        first, second = now.copy(), now.copy()
        for values, effect in zip((first, second), effects, strict=True):
            values[np.searchsorted(rows, effect.rows)] = effect.values
        offsets, slopes = first - now, np.zeros(len(rows))
        is_trait = residuals.kinds[rows] == TRAIT
        if scale and probe is not None:
            slopes = (second - first) / (probe - origin)
            rates = slopes * TOLERANCE / scale.pixels
            simple = np.round(rates * _PARTS) / _PARTS
            is_simple = (np.abs(rates - simple) < _ROUNDING) & (simple != 0) & ~is_trait & (scale.unit in {"px", "rem"})
            slopes = np.where(is_simple, simple * scale.pixels / TOLERANCE, slopes)
            is_smooth = residuals.is_linear[rows] & (is_trait | (np.abs(rates) < _STEEPEST))
            slopes = slopes * (is_smooth & (np.abs(second - first) > 0.01))
        kept = (residuals.weights[rows] > 0) & ((slopes != 0) | (np.abs(offsets) > 0.01))
        if not kept.any() or (scale and not slopes[kept].any()):
            return None
        # A keyword may rearrange the page, along the other axis too.
        losses, is_aside = self._evaluator.residuals.losses, residuals.weights[rows] == 0
        harm = (
            0
            if scale or not is_aside.any()
            else max(float((losses(first, rows) - losses(now, rows))[is_aside].sum()), 0)
        )
        # Colours and keywords do not add up as lengths do, so two candidates that set the same one exclude each other.
        set_rows = [] if scale else rows[kept & is_trait].tolist()
        # A colour that is still plainly wrong is no better for being nearer.
        is_missed = kept & is_trait & (not scale) & (residuals.excess(first, rows) > _PLAINLY * residuals.limits[rows])
        idle_gain = float(np.maximum(residuals.losses(now, rows) - residuals.losses(first, rows), 0)[is_missed].sum())
        column = Column(
            rows=rows[kept], offsets=offsets[kept], slopes=slopes[kept], cost=_ACROSS_AXES * harm + idle_gain,
            keys=frozenset({*((candidate.block, name) for name in candidate.names), *set_rows}),
        )  # fmt: skip
        if not scale:
            return self._priced(Tried(candidate, origin, column), residuals)
        reach = _FARTHEST / scale.pixels
        column = evolve(column, low=max(scale.low - origin, -reach), high=min(scale.high - origin, reach))
        if scale.name.startswith("max") and scale.binds_at is not None and origin < scale.start:
            column = evolve(column, high=0)  # raising a limit that is not reached widens nothing
        if scale.original is not None and origin == scale.start:
            column = evolve(column, original=(scale.original - origin, self._rise(candidate, scale.original)))
        is_given = scale.is_neutral and origin == scale.start and self._has(candidate)
        if is_given and self._rise(candidate, _rounded(candidate, origin)) < _RETUNING:
            return Tried(candidate, origin, evolve(column, is_given=True))
        return self._priced(Tried(candidate, origin, column), residuals)


def _rounded(candidate: Candidate, near: float) -> float:
    """A new value that is as round as the one that will be chosen, to learn what the edit costs."""
    if not (scale := candidate.scale):
        return 0
    pixels = round(min(max(near, scale.low), scale.high) * scale.pixels / 4) * 4
    pixels += 4 * (pixels == 0 or abs(pixels - scale.start * scale.pixels) < 1)
    return round(pixels / scale.pixels, 4 if scale.unit in {"px", "rem"} else 1)


def _is_side_of_square(patch: Patch, change: Change) -> bool:
    """Whether the edit is the width or height of a square, which undoing it alone would stretch."""
    lines = lines_in(patch, change.block)
    return change.name in {"width", "height"} and value_in(lines, "width") == value_in(lines, "height") is not None


def _is_stuck(candidate: Candidate, tried: Tried | None) -> bool:
    scale = candidate.scale
    return bool(
        not tried
        and scale
        and scale.is_neutral
        and _KINKED.match(scale.name)
        and (scale.start or len(candidate.names) == 1)
    )


def _leap(candidate: Candidate) -> tuple[float, float]:
    scale = candidate.scale
    assert scale
    far = scale.start * 0.6 if scale.name.startswith("max") else scale.start * 1.5 + _LEAP / scale.pixels
    far = far if scale.binds_at is None else scale.binds_at
    return far, far + scale.probe - scale.start
