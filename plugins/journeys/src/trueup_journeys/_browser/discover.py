"""Drafts flows by clicking through a running app. Nothing is typed, and nothing is submitted."""

import posixpath
import re
from argparse import Namespace
from collections.abc import AsyncIterator, Callable, Iterator
from contextlib import asynccontextmanager
from itertools import count
from pathlib import Path
from typing import Any
from urllib.parse import urlsplit

import anyio
import yaml
from attrs import define, field, frozen
from playwright.async_api import Error, JSHandle

from trueup import Call, Device, Run, TrueupError
from trueup_journeys._browser.validate import web_app
from trueup_journeys._browser.walk import Walk, locate, screen_of, tab_for
from trueup_journeys._formats.records import MAX_TRANSITIONS, ROLES, as_flow, slug
from trueup_journeys._formats.validators import Json
from trueup_web.internal import Tab, WebApp, load_script

_LINE = re.compile(r'(\w+)(?: "(.*)")?((?: \[[^\]]*\])*)')
_CLICKED = ("button", "tab", "summary")
_RISKY = re.compile(
    r"\b(delete|remove|destroy|erase|discard|reset|revoke|deactivate|unsubscribe|(log|sign)[ _-]?(out|off)"
    r"|buy|pay|purchase|place order|submit|send|save|confirm|publish)\b",
    re.IGNORECASE,
)
_MAX_CLICKS = 12  # in one state
_LONGEST_NAME = 120
_HEADER = "# A draft. Rename its states, keep the assertions that matter, and list it under 'flows' in trueup.yaml.\n"


@frozen
class _Element:
    role: str
    name: str
    marks: str = ""

    @property
    def locator(self) -> Json:
        return {"role": "text" if self.role == "summary" else self.role, "name": self.name}


def _things(node: Any) -> Iterator[_Element]:
    """The named elements and texts in an ARIA snapshot."""
    if isinstance(node, list):
        for child in node:
            yield from _things(child)
        return
    for line, inner in node.items() if isinstance(node, dict) else [(node or "", None)]:
        if not (parts := _LINE.fullmatch(line)):
            continue
        if parts[2] and parts[1] in ROLES and parts[1] != "listitem":
            marks = " ".join(re.findall("expanded|selected|pressed|checked|disabled", parts[3]))
            yield _Element(parts[1], re.sub(r'\\(["\\])', r"\1", parts[2]), marks)
        elif isinstance(inner, str):
            yield _Element("text", inner)
        if isinstance(inner, list):
            yield from _things(inner)


@frozen
class _View:
    tab: Tab
    script: JSHandle

    async def things(self) -> list[_Element]:
        tree = yaml.load(await self.tab.page.locator("body").aria_snapshot(), yaml.BaseLoader)
        summaries = [_Element("summary", text.strip()) for text in await self.script.evaluate("s => s.summaries()")]
        named = [thing for thing in (*_things(tree), *summaries) if 0 < len(thing.name) <= _LONGEST_NAME]
        return [thing for thing in dict.fromkeys(named) if self.tab.redacted(thing.name) == thing.name]

    async def is_single(self, thing: _Element) -> bool:
        element = locate(self.tab.page, thing.locator)
        return await element.count() == 1 and await element.is_visible()

    async def singles(self, things: list[_Element], most: int) -> list[_Element]:
        """The unique elements that best identify a state: headings first, and text with no digits, which is stabler."""
        ranked = sorted(things, key=lambda thing: (bool(re.search(r"\d", thing.name)), thing.role != "heading"))
        return [thing for thing in ranked[:10] if await self.is_single(thing)][:most]

    async def controls(self, things: list[_Element]) -> list[_Element]:
        safe: list[_Element] = []
        for thing in things:
            if thing.role not in _CLICKED or _RISKY.search(thing.name) or re.search("disabled|selected", thing.marks):
                continue
            if len(safe) < _MAX_CLICKS and await self.is_single(thing):
                element = await locate(self.tab.page, thing.locator).element_handle()
                safe += [] if await self.script.evaluate("(s, element) => s.submits(element)", element) else [thing]
        return safe


@frozen
class _State:
    id: str
    path: list[_Element]
    things: list[_Element]
    controls: list[_Element]


@define
class _Explorer:
    """Explores the states of one page."""

    flow: Json
    run: Run
    app: WebApp
    screen: Device
    options: Namespace
    links: list[list[str]] = field(factory=list)
    _states: list[_State] = field(factory=list)

    @asynccontextmanager
    async def _after(self, path: list[_Element]) -> AsyncIterator[_View]:
        async with tab_for(self.flow, self.run, self.app, self.screen) as tab:
            await tab.load(self.flow["route"])
            script = await load_script(tab.page, Path(__file__).with_name("discover.js"))
            await script.evaluate("s => s.forbidSubmitting()")
            for thing in path:
                await locate(tab.page, thing.locator).click(timeout=1000)
                await tab.settle()
            yield _View(tab, script)

    async def read_links(self) -> None:
        async with self._after([]) as view:
            self.links = await view.script.evaluate("s => s.links()")

    async def explore(self) -> None:
        async with self._after([]) as view:
            things = await view.things()
            self.links = await view.script.evaluate("s => s.links()")
            self.flow["title"] = view.tab.redacted(await view.tab.page.title())[:_LONGEST_NAME] or self.flow["id"]
            if not (signs := await view.singles(things, 1)):
                raise TrueupError("it shows nothing with a name of its own")
            self.flow["states"].append(
                {"id": "start", "assertions": [{"kind": "visible", "locator": signs[0].locator}]}
            )
            self._states.append(_State("start", [], things, await view.controls(things)))
        for state in self._states:
            for control in state.controls if len(state.path) < self.options.depth else ():
                if len(self.flow["transitions"]) < MAX_TRANSITIONS:
                    await self._try(state, control)

    async def _try(self, state: _State, control: _Element) -> None:
        try:
            async with self._after([*state.path, control]) as view:
                is_sent = await view.tab.page.locator("[data-trueup-submitted]").count()
                if is_sent or view.tab.errors or "writes" in view.tab.refused.values():
                    return
                things = await view.things()
                known = next((state for state in self._states if set(state.things) == set(things)), None)
                reached = known or await self._new_state(view, state, control, things)
        except (TrueupError, Error):  # it cannot be clicked, or leads to another page
            return
        if reached and reached is not state:
            name = _unused(f"click-{slug(control.name, control.role)}", self.flow["transitions"])
            action = {"kind": "click", "locator": control.locator}
            self.flow["transitions"].append({"id": name, "from": state.id, "to": reached.id, "action": action})

    async def _new_state(self, view: _View, last: _State, control: _Element, things: list[_Element]) -> _State | None:
        if len(self._states) >= self.options.max_states:
            return None
        before, now = ({(thing.role, thing.name) for thing in side} for side in (last.things, things))
        came = [thing for thing in things if (thing.role, thing.name) not in before]
        went = [thing for thing in last.things if (thing.role, thing.name) not in now]
        assertions: list[Json] = [
            {"kind": "visible", "locator": single.locator} for single in await view.singles(came, 2)
        ]
        marks = next((thing.marks for thing in things if (thing.role, thing.name) == (control.role, control.name)), "")
        for mark in sorted({*marks.split()} - {*control.marks.split()} - {"disabled"}):
            assertions.append(
                {"kind": "attribute", "locator": control.locator, "name": f"aria-{mark}", "value": "true"}
            )
        if not (assertions := assertions or [{"kind": "hidden", "locator": thing.locator} for thing in went[:1]]):
            return None
        name = _unused(slug(control.name, "state"), self.flow["states"])
        # What was already there has been tried from an earlier state.
        state = _State(name, [*last.path, control], things, await view.controls([*came, control]))
        self.flow["states"].append({"id": name, "assertions": assertions})
        self._states.append(state)
        return state


def _unused(name: str, taken: list[Json]) -> str:
    names = (name if number == 1 else f"{name}-{number}" for number in count(1))
    return next(name for name in names if all(other["id"] != name for other in taken))


def _route(address: str, base: str) -> str | None:
    """The route of an address. `None` if it leads to a file, or looks as if it would do something."""
    path = re.sub(r"/index\.html?$", "/", f"/{address.removeprefix(base).lstrip('/')}")
    is_page = posixpath.splitext(path)[1] in ("", ".html", ".htm", ".php") and not re.search(r"[\s\\]", path)
    return path if is_page and not _RISKY.search(path) else None


async def discover(call: Call, options: Namespace, warn: Callable[[str], None]) -> Json:
    reply: Json = {"drafts": [], "skipped": []}
    flows: list[Json] = []
    async with web_app(call, options, warn) as (run, app):
        base = urlsplit(app.url).path
        found = [_route(target.route, base) for target in run.targets]
        routes = list(dict.fromkeys([f"/{r.lstrip('/')}" for r in options.route or ()] or filter(None, found))) or ["/"]
        deadline = anyio.current_time() + options.timeout
        while routes[len(flows) :] and len(flows) < options.max_pages and anyio.current_time() < deadline:
            flows.append(flow := _empty_flow(routes[len(flows)], flows, options))
            call.progress(f"Exploring {flow['route']}")
            explorer = _Explorer(flow, run, app, screen_of(options.viewport), options)
            try:
                reply["drafts"].append(await _draft(explorer, options.output or run.project / "flows", deadline))
            except TrueupError as error:
                reply["skipped"].append({"route": flow["route"], "reason": str(error)})
            linked = (_route(address, base) for address, words in explorer.links if not _RISKY.search(words))
            routes = list(dict.fromkeys([*routes, *filter(None, linked)]))
    return reply | {"unvisited": routes[len(flows) :][:50]}


def _empty_flow(route: str, others: list[Json], options: Namespace) -> Json:
    name = _unused(slug(re.sub(r"\.\w+$", "", route), "home" if route == "/" else "page"), others)
    profile = "logged-in" if options.logged_in else "anonymous"
    flow: Json = {"version": 1, "id": name, "title": name, "route": route, "profile": profile, "effects": "read-only"}
    flow |= {"allow": sorted(set(options.allow))} if options.allow else {}
    return flow | {"fixture": "default", "initial": "start", "states": [], "transitions": []}


async def _draft(explorer: _Explorer, folder: Path, deadline: float) -> Json:
    """Explore a page and write its draft. What was found in time is walked once more, to tell whether it holds."""
    flow = explorer.flow
    if (file := folder / f"{flow['id']}.yaml").exists():
        await explorer.read_links()
        raise TrueupError(f"{file} is already there. Delete it for a new draft.")
    with anyio.CancelScope(deadline=deadline) as limit:
        await explorer.explore()
    if not flow["states"]:
        raise TrueupError("Time ran out. Raise --timeout.")
    walk = Walk(flow=as_flow(flow), run=explorer.run, app=explorer.app, screen=explorer.screen)
    await walk.take()
    folder.mkdir(parents=True, exist_ok=True)
    with file.open("x", encoding="utf-8") as stream:
        stream.write(_HEADER + yaml.safe_dump(flow, sort_keys=False, allow_unicode=True, default_flow_style=None))
    sizes = {key: len(flow[key]) for key in ("states", "transitions")}
    outcome = {
        "complete": not limit.cancelled_caught,
        "failure": next((failure.failure for failure in walk.failures), None),
    }
    return {"file": str(file), "route": flow["route"], **sizes, **outcome}
