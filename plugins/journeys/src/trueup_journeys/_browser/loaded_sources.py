"""Finds the source files behind what a page loaded."""

import base64
import json
import posixpath
import re
from collections import defaultdict
from collections.abc import Iterable, Iterator
from contextlib import suppress
from functools import partial
from pathlib import Path
from typing import Any
from urllib.parse import unquote, urljoin, urlsplit

import anyio
from playwright.async_api import Error, Response

from trueup import Run, TrueupError
from trueup.internal import ask_git, source_files
from trueup_journeys._checkout import top_of
from trueup_journeys._formats.records import MAX_FILES, PATH
from trueup_journeys._formats.validators import ShapeError
from trueup_styles.internal import Sheets
from trueup_web.internal import Tab

_MAP = re.compile(r"[#@] sourceMappingURL=([^\s*\"'\\]+)")
_MODULE = re.compile(r"\[project\]/(.+?) \[|sourceURL=webpack-internal:///([^\s\\\"]+)|\*\*\* (\./\S+) \*\*\*")
"""How Turbopack and webpack name the modules in a chunk."""
_PACKAGES = re.compile(r"node_modules|/@vite/|/@react-refresh|/vite/deps/")
_PAGE = re.compile(
    r"(?:src/)?(?:pages/(.+)|(?:app|routes)/((?:.+/)?\+?page(?:\.server)?))\.(?:[jt]sx?|astro|mdx?|vue|svelte)"
)
_SECONDS = 15


class Loaded:
    """Gathers the files, as paths from the top of the repository."""

    def __init__(self, run: Run, url: str) -> None:
        self._run = run
        self._host = urlsplit(url).netloc
        self._base = urlsplit(url).path
        self._top = top_of(run.project)
        self._inside = run.project.relative_to(self._top).as_posix()
        self._known = set(_sources(self._top))
        self._by_name = defaultdict(list)
        for path in self._known:
            self._by_name[posixpath.basename(path)].append(path)
        self._read: set[str] = set()
        self._fresh: list[Response] = []
        self._found: set[str] = set()

    @property
    def files(self) -> list[str]:
        return sorted(self._found)[:MAX_FILES]

    def watch(self, tab: Tab) -> None:
        tab.page.on("response", self._note)

    def _note(self, response: Response) -> None:
        if response.ok and urlsplit(response.url).netloc == self._host and response.url not in self._read:
            self._read.add(response.url)
            self._fresh.append(response)

    async def gather(self, tab: Tab) -> None:
        """Note the source files behind the tab's responses. Call it before the page closes."""
        fresh, self._fresh = [response for response in self._fresh if not _PACKAGES.search(response.url)], []
        for response in fresh:
            path = unquote(urlsplit(response.url).path).removeprefix(self._base)
            pages = [f"{path.rstrip('/')}/index.html", f"{path}.html", "/index.html"]
            names = [path, *pages] if response.request.resource_type == "document" else [path]
            self._found.update(next(filter(None, map(self._matches, names)), ()))
            if response.request.resource_type == "document":
                self._found.update(pages_for(path, self._inside, self._known))
        with anyio.move_on_after(_SECONDS):
            for response in (
                response for response in fresh if response.request.resource_type in ("script", "stylesheet")
            ):
                with suppress(Error, ValueError):  # the server has gone, or what it sent is no map
                    await self._look_inside(tab, response)
            with suppress(Error, TrueupError):
                for sheet in (await Sheets.of(tab.page, self._run)).files.values() if fresh else ():
                    self._found.update(self._matches(str(sheet.file)))

    async def _look_inside(self, tab: Tab, response: Response) -> None:
        text = (await _body(tab, response)).decode(errors="replace")
        names = ["".join(groups) for groups in _MODULE.findall(text)]
        for link in _MAP.findall(text)[-1:]:
            if link.startswith("data:"):
                content = base64.b64decode(link.partition(",")[2])
            elif urlsplit(address := urljoin(response.url, link)).netloc == self._host:
                content = await (await tab.page.request.get(address, max_redirects=0)).body()
            else:
                continue
            beside = partial(urljoin, urlsplit(response.url).path)
            for name in _mapped(json.loads(content)):
                self._found.update(self._matches(unquote(beside(name))) or self._matches(unquote(name)))
        self._found.update(file for name in names for file in self._matches(name))

    def _matches(self, name: str) -> list[str]:
        """The source files that a server's or a bundler's name for a module could mean."""
        name = re.sub(r"^\w+://[^/]*|^.*/@fs(?=/)", "", name).partition("?")[0]
        name = re.sub(r"^/*(\[project\]|\([\w-]+\))/", "", name)
        if _PACKAGES.search(name):
            return []
        for root, prefix in ((self._run.folder, self._inside), (self._run.root, "."), (self._top, ".")):
            if name.startswith(f"{root}/"):
                return list({posixpath.normpath(f"{prefix}/{name.removeprefix(f'{root}/')}")} & self._known)
        name = posixpath.normpath(name.lstrip("/")).removeprefix("_nuxt/")
        for folder in (self._inside, f"{self._inside}/public", f"{self._inside}/static", "."):
            if (path := posixpath.normpath(f"{folder}/{name}")) in self._known:
                return [path]
        own = "" if self._inside == "." else f"{self._inside}/"
        alike = [p for p in self._by_name[posixpath.basename(name)] if p.startswith(own) and p.endswith(f"/{name}")]
        return [path for path in alike if path.count("/") == min(other.count("/") for other in alike)]


async def _body(tab: Tab, response: Response) -> bytes:
    try:
        return await response.body()
    except Error:  # it is gone once its page was left
        return await (await tab.page.request.get(response.url, max_redirects=0)).body()


def pages_for(route: str, inside: str, files: Iterable[str]) -> list[str]:
    """The files that render a route on the server, where routes follow folders. The browser never sees these."""
    matches: dict[int, list[str]] = {}
    for file in files:
        if found := _PAGE.fullmatch(file.removeprefix(f"{inside}/")):
            path = re.sub(r"(^|/)(index|page|\+page(\.server)?)$", "", found[1] or found[2])
            parts = [part for part in path.split("/") if part and part[0] != "("]
            pattern = "".join(
                "(/.*)?" if "[..." in part else "/[^/]+" if "[" in part else re.escape(f"/{part}") for part in parts
            )
            if re.fullmatch(pattern, route.rstrip("/")) and (inside == "." or file.startswith(f"{inside}/")):
                matches.setdefault(path.count("[") + path.count("..."), []).append(file)
    return matches[min(matches)] if matches else []


def _mapped(source_map: Any) -> Iterator[str]:
    if isinstance(source_map, dict):
        yield from (name for name in source_map.get("sources") or () if isinstance(name, str))
        for section in source_map.get("sections") or ():
            yield from _mapped(isinstance(section, dict) and section.get("map"))


def _sources(top: Path) -> Iterator[str]:
    listed = ask_git(top, "ls-files", "-z", "--cached", "--others", "--exclude-standard")
    for path in _walked(top) if listed is None else listed.split("\0"):
        with suppress(ShapeError):
            yield PATH(path)


def _walked(top: Path) -> Iterator[str]:
    files = source_files(top, lambda folder: folder.name == "node_modules" or folder.name.startswith("."))
    return (file.relative_to(top).as_posix() for file in files)
