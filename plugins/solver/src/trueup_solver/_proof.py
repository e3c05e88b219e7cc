"""Checks a written patch on the reloaded app. A compiler or a plugin's writer may not give what was tried."""

import math
from collections.abc import Mapping, Sequence
from pathlib import Path

import numpy as np
from attrs import frozen
from playwright.async_api import JSHandle

from trueup import Run, Target, TrueupError
from trueup_match.internal import comparer
from trueup_solver._edits import Patch
from trueup_solver._loss import penalty
from trueup_solver._writing import patched
from trueup_web.internal import Stylesheet, WebApp

_MOST_RELOADS = 8
_MEASURE = """compare => {
    const comparison = compare();
    return [[...comparison.measure()], comparison.missing.length + comparison.extra.length];
}"""
_STRAY = 3


@frozen
class Proof:
    run: Run
    app: WebApp
    targets: Sequence[Target]
    sheets: Mapping[Path, Stylesheet]

    def is_needed(self, patch: Patch) -> bool:
        """Not for CSS that is written as it was tried."""
        ids = {spot.block for spot in patch}
        edited = (sheet for sheet in self.sheets.values() if any(block.id in ids for block in sheet.blocks))
        return any(sheet.rewrite or sheet.stretch.writer.write is not str for sheet in edited)

    async def write(self, patch: Patch, gain: float, was: float) -> None:
        """Write all of it if it lowers the loss by half the `gain` of its trials, and else the blocks that help."""
        if (whole := await self._loss_with(patch, patch)) <= was - gain / 2:
            return
        kept: Patch = {}
        least, waiting = was, _halves(sorted({spot.block for spot in patch}))
        for _ in range(_MOST_RELOADS):
            if not waiting:
                break
            blocks = waiting.pop(0)
            tried = {**kept, **{spot: edit for spot, edit in patch.items() if spot.block in blocks}}
            if (loss := await self._loss_with(tried, patch)) < least:
                kept, least = tried, loss
            else:
                waiting += _halves(blocks)
        await self._show(patch if whole <= least else kept, patch)

    async def _show(self, part: Patch, patch: Patch) -> None:
        sources = {sheet.file: sheet.source for sheet in self.sheets.values()}
        contents = {file: sources[file].encode(sources[file].text) for file in patched(self.sheets, patch)}
        changed = {
            file: new for file, new in (contents | patched(self.sheets, part)).items() if file.read_bytes() != new
        }
        for file, content in changed.items():
            file.write_bytes(content)
        await self.app.reload([str(file) for file in changed])

    async def _loss_with(self, part: Patch, patch: Patch) -> float:
        loss = 0.0
        try:
            await self._show(part, patch)
            for target in self.targets:
                async with self.app.open(target) as page:
                    if match := await comparer(self.run, self.app, target, page):
                        loss += await loss_of(match.compare)
        except TrueupError:  # it does not compile
            return math.inf
        return loss


async def loss_of(compare: JSHandle) -> float:
    residuals, strays = await compare.evaluate(_MEASURE)
    return float(penalty(np.array(residuals, dtype=np.float64)).sum() + _STRAY * strays)


def _halves(blocks: list[str]) -> list[list[str]]:
    return [blocks[: len(blocks) // 2], blocks[len(blocks) // 2 :]] if len(blocks) > 1 else []
