"""A finished review, and the ways in which it is summed up."""

import re
from collections.abc import Iterable, Iterator
from itertools import zip_longest
from pathlib import Path
from typing import Literal, get_args

from attrs import frozen

from trueup import Finding, Impact, Problem
from trueup.internal import first_few
from trueup_reports.internal import has_nothing_left, plural, with_costs
from trueup_runs.internal import Measurement, Observation

IMPACTS: tuple[Impact, ...] = get_args(Impact)

_MAX_LINES = 8


@frozen
class Rule:
    """One rule, and all the places where it is broken."""

    kind: Literal["a11y", "page"]
    cases: tuple[tuple[str, Problem], ...]
    """Each problem, with its target's name."""

    @property
    def first(self) -> Problem:
        return self.cases[0][1]

    @property
    def impact(self) -> Impact:
        return max((problem.impact for _, problem in self.cases), key=IMPACTS.index)

    @property
    def targets(self) -> list[str]:
        return list(dict.fromkeys(target for target, _ in self.cases))

    @property
    def places(self) -> list[Problem]:
        """The places where it is broken. One element that shows on several targets is one place."""
        if len(self.targets) == 1:
            return [problem for _, problem in self.cases]
        return list({place_of(problem): problem for _, problem in reversed(self.cases)}.values())[::-1]

    @property
    def causes(self) -> list[list[Problem]]:
        """Its places, grouped where one edit would fix them all. The largest group is first."""
        grouped: dict[tuple[object, ...], list[Problem]] = {}
        for place in self.places:
            grouped.setdefault(_cause_of(place), []).append(place)
        return sorted(grouped.values(), key=len, reverse=True)

    @property
    def varied(self) -> list[Problem]:
        """Its places, ordered so that every cause comes once before any comes twice."""
        return [cause for rank in zip_longest(*self.causes) for cause in rank if cause]

    def __str__(self) -> str:
        extent = f"{plural(len(self.places), 'place')} on {plural(len(self.targets), 'target')}"
        return f"{self.impact}, {self.first.rule}: {self.first.help} ({extent}). {instance(self.first)}"


@frozen
class Accepted:
    """A finding that the project lists as known."""

    target: str
    item: Finding | Problem
    reason: str
    kind: Literal["design", "a11y", "page"]

    @property
    def is_difference(self) -> bool:
        return self.kind == "design"

    @property
    def text(self) -> str:
        return str(self.item) if isinstance(self.item, Finding) else f"{self.item.rule}: {instance(self.item)}"


@frozen(kw_only=True)
class Review:
    run_id: str
    subject: str
    measurement: Measurement
    folder: Path | None
    """`None` in a dry run."""
    opinion: tuple[str, str] | None = None
    """A worker's name, and what it wrote."""
    warnings: tuple[str, ...] = ()
    all_targets: tuple[str, ...] = ()
    """The names of all targets, including those that were left to other shards."""
    accepted: tuple[Accepted, ...] = ()
    whole: Measurement | None = None
    """The measurement with the accepted findings, which `measurement` lacks."""

    @property
    def report(self) -> Path | None:
        return self.folder and self.folder / "report.html"

    @property
    def details(self) -> Path | None:
        return self.folder and self.folder / "review.json"

    @property
    def rules(self) -> list[Rule]:
        return rules_of(self.measurement.examined)

    @property
    def not_compared(self) -> list[str]:
        """The targets that have a design, such as tokens, which applies to nothing on them."""
        seen = self.measurement.observations
        return [
            observation.capture.target.name
            for observation in seen
            if observation.score is None and observation.compared == 0
        ]

    @property
    def has_nothing_left(self) -> bool:
        """Whether no difference from the design is left for a worker to fix."""
        return has_nothing_left(self.measurement) and not self.measurement.failures

    @property
    def failed_to_be(self) -> str:
        """The verb for failed targets. One with a screenshot was captured, and failed for its content or design."""
        return "reviewed" if any(failure.shot for failure in self.measurement.failures) else "captured"

    @property
    def headline(self) -> str:
        many = len(self.rules) + len(self.measurement.differences)
        if self.measurement.failures:
            return f"{plural(len(self.measurement.failures), 'target')} could not be {self.failed_to_be}"
        if self.not_compared and not many:
            return f"{plural(len(self.not_compared), 'target')} could not be compared with the design"
        if self.accepted:
            return f"{plural(many, 'new thing')} to fix" if many else "Nothing new was found"
        return f"{plural(many, 'thing')} to fix" if many else "Nothing wrong was found"

    @property
    def sections(self) -> dict[str, list[str]]:
        """What was found, in words, under headings."""
        rules, theirs = self.rules, self.measurement.for_person
        own = [finding for finding in self.measurement.findings if finding not in theirs]
        sections = {
            f"Not {self.failed_to_be}": self.measurement.reasons,
            "Differences from the design": [f"{words} [{first_few(targets, 3)}]" for words, targets in with_costs(own)],
            "For a person to settle": [f"{words} [{first_few(targets, 3)}]" for words, targets in with_costs(theirs)],
            "Accessibility": [str(rule) for rule in rules if rule.kind == "a11y"],
            "Layout and errors": [str(rule) for rule in rules if rule.kind == "page"],
            "Accepted": list(dict.fromkeys(f"{accepted.text} [{accepted.reason}]" for accepted in self.accepted)),
        }
        return {title: lines for title, lines in sections.items() if lines}

    @property
    def summary(self) -> str:
        if not (self.measurement.observations or self.measurement.failures):
            return ""
        score = (
            ""
            if self.measurement.score is None
            else f" The lowest score against the design is {self.measurement.score}."
        )
        score += " No difference is left for a worker to close." * self.has_nothing_left
        parts = [f"{self.headline}. Captured: {plural(len(self.measurement.observations), 'target')}.{score}"]
        for title, lines in self.sections.items():
            rest = [f"and {len(lines) - _MAX_LINES} more"] * (len(lines) > _MAX_LINES)
            parts.append("\n- ".join([f"{title}:", *(line[:400] for line in lines[:_MAX_LINES]), *rest]))
        return "\n\n".join(parts)


def rules_of(observations: Iterable[Observation]) -> list[Rule]:
    """The broken rules, worst first."""
    return _rules(
        (kind, seen.capture.target.name, problem) for seen in observations for kind, problem in _problems(seen)
    )


def accepted_rules(accepted: Iterable[Accepted]) -> list[Rule]:
    return _rules(
        (known.kind, known.target, known.item)
        for known in accepted
        if known.kind != "design" and isinstance(known.item, Problem)
    )


def _rules(cases: Iterable[tuple[Literal["a11y", "page"], str, Problem]]) -> list[Rule]:
    grouped: dict[tuple[Literal["a11y", "page"], str], list[tuple[str, Problem]]] = {}
    for kind, target, problem in cases:
        grouped.setdefault((kind, problem.rule), []).append((target, problem))
    rules = [Rule(kind, tuple(cases)) for (kind, _), cases in grouped.items()]
    return sorted(rules, key=lambda rule: (-IMPACTS.index(rule.impact), -len(rule.cases)))


def _problems(observation: Observation) -> Iterator[tuple[Literal["a11y", "page"], Problem]]:
    yield from (("a11y", violation) for violation in observation.violations or ())
    yield from (("page", problem) for problem in observation.problems)


def severity(observation: Observation) -> tuple[float, ...]:
    """Sorts targets worst first."""
    impacts = [problem.impact for _, problem in _problems(observation)]
    return (
        100 if observation.score is None else observation.score,
        *(-impacts.count(impact) for impact in reversed(IMPACTS)),
    )


def place_of(problem: Problem) -> tuple[object, ...]:
    return (problem.selector, problem.source, problem.element) if problem.element else (problem.detail,)


def _cause_of(problem: Problem) -> tuple[object, ...]:
    """A key for problems with one cause: one colour's declaration, or one kind of element failing in one way."""
    if problem.of_colour:
        return problem.source, problem.fix
    kind = re.sub(r"#.*", "", problem.element.partition(' "')[0])
    return (kind, re.sub(r'\d+(\.\d+)?|".*"', "", gist(problem))) if problem.element else (problem.detail,)


def gist(problem: Problem) -> str:
    """The first line of its detail that is not a heading."""
    lines = [line.strip() for line in problem.detail.splitlines()]
    first = next((line for line in lines if line and not line.endswith(":")), problem.detail.strip())
    return " ".join([first, *(line for line in lines[1:] if line.startswith(("+ ", "- ")) and line != first)])


def instance(problem: Problem) -> str:
    where = " ".join(filter(None, [problem.element, problem.source and f"({problem.source})"]))
    what = f"try {problem.fix}" if problem.fix else "" if problem.help_url else gist(problem)
    return ": ".join(filter(None, [where, what]))
