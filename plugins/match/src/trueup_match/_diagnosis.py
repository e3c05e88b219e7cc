"""What the page's own script makes of its design: each difference, with the likeliest cause."""

import json

from attrs import frozen
from playwright.async_api import JSHandle

from trueup import Run, Target
from trueup_check.internal import note_design
from trueup_match._compare import Comparer
from trueup_match._content import split_content
from trueup_match._model import Overlaid
from trueup_match._verdict import Measured
from trueup_web.internal import WebApp

_REPORT = "(script, [comparer, fullPage]) => script.differences(comparer.compare(), fullPage)"


@frozen
class Diagnosis:
    measured: Measured
    subjects: JSHandle
    """The nodes that the rows number."""
    is_part: bool
    """Whether the target is one element of the page."""


async def diagnose(run: Run, app: WebApp, target: Target, match: Comparer) -> Diagnosis:
    """The page may have the design's sample content afterwards, until the comparer restores it."""
    found = await match.script.evaluate_handle(_REPORT, [match.handle, target.full_page])
    report = json.loads(await found.evaluate("({ json }) => json"))
    note_design(run, target, report["intent"])
    stated, content = await split_content(run, report["content"])
    measured = Measured(
        rows=report["rows"] + stated, content=content, pairs=report["pairs"], coverage=report["coverage"],
        nodes=[Overlaid(**node) for node in report["nodes"]], design_shot=match.design_shot,
    )  # fmt: skip
    return Diagnosis(measured, await found.get_property("subjects"), report["is_part"])
