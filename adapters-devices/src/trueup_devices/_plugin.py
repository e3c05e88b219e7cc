"""The serve, capture and reload hooks for a plugin that answers `trueup_device` alone."""

from collections.abc import Awaitable, Sequence
from contextlib import AbstractAsyncContextManager
from pathlib import Path

from trueup import Capture, Run, Target, hookimpl
from trueup.internal import KilledRuns, hooks_of
from trueup_devices import _killed_runs
from trueup_devices._app import DeviceApp, on_devices
from trueup_devices.internal import DeviceAdapter


@hookimpl
def trueup_internal_killed_runs() -> KilledRuns:
    return _killed_runs


@hookimpl(tryfirst=True)  # a platform that has devices is served on them, whoever else could serve it
def trueup_serve(run: Run) -> AbstractAsyncContextManager[DeviceApp] | None:
    connect = hooks_of(run).trueup_device(config=run.config)
    return on_devices(connect, run) if connect and not isinstance(connect, DeviceAdapter) else None


@hookimpl(trylast=True)
def trueup_capture(app: object, target: Target, shot: Path) -> AbstractAsyncContextManager[Capture] | None:
    return app.capture(target, shot) if isinstance(app, DeviceApp) else None


@hookimpl(trylast=True)
def trueup_reload(app: object, paths: Sequence[str]) -> Awaitable[None] | None:
    return app.reload(paths) if isinstance(app, DeviceApp) else None
