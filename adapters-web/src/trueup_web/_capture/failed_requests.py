"""Tells the failed requests that change what a page shows from those that a visitor would not notice."""

import re
from collections.abc import Callable
from urllib.parse import urlsplit

from trueup_web._browser.network import DATA, Refusal
from trueup_web._server.site import is_loopback

_FONT_SERVICE = re.compile(r"font|typekit|typography", re.IGNORECASE)
_API = re.compile(r"(?<![a-z])(api|graphql|gql|t?rpc|rest)(?![a-z])", re.IGNORECASE)
# Analytics, and what dev servers and sockets ask for by themselves.
_BACKGROUND = re.compile(
    r"/(analytics|telemetry|track|collect|beacon|insights|vitals|rum|envelope|socket\.io|sockjs[\w-]*)(/|$)"
    r"|/__(vite|next|webpack|nuxt)|\.hot-update\.",
    re.IGNORECASE,
)
# Any other 4xx is an answer that apps are built to show: nobody is logged in, or a field is wrong.
_NO_DATA = re.compile(r"HTTP (404|408|429|5\d\d)|(?!HTTP ).*")


def is_needed(url: str, refusal: Refusal, owns: Callable[[str], bool]) -> bool:
    """Whether the failed request leaves the page without styles or data. A font service's stylesheet does not."""
    parts = urlsplit(url)
    place, is_own = f"{parts.hostname}{parts.path}", owns(url) or is_loopback(url)
    if refusal.is_prefetch:
        return False
    if refusal.kind == "stylesheet":
        return is_own or not _FONT_SERVICE.search(place)
    if refusal.kind not in DATA or not _NO_DATA.fullmatch(refusal.why) or _BACKGROUND.search(parts.path):
        return False
    if refusal.method == "GET":
        return is_own or bool(_API.search(place)) or parts.path.endswith(".json")
    return refusal.method == "POST" and (bool(_API.search(place)) if is_own else "graphql" in place.lower())
