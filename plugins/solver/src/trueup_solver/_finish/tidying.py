"""Other ways to write the same patch, which a reviewer would like better."""

from collections.abc import Callable, Iterator, Set

import numpy as np
from attrs import evolve

from trueup_solver._evaluator import Attempt, Evaluator
from trueup_solver._patch.breakpoints import NewRules
from trueup_solver._patch.conventions import Conventions
from trueup_solver._patch.declarations import assigned, family, is_side, longhands, parts_of, value_in
from trueup_solver._patch.patch import Change, Costs, Patch, changes_of, lines_in, with_lines, without
from trueup_solver._patch.values import colours_in, split_number
from trueup_solver._search.loss import NOTICED
from trueup_styles.internal import Block, colour_of

Rewrite = Callable[[Patch, Change], Iterator[Patch]]

_AS_GOOD = 0.15
"""How much a neater way to write an edit may add to the loss."""


async def rewrite_each(evaluator: Evaluator, rewrite: Rewrite, costs: Costs | None = None) -> None:
    """Take the first other way to write each edit that does as well. With `costs`, it must also cost no more."""
    for change in changes_of(evaluator.patch):
        patches = list(rewrite(evaluator.patch, change)) if change in changes_of(evaluator.patch) else []
        patches = [patch for patch in patches if not costs or costs.of(patch) <= costs.of(evaluator.patch) + 1e-3]
        for patch, effect in zip(patches, await evaluator.effects([Attempt(patch) for patch in patches]), strict=True):
            was_off, is_off = (
                evaluator.residuals.is_off(values, effect.rows)
                for values in (evaluator.values[effect.rows], effect.values)
            )
            saving = costs.of(evaluator.patch) - costs.of(patch) if costs else 0
            if is_off.sum() <= was_off.sum() and evaluator.gain(effect, evaluator.residuals) > -max(_AS_GOOD, saving):
                await evaluator.adopt(patch)
                break


async def even_out(evaluator: Evaluator) -> None:
    """Make opposite sides equal where that shows nowhere. Such a difference only makes up for an error elsewhere."""
    for change in changes_of(evaluator.patch):
        for sides in (("left", "right"), ("top", "bottom")):
            patches = list(_evened(evaluator.patch, change, sides))
            effects = await evaluator.effects([Attempt(patch) for patch in patches])
            unnoticed = [
                (evaluator.gain(effect, evaluator.residuals), patch)
                for patch, effect in zip(patches, effects, strict=True)
                if (np.abs(effect.values - evaluator.values[effect.rows]) <= NOTICED + 0.1).all()
            ]
            if unnoticed:
                await evaluator.adopt(max(unnoticed, key=lambda option: option[0])[1])


def _evened(patch: Patch, change: Change, sides: tuple[str, str]) -> Iterator[Patch]:
    """Both sides with the value of either, if the patch has changed both."""
    block, lines = change.block, lines_in(patch, change.block)
    if not is_side(change.name) or family(change.name) == "gap":
        return
    names = [f"{family(change.name)}-{side}" for side in sides]
    values = [value_in(lines, name) or "" for name in names]
    are_new = all(value != value_in(block.lines, name) for name, value in zip(names, values, strict=True))
    if are_new and values[0] != values[1] and all((split_number(value) or (0, ""))[0] for value in values):
        for value in values:
            yield with_lines(patch, block, assigned(lines, dict.fromkeys(names, value)))


def with_value(patch: Patch, change: Change, value: str) -> Patch:
    lines = lines_in(patch, change.block)
    return with_lines(
        patch, change.block, tuple(evolve(line, value=value) if line == change.now else line for line in lines)
    )


def hoisting(rules: NewRules, barred: Set[tuple[Block, str]], required: Set[tuple[Block, str]]) -> Rewrite:
    """A declaration in a new query moves to the rule that it overrides, unless that would harm another width."""

    def rewrite(patch: Patch, change: Change) -> Iterator[Patch]:
        is_new = not change.was and (change.block, change.name) not in required
        base = rules.bases.get(change.block)
        if change.now and is_new and base and not any((base, name) in barred for name in longhands(change.name)):
            rest = without(patch, change)
            yield with_lines(rest, base, assigned(lines_in(rest, base), parts_of(change.now)))

    return rewrite


def merging(patch: Patch, change: Change) -> Iterator[Patch]:
    """Rewrites that make nearly equal sides equal, or merge new sides into a shorthand whose other sides are 0."""
    block, was, now = change
    if not (now and is_side(now.name)):
        return
    parts, kind, lines = parts_of(now), family(now.name), lines_in(patch, block)
    if len(parts) > 1:
        for value in dict.fromkeys(parts.values()):
            yield with_lines(patch, block, assigned(lines, dict.fromkeys(parts, value)))
    if kind == "gap" and not was and len(parts) == 1:
        yield with_lines(patch, block, assigned(lines, dict.fromkeys(("row-gap", "column-gap"), now.value)))
    if len(parts) == 4:
        for side, opposite in (("top", "bottom"), ("bottom", "top"), ("left", "right"), ("right", "left")):
            yield with_lines(patch, block, assigned(lines, {f"{kind}-{side}": parts[f"{kind}-{opposite}"]}))
    own = [line for line in lines if is_side(line.name) and family(line.name) == kind]
    if (
        len(own) > 1
        and not was
        and kind != "gap"
        and block.dialect.takes("all")
        and not any(line.origin and line.origin.important for line in own)
    ):
        sides = {f"{kind}-{side}": "0" for side in ("top", "right", "bottom", "left")}
        for line in own:
            sides |= parts_of(line)
        yield with_lines(patch, block, assigned(tuple(line for line in lines if line not in own), sides))


def naming(conventions: Conventions) -> Rewrite:
    """A rewrite that replaces a literal colour with a variable which the patch has since given that colour."""

    def rewrite(patch: Patch, change: Change) -> Iterator[Patch]:
        fixed = {
            change.name: change.now.value for change in changes_of(patch) if change.now and change.name.startswith("--")
        }
        for token in colours_in(change.now.value) if change.now and change.name not in fixed else ():
            colour = colour_of(token.text)
            for text in conventions.colour_variables(change.name, colour, fixed)[:1] if colour else ():
                yield with_value(patch, change, token.replaced(text))

    return rewrite
