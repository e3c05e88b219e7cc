"""What trueup's own plugins take from this one. Not promised: it may change in any release."""

from trueup_match._compare import Comparer, comparer

__all__ = ["Comparer", "comparer"]
