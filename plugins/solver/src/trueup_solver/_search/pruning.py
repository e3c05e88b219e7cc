"""Drops each edit that the pages can do without."""

from collections.abc import Set

import numpy as np

from trueup_solver._evaluator import Effect, Evaluator
from trueup_solver._patch.patch import Change, Costs, Patch, changes_of, follows, without
from trueup_solver._search.loss import TRAIT, Residuals, Role
from trueup_styles.internal import Block

_ADDS_UP = 2
"""An edit that closes no difference stays only if it gains this much, as where many small errors add up."""


async def prune(
    evaluator: Evaluator,
    costs: Costs,
    residuals: Residuals,
    required: Set[tuple[Block, str]],
    since: Patch | None = None,
) -> None:
    """Undo each edit that gains less than it costs. With `since`, only edits that are not in that patch are judged."""
    known = set(changes_of(since or {}))
    changes = [
        change
        for change in changes_of(evaluator.patch)
        if change not in known and (change.block, change.name) not in required and not follows(evaluator.patch, change)
    ]
    while changes:
        effects = await evaluator.effects_without(changes)
        gains = [_gain(evaluator, costs, residuals, *pair) for pair in zip(changes, effects, strict=True)]
        # Two edits may each make the other look needless, so those that overlap are judged again after the first goes.
        patch, touched, doubtful = evaluator.patch, np.zeros(len(evaluator.values), bool), []
        for number in sorted((n for n, gain in enumerate(gains) if gain > 0), key=lambda n: -gains[n]):
            rows = effects[number].rows
            if touched[rows].any() or (
                not len(rows)
                and any(
                    change.name.partition("-")[0] == changes[number].name.partition("-")[0]
                    for change in set(changes_of(evaluator.patch)) - set(changes_of(patch))
                )
            ):
                doubtful.append(changes[number])
            else:
                patch, touched[rows] = without(patch, changes[number]), True
        if patch is not evaluator.patch:
            await evaluator.adopt(patch)
        changes = doubtful


def _gain(evaluator: Evaluator, costs: Costs, residuals: Residuals, change: Change, effect: Effect) -> float:
    """What is gained by undoing `change`: its cost, less the rise in the loss."""
    rows, gain = effect.rows, evaluator.gain(effect, residuals)
    was_off, is_off = residuals.is_off(effect.values, rows), residuals.is_off(evaluator.values[rows], rows)
    is_nearer = np.abs(effect.values) - np.abs(evaluator.values[rows]) > 0.25
    is_protected = residuals.roles == Role.PROTECTED
    # The design states its typography outright. If matching that hurts the layout, something else is to blame.
    if (was_off & ~is_off & (residuals.kinds[rows] == TRAIT)).any() and not (
        is_off & ~was_off & (residuals.kinds[rows] == TRAIT)
    ).any():
        gain = min(gain, evaluator.gain(effect, residuals.only((residuals.kinds == TRAIT) | is_protected)))
    saving = costs.of(evaluator.patch) - costs.of(without(evaluator.patch, change))
    return gain + (saving if (was_off & is_nearer).any() else max(saving, _ADDS_UP))
