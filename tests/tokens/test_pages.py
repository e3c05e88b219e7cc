"""Tokens against a real page."""

import json

import pytest

from support import DRIFTED, REALIGNED

pytestmark = pytest.mark.anyio

TOKENS = ":root { --ink: #312e81; --paper: #eef2ff; --space-s: 8px; --space-m: 16px; --space-l: 32px; --radius: 6px }"
PAGE = """<!doctype html><link rel="stylesheet" href="tokens.css"><link rel="stylesheet" href="style.css">
<main class="card"><h1>Night train</h1></main>"""
CSS = """.card { padding: 15px 1.95rem; background: #eef2ff; border-radius: 20px }
.card h1 { margin: -7px 0; color: #322f85; }
.unused { padding: 7px; }
"""


async def test_alone_they_give_findings_and_near_misses_are_moved(make_site, ui_implement):
    site = make_site({"index.html": PAGE, "style.css": CSS, "tokens.css": TOKENS})
    before = await ui_implement(site, design_refs=["tokens.css"], max_iters=0)
    assert [(finding["source"], finding["is"], finding["want"]) for finding in before["findings"]] == [
        ("style.css:1", "20px", "6px (--radius)"),
        ("style.css:1", "15px", "16px (--space-m)"),
        ("style.css:1", "1.95rem", "2rem (--space-l)"),
        ("style.css:2", "-7px", "-8px (--space-s)"),
        ("style.css:2", "#322f85", "#312e81 (--ink)"),
    ]
    result = await ui_implement(site, design_refs=["tokens.css"])
    assert (result["files_changed"], len(result["findings"]), result["warnings"]) == (["style.css"], 1, [])
    assert before["match_score"] < result["match_score"] < 90
    snapped = CSS.replace("15px 1.95rem", "var(--space-m) var(--space-l)").replace("-7px", "-8px")
    assert (site / "style.css").read_text() == snapped.replace("#322f85", "var(--ink)")


async def test_beside_a_design_they_are_preferred_where_it_still_matches(make_site, ui_implement):
    tokens = {"space": {"l": {"$value": "33.5px"}}, "ink": {"$value": "#312e82"}}
    site = make_site(DRIFTED | {"tokens.json": json.dumps(tokens)}, tokens="tokens.json")
    assert (await ui_implement(site, design_refs=["design.html"]))["match_score"] == 100
    assert (site / "style.css").read_text() == REALIGNED.replace("#312e81", "#312e82")


async def test_a_target_with_no_design_is_held_to_them_beside_one_that_has(make_site, ui_implement):
    other = "<!doctype html><style>p { padding: 15px }</style><p>Fares</p>"
    targets = [{"name": "home", "design_ref": "design.html"}, {"name": "fares", "route": "/fares.html"}]
    files = DRIFTED | {"fares.html": other, "tokens.css": ":root { --space-m: 16px }"}
    site = make_site(files, tokens="tokens.css", targets=targets, allow=["style.css", "fares.html"])
    assert (await ui_implement(site))["match_score"] == 100
    assert (site / "fares.html").read_text() == other.replace("15px", "16px")


async def test_rem_is_the_size_of_the_root_which_is_not_judged(make_site, ui_implement):
    css = "html { font-size: 10px }\n.card { padding: 1.6rem 2.3rem; border-radius: 8px }"
    tokens = ":root { --space-m: 16px; --space-l: 24px; --radius: 0.8rem; --text-s: 12px }"
    site = make_site({"index.html": PAGE, "style.css": css, "tokens.css": "", "scale.css": tokens})
    assert (await ui_implement(site, design_refs=["scale.css"]))["match_score"] == 100
    assert (site / "style.css").read_text() == css.replace("2.3rem", "2.4rem")


@pytest.mark.parametrize(("padding", "score"), [("0px 1px", None), ("var(--space-m)", 100)])
async def test_with_nothing_to_judge_there_is_no_score(make_site, ui_implement, padding, score):
    css = f".card {{ padding: {padding}; color: teal }}"
    site = make_site({"index.html": PAGE, "style.css": css, "tokens.css": ":root { --space-m: 16px }"})
    result = await ui_implement(site, design_refs=["tokens.css"])
    assert result["match_score"] == score
    assert any("has no score" in warning for warning in result["warnings"]) == (score is None)
