"""Draws a page that is a baseline, once, when its picture or its measures are first needed."""

import json
import tempfile
from collections.abc import AsyncIterator, Sequence
from contextlib import asynccontextmanager
from pathlib import Path

from anyio.to_thread import run_sync
from playwright.async_api import Browser, Error, Page, Route

from trueup import Call, Target, TrueupError
from trueup_gauge._data import baselines, pages, pictures
from trueup_gauge._data.store import Db, Json, stored
from trueup_runs.internal import served
from trueup_web.internal import WebApp, load_script

_NO_APP = "http://gauge.invalid"  # to attach to an address starts no server, and this one is never asked
_WIDTH, _HEIGHT, _TALLEST = 1280, 800, 4000


async def traits_of(page: Page) -> Json:
    """How often the page uses each value, by scale."""
    script = await load_script(page, Path(__file__).with_name("traits.js"))
    traits: Json = json.loads(await script.evaluate("script => script.traits()"))
    return traits


async def drawn(call: Call, ids: Sequence[str]) -> list[Json]:
    """Those baselines, each with its `picture` and its `traits`."""
    rows = [await stored(baselines.whole, id) for id in ids]
    if due := [
        row for row in rows if row["html"] and not (row["picture"] and pictures.path_of(row["picture"]).exists())
    ]:
        call.progress("Drawing baselines")
        async with _browser(call) as browser:
            for row in due:
                shot, row["traits"] = await _draw(browser, row)
                row["picture"] = await run_sync(pictures.keep, shot, "The page")
                await stored(_note, row)
    return rows


def _note(db: Db, row: Json) -> None:
    values = [row["picture"], json.dumps(row["traits"]), row["id"]]
    if not db.execute("UPDATE baselines SET picture = ?, traits = ? WHERE id = ?", values).rowcount:
        pictures.discard(row["picture"])  # it was deleted meanwhile


@asynccontextmanager
async def _browser(call: Call) -> AsyncIterator[Browser]:
    """The web adapter's own browser, however the user has set it up."""
    with tempfile.TemporaryDirectory(prefix="trueup-") as folder:
        (file := Path(folder, "gauge.html")).write_text("<!doctype html><p>Gauge")
        async with served(call, folder, url=_NO_APP, warn=lambda _: None) as (_, app):
            assert isinstance(app, WebApp)
            async with app.open_file(Target(name="gauge"), file) as page:
                assert page.context.browser
                yield page.context.browser


async def _draw(browser: Browser, row: Json) -> tuple[bytes, Json]:
    async def answer(route: Route) -> None:
        headers = {"content-type": "text/html; charset=utf-8", "content-security-policy": f"{pages.POLICY}; sandbox"}
        await route.fulfill(body=pages.inert(row["html"]), headers=headers)

    try:
        context = await browser.new_context(viewport={"width": _WIDTH, "height": _HEIGHT}, offline=True)
        async with context:
            await context.route("**", answer)
            await (page := await context.new_page()).goto(_NO_APP)
            traits = await traits_of(page)
            shot = await page.screenshot(full_page=True, clip={"x": 0, "y": 0, "width": _WIDTH, "height": _TALLEST})
    except Error as error:
        cause = error.message.partition("\n")[0]
        raise TrueupError(
            f"The baseline '{row['title']}' could not be drawn: {cause}. Try again, or delete it."
        ) from None
    return shot, traits
