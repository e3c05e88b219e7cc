"""Finds the declarations in force on a page whose values are off the scale."""

import json
import os
import re
from functools import partial
from pathlib import Path
from typing import Any

import anyio
from anyio.to_thread import run_sync
from playwright.async_api import Page

from trueup import Critique, Finding, Run, Target
from trueup.internal import first_few
from trueup_styles.internal import Block, Declaration, Line, Sheets
from trueup_tokens._scale import DEFAULT_REM, Scale
from trueup_tokens._themes import Named, mode_of, named_variables
from trueup_web.internal import load_script

_ROOT = re.compile(r"(?:^|,)\s*(?:html|:root)(?![\w-])[^\s,>+~]*\s*(?:,|$)")


_REBRAND = "tokens.rebrand"
"""In a run's memo: the colours that a theme's variables are to take. The check's gate reads it."""


def _mode(target: Target) -> str:
    return (target.theme or target.color_scheme or "light").lower()


async def scale_for(run: Run, target: Target) -> Scale | None:
    """The run's tokens in the target's mode, and by the `rem` that it was last seen with. `None` if it has none."""
    return await _scale(run, target, _mode(target)) if run.config.tokens else None


async def _scale(run: Run, target: Target, mode: str) -> Scale:
    files = [run.project / token for token in run.config.tokens]
    rem = run.memo.get("tokens.rem", {}).get(target.name, DEFAULT_REM)
    scales: dict[tuple[str, float], Scale] = run.memo.setdefault("tokens", {})
    async with run.memo.setdefault("tokens.reading", anyio.Lock()):
        if (mode, rem) not in scales:
            scales[mode, rem] = await run_sync(Scale._read, files, mode, run.warn, rem)
    return scales[mode, rem]


async def _scale_on(run: Run, target: Target, page: Page) -> Scale | None:
    rem = await page.evaluate("parseFloat(getComputedStyle(document.documentElement).fontSize)")
    run.memo.setdefault("tokens.rem", {})[target.name] = rem or DEFAULT_REM
    return await scale_for(run, target)


async def _named(run: Run, target: Target, sheets: Sheets) -> dict[tuple[str, Declaration], Named]:
    """The variables named after a token, by block and declaration. Those of an inactive theme count too."""
    scales = {mode: await _scale(run, target, mode) for mode in dict.fromkeys([_mode(target), "light", "dark"])}
    blocks = [block for block in sheets.blocks.values() if "node_modules" not in block.file.parts]
    found = list(named_variables(blocks, scales, _mode(target)))
    if any(named.want for named in found):
        run.memo.setdefault(_REBRAND, set()).update(named.colour for named in found if named.colour)
    return {(named.block.id, named.declaration): named for named in found}


def _place(run: Run, block: Block, declaration: Declaration, box: list[float] | None) -> dict[str, Any]:
    file = Path(os.path.relpath(declaration.file or block.file, run.folder.resolve())).as_posix()
    return {"element": block.selector[:100], "source": f"{file}:{declaration.line}", "box": box and tuple(box)}


def _sets_rem(block: Block, name: str) -> bool:
    """Whether it sets the root font size, which is the unit of the scale and not a value on it."""
    return name == "font-size" and bool(_ROOT.search(block.selector))


async def critique(run: Run, target: Target, page: Page) -> Critique:
    """Find the values that are off the scale. Nothing is found if the target has another design, which decides."""
    scale = await _scale_on(run, target, page)
    if scale is None or run.designs[target.name]:
        return Critique()
    sheets = await Sheets.of(page, run)
    by_name, finding = await _named(run, target, sheets), partial(Finding, target=target.name)
    found = [
        (
            False,
            finding(
                property=own.name,
                is_=own.value,
                want=f"{named.want} ({named.token})",
                **_place(run, named.block, own, None),
            ),
        )
        for (_, own), named in by_name.items()
        if named.want
    ]
    # That a token equals itself says nothing about the page, unless the page was to take its value.
    judged, unnamed = len(by_name) if _REBRAND in run.memo else 0, []
    for block, box in (await _used(sheets, page, target)).items():
        for own in (own for own in block.declarations if (block.id, own) not in by_name):
            misses = [] if _sets_rem(block, own.name) else list(scale._judge(own.name, own.value))
            if by_name and any(misses) and _is_of_theme(block, own):
                unnamed.append(own.name)
                continue
            judged += len(misses) if any(misses) or not scale._defines(own.name) else 0
            for miss in dict.fromkeys(filter(None, misses)):
                want = f"{miss.want} ({miss.token})"
                found.append(
                    (miss.is_near, finding(property=own.name, is_=miss.text, want=want, **_place(run, block, own, box)))
                )
    if unnamed:
        run.warn(
            f"These variables have no token of their name, so they were left alone: {first_few(sorted({*unnamed}))}."
        )
    findings = tuple(dict.fromkeys(finding for _, finding in sorted(found, key=lambda pair: pair[0])))
    if not judged:
        run.warn(
            f"Target '{target.name}' has no score: none of the project's styles has a value that the tokens cover. "
            "Add tokens for its colours, spacing, radii or type."
        )
        return Critique(compared=0)
    return Critique(findings=findings, score=_score([is_near for is_near, _ in found], judged))


def _is_of_theme(block: Block, declaration: Declaration) -> bool:
    """Whether it is a theme's variable. Those match by name, since by nearest value a red could become a grey."""
    return declaration.name.startswith("--") and mode_of(block, ("light", "dark")) is not None


def _score(nearness: list[bool], judged: int) -> float:
    if not nearness:
        return 100
    return 99 - 9 * len(nearness) / judged if all(nearness) else 89 * (1 - len(nearness) / (judged + 1))


async def snapped_lines(run: Run, target: Target, page: Page, sheets: Sheets) -> dict[Block, list[Line]]:
    """The blocks that change, with their near misses on the scale and their variables at their tokens' values."""
    if (scale := await _scale_on(run, target, page)) is None:
        return {}
    blocks = await _used(sheets, page, target)
    defined = {
        declaration.name
        for block in blocks
        if block.selector in (":root", "html")
        for declaration in block.declarations
    }
    by_name = await _named(run, target, sheets)

    def wanted(block: Block, own: Declaration) -> str:
        if named := by_name.get((block.id, own)):
            return own.value if named.is_alias else named.want or own.value
        if block not in blocks or _sets_rem(block, own.name) or (by_name and _is_of_theme(block, own)):
            return own.value
        return scale.snapped(own.name, own.value, () if own.name[:2] == "--" else defined)

    lines = {
        block: [Line(own.name, wanted(block, own), own) for own in block.declarations]
        for block in (*blocks, *(named.block for named in by_name.values()))
    }
    return {
        block: new
        for block, new in lines.items()
        if [line.value for line in new] != [declaration.value for declaration in block.declarations]
    }


async def _used(sheets: Sheets, page: Page, target: Target) -> dict[Block, list[float] | None]:
    script = await load_script(page, Path(__file__).with_name("used.js"))
    boxes = json.loads(
        await script.evaluate("(script, given) => script.used(...given)", [sheets.handle, target.full_page])
    )
    blocks = {sheets.blocks[name]: box for name, box in boxes.items() if name in sheets.blocks}
    return {block: box for block, box in blocks.items() if "node_modules" not in block.file.parts}
