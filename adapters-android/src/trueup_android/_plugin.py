"""The hooks. Every command loads this module, so the rest is imported on use."""

from collections.abc import Awaitable, Callable
from contextlib import AbstractAsyncContextManager
from functools import partial

from trueup import Capture, Check, Config, Critic, Device, Run, hookimpl
from trueup_devices import Connect, Launch, Phone

_PLATFORM = "android-emu"


def _connect(run: Run, device: Device | None) -> AbstractAsyncContextManager[Phone]:
    from trueup_android._devices import connected

    return connected(run, device)


@hookimpl(optionalhook=True)
def trueup_device(config: Config) -> Connect | None:
    return _connect if config.platform == _PLATFORM else None


@hookimpl(optionalhook=True, trylast=True)  # it takes any command, so a plugin that knows the framework goes first
def trueup_launch(run: Run, phone: Phone) -> AbstractAsyncContextManager[Launch] | None:
    from trueup_android._launch import launched
    from trueup_android._phone import Android

    return launched(run, phone) if isinstance(phone, Android) and run.config.serve.cmd else None


@hookimpl
def trueup_critique(run: Run, capture: Capture) -> Critic | None:
    if run.config.platform != _PLATFORM:
        return None
    from trueup_android._audit import critique
    from trueup_android._tree import Tree

    return partial(critique, run, capture.live) if isinstance(capture.live, Tree) else None


@hookimpl
def trueup_doctor() -> Callable[[], Awaitable[list[Check]]]:
    return _examine


async def _examine() -> list[Check]:
    """Say where adb and the emulator are. A lack is no failure, and listing devices would start adb's server."""
    from trueup_android._adb import sdk_program

    found = [
        sdk_program(path) or f"no {path.partition('/')[2]}" for path in ("platform-tools/adb", "emulator/emulator")
    ]
    return [Check(name="android", ok=True, detail=", ".join(found))]
