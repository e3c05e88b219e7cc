"""The match plugin's hook."""

from functools import partial

from playwright.async_api import Page

from trueup import Capture, Critic, Run, hookimpl
from trueup_match._critic import critique
from trueup_web import WebApp


@hookimpl
def trueup_critique(run: Run, app: object, capture: Capture) -> Critic | None:
    if isinstance(app, WebApp) and isinstance(capture.live, Page) and run.designs[capture.target.name]:
        return partial(critique, run, app, capture.target, capture.live)
    return None
