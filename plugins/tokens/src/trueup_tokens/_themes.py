"""Compares each variable of a theme with the token of the same name, in that theme's mode."""

import re
from collections.abc import Iterable, Iterator, Mapping

from attrs import frozen

from trueup_styles.internal import Block, Declaration
from trueup_tokens._aliases import Token
from trueup_tokens._colours import colour_in_variable
from trueup_tokens._names import says_dark, words_of
from trueup_tokens._scale import Scale

_ROOT = re.compile(r"@theme.*|:root|:host|html|body|\*")
_ALIAS = re.compile(r"var\(\s*(--[^\s,)]+)\s*\)")
_MAX_HOPS = 8
_THEME_WORDS = {
    "root",
    "host",
    "html",
    "body",
    "data",
    "theme",
    "mode",
    "color",
    "scheme",
    "bs",
    "is",
    "where",
    "class",
}
"""The words in a theme's selector that are not the theme's name."""


@frozen(kw_only=True)
class Named:
    block: Block
    declaration: Declaration
    token: str
    want: str | None
    """The value that it should have. `None` if it has the token's value already."""
    colour: tuple[int, ...]
    """The token's red, green and blue, if it is a colour."""

    @property
    def is_alias(self) -> bool:
        """Whether it is only a `var()`. That follows another variable through every theme, as a value would not."""
        return bool(_ALIAS.fullmatch(self.declaration.value))


def mode_of(block: Block, modes: Iterable[str]) -> str | None:
    """The theme that a block defines: one of `modes`, or "" for the usual one. `None` if it is for part of a page."""
    conditions = [condition for condition in block.conditions if not condition.startswith("@layer")]
    selectors = [part.strip() for part in re.sub(r"\([^()]*\)|\[[^\]]*\]", "", block.selector).split(",")]
    is_whole = any(part.startswith("@theme") or not re.search(r"[\s>+~]", part) for part in selectors)
    if not is_whole or not all("color-scheme" in condition for condition in conditions):
        return None
    if says_dark(" ".join([*conditions, block.selector])):
        words = words_of(re.sub(r":not\([^)]*\)", "", block.selector))
        return "dark" if {*words} <= {"dark", *_THEME_WORDS} else None
    if any(_ROOT.fullmatch(part.strip()) for part in block.selector.split(",")):
        return ""
    own = " ".join(word for word in words_of(block.selector) if word not in _THEME_WORDS)
    return next((mode for mode in modes if " ".join(words_of(mode)) == own), None)


def named_variables(blocks: Iterable[Block], scales: Mapping[str, Scale], mode: str) -> Iterator[Named]:
    """The theme variables that are named after a token. `scales` are by mode: light, dark, and the target's."""
    themes = {block: own for block in blocks if _variables(block) and (own := mode_of(block, scales)) is not None}
    usual = "light" if mode in themes.values() else mode
    values: dict[str, dict[str, str]] = {theme: {} for theme in ("", *scales)}
    for block, theme in themes.items():
        values[theme] |= {declaration.name: declaration.value for declaration in _variables(block)}
    for block, theme in themes.items():
        scale = scales[theme or usual]
        for declaration in _variables(block):
            tokens = scale._tokens_named(declaration.name)
            if tokens and (theme in ("", "light") or _is_of_mode(tokens[0], scale, scales["light"])):
                value = _followed(declaration.value, values[""] | values[theme], scale)
                if wants := [want for token in tokens if (want := scale._as_token(value, token))]:
                    colour = colour_in_variable(wants[0])
                    yield Named(
                        block=block,
                        declaration=declaration,
                        token=tokens[0].name,
                        want=None if value in wants else wants[0],
                        colour=tuple(round(255 * level) for level in colour.coords()) if colour else (),
                    )


def _variables(block: Block) -> list[Declaration]:
    return [declaration for declaration in block.declarations if declaration.name.startswith("--")]


def _is_of_mode(token: Token, scale: Scale, light: Scale) -> bool:
    """Whether the value is meant for that mode, and is not the light one for want of another."""
    is_stated_by_token = any(variants[0].has_modes for variants in scale._tokens.values())
    return token.has_modes if is_stated_by_token else scale._tokens != light._tokens


def _followed(value: str, values: Mapping[str, str], scale: Scale) -> str:
    """What an alias will stand for, once the variable that it reads has its own token's value."""
    for _ in range(_MAX_HOPS):
        if (alias := _ALIAS.fullmatch(value)) and alias[1] in values:
            value = values[alias[1]]
            value = next((scale._as_token(value, token) or value for token in scale._tokens_named(alias[1])), value)
    return value
