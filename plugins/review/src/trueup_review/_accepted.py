"""The findings of a review that a team has accepted, and that fail no build."""

import re
import zlib
from collections.abc import Callable, Iterator
from functools import cache
from itertools import chain, count, islice, product, repeat
from operator import eq
from pathlib import Path
from typing import Literal, TypeVar

from attrs import evolve

from trueup import Critique, Finding, Problem
from trueup_reports.internal import (
    ACCEPTED_FILE,
    AcceptedEntry,
    AcceptedKey,
    accepted_entries,
    accepted_key,
    add_accepted,
    stable,
)
from trueup_review._summary import Accepted, Review
from trueup_runs.internal import Measurement, Observation

_Item = TypeVar("_Item", Finding, Problem)
_UNSURE = (
    "On {key.target}, {found} findings of {key.rule} are alike, and {known} of them accepted. "
    "Nothing tells them apart, so the last are shown as new."
)


def _key(target: str, item: Finding | Problem) -> AcceptedKey:
    if isinstance(item, Finding):
        values = stable(f"{item.is_}, want {item.want}")
        return accepted_key(target, item.property, stable(item.element), values)
    detail = "" if item.element else re.sub(r"https?://[^/\s]+", "", item.detail.strip().partition("\n")[0])
    return accepted_key(target, item.rule, stable(item.element), detail)


def _items(measurement: Measurement) -> dict[AcceptedKey, list[Finding | Problem]]:
    grouped: dict[AcceptedKey, list[Finding | Problem]] = {}
    for seen in measurement.observations:
        for item in list[Finding | Problem]([*seen.findings, *(seen.violations or ()), *seen.problems]):
            grouped.setdefault(_key(seen.capture.target.name, item), []).append(item)
    return grouped


def _fingerprinter(project: Path) -> Callable[[Finding | Problem], str]:
    """A function that digests what a key leaves out: words, line text and selector. They seldom all change."""

    @cache
    def lines_of(path: str) -> dict[str, str]:
        try:
            lines = (project / path).read_text(errors="replace").split("\n")
        except (OSError, ValueError):
            return {}
        return {str(number): line.strip() for number, line in enumerate(lines, 1)}

    def fingerprint(item: Finding | Problem) -> str:
        path, _, number = (item.source or "").rpartition(":")
        selector = re.sub(r":nth-[\w-]+\(\d+\)", "", " ".join(item.selector)) if isinstance(item, Problem) else ""
        parts = (item.element, lines_of(path).get(number, ""), selector)
        return "-".join(f"{zlib.crc32(part.encode(errors='replace')) & 0xFFFF:04x}" for part in parts)

    return fingerprint


def _paired(fingerprints: list[str], entries: list[AcceptedEntry]) -> tuple[dict[int, str], bool]:
    """The reason for each accepted finding, by index, and whether a new one could as well be an accepted one."""
    if len(entries) == 1 and entries[0].many >= len(fingerprints):  # as is usual, and a key may have a thousand
        return dict.fromkeys(range(len(fingerprints)), entries[0].reason), False
    slots = [
        (known.split("-"), entry.reason)
        for entry in entries
        for known in islice(chain(entry.fingerprints, repeat("")), max(min(entry.many, len(fingerprints)), 0))
    ]
    parts = [fingerprint.split("-") for fingerprint in fingerprints]

    def likeness(place: int, slot: int) -> tuple[int, list[bool]]:
        same = [*map(eq, parts[place], slots[slot][0])]
        return sum(same), same * any(same)

    pairs: dict[int, int] = {}
    taken = set()
    for place, slot in sorted(
        product(range(len(parts)), range(len(slots))), key=lambda pair: likeness(*pair), reverse=True
    ):
        if place not in pairs and slot not in taken:
            pairs[place] = slot
            taken.add(slot)
    new = [place for place in range(len(parts)) if place not in pairs]
    is_unsure = any(likeness(other, slot) == likeness(place, slot) for place, slot in pairs.items() for other in new)
    return {place: slots[slot][1] for place, slot in pairs.items()}, is_unsure


def without_accepted(review: Review, project: Path) -> Review:
    """The review with accepted findings moved from its measurement to `accepted`. Scores stay as measured."""
    whole, fingerprint = review.whole or review.measurement, _fingerprinter(project)
    items, entries = _items(whole), dict[AcceptedKey, list[AcceptedEntry]]()
    for entry in accepted_entries(project):
        entries.setdefault(entry.key, []).append(entry)
    reasons: dict[AcceptedKey, Iterator[str | None]] = {}
    notes = []
    for key in (key for key in items if key in entries):
        paired, is_unsure = _paired([*map(fingerprint, items[key])], entries[key])
        reasons[key] = map(paired.get, count())
        notes += [_UNSURE.format(key=key, found=len(items[key]), known=len(paired))] * is_unsure
    accepted: list[Accepted] = []

    def new(target: str, own: tuple[_Item, ...], kind: Literal["design", "a11y", "page"]) -> tuple[_Item, ...]:
        fates = [(item, next(reasons.get(_key(target, item), repeat(None)))) for item in own]
        accepted.extend(Accepted(target, item, reason, kind) for item, reason in fates if reason)
        return tuple(item for item, reason in fates if not reason)

    def filtered(target: str, critique: Critique) -> Critique:
        violations = critique.violations and new(target, critique.violations, "a11y")
        findings, problems = new(target, critique.findings, "design"), new(target, critique.problems, "page")
        theirs = tuple(finding for finding in critique.for_person if finding in findings)
        return evolve(critique, findings=findings, for_person=theirs, problems=problems, violations=violations)

    observations = tuple(
        Observation(
            observation.capture, tuple(filtered(observation.capture.target.name, own) for own in observation.critiques)
        )
        for observation in whole.observations
    )
    seen = {accepted_key(observation.capture.target.name, "", "", "").target for observation in observations}
    gone = sum(
        key.target in seen and sum(entry.many for entry in own) > len(items.get(key, ()))
        for key, own in entries.items()
    )
    notes += [f"Entries of {ACCEPTED_FILE} that no longer occur, and can be deleted: {gone}."] * bool(gone)
    warnings = review.warnings if review.whole else (*review.warnings, *notes)
    measurement = Measurement(observations, whole.failures)
    return evolve(review, measurement=measurement, whole=whole, accepted=tuple(accepted), warnings=warnings)


def accept(review: Review, project: Path, reason: str) -> None:
    """Add every new finding to the file of accepted ones."""
    items, fingerprint = _items(review.measurement), _fingerprinter(project)
    fingerprints = {key: [*map(fingerprint, own)] for key, own in items.items()}
    add_accepted(project, {key: len(own) for key, own in items.items()}, reason, fingerprints)
