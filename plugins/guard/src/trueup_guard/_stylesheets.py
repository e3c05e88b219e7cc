"""A stylesheet is all looks, but for the code that it loads, the classes that stand for a state, and its licence."""

import re
from collections.abc import Callable, Iterator
from contextlib import suppress

from attrs import evolve

from trueup import Change, TextFile, Verdict
from trueup.internal import Hunks
from trueup_guard._amounts import currencies
from trueup_guard._hiding import display_rules, is_hiding_name
from trueup_guard._notices import lost_licences
from trueup_guard._splitting.stylesheet_hunks import stylesheet_hunks
from trueup_guard._usage import CLASS_SELECTOR, Usage

_LOADS_CODE = re.compile(r"@(?:plugin|config)\b[^;{\r\n]*")
_CONTENT = re.compile(r"""(?<![\w-])content\s*:\s*["']([^"']*)""")
_HIDING_ATTRIBUTE = re.compile(r"\[(?:hidden|[vx]-cloak|(?:data|aria)-[^\]]*)\]")
_SETS_DISPLAY = re.compile(r"\b(?:display|visibility)\s*:|@apply")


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
    for selector, line in lost_hiding(before, after, usage):
        reason = f"it shows what `{selector}` hid, from line {line}. Keep that rule's `display` and `visibility`"
        yield Verdict("escalate", reason, line=line)
    for found in _lost_currencies(before, after):
        yield Verdict("escalate", f"it removes the currency sign of line {_line(found)}. Keep it", line=_line(found))
    for found in lost_licences(before, after):
        yield Verdict("escalate", f"it removes the legal notice of line {_line(found)}. Keep it", line=_line(found))


def lost_hiding(before: str, after: str, usage: Callable[[], Usage]) -> Iterator[tuple[str, int]]:
    """The selectors, with their lines, that hid an element in some state, and no longer do."""
    old = list(display_rules(before))
    if not any(hides for _, hides, _ in old):
        return
    was, now = ({selector: hides for selector, hides, _ in side} for side in (old, display_rules(after)))
    still = {name for selector, hides in now.items() if hides and not was.get(selector) for name in _states(selector)}
    for selector, hides, offset in old:
        if hides and was[selector] and not now.get(selector):
            names = _states(selector) - still
            if any(
                name[0] == "[" or is_hiding_name(name) or name in {*usage().toggled, *usage().chosen} for name in names
            ):
                yield selector, before.count("\n", 0, offset) + 1


def _states(selector: str) -> set[str]:
    return {*CLASS_SELECTOR.findall(selector), *_HIDING_ATTRIBUTE.findall(selector)}


def _lost_currencies(before: str, after: str) -> Iterator[re.Match[str]]:
    left = set(currencies(" ".join(_CONTENT.findall(after))))
    return (found for found in _CONTENT.finditer(before) if set(currencies(found[1])) - left)


def _lost_states(before: str, after: str, usage: Callable[[], Usage]) -> Iterator[re.Match[str]]:
    left = set(CLASS_SELECTOR.findall(after))
    return (found for found in CLASS_SELECTOR.finditer(before) if found[1] not in left and found[1] in usage().toggled)


def _harmless_part(before: str, after: str, usage: Callable[[], Usage]) -> str | None:
    """The new stylesheet without the lines that load code, and with whatever it must not lose put back."""
    hunks, lost = stylesheet_hunks(before, after) or Hunks(), {found[1] for found in _lost_states(before, after, usage)}
    signs = [found[0] for found in _lost_currencies(before, after)]
    refused = {
        hunk.key
        for hunk, _ in hunks.edits()
        if lost.intersection(CLASS_SELECTOR.findall(hunk.old))
        or _LOADS_CODE.search(hunk.new.text())
        or any(sign in hunk.old for sign in signs)
    }
    if any(lost_hiding(before, after, usage)):
        of_display = {
            hunk.key
            for hunk, _ in hunks.edits()
            if _SETS_DISPLAY.search(hunk.old + "".join(piece for piece in hunk.new if isinstance(piece, str)))
        }
        refused |= {
            key
            for key in of_display
            if any(lost_hiding(before, hunks.text(without=refused | (of_display - {key})), usage))
        }
    kept = hunks.text(without=refused)
    ending = "\r\n" if "\r\n" in after else "\n"
    kept = "".join(found[0] + ending for found in lost_licences(before, kept)) + kept if hunks else before
    return kept if kept.split() != before.split() else None


def _line(found: re.Match[str]) -> int:
    return found.string.count("\n", 0, found.start()) + 1
