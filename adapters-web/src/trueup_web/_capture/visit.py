"""Loads one page, brings it into a target's state, and waits until it has settled."""

import json
import math
import re
from collections.abc import Callable, Container, Sequence
from contextlib import suppress
from pathlib import Path
from typing import Any
from urllib.parse import urlsplit

import anyio
from attrs import evolve, field, frozen
from playwright.async_api import Error, Route

from trueup import Step, Target, TrueupError
from trueup.internal import Secrets
from trueup_web._browser.design_files import plain
from trueup_web._browser.launcher import cause
from trueup_web._browser.network import ASSETS, Network, origin_of
from trueup_web._browser.scripts import bundled
from trueup_web._browser.window import CALL, Window
from trueup_web._capture.error_pages import PageSignals, is_not_found, wrong_page_reason
from trueup_web._capture.failed_requests import is_needed
from trueup_web._capture.screenshot import mark_parts
from trueup_web._capture.steps import perform

_SCRIPT = Path(__file__).with_name("settle.js")
_LOAD_SECONDS = 60  # a dev server compiles a page when it is first asked for it
_BUILD_SECONDS = 300  # while scripts keep coming: Vite compiles a library's hundreds of modules one by one
# Seconds, after the last request, that a page gets to leave each state.
_PATIENCE = {"loading": math.inf, "blank": 5, "busy": 2, "still": 0}
_BUSY_LOOKS, _SLOW_SECONDS = 40, 20
"""A scripted animation advances by frames, and each check takes one. So a slow machine gets longer to draw 2 s."""
_NAVIGATED = ("Execution context was destroyed", "because of a navigation", "Cannot find context")
_UNREACHED = re.compile(r"CONNECTION_REFUSED|NAME_NOT_RESOLVED|UNKNOWN_HOST|ADDRESS_UNREACHABLE|Could not connect")
_REACHING = ("click", "hover", "focus", "fill", "press")  # the steps that scroll to their element
_MAX_ELEMENTS = 60_000
_TALLEST_WINDOW = 16_000
_LONGEST_REASON = 700


class _SilentHostError(Exception):
    """The page is held up by a host that does not answer."""


class WrongPageError(TrueupError):
    """The browser shows something, but not the page that was asked for."""


class NotFoundError(WrongPageError):
    """The app has no page at that route."""


class BlankError(WrongPageError):
    """It is the page that was asked for, and it shows nothing."""


@frozen(kw_only=True)
class SharedState:
    """What the visits of one run share."""

    warn: Callable[[str], None]
    clock: float | None
    """Milliseconds since 1970 at which pages' clocks start. `None`: the real clock."""
    has_login: bool
    secrets: Secrets = field(factory=Secrets.of_run)
    silent: set[str] = field(factory=set)
    """The origins that do not answer, so that only the first visit waits for them."""
    distrusted: Container[str] = ()
    """The origins whose certificates were refused."""


class Visit:
    def __init__(self, window: Window, name: str, owns: Callable[[str], bool], shared: SharedState) -> None:
        self.window = window
        self._page = window.page
        self._owns = owns
        self._shared = shared
        self._name = name
        self._blocked: set[str] = set()
        self.network = Network(window.page, window.listen, shared.distrusted)
        self.fault: str | None = None
        """Why the page is not in the target's state."""
        self.lack: str | None = None
        """Why some of the page's styles or data did not load, if so."""

    def warn(self, note: str) -> None:
        self._shared.warn(self.redacted(f"{self._name}: {note}"))

    def redacted(self, text: str) -> str:
        return self._shared.secrets.redacted(text)

    def brief(self, address: str, own: str) -> str:
        """An address without its query, and without its origin if that is the one of `own`."""
        return self.redacted(plain(address)).removeprefix(origin_of(own)).partition("?")[0][:200]

    @property
    def faults(self) -> tuple[str, ...]:
        """The page's errors and failed requests, without the times, ports and lines that change between loads."""
        errors = {re.sub(r"\d+", "N", self.redacted(error)[:200]) for error in self.network.errors}
        failed = {self.redacted(f"{url.hostname}{url.path}")[:200] for url in map(urlsplit, self.network.refused)}
        return (
            *(f"the page threw {json.dumps(error)}" for error in sorted(errors)),
            *(f"the request for {address} failed" for address in sorted(failed)),
        )

    async def show(self, url: str, target: Target, session: Sequence[Sequence[str]] = ()) -> None:
        secrets = self._shared.secrets
        local = [(name, secrets.filled(value)) for name, value in target.local_storage.items()]
        for pair in local:
            secrets.add_stored(*pair)
        await self._enter(url, target, {"clock": self._shared.clock, "local": local, "session": session})
        landed = self._page.url
        await self._dress(target, is_design=False)
        if target.pre_steps:
            await self._take_steps(target)
        await self._hold_still(url)
        if secrets.values:
            await self._call_everywhere("conceal", secrets.values)
        await self._examine(url, landed)
        await mark_parts(self._page, target, None if self.fault else self.warn)
        self._warn_of_missing_files(url)
        self.lack = self._lack(url)

    async def show_design(self, url: str, target: Target) -> None:
        await self._enter(url, target, {"clock": self._shared.clock, "local": [], "session": []})
        await self._dress(target, is_design=True)
        await self._hold_still(url)
        await mark_parts(self._page, target, None)
        self._warn_of_missing_files(url)

    async def log_in(self, url: str, steps: Sequence[Step]) -> None:
        """Take the login steps, with the real clock and randomness that protocols need. Other sites are allowed."""
        await self._enter(url, Target(), {"clock": None, "local": [], "session": []}, may_leave=True)
        await self._call("release")
        for step in steps:
            if step.action == "fill":
                self._shared.secrets.add(step.value)
            if fault := await self._take(step):
                raise TrueupError(self.redacted(f"{self._name}: {fault}. Correct 'login.steps'."))

    async def _enter(self, url: str, target: Target, given: dict[str, object], *, may_leave: bool = False) -> None:
        setup = json.dumps(given | {"origin": origin_of(url)})
        await self.window.start_with(f"({bundled(_SCRIPT)})().install({setup})")
        while True:
            await self._block_silent()
            await self._go(url)
            if not may_leave:
                self._check_place(url)
            try:
                state = await self._settle(may_restart=True)
                break
            except _SilentHostError:
                await self._page.goto("about:blank")  # an address that differs only after # would not be reloaded
        if await self._call("hurry"):
            state = await self._settle()
        if state == "busy":
            self.warn("the page keeps changing, so its captures may be unstable.")

    async def _go(self, url: str) -> None:
        try:
            await self._page.goto(url, wait_until="commit", timeout=_LOAD_SECONDS * 1000)
        except Error as error:
            if _UNREACHED.search(error.message):
                raise TrueupError(f"Nothing answers at {origin_of(url)}. Start the app, or correct that.") from None
            for origin in map(origin_of, (url, *self.network.refused)):  # it may have led on to another
                if origin in self._shared.distrusted:
                    advice = "Add its authority to this machine's, or serve the app on localhost."
                    raise TrueupError(f"The certificate of {origin} is not trusted. {advice}") from None
            if self.network.document and self.network.document.status >= 400:  # an error with no body
                raise TrueupError(f"{self._name}: {url} answered HTTP {self.network.document.status}.") from None
            raise

    def _check_place(self, url: str) -> None:
        if not self._owns(self._page.url):
            raise TrueupError(
                f"{self._name}: {url} led to {self._page.url.partition('?')[0]}, which is not this app. "
                "If that is a login page, set 'login' in the config."
            )

    async def _examine(self, url: str, landed: str) -> None:
        seen, document = await self._call("signals"), self.network.document
        if not seen:
            raise TrueupError(f"{self._name}: the page keeps loading others. Check it in a browser.")
        signals = PageSignals(
            asked=url,
            landed=landed,
            ended=self._page.url,
            status=document.status if document else 200,
            overlay=seen["overlay"],
            is_storybook_manager=seen["isStorybookManager"],
            headlines=seen["headlines"],
            asks_password=seen["asksPassword"],
            is_blank=seen["isBlank"] and not (seen["isColoured"] and not self.network.errors),
            errors=self.network.errors,
            has_login=self._shared.has_login,
        )
        if reason := wrong_page_reason(signals):
            is_blank = wrong_page_reason(evolve(signals, is_blank=False)) is None
            kind = NotFoundError if is_not_found(signals) else BlankError if is_blank else WrongPageError
            raise kind(self.redacted(f"{self._name}: {reason}")[:_LONGEST_REASON])

    async def _hold_still(self, url: str) -> None:
        self._check_place(url)
        is_drawing = any(await self._call_everywhere("freeze"))
        if any(await self._call_everywhere("stop")):
            await self._settle()
            await self._call_everywhere("freeze")
        if is_drawing:
            self.warn("a script keeps drawing on a canvas, so its captures may be unstable. If so, add a 'mask'.")

    def _warn_of_missing_files(self, url: str) -> None:
        for address, refusal in self.network.refused.items():
            if refusal.kind in ("stylesheet", "script", "font"):
                # What another host withholds, it withholds from every page. So that is said once.
                warn = self.warn if self._owns(address) else self._shared.warn
                warn(f"{self.brief(address, url)} did not load ({refusal.why}).")

    def _lack(self, url: str) -> str | None:
        for address, refusal in sorted(self.network.lacking.items()):
            if is_needed(address, refusal, self._owns):
                what = "stylesheet" if refusal.kind == "stylesheet" else "data at"
                return (
                    f"{self._name}: the {what} {self.brief(address, url)} did not load ({refusal.why}), so the page is "
                    "not scored. Correct that address, or start what serves it."
                )
        return None

    async def _block_silent(self) -> None:
        for origin in self._shared.silent - self._blocked:
            self._blocked.add(origin)
            await self._page.route(f"{origin}/**", _refuse_assets)

    async def _dress(self, target: Target, *, is_design: bool) -> None:
        """Set the theme and the direction, over those that the app set as it started. Then bring all into view."""
        if target.rtl:
            await self._call("mark", "html", "dir", "rtl")
        if target.theme and not await self._call("mark", target.theme_selector, target.theme_attr, target.theme):
            if is_design:  # its markup need not be the app's
                await self._call("mark", "html", target.theme_attr, target.theme)
            else:
                self.warn(f"the theme was not set, because nothing matches '{target.theme_selector}'.")
        if target.rtl or target.theme:
            await self._settle()
        if target.full_page:
            await self._unfold()
        if (target.full_page or target.element) and await self._call("scrollThrough"):
            await self._settle()
        if await self._call("isHovered"):  # the headless shell starts with a pointer in the corner
            await self._page.mouse.move(-1, -1)

    async def _unfold(self) -> None:
        """If a panel scrolls in place of the page, make the window tall enough for it."""
        if not (hidden := await self._call("panelOverflow")) or not (size := self._page.viewport_size):
            return
        await self.window.resize({**size, "height": min(size["height"] + hidden, _TALLEST_WINDOW)})
        await self._settle()
        if left := await self._call("panelOverflow"):
            if left >= hidden:  # the panel does not follow the window
                await self.window.resize(size)
                await self._settle()
            self.warn("a panel scrolls inside the page, and its picture does not show all of it.")

    async def _take_steps(self, target: Target) -> None:
        """Take the steps until one fails. Then undo the pointer and scrolling, unless a hover came last."""
        self.window.is_spoilt = True
        await self._call("release")
        for step in target.pre_steps:
            if step.action in _REACHING:
                await self._call("beginReach")
            fault = await self._take(step)
            await self._call("endReach")
            if fault:
                self.fault = self.redacted(f"{self._name}: {fault}. Correct its 'pre_steps'.")
                break
        pointed = [step.action for step in target.pre_steps if step.action in ("click", "hover")]
        if pointed[-1:] == ["hover"]:
            return
        if pointed:
            await self._page.mouse.move(-1, -1)
        if await self._call("scrollBack", target.full_page) or pointed:
            await self._settle()

    async def _take(self, step: Step) -> str | None:
        """Take one step and let the page settle. Returns what went wrong, if anything did."""
        await self._call("advance")
        fault = await perform(self._page, evolve(step, value=self._shared.secrets.filled(step.value)))
        await self._settle()
        return fault and f"the step '{' '.join(filter(None, [step.action, step.selector]))}' failed: {fault}"

    async def _settle(self, *, may_restart: bool = False) -> str:
        """Wait for the network, then for the DOM. Returns the state that the page was left in."""
        network = self.network
        began = anyio.current_time()
        with anyio.move_on_after(_LOAD_SECONDS) as scope:

            def prolong() -> None:
                scope.deadline = min(max(began, network.last_script) + _LOAD_SECONDS, began + _BUILD_SECONDS)

            started, calm_since, looks = -1, 0.0, 0
            while True:
                await self._await_requests(may_restart, prolong)
                if started != network.started:
                    started, calm_since, looks = network.started, anyio.current_time(), 0
                if (state := await self._state()) == "huge":
                    raise TrueupError(
                        f"{self._name} has over {_MAX_ELEMENTS:,} elements. Show less, such as one page of a list."
                    )
                if state == "blank" and anyio.current_time() - calm_since > 1:  # it may be waiting for a long timer
                    await self._call("release")
                looks += 1
                patience = _SLOW_SECONDS if state == "busy" and looks < _BUSY_LOOKS else _PATIENCE[state]
                if started == network.started and anyio.current_time() - calm_since >= patience:
                    return state
        held = next((f", and waits for {request.url.partition('?')[0][:200]}" for request in network.waiting()), "")
        seconds = anyio.current_time() - began
        raise TrueupError(f"{self._name} was still loading after {seconds:.0f} s{held}. Check it in a browser.")

    async def _await_requests(self, may_restart: bool, meanwhile: Callable[[], None]) -> None:
        given_up: set[str] = set()
        while any(origin_of(request.url) not in given_up for request in self.network.waiting()):
            given_up = {origin for origin in self.network.silent() if not self._owns(origin)}
            self._shared.silent.update(given_up)
            if may_restart and given_up - self._blocked:
                raise _SilentHostError
            await anyio.sleep(0.01)
            meanwhile()

    async def _state(self) -> str:
        with anyio.move_on_after(1):  # a page that is waiting for a stylesheet draws no frames
            return await self._call("state", _MAX_ELEMENTS) or "loading"
        return "loading"

    async def _call(self, name: str, *arguments: object) -> Any:
        """Call an action of settle.js. Returns `None` if the page navigated away meanwhile."""
        try:
            return await self._page.evaluate(CALL, [name, *arguments])
        except Error as error:
            if not any(words in cause(error) for words in _NAVIGATED):
                raise
        return None

    async def _call_everywhere(self, name: str, *arguments: object) -> list[Any]:
        answers = [await self._call(name, *arguments)]
        for frame in self._page.frames[1:]:
            with anyio.move_on_after(1), suppress(Error):  # one that never loaded cannot answer
                answers.append(await frame.evaluate(CALL, [name, *arguments]) if frame.url else None)
        return answers


async def _refuse_assets(route: Route) -> None:
    with suppress(Error):  # the page has closed
        await (route.abort("timedout") if route.request.resource_type in ASSETS else route.fallback())
