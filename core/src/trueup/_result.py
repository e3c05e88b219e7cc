"""What `ui_implement` returns. docs/tools.md describes each key."""

from typing import Any, Literal

from attrs import asdict, define, field

from trueup._look import Look
from trueup._values import Finding

_MOST_FINDINGS = 50  # hosts limit the size of a reply
_MOST_GAPS = 10
_MOST_WARNINGS = 50


@define
class Result:
    status: Literal["ok", "not_applied"] = "ok"
    run_id: str = ""
    match_score: int | None = None
    score_before: int | None = None
    match_gaps: str = ""
    findings: list[dict[str, Any]] = field(factory=list)
    files_changed: list[str] = field(factory=list)
    diff: str = ""
    applied: bool = False
    applied_files: list[str] = field(factory=list)
    escalations: list[str] = field(factory=list)
    worker: str | None = None
    iterations: int = 0
    targets: list[str] = field(factory=list)
    shots_before: list[str] = field(factory=list)
    shots_after: list[str] = field(factory=list)
    report: str | None = None
    patch: str | None = None
    warnings: list[str] = field(factory=list)

    def warn(self, message: str) -> None:
        if message not in self.warnings:
            self.warnings.append(message)

    def take_measures(self, before: Look, after: Look) -> None:
        self.score_before, self.match_score = before.score, after.score
        self.targets = [sight.capture.target.name for sight in after.sights]
        self.shots_before = [str(sight.capture.shot) for sight in before.sights]
        self.shots_after = [str(sight.capture.shot) for sight in after.sights]
        left = after.findings
        self.findings = [_plain(finding) for finding in left]
        gaps: dict[str, dict[str, None]] = {}
        for finding in left:
            gaps.setdefault(str(finding), {})[finding.target] = None
        self.match_gaps = "\n".join(_cut([f"[{', '.join(where)}] {gap}" for gap, where in gaps.items()], _MOST_GAPS))

    def whole(self) -> dict[str, Any]:
        return asdict(self)

    def reply(self) -> dict[str, Any]:
        warnings = _cut(self.warnings, _MOST_WARNINGS)
        if len(self.findings) > _MOST_FINDINGS:
            warnings.append(f"These are the worst {_MOST_FINDINGS} of {len(self.findings)} findings; see the report.")
        return self.whole() | {"findings": self.findings[:_MOST_FINDINGS], "warnings": warnings}


def _plain(finding: Finding) -> dict[str, Any]:
    plain = {key.rstrip("_"): value for key, value in asdict(finding).items()}
    return plain | {"box": finding.box and list(finding.box)}


def _cut(lines: list[str], most: int) -> list[str]:
    return lines[:most] + ([f"... and {len(lines) - most} more."] if len(lines) > most else [])
