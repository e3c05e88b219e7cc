"""Traces a page's styles to their source, and edits them there. These names are for a worker."""

from trueup_styles._public import Declaration, Rule, rules_of, set_values

__all__ = ["Declaration", "Rule", "rules_of", "set_values"]
