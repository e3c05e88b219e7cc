"""What trueup's own plugins take from this one. Not promised: it may change in any release."""

from trueup_tokens._scale import Scale
from trueup_tokens._strays import scale_for, snapped_lines

__all__ = ["Scale", "scale_for", "snapped_lines"]
