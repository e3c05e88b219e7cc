"""A run on the canvas: watched, pointed at, and steered. And the canvas under trueup's own review."""

import asyncio
import os
from urllib.parse import urlsplit

import pytest
from playwright.async_api import expect

from pinned import is_within, numbers_on
from support import DRIFTED, REALIGNED
from trueup_canvas._client import Hub

pytestmark = pytest.mark.anyio

PAGE = """<!doctype html><html lang="en"><title>Fares</title><link rel="stylesheet" href="style.css">
<main><h1>Fares</h1>
<p class="fare">Night train, from 49</p>
</main>"""
CSS = """body { margin: 40px; font: 16px sans-serif }
.fare {
  width: 300px;
  padding: 2px;
  background: #eef2ff;
}"""
PATCH = "diff --git a/a.css b/a.css\n--- a/a.css\n+++ b/a.css\n@@ -99 +99 @@\n-a { top: 0 }\n+b { top: 0 }\n"


async def test_a_circle_on_a_capture_leads_to_the_source(stage, make_site):
    design = PAGE.replace('<link rel="stylesheet" href="style.css">', f"<style>{CSS.replace('2px', '24px')}</style>")
    site = make_site({"index.html": PAGE, "style.css": CSS, "design.html": design})
    review = await stage.agent("ui_review", project_dir=str(site), against_design=["design.html"], a11y=False)
    card = stage.card(f"run-{review['run_id']}")
    await expect(card.locator(".score")).to_have_text(str(review["match_score"]))
    await expect(card.locator(".pin .badge")).to_have_count(len(review["findings"]))
    await card.get_by_role("slider").fill("60")
    await expect(card.locator(".design")).to_have_css("clip-path", "inset(0px 40% 0px 0px)")
    shot = await card.locator(".shot").bounding_box()
    start, end = (
        (shot["x"] + x * shot["width"] / 800, shot["y"] + y * shot["width"] / 800) for x, y in ((30, 90), (350, 130))
    )
    await stage.mark("o", start, end, "too cramped")

    [question] = (await stage.agent("read_canvas"))["pendingQuestions"]
    [point] = question["target"]["dataPoints"]
    meant = point["elements"][0]
    assert (meant["element"], meant["source"]) == ('p.fare "Night train, from 49"', "index.html:3")
    assert (meant["styles"]["padding-top"], meant["styleSources"]["padding-top"]) == ("2px", "style.css:4")
    assert {"property": "padding", "want": "24px", "source": "style.css:4"}.items() <= point["findings"][0].items()


async def test_a_run_shows_live_and_its_escalations_are_the_persons_to_decide(stage, make_site):
    agent, page, files = stage.agent, stage.page, {"a.js": "const price = 49;\n", "b.js": "const tax = 7;\n"}
    site = make_site(DRIFTED | files, ambiguous=["*.js"])
    opened = await agent("ui_begin", project_dir=str(site), design_refs=["design.html"])
    card = stage.card(f"run-{opened['run_id']}")
    await expect(card.locator(".run > header")).to_contain_text(f"{opened['match_score']}Running")
    for name, text in {"style.css": REALIGNED, "a.js": "const price = 59;\n", "b.js": "const tax = 0;\n"}.items():
        (site / opened["workspace"] / name).write_text(text)
    await agent("ui_check", run_id=opened["run_id"])
    await expect(card.locator(".rounds li")).to_have_text([str(opened["match_score"]), "100"])
    await expect(card.get_by_role("button", name="Accept")).to_have_count(0)
    await agent("ui_finish", run_id=opened["run_id"])
    await expect(card.locator(".details > .changes")).to_contain_text("style.css")

    for name, choice in (("a.js", "Accept"), ("b.js", "Reject")):
        await card.locator(".escalation", has_text=name).get_by_role("button", name=choice).click()
        await page.get_by_text(f"{choice}ed").wait_for()
    await expect(card.get_by_text("takes it back")).to_be_visible()
    assert [(site / name).read_text() for name in files] == ["const price = 59;\n", files["b.js"]]
    assert (await agent("ui_undo", project_dir=str(site)))["files_changed"] == ["a.js"]


async def test_a_card_says_whether_its_edits_are_in_the_files_and_names_their_lines(stage, make_site):
    agent, page = stage.agent, stage.page
    site = make_site(DRIFTED)
    opened = await agent("ui_begin", project_dir=str(site), design_refs=["design.html"])
    card, findings = stage.card(f"run-{opened['run_id']}"), opened["findings"]
    left = next(finding for finding in findings if finding["property"] == "color")
    line = int(left["source"].partition(":")[2])
    edited = "\n\n" + DRIFTED["style.css"].replace("padding: 12px", "padding: 32px")
    (site / opened["workspace"] / "style.css").write_text(edited)
    await agent("ui_check", run_id=opened["run_id"])
    await agent("ui_finish", run_id=opened["run_id"])
    row, header = card.locator("ol.rows li", has_text="text colour"), card.locator(".run > header")
    await expect(header).to_contain_text("Applied to your files")
    await expect(row).to_contain_text("The text colour of the heading “Night train” is #b91c1c, but the design has")
    await expect(row).to_contain_text(f"style.css:{line + 2}")
    await expect(card.locator(".fixed")).to_contain_text("padding")

    shot, (x, y, width, height) = await card.locator(".shot").bounding_box(), left["box"]
    scale = shot["width"] / await card.locator(".shot > img").evaluate("image => image.naturalWidth")
    x, y = shot["x"] + (x + 20) * scale, shot["y"] + (y + 20) * scale
    await stage.mark("o", (x, y), (x + width * scale, y + height * scale), "on the capture")
    await row.click(modifiers=["Alt"])
    await stage.write("on the finding")

    async def lines_told():
        area, listed = (note["target"]["dataPoints"][0] for note in (await agent("read_canvas"))["pendingQuestions"])
        found = next(finding for finding in area["findings"] if finding["property"] == "color")
        styled = next(element for element in area["elements"] if element["element"].startswith("h1"))
        return {styled["styleSources"]["color"], found["source"], listed["finding"]["source"]}

    assert await lines_told() == {f"style.css:{line + 2}"}
    undone = await agent("ui_undo", project_dir=str(site))
    await expect(header).to_contain_text(f"{opened['match_score']}Undone")
    assert await lines_told() == {f"style.css:{line}"}
    for note in (await agent("read_canvas"))["pendingQuestions"]:
        await page.locator(f'[data-id="{note["id"]}"] .thread').click()
        await page.locator(".chosen").get_by_role("button", name="Delete mark").click()
    await expect(card.locator("li", has_text="padding").first).to_contain_text("Fixable")
    assert await numbers_on(card) == [*range(1, len(findings) + 1)]
    await card.locator(".pin .number").last.click()
    await expect(card.locator("li.lit .badge")).to_have_text(str(len(findings)))
    await card.get_by_role("button", name="After").click()
    await expect(card.locator(".fixed")).to_contain_text("padding")
    await expect(row).to_contain_text(f"style.css:{line}")
    await agent("ui_undo", project_dir=str(site), run_id=undone["undo_id"])
    await expect(header).to_contain_text("Applied to your files")

    # As another run would tell it, with a design from a design tool, and not applied.
    hub = Hub(urlsplit(page.url).port, (agent.data / "canvas/secret").read_text())
    [target] = (await agent("read_widget", id=f"run-{opened['run_id']}"))["data"]["first"]
    links = ("https://www.figma.com/design/a", "javascript:alert(1)")
    target["findings"] = [left | {"layer": "<b>Title", "component": "Card", "link": link} for link in links]
    faint = {"rule": "contrast", "help": "Be legible", "element": "li", "source": "a.css:1", "box": [9, 9, 9, 9]}
    target["findings"] += [*[faint] * 70, faint | {"source": "a.css:2"}]
    rounds = {"number": 1, "fate": "kept", "score": 9, "refusals": [], "escalations": [], "cleared": [], "diff": PATCH}
    targets = [target, target | {"name": "other"}]
    await agent("clear_canvas")
    for kind, facts in {"start": {}, "look": {"score": 9, "targets": targets}, "round": rounds}.items():
        hub.ask(
            "event",
            canvas="shop",
            run={"run_id": "b", "project": "/", "title": "B", "pid": os.getpid()},
            kind=kind,
            facts=facts,
        )
    hub.ask("event", canvas="shop", run={"run_id": "b"}, kind="end", facts={"state": "done", "applied": False})
    await expect(stage.card("run-b").locator(".run > header")).to_contain_text("Not applied")
    await expect(stage.card("run-b").get_by_text("Layer <b>Title · Component Card")).to_have_count(2)
    await expect(stage.card("run-b").get_by_role("link")).to_have_attribute("href", links[0])
    await expect(stage.card("run-b").locator("li:visible", has_text="a.css")).to_contain_text(["a.css:1", "a.css:2"])
    await expect(stage.card("run-b")).to_contain_text("13 more are in the report")
    card = stage.card("run-b")
    await card.locator(".details").evaluate("details => details.scrollTo(0, details.scrollHeight)")
    await expect(card.locator(".added")).to_be_in_viewport(ratio=1)

    await stage.mark("n", *[await stage.middle(card.locator(".shot"))] * 2, "on the first")
    note, words = page.locator(".thread"), page.get_by_text("on the first")
    await card.get_by_role("button", name="other").click()
    await expect(words).to_be_hidden()
    assert is_within(await note.bounding_box(), await card.locator("header").first.bounding_box())
    await card.get_by_role("button", name=target["name"]).click()
    await words.click()
    await page.get_by_role("button", name="Fold note").click()
    await expect(words).to_be_hidden()
    assert (await note.bounding_box())["width"] < 30
    await note.click()
    await expect(words).to_be_visible()


async def test_our_own_review_finds_nothing_wrong_with_the_canvas(stage, make_site, ui_review):
    await stage.page.get_by_role("button", name="Try a sample canvas").click()
    await stage.agent.place(
        "code", {"code": "let a = 1; // one", "language": "js"}, x=0, y=0, source={"type": "command", "argv": ["ls"]}
    )
    origin, _, route = stage.agent.owners_link().partition("/?")
    steps = [{"action": "wait_for", "selector": ".plot"}]
    targets = [
        {"name": scheme, "route": f"/?{route}", "viewport_width": width, "color_scheme": scheme, "pre_steps": steps}
        for width, scheme in ((1440, "light"), (390, "dark"))
    ]
    review = await asyncio.wait_for(ui_review(make_site({}, targets=targets, clock="live"), url=origin), 100)
    assert (review["a11y"], review["problems"], review["failed"]) == ({"light": [], "dark": []}, {}, [])
