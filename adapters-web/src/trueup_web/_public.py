"""What a critic or a worker for web pages needs. Every command loads this module, so the rest is imported on use."""

from __future__ import annotations

import sys
from contextlib import AbstractAsyncContextManager
from pathlib import Path
from typing import TYPE_CHECKING, Any, cast

from trueup import Capture, Problem, Run, Target, TrueupError
from trueup.internal import hooks_of

if TYPE_CHECKING:
    from playwright.async_api import ElementHandle, JSHandle, Page


def page_of(capture: Capture) -> Page | None:
    """The page of a capture, which is open while the critics run. `None`: it was not taken in a browser."""
    playwright = sys.modules.get("playwright.async_api")
    page: Page | None = capture.live if playwright and isinstance(capture.live, playwright.Page) else None
    return page


def open_target(app: object, target: Target) -> AbstractAsyncContextManager[Page]:
    """The target in a clean window, in its state and settled, as it is for a capture. `app` is that of a `Brief`."""
    from trueup_web._app import WebApp

    if not isinstance(app, WebApp):
        raise TrueupError(f"The target '{target.name}' is not a web page. Choose a worker for its platform.")
    return app.open(target)


async def load_script(page: Page, file: Path) -> JSHandle:
    """A handle on the exports of an ES module, run in the page whatever its content security policy.

    The module may import other files by their relative paths.
    """
    from trueup_web._browser import scripts

    return await scripts.load_script(page, file)


async def locate(run: Run, capture: Capture, problem: Problem, element: ElementHandle) -> Problem:
    """The problem, with the label, selector, box and source line of its element."""
    if (frame := await element.owner_frame()) is None:
        return problem
    elements = await element.evaluate_handle("element => [element]")
    locating = cast(Any, hooks_of(run)).trueup_internal_locate(
        run=run, target=capture.target, frame=frame, problems=[problem], elements=elements
    )
    return (await locating)[0] if locating else problem
