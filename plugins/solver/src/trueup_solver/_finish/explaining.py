"""Says of each edit which differences it closes."""

import os
from collections.abc import Mapping
from pathlib import Path

import numpy as np

from trueup import Edit
from trueup_solver._evaluator import Evaluator
from trueup_solver._patch.patch import Change, changes_of
from trueup_styles.internal import Block

_NEARER = 0.25
"""Tolerances. An edit that brings a residual this much nearer to zero has a part in it."""


async def explained(
    evaluator: Evaluator, required: Mapping[tuple[Block, str], str], folder: Path
) -> dict[Change, Edit]:
    """Describes each edit. To learn which differences it fixes, it is undone alone and the pages are measured."""
    changes, residuals = changes_of(evaluator.patch), evaluator.residuals
    closed = []
    for effect in await evaluator.effects_without(changes):
        rows = effect.rows
        falls = residuals.losses(effect.values, rows) - residuals.losses(evaluator.values[rows], rows)
        is_nearer = np.abs(effect.values) - np.abs(evaluator.values[rows]) > _NEARER
        is_shown = residuals.is_off(effect.values, rows) & is_nearer
        choices = (is_shown & residuals.is_stated[rows] & (residuals.freedoms[rows] < 1), is_shown, falls > 0)
        kept = next((choice for choice in choices if choice.any()), is_shown)
        closed.append(rows[kept][np.argsort(-falls[kept], kind="stable")].tolist())
    names = await evaluator.names({row for rows in closed for row in rows})
    edits = {}
    for change, rows in zip(changes, closed, strict=True):
        targets: dict[str, dict[str, None]] = {}
        for row in rows:
            targets.setdefault(names[row], {})[evaluator.pages[residuals.pages[row]].target.name] = None
        closes = [f"[{', '.join(own)}] {name}" for name, own in targets.items()]
        reason = required.get((change.block, change.name))
        edits[change] = _edit(change, (*closes, *([reason] if reason else [])), folder)
    return edits


def _edit(change: Change, closes: tuple[str, ...], folder: Path) -> Edit:
    block, was, now = change
    origin = was.origin if was else None
    file = Path(os.path.relpath((origin and origin.file) or block.file, folder.resolve()))
    return Edit(
        source=f"{file.as_posix()}:{(origin and origin.line) or block.line}",
        selector=" ".join([*block.conditions, block.label or block.selector]).strip(),
        property=(origin and origin.spelled) or change.name,
        was=was.value if was else None,
        now=now.value if now else None,
        closes=closes,
    )
