"""Finds a browser and launches it."""

import asyncio
import os
import re
import shlex
import shutil
import sys
from collections.abc import AsyncIterator, Awaitable, Callable
from contextlib import asynccontextmanager, suppress
from functools import partial
from pathlib import Path
from typing import Any, TypeAlias

import anyio
from playwright.async_api import Browser, BrowserType, Error, Playwright, async_playwright

from trueup import TrueupError, closing, supervised
from trueup.internal import setting, switch
from trueup_web._util.tasks import heartbeat

_NAMES = ("chromium", "chromium-browser", "google-chrome", "google-chrome-stable", "chrome", "microsoft-edge")
_MAC_APPS = ("Google Chrome", "Chromium", "Microsoft Edge")
_UNWANTED = (
    # A full Chromium renders these for each context, which nearly doubles the cost of a capture.
    "SpareRendererForSitePerProcess",
    "WebUIOmniboxAimPopup",
    "WebUIOmniboxFullPopup",
    "WebUIOmniboxPopup",
    # Only the last --disable-features counts, so what matters in Playwright's is repeated.
    "AimEnabled",
    "AvoidCorsURLLoaderRestartOnRedirect",
    "AvoidUnnecessaryBeforeUnloadCheckSync",
    "DestroyProfileOnBrowserClose",
    "HttpsFirstBalancedModeAutoEnable",
    "HttpsUpgrades",
    "LensOverlay",
    "MediaRouter",
    "msForceBrowserSignIn",
    "NetworkTimeServiceQuerying",
    "OptimizationHints",
    "PaintHolding",
    "PreconnectToSearch",
    "ThirdPartyStoragePartitioning",
    "Translate",
)
# Only the last --blink-settings counts, so these replace Playwright's. The numbers are of Blink's enums.
_STILL_GIFS = "imageAnimationPolicy=2"
_MOUSE = "primaryHoverType=2,availableHoverTypes=2,primaryPointerType=4,availablePointerTypes=4"
_FINGER = "primaryHoverType=1,availableHoverTypes=1,primaryPointerType=2,availablePointerTypes=2"
_FLAGS = (
    "--disable-background-networking",
    "--disable-component-update",
    "--disable-domain-reliability",
    f"--disable-features={','.join(_UNWANTED)}",
    "--disable-quic",
    "--disable-sync",
    "--font-render-hinting=none",  # the headless shell would round the widths of letters, as no design tool does
    "--no-pings",
)
# What a browser needs to start, to find its fonts and to reach the network. It has no use for the user's tokens.
_INHERITED = re.compile(
    r"PATH|HOME|USER|LOGNAME|TE?MP(DIR)?|LANG(UAGE)?|TZ(DIR)?|(WAYLAND_)?DISPLAY|(?i:\w+_proxy)|CHROM(E|IUM)_(USER_)?FLAGS"
    r"|(LC|XDG|LD|DYLD|DBUS|FONTCONFIG|FREETYPE|SSL_CERT|NIX_LD|NIX_SSL|__CF)(_\w+)?"
)
# What Chromium says where a container or AppArmor denies it the namespaces that its sandbox is made of.
_NO_SANDBOX = re.compile(
    r"sandboxing failed|No usable sandbox|SUID sandbox|new namespace|sandbox/linux|zygote_host|sandbox init",
    re.IGNORECASE,
)
_PLAYWRIGHT = f"{shlex.quote(sys.executable)} -m playwright"
_DOWNLOAD = f"{_PLAYWRIGHT} install --only-shell chromium"
_DOWNLOAD_SECONDS = 600
_GRACE_SECONDS = 2
_DOWNLOADED = "Playwright's download"

_Start: TypeAlias = Callable[..., Awaitable[Browser]]


@asynccontextmanager
async def driving() -> AsyncIterator[Playwright]:
    """Start Playwright's driver. It closes its browsers on exit, even one still starting, and if trueup is killed."""
    playwright = await _driver()
    async with closing(playwright.stop):
        yield playwright


async def launch(
    kind: BrowserType, progress: Callable[[str], None], *, may_download: bool = True, has_touch: bool = False
) -> tuple[Browser, str]:
    """A running browser, and where it was found."""
    if kind.name != "chromium":
        return await _other(kind), _DOWNLOADED
    start = partial(_launch, kind, has_touch)
    return await _configured(start) or await _found(start, progress, may_download)


def cause(error: Error) -> str:
    """Playwright's message, without its logs, banners and stack."""
    text = error.message
    for start in ("Call log:", "Browser logs:", "\n    at ", "╔", "====="):
        text = text.partition(start)[0]
    return text.strip().rstrip(".:")[:1000]


async def _driver() -> Playwright:
    try:
        with anyio.CancelScope(shield=True):  # a driver that is half started cannot be stopped
            playwright = await async_playwright().start()
    except Exception as error:  # Playwright raises a bare Exception
        raise TrueupError(
            f"Playwright's driver did not start ({error}). `{_PLAYWRIGHT} --version` shows why. "
            "A minimal Linux may lack libatomic: on Debian and Ubuntu, run `sudo apt-get install libatomic1`."
        ) from None
    return playwright


async def _launch(kind: BrowserType, has_touch: bool, path: str | None = None, channel: str | None = None) -> Browser:
    env: dict[str, Any] = {name: value for name, value in os.environ.items() if _INHERITED.fullmatch(name)}
    flags = [*_FLAGS, f"--blink-settings={_STILL_GIFS},{_FINGER if has_touch else _MOUSE}"]
    start = partial(_started, kind, executable_path=path, channel=channel, args=flags, env=env)
    if os.geteuid() != 0:  # Chromium has no sandbox for root
        try:
            return await start(chromium_sandbox=True)
        except Error as error:
            if not _NO_SANDBOX.search(error.message):
                raise
    return await start(chromium_sandbox=False)


async def _started(kind: BrowserType, **options: Any) -> Browser:
    """Launch a browser. Cancelling waits a moment, as a driver that stops too early leaves a profile behind."""
    with anyio.CancelScope(shield=True) as scope:
        grace = asyncio.get_running_loop().call_later(_GRACE_SECONDS, setattr, scope, "shield", False)
        # Ctrl-C reaches the driver too. Left to handle it, the driver would quit under our clean-up.
        browser = await kind.launch(handle_sigint=False, timeout=60_000, **options)
        grace.cancel()
    return browser


async def _other(kind: BrowserType) -> Browser:
    """Launch Firefox or WebKit. Playwright drives only its own builds of these."""
    problem = "is not installed"
    try:
        if Path(kind.executable_path).exists():
            return await _started(kind)
    except Error as error:
        problem = f"did not start: {cause(error)}"
    raise TrueupError(f"The browser '{kind.name}' {problem}. Run `{_PLAYWRIGHT} install --with-deps {kind.name}`.")


async def _configured(start: _Start) -> tuple[Browser, str] | None:
    path, channel = setting("CHROME_EXECUTABLE"), setting("CHROME_CHANNEL")
    try:
        if path:
            return await start(path=shutil.which(path) or str(Path(path).expanduser())), path
        return (await start(channel=channel), f"channel {channel}") if channel else None
    except Error as error:
        name = "CHROME_EXECUTABLE" if path else "CHROME_CHANNEL"
        raise TrueupError(
            f"The browser '{path or channel}' did not start: {cause(error)}. "
            f"Correct or unset TRUEUP_{name} (or AGY_UI_{name})."
        ) from None


async def _found(start: _Start, progress: Callable[[str], None], may_download: bool) -> tuple[Browser, str]:
    notes = []
    for path in _installed():
        try:
            return await start(path=path), path
        except Error as error:
            notes.append(f"{path} did not start: {cause(error)}.")
    with suppress(Error):
        return await start(), _DOWNLOADED
    if switch("NO_BROWSER_AUTOINSTALL"):
        notes.append("None was downloaded, because TRUEUP_NO_BROWSER_AUTOINSTALL (or its AGY_UI_ twin) is set.")
    elif not may_download:
        notes.append("Otherwise the first run will try to download one.")
    elif failure := await _download(progress):
        notes.append(f"Playwright's download failed:\n{failure}")
    else:
        try:
            return await start(), _DOWNLOADED
        except Error as error:
            notes.append(f"Playwright's download did not start: {cause(error)}.")
    raise TrueupError("\n".join([_advice(), *notes]))


def _installed() -> list[str]:
    folders = (Path("/Applications"), Path.home() / "Applications")
    apps = [str(folder / f"{app}.app/Contents/MacOS/{app}") for folder in folders for app in _MAC_APPS]
    return [path for name in (*_NAMES, *apps) if (path := shutil.which(name))]


async def _download(progress: Callable[[str], None]) -> str | None:
    """Download Chromium. Returns what went wrong, if anything did."""
    progress("Downloading Chromium, once")
    async with heartbeat(progress, "Downloading Chromium"), supervised(_DOWNLOAD, Path("/")) as child:
        with anyio.move_on_after(_DOWNLOAD_SECONDS):
            return (child.output(6) or "It printed nothing.") if await child.wait() else None
    return f"It took over {_DOWNLOAD_SECONDS} s."


def _advice() -> str:
    commands = {
        "apt-get": "sudo apt-get install chromium",
        "dnf": "sudo dnf install chromium",
        "pacman": "sudo pacman -S chromium",
        "apk": "sudo apk add chromium",
        "brew": "brew install --cask google-chrome",
    }
    here = [f"`{command}`" for manager, command in commands.items() if shutil.which(manager)][:1]
    return (
        f"No browser could be started. Install Chromium with {' or '.join([*here, f'`{_DOWNLOAD} --with-deps`'])}, "
        "or set TRUEUP_CHROME_EXECUTABLE to a Chrome, Chromium or Edge."
    )
