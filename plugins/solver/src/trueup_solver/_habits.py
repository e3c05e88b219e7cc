"""What the project's CSS is like: its units, its values and its variables. A new edit is written to fit in."""

import re
from collections import Counter, defaultdict
from collections.abc import Iterable, Iterator, Mapping, Sequence

from trueup_solver._edits import family, longhands
from trueup_solver._tokens import (
    Colour,
    colour_of,
    is_same_colour,
    names_in,
    numbers_in,
    split_number,
    write_colour,
    write_number,
)
from trueup_web.internal import Block, Stylesheet

CHANGE = 0.3
"""The cost of changing a value. Putting one measure right gains about 1."""
ADDITION = 0.55
_ROLES = {
    "background": {"bg", "background", "surface"},
    "color": {"text", "link", "fg", "foreground"},
    "border": {"border"},
}
_STATES = {"hover", "active", "focus", "disabled", "visited", "valid", "invalid"}
_ROUGH_PIXELS = {"pt": 4 / 3, "ch": 8.0, "%": 4.0, "fr": 64.0}


def _kind(name: str) -> str:
    if name.endswith("radius"):
        return "radius"
    return (
        "space" if re.match(r"margin|padding|.*gap$", name) else "size" if re.match(r"(m..-)?(wid|hei)", name) else name
    )


class Habits:
    def __init__(
        self, sheets: Iterable[Stylesheet], ems: Mapping[str, float], rem: float, variables: Mapping[str, str]
    ) -> None:
        """`ems` has the blocks that apply to some page, and `variables` are those of the root."""
        every = [block for sheet in sheets for block in sheet.blocks]
        self.blocks = {block.id: block for block in every if block.id in ems}
        self.variables = variables
        self._ems = ems
        self._rem = rem
        self._units: dict[str, Counter[str]] = defaultdict(Counter)
        self._values: dict[str, set[tuple[float, str]]] = defaultdict(set)
        self._readers: dict[str, Counter[str]] = defaultdict(Counter)
        bare = 0
        for declaration in (each for block in every for each in block.declarations):
            kind = _kind(declaration.name)
            for name in names_in(declaration.value):
                self._readers[name][kind] += 1
            for token in numbers_in(declaration.value):
                number, unit = split_number(token.text) or (0, "")
                bare += token.text.startswith(".") - token.text.startswith("0.")
                self._values[kind].add((number, unit))
                if number and (unit in {"px", "rem", "em"} or (kind, unit) == ("line-height", "")):
                    self._units[kind][unit] += 1
        self._leading_zero = bare <= 0

    def unit(self, name: str) -> str:
        default = Counter({"": 1}) if name == "line-height" else self._units["space"] or Counter({"px": 1})
        return (self._units[_kind(name)] or default).most_common(1)[0][0]

    def em(self, block: str) -> float:
        return self._ems[block] or self._rem

    def pixels(self, unit: str, name: str, em: float) -> float:
        """In one of that unit. It need only be exact for `px`, `rem` and `em`."""
        if unit == "%" and name.startswith(("font", "line-height")):
            return em / 100
        return {"px": 1, "rem": self._rem, "em": em, "": em}.get(unit) or _ROUGH_PIXELS.get(unit, 8)

    def number(self, number: float, unit: str) -> str:
        return write_number(number, unit, leading_zero=self._leading_zero)

    def oddness(self, name: str, number: float, unit: str, pixels: float) -> float:
        """The cost of a number that is not round, or that the project uses nowhere."""

        def digits(value: float) -> int:
            return len(write_number(value, "").replace(".", "").strip("-0"))

        known = (number, unit) in self._values[_kind(name)]
        # A large negative space is a way to make up for some other fault.
        backwards = 0.1 + (not known) * min(-number * pixels / 60, 1) if number < 0 else 0
        return 0.03 * min(digits(number), digits(number * pixels) + 0.5) + 0.04 * (not known) + backwards

    def step_of_scale(self, name: str, length: float) -> str | None:
        """The root's variable for that many pixels, among those that such properties read."""
        for variable, value in self.variables.items():
            number, unit = split_number(value) or (0, "")
            if (
                self._readers[variable][_kind(name)]
                and unit in {"px", "rem"}
                and abs(number * self.pixels(unit, name, 0) - length) < 0.01
            ):
                return f"var({variable})"
        return None

    def colour_variables(self, name: str, colour: Colour, variables: Mapping[str, str]) -> list[str]:
        """Those that have the colour, and whose names do not give them some other role. The likeliest is first."""
        role = next((each for each in _ROLES if name.startswith(each)), "")

        def suits(variable: str) -> bool:
            roles = {each for each, words in _ROLES.items() if words.intersection(variable.split("-"))}
            if _STATES.intersection(variable.split("-")):
                return False
            is_shared = variable in self.variables
            return (not roles or not role or role in roles) and (
                is_shared or not self._readers[variable] or bool(likeness(variable))
            )

        def likeness(variable: str) -> int:
            return sum(count for kind, count in self._readers[variable].items() if family(kind) == family(name))

        same = [
            each
            for each, value in variables.items()
            if each != name and colour[3] and is_same_colour(colour_of(value), colour)
        ]
        # One that is defined near the element is meant for it.
        ranked = sorted(
            filter(suits, same),
            key=lambda each: (each in self.variables, -likeness(each), -self._readers[each].total()),
        )
        return [f"var({each})" for each in ranked]

    def colour(self, colour: Colour, like: str = "#fff") -> str:
        text = write_colour(colour, like)
        return text if self._leading_zero else re.sub(r"(?<![\d.])0\.", ".", text)

    def addition(self, block: Block, name: str) -> float | None:
        """The cost of a new declaration there. `None` if the block has it already."""
        names = [each.name for each in block.declarations]
        if not block.manner.takes(name) or name in names or any(each in names for each in longhands(name)):
            return None
        has_kin = any(family(each) == family(name) for each in names)
        is_utility = all(each.important for each in block.declarations)
        fit = -0.2 if not names else -0.05 if has_kin else 0.2 if is_utility else 0
        breadth = 0.1 if "*" in block.selector else 0 if re.search(r"[.#&]|body|:root", block.selector) else 0.03
        return ADDITION + fit + breadth + 0.01 * len(block.conditions) + 0.03 * (len(longhands(name)) > 1)

    def deletion(self, block: Block) -> float:
        """The cost of deleting a declaration there. A rule's only one is what the rule is for."""
        return CHANGE + 0.3 * (len(block.declarations) == 1)

    def reached(self, blocks: Sequence[str], names: Iterable[str]) -> set[str]:
        """Those variables, and the ones that their definitions in `blocks` read."""
        found, waiting = set(names), list(names)
        definitions = [
            each for block in blocks for each in self.blocks[block].declarations if each.name.startswith("--")
        ]
        while waiting:
            name = waiting.pop()
            new = {read for each in definitions if each.name == name for read in names_in(each.value)} - found
            found |= new
            waiting += new
        return found

    def homes(self, variable: str, blocks: Sequence[str], *, is_defined: bool) -> Iterator[tuple[Block, float]]:
        """The blocks that could gain a definition of it, each with its cost: those that define its kin."""
        stem = "-".join(variable.split("-")[:4]) if variable.count("-") > 3 else "--"
        for block in map(self.blocks.__getitem__, dict.fromkeys(blocks)):
            names = [each.name for each in block.declarations if each.name.startswith("--")]
            has_kin = any(name.startswith(stem) for name in names)
            if (
                variable not in names
                and block.manner.takes(variable)
                and (has_kin or (not is_defined and (names or block.selector == ":root")))
            ):
                yield (
                    block,
                    (ADDITION - 0.08 if is_defined else CHANGE) + 0.02 * (not has_kin) + 0.01 * len(block.conditions),
                )
