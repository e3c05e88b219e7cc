"""The two ways to talk to `flutter run`: the JSON of `--machine`, and the keys of a terminal."""

import json
import re
from collections import deque
from collections.abc import Callable
from contextlib import suppress
from itertools import count
from typing import Any

import anyio

from trueup import Child, Run

_FRAME_SECONDS = 30
_STEP = re.compile(r"(Launching|Running|Installing|Syncing|Resolving|Downloading|Waiting) .*\.\.\.")


class Runner:
    """A running `flutter run`. Its output is collected on another thread, and read here during each wait."""

    child: Child

    def __init__(self, run: Run) -> None:
        self._run = run
        self.heard: deque[str] = deque(maxlen=10_000)
        self.said: deque[str] = deque(maxlen=2000)
        """Its plain output since the last command."""
        self.has_started = False

    async def until(self, is_so: Callable[[], object]) -> bool:
        """Read output until the condition holds. False if the process ended first."""
        while True:
            if has_ended := self.child.has_ended:
                await self.child.wait()  # for its last output
            while self.heard:
                self._take(self.heard.popleft())
            if is_so() or has_ended:
                return bool(is_so())
            await anyio.sleep(0.02)

    def _take(self, line: str) -> None:
        self.said.append(line)
        if not self.has_started and (step := _STEP.match(line)):
            self._run.progress(step[0].rstrip("."))

    async def _forget(self) -> None:
        await self.until(lambda: True)
        self.said.clear()

    async def show(self) -> None:
        """Wait for the app's first frame, if that can be known."""

    async def refresh(self, *, restart: bool) -> bool:
        """Whether the hot reload, or the hot restart, worked."""
        raise NotImplementedError

    def ask_to_quit(self) -> None:
        raise NotImplementedError


class Keys(Runner):
    def _take(self, line: str) -> None:
        super()._take(line)
        self.has_started |= "Flutter run key commands" in line

    async def refresh(self, *, restart: bool) -> bool:
        def says(pattern: str) -> bool:
            return any(re.search(pattern, line) for line in self.said)

        await self._forget()
        self.child.send("R" if restart else "r")
        if not await self.until(lambda: says(r"Reloaded \d+ .*librar|Restarted application in|Try again after fixing")):
            return False
        # A restart that failed is announced like one that worked, and only then taken back.
        with anyio.move_on_after(0.3 * restart):
            await self.until(lambda: says("Try again after fixing"))
        return not says("Try again after fixing")

    def ask_to_quit(self) -> None:
        self.child.send("q")


class Machine(Runner):
    def __init__(self, run: Run) -> None:
        super().__init__(run)
        self._app = ""
        self._numbers = count(1)
        self._answers: dict[object, dict[str, Any]] = {}

    def _take(self, line: str) -> None:
        message = None
        if line.startswith("[{"):
            with suppress(ValueError):
                [message] = json.loads(line)
        if not (isinstance(message, dict) and message.keys() & {"event", "id"}):
            super()._take(line)
        elif "event" in message:
            self._notice(message["event"], message.get("params") or {})
        else:
            self._answers[message["id"]] = message

    def _notice(self, event: str, given: dict[str, Any]) -> None:
        if event == "app.start":
            self._app = given["appId"]
        self.has_started |= event == "app.started"
        words = given.get("error") if event == "app.stop" else given.get("message") or given.get("log")
        for line in str(words or "").splitlines():
            super()._take(line)

    def _send(self, method: str, **given: object) -> int:
        request = {"id": (number := next(self._numbers)), "method": method, "params": {"appId": self._app, **given}}
        self.child.send(json.dumps([request]) + "\n")
        return number

    async def _call(self, method: str, **given: object) -> dict[str, Any]:
        """Send a request, and return its result. Empty if it failed."""
        number = self._send(method, **given)
        await self.until(lambda: number in self._answers)
        answer = self._answers.pop(number, {})
        if "error" in answer:
            self.said.append(str(answer["error"]))
        return answer.get("result") or {}

    async def show(self) -> None:
        """Wait for the first frame, as the splash may still show once `main` runs. Then hide the DEBUG banner."""

        async def extension(name: str, **given: str) -> dict[str, Any]:
            return await self._call("app.callServiceExtension", methodName=f"ext.flutter.{name}", params=given)

        with anyio.move_on_after(_FRAME_SECONDS):
            while (await extension("didSendFirstFrameRasterizedEvent")).get("enabled") != "true":
                if self.child.has_ended or "--release" in self._run.config.serve.cmd:  # which has no extensions
                    return
                await anyio.sleep(0.1)
            await extension("debugAllowBanner", enabled="false")

    async def refresh(self, *, restart: bool) -> bool:
        await self._forget()
        result = await self._call("app.restart", fullRestart=restart, pause=False, reason="manual")
        if result.get("code") != 0:
            self.said.append(str(result.get("message") or ""))
        return result.get("code") == 0

    def ask_to_quit(self) -> None:
        self._send("app.stop")
