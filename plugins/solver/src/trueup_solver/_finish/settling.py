"""Takes back what the search should not have done, and lets it search again around what is gone."""

from collections.abc import Sequence

from attrs import define, field

from trueup_solver._evaluator import Evaluator, Section
from trueup_solver._finish.harms import WidthCheck
from trueup_solver._finish.pixels import PixelCheck
from trueup_solver._finish.sections import drop_inexact, drop_pushing_widths, failing, leave_unmatched
from trueup_solver._finish.tidying import Rewrite, hoisting, merging, rewrite_each
from trueup_solver._patch.breakpoints import NewRules
from trueup_solver._patch.patch import Costs
from trueup_solver._search.pruning import prune
from trueup_solver._search.search import Search

_MAX_SETTLINGS = 4
_MAX_REFITS = 3
"""Each takes as long as a tenth of the search, and a later one seldom saves a section."""


@define(kw_only=True)
class Settling:
    """It starts from the patch that the search has found."""

    evaluator: Evaluator
    search: Search
    costs: Costs
    width_check: WidthCheck
    rules: NewRules
    _hopeless: set[Section] = field(init=False)
    """The sections that did not match even with all of the search's edits."""
    _refits: int = 0

    def __attrs_post_init__(self) -> None:
        self._hopeless = failing(self.evaluator)

    async def screen(self, pixels: PixelCheck) -> None:
        """Remove the edits that spoil pixels or harm a width, and look for others in their place."""
        check = self.width_check
        check.barred |= await pixels.veto()
        check.required |= await pixels.fit_images()
        await check.enforce()
        if check.losses and self._may_search():
            await self.search.resume(cycles=1)
            check.barred |= await pixels.veto()

    async def settle(self, names: Sequence[Rewrite]) -> None:
        """Remove and tidy edits until each section matches or is left as it was, and no window width is harmed."""
        evaluator, check = self.evaluator, self.width_check
        for _ in range(_MAX_SETTLINGS):
            await self._prune()
            if evaluator.protect_spoilt():
                await self._prune()
                evaluator.protect_only_left()
            await drop_inexact(evaluator, check.required.keys())
            await drop_pushing_widths(evaluator)
            await self._refit()
            while await leave_unmatched(evaluator):
                await self._refit()
                await self._prune()
            await rewrite_each(evaluator, merging, self.costs)
            await rewrite_each(evaluator, hoisting(self.rules, check.barred, check.required.keys()), self.costs)
            for rewrite in names:
                await rewrite_each(evaluator, rewrite)
            if not await check.enforce():
                return

    async def _prune(self) -> None:
        await prune(self.evaluator, self.costs, self.evaluator.residuals, self.width_check.required.keys())

    async def _refit(self) -> None:
        """Search again if a section that matched has lost an edit that it relied on. To leave it would cost others."""
        if failing(self.evaluator) - self._hopeless and self._refits < _MAX_REFITS and self._may_search():
            self._refits += 1
            await self.search.refit()
            await drop_pushing_widths(self.evaluator)

    def _may_search(self) -> bool:
        """Tells the search what to keep off. After drift, the edit that went was the cause, and has no stand-in."""
        check = self.width_check
        self.search.barred, self.search.required = check.barred | check.required.keys(), set(check.required)
        return not self.search.has_drifted
