"""Finds the rules that must not be redefined to suit one page: a library's, and utility classes such as `.mb-3`."""

import os
import re
from collections import Counter, defaultdict
from collections.abc import Iterable, Iterator
from pathlib import Path

from trueup import Run
from trueup_solver._candidates.candidate import Candidate
from trueup_solver._patch.conventions import kind_of
from trueup_styles.internal import Block

_CLASS = re.compile(r"\.((?:[\w-]|\\.)+)")
_VENDORED = {"node_modules", "bower_components", "vendor", "vendors", "third_party", "third-party"}
_SCALED = {"space", "size", "font-size", "flex"}
_SCALE = 4
"""So many classes that differ only in a number, and set the same lengths, are a scale."""
_MOST_DECLARATIONS = 3
_WEIGHTS = {"light": "300", "normal": "400", "medium": "500", "semibold": "600", "bold": "700"}
"""The numbers that CSS gives to these names."""


def is_library(file: Path, run: Run) -> bool:
    """Whether the file is third-party CSS. One that `allow` names exactly is the project's own, wherever it lies."""
    path = Path(os.path.relpath(file, run.folder.resolve()))
    is_vendored = path.name.endswith(".min.css") or not _VENDORED.isdisjoint(path.parts)
    return is_vendored and path not in map(Path, run.config.allow)


class Utilities:
    def __init__(self, blocks: Iterable[Block]) -> None:
        """`blocks` are all that the stylesheets have, whether or not a page uses them."""
        self._names = {
            block: found[1]
            for block in blocks
            if not block.label and len(block.declarations) <= _MOST_DECLARATIONS
            if (found := _CLASS.fullmatch(block.selector))
        }
        scales: dict[tuple[str, ...], set[str]] = defaultdict(set)
        for block, name in self._names.items():
            if name[-1].isdigit() and all(kind_of(line.name) in _SCALED for line in block.lines):
                scales[_family(block, name)].add(name)
        self._blocks = {
            block
            for block, name in self._names.items()
            if block.declarations and (_is_atomic(block, name) or len(scales[_family(block, name)]) >= _SCALE)
        }

        # A class that has lost its declarations is recognised by the rest of its scale, which show what it should set.
        fullest_last = sorted(self._blocks, key=lambda block: (len(block.declarations), block.id))
        self._properties = {_stem(self._names[block]): [line.name for line in block.lines] for block in fullest_last}
        self._blocks |= {
            block for block, name in self._names.items() if not block.declarations and _stem(name) in self._properties
        }

    def __contains__(self, block: Block) -> bool:
        return block in self._blocks

    def restorations(self, used: Iterable[Block]) -> Iterator[Candidate]:
        """Candidates that restore a changed utility to the value its name states, or that others of its step have."""
        steps: dict[tuple[str, str], Counter[str]] = defaultdict(Counter)
        for block in self._blocks:
            for line in block.lines:
                steps[_step(self._names[block], line.name)][line.value] += 1
        for block in (block for block in used if block in self._blocks):
            name, own = self._names[block], {line.name: line.value for line in block.lines}
            word = name.rpartition("-")[2]
            if word in _WEIGHTS and own.get("font-weight", word) not in {word, _WEIGHTS[word]}:
                yield Candidate.setting(block, {"font-weight": _WEIGHTS[word]})
            for property_name in dict.fromkeys([*own, *self._properties[_stem(name)] * name[-1].isdigit()]):
                values = steps[_step(name, property_name)]
                [(usual, count)] = values.most_common(1) or [("", 0)]
                if count > 1 and values[own.get(property_name, "")] <= 1:
                    yield Candidate.setting(block, {property_name: usual})


def _stem(name: str) -> str:
    return name.rstrip("0123456789")


def _family(block: Block, name: str) -> tuple[str, ...]:
    return (_stem(name), *sorted(line.name for line in block.lines))


def _step(name: str, property_name: str) -> tuple[str, str]:
    """A key for a step of a scale. `.mb-3` and `.px-lg-3` have the same one."""
    kind = kind_of(property_name)
    return name.rpartition("-")[2], kind if kind == "space" else property_name


def _is_atomic(block: Block, name: str) -> bool:
    """Whether the class is a utility: all its declarations are `!important`, or it is named after its one value."""
    own = [declaration for declaration in block.declarations if not declaration.name.startswith("--")]
    is_named = len(own) == 1 and f"-{name}".endswith(f"-{own[0].value}")
    return is_named or (bool(own) and all(declaration.important for declaration in own))
