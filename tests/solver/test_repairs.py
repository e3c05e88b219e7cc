"""The solver, through `ui_implement`, against flat designs."""

import random
import re

import pytest

from bakery import CONFIG, CSS, HTML, spoiled
from support import VITE_SERVER, git

pytestmark = pytest.mark.anyio

CHANGED = [
    ("--accent: #b45309", "--accent: #0f766e"),
    ("font-size: 3rem", "font-size: 2.25rem"),
    ("margin: 3rem 0 4rem", "margin: 3rem 0 1rem"),
    ("max-width: 52rem", "max-width: 70rem"),
    ("justify-content: space-between", "justify-content: center"),
    ("line-height: 1.5", "line-height: 1.2"),
    ("border-radius: 999px", "border-radius: 4px"),
    ("letter-spacing: 0.1em", "letter-spacing: 0.25em"),
    ("rgba(59, 47, 36, 0.2)", "rgba(200, 0, 0, 0.6)"),
    ("color: var(--paper)", "color: #99aacc"),
]
WIDE = CONFIG["targets"][:1]  # for a test of how a file is written, which a second width adds nothing to


def style(project):
    return (project / "style.css").read_bytes().decode()


def declarations(css):
    return {rule: sorted(body.split(";")) for rule, body in re.findall(r"(?m)^([^{}\n]+)\{([^{}]*)\}", css)}


async def test_changed_values_are_put_back_as_their_author_wrote_them(make_bakery, ui_implement):
    project = await make_bakery(spoiled(*CHANGED))
    result = await ui_implement(project)
    assert style(project) == CSS
    assert (result["match_score"], result["findings"], result["files_changed"]) == (100, [], ["style.css"])
    assert result["score_before"] < 60

    again = await ui_implement(project)
    assert (again["score_before"], again["diff"], again["iterations"]) == (100, "", 0)


async def test_lost_declarations_come_back_to_their_rules(make_bakery, ui_implement):
    lost = [
        "  --rule: #e7d8c3;\n",
        "  text-transform: uppercase;\n",
        "  gap: 1.25rem;\n",
        "  padding: 0.625rem 1.5rem;\n",
        "  background: #fde7c7;\n",
        "  box-shadow: 0 2px 6px rgba(59, 47, 36, 0.2);\n",
        "    flex-direction: row;\n",
    ]
    project = await make_bakery(spoiled(*((line, "") for line in lost)))
    assert (await ui_implement(project))["match_score"] == 100
    assert declarations(style(project).replace("background-color", "background")) == declarations(CSS)


async def test_declarations_that_crept_in_are_deleted(make_bakery, ui_implement):
    strays = [
        (".card h2 {\n", ".card h2 {\n  font-style: italic;\n"),
        (".lede {\n", ".lede {\n  padding-left: 3rem;\n"),
        (".hero {\n", ".hero {\n  background: #bbf7d0;\n"),
    ]
    project = await make_bakery(spoiled(*strays))
    await ui_implement(project)
    assert style(project) == CSS


async def test_two_faults_on_one_gap_are_told_apart(make_bakery, ui_implement):
    project = await make_bakery(spoiled(("  padding: 1.25rem", "  padding: 2rem"), ("gap: 1.5rem", "gap: 0.5rem")))
    await ui_implement(project)
    assert style(project) == CSS


async def test_a_length_on_the_projects_scale_is_written_as_its_variable(make_bakery, ui_implement):
    scale = spoiled(
        (":root {\n", ":root {\n  --space-4: 1rem;\n  --space-6: 1.5rem;\n"),
        ("padding: 1rem 1.5rem", "padding: var(--space-4) var(--space-6)"),
        ("padding: 0 1rem", "padding: 0 var(--space-4)"),
        ("gap: 1.5rem", "gap: var(--space-6)"),
    )
    project = await make_bakery(spoiled(("gap: var(--space-6)", "gap: var(--space-4)"), css=scale))
    await ui_implement(project)
    assert style(project) == scale


@pytest.mark.parametrize("seed", range(3))
async def test_any_few_lengths_are_put_right(make_bakery, ui_implement, seed):
    dice = random.Random(seed)
    css = CSS
    lengths = list(re.finditer(r"[\d.]+(?=rem[ ;])", CSS))
    for length in sorted(dice.sample(lengths, 4), key=lambda match: -match.start()):
        css = f"{css[: length.start()]}{float(length[0]) * dice.uniform(1.3, 1.9):.2f}{css[length.end() :]}"
    result = await ui_implement(await make_bakery(css))
    assert result["score_before"] < 90
    assert result["match_score"] == 100
    assert len(re.findall(r"(?m)^\+ ", result["diff"])) <= 4


async def test_a_file_keeps_its_mark_line_ends_tabs_and_encoding(make_bakery, ui_implement):
    def saved(css):
        return b"\xef\xbb\xbf" + f"/* Café */\n{css}".replace("  ", "\t").replace("\n", "\r\n").encode()

    project = await make_bakery(saved(spoiled(CHANGED[2], ("  text-align: center;\n", ""))), targets=WIDE)
    await ui_implement(project)
    assert (project / "style.css").read_bytes() == saved(CSS)


@pytest.mark.parametrize(
    ("encoding", "words"), [("shift_jis", "表示 ソース　本文 ボタン あ"), ("cp1252", "Café\xa0… “crème”")]
)
async def test_a_stylesheet_in_another_encoding_keeps_every_other_byte(make_bakery, ui_implement, encoding, words):
    def saved(css):
        return f'/* {words} */\n.unused::after {{ content: "{words}"; }}\n{css}/* {words} */\n'.encode(encoding)

    project = await make_bakery(saved(spoiled(CHANGED[2], ("  text-align: center;\n", ""))), targets=WIDE)
    await ui_implement(project)
    assert (project / "style.css").read_bytes() == saved(CSS)


async def test_through_vite_an_imported_file_with_nested_rules_is_edited(make_bakery, ui_implement):
    nested = spoiled((".links a {\n  color: #57534e;\n}", ".links {\n  a {\n    color: #57534e;\n  }\n}"))
    files = {
        "index.html": HTML.replace(
            '<link rel="stylesheet" href="style.css">', '<script type="module" src="/main.js"></script>'
        ),
        "main.js": 'import "./main.css";\n',
        "main.css": '@import "./style.css";\n',
    }
    project = await make_bakery(
        spoiled(("#57534e", "#dd2266"), CHANGED[1], css=nested), files, serve={"cmd": VITE_SERVER}, targets=WIDE
    )
    assert (await ui_implement(project))["match_score"] == 100
    assert style(project) == nested


async def test_what_css_cannot_fix_is_left_as_findings(make_bakery, ui_implement):
    page = HTML.replace('<a class="button"', '<p>Closed for the holidays</p><a class="button"')
    project = await make_bakery(spoiled(CHANGED[0]), {"index.html": page})
    result = await ui_implement(project)
    assert style(project) == CSS
    assert {(finding["element"], finding["property"]) for finding in result["findings"]} == {
        ('p "Closed for the holidays"', "presence")
    }
    assert (await ui_implement(project))["diff"] == ""


async def test_a_file_outside_the_scope_is_not_edited(make_bakery, ui_implement):
    project = await make_bakery(spoiled(CHANGED[0]), allow=["theme.css"], targets=WIDE)
    result = await ui_implement(project)
    assert git(project, "status", "--porcelain") == ""
    assert result["findings"][0]["source"] == "style.css:2"
    assert result["warnings"] == [
        "The built-in worker made no edit: no file that 'allow' covers styles these pages. "
        "Their styles are in style.css."
    ]


async def test_the_design_of_another_screen_leads_to_no_edit(make_bakery, ui_implement):
    other = "<!doctype html><h1 style='color: red'>Crumb</h1><p>Your basket is empty, so there is nothing to pay.</p>"
    result = await ui_implement(await make_bakery(files={"wide.html": other, "narrow.html": other}))
    assert result["diff"] == ""
    assert result["match_score"] < 20


async def test_with_no_design_it_says_what_it_needs(make_site, ui_implement):
    result = await ui_implement(make_site({"index.html": HTML, "style.css": CSS}))
    assert (result["diff"], result["match_score"]) == ("", None)
    assert any("design" in warning for warning in result["warnings"])


async def test_a_font_that_the_app_does_not_load_is_a_finding_and_no_edit(make_site, ui_implement):
    faces = ", ".join(f'local("{name}")' for name in ("DejaVu Sans Mono", "Liberation Mono", "Menlo", "Courier New"))
    body = "<main><h1>Night train</h1><p>Leaves at nine.</p></main>"
    css = "main {\n  padding: 8px;\n  font-family: Brand, sans-serif;\n  text-align: center;\n}\n"
    files = {
        "index.html": f'<!doctype html><link rel="stylesheet" href="style.css">{body}',
        "style.css": css,
        "design.html": f"<!doctype html><style>@font-face {{ font-family: Brand; src: {faces} }} {css}</style>{body}",
    }
    result = await ui_implement(make_site(files), design_refs=["design.html"])
    assert result["diff"] == ""
    assert [(finding["is"], finding["source"]) for finding in result["findings"]] == [
        ("Brand, sans-serif (only one side loads this font)", "style.css:3")
    ]


async def test_a_width_that_shows_only_in_where_lines_break_is_found(make_site, ui_implement):
    words = " ".join(random.Random(1).choices(["a", "loaf", "of", "bread", "rests", "overnight", "slowly"], k=60))
    css = "p {\n  max-width: 18rem;\n  margin: 0 auto;\n  text-align: center;\n}\n"
    files = {
        "index.html": f'<!doctype html><link rel="stylesheet" href="style.css"><p>{words}</p>',
        "style.css": css.replace("18rem", "23.5rem"),
        "design.html": f"<!doctype html><style>{css}</style><p>{words}</p>",
    }
    result = await ui_implement(make_site(files), design_refs=["design.html"])
    assert (result["match_score"], len(re.findall(r"(?m)^\+ ", result["diff"]))) == (100, 1)
    assert "+  max-width: " in result["diff"]


@pytest.mark.parametrize(
    ("right", "wrong"),
    [("width: 3rem", "width: 5rem"), ("calc(50% - 4px)", "calc(50% - 9px)"), ("padding: 2px", "padding: 5px")],
)
async def test_the_size_of_a_pseudo_element_is_put_back_though_it_moves_nothing(make_site, ui_implement, right, wrong):
    body = "<h1>Night train</h1><h1>Leaves<br>at nine</h1>"
    css = "h1 { position: relative }\nh1:after { content: ''; position: absolute; background: teal;\n"
    css += "  width: 3rem; height: calc(50% - 4px); padding: 2px }\n"
    files = {
        "index.html": f'<!doctype html><link rel="stylesheet" href="style.css">{body}',
        "style.css": css.replace(right, wrong),
        "design.html": f"<!doctype html><style>{css}</style>{body}",
    }
    project = make_site(files)
    result = await ui_implement(project, design_refs=["design.html"])
    assert (result["match_score"], style(project)) == (100, css)
