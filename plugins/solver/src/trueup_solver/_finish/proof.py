"""Writes a patch, and checks it on the reloaded app. A compiler or a plugin's writer may not give what was tried."""

import math
from collections.abc import Mapping, Sequence
from pathlib import Path

from attrs import frozen
from playwright.async_api import JSHandle

from trueup import Run, Target, TrueupError
from trueup_match.internal import comparer
from trueup_solver._patch.patch import Patch
from trueup_solver._writing import write_and_reload
from trueup_styles.internal import Block, Stylesheet, rewritten
from trueup_web.internal import WebApp

_MAX_RELOADS = 8


@frozen
class Proof:
    run: Run
    app: WebApp
    targets: Sequence[Target]
    sheets: Mapping[Path, Stylesheet]

    async def write(self, patch: Patch, before: float, after: float) -> Patch:
        """Write the patch, or only its helpful blocks if it gains under half of what was predicted. Returns those."""
        if not self._is_needed(patch) or (whole := await self._loss_with(patch, patch)) <= (before + after) / 2:
            await self.show(patch, patch)
            return patch
        kept: Patch = {}
        least, waiting = before, _halves(sorted(patch, key=lambda block: block.id))
        for _ in range(_MAX_RELOADS):
            if not waiting:
                break
            blocks = waiting.pop(0)
            tried = {**kept, **{block: patch[block] for block in blocks}}
            if (loss := await self._loss_with(tried, patch)) < least:
                kept, least = tried, loss
            else:
                waiting += _halves(blocks)
        await self.show(best := patch if whole <= least else kept, patch)
        return best

    async def show(self, part: Patch, patch: Patch) -> None:
        """Write that part of the patch, and take the rest back."""
        sources = {sheet.file: sheet.source for sheet in self.sheets.values()}
        contents = {file: sources[file].encode(sources[file].text) for file in rewritten(self.sheets.values(), patch)}
        contents |= rewritten(self.sheets.values(), part)
        await write_and_reload(self.app, self.targets[0], contents)

    def _is_needed(self, patch: Patch) -> bool:
        """Whether the patch needs checking after a reload. Plain CSS does not: it is written just as it was tried."""
        keys = {block.id.rpartition("#")[0] for block in patch}
        edited = (sheet for key, sheet in self.sheets.items() if str(key) in keys)
        return any(sheet.rewrite or sheet.stretch.writer.write is not str for sheet in edited)

    async def _loss_with(self, part: Patch, patch: Patch) -> float:
        loss = 0.0
        try:
            await self.show(part, patch)
            for target in self.targets:
                async with self.app.open(target) as page:
                    if match := await comparer(self.run, self.app, target, page):
                        loss += await loss_of(match.handle)
        except TrueupError:  # it does not compile
            return math.inf
        return loss


async def loss_of(comparer: JSHandle) -> float:
    """The page's total misfit with its design, which does not depend on how the two were paired before."""
    return float(await comparer.evaluate("comparer => comparer.compare().misfit()"))


def _halves(blocks: list[Block]) -> list[list[Block]]:
    return [blocks[: len(blocks) // 2], blocks[len(blocks) // 2 :]] if len(blocks) > 1 else []
