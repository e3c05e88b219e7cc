"""No round may break the layout: not at a target, not at a width between them, and not on another route."""

import io
import re

import pytest
from PIL import Image

from check.banner import BANNER, showing_banner
from trueup import Worker
from trueup._plugins.registry import Plugins
from trueup._plugins.tools import Call
from trueup_implement._loop import Loop
from trueup_implement._result import Result
from trueup_implement._session import prepare, session

pytestmark = [pytest.mark.anyio, pytest.mark.usefixtures("_shared_driver")]

HEAD = '<!doctype html><link rel="stylesheet" href="style.css">'
HOME = f"""{HEAD}<main class="card"><img src="photo.png" alt=""><h1>Night train</h1><p>Leaves at nine</p>
<b class="tag">Sleeper</b></main>"""
LIST = HEAD + "".join(f'<div class="card"><span>{name}</span></div>' for name in ("Vienna", "Prague", "Berlin"))
CSS = """body { margin: 0; font: 16px/24px sans-serif }
.card { max-width: 280px; margin: 16px auto; padding: 16px; background: #eef; box-shadow: 0 0 4px }
.tag { background: #225; color: #fff }
@media (min-width: 1025px) { h1 { letter-spacing: 1px } }
"""
ROUNDS = {
    ".card { width: 360px; max-width: none }": "at 320 px wide, 'w800' scrolls sideways by 72 px",
    "@media (min-width: 1200px) { h1 { margin-bottom: -40px } }": "at 1200 px wide, 'w800' has text on top of \"Leaves",
    "@media (min-width: 1025px) { h1 { width: 700px } }": "at 1025 px wide, 'w800' scrolls sideways",
    "@media (max-width: 500px) { p { display: none } }": "at 320 px wide, 'w800' no longer shows \"Leaves at nine\"",
    "main::after, p { position: relative } .tag { position: relative; display: block; top: -60px; height: 60px;"
    " align-content: end }": "at 800 px wide, 'w800' no longer shows \"Leaves at nine\"",
    "main.card { height: 90px }": "at 800 px wide, 'w800' lets \"Leaves at nine\" overflow its box",
    "main.card { display: grid; padding-left: 0 }": "at 800 px wide, 'w800' has \"Night train\" against the edge",
    ".tag { background: #fff }": "at 800 px wide, 'w800' shows \"Sleeper\" with a contrast of only 1.0:1",
    "img { width: 100px; height: 70px }": "at 800 px wide, 'w800' stretches the image \"a picture\"",
    "main.card { margin-left: min(244px, 50vw - 156px) }": "at 1024 px wide, 'w800' has the content 112 px off centre",
    ".card { margin-bottom: -72px }": "at 1280 px wide, '/list.html' has text on top of \"Berlin\"",
    ".card { padding: 12px; max-width: 500px } h1 { color: teal }": None,
}


def photo():
    Image.new("RGB", (100, 50), "teal").save(stream := io.BytesIO(), "PNG")
    return stream.getvalue()


async def rounds_of(project, edits):
    """Each edit is a function of the app's folder, and a round of its own. Returns why edits were taken back."""
    turns, result, call = iter(edits), Result(run_id="run"), Call(Plugins(), print)

    async def work(brief):
        next(turns)(brief.run.folder)

    planned = await prepare(call, result, project, [], None, may_write=False)
    async with session(call, result, planned, a11y=False) as opened:
        opened.apply = True
        loop = Loop(rounds=opened.rounds, task="", max_rounds=len(edits), threshold=101)
        await loop.run([Worker(name="w", work=work)])
    return [
        re.sub(r".*(dropped|`\)): ", "", warning)
        for warning in result.warnings
        if warning.startswith(("Round", "Reverted"))
    ]


def writing(name, text):
    return lambda folder: (folder / name).write_text(text)


async def test_each_kind_of_regression_drops_its_round(make_site):
    project = make_site({"index.html": HOME, "list.html": LIST, "style.css": CSS, "photo.png": photo()})
    reasons = await rounds_of(project, [writing("style.css", CSS + edit) for edit in ROUNDS])
    expected = list(filter(None, ROUNDS.values()))
    assert [reason[: len(start)] for reason, start in zip(reasons, expected, strict=True)] == expected
    assert (project / "style.css").read_text() == CSS + list(ROUNDS)[-1]


async def test_a_rewritten_stylesheet_loses_only_its_harmful_declaration(make_site):
    wanted = """body{margin:0;font:16px/24px sans-serif}
main.card{max-width:280px;margin:16px auto;padding:24px;background:#efe}
h1{color:teal}
b{background:#225;color:#fff}
"""
    files = {"index.html": HOME, "style.css": CSS, "photo.png": photo()}
    files["design.html"] = HOME.replace(HEAD, f"<!doctype html><style>{wanted}</style>")
    project = make_site(files, targets=[{"name": "home", "viewport_width": 800, "design_ref": "design.html"}])
    [reason] = await rounds_of(project, [writing("style.css", wanted.replace("h1{", "h1{width:700px;"))])
    assert ((project / "style.css").read_text(), "scrolls sideways" in reason) == (wanted, True)


async def test_a_page_whose_design_is_centred_may_not_leave_the_centre_at_its_target_either(make_site):
    design = HOME.replace(
        HEAD, f"<!doctype html><style>{CSS} h1 {{ color: teal }} .card {{ max-width: 500px }}</style>"
    )
    files = {"index.html": HOME, "style.css": CSS, "photo.png": photo(), "design.html": design}
    project = make_site(files, targets=[{"name": "home", "viewport_width": 800, "design_ref": "design.html"}])
    edit = "h1 { color: teal } @media (min-width: 790px) { main.card { margin-left: calc(50% - 266px) } }"
    [reason] = await rounds_of(project, [writing("style.css", CSS + edit)])
    assert "has the content 110 px off centre" in reason


async def test_a_bubble_beside_its_avatar_is_centred_with_it_and_a_symbol_may_become_a_drawing(make_site):
    html = f"{HEAD}<main><i></i><p>See you on the night train</p></main><footer><b>*</b> Leaves at nine</footer>"
    css = "main { max-width: 600px; margin: auto; background: #eef } p { height: 120px }\n"
    project = make_site({"index.html": html, "style.css": css}, allow=["style.css", "index.html"])
    bubble = "main { display: grid; grid-template-columns: 80px 1fr; background: none } i, p { background: #eef }"
    drawn = html.replace("<b>*</b>", '<svg width="8" height="8"><circle r="8"/></svg>')
    assert await rounds_of(project, [writing("style.css", css + bubble), writing("index.html", drawn)]) == []


async def test_a_page_that_was_too_wide_for_a_window_had_no_centre_there(make_site):
    css = CSS + "body { width: 375px } .card { max-width: none; margin: 0 24px; padding: 16px 0; box-shadow: none }"
    project = make_site({"index.html": HOME, "style.css": css, "photo.png": photo()}, viewports=[375])
    assert await rounds_of(project, [writing("style.css", css + ".card { margin: 0 32px }")]) == []


async def test_a_text_in_the_designs_colours_is_no_excuse_for_another_with_its_words(make_site):
    page = f'{HEAD}<p>Overdue</p><p><b class="tag">Overdue</b></p>'
    wanted = "p { color: teal } .tag { background: #fee; color: #b00 }"
    files = {"index.html": page, "style.css": CSS.replace("#225", "#e00")}
    files["design.html"] = page.replace(HEAD, f"<!doctype html><style>{CSS}{wanted}</style>")
    project = make_site(files, targets=[{"name": "home", "viewport_width": 800, "design_ref": "design.html"}])
    edit = writing("style.css", files["style.css"] + "p { color: teal } .tag { color: #b00 }")
    [reason] = await rounds_of(project, [edit])
    assert 'shows "Overdue" with a contrast of only 1.5:1' in reason


async def test_text_may_be_reworded_or_rewrapped_but_not_deleted(make_site):
    project = make_site({"index.html": HOME, "style.css": CSS, "photo.png": photo()}, allow=["*.html"], unguarded=["*"])
    changed = HOME.replace("Night train", "Sleep <i>well</i>").replace("at nine", "<b>at nine</b>")
    edits = [writing("index.html", page) for page in (HOME.replace("<p>Leaves at nine</p>", ""), changed)]
    [reason] = await rounds_of(project, edits)
    assert 'no longer shows "Leaves at nine"' in reason
    assert (project / "index.html").read_text() == changed


async def test_a_block_that_a_margin_pushes_aside_was_not_centred_while_it_filled_its_row(make_site):
    css = "body { margin: 0; display: flex } main { margin-left: auto; width: 100%; background: #eef }\n"
    project = make_site({"index.html": f"{HEAD}<main>See you on the night train</main>", "style.css": css})
    assert await rounds_of(project, [writing("style.css", css.replace("100%", "60%"))]) == []


async def test_a_page_that_varies_on_some_loads_only_does_not_drop_a_round(make_site):
    files = {"index.html": HOME, "list.html": LIST + BANNER, "style.css": CSS, "photo.png": photo()}
    project = make_site(files, serve=showing_banner(1, 3))
    assert await rounds_of(project, [writing("style.css", CSS + ".card { padding: 12px }")]) == []


async def test_a_box_whose_border_no_longer_shows_has_no_edge_for_text_to_touch(make_site):
    css = CSS + ".card { border: 1px solid #ccc; background: #fff; box-shadow: none }"
    project = make_site({"index.html": HOME, "style.css": css, "photo.png": photo()})
    edits = (".card { padding: 16px 0 }", ".card { padding: 16px 0; border-color: #fff }")
    [reason] = await rounds_of(project, [writing("style.css", css + edit) for edit in edits])
    assert ("against the edge" in reason, (project / "style.css").read_text()) == (True, css + edits[1])


async def test_a_button_with_no_words_may_lose_its_fill_but_not_be_painted_out(make_site):
    css = (
        CSS + "button { width: 48px; height: 48px; border: 0; background: #70f url(photo.png) center / 8px no-repeat }"
    )
    project = make_site(
        {"index.html": HOME + "<button aria-label=Go></button>", "style.css": css, "photo.png": photo()}
    )
    edits = ("button { background-color: #fff }", "button { background-color: transparent }")
    [reason] = await rounds_of(project, [writing("style.css", css + edit) for edit in edits])
    assert ('"Go" with a contrast of only 1.0' in reason, (project / "style.css").read_text()) == (True, css + edits[1])
