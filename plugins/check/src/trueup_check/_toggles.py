"""Reads from a project's scripts which classes they toggle, and on what."""

import re
from collections.abc import Iterator
from pathlib import Path
from typing import NamedTuple, TypedDict

from trueup import TextFile
from trueup_styles.internal import markup_files

_STRING = r"""(?:"([^"\n]*)"|'([^'\n]*)'|`([^`$\n]*)`)"""
_CLASS_CALL = re.compile(r"\.(?:classList\??\.(?:add|remove|toggle|replace)|(?:add|remove|toggle)Class)\(([^)]*)")
_CLASS_BINDING = re.compile(r"""\bclass[:.]([\w-]+)[\s=\]>]|:class=["']\{\s*'?([\w-]+)'?\s*:""")
_HIDING = re.compile(r"""\.(?:hidden\s*=(?!=)|(?:set|toggle)Attribute\(\s*["']hidden["'])""")
_LOOKUP = re.compile(rf"(querySelector(?:All)?|closest|getElementById|\$|jQuery)(?:<\w+>)?\(\s*{_STRING}\s*\)[!?]?")
_STATE_WORD = re.compile(
    r"(?<![\w-])(?:(?:is|has)-)?(?:active|open|show|selected|invalid|required|error|disabled|expanded|collapsed|loading"
    r"|(?:theme-)?dark(?:-?mode|-theme)?|data-(?:[a-z]+-)?(?:theme|mode|scheme))(?![\w-])",
    re.IGNORECASE,
)
_THEMED = re.compile(r"dataset\.(theme|mode)\b|next-themes")
_RESPONSIVE = re.compile(r"matchMedia|innerWidth|clientWidth|[rR]esize|\bimport\b|<script[^>]+(min\.js|//)")
_RECEIVER = 120
"""Characters before a call in which to look for what it is called on."""


class Toggles(TypedDict):
    classes: dict[str, list[str]]
    hidden: list[str] | None
    """Selectors of the elements that scripts hide. An empty one stands for an element that is not known."""
    words: list[str]


class Scripts(NamedTuple):
    toggles: Toggles
    may_follow_window: bool
    """Whether the scripts, or a library, may draw another page for another width or colour scheme."""


def scripts_in(folder: Path) -> Scripts:
    classes: dict[str, list[str]] = {}
    hidden: list[str] = []
    words: set[str] = set()
    may_follow_window = False
    for file in markup_files(folder):
        text = TextFile.read(file).text
        for name, selector in _toggled_classes(text):
            classes.setdefault(name, []).extend(filter(None, [selector]))
        hidden += [_receiver(text, found.start()) for found in _HIDING.finditer(text)]
        words.update(_STATE_WORD.findall(text), ["dark", "data-theme", "data-mode"] * bool(_THEMED.search(text)))
        may_follow_window |= bool(_RESPONSIVE.search(text))
    if words & {"error", "required", "invalid"}:
        words.add("invalid")
    unique = {name: sorted(set(selectors)) for name, selectors in classes.items()}
    return Scripts(
        {"classes": unique, "hidden": sorted(set(hidden)) or None, "words": sorted(words)}, may_follow_window
    )


def _toggled_classes(text: str) -> Iterator[tuple[str, str]]:
    for call in _CLASS_CALL.finditer(text):
        # What follows the first argument of `toggle` is a condition.
        given = call[1].partition(",")[0] if "toggle" in call[0].partition("(")[0] else call[1]
        names = " ".join("".join(groups) for groups in re.findall(_STRING, given)).split()
        yield from ((name, _receiver(text, call.start())) for name in names)
    yield from (("".join(groups), "") for groups in _CLASS_BINDING.findall(text))


def _receiver(text: str, end: int) -> str:
    """A selector for the element that the expression ending at `end` refers to. Empty if that cannot be told."""
    before = text[max(0, end - _RECEIVER) : end]
    if lookup := next((found for found in _LOOKUP.finditer(before) if found.end() == len(before)), None):
        return _selector(lookup)
    if not (variable := re.search(r"(?<![\w$.])([\w$]+)[!?]?$", before)):
        return "body" if before.endswith(".body") else "html" if before.endswith(".documentElement") else ""
    assigned = re.compile(rf"(?<![\w$.]){re.escape(variable[1])}\s*=\s*(?:[\w$]+\.)?{_LOOKUP.pattern}")
    if lookup := assigned.search(text):
        return _selector(lookup)
    return f"#{variable[1]}" if re.search(rf"""\bid=["']?{re.escape(variable[1])}\b""", text) else ""


def _selector(lookup: re.Match[str]) -> str:
    return "#" * (lookup[1] == "getElementById") + "".join(filter(None, lookup.groups()[1:]))
