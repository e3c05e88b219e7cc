"""`xcrun simctl`."""

import json
import sys
from pathlib import Path

from stand_ins.world import World

SIZES = {"medium": 16 / 17, "large": 1, "extra-large": 19 / 17, "extra-extra-extra-large": 23 / 17}
OVERRIDES = {
    "--time": {"9:41"},
    "--dataNetwork": {"wifi", "lte", "5g"},
    "--wifiBars": set("0123"),
    "--cellularBars": set("01234"),
    "--batteryState": {"charging", "charged", "discharging"},
    "--batteryLevel": set(map(str, range(101))),
}
APPROVALS = "com.apple.launchservices.schemeapproval"
world = World()


def fail(code, message):
    print(message, file=sys.stderr)
    sys.exit(code)


def listing(only_booted):
    with world.devices() as devices:
        found = {udid: device for udid, device in devices.items() if device["kind"] == "ios"}
    runtimes = {"com.apple.CoreSimulator.SimRuntime.watchOS-11-0": [{"udid": "W", "name": "Watch", "state": "Booted"}]}
    runtimes["com.apple.CoreSimulator.SimRuntime.iOS-26-5"] = []
    for udid, each in found.items():
        entry = {"udid": udid, "name": each["name"], "isAvailable": True, "dataPath": str(world.data_of(udid))}
        entry["deviceTypeIdentifier"] = f"com.apple.CoreSimulator.SimDeviceType.{each['name'].replace(' ', '-')}"
        entry["state"] = "Booted" if each["state"] == "on" else "Shutdown"
        if each["state"] == "on" or not only_booted:
            runtimes.setdefault(f"com.apple.CoreSimulator.SimRuntime.{each['runtime']}", []).append(entry)
    return runtimes


def defaults(udid, stored, verb, key, value):
    match verb, value:
        case "write", ["-string", text]:
            world.change(udid, settings=stored | {key: text})
        case "read", [] if key in stored:
            print(stored[key])
        case "read", []:
            fail(
                1,
                f"defaults[7:8] \nThe domain/default pair of ({APPROVALS}, {key}) does not exist",
            )
        case "delete", [] if key in stored:
            world.change(udid, settings={name: text for name, text in stored.items() if name != key})
        case _:
            fail(1, f"Domain ({APPROVALS}) not found.\nDefaults have not been changed.")


def on_booted(udid, device, words):
    match words:
        case ["shutdown"]:
            world.change(udid, state="off", app=None)
        case ["getenv", "SIMULATOR_MAINSCREEN_SCALE"]:
            print(f"{device['screen'][2]:f}")
        case ["io", "screenshot", "--type=png", file]:
            Path(file).write_bytes(world.picture(udid))
            print(f"Wrote screenshot to: {file}", file=sys.stderr)
        case ["ui", "appearance"]:
            print(device["dark"])
        case ["ui", "appearance", "light" | "dark" as value]:
            world.change(udid, dark=value)
        case ["ui", "content_size"]:
            print(next(name for name, size in SIZES.items() if size == device["text"]))
        case ["ui", "content_size", name] if name in SIZES:
            world.change(udid, text=SIZES[name])
        case ["status_bar", "list"]:
            print("Current Status Bar Overrides:\n=============================" + "\nTime: 9:41" * device["fixed_bar"])
        case ["status_bar", "clear"]:
            world.change(udid, fixed_bar=False)
        case ["status_bar", "override", *flags] if flags:
            assert all(value in OVERRIDES[flag] for flag, value in zip(flags[::2], flags[1::2], strict=True))
            world.change(udid, fixed_bar=True)
        case ["openurl", link] if link.startswith("ticket://"):
            # Unless it is approved, it asks "Open in ticket?", and still exits with 0.
            if device["settings"].get("com.apple.CoreSimulator.CoreSimulatorBridge-->ticket") == "com.example.ticket":
                world.change(udid, route=link)
        case ["spawn", "defaults", verb, domain, key, *value] if domain == APPROVALS:
            defaults(udid, device["settings"], verb, key, value)
        case ["openurl", link]:
            fail(194, f"An error was encountered processing the command: Simulator device failed to open {link}.")
        case _:
            fail(117, f"Usage: simctl {words[0]} <device> ...")


def main():
    world.note("xcrun", *sys.argv[1:])
    match sys.argv[1:]:
        case ["simctl", "list", "devices", "available", "--json"]:
            print(json.dumps({"devices": listing(False)}, indent=2, separators=(",", " : ")).replace("/", "\\/"))
        case ["simctl", "list", "devices", "booted"]:
            rows = [device for devices in listing(True).values() for device in devices]
            print("== Devices ==", *(f"    {row['name']} ({row['udid']}) (Booted)" for row in rows), sep="\n")
        case ["simctl", command, udid, *rest]:
            if not (device := world.device(udid)):
                fail(148, f"Invalid device: {udid}")
            if [command, *rest] == ["bootstatus", "-b"]:
                world.change(udid, state="on")
            elif device["state"] != "on":
                fail(149, "Unable to lookup in current state: Shutdown")
            else:
                on_booted(udid, device, [command, *rest])
        case _:
            fail(72, "xcrun: error: unable to find utility, not a developer tool or in PATH")
