"""What plugins supply to run an app on a device. One drives the device, and another builds the app."""

from collections.abc import Callable, Mapping, Sequence
from contextlib import AbstractAsyncContextManager
from typing import Protocol, TypeAlias

from trueup import Capture, Device, Run, Target


class Phone(Protocol):
    """A simulator, an emulator or a real device that has booted. Once it is lost, each method raises `TrueupError`."""

    id: str
    """What build tools call it."""
    name: str
    """The same after a reboot, and no other device's."""
    env: Mapping[str, str]
    """Variables that aim a command at it."""

    def settings_for(self, target: Target) -> Mapping[str, str]:
        """The settings that the target needs, by names of your own. They are changed, and put back, for you."""

    async def read(self, setting: str) -> str | None:
        """A value that `write` takes. `None`: it is not to be changed."""

    async def write(self, setting: str, value: str) -> None: ...

    async def open(self, link: str) -> None: ...

    async def picture(self) -> bytes:
        """The screen as a PNG: the same bytes for as long as it looks the same."""

    async def describe(self, capture: Capture) -> Capture:
        """The capture of a settled screen, with its scale, its masks and whatever else you know."""


class Launch(Protocol):
    """An app that is running on a `Phone`."""

    async def reload(self, paths: Sequence[str]) -> bool:
        """Bring in the edits to `paths`. Returns whether a restart could show more of them."""

    async def restart(self) -> None:
        """Start it afresh, on its first screen."""


Connect: TypeAlias = Callable[[Run, Device | None], AbstractAsyncContextManager[Phone]]
"""Finds the device, or with `None` the obvious one. It boots one that is off, and stops only that on exit."""
