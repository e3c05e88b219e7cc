"""Tells a text that trueup wrote, in any release, from one that the user has edited since."""

import hashlib
import re

_SEAL = re.compile(r"<!-- trueup:digest (\w+) -->")
_UNSEALED = "61e7c8b6d28a"
"""The digest of the rules of version 0.1, which had no seal."""


def sealed(text: str) -> str:
    return f"{text}\n<!-- trueup:digest {_digest(text)} -->\n"


def is_untouched(text: str) -> bool:
    return not text.strip() or _digest(_SEAL.sub("", text)) in (_UNSEALED, *_SEAL.findall(text))


def _digest(text: str) -> str:
    """A hash of the text without its white space, which git and formatters change."""
    return hashlib.sha256("".join(text.split()).encode(errors="replace")).hexdigest()[:12]
