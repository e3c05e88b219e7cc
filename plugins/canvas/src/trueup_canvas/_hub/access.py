"""Lets in only this machine's own pages and programs, and puts the content policy on all that goes out."""

import hmac
import json
import re

from starlette.datastructures import Headers, MutableHeaders
from starlette.responses import Response
from starlette.types import ASGIApp, Message, Receive, Scope, Send

from trueup_canvas._home import Role, signed
from trueup_canvas._model.extensions import Json

MAX_BODY = 32 << 20
# Inline styles are for Mermaid. They can fetch nothing, as no other directive lets them.
_POLICY = (
    "default-src 'none'; script-src 'self'; style-src 'self' 'unsafe-inline'; img-src 'self' data: blob:; "
    "font-src 'self' data:; connect-src 'self'; frame-src 'self'; base-uri 'none'; form-action 'none'; "
    "frame-ancestors 'none'"
)
_HEADERS = {
    "content-security-policy": _POLICY,
    "x-content-type-options": "nosniff",
    "referrer-policy": "no-referrer",
    "cross-origin-resource-policy": "same-origin",
    "cross-origin-opener-policy": "same-origin",
    "cache-control": "no-cache",
}
_ROLES: tuple[Role, ...] = ("agent", "viewer", "owner")
NOT_OWNER = "This tab may look and point, but not do that. Run `trueup canvas`, and use the tab that it opens."


def reply(value: Json, status: int = 200) -> Response:
    return Response(json.dumps(value), status, media_type="application/json")


class AccessCheck:
    def __init__(self, app: ASGIApp, port: int, secret: str) -> None:
        self._app = app
        self._hosts = {f"{host}:{port}" for host in ("127.0.0.1", "localhost")}
        self._keys = {role: f"Bearer {signed(secret, role)}".encode() for role in _ROLES}

    async def __call__(self, scope: Scope, receive: Receive, send: Send) -> None:
        async def stamped(message: Message) -> None:
            if message["type"] == "http.response.start":
                headers = MutableHeaders(scope=message)
                for name, value in _HEADERS.items():
                    headers.setdefault(name, value)
            await send(message)

        if scope["type"] == "http":
            await (self._refusal(scope) or self._app)(scope, receive, stamped)

    def _refusal(self, scope: Scope) -> Response | None:
        headers, path = Headers(scope=scope), scope["path"]
        host = headers.get("host", "")
        if host not in self._hosts or headers.get("origin", f"http://{host}") != f"http://{host}":
            return reply({"error": "The canvas answers only its own pages, at 127.0.0.1 or localhost."}, 403)
        if "transfer-encoding" in headers or int(headers.get("content-length", 0)) > MAX_BODY:
            return reply({"error": "A request needs a length, of 32 MiB at most."}, 413)
        given = headers.get("authorization", "").encode()
        role = next((role for role, key in self._keys.items() if hmac.compare_digest(key, given)), None)
        scope["role"] = role
        if path.startswith("/agent/"):
            allowed: tuple[Role, ...] = ("agent",)
        elif found := re.match(r"(/[^/]+)?/api/", path):
            allowed = ("owner",) if found[1] else ("owner", "viewer")
        else:
            return None
        if role == "viewer" and allowed == ("owner",):
            return reply({"error": NOT_OWNER}, 403)
        return None if role in allowed else reply({"error": "This needs a key. Run `trueup canvas`."}, 401)
