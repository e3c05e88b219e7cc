"""The match plugin's hooks."""

from collections.abc import Awaitable, Sequence
from functools import partial

from trueup import Capture, Command, Critic, Run, Target, Tool, hookimpl
from trueup_match._outline.tool import COMMAND, TOOL


@hookimpl
def trueup_critique(run: Run, app: object, capture: Capture) -> Critic | None:
    if not run.designs[capture.target.name]:
        return None
    from playwright.async_api import Page

    from trueup_match._critic import critique
    from trueup_match._designs.html import is_measurable
    from trueup_match._screen_critic import critique_screen
    from trueup_web.internal import WebApp

    if isinstance(app, WebApp) and isinstance(capture.live, Page):
        return partial(critique, run, app, capture.target, capture.live, capture)
    return partial(critique_screen, run, app, capture) if is_measurable(run, capture.target) else None


@hookimpl
def trueup_tools() -> Sequence[Tool]:
    return [TOOL]


@hookimpl
def trueup_commands() -> Sequence[Command]:
    return [COMMAND]


@hookimpl
def trueup_internal_outline(run: Run, app: object, target: Target) -> Awaitable[list[str]] | None:
    from trueup_match._outline.beside import outline_beside_app
    from trueup_web.internal import WebApp

    return outline_beside_app(run, app, target) if isinstance(app, WebApp) and run.designs[target.name] else None
