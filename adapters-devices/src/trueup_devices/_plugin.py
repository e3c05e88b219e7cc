"""Serves, captures and reloads the apps of each platform for which a plugin answers `trueup_device`."""

from collections.abc import Awaitable, Sequence
from contextlib import AbstractAsyncContextManager
from pathlib import Path

from trueup import Capture, Config, Run, Target, hookimpl
from trueup_devices._app import DeviceApp, on_devices
from trueup_devices._hookspecs import DeviceHooks, device_hooks, trueup_device, trueup_launch

__all__ = ["trueup_device", "trueup_launch"]


@hookimpl
def trueup_internal_on_device(hooks: DeviceHooks, config: Config) -> bool | None:
    return bool(hooks.trueup_device(config=config)) or None


@hookimpl
def trueup_internal_companions() -> list[str]:
    return ["match"]


@hookimpl(tryfirst=True)  # a platform that has devices is served on them, whoever else could serve it
def trueup_serve(run: Run) -> AbstractAsyncContextManager[DeviceApp] | None:
    connect = device_hooks(run).trueup_device(config=run.config)
    return on_devices(connect, run) if connect else None


@hookimpl(trylast=True)
def trueup_capture(app: object, target: Target, shot: Path) -> AbstractAsyncContextManager[Capture] | None:
    return app.capture(target, shot) if isinstance(app, DeviceApp) else None


@hookimpl(trylast=True)
def trueup_reload(app: object, paths: Sequence[str]) -> Awaitable[None] | None:
    return app.reload(paths) if isinstance(app, DeviceApp) else None
