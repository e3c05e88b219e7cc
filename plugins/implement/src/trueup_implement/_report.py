"""The evidence of a run, as one HTML file that needs no other and runs no script."""

import math
from collections import Counter
from collections.abc import Iterator, Sequence
from contextlib import ExitStack
from functools import cache
from itertools import chain, count, product
from pathlib import Path
from string import ascii_uppercase
from typing import Any

from attrs import define, evolve, field

from trueup import Box, Finding, Run
from trueup.internal import judge_path
from trueup_implement._diff import hunks_of, lines_of, moved
from trueup_implement._effects import Effect, Look, effects_of, fixed_in, likeness
from trueup_implement._result import Result
from trueup_reports.internal import embedded, excerpt, opened, pins, plural, size_of, write_page
from trueup_runs.internal import Measurement, Observation

_MAX_CROPPED = 80
"""How many edits get pictures. More would make the file too large to attach."""
_MAX_PINNED = 8
"""How many of the worst findings are pinned on a picture. More would hide the page."""
_MARKUP = ("presence", "order", "arrangement", "words")


@define
class _Difference:
    """A finding that is listed once, however many pictures it shows on."""

    finding: Finding
    targets: dict[str, None] = field(factory=dict)
    is_left: bool = False
    is_new: bool = False
    letters: str = ""
    """Its label, if it is not fixed. Edits are labelled with numbers."""


def write_report(folder: Path, run: Run, before: Measurement, after: Measurement, result: Result) -> Path:
    looks, hunks = list(zip(before.observations, after.observations, strict=True)), hunks_of(result.diff)
    differences = _differences(before, after)
    left = [difference for difference in differences.values() if difference.is_left]
    for remaining in left if not result.applied else ():  # they were measured on the private copy
        remaining.finding = evolve(remaining.finding, source=moved(remaining.finding.source, hunks, backwards=True))
    by_reason: dict[str, list[_Difference]] = {}
    for remaining in left:
        by_reason.setdefault(_why_left(remaining, run, result), []).append(remaining)
    names = ("".join(letters) for size in count(1) for letters in product(ascii_uppercase, repeat=size))
    for difference in chain(*by_reason.values()):
        difference.letters = next(names)
    effects = list(effects_of(result.edits, hunks, looks))
    return write_page(
        folder / "report.html",
        "trueup_implement",
        "report.html",
        project=run.project.name,
        result=result,
        found=sum(not difference.is_new for difference in differences.values()),
        left=left,
        by_reason=by_reason,
        earlier=[difference for difference in differences.values() if not difference.is_left],
        fixed={likeness(finding) for look in looks for finding in fixed_in(look)},
        content=after.content,
        for_person=list({str(finding): finding for finding in after.for_person}.values()),
        targets=[_target(look, differences, effects) for look in looks],
        effects=list(_shown(effects)),
        diff=list(lines_of(result.diff)),
        likeness=likeness,
    )


def _keyed(observation: Observation) -> Iterator[tuple[object, Finding]]:
    seen: Counter[tuple[str, ...]] = Counter()
    for finding in observation.findings:
        seen[likeness(finding)] += 1
        yield (likeness(finding), seen[likeness(finding)]), finding


def _differences(before: Measurement, after: Measurement) -> dict[object, _Difference]:
    known: dict[object, _Difference] = {}
    for key, finding in (pair for observation in before.observations for pair in _keyed(observation)):
        known.setdefault(key, _Difference(finding)).targets[finding.target] = None
    for key, finding in (pair for observation in after.observations for pair in _keyed(observation)):
        own = known.setdefault(key, _Difference(finding, is_new=True))
        if not own.is_left:
            own.finding, own.targets, own.is_left = finding, {}, True
        own.targets[finding.target] = None
    return known


def _why_left(difference: _Difference, run: Run, result: Result) -> str:
    finding = difference.finding
    file = (finding.source or "").rpartition(":")[0]
    if finding.reason:
        return finding.reason
    if file in result.escalations:
        why = next(held["reason"] for held in result.escalated if held["source"].rpartition(":")[0] == file)
        return f"An edit to {file} was held back, for you to decide: {why.rstrip('.')}."
    if not result.iterations:
        return "No round of editing was run."
    if finding.property in _MARKUP and result.worker == "builtin":
        return "This needs other markup, and the solver changes only styles. A coding agent can do it."
    if not file:
        return "This could not be traced to a line of the source."
    if judge_path(file, run.config).action == "deny":
        return f"The config does not let a worker edit {file}."
    if difference.is_new:
        return "This is new or different since the edits, and is not yet as the design has it."
    return f"The worker stopped after {plural(result.iterations, 'round')}, and gave no reason for leaving this."


def _target(look: Look, differences: dict[object, _Difference], effects: Sequence[Effect]) -> dict[str, Any]:
    before, after = look
    name = before.capture.target.name
    edited = [(number, effect) for number, effect in enumerate(effects, 1) if name in effect.places]
    edited.sort(key=lambda pair: -sum(finding.cost or 1 for finding in pair[1].fixed if finding.target == name))
    edits = [(str(number), effect.places[name].box) for number, effect in edited]
    left = [(differences[key].letters, finding.box) for key, finding in _keyed(after)]
    is_edited = after.capture is not before.capture
    width = round(size_of(after.capture.shot)[0] / after.capture.scale)
    return {
        "name": name,
        "route": before.capture.target.route or "/",
        "window": after.capture.window_width or width,
        "width": width,
        "design": before.design_shot and embedded(before.design_shot),
        "views": [_view("Before", before, edits), _view("After", after, left)]
        if is_edited
        else [_view("App", after, left)],
    }


def _view(label: str, observation: Observation, marks: Sequence[tuple[str, Box | None]]) -> dict[str, Any]:
    width, height = (side / observation.capture.scale for side in size_of(observation.capture.shot))
    placed = pins(enumerate(box for _, box in marks), width, height)[:_MAX_PINNED]
    return {
        "label": label,
        "picture": embedded(observation.capture.shot),
        "score": None if observation.score is None else math.floor(observation.score),
        "pins": [(marks[pin.number][0], pin.style) for pin in placed if not pin.is_spare],
    }


def _shown(effects: Sequence[Effect]) -> Iterator[dict[str, Any]]:
    with ExitStack() as stack:
        image = cache(lambda shot: stack.enter_context(opened(shot)))
        for number, effect in enumerate(effects):
            target, place = next(iter(effect.places.items() if number < _MAX_CROPPED else ()), (None, None))
            fixed = sorted(effect.fixed, key=lambda finding: finding.target != target)
            sides = zip(place.look, place.windows, strict=True) if place else ()
            yield {
                "number": number + 1,
                "edit": effect.edit,
                "hunk": effect.hunk,
                "fixed": [
                    (finding, [other.target for other in fixed if likeness(other) == key])
                    for key, finding in {likeness(finding): finding for finding in fixed}.items()
                ],
                "nearer": effect.nearer,
                "notes": effect.notes,
                "target": target,
                "width": place and round(place.windows[0][2]),
                "crops": [excerpt(image(side.capture.shot), window, side.capture.scale) for side, window in sides],
            }
