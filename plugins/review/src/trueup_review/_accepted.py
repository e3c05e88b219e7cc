"""Findings that a team knows of and has accepted. They are kept in the repository, and fail no build."""

import re
import unicodedata
from collections import Counter
from collections.abc import Iterator
from pathlib import Path
from typing import NamedTuple, TypeVar

import yaml
from attrs import evolve

from trueup import Critique, Finding, Problem, TextFile, TrueupError
from trueup.internal import Measurement, Observation, write_atomically
from trueup_review._summary import Accepted, Review, instance

FILE = "trueup-accepted.yaml"
_VERSION = 1
_HEAD = f"""# Known findings. Only others fail `trueup review`. Delete an entry to have it count again.
version: {_VERSION}
accepted:
"""
_UNSTABLE = re.compile(r""" ".*?"(?= |,|$)|(?<=\w):\d+\b""")
"""An element's words follow the data, and its line follows every edit above it."""
_Item = TypeVar("_Item", Finding, Problem)


class _Key(NamedTuple):
    target: str
    rule: str
    element: str
    values: str


def _plain(text: str) -> str:
    return " ".join(unicodedata.normalize("NFKC", text).split())


def _plain_key(target: str, rule: str, element: str, values: str) -> _Key:
    """An entry that was typed or pasted may have other spaces, and a capital letter or a full stop in its rule."""
    key = _Key(*map(_plain, (target, rule, element, values)))
    return key if key.rule.startswith("--") else key._replace(rule=key.rule.lower().removesuffix("."))


def _key(target: str, item: Finding | Problem) -> _Key:
    if isinstance(item, Finding):
        values = _UNSTABLE.sub("", f"{item.is_}, want {item.want}")
        return _plain_key(target, item.property, _UNSTABLE.sub("", item.element), values)
    detail = "" if item.element else re.sub(r"https?://[^/\s]+", "", item.detail.strip().partition("\n")[0])
    return _plain_key(target, item.rule, _UNSTABLE.sub("", item.element), detail)


def _read(file: Path) -> list[tuple[_Key, int, str]]:
    """Each entry, with how many it stands for, and its reason."""
    if not file.is_file():
        return []
    try:
        content = yaml.safe_load(TextFile.read(file).text.encode(errors="replace")) or {}
        if int(content.get("version", _VERSION)) > _VERSION:
            raise TrueupError(f"{file} was written by a later trueup. Upgrade, and try again.")
        entries = content.get("accepted") or []
        if lacking := [each["rule"] for each in entries if not str(each.get("reason") or "").strip()]:
            raise TrueupError(f"In {file}, the entry for '{lacking[0]}' has no reason. Give it one, or delete it.")
        return [
            (
                _plain_key(
                    str(each["target"]), str(each["rule"]), *(str(each.get(name) or "") for name in _Key._fields[2:])
                ),
                int(each.get("count", 1)),
                str(each["reason"]),
            )
            for each in entries
        ]
    except yaml.YAMLError as error:
        raise TrueupError(f"{file} is not valid YAML. Fix it: {error}") from None
    except (AttributeError, KeyError, TypeError, ValueError):
        raise TrueupError(
            f"{file} needs a list under 'accepted', with a target, a rule and a reason in each entry."
        ) from None


def check_accepted(project: Path) -> None:
    _read(project / FILE)


def without_accepted(review: Review, project: Path) -> Review:
    """With what the file lists moved from its measurement to `accepted`. Scores stay as they were measured."""
    entries, whole = _read(project / FILE), review.whole or review.measurement
    reasons = {key: reason for key, _, reason in entries}
    left = sum((Counter({key: count}) for key, count, _ in entries), Counter[_Key]())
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
    seen = {_plain(each.capture.target.name) for each in observations}
    gone = sum(key.target in seen and count > 0 for key, count in left.items())
    note = [f"Entries of {FILE} that no longer occur, and can be deleted: {gone}."] * bool(gone and not review.whole)
    measurement = Measurement(observations, whole.failures)
    return evolve(
        review, measurement=measurement, whole=whole, accepted=tuple(accepted), warnings=(*review.warnings, *note)
    )


def accept(review: Review, project: Path, reason: str) -> None:
    """Add all that is new. What the file has stays as it was typed."""
    counts = Counter(
        _key(each.capture.target.name, item)
        for each in review.measurement.observations
        for item in list[Finding | Problem]([*each.findings, *(each.violations or ()), *each.problems])
    )
    entries = [
        {name: value for name, value in key._asdict().items() if value}
        | ({"count": count} if count > 1 else {})
        | {"reason": reason}
        for key, count in counts.items()
    ]
    if not entries:
        return
    file = project / FILE
    old = TextFile.read(file) if file.is_file() else TextFile("")
    text = re.sub(r"(?m)^accepted:\s*\[\]\s*\Z", "accepted:", old.text if old.text.strip() else _HEAD).rstrip()
    indent = found[1] if (found := re.search(r"(?m)^( *)- ", text)) else "  "
    lines = yaml.safe_dump(entries, sort_keys=False, allow_unicode=True, width=1000).splitlines()
    text = ("\r\n" if "\r\n" in text else "\n").join([text, *(indent + line for line in lines), ""])
    try:
        is_appended = yaml.safe_load(text.encode(errors="replace"))["accepted"][-len(entries) :] == entries
    except (yaml.YAMLError, KeyError, TypeError):
        is_appended = False
    if not is_appended:
        raise TrueupError(f"Nothing was accepted: {file} has to end with its 'accepted' list, one entry under another.")
    write_atomically(file, old.encode(text))
