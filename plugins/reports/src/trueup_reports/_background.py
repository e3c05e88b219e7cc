"""Lets a run go on after its call has returned."""

from collections.abc import Awaitable, Callable
from functools import partial
from typing import Any

import anyio
from attrs import evolve

from trueup import Call
from trueup_runs.internal import Job, Kept


async def in_background(
    call: Call, run_id: str, wait: float | None, work: Callable[[Call], Awaitable[dict[str, Any]]]
) -> dict[str, Any]:
    """Do the work. After `wait` seconds, leave it to go on for `ui_collect`."""
    if wait is None or (jobs := Kept.of(call).jobs) is None:  # a command has nobody to leave the run with
        return await work(call)
    job = jobs.start(run_id, lambda job: work(evolve(call, progress=job.progress)))
    with job.unannounced():
        return await collected(call, run_id, job, wait)


async def collected(call: Call, run_id: str, job: Job, seconds: float) -> dict[str, Any]:
    await job.follow(call.progress, partial(anyio.sleep, seconds))
    if job.reply:
        return job.reply
    return {"status": "cancelled" if job.ended.is_set() else "running", "run_id": run_id, "step": job.step}
