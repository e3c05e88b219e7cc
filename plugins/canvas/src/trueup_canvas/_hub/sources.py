"""Live sources. One runs only while the person's approval of that exact source stands."""

import hashlib
import json
import os
import signal
import subprocess
from collections.abc import AsyncIterable
from contextlib import suppress

import anyio
from anyio.abc import TaskGroup

from trueup import TextFile, TrueupError
from trueup.internal import leaves
from trueup_canvas._hub.relay import Relay
from trueup_canvas._model import widgets
from trueup_canvas._model.board import Board
from trueup_canvas._model.canvas import Canvas
from trueup_canvas._model.extensions import Json
from trueup_canvas._model.schemas import NAME, TEXT, check, many, one_of, record

_SECONDS, _MAX_BYTES = 10, 256 << 10
_PARSE = one_of("json text")
_SHAPES = {
    "command": record(argv=many(TEXT, 200, 1), cwd=NAME, parse_=_PARSE),
    "url": record(url=TEXT | {"pattern": r"^https?://\S+$"}, parse_=_PARSE),
    "mcp": record(tool=NAME, arguments_={"type": "object"}, server=NAME, parse_=_PARSE),
}
_TEXTS = {
    "markdown": "markdown",
    "text": "text",
    "metric": "value",
    "code": "code",
    "diff": "patch",
    "diagram": "mermaid",
}


def exact(source: Json) -> Json:
    """A source with only the keys that decide what runs, all of which the person is shown."""
    check(source, record(type=one_of(" ".join(_SHAPES))), "source")
    check(source, shape := _SHAPES[source["type"]], "source")
    return {key: source[key] for key in ("type", *shape["properties"]) if key in source}


def digest(source: object) -> str:
    return hashlib.sha256(json.dumps(source, sort_keys=True).encode()).hexdigest()


class Sources:
    def __init__(self, board: Board, relay: Relay) -> None:
        self._board = board
        self._relay = relay
        self._running: dict[tuple[str, str, str, float], anyio.CancelScope] = {}

    def status(self, source: Json) -> str:
        return "live" if digest(source) in self._board.settings["approved"] else "needs-approval"

    def decide(self, source: Json, *, is_approved: bool) -> None:
        others = [approval for approval in self._board.settings["approved"] if approval != digest(source)]
        self._board.save_settings(approved=others + [digest(source)] * is_approved)
        self._board.wake()

    async def keep(self) -> None:
        """Start and stop refreshing as widgets and approvals come and go."""
        async with anyio.create_task_group() as group:
            while True:
                changed = self._board.changed
                self._reconcile(group)
                await changed.wait()

    def _reconcile(self, group: TaskGroup) -> None:
        due = {}
        for canvas in self._board.canvases.values():
            for widget in [widget for widget in canvas.widgets.values() if "source" in widget]:
                status = self.status(widget["source"])
                if status == "live":
                    due[canvas.id, widget["id"], digest(widget["source"]), widget.get("intervalMs", 30_000)] = canvas
                if (status == "live") == (widget["status"] == "needs-approval"):
                    canvas.put("widget", widget | {"status": status, "error": None})
        if (used := {key[2] for key in due}) != set(self._board.settings["approved"]):
            with suppress(OSError):  # an approval goes with the last widget that has its source
                self._board.save_settings(approved=sorted(used))
        for key in self._running.keys() - due.keys():
            self._running.pop(key).cancel()
        for key in due.keys() - self._running.keys():
            self._running[key] = anyio.CancelScope()
            group.start_soon(self._refresh, self._running[key], due[key], key[1], key[2], max(key[3], 2000) / 1000)

    async def _refresh(self, scope: anyio.CancelScope, canvas: Canvas, name: str, approved: str, pause: float) -> None:
        def current() -> Json | None:
            widget = canvas.widgets.get(name)
            return widget if widget and digest(widget.get("source")) == approved else None

        with scope:
            while widget := current():
                try:
                    data = _data_of(widget["kind"], widget["source"], await self._run(widget["source"]))
                    if (widget := current()) and (
                        widget["status"] != "live" or not data.items() <= widget["data"].items()
                    ):
                        widgets.update(self._board, canvas, widget | {"status": "live", "error": None}, data)
                except Exception as error:  # whatever one source does, the others go on
                    if widget := current():
                        canvas.put("widget", widget | {"status": "error", "error": str(error)[:500]}, saves=False)
                await anyio.sleep(pause)

    async def _run(self, source: Json) -> str | Json:
        with anyio.move_on_after(_SECONDS):
            if source["type"] == "mcp":
                request = {"name": source["tool"], "arguments": source.get("arguments", {})}
                return _output_of(await self._relay.ask(source["server"], "source", request))
            content = await (_printed(source) if source["type"] == "command" else fetch(source["url"], _MAX_BYTES))
            return TextFile.decode(content).text
        raise TrueupError(f"The source took over {_SECONDS} s, and was stopped.")


async def _capped(chunks: AsyncIterable[bytes], most: int) -> bytes:
    content = bytearray()
    async for chunk in chunks:
        content += chunk
        if len(content) > most:
            raise TrueupError(f"The source gave over {most >> 10:,} KiB, and was stopped.")
    return bytes(content)


async def _printed(source: Json) -> bytes:
    complaint = bytearray()

    async def listen(stream: AsyncIterable[bytes]) -> None:
        async for chunk in stream:
            complaint[:] = (complaint + chunk)[-400:]

    try:
        process = await anyio.open_process(
            source["argv"], cwd=source["cwd"], stdin=subprocess.DEVNULL, start_new_session=True
        )
    except OSError as error:
        raise TrueupError(f"The command could not start: {error.strerror}: {error.filename}.") from None
    assert process.stdout
    assert process.stderr
    try:
        async with anyio.create_task_group() as group:
            group.start_soon(listen, process.stderr)
            output, code = await _capped(process.stdout, _MAX_BYTES), await process.wait()
    except ExceptionGroup as errors:  # before Python 3.11.4, what `except*` raises is wrapped in a group again
        raise next(leaves(errors)) from None
    finally:
        with suppress(OSError):
            os.killpg(process.pid, signal.SIGKILL)
        with anyio.move_on_after(1, shield=True):
            await process.aclose()
    if code:
        raise TrueupError(f"The command exited with code {code}. {complaint.decode(errors='replace').strip()}")
    return output


async def fetch(url: str, most: int) -> bytes:
    """Download an address. A redirect is not followed: it leads to an address that the person did not see."""
    import httpx2

    try:
        async with httpx2.AsyncClient(timeout=_SECONDS) as client, client.stream("GET", url) as answer:
            if answer.status_code != 200:
                raise TrueupError(f"The address answered {answer.status_code} {answer.reason_phrase}.")
            return await _capped(answer.aiter_bytes(), most)
    except (httpx2.HTTPError, httpx2.InvalidURL) as error:
        raise TrueupError(f"The address could not be read: {error or type(error).__name__}.") from None


def _output_of(result: Json) -> str | Json:
    text = "\n".join(part["text"] for part in result.get("content", ()) if part["type"] == "text")
    if result.get("isError"):
        raise TrueupError(f"The tool failed: {text}")
    if len(json.dumps(result)) > 2 * _MAX_BYTES:  # it may hold its output twice
        raise TrueupError(f"The source gave over {_MAX_BYTES >> 10} KiB.")
    return text or result.get("structuredContent") or ""


def _data_of(kind: str, source: Json, output: str | Json) -> Json:
    is_text = kind == "log" or kind in _TEXTS
    parsed: object = output
    if isinstance(output, str) and (source.get("parse") == "json" or not is_text):
        try:
            parsed = json.loads(output)
        except ValueError as error:
            raise TrueupError(f"A {kind} widget needs JSON from its source ({error}).") from None
    if isinstance(parsed, dict):
        return parsed
    if not is_text:
        raise TrueupError(f"A {kind} widget needs a JSON object from its source, with the keys of its data.")
    if kind == "log":
        return {"lines": parsed if isinstance(parsed, list) else str(parsed).splitlines()}
    return {_TEXTS[kind]: parsed.strip() if kind == "metric" and isinstance(parsed, str) else parsed}
