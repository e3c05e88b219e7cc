"""Groups what was seen on each page by the line of the diff that caused it."""

from collections.abc import Iterable, Sequence
from pathlib import Path

from attrs import frozen

from trueup_check._results import Harm, PageEdit, Result, Sighting, View
from trueup_check._sentences import regression_in_words


@frozen
class Group:
    """One change, or one regression."""

    sightings: Sequence[Sighting]

    @property
    def source(self) -> str | None:
        return self.sightings[0].source

    @property
    def harm(self) -> Harm:
        assert self.sightings[0].harm
        return self.sightings[0].harm

    @property
    def edits(self) -> list[PageEdit]:
        """The distinct edits, without the rules that a tool generated for an edited class."""
        found = [seen.edit for seen in self.sightings if seen.edit]
        alike = {
            (edit.kind == "attribute" or edit, edit.property, edit.was, edit.now): edit for edit in reversed(found)
        }
        edits = list(dict.fromkeys(edit for edit in found if edit in alike.values()))
        classes = {name for edit in edits if edit.property == "class" for name in f"{edit.was} {edit.now}".split()}
        made = [edit for edit in edits if any(f".{name}" in edit.subject.replace("\\", "") for name in classes)]
        return [edit for edit in edits if edit.kind != "style" or edit not in made]

    @property
    def elements(self) -> list[str]:
        return list(dict.fromkeys(seen.element for seen in self.sightings if seen.element))

    @property
    def views(self) -> list[View]:
        return list(dict.fromkeys(view for seen in self.sightings for view in seen.views))

    @property
    def pictured(self) -> Sighting:
        return next((seen for seen in self.sightings if seen.picture), self.sightings[0])

    @property
    def picture(self) -> Path | None:
        return self.pictured.picture

    @property
    def message(self) -> str:
        others = len({seen.harm for seen in self.sightings}) - 1
        return regression_in_words(self.harm, self.views[0]) + f" The same goes for {others} more." * bool(others)


def _grouped(sightings: Iterable[Sighting]) -> list[Group]:
    groups: dict[object, list[Sighting]] = {}
    for seen in sightings:
        groups.setdefault(seen.cause, []).append(seen)
    return [Group(own) for own in groups.values()]


def sightings_of(result: Result) -> list[Sighting]:
    return [seen for page in result.pages for seen in page.sightings]


def changes_of(result: Result) -> list[Group]:
    """The changes, in the diff's order. All that one rule gains is one change, and so is all that it loses."""

    def place(group: Group) -> tuple[bool, str, int]:
        file, _, line = (group.source or "").partition(":")
        return not file, file, int(line) if line.isdigit() else 0

    rules: dict[object, list[Sighting]] = {}
    for group in sorted(_grouped(seen for seen in sightings_of(result) if not seen.harm), key=place):
        wholes = {seen.whole_rule for seen in group.sightings}
        rules.setdefault((len(wholes) == 1 and wholes.pop()) or group.sightings[0].cause, []).extend(group.sightings)
    return [Group(own) for own in rules.values()]


def regressions_of(result: Result, *, accepted: bool = False) -> list[Group]:
    return _grouped(seen for seen in sightings_of(result) if seen.harm and bool(seen.accepted) == accepted)
