"""Edits that might fix paint or typography. The wanted value is known; the question is which rule should hold it."""

import re
from collections import Counter, defaultdict
from collections.abc import Iterator, Mapping, Sequence

from trueup_match.internal import UNKNOWN_FONT
from trueup_solver._candidates.candidate import Candidate, Editor, is_generic, reached
from trueup_solver._candidates.facts import StyleFact
from trueup_solver._patch.colours import Colour, is_same_colour
from trueup_solver._patch.conventions import Conventions
from trueup_solver._patch.declarations import longhands
from trueup_solver._patch.patch import Patch
from trueup_solver._patch.values import LARGEST_RADIUS, colours_in, names_in, split_number, variables_in
from trueup_styles.internal import Block, Line, colour_of

_INHERITED = re.compile(r"color|font-|letter-spacing|text-")
_LENGTH = re.compile(r"font-size|letter-spacing|.*(radius|width|height)")
_A_SIDE = re.compile(r"(?<=^border)(-(top|right|bottom|left))+")
_OF_EDGES = re.compile(r"border-\w+$|box-shadow")
_FLUID = re.compile(r"\dv[wh]|clamp\(")
"""Matches a value that scales with the window. Such a value is never replaced by a fixed one."""
_NEUTRAL_TOLERANCE = 2
"""Levels, of 255. A colour this close to black, white or grey is taken to be that."""
_PLAIN = 64
"""Levels. A fill or a border that stands out from its ground by more is missed at once when it is gone."""
_PILL = 100
"""Pixels. Such a radius means "fully round", at any size."""
_OTHER_VARIABLE = 0.1
"""The cost of replacing a variable: its value is likelier to be wrong than the choice of that variable."""
_SHARED_SCALE = 0.3
"""The cost of changing a shared scale: one utility class is likelier to be wrong than the scale behind it."""


def erases(fact: StyleFact) -> bool:
    """Whether a picture asks for a plain fill or border to vanish. On a page built by eye, it may be elsewhere."""
    now, want = colour_of(fact.is_), colour_of(fact.want)
    if not (fact.ground and now and want and re.fullmatch(r"(background|border.*)-color", fact.property)):
        return False
    shown, wanted = (
        colour[3] * max(abs(level - behind) for level, behind in zip(colour, fact.ground, strict=False))
        for colour in (now, want)
    )
    return shown > _PLAIN and wanted <= _NEUTRAL_TOLERANCE


def style_candidates(
    facts: Sequence[StyleFact], blocks: Mapping[str, Block], patch: Patch, conventions: Conventions
) -> Iterator[Candidate]:
    """Style edits. A variable gets only a colour that many of its users want, or the rest would need overrides."""
    restylers = [_Restyler(fact, blocks, patch, conventions) for fact in facts]
    votes: dict[tuple[str, str], Counter[str]] = defaultdict(Counter)
    for fact, restyler in zip(facts, restylers, strict=True):
        for name in restyler.variables if fact.property.endswith("color") else ():
            votes[name, fact.is_][fact.want] += fact.count
    disputed = _disputed_scales(facts, restylers)
    for fact, restyler in zip(facts, restylers, strict=True):
        tallies = {name: votes[name, fact.is_] for name in restyler.variables}
        outvoted = {name for name, own in tallies.items() if own[fact.want] < max(own.values(), default=0) / 2}
        yield from (
            candidate for candidate in restyler.candidates() if (outvoted | disputed).isdisjoint(candidate.names)
        )


def _disputed_scales(facts: Sequence[StyleFact], restylers: Sequence["_Restyler"]) -> set[str]:
    """The variables behind utility classes whose elements agree on no one change, by an offset or by a factor."""
    wishes: dict[str, list[tuple[float, float]]] = defaultdict(list)
    for fact, restyler in zip(facts, restylers, strict=True):
        was, want = split_number(fact.is_), split_number(fact.want)
        if restyler.has_scale and was and want and was[0]:
            for name in restyler.variables:
                wishes[name].append((round(want[0] - was[0]), round(want[0] / was[0], 1)))
    return {name for name, own in wishes.items() if all(len(set(changes)) > 1 for changes in zip(*own, strict=True))}


def _setters(fact: StyleFact) -> re.Pattern[str]:
    """Matches the shorthands and longhands that may set the fact's property."""
    longhand = fact.property
    if longhand.endswith("radius"):
        return re.compile(r"border(-\w+)*-radius")
    if longhand.startswith("border") and fact.ring:
        return re.compile(rf"{fact.ring}(-color|-width)?")
    if side := re.match(r"border-(\w+)(-\w+)?", longhand):
        return re.compile(rf"border(-{side[1]}|-(inline|block)(-start|-end)?)?({side[2] or '-width|-style'})?")
    if longhand in {"width", "height"}:  # of a pseudo-element, to its outer edges
        return re.compile(rf"(min-|max-)?{longhand}|padding(-\w+)*")
    shorthand = "text-decoration" if longhand.startswith("text-dec") else longhand.partition("-")[0]
    return re.compile(f"{longhand}|{shorthand}{'|fill|stroke' if longhand == 'color' else ''}")


def _may_be(setting: Line, fact: StyleFact) -> bool:
    """Whether this theme entry may be the source of the value that the page shows."""
    if fact.property.endswith("color"):
        colour = colour_of(setting.value)  # a translucent one is seen mixed with what is behind it
        return is_same_colour(colour, colour_of(fact.is_)) or bool(colour and colour[3] < 1)
    return any(word in fact.property and word in setting.name.lower() for word in ("radius", "family"))


def _cleaned(colour: Colour, is_soft: bool) -> Colour:
    """Snaps a nearly black or white colour to black or white. With `is_soft`, also a grey tinted by compression."""
    darkest, middle, lightest = sorted(colour[:3])
    if lightest <= _NEUTRAL_TOLERANCE or darkest >= 255 - _NEUTRAL_TOLERANCE:
        middle = 255 * (middle > _NEUTRAL_TOLERANCE)
    elif not is_soft or lightest - darkest > _NEUTRAL_TOLERANCE:
        return colour
    return middle, middle, middle, colour[3]


class _Restyler:
    def __init__(self, fact: StyleFact, blocks: Mapping[str, Block], patch: Patch, conventions: Conventions) -> None:
        self._fact = fact
        self._conventions = conventions
        names = dict.fromkeys([*fact.own, *fact.above])
        self._all = [Editor(block=blocks[name], patch=patch, conventions=conventions, em=fact.em) for name in names]
        self._near = [editor for editor in self._all if _INHERITED.match(fact.property) or editor.block.id in fact.own]
        setters = _setters(fact)
        self._direct = [
            (editor, line) for editor in self._near for line in editor.lines if setters.fullmatch(line.name)
        ]
        read = [name for _, line in self._direct for name in names_in(line.value)]
        unseen = (line for editor in self._all if editor.block.dialect.is_read_unseen for line in editor.lines)
        read += [line.name for line in unseen if _may_be(line, fact)]
        self.variables = reached(patch, [editor.block for editor in self._all], read)
        defining = [(editor, line) for editor in self._all for line in editor.lines if line.name in self.variables]
        self._written = [*self._direct, *defining]
        self.has_scale = any(editor.block.dialect.steps(line.name) for editor, line in self._direct)

    def candidates(self) -> Iterator[Candidate]:
        """The edits that might fix the fact. If the difference is slight, none replaces a variable with a literal."""
        keeps_variable = self._fact.is_slight and any(names_in(line.value) for line in self._deciding_lines())
        for candidate in self._every_candidate():
            settings = candidate.settings(candidate.start).items()
            if not keeps_variable or all(name.startswith("--") or names_in(value or "") for name, value in settings):
                yield candidate

    def _deciding_lines(self) -> list[Line]:
        """The element's own declarations, or else the inherited one. A size unlike the parent's is not inherited."""
        fact = self._fact
        own = [line for editor, line in self._direct if editor.block.id in fact.own]
        is_inherited = fact.property != "font-size" or abs((split_number(fact.is_) or (0, ""))[0] - fact.em) < 0.01
        return own or [line for _, line in self._direct[:is_inherited]]

    def _every_candidate(self) -> Iterator[Candidate]:
        name = self._fact.property
        # Compression leaves a fringe along every edge, and the shadow of one box falls beside others.
        if self._fact.is_read and self._fact.is_soft and self._fact.is_ == "none" and _OF_EDGES.match(name):
            return
        if grounds := list(self._as_ground()):
            yield from grounds
            return
        is_default = self._fact.want in {"normal", "none", "transparent", "0px"}
        for editor, line in self._direct:
            yield from editor.switch({line.name: None}, -0.1 if is_default else 0.15)
        yield from (
            self._colours() if name.endswith("color") else self._lengths() if _LENGTH.fullmatch(name) else self._words()
        )

    def _new_places(self) -> Iterator[tuple[Editor, str, float]]:
        """The blocks that could gain a declaration of the property, or of a variable it reads, each with a cost."""
        name = self._fact.property
        is_border = name.startswith("border") and "radius" not in name
        names = [] if self._fact.ring and is_border else [name, _A_SIDE.sub("", name)]
        # In a picture, one side with a colour or a width of its own is mostly a neighbour's line.
        names = names[1:] if self._fact.is_read and is_border and name.count("-") > 1 else names
        for spelling in dict.fromkeys(one.removesuffix("-line") if self._takes_shorthand() else one for one in names):
            for editor in self._near:
                if is_generic(editor.block) or (spelling == "font-size" and editor.block.selector in {"html", ":root"}):
                    continue
                if not editor.value(spelling) and not (spelling == name and name.endswith("radius")):
                    yield editor, spelling, 0
        for variable in (name for name in self.variables if name not in self._conventions.variables):
            stem = "-".join(variable.split("-")[:4]) if variable.count("-") > 3 else "--"
            for editor in self._all:
                own = [line.name for line in editor.lines if line.name.startswith("--")]
                is_set = variable in self._fact.variables
                if variable not in own and (
                    any(defined.startswith(stem) for defined in own)
                    or (not is_set and editor.block.selector == ":root")
                ):
                    yield editor, variable, -0.05 if is_set else -0.25

    def _takes_shorthand(self) -> bool:
        return all(editor.block.dialect.takes("text-decoration") for editor in self._near)

    def _spellings(self, name: str, colour: Colour, like: str = "", selector: str = ".") -> Iterator[tuple[str, float]]:
        """Ways to write a colour, as a project variable or as a literal, each with what it adds to an edit's cost."""
        if not name.startswith("--") or like.startswith("var("):
            # A rule for a tag also styles elements that are out of the reach of a component's variables.
            known = self._fact.variables if re.search(r"[.#&]", selector) else self._conventions.variables
            variables = self._conventions.colour_variables(name, colour, known)
            yield from ((variable, 0.005 * rank - 0.01) for rank, variable in enumerate(variables[:2]))
        yield self._conventions.colour(colour, like), 0

    def _recoloured(self, editor: Editor, name: str, value: str, colour: Colour) -> Iterator[Candidate]:
        reads = [
            variable
            for variable in variables_in(value)
            if not split_number(self._fact.variables.get(names_in(variable.text)[0], ""))
        ]
        for token in (*colours_in(value), *reads):
            for text, cost in self._spellings(name, colour, token.text, editor.block.selector):
                yield from editor.switch({name: token.replaced(text)}, cost + _OTHER_VARIABLE * (token in reads))

    def _colours(self) -> Iterator[Candidate]:
        if not (colour := colour_of(self._fact.want)):
            return
        colour = _cleaned(colour, self._fact.is_soft) if self._fact.is_read else colour
        for editor, line in self._written:
            if line.name.startswith("--") and not colour[3]:
                continue  # a fill that should be transparent must not be made so through a variable
            yield from self._recoloured(editor, line.name, line.value, colour)
            if line.value in {"inherit", "none", "initial", "unset"}:
                yield from editor.switch({line.name: self._conventions.colour(colour)})
        # Adding a plain colour would override both the light and the dark value.
        is_themed = any("light-dark(" in line.value for _, line in self._written)
        # A shorthand that has a colour is edited, and not overridden in its own rule.
        holders = [editor for editor, line in self._direct if colours_in(line.value) or variables_in(line.value)]
        for editor, name, cost in self._new_places() if not is_themed else ():
            if name in {"border-color", "background-color"} and any(editor is holder for holder in holders):
                continue
            for text, extra in self._spellings(name, colour, "", editor.block.selector):
                yield from editor.switch({name: text}, cost + extra)

    def _as_ground(self) -> Iterator[Candidate]:
        """Sets a component's fill variable to the colour behind it. In a picture, such a fill is read as no fill."""
        fact = self._fact
        if fact.ground and (fact.property, fact.want) == ("background-color", "transparent"):
            for editor, line in self._written:
                if line.name.startswith("--") and editor.block.id in fact.own and colour_of(line.value):
                    yield from editor.switch({line.name: self._conventions.colour((*fact.ground, 1), line.value)})

    def _lengths(self) -> Iterator[Candidate]:
        fact = self._fact
        number, unit = split_number(fact.want) or (0, "px")
        is_radius = fact.property.endswith("radius")
        for editor, line in self._written:
            shared = _SHARED_SCALE * (self.has_scale and line.name.startswith("--"))
            takes_corners = line.name == "border-radius" or (is_radius and line.name.startswith("--"))
            sides = longhands(line.name)
            if len(set(map(editor.value, sides))) == 1 and not (takes_corners and unit == "px" and number >= _PILL):
                yield from editor.numbers(sides, cost=shared)
            is_plain = (split_number(line.value) or (0, "%"))[1] != "%" or editor.block.selector in {"html", ":root"}
            is_even = line.name in {fact.property, "border-radius"} and unit == "px" and len(set(fact.corners)) == 1
            is_whole = is_even or (line.name == fact.property and not is_radius)
            if is_whole and not is_plain and not _FLUID.search(line.value):
                yield from editor.length([line.name], number)
            if takes_corners:
                yield from editor.switch({line.name: self._corners(line.value)}, 0.02 + shared)
        for editor, name, cost in self._new_places():
            if is_radius and (unit == "%" or number >= _PILL or len(set(fact.corners)) > 1):
                yield from editor.switch({name: self._corners()}, cost)
            else:
                yield from editor.length([name], number, cost=cost)

    def _corners(self, like: str = "") -> str:
        """The design's radii as a `border-radius` in whole pixels, with near ones merged. It is in rem if `like` is."""
        lengths = [split_number(corner.split()[0]) or (0, "px") for corner in self._fact.corners]
        round_ = [number for number, unit in lengths if number and unit == "px"]
        if round_ and max(round_) - min(round_) <= 2 + 0.1 * max(round_):
            lengths = [
                (sum(round_) / len(round_) * bool(number) if unit == "px" else number, unit) for number, unit in lengths
            ]
        steps = [
            unit == "px" and self._conventions.step_of_scale("border-radius", round(number)) for number, unit in lengths
        ]

        def written(number: int, unit: str) -> str:
            if unit == "px" and number < _PILL and "rem" in like:
                return self._conventions.number(number / self._conventions.rem, "rem" * bool(number))
            return f"{min(number, LARGEST_RADIUS)}{unit}" if number else "0"

        parts = [step or written(round(number), unit) for step, (number, unit) in zip(steps, lengths, strict=True)]
        return parts[0] if len(set(parts)) == 1 else " ".join(parts)

    def _words(self) -> Iterator[Candidate]:
        """Candidates for keywords, and for values that are replaced whole, such as shadows."""
        want = self._tidy(self._fact.want)
        if "url(" in want or "did not load" in want or want == UNKNOWN_FONT:
            return  # the design's file is not one of the app's
        colours = dict.fromkeys(filter(None, (colour_of(token.text) for token in colours_in(self._fact.want))))
        # A short value may equal a variable by chance, so it counts only if the element's rules define it for this.
        own = {line.name for editor in self._all if editor.block.id in self._fact.own for line in editor.lines}
        named = [
            f"var({name})"
            for name, value in self._fact.variables.items()
            if self._tidy(value) == want and (len(want) > 9 or (name in own and name.endswith(self._fact.property)))
        ]
        wants = [*((text, -0.01) for text in named[:1]), (want, 0.05 if colours else 0)]
        if self._fact.property == "font-family":
            wants.append(("inherit", -0.1))
        for editor, line in self._written:
            for text, cost in wants if line.name != "font" else ():
                yield from editor.switch({line.name: text}, cost)
            for colour in colours:
                yield from self._recoloured(editor, line.name, line.value, colour)
        for editor, name, cost in self._new_places():
            texts = [(self._conventions.colour(colour), 0.0) for colour in colours] if name.startswith("--") else []
            for text, extra in (*wants, *texts):
                yield from editor.switch({name: text}, cost + extra)

    def _tidy(self, value: str) -> str:
        """A computed value as a person would write it."""
        for token in reversed(colours_in(value)):
            if colour := colour_of(token.text):
                takes_variable = self._fact.property.startswith(("border", "background"))
                [(text, _), *_] = self._spellings(self._fact.property if takes_variable else "--", colour)
                value = value[: token.start] + text + value[token.end :]
        if self._fact.property == "box-shadow":
            value = re.sub(r"(#\w+|rgba\([^)]*\)) ((?:-?[\d.]+px ?)+)( inset)?", r"\3 \2 \1", value)
            value = re.sub(r"(?<![\d.])0px", "0", re.sub(r" 0px +(?=#|rgb)", " ", value))
        # A font's name may have letters that the file's encoding lacks.
        return "".join(letter if letter.isascii() else f"\\{ord(letter):06x}" for letter in " ".join(value.split()))
