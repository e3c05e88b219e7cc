"""Compares the output of a failing check with what it printed before any edit."""

import re
from collections import Counter
from collections.abc import Sequence

from attrs import frozen

_VARYING = re.compile(r"\b[\da-f]*\d[\da-f]*\b|\d+|(?<=[a-z])s\b|[\s.,]+")
"""What varies between runs: line numbers, times, hashes, plurals and padding."""
_TALLY = re.compile(r"(\d+) (fail|error|problem|violation|offen[cs]e)|\b(fail|error)\w*[ :=]+(\d+)\b(?![:.]\d)", re.I)
_FAULT = re.compile(r"error|fail|exception|assert|not ok|\w:\d+|[\u2715-\u2718\u00d7]", re.I)
_NO_FAULT = re.compile(r"\s*(?:[\u2713\u2714\u221a]|(?:PASS|ok)\b|>?\s*\d*\s*[|\u2502])")
"""A test that passes, or source that is quoted around a fault."""


@frozen
class Outcome:
    code: int | None
    """The exit code. `None` if the command did not end."""
    lines: Sequence[str]


def new_faults(baseline: Sequence[Outcome], now: Outcome) -> list[str]:
    """The lines that no earlier run printed as often, and those whose count of faults has grown.

    If the earlier runs differ from each other, only lines that read as faults count.
    """
    shapes = [Counter(map(_shape, earlier.lines)) for earlier in baseline]
    is_steady = shapes[0] == shapes[-1]
    known = shapes[0] | shapes[-1]
    most = _tallies(baseline[0].lines) | _tallies(baseline[-1].lines)
    faults = []
    for line in now.lines:
        known[shape := _shape(line)] -= 1
        is_new = known[shape] < 0 and not _NO_FAULT.match(line) and (is_steady or _FAULT.search(line))
        if is_new or _tallies([line]) - most:
            faults.append(line)
    return faults


def _shape(line: str) -> str:
    return _VARYING.sub("", line)


def _tallies(lines: Sequence[str]) -> Counter[str]:
    """The highest count of each kind, as in "3 failed" and "errors: 3"."""
    highest = Counter[str]()
    for line in lines:
        for count, kind, leading_kind, trailing_count in _TALLY.findall(line):
            highest |= Counter({(kind or leading_kind).lower(): int(count or trailing_count)})
    return highest
