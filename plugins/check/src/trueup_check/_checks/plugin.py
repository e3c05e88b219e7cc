"""The hook of the critic that needs no design. It is a plugin of its own, so that it can be disabled."""

from functools import partial

from trueup import Capture, Critic, Run, hookimpl
from trueup_web import page_of


@hookimpl
def trueup_critique(run: Run, app: object, capture: Capture) -> Critic | None:
    if not (run.is_review and (page := page_of(capture))):
        return None
    from trueup_check._checks.critic import critique
    from trueup_web.internal import WebApp

    return partial(critique, run, app, capture.target, page) if isinstance(app, WebApp) else None
