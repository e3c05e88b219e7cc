"""A review as CI takes it: a verdict, test cases, alerts and a comment."""

from collections.abc import Iterator, Sequence

from attrs import frozen

from trueup import Impact
from trueup_reports.internal import Alert, Case, markdown_literal, plural
from trueup_review._summary import IMPACTS, Review, gist, instance, rules_of
from trueup_runs.internal import Observation

_LEVELS = {"critical": "error", "serious": "error", "moderate": "warning", "minor": "note"}
_MAX_ROWS = 60  # a comment on GitHub holds 65,536 characters


@frozen(kw_only=True)
class Thresholds:
    """The thresholds at which the user wants the review to fail."""

    score: float | None = None
    impact: Impact | None = None
    a11y: bool = True


def cases_of(review: Review, thresholds: Thresholds) -> list[Case]:
    """The review as test cases. A threshold that nothing was measured against counts as not met."""
    cases = [Case(failure.target.name, "capture", failure.reason) for failure in review.measurement.failures]
    excused = {accepted.target for accepted in review.accepted if accepted.is_difference}
    for observation in review.measurement.observations:
        cases += _cases(
            observation, thresholds, observation.capture.target.name in excused and not observation.findings
        )
    if thresholds.score is not None and not cases:
        cases.append(Case("all targets", "design", "No target was measured.", is_uncompared=True))
    return cases


def _cases(observation: Observation, thresholds: Thresholds, is_accepted: bool) -> Iterator[Case]:
    """One target's test cases. With `is_accepted`, all its differences from the design are accepted."""
    target = observation.capture.target
    if observation.score is not None:
        is_low = thresholds.score is not None and int(observation.score) < thresholds.score and not is_accepted
        failure = f"The score is {int(observation.score)}, under {thresholds.score:g}." if is_low else None
        yield Case(target.name, "design", failure, tuple(map(str, observation.findings)))
    elif thresholds.score is not None:
        lack = "It was not measured against a design. Run `trueup approve`, or give one with --design."
        unmeasured = "It was not measured against its design. See the warnings."
        yield Case(target.name, "design", unmeasured if target.design_ref else lack, is_uncompared=True)
    if thresholds.a11y and thresholds.impact and observation.violations is None:
        yield Case(target.name, "accessibility", "It was not checked. See the warnings, or pass --no-a11y.")
    for kind, name in (("a11y", "accessibility"), ("page", "layout and errors"))[observation.violations is None :]:
        rules = [rule for rule in rules_of([observation]) if rule.kind == kind]
        severe = [
            rule.first.rule
            for rule in rules
            if thresholds.impact and rule.impact in IMPACTS[IMPACTS.index(thresholds.impact) :]
        ]
        failure = f"At or above {thresholds.impact}: {', '.join(severe)}." if severe else None
        yield Case(target.name, name, failure, tuple(map(str, rules)))


def headline_of(review: Review, cases: Sequence[Case]) -> str:
    uncompared = sum(case.is_uncompared for case in cases)
    if uncompared and not review.measurement.failures:
        return f"{plural(uncompared, 'target')} could not be compared with a design"
    return review.headline


def alerts_of(review: Review, cases: Sequence[Case] = ()) -> Iterator[Alert]:
    for case in cases:
        if case.is_uncompared:
            asks, text = "Every target should be compared with a design", f"{case.target}: {case.failure}"
            yield Alert(rule="not-compared", asks=asks, level="error", text=text, subject=(case.target,))
    for failure in review.measurement.failures:
        asks, subject = "Every target should load", (failure.target.name,)
        yield Alert(rule="not-captured", asks=asks, level="error", text=failure.reason, subject=subject)
    for finding, targets in review.measurement.differences:
        yield Alert(
            rule="design-difference",
            asks="The app should match its design",
            level="warning",
            text=f"{finding} On {', '.join(targets)}.",
            source=finding.source,
            subject=(finding.element, finding.property, finding.want),
        )
    for problem in (place for rule in review.rules for place in rule.places):
        sentences = [problem.help and f"{problem.help}.", instance(problem), problem.help_url and gist(problem)]
        yield Alert(
            rule=problem.rule,
            asks=problem.help,
            url=problem.help_url,
            level=_LEVELS[problem.impact],
            text=" ".join(dict.fromkeys(filter(None, sentences))),
            source=problem.source,
            subject=(problem.element or problem.detail,),
        )


def markdown(review: Review, cases: list[Case]) -> str:
    failed = {case.target for case in cases if case.failure}
    rows = [(failure.target.name, f"not {review.failed_to_be}", "", "") for failure in review.measurement.failures]
    for observation in sorted(
        review.measurement.observations, key=lambda observation: observation.capture.target.name not in failed
    ):
        score = "" if observation.score is None else str(int(observation.score))
        violations = "not checked" if observation.violations is None else str(len(observation.violations))
        rows.append((observation.capture.target.name, score, violations, str(len(observation.problems))))
    lines = [f"## trueup: {markdown_literal(headline_of(review, cases))}", ""]
    lines += ["| Target | Score | Accessibility violations | Other problems | Verdict |", "|---|--:|--:|--:|---|"]
    for name, *cells in rows[:_MAX_ROWS]:
        lines.append(
            f"| {' | '.join([markdown_literal(name[:100]), *cells, '**fails**' if name in failed else 'passes'])} |"
        )
    lines += ["", f"And {plural(len(rows) - _MAX_ROWS, 'more target')}."] * (len(rows) > _MAX_ROWS)
    reasons = [f"{case.target}: {case.failure}" for case in cases if case.failure and case.name != "capture"]
    for title, items in ({"Why it fails": reasons} | review.sections).items():
        lines += ["", f"### {title}", ""] * bool(items) + [f"- {markdown_literal(item[:400])}" for item in items[:15]]
        lines += [f"- and {len(items) - 15} more"] * (len(items) > 15)
    return "\n".join(lines) + "\n"
