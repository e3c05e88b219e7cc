"""A run from end to end: copy, serve and measure; let the caller have its rounds; hand over and record."""

from collections.abc import AsyncIterator, Iterator, Sequence
from contextlib import AsyncExitStack, asynccontextmanager, contextmanager
from functools import partial
from pathlib import Path

import anyio
from anyio.to_thread import run_sync
from attrs import asdict, define, evolve

from trueup import Call
from trueup.internal import explain, plugins_of
from trueup_implement._apply import killed_runs
from trueup_implement._apply.recovery import mention_unfinished, recover_applies
from trueup_implement._errors import BlockedError, RunError
from trueup_implement._hand_over import Start, hand_over
from trueup_implement._result import Result, escalated_of
from trueup_implement._rounds.rounds import Rounds
from trueup_reports.internal import GOOD_ENOUGH
from trueup_runs.internal import OTHER_WIDTHS, Plan, editable, emitting, plan, prune_runs


@define
class Session:
    rounds: Rounds
    apply: bool = False
    """Whether what was kept goes into the user's files at the end."""
    threshold: float = GOOD_ENOUGH


@contextmanager
def reporting(result: Result) -> Iterator[None]:
    """Turn a block into the result's status, and add the result's warnings to any other failure."""
    try:
        yield
    except BlockedError as error:
        result.block(str(error))
    except Exception as error:
        if not result.warnings:
            raise
        raise RunError(explain(error), result.reply()["warnings"]) from error


async def prepare(
    call: Call, result: Result, project: Path, design_refs: Sequence[str], route: str | None, *, may_write: bool
) -> Plan:
    plugins = plugins_of(call)
    await run_sync(recover_applies if may_write else mention_unfinished, project, result.warn)
    await run_sync(prune_runs, project)
    planned = await run_sync(partial(plan, project, plugins, result.warn, route=route, designs=design_refs))
    if advice := plugins.advice(planned.config.platform):
        result.warn(advice)
    if bare := [name for name, files in planned.designs.items() if not (files or planned.config.tokens)]:
        result.warn(f"There is no design for {', '.join(bare)}. Set 'design_ref', or pass design_refs (--design).")
    if planned.on_device:
        await run_sync(killed_runs.require_none, project)
    return planned


@asynccontextmanager
async def session(
    call: Call, result: Result, planned: Plan, *, a11y: bool, shows_other_widths: bool = False
) -> AsyncIterator[Session]:
    """Open a run. `result` is complete on exit. A failure after a kept round is a warning, and that round counts."""
    plugins = plugins_of(call)
    start = await run_sync(Start.now, planned.project)
    async with AsyncExitStack() as stack:
        run, copy = await stack.enter_async_context(editable(call, planned, result.run_id, result.warn))
        run = evolve(run, a11y=a11y)
        run.memo.update({OTHER_WIDTHS: {}} if shows_other_widths else {})
        run, ending = stack.enter_context(emitting(plugins.hooks, run, planned.project.name))
        opened = None
        try:
            async with plugins.serving(run) as app:
                opened = Session(await Rounds.start(plugins.hooks, run, app, copy))
                yield opened
            await anyio.lowlevel.checkpoint()
        except Exception as error:
            if opened is None or opened.rounds.best is opened.rounds.first:
                raise
            run.warn(f"Round {opened.rounds.count} failed, and the rounds before it were kept. {explain(error)}")
        except anyio.get_cancelled_exc_class():
            if opened and copy.changes():
                with anyio.CancelScope(shield=True):
                    await _finish(evolve(opened, apply=False), result, start)
                call.progress(f"Nothing was applied. The rounds that were kept are in {result.patch}")
            raise
        with anyio.CancelScope(shield=True):
            await _finish(opened, result, start)
        ending |= {"applied": result.applied, "report": result.report}


async def _finish(opened: Session, result: Result, start: Start) -> None:
    rounds = opened.rounds
    rounds.add_reasons()
    result.set_measurements(rounds.first, rounds.best, opened.threshold)
    result.iterations, result.escalations, result.escalated = (
        rounds.count,
        list(rounds.escalations),
        escalated_of(rounds),
    )
    result.edits = [asdict(edit) | {"closes": list(edit.closes)} for edit in rounds.edits]
    await run_sync(partial(hand_over, rounds, result, start, apply=opened.apply))
