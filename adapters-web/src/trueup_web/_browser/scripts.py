"""Runs our ES modules inside a page, with no request that its server or its CSP could refuse."""

import re
from collections.abc import Mapping
from contextlib import suppress
from functools import cache, partial
from pathlib import Path

from playwright.async_api import Error, Frame, JSHandle, Page

from trueup_web._browser.page_cache import shared

_IMPORT = re.compile(r'^import \{([^}]*)\} from "((?:\.|trueup_web/)[\w./-]+\.js)";$', re.MULTILINE)
_EXPORT = re.compile(r"^export (?=(?:async function|function\*?|class|const) (\w+))", re.MULTILINE)


async def load_script(page: Page | Frame, script: Path | str) -> JSHandle:
    """A handle on the exports of the module in a file, which may import named exports by relative paths.

    Or, given the source of a function, on what that returns.
    """
    source = bundled(script) if isinstance(script, Path) else script
    return await shared(page, source, partial(page.evaluate_handle, source))


async def load_ahead(page: Page, kept: Mapping[str, str]) -> None:
    """Run the functions that the page's window keeps, so that `load_script` finds them done."""
    with suppress(Error):  # whoever needs the script will meet that too
        for source, place in kept.items():
            await shared(page, source, partial(page.evaluate_handle, f"{place}()"))


def _imported(file: Path, name: str) -> Path:
    """Our own plugins may also import this package's modules, by its name."""
    return ((file.parent if name.startswith(".") else Path(__file__).parents[2]) / name).resolve()


@cache
def bundled(entry: Path) -> str:
    """The source of a function that returns the module's exports."""
    modules: dict[Path, str] = {}

    def add(file: Path) -> str:
        """Returns the name of the module's exports."""
        if file not in modules:
            source = file.read_text("utf-8")
            body = _IMPORT.sub(lambda line: f"const {{{line[1]}}} = {add(_imported(file, line[2]))};", source)
            modules[file] = f"(() => {{\n{_EXPORT.sub('', body)}\nreturn {{{','.join(_EXPORT.findall(source))}}};}})()"
        return f"module{list(modules).index(file)}"

    exports = add(entry.resolve())
    constants = (f"const module{number} = {module};" for number, module in enumerate(modules.values()))
    return "\n".join(['() => {"use strict";', *constants, f"return {exports};}}"])
