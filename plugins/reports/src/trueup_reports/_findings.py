"""Findings as replies and the terminal give them, and whether any is worth more work."""

from collections import Counter
from collections.abc import Iterable
from typing import Any

from trueup import Finding
from trueup_runs.internal import Measurement, Observation, finding_json

GOOD_ENOUGH = 90
"""The score at which a designer would sign a page off."""


def merged(findings: Iterable[Finding]) -> list[dict[str, Any]]:
    """One entry for a finding that several targets share. It has the highest of their costs."""
    groups: dict[tuple[str, int], list[Finding]] = {}
    seen: Counter[tuple[str, str]] = Counter()
    for finding in findings:
        seen[words := str(finding), finding.target] += 1
        groups.setdefault((words, seen[words, finding.target]), []).append(finding)
    return [_entry(group) for group in groups.values()]


def _entry(group: list[Finding]) -> dict[str, Any]:
    entry = finding_json(group[0])
    if costs := [finding.cost for finding in group if finding.cost is not None]:
        entry["cost"] = round(max(costs), 1)
    return entry | ({"also_on": [finding.target for finding in group[1:]]} if group[1:] else {})


def with_costs(findings: Iterable[Finding]) -> list[tuple[str, list[str]]]:
    """Each different finding in words, with what it costs, and the targets that show it."""
    groups: dict[str, list[Finding]] = {}
    for finding in findings:
        groups.setdefault(str(finding), []).append(finding)
    return [
        (words + _cost_in_words(_entry(group).get("cost")), list(dict.fromkeys(finding.target for finding in group)))
        for words, group in groups.items()
    ]


def _cost_in_words(cost: float | None) -> str:
    return "" if cost is None else f"; costs {cost:g} point{'s' * (cost != 1)}"


def has_nothing_left(measurement: Measurement, threshold: float = GOOD_ENOUGH) -> bool:
    """Whether nothing is left for a worker to do. Never with no design, as then nothing says that it is done."""
    if measurement.score is None:
        return False
    return all(_is_done(observation, threshold) for observation in measurement.observations)


def _is_done(seen: Observation, threshold: float) -> bool:
    """Whether the target reaches the threshold, not counting what a person has to settle."""
    if not (own := [finding for finding in seen.findings if finding not in seen.for_person]):
        return True
    # A critic that gives no cost, such as that of tokens, does not say that its findings are slight.
    is_scored = seen.score is not None and all(finding.cost is not None for finding in own)
    return is_scored and (seen.score or 0) + sum(finding.cost or 0 for finding in seen.for_person) >= threshold


def standing(measurement: Measurement, threshold: float = GOOD_ENOUGH) -> str:
    """The score and what is left to do, in plain sentences."""
    many, theirs = len(merged(measurement.findings)), len(merged(measurement.for_person))
    left = f"{many} finding{' is' if many == 1 else 's are'} left"
    is_slight = many or (not theirs and GOOD_ENOUGH <= (measurement.score or 0) < 100)
    if measurement.score is None:
        words = f"There is no score, and {left}." if many else "There is no design, so there is no score."
    elif has_nothing_left(measurement, threshold):
        words = "There is nothing left for the worker to do" + (": what still differs is slight." if is_slight else ".")
    else:
        words = f"That is good enough, though {left}." if measurement.score >= threshold else f"{left}."
    score = "" if measurement.score is None else f"The score is {measurement.score}. "
    return (
        score
        + words
        + (f" {theirs} difference{' is' if theirs == 1 else 's are'} for a person to settle." if theirs else "")
    )
