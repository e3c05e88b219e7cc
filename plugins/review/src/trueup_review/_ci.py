"""A review as CI takes it: a verdict, JUnit, SARIF and Markdown."""

import hashlib
import json
import re
from collections import Counter
from collections.abc import Iterator, Sequence
from importlib.metadata import version
from pathlib import Path
from posixpath import normpath
from typing import Any
from urllib.parse import quote
from xml.etree import ElementTree

from attrs import frozen

from trueup.internal import IMPACTS, Impact, Observation
from trueup_review._summary import Review, gist, instance, plural, rules_of

_NOT_IN_XML = re.compile("[\x00-\x08\x0b\x0c\x0e-\x1f\ud800-\udfff\ufffe\uffff]")
_LEVELS = {"critical": "error", "serious": "error", "moderate": "warning", "minor": "note"}
_WORST_FIRST = ("error", "warning", "note")
_SOURCE = re.compile(r"(?P<file>.+?)(:(?P<line>\d+)(:\d+)?)?")
_MAX_RESULTS = 5000  # GitHub keeps no more
_MAX_DESCRIPTION = 1024  # GitHub's limit
_MAX_MESSAGE = 600  # so that all results stay under GitHub's 10 MB, once compressed
_MAX_ROWS = 60  # a comment on GitHub holds 65,536 characters


@frozen(kw_only=True)
class Thresholds:
    """What the user asked of the app."""

    score: float | None = None
    impact: Impact | None = None
    a11y: bool = True


@frozen
class Case:
    target: str
    name: str
    failure: str | None
    lines: tuple[str, ...] = ()
    is_uncompared: bool = False
    """Whether it fails for want of a score."""


def cases_of(review: Review, thresholds: Thresholds) -> list[Case]:
    """A bar that nothing could be held to is not met."""
    cases = [Case(failure.target.name, "capture", failure.reason) for failure in review.measurement.failures]
    excused = {each.target for each in review.accepted if each.is_difference}
    for observation in review.measurement.observations:
        cases += _cases(
            observation, thresholds, observation.capture.target.name in excused and not observation.findings
        )
    if thresholds.score is not None and not cases:
        cases.append(Case("all targets", "design", "No target was measured.", is_uncompared=True))
    return cases


def _cases(observation: Observation, thresholds: Thresholds, is_accepted: bool) -> Iterator[Case]:
    """`is_accepted`: all its differences from the design are known."""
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
            each.first.rule
            for each in rules
            if thresholds.impact and each.impact in IMPACTS[IMPACTS.index(thresholds.impact) :]
        ]
        failure = f"At or above {thresholds.impact}: {', '.join(severe)}." if severe else None
        yield Case(target.name, name, failure, tuple(map(str, rules)))


def headline_of(review: Review, cases: Sequence[Case]) -> str:
    uncompared = sum(case.is_uncompared for case in cases)
    if uncompared and not review.measurement.failures:
        return f"{plural(uncompared, 'target')} could not be compared with a design"
    return review.headline


def junit(review: Review, cases: list[Case]) -> str:
    def clean(text: str) -> str:
        return _NOT_IN_XML.sub("\ufffd", text)

    counts = {"tests": str(len(cases)), "failures": str(sum(bool(case.failure) for case in cases)), "errors": "0"}
    top = ElementTree.Element("testsuites", counts)
    suite = ElementTree.SubElement(top, "testsuite", {"name": clean(f"trueup review of {review.subject}"), **counts})
    for case in cases:
        node = ElementTree.SubElement(suite, "testcase", classname=clean(case.target), name=case.name, time="0")
        if case.failure:
            ElementTree.SubElement(node, "failure", message=clean(case.failure)).text = clean("\n".join(case.lines))
        elif case.lines:
            ElementTree.SubElement(node, "system-out").text = clean("\n".join(case.lines))
    ElementTree.indent(top)
    return f'<?xml version="1.0" encoding="UTF-8"?>\n{ElementTree.tostring(top, encoding="unicode")}\n'


@frozen(kw_only=True)
class _Alert:
    rule: str
    asks: str
    url: str | None = None
    level: str
    text: str
    source: str | None = None
    subject: tuple[str, ...]
    """What it is about, in terms that outlast a change of its line or of its value."""


def sarif(review: Review, inside: Path, anchor: str, cases: Sequence[Case] = ()) -> str:
    """`inside` is the app's folder in its repository. A result with no line in the repository is put at `anchor`.

    GitHub rejects the whole file if one result has no location.
    """
    rules: dict[str, dict[str, Any]] = {}
    results = []
    seen: Counter[str] = Counter()
    fallback = _place(anchor, inside)
    assert fallback, anchor
    for alert in sorted(_alerts(review, cases), key=lambda alert: _WORST_FIRST.index(alert.level))[:_MAX_RESULTS]:
        asks = {"text": alert.asks[:_MAX_DESCRIPTION].strip() or alert.rule}
        texts = dict.fromkeys(("shortDescription", "fullDescription", "help"), asks)
        rules.setdefault(alert.rule, {"id": alert.rule, **texts} | ({"helpUri": alert.url} if alert.url else {}))
        uri, line = _place(alert.source, inside) or fallback
        region = {"startLine": line, "startColumn": 1, "endLine": line, "endColumn": 2}
        # Left to GitHub, it is a hash of the line, which all results of one rule at one place would share.
        seen[digest := hashlib.sha256(json.dumps([alert.rule, uri, *alert.subject]).encode()).hexdigest()[:16]] += 1
        results.append(
            {
                "ruleId": alert.rule,
                "level": alert.level,
                "message": {"text": _sarif_literal(alert.text[:_MAX_MESSAGE]) or alert.rule},
                "locations": [{"physicalLocation": {"artifactLocation": {"uri": uri}, "region": region}}],
                "partialFingerprints": {"primaryLocationLineHash": f"{digest}:{seen[digest]}"},
            }
        )
    driver = {"name": "trueup", "version": version("trueup"), "rules": list(rules.values())}
    run = {"tool": {"driver": driver}, "results": results}
    schema = "https://json.schemastore.org/sarif-2.1.0.json"
    return json.dumps({"$schema": schema, "version": "2.1.0", "runs": [run]}, indent=2) + "\n"


def _alerts(review: Review, cases: Sequence[Case]) -> Iterator[_Alert]:
    for case in cases:
        if case.is_uncompared:
            asks, text = "Every target should be compared with a design", f"{case.target}: {case.failure}"
            yield _Alert(rule="not-compared", asks=asks, level="error", text=text, subject=(case.target,))
    for failure in review.measurement.failures:
        asks, subject = "Every target should load", (failure.target.name,)
        yield _Alert(rule="not-captured", asks=asks, level="error", text=failure.reason, subject=subject)
    for finding, targets in review.measurement.differences:
        yield _Alert(
            rule="design-difference",
            asks="The app should match its design",
            level="warning",
            text=f"{finding} On {', '.join(targets)}.",
            source=finding.source,
            subject=(finding.element, finding.property, finding.want),
        )
    for each in (place for rule in review.rules for place in rule.places):
        sentences = [each.help and f"{each.help}.", instance(each), each.help_url and gist(each)]
        yield _Alert(
            rule=each.rule,
            asks=each.help,
            url=each.help_url,
            level=_LEVELS[each.impact],
            text=" ".join(dict.fromkeys(filter(None, sentences))),
            source=each.source,
            subject=(each.element or each.detail,),
        )


def _place(source: str | None, inside: Path) -> tuple[str, int] | None:
    """A URI from the root of the repository, and a line. `None` for a source outside it."""
    if not source or "://" in source or not (found := _SOURCE.fullmatch(source)):
        return None
    path = normpath(inside / found["file"])
    return None if path.startswith(("/", "../")) else (quote(path, errors="replace"), int(found["line"] or 0) or 1)


def _sarif_literal(text: str) -> str:
    """Braces would mark placeholders, and brackets links."""
    return re.sub(r"([\[\]\\])", r"\\\1", text).replace("{", "{{").replace("}", "}}")


def markdown(review: Review, cases: list[Case]) -> str:
    failed = {case.target for case in cases if case.failure}
    rows = [(each.target.name, f"not {review.failed_to_be}", "", "") for each in review.measurement.failures]
    for observation in sorted(
        review.measurement.observations, key=lambda observation: observation.capture.target.name not in failed
    ):
        score = "" if observation.score is None else str(int(observation.score))
        violations = "not checked" if observation.violations is None else str(len(observation.violations))
        rows.append((observation.capture.target.name, score, violations, str(len(observation.problems))))
    lines = [f"## trueup: {_literal(headline_of(review, cases))}", ""]
    lines += ["| Target | Score | Accessibility violations | Other problems | Verdict |", "|---|--:|--:|--:|---|"]
    for name, *cells in rows[:_MAX_ROWS]:
        lines.append(f"| {' | '.join([_literal(name[:100]), *cells, '**fails**' if name in failed else 'passes'])} |")
    lines += ["", f"And {plural(len(rows) - _MAX_ROWS, 'more target')}."] * (len(rows) > _MAX_ROWS)
    reasons = [f"{case.target}: {case.failure}" for case in cases if case.failure and case.name != "capture"]
    for title, items in ({"Why it fails": reasons} | review.sections).items():
        lines += ["", f"### {title}", ""] * bool(items) + [f"- {_literal(item[:400])}" for item in items[:15]]
        lines += [f"- and {len(items) - 15} more"] * (len(items) > 15)
    return "\n".join(lines) + "\n"


def _literal(text: str) -> str:
    """Text that makes no markup, no link and no mention."""
    text = re.sub(r"([\\`*_\[\]<>|~&$!#])", r"\\\1", " ".join(text.split()))
    return re.sub(r"(@|://|\bwww\.|#(?=\d+\b))", lambda sign: f"{sign[0]}<!-- -->", text)
