"""The dev server: starts it, finds where it listens, and notices when it stops."""

import re
from collections.abc import AsyncIterator
from contextlib import asynccontextmanager, suppress
from urllib.parse import quote, urlsplit

import anyio
import psutil

from trueup import Child, Run, TrueupError, supervised
from trueup_runs.internal import in_copy
from trueup_web._server.command import Plan, plan
from trueup_web._server.flutter_run import FlutterRun
from trueup_web._server.ports import Answer, Listener, ask, is_busy, listeners
from trueup_web._server.site import LOOPBACK, Site
from trueup_web._server.trespass import require_copy
from trueup_web._util.tasks import background, heartbeat

_PRINTED = re.compile(r"(https?)://(?:\[[\da-f:]*\]|[\w.-]+):(\d+)")
_STARTING = {502, 503, 504}
_NOT_FOUND = 127  # what the shell exits with
_HEAD_START = 3  # seconds that the configured port gets over another that already serves a page
_RELOAD_SECONDS = 300
_AT_WORK = 0.1
"""The share of a core that a server uses while it compiles, even on a busy machine. An idle one uses less."""
_SAMPLE_SECONDS = 5
_OVERTIME = 5
"""How many times its `ready_timeout` a server gets if it stays busy all along."""


class Server(Site):
    def __init__(self, run: Run, started: Plan) -> None:
        super().__init__(run.config.serve.url)
        self.run = run
        """The run that it is serving now."""
        self._plan = started
        self._child: Child
        self._flutter = FlutterRun(run)
        self._life = anyio.CancelScope()
        self._begun = anyio.Event()
        self._listener: Listener | None = None
        self._finding = anyio.Lock()
        self._is_at_work = False

    def owns(self, url: str) -> bool:
        parts, own = urlsplit(url), urlsplit(self.origin)
        if parts.netloc == own.netloc:
            return True
        local = parts.hostname in (*LOOPBACK, own.hostname)
        return local and parts.port in listeners(self._child.pids())

    async def ready(self) -> None:
        """Return once one of the command's own processes serves HTTP: at once, unless it is (re)starting."""
        async with self._finding:
            if not self._holds_port():
                self._listener = await self._wait()
            assert self._listener is not None
            host = self._listener.host(self._configured.hostname or "localhost")
            self.origin = f"{self._scheme(self._listener)}://{host}:{self._listener.port}"

    async def get(self, path: str, accept: str, cookie: str | None) -> Answer | None:
        await self.ready()
        assert self._listener is not None
        return await ask(
            self._listener, self._scheme(self._listener), path, accept=accept, cookie=cookie, seconds=30, most=64 << 20
        )

    async def keep(self) -> None:
        """Run the command, and again after each `restart`."""
        command, env, flutter = self._plan.command, self._plan.env, self._flutter
        while True:
            async with supervised(
                command, self.run.folder, env, terminal=flutter.is_used, listen=flutter.hear
            ) as self._child:
                with anyio.CancelScope() as self._life:
                    self._listener = None
                    self._begun.set()
                    await self._watch()

    def ports(self) -> list[int]:
        return list(listeners(self._child.pids()))

    def signal(self, number: int) -> None:
        """Send a signal to each of the server's processes."""
        for pid in self._child.pids():
            with suppress(psutil.Error):
                psutil.Process(pid).send_signal(number)

    async def restart(self) -> None:
        self._begun = anyio.Event()
        self._life.cancel()
        await self._begun.wait()

    async def _watch(self) -> None:
        """Raise as soon as the server is gone. A command may end and leave its server running."""
        code = await self._child.wait()
        while self._holds_port() or (code == 0 and self._child.pids()):  # noqa: ASYNC110
            await anyio.sleep(0.1)
        raise TrueupError(
            f"The dev server exited with code {code}. {self._exit_advice(code)} {_last_words(self._child)}"
        )

    async def recompile(self) -> None:
        """Build the app again after an edit."""
        await (self._flutter.recompile(self._child) if self._flutter.is_used else self.rebuild())

    async def rebuild(self) -> None:
        """Run the config's `reload_cmd`, if it has one."""
        if not (command := self.run.config.serve.reload_cmd):
            return
        seconds = max(_RELOAD_SECONDS, self.run.config.serve.ready_timeout)
        async with (
            heartbeat(self.run.progress, "Waiting for serve.reload_cmd"),
            supervised(in_copy(command, self.run), self.run.folder, self._plan.env) as child,
        ):
            fault = f"did not end within {seconds:g} s. It must build once and exit."
            with anyio.move_on_after(seconds):
                if (code := await child.wait()) == 0:
                    return
                fault = f"failed with code {code}. Fix it and run again."
            raise TrueupError(f"serve.reload_cmd `{command}` {fault} {_last_words(child)}")

    def _holds_port(self) -> bool:
        return self._listener is not None and self._listener.port in listeners(self._listener.pids)

    def _printed(self) -> dict[int, str]:
        return {int(port): scheme for scheme, port in _PRINTED.findall(self._child.output(200))}

    def _scheme(self, listener: Listener) -> str:
        if self.origin.endswith(f":{listener.port}"):
            return urlsplit(self.origin).scheme
        return self._printed().get(listener.port) or self._configured.scheme or "http"

    async def _wait(self) -> Listener:
        began, found = anyio.current_time(), None
        answering: dict[Listener, float] = {}
        async with heartbeat(self.run.progress, "Waiting for the dev server"), background() as group:
            with anyio.CancelScope() as waiting:
                group.start_soon(self._time_out, waiting)
                while not (found := await self._choose(answering, anyio.current_time() - began)):  # noqa: ASYNC110
                    await anyio.sleep(0.05)
        own = listeners(self._child.pids())
        if not (found := found or next((own[listener.port] for listener in answering if listener.port in own), None)):
            raise TrueupError(self._timeout_advice(own))
        if self._plan.port and found.port != self._plan.port:
            self.run.warn(f"The dev server listens on port {found.port}, not on {self._plan.port}. Check serve.url.")
        return found

    async def _time_out(self, waiting: anyio.CancelScope) -> None:
        """Cancel `waiting` after `ready_timeout`, or later if the server is still busy."""
        seconds, began = self.run.config.serve.ready_timeout, anyio.current_time()
        sample, self._is_at_work = min(_SAMPLE_SECONDS, seconds / 2), True
        await anyio.sleep(seconds - sample)
        while self._is_at_work and anyio.current_time() - began < _OVERTIME * seconds:
            before = _cpu_seconds(self._child)
            await anyio.sleep(sample)
            used = sum(total - before.get(pid, 0) for pid, total in _cpu_seconds(self._child).items())
            self._is_at_work = used > _AT_WORK * sample
        waiting.cancel()

    async def _choose(self, answering: dict[Listener, float], waited: float) -> Listener | None:
        """The configured port if it is ours, or else one that serves a page, as an API often comes up first."""
        own, printed = listeners(self._child.pids()), self._printed()
        if self._flutter.is_starting:
            return None
        if own:
            require_copy(self.run, self._child.pids())
        if self._plan.port in own:
            answer = await self._probe(own[self._plan.port], self.run.config.serve.ready_timeout)
            return own[self._plan.port] if answer else None
        for port in sorted(own, key=lambda port: port not in printed):
            if not (answer := await self._probe(own[port], max(1, waited))):
                continue
            since = answering.setdefault(own[port], waited)
            is_page = answer.status < 400 and (answer.status >= 300 or "html" in answer.headers.get("content-type", ""))
            patience = _HEAD_START if self._plan.port else 0 if port in printed else 1
            if is_page and not self._plan.told and waited - since >= patience:
                return own[port]
        return None

    async def _probe(self, listener: Listener, seconds: float) -> Answer | None:
        route = self.address(self.run.targets[0].route if self.run.targets else "").removeprefix(self.origin)
        path = quote(route.partition("#")[0], safe="/%?&=:@+,;")
        answer = await ask(listener, self._scheme(listener), path, accept="text/html", seconds=seconds)
        if answer and answer.status == 404 and path != "/":  # the route may be what is wrong, and not the port
            answer = await ask(listener, self._scheme(listener), "/", accept="text/html", seconds=seconds)
        return answer if answer and answer.status not in _STARTING else None

    def _exit_advice(self, code: int) -> str:
        folder = self.run.folder
        if code == _NOT_FOUND and (folder / "package.json").is_file() and not (folder / "node_modules").exists():
            return f"{self.run.project} has no node_modules. Install its dependencies, as with `npm install`."
        advice = f"Fix `{self.run.config.serve.cmd}` so that it keeps running."
        if self._plan.busy and not self._plan.told and not self._listener:
            return f"{advice} Port {self._plan.busy} is in use: stop what holds it, or name the port in serve.cmd."
        return advice

    def _timeout_advice(self, own: dict[int, Listener]) -> str:
        serve, port = self.run.config.serve, self._plan.port
        advice = "Raise serve.ready_timeout, or fix the command."
        if port and port not in own and is_busy(port):
            advice = f"Port {port} is held by a process that the command did not start. Run the server directly."
        elif self._flutter.is_starting:
            advice = f"Flutter was still compiling. {advice}"
        elif self._is_at_work:
            advice = f"It was still at work after {_OVERTIME} times as long. {advice}"
        elif own:
            advice = f"It listens on port {', '.join(map(str, own))} but served no page. Check serve.url. {advice}"
        return (
            f"The dev server `{serve.cmd}` was not ready within {serve.ready_timeout:g} s. {advice} "
            f"{_last_words(self._child)}"
        )


@asynccontextmanager
async def started(run: Run) -> AsyncIterator[Server]:
    """Start a server, without waiting for it. If it exits, the block is interrupted with its last output."""
    server = Server(run, plan(run))
    async with background() as group:
        group.start_soon(server.keep)
        await server._begun.wait()
        yield server


def _cpu_seconds(child: Child) -> dict[int, float]:
    used = {}
    for pid in child.pids():
        with suppress(psutil.Error):
            used[pid] = sum(psutil.Process(pid).cpu_times()[:4])  # with that of its children that have ended
    return used


def _last_words(child: Child) -> str:
    return f"Its last output:\n{output}" if (output := child.output()) else "It printed nothing."
