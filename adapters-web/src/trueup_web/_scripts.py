"""Runs our ES modules inside a page, with no request that its server or its CSP could refuse."""

import re
from collections.abc import Awaitable, Callable, Iterator
from contextlib import contextmanager, suppress
from functools import cache
from pathlib import Path
from weakref import WeakKeyDictionary

from playwright.async_api import Error, Frame, JSHandle, Page

_IMPORT = re.compile(r'^import \{([^}]*)\} from "\./([\w-]+\.js)";$', re.MULTILINE)
_EXPORT = re.compile(r"^export (?=(?:async function|function|class|const) (\w+))", re.MULTILINE)


_usual: WeakKeyDictionary[Page, dict[str, None]] = WeakKeyDictionary()
_loaded: dict[Page, dict[str, JSHandle]] = {}


async def load_script(page: Page | Frame, script: Path | str) -> JSHandle:
    """A handle on the exports of the module in a file, which may import named exports from files beside it.

    Or, given the source of a function, on what that returns. Those who look at one capture share one copy.
    """
    source = _bundle(script) if isinstance(script, Path) else script
    owner = page if isinstance(page, Page) else page.page
    if owner not in _loaded or page not in (owner, owner.main_frame):
        return await page.evaluate_handle(source)
    _usual.setdefault(owner, {})[source] = None
    if source not in _loaded[owner]:
        _loaded[owner][source] = await page.evaluate_handle(source)
    return _loaded[owner][source]


@contextmanager
def sharing_scripts(page: Page) -> Iterator[Callable[[], Awaitable[None]]]:
    """Yields what loads, ahead of their use, the scripts that were used on the window's last capture."""
    loaded = _loaded[page] = {}

    def forget(frame: Frame) -> None:
        if frame == page.main_frame:
            loaded.clear()

    async def load_ahead() -> None:
        with suppress(Error):  # whoever needs the script will meet that too
            for source in _usual.pop(page, ()):
                loaded[source] = await page.evaluate_handle(source)

    page.on("framenavigated", forget)
    try:
        yield load_ahead
    finally:
        page.remove_listener("framenavigated", forget)
        del _loaded[page]


@cache
def _bundle(entry: Path) -> str:
    modules: dict[str, str] = {}

    def add(name: str) -> None:
        if name in modules:
            return
        source = entry.with_name(name).read_text("utf-8")
        for _, needed in _IMPORT.findall(source):
            add(needed)
        body = _EXPORT.sub("", _IMPORT.sub(r'const {\1} = modules["\2"];', source))
        modules[name] = f'modules["{name}"] = (() => {{\n{body}\nreturn {{{",".join(_EXPORT.findall(source))}}};}})();'

    add(entry.name)
    return "\n".join(
        ['() => {"use strict"; const modules = {};', *modules.values(), f'return modules["{entry.name}"];}}']
    )
