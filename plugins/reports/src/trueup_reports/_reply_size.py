"""Keeps replies within what hosts accept."""

import json
from collections.abc import Iterable, Sequence
from typing import TypeVar

MAX_TOKENS = 16_000
"""That is 38,400 characters at most. Gemini CLI cuts the middle out of a reply of over 40,000."""
_Item = TypeVar("_Item")


def tokens(value: object) -> float:
    """A high estimate. Paths and numbers take a token for every 2.4 bytes, and other scripts than Latin more."""
    text = json.dumps(value, ensure_ascii=False)
    plain = len(text.encode("ascii", errors="ignore"))
    return 1 + plain / 2.4 + (len(text.encode(errors="replace")) - plain) * 0.75


def fitting(items: Iterable[_Item], room: float) -> list[_Item]:
    """The first items, as many as fit in `room` tokens."""
    kept = []
    for item in items:
        if (room := room - tokens(item)) < 0:
            break
        kept.append(item)
    return kept


def shortened(text: str, room: float) -> str:
    if tokens(text) <= room:
        return text
    while tokens(text) > room:
        text = text[: int(len(text) * min(0.95, room / tokens(text)))]
    return f"{text}…"


def first_lines(lines: Sequence[str], room: float, *, each: float = 400) -> list[str]:
    kept = fitting((shortened(line, each) for line in lines), room)
    return kept + [f"... and {len(lines) - len(kept)} more."] * (len(lines) > len(kept))
