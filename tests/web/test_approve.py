"""What is approved measures 100, and drift from it is caught and repaired."""

import io
import json

import pytest
from PIL import Image

from support import VITE_SERVER, git

pytestmark = pytest.mark.anyio

CSS = """@import "base.css";
.card { padding: 32px; background: #eef2ff url(img/dot.png) no-repeat; }
.card h1 { margin: 0; color: #312e81; }
.card button:hover { background: gold; padding: 12px; }
.card p::before { content: "> "; }
[data-page][data-tone="warm"]::after { content: attr(data-note); color: tomato; }
"""
PAGE = """<!doctype html><meta name="viewport" content="width=device-width"><link rel="stylesheet" href="/style.css">
<main class="card"><h1>Night train &amp; café</h1><p id="when"></p><button>Book</button><input>
<input type="hidden" value="csrf-secret"><code hidden>hidden-secret</code><input hidden value="field-secret">
<a href="/leave/link-secret" data-page='{"key": "data-secret"}' data-tone="warm" data-note="New">Leave</a>
<img srcset="img/dot.png 2x" alt=""><x-fare></x-fare><pre>\n\nTwo</pre></main>
<script type="module">
when.append(new Date().toISOString());
document.querySelector("input").value = "Zoë";
document.querySelector("input").focus();
const sheet = new CSSStyleSheet();
sheet.replaceSync("b { color: teal; font-size: 30px }");
const root = document.querySelector("x-fare").attachShadow({ mode: "open" });
Object.assign(root, { innerHTML: "<b>€39</b>", adoptedStyleSheets: [sheet] });
document.head.appendChild(document.createElement("style")).sheet.insertRule("pre { color: brown }");
</script>"""


def dot():
    Image.new("RGB", (40, 40), "tomato").save(file := io.BytesIO(), "PNG")
    return file.getvalue()


@pytest.fixture
def run(cli):
    async def answer(*arguments, site, code=0):
        done = await cli(*arguments, "--json", cwd=site)
        assert done.returncode == code, done.stdout + done.stderr
        return json.loads(done.stdout)

    return answer


async def test_drift_is_caught_and_repaired(make_site, run):
    files = {"index.html": PAGE, "style.css": CSS, "base.css": "body { font: 16px/24px serif }", "img/dot.png": dot()}
    targets = [
        {"name": "wide", "viewport_width": 900, "pre_steps": [{"action": "hover", "selector": "button"}]},
        {"name": "phone", "device": "phone", "full_page": True},
    ]
    site = make_site(files, serve={"cmd": VITE_SERVER}, targets=targets, devices={"phone": {"name": "iPhone 13"}})
    approved = {"wide": "design/approved/wide.html", "phone": "design/approved/phone.html"}
    assert await run("approve", site=site) == {"approved": approved, "failed": [], "warnings": []}
    assert git(site, "status", "--porcelain", "--ignored") == "?? design/\n"
    saved = (site / approved["wide"]).read_text()
    assert not [word for word in ("<script", "-secret", "localhost", "/tmp") if word in saved]

    (site / "style.css").write_text(CSS.replace("32px", "20px").replace("#312e81", "#a00"))
    found = (await run("review", "--no-a11y", "--fail-under", "100", site=site, code=1))["findings"]
    assert {(each["property"], each["source"]) for each in found} == {
        ("padding", "style.css:2"),
        ("color", "style.css:3"),
    }
    assert (await run("implement", site=site))["match_score"] == 100
    assert (site / "style.css").read_text() == CSS


async def test_a_site_with_no_config(tmp_path, ui_review, run):
    (site := tmp_path / "site").mkdir()
    for name in ("index", "about"):
        (site / f"{name}.html").write_text(f"<!doctype html><h1>The {name} page</h1>")
    assert len((await run("approve", site=site))["approved"]) == 6
    (site / "about.html").write_text("<!doctype html><h1 style='color: red'>The about page</h1>")
    result = await ui_review(site, a11y=False)
    assert {name for name, score in result["scores"].items() if score < 100} == {"about-1440", "about-768", "about-390"}
    assert (len(result["scores"]), result["warnings"]) == (6, [])


async def test_all_that_was_approved_is_checked_in_its_own_time_zone(make_site, run):
    page = """<!doctype html><link rel="stylesheet" href="style.css"><h1>Market</h1><script>
    document.body.className = location.search.slice(1);
    document.body.style.paddingLeft = `${new Date("2030-01-01T03:00Z").getHours() * 9}px`</script>"""
    site = make_site({"index.html": page, "about.html": "<h1>About</h1>", "style.css": ""}, timezone="Asia/Tokyo")
    await run("approve", site=site)
    config = site / "trueup.yaml"
    config.write_text(config.read_text().replace("timezone: Asia/Tokyo", ""))
    await run("approve", "--route", "/?a", "--route", "/?b", site=site)
    (site / "style.css").write_text(".b h1 { color: red }")
    (site / "about.html").unlink()
    result = await run("review", "--no-a11y", "--fail-under", "100", site=site, code=1)
    assert [score == 100 for score in result["scores"].values()] == [True, True, False]
    assert [failure["target"] for failure in result["failed"]] == ["about-800"]
    again = await run("approve", site=site)
    assert (len(again["approved"]), "no longer has them: about-800" in again["warnings"][0]) == (3, True)


async def test_other_data_passes_and_another_style_fails(make_site, run):
    def page(*rows):
        cells = "".join(f"<tr><td>{name}</td><td>{place}</td><td>{fare}</td></tr>" for name, place, fare in rows)
        return f"""<!doctype html><link rel="stylesheet" href="/style.css"><h1>Departures</h1>
        <table><thead><tr><th>Train</th><th>To</th><th>Fare</th></tr></thead><tbody>{cells}</tbody></table>
        <p>Fares include a seat.</p>"""

    css = """body { font: 16px/24px sans-serif }
    td { padding: 12px; border-bottom: 1px solid #ccc }
    th { padding: 12px; text-align: left; background: #eef2ff }"""
    rows = [("Night train", "Vienna", "€39"), ("Express", "Rome", "€54"), ("Regional", "Graz", "€12")]
    site = make_site({"index.html": page(*rows), "style.css": css})
    assert (await run("approve", site=site))["warnings"] == []

    rows = [("Sleeper", "Amsterdam", "€120"), ("Coastal line", "Nice", "€8"), ("Shuttle", "Linz", "€21")]
    (site / "index.html").write_text(page(*rows, ("Intercity", "Ljubljana", "€47")))
    assert (await run("review", "--no-a11y", "--fail-under", "100", site=site))["findings"] == []

    (site / "style.css").write_text(css.replace("td { padding: 12px", "td { padding: 4px"))
    found = (await run("review", "--no-a11y", "--fail-under", "100", site=site, code=1))["findings"]
    assert "style.css:2" in {each["source"] for each in found if each["property"].startswith("padding")}
