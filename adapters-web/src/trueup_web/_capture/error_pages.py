"""Tells a page from what a visitor gets in its place: an error, a login, or nothing."""

import re
from urllib.parse import parse_qs, unquote, urlsplit

from attrs import evolve, frozen

_LOGIN = re.compile(r"(?<![a-z])(log[-_]?[io]n|sign[-_]?in|auth(enticate|orize)?|sso|sessions?/new)(?![a-z])", re.I)
_ERROR_ROUTE = re.compile(r"(?<!\d)(40[134]|50[03])(?!\d)|not[-_]?found", re.I)
# The whole of a headline, or of its first part: an article may well be about these words.
_NOT_FOUND = re.compile(
    r"(error )?404( ?[-:|·–—] ?| )?((page )?not found|error)?|(page )?not found( \(404\))?"  # noqa: RUF001
    r"|(404: )?this page could not be found",
    re.I,
)


@frozen(kw_only=True)
class PageSignals:
    """What was seen on the way to a target's state."""

    asked: str
    landed: str
    """The address after loading, before any step."""
    ended: str
    status: int
    overlay: str | None
    is_storybook_manager: bool = False
    """The sidebar and toolbar around a story, which are not the project's."""
    headlines: list[str]
    asks_password: bool
    is_blank: bool
    errors: list[str]
    has_login: bool


def wrong_page_reason(signals: PageSignals) -> str | None:
    """Why the page is not to be scored. The page's own words come last, where they may be cut."""
    is_wanted = bool(_ERROR_ROUTE.search(_place(signals.asked)))  # the error page itself is under review
    if signals.overlay is not None:
        return f"the dev server shows an error in place of the page. Fix that first: {signals.overlay}"
    if signals.is_storybook_manager:
        story = parse_qs(urlsplit(signals.ended).query).get("path", [""])[0].partition("/story/")[2] or "STORY-ID"
        return f"this is Storybook's own interface. Give a story's route, as in --route '/iframe.html?id={story}'."
    if signals.status >= 400 and not (
        is_wanted and str(signals.status) in signals.asked.partition("//")[2].partition("/")[2]
    ):
        advice = "Check its route." if signals.status < 500 else "Check the server's log."
        advice = _login_advice(signals) if signals.status in (401, 403) else advice
        return f"{signals.ended.partition('?')[0]} answered HTTP {signals.status}. {advice}"
    if _is_at_login(signals):
        return f"{_place(signals.asked)} led to a login page, {_place(signals.ended)}. {_login_advice(signals)}"
    if signals.is_blank:
        return "the page is blank." + (
            f" Its first error: {signals.errors[0]}" if signals.errors else " Check its route."
        )
    for headline in () if is_wanted else signals.headlines:
        if _NOT_FOUND.fullmatch(re.split(r" [-|·–—] ", headline.strip())[0].strip(" .!")):  # noqa: RUF001
            return f"the app has no page at {_place(signals.ended)} (404). Check its route. It says: {headline}"
    return None


def is_not_found(signals: PageSignals) -> bool:
    """Whether the reason is that the app has no such page, by its status or by its headline."""
    without = evolve(signals, status=200, headlines=[]) if signals.status == 404 else evolve(signals, headlines=[])
    return wrong_page_reason(without) != wrong_page_reason(signals)


def _place(url: str) -> str:
    """A URL's path, with the route in its fragment if it has one."""
    parts = urlsplit(url)
    route = f"#{parts.fragment.partition('?')[0]}" if parts.fragment.lstrip("!").startswith("/") else ""
    return unquote(parts.path + route)


def _is_at_login(signals: PageSignals) -> bool:
    """Whether the page was redirected to a login. It does not count if steps went there, or got past it."""
    asked, landed, ended = (_place(url).rstrip("/#") for url in (signals.asked, signals.landed, signals.ended))
    if ended != landed or landed.removesuffix(".html") == asked.removesuffix(".html") or _LOGIN.search(asked):
        return False
    return bool(_LOGIN.search(landed)) or (signals.asks_password and not landed.startswith(f"{asked}/"))


def _login_advice(signals: PageSignals) -> str:
    if signals.has_login:
        return "The config's 'login' did not get past it: check its steps, or save its storage state again."
    return "Set 'login' in the config."
