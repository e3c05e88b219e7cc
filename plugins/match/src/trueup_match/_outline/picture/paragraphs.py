"""Joins lines into paragraphs."""

import math
from collections import Counter, defaultdict
from collections.abc import Iterable
from statistics import median
from typing import TypeVar

import numpy as np
from attrs import evolve

from trueup_match._outline.model import Item, Type, channels, same_paint
from trueup_match._outline.picture.typefit import BOLDER, Line
from trueup_match._vision.pixels import apart, written

_MAX_PITCH = 2.05
"""In ems. Lines that are further apart are separate texts."""
_LOOSE = 1.8
"""In ems. Lines that are further apart may well be the items of a list."""
_ALIGNED = 2.5
"""Pixels by which the lines of a paragraph may miss a common edge."""
_LEVELS = 40
"""By which the colours that are read from two lines of one paragraph may differ."""
_MIN_DRIFT = 0.012
"""In ems. Less letter spacing than this is what two rasterisers differ by."""
_SHORT = 10
"""Letters."""
_Value = TypeVar("_Value")


def paragraphs(lines: list[Line], dividers: list[Item]) -> list[Item]:
    """No paragraph runs across the top or bottom of one of the `dividers`."""
    blocks: list[list[Line]] = []
    for line in sorted(lines, key=lambda line: line.baseline):
        if block := next((block for block in reversed(blocks) if _continues(block, line, dividers)), None):
            block.append(line)
        else:
            blocks.append([line])
    types = _agreed(_by_majority([_type_of(block) for block in blocks], blocks), blocks)
    return [_item(block, type_) for block, type_ in zip(blocks, types, strict=True)]


def _continues(block: list[Line], line: Line, dividers: list[Item]) -> bool:
    last = block[-1]
    one, other, pitch = last.type, line.type, line.baseline - last.baseline
    is_mixed = bool(last.spans or line.spans)
    return (
        0.8 * one.size < pitch <= _MAX_PITCH * one.size
        and (len(block) < 2 or abs(pitch - (last.baseline - block[-2].baseline)) <= 1.5)
        and abs(one.size - other.size) <= 1 + one.size // 14
        and (is_mixed or (abs(one.weight - other.weight) <= 200 and same_paint(one.colour, other.colour, _LEVELS)))
        and (pitch <= _LOOSE * one.size or _wraps(block, line))
        and apart(last.ink.ground, line.ink.ground) < _LEVELS
        and _alignment([*block, line]) is not None
        and not any(
            last.baseline < edge < line.baseline and divider.rect[0] < line.right and line.left < divider.rect[2]
            for divider in dividers
            for edge in divider.rect[1::2]
        )
    )


def _wraps(block: list[Line], line: Line) -> bool:
    """Whether the line's first word would not have fitted on the line before, and starts no new sentence."""
    last, words = block[-1], line.ink.text
    first_word = (line.right - line.left) * (len(words.split()[0]) + 2) / len(words)
    is_full = last.right - last.left + first_word > max(own.right - own.left for own in (*block, line))
    return is_full and not (len(block) == 1 and words[0].isupper())


def _alignment(block: list[Line]) -> str | None:
    edges = {
        "": [line.left for line in block],
        "center": [(line.left + line.right) / 2 for line in block],
        "right": [line.right for line in block],
    }
    slack = _ALIGNED + block[0].type.size / 20
    fitting = [(float(np.ptp(own)), name) for name, own in edges.items() if np.ptp(own) <= slack]
    return min(fitting, key=lambda pair: pair[0] + bool(pair[1]))[1] if fitting else None


def _commonest(votes: Iterable[tuple[_Value, int]]) -> _Value:
    counts: Counter[_Value] = Counter()
    for value, count in votes:
        counts[value] += count
    return counts.most_common(1)[0][0]


def _letters(block: list[Line]) -> int:
    return sum(len(line.ink.text) for line in block)


def _has_bold(line: Line) -> bool:
    return any(BOLDER in span.style for span in line.spans)


def _by_majority(types: list[Type], blocks: list[list[Line]]) -> list[Type]:
    """Corrects the size and weight of short texts, and of those with bold words, since both are read poorly.

    Each takes those of a style that is one step away and has far more letters.
    """
    letters: Counter[tuple[str, float, int]] = Counter()
    for type_, block in zip(types, blocks, strict=True):
        letters[type_.family, type_.size, type_.weight] += _letters([line for line in block if not _has_bold(line)])
    settled = []
    for type_, block in zip(types, blocks, strict=True):
        is_mixed, is_short = all(map(_has_bold, block)), _letters(block) <= _SHORT
        own = letters[type_.family, type_.size, type_.weight]
        for (family, size, weight), count in letters.most_common():
            is_step = abs(size - type_.size) + abs(weight - type_.weight) / 100 <= 1
            is_near = (is_mixed and size == type_.size and weight < type_.weight) or (is_short and is_step)
            if family == type_.family and is_near and count > 2 * own:
                type_ = evolve(
                    type_, size=size, weight=weight, line_height=round(type_.line_height * size / type_.size)
                )
                break
        settled.append(type_)
    return settled


def _type_of(block: list[Line]) -> Type:
    """A paragraph's text style, by a vote of its lines that is weighted by their letters."""
    plain = [line for line in block if not _has_bold(line)] or block
    key = _commonest(((line.type.family, line.type.size, line.type.weight), len(line.ink.text)) for line in plain)
    own = [line for line in block if (line.type.family, line.type.size, line.type.weight) == key]
    longest = max(own, key=lambda line: len(line.ink.text)).type
    pitch = (block[-1].baseline - block[0].baseline) / (len(block) - 1) if len(block) > 1 else longest.line_height
    return evolve(longest, line_height=round(pitch), spacing=median(line.type.spacing for line in own))


def _agreed(types: list[Type], blocks: list[list[Line]]) -> list[Type]:
    """Gives nearly equal styles the same values. A single line takes the line height of paragraphs in its style."""
    styles: dict[int, list[int]] = defaultdict(list)
    for number in sorted(range(len(types)), key=lambda number: -_letters(blocks[number])):
        styles[next((first for first in styles if _is_like(types[first], types[number])), number)].append(number)
    agreed = list(types)
    for first, numbers in styles.items():
        letters = [_letters(blocks[number]) for number in numbers]
        colour = written(np.average([channels(types[n].colour) or [] for n in numbers], axis=0, weights=letters))
        spacing = float(np.median(np.repeat([types[n].spacing for n in numbers], letters)))
        is_spaced = abs(spacing) >= _MIN_DRIFT * types[first].size * (4 if types[first].is_guess else 1)
        # A space that the recogniser missed makes the line look spaced out by that much.
        spacing = round(spacing, 1) if is_spaced and abs(spacing) * max(letters) > 0.4 * types[first].size else 0
        pitch = next((types[number].line_height for number in numbers if len(blocks[number]) > 1), None)
        for number in numbers:
            height = pitch if pitch and len(blocks[number]) == 1 else types[number].line_height
            agreed[number] = evolve(types[number], colour=colour, spacing=spacing, line_height=height)
    return agreed


def _is_like(one: Type, other: Type) -> bool:
    return (
        (one.family, one.size, one.weight) == (other.family, other.size, other.weight)
        and same_paint(one.colour, other.colour, _LEVELS / 2)
        and abs(one.spacing - other.spacing) < 0.04 * one.size
    )


def _item(block: list[Line], type_: Type) -> Item:
    # A browser rounds the space above a line down.
    top = math.ceil(block[0].baseline - block[0].middle * block[0].type.size - type_.line_height / 2 - 0.01)
    left, right = min(line.left for line in block), max(line.right for line in block)
    return Item(
        kind="text",
        rect=[left, top, right, top + len(block) * type_.line_height],
        type=type_,
        lines=tuple(line.ink.text for line in block),
        align=(_alignment(block) or "") if len(block) > 1 else "",
        spans=tuple(span for line in block for span in line.spans),
    )
