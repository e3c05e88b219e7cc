"""What trueup's own plugins take from this one. Not promised: it may change in any release."""

from trueup_tokens._off_scale import scale_for, snapped_lines
from trueup_tokens._scale import Scale
