"""The critic that needs no design: broken layout, files that did not load, and errors."""

import re
from collections.abc import Iterator
from pathlib import Path
from typing import Literal

from playwright.async_api import Page

from trueup import Critique, Problem, Run, Target
from trueup_styles.internal import placed
from trueup_web.internal import Visit, WebApp, load_script

_RULES: dict[str, tuple[Literal["minor", "moderate", "serious"], str]] = {
    "sideways-scroll": ("serious", "The page should not scroll sideways"),
    "overlapping-text": ("serious", "Text should not run into other text"),
    "clipped-text": ("moderate", "Text should not be cut off"),
    "broken-image": ("serious", "Pictures should load"),
    "broken-font": ("moderate", "Fonts should load"),
    "small-tap-target": ("minor", "Tap targets should be at least 24 px each way"),
    "page-error": ("serious", "Scripts should not throw errors"),
    "console-error": ("moderate", "Nothing should be logged as an error"),
    "failed-request": ("moderate", "Requests should succeed"),
}
_LONGEST_DETAIL = 300


async def critique(run: Run, app: WebApp, target: Target, page: Page) -> Critique:
    visit = app.visit_of(page)
    script = await load_script(page, Path(__file__).with_name("checks.js"))
    checked = await script.evaluate_handle("script => script.check()")
    for rule, more in await checked.evaluate("({ cut }) => cut"):
        run.warn(f"Target '{target.name}' breaks {rule} in {more} more places than are listed. Fix these first.")
    hits = await checked.get_property("hits")
    rows = await hits.evaluate("hits => hits.map(({ rule, detail, url }) => [rule, detail, url])")
    seen = [_problem(visit, rule, _failure(app, visit, url) if url else detail) for rule, detail, url in rows]
    elements = await hits.evaluate_handle("hits => hits.map(({ element }) => element)")
    told = {url for _, _, url in rows}
    return Critique(
        problems=(*await placed(run, target, page.main_frame, seen, elements), *_from_network(app, visit, told))
    )


def _from_network(app: WebApp, visit: Visit, told: set[str]) -> Iterator[Problem]:
    yield from (_problem(visit, "page-error", error) for error in visit.network.errors)
    yield from (_problem(visit, "console-error", message) for message in visit.network.logged)
    failures = {
        ("broken-image" if kind == "image" else "failed-request", _failure(app, visit, url))
        for url, (kind, *_) in visit.network.refused.items()
        if url not in told and kind != "document"
    }
    yield from (_problem(visit, *failure) for failure in sorted(failures))


def _failure(app: WebApp, visit: Visit, url: str) -> str:
    why = visit.network.refused.get(url, ("", "it is not a picture"))[1]
    return f"{visit.brief(url, app.url)} did not load ({why})."


def _problem(visit: Visit, rule: str, detail: str) -> Problem:
    impact, asks = _RULES[rule]
    return Problem(rule=rule, impact=impact, help=asks, detail=_condensed(visit.redacted(detail))[:_LONGEST_DETAIL])


def _condensed(message: str) -> str:
    """Cuts React's long hydration error down to what the client (+) and the server (-) rendered differently."""
    advice, link, tree = message.rpartition("react.dev/link/hydration-mismatch")
    if not link:
        return message
    differing = [" ".join(line.split()) for line in re.findall(r"(?m)^[+-] .*", tree)]
    return "\n".join([re.split(r"(?<=\.)\s", advice)[0], *differing])
