"""Takes a flow's transitions in the browser, and checks its states."""

import re
from collections.abc import AsyncIterator, Awaitable, Callable, Iterator
from contextlib import asynccontextmanager, suppress
from datetime import UTC, datetime
from pathlib import Path

import anyio
from attrs import define, evolve, field, frozen
from playwright.async_api import Error, Locator, Page, expect

from trueup import Config, Device, Login, Run, TrueupError
from trueup_journeys._formats.flows import action_words, assertion_words, quoted
from trueup_journeys._formats.records import VIEWPORTS, shortest_paths
from trueup_journeys._formats.validators import Json
from trueup_web.internal import Tab, WebApp, brought_into_view, load_script

SECONDS = 90
ACTION_MS, _ASSERTION_MS = 3000, 2000
_USUAL_TIME = datetime(2026, 1, 1, 12, tzinfo=UTC)
_HINDRANCES = (
    (r"(<[^\n]*?>)[^\n]* intercepts pointer events", "it is covered by {}"),
    (r"strict mode violation.* resolved to (\d+) elements", "{} elements match"),
    (r"element is (not visible|not enabled|not editable|not stable|outside of the viewport)", "it is {}"),
    (r"Actual value: (?!None|<element|hidden|visible)(\S[^\n]*)", "it is {}"),
)
_LEAVES = {"writes": "effects: writes"}


class _FailureError(Exception):
    def __init__(self, words: str, locator: Json | None = None) -> None:
        super().__init__(words)
        self.locator = locator


@frozen(kw_only=True)
class Sight:
    """The outcome of one step of a flow: its state was reached, or with `failure` it was not."""

    state: str
    transition: str | None
    failure: str | None = None
    picture: bytes | None = None
    scrolled_to: str | None = None
    """The name of an asserted element that the state's own picture does not show, and this one does."""


def clock_of(flow: Json, config: Config) -> datetime | None:
    """A flow's fixed time, so that pictures compare. `None` for the real time, which a login's tokens need."""
    if config.clock == "live" or (config.clock == "today" and flow["profile"] != "anonymous"):
        return None
    return _USUAL_TIME if config.clock == "today" else datetime.fromisoformat(config.clock).astimezone(UTC)


def locate(page: Page, locator: Json, *, hidden: bool = False) -> Locator:
    if locator["role"] == "text":
        return page.get_by_text(locator["name"], exact=locator.get("exact", True))
    if locator["role"] == "listitem":  # it takes no name from its words
        words = r"\s+".join(map(re.escape, locator["name"].split()))
        text = re.compile(rf"^\s*{words}\s*$") if locator.get("exact", True) else locator["name"]
        return page.get_by_role("listitem", include_hidden=hidden).filter(has_text=text)
    return page.get_by_role(
        locator["role"], name=locator["name"], exact=locator.get("exact", True), include_hidden=hidden
    )


@asynccontextmanager
async def tab_for(flow: Json, run: Run, app: WebApp, screen: Device) -> AsyncIterator[Tab]:
    is_logged_in = flow["profile"] == "logged-in"
    if is_logged_in and run.config.login == Login():
        raise TrueupError(f"The flow '{flow['id']}' is logged-in, and the config has no 'login'. Add one.")
    clock, allow = clock_of(flow, run.config), [*flow.get("allow", ()), flow["effects"]]
    async with Tab.open(app, screen, logged_in=is_logged_in, clock=clock, allow=allow) as tab:
        yield tab


def screen_of(viewport: str) -> Device:
    return Device(width=VIEWPORTS[viewport]["width"], height=VIEWPORTS[viewport]["height"])


def _routes(flow: Json) -> Iterator[list[Json]]:
    """The shortest path to each transition, except those that lie on the path to another."""
    paths = shortest_paths(flow, flow["initial"])
    passed = {edge["id"] for transition in flow["transitions"] for edge in paths[transition["from"]]}
    yield from [[*paths[edge["from"]], edge] for edge in flow["transitions"] if edge["id"] not in passed] or [[]]


@define(kw_only=True)
class Walk:
    flow: Json
    run: Run
    app: WebApp
    screen: Device
    is_thorough: bool = False
    """Whether to take pictures, and to go on after a failure."""
    on_open: Callable[[Tab], object] = lambda tab: None
    on_leave: Callable[[Tab], Awaitable[None]] | None = None
    sights: list[Sight] = field(factory=list)
    browser_version: str = "unknown"
    _next: Sight = field(init=False)

    @property
    def failures(self) -> list[Sight]:
        return [sight for sight in self.sights if sight.failure]

    async def take(self, seconds: float = SECONDS) -> None:
        self._next = Sight(state=self.flow["initial"], transition=None)
        with anyio.move_on_after(seconds) as limit:
            for route in _routes(self.flow):
                broken = {failure.transition for failure in self.failures}
                if None in broken or (broken and not self.is_thorough):
                    break
                if broken.isdisjoint(edge["id"] for edge in route):
                    await self._follow(route)
        if limit.cancelled_caught:
            self.sights.append(evolve(self._next, failure=f"the flow took over {seconds:g} s"))

    async def _follow(self, route: list[Json]) -> None:
        self._next = Sight(state=self.flow["initial"], transition=None)
        async with tab_for(self.flow, self.run, self.app, self.screen) as tab:
            if browser := tab.page.context.browser:
                self.browser_version = browser.version
            self.on_open(tab)
            values = [tab.filled(edge["action"].get("value", "")) for edge in route]
            try:
                await tab.load(self.flow["route"])
                await self._arrive(tab)
                for edge, value in zip(route, values, strict=True):
                    self._next = Sight(state=edge["to"], transition=edge["id"])
                    await _act(tab, edge["action"], value)
                    await self._arrive(tab)
            except (_FailureError, TrueupError, Error) as error:
                locator = error.locator if isinstance(error, _FailureError) else None
                await self._fail(tab, str(error).partition("\n")[0].rstrip("."), locator)
            if self.on_leave:
                await self.on_leave(tab)

    async def _arrive(self, tab: Tab) -> None:
        sight = self._next
        state = next(state for state in self.flow["states"] if state["id"] == sight.state)
        for assertion in state["assertions"]:
            try:
                await _check(locate(tab.page, assertion["locator"]), assertion)
            except (AssertionError, Error) as error:
                why = _hindrance(error)
                raise _FailureError(
                    f"expected that {assertion_words(assertion)}{why and f', but {why}'}", assertion["locator"]
                ) from None
        if tab.errors:
            raise _FailureError("a script failed")
        if not any((other.state, other.transition) == (sight.state, sight.transition) for other in self.sights):
            self.sights.append(evolve(sight, picture=await tab.picture() if self.is_thorough else None))
            if self.is_thorough and sum(seen.state == sight.state for seen in self.sights) == 1:
                await self._look_further(tab, sight, state["assertions"])

    async def _look_further(self, tab: Tab, sight: Sight, assertions: list[Json]) -> None:
        for locator in (assertion["locator"] for assertion in assertions):
            async with brought_into_view(locate(tab.page, locator)) as was_scrolled:
                if was_scrolled:
                    self.sights.append(evolve(sight, picture=await tab.picture(), scrolled_to=locator["name"]))

    async def _fail(self, tab: Tab, words: str, locator: Json | None) -> None:
        notes = [f"the page threw {quoted(error[:80])}" for error in tab.errors[:1]]
        likeliest = sorted(tab.refused.items(), key=lambda item: item[1] != "other-origins")[-1:]
        for request, lack in likeliest if "it is covered" not in words else ():
            notes.append(f"{request} was held back, as the flow lacks '{_LEAVES.get(lack, f'allow: {lack}')}'")
        picture = None
        with anyio.move_on_after(5), suppress(Error):
            picture = await _picture_of(tab, locator) if self.is_thorough else None
        self.sights.append(evolve(self._next, failure=tab.redacted("; ".join([words, *notes])), picture=picture))


async def _picture_of(tab: Tab, locator: Json | None) -> bytes:
    """A screenshot scrolled to what failed, with an outline. If that is not there, the page is shown as it is."""
    if locator:
        with suppress(Error):
            script = await load_script(tab.page, Path(__file__).with_name("point_out.js"))
            shown = locate(tab.page, locator)
            elements = shown if await shown.count() else locate(tab.page, locator, hidden=True)
            await elements.evaluate_all("(all, script) => script.pointOut(all)", script)
    return await tab.picture()


async def _act(tab: Tab, action: Json, value: str) -> None:
    element = locate(tab.page, action["locator"])
    try:
        await (
            element.click(timeout=ACTION_MS) if action["kind"] == "click" else element.fill(value, timeout=ACTION_MS)
        )
    except Error as error:
        why = _hindrance(error) or (error.message if await element.count() else "it is not there, or is hidden")
        raise _FailureError(f"could not {action_words(action)}: {why}", action["locator"]) from None
    await tab.settle()


async def _check(element: Locator, assertion: Json) -> None:
    match assertion["kind"]:
        case "visible":
            await expect(element).to_be_visible(timeout=_ASSERTION_MS)
        case "hidden":
            await expect(element).to_be_hidden(timeout=_ASSERTION_MS)
        case "count":
            await expect(element).to_have_count(assertion["value"], timeout=_ASSERTION_MS)
        case "attribute":
            await expect(element).to_have_attribute(assertion["name"], assertion["value"], timeout=_ASSERTION_MS)


def _hindrance(error: Exception) -> str:
    """What stood in the way, from Playwright's log."""
    for pattern, words in _HINDRANCES:
        if found := re.search(pattern, str(error)):
            return words.format(found[1].strip()[:80])
    return ""
