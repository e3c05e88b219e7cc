"""The verdict on a file of code or markup."""

import re
from collections import Counter
from collections.abc import Callable, Sequence
from contextlib import suppress
from functools import lru_cache, partial
from typing import NamedTuple

from attrs import evolve

from trueup import Change, TextFile, Verdict
from trueup_guard._compare import Difference, count_strays, difference, strays
from trueup_guard._languages.readers import Reading, reader_for
from trueup_guard._languages.scope import Context
from trueup_guard._losses import losses
from trueup_guard._parts import UnparsableError
from trueup_guard._project import Project
from trueup_guard._splitting.repair import Distance, Repair
from trueup_guard._splitting.salvage import salvage
from trueup_guard._text import TextChange, lost_notices, lost_numbers, lost_units, text_changes, text_objection
from trueup_guard._usage import Usage

LARGEST = 300_000
_LONGEST_QUOTE = 80
_MAX_OTHERS = 7
_ADVICE = {
    "the class .*": "Keep that class on its element, and add yours beside it",
    "what a condition hides|what hides .*": "Keep the class or style that hides it, in the same branch",
    "an element between .*|.* finds by (its )?place": "Style the elements that are there, or wrap the parent instead",
    "a translated text": "Its words and tags are the key of its translations. Style an element around it",
    "a condition|the logic of a .*": "Keep the conditions. Change their values, or use a CSS selector or query",
    "a link|a control|a form": "Restyle the links and controls that are there. Only a person may add or remove one",
    "an import|<.*>|a function": "Use plain elements, or a component that only renders its props and children",
    ".*": "Leave that as it was, and change only classes, styles, wrappers and order",
}


class _Escalation(NamedTuple):
    reason: str
    line: int
    kept: str | None
    """The file's text with only the harmless edits, if there are any."""


def judge(change: Change, project: Project, *, guards_text: bool) -> Verdict | None:
    before, after = change.before, change.after
    if not (read := reader_for(change.path)):
        return _unjudged("the guard cannot read this kind of file")
    old, new = _decoded(before or b""), _decoded(after or b"")
    if old is None or new is None:
        return _unjudged(f"it has over {LARGEST:,} characters, which is more than the guard reads")
    if "\0" in old.text + new.text:
        return _unjudged("it is not text, or is UTF-16 without a byte-order mark")
    context = _context(project, old.text)
    try:
        is_edit = before is not None and after is not None
        original = read(context, old.text)
        read_new = lru_cache(2)(partial(read, evolve(context, old_conditions=original.conditions)))
        verdict = _compare(read_new, original, new.text, context.usage if guards_text else None, is_edit)
    except UnparsableError as error:
        return _unjudged(f"the guard cannot parse line {error.line} as it was before the change")
    except RecursionError:
        return _unjudged("it is nested more deeply than the guard reads")
    if isinstance(verdict, _Escalation):
        reason, line, kept = verdict
        with suppress(UnicodeEncodeError):  # the worker saved it in another encoding
            return Verdict("escalate", reason, keep=None if kept is None else old.encode(kept), line=line)
        return Verdict("escalate", reason, line=line)
    return verdict


def reworded(change: Change, project: Project) -> list[TextChange]:
    old, new = _decoded(change.before or b""), _decoded(change.after or b"")
    if (read := reader_for(change.path)) and old and new:
        with suppress(UnparsableError, RecursionError):
            context = _context(project, old.text)
            return list(text_changes(read(context, old.text).texts, read(context, new.text).texts))
    return []


def _context(project: Project, before: str) -> Context:
    usage = project.usage().including(project.path, before)
    return Context(usage, project.module, frozenset(re.findall(r"\w+", before)), before)


def _decoded(data: bytes) -> TextFile | None:
    """The decoded file, or `None` if it has too many characters. No character takes over four bytes."""
    if len(data) > 4 * (LARGEST + 1):
        return None
    file = TextFile.decode(data)
    return file if len(file.text.replace("\r\n", "\n")) <= LARGEST else None


def _compare(
    read: Callable[[str], Reading], old: Reading, after: str, usage: Usage | None, is_edit: bool
) -> Verdict | _Escalation | None:
    """Judges the new text against the old. If `usage` is `None`, changes of wording are allowed."""
    before = old.source

    def objection(text: str) -> Difference | None:
        new = read(text)
        if len(new.flaws) > len(old.flaws):
            raise UnparsableError(next((line for line in new.flaws if line not in old.flaws), new.flaws[-1]))
        return _objection(old, new, usage)

    def distance(text: str) -> Distance:
        return _distance(old, read(text), objection(text), usage)

    try:
        found = objection(after)
    except UnparsableError as error:
        return Verdict("deny", f"it does not parse at line {error.line}{_quote(after, error.line)}", line=error.line)
    if not found:
        return None
    if not is_edit:
        return _Escalation(_reason([found], before, after), found.line, None)
    repair = Repair(before, after, distance)
    kept = [
        text for text in (salvage(before, after, objection), repair.text()) if text and text.split() != before.split()
    ]
    nearest = min(kept, key=lambda text: _words_apart(text, after), default=None)
    every = repair.objections(lambda one, other: _objection(read(one), read(other), usage))
    every = every if len(every) > 1 else [found]
    return _Escalation(_reason(every, before, after), every[0].line, nearest)


def _objection(old: Reading, new: Reading, usage: Usage | None) -> Difference | None:
    found = difference(old.logic, new.logic) or next(losses(old, new), None)
    return found or (text_objection(old.texts, new.texts, usage) if usage else None)


def _distance(old: Reading, new: Reading, objection: Difference | None, usage: Usage | None) -> Distance:
    gone, come = (
        {stray.line for stray in strays(*sides)} for sides in ((old.logic, new.logic), (new.logic, old.logic))
    )
    size = count_strays(old.logic, new.logic) + bool(objection)
    for loss in losses(old, new):
        size += 1
        (gone if loss.verb == "removes" else come).add(loss.line)
    if usage and (reworded := text_objection(old.texts, new.texts, usage)):
        numbers = lost_numbers(old.texts, new.texts)
        notices = lost_notices(old.texts, new.texts)
        size += 1 + numbers.total() + lost_units(old.texts, new.texts).total() + len(notices)
        gone |= {notice.line for notice in notices}
        gone |= {text.line for text in old.texts if any(number in text.words for number in numbers)}
        (gone if reworded.verb == "removes" else come).add(reworded.line)
    return Distance(objection, size, gone, come)


def _words_apart(one: str, other: str) -> int:
    ours, theirs = (Counter(re.findall(r"\w+", text)) for text in (one, other))
    return (ours - theirs).total() + (theirs - ours).total()


def _reason(every: Sequence[Difference], before: str, after: str) -> str:
    found, *others = every
    advice = found.advice or next(text for what, text in _ADVICE.items() if re.fullmatch(what, found.what, re.S))
    more = "".join(f". Also, {_place(other, before, after)}" for other in others[:_MAX_OTHERS])
    rest = f". And {len(others) - _MAX_OTHERS} more" * (len(others) > _MAX_OTHERS)
    return f"{_place(found, before, after)}. {advice}{more}{rest}"


def _place(found: Difference, before: str, after: str) -> str:
    if found.verb == "removes":
        return f"it removes {found.what} from line {found.line}{_quote(before, found.line)}"
    return f"line {found.line} {found.verb} {found.what.rstrip(',')}{_quote(after, found.line)}"


def _quote(text: str, line: int) -> str:
    lines = text.replace("\r\n", "\n").replace("\r", "\n").split("\n")
    shown = " ".join("".join(lines[line - 1 : line]).split())
    if len(shown) > _LONGEST_QUOTE:
        shown = shown[: _LONGEST_QUOTE - 3] + "..."
    return f": `{shown}`" if shown else ""


def _unjudged(cause: str) -> Verdict:
    return Verdict("escalate", f"{cause}. Review the change yourself, or list the file under 'unguarded'")
