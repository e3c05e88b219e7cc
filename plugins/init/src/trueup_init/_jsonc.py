"""Adds a member to a JSON file that may have comments, and changes none of the text that is there."""

import json
import re
from collections.abc import Sequence
from typing import Any

_STRING = r'"(?:\\.|[^"\\\n])*"'
_COMMENT = re.compile(rf"{_STRING}|(//[^\r\n]*|/\*.*?\*/)", re.DOTALL)
_LAST_COMMA = re.compile(rf"{_STRING}|(,)(?=\s*[\]}}])")
_KEY = re.compile(rf"\s*,?\s*({_STRING})\s*:\s*")


class NotAnObjectError(ValueError):
    pass


def with_member(text: str, path: Sequence[str], value: Any) -> str:
    """`text` with `value` at `path`, unless something is there. A list there gains the items that it lacks.

    Raises ValueError if the text is not sound.
    """
    if not _blanked(_COMMENT, text).strip():
        text += "\n" * bool(text.strip()) + "{}\n"
    bare = _blanked(_LAST_COMMA, _blanked(_COMMENT, text))
    json.loads(bare)
    start = len(bare) - len(bare.lstrip())
    for depth, key in enumerate(path):
        if bare[start] != "{":
            raise NotAnObjectError(f"'{path[depth - 1]}' is not an object" if depth else "it does not hold an object")
        members = _members(bare, start)
        if key not in members:
            for inner in reversed(path[depth + 1 :]):
                value = {inner: value}
            return _inserted(text, bare, start, depth + 1, {key: value})
        start = members[key]
    if not isinstance(value, list):
        return text
    if not isinstance(present := json.JSONDecoder().raw_decode(bare, start)[0], list):
        raise ValueError(f"'{path[-1]}' is not a list")
    added = ", ".join(json.dumps(item) for item in value if item not in present)
    return text[: start + 1] + added + ", " * bool(added and present) + text[start + 1 :]


def _blanked(pattern: re.Pattern[str], text: str) -> str:
    """Replace what the pattern's group matches with spaces, so that every position still holds."""
    return pattern.sub(lambda found: re.sub(r"[^\r\n]", " ", found[0]) if found[1] else found[0], text)


def _members(bare: str, start: int) -> dict[str, int]:
    """Where each value of the object at `start` begins."""
    members, at = {}, start + 1
    while key := _KEY.match(bare, at):
        members[json.loads(key[1])] = key.end()
        at = json.JSONDecoder().raw_decode(bare, key.end())[1]
    return members


def _inserted(text: str, bare: str, start: int, depth: int, member: dict[str, Any]) -> str:
    """Insert a member after the object's last one and its comments, indented as the file is."""
    close = json.JSONDecoder().raw_decode(bare, start)[1] - 1
    last, end = len(bare[:close].rstrip()), len(text[:close].rstrip())
    step = found[1] if (found := re.search(r'^([ \t]+)"', bare, re.MULTILINE)) else "  "
    has_comma = "," in _blanked(_COMMENT, text[last:close])
    lines = json.dumps(member, indent=step).splitlines()[1:-1]
    added = "".join(f"\n{step * (depth - 1)}{line}" for line in lines) + "," * has_comma
    gap = text[end:close] if "\n" in text[end:close] else ""
    newline = "\r\n" if "\r\n" in text else "\n"
    added = (added + ("" if gap else f"\n{step * (depth - 1)}")).replace("\n", newline)
    comma = "" if has_comma or last == start + 1 else ","
    return text[:last] + comma + text[last:end] + added + gap + text[close:]
