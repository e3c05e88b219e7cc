"""Runs the comparison in the browser, which reports each difference with its likeliest cause."""

import json

from attrs import frozen
from playwright.async_api import JSHandle

from trueup import Run, Target
from trueup_check.internal import note_design
from trueup_match._compare import Comparer
from trueup_match._content import split_content
from trueup_match._model import Overlaid
from trueup_match._verdict import SAME_SCREEN, Measured
from trueup_web.internal import WebApp

_REPORT = "(script, [comparer, fullPage]) => script.differences(comparer.compare(), fullPage)"
_FRAME_ALONE = SAME_SCREEN / 2
"""The coverage of a page that shares only its header and footer with the design."""


@frozen
class Diagnosis:
    measured: Measured
    subjects: JSHandle
    """The DOM nodes that the rows refer to by their `subject`."""
    is_part: bool
    """Whether the target is one element of the page."""


async def diagnose(run: Run, app: WebApp, target: Target, match: Comparer) -> Diagnosis:
    """Compare in the browser. The page may keep the design's sample content until the comparer restores it."""
    found = await match.script.evaluate_handle(_REPORT, [match.handle, target.full_page])
    report = json.loads(await found.evaluate("({ json }) => json"))
    note_design(run, target, report["intent"])
    stated, content = await split_content(run, report["content"])
    # Data may differ in every word. Words that the markup states differ only on another page of the site.
    is_other_page = report["isFrameOnly"] and len(stated) > len(content)
    coverage = min(report["coverage"], _FRAME_ALONE) if is_other_page else report["coverage"]
    measured = Measured(
        rows=report["rows"] + stated, content=content, pairs=report["pairs"], coverage=coverage,
        nodes=[Overlaid(**node) for node in report["nodes"]], design_shot=match.design_shot,
    )  # fmt: skip
    return Diagnosis(measured, await found.get_property("subjects"), report["is_part"])


async def is_same_screen(run: Run, app: WebApp, target: Target, match: Comparer) -> bool:
    """Whether the page is the screen that the design shows. A full diagnosis is run only if it is in doubt."""
    glance = "comparer => { const { coverage, isFrameOnly } = comparer.compare(); return [coverage, isFrameOnly]; }"
    coverage, is_frame_only = await match.handle.evaluate(glance)
    if coverage < SAME_SCREEN or not is_frame_only:
        return bool(coverage >= SAME_SCREEN)
    return (await diagnose(run, app, target, match)).measured.is_same_screen
