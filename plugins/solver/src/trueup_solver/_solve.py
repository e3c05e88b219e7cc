"""One turn of the built-in worker: each screen that differs is searched, and what was found is written."""

from collections.abc import Iterator, Sequence

from trueup import Brief, Target, TrueupError, record_edits
from trueup_check.internal import Gate, Regression
from trueup_solver._finish.proof import Proof
from trueup_solver._finish.tokens import snap
from trueup_solver._history.restoring import restore
from trueup_solver._session import solution
from trueup_web.internal import WebApp

_MAX_PAGES = 12
"""The most pages that are open at once. Each takes memory, and slows every trial."""
_WATCHED_PAGES = 4
"""If not all targets fit, this many pages are reserved for targets that are only watched for harm."""


async def solve(brief: Brief) -> None:
    run, app = brief.run, brief.app
    if not isinstance(app, WebApp):
        raise TrueupError(f"The built-in worker edits web pages, not '{run.config.platform}'. Choose another worker.")
    if not brief.findings:
        run.warn("The built-in worker made no edit: it needs a design, in 'design_refs' or a 'design_ref'.")
        return
    if await restore(brief, app):  # what it leaves is searched for in the next round
        return
    has_edited = False
    # The search runs until nothing helps, so it has more to do only after another worker's edits. If its last edits
    # were refused, it would only find them again.
    if run.memo.get("solver.left") != app.edits and not brief.refusals:
        for targets in _batches(brief):
            has_edited |= await _repair(brief, app, targets)
        run.memo["solver.left"] = app.edits
    if not has_edited:
        await snap(brief, app)


def _batches(brief: Brief) -> Iterator[list[Target]]:
    """The screens that differ, each at all its sizes, and with them as many others as fit."""
    targets = [target for target in brief.run.targets if brief.run.designs[target.name]]
    names = {finding.target for finding in brief.findings}
    routes = list(dict.fromkeys(target.route for target in targets if target.name in names))
    waiting = sorted(
        (target for target in targets if target.route in routes), key=lambda target: routes.index(target.route)
    )
    size = _MAX_PAGES if len(waiting) == len(brief.run.targets) <= _MAX_PAGES else _MAX_PAGES - _WATCHED_PAGES
    while waiting:
        batch = waiting[:size]
        if len(waiting) > size and waiting[size].route == batch[-1].route != batch[0].route:
            batch = [target for target in batch if target.route != batch[-1].route]
        waiting = waiting[len(batch) :]
        others = [target for target in brief.run.targets if target not in batch and target not in waiting]
        yield [*batch, *others[::-1], *waiting][:_MAX_PAGES]


async def _repair(brief: Brief, app: WebApp, targets: Sequence[Target]) -> bool:
    """Says whether it wrote an edit. Another page is opened for the search only once a patch has harmed it.

    Harm that the search cannot see, as in dark mode or on hover, is left to the round to take back.
    """
    harms: list[Regression] = []
    while True:
        found = await solution(brief, app, targets)
        if not found.patch:
            if harms:
                brief.run.warn(f"The built-in worker left out its edits, because with them, {harms[0]}.")
            return False
        proof = Proof(brief.run, app, found.targets, found.sheets)
        written = await proof.write(found.patch, found.before, found.after)
        harms = [harm for harm in await Gate.of(brief.run, app).regressions() if harm.is_plain]
        harmed = dict.fromkeys(harm.target for harm in harms)
        if not (
            new := [target for target in harmed if target not in targets][: _MAX_PAGES + _WATCHED_PAGES - len(targets)]
        ):
            record_edits(brief.run, [edit for change, edit in found.edits.items() if change.block in written])
            return bool(written)
        await proof.show({}, found.patch)
        targets = [*targets, *new]
