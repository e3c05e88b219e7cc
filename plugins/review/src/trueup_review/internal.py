"""What trueup's own plugins take from this package. Not promised: it may change in any release."""

from trueup_review._approved_sources import sources_since
