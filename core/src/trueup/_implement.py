"""The tools that run a worker, collect its result, and take it back."""

from collections.abc import Awaitable, Callable
from functools import partial
from typing import Annotated, Any

import anyio
from anyio.to_thread import run_sync
from attrs import evolve

from trueup import _apply, _arguments, _project, _snapshots
from trueup._errors import BlockedError, TrueupError
from trueup._handwork import ui_begin, ui_check, ui_finish
from trueup._hookspecs import hookimpl
from trueup._init import ui_init
from trueup._jobs import Job, Reply
from trueup._loop import Loop
from trueup._result import Result
from trueup._session import prepare, session
from trueup._tools import Call, Tool
from trueup._values import Worker


@hookimpl
def trueup_tools() -> list[Tool]:
    return [Tool(each) for each in (ui_init, ui_implement, ui_collect, ui_undo, ui_begin, ui_check, ui_finish)]


async def ui_implement(
    call: Call,
    project_dir: _arguments.ProjectDir,
    task: Annotated[str, "What to achieve, in words. The built-in worker follows the design alone."],
    design_refs: _arguments.DesignRefs = None,
    target_route: _arguments.TargetRoute = None,
    max_iters: Annotated[int, "The most rounds for each worker. 0 only measures.", {"minimum": 0, "maximum": 100}] = 4,
    apply: _arguments.Apply = True,
    match_threshold: Annotated[float, "The score that is good enough.", {"minimum": 0, "maximum": 100}] = 90,
    worker: Annotated[
        str | None, "Who edits, or a chain such as builtin,claude. Default: TRUEUP_WORKER, or builtin (no model)."
    ] = None,
    wait: _arguments.Wait = None,
) -> dict[str, Any]:
    """Make a running UI match its design, editing only the files that the project's config allows.

    Serves a private copy of the app, measures it against the design, and has a worker close the gap.
    On ios-sim and android-emu it works in the project itself, behind a snapshot, and needs an agent as the worker.
    Returns the diff, the measured match_score (100: no difference left), the findings that remain
    with their file:line, screenshots, and the path of an HTML report.
    """
    project, result = _project.folder_of(project_dir), Result()
    if _arguments.is_dry_run(project, result.warn):
        return result.reply()
    result.run_id = _project.new_run_id()
    chain = _arguments.workers_of(call, worker) or [call._plugins.worker("builtin")]

    async def work(call: Call) -> dict[str, Any]:
        try:
            planned = await prepare(call, result, project, design_refs or [], target_route)
            able = _for_devices(chain, result.warn) if planned.on_device and max_iters else chain
            result.worker = ",".join(each.name for each in able)
            # A tireless worker only follows the design, and the design's own violations are excused.
            a11y = max_iters > 0 and not all(each.tireless for each in able)
            async with session(call, result, planned, a11y=a11y) as opened:
                opened.apply = apply
                loop = Loop(rounds=opened.rounds, task=task, most_rounds=max_iters, threshold=match_threshold)
                await loop.realign(able)
        except BlockedError as error:
            result.block(str(error))
        return result.reply()

    return await outliving(call, result.run_id, wait, work)


def _for_devices(chain: list[Worker], warn: Callable[[str], None]) -> list[Worker]:
    """Said now, and not after a build that takes minutes."""
    why = "The built-in worker edits web pages only"
    if not (able := [each for each in chain if each.name != "builtin"]):
        raise TrueupError(
            f"{why}. For an app on a device, name a coding agent as the worker (--worker claude, or TRUEUP_WORKER), "
            "or make the edits yourself with ui_begin, ui_check and ui_finish. With max_iters 0, it is only measured."
        )
    if able != chain:
        warn(f"{why}, so it was left out.")
    return able


async def outliving(call: Call, run_id: str, wait: float | None, work: Callable[[Call], Awaitable[Reply]]) -> Reply:
    """Do the work. After `wait` seconds, leave it to go on for `ui_collect`."""
    if wait is None or call._jobs is None:  # a command has nobody to leave the run with
        return await work(call)
    job = call._jobs.start(run_id, lambda job: work(evolve(call, progress=job.progress)))
    with job.unannounced():
        return await _collected(call, run_id, job, wait)


async def ui_collect(
    call: Call,
    run_id: _arguments.RunId,
    wait: Annotated[float, "Seconds to wait for it to end.", _arguments.SECONDS] = 45,
    cancel: Annotated[bool, "Stop it, and apply nothing."] = False,
) -> dict[str, Any]:
    """Get the result of a run that outlived its call, or cancel it. Status 'running' means: call again."""
    job = _arguments.jobs_of(call, "ui_collect").find(run_id)
    if cancel:
        job.scope.cancel()
        await job.ended.wait()
    return await _collected(call, run_id, job, wait)


async def _collected(call: Call, run_id: str, job: Job, seconds: float) -> dict[str, Any]:
    await job.follow(call.progress, partial(anyio.sleep, seconds))
    if job.reply:
        return job.reply
    return {"status": "cancelled" if job.ended.is_set() else "running", "run_id": run_id, "step": job.step}


async def ui_undo(
    call: Call,
    project_dir: _arguments.ProjectDir,
    run_id: Annotated[str | None, "Default: the last run that was applied and not undone."] = None,
) -> dict[str, Any]:
    """Take an applied run back out of the project's files. Later edits stay; if they clash, nothing changes."""
    warnings: list[str] = []
    await run_sync(_snapshots.recover, project := _project.folder_of(project_dir))
    undone, files = await run_sync(_apply.undo, project, run_id, warnings.append)
    return {"run_id": undone, "files_changed": files, "warnings": warnings}
