"""Cleans up after an apply or an undo that was killed. Either way, the files end as they were before the run."""

import itertools
from collections.abc import Callable, Sequence
from contextlib import suppress
from pathlib import Path

from attrs import frozen

from trueup import Change, TrueupError
from trueup.internal import DRAFT, ask_git, first_few
from trueup_implement._apply.journal import (
    JOURNAL_INDEX,
    discard_journal,
    end_journal,
    has_head_moved,
    load_journal,
    save_journal,
    unfinished_journals,
)
from trueup_implement._apply.merge import ConflictError, file_of, planned_steps, reversed_change
from trueup_implement._apply.transaction import HalfWrittenError, repository_lock, write_step, write_steps

Warn = Callable[[str], None]


@frozen
class Recovery:
    run_id: str
    written: list[str]


def recover_applies(project: Path, warn: Warn) -> None:
    with repository_lock(project):
        recover(project, warn)


def mention_unfinished(project: Path, warn: Warn) -> None:
    """Warn of half-written applies and undos, in a call that must not write to the user's files."""
    with repository_lock(project):
        for journal in unfinished_journals(project):
            if (journal / JOURNAL_INDEX).exists():
                half = _possible([reversed_change(step) for step in load_journal(journal)], project, journal)[0]
                if half:
                    warn(f"{_what(journal)}, and is left in {_names(half)}. `trueup undo` cleans that up.")


def recover(project: Path, warn: Warn) -> list[Recovery]:
    """Clean up each unfinished journal, and return those that needed writes. The caller holds the lock."""
    done = []
    for journal in unfinished_journals(project):
        if not (journal / JOURNAL_INDEX).exists():  # none of the user's files was touched, or all were put back
            discard_journal(project, journal)
            continue
        steps = load_journal(journal)
        for step in steps:
            with suppress(ConflictError, NotADirectoryError):
                file_of(project, step.path).with_name(DRAFT).unlink(missing_ok=True)
        written = (_roll_back if journal.name == "journal" else _finish)(steps, project, journal, warn)
        done += [Recovery(journal.parent.name, written)] * bool(written)
    return done


def next_undo(run: Path) -> Path:
    """The folder for the journal of a run's next undo."""
    names = itertools.chain(["undo"], (f"undo-{number}" for number in itertools.count(2)))
    return next(run / name for name in names if not (run / name / JOURNAL_INDEX).exists())


def _roll_back(steps: Sequence[Change], project: Path, journal: Path, warn: Warn) -> list[str]:
    """Revert a half-written apply. That is recorded as an undo, so stashed edits can be undone once they return."""
    back, clashes = _possible([reversed_change(step) for step in steps], project, journal)
    try:
        written = write_steps(back, project, next_undo(journal.parent))
    except HalfWrittenError as error:  # those files are not the caller's run's
        raise TrueupError(f"{_what(journal)}, and taking it out failed. {error}") from error
    if not written:
        save_journal([], next_undo(journal.parent))
    end_journal(project, journal)
    if written:
        patch = f" Its patch is in {journal.parent}." * (journal.parent / "changes.patch").exists()
        warn(f"{_what(journal)}, and has now been taken out of {_names(back)}.{patch}")
    _mention_clashes(clashes, journal, warn)
    return written


def _finish(steps: Sequence[Change], project: Path, journal: Path, warn: Warn) -> list[str]:
    if not any(_possible([reversed_change(step) for step in steps], project, journal)):
        discard_journal(project, journal)  # it had not begun, or the user has discarded it
        return []
    rest, clashes = _possible(steps, project, journal)
    for step in rest:
        write_step(step, project)
    end_journal(project, journal)
    if rest:
        warn(f"{_what(journal)}, and has now been finished in {_names(rest)}.")
    _mention_clashes(clashes, journal, warn)
    return [step.path for step in rest]


def _possible(changes: Sequence[Change], project: Path, journal: Path) -> tuple[list[Change], list[str]]:
    """The steps that can be written, and the files that clash. What the user has committed since is theirs."""
    steps, clashes = [], []
    has_moved = has_head_moved(project, journal)
    for change in changes:
        status = ("--literal-pathspecs", "status", "--porcelain", "--ignored", "--untracked-files", "--", change.path)
        if has_moved and ask_git(project, *status) == "":
            continue
        try:
            steps += planned_steps([change], project)
        except (ConflictError, NotADirectoryError):
            clashes.append(change.path)
    return steps, clashes


def _mention_clashes(clashes: list[str], journal: Path, warn: Warn) -> None:
    if clashes:
        warn(f"{_what(journal)}. You have edited the same part of {first_few(clashes)} since, so that was left alone.")


def _what(journal: Path) -> str:
    return f"The {'apply' if journal.name == 'journal' else 'undo'} of run {journal.parent.name} was interrupted"


def _names(steps: Sequence[Change]) -> str:
    return first_few([step.path for step in steps])
