"""Nothing that a person made is lost: undo, notes, drafts and the view."""

import asyncio

import pytest
from playwright.async_api import expect

from canvas.stage import Stage, agent_in, command, stop_hub

pytestmark = pytest.mark.anyio

FIELDS = [{"id": f"f{n}", "label": f"Field {n}", "type": "text"} for n in range(14)]


async def places(agent):
    return {widget["id"]: (widget["x"], widget["y"]) for widget in (await agent("read_canvas"))["widgets"]}


async def test_the_history_and_the_view_outlast_the_hub(tmp_path, browser):
    async with agent_in(tmp_path, data := tmp_path / "data") as agent:
        try:
            await agent.place("text", {"text": "cleared"})
            async with Stage.of(browser, agent) as stage:
                await stage.mark("n", *[await stage.middle(stage.point("text"))] * 2, "mine")
                await agent("clear_canvas")
                await agent.place("metric", {"value": 1})
                await stage.card("metric").get_by_role("button", name="Remove").click()
                await expect(stage.page.locator(".toast")).to_contain_text(["Removed “metric”"])
                await agent.place("text", {"text": "newer"})
                await stage.drag((700, 700), (750, 760))
                async with stage.page.expect_response(lambda each: '"zoom":1.25' in (each.request.post_data or "")):
                    await stage.page.keyboard.press("+")
                view = await stage.page.locator("#world").get_attribute("style")
                await stage.page.reload()
                await expect(stage.page.locator("#world")).to_have_attribute("style", view)
            stop_hub(data)
            (data / "canvas/canvases/shop.history/000000099.undo.json").write_text("{")
            async with Stage.of(browser, agent, command(data, "canvas").stdout.strip()) as stage:
                page, cards = stage.page, stage.page.locator(".card")
                await expect(page.locator("#world")).to_have_attribute("style", view)
                await page.keyboard.press("Control+z")
                await expect(cards).to_have_count(2)
                assert [*await places(agent)] == ["text", "metric"]
                await page.locator("#undo").click()
                await expect(cards).to_have_count(3)
                back = await agent("read_widget", id="text-2")
                assert (back["data"], back["annotations"][0]["text"]) == ({"text": "cleared"}, "mine")
                assert len(set((await places(agent)).values())) == 3
                await page.keyboard.press("Control+Shift+z")
                await expect(cards).to_have_count(2)
        finally:
            stop_hub(data)


async def test_a_note_is_kept_however_it_is_left_and_each_step_is_undone(stage):
    agent, page, marks = stage.agent, stage.page, stage.page.locator(".mark[data-id]")
    await agent.place("text", {"text": "one"})
    await agent.place("metric", {"value": 2})

    async def start_note(at, text):
        await page.keyboard.press("n")
        await page.mouse.click(*at)
        await page.locator(".mark.chosen input:focus").wait_for()
        await page.keyboard.type(text)

    await start_note((300, 600), "clicked away")
    await page.mouse.click(1000, 700)
    await expect(page.locator(".thread li")).to_have_text(["clicked away"])
    await start_note((700, 600), "half a tho")
    await page.keyboard.press("Escape")
    await page.reload()
    assert [note["text"] for note in (await agent("read_canvas"))["pendingQuestions"]] == ["clicked away"]
    await expect(marks.last.get_by_label("Note", exact=True)).to_have_value("half a tho")
    await expect(marks.last.get_by_label("Note", exact=True)).to_be_visible()

    await page.get_by_text("clicked away").click()
    await page.locator(".chosen").get_by_role("button", name="Delete mark").click()
    await page.locator(".toast").get_by_role("button", name="Undo").click()
    await expect(page.locator(".thread li")).to_have_text(["clicked away"])
    await start_note((900, 750), "")
    await page.keyboard.press("Control+z")
    await expect(marks).to_have_count(2)

    # A card that is dropped on another lands beside it, until that is undone.
    await stage.mark("n", *[await stage.middle(stage.point("metric"))] * 2, "beneath")
    before, (x, y) = await places(agent), await stage.middle(stage.card("text").locator("header"))
    await stage.drag((x, y), (x + 500, y))
    await stage.until(lambda: places(agent), before | {"text": (500, 150)})
    await expect(stage.card("text")).to_have_css("top", "150px")
    await page.keyboard.press("Control+z")
    await stage.until(lambda: places(agent), before)

    await agent.place("text", {"text": "another kind"}, id="metric")
    await expect(page.get_by_text("beneath")).to_have_count(0)
    assert await agent("clear_canvas", undo=True) == {"restored": 1}
    await expect(page.get_by_text("beneath")).to_have_count(1)


async def test_a_card_stays_in_the_hand_that_drags_it_and_undo_finds_it_again(stage):
    agent, page = stage.agent, stage.page
    await agent.place("text", {"text": "first"})
    await stage.point("text").wait_for()
    start, (x, y) = await stage.card("text").bounding_box(), await stage.middle(stage.card("text").locator("header"))
    await page.mouse.move(x, y)
    await page.mouse.down()
    await page.mouse.move(x + 600, y, steps=2)
    await agent("update_widget", id="text", data={"text": "refreshed"})
    await stage.point("text", "refreshed").wait_for()
    await page.mouse.up()
    await stage.until(lambda: places(agent), {"text": (600, 0)})
    assert await stage.card("text").bounding_box() == start | {"x": start["x"] + 600}

    await agent("clear_canvas")
    await agent.place("text", {"text": "newer"})
    await stage.point("text", "newer").wait_for()
    await page.keyboard.press("Control+z")
    await stage.card("text-2").wait_for()
    await page.keyboard.press("Control+z")
    await stage.until(lambda: places(agent), {"text-2": (0, 0), "text": (0, 300)})
    for name in ("text", "text-2"):
        await expect(stage.card(name)).to_be_in_viewport(ratio=1)


async def test_a_form_with_other_defaults_does_not_take_an_earlier_draft(stage):
    for default in ("staging", "production"):
        fields = [{"id": "to", "label": "To", "type": "text", "default": default}, FIELDS[0]]
        asking = asyncio.create_task(stage.agent("ask_form", prompt="Deploy", fields=fields))
        await expect(stage.page.get_by_label("To", exact=True)).to_have_value(default)
        await stage.page.get_by_label("Field 0").fill("half")
        await stage.agent("clear_canvas")
        await asking
        await expect(stage.page.locator(".card")).to_have_count(0)


@pytest.mark.parametrize("width", [700, 390])
async def test_a_form_off_screen_is_noticed_fits_and_keeps_its_draft(stage, width):
    agent, page, toast = stage.agent, stage.page, stage.page.locator(".toast", has_text="An agent asks")
    await page.set_viewport_size({"width": width, "height": 640})
    await agent.place("text", {"text": "in the way"}, w=4, h=4)
    slider = {"id": "mix", "label": "Mix", "type": "slider", "min": 0, "max": 10, "default": 2.375}

    def ask():
        return asyncio.create_task(agent("ask_form", prompt="Plan", fields=[slider, *FIELDS]))

    asking = ask()
    await toast.get_by_role("button", name="Show").click()
    await page.get_by_label("Field 0").fill("half")
    await page.reload()
    await expect(page.get_by_label("Field 0")).to_have_value("half")
    await page.locator('[data-kind="form"]').get_by_role("button", name="Remove").click()
    assert (await asking)["reason"] == "removed"

    await page.mouse.move(2, 300)
    await page.mouse.wheel(0, -3000)
    asking = ask()
    await toast.wait_for()
    assert (await page.title()).startswith("(1)")
    await page.get_by_role("button", name="1 question for you").click()
    await expect(toast).to_have_count(0)
    submit = page.get_by_role("button", name="Submit")
    await expect(submit).to_be_in_viewport(ratio=0.999)
    await expect(page.get_by_role("button", name="More below")).to_be_in_viewport()
    await page.mouse.click(*await stage.middle(submit))
    assert {"mix": 2.375, "f0": "half"}.items() <= (await asking)["values"].items()
    await expect(page.locator("#questions")).to_be_hidden()
    assert await page.locator(".bar").evaluate("bar => bar.scrollWidth") == width
