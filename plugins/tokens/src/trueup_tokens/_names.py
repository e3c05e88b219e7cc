"""What a token's name says that it measures."""

import re

_WORD = re.compile(r"[A-Z]+(?![a-z])|[A-Z]?[a-z]+")
# The first that fits decides. Each is matched against whole words, which may be plural.
_KINDS = {
    "font-weight": r"(font)?weight",
    "other": r"letter ?spacing|word spacing|tracking|line ?height|leading|paragraph ?(spacing|indent)|(box)?shadow"
    r"|elevation|blur|breakpoint|viewport|opacity|opacitie|z ?index|duration|delay|ratio|factor|multiplier"
    r"|(border|stroke|outline) ?(width|size)",
    "radius": r"(border)?radius|radii|corner|round(ed|ing|ness)?",
    "font-size": r"fontsize|(font|text|type|typography)( .*)? (size|scale)|typescale|sizes?( .*)? font",
    "space": r"space|spacer|spacing|gap|padding|margin|gutter|inset",
    "size": r"dimension|size|sizing",
}
_FIGMA_SCOPES = {"GAP": "space", "CORNER_RADIUS": "radius", "FONT_SIZE": "font-size"} | dict.fromkeys(
    ("FONT_WEIGHT", "FONT_STYLE"), "font-weight"
)


def words_of(name: str) -> list[str]:
    return [word.lower() for word in _WORD.findall(name)]


def says_dark(selector: str) -> bool:
    """Whether a selector, or an at-rule's prelude, is for dark mode."""
    return "dark" in words_of(re.sub(r":not\([^)]*\)", "", selector))


def keys_of(name: str) -> tuple[str, str]:
    """Two keys by which a token and a variable match by name: all their words, and all but a leading "colour"."""
    words = [word.lower() for word in re.findall(rf"{_WORD.pattern}|\d+|[^\W\d_]+", name)]
    whole = " ".join(words[:-1] if name.endswith(".DEFAULT") else words)
    return whole, re.sub(r"^colou?rs? ", "", whole)


def kind_named(name: str) -> str:
    """What a name says that it measures. `other` has no scale, and `size` is a length that could be anything."""
    words = " ".join(words_of(name))
    kind = next((kind for kind, pattern in _KINDS.items() if re.search(rf"\b({pattern})s?\b", words)), "")
    return "font-size" if kind in ("", "size") and name.startswith("--text-") else kind  # as Tailwind names them


def kinds_of(name: str, type_: str, scopes: tuple[str, ...]) -> list[str]:
    """What a token measures: by its Figma scopes, or else a type that is more than a length, or else its name."""
    if scopes and "ALL_SCOPES" not in scopes:
        kinds = [_FIGMA_SCOPES[scope] for scope in scopes if scope in _FIGMA_SCOPES]
        return kinds or ["size" if "WIDTH_HEIGHT" in scopes else "other"]
    typed = kind_named(type_)
    return [typed if typed not in ("", "size") else kind_named(name) or typed]
