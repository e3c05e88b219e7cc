"""Reads a list of Tailwind classes as blocks, one for each variant, and writes edits back as classes."""

import re
from collections import defaultdict
from collections.abc import Iterator, Mapping, Sequence
from functools import lru_cache

import tinycss2
from attrs import evolve, frozen

from trueup_styles._css.model import Block, Declaration, Dialect, Edited, Line, Placement, Splice, Stylesheet
from trueup_styles._css.values import colour_of, components, joined, number_of, simplified
from trueup_styles._markup.sites import Site
from trueup_styles._tailwind.classes import BORDER, KEYWORDS, SCALED, SIDES, Speller
from trueup_styles._tailwind.theme import Theme

_CLASS = re.compile(r"((?:(?:[^:\[]|\[[^\]]*\])+:)*)(.+)")
_STARTS = re.compile(
    r"-?([mp][xytrbl]?|top|right|bottom|left|(min-|max-)?[wh]|size|gap|space-[xy]|text|bg|font|leading|tracking|flex"
    r"|justify|items|self|whitespace|align|inline|rounded|border|shadow)(-.*)?"
    r"|block|grid|hidden|(upper|lower|normal-)case|capitalize|(no-)?underline|line-through|(not-)?italic"
)
_BETWEEN = re.compile(r"-?(space-[xy])-(?!reverse)")
_BOX = re.compile(r"(margin|padding)(-.*)?")
_LONGEST_STEP = 100
"""Pixels. Past this, the solver's own round numbers are steps too."""
_AXES = {"-block": ("top", "bottom"), "-inline": ("right", "left")}


@frozen
class Utility:
    """A class that the page has a rule for."""

    order: int
    declarations: tuple[tuple[str, str], ...]


def read_utilities(rules: Mapping[str, str], theme: Theme) -> dict[str, Utility]:
    """The utilities that can be edited and written back. `rules` maps classes to their CSS, in the sheet's order."""
    found = {}
    for order, (token, text) in enumerate(rules.items()):
        stem = _split(token)[1]
        parsed = [content for content in tinycss2.parse_blocks_contents(text) if content.type == "declaration"]
        values = {declaration.name: tinycss2.serialize(declaration.value).strip() for declaration in parsed}
        if _STARTS.fullmatch(stem) and not any(declaration.important for declaration in parsed):
            declarations = _declarations(stem, values, theme)
            if declarations and (
                _BETWEEN.match(stem) or all(name in SCALED or name in KEYWORDS for name in declarations)
            ):
                found[token] = Utility(order, tuple(declarations.items()))
    return found


def _declarations(stem: str, values: dict[str, str], theme: Theme) -> dict[str, str]:
    if "box-shadow" in values:
        layers = [
            values.get("--tw-shadow", "") if part == "var(--tw-shadow)" else part
            for part in components(values["box-shadow"])
        ]
        values["box-shadow"] = joined(["0 0 #0000" if part.startswith("var(--tw-") else part for part in layers])
    own = {
        name: theme.resolved(value)
        for name, value in values.items()
        if not name.startswith("-") and value != "var(--tw-border-style)"
    }
    for name in own.keys() & SCALED.keys() if theme.literals else ():
        scale = theme.scales[SCALED[name][1]]
        steps = (scale.get(stem[dash.end() :], "") for dash in re.finditer("-|$", stem))
        if (step := next(filter(None, steps), ""))[4:-1] in theme.own and _is_same(own[name], step, theme):
            own[name] = step
    if _BETWEEN.match(stem):
        return {name: value for name, value in own.items() if not re.fullmatch(r"0[a-z]*|.* \* 0\)", value)}
    for kind in ("margin", "padding"):
        for axis, sides in _AXES.items():
            if own.keys() == {f"{kind}-{side}" for side in sides}:
                return {kind + axis: own[f"{kind}-{sides[0]}"]}
    return own


def _is_same(value: str, step: str, theme: Theme) -> bool:
    one, other = (theme.resolved(text, wholly=True) for text in (value, step))
    levels = [[round(level) for level in colour_of(text) or ()] for text in (one, other)]
    return levels[0] == levels[1] and number_of(one) == number_of(other)


def _split(token: str) -> tuple[str, str]:
    match = _CLASS.fullmatch(token)
    return (match[1], match[2]) if match else ("", token)


@frozen(eq=False)
class Classes(Dialect):
    speller: Speller
    between: str
    """`space-x` or `space-y`, for a block that styles the element's children."""

    def takes(self, name: str) -> bool:
        return (
            not self.between
            and name != "min-height"
            and (name in SCALED or name in KEYWORDS or bool(BORDER.fullmatch(name)))
        )

    def settled(self, block: Block, lines: list[Line]) -> list[Line]:
        """Adds the line height that comes with a changed font size, as Tailwind's `text-*` classes do."""
        size = next((line for line in lines if line.name == "font-size"), None)
        if not size or (size.origin and size.origin.value == size.value):
            return lines
        if not (leading := self.leading(size.value)):
            return lines
        height = next((line for line in lines if line.name == "line-height"), None)
        if not height:
            return lines if size.origin else [*lines, Line("line-height", leading)]
        follows = (
            height.origin
            and size.origin
            and (height.origin.start, height.origin.value) == (size.origin.start, height.value)
        )
        return [evolve(line, value=leading) if follows and line is height else line for line in lines]

    def leading(self, size: str) -> str:
        theme = self.speller.theme
        return theme.resolved(theme.leadings.get(self.speller.step("fontSize", size) or "", ""))

    def steps(self, name: str) -> Sequence[float]:
        return _steps(self.speller, SCALED[name][1]) if name in SCALED else ()

    def is_off_scale(self, name: str, pixels: float) -> bool:
        return _is_off_scale(self.speller, SCALED[name][1] if name in SCALED else "spacing", round(abs(pixels), 2))


@lru_cache(maxsize=256)
def _steps(speller: Speller, scale: str) -> list[float]:
    lengths = (speller.pixels(value, scale) for value in speller.theme.scales[scale].values() if scale != "colors")
    return sorted({length for length in lengths if length is not None and length < _LONGEST_STEP})


@lru_cache(maxsize=8192)
def _is_off_scale(speller: Speller, scale: str, pixels: float) -> bool:
    return speller.step(scale, f"{pixels}px") is None


class ClassList:
    def __init__(self, site: Site, utilities: Mapping[str, Utility], speller: Speller) -> None:
        self._stretch, self._text = site.stretch, site.text
        screens = speller.theme.screens.items()
        self._queries = {f"@media (min-width: {width:g}px)": name for name, width in screens}
        self._queries |= {f"@media (max-width: {width - 1:g}px)": f"max-{name}" for name, width in screens}
        tokens = [match for match in re.finditer(r"\S+", site.text) if match[0] in utilities]
        groups: dict[tuple[str, str], list[re.Match[str]]] = defaultdict(list, {("", ""): []})
        for token in sorted(tokens, key=lambda match: utilities[match[0]].order):
            variant, stem = _split(token[0])
            if "ring" not in site.text or not stem.startswith("shadow"):  # the two share a property
                groups[variant, between[1] if (between := _BETWEEN.match(stem)) else ""].append(token)
        self._variants: dict[Block, str] = {}
        self.tokens: dict[str, list[str]] = {}
        """By the id of each block: the classes that it stands for."""
        for number, ((variant, kind), own) in enumerate(groups.items()):
            has_leading = f" {variant}leading-" in f" {site.text}" or (
                speller.theme.version > 3 and " leading-" in f" {site.text}"
            )
            declarations = [
                Declaration(name=name, value=value, line=self._line(token), start=token.start(), end=token.end())
                for token in own
                for name, value in utilities[token[0]].declarations
                if not (has_leading and name == "line-height" and "leading-" not in token[0])
            ]
            block = Block(
                id=f"{site.stretch.key}#{number}",
                file=site.stretch.file,
                selector=".",
                label="classes",
                line=site.stretch.line,
                conditions=tuple(variant.split(":")[:-1]),
                declarations=tuple(declarations),
                dialect=Classes(speller, kind),
                query=next((query for query, name in self._queries.items() if name in variant.split(":")), ""),
                is_unwritten=not site.text,
            )
            self._variants[block], self.tokens[block.id] = variant, [token[0] for token in own]
        self.sheet = Stylesheet(
            key=site.stretch.key,
            stretch=site.stretch,
            blocks=tuple(self._variants),
            rewrite=self._splices,
            queries=tuple(self._queries),
            within_query=self._within_query,
        )

    def _within_query(self, near: Block, query: str, number: int) -> Block | None:
        """The block of classes with this breakpoint's variant, which is new if the list has none yet."""
        if not isinstance(near.dialect, Classes) or near.dialect.between:
            return None
        conditions = (
            self._queries[query],
            *(condition for condition in near.conditions if condition not in self._queries.values()),
        )
        if own := next((block for block in self.sheet.blocks if block.conditions == conditions), None):
            return own
        placement = Placement(near=near.id, after=None, query=query)
        block = evolve(
            near, id=f"{near.id}+{number}", conditions=conditions, declarations=(), placement=placement, query=query
        )
        self._variants[block] = "".join(f"{condition}:" for condition in conditions)
        return block

    def _line(self, token: re.Match[str]) -> int:
        return self._stretch.line + self._text.count("\n", 0, token.start())

    def _splices(self, edited: Edited) -> list[Splice]:
        words = {match.start(): [match[0]] for match in re.finditer(r"\S+", self._text)} or {0: []}
        added: dict[int, list[str]] = defaultdict(list)
        for block in (block for block in self._variants if block in edited):
            for starts, classes in respelled(block, edited[block], edited):
                new = [self._variants[block] + class_name for class_name in classes]
                if starts:
                    words |= {start: [] for start in starts} | {min(starts): new}
                else:  # it goes last among the classes of its variant
                    added[max((declaration.start for declaration in block.declarations), default=max(words))] += new
        words = {start: own + added[start] for start, own in words.items()}
        gaps = re.split(r"\S+", self._text)
        kept = [(gap, " ".join(word)) for gap, word in zip(gaps, words.values(), strict=False) if word]
        text = "".join((gap if number else gaps[0]) + name for number, (gap, name) in enumerate(kept))
        return [Splice(self._stretch, 0, len(self._text), text + gaps[-1])]


def respelled(block: Block, lines: Sequence[Line], edited: Edited) -> Iterator[tuple[set[int], list[str]]]:
    """For each group of classes that changes: where they start, and the classes that take their place."""
    dialect = block.dialect
    assert isinstance(dialect, Classes)
    speller = evolve(dialect.speller, theme=dialect.speller.theme.after(edited))
    size = next((speller.pixels(line.value, "fontSize") for line in lines if line.name == "font-size"), None)
    dialect = evolve(dialect, speller=evolve(speller, em=size or speller.em))

    def group(line: Line) -> str:
        if dialect.between or line.name in {"font-size", "line-height"}:
            return "type"
        box = _BOX.fullmatch(line.name)
        return box[1] if box else str(line.origin.start) if line.origin else line.name

    before = block.lines
    for name in dict.fromkeys(map(group, [*before, *lines])):
        was, now = ([line for line in side if group(line) == name] for side in (before, lines))
        if was != now:
            yield {line.origin.start for line in was if line.origin}, list(_classes(name, now, dialect))


def _classes(group: str, lines: list[Line], dialect: Classes) -> Iterator[str]:
    speller, values = dialect.speller, {line.name: line.value for line in lines}
    if dialect.between:
        yield from (speller.scaled("margin", value, dialect.between) for value in values.values())
        return
    if group in {"margin", "padding"}:
        values = _fewest(group, lines)
    elif values.keys() == {"width", "height"} and values["width"] == values["height"]:
        yield speller.scaled("width", values.pop("width"), "size")
        return
    elif size := values.get("font-size"):
        speller = evolve(speller, em=speller.pixels(size, "fontSize") or speller.em)
        own, usual = (
            speller.pixels(text, "lineHeight") for text in (values.get("line-height", ""), dialect.leading(size))
        )
        if own is not None and usual is not None and abs(own - usual) < 0.3:
            del values["line-height"]
    for name in sorted(values, key=lambda name: name == "line-height"):
        yield from speller.classes(name, simplified(values[name]))


def _fewest(kind: str, lines: list[Line]) -> dict[str, str]:
    """The fewest declarations that set each side once, since classes do not cascade in their written order."""
    if all(line.origin and len(components(line.value)) == 1 for line in lines):
        return {
            line.name: line.value for line in sorted(lines, key=lambda line: line.origin.start if line.origin else 0)
        }
    sides: dict[str, str] = {}
    for line in lines:
        part, four = line.name.removeprefix(kind), components(line.value)
        four = [*four, four[1]] if len(four) == 3 else (four * 4)[:4]
        sides |= dict(zip(_AXES.get(part) or ([part[1:]] if part else SIDES), four, strict=False))
    if len(sides) == 4 and len(set(sides.values())) == 1:
        return {kind: sides["top"]}
    fewest = {}
    for axis, (one, other) in reversed(_AXES.items()):
        if one in sides and sides[one] == sides.get(other):
            fewest[kind + axis] = sides[one]
        else:
            fewest |= {f"{kind}-{side}": sides[side] for side in (one, other) if side in sides}
    return fewest
