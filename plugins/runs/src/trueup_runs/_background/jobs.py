"""Runs that outlive the call that started them. They live in the MCP server, and end with it."""

from collections.abc import Awaitable, Callable, Iterator
from contextlib import contextmanager
from typing import Any

import anyio
from anyio.abc import TaskGroup

from trueup import TrueupError
from trueup.internal import explain

_MAX_RUNNING = 8
_MAX_REMEMBERED = 100


class Job:
    def __init__(self) -> None:
        self.scope = anyio.CancelScope()
        self.ended = anyio.Event()
        self.step = "Starting"
        self.listeners: list[Callable[[str], None]] = []
        self.reply: dict[str, Any] | None = None
        self.error: str | None = None
        self.inbox: object = None
        """Takes the requests of the tools that steer it."""

    def progress(self, message: str) -> None:
        self.step = message
        for listener in self.listeners:
            listener(message)

    @contextmanager
    def unannounced(self) -> Iterator[None]:
        """Cancel the job if the call that started it is cancelled, as the caller never learnt its id."""
        try:
            yield
        except anyio.get_cancelled_exc_class():
            self.scope.cancel()
            raise

    async def follow(self, progress: Callable[[str], None], until: Callable[[], Awaitable[object]]) -> None:
        """Pass its progress on until `until` returns, or the job ends."""

        async def stop_after(event: Callable[[], Awaitable[object]]) -> None:
            await event()
            group.cancel_scope.cancel()

        self.listeners.append(progress)
        try:
            async with anyio.create_task_group() as group:
                group.start_soon(stop_after, self.ended.wait)
                group.start_soon(stop_after, until)
        finally:
            self.listeners.remove(progress)
        if self.error:
            raise TrueupError(self.error)


class Jobs:
    def __init__(self, group: TaskGroup) -> None:
        self._group = group
        self._jobs: dict[str, Job] = {}

    @property
    def running(self) -> dict[str, Job]:
        return {name: job for name, job in self._jobs.items() if not job.ended.is_set()}

    def start(self, run_id: str, work: Callable[[Job], Awaitable[dict[str, Any]]]) -> Job:
        if len(running := self.running) >= _MAX_RUNNING:
            raise TrueupError(f"{len(running)} runs are open: {', '.join(running)}. Cancel one with ui_collect.")
        for name in [name for name in self._jobs if name not in running][:-_MAX_REMEMBERED]:
            del self._jobs[name]
        job = self._jobs[run_id] = Job()

        async def attend() -> None:
            try:
                with job.scope:
                    job.reply = await work(job)
            except Exception as error:
                job.error = explain(error)
            finally:
                job.ended.set()

        self._group.start_soon(attend)
        return job

    def find(self, run_id: str) -> Job:
        if job := self._jobs.get(run_id.strip()):
            return job
        known = f"Those open are: {', '.join(self.running)}." if self.running else "None is open."
        raise TrueupError(f"This server has no run '{run_id}'. {known} Ended runs are in .trueup/runs.")
