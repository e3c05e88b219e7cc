"""Rewrites an edit to use the project's variable whose name matches that of the design's variable or style."""

import re
from collections import defaultdict
from collections.abc import Iterable, Iterator, Sequence

from trueup_solver._candidates.facts import NameFact
from trueup_solver._finish.tidying import Rewrite, with_value
from trueup_solver._patch.declarations import assigned, family, is_side, parts_of
from trueup_solver._patch.patch import Change, Patch, lines_in, with_lines
from trueup_solver._patch.values import colours_in, variables_in

_MAX_TRIED = 4
"""The most variables to try for one edit. Each is measured, so it is taken only if it has the right value."""


def design_variables(facts: Sequence[NameFact], variables: Iterable[str]) -> Rewrite:
    spelled = {variable: _words(variable) for variable in variables}
    names: dict[tuple[str, str], dict[str, None]] = defaultdict(dict)
    for fact in facts:
        for name, given in fact.names.items():
            names[fact.block, name][given] = None

    def reads(block: str, name: str) -> list[str]:
        """The variables whose names contain the design's name, as `--color-brand-primary` has `Brand/Primary`."""
        found = [
            variable
            for given in names.get((block, name), ())
            for variable in sorted(spelled, key=len)
            if _words(given).strip() and _words(given) in spelled[variable]
        ]
        return [f"var({variable})" for variable in found[:_MAX_TRIED]]

    def rewrite(patch: Patch, change: Change) -> Iterator[Patch]:
        block, _, now = change
        if not now or now.name.startswith("--"):
            return
        if is_side(now.name):
            parts = parts_of(now)
            options = {name: reads(block.id, "gap" if family(name) == "gap" else name) for name in parts}
            for rank in range(max(map(len, options.values()), default=0)):
                sides = {name: own[min(rank, len(own) - 1)] for name, own in options.items() if own}
                yield with_lines(patch, block, assigned(lines_in(patch, block), sides))
            return
        for text in reads(block.id, now.name):
            yield with_value(patch, change, text)
        for text in reads(block.id, f"{family(now.name)}-color"):
            for token in (*colours_in(now.value), *variables_in(now.value)):
                yield with_value(patch, change, token.replaced(text))

    return rewrite


def _words(name: str) -> str:
    """The name's words, with spaces around each. `Brand/Primary`, `brandPrimary` and `var(--brand-primary)` agree."""
    parted = re.sub(r"(?<=[a-z])(?=[A-Z])", " ", name.removeprefix("var("))
    return " ".join(["", *re.findall(r"[^\W_]+", parted.lower()), ""])
