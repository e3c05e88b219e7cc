"""Carries requests from the hub to a server that `trueup wrap` runs. The wrapper asks for them, so it needs no port."""

import asyncio
import secrets
import time
from collections import defaultdict

import anyio

from trueup import TrueupError
from trueup_canvas._model.extensions import Json

_POLL_SECONDS = 2
_ANSWER_SECONDS = 120


class Relay:
    def __init__(self) -> None:
        self._waiting: dict[str, asyncio.Queue[Json]] = defaultdict(asyncio.Queue)
        self._answers: dict[str, asyncio.Future[Json]] = {}
        self._seen: dict[str, float] = {}

    def note(self, names: list[str]) -> None:
        """Note that these servers are alive. A wrapper answers for its own session, and for the command it wraps."""
        self._seen = {name: at for name, at in self._seen.items() if at > time.monotonic() - 3 * _POLL_SECONDS}
        self._seen |= dict.fromkeys(names, time.monotonic())
        for name in self._waiting.keys() - self._seen.keys():
            del self._waiting[name]

    async def ask(self, server: str, method: str, params: Json) -> Json:
        self.note([])
        if server not in self._seen:
            raise TrueupError("The server that this came from is not running. Start its agent again.")
        answer = self._answers[name := secrets.token_hex(8)] = asyncio.get_running_loop().create_future()
        self._waiting[server].put_nowait({"id": name, "method": method, "params": params})
        try:
            with anyio.move_on_after(_ANSWER_SECONDS):
                if "error" in (reply := await answer):
                    raise TrueupError(reply["error"])
                return dict(reply["result"])
            raise TrueupError(f"The server did not answer within {_ANSWER_SECONDS} s.")
        finally:
            del self._answers[name]

    async def take(self, name: str) -> Json | None:
        """A request that is still wanted, if one comes soon."""
        self.note([name])
        with anyio.move_on_after(_POLL_SECONDS):
            while (request := await self._waiting[name].get())["id"] not in self._answers:
                pass
            return request
        return None

    def answer(self, name: str, reply: Json) -> None:
        if (waiting := self._answers.get(name)) and not waiting.done():
            waiting.set_result(reply)
