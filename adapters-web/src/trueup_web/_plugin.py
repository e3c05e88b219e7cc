"""The web adapter's hooks. Every command loads this module, so the rest is imported on use."""

import sys
from collections.abc import Awaitable, Callable, Sequence
from contextlib import AbstractAsyncContextManager
from functools import partial
from pathlib import Path
from typing import TYPE_CHECKING, TypeGuard

from trueup import Capture, Check, Critic, Problem, Run, Stack, Target, TrueupError, hookimpl, hookspec

if TYPE_CHECKING:
    from trueup_web._app import WebApp

_PLATFORMS = {"web", "expo-web", "ionic", "flutter-web"}


def is_web(app: object) -> TypeGuard["WebApp"]:
    return "trueup_web._app" in sys.modules and isinstance(app, sys.modules["trueup_web._app"].WebApp)


@hookspec(firstresult=True)
def trueup_internal_locate(
    run: Run, target: Target, frame: object, problems: Sequence[Problem], elements: object
) -> Awaitable[list[Problem]] | None:
    """Give each problem the label, box and source of its element, for `locate`. Not promised."""


@hookimpl(trylast=True)  # nearly any project has an index.html, so a plugin that knows better goes first
def trueup_stack(project: Path) -> Stack | None:
    from trueup_web._detect.stack import recognise

    return recognise(project)


@hookimpl
def trueup_serve(run: Run) -> AbstractAsyncContextManager["WebApp"] | None:
    if run.config.platform not in _PLATFORMS:
        return None
    from trueup_web._app import serving

    return serving(run)


@hookimpl
def trueup_capture(app: object, target: Target, shot: Path) -> AbstractAsyncContextManager[Capture] | None:
    return app._capture(target, shot) if is_web(app) else None


@hookimpl
def trueup_reload(app: object, paths: Sequence[str]) -> Awaitable[None] | None:
    return app.reload(paths) if is_web(app) else None


@hookimpl
def trueup_critique(app: object, capture: Capture) -> Critic | None:
    from playwright.async_api import Page

    return partial(app._behaviour, capture.live) if is_web(app) and isinstance(capture.live, Page) else None


@hookimpl
def trueup_internal_companions(platform: str) -> list[str] | None:
    return ["styles", "check", "match", "solver", "tokens", "axe"] if platform in ("", *_PLATFORMS) else None


@hookimpl
def trueup_doctor() -> Callable[[], Awaitable[Sequence[Check]]]:
    return _check_browser


async def _check_browser() -> list[Check]:
    from trueup_web._browser.launcher import driving, launch

    try:
        async with driving() as playwright:
            browser, origin = await launch(playwright.chromium, lambda _: None, may_download=False)
            return [Check(name="browser", ok=True, detail=f"Chromium {browser.version} ({origin})")]
    except TrueupError as error:
        return [Check(name="browser", ok=False, detail=str(error))]
