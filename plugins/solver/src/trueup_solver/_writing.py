"""Opens a page's sources to the solver, and writes its patch into them."""

import re
from collections.abc import Mapping
from pathlib import Path

from trueup import Brief
from trueup_solver._edits import Patch, lines_of
from trueup_web.internal import Sheets, Stylesheet, rewritten


async def editable_sheets(sheets: Sheets, brief: Brief) -> dict[Path, Stylesheet]:
    """Those of a page's stylesheets that the solver may edit."""
    return await sheets.open(brief.may_edit)


def variables_of(sheets: Mapping[Path, Stylesheet]) -> list[str]:
    """The custom properties that they set or read."""
    every = (each for sheet in sheets.values() for block in sheet.blocks for each in block.declarations)
    return sorted({name for each in every for name in re.findall(r"--[\w-]+", f"{each.name} {each.value}")})


def write(sheets: Mapping[Path, Stylesheet], patch: Patch) -> None:
    for file, content in patched(sheets, patch).items():
        file.write_bytes(content)


def patched(sheets: Mapping[Path, Stylesheet], patch: Patch) -> dict[Path, bytes]:
    ids = {spot.block for spot in patch}
    blocks = [block for sheet in sheets.values() for block in sheet.blocks if block.id in ids]
    return rewritten(sheets.values(), {block: lines_of(block, patch) for block in blocks})
