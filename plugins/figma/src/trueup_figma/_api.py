"""Figma's REST API. Each failure becomes a message with the next step."""

import json
import os
import re
import time
from collections.abc import Sequence
from contextlib import suppress
from typing import Any
from urllib.parse import urlsplit

from trueup import TrueupError
from trueup.internal import setting
from trueup_figma._links import DOCUMENT
from trueup_figma._mcp_files import CALLS

TOKEN = "FIGMA_API_KEY"
MAX_BYTES = 128 << 20
"""The largest answer that is read. Parsed, it takes several times as much memory."""
NEW_TOKEN = (
    "In Figma, open Settings, Security, and make a personal access token with the scope file_content:read. "
    f"Put it in {TOKEN}."
)

_API = "https://api.figma.com"
_LOOPBACK = ("127.0.0.1", "::1", "localhost")
_SECONDS = 120
"""Figma itself gives up on a request after about a minute."""
_LONGEST_WAIT = 60
"""The longest rate limit, in seconds, that is waited out, once. A paid seat's calls are counted by the minute."""
_PICTURE_SCALE = 2
_SMALLER = "Link to single frames, or move them to a smaller file."
_PERIODS = ((86_400, "days"), (3600, "hours"), (60, "minutes"), (1, "seconds"))


class FigmaError(TrueupError):
    def __init__(self, message: str, status: int = 0, said: str = "") -> None:
        super().__init__(message)
        self.status, self.said = status, said


def token() -> str:
    return os.environ.get(TOKEN, "").strip().strip("\"'")


def nodes(key: str, ids: Sequence[str]) -> dict[str, Any]:
    """Fetch nodes in one call, shaped as a `/nodes` answer. That is the whole file if its root is among them."""
    if DOCUMENT not in ids:
        return _call(f"/v1/files/{key}/nodes", ids=",".join(ids))
    answer = _call(f"/v1/files/{key}")
    return answer | {"nodes": {DOCUMENT: answer}}


def picture_addresses(key: str, ids: Sequence[str], version: str) -> dict[str, str | None]:
    asked = {"ids": ",".join(ids), "scale": str(_PICTURE_SCALE), "use_absolute_bounds": "true", "version": version}
    return dict(_call(f"/v1/images/{key}", **asked).get("images") or {})


def picture(address: str) -> bytes:
    """Download a picture. It is on another host, so the token is not sent."""
    if not (address.startswith("https://") or (_is_loopback(address) and _is_loopback(_base()))):
        raise FigmaError("its address is not HTTPS")
    status, _, body = _get(address, {}, {})
    if status != 200 or not body.startswith(b"\x89PNG"):
        raise FigmaError(f"its host answered {status}, with no PNG")
    return body


def version(key: str) -> str | None:
    """The file's version, or `None`, as where the token lacks that scope. This call has a generous rate limit."""
    with suppress(FigmaError, KeyError):
        return str(_call(f"/v1/files/{key}/meta")["file"]["version"])
    return None


def variable_names(key: str) -> dict[str, str]:
    """The names of the file's variables, by id. Only the Enterprise plan gives them."""
    with suppress(FigmaError, KeyError):
        variables = _call(f"/v1/files/{key}/variables/local")["meta"]["variables"]
        return {
            name: variable.get("codeSyntax", {}).get("WEB") or variable["name"] for name, variable in variables.items()
        }
    return {}


def check_token() -> None:
    """Raise if Figma rejects the token. One that only lacks the scope of this call is good."""
    try:
        _call("/v1/me")
    except FigmaError as error:
        if not (error.status == 403 and "scope" in error.said.lower()):
            raise


def _is_loopback(address: str) -> bool:
    return urlsplit(address).hostname in _LOOPBACK


def _base() -> str:
    if (address := setting("FIGMA_API")) and not _is_loopback(address):
        raise FigmaError("TRUEUP_FIGMA_API may only name a server on this machine. Unset it.")
    return (address or _API).rstrip("/")


def _call(path: str, **parameters: str) -> dict[str, Any]:
    if not (secret := token()):
        raise FigmaError(
            f"This design has not been fetched from Figma yet, and {TOKEN} is not set. {NEW_TOKEN} "
            "Or have someone who has a token run `trueup design pull`, and commit design/figma. "
            f"Or use Figma's own MCP server, which needs no token. {CALLS}"
        )
    if not re.fullmatch(r"[!-~]+", secret):
        raise FigmaError(f"{TOKEN} has spaces or other characters that no token has. {NEW_TOKEN}")
    status, wait, body = _get(_base() + path, parameters, {"X-Figma-Token": secret})
    if status == 429 and wait.isdecimal() and int(wait) <= _LONGEST_WAIT:
        time.sleep(int(wait))
        status, wait, body = _get(_base() + path, parameters, {"X-Figma-Token": secret})
    answer = None
    with suppress(ValueError, RecursionError):
        answer = json.loads(body)
    if status == 200 and isinstance(answer, dict):
        return answer
    said = str(answer.get("err") or answer.get("message") or "") if isinstance(answer, dict) else ""
    said = said.replace(secret, "").strip()[:200].rstrip(".")
    raise FigmaError(f"Figma answered {status}{f' ({said})' * bool(said)}. {_advice(status, said, wait)}", status, said)


def _advice(status: int, said: str, wait: str) -> str:
    if status == 429:
        seconds = int(wait) if wait.isdecimal() else 0
        when = next((f"in {-(-seconds // size)} {unit}" for size, unit in _PERIODS if seconds >= 2 * size), "shortly")
        return (
            f"The token's calls are used up: try again {when}. A free plan or a viewer's seat has six a month. "
            "What was fetched earlier still works, and so does a frame that you export as a PNG."
        )
    if status == 403 and "exportable" in said.lower():
        return "The file's owner forbids copying and exporting. Ask them to allow it, or to make you an editor."
    if status in (401, 403):
        lack = "lacks a scope" if "scope" in said.lower() else "is wrong, has expired, or may not open this file"
        return f"The token {lack}. {NEW_TOKEN}"
    if status == 404:
        return "There is no such file, or the token's owner cannot open it. Check the link."
    if status == 400 and said and not re.search(r"too (large|big|many)|time[d ]*out", said, re.IGNORECASE):
        return "Check the link: it must lead to a design file."
    if status in (400, 500):
        return f"It does so where a request is too large. {_SMALLER}"
    return "That is not an answer of its API. Check your proxy and status.figma.com, and try again."


def _get(address: str, parameters: dict[str, str], headers: dict[str, str]) -> tuple[int, str, bytes]:
    """The status, Retry-After and the body. No redirect is followed, as that would take the token along."""
    import httpx2  # slow to import

    body = bytearray()
    try:
        with (
            httpx2.Client(timeout=_SECONDS, trust_env=not _is_loopback(address)) as client,
            client.stream("GET", address, params=parameters or None, headers=headers) as response,
        ):
            for chunk in response.iter_bytes():
                body += chunk
                if len(body) > MAX_BYTES:
                    raise FigmaError(f"Figma's answer is over {MAX_BYTES >> 20} MiB. {_SMALLER}")
    except httpx2.HTTPError as error:
        host = urlsplit(address).hostname
        raise FigmaError(f"{host} could not be reached ({type(error).__name__}). Check the network.") from None
    return response.status_code, response.headers.get("retry-after", ""), bytes(body)
