"""Edits that might fix a distance. Each is something a design may intend: equal sides, one gap, a centred column."""

import math
import re
from collections.abc import Iterator, Mapping, Sequence

from trueup_solver._candidates.candidate import Candidate, Editor, is_generic, reached
from trueup_solver._candidates.facts import LayoutFact
from trueup_solver._patch.conventions import Conventions
from trueup_solver._patch.declarations import is_side, longhands, value_in
from trueup_solver._patch.patch import Patch, lines_in
from trueup_solver._patch.values import names_in, numbers_in, split_number
from trueup_styles.internal import Block, Line

_SIDES = {"x": ("left", "right"), "y": ("top", "bottom")}
_EITHER_WAY = "border-spacing|translate|transform"
_WRITTEN = {
    "x": re.compile(
        r"(m..-)?(width|inline-size)|left|right|inset(-inline.*)?|flex(-basis|-grow)?|grid-(template|auto)-columns"
        rf"|text-indent|word-spacing|{_EITHER_WAY}"
    ),
    "y": re.compile(
        r"(m..-)?(height|block-size)|top|bottom|inset(-block.*)?|grid-(template|auto)-rows"
        rf"|line-height|font|{_EITHER_WAY}"
    ),
}
"""For each axis, the length properties that are varied only if a block already declares them."""
_ALIGNMENTS = ("flex-start", "center", "flex-end", "stretch")
_OF_CONTAINERS = {
    "justify-content": ("flex-start", "center", "space-between", "flex-end", "space-around"),
    "align-items": _ALIGNMENTS,
}
_WORDS = {
    "flex-wrap": ("nowrap", "wrap"), "align-self": _ALIGNMENTS, "align-content": _ALIGNMENTS,
    "justify-items": ("start", "center", "end", "stretch"), "vertical-align": ("baseline", "middle", "top"),
    "box-sizing": ("border-box", "content-box"), "white-space": ("normal", "nowrap"),
    "display": ("block", "flex", "inline-block"),
}  # fmt: skip
"""Keywords to try for each of these properties, if a block already declares it."""
_DELETABLE = {*_WORDS, *_OF_CONTAINERS, "float", "text-align"}
_OF_ITEMS = re.compile(r"grid-template|flex-(direction|wrap|flow)|(row-|column-)?gap")
_ROOTS = {"body", "html", ":root"}
_SHARES = re.compile(r"%|[dsl]?v[whib]")
_WINDOW_HEIGHT = re.compile(r"100[dsl]?v[hb]")
_CENTRED = {"margin-left": "auto", "margin-right": "auto"}
_MIN_SHARE = 0.25
"""A block gets no new declaration unless at least this share of its elements differ from the design."""
_INLINE_SPACE = 48
"""Pixels. More space than this beside a cell or a label would be faking the width of its column."""
_RARE = 0.25
"""The added cost of what is seldom the cause."""
_MOST_SPACE = {"x": 72, "y": 168}
"""Pixels. On a page built by eye, a larger space would be faking a position that a layout rule should give."""
_MAX_GROWTH = 2.5
"""A length that was guessed by eye is seldom wrong by more than this factor."""


def layout_candidates(
    facts: Sequence[LayoutFact], blocks: Mapping[str, Block], patch: Patch, conventions: Conventions, axes: str, *,
    has_drifted: bool = True,
) -> Iterator[Candidate]:  # fmt: skip
    """Layout edits, those to existing declarations first. On a page that `has_drifted`, any value may be wrong."""
    own = {fact.block: fact for fact in facts}
    above = [blocks[name] for name in dict.fromkeys(name for fact in facts for name in fact.above)]
    arrangers = []
    for name, fact in own.items():
        shares = {
            axis: max(getattr(layout_fact, axis) for layout_fact in facts if layout_fact.block == name) for axis in axes
        }
        is_rtl, em = fact.words["direction"] == "rtl", fact.lengths["font-size"] or conventions.rem
        editor = Editor(block=blocks[name], patch=patch, conventions=conventions, em=em, is_rtl=is_rtl)
        alike = [layout_fact for layout_fact in facts if layout_fact.block == name]
        arrangers += [_Arranger(editor, alike, axis, share, has_drifted) for axis, share in shares.items() if share]
    for arranger in arrangers:
        yield from (candidate for candidate in arranger.changes() if has_drifted or not _stops_filling(candidate))
    near = list(dict.fromkeys([*(blocks[name] for name in own), *above]))
    lengths = [line for name in own for line in lines_in(patch, blocks[name]) if is_layout(line.name, axes)]
    variables = reached(patch, near, [name for line in lengths for name in names_in(line.value)])
    for block in near:
        editor = Editor(block=block, patch=patch, conventions=conventions, em=conventions.rem)
        for name in dict.fromkeys(line.name for line in editor.lines):
            if name in variables or (block.id not in own and "y" in axes and name in {"line-height", "font"}):
                yield from editor.numbers([name])
        yield from _inherited(editor, axes if block.id not in own else axes.replace("y", ""))
    for arranger in arrangers:
        yield from arranger.additions()


def shared_candidates(
    facts: Sequence[LayoutFact], blocks: Mapping[str, Block], patch: Patch, conventions: Conventions
) -> Iterator[Candidate]:
    """The candidates that change only a variable or a line height, either of which moves many distances at once."""
    every = layout_candidates(facts, blocks, patch, conventions, "xy")
    shared = (own for own in every if all(name.startswith(("--", "line-height")) for name in own.names))
    return (
        own for own in shared if own.block.selector in _ROOTS or any(line.name in own.names for line in own.block.lines)
    )


def is_layout(name: str, axes: str) -> bool:
    return is_side(name) or any(_WRITTEN[axis].fullmatch(name) for axis in axes)


def _stops_filling(candidate: Candidate) -> bool:
    """Whether it varies a `100%` or a `100vh`, or deletes the latter. Any other length would fit one window only."""
    scale, settings = candidate.scale, candidate.settings(candidate.start)
    deleted = (value_in(candidate.block.lines, name) or "" for name, value in settings.items() if value is None)
    is_varied = bool(scale and scale.start == 100 and _SHARES.fullmatch(scale.unit))
    return is_varied or any(map(_WINDOW_HEIGHT.fullmatch, deleted))


def _inherited(editor: Editor, axes: str) -> Iterator[Candidate]:
    if "x" in axes and editor.value("text-align"):
        for word in ("left", "center", "right"):
            yield from editor.switch({"text-align": word})
    if "y" in axes and not editor.value("line-height") and editor.block.selector in _ROOTS:
        yield from editor.length(["line-height"], 1.5 * editor.em)


class _Arranger:
    """Makes the layout candidates of one block along one axis."""

    def __init__(self, editor: Editor, facts: Sequence[LayoutFact], axis: str, share: float, has_drifted: bool) -> None:
        """`facts` holds the block's `LayoutFact` from each page."""
        self._editor = editor
        self._fact = fact = facts[-1]
        self._facts = facts
        self._sizes_now = [layout_fact.lengths["width" if axis == "x" else "height"] for layout_fact in facts]
        self._axis = axis
        self._has_drifted = has_drifted
        self._may_add = share >= _MIN_SHARE and not is_generic(editor.block)
        self._has_both_sizes = fact.has_ratio and all(
            split_number(editor.value(name) or "") for name in ("width", "height")
        )
        """Whether the block sets both the width and the height of an image, so changing one would stretch it."""
        size = split_number(editor.value("width") or "")
        self._is_square = bool(size and size[1] != "%" and size == split_number(editor.value("height") or ""))
        self._display = fact.words["display"]
        self._is_container = "flex" in self._display or "grid" in self._display

    def changes(self) -> Iterator[Candidate]:
        editor = self._editor
        for names in self._spaces() if "*" not in editor.block.selector else ():
            values = [editor.value(name) for name in names]
            if values[0] and len(set(values)) == 1 and numbers_in(values[0]):
                yield from editor.numbers(names, most=self._most_space(names))
        is_arranged = any(_OF_ITEMS.match(line.name) for line in editor.lines)
        for line in editor.lines:
            if line.name == "display" and is_arranged and line.value in {"flex", "grid"}:
                continue  # the rest of the rule would be left with no meaning
            if self._is_square and not self._fact.has_text and line.name in {"width", "height"}:
                continue  # an icon or an avatar keeps its shape
            if self._has_both_sizes and line.name in {"width", "height"}:
                yield from editor.switch({line.name: None})
                yield from editor.numbers([line.name], also={"object-fit": "cover"}) if self._fact.is_photo else ()
                continue
            yield from self._other_lengths(line)
            yield from self._other_words(line) if "*" not in editor.block.selector else ()
        yield from editor.numbers(["width", "height"], cost=-0.4) if self._is_square else ()
        yield from self._sizes() if self._axis == "x" else self._heights()

    def _other_lengths(self, line: Line) -> Iterator[Candidate]:
        is_size = line.name == "font-size" and not self._fact.has_text
        if _WRITTEN[self._axis].fullmatch(line.name) or is_size:
            sizes = self._sizes_now if line.name.startswith(("max", "min")) else ()
            binds_at = (max if line.name.startswith("max") else min)(sizes, default=None)
            yield from self._editor.numbers([line.name], binds_at=binds_at)
        if line.name == "line-height" and self._axis == "y" and not split_number(line.value):
            yield from self._editor.length([line.name], self._leading())

    def _other_words(self, line: Line) -> Iterator[Candidate]:
        """Candidates that give the declaration another keyword, or delete it."""
        for word in _WORDS.get(line.name, ()) if line.value != "none" else ():
            yield from self._editor.switch({line.name: word}, 4 * _RARE * (line.name == "display"))
        # Heights hardly count in the search for widths, so an edit of vertical spacing would look useless.
        is_down = any(side.endswith((*_SIDES["y"], "row-gap")) for side in longhands(line.name))
        is_new = not line.origin or line.origin.value != line.value
        is_spacing = is_side(line.name) and not (self._axis == "x" and is_down and is_new)
        is_written = _WRITTEN[self._axis].fullmatch(line.name) and line.name != "font"
        if is_written or is_spacing or line.name in _DELETABLE:
            yield from self._editor.switch({line.name: None})

    def _most_space(self, names: list[str]) -> float:
        """The largest margin, padding or gap to try for `names`, in pixels."""
        fact, written = self._fact, split_number(value_in(self._editor.block.lines, names[0]) or "") or (0, "")
        was = written[0] * self._editor.conventions.pixels(written[1], names[0], self._editor.em)
        is_inline = self._axis == "x" and self._display.startswith(("table-cell", "inline")) and fact.has_text
        if is_inline and not was:
            return max(_INLINE_SPACE, *(fact.lengths[name] for name in names))
        if self._has_drifted:
            return math.inf
        is_label = fact.has_text and not fact.children and names[0].startswith("padding")
        usual = _INLINE_SPACE if is_label else _MOST_SPACE["y" if names[0].endswith("gap") else self._axis]
        return max(usual, _MAX_GROWTH * was)

    def additions(self) -> Iterator[Candidate]:
        editor, fact = self._editor, self._fact
        for names in self._spaces():
            values, lengths = [editor.value(name) for name in names], [fact.lengths[name] for name in names]
            is_literal = len(set(values)) == 1 and values[0] and split_number(values[0])
            is_idle = (
                self._display == "inline" and self._axis == "y" and names[0].startswith("margin") and not fact.is_image
            )
            is_idle |= fact.is_stretched and "margin-bottom" in names
            if is_literal or is_idle or not self._may_add or ("auto" in values) or set(names) & set(fact.autos):
                continue
            every = {layout_fact.lengths[name] for layout_fact in self._facts for name in names}
            is_neutral = len(every) == 1 and not any(
                set(names) & set(layout_fact.varied) for layout_fact in self._facts
            )
            is_inset = len(names) > 1 and names[0].startswith("margin") and fact.children > 0
            cost = 0.03 * (len(names) > 1 and self._axis == "y") + 0.02 * is_inset  # a container should use padding
            most = max(self._most_space(names), *lengths)
            yield from editor.length(names, max(lengths), is_neutral=is_neutral, cost=cost, most=most)
        if self._may_add or any(map(editor.value, ("text-align", "flex-direction", *_OF_CONTAINERS))):
            yield from self._arrangements()
        if self._may_add:
            yield from self._new_widths() if self._axis == "x" else self._new_heights()

    def _spaces(self) -> list[list[str]]:
        """The groups of spacing properties to vary: the gap, both sides together, and each side alone."""
        both = [[f"{kind}-{side}" for side in _SIDES[self._axis]] for kind in ("padding", "margin")]
        gap = (
            [["column-gap" if self._axis == "x" else "row-gap"]]
            if self._is_container and self._fact.children > 1
            else []
        )
        is_bare = self._fact.is_image and not any(map(self._editor.value, both[0]))
        return [*gap, *(names for pair in both[is_bare:] for names in self._groups(pair))]

    def _groups(self, pair: list[str]) -> list[list[str]]:
        """An author who guessed the size of equal left and right sides still meant them to be equal."""
        one, other = (self._fact.lengths[name] for name in pair)
        is_even = self._axis == "x" and one == other != 0 and not self._has_drifted
        return [pair] if is_even else [pair, pair[:1], pair[1:]]

    def _leading(self) -> float:
        return self._fact.lengths["line-height"] or 1.25 * self._editor.em

    def _sizes(self) -> Iterator[Candidate]:
        """Candidates that turn a fixed width into a `max-width`, or into 100% of the container."""
        editor, fact = self._editor, self._fact
        width, height = (split_number(editor.value(name) or "") for name in ("width", "height"))
        if width and fact.has_text and not editor.value("max-width"):
            centred = _CENTRED if "flex" not in fact.outer and "margin-left" not in fact.autos else {}
            yield from editor.length(["max-width"], fact.lengths["width"], also={"width": None, **centred})
            yield from editor.length(["max-width"], fact.lengths["width"], also={"width": "100%"})
        if width and height and fact.is_image:
            yield from () if self._is_square else editor.numbers(["width"], also={"height": "auto"})
            yield from editor.switch({"width": "100%", "height": "auto"})
        elif width and width[1] != "%":
            yield from editor.switch({"width": "100%"})

    def _heights(self) -> Iterator[Candidate]:
        """Candidates that replace the fixed height of a box of text with padding, so that it grows with the text."""
        editor, fact = self._editor, self._fact
        if split_number(editor.value("height") or "") and fact.has_text:
            for names in (["padding-bottom"], ["padding-top", "padding-bottom"]):
                yield from editor.length(names, fact.lengths[names[0]], also={"height": None}, cost=-0.15)

    def _arrangements(self) -> Iterator[Candidate]:
        editor, fact = self._editor, self._fact
        if self._axis == "x" and fact.has_text and self._display != "inline":
            for word in ("left", "center", "right"):
                yield from editor.switch({"text-align": word})
        if not self._is_container:
            return
        for name, words in _OF_CONTAINERS.items():
            for word in words:
                yield from editor.switch({name: word})
        is_row = fact.words["flex-direction"].startswith("row")
        if "flex" in self._display:
            for word in ("row", "column", "row-reverse", "column-reverse") if fact.children > 1 else ():
                yield from editor.switch({"flex-direction": word}, 2 * _RARE * word.endswith("reverse"))
        # Replace `space-between` and its like with a fixed gap.
        if fact.words["justify-content"].startswith("space") and is_row == (self._axis == "x"):
            gap = "column-gap" if is_row else "row-gap"
            for word in ("flex-start", "center"):
                yield from editor.length([gap], fact.lengths[gap], also={"justify-content": word})
        if "grid" in self._display and self._axis == "x":
            tracks = len(fact.words["grid-template-columns"].split())
            for count in sorted({1, 2, 3, 4, tracks} & set(range(fact.children + 1))):
                yield from editor.switch(
                    {"grid-template-columns": f"repeat({count}, 1fr)" if count > 1 else "1fr"}, _RARE / 2
                )

    def _new_widths(self) -> Iterator[Candidate]:
        """Candidates that add a width. Text must be free to grow, so a box of text gets a `max-width` instead."""
        editor, fact = self._editor, self._fact
        if self._display == "inline" and not fact.is_image:
            return
        if editor.value("width") == "100%" and not (fact.has_text or self._has_drifted):
            return  # a track, a rule or a banner is meant to fill its holder
        if self._has_both_sizes:
            yield from editor.switch({"display": "block", **_CENTRED})
            return
        width, is_centred = fact.lengths["width"], {"margin-left", "margin-right"} <= set(fact.autos)
        if self._display == "table-cell" and not editor.value("width"):  # on a cell, it is only a minimum
            yield from editor.length(["width"], width, cost=0.1)
            return
        if not (fact.has_text or editor.value("width")):
            also = {"height": "auto"} if fact.is_image else {}
            yield from editor.length(["width"], width, cost=0.1)
            yield from editor.length(["width"], width, also=also, cost=0.1) if also else ()
        bound, most = editor.value("max-width"), max(self._sizes_now)  # max-width widens nothing
        if not (bound and split_number(bound) and bound != "100%"):
            yield from editor.length(["max-width"], width, cost=0.05, most=most)
        if not (is_centred or self._display.startswith("inline")):
            yield from editor.length(["max-width"], width, also=_CENTRED, cost=-0.2, most=math.inf if bound else most)
            yield from editor.switch(_CENTRED)
            yield from editor.switch({"margin-left": "auto"}, _RARE)
        if is_centred or self._display.startswith("inline") or "flex" in fact.outer:
            yield from editor.switch({"width": "100%"}, _RARE / 2)
        if "flex" in fact.outer:
            yield from editor.switch({"flex": "1"}, _RARE / 2)
            if fact.has_text and fact.children > 1 and not any(map(editor.value, ("width", "flex", "flex-basis"))):
                yield from editor.length(["flex-basis"], width, cost=0.1)  # a column that can still shrink
        if fact.is_image and self._display == "inline":
            yield from editor.switch({"display": "block", **_CENTRED})
        if fact.words["box-sizing"] == "content-box" and fact.lengths["padding-left"]:
            yield from editor.switch({"box-sizing": "border-box"}, _RARE)

    def _new_heights(self) -> Iterator[Candidate]:
        editor, fact = self._editor, self._fact
        if fact.has_text and not editor.value("line-height"):
            yield from editor.length(["line-height"], self._leading())
        if fact.is_image and self._display == "inline":
            yield from editor.switch({"display": "block"}, 0.1)
            yield from editor.switch({"vertical-align": "middle"}, 0.1)
        has_height = self._display != "inline" or fact.is_image
        if has_height and not (fact.has_ratio or editor.value("height") or editor.value("min-height")):
            name = "min-height" if fact.has_text else "height"
            yield from editor.length([name], fact.lengths["height"], cost=5 * _RARE if fact.has_text else 0.1)
        if "flex" in fact.outer or "grid" in fact.outer:
            for word in ("flex-start", "center"):
                yield from editor.switch({"align-self": word}, _RARE)
