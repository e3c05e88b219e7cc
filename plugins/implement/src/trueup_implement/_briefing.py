"""What `ui_begin` and `ui_check` return. docs/tools.md describes each key."""

import json
import os
from collections.abc import Sequence
from typing import Any

from attrs import Factory, define, field

from trueup import Run
from trueup.internal import IMAGES, judge_path, source_files
from trueup_implement._images import comparisons_of, crops_of, strips_of
from trueup_implement._outlines import Outliner, Outlines
from trueup_implement._result import Result, escalated_of
from trueup_implement._rounds.rounds import Outcome, Rounds
from trueup_reports.internal import first_lines, fitting, has_nothing_left, merged, shortened, standing
from trueup_runs.internal import OTHER_WIDTHS, Measurement, finding_json

_MAX_FINDINGS = 25
"""An agent mends about this many in one go. The next reply has the next ones."""
_BESIDE_OUTLINE = 3
"""How many of the worst findings are listed even where an outline replaces the rest."""
_MAX_FILES = 12
_TEXT_FILE = (".css", ".scss", ".sass", ".less", ".html", ".vue", ".svelte", ".astro", ".jsx", ".tsx", ".dart")
_ON_HARM = (
    "An edit is also refused if it lowers the score, adds an error or a serious accessibility fault, hides a control, "
    "or breaks the layout at a width from 320 to 1920 px. A refusal costs only that edit."
)
_IF_BARRED = (
    "If your host refuses to edit the workspace, ask the user to run `trueup init --host NAME --write` and restart it. "
    "Until then, edit the project itself, and call ui_check with its project_dir."
)


@define
class Briefing:
    """Remembers what the agent has been told, and tells it only what is new."""

    rounds: Rounds
    result: Result
    outliner: Outliner = field(default=Factory(lambda self: Outliner(self.rounds), takes_self=True))
    _warned: int = 0
    _told: dict[str, set[str]] = field(factory=dict)
    _pictured: Measurement | None = None

    def opening(self, outlines: Outlines, crops: int) -> dict[str, Any]:
        rounds, config = self.rounds, self.rounds.run.config
        rules = [line for lines in rounds.hooks.trueup_internal_rules(config=config) for line in lines]
        reply: dict[str, Any] = {
            "summary": standing(rounds.best),
            "rules": [*rules, _ON_HARM, _IF_BARRED],
            "scope": {"allow": list(config.allow), "deny": list(config.deny), "ambiguous": list(config.ambiguous)},
            "files": _files_to_read(rounds.run, rounds.best),
        }
        return reply | self._state(rounds.best, (), outlines, crops) | {"warnings": self._new_warnings(())}

    def after(self, outcome: Outcome, outlines: Outlines, crops: int) -> dict[str, Any]:
        """The reply after a round. Findings and images are of the agent's files, refused edits included."""
        rounds = self.rounds
        reply: dict[str, Any] = {
            "summary": _summary(outcome, rounds),
            "refusals": first_lines(outcome.refusals, 3000, each=1000),
            "round": outcome.status,
            "workspace_score": (outcome.draft and outcome.draft.score) if rounds.is_holding else rounds.best.score,
            "escalations": list(rounds.escalations),
            "escalated": fitting(
                (escalation | {"reason": shortened(escalation["reason"], 40)} for escalation in escalated_of(rounds)),
                1000,
            ),
        }
        reply |= self._state(outcome.draft or rounds.best, [*map(finding_json, outcome.errors)], outlines, crops)
        return reply | {"warnings": self._new_warnings(outcome.refusals)}

    def _state(
        self, seen: Measurement, errors: Sequence[dict[str, Any]], outlines: Outlines, crops: int
    ) -> dict[str, Any]:
        rounds = self.rounds
        rows = fitting(
            ((name, str(shot), str(seen.design_shots.get(name, ""))) for name, shot in seen.shots.items()), 4000
        )
        state: dict[str, Any] = {
            "run_id": self.result.run_id,
            "status": "open",
            "workspace": str(rounds.run.folder),
            "match_score": rounds.best.score,
            "nothing_left": has_nothing_left(rounds.best) and not (rounds.is_holding or rounds.first.failures),
            "compared": seen.compared,
            "outline": outlines.texts,
            **self._differences(seen, errors, outlines.replace_findings),
            "targets": [name for name, _, _ in rows],
            "shots": [shot for _, shot, _ in rows],
            "design_shots": {name: design for name, _, design in rows if design},
        }
        return state | self._images(seen, state["findings"], crops)

    def _differences(
        self, seen: Measurement, errors: Sequence[dict[str, Any]], outlined: frozenset[str]
    ) -> dict[str, Any]:
        every = {
            "findings": merged(seen.findings),
            "for_person": merged(seen.for_person),
            "content": merged(seen.content),
        }
        details = self.rounds.run.evidence / "findings.json"
        details.write_text(json.dumps(every, indent=2))
        listed = [
            entry
            for rank, entry in enumerate(every["findings"])
            if rank < _BESIDE_OUTLINE or not outlined.issuperset([entry["target"], *entry.get("also_on", ())])
        ]
        findings, unchanged = self._news("findings", listed, 3000)
        return {
            "findings": [*errors, *findings],
            "findings_unchanged": unchanged,
            "findings_total": len(errors) + len(every["findings"]),
            "for_person": fitting(every["for_person"], 700),
            "content": self._news("content", every["content"], 500)[0],
            "details": str(details),
        }

    def _news(self, key: str, entries: Sequence[dict[str, Any]], room: float) -> tuple[list[dict[str, Any]], int]:
        """The entries that are new to the agent, as many as fit, and how many others it has had already."""
        told = self._told.get(key, set()).intersection(map(_finding_key, entries))
        new = fitting([entry for entry in entries if _finding_key(entry) not in told][:_MAX_FINDINGS], room)
        self._told[key] = told.union(map(_finding_key, new))
        return new, sum(_finding_key(entry) in told for entry in entries)

    def _images(self, seen: Measurement, findings: Sequence[dict[str, Any]], crops: int) -> dict[str, Any]:
        if not crops:
            return {"images": [], "crops": []}
        is_new, self._pictured = seen is not self._pictured, seen
        whole = [*comparisons_of(seen), *strips_of(seen, self.rounds.run.memo[OTHER_WIDTHS])] if is_new else []
        parts = crops_of(seen, findings, crops)
        files = [entry["file"] for entry in (*whole, *parts)]
        return {"images": whole, "crops": parts} | ({IMAGES: files} if files else {})

    def _new_warnings(self, told: Sequence[str]) -> list[str]:
        new, self._warned = self.result.warnings[self._warned :], len(self.result.warnings)
        return first_lines([line for line in new if line not in told], 2000, each=1000)


def _finding_key(entry: dict[str, Any]) -> str:
    """A key for a finding, without its line, box and cost, which move with every edit."""
    targets = sorted([entry["target"], *entry.get("also_on", ())])
    return json.dumps([targets, *(entry[key] for key in ("element", "property", "is", "want"))])


def _summary(outcome: Outcome, rounds: Rounds) -> str:
    best, draft = rounds.best, outcome.draft
    again = " If that edit is deliberate, pass allow_lower_score." * outcome.lowers_score
    if not rounds.is_holding:
        undone = f"Some edits were taken back: see 'refusals'.{again} " * bool(outcome.refusals)
        return undone + standing(best) + " Call ui_finish." * has_nothing_left(best)
    would = f" With them the round would score {draft.score}." if draft and draft.score is not None else ""
    rest = "" if best.score is None else f", for a score of {best.score}"
    return (
        f"Fix the edits in 'refusals', which are still in the workspace.{would} "
        f"If you call ui_finish now, it takes back only those{rest}.{again}"
    )


def _files_to_read(run: Run, measurement: Measurement) -> list[str]:
    """The files that findings point to, and in a small project all that style or lay out a page."""
    named = [finding.source.rpartition(":")[0] for finding in measurement.findings if finding.source]
    found = source_files(run.folder)
    designs = {os.path.relpath(file, run.project) for files in run.designs.values() for file in files}
    others = {os.path.relpath(file, run.folder) for file in found if file.name.endswith(_TEXT_FILE)} - designs
    named, rest = (
        [path for path in paths if judge_path(path, run.config).action == "allow"] for paths in (named, sorted(others))
    )
    return list(dict.fromkeys(named + rest * (len(rest) <= _MAX_FILES)))[:_MAX_FILES]
