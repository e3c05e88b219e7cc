"""The search: try what might help, keep what does, and end by dropping what is not needed."""

import os
import time
from collections.abc import Callable, Iterable, Iterator, Sequence

import numpy as np

from trueup_solver._edits import Move
from trueup_solver._habits import Habits
from trueup_solver._knobs import Knob, Tuning
from trueup_solver._lab import Lab, Trial
from trueup_solver._relayout import Arranger
from trueup_solver._restyle import Restyler

_KINKED = ("margin", "max", "min", "--", "border", "height")
DEBUG = os.environ.get("DBG")


class Search:
    def __init__(self, lab: Lab, habits: Habits, variables: Sequence[str], progress: Callable[[str], None], deadline: float) -> None:
        self._lab = lab
        self._habits = habits
        self._variables = variables
        self._progress = progress
        self._deadline = deadline
        self._t0 = time.monotonic()

    @property
    def _has_time(self) -> bool:
        return time.monotonic() < self._deadline

    async def run(self) -> None:
        await self._descend()

    async def _descend(self) -> None:
        lab = self._lab
        while self._has_time:
            traits, layout = await lab.leads(self._variables)
            arranger = Arranger(layout, self._habits)
            undoings = [Move(undone=(spot,)) for spot in lab.patch]
            restyles = [option for lead in traits for option in Restyler(lead, self._habits).options()]
            found = await self._explore([*restyles, *undoings])
            if not await self._take(found, clean_only=True, label="style"):
                options = [*arranger.changes(), *arranger.additions()]
                found += await self._explore(options)
                if not await self._take(found, clean_only=True, label="layout"):
                    lab.forget()
                    found = await self._explore([*restyles, *undoings, *options, *arranger.long_shots()])
                    if not await self._take(found, clean_only=True, label="fresh"):
                        found += await self._explore([each for each in arranger.changes() if isinstance(each, Knob)], ladder=True)
                        if not await self._take(found, clean_only=False, label="ladder"):
                            return
            await lab.pair()
            self._progress(f"{len(lab.patch)} edits so far, and {lab.open} measures left")

    async def _explore(self, options: Iterable[Move | Knob], *, ladder: bool = False) -> list[Trial]:
        """Try every option, all knobs in step so that trials go to the pages in batches."""
        lab = self._lab
        searches: list[Iterator[list[Move]]] = []
        for option in dict.fromkeys(options):
            if isinstance(option, Move):
                searches.append(iter([[option]]))
            else:
                tuning = Tuning(option, lab, self._habits)
                searches.append(tuning.ladder() if ladder else tuning.steps(far=option.spot.name.startswith(_KINKED)))
        tried: dict[Move, None] = {}
        while searches and self._has_time:
            steps = [(search, next(search, None)) for search in searches]
            searches = [search for search, moves in steps if moves is not None]
            batch = [move for _, moves in steps for move in moves or ()]
            await lab.learn(batch)
            tried |= dict.fromkeys(batch)
        return [trial for trial in map(lab.trial, tried) if self._is_worthwhile(trial)]

    def _is_worthwhile(self, trial: Trial) -> bool:
        is_revision = all(spot in self._lab.patch for spot in trial.move.spots)
        return trial.gain > 0.005 and (is_revision or trial.closed > 0 or trial.gain > 2)

    async def _take(self, found: list[Trial], *, clean_only: bool, label: str) -> bool:
        """Adopt each move that beats all the others that touch its measures."""
        lab = self._lab
        ranked = sorted(found, key=lambda trial: trial.harm - trial.gain)
        if DEBUG:
            print(f"[{time.monotonic() - self._t0:.1f}s {lab.trials}] {label}: loss {lab.loss:.2f} open {lab.open}")
        contested = np.zeros(len(lab.residuals), dtype=bool)
        taken: list[Trial] = []
        for trial in ranked:
            if clean_only and trial.harm > trial.gain / 4:
                continue
            is_free = not contested[trial.effect.where].any()
            contested[trial.effect.where] = True
            if not is_free or any(spot.overlaps(other) for spot in trial.move.spots for each in taken for other in each.move.spots):
                continue
            await lab.learn([trial.move], afresh=True)
            real = lab.trial(trial.move)
            if self._is_worthwhile(real) and real.gain > trial.gain / 2:
                await lab.adopt(trial.move.on(lab.patch))
                taken.append(trial)
                if DEBUG:
                    print(f"    +{real.gain:.2f} -{real.harm:.2f}", [(self._habits.blocks[e.spot.block].selector[:40], self._habits.blocks[e.spot.block].conditions, e.spot.name, e.spot.index, e.text) for e in trial.move.edits], [(self._habits.blocks[s.block].selector[:40], s.name) for s in trial.move.undone])
        return bool(taken)
