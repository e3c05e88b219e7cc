"""The hooks. Every command loads this module, so the rest is imported on use."""

from collections.abc import Awaitable
from functools import partial
from pathlib import Path
from typing import Any

from trueup import Call, Capture, Command, Critic, Run, Trial, hookimpl
from trueup_check._arguments import COMMAND
from trueup_implement.internal import ListingTrial
from trueup_runs.internal import approved_page
from trueup_web import page_of


@hookimpl
def trueup_commands() -> list[Command]:
    return [COMMAND]


@hookimpl
def trueup_internal_check(call: Call, project: Path, base: str | None, crops: int) -> Awaitable[dict[str, Any]]:
    from trueup_check._reply import checked

    return checked(call, project, base, crops)


@hookimpl
def trueup_trials(run: Run, app: object) -> list[Trial] | None:
    from trueup_web.internal import WebApp

    if not isinstance(app, WebApp):
        return None
    from trueup_check._gate import Gate

    return [ListingTrial(name="The check of the app's pages", failure=Gate.of(run, app).failure)]


@hookimpl(tryfirst=True)  # later critics try edits on the page
def trueup_critique(run: Run, app: object, capture: Capture) -> Critic | None:
    if not ((approved := approved_page(run, capture.target)) and page_of(capture)):
        return None
    from trueup_check._approved import drift_in_states

    return partial(drift_in_states, run, app, capture, approved)
