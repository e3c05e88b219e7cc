"""New rules, and the media queries that hold at some widths and not at others."""

import re
from collections.abc import Callable, Collection, Mapping, Sequence
from pathlib import Path

from trueup_styles.internal import Block, Stylesheet, new_block, queries_of, query_of

_USUAL = (768, 1024, 1200, 480, 600, 1280, 1440, 400)
"""Breakpoints that people choose, the commonest first."""
_BOUND = re.compile(r"\(\s*(?:(min|max)-width\s*:|width\s*([<>]=?))\s*([\d.]+)(px|r?em)\s*\)", re.IGNORECASE)
_NEUTRAL = re.compile(r"@media|only|screen|all|and|\s", re.IGNORECASE)


def range_of(query: str) -> tuple[float, float] | None:
    """The range of widths that a media query matches. `None` if it tests anything other than width."""
    if _NEUTRAL.sub("", _BOUND.sub("", query)):
        return None
    low, high = 0.0, 1e9
    for word, sign, number, unit in _BOUND.findall(query):
        width = float(number) * (1 if unit.lower() == "px" else 16)
        if word.lower() == "min" or sign.startswith(">"):
            low = max(low, width + (sign == ">"))
        else:
            high = min(high, width - (sign == "<"))
    return low, high


class NewRules:
    """Creates the rules that a patch may add. Each is made once, and is empty until a patch gives it declarations."""

    def __init__(self, sheets: Mapping[Path, Stylesheet]) -> None:
        self._sheets = {block.id: sheet for sheet in sheets.values() for block in sheet.blocks}
        self._blocks = {block.id: block for sheet in sheets.values() for block in sheet.blocks}
        self._made: dict[tuple[str, str, str], Block | None] = {}
        self._queries = {
            sheet.key: {query: found for query in queries_of(sheet) if (found := range_of(query))}
            for sheet in sheets.values()
        }
        self._existing = {
            (sheet.key, block.selector, query_of(block)): block
            for sheet in sheets.values()
            for block in sheet.blocks
            if query_of(block)
        }
        self.bases: dict[Block, Block] = {}
        """For each rule in a query, the one that it overrides."""

    def beside(self, near: Block, selector: str, query: str = "") -> Block | None:
        key = (str(self._sheets[near.id].key), selector, query)
        if key not in self._made:
            self._made[key] = new_block(self._sheets[near.id], near, selector, query, len(self._made))
        return self._made[key]

    def scoped(self, block: Block, inside: Collection[float], outside: Collection[float]) -> Block | None:
        """A rule with the block's selector that holds at the widths `inside`, and at none of those `outside`."""
        near = self._blocks[block.placement.near] if block.placement else block
        if not (own := range_of(query_of(block))) or not (query := self._query(near, own, inside, outside)):
            return None
        existing = self._existing.get((self._sheets[near.id].key, block.selector, query))
        found = existing if existing and existing.line > near.line else self.beside(near, block.selector, query)
        if found:
            self.bases.setdefault(found, block)
        return found

    def _query(
        self, near: Block, own: tuple[float, float], inside: Collection[float], outside: Collection[float]
    ) -> str | None:
        """A query that matches `inside` and not `outside`: the file's own, one at a known breakpoint, or a new one."""
        queries = self._queries[self._sheets[near.id].key]

        def parts(low: float, high: float) -> bool:
            is_within = own[0] <= low and high <= own[1]
            return (
                is_within
                and all(low <= width <= high for width in inside)
                and not any(low <= width <= high for width in outside)
            )

        if fitting := [query for query, bounds in queries.items() if parts(*bounds)]:
            return min(
                fitting, key=lambda query: (abs(max(queries[query][0], queries[query][1] % 1e9) - _USUAL[0]), query)
            )
        every = [bounds for ranges in (queries, *self._queries.values()) for bounds in ranges.values()]
        known = [round(width) for low, high in every for width in (low, high + 1) if 0 < width < 1e8]
        return _written([*sorted(known, key=lambda width: abs(width - _USUAL[0])), *_USUAL], parts)


def _written(points: Sequence[int], parts: Callable[[float, float], bool]) -> str | None:
    for point in points:
        if parts(point, 1e9):
            return f"@media (min-width: {point}px)"
        if parts(0, point - 1):
            return f"@media (max-width: {point - 1}px)"
    return None
