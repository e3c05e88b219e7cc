"""A frame as the design of a real page."""

import json
import shutil
from pathlib import Path

import pytest
from PIL import Image

from figma.nodes import TOKEN, auto, box, frame, layer, link, solid, text
from support import ROOT

pytestmark = pytest.mark.anyio

HEAD = '<!doctype html><link rel="stylesheet" href="/style.css">'
BODY = 'body { margin: 0; font: 16px/20px "Liberation Sans"; color: #111111; }\n'
CARD = HEAD + '<main class="card"><h1>Night train</h1><p>Leaves at nine.</p></main>'
CSS = (
    BODY
    + """:root { --ink: #312e81; --color-brand-primary: #312e81; --space-m: 16px; --space-l: 24px; }
.card { padding: 8px; background: #eef2ff; display: flex; }
.card h1 { margin: 0; font-size: 32px; line-height: 40px; color: #b91c1c; }
.card p { margin: 0; }
.other { color: var(--ink); border-color: var(--ink); }
"""
)


def card():
    title = text("Night train", (24, 24, 752, 40), "#312e81", 32, 700, styles={"fill": "5:1"})
    inner = [title, text("Leaves at nine.", (24, 80, 752, 20))]
    bound = {f"padding{side}": {"type": "VARIABLE_ALIAS", "id": "V:1"} for side in ("Top", "Right", "Bottom", "Left")}
    more = {"type": "INSTANCE", "componentId": "3:1", "overrides": [], "boundVariables": bound}
    return frame("Home", [box("Card", (0, 0, 800, 124), "#eef2ff", inner, **auto("VERTICAL", 24, 16), **more)])


async def test_a_link_is_reviewed_and_implemented_in_the_projects_own_names(figma, make_site, ui_review, ui_implement):
    figma.frames, figma.variables = [home := card()], {"V:1": "Space/L"}
    style = {"key": "k", "name": "Brand/Primary", "description": "", "remote": False, "styleType": "FILL"}
    figma.styles = {"5:1": style}
    project = make_site({"index.html": CARD, "style.css": CSS})
    review = await ui_review(project, against_design=[link(home)], a11y=False)
    [colour] = [finding for finding in review["findings"] if finding["property"] == "color"]
    title = home["children"][0]["children"][0]["id"].replace(":", "-")
    assert (colour["want"], colour["layer"], colour["component"]) == ("#312e81", "Night train", "Card")
    assert colour["link"].endswith(f"/?node-id={title}")
    result = await ui_implement(project, design_refs=[link(home)])
    assert (project / "style.css").read_text().splitlines()[2:4] == [
        ".card { padding: var(--space-l); background: #eef2ff; display: flex; flex-direction: column; gap: 16px; }",
        ".card h1 { margin: 0; font-size: 32px; line-height: 40px; color: var(--color-brand-primary); }",
    ]
    assert (result["match_score"], result["warnings"], len(figma.scarce)) == (100, [], 2)
    [shown] = Path(result["report"]).parent.glob("design/*.png")
    assert Image.open(shown).convert("RGB").getpixel((400, 300)) == (255, 0, 255)
    assert not any(TOKEN.encode() in file.read_bytes() for file in project.rglob("*") if file.is_file())


def gradient(*colours):
    stops = [{"position": n, "color": solid(colour)["color"]} for n, colour in enumerate(colours)]
    handles = [{"x": 0, "y": 0.5}, {"x": 1, "y": 0.5}, {"x": 0, "y": 1}]
    return {"type": "GRADIENT_LINEAR", "gradientHandlePositions": handles, "gradientStops": stops}


SHADOW = {"type": "DROP_SHADOW", "color": {"r": 0, "g": 0, "b": 0, "a": 0.25}, "offset": {"x": 0, "y": 4}, "radius": 8}
RUNS = {
    "characterStyleOverrides": [0] * 8 + [1] * 3,
    "styleOverrideTable": {"1": {"fontWeight": 700, "fills": [solid("#b91c1c")]}},
}
ICON = layer("VECTOR", "Shape", (22, 303, 20, 20), fills=[solid("#0f766e")])
LAYERS = [
    box("Banner", (20, 20, 200, 40), fills=[gradient("#ff0000", "#0000ff")], cornerRadius=8, effects=[SHADOW]),
    box("Field", (22, 82, 196, 36), strokes=[solid("#0f766e")], strokeWeight=2, strokeAlign="OUTSIDE"),
    box("Faded", (20, 140, 200, 40), "#000000", opacity=0.5),
    box("Window", (20, 200, 200, 40), None, [text("Scrolled away", (20, 260, 200, 20))], clipsContent=True),
    box("Hidden", (20, 200, 200, 40), "#ff0000", visible=False),
    text("𝄞 Only <b> left", (20, 200, 200, 20), **RUNS),
    text("sale", (20, 240, 200, 20), style={"textCase": "UPPER", "letterSpacing": 2}),
    layer("LINE", "Divider", (20, 280.5, 200, 0), strokes=[solid("#cccccc")], strokeWeight=1),
    box("Icon", (20, 301, 24, 24), None, [ICON]),
]
PAINTED = """<div class="banner"></div><div class="field"></div><div class="faded"></div>
<p>&#x1D11E; Only <b>&lt;b&gt;</b> left</p><p class="sale">sale</p><hr>
<svg width="24" height="24"><path d="M2 2h20v20z" fill="#0f766e"/></svg>"""
PAINTS = """div, p, hr, svg { display: block; margin: 20px; box-sizing: border-box; }
div, p, hr { width: 200px; }
div { height: 40px; }
.banner { background: linear-gradient(to right, red, blue); border-radius: 8px; box-shadow: 0 4px 8px #00000040; }
.field { border: 2px solid #0f766e; }
.faded { background: #00000080; }
b { color: #b91c1c; }
.sale { text-transform: uppercase; letter-spacing: 2px; }
hr { border: 0; border-top: 1px solid #cccccc; }
"""


async def test_paint_type_and_what_does_not_show(make_site, ui_review):
    files = {"index.html": HEAD + PAINTED, "style.css": BODY + PAINTS, "a.json": json.dumps(frame("Home", LAYERS))}
    project = make_site(files)
    right = await ui_review(project, against_design=["a.json"], a11y=False)
    assert (right["findings"], right["match_score"]) == ([], 100)
    wrong = "div { background: #eeeeee !important; border-radius: 0 !important; box-shadow: none !important; }"
    (project / "style.css").write_text(BODY + PAINTS + wrong + "b { font-weight: 400 } path { fill: red }")
    found = (await ui_review(project, against_design=["a.json"], a11y=False))["findings"]
    assert {(each["layer"][-6:], each["property"]) for each in found} == {
        ("Banner", "background-color"), ("Banner", "background-image"), ("Banner", "border-radius"),
        ("Banner", "box-shadow"), ("Faded", "background-color"),
        ("> left", "font-weight"), ("Icon", "color"),
    }  # fmt: skip
    assert [each["count"] for each in found if each["want"] == "transparent"] == [2]  # the banner and the field


@pytest.mark.parametrize(("named", "loaded"), [("Brand Sans", "Brand Sans Variable"), ("Geist", "GeistSans")])
async def test_the_design_is_set_in_the_apps_own_font(make_site, ui_review, named, loaded):
    words = text("Night train", (0, 0, 800, 20), style={"fontFamily": named})
    face = f'@font-face {{ font-family: "{loaded}"; src: url(fonts/brand.ttf); }}\n'
    files = {"index.html": HEAD + "Night train", "style.css": BODY + face, "a.json": json.dumps(frame("Home", [words]))}
    project = make_site(files | {"fonts/brand.ttf": ""})
    shutil.copyfile(ROOT / "node_modules/dejavu-fonts-ttf/ttf/DejaVuSansMono.ttf", project / "fonts/brand.ttf")
    [finding] = (await ui_review(project, against_design=["a.json"], a11y=False))["findings"]
    assert (finding["property"], finding["want"].replace('"', "")) == ("font-family", f"{loaded}, sans-serif")
    (project / "style.css").write_text(BODY.replace("Liberation Sans", loaded) + face)
    assert (await ui_review(project, against_design=["a.json"], a11y=False))["match_score"] == 100


async def test_a_phones_screen_that_scrolls_is_a_whole_page(make_site, ui_review):
    title = text("Fares", (0, 44, 390, 20), fills=[gradient("#ff0000", "#0000ff")])
    layers = [
        box("Content", (0, 44, 390, 1500), None, [title, text("Small print", (0, 1524, 390, 20))]),
        box(
            "Footer", (0, 784, 390, 60), "#312e81", [text("Book", (0, 784, 390, 20), "#ffffff")], scrollBehavior="FIXED"
        ),
        box("Status Bar", (0, 0, 390, 44), None, [text("9:41", (20, 12, 40, 20))], scrollBehavior="FIXED"),
        box("Home Indicator", (130, 830, 130, 5), "#000000", scrollBehavior="FIXED"),
    ]
    css = """p { margin: 0 } p + p { margin-top: 1460px }
.title { background: linear-gradient(to right, red, blue) text; color: transparent }
footer { position: fixed; inset: auto 0 0; height: 60px; background: #312e81; color: #ffffff }"""
    page = '<meta name="viewport" content="width=device-width">'
    page += '<p class="title">Fares<p>Small print</p><footer>Book</footer>'
    design = json.dumps(frame("Home", layers, 390, 844, overflowDirection="VERTICAL_SCROLLING"))
    project = make_site({"index.html": HEAD + page, "style.css": BODY + css, "a.json": design})
    review = await ui_review(project, against_design=["a.json"], a11y=False)
    assert (review["findings"], review["match_score"]) == ([], 100)
