"""What must stay out of pictures, findings and messages."""

import html
import json
import os
import re
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from contextvars import ContextVar
from urllib.parse import quote, quote_plus

from trueup._util.errors import TrueupError

_VARIABLE = re.compile(r"\$\{([A-Z_][A-Z0-9_]*)\}")
_SECRET_NAME = re.compile(r"token|secret|passw|auth|session|jwt|credential|api.?key", re.IGNORECASE)
_SHORTEST = 6  # a shorter word would be redacted from ordinary text too
_SHORTEST_STORED = 12
_OF_RUN: "ContextVar[Secrets | None]" = ContextVar("secrets", default=None)


class Secrets:
    def __init__(self) -> None:
        self._known: frozenset[str] = frozenset()
        self._printable: frozenset[str] = frozenset()

    @staticmethod
    def of_run() -> "Secrets":
        """The secrets of the run that this task works for. Outside a run there are none yet."""
        return _OF_RUN.get() or Secrets()

    @contextmanager
    def in_use(self) -> Iterator[None]:
        """Make these the secrets of the run."""
        outer = _OF_RUN.get()
        _OF_RUN.set(self)
        try:
            yield
        finally:
            _OF_RUN.set(outer)

    @property
    def values(self) -> list[str]:
        """The secrets to hide in a page. Longest first, since one may hold another."""
        return sorted(self._known, key=len, reverse=True)

    def add(self, value: str) -> None:
        if len(value) >= _SHORTEST:
            self._known |= {value, quote(value, safe=""), quote_plus(value)}
            self.add_printable(value)

    def add_printable(self, value: str) -> None:
        """Add a secret that a program may print, as it is or as a log would spell it."""
        forms = {value, quote(value, safe=""), quote(value), quote_plus(value), html.escape(value), repr(value)[1:-1]}
        forms |= {json.dumps(value, ensure_ascii=is_ascii)[1:-1] for is_ascii in (True, False)} | {*value.splitlines()}
        if len(value) >= _SHORTEST:
            self._printable |= {form for form in forms if len(form) >= _SHORTEST}

    def add_token(self, value: str) -> None:
        if len(value) >= _SHORTEST_STORED and " " not in value:
            self.add(value)

    def add_stored(self, name: str, value: object) -> None:
        """Add a storage entry if it is named like a secret. Storage holds settings and content too."""
        if isinstance(value, str) and value.startswith("{"):
            with suppress(ValueError, RecursionError):
                value = json.loads(value)
        if isinstance(value, dict):
            for key, inner in value.items():
                self.add_stored(key, inner)
        elif isinstance(value, list):
            for inner in value:
                self.add_stored(name, inner)
        elif isinstance(value, str) and _SECRET_NAME.search(name):
            self.add_token(value)

    def add_variables(self, text: str) -> None:
        """Add the value of each ${NAME} in `text` that is set."""
        for name in _VARIABLE.findall(text):
            self.add_printable(os.environ.get(name, ""))

    def filled(self, text: str) -> str:
        """`text` with each ${NAME} replaced by that environment variable, which is a secret from then on."""

        def value_of(match: re.Match[str]) -> str:
            if (value := os.environ.get(match[1])) is None:
                raise TrueupError(f"The config uses {match[0]}, but no such variable is set. Set it, and run again.")
            self.add(value)
            return value

        return _VARIABLE.sub(value_of, text)

    def redacted(self, text: str) -> str:
        for secret in sorted(self._printable, key=len, reverse=True):
            text = text.replace(secret, "•••")
        return text
