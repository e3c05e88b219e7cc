"""A section's layout is brought to match, or left as it was."""

from collections.abc import Mapping, Set
from functools import reduce

import numpy as np

from trueup_solver._evaluator import Effect, Evaluator, Section
from trueup_solver._patch.patch import Change, changes_of, follows, without
from trueup_solver._search.loss import NOTICED, TRAIT, Residuals, Vector
from trueup_styles.internal import Block

_MOST_LEFT = 0.2
"""The share of a section's distances, by weight, that may still be visibly out in one that matches."""
_FAR = 4
"""A distance that is out by so many times what is noticed counts double."""
_HEAVIEST = 3
"""What weighs more does so to be kept, and says no more of a section."""
_MOST_MISSED = 1 / 3
"""The share of the distances that one new declaration moves, which it may leave visibly out."""
_UNPAIRED = 4
"""What a text that only one side has counts for: its four edges."""
_BROKEN = 3 * NOTICED
"""A distance that an edit puts this much further out is plainly worse, as when a label takes a second line."""
_NEEDED = 0.3
"""What an edit must gain in the sections that match, to stay."""


def unmatched(residuals: Residuals, values: Vector, unpaired: Mapping[Section, int]) -> set[Section]:
    """The sections that are too far from their design to be called a match."""
    is_distance = residuals.is_stated & (residuals.kinds != TRAIT)
    weights, found = np.minimum(residuals.weights, _HEAVIEST), set()
    lacks = weights * residuals.is_noticed(values) * np.where(residuals.excess(values) > _FAR * NOTICED, 2, 1)
    for (page, number), count in unpaired.items():
        own = is_distance & (residuals.pages == page) & (residuals.sections == number)
        if lacks[own].sum() + _UNPAIRED * count > _MOST_LEFT * (weights[own].sum() + _UNPAIRED * count):
            found.add((page, number))
    return found


async def drop_inexact(evaluator: Evaluator, required: Set[tuple[Block, str]]) -> None:
    """Take back each new declaration of layout that leaves much of what it moves out of place. It is not the cause."""
    residuals = evaluator.residuals
    changes = [
        change
        for change in changes_of(evaluator.patch)
        if not (change.was or follows(evaluator.patch, change) or (change.block, change.name) in required)
    ]
    effects = await evaluator.effects_without(changes)
    weights, is_out = (
        residuals.weights * (residuals.is_stated & residuals.is_linear),
        residuals.is_noticed(evaluator.values),
    )
    inexact = []
    for change, (rows, values) in zip(changes, effects, strict=True):
        moved = rows[np.abs(values - evaluator.values[rows]) > residuals.limits[rows]]
        is_of_type = np.any(residuals.kinds[moved] == TRAIT)
        if not is_of_type and weights[moved] @ is_out[moved] > _MOST_MISSED * weights[moved].sum():
            inexact.append(change)
    await evaluator.adopt(reduce(without, inexact, evaluator.patch))


async def leave_unmatched(evaluator: Evaluator) -> bool:
    """Take back the edits that serve only such sections. Returns whether there was a new one."""
    unpaired = {section: fact.unpaired for section, fact in evaluator.sections.items()}
    if not (new := unmatched(evaluator.residuals, evaluator.values, unpaired) - evaluator.left):
        return False
    evaluator.leave(new)
    # All at once: two that make up for each other would each look needed. Then type may have lost the room that it had.
    while idle := await _idle_edits(evaluator):
        await evaluator.adopt(reduce(without, idle, evaluator.patch))
    return True


async def _idle_edits(evaluator: Evaluator) -> list[Change]:
    changes = [change for change in changes_of(evaluator.patch) if not follows(evaluator.patch, change)]
    effects = await evaluator.effects_without(changes)
    return [change for change, effect in zip(changes, effects, strict=True) if _is_idle(evaluator, change, effect)]


def _is_idle(evaluator: Evaluator, change: Change, effect: Effect) -> bool:
    """An edit of paint or type stays in a section that is left, unless there is a reason to doubt it."""
    residuals, rows, in_left = evaluator.residuals, effect.rows, evaluator.in_left_sections
    is_moved = in_left[rows] & (residuals.kinds[rows] != TRAIT)
    worsening = residuals.excess(evaluator.values[rows], rows) - residuals.excess(effect.values, rows)
    breaks_layout = np.any(is_moved & (worsening > _BROKEN))
    # A compressed picture is often misread where the page is far from it.
    is_guess = not (change.was or evaluator.is_exact) and np.any(in_left[rows])
    if breaks_layout or is_guess:
        return evaluator.gain(effect, residuals.only(residuals.is_stated & ~in_left)) > -_NEEDED
    return bool(is_moved.any()) and evaluator.gain(effect, residuals.only(residuals.is_stated)) > -_NEEDED
