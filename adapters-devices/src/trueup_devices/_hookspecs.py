"""The hooks that plugins for devices answer."""

from contextlib import AbstractAsyncContextManager
from typing import Protocol, cast

from trueup import Config, Run, hookspec
from trueup.internal import hooks_of
from trueup_devices._protocols import Connect, Launch, Phone


@hookspec(firstresult=True)
def trueup_device(config: Config) -> Connect | None:
    """Offer the devices of a platform. `None`: not a platform of yours.

    Such an app is served, captured and reloaded through the `Phone` and what `trueup_launch` yields.
    """


@hookspec(firstresult=True)
def trueup_launch(run: Run, phone: Phone) -> AbstractAsyncContextManager[Launch] | None:
    """Build the app in `run.folder`, yield once it runs on the device, and stop it on exit. `None`: not your app."""


class DeviceHooks(Protocol):
    """The same hooks as the caller sees them."""

    def trueup_device(self, *, config: Config) -> Connect | None: ...
    def trueup_launch(self, *, run: Run, phone: Phone) -> AbstractAsyncContextManager[Launch] | None: ...


def device_hooks(run: Run) -> DeviceHooks:
    return cast(DeviceHooks, hooks_of(run))
