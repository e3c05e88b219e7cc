"""What trueup's own plugins take from the web adapter. Not promised: it may change in any release."""

from importlib import import_module
from typing import TYPE_CHECKING

__all__ = [
    "Block",
    "Declaration",
    "Line",
    "Sheets",
    "Stylesheet",
    "Tab",
    "WebApp",
    "load_script",
    "placed",
    "rewritten",
]

if TYPE_CHECKING:
    from trueup_web._app import WebApp
    from trueup_web._css import Block, Declaration, Line, Stylesheet
    from trueup_web._places import placed
    from trueup_web._scripts import load_script
    from trueup_web._sheets import Sheets
    from trueup_web._styles.splicing import rewritten
    from trueup_web._tab import Tab
else:
    _HOMES = {
        "WebApp": "_app",
        "Block": "_css",
        "Declaration": "_css",
        "Line": "_css",
        "Stylesheet": "_css",
        "placed": "_places",
        "load_script": "_scripts",
        "Sheets": "_sheets",
        "rewritten": "_styles.splicing",
        "Tab": "_tab",
    }

    def __getattr__(name):
        """The readers of styles are slow to import, and many calls need none."""
        if name not in _HOMES:
            raise AttributeError(name)
        return getattr(import_module(f"trueup_web.{_HOMES[name]}"), name)
