"""Serves and captures web apps. These names are for a plugin that looks at pages."""

from trueup_web._public import load_script, locate, open_target, page_of

__all__ = ["load_script", "locate", "open_target", "page_of"]
