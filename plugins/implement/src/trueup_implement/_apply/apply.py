"""Merges a run's changes into the user's files as they are now."""

from collections.abc import Callable, Sequence
from pathlib import Path
from typing import Self

from attrs import frozen

from trueup import Change, TrueupError
from trueup.internal import ask_git
from trueup_implement._apply.merge import planned_steps
from trueup_implement._apply.recovery import Warn, recover
from trueup_implement._apply.transaction import repository_lock, write_steps


@frozen
class Head:
    """What git has checked out. Outside a repository, both are `None`."""

    branch: str | None
    commit: str | None

    @classmethod
    def read(cls, project: Path) -> Self:
        branch = ask_git(project, "symbolic-ref", "--quiet", "--short", "HEAD")
        return cls(branch, ask_git(project, "rev-parse", "--verify", "--quiet", "--short", "HEAD"))

    def require_same_branch(self, project: Path, warn: Warn) -> None:
        """Raise if the user switched to a branch of other code. The same commit, or a first commit, is fine."""
        now = self.read(project)
        if self.commit is None or (now.branch == self.branch and now.branch) or now == self:
            return
        switch = f"you switched from {self.branch or self.commit} to {now.branch or now.commit} during the run"
        if now.commit != self.commit:
            raise TrueupError(f"{switch}, and the edits were not measured on that branch.")
        warn(f"The edits are applied to another branch of the same commit: {switch}.")


def apply_changes(
    changes: Sequence[Change],
    project: Path,
    journal: Path,
    warn: Warn,
    objection: Callable[[Change], str | None] = lambda _: None,
) -> list[str]:
    """Return the files that were written. `objection` is asked about each text that a merge made."""
    with repository_lock(project):
        recover(project, warn)
        steps = planned_steps(changes, project)
        gated = set(changes)
        for step in steps:
            if step not in gated and (reason := objection(step)):
                raise TrueupError(f"{step.path} was edited during the run, and in the merged file {reason}.")
        return write_steps(steps, project, journal)
