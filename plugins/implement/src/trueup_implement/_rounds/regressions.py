"""What a round may not do to the app, whatever it gains."""

import re
from collections import Counter
from collections.abc import Iterator, Sequence

from attrs import frozen

from trueup import Box, Problem
from trueup_reports.internal import COLOUR
from trueup_runs.internal import Measurement, Observation

_NOISE = 0.5
_WHILE_BUILDING = 0.5
"""The share of its score that a round must keep if it fixes structure, as new elements bring new findings."""
_SEVERE = ("serious", "critical")
_MAX_TOLD = 3
BROKEN = "broken"
_SCORE = "score of "


@frozen
class RoundHarm:
    kind: str
    """What kind of harm it is, whatever its size."""
    words: str

    @property
    def is_of_score(self) -> bool:
        return self.kind.startswith(_SCORE)

    @property
    def hides_others(self) -> bool:
        return self.kind == BROKEN


def failed(words: str) -> RoundHarm:
    return RoundHarm(re.sub(r"[\d.]+", "", words), words)


def in_words(harms: Sequence[RoundHarm]) -> str:
    return "; ".join(harm.words for harm in harms[:_MAX_TOLD]).rstrip(".")


def regressions(
    now: Measurement, before: Measurement, *, follows_design: bool, may_lower_score: bool
) -> Iterator[RoundHarm]:
    """New accessibility violations and lower scores. With `follows_design`, colours only move to the design's."""
    for new, old in zip(now.observations, before.observations, strict=True):
        name = f"target '{new.capture.target.name}'"
        for problem in _new_violations(new, old, follows_design):
            where = f"{problem.element} ({problem.source})" if problem.source else problem.element
            words = f"{name} has a new {problem.impact} accessibility violation, {problem.rule}, at {where}"
            yield RoundHarm(f"{name} {problem.rule}", words)
        share = _WHILE_BUILDING if not follows_design and _unbuilt(new) < _unbuilt(old) else 1
        if not may_lower_score and old.score is not None and (new.score or 0) < share * old.score - _NOISE:
            yield RoundHarm(_SCORE + name, f"the score of {name} fell from {int(old.score)} to {int(new.score or 0)}")


def _unbuilt(seen: Observation) -> int:
    return sum(one.count for one in seen.findings if one.is_ == "missing" or one.property in ("order", "arrangement"))


def behaviour_changes(now: Measurement, before: Measurement) -> Iterator[RoundHarm]:
    """New faults and lost controls. These can differ from load to load."""
    for new, old in zip(now.observations, before.observations, strict=True):
        name = f"target '{new.capture.target.name}'"
        yield from (failed(f"{name} has a new fault: {fault}") for fault in new.faults if fault not in old.faults)
        for control, count in (Counter(old.controls) - Counter(new.controls)).items():
            yield failed(f"{name} lost {count} of its controls: {control}")


def _new_violations(new: Observation, old: Observation, follows_design: bool) -> Iterator[Problem]:
    """A violation of each rule that more elements now break. They are counted, since an edit may rename any."""
    if old.violations is None:
        return
    had = [violation for violation in old.violations if violation.impact in _SEVERE]
    has = [violation for violation in new.violations or () if violation.impact in _SEVERE]
    known = {(problem.rule, problem.element, problem.detail) for problem in had}
    for rule in Counter(problem.rule for problem in has) - Counter(problem.rule for problem in had):
        broken = [problem for problem in has if problem.rule == rule]
        fresh = [problem for problem in broken if (rule, problem.element, problem.detail) not in known] or broken
        yield from [problem for problem in fresh if not _is_designed(problem, new, follows_design)][:1]


def _is_designed(problem: Problem, observation: Observation, follows_design: bool) -> bool:
    """Whether the design itself has these colours: it was measured, and no colour differs at that place."""
    if not problem.of_colour or observation.score is None:
        return False
    recoloured = [
        finding.box
        for finding in observation.findings
        if finding.box and COLOUR.search(f"{finding.is_} {finding.want}")
    ]
    return follows_design or not any(problem.box and _overlap(problem.box, box) for box in recoloured)


def _overlap(one: Box, other: Box) -> bool:
    return all(one[n] < other[n] + other[n + 2] and other[n] < one[n] + one[n + 2] for n in (0, 1))
