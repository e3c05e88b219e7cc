"""The match plugin's hook."""

from functools import partial

from trueup import Capture, Critic, Run, hookimpl


@hookimpl
def trueup_critique(run: Run, app: object, capture: Capture) -> Critic | None:
    if not run.designs[capture.target.name]:
        return None
    from playwright.async_api import Page

    from trueup_match._critic import critique, critique_picture
    from trueup_match._designs import is_measurable
    from trueup_web.internal import WebApp

    if isinstance(app, WebApp) and isinstance(capture.live, Page):
        return partial(critique, run, app, capture.target, capture.live, capture)
    return partial(critique_picture, run, app, capture) if is_measurable(run, capture.target) else None
