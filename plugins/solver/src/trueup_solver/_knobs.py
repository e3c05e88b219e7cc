"""A number in the CSS, and the search for its best value."""

import math
from collections.abc import Iterator, Mapping

import numpy as np
from attrs import frozen

from trueup_solver._edits import Edit, Move, Spot
from trueup_solver._habits import CHANGE, Habits
from trueup_solver._lab import Effect, Lab
from trueup_solver._loss import Indices, Vector, penalty
from trueup_solver._tokens import names_in, numbers_in, split_number, variables_in
from trueup_web.internal import Block

_GUESSES = 2
_REFINEMENTS = 3
_MOST_VOTES = 40
_OFF_SCALE = 0.12
_KINKED = ("margin", "max", "min", "--", "border", "height")
_SIGNED = ("margin", "letter", "word", "top", "left", "right", "bottom", "inset", "trans", "text-indent")


@frozen(kw_only=True)
class Knob:
    spot: Spot
    number: float
    """Where it starts."""
    unit: str
    pixels: float
    """In one unit."""
    cost: float
    written: str = ""
    """What the source has at the spot."""
    is_neutral: bool = True
    """Whether the page is now as it would be with the starting number."""
    bare_zero: bool = True
    deletion: Move | None = None
    """Of its declaration, which is neater than a zero if it does the same."""


def knobs_in(block: Block, index: int, habits: Habits, variables: Mapping[str, str]) -> Iterator[Knob]:
    """The lengths of a declaration, those that it reads from variables too."""
    declaration = block.declarations[index]
    name, value = declaration.name, declaration.value
    may_be_bare = name.startswith(("--", "line-height", "flex")) or name == "font"
    for token in (*numbers_in(value), *variables_in(value)):
        variable = next(iter(names_in(token.text)), None)
        if not (length := split_number(variables.get(variable, "") if variable else token.text)):
            continue
        number, unit = length
        in_sum = value.count("(", 0, token.start) > value.count(")", 0, token.start)
        if not unit and (in_sum or number >= 100 or (number and not may_be_bare)):
            continue
        unit = unit if unit or number or name.startswith(("line-height", "flex")) else habits.unit(name)
        is_share = (
            unit not in {"px", "rem", "em", "pt", "ch", ""} and not name.startswith(("font", "line"))
        ) or "v" in unit
        yield Knob(
            spot=Spot.of(block, index, token),
            number=number,
            unit=unit,
            pixels=habits.pixels(unit, name, habits.em(block.id)),
            # A zero is a reset, a variable is a decision, and a share shapes the page at every width.
            cost=CHANGE + (0.3 if variable else 0.15 if not number else 0.2 if is_share else 0),
            written=token.text,
            deletion=Move((Edit(Spot.of(block, index), None, habits.deletion(block)),))
            if token.text == value
            else None,
            bare_zero=not in_sum and not name.startswith("--"),
        )


def new_knob(
    spot: Spot, like: str, length: float, em: float, cost: float, habits: Habits, *, is_neutral: bool = False
) -> Knob:
    """For a declaration to be added, in the units that the project gives the property `like`."""
    unit = habits.unit(like)
    pixels = habits.pixels(unit, like, em)
    return Knob(
        spot=spot, number=round(length / pixels, 4), unit=unit, pixels=pixels, cost=cost, is_neutral=is_neutral,
        bare_zero=not spot.name.startswith("--"),
    )  # fmt: skip


class Tuning:
    """Nudge the number, see how the measures move, and go where most of them ask."""

    def __init__(self, knob: Knob, lab: Lab, habits: Habits) -> None:
        self._knob = knob
        self._lab = lab
        self._habits = habits
        self._start, self._is_neutral = knob.number, knob.is_neutral
        if edit := lab.patch.get(knob.spot):
            number, unit = split_number(edit.text or "") or (0, None)
            self._is_neutral = unit is not None and (unit == knob.unit or not number)
            self._start = number if self._is_neutral else knob.number
        self._tried: dict[float, Move] = {}

    def steps(self) -> Iterator[list[Move]]:
        """Each list must be learnt before the next is asked for."""
        name, start = self._knob.spot.name, self._start
        nudge = (
            0.25 if name == "letter-spacing" else 2 if name.startswith(("font", "line")) else 4
        ) / self._knob.pixels
        nudge = -nudge if name.startswith("max") or (name.endswith("radius") and start > nudge) else nudge
        yield self._try([start + nudge, *([] if self._is_neutral else [start])])
        lines = [(start, round(start + nudge, 4))]
        if name.startswith(_KINKED) and not self._differ(*lines[0]):
            # Margins collapse, a bound may not bind, and a radius stops at half the box.
            ends = [round(each, 4) for each in (start / 2, start * 1.5 + 48 / self._knob.pixels) if each != start]
            yield self._try(ends)
            lines = [(end, round(end + nudge, 4)) for end in ends if self._differ(start, end)]
            yield self._try([near for _, near in lines])
        guesses = [guess for line in lines for guess in self._vote(*line)[:_GUESSES]]
        yield [*self._try(guesses), *([self._knob.deletion] if self._knob.deletion and 0 in guesses else [])]
        for _ in range(_REFINEMENTS if guesses else 0):
            best = max(guesses, key=lambda guess: self._lab.trial(self._tried[guess]).gain)
            others = sorted({start, *self._tried} - {best}, key=lambda other: abs(other - best))
            new = [
                guess
                for other in {others[0], start} - {best}
                for guess in self._vote(other, best)[:1]
                if guess not in self._tried
            ]
            rounder = [each for each in self._roundings(best) if abs(each - best) * self._knob.pixels < 0.6]
            new += [each for each in [min(rounder, key=self._oddness)] if each not in self._tried]
            if not new or self._lab.trial(self._tried[best]).gain < -1 - self._lab.trial(self._tried[best]).closed:
                return
            guesses += filter(self._allows, new)
            yield self._try(new)

    def ladder(self) -> Iterator[list[Move]]:
        """Try numbers far and near, for what does not move in step with it, such as where lines break."""
        start, pixels = self._start, self._knob.pixels
        rungs = (
            [start * 2 ** (step / 5) for step in range(-5, 6) if step]
            if start
            else [2**step / pixels for step in range(2, 7)]
        )
        yield self._try([float(f"{rung:.2g}") for rung in rungs])
        effects = [self._lab.effect(move) for move in self._tried.values()]
        if not any(map(self._lab.touches_fault, effects)):
            return
        # Lines break alike over a short stretch only, which the rungs can step over.
        centre = max(
            [start, *self._tried],
            key=lambda each: self._lab.trial(self._tried[each]).gain if each in self._tried else 0,
        )
        step = 2 ** max(round(math.log2(abs(centre) * pixels / 40 or 1)), 1) / pixels
        yield self._try([(round(centre / step) + count) * step for count in range(-6, 7)])
        for _ in range(2 * _REFINEMENTS):
            ranked = sorted(self._tried)
            best = max(ranked, key=lambda number: self._lab.trial(self._tried[number]).gain, default=start)
            if best == start or self._lab.trial(self._tried[best]).gain < -self._knob.cost:
                return
            near = [ranked[n] for n in (ranked.index(best) - 1, ranked.index(best) + 1) if 0 <= n < len(ranked)]
            new = [guess for other in near for guess in self._vote(other, best)[:1]]
            new += [
                self._roundest((2 * best + other) / 3, (best + 2 * other) / 3)
                for other in near
                if abs(other - best) * pixels > 2
            ]
            yield self._try(new)

    def _roundest(self, one: float, other: float) -> float:
        inside = [each for each in self._roundings((one + other) / 2) if min(one, other) <= each <= max(one, other)]
        return min(inside or [one], key=self._oddness)

    def _try(self, numbers: list[float]) -> list[Move]:
        new = {round(number, 4): self._move(round(number, 4)) for number in numbers if self._allows(number)}
        self._tried |= new
        return list(new.values())

    def _allows(self, number: float) -> bool:
        return number >= 0 or self._knob.number < 0 or self._knob.spot.name.startswith(_SIGNED)

    def _move(self, number: float) -> Move:
        knob, habits = self._knob, self._habits
        if knob.written and number == knob.number:
            return Move(undone=(knob.spot,))
        if knob.unit in {"px", "rem"} and (variable := habits.step_of_scale(knob.spot.name, number * knob.pixels)):
            return Move((Edit(knob.spot, variable, knob.cost - 0.02 if knob.spot.is_new else CHANGE),))
        text = habits.number(number, "" if not number and knob.bare_zero else knob.unit)
        return Move((Edit(knob.spot, text, knob.cost + self._oddness(number) * (1.5 if knob.spot.is_new else 1)),))

    def _oddness(self, number: float) -> float:
        knob = self._knob
        is_off_scale = self._habits.blocks[knob.spot.block].manner.is_off_scale(knob.spot.name, number * knob.pixels)
        return self._habits.oddness(knob.spot.name, number, knob.unit, knob.pixels) + _OFF_SCALE * is_off_scale

    def _roundings(self, number: float) -> list[float]:
        steps = [10, 1, 0.25, 0.125, 0.1, 0.01, 0.001, 1 / self._knob.pixels, 4 / self._knob.pixels]
        return sorted({round(round(number / step) * step, 4) for step in steps})

    def _effect(self, number: float) -> Effect:
        if number in self._tried:
            return self._lab.effect(self._tried[number])
        return Effect(np.zeros(0, dtype=np.intp), np.zeros(0))

    def _both(self, one: float, other: float) -> tuple[Indices, Vector, Vector]:
        effects = [self._effect(one), self._effect(other)]
        where = np.union1d(effects[0].where, effects[1].where) if len(effects[0].where) else effects[1].where
        first, second = self._lab.residuals[where], self._lab.residuals[where]
        for values, effect in zip((first, second), effects, strict=True):
            values[np.searchsorted(where, effect.where)] = effect.after
        return where, first, second

    def _differ(self, one: float, other: float) -> bool:
        _, first, second = self._both(one, other)
        return bool((np.abs(first - second) > 0.05).any())

    def _vote(self, one: float, other: float) -> list[float]:
        """The best round numbers, if every measure moves as it does between those two."""
        where, first, second = self._both(one, other)
        now, weights = self._lab.residuals[where], self._lab.weights[where]
        voters = (np.abs(second - first) > 0.02) & (np.abs(now) > 0.08)
        if one == other or not voters.any():
            return []
        slope = (second - first) / (other - one)
        # Lines that break elsewhere at these two numbers may well break as they do now at the right one.
        second = np.where((np.abs(second - first) <= 0.02) & (np.abs(now) < np.abs(second)), now, second)

        def losses(numbers: Vector) -> Vector:
            return penalty(second + np.outer(numbers - other, slope)) @ weights

        votes, counts = np.unique(
            np.round((other - second[voters] / slope[voters]) * self._knob.pixels, 2), return_counts=True
        )
        popular = np.argsort(-counts, kind="stable")[:_MOST_VOTES]
        votes, counts = votes[popular] / self._knob.pixels, counts[popular]
        predicted = losses(votes)
        is_hopeful = predicted < float(penalty(now) @ weights) + 1
        is_hopeful[0] |= counts[0] >= max(2, voters.sum() / 3)
        guesses: list[float] = []
        for vote in votes[is_hopeful][np.argsort(predicted[is_hopeful], kind="stable")][: 2 * _GUESSES]:
            near = self._roundings(float(vote))
            guess = near[int(np.argmin(losses(np.array(near)) + [self._oddness(each) for each in near]))]
            is_new = all(abs(guess - each) * self._knob.pixels > 0.3 for each in guesses)
            if is_new and self._allows(guess) and (guess != self._start or not self._is_neutral):
                guesses.append(guess)
        return guesses
