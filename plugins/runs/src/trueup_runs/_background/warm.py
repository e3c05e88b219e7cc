"""What a process keeps open between calls, such as a browser. One call at a time has it, and any other starts cold."""

import math
import os
from collections.abc import AsyncIterator, Callable, Iterator
from contextlib import AbstractAsyncContextManager, asynccontextmanager, contextmanager
from typing import Any, Self, TypeVar

import anyio
from anyio.abc import TaskGroup

from trueup import TrueupError
from trueup.internal import setting

_Value = TypeVar("_Value")
_SECONDS = 600  # an agent's pass over a long page takes some minutes
_CI_VARIABLES = ("CI", "TF_BUILD", "JENKINS_URL", "TEAMCITY_VERSION", "CODEBUILD_BUILD_ID", "bamboo_buildKey")


def warm_seconds() -> float:
    """How long things stay open after a call. 0 if they do not."""
    if any(os.environ.get(name, "").lower() not in ("", "0", "false") for name in _CI_VARIABLES):
        return 0
    try:
        if 0 <= (seconds := float(setting("WARM_SECONDS") or _SECONDS)) < math.inf:
            return seconds
    except ValueError:
        pass
    raise TrueupError("TRUEUP_WARM_SECONDS must be a number of seconds, or 0 to keep nothing running.")


class _Held:
    """A context manager, open in a task of its own."""

    def __init__(self, key: object) -> None:
        self.key = key
        self.value: Any = None
        self.error: Exception | None = None
        self.life, self.loan = anyio.CancelScope(), anyio.CancelScope()
        self.opened, self.closed = anyio.Event(), anyio.Event()

    async def hold(self, opening: Callable[[], AbstractAsyncContextManager[object]]) -> None:
        try:
            with self.life:
                async with opening() as self.value:
                    self.opened.set()
                    await anyio.sleep_forever()
        except Exception as error:
            self.error = error
            self.loan.cancel()
        finally:
            self.closed.set()


class Warm:
    def __init__(self, group: TaskGroup, seconds: float) -> None:
        self._group = group
        self._seconds = seconds
        self._held: dict[str, _Held] = {}
        self._is_taken = False
        self._idle = anyio.CancelScope()

    @contextmanager
    def taken(self) -> Iterator[Self | None]:
        """Take what is kept open for the length of a call. Yields `None` if another call has it."""
        if self._is_taken or not self._seconds:
            yield None
            return
        self._is_taken, self._idle.deadline = True, math.inf
        try:
            yield self
        finally:
            self._is_taken, self._idle.deadline = False, anyio.current_time() + self._seconds

    @asynccontextmanager
    async def lent(
        self, name: str, key: object, opening: Callable[[], AbstractAsyncContextManager[_Value]]
    ) -> AsyncIterator[_Value]:
        """What is open under that name, if it was opened for an equal key. If not, it is opened anew.

        Its failure interrupts the block, and the block's failure closes it.
        """
        if not (held := self._held.get(name)) or held.key != key or held.closed.is_set():
            await self.close(name)
            held = self._held[name] = _Held(key)
            self._group.start_soon(held.hold, opening)
        try:
            with anyio.CancelScope() as held.loan:
                await held.opened.wait()
                yield held.value
            if held.error:
                raise held.error
        except BaseException:
            await self.close(name)
            raise

    async def close(self, prefix: str = "") -> None:
        """Close all whose names start with `prefix`, last first. So `copy/server` goes with `copy`, and before it."""
        with anyio.CancelScope(shield=True):
            for held in [self._held.pop(name) for name in reversed(list(self._held)) if name.startswith(prefix)]:
                held.life.cancel()
                await held.closed.wait()

    async def close_when_idle(self) -> None:
        while True:
            with self._idle:
                await anyio.sleep_forever()
            self._idle = anyio.CancelScope()
            if not self._is_taken:
                await self.close()


@asynccontextmanager
async def warming() -> AsyncIterator[Warm]:
    async with anyio.create_task_group() as group:
        warm = Warm(group, warm_seconds())
        group.start_soon(warm.close_when_idle)
        try:
            yield warm
        finally:
            await warm.close()
            group.cancel_scope.cancel()
