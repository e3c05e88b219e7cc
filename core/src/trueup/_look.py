"""One look at the app: every target captured and critiqued."""

import asyncio
import math
import re
from pathlib import Path
from statistics import mean

import anyio
from attrs import frozen

from trueup._config import Target
from trueup._errors import TrueupError
from trueup._hookspecs import Hooks
from trueup._values import Capture, Critique, Finding, Run

_AT_ONCE = 2


@frozen
class Sight:
    """One target as it looked."""

    capture: Capture
    critiques: tuple[Critique, ...]

    @property
    def score(self) -> float | None:
        return min((each.score for each in self.critiques if each.score is not None), default=None)

    @property
    def findings(self) -> tuple[Finding, ...]:
        return tuple(finding for critique in self.critiques for finding in critique.findings)

    @property
    def faults(self) -> list[str]:
        return [fault for critique in self.critiques for fault in critique.faults]

    @property
    def controls(self) -> list[str]:
        return [control for critique in self.critiques for control in critique.controls]


@frozen
class Look:
    sights: tuple[Sight, ...]

    @property
    def findings(self) -> tuple[Finding, ...]:
        """Each target's worst, then each one's second worst, and so on."""
        ranked = [(rank, finding) for sight in self.sights for rank, finding in enumerate(sight.findings)]
        return tuple(finding for _, finding in sorted(ranked, key=lambda pair: pair[0]))

    @property
    def score(self) -> int | None:
        """That of the worst target, rounded down, so that 100 means that nothing is left."""
        return math.floor(min(self._scores)) if self._scores else None

    @property
    def shots(self) -> dict[str, Path]:
        return {sight.capture.target.name: sight.capture.shot for sight in self.sights}

    @property
    def design_shots(self) -> dict[str, Path]:
        drawn = ((sight, each.design_shot) for sight in self.sights for each in sight.critiques)
        return {sight.capture.target.name: shot for sight, shot in drawn if shot}

    @property
    def _scores(self) -> list[float]:
        return [sight.score for sight in self.sights if sight.score is not None]

    def gain_over(self, other: "Look") -> float:
        """The rise of the mean score, or its fall if the worst target fell."""
        now, then = self._scores, other._scores
        if not now or not then:
            return -100 if then else 0
        return min(now) - min(then) if min(now) < min(then) else mean(now) - mean(then)


async def look(hooks: Hooks, run: Run, app: object, label: str) -> Look:
    folder = run.evidence / label
    folder.mkdir()
    sights: dict[int, Sight] = {}
    room = asyncio.Semaphore(_AT_ONCE)

    async def see(number: int, target: Target) -> None:
        name = re.sub(r"[^\w-]+", "-", target.name)[:60]
        async with room:
            capturing = hooks.trueup_capture(app=app, target=target, shot=folder / f"{number + 1}-{name}.png")
            if capturing is None:
                raise TrueupError(f"No plugin captures the platform '{run.config.platform}'. See `trueup plugins`.")
            async with capturing as capture:
                critiques = [await critic() for critic in hooks.trueup_critique(run=run, app=app, capture=capture)]
        sights[number] = Sight(capture, tuple(critiques))

    async with anyio.create_task_group() as group:
        for number, target in enumerate(run.targets):
            group.start_soon(see, number, target)
    return Look(tuple(sights[number] for number in sorted(sights)))
