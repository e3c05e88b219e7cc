"""A picture gives the findings that HTML would. The pictures are screenshots of the page before its fault."""

import io
import re

import pytest
from attrs import evolve
from PIL import Image

from bakery import CSS, HTML, line_of, spoiled
from support import STATIC_SERVER, write_files
from trueup import Run, TrueupError
from trueup._plugins.registry import Plugins
from trueup_match._critic import critique
from trueup_runs._plan.resolve import config_of, targets_of

pytestmark = [pytest.mark.anyio, pytest.mark.browser]

CONFIG = f"""
allow: ["*.css"]
serve: {{ cmd: {STATIC_SERVER} }}
devices: {{ retina: {{ width: 900, height: 600, device_scale_factor: 2 }} }}
targets:
  - {{ name: page, viewport_width: 900, full_page: true }}
  - {{ name: retina, device: retina, full_page: true }}
"""


class Studio:
    """One server and one browser for all these tests."""

    def __init__(self, run, app):
        self.run, self.app = run, app
        self.notes = []

    async def shoot(self, html=HTML, css=CSS, *, retina=False, element=None):
        write_files(self.run.folder, {"index.html": html, "style.css": css})
        async with self.app.open(self.run.targets[retina]) as page:
            png = await (page.locator(element).first.screenshot() if element else page.screenshot(full_page=True))
        return Image.open(io.BytesIO(png)).convert("RGB")

    async def judge(self, design, html=HTML, css=CSS, name="design.png"):
        write_files(self.run.folder, {"index.html": html, "style.css": css})
        file, self.notes = self.run.folder / name, []
        file.write_text(design) if isinstance(design, str) else design.save(file)
        run = evolve(self.run, designs={"page": (file,)}, memo={}, warn=self.notes.append)
        async with self.app.open(run.targets[0]) as page:
            return await critique(run, self.app, run.targets[0], page)


@pytest.fixture(scope="module")
async def studio(tmp_path_factory):
    project, plugins = tmp_path_factory.mktemp("site").resolve(), Plugins()
    write_files(project, {"trueup.yaml": CONFIG, "index.html": HTML, "style.css": CSS})
    config = config_of(project, plugins, print)
    run = Run(
        project=project, folder=project, root=project, evidence=tmp_path_factory.mktemp("evidence"), config=config,
        targets=targets_of(config, None), designs={}, progress=print, warn=print,
        writers=lambda file, text: plugins.hooks.trueup_writers(file=file, text=text), hooks=plugins.hooks,
    )  # fmt: skip
    async with plugins.hooks.trueup_serve(run=run) as app:
        yield Studio(run, app)


@pytest.fixture(scope="module")
async def truth(studio):
    return await studio.shoot()


@pytest.fixture(scope="module")
async def retina(studio):
    return await studio.shoot(retina=True)


def said(verdict):
    return [(finding.property, finding.is_, finding.want, finding.source) for finding in verdict.findings]


def at(text):
    return f"style.css:{line_of(text)}"


async def test_a_page_that_matches_scores_100(studio, truth):
    verdict = await studio.judge(truth)
    assert (said(verdict), verdict.score, studio.notes) == ([], 100, [])


async def test_so_it_does_against_a_jpeg_at_2x(studio, retina):
    verdict = await studio.judge(retina, name="design.jpg")
    assert (said(verdict), verdict.score) == ([], 100)
    assert [note.partition(" of ")[0] for note in studio.notes] == ["The design 'design.jpg' was read as a 2x export"]


async def test_faults_of_type_are_found_at_their_lines(studio, truth):
    faults = {
        "font-size: 3rem": ("font-size: 2.25rem", "36px", "48px"),
        "font-weight: 700": ("font-weight: 400", "400", "700"),
        "text-transform: uppercase": ("text-transform: none", "none", "uppercase"),
        "color: #57534e": ("color: #2255cc", "#2255cc", "#57534e"),
    }
    verdict = await studio.judge(truth, css=spoiled(*((right, wrong) for right, (wrong, *_) in faults.items())))
    found = {name: (is_, want, source) for name, is_, want, source in said(verdict)}
    assert found.pop("color")[::2] == ("#2255cc", at("color: #57534e"))
    del faults["color: #57534e"]
    assert found == {right.partition(":")[0]: (is_, want, at(right)) for right, (_, is_, want) in faults.items()}


async def test_faults_of_boxes_are_found_at_their_lines(studio, truth):
    css = spoiled(
        ("border-radius: 0.75rem", "border-radius: 2px"),
        ("background: #3b2f24", "background: #123456"),
        ("gap: 1.25rem", "gap: 2.5rem"),
    )
    found = {name: (want, source) for name, _, want, source in said(await studio.judge(truth, css=css))}
    assert found.pop("background-color") == ("#3b2f24", at("background: #3b2f24"))
    assert {name: (round(float(want[:-2])), source) for name, (want, source) in found.items()} == {
        "border-radius": (12, at("border-radius: 0.75rem")),
        "column-gap": (20, at("gap: 1.25rem")),
    }


async def test_a_lost_fill_and_a_lost_border_are_found(studio, truth):
    css = spoiled(("  background: #fde7c7;\n", ""), ("  border-bottom: 1px solid var(--rule);\n", ""))
    assert {
        (finding.element, finding.property, finding.want) for finding in (await studio.judge(truth, css=css)).findings
    } == {
        ("span.price", "background-color", "#fde7c7"),
        ("header.bar", "border-bottom", "1px solid #e7d8c3"),
    }


async def test_a_paragraph_that_is_aligned_otherwise_is_found_by_its_lines(studio):
    html = (
        '<!doctype html><link rel="stylesheet" href="style.css"><p>Every loaf rests for a day and a night, slowly</p>'
    )
    css = "p { width: 220px; font: 16px/24px sans-serif; text-align: %s }"
    verdict = await studio.judge(await studio.shoot(html, css % "center"), html, css % "left")
    assert said(verdict) == [("text-align", "left", "center", "style.css:1")]


async def test_a_transparent_placeholder_is_not_looked_for(studio):
    html = '<!doctype html><link rel="stylesheet" href="style.css"><h1>Sign up</h1><input placeholder="Your name">'
    css = "::placeholder { color: transparent }"
    assert said(await studio.judge(await studio.shoot(html, css), html, css)) == []


async def test_a_design_may_stop_short_or_run_on(studio, truth):
    longer = Image.new("RGB", (900, 1500), "#fffbf5")
    longer.paste(truth)
    for design in (truth.crop((0, 0, 900, 470)), longer):
        assert said(await studio.judge(design)) == []


async def test_one_component_is_measured_alone_and_its_scale_is_found(studio):
    card = await studio.shoot(retina=True, element=".card")
    verdict = await studio.judge(card, css=spoiled(("font-size: 1.25rem", "font-size: 1rem"), ("3rem 0 4rem", "0")))
    assert said(verdict) == [("font-size", "16px", "20px", at("font-size: 1.25rem"))]
    assert "as a 2x export" in studio.notes[0]


async def test_text_of_another_rasteriser_is_no_fault(studio):
    """Unhinted, heavier, a little wider, and resampled."""
    css = CSS + "* { text-rendering: geometricPrecision; -webkit-text-stroke: 0.25px; word-spacing: 0.3px }"
    large = await studio.shoot(css=css, retina=True)
    assert said(await studio.judge(large.resize((900, large.height // 2), Image.Resampling.LANCZOS))) == []


async def test_the_words_of_cards_are_samples_and_an_icon_is_not(studio):
    lorem = "Lorem ipsum dolor sit amet, consectetur elit."
    html = HTML.replace("Wheat, rye and a starter that is older than the shop.", lorem).replace("Seeded tin", "Title")
    design = await studio.shoot(html.replace('<circle cx="4" cy="4" r="4"', '<path d="M0 8 4 0 8 8z"', 1))
    verdict = await studio.judge(design, css=spoiled(("color: #57534e", "color: #2255cc")))
    assert [(finding.element[:3], finding.property) for finding in verdict.findings] == [
        ('a "', "color"),
        ("svg", "appearance"),
    ]
    assert {each.property for each in verdict.content} == {"words"}


async def test_a_font_that_did_not_load_is_named(studio):
    design = await studio.shoot(css=CSS + "h1 { font-family: 'DejaVu Serif Condensed', 'Georgia', serif }")
    findings = (await studio.judge(design, css=CSS + "h1 { font-family: Fraunces, sans-serif }")).findings
    assert [(finding.element, finding.property, finding.want) for finding in findings] == [
        ('h1 "Baked before dawn"', "font-family", "Fraunces, which did not load")
    ]


async def test_a_font_that_the_page_lacks_is_for_a_person_to_supply(studio):
    html = '<!doctype html><link rel="stylesheet" href="style.css"><h1>Baked before dawn</h1>'
    design = await studio.shoot(html, "html { font: 24px 'DejaVu Serif Condensed' }")
    verdict = await studio.judge(design, html, "html { font: 24px Arial }")
    assert ([found.want for found in verdict.for_person], said(verdict)) == (["the design's font"], [])


async def test_structure_is_a_finding_and_no_distance_across_it_is(studio, truth):
    html = HTML.replace('<a class="button"', '<p>Closed for the holidays</p><a class="button"')
    html = html.replace('<a href="#">Bread</a><a href="#">Cakes</a>', '<a href="#">Cakes</a><a href="#">Bread</a>')
    verdict = await studio.judge(truth, re.sub("<h2>Cardamom bun</h2>", "", html))
    assert sorted((finding.property, finding.is_) for finding in verdict.findings) == [
        ("order", "here"),
        ("presence", "missing"),
        ("presence", "present"),
    ]


async def test_an_svg_is_drawn_and_a_broken_one_refused(studio):
    svg = (
        '<svg xmlns="http://www.w3.org/2000/svg" width="900" height="900"><path d="M0 0h100v80H0z" fill="#0a0"/></svg>'
    )
    html, css = '<!doctype html><link rel="stylesheet" href="style.css"><div></div>', "body { margin: 0 }\n"
    verdict = await studio.judge(svg, html, css + "div { width: 100px; height: 80px; background: red }", "design.svg")
    assert said(verdict) == [("background-color", "#ff0000", "#00aa00", "style.css:2")]
    with pytest.raises(TrueupError, match="not an SVG that a browser can draw"):
        await studio.judge(svg[:-20], HTML, CSS, "design.svg")


async def test_light_text_on_dark_keeps_its_colour_against_an_svg(studio):
    svg = """<svg xmlns="http://www.w3.org/2000/svg" width="900" height="900"><path d="M0 0h900v900H0z" fill="#111827"/>
    <text x="20" y="36" font-family="sans-serif" font-size="14" fill="#d1d5db">Stalls open when the lamps are lit</text>
    </svg>"""
    html = '<!doctype html><link rel="stylesheet" href="style.css">Stalls open when the lamps are lit'
    css = "body { margin: 23px 20px; background: #111827; color: #d1d5db; font: 14px sans-serif }"
    assert said(await studio.judge(svg, html, css, "design.svg")) == []


async def test_a_shadow_and_a_gradient_that_differ_are_findings(studio):
    html = '<!doctype html><link rel="stylesheet" href="style.css"><div>Night train</div><p>Leaves at nine</p>'
    css = "div, p { width: 300px; margin: 60px; padding: 40px; background: #dbeafe }\n"
    designed = "div { box-shadow: 0 8px 24px #0006 } p { background: linear-gradient(90deg, #dbeafe, #f9a8d4) }"
    verdict = await studio.judge(await studio.shoot(html, css + designed), html, css)
    found = {(finding.element.split()[0], finding.property) for finding in verdict.findings}
    assert found == {("div", "box-shadow"), ("p", "background-image")}
    assert verdict.score < 90


async def test_text_that_runs_from_right_to_left_is_followed(studio):
    html = '<!doctype html><meta charset="utf-8"><link rel="stylesheet" href="style.css"><p dir="rtl">'
    html += "הלחם שלנו נאפה לפני הזריחה ונמכר עד שעות הצהריים בכל יום חוץ משבת"
    design = await studio.shoot(html, "p { width: 300px; font: 20px/30px sans-serif }")
    verdict = await studio.judge(design, html, "p { width: 300px; font: 16px/30px sans-serif }")
    assert said(verdict) == [("font-size", "16px", "20px", "style.css:1")]


@pytest.mark.parametrize(("side", "found"), [(100, []), (200, [("height", "100px"), ("width", "100px")])])
async def test_a_page_with_no_text_is_measured(studio, side, found):
    design = Image.new("RGB", (1800, 1800), "white")
    design.paste("red", (0, 0, 200, 200))
    css = f"body {{ margin: 0 }} div {{ width: {side}px; height: {side}px; background: red }}"
    verdict = await studio.judge(design, '<!doctype html><link rel="stylesheet" href="style.css"><div></div>', css)
    assert sorted((finding.property, finding.want) for finding in verdict.findings) == found
    assert verdict.score < 90 if found else verdict.score == 100


async def test_the_costs_add_up_and_a_link_that_the_design_lacks_is_for_a_person(studio, truth):
    html = (
        HTML.replace("</body>", "") + '<a style="position: absolute; top: 90px; right: 9px" href="/me">Made by me</a>'
    )
    verdict = await studio.judge(truth, html, spoiled(("font-size: 3rem", "font-size: 2.25rem")))
    assert [found.property for found in verdict.findings] == ["font-size"]
    assert [(found.element.partition(",")[0], found.is_) for found in verdict.for_person] == [
        ('a "Made by me"', "present")
    ]
    costs = [found.cost for found in (*verdict.findings, *verdict.for_person)]
    assert sum(costs) == pytest.approx(100 - verdict.score, abs=0.2)


async def test_line_breaks_are_said_in_lines_and_words(studio):
    html = '<!doctype html><link rel="stylesheet" href="style.css"><p>Every loaf rests for a day and a night</p>'
    css = "p { font: 16px/24px sans-serif; width: 9em }"
    [found] = (await studio.judge(await studio.shoot(html, css), html, css + "p { white-space: nowrap }")).findings
    assert (found.property, found.is_) == ("line breaks", '1 line, with line 1 ending in "night"')
    assert re.fullmatch(r'[23] lines, with line 1 ending in "(rests|for)"', found.want)


async def test_a_heading_does_not_wrap_onto_a_line_with_other_words(studio):
    html = '<!doctype html><link rel="stylesheet" href="style.css"><h1>THE ROSY LEATHER WRAP{}</h1><p>{}</p>'
    css = "body { font: bold 16px/40px sans-serif; text-align: center; letter-spacing: 0.25em }"
    css += "h1 { font-size: 22px } h1, p { margin: 0 }"
    design = await studio.shoot(html.format("", "$ 39.99"), css)
    verdict = await studio.judge(design, html.format(" BRACELET", "Sold out"), css)
    assert {"line-height", "line breaks"}.isdisjoint(finding.property for finding in verdict.findings)
