"""Starts an app with any command: one that installs, starts and ends, or one that stays, as Metro does."""

from collections.abc import AsyncIterator, Sequence
from contextlib import AsyncExitStack, asynccontextmanager

import anyio

from trueup import BuildError, Child, Run, supervised
from trueup_android._phone import Android

_START_WAITS = 10  # times `serve.settle`, for the app to come up once its command has ended
_WATCH_WAITS = 5


class Command:
    _child: Child

    def __init__(self, run: Run, phone: Android) -> None:
        self._run = run
        self._phone = phone
        self.stack = AsyncExitStack()

    async def restart(self) -> None:
        """Run the command, and wait until an app takes the place of the home screen."""
        await self.stack.aclose()
        serve, phone = self._run.config.serve, self._phone
        await phone.go_home()
        await anyio.sleep(serve.settle)
        home = await phone.in_front()
        env = {**phone.env, "TRUEUP_DEVICE": phone.id}
        self._child = await self.stack.enter_async_context(supervised(serve.cmd, self._run.folder, env))
        with anyio.move_on_after(serve.ready_timeout) as waiting:
            while not self._child.has_ended:
                if await phone.in_front() not in (home, None):
                    return
                await anyio.sleep(serve.settle / 2)
            if code := await self._child.wait():
                raise self._failure(f"failed with code {code}.")
            waiting.deadline = anyio.current_time() + max(_START_WAITS * serve.settle, 2)
            while await phone.in_front() in (home, None):  # noqa: ASYNC110
                await anyio.sleep(serve.settle / 2)
            return
        if self._child.has_ended:
            raise self._failure("ended, and no app came up. End it with `adb shell am start -n PACKAGE/ACTIVITY`.")
        raise self._failure(f"did not start an app in {serve.ready_timeout:g} s. Raise serve.ready_timeout.")

    def _failure(self, what: str) -> BuildError:
        return BuildError(f"`{self._run.config.serve.cmd}` {what} Its last output:\n{self._child.output()}")

    async def reload(self, paths: Sequence[str]) -> bool:
        """Build again, unless `reload_cmd` has just run or the command still runs and watches the files itself."""
        serve = self._run.config.serve
        if self._child.has_ended and not serve.reload_cmd:
            self._run.progress("Building the app again")
            await self.restart()
        elif not serve.reload_cmd:
            await anyio.sleep(_WATCH_WAITS * serve.settle)
        return False


@asynccontextmanager
async def launched(run: Run, phone: Android) -> AsyncIterator[Command]:
    command = Command(run, phone)
    async with command.stack:
        await command.restart()
        yield command
