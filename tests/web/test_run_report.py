"""The report of a run, in a real browser."""

import base64
import io
import shutil

import pytest
from PIL import Image
from playwright.async_api import expect

from pinned import numbers_on
from trueup import Target

pytestmark = pytest.mark.anyio

PAGE = """<!doctype html><html lang="en"><title>Fares</title><link rel="stylesheet" href="style.css">
<main><h1>Fares</h1><div class="hero">Night train</div><p class="fare">From 49</p>{}</main>"""
CSS = """body { margin: 20px; font: 16px sans-serif }
.hero {
  background: #eeeeff;
  padding: 200px 20px;
}
.fare {
  width: 120px;
  background: #008000;
}
"""


async def test_it_opens_with_the_pictures_then_each_edit_beside_its_change_then_what_is_left(
    make_site, ui_implement, ui_review, served
):
    design = PAGE.format("").replace('<link rel="stylesheet" href="style.css">', f"<style>{CSS}</style>")
    drifted = CSS.replace("200px 20px", "20px").replace("#008000", "#ff0000")
    files = {"index.html": PAGE.format("<p>Free coffee</p>"), "style.css": drifted, "design.html": design}
    result = await ui_implement(make_site(files), design_refs=["design.html"], apply=False)
    site = make_site({}, viewports=[1280, 390])
    shutil.copy(result["report"], site / "index.html")
    review = await ui_review(site)
    assert (list(review["a11y"].values()), review["problems"]) == ([[], []], {})

    async with served(site) as (app, _), app.open(Target()) as page:
        await expect(page.locator("main > :first-child figcaption")).to_contain_text(["Design", "Before", "After"])
        await expect(page.locator("h2")).to_contain_text(["route /", "2 edits, not applied", "What is left"])
        edit = page.locator(".edit", has_text="#ff0000")
        await expect(edit).to_contain_text("The fill of this paragraph is #ff0000, but the design has #008000.")
        # The other edit has moved it far down the page, and the crop follows it.
        for image, colour in zip(await edit.locator("img").all(), [(255, 0, 0), (0, 128, 0)], strict=True):
            crop = Image.open(io.BytesIO(base64.b64decode((await image.get_attribute("src")).partition(",")[2])))
            assert {each: count for count, each in crop.getcolors(99_999)}[colour] > 1500
        left = page.locator("#left .panel")
        await expect(left).to_contain_text("needs other markup")
        await expect(left).to_contain_text("The paragraph “Free coffee” is in the app, but not in the design.")
        for width in (1280, 700, 390):
            await app.resize(page, width, 800)
            before, after = [await numbers_on(page.locator(f".stage .{side}"), str) for side in ("before", "after")]
            assert (sorted(before), after) == (["1", "2"], [await left.locator(".number").inner_text()])
        await page.locator(".before .number", has_text=await edit.locator(".number").inner_text()).click()
        await expect(page.locator(".edit:target", has_text="#ff0000")).to_be_in_viewport()
        await page.evaluate("scrollTo(0, 0)")
        await expect(link := page.get_by_role("link", name="What is left")).to_be_in_viewport()
        await link.click()
        await expect(left.locator("h3")).to_be_in_viewport()
