"""Finds the device that a config means, or starts its AVD, and waits until it has booted."""

import os
import re
import shlex
import sys
from collections.abc import AsyncIterator
from contextlib import AsyncExitStack, asynccontextmanager, suppress
from functools import partial
from pathlib import Path

import anyio
from attrs import frozen

from trueup import Child, Device, Run, TrueupError, closing, supervised
from trueup_android._adb import adb, output_of, remote_host, sdk_program, shell, states, unusable
from trueup_android._phone import Android

_EMULATOR = "emulator/emulator"
_NAMELESS_SECONDS = 30


@frozen(kw_only=True)
class _Online:
    serial: str
    avd: str
    model: str
    has_booted: bool

    @property
    def name(self) -> str:
        """A name that lasts. An emulator's serial is only the port that it got this time."""
        return self.avd or f"{self.model} ({self.serial})"


async def _online(listed: dict[str, str]) -> list[_Online]:
    found = []
    for serial in [serial for serial, state in listed.items() if state == "device"]:
        with suppress(TrueupError):  # it has just gone, or hangs
            told = dict(re.findall(r"^\[(.+?)\]: \[(.*)\]\s*$", await shell(serial, ["getprop"], seconds=15), re.M))
            avd = told.get("ro.boot.qemu.avd_name") or told.get("ro.kernel.qemu.avd_name", "")
            booted = told.get("sys.boot_completed") == "1"
            found.append(_Online(serial=serial, avd=avd, model=told.get("ro.product.model", ""), has_booted=booted))
    return found


def _plain(name: str) -> str:
    """A name normalised for comparing, as Android Studio shows the AVD `Pixel_8` as `Pixel 8`."""
    return re.sub(r"[\s_]+", " ", name).strip().casefold()


def _pick(online: list[_Online], wanted: str | None) -> _Online | None:
    if wanted:
        exact = [other for other in online if _plain(wanted) in map(_plain, (other.serial, other.avd, other.model))]
        # As `flutter run -d emulator` does. A start that ends in a digit may be another device's whole name.
        is_start = not wanted[-1].isdigit()
        online = exact or [other for other in online if is_start and other.serial.startswith(wanted)]
    if len(online) > 1:
        names = ", ".join(f"{other.serial} ({other.avd or other.model})" for other in online)
        raise TrueupError(f"Several devices are connected: {names}. Name one under 'devices', or in ANDROID_SERIAL.")
    return next(iter(online), None)


async def _running(run: Run, wanted: str | None) -> _Online | None:
    """The wanted device, if it is running. It waits for a starting emulator, which cannot yet say what it is."""
    deadline = anyio.current_time() + min(_NAMELESS_SECONDS, run.config.serve.ready_timeout)
    while True:
        listed = await states()
        if found := _pick(await _online(listed), wanted):
            return found
        stuck = {serial: state for serial, state in listed.items() if state != "device"}
        is_starting = any(serial.startswith("emulator-") and state == "offline" for serial, state in stuck.items())
        if not is_starting or anyio.current_time() > deadline:
            break
        await anyio.sleep(0.25)
    if blamed := [unusable(*item) for item in stuck.items() if wanted in (None, item[0])]:
        raise TrueupError(f"The device {' '.join(blamed)}")
    return None


async def _avd_for(wanted: str | None) -> str:
    lack = f"There is no device '{wanted}'." if wanted else "No Android device is connected."
    listed = await states()
    if others := [f"{attempt.serial} ({attempt.avd or attempt.model})" for attempt in await _online(listed)]:
        lack += f" Connected: {', '.join(others)}."
    lack += "".join(f" {unusable(*item)}" for item in listed.items() if item[1] != "device")
    if host := remote_host():
        raise TrueupError(f"{lack} The adb server is on {host}, so start the emulator there.")
    if not sdk_program(_EMULATOR):
        raise TrueupError(f"{lack} Connect it, or install the Android SDK's emulator and set ANDROID_HOME.")
    # Some versions log among the names.
    avds = re.findall(r"^([\w.-]+)\r?$", (await output_of(_EMULATOR, "-list-avds")).decode(errors="replace"), re.M)
    if len(chosen := [avd for avd in avds if not wanted or _plain(avd) == _plain(wanted)]) == 1:
        return str(chosen[0])
    advice = f"Name one of these AVDs under 'devices': {', '.join(avds)}." if avds else "Create an AVD, or connect one."
    raise TrueupError(f"{lack} {advice}")


async def _start(avd: str, stack: AsyncExitStack) -> Child:
    """Start an emulator that saves no snapshot, so that its next quick boot is as it would have been."""
    argv = [sdk_program(_EMULATOR) or "", "-avd", avd, "-no-snapshot-save", "-no-boot-anim", "-no-audio"]
    if sys.platform == "linux" and not (os.environ.get("DISPLAY") or os.environ.get("WAYLAND_DISPLAY")):
        argv.append("-no-window")
    return await stack.enter_async_context(supervised(f"exec {shlex.join(argv)}", Path.home()))


async def _booted(run: Run, wanted: str, emulator: Child | None) -> _Online:
    with anyio.move_on_after(seconds := run.config.serve.ready_timeout):
        while not ((found := _pick(await _online(await states()), wanted)) and found.has_booted):
            if emulator and emulator.has_ended:
                await emulator.wait()
                raise TrueupError(f"The emulator quit before {wanted} had booted. It said:\n{emulator.output()}")
            await anyio.sleep(0.25)
        return found
    raise TrueupError(f"{wanted} did not boot in {seconds:g} s. Start it yourself, or raise serve.ready_timeout.")


async def _stop(serial: str, emulator: Child) -> None:
    """Stop an emulator by its console, which lets it close its disks. If that fails, its process is ended."""
    if not emulator.has_ended:
        with suppress(TrueupError):
            await adb("-s", serial, "emu", "kill", seconds=5)
            await emulator.wait()


@asynccontextmanager
async def connected(run: Run, device: Device | None) -> AsyncIterator[Android]:
    wanted = (device.udid or device.name) if device else os.environ.get("ANDROID_SERIAL") or None
    async with AsyncExitStack() as stack:
        if not (found := await _running(run, wanted)):
            run.progress(f"Starting the emulator {(avd := await _avd_for(wanted))}")
            found = await _booted(run, avd, emulator := await _start(avd, stack))
            await stack.enter_async_context(closing(partial(_stop, found.serial, emulator), 30))
        elif not found.has_booted:
            run.progress(f"Waiting for {found.name} to boot")
            found = await _booted(run, found.serial, None)
        phone = Android(found.serial, found.name, run)
        await phone.wake()
        yield phone
