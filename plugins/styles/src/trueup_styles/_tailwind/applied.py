"""Reads the classes of `@apply` as declarations of their rule, and writes edits back as classes."""

import re
from collections.abc import Iterator

from attrs import evolve

from trueup_styles._css.model import Block, Declaration, Edited, Splice, Stylesheet
from trueup_styles._css.splicing import splices
from trueup_styles._css.values import colour_of, number_of
from trueup_styles._tailwind.classes import SCALED, Speller
from trueup_styles._tailwind.theme import Theme
from trueup_styles._tailwind.utilities import Classes, respelled

_APPLY = re.compile(r"@apply\s+([^;{}!]+)(?=[;}])")
_REM = 16
_PHYSICAL = {"-inline": ("-left", "-right"), "-block": ("-top", "-bottom")}


class Applied:
    """A sheet with its `@apply` classes as declarations. Those with a variant, or off every scale, stay as they are."""

    def __init__(self, sheet: Stylesheet, theme: Theme) -> None:
        self._plain, self._theme = sheet, theme
        self._originals: dict[Block, Block] = {}
        self._ends: dict[Block, int] = {}
        blocks = [self._with_classes(block) for block in sheet.blocks]
        self.sheet = evolve(sheet, blocks=tuple(blocks), rewrite=self._splices)

    def extra(self, block: Block) -> str:
        """The CSS that a block's `@apply` classes stand for."""
        own = self._originals[block].declarations
        return "".join(
            f"{declaration.name}:{declaration.value};" for declaration in block.declarations if declaration not in own
        )

    def _with_classes(self, block: Block) -> Block:
        text, stretch = self._plain.stretch.writer.styles, self._plain.stretch
        braces = re.compile(r"[{}]|\Z").search(text, block.start)
        lists = list(_APPLY.finditer(text, block.start, (braces.start() if braces else 0) + 1))
        applied = [
            Declaration(
                name=name,
                value=value,
                line=stretch.line + text.count("\n", 0, word.start()),
                start=word.start(),
                end=word.end(),
            )
            for match in lists
            for word in re.compile(r"\S+").finditer(text, *match.span(1))
            for name, value in self._declarations(word[0])
        ]
        made = evolve(block, declarations=(*applied, *block.declarations)) if lists else block
        self._originals[made] = block
        if lists:
            self._ends[made] = lists[-1].start(1) + len(lists[-1][1].rstrip())
        return made

    def _declarations(self, word: str) -> Iterator[tuple[str, str]]:
        theme = self._theme
        for name, (start, scale) in SCALED.items():
            if not f"{word}-".startswith(f"{start}-") or name in ("font-family", "box-shadow"):
                continue
            step = word[len(start) + 1 :]
            literal = step[1:-1] if step.startswith("[") and step.endswith("]") else ""
            is_fitting = bool(colour_of(literal)) if scale == "colors" else bool(number_of(literal))
            if value := (literal if is_fitting else theme.scales[scale].get(step)):
                axis = next((part for part in _PHYSICAL if part in name and theme.version < 4), None)
                for longhand in [name.replace(axis, side) for side in _PHYSICAL[axis]] if axis else [name]:
                    yield longhand, theme.resolved(_inlined(value, theme))
                if name == "font-size" and step in theme.leadings:
                    yield "line-height", theme.resolved(theme.leadings[step])
                return

    def _splices(self, edited: Edited) -> Iterator[Splice]:
        stretch, dialect = self._plain.stretch, Classes(Speller(self._theme, _REM, _REM), "")
        for block in (block for block in self.sheet.blocks if block in edited):
            original = self._originals[block]
            classes = evolve(
                block,
                declarations=tuple(
                    declaration for declaration in block.declarations if declaration not in original.declarations
                ),
                dialect=dialect,
            )
            own = [
                line
                for line in edited[block]
                if line.origin in classes.declarations
                or (not line.origin and block in self._ends and dialect.takes(line.name))
            ]
            yield from splices(self._plain, original, [line for line in edited[block] if line not in own])
            ends = {declaration.start: declaration.end for declaration in classes.declarations}
            for starts, words in respelled(classes, own, edited):
                if not starts:
                    yield Splice(stretch, self._ends[block], self._ends[block], "".join(f" {word}" for word in words))
                for start in starts:
                    text = " ".join(words) if start == min(starts) else ""
                    yield Splice(stretch, start - (not text), ends[start], text)


def _inlined(value: str, theme: Theme) -> str:
    """Resolves a step of `@theme inline` to the variable that it stands for, as only that is in the page."""
    inner = theme.variables.get(value[4:-1], "")
    return inner if "var(" in inner else value
