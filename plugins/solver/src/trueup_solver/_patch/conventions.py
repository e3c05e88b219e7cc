"""What the project's CSS is like: its units, its values and its variables. A new edit is written to fit in."""

import re
from collections import Counter, defaultdict
from collections.abc import Iterable, Mapping

from trueup_solver._patch.colours import Colour, is_same_colour, write_colour
from trueup_solver._patch.declarations import family
from trueup_solver._patch.values import colours_in, names_in, numbers_in, split_number, write_number
from trueup_styles.internal import Block, colour_of

_ROLES = {
    "background": {"bg", "background", "surface"},
    "color": {"text", "link", "fg", "foreground"},
    "border": {"border"},
}
_STATES = {"hover", "active", "focus", "disabled", "visited", "valid", "invalid"}
_ROUGH_PIXELS = {"pt": 4 / 3, "ch": 8.0, "%": 4.0, "fr": 100.0}
_SIDED = re.compile(r"(?:margin|padding)-(?:(top|right|bottom|left)|(?:block|inline)-(?:start|end))")


def kind_of(name: str) -> str:
    """The kind of a property, such as `space` for margins, paddings and gaps. Properties of a kind share a scale."""
    if name.endswith("radius"):
        return "radius"
    return (
        "space" if re.match(r"margin|padding|.*gap$", name) else "size" if re.match(r"(m..-)?(wid|hei)", name) else name
    )


class Conventions:
    def __init__(self, blocks: Iterable[Block], rem: float, variables: Mapping[str, str]) -> None:
        """`variables` are those of the root."""
        self.variables = variables
        self.rem = rem
        self._units: dict[str, Counter[str]] = defaultdict(Counter)
        self._values: dict[str, set[tuple[float, str]]] = defaultdict(set)
        self._readers: dict[str, Counter[str]] = defaultdict(Counter)
        notations: Counter[str] = Counter()
        self._examples: dict[str, str] = {}
        bare = logical = 0
        for declaration in (declaration for block in blocks for declaration in block.declarations):
            kind = kind_of(declaration.name)
            logical += (sided := _SIDED.fullmatch(declaration.name)) is not None and (-1 if sided[1] else 1)
            for name in names_in(declaration.value):
                self._readers[name][kind] += 1
            if notation := re.match(r"#|(?:rgb|hsl|oklch)(?=\()", declaration.value):
                notations[notation[0]] += 1
                self._examples.setdefault(notation[0], declaration.value)
            for token in numbers_in(declaration.value):
                number, unit = split_number(token.text) or (0, "")
                bare += token.text.startswith(".") - token.text.startswith("0.")
                self._values[kind].add((number, unit))
                if number and (unit in {"px", "rem", "em"} or (kind, unit) == ("line-height", "")):
                    self._units[kind][unit] += 1
        self._leading_zero = bare <= 0
        self.is_logical = logical > 0
        """Whether the project prefers logical properties, such as `margin-inline-start`."""
        example = next((self._examples[notation] for notation, _ in notations.most_common(1)), "#fff")
        self._colour = next((token.text for token in colours_in(example) if not example.startswith("#")), "#fff")

    def unit(self, name: str) -> str:
        default = Counter({"": 1}) if name == "line-height" else self._units["space"] or Counter({"px": 1})
        default = Counter({"px": 1}) if name == "letter-spacing" else default
        return (self._units[kind_of(name)] or default).most_common(1)[0][0]

    def pixels(self, unit: str, name: str, em: float) -> float:
        """How many pixels one `unit` is. This need only be exact for `px`, `rem` and `em`."""
        if unit == "%" and name.startswith(("font", "line-height")):
            return em / 100
        return {"px": 1, "rem": self.rem, "em": em, "": em}.get(unit) or _ROUGH_PIXELS.get(unit, 8)

    def number(self, number: float, unit: str) -> str:
        return write_number(number, unit, leading_zero=self._leading_zero)

    def has(self, name: str, number: float, unit: str) -> bool:
        return (number, unit) in self._values[kind_of(name)]

    def step_of_scale(self, name: str, length: float) -> str | None:
        """The root variable that equals `length` pixels, among those used by properties of the same kind as `name`."""
        return next(
            (f"var({variable})" for variable, step in self.steps(name).items() if abs(step - length) < 0.01), None
        )

    def steps(self, name: str) -> dict[str, float]:
        """The root variables used by properties of the same kind as `name`, with their values in pixels."""
        read = (other for other in self.variables if other in self._readers and self._readers[other][kind_of(name)])
        lengths = {variable: split_number(self.variables[variable]) or (0, "") for variable in read}
        return {
            variable: number * self.pixels(unit, name, 0)
            for variable, (number, unit) in lengths.items()
            if unit in {"px", "rem"}
        }

    def colour_variables(self, name: str, colour: Colour, variables: Mapping[str, str]) -> list[str]:
        """The variables that have this colour and whose names suit the property `name`, likeliest first."""
        role = next((other for other in _ROLES if name.startswith(other)), "")

        def suits(variable: str) -> bool:
            roles = {role for role, words in _ROLES.items() if words.intersection(variable.split("-"))}
            is_meant = variable in self.variables or not self._readers[variable] or bool(likeness(variable))
            return _STATES.isdisjoint(variable.split("-")) and (not roles or not role or role in roles) and is_meant

        def likeness(variable: str) -> int:
            return sum(count for kind, count in self._readers[variable].items() if family(kind) == family(name))

        same = [
            variable
            for variable, value in variables.items()
            if variable != name and colour[3] and is_same_colour(colour_of(value), colour)
        ]
        # A variable that is defined near the element, and not at the root, is probably meant for it.
        ranked = sorted(
            filter(suits, same),
            key=lambda variable: (variable in self.variables, -likeness(variable), -self._readers[variable].total()),
        )
        return [f"var({variable})" for variable in ranked]

    def colour(self, colour: Colour, like: str = "") -> str:
        """Writes the colour in the notation of `like` if that is a colour, and else in the project's commonest one."""
        is_notation = bool(re.match(r"#|\d|(?!var|color)\w+\(", like))
        text = write_colour(colour, like if is_notation else self._colour if colour[3] == 1 else "#fff")
        return text if self._leading_zero else re.sub(r"(?<![\d.])0\.", ".", text)
