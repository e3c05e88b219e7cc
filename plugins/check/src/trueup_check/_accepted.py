"""The regressions that a team has accepted, and that fail no build."""

from collections import Counter
from pathlib import Path

from attrs import evolve

from trueup_check._groups import sightings_of
from trueup_check._results import Result, Sighting
from trueup_reports.internal import AcceptedKey, accepted_key, add_accepted, read_accepted, stable


def _key(sighting: Sighting) -> AcceptedKey:
    """Identifies a regression. It includes the words, as another text on the same page is another regression."""
    assert sighting.harm
    subject = "" if sighting.harm.subject == sighting.element else sighting.harm.subject[:80]
    return accepted_key(sighting.views[0].page, sighting.harm.kind, stable(sighting.element), subject)


def with_accepted(result: Result, project: Path) -> Result:
    reasons = {key: reason for key, _, reason in read_accepted(project)}

    def marked(sighting: Sighting) -> Sighting:
        return evolve(sighting, accepted=reasons.get(_key(sighting))) if sighting.harm else sighting

    return evolve(
        result, pages=tuple(evolve(page, sightings=tuple(map(marked, page.sightings))) for page in result.pages)
    )


def accept(result: Result, project: Path, reason: str) -> None:
    new = [seen for seen in sightings_of(with_accepted(result, project)) if seen.harm and not seen.accepted]
    add_accepted(project, Counter(dict.fromkeys(map(_key, new), 1)), reason)
