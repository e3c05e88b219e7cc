"""Runs our ES modules inside a page, with no request that its server or its CSP could refuse."""

import re
from collections.abc import Mapping
from contextlib import suppress
from functools import cache, partial
from pathlib import Path

from playwright.async_api import Error, Frame, JSHandle, Page

from trueup_web._sharing import shared

_IMPORT = re.compile(r'^import \{([^}]*)\} from "\./([\w-]+\.js)";$', re.MULTILINE)
_EXPORT = re.compile(r"^export (?=(?:async function|function|class|const) (\w+))", re.MULTILINE)


async def load_script(page: Page | Frame, script: Path | str) -> JSHandle:
    """A handle on the exports of the module in a file, which may import named exports from files beside it.

    Or, given the source of a function, on what that returns.
    """
    source = _bundle(script) if isinstance(script, Path) else script
    return await shared(page, source, partial(page.evaluate_handle, source))


async def load_ahead(page: Page, kept: Mapping[str, str]) -> None:
    """Run the functions that the page's window keeps, so that `load_script` finds them done."""
    with suppress(Error):  # whoever needs the script will meet that too
        for source, place in kept.items():
            await shared(page, source, partial(page.evaluate_handle, f"{place}()"))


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
