"""Runs our ES modules inside a page, with no request that its server or its CSP could refuse."""

from collections.abc import Mapping
from contextlib import suppress
from functools import partial
from pathlib import Path

from playwright.async_api import Error, Frame, JSHandle, Page

from trueup_web._browser.linking import bundled as bundled
from trueup_web._browser.page_cache import shared


async def load_script(page: Page | Frame, script: Path | str) -> JSHandle:
    """A handle on the exports of the module in a file.

    Or, given the source of a function, on what that returns.
    """
    source = bundled(script) if isinstance(script, Path) else script
    return await shared(page, source, partial(page.evaluate_handle, source))


async def load_ahead(page: Page, kept: Mapping[str, str]) -> None:
    """Run the scripts that the page's window has preloaded, so that `load_script` finds them done."""
    with suppress(Error):  # whoever needs the script will get the error too
        for source, place in kept.items():
            await shared(page, source, partial(page.evaluate_handle, f"{place}()"))
