"""The loss that the solver minimises over all targets. A residual is one measured difference from a design."""

from enum import IntEnum
from typing import Any, Self

import numpy as np
from attrs import evolve, frozen
from numpy.typing import NDArray

Vector = NDArray[np.float64]
Indices = NDArray[np.intp]
Mask = NDArray[np.bool_]

ACROSS, DOWN, TRAIT = range(3)
TOLERANCE = 0.75
"""Pixels. It is the unit of a distance's residual, as in traits.js of the match plugin."""
NOTICED = 4 / TOLERANCE
"""The smallest error in a distance that is seen without laying one page over the other, in tolerances."""
_NOISE = 0.03
"""Tolerances. The browser lays out in 64ths of a pixel."""
_VANISHED = 999
"""Tolerances. A residual above this means that an element is not shown, and is not a distance."""
_PROTECTION = 2
"""How many times more it costs to spoil a distance than it gains to close one."""


class Role(IntEnum):
    """How the design constrains a residual. rows.js has the same numbers."""

    STATED = 0
    GUIDE = 1
    """A distance that helps the search, though one of its ends is invisible."""
    PLACE = 2
    """A position measured from the side of the page, and so the sum of other distances."""
    HELD = 3
    """The design says nothing about it, so it must stay as it was before any edit."""
    PROTECTED = 4
    """Nothing is gained by closing it, but it may get no worse than it was before any edit."""


@frozen(eq=False)
class Residuals:
    """What each residual of the open pages is, and what it counts for."""

    kinds: Vector
    weights: Vector
    freedoms: Vector
    """How far each may be from zero at no cost at all."""
    is_linear: Mask
    """Whether a length may be chosen to close it."""
    roles: Vector
    limits: Vector
    """How far past its freedom each may be before it counts as a difference."""
    sections: Indices
    pages: Indices
    centres: Vector
    """What the browser measures where the residual is zero."""

    @classmethod
    def of(cls, pages: list[list[list[float]]]) -> Self:
        table = np.array([row for page in pages for row in page], float).reshape(-1, 7).T
        kinds, weights, freedoms, linear, roles, limits, sections = table
        numbers = np.repeat(np.arange(len(pages)), list(map(len, pages)))
        return cls(kinds, weights, freedoms, linear > 0, roles, limits, sections.astype(np.intp), numbers, 0 * kinds)

    @property
    def is_stated(self) -> Mask:
        return np.asarray(self.roles == Role.STATED)

    def anchored(self, origins: Vector, protected: Mask) -> Self:
        """A copy in which the `protected` rows may get no worse than `origins`, their values before any edit."""
        origins = np.where(origins > _VANISHED + self.freedoms, 0, origins)
        protected = protected & (self.roles != Role.HELD) & (self.roles != Role.PROTECTED)
        roles = np.where(protected, Role.PROTECTED, self.roles)
        low, high = np.minimum(origins, -self.freedoms), np.maximum(origins, self.freedoms)
        is_bounded, weights = roles == Role.PROTECTED, np.where(protected, _PROTECTION, 1) * self.weights
        return evolve(
            self,
            roles=roles,
            # A place moves with every word before it, so only the distances that add up to it are protected.
            weights=np.where(protected & (self.roles == Role.PLACE), 0, weights),
            centres=np.where(is_bounded, (low + high) / 2, np.where(roles == Role.HELD, origins, 0)),
            freedoms=np.where(is_bounded, (high - low) / 2 + NOTICED * protected, self.freedoms),
        )

    def weighted(self, across: float, down: float, traits: float) -> Self:
        return evolve(self, weights=self.weights * np.array([across, down, traits])[self.kinds.astype(int)])

    def only(self, rows: Mask) -> Self:
        return evolve(self, weights=self.weights * rows)

    def excess(self, values: Vector, rows: Indices | slice = slice(None)) -> Vector:
        return np.maximum(np.abs(values) - self.freedoms[rows] - _NOISE, 0)

    def is_off(self, values: Vector, rows: Indices | slice = slice(None)) -> Mask:
        return self.excess(values, rows) + _NOISE > self.limits[rows]

    def is_noticed(self, values: Vector) -> Mask:
        return np.asarray(self.excess(values) > np.maximum(self.limits, NOTICED))

    def losses(self, values: Vector, rows: Indices | slice = slice(None)) -> Vector:
        return np.asarray(self.weights[rows] * loss_curve(self.excess(values, rows), self.limits[rows]))

    def rough_losses(self, values: Vector, rows: Indices) -> Vector:
        """Like `losses`, but in single precision, for many values of each row at once."""
        excess = np.abs(values.astype(np.float32))
        excess -= (self.freedoms[rows] + _NOISE).astype(np.float32)
        curve = loss_curve(np.maximum(excess, 0, out=excess), self.limits[rows].astype(np.float32))
        return np.asarray(curve * self.weights[rows].astype(np.float32))


def loss_curve(excess: NDArray[Any], limits: NDArray[Any]) -> NDArray[Any]:
    """A step at the limit, so that to close one difference beats halving two. Past it, nearer is still better."""
    share = excess / limits
    fourth = np.square(np.square(share))
    tail = np.log(np.maximum(excess - limits, 0) * 0.25 + 1)
    return np.asarray(0.1 * np.minimum(share, 1) + 0.6 * fourth / (fourth + 1) + 0.42 * tail)
