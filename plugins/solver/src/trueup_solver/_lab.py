"""The open pages as one: a patch in force on all of them, and moves tried on top of it."""

import asyncio
import json
import re
from collections.abc import Awaitable, Callable, Iterable, Mapping, Sequence
from typing import Any

import numpy as np
from attrs import frozen
from playwright.async_api import JSHandle

from trueup_solver._edits import Edit, Move, Patch, cost_of, lines_of
from trueup_solver._leads import LayoutLead, TraitLead
from trueup_solver._loss import Indices, Vector, penalty
from trueup_web.internal import Block

_SOFT_GAP, _GAP, _TRAIT = 0.3, 1.0, 2.0
_BATCH = 200
_ONLY_MOVES = re.compile(
    r"margin|padding|(row-|column-)?gap|(m..-)?(width|height)|line-height|text-align|justify|align|flex|grid"
)


@frozen
class Bench:
    """One page. `script` is the exports of leads.js, and `handle` a `Bench` of bench.js."""

    script: JSHandle
    handle: JSHandle
    read_again: Callable[[], Awaitable[None]] | None = None
    """For a design that is a picture: reads it with the help of the page as it is now."""


@frozen(eq=False)
class Effect:
    """The measures that a move changes, and what they become."""

    where: Indices
    after: Vector


@frozen(eq=False)
class Trial:
    move: Move
    effect: Effect
    cost: float
    """The rise of the patch's cost."""
    gain: float
    """The fall of the loss, less that."""
    firm_gain: float
    """The fall of the loss on what can be seen."""
    merit: float
    """How much it looks like the undoing of one fault: what it touches, it puts right."""
    harm: float
    """The loss that it adds to the measures that it worsens."""
    closed: int
    """How many measures that would be findings it brings into tolerance."""
    opens_trait: bool
    """Whether it puts paint or type out of tolerance."""


class Lab:
    def __init__(self, benches: Sequence[Bench], blocks: Mapping[str, Block]) -> None:
        self._benches = benches
        self._blocks = blocks
        self._effects: dict[Move, Effect] = {}
        self._pairing: list[str] = []
        self._starts: list[int] = []
        self._read_for: Patch = {}
        self.patch: Patch = {}
        self.residuals: Vector = np.zeros(0)
        self.weights: Vector = np.zeros(0)
        self.trials = 0

    @property
    def loss(self) -> float:
        return float(penalty(self.residuals) @ self.weights) + cost_of(self.patch)

    @property
    def open(self) -> int:
        """How many measures would be findings."""
        return int(np.sum((np.abs(self.residuals) > 1) & (self.weights > _SOFT_GAP)))

    @property
    def has_pictures(self) -> bool:
        return any(bench.read_again for bench in self._benches)

    async def start(self) -> None:
        await self._ask("(bench, texts) => bench.remember(texts)", self._texts(self._blocks, {}))
        await self.pair()

    async def pair(self) -> None:
        """Pair each page with its design afresh: things that were too far apart may now be known for the same."""
        pages = await self._ask("bench => bench.pair()")
        pairing = [page["name"] for page in pages]
        residuals = np.array([each for page in pages for each in page["residuals"]], dtype=np.float64)
        if pairing != self._pairing:
            self._pairing, self.residuals = pairing, residuals
            self._starts = [0, *np.cumsum([len(page["residuals"]) for page in pages]).tolist()]
            self.weights = np.full(len(residuals), _TRAIT)
            for start, page in zip(self._starts, pages, strict=False):
                self.weights[start : start + len(page["soft"])] = np.where(page["soft"], _SOFT_GAP, _GAP)
            self.forget()

    async def look_again(self) -> bool:
        """Read the pictures afresh, if the pages have changed. Says whether it did."""
        readers = [bench.read_again for bench in self._benches if bench.read_again]
        if not readers or self.patch == self._read_for:
            return False
        self._read_for, self._pairing = self.patch, []
        await asyncio.gather(*(read() for read in readers))
        await self.pair()
        return True

    async def leads(self, variables: Sequence[str]) -> tuple[list[TraitLead], list[LayoutLead]]:
        call = "(script, [bench, names]) => script.leads(bench, names)"
        texts = await asyncio.gather(
            *(each.script.evaluate(call, [each.handle, list(variables)]) for each in self._benches)
        )
        pages = [json.loads(text) for text in texts]
        traits = [TraitLead(**lead) for page in pages for lead in page["traits"]]
        return traits, [LayoutLead(**lead) for page in pages for lead in page["layout"]]

    def forget(self) -> None:
        """A known effect is trusted while the measures that it changes stay put. That can miss a new one."""
        self._effects.clear()

    async def learn(self, moves: Iterable[Move], *, afresh: bool = False) -> None:
        """Try the moves whose effects are not known."""
        new = [move for move in dict.fromkeys(moves) if afresh or move not in self._effects]
        self.trials += len(new)
        for start in range(0, len(new), _BATCH):
            batch = new[start : start + _BATCH]
            edits = [
                (self._texts({spot.block for spot in move.spots}, move.on(self.patch)), afresh or _restyles(move))
                for move in batch
            ]
            pages = await self._ask("(bench, json) => bench.trials(json)", json.dumps(edits))
            for move, outcomes in zip(batch, zip(*pages, strict=True), strict=True):
                where = [
                    first + n for first, (changed, _) in zip(self._starts, outcomes, strict=False) for n in changed
                ]
                after = [value for _, values in outcomes for value in values]
                self._effects[move] = Effect(np.array(where, dtype=np.intp), np.array(after, dtype=np.float64))

    def effect(self, move: Move) -> Effect:
        return self._effects[move]

    def touches_fault(self, effect: Effect) -> bool:
        """Whether it changes a measure that is out of tolerance."""
        return bool((np.abs(self.residuals[effect.where]) > 1).any())

    def trial(self, move: Move) -> Trial:
        effect = self._effects[move]
        before = self.residuals[effect.where]
        weights = self.weights[effect.where]
        fall = (penalty(before) - penalty(effect.after)) * weights
        was_off, is_off = np.abs(before) > 1, np.abs(effect.after) > 1
        cost = cost_of(move.on(self.patch)) - cost_of(self.patch)
        closed, is_trait = was_off & ~is_off & (weights > _SOFT_GAP), weights == _TRAIT
        # The design states its type outright. If the layout suffers from having it, some other fault is to blame.
        harm = -float(fall[(fall < 0) & (is_trait | ~(closed & is_trait).any())].sum())
        stirred = was_off & is_off
        return Trial(
            move=move,
            effect=effect,
            cost=cost,
            gain=float(fall.sum()) - cost,
            merit=float(fall[~stirred].sum() + 0.2 * fall[stirred].sum() - 0.05 * weights[stirred].sum())
            - 2 * harm
            - cost,
            harm=harm,
            closed=int(closed.sum()),
            opens_trait=bool((is_off & ~was_off & is_trait).any()),
            firm_gain=float(fall[weights > _SOFT_GAP].sum()),
        )

    async def adopt(self, patch: Patch) -> None:
        blocks = {spot.block for spot in {*patch, *self.patch} if patch.get(spot) != self.patch.get(spot)}
        pages = await self._ask("(bench, texts) => bench.keep(texts)", self._texts(blocks, patch))
        residuals = np.array([each for page in pages for each in page], dtype=np.float64)
        moved = np.abs(residuals - self.residuals) > 0.004
        self.patch, self.residuals = patch, residuals
        self._effects = {
            move: effect
            for move, effect in self._effects.items()
            if not moved[effect.where].any() and not any(spot.block in blocks for spot in move.spots)
        }

    async def adopt_if_no_worse(self, edit: Edit) -> None:
        """For another spelling of an edit: it stays unless it opens a measure."""
        before, unmatched = self.patch, self.open
        await self.adopt({**before, edit.spot: edit})
        if self.open > unmatched:
            await self.adopt(before)

    def _texts(self, blocks: Iterable[str], patch: Patch) -> dict[str, str]:
        return {block: "".join(map(str, lines_of(self._blocks[block], patch))) for block in blocks}

    async def _ask(self, call: str, argument: object = None) -> list[Any]:
        answers = await asyncio.gather(*(bench.handle.evaluate(call, argument) for bench in self._benches))
        return [json.loads(answer or "null") for answer in answers]


def _restyles(move: Move) -> bool:
    return not all(_ONLY_MOVES.match(spot.name) for spot in move.spots)
