"""What a worker may say of its edits, for the result of the run."""

from collections.abc import Callable

from attrs import frozen

from trueup._plugins.values import Finding, Run


@frozen(kw_only=True)
class Edit:
    """One declaration that a worker changed, and why."""

    source: str
    """`file:line`, relative to the project, before the edit."""
    selector: str
    property: str
    was: str | None
    now: str | None
    closes: tuple[str, ...]
    """The differences that would be back without it, each as `[target, target] element: property`."""


def record_edits(run: Run, edits: list[Edit], *, are_restored: bool = False) -> None:
    """A worker's account of its edits, for the result if the round is kept.

    With `are_restored`, each was seen to bring back an approved look, so the score need not show it.
    """
    run.memo["edits.restore"] = are_restored
    run.memo.setdefault("edits", []).extend(edits)


def record_reasons(run: Run, target_name: str, explain: Callable[[Finding], str | None]) -> None:
    """`explain` is asked, once the run has ended, why each finding of that target was left. The last one counts."""
    run.memo.setdefault("reasons", {})[target_name] = explain
