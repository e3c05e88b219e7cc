"""The findings of a review that a team has accepted, and that fail no build."""

import re
from collections import Counter
from collections.abc import Iterator
from pathlib import Path
from typing import TypeVar

from attrs import evolve

from trueup import Critique, Finding, Problem
from trueup.internal import Measurement, Observation
from trueup_reports.internal import ACCEPTED_FILE, AcceptedKey, accepted_key, add_accepted, read_accepted, stable
from trueup_review._summary import Accepted, Review, instance

_Item = TypeVar("_Item", Finding, Problem)


def _key(target: str, item: Finding | Problem) -> AcceptedKey:
    if isinstance(item, Finding):
        values = stable(f"{item.is_}, want {item.want}")
        return accepted_key(target, item.property, stable(item.element), values)
    detail = "" if item.element else re.sub(r"https?://[^/\s]+", "", item.detail.strip().partition("\n")[0])
    return accepted_key(target, item.rule, stable(item.element), detail)


def without_accepted(review: Review, project: Path) -> Review:
    """With what the file lists moved from its measurement to `accepted`. Scores stay as they were measured."""
    entries, whole = read_accepted(project), review.whole or review.measurement
    reasons = {key: reason for key, _, reason in entries}
    left = sum((Counter({key: count}) for key, count, _ in entries), Counter[AcceptedKey]())
    accepted: list[Accepted] = []

    def new(target: str, items: tuple[_Item, ...]) -> Iterator[_Item]:
        for item in items:
            if left[key := _key(target, item)] <= 0:
                yield item
                continue
            left[key] -= 1
            text = str(item) if isinstance(item, Finding) else f"{item.rule}: {instance(item)}"
            accepted.append(Accepted(target, text, reasons[key], is_difference=isinstance(item, Finding)))

    def filtered(target: str, critique: Critique) -> Critique:
        violations = critique.violations and tuple(new(target, critique.violations))
        findings, problems = tuple(new(target, critique.findings)), tuple(new(target, critique.problems))
        theirs = tuple(finding for finding in critique.for_person if finding in findings)
        return evolve(critique, findings=findings, for_person=theirs, problems=problems, violations=violations)

    observations = tuple(
        Observation(each.capture, tuple(filtered(each.capture.target.name, own) for own in each.critiques))
        for each in whole.observations
    )
    seen = {accepted_key(each.capture.target.name, "", "", "").target for each in observations}
    gone = sum(key.target in seen and count > 0 for key, count in left.items())
    note = [f"Entries of {ACCEPTED_FILE} that no longer occur, and can be deleted: {gone}."] * bool(
        gone and not review.whole
    )
    measurement = Measurement(observations, whole.failures)
    return evolve(
        review, measurement=measurement, whole=whole, accepted=tuple(accepted), warnings=(*review.warnings, *note)
    )


def accept(review: Review, project: Path, reason: str) -> None:
    """Add all that is new."""
    counts = Counter(
        _key(each.capture.target.name, item)
        for each in review.measurement.observations
        for item in list[Finding | Problem]([*each.findings, *(each.violations or ()), *each.problems])
    )
    add_accepted(project, counts, reason)
