"""Ways out of a dead end. Two faults on one gap hide each other, and a wrong edit can hide the right one."""

from collections.abc import Sequence

import numpy as np
from attrs import frozen

from trueup_solver._edits import Move, Spot
from trueup_solver._lab import Lab, Trial

_MOST_PUSHES = 6
_DOUBTFUL = 0.5
"""An edit that costs more may be making up for some other."""


@frozen
class Shake:
    """A move that loses at first."""

    move: Move
    held: frozenset[Spot] = frozenset()
    """What may not change while the rest settles."""


async def shakes(lab: Lab, last: Sequence[Trial]) -> list[Shake]:
    """The likeliest is first. `last` is what was tried on the patch as it is."""
    spots = sorted(lab.patch, key=lambda spot: (-lab.patch[spot].cost, spot))
    await lab.learn(Move(undone=(spot,)) for spot in spots)
    undoings = {spot: lab.trial(Move(undone=(spot,))) for spot in spots}
    doubtful = [spot for spot in spots if lab.patch[spot].cost > _DOUBTFUL]
    loose = [spot for spot in spots if not undoings[spot].opens_trait]
    involved = [spot for spot in loose if lab.touches_fault(undoings[spot].effect)]

    def with_neighbours(spot: Spot) -> tuple[Spot, ...]:
        """An edit that does far more than it is not likely to be part of the same mistake."""
        where = undoings[spot].effect.where
        near = (other for other in loose if np.isin(undoings[other].effect.where, where).any())
        return tuple(
            sorted({spot, *(other for other in near if len(undoings[other].effect.where) <= 8 * len(where) + 16)})
        )

    suspects = list(dict.fromkeys([*doubtful, *involved]))
    found = [Shake(Move(undone=tuple(sorted(suspects))))] if suspects else []
    for spot in suspects:
        group = with_neighbours(spot)
        is_implicated = lab.open and (spot in loose or lab.touches_fault(undoings[spot].effect))
        if is_implicated or (spot in loose and len(group) > 1):
            found += [Shake(Move(undone=group), frozenset(held)) for held in ([spot], group)]
    pushes: dict[Spot, Move] = {}
    for trial in sorted(last if lab.open else (), key=lambda trial: trial.cost - trial.closed / 20):
        if trial.closed and not trial.opens_trait:
            pushes.setdefault(trial.move.spots[0], trial.move)
    return [*found, *(Shake(move, frozenset([spot])) for spot, move in list(pushes.items())[:_MOST_PUSHES])]
