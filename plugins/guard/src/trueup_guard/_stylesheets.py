"""A stylesheet is all looks, but for the code that it loads and the classes that scripts toggle."""

import re
from collections.abc import Callable, Iterator
from contextlib import suppress

from attrs import evolve

from trueup import Change, TextFile, Verdict
from trueup.internal import edits_in, text_without
from trueup_guard._splitting.stylesheet_hunks import stylesheet_hunks
from trueup_guard._usage import Usage

_LOADS_CODE = re.compile(r"@(?:plugin|config)\b[^;{\r\n]*")
_CLASS = re.compile(r"\.([a-zA-Z_][\w-]*)")


def judge_stylesheet(change: Change, usage: Callable[[], Usage]) -> Verdict | None:
    old, new = (TextFile.decode(side or b"") for side in (change.before, change.after))
    if not (objection := next(_objections(old.text, new.text, usage), None)):
        return None
    kept = None if change.after is None else _harmless_part(old.text, new.text, usage)
    with suppress(UnicodeEncodeError):  # the worker saved it in another encoding
        return evolve(objection, keep=new.encode(kept) if kept else None)
    return objection


def _objections(before: str, after: str, usage: Callable[[], Usage]) -> Iterator[Verdict]:
    known = set(_LOADS_CODE.findall(before))
    for found in _LOADS_CODE.finditer(after):  # Tailwind and Less run the JavaScript that a stylesheet names
        if found[0] not in known:
            reason = f"line {_line(found)} makes the build run code: `{found[0][:80]}`"
            yield Verdict("escalate", reason, line=_line(found))
    for found in _lost_states(before, after, usage):
        what = f"the styles of {found[0]}, a class that {usage().toggled[found[1]]} sets, from line {_line(found)}"
        yield Verdict(
            "escalate", f"it removes {what}. Keep that selector, and change its declarations", line=_line(found)
        )


def _lost_states(before: str, after: str, usage: Callable[[], Usage]) -> Iterator[re.Match[str]]:
    left = set(_CLASS.findall(after))
    return (found for found in _CLASS.finditer(before) if found[1] not in left and found[1] in usage().toggled)


def _harmless_part(before: str, after: str, usage: Callable[[], Usage]) -> str | None:
    """Without the lines that load code, and with the rules of those classes back."""
    hunks, lost = stylesheet_hunks(before, after) or [], {found[1] for found in _lost_states(before, after, usage)}
    refused = {
        hunk.key
        for hunk, _ in edits_in(hunks)
        if lost.intersection(_CLASS.findall(hunk.old)) or _LOADS_CODE.search(text_without(hunk.new, frozenset()))
    }
    kept = text_without(hunks, refused)
    return kept if kept.split() != before.split() else None


def _line(found: re.Match[str]) -> int:
    return found.string.count("\n", 0, found.start()) + 1
