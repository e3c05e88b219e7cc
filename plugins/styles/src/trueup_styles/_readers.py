"""Reads each source of a sheet, in the form that tracing.js matches to live rules."""

import re
import threading
from collections.abc import Callable, Sequence
from pathlib import Path

from attrs import frozen

from trueup import Run
from trueup_styles._css.model import Block, Stretch, Stylesheet
from trueup_styles._css.parsing import parse
from trueup_styles._css.splicing import spliced
from trueup_styles._css.values import ARGUMENTS
from trueup_styles._origins import Origins
from trueup_styles._records import Source
from trueup_styles._sass.compiled import read_compiled
from trueup_styles._sass.compiler import CompileError, Compiler, compiler_in
from trueup_styles._tailwind.applied import Applied
from trueup_styles._tailwind.theme import read_theme, tailwind_in

_SCOPING = re.compile(rf"(?:::v-|:)(?:deep|global|local|slotted)({ARGUMENTS})|:(?:global|local)\b|::(?:v|ng)-deep|>>>")


@frozen
class Reading:
    described: Source
    sheets: Sequence[Stylesheet]
    sources: Sequence[Stretch] = ()


def read_all(stretches: Sequence[Stretch], origins: Origins, run: Run) -> dict[Stretch, Reading]:
    """Reads the sources, blocking while a compiler runs. Results are cached until one of their files changes."""
    with run.memo.setdefault("web.compiling", threading.Lock()), compiler_in(run.folder) as compiler:
        known: dict[Path, tuple[Stretch, Reading]] = run.memo.setdefault("web.readings", {})
        readings = {}
        for stretch in stretches:
            source, reading = known.get(stretch.key, (None, None))
            imported = reading.sources[1:] if reading else ()
            if (
                not reading
                or source != stretch
                or any(stretch not in origins.stretches(stretch.file) for stretch in imported)
            ):
                is_css = stretch.writer.syntax == "css"
                reading = _plain(stretch, stretches, run) if is_css else _compiled(stretch, compiler, origins, run)
                known[stretch.key] = stretch, reading
            readings[stretch] = reading
        return readings


def _plain(stretch: Stretch, others: Sequence[Stretch], run: Run) -> Reading:
    sheet, folder = parse(stretch), run.folder.resolve()
    if "@apply" in stretch.writer.styles and (tailwind := tailwind_in(folder, [stretch.file])):
        themed = [
            parse(other)
            for other in others
            if other.writer.syntax == "css" and any(mark in other.writer.styles for mark in ("--", "@config"))
        ]
        if theme := read_theme(tailwind, folder, themed):
            applied = Applied(sheet, theme)
            ids = [block.id for block in sheet.blocks]
            return Reading(_described(stretch, applied.sheet, ids, applied.extra), [applied.sheet])
    return Reading(_described(stretch, sheet, [block.id for block in sheet.blocks]), [sheet])


def _compiled(stretch: Stretch, compiler: Compiler, origins: Origins, run: Run) -> Reading:
    try:
        made = read_compiled(stretch, compiler, origins.stretches)
    except CompileError as error:
        run.warn(
            f"The rules of {stretch.file.name} are not traced, as it does not compile outside its bundler: "
            f"{str(error).rstrip('.')}. Install its compiler, and have it import what it uses by relative paths."
        )
        return Reading({"text": "", "ids": [], "isModule": False}, [])
    return Reading(_described(stretch, made.output, made.ids), made.sheets, made.sources)


def _described(
    source: Stretch, css: Stylesheet, ids: Sequence[str | None], extra: Callable[[Block], str] = lambda _: ""
) -> Source:
    """The source for tracing.js. Each block holds its number, so the browser's parser says which rule is which."""
    marks = (
        (block.start, block.start, f"--trueup-block:{number};{extra(block)}") for number, block in enumerate(css.blocks)
    )
    text = spliced(css.stretch.writer.styles, marks)
    text = _SCOPING.sub(lambda match: match[1][1:-1] if match[1] else " ", text)
    text = re.sub(r"@theme\b[\w\s()]*\{", ":root{--trueup-theme:1;", re.sub(r"@utility\s+(?=[\w-]+\s*\{)", ".", text))
    tag = source.source.text[: source.writer.start].rpartition("<")[2]
    return {"text": text, "ids": ids, "isModule": ".module." in source.file.name or bool(re.search(r"\smodule\b", tag))}
