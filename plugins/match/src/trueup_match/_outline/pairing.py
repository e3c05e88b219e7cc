"""Finds the app's item for each of a design's, however far apart the two layouts are."""

import math
import re
from collections import defaultdict
from difflib import SequenceMatcher
from itertools import groupby

from trueup_match._outline.model import Item
from trueup_match._vision.pixels import share_inside

_SAME_WORDS = 0.6
"""The likeness from which two texts are the same one, though misread or a little reworded."""
_COMPARED = 120
"""How many letters are compared, from the start of a text."""
_SAME_CONTENT = 0.5
"""The share of their texts that two boxes must have in common."""
_MAX_MISFIT = 2.5
"""The highest `_misfit` that still pairs: about twice the size each way, and a hundred pixels off."""


def paired(design: Item, app: list[Item]) -> dict[Item, Item]:
    """Pairs texts by their words, boxes by their texts, and the rest by size and place. `app[0]` is the page."""
    wanted = [item for item in design.walk() if item.kind not in ("page", "row", "stack")]
    pairs = {design: app[0]}
    _take(pairs, _by_words(wanted, app))
    _pair_repeats_in_order(pairs)
    _take(pairs, _by_content(wanted, app, pairs))
    _take(pairs, _by_place(wanted, app, pairs))
    for parent in design.walk():
        _put_in_order(parent, pairs)
    return pairs


def container_of(text: Item, app: list[Item]) -> Item | None:
    """The app's text that contains this one's words, as a paragraph in a picture may have been read as two."""
    letters = _letters(text)
    return next((other for other in app if len(letters) > 3 and letters in _letters(other, None)), None)


def _pair_repeats_in_order(pairs: dict[Item, Item]) -> None:
    """Pairs texts that have the same words in reading order, as nothing else tells them apart."""
    repeats: dict[str, list[Item]] = defaultdict(list)
    for text in pairs:
        repeats[_letters(pairs[text])] += [text] * bool(text.type)
    for texts in repeats.values():
        pairs.update(zip(_in_reading_order(texts), _in_reading_order([pairs[text] for text in texts]), strict=True))


def _in_reading_order(texts: list[Item]) -> list[Item]:
    rows: list[list[Item]] = []
    for text in sorted(texts, key=lambda text: text.rect[1]):
        if not rows or text.rect[1] > rows[-1][0].rect[3]:
            rows.append([])
        rows[-1].append(text)
    return [text for row in rows for text in sorted(row, key=lambda text: text.rect[0])]


def _put_in_order(parent: Item, pairs: dict[Item, Item]) -> None:
    """Pairs a run of icons in order, as nothing else tells them apart."""
    axis = 0 if parent.flow == "row" else 1
    for _, run in groupby(parent.children, lambda child: (child.kind == "image" and not child.children) or child):
        icons = [icon for icon in run if icon in pairs]
        partners = sorted((pairs[icon] for icon in icons), key=lambda partner: partner.rect[axis])
        pairs.update(zip(icons, partners, strict=True))


def _take(pairs: dict[Item, Item], costs: list[tuple[float, Item, Item]]) -> None:
    taken = set(pairs.values())
    for _, wanted, found in sorted(costs, key=lambda entry: entry[0]):
        if wanted not in pairs and found not in taken:
            pairs[wanted] = found
            taken.add(found)


def _letters(item: Item, most: int | None = _COMPARED) -> str:
    return re.sub(r"\W", "", item.words.casefold())[:most] or item.words


def _by_words(wanted: list[Item], app: list[Item]) -> list[tuple[float, Item, Item]]:
    """Texts with the same words, such as the labels of like buttons, pair in their order."""
    texts = [(item, _letters(item)) for item in app if item.type]
    own = [item for item in wanted if item.type]
    costs = []
    for rank, item in enumerate(own):
        matcher = SequenceMatcher(None, b=_letters(item), autojunk=False)
        for other_rank, (other, letters) in enumerate(texts):
            matcher.set_seq1(letters)
            if matcher.real_quick_ratio() >= _SAME_WORDS and matcher.quick_ratio() >= _SAME_WORDS:
                likeness = matcher.ratio()
                cost = 1 - likeness + abs(rank / len(own) - other_rank / len(texts)) / 4
                costs += [(cost, item, other)] * (likeness >= _SAME_WORDS)
    return costs


def _by_content(wanted: list[Item], app: list[Item], pairs: dict[Item, Item]) -> list[tuple[float, Item, Item]]:
    texts = [text for text in pairs.values() if text.type]
    boxes = [box for box in app if box.kind in ("box", "image")]
    held = {box: {text for text in texts if share_inside(text.rect, box.rect) > 0.5} for box in boxes}
    costs = []
    for item in (item for item in wanted if not item.type):
        if own := {pairs[text] for text in item.walk() if text.type and text in pairs}:
            shares = ((len(own & held[box]) / len(own | held[box]), box) for box in boxes)
            costs += [(_resize(item, box) / 10 - share, item, box) for share, box in shares if share >= _SAME_CONTENT]
    return costs


def _by_place(wanted: list[Item], app: list[Item], pairs: dict[Item, Item]) -> list[tuple[float, Item, Item]]:
    """The costs of pairing by position. Each item is expected to have moved as the nearest paired text has."""
    anchors = [item for item in pairs if item.type] or list(pairs)
    taken = set(pairs.values())
    free = [item for item in app if item not in taken]
    homes = {inner: pairs[box] for box in wanted if box in pairs for inner in box.walk()}  # the innermost wins
    costs = []
    for item in (item for item in wanted if item not in pairs):
        anchor = min(anchors, key=lambda anchor: _distance(anchor, item))
        corner = [item.rect[axis] + pairs[anchor].rect[axis] - anchor.rect[axis] for axis in (0, 1)]
        home = homes.get(item, app[0]).rect
        misfits = (
            (_misfit(item, corner, other) + (share_inside(other.rect, home) < 0.5), other)
            for other in free
            if bool(other.type) == bool(item.type)
        )
        costs += [(misfit, item, other) for misfit, other in misfits if misfit < _MAX_MISFIT / (2 if item.type else 1)]
    return costs


def _distance(one: Item, other: Item) -> float:
    return math.hypot(*(max(one.rect[n] - other.rect[n + 2], other.rect[n] - one.rect[n + 2], 0) for n in (0, 1)))


def _resize(one: Item, other: Item) -> float:
    return abs(math.log((one.width + 4) / (other.width + 4))) + abs(math.log((one.height + 4) / (other.height + 4)))


def _misfit(item: Item, corner: list[float], other: Item) -> float:
    return _resize(item, other) + math.dist(corner, other.rect[:2]) / 120 + (item.kind != other.kind) / 2
