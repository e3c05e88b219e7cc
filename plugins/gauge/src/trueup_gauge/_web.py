"""The routes of the gauge's page. They run in the canvas's hub, for the owner alone."""

import asyncio
import inspect
import json
import logging
from collections.abc import Awaitable, Callable, Coroutine
from functools import partial
from pathlib import Path

import anyio
from anyio.to_thread import run_sync
from starlette.requests import Request
from starlette.responses import FileResponse, Response
from starlette.routing import Route

from trueup import Call, TrueupError
from trueup.internal import leaves
from trueup_canvas import Page
from trueup_gauge._data import baselines, cards, categories, evaluations, pages, pictures
from trueup_gauge._data.preferences import recall
from trueup_gauge._data.store import Db, Json, database, stored
from trueup_gauge._data.taste import taste
from trueup_gauge._generate import generation
from trueup_gauge._generate.generation import Generation
from trueup_gauge._on_canvas import is_up, show_cards

_MAX_EVALUATIONS = 50
_EDITS: dict[str, Callable[..., object]] = {
    "rank": baselines.rank,
    "reword": baselines.reword,
    "save-category": categories.save,
    "remove-category": categories.remove,
    "restore-category": categories.restore,
    "dismiss": cards.dismiss,
    "reopen": cards.reopen,
}


def offered(call: Call) -> Page:
    """The gauge's page and its routes. Called as the hub starts."""
    web = _Web(call)
    web.spawn(web.catch_up())
    routes = [
        Route("/state", web.state),
        Route("/baselines/{id}", _baseline),
        Route("/evaluations/{id:int}", _capture),
        Route("/cards.md", _markdown),
        Route("/tokens.json", web.tokens),
        Route("/upload", _upload, methods=["POST"]),
        Route("/{action}", web.act, methods=["POST"]),
    ]
    return Page(name="gauge", title="Gauge", files=Path(__file__).with_name("page"), routes=routes)


class _Web:
    def __init__(self, call: Call) -> None:
        self._call = call
        self._tasks: set[asyncio.Task[object]] = set()
        self._generation: Generation | None = None

    def spawn(self, work: Coroutine[None, None, object]) -> None:
        """Start a task that outlives its request, and is cancelled when the hub stops."""
        self._tasks.add(task := asyncio.create_task(work))
        task.add_done_callback(self._tasks.discard)

    async def catch_up(self) -> None:
        """Show the cards that were filed while the hub was down."""
        while not is_up():  # noqa: ASYNC110
            await anyio.sleep(0.05)
        for warning in await show_cards(self._call) if database().exists() else ():
            logging.getLogger("trueup").warning(warning)

    async def state(self, _: Request) -> Response:
        return _json(await stored(_state) | {"workers": generation.workers(self._call)})

    async def tokens(self, _: Request) -> Response:
        from trueup_gauge._measure.tokens import document

        try:
            return _json(await document(self._call), indent=2)
        except ExceptionGroup as errors:
            raise next(leaves(errors)) from None

    async def act(self, request: Request) -> Response:
        """Carry out an action of the page, and answer with the new state."""
        tasks: dict[str, Callable[..., Awaitable[None]]] = {"generate": self._generate, "stop": self._stop}
        tasks["delete"] = _delete
        name = request.path_params["action"]
        try:
            given = json.loads(await request.body())
            inspect.signature(tasks.get(name) or partial(_EDITS[name], None)).bind(**given)
        except (KeyError, ValueError, TypeError, RecursionError):
            raise TrueupError("The gauge cannot read that request. Reload the page.") from None
        await (tasks[name](**given) if name in tasks else stored(_EDITS[name], **given))
        await show_cards(self._call)
        return await self.state(request)

    async def _generate(self, folder: str, worker: str, model: str) -> None:
        self._generation = await Generation.begin(self._call, folder, worker, model)
        if worker == generation.BUILTIN:
            await self._generation.run()
        else:
            self.spawn(self._generation.run())

    async def _stop(self) -> None:
        if not (self._generation and self._tasks):
            raise TrueupError("This page started no run. One that was started in a terminal is stopped there.")
        self._generation.scope.cancel()


def _json(value: Json, indent: int | None = None) -> Response:
    return Response(json.dumps(value, indent=indent), media_type="application/json")


def _state(db: Db) -> Json:
    own = {"cards": cards.listed(db), "choices": recall(db, "choices"), "generation": generation.status(db)}
    return taste(db) | evaluations.history(db, None, _MAX_EVALUATIONS) | own


async def _baseline(request: Request) -> Response:
    """Serve a baseline. A page goes as JSON, so that no address serves it as a document."""
    row = await stored(baselines.whole, request.path_params["id"])
    return _json({"html": pages.inert(row["html"])}) if row["html"] else _picture(row["picture"])


async def _capture(request: Request) -> Response:
    return _picture(await stored(evaluations.picture_of, request.path_params["id"]))


def _picture(name: str) -> Response:
    if not (file := pictures.path_of(name)).is_file():
        raise TrueupError(f"The picture is gone from {file.parent}.")
    return FileResponse(file)


async def _markdown(_: Request) -> Response:
    return Response(cards.markdown(await stored(cards.listed)), media_type="text/markdown")


async def _upload(request: Request) -> Response:
    name = request.query_params.get("name") or "Screenshot"
    picture = await run_sync(pictures.keep, await request.body(), name)
    traits = json.dumps({"color": await run_sync(pictures.colours_of, picture)})
    return _json({"id": await stored(baselines.add, origin="upload", title=name, picture=picture, traits=traits)})


async def _delete(id: str) -> None:
    pictures.discard(await stored(baselines.delete, id))
