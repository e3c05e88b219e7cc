"""Reverts those of a worker's changes that the gates refuse."""

from itertools import zip_longest

from attrs import define, evolve, field, frozen

from trueup import Change, Run, Verdict
from trueup.internal import Hooks, Workspace, decide, judge_path

_ONLY_PLAIN_FILES = "only a plain file of up to 64 MiB may change, and it must stay one"


@frozen(kw_only=True)
class Refusal:
    path: str
    reason: str
    line: int | None = None
    is_part: bool = False
    """Whether the rest of the file's change stays."""
    is_in_scope: bool = False
    """Whether the file is in scope, so that the worker could fix the edit, or a person accept it."""
    escalated: Change | None = None
    """The change, if a person may decide on it."""

    @property
    def reverted(self) -> str:
        return f"Reverted {'part of ' * self.is_part}{self.path}: {self.reason.rstrip('.')}."

    @property
    def to_mend(self) -> str:
        return f"Fix {self.path}: {self.reason.rstrip('.')}."


@define
class GateResult:
    allowed: list[Change] = field(factory=list)
    in_scope: list[Change] = field(factory=list)
    """The changes to files in scope, as the worker made them, allowed or not."""
    refusals: list[Refusal] = field(factory=list)


def gate_changes(hooks: Hooks, workspace: Workspace, run: Run) -> GateResult:
    """End the worker's turn. Only what is allowed is left in the workspace."""
    changes, odd = workspace.end_turn()
    gated = GateResult()
    gated.refusals += [Refusal(path=path, reason=_ONLY_PLAIN_FILES) for path in odd]
    parts, reverted = [], []
    for change in changes:
        verdict, is_in_scope = (
            decide(hooks, change, run.config, run),
            judge_path(change.path, run.config).action != "deny",
        )
        gated.in_scope += [change] * (is_in_scope or verdict.action == "allow")
        if verdict.action == "allow":
            gated.allowed.append(change)
            continue
        part = _harmless_part(hooks, change, verdict, run)
        parts += part
        reverted.append(change.path)
        gated.refusals.append(
            _refusal(evolve(change, before=part[0].after) if part else change, verdict, bool(part), is_in_scope)
        )
    workspace.undo(reverted)
    # Among the reverted files may be what a watcher built from the allowed ones. Writing those has it build again.
    rewritten = [change for change in gated.allowed if reverted and change.after is not None]
    workspace.write([*rewritten, *parts])
    gated.allowed += parts
    return gated


def _refusal(refused: Change, verdict: Verdict, is_part: bool, is_in_scope: bool) -> Refusal:
    old, new = ((side or b"").split(b"\n") for side in (refused.before, refused.after))
    first = next((number for number, (was, now) in enumerate(zip_longest(old, new), 1) if was != now), 1)
    return Refusal(
        path=refused.path,
        reason=verdict.reason,
        line=verdict.line or first,
        is_part=is_part,
        is_in_scope=is_in_scope,
        escalated=refused if verdict.action == "escalate" else None,
    )


def _harmless_part(hooks: Hooks, change: Change, verdict: Verdict, run: Run) -> list[Change]:
    if verdict.action != "escalate" or verdict.keep in (None, change.before):
        return []
    part = evolve(change, after=verdict.keep)
    return [part] if decide(hooks, part, run.config, run).action == "allow" else []
