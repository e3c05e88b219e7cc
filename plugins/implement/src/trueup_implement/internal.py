"""What trueup's own plugins take from this package. Not promised: it may change in any release."""

from trueup_implement._apply.apply import apply_changes
from trueup_implement._apply.journal import JOURNAL_INDEX, load_journal, save_journal
from trueup_implement._apply.killed_runs import mention_killed_runs
from trueup_implement._apply.merge import ConflictError, merged, reversed_change
from trueup_implement._apply.undo import is_undone
from trueup_implement._diff import hunks_of, moved
from trueup_implement._effects import Likeness, fixed_among
from trueup_implement._rounds.judging import ListingTrial
