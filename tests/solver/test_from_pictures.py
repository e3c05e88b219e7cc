"""The solver, through `ui_implement`, against a screenshot."""

import io
import re
import shutil

import pytest
from PIL import Image

from bakery import CSS, HTML, spoiled
from support import ROOT

pytestmark = pytest.mark.anyio

TARGETS = [{"name": "page", "viewport_width": 900, "full_page": True}]


@pytest.fixture
def make_pictured(make_site, served):
    """`await make_pictured(css, html)`: the bakery with that stylesheet, and a picture of that markup as its design."""

    async def make(css, html=HTML):
        truth = make_site({"index.html": html, "style.css": CSS}, targets=TARGETS)
        async with served(truth) as (app, run), app.open(run.targets[0]) as page:
            png = await page.screenshot(full_page=True)
        return make_site({"index.html": HTML, "style.css": css, "design.png": png}, targets=TARGETS)

    return make


async def test_a_page_is_repaired_from_its_picture(make_pictured, ui_implement):
    css = spoiled(
        ("font-size: 3rem", "font-size: 2.25rem"),
        ("margin: 3rem 0 4rem", "margin: 3rem 0 1rem"),
        ("--rule: #e7d8c3", "--rule: #335577"),
        ("justify-content: space-between", "justify-content: center"),
        ("border-radius: 0.75rem", "border-radius: 0.25rem"),
        ("color: var(--paper)", "color: #99aacc"),
    )
    project = await make_pictured(css)
    result = await ui_implement(project, design_refs=["design.png"])
    assert (project / "style.css").read_text().splitlines() == CSS.splitlines()
    assert (result["match_score"], result["findings"]) == (100, [])


async def test_a_picture_of_another_screen_gets_a_low_score_and_no_edit(make_pictured, ui_implement):
    rows = "".join(f"<p>Invoice {number} was paid in full on the first of the month</p>" for number in range(12))
    other = HTML[: HTML.index("<main")] + f"<main class=page><h1>Your account</h1>{rows}</main>"
    result = await ui_implement(
        await make_pictured(spoiled(("gap: 1.25rem", "gap: 3rem")), other), design_refs=["design.png"]
    )
    assert (result["diff"], result["match_score"] < 50) == ("", True)
    assert any("Check its route, its design and its fonts" in warning for warning in result["warnings"])


async def test_a_background_image_and_a_gradient_are_repaired_from_pixels(make_site, served, ui_implement):
    html = '<!doctype html><link rel="stylesheet" href="style.css"><header>Night train</header><p>Leaves at nine</p>'
    css = "header {\n  height: 300px;\n  background-image: url(hills.svg);\n  background-size: cover;\n"
    css += "  background-position: bottom;\n}\n\n"
    css += "p {\n  padding: 40px;\n  background: linear-gradient(#fde68a, #f472b6);\n}\n"
    hills = '<svg xmlns="http://www.w3.org/2000/svg" viewBox="0 0 9 9"><path d="M0 0h9v9H0z" fill="#bde"/>'
    files = {"index.html": html, "hills.svg": hills + '<path d="M0 9l3-3 2 1 2-2 2 4z" fill="#375"/></svg>'}
    async with (
        served(make_site(files | {"style.css": css}, targets=TARGETS)) as (app, run),
        app.open(run.targets[0]) as page,
    ):
        png = await page.screenshot(full_page=True)
    drifted = css.replace("bottom", "top").replace("#f472b6", "#60a5fa")
    project = make_site(files | {"style.css": drifted, "design.png": png}, targets=TARGETS)
    result = await ui_implement(project, design_refs=["design.png"])
    written = (project / "style.css").read_text()
    assert "background-position: bottom" in written
    assert re.search(r"linear-gradient\(#fde68a, #f[345]7[123]b[567]\)", written)
    assert result["match_score"] == 100


COLUMN = "<p>Seats, couchettes and sleepers leave from the first platform every night of the year.</p>"
FACE = """<svg xmlns="http://www.w3.org/2000/svg" viewBox="0 0 9 9">
<path d="M0 0h9v9H0z" fill="#432"/><path d="M2 7l2-5 3 4z" fill="#eb8"/></svg>"""
PAGES = {
    "columns with the same words": (
        f"<main>{COLUMN * 3}</main>",
        "main { display: flex; gap: 24px; text-align: center }",
        ("center", "left"),
    ),
    "fields that touch and have one border": (
        "".join(f"<div class=field>{name}</div>" for name in ("Full name", "Email address", "Phone number")),
        ".field { height: 48px; margin-bottom: 16px; border-bottom: 1px solid #888 }",
        ("margin-bottom: 16px", "margin-bottom: 0"),
    ),
    "round images in a faint ring": (
        "".join(f"<div class=row><b><img src=face.svg></b>{name}</div>" for name in ("Vienna", "Prague", "Berlin")),
        ".row { display: flex; margin-bottom: 48px }\nimg { width: 100%; border-radius: 50% }\n"
        "b { width: 66px; height: 66px; border: 7px solid #e9ecef; border-radius: 50% }",
        ("48px", "24px"),
    ),
    "a button on an image": (
        "<header><a>Book a sleeper</a></header>",
        "header { padding: 80px; background: linear-gradient(90deg, #000, #57f) }\n"
        "a { display: inline-block; padding: 20px; border: 2px solid #fff; color: #fff; background: #f4623a }",
        ("#f4623a", "transparent"),
    ),
}


@pytest.mark.parametrize(("body", "css", "drift"), PAGES.values(), ids=PAGES)
async def test_only_what_drifted_is_edited(make_site, served, ui_implement, body, css, drift):
    css = f"body {{ margin: 24px; font: 16px/24px sans-serif }}\n{css}\n"
    files = {"index.html": f'<!doctype html><link rel="stylesheet" href="style.css">{body}', "face.svg": FACE}
    truth = make_site(files | {"style.css": css}, targets=TARGETS)
    async with served(truth) as (app, run), app.open(run.targets[0]) as page:
        png = await page.screenshot(full_page=True)
    project = make_site(files | {"style.css": css.replace(*drift), "design.png": png}, targets=TARGETS)
    result = await ui_implement(project, design_refs=["design.png"])
    assert ((project / "style.css").read_text(), result["match_score"]) == (css, 100)


async def test_the_demo_is_repaired_and_a_colour_goes_into_its_variable(tmp_path, ui_implement):
    result = await ui_implement(shutil.copytree(ROOT / "examples/trailhead", tmp_path / "trailhead"))
    added = re.findall(r"(?m)^\+ +(.*);", result["diff"])
    assert [each.partition(":")[0] for each in added if "#" in each] == ["--brand", "--paper"]
    assert result["score_before"] < 50
    assert result["match_score"] >= 95


async def test_an_image_of_one_colour_gets_the_size_of_its_outline(make_site, served, ui_implement):
    Image.new("RGB", (300, 200), "#94a3b8").save(grey := io.BytesIO(), "PNG")
    html = '<!doctype html><link rel="stylesheet" href="style.css"><h1>Night train</h1><img src="grey.png" alt="">'
    files, css = {"index.html": html, "grey.png": grey.getvalue()}, "img {\n  width: 240px;\n}\n"
    truth = make_site(files | {"style.css": css}, targets=TARGETS)
    async with served(truth) as (app, run), app.open(run.targets[0]) as page:
        png = await page.screenshot(full_page=True)
    small = css.replace("240", "180")
    project = make_site(files | {"style.css": small, "design.png": png}, targets=TARGETS)
    await ui_implement(project, design_refs=["design.png"])
    assert (project / "style.css").read_text() == css
