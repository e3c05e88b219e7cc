"""An iOS simulator, driven by `xcrun simctl`."""

import subprocess
import tempfile
from collections.abc import Mapping
from pathlib import Path

import anyio
from attrs import evolve

from trueup import Capture, Run, Target, TrueupError
from trueup_flutter._schemes import app_for

# The size of body text in each of Dynamic Type's categories, in points.
_TEXT_SIZES = {
    "extra-small": 14,
    "small": 15,
    "medium": 16,
    "large": 17,
    "extra-large": 19,
    "extra-extra-large": 21,
    "extra-extra-extra-large": 23,
    "accessibility-medium": 28,
    "accessibility-large": 33,
    "accessibility-extra-large": 40,
    "accessibility-extra-extra-large": 47,
    "accessibility-extra-extra-extra-large": 53,
}
_STATUS_BAR = "--time 9:41 --dataNetwork wifi --wifiBars 3 --cellularBars 4 --batteryState charged --batteryLevel 100"
# The top of the safe area, by the screen's size in points. simctl does not tell it.
_TOPS = {(375, 812): 50, (414, 896): 48, (390, 844): 47, (428, 926): 47, (393, 852): 59, (430, 932): 59, (420, 912): 68}
# Where iOS remembers a yes to "Open in ...?". A key names who opened the link, here simctl, and then the scheme.
_APPROVALS = "com.apple.launchservices.schemeapproval"
_OPENER = "com.apple.CoreSimulator.CoreSimulatorBridge-->"


async def simctl(*arguments: str, seconds: float = 60) -> str:
    try:
        with anyio.fail_after(seconds):
            done = await anyio.run_process(["xcrun", "simctl", *arguments], stdin=subprocess.DEVNULL, check=False)
    except FileNotFoundError:
        raise TrueupError("The iOS Simulator needs macOS with Xcode, and there is no xcrun on PATH.") from None
    except TimeoutError:
        raise TrueupError(f"`simctl {arguments[0]}` did not end in {seconds:g} s. Restart the simulator.") from None
    if done.returncode:
        said = " ".join(done.stderr.decode(errors="replace").split())[:500]
        advice = " Install Xcode, and choose it with `xcode-select --switch`." * ("unable to find utility" in said)
        raise TrueupError(f"`simctl {arguments[0]}` failed: {said}{advice}")
    return done.stdout.decode(errors="replace").strip()


class Simulator:
    def __init__(self, udid: str, model: str, scale: float, data: Path | None, run: Run) -> None:
        self.id = udid
        self.name = f"{model} ({udid})"
        self.env: Mapping[str, str] = {}
        self._scale = scale
        self._data = data
        self._link = run.config.serve.link
        self._warn = run.warn

    async def _do(self, command: str, *arguments: str) -> str:
        try:
            return await simctl(command, self.id, *arguments)
        except TrueupError:
            if self.id in await simctl("list", "devices", "booted"):
                raise
        raise TrueupError(f"The simulator {self.name} was lost: it has been shut down. Run again, to boot it.")

    def settings_for(self, target: Target) -> Mapping[str, str]:
        wanted = {"status_bar": "fixed"}
        if target.color_scheme:
            wanted["appearance"] = "dark" if target.color_scheme == "dark" else "light"
        if scale := target.text_scale:
            wanted["content_size"] = min(_TEXT_SIZES, key=lambda name: abs(_TEXT_SIZES[name] / 17 - scale))
        scheme = _scheme_of(target.route.strip(), self._link)
        if scheme and self._data and (app := app_for(scheme, self._data)):
            wanted[_OPENER + scheme] = app
        return wanted

    async def _approved(self, key: str) -> str | None:
        """The app that a scheme is approved for, or an empty text. `None` if that cannot be known."""
        try:
            return await simctl("spawn", self.id, "defaults", "read", _APPROVALS, key)
        except TrueupError as error:
            if "does not exist" in str(error):
                return ""
            self._warn(f"iOS may ask before it opens a link. Confirm that once, in the Simulator. {error}")
            return None

    async def read(self, setting: str) -> str | None:
        if setting.startswith(_OPENER):
            return await self._approved(setting)
        if setting == "status_bar":  # under a heading and a rule. The user's own overrides hold it still already.
            return None if (await self._do("status_bar", "list")).splitlines()[2:] else "live"
        if (value := (await self._do("ui", setting)).lower()) in ("light", "dark", *_TEXT_SIZES):
            return value
        self._warn(f"The {setting} of {self.name} is '{value}', so it was not set. Use a later version of iOS.")
        return None

    async def write(self, setting: str, value: str) -> None:
        if setting == "status_bar":
            await self._do(setting, *(["clear"] if value == "live" else ["override", *_STATUS_BAR.split()]))
        elif not setting.startswith(_OPENER):
            await self._do("ui", setting, value)
        elif value:
            await self._do("spawn", "defaults", "write", _APPROVALS, setting, "-string", value)
        elif await self._approved(setting) != "":  # to delete what is not there fails
            await self._do("spawn", "defaults", "delete", _APPROVALS, setting)

    async def open(self, link: str) -> None:
        await self._do("openurl", link)

    async def picture(self) -> bytes:
        with tempfile.TemporaryDirectory(prefix="trueup-") as folder:
            file = Path(folder, "screen.png")
            await self._do("io", "screenshot", "--type=png", str(file))
            return file.read_bytes()

    async def describe(self, capture: Capture) -> Capture:
        head = capture.shot.read_bytes()[16:24]
        width, height = (round(int.from_bytes(side) / self._scale) for side in (head[:4], head[4:]))
        if capture.target.mask:
            self._warn(f"Target '{capture.target.name}': 'mask' has no effect on iOS, where nothing names elements.")
        top, bottom = _bars(width, height)
        masks = ((0, 0, width, top), (0, height - bottom, width, bottom))
        return evolve(capture, scale=self._scale, masks=tuple(mask for mask in masks if mask[3]))


def _scheme_of(route: str, base: str) -> str:
    """The URL scheme of the route's deep link. Empty for the first screen."""
    link = route if ":" in route.partition("/")[0] else base * bool(route.strip("/"))
    return link.partition(":")[0].lower()


def _bars(width: int, height: int) -> tuple[int, int]:
    """The heights of the status bar and of the home indicator."""
    if min(width, height) > 600:  # an iPad
        return 24, 20
    if max(width, height) < 2 * min(width, height):  # an iPhone with a button
        return 20 * (height > width), 0
    return (_TOPS.get((width, height), 62), 34) if height > width else (0, 21)
