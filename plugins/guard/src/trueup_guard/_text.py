"""What a change does to the words that a page shows."""

import re
from collections import Counter
from collections.abc import Iterator, Sequence
from difflib import SequenceMatcher
from itertools import zip_longest

from attrs import frozen

from trueup_guard._amounts import numbers, units
from trueup_guard._compare import Difference
from trueup_guard._languages.scope import Text
from trueup_guard._notices import is_legal, letters
from trueup_guard._usage import Usage

_ADVICE = "Keep the app's own words, as a design's are samples. `guard: {allow_text_changes: true}` allows it"


@frozen
class TextChange:
    line: int
    was: str
    now: str


def text_changes(old: Sequence[Text], new: Sequence[Text]) -> Iterator[TextChange]:
    """The changes of wording. Text that only moved, or was split among other elements, has not changed."""
    matcher = SequenceMatcher(None, [text.words for text in old], [text.words for text in new], autojunk=False)
    lost, gained = _counted(old) - _counted(new), _counted(new) - _counted(old)
    for kind, start, end, new_start, new_end in matcher.get_opcodes():
        gone = [text for text in old[start:end] if text.words in lost]
        come = [text for text in new[new_start:new_end] if text.words in gained]
        if kind != "equal" and _joined(gone) != _joined(come):
            for was, now in zip_longest(gone, come):
                yield TextChange((now or was).line, was.words if was else "", now.words if now else "")


def text_objection(old: Sequence[Text], new: Sequence[Text], usage: Usage) -> Difference | None:
    if not (changes := list(text_changes(old, new))):
        return None

    def objection(words: str, what: str) -> Difference:
        change = next(
            (text_change for text_change in changes if words.casefold() in text_change.was.casefold()), changes[0]
        )
        return Difference("changes" if change.now else "removes", what, change.line, _ADVICE)

    for number in lost_numbers(old, new):
        return objection(number, f"the number {number}")
    for unit in lost_units(old, new):
        return objection(unit, f"the currency or unit '{unit}'")
    for notice in lost_notices(old, new):
        return Difference(
            "removes", "a legal notice", notice.line, "Keep it word for word, also if the design lacks it"
        )
    for owner, path in usage.read.items():
        was, now = ([text for text in side if owner in text.owners] for side in (old, new))
        if was and _joined(was) != _joined(now):
            return objection(was[0].words, f"the text of {owner}, which {path} reads,")
    before, after = (" ".join(text.words for text in side).casefold() for side in (old, new))
    for words, path in usage.sought.items():
        whole = re.compile(rf"(?<!\w){re.escape(words)}(?!\w)")
        if words.strip() and whole.search(before) and not whole.search(after):
            return objection(words, f'the text "{words}", which {path} looks for,')
    return None


def lost_numbers(old: Sequence[Text], new: Sequence[Text]) -> Counter[str]:
    return Counter() if _figures(old) == _figures(new) else _numbers(old) - _numbers(new)


def lost_units(old: Sequence[Text], new: Sequence[Text]) -> Counter[str]:
    before, after = (Counter(unit for text in side for unit in units(text.words)) for side in (old, new))
    return Counter() if _joined(old) == _joined(new) else before - after


def lost_notices(old: Sequence[Text], new: Sequence[Text]) -> list[Text]:
    left = letters(_joined(new))
    notices = [(text, letters(text.words)) for text in old if is_legal(text.words, text.owners)]
    copies = Counter(wording for _, wording in notices)
    return [text for text, wording in notices if wording and left.count(wording) < copies[wording]]


def _counted(texts: Sequence[Text]) -> Counter[str]:
    return Counter(text.words for text in texts)


def _joined(texts: Sequence[Text]) -> str:
    return "".join(text.words for text in texts).replace(" ", "")


def _numbers(texts: Sequence[Text]) -> Counter[str]:
    return Counter(number for text in texts for number in numbers(text.words))


def _figures(texts: Sequence[Text]) -> list[str]:
    """The numbers in the texts, the same however the markup splits one into its currency, units and cents."""
    return numbers(re.sub(r" (?![-\u2212])", "", " ".join(text.words for text in texts)))
