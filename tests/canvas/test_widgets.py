"""Each kind of widget and each mark, placed over MCP and pointed at with the mouse."""

import asyncio
import io

import pytest
from PIL import Image
from playwright.async_api import expect

from canvas.stage import RefusedError

pytestmark = pytest.mark.anyio

EVIL = '<img src=x onerror="throw 1"><b>bold</b>'
ITEM = {"label": EVIL, "status": "fail"}
MARKER = {"lat": 50.1, "lon": 8.7, "label": EVIL}
MODULE = {"id": "ui", "label": EVIL, "globs": ["src/**"]}
MOMENT = {"at": "09:00", "title": EVIL}
# Its data, what a click on the hostile text selects, data that is empty, and data that is refused.
KINDS = {
    "markdown": ({"markdown": f"# A\n\n{EVIL}\n\n![](https://a.invalid/a)"}, {"text": EVIL}, {"markdown": ""}, {}),
    "text": ({"text": f"one\r\n{EVIL}\r\n"}, {"line": 2, "text": EVIL}, {"text": " "}, {"text": 1}),
    "table": (
        {"columns": ["Job", "Runs"], "rows": [["lint", 2], [EVIL, 3]]},
        {"index": 1, "row": {"Job": EVIL, "Runs": 3}},
        {"rows": []},
        {"columns": ["a"], "rows": [[1, 2]]},
    ),
    "chart": (
        {"labels": ["Mon", EVIL], "values": [-2, 9]},
        {"label": EVIL, "value": 9},
        {"labels": [], "values": []},
        {"labels": ["a"], "values": []},
    ),
    "metric": ({"value": 0, "label": EVIL, "delta": -1}, {"label": EVIL, "value": 0}, {"value": None}, {"value": []}),
    "kv": ({"items": {"a": None, "b": EVIL}}, {"key": "b", "value": EVIL}, {"items": {}}, {"items": []}),
    "status-list": ({"items": [ITEM]}, ITEM, {"items": []}, {"items": [{"label": "a", "status": "odd"}]}),
    "livemap": ({"nodes": [MODULE]}, MODULE, {"nodes": []}, {"nodes": [], "edges": [{"from": "a", "to": "b"}]}),
    "code": (
        {"code": f"/* a\nb */\n{EVIL}", "filename": "a.js", "startLine": 7},
        {"filename": "a.js", "line": 9, "text": EVIL},
        {"code": ""},
        {"highlight": [1]},
    ),
    "diff": (
        {"before": "a\nb\n", "after": f"a\n{EVIL}\n", "path": "a.css"},
        {"path": "a.css", "line": 2, "change": "added", "text": EVIL},
        {"patch": ""},
        {"before": "a"},
    ),
    "diagram": (
        {"nodes": [{"id": "a", "label": "Start"}, {"id": "b", "label": "<b>bold</b>"}],
         "edges": [{"from": "a", "to": "b"}]},
        {"id": "b", "label": "<b>bold</b>"},
        {"mermaid": ""},
        {},
    ),
    "log": ({"lines": ["ok", f"\x1b[31m{EVIL}\x1b[0m"]}, {"line": 2, "text": EVIL}, {"lines": []}, {"lines": [1]}),
    "checklist": (
        {"items": [{"label": EVIL}]},
        {"status": "todo", "label": EVIL},
        {"items": []},
        {"items": [], "set": {"a": "done"}},
    ),
    "map": ({"markers": [MARKER]}, MARKER, {"markers": []}, {"markers": [MARKER | {"lat": 91}]}),
    "timeline": ({"items": [MOMENT]}, MOMENT, {"items": []}, {"items": [{"at": "now"}]}),
}  # fmt: skip
ROWS = {"columns": ["Day", "Job"], "rows": [[f"day {n % 3}", f"job {n}"] for n in range(40)]}
BARS = {"labels": ["day 0", "day 1", "day 2"], "values": [2, 9, 3], "linkTo": "table"}


async def test_each_kind_shows_text_as_text_gives_its_selection_and_has_an_empty_state(stage):
    agent = stage.agent
    for kind, (data, selection, empty, bad) in KINDS.items():
        with pytest.raises(RefusedError):
            await agent.place(kind, bad)
        await agent.place(kind, data, x=0, y=0, w=3, h=2, title=EVIL)
        point = stage.point(kind, "<b>bold</b>")
        await (point.locator("circle") if kind == "map" else point).click()
        assert await stage.selection(kind) == selection, kind
        assert await stage.card(kind).locator("img, b:text-is('bold')").count() == 0, kind
        await agent("update_widget", id=kind, data=empty)
        await expect(stage.card(kind).locator(".empty:not(.bad)")).to_be_visible()
        await agent("remove_widget", id=kind)


async def test_an_image_by_its_path_and_one_on_the_network_only_when_asked(stage, stranger):
    Image.new("RGB", (200, 100), "teal").save(stage.agent.folder / "wide.png")
    await stage.agent.place("image", {"path": "wide.png", "caption": EVIL})
    await stage.point("image").click()
    await asyncio.sleep(0.1)
    selection = (await stage.agent("read_widget", id="image"))["selection"]
    assert selection == {"box": [pytest.approx(100, abs=1), pytest.approx(50, abs=1), 0, 0], "size": [200, 100]}
    await stage.agent("update_widget", id="image", data={"url": stranger.url.replace("http", "https") + "/a.png"})
    await stage.page.get_by_role("button", name="Load from 127.0.0.1").click()
    await expect(stage.card("image")).to_contain_text("The address could not be read")
    await stage.agent("update_widget", id="image", data={}, merge=False)
    await expect(stage.card("image")).to_contain_text("No picture yet")


async def test_all_of_mermaid_draws_and_a_fault_in_it_reaches_the_agent(stage):
    await stage.agent.place("diagram", {"mermaid": "sequenceDiagram\n  Shop->>Bank: charge"})
    await stage.point("diagram", "charge").click()
    assert (await stage.selection("diagram"))["label"] == "charge"
    await stage.agent("update_widget", id="diagram", data={"mermaid": "no such diagram"})
    await expect(stage.card("diagram").locator(".strip")).to_be_visible()
    assert "Mermaid cannot draw" in (await stage.agent("read_widget", id="diagram"))["error"]


async def test_a_bar_filters_its_table_which_sorts_and_logs_and_checklists_grow(stage):
    agent, rows = stage.agent, stage.card("table").locator("tbody tr")
    await agent.place("chart", BARS)
    await agent.place("table", ROWS)
    await stage.point("chart", "day 1").click()
    await expect(rows).to_have_count(13)
    for last in ("job 37", "job 1"):
        await stage.card("table").get_by_role("button", name="Job").click()
        await expect(rows.last.locator("td").last).to_have_text(last)
    await agent.place("log", {"lines": ["a\nb"], "maxLines": 30})
    await agent("update_widget", id="log", data={"append": [f"line {n}" for n in range(40)]})
    await expect(stage.point("log", "line 39")).to_be_in_viewport()
    await agent.place("checklist", {"items": [{"id": "a", "label": "Build"}, {"label": "Ship"}]})
    await agent("update_widget", id="checklist", data={"set": {"Ship": "done"}})
    await expect(stage.card("checklist")).to_contain_text("1 of 2")
    assert (await agent("read_widget", id="log"))["data"]["dropped"] == 12


async def test_each_mark_names_the_data_under_it_and_has_a_thread(stage):
    agent, page = stage.agent, stage.page
    await agent.place("chart", BARS)
    await agent.place("table", ROWS, x=0, y=300, w=4)
    x, y = await stage.middle(stage.point("chart", "day 1"))
    await stage.mark("o", (x - 50, y - 100), (x + 50, y), "why?")
    rows = [await stage.middle(stage.point("table", f"job {n}")) for n in range(5)]
    await stage.mark("h", (rows[0][0] - 500, rows[0][1]), (rows[1][0] - 480, rows[1][1]), "these two")
    await stage.mark("a", (rows[2][0] + 300, 200), (rows[2][0] + 250, rows[2][1]), "this one")
    await stage.mark("n", (900, 800), (900, 800), "in general")
    await page.keyboard.down("Alt")
    await page.mouse.click(*rows[3])
    await page.keyboard.up("Alt")
    await stage.write("by Alt")
    await page.mouse.move(rows[4][0] - 200, rows[4][1])
    await page.mouse.down()
    await page.locator(".mark.chosen").wait_for(state="attached")
    await page.mouse.up()
    await stage.write("by a long press")

    waiting = (await agent("read_canvas"))["pendingQuestions"]
    points = [each["target"] and each["target"]["dataPoints"] for each in waiting]
    assert [each["kind"] for each in waiting] == ["circle", "highlight", "arrow", "note", "note", "note"]
    assert (points[0], points[3]) == ([{"label": "day 1", "value": 9}], None)
    assert [sorted(each["index"] for each in points[n]) for n in (1, 2, 4, 5)] == [[0, 1], [2], [3], [4]]

    assert (await agent("reply_oldest_pending", text=EVIL))["stillPending"] == 5
    await page.get_by_text(EVIL).click()
    await page.locator(".mark.chosen input").click()
    await stage.write("and then?")
    assert (await agent("read_canvas"))["pendingQuestions"][-1]["text"] == "and then?"
    await agent("reply_annotation", id=waiting[0]["id"], text="Nothing.")
    await expect(page.locator("#waiting")).to_have_text("5 notes waiting")

    note = page.locator(".thread", has_text="by Alt")
    was = await stage.middle(note)
    await page.mouse.move(rows[4][0] + 450, rows[4][1])
    await page.mouse.wheel(0, 60)
    await stage.until(lambda: stage.middle(note), pytest.approx((was[0], was[1] - 60), abs=1))
    await page.get_by_text("in general").click()
    await page.keyboard.press("Delete")
    await expect(page.locator(".mark")).to_have_count(5)


async def test_pan_zoom_drag_fit_tidy_the_minimap_and_clear_with_undo(stage):
    agent, page, card = stage.agent, stage.page, stage.card("metric")
    await agent.place("metric", {"value": 1})
    await agent.place("text", {"text": "far away"}, x=6000, y=3000)
    x, y = await stage.middle(card.locator("header"))
    await stage.drag((700, 600), (800, 650))
    await stage.drag((x + 100, y + 50), (x + 220, y + 130))
    await page.mouse.move(700, 600)
    await page.keyboard.down("Control")
    await page.mouse.wheel(0, -100)
    await page.keyboard.up("Control")
    await expect(page.locator("#zoom")).to_have_text("128%")
    moved = await agent("read_widget", id="metric")
    assert (moved["x"], moved["y"]) == (120, 80)
    await page.locator("#minimap").click(position={"x": 160, "y": 88})
    await expect(stage.point("text")).to_be_in_viewport()
    await page.keyboard.press("f")
    for each in (card, stage.card("text")):
        await expect(each).to_be_in_viewport(ratio=0.99)
    await page.get_by_role("button", name="Tidy up").click()
    await expect(page.locator("#zoom")).to_have_text("100%")
    assert [(widget["x"], widget["y"]) for widget in (await agent("read_canvas"))["widgets"]] == [(0, 0), (300, 0)]
    await page.get_by_role("button", name="Clear", exact=True).click()
    await page.get_by_role("button", name="Clear canvas").click()
    await expect(page.get_by_text("Your agent shows")).to_be_visible()
    await page.locator(".toast").get_by_role("button", name="Undo").click()
    await expect(stage.point("text")).to_have_text("far away")
    await page.keyboard.press("?")
    await expect(page.get_by_role("dialog", name="Shortcuts")).to_be_visible()


async def test_the_exports_hold_all_of_the_sample_and_the_link_opens_it(stage, tmp_path):
    page = stage.page
    await page.context.grant_permissions(["clipboard-read", "clipboard-write"])
    await page.get_by_role("button", name="Try a sample canvas").click()
    await stage.point("sample-chart").wait_for()
    Image.new("RGB", (50, 50), "#008080").save(stage.agent.folder / "teal.png")
    await stage.agent.place("image", {"path": "teal.png", "fit": "cover"}, x=0, y=2400, w=1, h=1)
    await stage.card("image").wait_for(state="attached")
    files = {}
    await page.get_by_role("button", name="Standup").click()
    for kind in ("PNG", "HTML"):
        await page.get_by_role("button", name="Share").click()
        async with page.expect_download() as download:
            await page.get_by_role("button", name=f"Export as {kind}").click()
        files[kind] = tmp_path / (await download.value).suggested_filename
        await (await download.value).save_as(files[kind])
    await page.get_by_role("button", name="Share").click()
    await page.get_by_role("button", name="Copy link").click()
    assert (
        await page.evaluate("navigator.clipboard.readText()") == (await stage.agent.place("text", {"text": ""}))["url"]
    )

    picture = Image.open(io.BytesIO(files["PNG"].read_bytes())).convert("RGB")
    assert files["PNG"].name.startswith("trueup-shop-")
    assert (picture.size, picture.getpixel((340, 5030))) == ((2 * 1548, 2 * 2598), (0, 128, 128))
    assert "<script" not in files["HTML"].read_text()
    await page.goto(files["HTML"].as_uri())
    await expect(page.locator(".card")).to_have_count(12)
    await expect(page.get_by_text("Matches?")).to_be_visible()
    assert await page.locator("img").evaluate("image => image.naturalWidth") == 50


async def test_mute_and_quiet_hours_hold_notifications_back(stage):
    agent, page, toasts = stage.agent, stage.page, stage.page.locator(".toast")

    async def post(summary):
        await agent("post_report", summary=summary, agent=summary)
        await page.locator(".report", has_text=summary).wait_for(state="attached")

    await page.get_by_role("button", name="Notifications").click()
    for label, isnt_told in (("Mute this canvas", "muted"), ("Quiet hours", "hushed")):
        await page.clock.set_fixed_time("2030-01-01T23:30:00")
        for is_on in (True, False):
            async with page.expect_response("**/api/hush"):
                await page.get_by_label(label).set_checked(is_on)
            await post(isnt_told if is_on else f"after {label}")
        await expect(toasts.last).to_contain_text(f"after {label} posted a report")
        await expect(toasts.filter(has_text=isnt_told)).to_have_count(0)
