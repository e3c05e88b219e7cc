"""The example worker repairs a page with public names alone."""

import re

import pytest

from support import ROOT

PAGE = "<!doctype html>\n{}\n<h1>Night train</h1>\n<p>From 39 euros</p>\n<h2>Fares</h2>\n"
CSS = "h1 {\n  color: %s; /* brand */\n  margin: 0\n}\np { color: var(--ink, %s) }\n"
LINKS = '<link rel="stylesheet" href="style.css"><link rel="stylesheet" href="kit.css">'


@pytest.mark.anyio
async def test_it_edits_the_declaration_and_reports_it(install_example, make_site, ui_implement):
    install_example("trueup-exact-values")
    files = {
        "index.html": PAGE.format(LINKS),
        "style.css": CSS % ("crimson", "crimson"),
        "kit.css": "h2 { color: crimson }",
        "design.html": PAGE.format(f"<style>{CSS % ('teal', 'navy')} h2 {{ color: green }}</style>"),
    }
    site = make_site(files, allow=["style.css"])
    result = await ui_implement(site, design_refs=["design.html"], worker="exact")
    assert (site / "style.css").read_text() == CSS % ("#008080", "crimson")
    assert [(edit["source"], edit["selector"], edit["was"], edit["now"]) for edit in result["edits"]] == [
        ("style.css:2", "h1", "crimson", "#008080")
    ]
    assert sorted(finding["source"] for finding in result["findings"]) == ["kit.css:1", "style.css:5"]
    assert result["warnings"] == []


def test_it_imports_public_names_only():
    source = (ROOT / "examples/trueup-exact-values/trueup_exact_values.py").read_text()
    assert re.findall(r"(?m)^(?:from|import) (trueup\S*)", source) == ["trueup", "trueup_styles", "trueup_web"]
