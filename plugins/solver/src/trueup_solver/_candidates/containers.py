"""Candidates that give a container the design's layout in one edit. Their values come from the design, not a search."""

from collections.abc import Iterator, Mapping, Sequence

from trueup_solver._candidates.candidate import Candidate, Editor
from trueup_solver._candidates.facts import ContainerFact
from trueup_solver._patch.conventions import Conventions
from trueup_solver._patch.declarations import Settings
from trueup_solver._patch.patch import Patch
from trueup_solver._patch.values import split_number
from trueup_styles.internal import Block

_STATED = -0.2
"""Added to the cost, so that a value which the design states is preferred to another edit that looks the same."""
_DEFAULTS = {"justify-content": "flex-start", "align-items": "stretch", "row-gap": "0px", "column-gap": "0px"}
_OF_FLOW = {"display", "flex-direction", "grid-template-columns"}
_GAPS = ("row-gap", "column-gap")
_ALIGNMENTS = ("justify-content", "align-items")


def container_candidates(
    facts: Sequence[ContainerFact], blocks: Mapping[str, Block], patch: Patch, conventions: Conventions
) -> Iterator[Candidate]:
    for fact in facts:
        sizes = [_differing(fact, names) for names in (["max-width"], ["width", "height"])]
        for block in (blocks[name] for name in fact.blocks if "*" not in blocks[name].selector):
            editor = Editor(block=block, patch=patch, conventions=conventions, em=fact.em)
            for settings in filter(None, (*_paddings(fact), *_arrangements(fact), *sizes)):
                spelled = {name: editor.spelled(name, setting) for name, setting in settings.items()}
                is_one_move = not _OF_FLOW.isdisjoint(settings)
                yield from editor.switch(spelled, _STATED * (len(settings) if is_one_move else 1))
            for sizing in _sizings(fact, editor):
                yield from editor.switch(sizing, _STATED)


def _differing(fact: ContainerFact, names: Sequence[str]) -> dict[str, str]:
    stated, now = (
        {name: _DEFAULTS.get(name, value) if value == "normal" else value for name, value in values.items()}
        for values in (fact.stated, fact.now)
    )
    return {name: stated[name] for name in names if name in stated and stated[name] != now[name]}


def _paddings(fact: ContainerFact) -> Iterator[dict[str, str]]:
    """The design's paddings and margins. Paddings are also tried less the border, which takes no room in a design."""
    for sides in (("top", "bottom"), ("left", "right")) if "padding-top" in fact.stated else ():
        yield _differing(fact, [f"padding-{side}" for side in sides])
        margins = _differing(fact, [f"margin-{side}" for side in sides])
        yield {name: value for name, value in margins.items() if not value.startswith("-")}
        stated, borders = (
            [(split_number(values[name.format(side)]) or (0, ""))[0] for side in sides]
            for values, name in ((fact.stated, "padding-{}"), (fact.now, "border-{}-width"))
        )
        if all(borders) and fact.sizing:
            yield {f"padding-{sides[n]}": f"{max(stated[n] - borders[n], 0):g}px" for n in (0, 1)}


def _arrangements(fact: ContainerFact) -> Iterator[dict[str, str]]:
    gaps, alignments = _differing(fact, _GAPS), _differing(fact, _ALIGNMENTS)
    turn = _differing(fact, ["flex-direction", "flex-wrap"])
    display, direction = fact.now["display"], fact.stated.get("flex-direction")
    if tracks := fact.stated.get("grid-template-columns"):
        yield ({} if "grid" in display else {"display": "grid"}) | {"grid-template-columns": tracks} | gaps
    elif "flex" in display:
        yield from (gaps, alignments, turn | gaps, turn | gaps | alignments)
    elif "grid" in display:
        yield from (gaps, alignments)
        yield from [{"grid-template-columns": "1fr"} | gaps] * (direction == "column")
    elif direction and display == "block":
        yield from ({"display": "flex"} | turn | gaps | alignment for alignment in ({}, alignments))


def _sizings(fact: ContainerFact, editor: Editor) -> Iterator[Settings]:
    for name, sizing in zip(("width", "height"), fact.sizing, strict=False):
        if sizing == "hug" and editor.value(name):
            yield {name: None}
        elif (name, sizing) == ("width", "fill"):
            yield {"flex": "1"} if fact.is_in_row else {"width": "100%"}
