"""Validators that also normalise: keys get a fixed order, defaults are filled in, and unknown keys are dropped.

A record is named by the hash of its bytes, so equal records must come out alike. Indexing checks every record of a
store, which is why this is not JSON Schema: that takes many times as long.
"""

import difflib
import re
from collections.abc import Callable, Iterable, Mapping
from contextvars import ContextVar
from functools import lru_cache
from typing import Any, TypeAlias

Json: TypeAlias = dict[str, Any]
Shape: TypeAlias = Callable[[Any], Any]

unknown_keys: ContextVar[list[str] | None] = ContextVar("unknown_keys", default=None)
"""Where to note the keys that are left out."""


class ShapeError(ValueError):
    def __init__(self, problem: str, *path: str | int) -> None:
        super().__init__(problem)
        self.path = list(path)

    def __str__(self) -> str:
        place = "".join(f"[{step}]" if isinstance(step, int) else f".{step}" for step in self.path).lstrip(".")
        return f"{place or 'it'} {self.args[0]}"


def _unfit(wanted: str, value: object) -> ShapeError:
    found = {dict: "a mapping", list: "a list", type(None): "empty"}.get(type(value)) or f"{value!r:.80}"
    return ShapeError(f"must be {wanted}, not {found}")


def guess(word: str, choices: Iterable[str]) -> str:
    """A sentence that suggests the right name for a wrong one."""
    known = sorted(choices)
    if near := difflib.get_close_matches(word, known, n=1, cutoff=0.7):
        return f"Did you mean '{near[0]}'?"
    return f"Use one of: {', '.join(known[:20])}." if known else "There are none."


def text(most: int, least: int = 1) -> Shape:
    def check(value: Any) -> str:
        if not isinstance(value, str) or not least <= len(value) <= most:
            raise _unfit(f"text of {least} to {most} characters", value)
        return value

    return check


def matching(pattern: str, wanted: str) -> Shape:
    fits = lru_cache(10_000)(re.compile(pattern, re.ASCII).fullmatch)  # records repeat their ids and paths

    def check(value: Any) -> str:
        if not isinstance(value, str) or not fits(value):
            raise _unfit(wanted, value)
        return value

    return check


def _word(value: Any) -> Any:
    return value.strip().lower() if isinstance(value, str) else value


def one_of(*words: str) -> Shape:
    def check(value: Any) -> Any:
        if value not in words and (value := _word(value)) not in words:
            near = difflib.get_close_matches(str(value), words, n=3, cutoff=0) if len(words) > 8 else words
            raise _unfit(f"{'one such as ' * (len(words) > 8)}{' or '.join(near)}", value)
        return value

    return check


def whole(least: int, most: int) -> Shape:
    def check(value: Any) -> int:
        number = int(value) if isinstance(value, str) and re.fullmatch("[0-9]{1,16}", value) else value
        if type(number) not in (int, float) or not least <= number <= most or number % 1:
            raise _unfit(f"a whole number from {least} to {most}", value)
        return int(number)

    return check


def truth(value: Any) -> bool:
    if (known := {"true": True, "yes": True, "false": False, "no": False}.get(str(value).lower())) is None:
        raise _unfit("true or false", value)
    return known


def or_null(shape: Shape) -> Shape:
    return lambda value: None if value is None else shape(value)


def many(shape: Shape, most: int, least: int = 0) -> Shape:
    def check(value: Any) -> list[Any]:
        if not isinstance(value, list):
            raise _unfit("a list", value)
        if not least <= len(value) <= most:
            raise ShapeError(f"must have {least} to {most} items, not {len(value)}")
        checked: list[Any] = []
        try:
            for item in value:
                checked.append(shape(item))
        except ShapeError as error:
            error.path.insert(0, len(checked))
            raise
        return checked

    return check


def mapping(fields: Mapping[str, Shape]) -> Shape:
    """A validator for a mapping. A key that ends in `?` may be absent. One that ends in `*` defaults to `[]`."""
    parts = [(key.rstrip("?*"), key[-1], shape) for key, shape in fields.items()]
    names = {name for name, _, _ in parts}

    def check(value: Any) -> Json:
        if not isinstance(value, dict):
            raise _unfit(f"a mapping with {', '.join(name for name, mark, _ in parts if mark not in '?*')}", value)
        if (noted := unknown_keys.get()) is not None:
            noted += [f"'{key}' is unknown, and is ignored. {guess(key, names)}" for key in value if key not in names]
        checked = {}
        for name, mark, shape in parts:
            try:
                if name in value:
                    checked[name] = shape(value[name])
                elif mark == "*":
                    checked[name] = []
                elif mark != "?":
                    raise ShapeError("is missing")
            except ShapeError as error:
                error.path.insert(0, name)
                raise
        return checked

    return check


def by_kind(**kinds: Mapping[str, Shape]) -> Shape:
    shapes = {kind: mapping({"kind": one_of(kind), **fields}) for kind, fields in kinds.items()}
    unknown = mapping({"kind": one_of(*kinds)})

    def check(value: Any) -> Any:
        return shapes.get(str(_word(value.get("kind"))) if isinstance(value, dict) else "", unknown)(value)

    return check
