"""Edits that might mend a difference of paint or type. Here the wanted value is known, and its place is not."""

import re
from collections.abc import Iterator

from trueup_solver._edits import Edit, Move, Spot
from trueup_solver._habits import CHANGE, Habits
from trueup_solver._knobs import Knob, knobs_in, new_knob
from trueup_solver._leads import TraitLead
from trueup_solver._tokens import Colour, colour_of, colours_in, names_in, split_number, variables_in
from trueup_web.internal import Block

_INHERITED = re.compile(r"color|font-|letter-spacing|text-")
_LENGTH = re.compile(r"font-size|letter-spacing|.*(radius|width|height)")
_A_SIDE = re.compile(r"(?<=^border)(-(top|right|bottom|left))+")


def _setters(longhand: str) -> re.Pattern[str]:
    """The properties that may set it."""
    if longhand.endswith("radius"):
        return re.compile(r"border(-\w+)*-radius")
    if side := re.match(r"border-(\w+)(-\w+)?", longhand):
        return re.compile(rf"border(-{side[1]}|-(inline|block)(-start|-end)?)?({side[2] or '-width|-style'})?")
    if longhand in {"width", "height"}:  # of a pseudo-element, to its outer edges
        return re.compile(rf"(min-|max-)?{longhand}|padding(-\w+)*")
    shorthand = "text-decoration" if longhand.startswith("text-dec") else longhand.partition("-")[0]
    return re.compile(f"{longhand}|{shorthand}{'|fill|stroke' if longhand == 'color' else ''}")


class Restyler:
    def __init__(self, lead: TraitLead, habits: Habits) -> None:
        self._lead = lead
        self._habits = habits
        self._all = list(dict.fromkeys([*lead.own, *lead.above]))
        self._near = [habits.blocks[each] for each in (self._all if _INHERITED.match(lead.property) else lead.own)]
        setters = _setters(lead.property)
        self._direct = [
            (block, n)
            for block in self._near
            for n, each in enumerate(block.declarations)
            if setters.fullmatch(each.name)
        ]
        self._variables = habits.reached(
            self._all, [name for block, n in self._direct for name in names_in(block.declarations[n].value)]
        )
        blocks = [habits.blocks[each] for each in self._all]
        self._defining = [
            (block, n) for block in blocks for n, each in enumerate(block.declarations) if each.name in self._variables
        ]

    def options(self) -> Iterator[Move | Knob]:
        name = self._lead.property
        extra = -0.01 if self._lead.want in {"normal", "none", "transparent", "0px"} else 0.15
        for block, index in self._direct:
            yield Move((Edit(Spot.of(block, index), None, self._habits.deletion(block) + extra),))
        if name.endswith("color"):
            edits = self._colours()
        elif _LENGTH.fullmatch(name):
            yield from self._lengths()
            return
        else:
            edits = self._words()
        yield from (Move((edit,)) for edit in edits)

    def _new_spots(self) -> Iterator[tuple[Spot, float]]:
        """Where a declaration of the property, or of a variable that it reads, could be added."""
        name = self._lead.property
        for each in dict.fromkeys([name, _A_SIDE.sub("", name), name.removesuffix("-line")]):
            for block in self._near:
                if (cost := self._habits.addition(block, each)) is not None:
                    yield Spot(block.id, each), cost + len(each) / 1e4  # the shorter, if both do
        for variable in sorted(self._variables):
            for block, cost in self._habits.homes(variable, self._all, is_defined=variable in self._lead.variables):
                yield Spot(block.id, variable), cost

    def _spellings(self, name: str, colour: Colour, like: str = "#fff") -> Iterator[tuple[str, float]]:
        """A colour as the project's variable and as itself, each with what it adds to an edit's cost."""
        if not name.startswith("--") or like.startswith("var("):
            variables = self._habits.colour_variables(name, colour, self._lead.variables)
            yield from ((each, 0.005 * rank - 0.03) for rank, each in enumerate(variables[:2]))
        yield self._habits.colour(colour, like), 0

    def _recoloured(self, block: Block, index: int, colour: Colour) -> Iterator[Edit]:
        declaration = block.declarations[index]
        reads = [
            each
            for each in variables_in(declaration.value)
            if not split_number(self._lead.variables.get(names_in(each.text)[0], ""))
        ]
        for token in (*colours_in(declaration.value), *reads):
            is_decision = "var(" in token.text or token.text.lower() in {"transparent", "currentcolor"}
            for text, extra in self._spellings(declaration.name, colour, token.text):
                yield Edit(Spot.of(block, index, token), text, CHANGE + extra + 0.25 * is_decision)

    def _colours(self) -> Iterator[Edit]:
        if not (colour := colour_of(self._lead.want)):
            return
        for block, index in (*self._direct, *self._defining):
            yield from self._recoloured(block, index, colour)
            if block.declarations[index].value in {"inherit", "none", "initial", "unset"}:
                yield Edit(Spot.of(block, index), self._habits.colour(colour), CHANGE + 0.15)
        for spot, cost in self._new_spots():
            yield from (Edit(spot, text, cost + extra) for text, extra in self._spellings(spot.name, colour))

    def _lengths(self) -> Iterator[Move | Knob]:
        lead, habits = self._lead, self._habits
        number, unit = split_number(lead.want) or (0, "px")
        # Such a radius means "fully round", at any size.
        is_round = lead.property.endswith("radius") and (unit == "%" or number >= 100)
        whole = (habits.step_of_scale(lead.property, number) if unit == "px" else None) or lead.want
        for block, index in (*self._direct, *self._defining):
            for knob in knobs_in(block, index, habits, lead.variables):
                yield knob
                if is_round:
                    yield Move((Edit(knob.spot, whole, knob.cost - 0.03),))
        for spot, cost in self._new_spots():
            yield (
                Move((Edit(spot, whole, cost),))
                if is_round
                else new_knob(spot, lead.property, number, lead.em, cost, habits)
            )

    def _words(self) -> Iterator[Edit]:
        """Keywords, and values that are taken whole, such as shadows."""
        want = self._tidy(self._lead.want)
        if "url(" in want:  # the design's picture is not a file of the app
            return
        colours = dict.fromkeys(filter(None, (colour_of(token.text) for token in colours_in(self._lead.want))))
        named = [
            f"var({name})"
            for name, value in self._lead.variables.items()
            if self._tidy(value) == want and len(want) > 9
        ]
        wants = [*((each, -0.03) for each in named[:1]), (want, 0.1 if colours else 0)]
        for block, index in (*self._direct, *self._defining):
            declaration = block.declarations[index]
            if declaration.name != "font":
                extra = 0.2 * ("var(" in declaration.value or declaration.value == "inherit")
                yield from (Edit(Spot.of(block, index), text, CHANGE + extra + more) for text, more in wants)
            for colour in colours:
                yield from self._recoloured(block, index, colour)
        for spot, cost in self._new_spots():
            yield from (Edit(spot, text, cost + more) for text, more in wants)
            if spot.name.startswith("--"):
                yield from (Edit(spot, self._habits.colour(colour), cost) for colour in colours)

    def _tidy(self, value: str) -> str:
        """A computed value as a person would write it."""
        for token in reversed(colours_in(value)):
            if colour := colour_of(token.text):
                is_border = self._lead.property.startswith("border")
                [(text, _), *_] = self._spellings(self._lead.property if is_border else "--", colour)
                value = value[: token.start] + text + value[token.end :]
        if self._lead.property == "box-shadow":
            value = re.sub(r"(#\w+|rgba\([^)]*\)) ((?:-?[\d.]+px ?)+)( inset)?", r"\3 \2 \1", value)
            value = re.sub(r"(?<![\d.])0px", "0", re.sub(r" 0px +(?=#|rgb)", " ", value))
        # A font's name may have letters that the file's encoding lacks.
        return "".join(each if each.isascii() else f"\\{ord(each):06x}" for each in " ".join(value.split()))
