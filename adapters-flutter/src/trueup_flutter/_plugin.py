"""The hooks. Every command loads this module, so the rest is imported on use."""

import sys
from collections.abc import Awaitable, Callable
from contextlib import AbstractAsyncContextManager
from pathlib import Path

from attrs import evolve

from trueup import Check, Config, Device, Run, Stack, Target, hookimpl
from trueup_devices import Connect, Launch, Phone

_PLATFORMS = ("ios-sim", "android-emu")


@hookimpl
def trueup_stack(project: Path) -> Stack | None:
    from trueup_flutter._project import recognise

    return recognise(project, has_simulator=sys.platform == "darwin")


@hookimpl
def trueup_target(config: Config, target: Target) -> Target | None:
    """A target that names no device is on the one that `flutter run -d` names."""
    if config.platform not in _PLATFORMS or target.device or target.flow:
        return None
    from trueup_flutter._command import device_in

    return evolve(target, device=device) if (device := device_in(config.serve.cmd)) else None


def _connect(run: Run, device: Device | None) -> AbstractAsyncContextManager[Phone]:
    from trueup_flutter._simulators import connected

    return connected(run, device)


@hookimpl(optionalhook=True)
def trueup_device(config: Config) -> Connect | None:
    return _connect if config.platform == "ios-sim" else None


@hookimpl(optionalhook=True)
def trueup_launch(run: Run, phone: Phone) -> AbstractAsyncContextManager[Launch] | None:
    from trueup_flutter._command import is_ours
    from trueup_flutter._launch import launched

    return launched(run, phone) if is_ours(run) else None


@hookimpl
def trueup_doctor() -> Callable[[], Awaitable[list[Check]]]:
    from trueup_flutter._doctor import examine

    return examine
