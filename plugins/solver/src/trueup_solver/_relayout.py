"""Edits that might close a gap. Here neither the place nor the value is known."""

import re
from collections.abc import Iterator, Sequence

from trueup_solver._edits import Edit, Move, Spot, longhands
from trueup_solver._habits import CHANGE, Habits
from trueup_solver._knobs import Knob, knobs_in, new_knob
from trueup_solver._leads import LayoutLead
from trueup_solver._tokens import names_in, split_number
from trueup_web.internal import Block

_SPACES = re.compile(
    r"(margin|padding|inset)(-.*)?|(.*-)?gap|(m..-)?(width|height|(inline|block)-size)|top|right|bottom|left"
    r"|flex(-basis|-grow)?|grid-(template|auto)-(columns|rows)|text-indent|word-spacing|border-spacing|translate|transform"
    r"|font|font-size|line-height"
)
_PASSED_DOWN = {"font", "font-size", "line-height", "text-align", "word-spacing", "white-space"}
_ALIGNMENTS = ("flex-start", "center", "flex-end", "stretch")
_OF_CONTAINERS = {
    "flex-direction": ("row", "column", "row-reverse", "column-reverse"),
    "flex-wrap": ("nowrap", "wrap"),
    "justify-content": ("flex-start", "center", "space-between", "flex-end", "space-around", "space-evenly"),
    "align-items": (*_ALIGNMENTS, "baseline"),
}
_WORDS = {
    **_OF_CONTAINERS,
    "text-align": ("left", "center", "right"),
    "align-self": _ALIGNMENTS,
    "align-content": _ALIGNMENTS,
    "justify-items": ("start", "center", "end", "stretch"),
    "vertical-align": ("baseline", "middle", "top"),
    "box-sizing": ("border-box", "content-box"),
    "white-space": ("normal", "nowrap"),
    "display": ("block", "flex", "grid", "inline-block", "inline-flex"),
}
_RARE_ADDITIONS = (
    *(("display", word) for word in _WORDS["display"]),
    ("box-sizing", "border-box"), ("white-space", "nowrap"), ("vertical-align", "middle"), ("align-self", "center"),
    ("width", "100%"), ("max-width", "100%"), ("min-height", "100vh"), ("flex", "1"),
)  # fmt: skip
_LEAST_SHARE = 0.25


class Arranger:
    def __init__(self, leads: Sequence[LayoutLead], habits: Habits) -> None:
        self._habits = habits
        self._leads: dict[str, list[LayoutLead]] = {}
        for lead in leads:
            self._leads.setdefault(lead.block, []).append(lead)
        self._above = list(dict.fromkeys(block for lead in leads for block in lead.above if block not in self._leads))

    def _declarations(self) -> Iterator[tuple[Block, int]]:
        """Those that can reach the elements along the gaps."""
        for name in (*self._leads, *self._above):
            block = self._habits.blocks[name]
            for index, each in enumerate(block.declarations):
                if name in self._leads or each.name in _PASSED_DOWN or each.name.startswith("--"):
                    yield block, index

    def changes(self) -> Iterator[Move | Knob]:
        """To what the CSS already says."""
        declarations = [(block, index, block.declarations[index]) for block, index in self._declarations()]
        read = [name for *_, each in declarations if _SPACES.fullmatch(each.name) for name in names_in(each.value)]
        variables = self._habits.reached([*self._leads, *self._above], read)
        for block, index, each in declarations:
            if _SPACES.fullmatch(each.name) or each.name in variables:
                yield from knobs_in(block, index, self._habits, self._habits.variables)
            for word in _WORDS.get(each.name, ()):
                if word != each.value and each.value != "none":
                    cost = CHANGE + 0.2 * (each.name == "display" or each.value == "inherit")
                    yield Move((Edit(Spot.of(block, index), word, cost),))

    def additions(self) -> Iterator[Move | Knob]:
        for name, leads in self._leads.items():
            block = self._habits.blocks[name]
            axes = {axis for lead in leads for axis, share in (("x", lead.x), ("y", lead.y)) if share >= _LEAST_SHARE}
            yield from self._new_lengths(block, leads, axes)
            yield from self._new_variables(block, leads[0])
            words = (
                [("text-align", word) for word in _WORDS["text-align"]] + [("margin-inline", "auto")]
                if "x" in axes
                else []
            )
            if axes and any(re.search("flex|grid", lead.display) for lead in leads):
                words += [(property_, word) for property_, choices in _OF_CONTAINERS.items() for word in choices[:4]]
            yield from self._added(block, words, 0)
        for name in self._above:
            block = self._habits.blocks[name]
            if re.fullmatch(r"body|html|:root|#\w+", block.selector) and (
                cost := self._habits.addition(block, "line-height")
            ):
                em = self._habits.em(name)
                yield new_knob(Spot(name, "line-height"), "line-height", 1.5 * em, em, cost, self._habits)

    def long_shots(self) -> Iterator[Move]:
        """Deletions, and keywords that are seldom the cause."""
        for block, index in self._declarations():
            name = block.declarations[index].name
            if _SPACES.fullmatch(name) or name in _WORDS or name in {"position", "float", "order"}:
                yield Move((Edit(Spot.of(block, index), None, self._habits.deletion(block) + 0.15),))
        for name, leads in self._leads.items():
            if any(max(lead.x, lead.y) >= _LEAST_SHARE for lead in leads):
                yield from self._added(self._habits.blocks[name], _RARE_ADDITIONS, 0.15)

    def _added(self, block: Block, words: Sequence[tuple[str, str]], extra: float) -> Iterator[Move]:
        for name, word in words:
            if (cost := self._habits.addition(block, name)) is not None:
                yield Move((Edit(Spot(block.id, name), word, cost + extra),))

    def _new_lengths(self, block: Block, leads: Sequence[LayoutLead], axes: set[str]) -> Iterator[Knob]:
        lead = max(leads, key=lambda each: each.lengths.get("width", 0))
        em = lead.lengths.get("font-size") or 16
        names: dict[str, float] = {}
        for kind in ("margin", "padding"):
            if "y" in axes:
                names |= {f"{kind}-top": 0.0, f"{kind}-bottom": 0, f"{kind}-block": 0}
            if "x" in axes:
                names |= {f"{kind}-left": 0, f"{kind}-right": 0, f"{kind}-inline": 0}
        if axes and any(re.search("flex|grid", each.display) for each in leads):
            names["gap"] = -0.02
        # Text must be free to grow, so what holds some gets bounds and never a size.
        if "y" in axes:
            names |= {"line-height": 0, "min-height": 0.25} if lead.has_text else {"height": 0, "line-height": 0.1}
        if "x" in axes:
            names |= {"max-width": 0.05} | ({} if lead.has_text else {"width": 0.1})
        for name, extra in names.items():
            if (cost := self._habits.addition(block, name)) is None:
                continue
            shown = {"gap": ["row-gap", "column-gap"], "min-height": ["height"]}.get(name) or longhands(name)
            if name == "max-width" and name not in lead.lengths:
                shown = ["width"]
            lengths = {
                each.lengths.get(side, 1.25 * em if name == "line-height" else 0) for each in leads for side in shown
            }
            is_same = len(lengths) == 1 and not any(side in each.varied for each in leads for side in shown)
            is_neutral = is_same and name.startswith(("margin", "padding", "gap")) and not any(lengths)
            yield new_knob(
                Spot(block.id, name), name, max(lengths), em, cost + extra, self._habits, is_neutral=is_neutral
            )

    def _new_variables(self, block: Block, lead: LayoutLead) -> Iterator[Knob]:
        """Variables that the block reads for its spacing, defined where their kin are."""
        for each in block.declarations:
            for name in names_in(each.value) if _SPACES.fullmatch(each.name) else ():
                is_defined = name in lead.variables
                homes = lead.peers if is_defined else [*lead.peers, *lead.above]
                number, unit = split_number(lead.variables.get(name, "")) or (0, "")
                em = self._habits.em(block.id)
                length = number * self._habits.pixels(unit, each.name, em) or (
                    1.5 * em if each.name == "line-height" else 0
                )
                for home, cost in self._habits.homes(name, homes, is_defined=is_defined):
                    yield new_knob(Spot(home.id, name), each.name, length, em, cost, self._habits)
