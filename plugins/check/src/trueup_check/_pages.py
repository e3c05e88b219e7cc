"""Which pages there are to look at: those of the config, those that are detected or approved, and those linked to."""

import re
from collections.abc import Awaitable, Callable, Iterable, Mapping, Sequence, Set
from contextlib import suppress
from pathlib import Path, PurePosixPath
from typing import TypeVar
from urllib.parse import parse_qsl, unquote, urlsplit

import anyio
from attrs import asdict, define, evolve, field, frozen

from trueup import Run, Target, TrueupError
from trueup.internal import Hooks, first_few
from trueup_check._freezing import Freezer, Frozen
from trueup_web.internal import LOGS_OUT

_Item = TypeVar("_Item")
DESKTOP = 1280
MAX_PAGES = 1000
"""A limit for links that lead on for ever, as a calendar's do. The result names the pages left out."""
_SAMPLE = 3
"""Pages of one kind that are opened before the rest are taken to share their template."""
_ACTION = re.compile(
    r"(?<![a-z])(delete|destroy|remove|unsubscribe|cancel|revoke|reset|clear"
    r"|archive|approve|reject|toggle|enable|disable|deactivate|(up|down)?vote|(un)?follow|(un)?like|add[-_ ]to[-_ ]\w+"
    r"|cart/add|oauth\d?|api)(?![a-z])",
    re.IGNORECASE,
)
_LEAVING = re.compile(r"^(log|sign)[- ]?(out|off)$|^(delete|remove)\b", re.IGNORECASE)
_READING_KEYS = {"id", "p", "page", "slug", "tab", "view", "category", "tag", "post", "q", "sort", "lang"}
"""A link with another key in its query may do something."""
_PAGE_SUFFIXES = {"", ".html", ".htm", ".php", ".aspx", ".jsp"}
_FEATURE = re.compile(
    r"""<([a-z][\w-]*)|\bclass=["']([^"']*)|(<style.*?</style>|\b[\w/.-]+\.(?:css|js)\b)""", re.DOTALL
)


@frozen(kw_only=True)
class Screen:
    """A page in one state, whatever the window."""

    name: str
    target: Target
    """The target that is opened for it."""
    targets: tuple[Target, ...] = ()
    """The run's targets that show this screen."""


def page_key(route: str) -> str:
    """A key that is equal for all the ways to write one page's address."""
    return re.sub(r"/*(/index)?(\.html?)?(?=$|[?#])", "", "/" + unquote(route).lstrip("/"), count=1) or "/"


def screens_of(targets: Sequence[Target], width_of: Callable[[Target], int]) -> list[Screen]:
    """Targets that differ only in their size are one screen, which is opened at the widest."""
    kin: dict[str, list[Target]] = {}
    for target in targets:
        state = evolve(target, name="", device=None, viewport_width=None, design_ref=None, element=None, mask=())
        kin.setdefault(repr(asdict(evolve(state, route=page_key(target.route), full_page=True))), []).append(target)
    screens: dict[str, Screen] = {}
    for own in kin.values():
        widest = max(own, key=width_of)
        name = route = widest.route or "/"
        if name in screens or not _is_plain(widest):
            name = f"{route} ({widest.name})"
        opened = evolve(widest, element=None, mask=(), full_page=True)
        screens[name] = Screen(name=name, target=opened, targets=tuple(own))
    return list(screens.values())


def _is_plain(target: Target) -> bool:
    return not (target.pre_steps or target.theme or target.rtl or target.local_storage or target.color_scheme == "dark")


def detected_routes(hooks: Hooks, run: Run) -> list[str]:
    """The app's routes, from the config and by detection, except design files that lie among the pages."""
    routes = [target.route for target in run.config.targets if target.route and _is_plain(target)]
    with suppress(TrueupError):
        routes += stack.routes if (stack := hooks.trueup_stack(project=run.folder)) else ()
    designs = {file.resolve() for files in run.designs.values() for file in files}
    return [route for route in routes if Path(run.project, route.lstrip("/")).resolve() not in designs]


async def for_each(items: Iterable[_Item], work: Callable[[_Item], Awaitable[object]], at_once: int) -> None:
    waiting = iter(items)

    async def take_turns() -> None:
        for item in waiting:
            await work(item)

    async with anyio.create_task_group() as group:
        for _ in range(at_once):
            group.start_soon(take_turns)


@define
class _Template:
    """Pages whose addresses are alike."""

    features: set[str] = field(factory=set)
    alike: int = 0
    """How many of its pages in a row have shown nothing new."""


@define
class Crawl:
    """Finds and freezes the app's pages. It goes in waves, each in a fixed order, so two runs open the same ones."""

    freezer: Freezer
    wanted: Set[str] = frozenset()
    """The names of changed files. A page with such a name is always opened, even if its template is known."""
    screens: dict[str, Screen] = field(factory=dict)
    frozen: dict[str, Frozen] = field(factory=dict)
    met: set[str] = field(factory=set)
    _templates: dict[str, _Template] = field(factory=dict)
    _left: dict[str, list[str]] = field(factory=dict)

    async def run(self, screens: Sequence[Screen], routes: Sequence[str]) -> None:
        self.met |= {page_key(screen.target.route) for screen in screens if _is_plain(screen.target)}
        waiting = self._new(routes)
        own = {route for route in waiting if not re.search(r"(\.html?|/)$", route)}  # each has its own source file
        wave = [*screens]
        while wave or waiting:
            chosen, waiting = await self._chosen(waiting, own)
            wave += [
                Screen(name=route, target=Target(name=route, route=route, viewport_width=DESKTOP, full_page=True))
                for route in chosen
            ]
            await self.open(wave)
            links = sorted({link for screen in wave for link in self.frozen[screen.name].links})
            waiting += self._new(self._safe(links))
            for screen in wave:
                self._learn(screen)
            wave = []

    async def open(self, screens: Sequence[Screen]) -> None:
        async def freeze(screen: Screen) -> None:
            self.frozen[screen.name] = await self.freezer.freeze(screen.target)

        self.screens |= {screen.name: screen for screen in screens}
        await for_each(screens, freeze, self.freezer.app.at_once)
        # A dev server shows the error of one page on all that are open, so each gets a turn alone.
        failed = [screen for screen in screens if (own := self.frozen[screen.name]).failure and not own.is_not_found]
        await for_each(failed, freeze, 1)

    @property
    def notes(self) -> list[str]:
        """What was not opened, and why."""
        return [f"{why}: {first_few(routes)}." for why, routes in self._left.items()]

    def _new(self, routes: Iterable[str]) -> list[str]:
        new = {page_key(route): route for route in reversed(list(routes)) if page_key(route) not in self.met}
        self.met |= new.keys()
        return list(reversed(new.values()))

    def _safe(self, links: Sequence[tuple[str, str]]) -> list[str]:
        pages = [link for link in links if PurePosixPath(urlsplit(link[0]).path).suffix.lower() in _PAGE_SUFFIXES]
        risky = self._new(route for route, words in pages if _may_act(route, words))
        if risky:
            why = "These links were not followed, as they may do more than show a page"
            self._left.setdefault(why, []).extend(route.partition("?")[0] + "?…" * ("?" in route) for route in risky)
        return [route for route, _ in pages]

    async def _chosen(self, waiting: Sequence[str], own: Set[str]) -> tuple[list[str], list[str]]:
        """Splits routes into those to open now, and those that wait until their template is known."""
        chosen: list[str] = []
        later: list[str] = []
        for route in waiting:
            kind = _kind_of(route)
            template = self._templates.setdefault(kind, _Template())
            is_own = route in own or PurePosixPath(page_key(route)).name in self.wanted
            if len(self.screens) + len(chosen) >= MAX_PAGES:
                self._left.setdefault(f"These are past the limit of {MAX_PAGES} pages", []).append(route)
            elif is_own or (
                template.alike < _SAMPLE - 1 and sum(_kind_of(other) == kind for other in chosen) < _SAMPLE
            ):
                chosen.append(route)
            elif template.alike < _SAMPLE - 1:
                later.append(route)
            elif new := _features(await self.freezer.app.markup_at(route)) - template.features:
                template.features |= new
                chosen.append(route)
            else:
                self._left.setdefault(f"These are built like other pages at {kind}, so were not opened", []).append(
                    route
                )
        return chosen, later

    def _learn(self, screen: Screen) -> None:
        template = self._templates.setdefault(_kind_of(screen.target.route), _Template())
        found = {name for scene in self.frozen[screen.name].scenes.values() for name in _features(scene.markup)}
        if template.alike < _SAMPLE - 1:
            template.alike = template.alike + 1 if found <= template.features else 0
        template.features |= found


def _may_act(route: str, words: str) -> bool:
    keys = {key.lower() for key, _ in parse_qsl(urlsplit(route).query, keep_blank_values=True)}
    spaced = re.sub(r"(?<=[a-z])(?=[A-Z])", "-", unquote(route))
    return bool(LOGS_OUT.search(spaced) or _ACTION.search(spaced) or _LEAVING.search(words) or keys - _READING_KEYS)


def _kind_of(route: str) -> str:
    """The pattern of a route: `/blog/*` for `/blog/a-post`, and `/help-*` for `/help-3`."""
    path, _, query = page_key(route).partition("?")
    top, *rest = path.removeprefix("/#").strip("/").split("/")
    return "/".join(["", re.sub(r"\d+", "*", top), *"*" * len(rest)]) + "?*" * bool(query)


def _features(html: str) -> set[str]:
    """The tags, classes, styles and scripts of a page. Pages with the same ones are styled alike."""
    return {name for tag, classes, own in _FEATURE.findall(html) for name in (tag, own, *classes.split()) if name}


def names_of(paths: Iterable[str]) -> set[str]:
    """What a page that is made from one of those files may be called."""
    files = [PurePosixPath(path) for path in paths]
    return {file.parent.name if file.stem in ("index", "page", "+page") else file.stem for file in files}


def by_name(screens: Mapping[str, Screen]) -> list[Screen]:
    return sorted(screens.values(), key=lambda screen: (not screen.targets, screen.name.count("/"), screen.name))
