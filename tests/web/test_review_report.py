"""The report of a review, in a real browser."""

import io
import json
import shutil
from urllib.parse import urljoin

import pytest
from anyio.to_thread import run_sync
from PIL import Image
from playwright.async_api import expect

from canvas.stage import command
from pinned import numbers_on
from support import DRIFTED
from trueup import Target

pytestmark = pytest.mark.anyio

FLAWS = '<p style="color: #bbb">Faint</p><img src="gone.png" width="40" height="40"><button></button>'


@pytest.fixture
async def report(make_site, ui_review):
    """The files of a site that is the report on another, which has every kind of finding."""
    targets = [{"name": "home", "design_ref": "design.html"}, {"name": "lost", "route": "/absent"}]
    files = DRIFTED | {"index.html": DRIFTED["index.html"] + FLAWS}
    result = await ui_review(make_site(files, targets=targets, agent={"cmd": "echo Too dense."}), worker="command")
    site = make_site({}, matrix={"routes": ["/", "/#t1", "/#t2"], "devices": [1280, 390], "themes": ["light", "dark"]})
    shutil.copy(result["report"], site / "index.html")
    return site


async def test_it_is_clean_under_our_own_review_and_works_by_keyboard(report, ui_review, served):
    result = await ui_review(report)
    assert len(result["a11y"]) == 12
    assert ({name: found for name, found in result["a11y"].items() if found}, result["problems"]) == ({}, {})
    assert result["warnings"] == []

    async with served(report) as (app, _), app.open(Target()) as page:

        async def press(*keys, until=None):
            for key in keys:
                await page.keyboard.press(key)
            for _ in range(20 if until else 0):
                if await page.evaluate("selector => document.activeElement.matches(selector)", until):
                    return
                await page.keyboard.press("Tab")
            assert not until

        await press(until='.grid a[href="#t1"]')
        await press("Enter", "ArrowRight")
        assert await page.locator("h1:visible").all_inner_texts() == ["home"]
        await press(until="button.number")
        await press("Enter")
        assert await page.locator(".pin.lit:visible").count() == 1
        await press("Escape")
        assert "Too dense." in await page.inner_text("main")
        await press(until='.grid a[href="#t2"]')
        await press("Enter", until="[type=radio]")
        await press("ArrowRight", "ArrowRight", "Tab", "End")
        assert (
            await page.evaluate("getComputedStyle(document.querySelector('.over')).clipPath") == "inset(0px 0% 0px 0px)"
        )


async def test_every_place_is_reached_by_its_cause_and_has_its_own_pin(make_site, ui_review, served):
    rows = "".join(f'<li class="faint">Row {n}</li>' for n in range(14))
    page = f"""<!doctype html><html lang="en"><title>Shop</title><meta name="viewport" content="width=device-width">
    <link rel="stylesheet" href="s.css"><main><h1>Shop</h1><ul>{rows}</ul><p class="pink">Pink</p>
    {'<button aria-label="Add"></button>' * 110}<div style="width: 836px; height: 9px"></div></main>"""
    css = ".faint { color: #bbb }\n.pink { color: pink }\nbutton { width: 12px; height: 12px; padding: 0 }"
    phone = {"width": 390, "height": 844, "is_mobile": True}
    targets = [{"name": "shop", "device": "phone"}]
    result = await ui_review(make_site({"index.html": page, "s.css": css}, devices={"phone": phone}, targets=targets))
    [contrast] = [each for each in result["a11y"]["shop"] if each["id"] == "color-contrast"]
    assert {node["source"] for node in contrast["nodes"]} == {"s.css:1", "s.css:2"}
    shutil.copy(result["report"], (site := make_site({})) / "index.html")

    async with served(site) as (app, _), app.open(Target()) as page:
        await expect(page.locator(".list > li", has_text="15 places, 2 causes")).to_contain_text("s.css:2")
        await page.locator(".grid a").click()
        await expect(page.locator(".view .facts")).to_have_text("/ · 390 px")
        await expect(page.locator(".broken", has_text="Tap targets").locator(".case")).to_have_count(110)
        rule = page.locator(".broken", has_text="color-contrast")
        await expect(rule.locator(".case:visible")).to_contain_text(["Row 0", "Pink"])
        for summary in await page.locator(".cause summary").all():
            await summary.click()
        await expect(page.locator(".pin.folded")).to_have_count(0)
        for width in (1280, 700, 390):
            await app.resize(page, width, 800)
            assert len(await numbers_on(page.locator(".app"))) > 30
        last = rule.locator(".case", has_text="Row 13").get_by_role("button")
        await last.click()
        await expect(page.locator(".pin.lit")).to_have_text(await last.inner_text())
        await expect(page.locator(".pin.lit")).to_be_in_viewport()


KNOWN = """<!doctype html><html lang="en"><title>Shop</title><meta name="viewport" content="width=device-width">
<style>.faint {{ color: #bbb }} img {{ width: 40px; height: 40px }}</style><main><h1>Shop</h1>
{new}
<img src="data:image/svg+xml,%3Csvg xmlns='http://www.w3.org/2000/svg' id='old'/%3E">
<div tabindex="0" style="height: 60px; overflow: auto"><div style="height: 200px">Top</div>{boxed}</div>
<ul>{rows}</ul>{last}</main>"""
NEW = """<p class="faint">New</p>
<img src="data:image/svg+xml,%3Csvg xmlns='http://www.w3.org/2000/svg' id='new'/%3E">"""


async def test_accepted_findings_are_grouped_and_each_new_one_is_pinned_on_itself(make_site, served, tmp_path):
    rows = "".join(f'<li><p class="faint">Row {n}</p></li>' for n in range(80))
    targets = [{"name": name, "viewport_width": width} for name, width in (("wide", 1280), ("narrow", 390))]
    site = make_site({"index.html": KNOWN.format(new="", boxed="", rows=rows, last="")}, targets=targets)

    async def review(*more):
        return json.loads((await run_sync(command, tmp_path / "data", "review", site, "--json", *more)).stdout)

    shutil.copy((await review("--accept", "Legacy"))["report"], (shown := make_site({})) / "index.html")
    boxed, last = (
        f'<button style="width: 60px; height: 40px; background: {fill}"></button>' for fill in ("teal", "navy")
    )
    (site / "index.html").write_text(KNOWN.format(new=NEW, boxed=boxed, rows=rows, last=last))
    result = await review()
    found = {rule["id"]: rule["nodes"] for rule in result["a11y"]["wide"]}
    assert [node["element"] for node in found["color-contrast"]] == ['p.faint "New"']
    assert ([node["source"] for node in found["image-alt"]], result["warnings"]) == (["index.html:4"], [])
    shutil.copy(result["report"], shown / "new.html")

    async with served(shown) as (app, _), app.open(Target()) as page:
        assert (await page.locator("#overview").bounding_box())["height"] < 1200
        await expect(page.locator(".where").first.locator("li")).to_have_text(["wide", "narrow"])
        await page.get_by_role("link", name="Nothing new, 81 accepted").first.click()
        await expect(page.locator(".clear:visible")).to_have_text("Nothing new was found.")
        await page.locator(".known > summary:visible").click()
        await expect(page.locator(".pin .number:visible")).to_have_count(2)

        await page.goto(urljoin(page.url, "new.html#t1"))
        await page.locator(".broken:visible", has_text="button-name").locator("summary").click()
        buttons = await page.locator(".broken:visible", has_text="button-name").get_by_role("button").all()
        for button, colour in zip(buttons, ((0, 128, 128), (0, 0, 128)), strict=True):
            await button.click()
            await expect(pin := page.locator(".pin.lit")).to_be_in_viewport()
            under = Image.open(io.BytesIO(await pin.screenshot(style=".pin { opacity: 0 }"))).convert("RGB")
            assert under.getpixel((under.width // 2, under.height // 2)) == colour
