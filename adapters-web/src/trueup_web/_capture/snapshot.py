"""Saves an open page as an HTML design that needs neither the app nor the network."""

import hashlib
import mimetypes
import re
from collections.abc import Mapping
from contextlib import suppress
from pathlib import Path
from urllib.parse import urldefrag

import anyio
from attrs import frozen
from playwright.async_api import Error, Page, Response

from trueup import TextFile
from trueup_web._browser.design_files import SNAPSHOT_MARK
from trueup_web._browser.scripts import load_script

_FOLDER = "files"  # beside the designs, which share it
_TYPES = mimetypes.MimeTypes()


@frozen
class Snapshot:
    page: Page
    files: Mapping[str, Response]
    is_whole: bool = False
    """Whether to keep what the page does not show, though that may be a secret."""

    async def save(self, stem: Path) -> Path:
        sheets = {}
        for url, response in list(self.files.items()):
            if response.request.resource_type == "stylesheet" and (body := await _body(response)) is not None:
                sheets[url] = TextFile.decode(body).text
        script = await load_script(self.page, Path(__file__).with_name("snapshot.js"))
        html, urls = await script.evaluate("(script, given) => script.snapshot(...given)", [sheets, self.is_whole])
        names = [await self._keep(url, stem.parent) for url in urls]
        html = re.sub(r"trueup-file:(\d+):", lambda hole: names[int(hole[1])], html)
        file = stem.with_name(f"{stem.name}.html")
        file.write_text(f"\ufeff{SNAPSHOT_MARK}\n{html}\n", "utf-8", errors="replace")
        return file

    async def _keep(self, url: str, folder: Path) -> str:
        """Save a copy of a file and return its address. One that the page never loaded gets an empty one."""
        address, fragment = urldefrag(url)
        if not (response := self.files.get(address)) or (body := await _body(response)) is None:
            return "data:,"
        kind = response.headers.get("content-type", "").partition(";")[0].strip()
        name = f"{_FOLDER}/{hashlib.sha256(body).hexdigest()[:16]}{_TYPES.guess_extension(kind) or ''}"
        (folder / _FOLDER).mkdir(exist_ok=True)
        (folder / name).write_bytes(body)
        return name + (f"#{fragment}" if re.fullmatch(r"[\w.-]+", fragment) else "")


async def _body(response: Response) -> bytes | None:
    with anyio.move_on_after(5), suppress(Error):  # a stream has no end
        return await response.body()
    return None
