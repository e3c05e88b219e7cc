"""A variable takes the value of the token of its own name, in each theme."""

import json

import pytest

from support import write_files
from trueup_styles._css.parsing import read_stylesheet
from trueup_tokens._themes import named_variables
from trueup_tokens.internal import Scale

BRAND = ":root { --primary: #0f766e; --ring: #0f766e; --radius: 12px } .dark { --primary: #5eead4 }"


def wants(folder, css, tokens=BRAND, mode="light"):
    name = "tokens.css" if isinstance(tokens, str) else "tokens.json"
    write_files(folder, {"app.css": css, name: tokens if isinstance(tokens, str) else json.dumps(tokens)})
    scales = {own: Scale._read([folder / name], own, pytest.fail) for own in (mode, "light", "dark")}
    return [named.want for named in named_variables(read_stylesheet(folder / "app.css").blocks, scales, mode)]


@pytest.mark.parametrize(
    ("value", "want"),
    [
        ("red", "#0f766e"),
        ("rgba(1, 2, 3, 0.5)", "rgba(15, 118, 110)"),
        ("222.2 84% 4.9%", "175.3 77.4% 26.1%"),
        ("1 2 3", "15 118 110"),
        ("oklch(0.2 0 0)", "oklch(0.5109 0.0861 186.391)"),
        ("hsl(175.3 77.4% 26.1%)", None),
    ],
)
def test_the_notation_is_kept(tmp_path, value, want):
    assert wants(tmp_path, f":root {{ --color-primary: {value} }}") == [want]


@pytest.mark.parametrize("mode", ["light", "dark"])
@pytest.mark.parametrize(
    ("css", "found"),
    [
        ("@layer base { .dark { --primary: red; --ring: red } }", ["#5eead4"]),
        ("@media (prefers-color-scheme: dark) { :root:not(.light) { --primary: red } }", ["#5eead4"]),
        (':root { --primary: red } [data-theme="dark"] { --primary: red }', ["#0f766e", "#5eead4"]),
        (".card { --primary: red } .dark .card { --primary: red } .btn-dark { --primary: red }", []),
        ("@media (width > 9px) { :root { --radius: 1rem } }", []),
        (":root { --radius: 0.5rem; --primary-foreground: red }", ["0.75rem"]),
    ],
)
def test_each_theme_has_its_own_values(tmp_path, css, found, mode):
    assert wants(tmp_path, css, mode=mode) == found


def test_an_alias_is_judged_by_what_it_will_read(tmp_path):
    assert wants(tmp_path, ":root { --primary: red; --ring: var(--primary) }") == ["#0f766e", None]


def test_tokens_with_no_dark_mode_leave_the_dark_theme(tmp_path):
    tokens = {"color": {"chart": {"1": {"$value": "#0f766e"}, "2": {"$value": "#111111"}}}}
    assert wants(tmp_path, ":root { --chart-2: red } .dark { --chart-2: red }", tokens) == ["#111111"]


@pytest.mark.anyio
async def test_the_patch_is_the_variables_though_they_cost_contrast(make_site, ui_implement):
    css = """:root { --primary: #111111; --paper: #ffffff; --destructive: #dc2626; }
@media (prefers-color-scheme: dark) { :root { --primary: #eeeeee; --paper: #000000; } }
body { color: var(--primary); background: var(--paper); }
"""
    brand = ":root { --primary: #f59e0b; --paper: #ffffff } .dark { --primary: #78350f; --paper: #000000 }"
    page = '<!doctype html><link rel="stylesheet" href="style.css"><p>Night market</p>'
    site = make_site({"index.html": page, "style.css": css, "brand.css": brand})
    result = await ui_implement(site, design_refs=["brand.css"])
    assert (site / "style.css").read_text() == css.replace("#111111", "#f59e0b").replace("#eeeeee", "#78350f")
    assert (result["match_score"], result["findings"]) == (100, [])
    assert any("left alone: --destructive" in warning for warning in result["warnings"])
