"""One look at the app: every target captured and critiqued."""

import math
import re
from collections.abc import Awaitable, Callable, Iterator
from contextlib import suppress
from itertools import chain
from pathlib import Path
from statistics import mean
from typing import TypeAlias, TypeVar

import anyio
from attrs import define, evolve, field, frozen

from trueup import Box, Capture, Critique, Finding, Problem, Run, Target, TransientError, TrueupError
from trueup.internal import Hooks, leaves

OTHER_WIDTHS = "other widths"
"""If `Run.memo` has this key, an adapter puts there, by shot and width, the screen at widths that have no design."""
_AT_ONCE = 2
_Placed = TypeVar("_Placed", Finding, Problem)


@frozen
class Observation:
    """One target as it looked."""

    capture: Capture
    critiques: tuple[Critique, ...]

    @property
    def score(self) -> float | None:
        return min((critique.score for critique in self.critiques if critique.score is not None), default=None)

    @property
    def findings(self) -> tuple[Finding, ...]:
        return tuple(finding for critique in self.critiques for finding in critique.findings)

    @property
    def content(self) -> tuple[Finding, ...]:
        return tuple(finding for critique in self.critiques for finding in critique.content)

    @property
    def for_person(self) -> tuple[Finding, ...]:
        return tuple(finding for critique in self.critiques for finding in critique.for_person)

    @property
    def compared(self) -> float | None:
        return min((critique.compared for critique in self.critiques if critique.compared is not None), default=None)

    @property
    def design_shot(self) -> Path | None:
        return next((critique.design_shot for critique in self.critiques if critique.design_shot), None)

    @property
    def violations(self) -> tuple[Problem, ...] | None:
        """`None` if accessibility was not checked."""
        lists = [critique.violations for critique in self.critiques if critique.violations is not None]
        return tuple(chain(*lists)) if lists else None

    @property
    def problems(self) -> tuple[Problem, ...]:
        return tuple(problem for critique in self.critiques for problem in critique.problems)

    @property
    def faults(self) -> list[str]:
        return [fault for critique in self.critiques for fault in critique.faults]

    @property
    def controls(self) -> list[str]:
        return [control for critique in self.critiques for control in critique.controls]


@frozen
class Failure:
    """A target that could not be seen as it was meant."""

    target: Target
    reason: str
    shot: Path | None
    """A screenshot of what was there instead."""
    observation: Observation | None = None
    """What critics found on that screen, without a design."""


@frozen
class Measurement:
    observations: tuple[Observation, ...]
    failures: tuple[Failure, ...] = ()

    @property
    def reasons(self) -> list[str]:
        """Why targets failed, each once."""
        return list(dict.fromkeys(failure.reason for failure in self.failures))

    @property
    def examined(self) -> tuple[Observation, ...]:
        """All that critics saw, scored or not."""
        return (*self.observations, *(failure.observation for failure in self.failures if failure.observation))

    @property
    def findings(self) -> tuple[Finding, ...]:
        """The findings: each target's worst, then each one's second worst, and so on."""
        ranked = [
            (rank, finding) for observation in self.observations for rank, finding in enumerate(observation.findings)
        ]
        return tuple(finding for _, finding in sorted(ranked, key=lambda pair: pair[0]))

    @property
    def differences(self) -> list[tuple[Finding, list[str]]]:
        """Each different finding once, with the targets that show it."""
        grouped: dict[str, tuple[Finding, list[str]]] = {}
        for finding in self.findings:
            grouped.setdefault(str(finding), (finding, []))[1].append(finding.target)
        return list(grouped.values())

    @property
    def score(self) -> int | None:
        """The worst target's score, rounded down, so that 100 means that nothing is left."""
        return math.floor(min(self._scores)) if self._scores else None

    @property
    def compared(self) -> float | None:
        """The least share of any target's design that was compared, rounded down."""
        shares = [observation.compared for observation in self.observations if observation.compared is not None]
        return math.floor(100 * min(shares)) / 100 if shares else None

    @property
    def content(self) -> tuple[Finding, ...]:
        return tuple(finding for observation in self.observations for finding in observation.content)

    @property
    def for_person(self) -> tuple[Finding, ...]:
        return tuple(finding for observation in self.observations for finding in observation.for_person)

    @property
    def shots(self) -> dict[str, Path]:
        return {observation.capture.target.name: observation.capture.shot for observation in self.observations}

    @property
    def design_shots(self) -> dict[str, Path]:
        return {
            observation.capture.target.name: observation.design_shot
            for observation in self.observations
            if observation.design_shot
        }

    @property
    def _scores(self) -> list[float]:
        return [observation.score for observation in self.observations if observation.score is not None]

    def gain_over(self, other: "Measurement") -> float:
        """The rise of the mean score."""
        return mean(self._scores or [0]) - mean(other._scores or [0])


Extra: TypeAlias = Callable[[Capture], Awaitable[None]]


@define
class Measurer:
    """Captures and critiques every target. One that fails does not stop the others."""

    hooks: Hooks
    run: Run
    label: str
    extra: Extra | None = None
    """A callback that is given each screen while it is open."""
    _seen: dict[int, Observation | Failure] = field(factory=dict)

    async def at(self, app: object) -> Measurement:
        (self.run.evidence / self.label).mkdir(exist_ok=True)
        waiting = iter(enumerate(self.run.targets))
        async with anyio.create_task_group() as group:
            for _ in range(getattr(app, "at_once", _AT_ONCE)):
                group.start_soon(self._work, app, waiting)
        return self.so_far()

    def so_far(self, reason: str = "") -> Measurement:
        """The measurement so far. Targets that were not reached count as failed, for `reason`."""
        seen = [self._seen.get(n) or Failure(target, reason, None) for n, target in enumerate(self.run.targets)]
        return Measurement(
            tuple(observation for observation in seen if isinstance(observation, Observation)),
            tuple(failure for failure in seen if isinstance(failure, Failure)),
        )

    async def _work(self, app: object, waiting: Iterator[tuple[int, Target]]) -> None:
        run = self.run
        for number, target in waiting:
            shot = run.evidence / self.label / f"{number + 1}-{file_name(target)}.png"
            try:
                self._seen[number] = await self._see(app, target, shot)
            except* TrueupError as errors:
                self._seen[number] = Failure(target, str(next(leaves(errors))), shot if shot.is_file() else None)
            if run.is_review:
                run.progress(f"{len(self._seen)} of {len(run.targets)}: {target.name}")

    async def _see(self, app: object, target: Target, shot: Path) -> Observation | Failure:
        with suppress(TransientError):
            return await _see(self.hooks, self.run, app, target, shot, self.extra)
        self.run.progress(f"Trying {target.name} again")
        return await _see(self.hooks, self.run, app, target, shot, self.extra)


async def measure(hooks: Hooks, run: Run, app: object, label: str) -> Measurement:
    return await Measurer(hooks, run, label).at(app)


def file_name(target: Target) -> str:
    return re.sub(r"[^\w-]+", "-", target.name).encode()[:120].decode(errors="ignore")


async def _see(
    hooks: Hooks, run: Run, app: object, target: Target, shot: Path, extra: Extra | None
) -> Observation | Failure:
    capturing = hooks.trueup_capture(app=app, target=target, shot=shot)
    if capturing is None:
        raise TrueupError(f"No plugin captures the platform '{run.config.platform}'. See `trueup plugins`.")
    async with capturing as capture:
        if capture.fault:
            run = evolve(run, designs={**run.designs, target.name: ()})
        critiques = [await critic() for critic in hooks.trueup_critique(run=run, app=app, capture=capture)]
        if run.is_review:  # a person reads it, may accept any difference, and holds CI to all
            critiques = [evolve(own, findings=(*own.findings, *own.for_person)) for own in critiques]
        if extra and not capture.fault:
            await extra(capture)
        if run.is_review:
            critiques = await _with_hidden_pictured(critiques, capture)
    # The handle would keep a closed page in memory.
    observation = Observation(
        evolve(capture, live=None, save_design=None, picture_hidden=None),
        tuple(_on_shot(critique, capture) for critique in critiques),
    )
    return Failure(target, capture.fault, shot, observation) if capture.fault else observation


async def _with_hidden_pictured(critiques: list[Critique], capture: Capture) -> list[Critique]:
    problems = [problem for critique in critiques for problem in (*(critique.violations or ()), *critique.problems)]
    if not problems or not capture.picture_hidden:
        return critiques
    pictured = dict(zip(map(id, problems), await capture.picture_hidden(problems), strict=True))

    def swapped(own: tuple[Problem, ...]) -> tuple[Problem, ...]:
        return tuple(pictured[id(problem)] for problem in own)

    return [
        evolve(own, problems=swapped(own.problems), violations=own.violations and swapped(own.violations))
        for own in critiques
    ]


def _on_shot(critique: Critique, capture: Capture) -> Critique:
    """The critique with its boxes measured from the corner of the shot."""
    x, y = capture.origin

    def shifted(box: Box | None) -> Box | None:
        return box and (round(box[0] - x, 1), round(box[1] - y, 1), box[2], box[3])

    def moved(items: tuple[_Placed, ...]) -> tuple[_Placed, ...]:
        return tuple(evolve(item, box=shifted(item.box)) for item in items)

    return evolve(
        critique,
        findings=moved(critique.findings),
        content=moved(critique.content),
        for_person=moved(critique.for_person),
        problems=moved(critique.problems),
        violations=critique.violations and moved(critique.violations),
    )
