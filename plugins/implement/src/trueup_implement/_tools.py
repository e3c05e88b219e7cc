"""The tools that run a worker, collect its result, and take it back."""

from collections.abc import Callable
from typing import Annotated, Any

from anyio.to_thread import run_sync

from trueup import Call, TrueupError, Worker
from trueup.internal import explain, folder_of, plugins_of
from trueup_implement._apply import killed_runs
from trueup_implement._apply.undo import undo_run
from trueup_implement._arguments import SOLVER, Apply, ProjectDir, RunId
from trueup_implement._errors import RunError
from trueup_implement._loop import Loop
from trueup_implement._result import Result
from trueup_implement._session import prepare, reporting, session
from trueup_reports.internal import (
    SECONDS,
    DesignRefs,
    TargetRoute,
    Wait,
    collected,
    in_background,
    is_dry_run,
    jobs_of,
    workers_of,
)
from trueup_runs.internal import new_run_id


async def ui_implement(
    call: Call,
    project_dir: ProjectDir,
    task: Annotated[str, "What to achieve, in words. The built-in worker follows the design alone."],
    design_refs: DesignRefs = None,
    target_route: TargetRoute = None,
    max_iters: Annotated[int, "The most rounds for each worker. 0 only measures.", {"minimum": 0, "maximum": 100}] = 4,
    apply: Apply = True,
    match_threshold: Annotated[float, "The score that is good enough.", {"minimum": 0, "maximum": 100}] = 90,
    worker: Annotated[
        str | None, "Who edits, or a chain such as builtin,claude. Default: TRUEUP_WORKER, or builtin (no model)."
    ] = None,
    wait: Wait = None,
) -> dict[str, Any]:
    """Make a running UI match its design, editing only the files that the project's config allows.

    Serves a private copy of the app, measures it against the design, and has a worker close the gap.
    On ios-sim and android-emu it needs an agent as the worker.
    Returns the diff, the measured match_score (100: no difference left), the findings that remain
    with their file:line, screenshots, and the path of an HTML report.
    """
    project, result = folder_of(project_dir), Result()
    if is_dry_run(call, project, result.warn):
        return result.reply()
    result.run_id = new_run_id()
    chain = workers_of(call, worker) or [plugins_of(call).worker(SOLVER)]

    async def work(call: Call) -> dict[str, Any]:
        with reporting(result):
            may_write = apply and max_iters > 0
            planned = await prepare(call, result, project, design_refs or [], target_route, may_write=may_write)
            able = _for_devices(chain, result.warn) if planned.on_device and max_iters else chain
            result.worker = ",".join(worker.name for worker in able)
            # A deterministic worker only follows the design, and the design's own violations are excused.
            a11y = max_iters > 0 and not all(worker.deterministic for worker in able)
            async with session(call, result, planned, a11y=a11y) as opened:
                opened.apply, opened.threshold = apply, match_threshold
                loop = Loop(rounds=opened.rounds, task=task, max_rounds=max_iters, threshold=match_threshold)
                await loop.run(able)
        return result.reply()

    return await in_background(call, result.run_id, wait, work)


def _for_devices(chain: list[Worker], warn: Callable[[str], None]) -> list[Worker]:
    """The workers that can edit an app on a device. Checked now, and not after a build that takes minutes."""
    why = "The built-in worker edits web pages only"
    if not (able := [worker for worker in chain if worker.name != SOLVER]):
        raise TrueupError(
            f"{why}. For an app on a device, name a coding agent as the worker (--worker claude, or TRUEUP_WORKER), "
            "or make the edits yourself with ui_begin, ui_check and ui_finish. With max_iters 0, it is only measured."
        )
    if able != chain:
        warn(f"{why}, so it was left out.")
    return able


async def ui_collect(
    call: Call,
    run_id: RunId,
    wait: Annotated[float, "Seconds to wait for it to end.", SECONDS] = 45,
    cancel: Annotated[bool, "Stop it, and apply nothing."] = False,
) -> dict[str, Any]:
    """Get the result of a run that outlived its call, or cancel it. Status 'running' means: call again."""
    job = jobs_of(call, "ui_collect").find(run_id)
    if cancel:
        job.scope.cancel()
        await job.ended.wait()
    return await collected(call, run_id, job, wait)


async def ui_undo(
    call: Call,
    project_dir: ProjectDir,
    run_id: Annotated[str | None, "Default: the last run that is still applied. An undo_id redoes."] = None,
) -> dict[str, Any]:
    """Take an applied run back out of the project's files. Later edits stay; if they clash, nothing changes."""
    warnings: list[str] = []
    project = folder_of(project_dir)
    await run_sync(killed_runs.recover, project)
    try:
        undone = await run_sync(undo_run, project, run_id, warnings.append)
    except (TrueupError, OSError) as error:
        raise RunError(explain(error), warnings) from error
    return {"run_id": undone.run_id, "files_changed": undone.written, "undo_id": undone.undo_id, "warnings": warnings}
