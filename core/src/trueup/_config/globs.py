"""Matches globs as .gitignore does, and in other common spellings, as a `deny` that missed would go unseen."""

import re
import unicodedata
import warnings
from collections.abc import Iterable
from functools import lru_cache

import bracex
from pathspec import GitIgnoreSpec

_BRACES = re.compile(r"\{[^{}]*,[^{}]*\}")
_BRACKET = re.compile(r"(?<!\\)[\[\]]")
_MAX_FORMS = 1000


def matches_any(globs: tuple[str, ...], path: str) -> bool:
    return _spec(globs).match_file(unicodedata.normalize("NFC", path))


def climbs(glob: str) -> bool:
    """Whether it names files outside the project."""
    return _tidy(glob).lstrip("!").startswith("../")


def check_glob(glob: str) -> None:
    """Raises ValueError, worded for the user, for a glob that cannot do what it seems to."""
    if re.search(r"^[\u2018\u201c]|[\u2019\u201d]$", glob):
        raise ValueError(f'{glob} has curly quotes. Use straight ones: "src/**".')
    if any(re.search(r",\s|\*,|,\*", form) for form in _forms(glob)):
        raise ValueError(f"'{glob}' looks like several globs. Write a list, with one glob an item.")
    if not _is_sound(_literal(_tidy(glob))):
        raise ValueError(f"'{glob}' is not a glob. Write it as in a .gitignore file.")


@lru_cache(maxsize=32)
def _spec(globs: tuple[str, ...]) -> GitIgnoreSpec:
    # Brackets are a set of letters to git, and a folder's name to Next.js and SvelteKit. Here they are both.
    forms = (pattern for glob in globs for form in _forms(glob) for pattern in dict.fromkeys([form, _literal(form)]))
    return _compile(filter(_is_sound, forms))


def _compile(globs: Iterable[str]) -> GitIgnoreSpec:
    with warnings.catch_warnings(action="ignore"):  # `re` frowns on [[...slug]]
        return GitIgnoreSpec.from_lines(globs)


def _tidy(glob: str) -> str:
    glob = re.sub(r"\\(?=[\w*.])", "/", unicodedata.normalize("NFC", glob.strip()))
    return re.sub(r"^(!?)\./", r"\1/", glob)


def _forms(glob: str) -> list[str]:
    """A glob expanded into one for each choice in its braces."""
    tight = _BRACES.sub(lambda braces: re.sub(r"\s*([{,}])\s*", r"\1", braces[0]), _tidy(glob))
    try:
        return bracex.expand(tight, keep_escapes=True, limit=_MAX_FORMS)
    except bracex.ExpansionLimitException:
        raise ValueError(f"The braces of '{glob}' give too many choices. Use * for some.") from None


def _literal(glob: str) -> str:
    return _BRACKET.sub(r"\\\g<0>", glob)


def _is_sound(glob: str) -> bool:
    try:
        _compile([glob])
    except (ValueError, re.error):
        return False
    return True
