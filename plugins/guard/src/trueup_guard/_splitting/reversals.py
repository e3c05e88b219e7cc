"""Ways to take one edit of logic out of a rewritten file, and leave its looks. The gentlest come first."""

import re
from collections import Counter
from collections.abc import Iterator, Sequence, Set
from difflib import SequenceMatcher
from functools import lru_cache
from itertools import product
from typing import NamedTuple

from trueup_guard._allowlists.web import PLAIN_TAGS, VOID_TAGS
from trueup_guard._splitting.salvage import LINE, stretches_of
from trueup_guard._splitting.tags import Element, elements_of

_ALIKE = 0.7
"""The share of their letters that two labels must have in common to be one control's, reworded."""
_LONGEST_LABEL = 120
"""Characters. Past this, the start of a text says as much as all of it."""
_MAX_TWINS = 3
_INTERCHANGEABLE = {"span", "div", "a", "button", "label", "Link", "Button"}
"""The tags that may become one another again. A heading or an item would hold a link, and not be one."""
_OUTERMOST = {"html", "head", "body", "template"}
_CLASS = re.compile(r"""\s*class(?:Name)?=(["'])([^"'{}]*)\1""")


class Splice(NamedTuple):
    start: int
    end: int
    text: str

    def on(self, source: str) -> str:
        return source[: self.start] + self.text + source[self.end :]


def reversals(before: str, now: str, old_lines: Set[int], new_lines: Set[int]) -> Iterator[Sequence[Splice]]:
    """Splices of `now`, in groups of which the best one is wanted. The lines are those whose logic has no match."""
    old, new = elements_of(before), elements_of(now)
    # An element that both have is on such a line only because a neighbour moved it.
    only_old, only_new = _lacking(old, new), _lacking(new, old)
    gone, come = _on_lines(only_old, old_lines), _on_lines(only_new, new_lines)
    # Links with one address are all on such lines. Those whose words are lost or new are the likelier.
    old_words, new_words = (Counter((each.tag, each.words) for each in side) for side in (old, new))
    gone.sort(key=lambda each: new_words[each.tag, each.words] >= old_words[each.tag, each.words])
    come.sort(key=lambda each: old_words[each.tag, each.words] >= new_words[each.tag, each.words])
    pairs = _pairs(gone, only_new, come, only_old)
    yield from (list(_with_old_attributes(*pair)) for pair in pairs)
    yield from ([Splice(one.inner_start, one.inner_end, was.inner)] for was, one in pairs if _are_leaves(was, one))
    yield from (list(_without_logic(each)) for each in come if each.tag in PLAIN_TAGS)
    yield from (list(_around_its_words(each, new)) for each in gone if each.tag not in PLAIN_TAGS)
    yield from (list(_taken_out(each)) for each in come if each.tag not in PLAIN_TAGS)
    yield from (list(_put_back(each, old, new)) for each in sorted(gone, key=lambda each: each.tag in PLAIN_TAGS))
    yield from ([each] for each in sorted(_old_lines(before, now), key=lambda each: each.end - each.start))
    yield from (
        [Splice(one.start, one.end, was.text)] for was, one in sorted(pairs, key=lambda pair: len(pair[1].text))
    )


def _lacking(elements: Sequence[Element], others: Sequence[Element]) -> list[Element]:
    spare = Counter(each.text for each in elements) - Counter(each.text for each in others)
    return [each for each in elements if each.text in spare]


def _on_lines(elements: Sequence[Element], lines: Set[int]) -> list[Element]:
    """Those whose start tag is on one, and the innermost around each."""
    innermost = {next((each for each in reversed(elements) if line in each.lines), None) for line in lines}
    return [
        each
        for each in elements
        if each in innermost
        or not lines.isdisjoint(each.lines[: each.source.count("\n", each.start, each.inner_start) + 1])
    ]


def _pairs(
    gone: Sequence[Element], new: Sequence[Element], come: Sequence[Element], old: Sequence[Element]
) -> list[tuple[Element, Element]]:
    """Old elements with the new ones that may stand for them, the likeliest first."""
    scores: dict[tuple[Element, Element], float] = {}
    for group in (*(product([each], new) for each in gone), *(product(old, [each]) for each in come)):
        ranked = sorted(((_likeness(*pair), pair) for pair in group), key=lambda each: -each[0])
        scores |= {pair: score + (pair[0] in gone and pair[1] in come) for score, pair in ranked[:_MAX_TWINS] if score}
    return sorted(scores, key=lambda pair: -scores[pair])


def _likeness(old: Element, new: Element) -> float:
    """0 unless their words or their logic tie them. A link must not get the address of some other link."""
    is_same_tag = old.tag == new.tag
    words = _shared_letters(old.words[:_LONGEST_LABEL], new.words[:_LONGEST_LABEL]) if old.words or is_same_tag else 0
    shared = {*map(str.strip, old.attributes.values())} & {*map(str.strip, new.attributes.values())}
    ties = shared & {text.strip() for name, text in old.logic.items() if name not in ("type", "target", "rel")}
    return (
        2 * words + is_same_tag + len(shared) / 2 + (old.words == new.words) if words or (is_same_tag and ties) else 0
    )


@lru_cache(maxsize=1 << 14)
def _shared_letters(one: str, other: str) -> float:
    """Their share, whatever the numbers, or 0 if the two are not alike."""
    labels = SequenceMatcher(None, re.sub(r"\d+", "0", one), re.sub(r"\d+", "0", other))
    is_alike = all(ratio() >= _ALIKE for ratio in (labels.real_quick_ratio, labels.quick_ratio, labels.ratio))
    return labels.ratio() if is_alike else 0


def _are_leaves(*elements: Element) -> bool:
    return all(each.inner_end < each.end and (each.tag == "script" or "</" not in each.inner) for each in elements)


def _with_old_attributes(old: Element, new: Element) -> Iterator[Splice]:
    tag = new.tag if old.tag in PLAIN_TAGS and new.tag in PLAIN_TAGS else old.tag
    tag = "span" if tag != new.tag and tag in PLAIN_TAGS else tag
    if tag != new.tag and not {tag, new.tag} <= _INTERCHANGEABLE:
        return
    one_back = (new.looks | {name: text} for name, text in old.looks.items())
    for attributes in (new.looks, *_with_old_classes(old, new), *one_back, old.looks):
        yield Splice(new.start, new.end, new.rewritten(tag, attributes | old.logic))


def _with_old_classes(old: Element, new: Element) -> Iterator[dict[str, str]]:
    """A script may need one of them."""
    for name, text in old.looks.items():
        if (had := _CLASS.fullmatch(text)) and (has := _CLASS.fullmatch(new.looks.get(name, f' {name}=""'))):
            lost = [each for each in had[2].split() if each not in has[2].split()]
            for names in (*([each] for each in lost), lost):
                yield new.looks | {name: f' {name}="{" ".join([*has[2].split(), *names])}"'}


def _without_logic(new: Element) -> Iterator[Splice]:
    yield Splice(new.start, new.end, new.rewritten(new.tag, new.looks))
    for name in (name for name in new.looks if "src" not in name):  # a class or a style may hold a new condition
        rest = {other: text for other, text in new.attributes.items() if other != name}
        yield Splice(new.start, new.end, new.rewritten(new.tag, rest))
    yield _removal(new)


def _around_its_words(old: Element, new: Sequence[Element]) -> Iterator[Splice]:
    """A link whose words have stayed, as plain text."""
    if (label := old.inner.strip()) and "<" not in label:
        for each in new:
            holds_it = each.tag in PLAIN_TAGS and not any(other.parent is each and label in other.text for other in new)
            if holds_it and (found := re.search(rf"(?<!\w){re.escape(label)}(?!\w)", each.inner)):
                yield Splice(each.inner_start + found.start(), each.inner_start + found.end(), old.text)


def _taken_out(new: Element) -> Iterator[Splice]:
    """With the wrappers that hold nothing else. If its words were there before, they stay."""
    wrappers = [each for each in new.lineage() if each.words == new.words and each.tag not in _OUTERMOST]
    yield from (
        _removal(each) for each in reversed(wrappers) if each is new or each.inner.count("<") <= new.text.count("<")
    )
    if new.tag not in VOID_TAGS and new.tag != "script":
        yield Splice(new.start, new.end, new.rewritten("div" if new.tag == "form" else "span", new.looks))


def _removal(element: Element) -> Splice:
    return Splice(element.start - len(_indent(element)), element.end, "")


def _indent(element: Element) -> str:
    """With the line end before it, if it starts a line."""
    ahead = element.source[: element.start]
    space = ahead[len(ahead.rstrip()) :]
    return re.findall(r"\r?\n[ \t]*", space)[-1] if "\n" in space else ""


def _put_back(lost: Element, old: Sequence[Element], new: Sequence[Element]) -> Iterator[Splice]:
    """With as much around it as is lost too, beside the text that it was beside."""
    leaves = {each.words: each for each in new if each.words}  # of those with the same words, the innermost
    known = [each for each in old if each.words in leaves and not any(other.parent is each for other in old)]
    for whole in reversed([each for each in lost.lineage() if each.parent and each.tag not in _OUTERMOST]):
        earlier = next((leaves[each.words] for each in reversed(known) if each.end <= whole.start), None)
        later = next((leaves[each.words] for each in known if each.start >= whole.end), None)
        for beside in _apart(earlier, later):
            yield Splice(beside.end, beside.end, _indent(beside) + whole.text)
        for beside in _apart(later, earlier):
            yield Splice(beside.start, beside.start, whole.text + _indent(beside))


def _apart(one: Element | None, other: Element | None) -> list[Element]:
    """`one` and the elements around it that do not hold `other`, outermost first."""
    shared = set(other.lineage()) if other else set()
    own = (each for each in one.lineage() if each not in shared) if one else ()
    return [each for each in own if each.parent and each.tag not in _OUTERMOST][::-1]


def _old_lines(before: str, now: str) -> Iterator[Splice]:
    position = 0
    for stretch in stretches_of(LINE.findall(before), LINE.findall(now)):
        if stretch.old.split() != stretch.new.split():
            yield Splice(position, position + len(stretch.new), stretch.old)
        position += len(stretch.new)
