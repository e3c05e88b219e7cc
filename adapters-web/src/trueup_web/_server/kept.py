"""Keeps Vite between calls. It is paused meanwhile, and started again unless it is seen to serve each edit."""

import hashlib
import os
import signal
from collections.abc import AsyncIterator
from contextlib import asynccontextmanager
from functools import partial
from pathlib import Path, PurePosixPath
from urllib.parse import urlsplit

from anyio.to_thread import run_sync

from trueup import Run
from trueup.internal import STYLESHEETS, content_of
from trueup_runs.internal import warmth_of, zone_name
from trueup_web._server.dev_server import Server, started
from trueup_web._server.freshness import Freshness

_NAME = "copy/server"
_MARKUP = {".html", ".jsx", ".tsx", ".vue", ".svelte", ".astro"}


class _Kept:
    def __init__(self, server: Server, run: Run) -> None:
        self.server = server
        self.freshness = Freshness(server, run)
        self._files: dict[str, object] | None = None
        """The stamp of each file of the private copy, as the server last served it."""
        self._digests: dict[str, bytes] = {}

    async def resume(self, run: Run, files: dict[str, object]) -> None:
        self.server.run = run
        if self._files is None:
            return
        changed = [path for path in self._files | files if self._files.get(path) != files.get(path)]
        # Tailwind keeps the rule of a class that has left the markup, and a check compares rules.
        kinds = {*STYLESHEETS, *_MARKUP} if run.is_review else {*STYLESHEETS}
        is_current = all(path in self._digests and path in files and Path(path).suffix in kinds for path in changed)
        if is_current:
            self.server.signal(signal.SIGCONT)
            edited = [path for path in changed if _digest(run.root / path) != self._digests[path]]
            is_current = await self.freshness.shows([os.path.relpath(run.root / path, run.folder) for path in edited])
        if is_current:
            run.progress("Using the dev server of the last call")
        else:
            await self.server.restart()
        self.freshness = Freshness(self.server, run)

    def may_stay(self) -> bool:
        """Whether the server may be kept. Vite gives way to the user's own by port; an API may not, and holds data."""
        is_alone = len(self.server.ports()) == 1 and "strictPort" not in self.server.run.config.serve.cmd
        return is_alone and self.freshness.has_served("/@vite/client") and not self.freshness.was_written_to

    def pause(self, root: Path, files: dict[str, object]) -> None:
        """Suspend the server, so that it uses no time and sees the next edits only when all are written."""
        self.server.signal(signal.SIGSTOP)
        self._files = files
        self._digests = {path: _digest(root / path) for path in files if _is_source(PurePosixPath(path))}


def _is_source(path: PurePosixPath) -> bool:
    return path.suffix in {*STYLESHEETS, *_MARKUP} and not {"node_modules", ".."} & set(path.parts)


def _digest(file: Path) -> bytes:
    return hashlib.sha256(content_of(file) or b"").digest()


@asynccontextmanager
async def _started(run: Run) -> AsyncIterator[_Kept]:
    async with started(run) as server:
        yield _Kept(server, run)


@asynccontextmanager
async def server_for(run: Run) -> AsyncIterator[tuple[Server, Freshness]]:
    """Start a server, or reuse that of an earlier call."""
    warmth, serve = warmth_of(run), run.config.serve
    if not (warmth and warmth.copy) or serve.reload_cmd or urlsplit(serve.url).port:
        async with _started(run) as own:
            yield own.server, own.freshness
        return
    files = await run_sync(warmth.copy.stamps)
    async with warmth.warm.lent(_NAME, (run.folder, serve, zone_name(run.config)), partial(_started, run)) as kept:
        await kept.resume(run, files)
        yield kept.server, kept.freshness
        # What a command builds when it starts would not follow an edit.
        if stays := kept.may_stay() and files == await run_sync(warmth.copy.stamps):
            await run_sync(kept.pause, run.root, files)
    if not stays:
        await warmth.warm.close(_NAME)
