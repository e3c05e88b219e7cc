"""Baselines that are pages: what is accepted, and how one is made harmless."""

import html
import re

from trueup import TrueupError
from trueup_gauge._data.validation import clean

MAX_CHARACTERS = 1_000_000
POLICY = "default-src 'none'; style-src 'unsafe-inline'; img-src data:; font-src data:; form-action 'none'"
# A tag's name cannot be escaped in HTML, so a pattern finds every one.
_CONNECTS = re.compile(r"<(link|meta|base|i?frame|fencedframe|object|embed)(?=[\s/>])", re.IGNORECASE)
_LEADS_AWAY = re.compile(r"<(a|area)(?=[\s/>])", re.IGNORECASE)
_SCRIPT = re.compile(r"<script[\s/>]", re.IGNORECASE)
_OUTSIDE = re.compile(r"""<link\s|@import|(\ssrc(set)?\s*=|url\()(?!\s*+["']?\s*+(data:|#))""", re.IGNORECASE)


def checked(page: str) -> str:
    page = clean(page, "page", MAX_CHARACTERS, required=True, lines=True).lstrip("\ufeff")
    if not re.search(r"<[a-z]", page, re.IGNORECASE):
        raise TrueupError("That is not HTML. Give the page's own text, and not the name of a file.")
    return page


def title_of(page: str) -> str:
    found = re.search(r"<title>([^<]{1,500})", page, re.IGNORECASE)
    return html.unescape(found[1]).strip() if found else "Untitled page"


def warnings_of(page: str) -> list[str]:
    checks = {
        _SCRIPT: "The page has a script, which will not run.",
        _OUTSIDE: "The page refers to other files, which will not load. Put styles inline, and pictures in data: URLs.",
    }
    return [warning for pattern, warning in checks.items() if pattern.search(page)]


def inert(page: str) -> str:
    """Make a page harmless for a sandbox. The policy stops requests, but not preconnects or links, so those go here.

    `bgsound` is an element that does nothing and may stand anywhere. Of two `href`s, the first counts.
    """
    page = _LEADS_AWAY.sub(r'<\1 href="about:srcdoc#" ', _CONNECTS.sub("<bgsound", page))
    return f'<!doctype html><meta http-equiv="Content-Security-Policy" content="{POLICY}">{page}'
