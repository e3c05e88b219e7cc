"""Checks a key that a plugin adds to the config."""

import re
from collections.abc import Container, Mapping
from types import NoneType, UnionType
from typing import Any, Literal, Union, get_args, get_origin

import attrs

from trueup._config.model import Config
from trueup._util.errors import TrueupError

_PLAIN = (str, int, float, bool, NoneType, ...)


def check_section(key: str, kind: type, taken: Container[str]) -> None:
    if key in taken or key in attrs.fields_dict(Config) or not re.fullmatch(r"[a-z][a-z0-9_]*", key):
        raise TrueupError(f"The config key '{key}' is taken, or is not in snake_case. Rename it.")
    if is_list(kind) or getattr(kind, "__bases__", ()) == (str,):
        return
    if not attrs.has(kind) or any(attribute.default is attrs.NOTHING for attribute in attrs.fields(kind)):
        raise TrueupError(f"The config key '{key}' needs an attrs class whose fields all have defaults.")
    if not _is_readable(kind):
        raise TrueupError(
            f"A field of the config key '{key}' has a type that cannot be read. "
            "Use str, int, float, bool, Literal, tuple[X, ...], Mapping[str, X], X | None or an attrs class."
        )


def is_list(kind: object) -> bool:
    """Whether it is a subclass of `tuple[str, ...]`, for a key that lists texts."""
    return getattr(kind, "__orig_bases__", ()) == (tuple[str, ...],)


def _is_readable(kind: Any) -> bool:
    if attrs.has(kind):
        return all(_is_readable(attribute.type) for attribute in attrs.fields(attrs.resolve_types(kind)))
    if get_origin(kind) in (tuple, Mapping, Union, UnionType):
        return all(map(_is_readable, get_args(kind)))
    return get_origin(kind) is Literal or kind in _PLAIN
