"""An Android device, driven by adb."""

import re
from collections.abc import Awaitable, Iterator, Mapping, Sequence
from typing import TypeVar

from attrs import evolve

from trueup import Box, Capture, Run, Target, TrueupError
from trueup_android._adb import adb, shell, states, unusable
from trueup_android._tree import Tree, read_tree

_Said = TypeVar("_Said")
_DUMP = "/data/local/tmp/trueup.xml"
_DEMO = ("am", "broadcast", "-a", "com.android.systemui.demo", "-e", "command")
_FIXED_BAR = (
    "enter",
    "clock -e hhmm 0941",
    "battery -e level 100 -e plugged false",
    "network -e wifi show -e level 4",
    "notifications -e visible false",
)
# Android 11 to 13 write ITYPE_STATUS_BAR, and later ones statusBars.
_BAR = re.compile(
    r"type=(?:ITYPE_(?:STATUS|NAVIGATION|EXTRA_NAVIGATION)_BAR|statusBars|navigationBars),? "
    r"m?frame=\[(\d+),(\d+)\]\[(\d+),(\d+)\].*?visible=(true|false)",
    re.IGNORECASE,
)
_FOCUS = re.compile(r"mCurrentFocus=Window\{\w+ u\d+ ([^}]*)\}")
_COVERS = re.compile(r"NotificationShade$|StatusBar$|Application (Not Responding|Error): ")
# Before Android 10, the package installer asks for permissions. Xiaomi has a package of its own for that.
_ASKS_PERMISSION = re.compile(
    r"com\.(google\.)?android\.(permissioncontroller|packageinstaller)|com\.lbe\.security\.miui"
)
_PACKAGE = re.compile(r"\w+(\.\w+)+")
_USUAL_BARS = (24, 48)


class Android:
    def __init__(self, serial: str, name: str, run: Run) -> None:
        self.id = serial
        self.name = name
        self.env: Mapping[str, str] = {"ANDROID_SERIAL": serial}
        self._run = run
        self._app: str | None = None

    async def _unless_lost(self, asking: Awaitable[_Said]) -> _Said:
        try:
            return await asking
        except TrueupError:
            if (state := (await states()).get(self.id)) == "device":
                raise
        why = unusable(self.id, state) if state else f"adb no longer lists {self.id}. Connect it, and run again."
        raise TrueupError(f"The device {self.name} was lost: {why}")

    async def _shell(self, *commands: Sequence[str]) -> str:
        return await self._unless_lost(shell(self.id, *commands))

    async def wake(self) -> None:
        """Wake and unlock the device. A lock with a PIN stays."""
        await self._shell(["input", "keyevent", "KEYCODE_WAKEUP"], ["wm", "dismiss-keyguard"])

    async def go_home(self) -> None:
        await self._shell(["input", "keyevent", "KEYCODE_HOME"])

    async def _windows(self) -> str:
        """The window manager's dump. Before Android 10, the part on displays does not tell the focus."""
        displays = await self._shell(["dumpsys", "window", "displays"])
        return displays if "mCurrentFocus" in displays else await self._shell(["dumpsys", "window"])

    async def in_front(self) -> str | None:
        """The package of the window that has the focus, or the title of one of the system's."""
        return _focus_in(await self._windows())

    def _cover(self, front: str | None) -> str | None:
        """What hides the app, if anything does. The first package in front that is not the system's is the app."""
        if front and _COVERS.match(front):
            return f"'{front}' covers the app. Unlock or close it."
        if front and _ASKS_PERMISSION.fullmatch(front):
            grant = f"adb shell pm grant {self._app or 'PACKAGE'} PERMISSION"
            return f"a permission dialog covers the app. Answer it on the device, or run `{grant}` beforehand."
        if front and _PACKAGE.fullmatch(front):  # or it is a menu, or the like
            self._app = self._app or front
            if front != self._app:
                return f"{front} is in front, and not {self._app}. If the app has crashed, see `adb logcat -b crash`."
        return None

    def settings_for(self, target: Target) -> Mapping[str, str]:
        wanted = {"global sysui_demo_allowed": "1", "demo": "on"}
        if target.color_scheme:
            wanted["night"] = "yes" if target.color_scheme == "dark" else "no"
        if target.text_scale:
            wanted["system font_scale"] = f"{target.text_scale:g}"
        return wanted

    async def read(self, setting: str) -> str | None:
        if setting == "demo":
            return "on" if await self.read("global sysui_tuner_demo_on") == "1" else "off"
        if setting != "night":
            return await self._shell(["settings", "get", *setting.split()])
        if mode := re.search(r"Night mode: (?!unknown)(\w+)", await self._shell(["cmd", "uimode", "night"])):
            return mode[1]
        self._run.warn(
            f"{self.name} does not tell its night mode, so 'color_scheme' was not set. Use Android 10 or later."
        )
        return None

    async def write(self, setting: str, value: str) -> None:
        if setting == "demo":
            await self._shell(*([*_DEMO, *command.split()] for command in (_FIXED_BAR if value == "on" else ["exit"])))
        elif setting == "night":
            await self._shell(["cmd", "uimode", "night", value])
        elif value != "null":
            await self._shell(["settings", "put", *setting.split(), value])
        else:  # the system goes on using a font scale that is only deleted
            usual = [["settings", "put", *setting.split(), "1.0"]] * setting.endswith("font_scale")
            await self._shell(*usual, ["settings", "delete", *setting.split()])

    async def open(self, link: str) -> None:
        """Open a link in the app under test, by name, or a browser or a chooser might take it."""
        if not self._app and (cover := self._cover(await self.in_front())):
            raise TrueupError(f"{link} was not opened: {cover}")
        package = [self._app] if self._app else []
        advice = f"No screen of {self._app or 'the app'} opens {link}. Add an intent filter for it to the manifest."
        try:
            said = await shell(self.id, ["am", "start", "-W", "-a", "android.intent.action.VIEW", "-d", link, *package])
        except TrueupError as error:
            await self._shell(["true"])
            raise TrueupError(f"{advice} {error}") from None
        if "Status: " not in said:  # before Android 14, it says so on standard error and exits with 0
            raise TrueupError(advice)

    async def picture(self) -> bytes:
        return await self._unless_lost(self._screencap())

    async def _screencap(self) -> bytes:
        said = await adb("-s", self.id, "exec-out", "screencap", "-p")
        # A device with several displays prints a warning first.
        if (start := said.find(b"\x89PNG\r\n\x1a\n")) < 0 or b"IEND" not in said[-12:]:
            raise TrueupError(f"{self.name} gave no screenshot. Unlock it, and turn off FLAG_SECURE in debug builds.")
        return said[start:]

    async def describe(self, capture: Capture) -> Capture:
        # An override comes after the physical density.
        densities = re.findall(r"density: (\d+)", await self._shell(["wm", "density"]))
        scale = int(densities[-1]) / 160 if densities else 1
        head = capture.shot.read_bytes()[16:24]
        size = (int.from_bytes(head[:4]) / scale, int.from_bytes(head[4:]) / scale)
        windows = await self._windows()
        capture = evolve(capture, scale=scale, masks=tuple(dict.fromkeys(_bars(windows, scale, *size))))
        if cover := self._cover(_focus_in(windows)):
            return evolve(capture, fault=f"Target '{capture.target.name}': {cover}")
        if not (tree := await self._tree(capture.target, scale)):
            return capture
        return evolve(capture, live=tree, names=tree.names, masks=(*capture.masks, *self._masked(capture.target, tree)))

    async def _tree(self, target: Target, scale: float) -> Tree | None:
        """Read the screen. uiautomator exits with 0 on failure, so only its file counts. Flutter may need a retry."""
        tree = None
        for _ in range(2):
            try:
                said = await self._shell(["uiautomator", "dump", _DUMP], ["cat", _DUMP], ["rm", _DUMP])
            except TrueupError:
                await self._shell(["true"])
                continue
            if (tree := read_tree(said, scale)) and tree.names:
                break
        if not tree:
            self._run.warn(
                f"Target '{target.name}': uiautomator could not read the screen, so elements are neither named nor "
                "checked. It needs a screen that rests, and no other test tool running."
            )
        return tree

    def _masked(self, target: Target, tree: Tree) -> Iterator[Box]:
        for name in target.mask:
            if not (boxes := [node.box for node in tree.nodes if node.is_called(name)]):
                self._run.warn(f"Target '{target.name}': no element has the id or the text of the mask '{name}'.")
            yield from boxes


def _focus_in(windows: str) -> str | None:
    return found[1].partition("/")[0] if (found := _FOCUS.search(windows)) else None


def _bars(windows: str, scale: float, width: float, height: float) -> Iterator[Box]:
    """The boxes of the first display's system bars. Before Android 11 they are not listed, so they are guessed."""
    found = _BAR.findall(windows)
    if not found:
        yield from ((0, 0, width, _USUAL_BARS[0]), (0, height - _USUAL_BARS[1], width, _USUAL_BARS[1]))
    for *edges, is_shown in found:
        left, top, right, bottom = (int(edge) / scale for edge in edges)
        if is_shown == "true" and left < right <= width and top < bottom <= height:
            yield left, top, right - left, bottom - top
