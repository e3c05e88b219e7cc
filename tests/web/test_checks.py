"""What is wrong with a page whatever its design, and what only looks as if it were."""

import json

import pytest

from support import write_files
from trueup_styles._markup.index import Markup

pytestmark = pytest.mark.anyio

HEAD = '<!doctype html><meta name="viewport" content="width=device-width"><body style="font: 16px/24px sans-serif">'
FAULTY = f"""{HEAD}<style>@font-face {{ font-family: Gone; src: url(gone.woff2) }}</style>
<h1 style="font-family: Gone, serif; background: url(paper.png)">About</h1>
<img src="missing.png" width="120" height="60">
<div class="wide" style="width: 600px"><p>Too wide</p></div>
<p class="cut" style="width: 120px; overflow: hidden; white-space: nowrap">Some words that are cut off</p>
<p class="short" style="width: 120px; height: 36px; overflow: hidden">Some lines that are cut off below</p>
<div style="position: relative"><p class="under">First words</p><b style="position: absolute; top: 0">Others</b></div>
<p class="tight" style="width: 90px; line-height: 5px">Lines that run together</p>
<button style="width: 14px; height: 14px; padding: 0"></button>
<script>console.error("Boom"); fetch("/api/orders?key=1"); setTimeout(() => {{ throw new Error("No key") }})</script>"""
SOUND = f"""{HEAD}
<header style="position: sticky; top: 0; background: white">Shop <a href="/">home</a></header>
<h1 style="font-size: 48px; line-height: 0.95">A headline set tight over lines</h1>
<p style="width: 99px; overflow: hidden; white-space: nowrap; text-overflow: ellipsis">Shortened on purpose</p>
<p style="width: 99px; overflow: hidden; display: -webkit-box; -webkit-box-orient: vertical; -webkit-line-clamp: 1">
Clamped on purpose here</p>
<span style="position: absolute; width: 1px; height: 1px; overflow: hidden">For screen readers</span>
<div style="overflow-x: auto"><p style="width: 900px">
A table that scrolls by itself, and is wider than the screen is</p></div>
<div style="overflow: hidden"><div style="display: flex; white-space: nowrap">
<p style="flex: 0 0 90%">Slide one</p><p style="flex: 0 0 90%">Slide number two</p></div></div>
<div style="height: 0; overflow: hidden">A closed menu</div><details><summary>More</summary>Hidden words</details>
<div style="position: relative"><p>Under a menu</p>
<div style="position: absolute; top: 0; background: white">The menu</div></div>
<aside style="position: fixed; left: 100%; top: 0; width: 200px">A drawer</aside>
<p><label><input type="checkbox"> I agree to all of it</label></p>
<img hidden src="data:,"><p><button style="padding: 9px">Pay</button></p>"""


async def test_each_fault_is_found_at_its_line_and_a_sound_page_has_none(make_site, ui_review):
    site = make_site(
        {"faulty.html": FAULTY, "sound.html": SOUND}, matrix={"routes": ["faulty.html", "sound.html"], "devices": 390}
    )
    problems = (await ui_review(site, a11y=False))["problems"]
    assert list(problems) == ["faulty-390"], problems.get("sound-390")
    found = {
        each["id"]: [node["source"] or node["failureSummary"] for node in each["nodes"]]
        for each in problems["faulty-390"]
    }
    assert found == {
        "broken-font": ["faulty.html:2"],
        "broken-image": ["faulty.html:3", "/paper.png did not load (HTTP 404)."],
        "sideways-scroll": ["faulty.html:4"],
        "clipped-text": ["faulty.html:5", "faulty.html:6"],
        "overlapping-text": ["faulty.html:7", "faulty.html:8"],
        "small-tap-target": ["faulty.html:9"],
        "console-error": ["Boom"],
        "page-error": ["No key"],
        "failed-request": ["/api/orders did not load (HTTP 404).", "/gone.woff2 did not load (HTTP 404)."],
    }


COMPONENTS = {
    "src/Card.jsx": """export const Card = ({ n }) => (\r
  <div className="card" style={{ opacity: n > 1 ? 1 : 0 }}>\r
    {/* the picture */}<img src={logo} className="logo" />\r
    <button onClick={() => n > 0 && go()} className="buy big">Buy &amp; pay</button>\r
    <p>{n} left</p><p>{n} sold</p>\r
  </div>);""",
    "src/Menu.vue": """<template>
<!-- <button class="open"> -->
<button class="open" :class="{ on }"></button><hr></template>""",
    "src/Card.test.jsx": '<button className="buy big">Buy &amp; pay</button>',
    "node_modules/kit/index.js": '<img className="logo" />',
}


@pytest.mark.parametrize(
    ("tag", "attributes", "text", "hint", "source"),
    [
        ("button", {"class": "big buy"}, "Buy & pay", None, "src/Card.jsx:4"),
        ("img", {"class": "logo", "src": "/a1b2.svg"}, "", None, "src/Card.jsx:3"),
        ("button", {"class": "open on"}, "", None, "src/Menu.vue:3"),
        ("button", {"class": "close"}, "", None, None),
        ("p", {}, "3 left", {"file": "src/Card.jsx", "line": None}, None),
        ("hr", {}, "", None, None),
        ("hr", {}, "", {"file": "/app/src/Menu.vue", "line": None}, "src/Menu.vue:3"),
    ],
)
def test_markup_is_named_only_when_one_place_fits(tmp_path, tag, attributes, text, hint, source):
    write_files(tmp_path, COMPONENTS)
    seen = {"tag": tag, "attributes": attributes, "text": text, "hint": hint, "ordinal": [0, 5]}
    assert Markup(tmp_path).source_of(seen, "http://app/") == source


HYDRATION = (
    "Hydration failed because the text differs. It is made again.\n\n" + "- A usual cause.\n" * 30
    + "\nhttps://react.dev/link/hydration-mismatch\n\n  <Page>\n    <time>\n+     3 May\n-     May 3\n"
)  # fmt: skip
FRAMEWORKS = f"""{HEAD}<style>@font-face {{ font-family: "Inter Fallback"; src: local("Absent") }}</style>
<p style="font-family: 'Inter Fallback'">Words</p>
<devframes-onboard><button style="width: 9px; height: 9px; padding: 0"></button></devframes-onboard>
<script>console.error({json.dumps(HYDRATION)})
console.error("%cProp `%s` is %d.", "color: red", "id", 2, "Look")
document.body.insertAdjacentHTML("beforeend", ["<im", 'g src="gone.png" data-astro-source-file="Card.astro"',
  ' data-astro-source-loc="2:1" width="90" height="90">'].join(""))
for (const name of ["file", "loc"]) document.images[0].removeAttribute("data-astro-source-" + name)</script>"""


async def test_what_frameworks_add_to_a_page_is_understood(make_site, ui_review):
    """The page stands in for next/font, React, Nuxt's button and Astro's toolbar."""
    site = make_site({"index.html": FRAMEWORKS, "Card.astro": "<div>\n<img {...props} />\n</div>"})
    [problems] = (await ui_review(site, a11y=False))["problems"].values()
    assert {rule["id"]: [node["source"] or node["failureSummary"] for node in rule["nodes"]] for rule in problems} == {
        "console-error": ["Hydration failed because the text differs.\n+ 3 May\n- May 3", "Prop `id` is 2. Look"],
        "broken-image": ["Card.astro:2"],
    }
