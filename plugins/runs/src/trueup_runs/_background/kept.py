"""What a process that serves many calls keeps between them."""

from collections.abc import AsyncIterator
from contextlib import asynccontextmanager
from typing import cast

import anyio
from attrs import frozen

from trueup import Call
from trueup_runs._background.jobs import Jobs
from trueup_runs._background.warm import Warm, warming


@frozen
class Kept:
    warm: Warm | None = None
    jobs: Jobs | None = None
    """Only the MCP server has them, as a command has nobody to leave a run with."""

    @staticmethod
    def of(call: Call) -> "Kept":
        return cast(Kept | None, call._kept) or Kept()

    async def close(self) -> None:
        for job in (running := [*self.jobs.running.values()] if self.jobs else []):
            job.scope.cancel()
        for job in running:
            await job.ended.wait()
        if self.warm:
            await self.warm.close()


@asynccontextmanager
async def kept_by_server() -> AsyncIterator[Kept]:
    async with warming() as warm, anyio.create_task_group() as group:
        yield Kept(warm, Jobs(group))
        group.cancel_scope.cancel()
