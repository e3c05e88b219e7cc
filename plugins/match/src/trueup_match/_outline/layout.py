"""Makes a tree of items: what holds what, and which are in a row or a stack."""

from itertools import pairwise

import numpy as np
from attrs import evolve

from trueup_match._outline.model import Item
from trueup_match._vision.pixels import grown, union

ACROSS, DOWN = 0, 1
_HELD = 0.9
"""The share of an item that must lie in a box for that to hold it."""
_SAME_SIZE = 2
"""Pixels by which repeated boxes may differ."""
_MAX_PERIOD = 4
"""The most siblings that are looked at as one repeated unit."""


def tree_of(items: list[Item]) -> Item:
    """Builds the tree from copies of the items, the first of which is the page."""
    page, *rest = (evolve(item, children=[]) for item in items)
    nest(page, rest)
    for item in reversed(list(page.walk())):  # the innermost first, as repeats are told by their insides
        _arrange(item, item.children)
    return page


def nest(page: Item, items: list[Item]) -> None:
    """Give each item to the smallest box or image that holds it."""
    ordered = sorted(items, key=lambda item: (item.kind not in ("box", "image"), -item.area))
    holders = np.array([item.rect for item in ordered if item.kind in ("box", "image")]).reshape(-1, 4)
    for number, item in enumerate(ordered):
        core, larger = np.array(_core(item)), holders[:number]
        shared = (np.minimum(larger[:, 2:], core[2:]) - np.maximum(larger[:, :2], core[:2])).clip(0).prod(axis=1)
        holding = np.flatnonzero(shared > _HELD * (core[2:] - core[:2]).clip(0).prod())
        (ordered[holding[-1]] if len(holding) else page).children.append(item)


def _core(item: Item) -> list[float]:
    """An item's rectangle without the rim that may overlap a neighbour: a text's leading, or a soft edge."""
    if item.type:
        return grown(item.rect, -min(1, item.width / 4), (0.7 * item.type.size - item.type.line_height) / 2)
    return grown(item.rect, -min(1, item.width / 4), -min(1, item.height / 4))


def _arrange(parent: Item, items: list[Item]) -> None:
    """Cut the items into bands, or else into columns, and each of those again."""
    if len(items) < 2:
        return
    parent.flow, parts = "stack", _with_columns_joined(_cut(items, DOWN))
    if len(parts) == 1:
        parent.flow, parts = "row", _cut(items, ACROSS)
    if len(parts) == 1:
        parent.flow, parts = "", _untangled(items)
    parent.children = _with_units([_group(part) for part in parts], parent)


def _group(items: list[Item]) -> Item:
    if len(items) == 1:
        return items[0]
    group = Item(kind="stack", rect=union(item.rect for item in items))
    _arrange(group, items)
    group.kind = group.flow or "stack"
    return group


def _cut(items: list[Item], axis: int) -> list[list[Item]]:
    parts: list[list[Item]] = []
    end = float("-inf")
    for item in sorted(items, key=lambda item: _core(item)[axis]):
        core = _core(item)
        if core[axis] >= end:
            parts.append([])
        parts[-1].append(item)
        end = max(end, core[axis + 2])
    return parts


def _untangled(items: list[Item]) -> list[list[Item]]:
    """Splits items that no straight cut separates. The cause is usually a large image that lies across the rest."""
    largest = max(items, key=lambda item: (item.kind == "image", item.area))
    rest = [item for item in items if item is not largest]
    if len(_cut(rest, DOWN)) > 1 or len(_cut(rest, ACROSS)) > 1:
        return [[largest], rest]
    return [[item] for item in sorted(items, key=lambda item: item.rect[1::-1])]


def _with_columns_joined(bands: list[list[Item]]) -> list[list[Item]]:
    """Rejoins bands that are side-by-side columns cut across by chance. Alike bands, as in a table, stay apart."""
    joined = [bands[0]]
    for above, band in pairwise(bands):
        columns = _cut([*joined[-1], *band], ACROSS)
        gap = min(item.rect[1] for item in band) - max(item.rect[3] for item in above)
        gutters = [min(i.rect[0] for i in two) - max(i.rect[2] for i in one) for one, two in pairwise(columns)]
        is_open = len(_cut(joined[-1], ACROSS)) >= len(columns) > 1 and max(gutters) > gap
        if is_open and not _are_rows(above, band):
            joined[-1] = [*joined[-1], *band]
        else:
            joined.append(band)
    return joined


def _are_rows(one: list[Item], other: list[Item]) -> bool:
    first, second = (sorted(band, key=lambda item: item.rect[0]) for band in (one, other))
    return len(first) == len(second) > 1 and all(
        a.kind == b.kind and (not (a.type and b.type) or abs(a.type.size - b.type.size) <= 1)
        for a, b in zip(first, second, strict=True)
    )


def _with_units(children: list[Item], parent: Item) -> list[Item]:
    """Groups repeating runs of siblings: heading, text, heading, text becomes two units of heading and text."""
    if not parent.flow:
        return children
    found, at = [], 0
    while at < len(children):
        period, count = next(
            ((n, c) for n in range(1, _MAX_PERIOD + 1) if (c := _repeats(children, at, n)) > 1), (1, 1)
        )
        for start in range(at, at + period * count, period):
            unit = children[start : start + period]
            rect = union(item.rect for item in unit)
            found.append(Item(kind=parent.flow, flow=parent.flow, rect=rect, children=unit) if period > 1 else unit[0])
        at += period * count
    return found


def _repeats(items: list[Item], start: int, period: int) -> int:
    end = start + period
    while end < len(items) and are_alike(items[start + (end - start) % period], items[end]):
        end += 1
    return (end - start) // period


def are_alike(one: Item, other: Item) -> bool:
    """Whether one entry can stand for both. Their words and colours may differ."""
    if one.kind != other.kind or one.flow != other.flow or len(one.children) != len(other.children):
        return False
    if one.type and other.type:
        return (one.type.family, one.type.size, one.type.weight) == (
            other.type.family,
            other.type.size,
            other.type.weight,
        )
    across, down = (abs(a - b) for a, b in ((one.width, other.width), (one.height, other.height)))
    if one.kind == "image" and max(across, down) > max(one.width, one.height) / 4:
        return False
    if one.kind in ("box", "rule") and (min if one.children else max)(across, down) > _SAME_SIZE:
        return False
    return all(are_alike(a, b) for a, b in zip(one.children, other.children, strict=True))
