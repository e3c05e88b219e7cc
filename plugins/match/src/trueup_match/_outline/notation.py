"""Writes a tree of items as indented lines of text."""

import json
from collections import Counter
from collections.abc import Iterator, Mapping, Sequence
from itertools import pairwise
from statistics import median_low

from attrs import evolve, frozen

from trueup_match._outline.layout import ACROSS, DOWN, are_alike
from trueup_match._outline.model import Item, Type
from trueup_match._vision.pixels import union

_TIMES = "\N{MULTIPLICATION SIGN}"
_SIDES = ("left", "top", "right", "bottom")
_QUOTED = 56
"""Letters of a text that are enough to find it by."""
_MAX_VARIANTS = 6
_MAX_SPANS = 3
_ICON = 64
"""Pixels. An image with no side longer than this is called an icon."""
_HEADING = 1.3
"""Text that is this many times the page's commonest size is called a heading."""


@frozen
class Notation:
    """Writes the entries of one page."""

    page: Item
    slack: int
    """Pixels by which values may differ and still be one: a picture is not read exactly."""
    notes: Mapping[Item, str]
    """What to put beside an item."""
    body: Type | None
    """The commonest text style. Its family is left out of the entries."""

    @classmethod
    def of(cls, page: Item, *, slack: int, notes: Mapping[Item, str]) -> "Notation":
        letters: Counter[Type] = Counter()
        for item in page.walk():
            letters.update({item.type: len(item.words)} if item.type else {})
        return cls(page, slack, notes, letters.most_common(1)[0][0] if letters else None)

    def lines(self) -> list[str]:
        return list(self._entry([self.page], None, 1, 0))

    def _entry(self, items: Sequence[Item], parent: Item | None, count: int, depth: int) -> Iterator[str]:
        """One line for items that are alike, and then the lines of what they hold. `parent` is the first one's."""
        first = items[0]
        name = f"{count}{_TIMES} {self._name(first)}" if count > 1 else self._name(first)
        place = [self._size(items), self._place(items[:count], parent)] if parent else [self._size(items)]
        head = " ".join(filter(None, [name, _variants([quoted(item) for item in items]), *place]))
        looks = self._type(items) if first.type else self._paint(items)
        line = "; ".join(filter(None, [head, ", ".join(filter(None, looks)), self._arrangement(items)]))
        notes = list(dict.fromkeys(self.notes[item] for item in items if item in self.notes))
        more = f" (and {len(notes) - 2} more)" if len(notes) > 2 else ""
        yield "  " * depth + line + (f"  ← {' | '.join(notes[:2])}{more}" if notes else "")
        for start, end in _runs(first):
            repeated = [child for item in items for child in item.children[start:end]]
            yield from self._entry(repeated, first, end - start, depth + 1)

    def _name(self, item: Item) -> str:
        name: str = item.kind
        if item.type and self.body and item.type.size >= _HEADING * self.body.size and len(item.lines) <= 3:
            name = "heading"
        elif item.kind == "image" and max(item.width, item.height) <= _ICON:
            name = "icon"
        elif item.kind == "box" and item.width >= self.page.width - self.slack:
            name = "section"
        elif item.kind == "box" and len(item.children) > 1 and item.height > _ICON and (item.shadow or any(item.radii)):
            name = "card"
        elif item.kind == "stack" and not item.flow:
            name = "group"
        return f"{name} [{item.layer}]" if item.layer else name

    def _agreed(self, values: Sequence[float]) -> list[int]:
        """Rounds the values to whole pixels, and snaps those near the median to it."""
        usual = median_low(round(value) for value in values)
        return [usual if abs(round(value) - usual) <= self.slack else round(value) for value in values]

    def _size(self, items: Sequence[Item]) -> str:
        widths, heights = self._agreed([item.width for item in items]), self._agreed([item.height for item in items])
        if items[0].type:
            counts = [len(item.lines) for item in items]
            return f"{_variants([str(count) for count in counts])} lines, {max(widths)} wide" if max(counts) > 1 else ""
        if items[0].kind in ("row", "stack"):
            return dimensions(max(widths), max(heights))
        return _variants([dimensions(width, height) for width, height in zip(widths, heights, strict=True)])

    def _place(self, siblings: Sequence[Item], parent: Item) -> str:
        """The first sibling's position. The parent's gaps imply the rest, which are given only if out of line."""
        first, axis = siblings[0], DOWN if parent.flow == "row" else ACROSS
        edges = [
            [item.rect[axis] + share * (item.rect[axis + 2] - item.rect[axis]) for item in siblings]
            for share in (0, 0.5, 1)
        ]
        is_in_line = any(max(own) - min(own) <= self.slack + 1 for own in edges)
        place = "at " + _variants([position(item) for item in (siblings[:1] if is_in_line else siblings)])
        before, after = first.rect[0] - parent.rect[0], parent.rect[2] - first.rect[2]
        is_centred = abs(before - after) <= self.slack + 1 and parent.flow != "row" and before > self.slack + 1
        is_filling = len(parent.children) > 1 and first.width >= max(child.width for child in parent.children) - 2
        is_centred &= len(first.lines) < 2 or first.align == "center"
        return f"{place}, centred" if is_centred and (parent is self.page or first.type or not is_filling) else place

    def _type(self, items: Sequence[Item]) -> list[str]:
        types = [item.type for item in items if item.type]
        heights = self._agreed([type_.line_height for type_ in types])
        spans = list(dict.fromkeys(span for item in items for span in item.spans))
        return [
            _variants(
                [leading(evolve(type_, line_height=height)) for type_, height in zip(types, heights, strict=True)]
            ),
            str(types[0].weight),
            _variants([type_.colour for type_ in types]),
            self._family(types[0]),
            _labelled("letter-spacing", [f"{round(type_.spacing, 2):g}" for type_ in types], "0"),
            "italic" * all(type_.is_italic for type_ in types),
            "underlined" * all(type_.is_underlined for type_ in types),
            _labelled("text-align", [next((item.align for item in items if item.align), "")], ""),
            *(f"{_quote(span.words, _QUOTED // 2)} {span.style}" for span in spans[:_MAX_SPANS]),
        ]

    def _family(self, type_: Type) -> str:
        if not self.body or type_.family == self.body.family:
            return ""
        return f"a font like {type_.family}" if type_.is_guess else type_.family

    def _paint(self, items: Sequence[Item]) -> list[str]:
        radii = self._agreed([max(item.radii) for item in items])
        shadows = Counter(item.shadow for item in items)
        return [
            _variants([item.fill or "no fill" for item in items]) if any(item.fill for item in items) else "",
            "with a faint pattern" * items[0].is_patterned,
            _variants([borders(item) or "no border" for item in items]) if any(map(borders, items)) else "",
            _labelled("radius", [corners(item, radius) for item, radius in zip(items, radii, strict=True)], "0"),
            _labelled("shadow", [shadows.most_common(1)[0][0]] if self.slack else [i.shadow for i in items], ""),
        ]

    def _arrangement(self, items: Sequence[Item]) -> str:
        first = items[0]
        if not first.children:
            return ""
        parts = []
        if first.kind not in ("row", "stack"):
            parts.append(f"padding {self._padding(items)}")
            parts += [first.flow] * bool(first.flow)
        if first.flow:
            axis = ACROSS if first.flow == "row" else DOWN
            each_items = [[b.rect[axis] - a.rect[axis + 2] for a, b in pairwise(item.children)] for item in items]
            gaps = [median_low(round(gap) for gap in same) for same in zip(*each_items, strict=True)]
            is_even = max(gaps) - min(gaps) <= self.slack
            parts.append(f"gap {round(sum(gaps) / len(gaps))}" if is_even else "gaps " + " ".join(map(str, gaps)))
            parts += ["middles in line"] * (first.flow == "row" and self._share_middle(first.children))
        return ", ".join(parts)

    def _share_middle(self, items: Sequence[Item]) -> bool:
        tops, middles = [item.rect[1] for item in items], [item.rect[1] + item.height / 2 for item in items]
        return max(middles) - min(middles) <= self.slack + 0.5 < max(tops) - min(tops)

    def _padding(self, items: Sequence[Item]) -> str:
        """The CSS padding: the least that any of the items leaves, as a short text does not fill its box."""
        left, top, right, bottom = (round(min(side)) for side in zip(*map(_insets, items), strict=True))
        right = left if abs(left - right) <= self.slack else right
        bottom = top if abs(top - bottom) <= self.slack else bottom
        values = (
            [top, right, bottom, left] if left != right else [top, right, bottom] if top != bottom else [top, right]
        )
        return " ".join(map(str, values[:1] if len(set(values)) == 1 else values))


def _insets(item: Item) -> list[float]:
    held = union(child.rect for child in item.children)
    widths = [border[0] if border else 0 for border in item.borders]
    return [(held[side] - item.rect[side]) * (1 if side < 2 else -1) - widths[side] for side in range(4)]


def _runs(parent: Item) -> Iterator[tuple[int, int]]:
    """Where each run of like children starts and ends."""
    start = 0
    for end in range(1, len(parent.children) + 1):
        if end == len(parent.children) or not (parent.flow and are_alike(parent.children[start], parent.children[end])):
            yield start, end
            start = end


def _variants(values: Sequence[str]) -> str:
    """One value if all agree, and otherwise each in turn."""
    if len(set(values)) == 1:
        return values[0]
    return " | ".join(values[:_MAX_VARIANTS]) + " | …" * (len(values) > _MAX_VARIANTS)


def _labelled(label: str, values: Sequence[str], default: str) -> str:
    return "" if set(values) == {default} else f"{label} {_variants([value or 'none' for value in values])}"


def _quote(words: str, length: int) -> str:
    return json.dumps(words if len(words) <= length else words[:length].rstrip() + "…", ensure_ascii=False)


def quoted(item: Item) -> str:
    return _quote(" ⏎ ".join(item.lines), _QUOTED) if item.lines else ""


def dimensions(width: float, height: float) -> str:
    return f"{round(width)}{_TIMES}{round(height)}"


def position(item: Item) -> str:
    return f"{round(item.rect[0])},{round(item.rect[1])}"


def leading(type_: Type) -> str:
    return f"{round(type_.size, 1):g}/{round(type_.line_height)}"


def corners(item: Item, largest: int | None = None) -> str:
    """The item's radii as text. `largest` replaces its largest radius with the one agreed among its siblings."""
    if min(item.radii) >= max(min(item.width, item.height) / 2 - 1.5, 2):
        return "full"
    radii = [largest if largest is not None and radius == max(item.radii) else radius for radius in item.radii]
    return " ".join(map(str, radii[:1] if len(set(radii)) == 1 else radii))


def borders(item: Item) -> str:
    drawn = {side: f"{border[0]} {border[1]}" for side, border in zip(_SIDES, item.borders, strict=True) if border}
    if len(drawn) == 4 and len(set(drawn.values())) == 1:
        return f"border {drawn['top']}"
    return " ".join(f"border-{side} {value}" for side, value in drawn.items())
