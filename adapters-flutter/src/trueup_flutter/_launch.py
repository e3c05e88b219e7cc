"""Keeps `flutter run` alive between rounds."""

import re
import shutil
from collections.abc import AsyncIterator, Sequence
from contextlib import AsyncExitStack, asynccontextmanager

import anyio

from trueup import Run, TrueupError, closing, supervised
from trueup_devices import Phone
from trueup_flutter._command import for_machine
from trueup_flutter._errors import build_error
from trueup_flutter._runners import Keys, Machine, Runner

_QUIT_SECONDS = 8
_NATIVE = re.compile(r"(^|/)(android|ios)/.*(?<!\.dart)$|(^|/)pubspec\.yaml$")
_NO_HOT_RELOAD = re.compile(r"--(release|profile|no-hot)\b")


class Flutter:
    _runner: Runner

    def __init__(self, run: Run, phone: Phone) -> None:
        self._run = run
        self._phone = phone
        self._command = run.config.serve.cmd or "flutter run"
        self._stack = AsyncExitStack()
        self._is_built = False

    async def build(self) -> None:
        """Start a new `flutter run`, in place of any before it."""
        await self.stop()
        run, direct = self._run, for_machine(self._command, self._phone.id)
        runner = self._runner = Machine(run) if direct else Keys(run)
        env = {**self._phone.env, "TRUEUP_DEVICE": self._phone.id}
        process = supervised(direct or self._command, run.folder, env, terminal=not direct, listen=runner.heard.append)
        runner.child = await self._stack.enter_async_context(process)
        await self._stack.enter_async_context(closing(self._quit, _QUIT_SECONDS))
        with anyio.move_on_after(seconds := run.config.serve.ready_timeout):
            if not await runner.until(lambda: runner.has_started):
                raise build_error(run, f"`{self._command}` ended before the app started.{self._hint()}", runner.said)
        if not runner.has_started:
            advice = "Raise serve.ready_timeout." + " A wrapper must end in `flutter run`." * (not direct)
            raise build_error(run, f"`{self._command}` did not start the app in {seconds:g} s. {advice}", runner.said)
        self._is_built = True
        await runner.show()

    def _hint(self) -> str:
        if self._command.startswith("flutter ") and not shutil.which("flutter"):
            return " Install Flutter, and put it on PATH."
        folder = "ios" if self._run.config.platform == "ios-sim" else "android"
        if (self._run.folder / "pubspec.yaml").exists() and not (self._run.folder / folder).exists():
            return f" The project has no {folder} folder: run `flutter create --platforms={folder} .` in it."
        return ""

    async def _quit(self) -> None:
        """Ask `flutter run` to quit, so that it stops the app and frees its locks. A build ignores input."""
        if self._runner.has_started:
            self._runner.ask_to_quit()
            await self._runner.child.wait()

    async def stop(self) -> None:
        self._is_built = False
        await self._stack.aclose()

    @property
    def _is_hot(self) -> bool:
        return self._is_built and not (self._runner.child.has_ended or _NO_HOT_RELOAD.search(self._command))

    async def reload(self, paths: Sequence[str]) -> bool:
        if not self._is_hot or any(map(_NATIVE.search, paths)):
            self._run.progress("Building the app again")
            await self.build()
            return False
        if await self._refresh(restart=False):
            return True
        if (error := build_error(self._run, "It does not compile.", self._runner.said)).findings:
            raise error
        await self.restart()  # as when an enum has become a class, which a hot reload rejects
        return False

    async def restart(self) -> None:
        if not self._is_hot:
            await self.build()
        elif await self._refresh(restart=True):
            await self._runner.show()
        else:
            raise build_error(self._run, "The hot restart failed.", self._runner.said)

    async def _refresh(self, *, restart: bool) -> bool:
        self._run.progress("Hot restart" if restart else "Hot reload")
        with anyio.move_on_after(seconds := self._run.config.serve.ready_timeout):
            return await self._runner.refresh(restart=restart)
        self._is_built = False
        raise TrueupError(f"`{self._command}` did not answer in {seconds:g} s. A wrapper must pass its input on to it.")


@asynccontextmanager
async def launched(run: Run, phone: Phone) -> AsyncIterator[Flutter]:
    flutter = Flutter(run, phone)
    try:
        await flutter.build()
        yield flutter
    finally:
        await flutter.stop()  # each of its steps is shielded
