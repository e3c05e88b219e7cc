"""The outlines in a reply of `ui_begin` or `ui_check`. docs/outline.md says when each is given."""

from pathlib import Path

from attrs import define, field, frozen

from trueup.internal import explain
from trueup_implement._rounds.rounds import Outcome, Rounds
from trueup_reports.internal import GOOD_ENOUGH, fitting
from trueup_runs.internal import Observation, file_name

_FAR_OFF = 60
"""Under this score, a list of findings is a worse guide than the design itself."""
_MANY_FINDINGS = 20
_ROOM = 7000
"""The tokens that the outlines of all targets may take together."""
_MARK = "←"
_KEY = (
    f"CSS pixels; 'at' is from the page's corner; type is size/line-height, weight. After {_MARK} is what the app has "
    "now. An entry without one matches, or only moves with what is before it."
)


@frozen
class Outlines:
    texts: dict[str, str] = field(factory=dict)
    """By target name."""
    replace_findings: frozenset[str] = frozenset()
    """The targets that are far off, and whose outline is whole."""


@define
class Outliner:
    """Gives a target's outline whole once, and after that only the entries that differ."""

    rounds: Rounds
    _told: set[str] = field(factory=set)

    async def now(self, outcome: Outcome | None = None) -> Outlines:
        """The outlines of the agent's files, with any refused edits still in them."""
        held = [change.path for change in outcome.refused] if outcome and self.rounds.is_holding else []
        measurement = outcome.draft if outcome and held else self.rounds.best
        observations = measurement.observations if measurement else ()
        wanting = [
            seen for seen in observations if seen.findings and seen.score is not None and seen.score < GOOD_ENOUGH
        ]
        texts, replacing = {}, set()
        for seen in wanting:
            name = seen.capture.target.name
            is_far_off = (seen.score or 0) < _FAR_OFF or len(seen.findings) > _MANY_FINDINGS
            lines = await self._lines(seen, held)
            held = []
            if name in self._told:
                lines = [line.strip() for line in lines if _MARK in line]
            if lines:
                shown = fitting(lines, _ROOM / len(wanting))
                cut = [f"... and {len(lines) - len(shown)} more lines, in {self._file(seen)}"] * (shown != lines)
                texts[name] = "\n".join([_KEY] * (not self._told) + shown + cut)
                replacing |= {name} if is_far_off and not cut else set()
                self._told.add(name)
        return Outlines(texts, frozenset(replacing))

    async def _lines(self, seen: Observation, unloaded: list[str]) -> list[str]:
        """A target's outline, as lines. `unloaded` are the files whose edits the app does not show yet."""
        rounds, target = self.rounds, seen.capture.target
        try:
            if unloaded and (reloading := rounds.hooks.trueup_reload(app=rounds.app, paths=unloaded)):
                await reloading
            reading = rounds.hooks.trueup_internal_outline(run=rounds.run, app=rounds.app, target=target)
            lines = await reading if reading else []
        except Exception as error:  # the findings are there without it, and the agent's edits must not be lost
            rounds.run.warn(f"There is no outline for '{target.name}'. {explain(error)}")
            return []
        if lines:
            self._file(seen).write_text("\n".join(lines), "utf-8", errors="replace")
        return lines

    def _file(self, seen: Observation) -> Path:
        return self.rounds.run.evidence / f"outline-{file_name(seen.capture.target)}.txt"
