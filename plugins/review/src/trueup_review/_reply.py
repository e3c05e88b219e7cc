"""What `ui_review` returns and stores. docs/review.md describes each key."""

import math
from collections.abc import Iterator, Sequence
from typing import Any

from trueup import Problem
from trueup.internal import IMAGES
from trueup_reports.internal import MAX_TOKENS, first_lines, fitting, merged, shortened, tokens
from trueup_review._crops import Crop
from trueup_review._summary import IMPACTS, Review, Rule, rules_of, severity
from trueup_runs.internal import Observation, finding_json

_VERSION = 1
_KEYS = {"a11y": "a11y", "page": "problems"}
_RULES_SHOWN = 35
"""How many rules get examples. Further ones get only a count, so that every rule has room."""
_MAX_NODES = 5
_FIRST_FINDINGS = 10


def record_of(review: Review) -> dict[str, Any]:
    """The whole review, as it is stored."""
    record: dict[str, Any] = {"version": _VERSION} | _frame(review) | _of_targets(review.measurement.observations)
    record["findings"] = [finding_json(finding) for finding in review.measurement.findings]
    record["content"] = [finding_json(finding) for finding in review.measurement.content]
    record["for_person"] = [finding_json(finding) for finding in review.measurement.for_person]
    for observation in review.measurement.examined:
        for rule in rules_of([observation]):
            record[_KEYS[rule.kind]].setdefault(rule.targets[0], []).append(_entry(rule, None))
    return record


def reply_of(review: Review, crops: Sequence[Crop]) -> dict[str, Any]:
    """The worst of the review, as much as hosts accept. Every broken rule is listed before any repeats."""
    reply: dict[str, Any] = _frame(review) | {"crops": [crop.caption for crop in crops]}
    reply["critique"] = shortened(reply["critique"], 1500)
    reply["warnings"] = first_lines(reply["warnings"], 1000)
    reply["failed"] = fitting(
        (failure | {"reason": shortened(failure["reason"], 300)} for failure in reply["failed"]), 1000
    )
    reply["accepted"] = fitting(reply["accepted"], 500)
    reply["content"] = fitting(content := merged(review.measurement.content), 700)
    reply["for_person"] = fitting(theirs := merged(review.measurement.for_person), 500)
    observations = review.measurement.observations
    worst = sorted(observations, key=severity)
    shown = set(map(id, worst[: len(fitting(map(_row, worst), 9000))]))
    reply |= _of_targets([observation for observation in observations if id(observation) in shown]) | {"findings": []}
    left_out = len(observations) - len(shown) + len(review.measurement.failures) - len(reply["failed"])
    left_out += len(content) + len(theirs) - len(reply["content"]) - len(reply["for_person"])
    room = MAX_TOKENS - tokens(reply)
    for key, target, entry in _by_priority(review, sorted(review.measurement.examined, key=severity)):
        if (cost := tokens([target, entry])) > room:
            left_out += 1
            continue
        room -= cost
        (reply[key] if target is None else reply[key].setdefault(target, [])).append(entry)
    if left_out:
        total = len(merged(review.measurement.findings))
        shown_of = f" It has {len(reply['findings'])} of {total} findings." * (len(reply["findings"]) < total)
        reply["warnings"].append(
            f"{left_out} entries did not fit in this reply.{shown_of} All are in the file 'details'."
        )
        _drop_false_all_clears(reply, observations)
    for entries in (*reply["a11y"].values(), *reply["problems"].values()):
        entries.sort(key=lambda entry: -IMPACTS.index(entry["impact"]))
    return reply | ({IMAGES: [str(crop.file) for crop in crops]} if crops else {})


def _drop_false_all_clears(reply: dict[str, Any], observations: Sequence[Observation]) -> None:
    """Remove lists that are empty only for lack of room, as an empty list must mean that the target is clean."""
    for observation in observations:
        for key, found in (("a11y", observation.violations), ("problems", observation.problems)):
            if found and not reply[key].get(observation.capture.target.name):
                reply[key].pop(observation.capture.target.name, None)


def _frame(review: Review) -> dict[str, Any]:
    measurement = review.measurement
    opinion = (
        f"The critique of {review.opinion[0]}, which is an opinion:\n{review.opinion[1]}" if review.opinion else ""
    )
    return {
        "status": "failed" if measurement.failures and not measurement.observations else "ok",
        "run_id": review.run_id,
        "match_score": measurement.score,
        "nothing_left": review.has_nothing_left,
        "compared": measurement.compared,
        "critique": "\n\n".join(filter(None, [opinion, review.summary])),
        "failed": [
            {"target": failure.target.name, "reason": failure.reason, "shot": failure.shot and str(failure.shot)}
            for failure in measurement.failures
        ],
        "accepted": [
            {"target": accepted.target, "finding": accepted.text, "reason": accepted.reason}
            for accepted in review.accepted
        ],
        "report": review.report and str(review.report),
        "details": review.details and str(review.details),
        "warnings": list(review.warnings),
    }


def _of_targets(observations: Sequence[Observation]) -> dict[str, Any]:
    named = {observation.capture.target.name: observation for observation in observations}
    return {
        "targets": list(named),
        "shots": [str(observation.capture.shot) for observation in observations],
        "scores": {
            name: math.floor(observation.score) for name, observation in named.items() if observation.score is not None
        },
        "a11y": {name: [] for name, observation in named.items() if observation.violations is not None},
        "problems": {name: [] for name, observation in named.items() if observation.problems},
    }


def _row(observation: Observation) -> list[object]:
    """A stand-in as long as the target's entries in `_of_targets`, to estimate their size."""
    times = 1 + (observation.score is not None) + (observation.violations is not None) + bool(observation.problems)
    return [str(observation.capture.shot), *[f"{observation.capture.target.name}: "] * times]


def _by_priority(review: Review, worst: Sequence[Observation]) -> Iterator[tuple[str, str | None, dict[str, Any]]]:
    """The reply's entries, most important first: each with its key, and its target if it is listed under one."""
    rules = sorted(
        (rule for observation in worst for rule in rules_of([observation])),
        key=lambda rule: -IMPACTS.index(rule.impact),
    )
    firsts = {(rule.kind, rule.first.rule): rule for rule in reversed(rules)}
    leading = [rule for rule in rules if firsts[rule.kind, rule.first.rule] is rule]
    findings = [("findings", None, entry) for entry in merged(review.measurement.findings)]
    for is_leading, many in ((True, len(leading)), (False, len(rules))):
        nodes = max(1, min(_MAX_NODES, 40 // (many or 1)))
        chosen = [rule for rule in rules if (firsts[rule.kind, rule.first.rule] is rule) == is_leading]
        yield from findings[:_FIRST_FINDINGS] if is_leading else findings[_FIRST_FINDINGS : 5 * _FIRST_FINDINGS]
        for rank, rule in enumerate(chosen):
            is_only_named = is_leading and rank >= _RULES_SHOWN
            yield _KEYS[rule.kind], rule.targets[0], _entry(rule, 0 if is_only_named else nodes)
    yield from findings[5 * _FIRST_FINDINGS :]


def _entry(rule: Rule, most: int | None) -> dict[str, Any]:
    problems = rule.places if most is None or len(rule.places) <= most else rule.varied[:most]
    return {
        "id": rule.first.rule,
        "impact": rule.impact,
        "help": rule.first.help,
        "helpUrl": rule.first.help_url,
        "count": len(rule.cases),
        "nodes": [_node(problem, is_whole=most is None) for problem in problems],
    }


def _node(problem: Problem, *, is_whole: bool) -> dict[str, Any]:
    return {
        "element": problem.element,
        "target": [part if is_whole else shortened(part, 100) for part in problem.selector],
        "failureSummary": problem.detail if is_whole else shortened(problem.detail, 110),
        "fix": problem.fix,
        "source": problem.source,
        "box": problem.box and list(problem.box),
    }
