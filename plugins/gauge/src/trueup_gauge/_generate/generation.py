"""One press of Generate. Only one runs at a time, whichever process it is in."""

import logging
from contextlib import ExitStack
from pathlib import Path
from typing import Self

import anyio
from attrs import field, frozen
from filelock import BaseFileLock, FileLock, Timeout

from trueup import Call, TrueupError, Worker
from trueup.internal import leaves, plugins_of
from trueup_gauge._data.preferences import recall, remember
from trueup_gauge._data.store import Db, Json, home, now, stored
from trueup_gauge._data.validation import clean, folder_of
from trueup_gauge._generate import variation

BUILTIN = "builtin"
_STOPPED = {"state": "failed", "message": "The run was stopped before it handed in a page."}


def workers(call: Call) -> list[str]:
    return [BUILTIN, *(name for name, worker in plugins_of(call).workers.items() if worker.create and name != BUILTIN)]


def status(db: Db) -> Json:
    """The last generation's status. If it is said to run and nobody holds the lock, its process was killed."""
    last = recall(db, "generation")
    if last.get("state") == "running" and (lock := _lock()):
        lock.release()
        return remember(db, "generation", **_STOPPED)
    return last


def _lock() -> BaseFileLock | None:
    """Try to take the lock. Only call it inside a transaction, so that checking it never blocks a start."""
    lock = FileLock(home() / "generation.lock", thread_local=False)  # it is taken on one thread, and let go on another
    try:
        lock.acquire(blocking=False)
    except Timeout:
        return None
    return lock


def _claim(db: Db, choices: Json) -> BaseFileLock:
    if not (lock := _lock()):
        raise TrueupError("A baseline is being generated already. Wait for it, or stop it.")
    remember(db, "choices", **choices)
    remember(db, "generation", state="running", worker=choices["worker"], at=now(), message="", baseline=None)
    return lock


@frozen
class Generation:
    _call: Call
    _folder: Path | None
    _agent: Worker | None
    _model: str
    _lock: BaseFileLock
    scope: anyio.CancelScope = field(factory=anyio.CancelScope)

    @classmethod
    async def begin(cls, call: Call, folder: str, worker: str, model: str) -> Self:
        folder, model = clean(folder, "folder", 4000, lines=True), clean(model, "model", 200)
        if worker not in workers(call):
            raise TrueupError(f"No worker '{worker}' can generate. Use one of: {', '.join(workers(call))}.")
        if folder and not folder.startswith(("/", "~")):
            raise TrueupError(f"'{folder}' could be anywhere. Give the folder's whole path.")
        found = folder_of(folder) if folder else None
        lock = await stored(_claim, {"folder": folder, "worker": worker, "model": model})
        return cls(call, found, None if worker == BUILTIN else plugins_of(call).workers[worker], model, lock)

    async def run(self) -> Json:
        """Generate the baseline. Returns how that ended, which is also stored."""
        ended: Json = _STOPPED
        with ExitStack() as stack:
            stack.callback(self._lock.release)
            try:
                with self.scope:
                    ended = {"state": "done"} | await self._made()
            except Exception as error:  # in the hub, nobody else would hear of it
                if not isinstance(cause := next(leaves(error)), TrueupError | OSError):
                    logging.getLogger("trueup").exception("Unexpected failure")
                ended = {"state": "failed", "message": f"No page was handed in. {cause}"}
            finally:
                with anyio.CancelScope(shield=True):
                    await stored(remember, "generation", **ended)
        return ended

    async def _made(self) -> Json:
        if self._agent is None:
            return await stored(variation.add_next, self._folder.name if self._folder else "")
        from trueup_gauge._generate.agent_baseline import design_with_agent

        return await design_with_agent(self._call, self._agent, self._folder, self._model)
