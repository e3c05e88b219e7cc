"""The search: typography and paint, then containers, then lengths. Each stage settles what the next measures from."""

from collections import Counter
from collections.abc import Callable, Iterator, Mapping, Sequence
from itertools import chain

import numpy as np

from trueup_solver._candidates.candidate import Candidate
from trueup_solver._candidates.containers import container_candidates
from trueup_solver._candidates.facts import ContainerFact, LayoutFact, StyleFact
from trueup_solver._candidates.layout import layout_candidates, shared_candidates
from trueup_solver._candidates.style import erases, style_candidates
from trueup_solver._candidates.utilities import Utilities
from trueup_solver._evaluator import Evaluator
from trueup_solver._patch.breakpoints import NewRules
from trueup_solver._patch.conventions import Conventions
from trueup_solver._patch.declarations import value_in
from trueup_solver._patch.patch import Costs, Patch
from trueup_solver._search.columns import Prober, Tried
from trueup_solver._search.loss import TRAIT, Residuals
from trueup_solver._search.pruning import prune
from trueup_solver._search.sparse_fit import SparseFit
from trueup_styles.internal import Block

_WEIGHTS = {"style": (0, 0, 1), "containers": (1, 1, 1), "x": (1, 0, 1), "y": (1, 1, 1)}
"""For each pass, the weights of horizontal, vertical, and paint or typography residuals.

Heights jump as lines break, so they would only mislead the search for widths.
"""
_WORK = 2_500_000
"""Trials times residuals, in one pass. A budget of work, not of time, so a busy machine finds the same patch."""
_MIN_TRIALS = 150
_MAX_PASSES = 3
_MAX_CYCLES = 3
"""The most times that widths and then heights are searched."""
_WORTH_ANOTHER = 0.05
"""A pass that gains less than this share of the loss is not repeated."""

_BY_EYE = 0.4
"""If a larger share of distances is wrong once its typography is right, the page was built by eye and never matched."""

_MAX_PLANS = 4
"""The most plans, or sets of edits, that one pass tries."""
_SURPRISE = 0.3
"""How far the measured loss may be from the one that a plan predicted."""
_KEPT_PROMISE = 0.75
"""A plan that gains less than this share of what it foretold is made again."""
_MAX_STRIKES = 2
"""A candidate that has misled in this many passes is not used again."""
_ANY_LENGTH = 5000
"""Tolerances. A residual with more freedom than this only keeps things apart."""

_ARRANGEMENTS = {"text-align", "flex-direction", "justify-content", "align-items"}

Values = dict[Candidate, float]


class Search:
    def __init__(
        self, evaluator: Evaluator, conventions: Conventions, costs: Costs, rules: NewRules, variables: Sequence[str],
        utilities: Utilities, progress: Callable[[str], None],
    ) -> None:  # fmt: skip
        self._evaluator = evaluator
        self._conventions = conventions
        self._costs = costs
        self._rules = rules
        self._variables = variables
        self._utilities = utilities
        self._progress = progress
        self._prober = Prober(evaluator, costs, rules)
        self.has_drifted = True
        """Whether the page once matched its design, and was not built by eye."""
        self._strikes: Counter[tuple[object, ...]] = Counter()
        self.barred: set[tuple[Block, str]] = set()
        """The block and property of each declaration that must not be changed."""
        self.required: set[tuple[Block, str]] = set()
        """The block and property of each edit that must not be undone, though it fixes no difference."""

    async def run(self) -> None:
        await self._add_rules()
        self.has_drifted = self._evaluator.share_off < _BY_EYE
        await self._repeat("style")
        self.has_drifted = self._evaluator.share_off < _BY_EYE
        await self._repeat("containers")
        if not self.has_drifted:  # or new lengths inside a container would make up for its own wrong width
            await self._pass("x", may_add=False)
        for name in ("x", "y"):
            await self._pass(name, may_rearrange=True)
        await self._evaluator.read_again()
        await self._evaluator.pair()
        await self.resume()

    async def resume(self, cycles: int = _MAX_CYCLES) -> None:
        await self._repeat("style")
        for _ in range(cycles):
            before = self._total(self._evaluator.residuals)
            await self._repeat("x")
            await self._pass("y")
            if self._total(self._evaluator.residuals) > (1 - 2 * _WORTH_ANOTHER) * before:
                return

    async def refit(self) -> None:
        """Search the lengths once more, after some edits were taken back."""
        for name in ("x", "y"):
            await self._pass(name)

    async def _repeat(self, name: str) -> float:
        gains: list[float] = []
        while len(gains) < _MAX_PASSES and (not gains or gains[-1] >= _WORTH_ANOTHER):
            gains.append(await self._pass(name))
        return sum(gains)

    async def _add_rules(self) -> None:
        """Add empty rules for elements that have none, except beside a rule that a bundler scopes or renames."""
        evaluator, blocks = self._evaluator, []
        for selector, (name, live) in (entry for page in await evaluator.survey("unstyled") for entry in page):
            near = evaluator.blocks[name]
            if "".join(live.split()).lower() == "".join(near.selector.split()).lower():
                blocks.append(self._rules.beside(near, selector))
        await evaluator.add(filter(None, blocks))

    async def _pass(self, name: str, *, may_rearrange: bool = False, may_add: bool = True) -> float:
        """Run a pass, and return the share of loss removed. `may_rearrange` applies alignments first, then restarts."""
        evaluator, moves = self._evaluator, name != "style"
        residuals = evaluator.residuals.weighted(*_WEIGHTS[name])
        candidates = [own for own in await self._candidates(name) if may_add or not own.adds_to(evaluator.patch)]
        tried = await self._prober.tried(candidates, residuals, moves=moves)
        undoings = await self._prober.undoings(name, residuals, self.required) if tried and name in ("x", "y") else []
        undoings = [undoing for undoing in undoings if undoing.candidate.block not in self._utilities]
        tried += [
            variant
            for other in tried
            if other.candidate.block not in self._utilities
            for variant in self._prober.scoped(other, residuals)
            if self._allows(variant.candidate)
        ]
        if not (tried := [other for other in tried if not self._fakes_gutters(other, residuals)] + undoings):
            return 0
        before = self._total(residuals)
        if await self._improve(tried, residuals, moves, may_rearrange):
            await evaluator.pair()
            return await self._pass(name)
        gain = (before - self._total(residuals)) / before
        await evaluator.pair()
        self._progress(f"Rules edited so far: {len(evaluator.patch)}")
        return gain

    def _fakes_gutters(self, tried: Tried, residuals: Residuals) -> bool:
        """Whether it is a new `max-width` that only a narrower design needs. It would keep that width on a tablet."""
        candidate, pages = tried.candidate, self._evaluator.pages
        if self.has_drifted or not candidate.scale or candidate.scale.name != "max-width":
            return False
        widest = max(page.width for page in pages if page.has_design)
        is_new = not value_in((candidate.base or candidate).block.lines, "max-width")
        return is_new and all(pages[page].width < widest for page in set(residuals.pages[tried.column.rows].tolist()))

    def _total(self, residuals: Residuals) -> float:
        return float(residuals.losses(self._evaluator.values).sum()) + self._costs.of(self._evaluator.patch)

    def _allows(self, candidate: Candidate) -> bool:
        return not any((candidate.block, name) in self.barred for name in candidate.names)

    async def _candidates(self, name: str) -> list[Candidate]:
        evaluator = self._evaluator
        given = (evaluator.blocks, evaluator.patch, self._conventions)
        if name == "containers":
            stated = [ContainerFact(**fact) for page in await evaluator.survey("containerFacts") for fact in page]
            # One variable that drifted is a better edit than the stated value in each rule that reads it.
            shared = shared_candidates(await self._layout_facts(), *given) if stated else ()
            found: Iterator[Candidate] = chain(container_candidates(stated, *given), shared)
        elif name != "style":
            found = layout_candidates(await self._layout_facts(), *given, name, has_drifted=self.has_drifted)
        elif (evaluator.residuals.is_off(evaluator.values) & (evaluator.residuals.kinds == TRAIT)).any():
            pages = await evaluator.survey("styleFacts", self._variables)
            facts = (StyleFact(**fact) for page in pages for fact in page)
            found = style_candidates([fact for fact in facts if self.has_drifted or not erases(fact)], *given)
        else:
            return []
        own = (candidate for candidate in found if candidate.block not in self._utilities)
        restorations = self._utilities.restorations(evaluator.blocks.values())
        distinct = {
            _identity(candidate): candidate for candidate in chain(restorations, own) if self._allows(candidate)
        }
        return list(distinct.values())[: max(_WORK // max(len(evaluator.values), 1), _MIN_TRIALS)]

    async def _layout_facts(self) -> list[LayoutFact]:
        pages = await self._evaluator.survey("layoutFacts", self._variables)
        return [LayoutFact(**fact) for page in pages for fact in page]

    def _rounded(self, fit: SparseFit, tried: Sequence[Tried], start: Patch, *, is_local: bool = False) -> Values:
        """Rounds the fitted values. The one that moves the most distances goes first, and the rest make up for it."""
        waiting = sorted(
            fit.moves,
            key=lambda number: (bool(tried[number].candidate.base), -len(tried[number].column.rows), number),
        )
        values: Values = {}
        moved: dict[Candidate | None, float] = {}
        while waiting:
            number = waiting.pop(0)
            candidate, origin = tried[number].candidate, tried[number].origin
            if not (scale := candidate.scale):
                values[candidate] = 0
                continue
            # A rule in a query overrides its base, so it has to repeat the base's move.
            origin += 0 if is_local else moved.get(candidate.base, 0)
            wanted = origin + fit.moves[number]
            if tried[number].column.is_given and abs(wanted - candidate.start) * scale.pixels < 0.05:
                continue
            _, value = min(
                (
                    fit.loss_with(number, rounding - origin)
                    + self._costs.of_block(candidate.block, candidate.lines(start, rounding))
                    + 1e-3 * abs(rounding - wanted) * scale.pixels,
                    rounding,
                )
                for rounding in scale.roundings(wanted, is_fine=self._evaluator.is_exact) or [scale.low]
            )
            fit.set(number, value - origin)
            values[candidate], moved[candidate] = value, value - origin
            if abs(value - wanted) * scale.pixels > 0.4:
                fit.refit(waiting)
        return values

    async def _polish(self, start: Patch, values: Values, residuals: Residuals, moves: bool) -> None:
        """Measure the slopes again and refit the values, after the page did not respond quite as predicted."""
        evaluator = self._evaluator
        for _ in range(2):
            lengths = [candidate for candidate in values if candidate.scale]
            tried = await self._prober.local(lengths, [values[length] for length in lengths], residuals, moves=moves)
            if not tried:
                break
            fit = SparseFit([other.column for other in tried], residuals, evaluator.values)
            fit.choose_all()
            better, patch, before = (
                values | self._rounded(fit, tried, start, is_local=True),
                evaluator.patch,
                self._total(residuals),
            )
            await evaluator.adopt(_applied(start, better))
            if self._total(residuals) > before - 0.01:
                await evaluator.adopt(patch)
                break
            values = better

    async def _improve(self, tried: list[Tried], residuals: Residuals, moves: bool, may_rearrange: bool) -> bool:
        """Plan, and try the plan on the pages. If they do not do as foretold, plan again without what misled.

        Returns whether it applied only alignment keywords. These change what lengths do, so the pass must restart.
        """
        evaluator = self._evaluator
        start, values = evaluator.patch, evaluator.values
        before = self._total(residuals)
        best = before, start
        for _ in range(_MAX_PLANS):
            tried = [other for other in tried if self._strikes[_identity(other.candidate)] < _MAX_STRIKES]
            if not tried:
                break
            fit = SparseFit([other.column for other in tried], residuals, values)
            fit.solve()
            if not (plan := self._rounded(fit, tried, start)):
                break
            keywords = {
                candidate: 0.0 for candidate in plan if not candidate.scale and candidate.names <= _ARRANGEMENTS
            }
            if may_rearrange and 0 < len(keywords) < len(plan):
                await evaluator.adopt(_applied(start, keywords))
                if self._total(residuals) < before:
                    return True
            expected = float(residuals.losses(fit.values).sum())
            await evaluator.adopt(_applied(start, plan))
            promised = before - expected - self._costs.of(evaluator.patch)
            if residuals.losses(evaluator.values).sum() > expected + _SURPRISE:
                await self._polish(start, plan, residuals, moves)
            await prune(evaluator, self._costs, residuals, self.required, since=start)
            best = min(best, (self._total(residuals), evaluator.patch), key=lambda plan: plan[0])
            if before - best[0] >= _KEPT_PROMISE * promised - _SURPRISE:
                break
            misleading = await self._misleading(start, fit, tried, plan, residuals)
            self._strikes.update(_identity(tried.candidate) for tried in misleading)
            tried = [other for other in tried if other not in misleading]
        await evaluator.adopt(best[1])
        return False

    async def _misleading(
        self, start: Patch, fit: SparseFit, tried: Sequence[Tried], plan: Values, residuals: Residuals
    ) -> list[Tried]:
        """Applies the plan one edit at a time, and returns the edits that strayed furthest from the prediction."""
        evaluator, errors = self._evaluator, {}
        await evaluator.adopt(start)
        chosen = {tried[number].candidate: number for number in fit.moves}
        for candidate, value in plan.items():
            expected, column = evaluator.values.copy(), tried[chosen[candidate]].column
            expected[column.rows] += column.offsets + fit.moves[chosen[candidate]] * column.slopes
            await evaluator.adopt(candidate.on(evaluator.patch, value))
            surprises = np.log1p(np.maximum(np.abs(evaluator.values - expected) - residuals.limits, 0))
            is_smooth = residuals.is_linear & (residuals.freedoms < _ANY_LENGTH)
            errors[tried[chosen[candidate]]] = float((residuals.weights * surprises)[is_smooth].sum())
        most = max(errors.values())
        return [tried for tried, error in errors.items() if error >= max(most * 0.7, 1e-3)] or list(errors)[-1:]


def _identity(candidate: Candidate) -> tuple[object, ...]:
    """A key under which two candidates are equal if they differ only in their starting value."""
    return (candidate.block, *candidate.settings(7).items())


def _applied(patch: Patch, values: Mapping[Candidate, float]) -> Patch:
    for candidate, value in values.items():
        patch = candidate.on(patch, value)
    return patch
