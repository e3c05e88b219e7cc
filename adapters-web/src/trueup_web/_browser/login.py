"""What a browser needs to be logged in: cookies and storage, from a file or from steps that are taken once."""

import json
from collections.abc import Awaitable, Callable
from pathlib import Path
from typing import Any, TypeAlias
from urllib.parse import urlsplit

import anyio

from trueup import Run, TextFile, TrueupError
from trueup.internal import Secrets
from trueup_web._server.site import LOOPBACK

State: TypeAlias = dict[str, Any]
"""Playwright's storage state. Under `session`, it may also have the pairs of the app's sessionStorage."""

_MAX_BYTES = 32 << 20


class Keys:
    def __init__(self, run: Run, secrets: Secrets, log_in: Callable[[State], Awaitable[State]]) -> None:
        self._run = run
        self._secrets = secrets
        self._log_in = log_in
        self._turn = anyio.Lock()
        self._outcome: State | TrueupError | None = None

    async def state(self, origin: str) -> State:
        """The login state for the app at `origin`. A failed login is not retried, as that could lock the account."""
        async with self._turn:
            if self._outcome is None:
                try:
                    self._outcome = await self._obtain(origin)
                except TrueupError as error:
                    self._outcome = error
        if isinstance(self._outcome, TrueupError):
            raise TrueupError(str(self._outcome))
        return self._moved(self._outcome, origin)

    async def _obtain(self, origin: str) -> State:
        login = self._run.config.login
        state: State = {"cookies": [], "origins": []}
        if login.storage_state:
            state = _read(self._run.project / Path(login.storage_state.replace("\\", "/")).expanduser())
            self._note(state)
        if login.steps:
            self._run.progress("Logging in")
            state = await self._log_in(self._moved(state, origin))
            self._note(state)
        return state

    def _note(self, state: State) -> None:
        for cookie in state["cookies"]:
            self._secrets.add_token(cookie["value"])
        stored = [(item["name"], item["value"]) for origin in state["origins"] for item in origin["localStorage"]]
        for name, value in [*stored, *state.get("session", ())]:
            self._secrets.add_stored(name, value)
        self._secrets.add_stored("", [origin.get("indexedDB") for origin in state["origins"]])

    def _moved(self, state: State, origin: str) -> State:
        """The state moved to `origin`, as the app may now be on another port or local name than when it was saved."""
        host = urlsplit(origin).hostname
        if host not in LOOPBACK:
            return state
        cookies = [
            cookie | {"domain": host} if cookie.get("domain") in LOOPBACK else cookie for cookie in state["cookies"]
        ]
        local = [origin for origin in state["origins"] if urlsplit(origin["origin"]).hostname in LOOPBACK]
        port = urlsplit(self._run.config.serve.url).port
        own = [
            storage for storage in local if storage["origin"] == origin or urlsplit(storage["origin"]).port == port
        ] or local
        origins = [other | {"origin": origin} if other in own[:1] else other for other in state["origins"]]
        return state | {"cookies": cookies, "origins": origins}


def _read(file: Path) -> State:
    advice = "Save one with `playwright open --save-storage=FILE URL`, or set 'login.steps' instead."
    if not file.is_file() or file.stat().st_size > _MAX_BYTES:
        raise TrueupError(f"login.storage_state: {file} is not a file of up to 32 MiB. {advice}")
    try:
        given = json.loads(TextFile.read(file).text)
        cookies = [
            cookie | {"name": str(cookie["name"]), "value": str(cookie["value"])} for cookie in given.get("cookies", [])
        ]
        origins = [
            origin
            | {
                "origin": str(origin["origin"]),
                "localStorage": [_pair(item) for item in origin.get("localStorage", [])],
            }
            for origin in given.get("origins", [])
        ]
    except json.JSONDecodeError as error:
        raise TrueupError(f"{file.name}:{error.lineno}: {error.msg}. {advice}") from None
    except (AttributeError, KeyError, TypeError):
        cookies = origins = []
    if not (cookies or origins):
        raise TrueupError(f"{file.name} is not a Playwright storage state, or holds no cookie and no storage. {advice}")
    return {"cookies": cookies, "origins": origins}


def _pair(item: dict[str, object]) -> dict[str, str]:
    return {"name": str(item["name"]), "value": str(item["value"])}
