"""A section's layout is brought to match, or left as it was."""

from collections.abc import Mapping
from functools import reduce

import numpy as np

from trueup_solver._evaluator import Evaluator, Section, Trial
from trueup_solver._patch.patch import changes_of, follows, without
from trueup_solver._search.loss import TRAIT, Residuals, Vector

_MOST_LEFT = 0.2
"""The share of a section's distances, by weight, that may still be visibly out in one that matches."""
_UNPAIRED = 2
"""What a thing that only one side has counts for: its place, across and down."""
_NEEDED = 0.3
"""What an edit must gain in the sections that match, to stay."""


def unmatched(residuals: Residuals, values: Vector, unpaired: Mapping[Section, int]) -> set[Section]:
    """The sections that are too far from their design to be called a match."""
    is_distance = residuals.is_stated & (residuals.kinds != TRAIT)
    is_out, found = residuals.is_noticed(values), set()
    for (page, number), count in unpaired.items():
        own = is_distance & (residuals.pages == page) & (residuals.sections == number)
        left, whole = (residuals.weights[rows].sum() + _UNPAIRED * count for rows in (own & is_out, own))
        if left > _MOST_LEFT * whole:
            found.add((page, number))
    return found


async def leave_unmatched(evaluator: Evaluator) -> bool:
    """Take back the edits that serve only such sections. Returns whether there was a new one."""
    unpaired = {section: fact.unpaired for section, fact in evaluator.sections.items()}
    if not (new := unmatched(evaluator.residuals, evaluator.values, unpaired) - evaluator.left):
        return False
    evaluator.leave(new)
    changes = [change for change in changes_of(evaluator.patch) if not follows(evaluator.patch, change)]
    effects = await evaluator.effects([Trial(without(evaluator.patch, change)) for change in changes])
    stated, is_left = evaluator.residuals.only(evaluator.residuals.is_stated), evaluator.is_left
    # All at once: two that make up for each other would each look needed.
    idle = [
        change
        for change, effect in zip(changes, effects, strict=True)
        if np.any(is_left[effect.rows]) and evaluator.gain(effect, stated) > -_NEEDED
    ]
    await evaluator.adopt(reduce(without, idle, evaluator.patch))
    return True
