"""The hub's routes."""

import hmac
import inspect
import json
import logging
import re
from collections.abc import AsyncIterator, Sequence
from pathlib import Path

import anyio
from anyio.to_thread import run_sync
from attrs import frozen
from starlette.applications import Starlette
from starlette.requests import Request
from starlette.responses import FileResponse, Response, StreamingResponse
from starlette.routing import BaseRoute, Mount, Route
from starlette.staticfiles import StaticFiles

from trueup import TrueupError
from trueup_canvas._home import signed
from trueup_canvas._hub.access import NOT_OWNER, reply
from trueup_canvas._hub.agent_api import ForAgents
from trueup_canvas._hub.page_api import OWNERS, ForPeople
from trueup_canvas._hub.sources import fetch
from trueup_canvas._model import runs
from trueup_canvas._model.board import Board
from trueup_canvas._model.extensions import Json, Page
from trueup_canvas._model.journal import encoded
from trueup_canvas._model.pictures import MAX_BYTES, read_picture, type_of
from trueup_reports.internal import asset

FILES = Path(__file__).parent.with_name("page")
TAKEN = ("agent", "api", "npm", "page", "kinds", "widget")
_INERT = {"content-security-policy": "default-src 'none'; style-src 'unsafe-inline'; sandbox"}
_DOMAIN = re.compile(r"(https?|wss?)://(\*\.)?[\w.-]+(:\d+)?/?", re.ASCII)
log = logging.getLogger("trueup")


@frozen(kw_only=True)
class Web:
    board: Board
    agents: ForAgents
    people: ForPeople
    frames: dict[str, Json]
    pages: Sequence[Page]

    def app(self, libraries: Path) -> Starlette:
        routes: list[BaseRoute] = [
            Route("/", lambda _: FileResponse(FILES / "index.html")),
            Route("/api/stream", self._stream),
            Route("/{side}/{action}", self._act, methods=["POST"]),
            Route("/widget/{key}/{canvas}/{id}/picture", self._picture),
            Route("/widget/{key}/{canvas}/{id}/frame", self._frame),
            Route("/kinds/{name}.js", self._script),
            Route("/page/pins.css", lambda _: Response(asset("pins.css"), media_type="text/css")),
            Mount("/page", StaticFiles(directory=FILES)),
            Mount("/npm", StaticFiles(directory=libraries)),
        ]
        for page in self.pages:
            files = Mount("/", StaticFiles(directory=page.files, html=True))
            routes.append(Mount(f"/{page.name}", routes=[Mount("/api", routes=page.routes), files]))
        return Starlette(routes=routes, exception_handlers={TrueupError: _refused, Exception: _failed})

    async def _act(self, request: Request) -> Response:
        side, name = request.path_params["side"], request.path_params["action"]
        # By the key too, so that no spelling of a path gets round the guard.
        role = request.scope["role"]
        actions = self.agents if (side, role) == ("agent", "agent") else self.people if side == "api" and role else None
        if not actions or name.startswith("_") or not (action := getattr(actions, name, None)):
            return reply({"error": "The canvas has no such action. Restart it with `trueup canvas --stop`."}, 404)
        if side == "api" and name in OWNERS and role != "owner":
            return reply({"error": NOT_OWNER}, 403)
        try:
            bound = inspect.signature(action).bind(**json.loads(await request.body()))
        except (ValueError, TypeError, RecursionError) as error:
            raise TrueupError(f"The canvas cannot read that request: {error}.") from None
        result = action(*bound.args, **bound.kwargs)
        return reply((await result if inspect.isawaitable(result) else result) or {})

    async def _stream(self, request: Request) -> Response:
        board = self.board
        name = request.query_params.get("canvas") or board.settings["active"] or next(iter(board.canvases), "canvas")
        canvas = board.canvas(name)
        pages = [{"name": page.name, "title": page.title} for page in self.pages]
        # Ours import their neighbours, so they are served among them.
        scripts = {
            name: f"/page/{kind.script.relative_to(FILES)}" if FILES in kind.script.parents else f"/kinds/{name}.js"
            for name, kind in board.kinds.items()
        }

        async def lines() -> AsyncIterator[bytes]:
            yield encoded(
                {
                    "role": request.scope["role"],
                    "viewer": signed(board.secret, "viewer"),
                    "pages": pages,
                    "kinds": scripts,
                }
            )
            with board.watching(canvas) as tab:
                while line := await tab.unread.get():
                    yield line

        return StreamingResponse(lines(), media_type="application/x-ndjson", headers={"cache-control": "no-store"})

    def _script(self, request: Request) -> Response:
        kind = self.board.kinds.get(request.path_params["name"])
        return FileResponse(kind.script, media_type="text/javascript") if kind else Response(status_code=404)

    def _widget(self, request: Request) -> Json:
        canvas = self.board.canvases.get(request.path_params["canvas"])
        if canvas and (widget := canvas.widgets.get(request.path_params["id"])):
            key = self.board.shown(canvas, widget)["address"].split("/")[2]
            if hmac.compare_digest(key.encode(), request.path_params["key"].encode()):
                return widget
        raise TrueupError("There is no such widget.")

    async def _picture(self, request: Request) -> Response:
        widget, path = self._widget(request), request.query_params.get("path", "")
        data, kind = widget["data"], widget["kind"]
        if (kind == "image" and path == data.get("path")) or (kind == "run" and path in runs.pictures(data)):
            content, media_type = await run_sync(read_picture, Path(path))
            return Response(content, media_type=media_type, headers=_INERT)
        if kind != "image" or not data.get("url") or data["url"] != widget.get("allowed"):
            raise TrueupError("That widget has no such picture.")
        with anyio.move_on_after(30):
            content = await fetch(data["url"], MAX_BYTES)
            return Response(content, media_type=type_of(content, data["url"]), headers=_INERT)
        raise TrueupError("The picture did not arrive within 30 s.")

    async def _frame(self, request: Request) -> Response:
        if not (frame := self.frames.get(self._widget(request)["id"])):
            raise TrueupError("That widget is no app.")
        policy = _policy_of(frame["csp"], str(request.url.port))
        return Response(frame["html"].encode(errors="replace"), media_type="text/html", headers=policy)


def _policy_of(declared: Json, own_port: str) -> dict[str, str]:
    """An app's CSP: it reaches only the hosts that it declares. `sandbox` holds even in a tab of its own."""

    def hosts(key: str) -> str:
        listed = declared[key] if isinstance(declared.get(key), list) else ()
        sound = (domain for domain in listed if isinstance(domain, str) and _DOMAIN.fullmatch(domain))
        return " ".join(domain for domain in sound if not domain.rstrip("/").endswith(f":{own_port}"))

    files, none = hosts("resourceDomains"), "'none'"
    directives = [
        f"default-src {none}; sandbox allow-scripts allow-forms; form-action {none}; frame-ancestors 'self'",
        *(f"{kind}-src 'unsafe-inline' {files}" for kind in ("script", "style")),
        *(f"{kind}-src data: blob: {files}" for kind in ("img", "font", "media")),
        f"connect-src {hosts('connectDomains') or none}",
        f"frame-src {hosts('frameDomains') or none}",
        f"base-uri {hosts('baseUriDomains') or none}",
    ]
    return {"content-security-policy": "; ".join(directives)}


def _refused(_: Request, error: Exception) -> Response:
    return reply({"error": str(error)}, 400)


def _failed(_: Request, error: Exception) -> Response:
    if isinstance(error, OSError):
        return reply({"error": f"The canvas could not save that: {error}. Check permissions and free space."}, 500)
    return reply({"error": f"Unexpected {type(error).__name__}: {error}. This is a bug; see the canvas's log."}, 500)
