"""Learns which compiled values follow from which literals of Sass or Less, by changing literals and compiling again.

Each literal is changed in its own half of a few runs. A value that changes in just those runs follows that literal.
"""

import colorsys
import hashlib
import re
from collections import Counter
from collections.abc import Iterable, Iterator, Sequence
from itertools import combinations, count
from math import comb

from attrs import frozen

from trueup_styles._css.model import Stretch
from trueup_styles._css.splicing import spliced
from trueup_styles._css.statements import masked
from trueup_styles._css.values import ARGUMENTS, Rgba, colour_of, number_of, written

_ATOM = re.compile(
    rf"""url{ARGUMENTS}|"[^"]*"|'[^']*'|\b(?:rgba?|hsla?|oklch)\([-\d\s.,%/deg]*\)|#[\da-f]+\b"""
    r"|(?<![\w)])-?\d*\.?\d+[a-z%]*|[$@.]?[\w-]+",
    re.IGNORECASE,
)
_COMPILED = re.compile(r"^\s*([\w-]+): (.*?)(?: ?!important)?;$|^\s*([^@\s].*) \{$", re.MULTILINE)
_GROWTH = 1.0625

Place = tuple[str, str, int]
"""Identifies a compiled declaration: the last line of its selector, its property, and how many such came before."""


@frozen
class Literal:
    """A number or a colour in the source that may reach many rules."""

    stretch: Stretch
    start: int
    text: str
    variable: str
    """The variable whose whole value it is, if any."""

    @property
    def name(self) -> str:
        """The name of the custom property that stands for it in the page."""
        place = hashlib.sha1(f"{self.stretch.key}:{self.start}".encode()).hexdigest()[:8]
        return f"--{re.sub(r'[^a-zA-Z0-9]+', '-', self.variable).strip('-') or 'literal'}-{place}"

    @property
    def changed(self) -> str:
        if number := number_of(self.text):
            return written(number[0] * _GROWTH, number[1], 8)
        *levels, alpha = colour_of(self.text) or (0, 0, 0, 1)
        moved = (
            round(level + (step if level < 128 else -step)) for level, step in zip(levels, (9, 12, 15), strict=True)
        )
        return f"rgba({', '.join(map(str, moved))}, {alpha})"


def literals_in(stretch: Stretch, spans: Iterable[tuple[int, int]]) -> Iterator[Literal]:
    text = masked(stretch.writer.styles)
    for start, end in spans:
        for atom in _ATOM.finditer(text, start, end):
            before, after = text[start : atom.start()].rstrip(), text[atom.end() : end].lstrip()
            if _is_worth_probing(atom[0], before, after):
                setter = re.fullmatch(r"([$@][\w-]+)\s*:", before) if re.fullmatch(r"(!\w+\s*)*;?", after) else None
                yield Literal(stretch, atom.start(), atom[0], setter[1] if setter else "")


def _is_worth_probing(atom: str, before: str, after: str) -> bool:
    if after.startswith((":", "(")) or re.search(r"\.get\([^()]*$|-get\([^()]*$", before):
        return False  # a key or a function
    if not (number := number_of(atom)):
        return bool((colour := colour_of(atom)) and colour[3])
    # An operand only shapes some other literal, and a whole number may count a loop.
    is_operand = (
        before.endswith(("*", "/", "+", " -"))
        or after.startswith(("*", "/"))
        or re.search(r"[$@][^():;]*,[^():]*$", before)
    )
    is_count = not number[1] and number[0].is_integer() and number[0] not in range(100, 1000, 100)
    return bool(number[0]) and not is_count and not (is_operand and (number[1] in {"", "%"} or before[-1:] in "+-"))


class Probes:
    def __init__(self, literals: Sequence[Literal]) -> None:
        self.runs = next(n for n in count(1) if comb(n, (n + 1) // 2) >= len(literals)) if literals else 0
        codes = map(frozenset, combinations(range(self.runs), (self.runs + 1) // 2))
        self._literals = dict(zip(codes, literals, strict=False))
        self._outcomes: list[dict[Place, str]] = []

    def texts(self, run: int) -> dict[Stretch, str]:
        chosen = [literal for code, literal in self._literals.items() if run in code]
        return {
            stretch: spliced(
                stretch.writer.styles,
                (
                    (literal.start, literal.start + len(literal.text), literal.changed)
                    for literal in chosen
                    if literal.stretch == stretch
                ),
            )
            for stretch in {literal.stretch for literal in chosen}
        }

    def learn(self, css: str) -> None:
        """Record the CSS that a run compiled to. Call it once for each run, in order."""
        self._outcomes.append(values_in(css))

    def lifted(self, place: Place, value: str) -> tuple[str, list[Literal]]:
        """A compiled value rewritten in terms of the literals that it follows, and all literals that may affect it."""
        outcomes = [outcome.get(place, value) for outcome in self._outcomes]
        if len(outcomes) < self.runs or all(outcome == value for outcome in outcomes):
            return value, []
        atoms = list(_ATOM.finditer(value))
        others = [
            found if len(found := _ATOM.findall(outcome)) == len(atoms) else ["?"] * len(atoms) for outcome in outcomes
        ]
        made, reached = [], []
        for number, atom in enumerate(atoms):
            runs = frozenset(run for run, other in enumerate(others) if other[number] != atom[0])
            reached += [literal for code, literal in self._literals.items() if code <= runs] if runs else []
            if (literal := self._literals.get(runs)) and (
                text := _formula(literal, atom[0], others[min(runs)][number])
            ):
                made.append((atom.start(), atom.end(), text))
        return spliced(value, made), reached


def values_in(css: str) -> dict[Place, str]:
    """The value of each compiled declaration. Both Sass and Less put each on a line of its own."""
    values, selector, seen = {}, "", Counter[tuple[str, str]]()
    for name, value, opened in _COMPILED.findall(css):
        selector = opened or selector
        if name:
            values[selector, name, seen[selector, name]] = value
            seen[selector, name] += 1
    return values


def _formula(literal: Literal, was: str, became: str) -> str | None:
    """A CSS expression of the literal that equals `was`, and changes with the literal as `was` did."""
    read = f"var({literal.name})"
    if (
        (own := number_of(literal.text))
        and (a := number_of(was))
        and (b := number_of(became))
        and own[1] == a[1] == b[1]
    ):
        slope = round((b[0] - a[0]) / (own[0] * (_GROWTH - 1)), 4)
        rest = round(a[0] - slope * own[0], 2)
        scaled = read if slope == 1 else f"calc({read} * {written(a[0] / own[0] if not rest else slope, digits=8)})"
        return scaled if not rest else f"calc({read} + {written(a[0] - own[0], a[1])})" if slope == 1 else None
    if (source := colour_of(literal.text)) and (result := colour_of(was)):
        return read if source == result else _shifted(read, source, result)
    return None


def _shifted(read: str, source: Rgba, result: Rgba) -> str:
    """A relative colour from `source` to `result`. It is exact for lightening or fading, and close for a mix."""
    alpha = written(result[3])
    if source[:3] == result[:3]:
        return f"rgb(from {read} r g b / {alpha})"
    one, other = (colorsys.rgb_to_hls(*(level / 255 for level in colour[:3])) for colour in (source, result))
    hue, light, full = (written((b - a) * scale) for a, b, scale in zip(one, other, (360, 100, 100), strict=True))
    return f"hsl(from {read} calc(h + {hue}) calc(s + {full}) calc(l + {light}) / {alpha})"
