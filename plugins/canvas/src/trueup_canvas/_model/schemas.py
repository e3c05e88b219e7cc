"""Short ways to write JSON Schemas, and to word what breaks one."""

import math
from collections.abc import Iterator, Mapping
from typing import Any

from trueup import TrueupError
from trueup_canvas._model.extensions import Json

TEXT: Json = {"type": "string"}
NAME: Json = {"type": "string", "minLength": 1}
NUMBER: Json = {"type": "number"}
TRUTH: Json = {"type": "boolean"}
CELL: Json = {"type": ["string", "number", "boolean", "null"]}
LABEL: Json = {"type": ["string", "number"]}


def record(**fields: Json) -> Json:
    """The schema of an object. A name that ends in `_` is optional."""
    properties = {name.rstrip("_"): shape for name, shape in fields.items()}
    return {"type": "object", "properties": properties, "required": [name for name in fields if name[-1] != "_"]}


def many(item: Json, most: int = 10_000, least: int = 0) -> Json:
    return {"type": "array", "items": item, "minItems": least, "maxItems": most}


def one_of(words: str) -> Json:
    return {"enum": words.split()}


def between(least: float, most: float, kind: str = "number") -> Json:
    return {"type": kind, "minimum": least, "maximum": most}


def check(value: object, schema: Mapping[str, Any], what: str) -> None:
    from itertools import islice

    import jsonschema

    faults = []
    for fault in islice(jsonschema.Draft202012Validator(schema).iter_errors(value), 4):
        words = f"has over {fault.validator_value} items" if fault.validator == "maxItems" else fault.message
        faults.append(": ".join(filter(None, [".".join(map(str, fault.path)), words[-160:]])))
    if faults := faults or [f"{number} is not a number" for number in islice(_not_finite(value), 1)]:
        raise TrueupError(f"Bad {what}. {'; '.join(faults)}.")


def _not_finite(value: object) -> Iterator[float]:
    if isinstance(value, float) and not math.isfinite(value):
        yield value
    for inner in value.values() if isinstance(value, dict) else value if isinstance(value, list) else ():
        yield from _not_finite(inner)


def distinct(items: list[Json], what: str) -> None:
    ids = [item["id"] for item in items if "id" in item]
    if twice := next((key for key in ids if ids.count(key) > 1), None):
        raise TrueupError(f"Two {what} have the id '{twice}'. Give each its own.")
