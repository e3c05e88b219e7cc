"""A page looks the same on every load, and holding it still does not break it."""

import io
from datetime import date
from pathlib import Path

import pytest
from PIL import Image

from support import QUIRKY_SERVER
from trueup import Step, Target

pytestmark = pytest.mark.anyio

RESTLESS = """<!doctype html><p id="a"></p><p id="b"></p><p id="c"></p><p id="d">0</p><input autofocus>
<img src="blink.gif" width="40"><canvas id="e" width="90" height="20"></canvas><marquee>News</marquee>
<iframe srcdoc="<script>document.write(Date.now(), Math.random())</script>"></iframe>
<script>
a.append(new Date().toISOString(), Math.random(), performance.now());
fetch(`blink.gif?delay=${location.search.slice(1)}`).then(() => a.append(Date.now()));
setInterval(() => b.textContent = Date.now(), 1000);
(function tick() { c.textContent = Date.now(); setTimeout(tick, 250) })();
setInterval(() => d.textContent++, 1200);
(function draw(time) {
  e.width = 90;
  e.getContext("2d").fillRect(time / 7 % 80, 0, 9, 9);
  requestAnimationFrame(draw);
})(0);
</script>"""
DEPENDENT = """<!doctype html><button id="go">Go</button><p id="out"></p><script type="module">
const say = (word) => out.append(`${word} `);
const began = Date.now();
(function debounce() {
  Date.now() - began >= 200 ? say("debounced") : setTimeout(debounce, 200 - (Date.now() - began));
})();
(function fade() {
  (out.style.opacity = Math.min(1, (Date.now() - began) / 300)) < 1 && requestAnimationFrame(fade);
})();
for (const end = Date.now() + 30; Date.now() < end; );
document.cookie = `seen=1; expires=${new Date(Date.now() + 60000).toUTCString()}`;
go.onclick = () => say(Date.now() > began ? "clicked" : "too early");
setTimeout(() => say("late"), 2500);
say(confirm("Delete all?") ? "confirmed" : "asked");
while (performance.now() < 100) await new Promise((done) => setTimeout(done, 50));
say("slept");
</script>"""


def pixels(path):
    with Image.open(path) as image:
        return image.convert("RGB")


def blinking():
    frames = [Image.new("RGB", (9, 9), colour) for colour in ("red", "lime", "blue")]
    frames[0].save(file := io.BytesIO(), "GIF", save_all=True, append_images=frames[1:], duration=130, loop=0)
    return file.getvalue()


async def test_time_chance_and_motion_give_one_picture_however_long_the_load(make_site, ui_review):
    targets = [{"route": f"/?{delay}", "viewport_width": 700} for delay in (0, 0.4, 1.5)]
    site = make_site({"index.html": RESTLESS, "blink.gif": blinking()}, serve={"cmd": QUIRKY_SERVER}, targets=targets)
    result = await ui_review(site, a11y=False)
    assert len({Path(shot).read_bytes() for shot in result["shots"]}) == 1
    assert len(result["shots"]) == 3
    assert any("keeps drawing on a canvas" in warning for warning in result["warnings"])


async def test_what_needs_time_to_pass_still_works(make_site, served, notes):
    target = Target(name="home", pre_steps=(Step(action="click", selector="#go"),))
    async with (
        served(make_site({"index.html": DEPENDENT}, clock="2001-02-03 04:05Z")) as (app, _),
        app.open(target) as page,
    ):
        words, *rest = await page.evaluate("[out.innerText, out.style.opacity, document.cookie, new Date().toJSON()]")
    assert set(words.split()) == {"asked", "debounced", "slept", "late", "clicked"}
    assert rest[:2] == ["1", "seen=1"]
    assert rest[2].startswith("2001-02-03T04:05")
    assert notes == []


@pytest.mark.parametrize(("clock", "is_alike"), [("today", True), ("live", False)])
async def test_the_date_is_the_real_one(make_site, served, clock, is_alike):
    page = "<p id=p></p><script>p.append(new Date().toLocaleDateString('sv'), ' ', Date.now(), Math.random())</script>"
    days, texts = {date.today().isoformat()}, set()
    async with served(make_site({"index.html": page}, clock=clock)) as (app, _):
        for _ in range(2):
            async with app.open(Target()) as opened:
                texts.add(await opened.inner_text("p"))
    assert {text.split()[0] for text in texts} <= days | {date.today().isoformat()}
    assert (len(texts) == 1) == is_alike


async def test_a_full_page_has_all_of_a_panel_and_of_what_the_browser_skips(make_site, ui_review):
    start, end = '<body style="margin: 0">', '<div style="height: 100px; background: red"></div>'
    files = {
        "panel.html": f'{start}<main style="height: 100vh; overflow: auto"><div style="height: 2000px"></div>{end}',
        "fixed.html": f'{start}<main style="height: 800px; overflow: auto">Top<div style="height: 2000px"></div>{end}',
        "skipped.html": f'{start}<div style="height: 6000px"></div><div style="content-visibility: auto">{end}',
    }
    matrix = {"routes": list(files), "each": {"full_page": True}}
    site = make_site({name: f"<!doctype html>{page}" for name, page in files.items()}, matrix=matrix)
    result = await ui_review(site, a11y=False)
    panel, fixed, skipped = map(pixels, result["shots"])
    assert (panel.size, fixed.size, skipped.size) == ((800, 2100), (800, 900), (800, 6100))
    assert panel.getpixel((9, 2050)) == skipped.getpixel((9, 6050)) == (255, 0, 0)
    assert result["warnings"] == [
        "Target 'fixed-800': a panel scrolls inside the page, and its picture does not show all of it."
    ]


async def test_a_transition_that_the_picture_itself_starts_is_not_caught_midway(make_site, ui_review):
    page = """<!doctype html><style>body { height: 3000px; margin: 0 } nav { height: 50px; background: red }
    @media (min-width: 600px) { nav { background: blue; transition: background-color 9s } }</style><nav>Menu</nav>"""
    result = await ui_review(make_site({"index.html": page}, targets=[{"viewport_width": 800, "full_page": True}]))
    assert Image.open(result["shots"][0]).convert("RGB").getpixel((400, 25)) == (0, 0, 255)


async def test_an_element_is_cut_out_and_a_mask_covers(make_site, ui_review):
    page = """<!doctype html><body style="margin: 0"><img src="a.png"><div style="height: 1500px"></div>
    <section style="margin-left: 50px; width: 300px; height: 200px; background: blue; position: relative">
    <b style="display: block; width: 40px; height: 40px; background: red"></b>
    <button style="position: absolute; left: 100px; top: 60px; width: 50px; height: 30px"></button></section>"""
    targets = [
        {"name": "card", "element": "section", "mask": ["b", ".absent"]},
        {"name": "whole", "element": "section", "full_page": True},
        {"name": "none", "element": "aside"},
        {"name": "typo", "mask": "b["},
    ]
    result = await ui_review(make_site({"index.html": page}, targets=targets))
    card, whole = map(pixels, result["shots"])
    assert card.size == whole.size == (300, 200)
    assert (card.getpixel((9, 9)), whole.getpixel((9, 9))) == ((154, 160, 166), (255, 0, 0))
    for name in ("card", "whole"):
        assert [(each["id"], each["nodes"][0]["box"]) for each in result["a11y"][name]] == [
            ("button-name", [100, 60, 50, 30])
        ]
    assert "no visible element matches 'aside'" in result["failed"][0]["reason"]
    assert "correct the selector 'b['" in result["failed"][1]["reason"]
    assert "Target 'card': nothing matches the mask '.absent'." in result["warnings"]
