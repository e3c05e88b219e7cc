"""Sparse regression: which few columns, with which values, bring the residuals nearest to zero.

Layout is nearly linear in its lengths, so one trial says what any value of a candidate would do. The choice among
thousands of them, and of their values together, then needs no browser.
"""

from collections.abc import Sequence

import numpy as np
from attrs import frozen

from trueup_solver._search.loss import Indices, Mask, Residuals, Vector

_VOTES = (0.08, 0.3, 0.5, 0.7, 0.92)
"""Each residual that is off votes for the value that would close it. These quantiles of the votes are tried."""
_MIN_GAIN = 0.01
_REWEIGHTINGS = 3
_MAX_SWAPS = 3
"""The most columns that may replace one that is removed."""
_MAX_FORCED = 20
_MAX_CHOSEN = 300
_STALE = 0.25
"""Tolerances. A column is scored again once one of its residuals has moved this far."""
_MARGIN = 4
"""Tolerances. A residual that is free to lie in a range is aimed this far inside it."""


@frozen(kw_only=True, eq=False)
class Column:
    rows: Indices
    offsets: Vector
    """What choosing it does to those residuals, before its value moves."""
    slopes: Vector
    low: float = 0
    high: float = 0
    """How far its value may move."""
    cost: float
    keys: frozenset[object] = frozenset()
    """Two columns that share a key cannot both be chosen."""
    original: tuple[float, float] | None = None
    """The move that restores the source's value, and its own cost, since it undoes an earlier edit."""
    is_given: bool = False
    """Whether it is a length that the patch has already. It is chosen from the start, and so moves with the rest."""


class SparseFit:
    def __init__(self, columns: Sequence[Column], residuals: Residuals, values: Vector) -> None:
        self._columns = columns
        self._residuals = residuals
        self.values = values.copy()
        self.moves: dict[int, float] = {}
        """How far the value of each chosen column moves, by the column's number."""
        sizes = np.array([len(column.rows) for column in columns])
        self._owners = np.repeat(np.arange(len(columns)), sizes)
        self._rows, self._offsets, self._slopes = (
            np.concatenate([getattr(column, name) for column in columns]) for name in ("rows", "offsets", "slopes")
        )
        self._lows, self._highs, self._costs = (
            np.array([getattr(column, name) for column in columns]) for name in ("low", "high", "cost")
        )
        self._originals = np.array([column.original or (0, np.inf) for column in columns])
        self._by_key: dict[object, list[int]] = {}
        for number, column in enumerate(columns):
            for key in column.keys:
                self._by_key.setdefault(key, []).append(number)
        self._gains, self._best = np.zeros(len(columns)), np.zeros(len(columns))
        self._scored_for = np.full(len(values), np.inf)

    def solve(self) -> dict[int, float]:
        """Choose columns greedily. Then try dropping each chosen one, and adding some that did not pay at first."""
        for number, column in enumerate(self._columns):
            if column.is_given and not any(rival in self.moves for rival in self._rivals(number)):
                self.moves[number] = 0.0
        self._grow()
        self._shrink()
        for _ in range(2):
            start = self._total()
            for number in sorted(self.moves, key=lambda number: -self._costs[number]):
                self._attempt(remove=number)
            for number in (*np.flatnonzero(self._costs < 0).tolist(), *self._near_misses()):
                self._attempt(add=number)
            if self._total() > start - 0.3:
                break
        return self.moves

    def choose_all(self) -> None:
        """Choose every column and fit the values: each alone, which can jump to another minimum, and then together."""
        self.moves = dict.fromkeys(range(len(self._columns)), 0.0)
        for _ in range(len(self._columns)):
            self._score()
            if (gains := self._gains + self._costs)[number := int(gains.argmax())] < 0.1:
                break
            self.set(
                number, float(np.clip(self.moves[number] + self._best[number], self._lows[number], self._highs[number]))
            )
        self.refit(list(self.moves))

    def loss_with(self, number: int, move: float) -> float:
        """The loss over a chosen column's rows, if its value moved by `move`."""
        column = self._columns[number]
        values = self.values[column.rows] + (move - self.moves[number]) * column.slopes
        return float(self._residuals.losses(values, column.rows).sum())

    def set(self, number: int, move: float | None) -> None:
        column = self._columns[number]
        if number in self.moves:
            self.values[column.rows] -= column.offsets + self.moves.pop(number) * column.slopes
        if move is not None:
            self.moves[number] = move
            self.values[column.rows] += column.offsets + move * column.slopes

    def refit(self, numbers: Sequence[int]) -> None:
        """Fit the values of these chosen columns together, by reweighted least squares. Outliers count for little."""
        free = [
            number for number in numbers if self._highs[number] > self._lows[number] and not self._is_original(number)
        ]
        if not free:
            return
        residuals, rows = self._residuals, np.unique(np.concatenate([self._columns[number].rows for number in free]))
        matrix = np.zeros((len(rows), len(free)))
        for place, number in enumerate(free):
            matrix[np.searchsorted(rows, self._columns[number].rows), place] = self._columns[number].slopes
        start = moves = np.array([self.moves[number] for number in free])
        values, best = self.values[rows], (float(residuals.losses(self.values[rows], rows).sum()), start)
        for _ in range(_REWEIGHTINGS):
            errors = values - self._aims(values, rows)
            weights = residuals.weights[rows] / (residuals.limits[rows] ** 2 + errors**2)
            weights *= np.where((residuals.freedoms[rows] > 0) & (errors == 0), 1e-3, 1)
            normal = (matrix.T * weights) @ matrix
            step = np.linalg.solve(normal + np.diag(1e-3 * normal.diagonal() + 1e-9), -(matrix.T * weights) @ errors)
            moves = np.clip(moves + step, self._lows[free], self._highs[free])
            values = self.values[rows] + matrix @ (moves - start)
            best = min(best, (float(residuals.losses(values, rows).sum()), moves), key=lambda fit: fit[0])
        self.values[rows] += matrix @ (best[1] - start)
        self.moves |= dict(zip(free, best[1].tolist(), strict=True))

    def _is_original(self, number: int) -> bool:
        return self._columns[number].original is not None and self.moves[number] == self._originals[number, 0]

    def _cost(self, number: int) -> float:
        return float(self._originals[number, 1] if self._is_original(number) else self._costs[number])

    def _total(self) -> float:
        return float(self._residuals.losses(self.values).sum()) + sum(map(self._cost, self.moves))

    def _aims(self, values: Vector, rows: Indices) -> Vector:
        reach = np.maximum(self._residuals.freedoms[rows] - _MARGIN, 0)
        return np.clip(values, -reach, reach)

    def _neighbours(self, number: int) -> list[int]:
        """The chosen columns that share a row with it."""
        touched = np.zeros(len(self.values), bool)
        touched[self._columns[number].rows] = True
        return [other for other in self.moves if touched[self._columns[other].rows].any()]

    def _rivals(self, number: int) -> list[int]:
        return [rival for key in self._columns[number].keys for rival in self._by_key[key] if rival != number]

    def _is_free(self) -> Mask:
        """Which columns can still be chosen. One that is in the patch already excludes no rival until it moves."""
        is_free = np.ones(len(self._columns), bool)
        for number, move in self.moves.items():
            if not self._columns[number].is_given:
                is_free[number] = False
            for key in self._columns[number].keys if abs(move) > 1e-6 or not self._columns[number].is_given else ():
                is_free[[rival for rival in self._by_key[key] if rival != number]] = False
        return is_free

    def _choose(self, number: int) -> None:
        """Choose a column with its best move, and refit the chosen columns that share rows with it."""
        for rival in sorted(self.moves.keys() & self._rivals(number)):
            self.set(rival, None)
        move = self.moves.get(number, 0) + self._best[number]
        self.set(number, float(np.clip(move, self._lows[number], self._highs[number])))
        self.refit(self._neighbours(number))

    def _grow(self, most: int = _MAX_CHOSEN, barred: int | None = None) -> list[int]:
        added: list[int] = []
        while len(added) < most:
            self._score()
            gains = np.where(self._is_free(), self._gains, -np.inf)
            gains[[*added, *([] if barred is None else [barred])]] = -np.inf
            if gains[number := int(gains.argmax())] < _MIN_GAIN:
                break
            self._choose(number)
            added.append(number)
        return added

    def _shrink(self, numbers: Sequence[int] | None = None) -> None:
        """Drop each chosen column whose work the others can take over."""
        for number in sorted(self.moves if numbers is None else numbers, key=lambda number: -self._costs[number]):
            if number in self.moves and not self._columns[number].is_given:
                state, before = self._state(), self._total()
                self.set(number, None)
                self.refit(self._neighbours(number))
                if self._total() > before:
                    self.moves, self.values = state

    def _attempt(self, *, remove: int | None = None, add: int | None = None) -> None:
        self._score()
        state, before = self._state(), self._total()
        scores = self._gains.copy(), self._best.copy(), self._scored_for.copy()
        if remove is not None and remove in self.moves and not self._columns[remove].is_given:
            self.set(remove, None)
            added = self._grow(_MAX_SWAPS, remove)
        elif add is not None and add not in self.moves:
            self._choose(add)
            added = [add, *self._grow(_MAX_SWAPS)]
        else:
            return
        if added and self._total() < before + 1.5:
            near = dict.fromkeys(
                neighbour for number in added for neighbour in self._neighbours(number) if neighbour not in added
            )
            self._shrink(sorted(near, key=lambda neighbour: len(self._columns[neighbour].rows))[:6])
        if self._total() > before - _MIN_GAIN:
            self.moves, self.values = state
            self._gains, self._best, self._scored_for = scores

    def _state(self) -> tuple[dict[int, float], Vector]:
        return dict(self.moves), self.values.copy()

    def _near_misses(self) -> list[int]:
        """The columns that would fix the most differences, and were passed over only because they cause others."""
        self._score()
        before = self.values[self._rows]
        after = before + self._offsets + self._best[self._owners] * self._slopes
        closes = self._residuals.is_off(before, self._rows) & ~self._residuals.is_off(after, self._rows)
        closed = np.bincount(self._owners, closes * self._residuals.weights[self._rows], len(self._columns))
        merits = np.where(self._is_free(), closed - self._costs + 0.1 * np.minimum(self._gains, 0), 0)
        return [int(number) for number in np.argsort(-merits, kind="stable")[:_MAX_FORCED] if merits[number] > 0]

    def _score(self) -> None:
        """The best move of each column and its gain, for those whose residuals have changed since the last time."""
        is_stale = np.zeros(len(self._columns), bool)
        has_moved = np.abs(self.values - self._scored_for) > _STALE
        is_stale[self._owners[has_moved[self._rows]]] = True
        self._scored_for[has_moved] = self.values[has_moved]
        if not len(stale := np.flatnonzero(is_stale)):
            return
        entries = np.flatnonzero(is_stale[self._owners])
        owners, rows, slopes = (
            (np.cumsum(is_stale) - 1)[self._owners[entries]],
            self._rows[entries],
            self._slopes[entries],
        )
        starts = self.values[rows] + self._offsets[entries]
        moves = np.clip(self._votes(owners, rows, slopes, starts, len(stale)), self._lows[stale], self._highs[stale])
        moves = np.vstack([moves, self._originals[stale, 0]])
        costs = np.vstack([np.tile(self._costs[stale], (len(_VOTES), 1)), self._originals[stale, 1]])
        firsts = np.searchsorted(owners, np.arange(len(stale)))
        after = np.add.reduceat(self._residuals.rough_losses(starts + moves[:, owners] * slopes, rows), firsts, axis=1)
        gains = np.add.reduceat(self._residuals.losses(self.values)[rows], firsts) - after - costs
        best = gains.argmax(axis=0), np.arange(len(stale))
        self._gains[stale], self._best[stale] = gains[best], moves[best]

    def _votes(self, owners: Indices, rows: Indices, slopes: Vector, starts: Vector, count: int) -> Vector:
        voters = np.flatnonzero(
            (slopes != 0) & (self._residuals.excess(starts, rows) > 0.15 * self._residuals.limits[rows])
        )
        if not len(voters):
            return np.zeros((len(_VOTES), count))
        votes = (self._aims(starts[voters], rows[voters]) - starts[voters]) / slopes[voters]
        order = np.argsort(owners[voters] + np.arctan(votes / 50) / 4)
        voters, votes = voters[order], votes[order]
        weights = (
            self._residuals.weights[rows[voters]]
            * np.where(self._residuals.is_off(starts[voters], rows[voters]), 1, 0.1)
            + 1e-6
        )
        totals = np.bincount(owners[voters], weights, count)
        marks = np.cumsum(totals) - totals + np.outer(_VOTES, totals)
        return np.asarray(votes[np.minimum(np.searchsorted(np.cumsum(weights), marks), len(votes) - 1)] * (totals > 0))
