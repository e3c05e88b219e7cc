"""Measures a page against its design. These names are the whole of what another plugin may import."""

from trueup_match._compare import Comparer, comparer

__all__ = ["Comparer", "comparer"]
