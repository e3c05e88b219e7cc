"""What trueup's own plugins take from the web adapter. Not promised: it may change in any release."""

from importlib import import_module
from typing import TYPE_CHECKING

__all__ = [
    "LOGS_OUT",
    "Block",
    "Declaration",
    "Line",
    "Sheets",
    "Stylesheet",
    "Tab",
    "WebApp",
    "brought_into_view",
    "bundled",
    "colour_of",
    "components",
    "load_script",
    "markup_files",
    "markup_of",
    "new_block",
    "npm_files",
    "path_from",
    "placed",
    "queries_of",
    "query_of",
    "query_order",
    "rewritten",
]

if TYPE_CHECKING:
    from trueup_web._app import WebApp
    from trueup_web._browser.scripts import bundled, load_script
    from trueup_web._capture.out_of_sight import brought_into_view
    from trueup_web._detect.routes import LOGS_OUT
    from trueup_web._sources.css.additions import new_block, queries_of, query_of, query_order
    from trueup_web._sources.css.model import Block, Declaration, Line, Stylesheet
    from trueup_web._sources.css.splicing import rewritten
    from trueup_web._sources.css.values import colour_of, components
    from trueup_web._sources.locate import placed
    from trueup_web._sources.markup.index import markup_files, markup_of, path_from
    from trueup_web._sources.sheets import Sheets
    from trueup_web._tab import Tab
    from trueup_web._util.npm import npm_files
else:
    _HOMES = {
        "Block": "_sources.css.model",
        "Declaration": "_sources.css.model",
        "LOGS_OUT": "_detect.routes",
        "Line": "_sources.css.model",
        "Sheets": "_sources.sheets",
        "Stylesheet": "_sources.css.model",
        "Tab": "_tab",
        "WebApp": "_app",
        "brought_into_view": "_capture.out_of_sight",
        "bundled": "_browser.scripts",
        "colour_of": "_sources.css.values",
        "components": "_sources.css.values",
        "load_script": "_browser.scripts",
        "markup_files": "_sources.markup.index",
        "markup_of": "_sources.markup.index",
        "new_block": "_sources.css.additions",
        "npm_files": "_util.npm",
        "path_from": "_sources.markup.index",
        "placed": "_sources.locate",
        "queries_of": "_sources.css.additions",
        "query_of": "_sources.css.additions",
        "query_order": "_sources.css.additions",
        "rewritten": "_sources.css.splicing",
    }

    def __getattr__(name):
        """The readers of styles are slow to import, and many calls need none."""
        if name not in _HOMES:
            raise AttributeError(name)
        return getattr(import_module(f"trueup_web.{_HOMES[name]}"), name)
