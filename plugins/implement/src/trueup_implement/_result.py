"""What `ui_implement` returns. docs/tools.md describes each key."""

from collections.abc import Sequence
from pathlib import Path
from typing import Any, Literal

from attrs import asdict, define, field

from trueup.internal import first_few
from trueup_implement._rounds.rounds import Rounds
from trueup_reports.internal import (
    GOOD_ENOUGH,
    MAX_TOKENS,
    first_lines,
    fitting,
    has_nothing_left,
    merged,
    shortened,
    standing,
    tokens,
    with_costs,
)
from trueup_runs.internal import Measurement, finding_json

_MAX_FINDINGS = 50
_MAX_GAPS = 10
_MAX_CLOSED = 2


@define
class Result:
    summary: str = ""
    status: Literal["ok", "not_applied", "blocked"] = "ok"
    blocked_reason: str | None = None
    run_id: str = ""
    match_score: int | None = None
    score_before: int | None = None
    nothing_left: bool = False
    compared: float | None = None
    match_gaps: str = ""
    findings: list[dict[str, Any]] = field(factory=list)
    for_person: list[dict[str, Any]] = field(factory=list)
    content: list[dict[str, Any]] = field(factory=list)
    edits: list[dict[str, Any]] = field(factory=list)
    text_changes: list[dict[str, str]] = field(factory=list)
    files_changed: list[str] = field(factory=list)
    diff: str = ""
    applied: bool = False
    applied_files: list[str] = field(factory=list)
    escalations: list[str] = field(factory=list)
    escalated: list[dict[str, str]] = field(factory=list)
    worker: str | None = None
    iterations: int = 0
    targets: list[str] = field(factory=list)
    failed: list[str] = field(factory=list)
    shots_before: list[str] = field(factory=list)
    shots_after: list[str] = field(factory=list)
    report: str | None = None
    patch: str | None = None
    warnings: list[str] = field(factory=list)
    _after: Measurement = field(factory=lambda: Measurement(()))

    def warn(self, message: str) -> None:
        if message not in self.warnings:
            self.warnings.append(message)

    def block(self, reason: str) -> None:
        self.status, self.blocked_reason = "blocked", reason

    def set_measurements(self, before: Measurement, after: Measurement, threshold: float = GOOD_ENOUGH) -> None:
        self.failed = [failure.target.name for failure in before.failures]
        self._after, self.nothing_left = after, has_nothing_left(after, threshold) and not self.failed
        self.summary = standing(after, threshold)
        if self.failed:
            self.summary += f" That leaves out {first_few(self.failed)}, which could not be captured."
        if any(finding.reason for finding in after.findings) and self.worker == "builtin" and not self.nothing_left:
            self.summary += " To hand what is left to a coding agent, run `trueup implement --worker claude`."
        self.score_before, self.match_score = before.score, after.score
        self.targets = [observation.capture.target.name for observation in after.observations]
        self.shots_before = [str(observation.capture.shot) for observation in before.observations]
        self.shots_after = [str(observation.capture.shot) for observation in after.observations]
        self.findings = [finding_json(finding) for finding in after.findings]
        self.compared, self.content = after.compared, [finding_json(finding) for finding in after.content]
        self.for_person = [finding_json(finding) for finding in after.for_person]
        gaps = [f"[{', '.join(targets)}] {words}" for words, targets in with_costs(after.findings)]
        more = [f"... and {len(gaps) - _MAX_GAPS} more."] * (len(gaps) > _MAX_GAPS)
        self.match_gaps = "\n".join(gaps[:_MAX_GAPS] + more)

    def move_shots(self, old: Path, new: Path) -> None:
        for shots in (self.shots_before, self.shots_after):
            shots[:] = [str(new / Path(shot).relative_to(old)) for shot in shots]

    def whole(self) -> dict[str, Any]:
        return asdict(self, filter=lambda key, _: key.name != "_after")

    def reply(self) -> dict[str, Any]:
        """The result, cut to a size that hosts accept."""
        after, rest = (
            self._after,
            f"all are in {Path(self.report).with_name('result.json')}" if self.report else "no file has the rest",
        )
        every: dict[str, tuple[Sequence[object], float]] = {
            "for_person": (merged(after.for_person), 500),
            "content": (merged(after.content), 700),
            "edits": ([*map(_brief, self.edits)], 2000),
            "text_changes": (self.text_changes, 1000),
            "escalated": (self.escalated, 700),
        }
        findings = merged(after.findings)
        reply = self.whole() | {"findings": fitting(findings[:_MAX_FINDINGS], 4000)}
        reply |= {key: fitting(*section) for key, section in every.items()}
        reply |= {"match_gaps": shortened(self.match_gaps, 1000), "diff": shortened(self.diff, 6000)}
        reply["warnings"] = warnings = first_lines(self.warnings, 2000, each=1000)
        if (kept := len(reply["findings"])) < len(findings):
            warnings.append(f"These are the worst {kept} of {len(findings)} findings; {rest}.")
        for key, (entries, _) in every.items():
            if len(reply[key]) < len(entries):
                warnings.append(f"'{key}' has the first {len(reply[key])} of {len(entries)} entries; {rest}.")
        if reply["diff"] != self.diff:
            warnings.append("The diff is cut short here. The file 'patch' has all of it.")
        lists = ("targets", "shots_before", "shots_after")
        room = MAX_TOKENS - tokens({key: value for key, value in reply.items() if key not in lists})
        rows = fitting(zip(*(reply[key] for key in lists), strict=True), room)
        if len(rows) < len(self.targets):
            warnings.append(f"These are the first {len(rows)} of {len(self.targets)} targets; {rest}.")
        return reply | {key: reply[key][: len(rows)] for key in lists}


def escalated_of(rounds: Rounds) -> list[dict[str, str]]:
    return [
        {"source": f"{path}:{escalation.line}", "reason": escalation.reason}
        for path, escalation in rounds.escalations.items()
    ]


def _brief(edit: dict[str, Any]) -> dict[str, Any]:
    more = len(edit["closes"]) - _MAX_CLOSED
    return edit | {"closes": edit["closes"][:_MAX_CLOSED] + [f"and {more} more"] * (more > 0)}
