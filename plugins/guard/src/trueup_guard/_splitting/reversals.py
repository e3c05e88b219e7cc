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
"""The tags that may be swapped back for one another. A heading or an item would hold a link, and not be one."""
_OUTERMOST = {"html", "head", "body", "template"}
_CLASS = re.compile(r"""\s*class(?:Name)?=(["'])([^"'{}]*)\1""")


class Splice(NamedTuple):
    start: int
    end: int
    text: str

    def on(self, source: str) -> str:
        return source[: self.start] + self.text + source[self.end :]


def reversals(before: str, now: str, old_lines: Set[int], new_lines: Set[int]) -> Iterator[Sequence[Splice]]:
    """Groups of alternative splices of `now`. `old_lines` and `new_lines` are those whose logic has no match."""
    old, new = elements_of(before), elements_of(now)
    # An element that both have is on such a line only because a neighbour moved it.
    only_old, only_new = _lacking(old, new), _lacking(new, old)
    gone, come = _on_lines(only_old, old_lines), _on_lines(only_new, new_lines)
    # Links with one address are all on such lines. Those whose words are lost or new are the likelier.
    old_words, new_words = (Counter((element.tag, element.words) for element in side) for side in (old, new))
    gone.sort(key=lambda element: new_words[element.tag, element.words] >= old_words[element.tag, element.words])
    come.sort(key=lambda element: old_words[element.tag, element.words] >= new_words[element.tag, element.words])
    pairs = _pairs(gone, only_new, come, only_old)
    yield from (list(_with_old_attributes(*pair)) for pair in pairs)
    yield from ([Splice(one.inner_start, one.inner_end, was.inner)] for was, one in pairs if _are_leaves(was, one))
    yield from (list(_without_logic(element)) for element in come if element.tag in PLAIN_TAGS)
    yield from (list(_around_its_words(element, new)) for element in gone if element.tag not in PLAIN_TAGS)
    yield from (list(_taken_out(element)) for element in come if element.tag not in PLAIN_TAGS)
    yield from (list(_put_back(lost, old, new)) for lost in sorted(gone, key=lambda element: element.tag in PLAIN_TAGS))
    yield from ([splice] for splice in sorted(_old_lines(before, now), key=lambda line: line.end - line.start))
    yield from (
        [Splice(one.start, one.end, was.text)] for was, one in sorted(pairs, key=lambda pair: len(pair[1].text))
    )


def _lacking(elements: Sequence[Element], others: Sequence[Element]) -> list[Element]:
    spare = Counter(element.text for element in elements) - Counter(other.text for other in others)
    return [element for element in elements if element.text in spare]


def _on_lines(elements: Sequence[Element], lines: Set[int]) -> list[Element]:
    """The elements whose start tag is on one of `lines`, and the innermost element around each line."""
    innermost = {next((element for element in reversed(elements) if line in element.lines), None) for line in lines}
    return [
        element
        for element in elements
        if element in innermost
        or not lines.isdisjoint(element.lines[: element.source.count("\n", element.start, element.inner_start) + 1])
    ]


def _pairs(
    gone: Sequence[Element], new: Sequence[Element], come: Sequence[Element], old: Sequence[Element]
) -> list[tuple[Element, Element]]:
    """Old elements with the new ones that may stand for them, the likeliest first."""
    scores: dict[tuple[Element, Element], float] = {}
    for group in (*(product([element], new) for element in gone), *(product(old, [element]) for element in come)):
        ranked = sorted(((_likeness(*pair), pair) for pair in group), key=lambda scored: -scored[0])
        scores |= {pair: score + (pair[0] in gone and pair[1] in come) for score, pair in ranked[:_MAX_TWINS] if score}
    return sorted(scores, key=lambda pair: -scores[pair])


def _likeness(old: Element, new: Element) -> float:
    """How alike two elements are. It is 0 unless words or logic tie them, so no link gets another's address."""
    is_same_tag = old.tag == new.tag
    words = _shared_letters(old.words[:_LONGEST_LABEL], new.words[:_LONGEST_LABEL]) if old.words or is_same_tag else 0
    shared = {*map(str.strip, old.attributes.values())} & {*map(str.strip, new.attributes.values())}
    ties = shared & {text.strip() for name, text in old.logic.items() if name not in ("type", "target", "rel")}
    return (
        2 * words + is_same_tag + len(shared) / 2 + (old.words == new.words) if words or (is_same_tag and ties) else 0
    )


@lru_cache(maxsize=1 << 14)
def _shared_letters(one: str, other: str) -> float:
    """The share of letters that two labels have in common, ignoring numbers, or 0 if they are not alike."""
    labels = SequenceMatcher(None, re.sub(r"\d+", "0", one), re.sub(r"\d+", "0", other))
    is_alike = all(ratio() >= _ALIKE for ratio in (labels.real_quick_ratio, labels.quick_ratio, labels.ratio))
    return labels.ratio() if is_alike else 0


def _are_leaves(*elements: Element) -> bool:
    return all(
        element.inner_end < element.end and (element.tag == "script" or "</" not in element.inner)
        for element in elements
    )


def _with_old_attributes(old: Element, new: Element) -> Iterator[Splice]:
    tag = new.tag if old.tag in PLAIN_TAGS and new.tag in PLAIN_TAGS else old.tag
    tag = "span" if tag != new.tag and tag in PLAIN_TAGS else tag
    if tag != new.tag and not {tag, new.tag} <= _INTERCHANGEABLE:
        return
    one_back = (new.looks | {name: text} for name, text in old.looks.items())
    for attributes in (new.looks, *_with_old_classes(old, new), *one_back, old.looks):
        yield Splice(new.start, new.end, new.rewritten(tag, attributes | old.logic))


def _with_old_classes(old: Element, new: Element) -> Iterator[dict[str, str]]:
    """The new element's looks with lost classes put back, singly and then all, as a script may need one."""
    for name, text in old.looks.items():
        if (had := _CLASS.fullmatch(text)) and (has := _CLASS.fullmatch(new.looks.get(name, f' {name}=""'))):
            lost = [word for word in had[2].split() if word not in has[2].split()]
            for names in (*([name] for name in lost), lost):
                yield new.looks | {name: f' {name}="{" ".join([*has[2].split(), *names])}"'}


def _without_logic(new: Element) -> Iterator[Splice]:
    yield Splice(new.start, new.end, new.rewritten(new.tag, new.looks))
    for name in (name for name in new.looks if "src" not in name):  # a class or a style may hold a new condition
        rest = {other: text for other, text in new.attributes.items() if other != name}
        yield Splice(new.start, new.end, new.rewritten(new.tag, rest))
    yield _removal(new)


def _around_its_words(old: Element, new: Sequence[Element]) -> Iterator[Splice]:
    """Splices that put a lost link back around its words, if those have stayed as plain text."""
    if (label := old.inner.strip()) and "<" not in label:
        for element in new:
            holds_it = element.tag in PLAIN_TAGS and not any(
                other.parent is element and label in other.text for other in new
            )
            if holds_it and (found := re.search(rf"(?<!\w){re.escape(label)}(?!\w)", element.inner)):
                yield Splice(element.inner_start + found.start(), element.inner_start + found.end(), old.text)


def _taken_out(new: Element) -> Iterator[Splice]:
    """Splices that remove a new element, with wrappers that hold nothing else, or make it a plain one."""
    wrappers = [element for element in new.lineage() if element.words == new.words and element.tag not in _OUTERMOST]
    yield from (
        _removal(wrapper)
        for wrapper in reversed(wrappers)
        if wrapper is new or wrapper.inner.count("<") <= new.text.count("<")
    )
    if new.tag not in VOID_TAGS and new.tag != "script":
        yield Splice(new.start, new.end, new.rewritten("div" if new.tag == "form" else "span", new.looks))


def _removal(element: Element) -> Splice:
    return Splice(element.start - len(_indent(element)), element.end, "")


def _indent(element: Element) -> str:
    """An element's indent with the line end before it, or nothing if it does not start a line."""
    ahead = element.source[: element.start]
    space = ahead[len(ahead.rstrip()) :]
    return re.findall(r"\r?\n[ \t]*", space)[-1] if "\n" in space else ""


def _put_back(lost: Element, old: Sequence[Element], new: Sequence[Element]) -> Iterator[Splice]:
    """Splices that put a lost element back, with any lost wrappers, beside the text that it was beside."""
    leaves = {element.words: element for element in new if element.words}  # of those with the same words, the innermost
    known = [
        element for element in old if element.words in leaves and not any(other.parent is element for other in old)
    ]
    for whole in reversed([element for element in lost.lineage() if element.parent and element.tag not in _OUTERMOST]):
        earlier = next((leaves[element.words] for element in reversed(known) if element.end <= whole.start), None)
        later = next((leaves[element.words] for element in known if element.start >= whole.end), None)
        for beside in _apart(earlier, later):
            yield Splice(beside.end, beside.end, _indent(beside) + whole.text)
        for beside in _apart(later, earlier):
            yield Splice(beside.start, beside.start, whole.text + _indent(beside))


def _apart(one: Element | None, other: Element | None) -> list[Element]:
    """`one` and the elements around it that do not hold `other`, outermost first."""
    shared = set(other.lineage()) if other else set()
    own = (element for element in one.lineage() if element not in shared) if one else ()
    return [element for element in own if element.parent and element.tag not in _OUTERMOST][::-1]


def _old_lines(before: str, now: str) -> Iterator[Splice]:
    position = 0
    for stretch in stretches_of(LINE.findall(before), LINE.findall(now)):
        if stretch.old.split() != stretch.new.split():
            yield Splice(position, position + len(stretch.new), stretch.old)
        position += len(stretch.new)
