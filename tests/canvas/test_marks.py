"""A mark stays on what it was put on: as it is drawn, as its widget changes, and in an export."""

import io
import math

import pytest
from PIL import Image, ImageChops
from playwright.async_api import expect

from pinned import is_within

pytestmark = pytest.mark.anyio

ROWS = [[f"job {n}", n] for n in range(40)]
REPLY = "\n".join(f"Line {n} of a long answer." for n in range(30))


async def test_a_stroke_that_ends_where_it_began_is_that_circle(stage):
    page = stage.page
    await stage.agent.place("chart", {"labels": ["a", "b", "c"], "values": [5, 5, 5]})
    x, y = await stage.middle(stage.point("chart", "b"))
    await page.keyboard.press("o")
    await page.mouse.move(x + 60, y)
    await page.mouse.down()
    for step in range(1, 17):
        await page.mouse.move(x + 60 * math.cos(step * math.pi / 8.1), y + 90 * math.sin(step * math.pi / 8.1))
    await page.mouse.up()
    await stage.write("this")
    ring = await page.locator(".mark .reach").bounding_box()
    assert (ring["width"], ring["height"]) == (pytest.approx(120, abs=20), pytest.approx(180, abs=20))
    [note] = (await stage.agent("read_canvas"))["pendingQuestions"]
    assert note["target"]["dataPoints"] == [{"label": "b", "value": 5}]


async def test_a_mark_keeps_to_its_row_and_its_replies_are_whole_in_an_export(stage, tmp_path):
    agent, page, mark = stage.agent, stage.page, stage.page.locator(".mark[data-id]")
    await agent.place("table", {"columns": ["Job", "Runs"], "rows": ROWS})
    row = stage.point("table", "job 20")
    await row.evaluate("row => row.scrollIntoView({ block: 'center' })")
    x, y = await stage.middle(row)
    await stage.mark("o", (x - 270, y - 12), (x - 180, y + 12), "why?")
    await agent("reply_oldest_pending", text=REPLY)

    async def offset():
        return (await stage.middle(mark.locator(".reach")))[1] - (await stage.middle(row))[1]

    await agent("update_widget", id="table", data={"rows": [["first", 0], *([job, 7] for job, _ in ROWS)]})
    await stage.point("table", "first").wait_for()
    assert await offset() == pytest.approx(0, abs=2)
    await page.get_by_role("button", name="Job").dblclick()
    await expect(stage.point("table")).to_contain_text("job 39")
    await row.evaluate("row => row.scrollIntoView({ block: 'center' })")
    await stage.until(offset, pytest.approx(0, abs=2))
    await page.reload()
    await expect(row).to_be_in_viewport()
    await expect(mark.locator("svg").first).to_be_visible()
    assert await offset() == pytest.approx(0, abs=2)
    files = {}
    for kind in ("PNG", "HTML"):
        await page.get_by_role("button", name="Share").click()
        async with page.expect_download() as download:
            await page.get_by_role("button", name=f"Export as {kind}").click()
        await (await download.value).save_as(files.setdefault(kind, tmp_path / f"canvas.{kind.lower()}"))
    assert await offset() == pytest.approx(0, abs=2)
    await stage.point("table", "first").evaluate("row => row.scrollIntoView({ block: 'end' })")
    await expect(mark.locator("svg").first).to_be_hidden()
    header = stage.card("table").locator("header")
    assert is_within(await mark.locator(".thread").bounding_box(), await header.bounding_box())
    await mark.locator(".thread").click()
    await expect(mark.get_by_text("On job 20")).to_be_visible()
    await agent("update_widget", id="table", data={"rows": ROWS[:3]})
    await expect(mark).to_have_attribute("data-adrift", "gone")

    await page.goto(files["HTML"].as_uri())
    assert await offset() == pytest.approx(0, abs=2)
    reply, whole = [await page.locator(each).last.bounding_box() for each in (".thread li", "main")]
    thread = await page.locator(".thread").bounding_box()
    assert reply["y"] + reply["height"] < thread["y"] + thread["height"] < whole["height"]
    with Image.open(files["PNG"]) as picture:
        # The row and the end of the reply are drawn as the page has them.
        await page.screenshot(path=tmp_path / "page.png", clip=whole, full_page=True, style=".release { opacity: 0 }")
        small = picture.convert("L").resize(size := Image.open(tmp_path / "page.png").size)
        assert picture.size == (2 * size[0], 2 * size[1])
        difference = ImageChops.difference(small.reduce(4), Image.open(tmp_path / "page.png").convert("L").reduce(4))
        assert sum(difference.histogram()[40:]) < 20
    await page.get_by_label("Scroll").check()
    await expect(mark.locator(".thread")).to_be_hidden()
    await expect(stage.point("table", "job 39")).to_be_in_viewport()


async def test_a_mark_on_a_picture_follows_it_and_its_note_is_in_view(stage):
    agent, page = stage.agent, stage.page
    await page.set_viewport_size({"width": 700, "height": 700})
    picture = Image.new("RGB", (400, 200), "white")
    picture.paste("teal", (340, 120, 380, 160))
    picture.save(agent.folder / "spot.png")
    await agent.place("image", {"path": "spot.png"})

    async def spot():
        await stage.point("image").wait_for()
        shot = Image.open(io.BytesIO(await page.screenshot())).convert("RGB")
        distance = ImageChops.difference(shot, Image.new("RGB", shot.size, "teal")).convert("L")
        left, top, right, bottom = distance.point(lambda value: value == 0).getbbox()
        return (left + right) / 2, (top + bottom) / 2

    x, y = await spot()
    await page.keyboard.press("o")
    await stage.drag((x - 40, y - 40), (x + 40, y + 40))
    await expect(page.locator(".mark.chosen .thread")).to_be_in_viewport(ratio=1)
    await stage.write("this")
    [note] = (await agent("read_canvas"))["pendingQuestions"]
    left, top, width, height = note["target"]["dataPoints"][0]["box"]
    assert (left + width / 2, top + height / 2) == pytest.approx((360, 140), abs=2)
    await agent("update_widget", id="image", w=2, h=4)
    await expect(stage.card("image")).to_have_css("height", "584px")
    await stage.until(lambda: stage.middle(page.locator(".mark .reach")), pytest.approx(await spot(), abs=2))
