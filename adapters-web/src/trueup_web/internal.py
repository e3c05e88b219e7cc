"""What trueup's own plugins take from the web adapter. Not promised: it may change in any release."""

from importlib import import_module
from typing import TYPE_CHECKING

if TYPE_CHECKING:
    from trueup_web._app import WebApp
    from trueup_web._browser.linking import bundled
    from trueup_web._browser.page_cache import shared
    from trueup_web._browser.scripts import load_script
    from trueup_web._capture.out_of_sight import brought_into_view
    from trueup_web._capture.visit import NotFoundError, Visit
    from trueup_web._detect.package import own_packages
    from trueup_web._detect.routes import LOGS_OUT
    from trueup_web._tab import Tab
    from trueup_web._util.npm import npm_files
    from trueup_web._util.syntax import BRACES, Attribute, Document, Tag
else:
    _HOMES = {
        "Attribute": "_util.syntax",
        "BRACES": "_util.syntax",
        "Document": "_util.syntax",
        "LOGS_OUT": "_detect.routes",
        "NotFoundError": "_capture.visit",
        "Tab": "_tab",
        "Tag": "_util.syntax",
        "Visit": "_capture.visit",
        "WebApp": "_app",
        "brought_into_view": "_capture.out_of_sight",
        "bundled": "_browser.linking",
        "load_script": "_browser.scripts",
        "npm_files": "_util.npm",
        "own_packages": "_detect.package",
        "shared": "_browser.page_cache",
    }

    def __getattr__(name):
        """The browser's driver and the parsers are slow to import, and many calls need neither."""
        if name not in _HOMES:
            raise AttributeError(name)
        return getattr(import_module(f"trueup_web.{_HOMES[name]}"), name)
