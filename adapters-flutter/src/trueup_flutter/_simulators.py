"""Finds the simulator that a config means, and boots it."""

import json
import re
from collections.abc import AsyncIterator
from contextlib import AsyncExitStack, asynccontextmanager, suppress
from functools import partial
from pathlib import Path

from attrs import frozen

from trueup import Device, Run, TrueupError, closing
from trueup_flutter._simctl import Simulator, simctl


@frozen(kw_only=True)
class Listed:
    udid: str
    name: str
    version: tuple[int, ...]
    is_on: bool
    data: Path | None
    """The folder that is its disk."""


async def simulators() -> list[Listed]:
    """The iOS simulators: those that are on first, then by the newest system."""
    text = await simctl("list", "devices", "available", "--json")
    try:
        found = [
            Listed(
                udid=device["udid"],
                name=device["name"],
                version=tuple(map(int, re.findall(r"\d+", runtime))),
                is_on=device["state"] in ("Booted", "Booting"),
                data=Path(device["dataPath"]) if "dataPath" in device else None,
            )
            for runtime, devices in json.loads(text)["devices"].items()
            for device in devices
            if ".iOS-" in runtime
        ]
    except (ValueError, KeyError, TypeError):
        raise TrueupError(f"`simctl list` printed no list of devices, but: {text[:300]}\nUpdate Xcode.") from None
    return sorted(found, key=lambda listed: (listed.is_on, listed.version), reverse=True)


def _choose(known: list[Listed], device: Device | None) -> Listed:
    if not known:
        raise TrueupError("There is no iOS simulator. Run `xcodebuild -downloadPlatform iOS`.")
    if device is None:
        if len(on := [listed for listed in known if listed.is_on]) > 1:
            names = ", ".join(f"{listed.name} ({listed.udid})" for listed in on)
            raise TrueupError(f"Several simulators are on: {names}. Name one under 'devices'.")
        return next((listed for listed in known if listed.is_on or listed.name.startswith("iPhone")), known[0])
    wanted = (device.udid or device.name or "").strip().casefold()
    exact = [listed for listed in known if wanted in (listed.udid.casefold(), listed.name.casefold())]
    # As `flutter run -d` takes the start of a name or an id.
    near = [
        listed for listed in known if any(name.casefold().startswith(wanted) for name in (listed.udid, listed.name))
    ]
    if chosen := exact or [listed for listed in near if listed.is_on and not device.udid and not wanted[-1:].isdigit()]:
        return chosen[0]
    names = ", ".join(sorted({listed.name for listed in known}))
    raise TrueupError(f"There is no simulator '{device.udid or device.name}'. Use one of: {names}.")


@asynccontextmanager
async def connected(run: Run, device: Device | None) -> AsyncIterator[Simulator]:
    chosen = _choose(await simulators(), device)
    async with AsyncExitStack() as stack:
        if not chosen.is_on:
            run.progress(f"Booting {chosen.name}")
            await stack.enter_async_context(closing(partial(_shut_down, chosen.udid), 60))
        await simctl("bootstatus", chosen.udid, "-b", seconds=run.config.serve.ready_timeout)
        try:
            scale = float(await simctl("getenv", chosen.udid, "SIMULATOR_MAINSCREEN_SCALE"))
        except ValueError:
            raise TrueupError(f"{chosen.name} does not tell the scale of its screen. Restart it.") from None
        yield Simulator(chosen.udid, chosen.name, scale, chosen.data, run)


async def _shut_down(udid: str) -> None:
    with suppress(TrueupError):  # somebody already has
        await simctl("shutdown", udid)
