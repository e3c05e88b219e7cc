"""The JSON Schema of the config, derived from its classes."""

import json
from collections.abc import Mapping
from functools import cache, reduce
from importlib.resources import files
from operator import or_
from types import NoneType
from typing import Any, get_args, get_origin

import attrs

from trueup import Config
from trueup.internal import type_schema

_SCALARS: dict[type, Any] = {
    str: ["string", "number", "boolean"],  # the reader takes any scalar as the text that was typed
    int: "integer",
    float: "number",
    bool: "boolean",
}


def config_schema(sections: Mapping[str, type]) -> dict[str, Any]:
    """The config's JSON Schema. `sections` are the keys that plugins add."""
    schema = {"$schema": "http://json-schema.org/draft-07/schema#", "title": "trueup.yaml", **_record(Config)}
    for key, kind in sections.items():
        own = _record(kind) if attrs.has(kind) else _of(str if issubclass(kind, str) else tuple[str, ...], {})
        description = _descriptions()["Config"].get(key) or kind.__doc__
        schema["properties"][key] = own | ({"description": description} if description else {})
    return schema


def _record(kind: type) -> dict[str, Any]:
    fields = attrs.fields(attrs.resolve_types(kind))
    words = _descriptions().get(kind.__name__, {}) if kind.__module__.startswith("trueup") else {}
    properties = {
        field.name: _property(field, words.get(field.name) or field.metadata.get("description")) for field in fields
    }
    schema = {"type": "object", "properties": properties, "additionalProperties": False}
    required = [field.name for field in fields if field.default is attrs.NOTHING]
    return schema | ({"required": required} if required else {})


@cache
def _descriptions() -> dict[str, dict[str, str]]:
    """The description of each key, by class. The file is made from the tables of the manual."""
    words: dict[str, dict[str, str]] = json.loads(files("trueup_init").joinpath("descriptions.json").read_bytes())
    return words


def _property(field: "attrs.Attribute[Any]", description: str | None) -> dict[str, Any]:
    bounds = field.metadata.get("bounds", {})
    schema = ({"description": description} if description else {}) | _of(field.type, bounds)
    default = list(field.default) or None if isinstance(field.default, tuple) else field.default
    if isinstance(default, str | int | float | list) and default != "":
        schema["default"] = default
    return schema


def _of(kind: Any, bounds: Mapping[str, int]) -> dict[str, Any]:
    def as_read(kind: Any) -> dict[str, Any] | None:
        """The schema of a type for which the config's reader takes more, or less, than the type says."""
        origin, inner = get_origin(kind), get_args(kind)
        if NoneType in inner:
            return _of(reduce(or_, (member for member in inner if member is not NoneType)), bounds)
        if origin is tuple:
            items = {"type": "array", "items": _of(inner[0], bounds)}
            return items if attrs.has(inner[0]) else {"anyOf": [items, items["items"]]}
        if kind in _SCALARS:
            return {"type": _SCALARS[kind], **bounds}
        return _record(kind) if attrs.has(kind) else None

    return type_schema(kind, as_read)
