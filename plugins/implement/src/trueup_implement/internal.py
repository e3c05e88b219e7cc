"""What trueup's own plugins take from this package. Not promised: it may change in any release."""

from trueup_implement._apply.apply import apply_changes
from trueup_implement._apply.journal import JOURNAL_INDEX, load_journal, save_journal
from trueup_implement._apply.merge import ConflictError, merged, reversed_change
from trueup_implement._apply.undo import is_undone
from trueup_implement._diff import hunks_of, moved
from trueup_implement._effects import Likeness, fixed_among

__all__ = [
    "JOURNAL_INDEX",
    "ConflictError",
    "Likeness",
    "apply_changes",
    "fixed_among",
    "hunks_of",
    "is_undone",
    "load_journal",
    "merged",
    "moved",
    "reversed_change",
    "save_journal",
]
