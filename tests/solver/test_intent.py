"""On a page that was built by eye, the numbers are guesses, but the way that they are written is meant."""

import re
from collections import defaultdict

import pytest

from solver.by_hand import BASE, HEAD, SIZES
from trueup_solver._candidates.facts import LayoutFact
from trueup_solver._candidates.layout import layout_candidates
from trueup_solver._patch.conventions import Conventions
from trueup_styles._css.parsing import read_stylesheet

pytestmark = pytest.mark.anyio

CARD = "<main><h1>Night train</h1><p>Leaves at nine</p><p>From 49</p></main>"
ICON = '<svg width=160 height=24><path d="M0 12h160"/></svg>'
GUESSED = "main {\n  padding: 8px;\n  background: #eef;\n}\n\nh1 {\n  margin: 0;\n}\n\np {\n  margin: 4px 0;\n}\n\n"
DESIGNED = "main { padding: 32px; background: #eef } h1 { margin: 0 0 28px } p { margin: 16px 0 }"


@pytest.fixture
def repair_from_picture(make_site, served, ui_implement):
    """As `repair`, with a screenshot of each target as its design."""

    async def repaired(body, css, designed, targets=({"name": "page", "viewport_width": 800},)):
        files = {"index.html": HEAD + body, "style.css": BASE + designed}
        async with served(make_site(files, targets=list(targets))) as (app, run):
            for target in run.targets:
                async with app.open(target) as page:
                    files[f"{target.name}.png"] = await page.screenshot()
        pictured = [target | {"design_ref": f"{target['name']}.png"} for target in targets]
        project = make_site(files | {"style.css": BASE + css}, targets=pictured)
        return await ui_implement(project), (project / "style.css").read_text().removeprefix(BASE)

    return repaired


@pytest.mark.parametrize(("has_drifted", "groups"), [(True, [1, 1, 2]), (False, [2])])
def test_equal_sides_are_varied_apart_only_after_drift(tmp_path, has_drifted, groups):
    (tmp_path / "style.css").write_text(".card { padding: 8px }")
    [block] = read_stylesheet(tmp_path / "style.css").blocks
    lengths = defaultdict(float, {"padding-left": 8, "padding-right": 8, "font-size": 16, "width": 300})
    fact = LayoutFact(
        block=block.id, x=1, y=0, words=defaultdict(str, display="block"), outer="block", is_stretched=False,
        children=1, has_text=True, is_image=False, is_photo=False, has_ratio=False, lengths=lengths, autos=[],
        varied=[], above=[], variables={},
    )  # fmt: skip
    found = layout_candidates([fact], {block.id: block}, {}, Conventions([block], 16, {}), "x", has_drifted=has_drifted)
    paddings = [candidate.names for candidate in found if candidate.scale and "padding" in candidate.scale.name]
    assert sorted(map(len, paddings)) == groups


async def test_new_sides_that_nearly_agree_are_made_equal(repair_from_picture):
    _, written = await repair_from_picture(CARD, GUESSED, DESIGNED + "main { margin: 0 42px 0 40px }")
    assert re.search(r"margin(-inline:|: 0) 4[02]px;", written)


async def test_a_page_that_fills_the_window_still_does(repair):
    centred = "body {\n  display: grid;\n  place-items: center;\n  min-height: 100vh;\n}\n"
    _, written = await repair(CARD, GUESSED + centred, DESIGNED + centred.replace("100vh", "80vh"))
    assert ("min-height: 100vh" in written, "32px" in written) == (True, True)


async def test_tracks_in_percent_never_outgrow_their_grid(repair):
    grid = ".pair {\n  display: grid;\n  width: 600px;\n  grid-template-columns: 45% 55%;\n}\n"
    _, written = await repair(
        f"<div class=pair>{CARD * 2}</div>", GUESSED + grid, DESIGNED + grid.replace("45%", "55%")
    )
    assert sum(map(float, re.findall(r"([\d.]+)%", written))) <= 100
    assert "32px" in written


async def test_no_max_width_stands_in_for_the_gutters_of_a_phone(repair_from_picture):
    narrow = "@media (max-width: 767px) { main { max-width: 151px; margin: 0 auto } }"
    _, written = await repair_from_picture(CARD, GUESSED, DESIGNED + narrow, targets=SIZES)
    assert (re.findall(r"\bmax-width: \d+px;", written), "32px" in written) == ([], True)


async def test_a_variable_keeps_its_value_if_that_of_the_design_would_spoil_what_is_right(repair_from_picture):
    names = ("seat", "bed", "cabin", "suite")
    body = "".join(f"<div class={name}>Book a {name}</div>" for name in names) + f"<p>{ICON} Platform</p>" * 5
    css = ":root { --line: #94a3b8 }\ndiv { width: 120px; margin: 8px }\n"
    css += "".join(f".{name} {{ background: var(--line) }}\n" for name in names)
    css += "svg { stroke: var(--line); stroke-width: 8 }\n"
    _, written = await repair_from_picture(body, css, css + "div[class] { background: #fde68a }")
    assert "--line: #94a3b8" in written


async def test_a_font_of_the_system_is_recognised_in_a_picture(repair_from_picture):
    body = "<h1>The night train to Vienna</h1><p>It leaves at nine, from the second platform</p>"
    css = "h1 {\n  font-family: monospace;\n}\n\np {\n  font-family: monospace;\n}\n"
    result, written = await repair_from_picture(
        body, css + "body { font-family: monospace }", "body { font-family: Arial }"
    )
    assert ("Arial, sans-serif" in written, "letter-spacing" in written, result["findings"]) == (True, False, [])


async def test_a_colour_in_a_shorthand_is_changed_there(repair):
    css = ":root { --line: #ccc }\nhr { border-color: var(--line) }\nmain {\n  border: 1px solid var(--line);\n}\n"
    _, written = await repair(CARD + "<hr>" * 3, css, css + "main { border-color: #0f766e }")
    assert written == css.replace("solid var(--line)", "solid #0f766e")


async def test_no_max_width_on_each_block_stands_in_for_a_wrapper(repair):
    body = "<h1>Night train</h1><p>Leaves at nine</p><address>From 49</address>"
    css = (
        "h1 {\n  margin: 0;\n}\n\np {\n  margin: 4px 0;\n}\n\naddress {\n  margin: 0;\n}\n\nbody {\n  padding: 0;\n}\n"
    )
    banner = "<div style='height: 40px; background: #eef'></div>"
    designed = css + "main { max-width: 300px; margin: 0 auto } h1 { margin-bottom: 40px } p { margin: 0 0 30px }"
    _, written = await repair(banner + body, css, designed, f"{banner}<main>{body}</main>")
    assert "max-width" not in written
