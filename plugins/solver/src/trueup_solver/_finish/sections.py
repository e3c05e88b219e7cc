"""Undoes layout edits in sections that still do not match, so each section is either fixed or left as it was."""

from collections.abc import Mapping, Set
from functools import reduce

import numpy as np

from trueup_solver._evaluator import Effect, Evaluator, Section
from trueup_solver._patch.patch import Change, changes_of, follows, without
from trueup_solver._search.loss import NOTICED, TRAIT, Residuals, Role, Vector
from trueup_styles.internal import Block

_MOST_LEFT = 0.2
"""A section matches if at most this share of its distances, by weight, is still visibly wrong."""
_FAR = 4
"""A distance whose error is this many times `NOTICED` counts double."""
_HEAVIEST = 3
"""Weights are capped at this. A larger one is there to protect a distance, and says no more about the match."""
_MOST_MISSED = 1 / 3
"""A new declaration is dropped if it leaves more than this share of the distances that it moves visibly wrong."""
_UNPAIRED = 2
"""The weight of a text that only the page or only the design has. Other words in one place count on both sides."""
_BROKEN = 3 * NOTICED
"""A distance that an edit puts this much further out is plainly worse, as when a label takes a second line."""
_NEEDED = 0.3
"""An edit is kept only if it lowers the loss by this much in the sections that match."""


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
    """Undo each new layout declaration that leaves much of what it moves misplaced, as it missed the real cause."""
    residuals = evaluator.residuals
    changes = [
        change
        for change in changes_of(evaluator.patch)
        if not (change.was or follows(evaluator.patch, change) or (change.block, change.name) in required)
    ]
    effects = await evaluator.effects_without(changes)
    is_out = residuals.is_noticed(evaluator.values)
    # A length is not to blame for lines that break elsewhere, but it does get the credit for those that break right.
    weights = residuals.weights * (residuals.is_stated & (residuals.is_linear | ~is_out))
    inexact = []
    for change, (rows, values) in zip(changes, effects, strict=True):
        moved = rows[np.abs(values - evaluator.values[rows]) > residuals.limits[rows]]
        is_of_type = np.any(residuals.kinds[moved] == TRAIT)
        if not is_of_type and weights[moved] @ is_out[moved] > _MOST_MISSED * weights[moved].sum():
            inexact.append(change)
    await evaluator.adopt(reduce(without, inexact, evaluator.patch))


async def drop_pushing_widths(evaluator: Evaluator) -> None:
    """Undo the new `max-width`s that only push things aside, if there are several: the markup lacks their wrapper."""
    changes = [change for change in changes_of(evaluator.patch) if change.name == "max-width" and not change.was]
    pushing = []
    for change, (rows, values) in zip(changes, await evaluator.effects_without(changes), strict=True):
        moves = (values - evaluator.values[rows])[evaluator.residuals.roles[rows] == Role.PLACE]
        if len(moves) and np.ptp(moves) < 1 and abs(moves[0]) > NOTICED:
            pushing.append(change)
    if len(pushing) > 1:
        await evaluator.adopt(reduce(without, pushing, evaluator.patch))


def failing(evaluator: Evaluator) -> set[Section]:
    """The sections that do not match, and have not been given up yet."""
    unpaired = {section: fact.unpaired for section, fact in evaluator.sections.items()}
    return unmatched(evaluator.residuals, evaluator.values, unpaired) - evaluator.left


async def leave_unmatched(evaluator: Evaluator) -> bool:
    """Give up on sections that do not match, and undo the edits that serve only them. Returns whether any is new."""
    if not (new := failing(evaluator)):
        return False
    evaluator.leave(new)
    # Undo them together, as two edits that cancel out would each look needed. Repeat, as text may then lack room.
    while idle := await _idle_edits(evaluator):
        await evaluator.adopt(reduce(without, idle, evaluator.patch))
    return True


async def _idle_edits(evaluator: Evaluator) -> list[Change]:
    changes = [change for change in changes_of(evaluator.patch) if not follows(evaluator.patch, change)]
    effects = await evaluator.effects_without(changes)
    return [change for change, effect in zip(changes, effects, strict=True) if _is_idle(evaluator, change, effect)]


def _is_idle(evaluator: Evaluator, change: Change, effect: Effect) -> bool:
    """Whether the edit can go. One of paint or typography stays even in an unmatched section, unless it is doubtful."""
    residuals, rows, in_left = evaluator.residuals, effect.rows, evaluator.in_left_sections
    is_moved = in_left[rows] & (residuals.kinds[rows] != TRAIT)
    worsening = residuals.excess(evaluator.values[rows], rows) - residuals.excess(effect.values, rows)
    breaks_layout = np.any(is_moved & (worsening > _BROKEN))
    # A compressed picture is often misread where the page is far from it.
    is_guess = not (change.was or evaluator.is_exact) and np.any(in_left[rows])
    if breaks_layout or is_guess:
        return evaluator.gain(effect, residuals.only(residuals.is_stated & ~in_left)) > -_NEEDED
    return bool(is_moved.any()) and evaluator.gain(effect, residuals.only(residuals.is_stated)) > -_NEEDED
