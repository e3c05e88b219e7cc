"""Serves, captures and reloads an app on devices, whichever plugins drive them and build for them."""

import asyncio
import time
from collections.abc import AsyncIterator, Callable, Iterator, Sequence
from contextlib import AbstractAsyncContextManager, AsyncExitStack, asynccontextmanager, contextmanager
from pathlib import Path

import anyio
from attrs import evolve, fields

from trueup import BuildError, Capture, Config, Device, Run, Target, TrueupError, supervised
from trueup_devices._device_settings import Settings, reserved
from trueup_devices._hookspecs import device_hooks
from trueup_devices._protocols import Connect, Launch, Phone
from trueup_implement.internal import mention_killed_runs
from trueup_runs.internal import in_copy

_PROGRESS_SECONDS = 5
_MAX_WAITS = 10  # times `serve.settle`, for a screen that never rests
_MIN_WAIT_SECONDS = 3
_FOR_DEVICES = {"name", "route", "device", "design_ref", "color_scheme", "text_scale", "mask"}
_HARMLESS = {"viewport_width", "full_page", "reduce_motion", "logged_in", "theme"}


class _DeviceSession:
    """One device, and the app on it."""

    def __init__(self, run: Run, phone: Phone, settings: Settings, launch: Launch) -> None:
        self._run = run
        self._phone = phone
        self._settings = settings
        self._launch = launch
        self._link = ""
        self._busy = anyio.Lock()

    @asynccontextmanager
    async def capture(self, target: Target, shot: Path) -> AsyncIterator[Capture]:
        link = _link_of(target, self._run.config)
        async with self._busy:
            await self._settings.change(self._phone.settings_for(target))
            if link:
                await self._phone.open(link)
            elif self._link:  # no link is known to lead back
                await self._launch.restart()
            self._link = link
            picture, is_still = await self._settled()
            if not is_still:
                self._run.warn(f"Target '{target.name}': the screen keeps changing, so its captures may be unstable.")
            shot.write_bytes(picture)
            capture = await self._phone.describe(Capture(target=target, shot=shot))
        yield capture

    async def reload(self, paths: Sequence[str]) -> None:
        before = await self._phone.picture()
        await _prepare(self._run, self._phone)
        if not await self._launch.reload(paths):
            return
        after, is_still = await self._settled()
        if after == before or not is_still:
            self._run.progress("The reload showed no change, so the app is restarted")
            await self._launch.restart()
            self._link = ""
            await self._settled()

    async def _settled(self) -> tuple[bytes, bool]:
        """The screen, and whether it has stayed so for `serve.settle`."""
        seconds = self._run.config.serve.settle
        picture, since = await self._phone.picture(), time.monotonic()
        deadline = since + max(_MAX_WAITS * seconds, _MIN_WAIT_SECONDS)
        while True:
            await anyio.sleep(seconds / 3)
            asked = time.monotonic()
            if (now := await self._phone.picture()) == picture:
                if asked - since >= seconds:
                    return picture, True
            elif asked > deadline:
                return now, False
            else:
                picture, since = now, time.monotonic()


class DeviceApp:
    def __init__(self, sessions: dict[str | None, _DeviceSession]) -> None:
        self._sessions = sessions
        """The sessions, by the `device` key of targets."""

    def capture(self, target: Target, shot: Path) -> AbstractAsyncContextManager[Capture]:
        return self._sessions[target.device].capture(target, shot)

    async def reload(self, paths: Sequence[str]) -> None:
        for session in dict.fromkeys(self._sessions.values()):
            await session.reload(paths)


@asynccontextmanager
async def on_devices(connect: Connect, run: Run) -> AsyncIterator[DeviceApp]:
    """Start the app on each device, one after another, since their builds share the project's cache."""
    mention_killed_runs(run.project, run.warn)
    _check(run)
    run = _building_the_copy(run)
    sessions: dict[str | None, _DeviceSession] = {}
    by_id: dict[str, _DeviceSession] = {}
    async with AsyncExitStack() as stack:
        with _repeating(run.progress) as progress:
            run = evolve(run, progress=progress)
            for key in dict.fromkeys(target.device for target in run.targets):
                phone = await stack.enter_async_context(connect(run, _device_of(key, run.config)))
                if phone.id not in by_id:
                    by_id[phone.id] = await _open_session(run, phone, stack)
                sessions[key] = by_id[phone.id]
        yield DeviceApp(sessions)


def _building_the_copy(run: Run) -> Run:
    serve = run.config.serve
    serve = evolve(serve, cmd=in_copy(serve.cmd, run), reload_cmd=serve.reload_cmd and in_copy(serve.reload_cmd, run))
    return evolve(run, config=evolve(run.config, serve=serve))


async def _open_session(run: Run, phone: Phone, stack: AsyncExitStack) -> _DeviceSession:
    settings = await stack.enter_async_context(reserved(phone, run.warn))
    if (launching := device_hooks(run).trueup_launch(run=run, phone=phone)) is None:
        raise TrueupError(
            f"No plugin knows how to start this app on {phone.name}. "
            "Set 'serve.cmd' to a command that builds, installs and starts it. For Flutter, install trueup-flutter."
        )
    await _prepare(run, phone)
    run.progress(f"Building the app for {phone.name}")
    return _DeviceSession(run, phone, settings, await stack.enter_async_context(launching))


def _device_of(key: str | None, config: Config) -> Device | None:
    if key:
        return config.devices.get(key) or Device(name=key)
    named = [device for device in config.devices.values() if device.name or device.udid]
    return named[0] if len(named) == 1 else None


def _check(run: Run) -> None:
    """Check the targets now, before a build that takes minutes."""
    for target in run.targets:
        _link_of(target, run.config)
        if (device := _device_of(target.device, run.config)) and not (device.name or device.udid):
            raise TrueupError(f"On {run.config.platform}, the device '{target.device}' needs a 'name' or a 'udid'.")
        keys = [attribute.name for attribute in fields(Target) if attribute.name not in _FOR_DEVICES | _HARMLESS]
        if unused := [key for key in keys if getattr(target, key) != getattr(Target(), key)]:
            run.warn(f"Target '{target.name}': only a browser takes {', '.join(unused)}. Reach the screen by a link.")


def _link_of(target: Target, config: Config) -> str:
    """A target's deep link. Empty for the first screen."""
    route, base = target.route.strip(), config.serve.link
    if ":" in route.partition("/")[0]:
        return route
    if not (path := route.lstrip("/")):
        return ""
    if not base:
        raise TrueupError(
            f"Target '{target.name}': on a device, a route is a deep link. "
            f"Write it in full, as in myapp://open/{path}, or set 'serve.link' to what comes before the route."
        )
    return base + path if base.endswith("/") else f"{base}/{path}"


async def _prepare(run: Run, phone: Phone) -> None:
    if not (command := run.config.serve.reload_cmd):
        return
    run.progress("Running serve.reload_cmd")
    async with supervised(command, run.folder, phone.env) as child:
        fault = "did not end within serve.ready_timeout"
        with anyio.move_on_after(run.config.serve.ready_timeout):
            if (code := await child.wait()) == 0:
                return
            fault = f"failed with code {code}"
        raise BuildError(f"serve.reload_cmd `{command}` {fault}. Its last output:\n{child.output()}")


@contextmanager
def _repeating(progress: Callable[[str], None]) -> Iterator[Callable[[str], None]]:
    """Yields a `progress` that repeats its last message every few seconds, with how long it has been."""
    timer: asyncio.TimerHandle | None = None
    is_over = False

    def say(message: str, seconds: int = 0) -> None:
        nonlocal timer
        progress(f"{message} ({seconds} s)" if seconds else message)
        if timer:
            timer.cancel()
        if not is_over:
            timer = asyncio.get_running_loop().call_later(_PROGRESS_SECONDS, say, message, seconds + _PROGRESS_SECONDS)

    try:
        yield say
    finally:
        is_over = True
        if timer:
            timer.cancel()
