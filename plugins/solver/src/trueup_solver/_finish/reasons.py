"""Says of each finding that is left why it is."""

from collections.abc import Mapping

from attrs import frozen

from trueup import Brief, Finding
from trueup.internal import record_reasons
from trueup_solver._candidates.facts import SectionFact
from trueup_solver._evaluator import Evaluator, Section

_OF_MARKUP = {"presence", "order", "words", "image", "request"}
_MARKUP = "It needs other markup."
_FONT = "The page lacks the design's font."
_LEFT = "Its section was left as it was"
OTHER_SCREEN = "The design seems to be of another page."


@frozen(kw_only=True)
class _Place:
    fact: SectionFact
    is_left: bool
    harm: str | None
    """What an edit that was taken out of it would have done."""

    def holds(self, box: tuple[float, float, float, float]) -> bool:
        left, top, right, bottom = self.fact.rect
        return left <= box[0] + box[2] / 2 <= right and top <= box[1] + box[3] / 2 <= bottom

    @property
    def reason(self) -> str | None:
        if not self.is_left:
            return None
        if self.harm:
            return f"{_LEFT}: the widths disagree. With one of its edits, {self.harm}."
        if self.fact.unpaired or self.fact.is_rearranged:
            return f"{_LEFT}: it needs other markup."
        if self.fact.lacks_font:
            return f"{_LEFT}: the page lacks the design's font."
        return f"{_LEFT}: no edit of its styles was found that brings all of it to match."


def give_reasons(brief: Brief, evaluator: Evaluator, harms: Mapping[Section, str]) -> None:
    for number, page in enumerate(evaluator.pages):
        places = [
            _Place(fact=fact, is_left=section in evaluator.left, harm=harms.get(section))
            for section, fact in evaluator.sections.items()
            if section[0] == number
        ]
        if page.has_design:
            record_reasons(brief.run, page.target.name, _Reasons(brief, places))


@frozen
class _Reasons:
    brief: Brief
    places: list[_Place]
    """In the order of the document, so the innermost is last."""

    def __call__(self, finding: Finding) -> str:
        if finding.property in _OF_MARKUP:
            return _MARKUP
        if finding.property == "font-family":
            return _FONT
        if not finding.source:
            return "Its style could not be traced to a source file."
        if not self.brief.may_edit(self.brief.run.folder / (file := finding.source.rpartition(":")[0])):
            return f"The config does not let it edit {file}."
        place = next((own for own in reversed(self.places) if finding.box and own.holds(finding.box)), None)
        return (place and place.reason) or "No edit that closes it was sure enough, or worth a line of the patch."
