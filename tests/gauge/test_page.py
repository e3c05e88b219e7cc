"""The page in a real browser, on a real hub, beside an agent that speaks MCP."""

import base64
import io
import re
import socket
from pathlib import Path

import pytest
from PIL import Image
from playwright.async_api import expect

from canvas.stage import agent_in, command, stop_hub
from gauge.taste import scores

pytestmark = pytest.mark.anyio

GIVE = """([kind, name, content]) => {
  const data = new DataTransfer();
  data.items.add(new File([Uint8Array.from(atob(content), (each) => each.charCodeAt(0))], name));
  const Kind = kind === "drop" ? DragEvent : ClipboardEvent;
  dispatchEvent(new Kind(kind, { dataTransfer: data, clipboardData: data }));
}"""


def link(agent):
    return command(agent.data, "gauge", cwd=agent.folder).stdout.strip()


@pytest.fixture(scope="module")
async def desk(tmp_path_factory, browser):
    """One agent and one tab for the module. The page may raise no error."""
    folder, faults = tmp_path_factory.mktemp("shop"), []
    async with (
        agent_in(folder, folder / "data") as agent,
        await browser.new_page(viewport={"width": 1400, "height": 900}) as page,
    ):
        page.on("pageerror", lambda error: faults.append(error.stack))
        expect.set_options(timeout=20_000)
        try:
            await page.goto(link(agent))
            yield agent, page
        finally:
            expect.set_options(timeout=None)
            stop_hub(agent.data)
    assert faults == []


async def test_all_the_way_round(desk):
    agent, page = desk
    tiles, press = page.locator(".tile"), page.keyboard.press

    async def click(name):
        await page.get_by_role("button", name=name).first.click()

    async def prompt():
        return (await agent("ui_gauge_rubric"))["baseline_prompt"]

    await expect(page.get_by_label("Folder")).to_have_value(str(agent.folder))
    for count in (1, 2):
        await click("Generate")
        await expect(tiles).to_have_count(count)
    await expect(tiles.first.frame_locator("iframe").locator("h1")).to_have_css("font-size", "48px")
    await click("Rank 2 new")
    await page.keyboard.type("990999" + "333333")
    await expect(page.locator(".tile .pill")).to_have_text(["9.2", "3.0"])
    await press("Escape")
    follow, avoid = (await prompt()).split("\n\n")
    assert ("steep type scale" in follow, "warm paper" in avoid) == (True, True)

    Image.new("RGB", (80, 50), "teal").save(picture := io.BytesIO(), "PNG")
    for kind, name, content in (("drop", "<i>.png", picture), ("paste", "b.png", picture), ("drop", "c", io.BytesIO())):
        await page.evaluate(GIVE, [kind, name, base64.b64encode(content.getvalue()).decode()])
        await expect(tiles.first.locator("h3") if name != "c" else page.get_by_role("alert")).to_contain_text(name)
    await click("Categories")
    await page.get_by_label("Bar of Typography").fill("5")
    await page.get_by_label("New category", exact=True).fill("Motion")
    await press("Enter")
    await expect(page.get_by_label("Name of Motion")).to_be_visible()

    result = await agent("ui_gauge_score", target="/cart", scores=scores(9, typography=5, color=8, motion=2))
    colour, motion = (card["id"] for card in result["cards"])
    assert [widget["id"] for widget in (await agent("read_canvas"))["widgets"]] == [colour, motion]
    await click("History")
    await expect(page.locator("#cards h3")).to_have_text(["Motion", "Color and contrast"])
    async with page.expect_download() as download:
        await click("Export as Markdown")
    assert "- [ ] /cart: Motion. Scored **2**" in Path(await (await download.value).path()).read_text()

    await click("Baselines")
    await tiles.nth(3).get_by_role("button").press("8")
    await expect(page.locator(".follow li")).to_have_count(2)
    assert "Avoid" not in await prompt()
    await click("Type scale: bold")
    await click("Delete")
    await click("Delete baseline")
    await expect(tiles).to_have_count(3)
    assert "steep" not in await prompt()

    stop_hub(agent.data)
    await click("Categories")
    await page.get_by_label("Bar of Typography").fill("6")
    await press("Tab")
    await expect(page.get_by_role("alert")).to_contain_text("The hub is not answering")
    await expect(page.get_by_label("Bar of Typography")).to_have_value("5")
    await agent("ui_gauge_score", target="/cart", scores=scores(9, spacing=1, motion=3))
    before = await agent("ui_gauge_rubric"), await agent("ui_gauge_history")
    assert not (agent.data / "canvas/hub.json").exists()
    await page.goto(link(agent))
    await expect(page.locator(".tile h3")).to_have_text(["b.png", "<i>.png", "Palette: warm paper"])
    await expect(page.locator(".tile img").first).to_have_js_property("naturalWidth", 80)
    await expect(page.locator("#bars strong")).to_have_text([*"8858888"])
    assert (await agent("ui_gauge_rubric"), await agent("ui_gauge_history")) == before
    await page.get_by_role("link", name="Back to the canvas").click()
    await expect(page.locator(".card")).to_contain_text(["Scored 3 by an agent", "Scored 1 by an agent"])
    await expect(page.locator(".card")).to_have_count(2)
    await page.get_by_role("link", name="Gauge").click()


async def test_a_slip_loses_nothing_and_cards_follow_their_bar(desk):
    agent, page = desk
    cards, rows = page.locator("#cards li", has_text="/slip"), page.locator("#editor form")

    async def click(name):
        await page.get_by_role("button", name=name).first.click()

    async def double_click(name, remaining, count):
        """As a hand does it: the list has closed up before the second click."""
        await click(name)
        await expect(remaining).to_have_count(count)
        await page.mouse.down(click_count=2)
        await page.mouse.up(click_count=2)

    async def set_bar(bar):
        await page.get_by_label("Bar of Typography").fill(bar)
        async with page.expect_response("**/save-category"):
            await page.keyboard.press("Tab")

    known = [category["id"] for category in (await agent("ui_gauge_rubric"))["categories"]]
    given = dict.fromkeys(known, 10) | {"typography": 3, "color": 1, "consistency": 1}
    opened = (await agent("ui_gauge_score", target="/slip", scores=given))["cards"][0]["id"]
    await click("Categories")
    for bar, count in (("2", 2), ("9", 3)):
        await set_bar(bar)
        await expect(cards).to_have_count(count)
    await expect(cards.filter(has_text="Typography")).to_contain_text("3, needs 9")
    assert "the bar is **9**" in (await agent("read_widget", id=opened))["data"]["markdown"]

    before = (await agent("ui_gauge_rubric"))["categories"]
    await double_click("Remove Typography", rows, len(known) - 1)
    await click("Undo")
    await expect(rows).to_have_count(len(known))
    await click("Remove Typography")
    await expect(cards).to_have_count(2)
    await page.get_by_label("New category", exact=True).fill("Typography")
    await page.keyboard.press("Enter")
    await expect(cards).to_have_count(3)
    assert (await agent("ui_gauge_rubric"))["categories"] == before

    for label, refused, stored in (("Name", "Accessibility", "Typography"), ("Bar", "11", "9")):
        await page.get_by_label(f"{label} of Typography").fill(refused)
        await page.keyboard.press("Enter" if label == "Name" else "Tab")
        await expect(page.get_by_label(f"{label} of Typography")).to_have_value(stored)
        await expect(page.get_by_role("alert")).to_be_visible()
    await click("Remove Visual hierarchy")
    await expect(rows).to_have_count(len(known) - 1)
    await page.get_by_label("Name of Accessibility").fill("Visual hierarchy")
    await page.keyboard.press("Tab")
    await click("Remove Visual hierarchy")
    await expect(rows).to_have_count(len(known) - 2)
    await click("Undo")
    await expect(page.get_by_label("Meaning of Visual hierarchy")).to_have_value(re.compile("^Labels, focus"))

    await page.get_by_label("Meaning of Typography").fill("Typed, then reloaded")
    await page.reload()
    await expect(page.get_by_label("Meaning of Typography")).to_have_value("Typed, then reloaded")
    await click("History")
    await double_click(await cards.first.get_by_role("button").get_attribute("aria-label"), cards, 2)
    await click("Undo")
    await expect(cards).to_have_count(3)

    await click(await cards.first.get_by_role("button").get_attribute("aria-label"))
    await expect(cards).to_have_count(2)
    known.remove("hierarchy")
    await agent("ui_gauge_score", target="/slip", scores=dict.fromkeys(known, 10) | {"typography": 9})
    async with page.expect_response("**/reopen"):
        await click("Undo")
    await expect(cards).to_have_count(0)
    await click("Categories")
    await set_bar("10")
    await click("History")
    await expect(cards).to_contain_text(["9, needs 10"])
    await expect(cards).to_be_visible()
    await click("Baselines")


async def test_our_own_review_finds_nothing_wrong(desk, make_site, ui_review):
    _, page = desk
    origin, key = await page.evaluate("[location.origin, '#owner=' + localStorage.owner]")
    views = {"baselines": (1440, "light"), "history": (390, "dark")}
    targets = [
        {"name": view, "route": f"/gauge/?view={view}{key}", "viewport_width": width, "color_scheme": scheme}
        | {"pre_steps": [{"action": "wait_for", "selector": f"#{view}"}]}
        for view, (width, scheme) in views.items()
    ]
    review = await ui_review(make_site({}, targets=targets, clock="live"), url=origin)
    assert (review["a11y"], review["problems"], review["failed"]) == ({"baselines": [], "history": []}, {}, [])


async def test_a_submitted_page_runs_nothing_and_loads_nothing(desk):
    agent, page = desk
    answers = []
    with socket.create_server(("127.0.0.1", 0)) as listener:
        url = f"http://127.0.0.1:{listener.getsockname()[1]}"
        html = f"""<title>Hostile</title><meta http-equiv=refresh content="0; {url}"><LINK/rel=preconnect href={url}>
        <link rel=stylesheet href={url}><style>@import "{url}"; h1 {{ background: url({url}) }}</style>
        <h1>Still</h1><a href="{url}" target=_self>Away</a><form action={url}><button>Send</button></form>
        <script>document.querySelector("h1").remove()</script><img src={url} onerror="document.body.remove()">
        <img src=/page/icon.svg?own><iframe srcdoc="&lt;link rel=preconnect href={url}>"></iframe><video src={url}>"""
        assert len((await agent("ui_gauge_submit_baseline", html=html, change_summary="A"))["warnings"]) == 2
        page.on("response", lambda response: answers.append(response.url))
        await page.get_by_role("button", name="Hostile").click()
        frame = page.frame_locator("#large iframe")
        for name in ("Away", "Send"):
            await frame.get_by_text(name).dispatch_event("click")
        await expect(frame.locator("h1")).to_have_text("Still")
        await frame.locator("h1").click()
        await expect(page.locator("#rows .row").first).to_be_focused()
        await page.get_by_role("button", name="Close").click()
        listener.setblocking(False)
        with pytest.raises(BlockingIOError):
            listener.accept()
    assert [answer for answer in answers if "?own" in answer] == []
