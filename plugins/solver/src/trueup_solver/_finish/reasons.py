"""Gives, for each remaining finding, the reason why the solver did not fix it."""

from collections.abc import Mapping

from attrs import frozen

from trueup import Brief, Finding, record_reasons
from trueup_solver._candidates.facts import SectionFact
from trueup_solver._candidates.utilities import is_library
from trueup_solver._evaluator import Evaluator, Section

_OF_MARKUP = {"presence", "order", "words", "image", "arrangement"}
_LEFT = "Its section was left as it was"
OTHER_SCREEN = "The design seems to be of another page."


@frozen(kw_only=True)
class _Place:
    fact: SectionFact
    is_left: bool
    harm: str | None
    """The harm that an edit would have done, if one was removed from this section for it."""

    @property
    def reason(self) -> str | None:
        if not self.is_left:
            return None
        if self.harm:
            return f"{_LEFT}: with one of its edits, {self.harm}."
        if self.fact.unpaired or self.fact.is_rearranged:
            return f"{_LEFT}: it needs other markup."
        if self.fact.lacks_font:
            return f"{_LEFT}: the page lacks the design's font."
        return f"{_LEFT}: no edit of its styles was found that brings all of it to match."


async def give_reasons(brief: Brief, evaluator: Evaluator, harms: Mapping[Section, str]) -> None:
    traced = await evaluator.ask("evaluator => JSON.stringify(evaluator.isTraced)")
    for number, page in enumerate(evaluator.pages):
        places = [
            _Place(fact=fact, is_left=section in evaluator.left, harm=harms.get(section))
            for section, fact in evaluator.sections.items()
            if section[0] == number
        ]
        if page.has_design:
            record_reasons(
                brief.run, page.target.name, _Reasons(brief, places, evaluator.unshown[number], traced[number])
            )


@frozen
class _Reasons:
    brief: Brief
    places: list[_Place]
    """In the order of the document, so the innermost is last."""
    unshown: list[list[float]]
    is_traced: bool

    def __call__(self, finding: Finding) -> str:
        run = self.brief.run
        if any(_holds(rect, finding) for rect in self.unshown):
            return "The page is in another state there than its design shows."
        if finding.property in _OF_MARKUP:
            return "It needs other markup."
        if not finding.source:
            return "Its style could not be traced to a source file."
        if not self.brief.may_edit(run.folder / (file := finding.source.rpartition(":")[0])):
            return f"The config does not let it edit {file}."
        if is_library((run.folder / file).resolve(), run):
            return f"{file} is a library's."
        if finding.property == "font-family":
            return "The page lacks the design's font."
        if not self.is_traced:
            return "Few of the page's rules could be traced to a file that may be edited."
        place = next((own for own in reversed(self.places) if _holds(own.fact.rect, finding)), None)
        return (place and place.reason) or "No edit that closes it was sure enough, or worth a line of the patch."


def _holds(rect: list[float], finding: Finding) -> bool:
    left, top, width, height = finding.box or (-1, -1, 0, 0)
    return rect[0] <= left + width / 2 <= rect[2] and rect[1] <= top + height / 2 <= rect[3]
