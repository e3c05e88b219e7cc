"""What trueup's own plugins take from this package. Not promised: it may change in any release."""

from trueup_check._approved import Drift, drifts_of
from trueup_check._gate import Gate, Regression
from trueup_check._health import HEALTH, Health, Intent, harms_between, note_design
from trueup_check._results import Harm
from trueup_check._sentences import harm_in_words
from trueup_check._views import widths_around, widths_between
