"""What trueup's own plugins take from the tracing of styles. Not promised: it may change in any release."""

from importlib import import_module
from typing import TYPE_CHECKING

if TYPE_CHECKING:
    from trueup_styles._css.additions import new_block, queries_of, query_of, query_order
    from trueup_styles._css.model import Block, Declaration, Line, Stylesheet
    from trueup_styles._css.splicing import rewritten
    from trueup_styles._css.values import colour_of, components
    from trueup_styles._locate import placed
    from trueup_styles._markup.index import markup_files, markup_of, path_from
    from trueup_styles._sheets import Sheets
else:
    _HOMES = {
        "Block": "_css.model",
        "Declaration": "_css.model",
        "Line": "_css.model",
        "Sheets": "_sheets",
        "Stylesheet": "_css.model",
        "colour_of": "_css.values",
        "components": "_css.values",
        "markup_files": "_markup.index",
        "markup_of": "_markup.index",
        "new_block": "_css.additions",
        "path_from": "_markup.index",
        "placed": "_locate",
        "queries_of": "_css.additions",
        "query_of": "_css.additions",
        "query_order": "_css.additions",
        "rewritten": "_css.splicing",
    }

    def __getattr__(name):
        """The readers of styles are slow to import, and many calls need none."""
        if name not in _HOMES:
            raise AttributeError(name)
        return getattr(import_module(f"trueup_styles.{_HOMES[name]}"), name)
