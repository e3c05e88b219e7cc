"""A calling agent builds the structure that the findings describe, and the solver finishes the numbers."""

import json
import os
import re
from pathlib import Path

import pytest
from mcp import Client, StdioServerParameters
from PIL import Image

from support import TRUEUP

pytestmark = pytest.mark.anyio

CSS = """body { margin: 0; font: 16px/24px sans-serif; }
.card { padding: 32px; background: #eef2ff; }
.card p { margin: 0; }
.offer { margin-top: 16px; padding: 12px; background: #312e81; color: #ffffff; font-size: 20px; }
"""
PAGE = '<!doctype html>{}\n<main class="card">\n<p>Leaves at nine.</p>\n<p>Arrives at six.</p>\n{}</main>'
LINK, OFFER = '<link rel="stylesheet" href="/style.css">', '<div class="offer">Book</div>'
ROUGH = CSS.replace("margin-top: 16px; padding: 12px", "margin-top: 2px; padding: 30px").replace("20px", "12px")


@pytest.mark.browser
async def test_what_is_missing_is_described_built_and_then_solved(make_site):
    design = PAGE.format(f"<style>{CSS}</style>", OFFER)
    project = make_site(
        {"index.html": PAGE.format(LINK, ""), "style.css": ROUGH, "design.html": design}, allow=["index.html", "*.css"]
    )
    async with Client(StdioServerParameters(command=TRUEUP, args=["mcp"], env=dict(os.environ))) as client:

        async def call(tool, **arguments):
            return json.loads((await client.call_tool(tool, arguments)).content[0].text)

        begun = await call("ui_begin", project_dir=str(project), design_refs=["design.html"])
        [missing] = begun["findings"]
        assert (re.sub(r"\d+px below", "below", missing["element"]), missing["source"]) == (
            "box 736×48 {background-color: rgb(49, 46, 129)} with "  # noqa: RUF001
            'text "Book" {font-size: 20px; color: rgb(255, 255, 255)}, below the text of p "Arrives at six."',
            "index.html:4",
        )
        assert ("add none" in begun["rules"][1], sorted(begun["files"])) == (True, ["index.html", "style.css"])
        assert [image["shows"] for image in begun["images"]] == [
            "design beside app",
            "the app at 320, 1024, 1920 px, which have no design",
        ]
        [crop] = begun["crops"]
        image = Image.open(crop["file"])
        left, right = (image.getpixel((image.width * n // 4, 120)) for n in (1, 3))
        assert left[0] < 100 < right[0]

        page = Path(begun["workspace"], "index.html")
        page.write_text(PAGE.format(LINK, OFFER).replace("<main", '<main style="width: 2000px"'))
        held = await call("ui_check", run_id=begun["run_id"], solve=True)
        assert (held["round"], held["solver_edits"], "2000px" in page.read_text()) == ("kept", [], True)
        assert re.fullmatch(r"Fix index.html:2 .*2000px.* scrolls sideways by \d+ px.", held["refusals"][0])
        page.write_text(page.read_text().replace(' style="width: 2000px"', ""))
        solved = await call("ui_check", run_id=begun["run_id"], solve=True)
        assert (solved["match_score"], len(solved["solver_edits"])) == (100, 3)
        await call("ui_finish", run_id=begun["run_id"])
    assert ((project / "style.css").read_text(), OFFER in (project / "index.html").read_text()) == (CSS, True)
