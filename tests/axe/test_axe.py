"""Real axe-core, in a real browser."""

import random

import pytest
from coloraide import Color

from trueup_axe import _critic
from trueup_axe._contrast import nearest_passing
from trueup_web.internal import npm_files

pytestmark = pytest.mark.anyio

HEAD = '<!doctype html><html lang="en"><title>Shop</title><link rel="stylesheet" href="style.css">'
POLICY = (
    """<meta http-equiv="Content-Security-Policy" content="default-src 'self' *; require-trusted-types-for 'script'">"""
)
CSS = """body { margin: 0 }
.note {
  color: #999;
}
iframe { position: absolute; left: 100px; top: 200px; border: 5px solid }"""


async def test_violations_are_found_and_placed_through_frames_and_shadow_roots(make_site, ui_review, stranger):
    stranger.body = b"""<html lang="en"><title>Ad</title><body style="margin: 0">
    <input style="all: unset; display: block; width: 50px; height: 20px">"""
    page = f"""{HEAD}{POLICY}<script src="loader.js"></script><main><h1>Shop</h1>
    <p class="note">Faint</p>
    <x-cart><template shadowrootmode="open"><button id="pay"></button></template></x-cart>
    <iframe title="Ad" src="{stranger.url}"></iframe></main>"""
    loader = "window.define = () => { throw new Error('No modules') }; define.amd = {}; window.module = { exports: {} }"
    result = await ui_review(make_site({"index.html": page, "style.css": CSS, "loader.js": loader}))
    found = {each["id"]: each for each in result["a11y"]["home-800"]}
    assert [(name, each["impact"]) for name, each in found.items()] == [
        ("button-name", "critical"),
        ("label", "critical"),
        ("color-contrast", "serious"),
    ]
    button, field, note = (value["nodes"][0] for value in found.values())
    assert (button["target"], button["source"]) == (["x-cart", "#pay"], "index.html:3")
    assert (field["target"], field["box"], field["source"]) == (["iframe", "input"], [105, 205, 50, 20], None)
    assert (note["element"], note["source"], note["fix"]) == ('p.note "Faint"', "style.css:3", "color: #767676")
    assert found["label"]["helpUrl"].startswith("https://dequeuniversity.com/rules/axe/")
    assert result["warnings"] == []


async def test_a_frame_that_cannot_be_checked_is_named(make_site, ui_review, monkeypatch):
    monkeypatch.setattr(_critic, "_FRAME_SECONDS", 1)
    page = f'{HEAD}<main><h1>Shop</h1><iframe title="Mail" sandbox srcdoc="<p>Hi"></iframe><img src="data:,"></main>'
    result = await ui_review(make_site({"index.html": page, "style.css": ""}))
    assert [each["id"] for each in result["a11y"]["home-800"]] == ["image-alt"]
    assert "iframe:nth-child(2) could not be checked" in result["warnings"][0]


async def test_a_round_that_adds_a_serious_violation_is_dropped(make_site, ui_implement, tmp_path):
    page = f'{HEAD}<main><h1>Shop</h1><p>Open late</p><img src="data:," alt="Logo"><a href="/"></a></main>'
    edits = [
        "sed -i.old 's/ alt=\"Logo\"//' index.html; rm index.html.old",
        "echo 'p { color: #ddd }' > style.css",
        "echo 'p { color: teal }' > style.css",
    ]
    count = tmp_path / "count"
    turns = " ".join(f"{number}) {edit};;" for number, edit in enumerate(edits, 1))
    script = f"echo >> {count}; case $(($(wc -l < {count}))) in {turns} esac"
    site = make_site({"index.html": page, "style.css": ""}, allow=["*.css", "*.html"], agent={"cmd": script})
    result = await ui_implement(site, worker="command")
    assert (result["files_changed"], (site / "style.css").read_text()) == (["style.css"], "p { color: teal }\n")
    dropped = [
        warning.partition("has a new ")[2].partition(")")[0] for warning in result["warnings"] if "dropped" in warning
    ]
    assert dropped == [
        "critical accessibility violation, image-alt, at img (index.html:1",
        'serious accessibility violation, color-contrast, at p "Open late" (style.css:1',
    ]


@pytest.mark.parametrize(("colour", "is_kept"), [("#bbb", True), ("#eee", False)])
async def test_low_contrast_is_excused_only_where_the_design_has_it(make_site, ui_implement, colour, is_kept):
    page = f"{HEAD}<main><h1>Shop</h1><p>Open late</p></main>"
    files = {
        "index.html": page,
        "style.css": "",
        "design.html": page + "<style>p { color: #bbb; margin: 60px }</style>",
    }
    site = make_site(files, agent={"cmd": f"echo 'p {{ color: {colour}; margin: 60px }}' > style.css"})
    result = await ui_implement(site, worker="command", design_refs=["design.html"], max_iters=1)
    assert (colour in result["diff"], "margin: 60px" in result["diff"]) == (is_kept, True)
    assert any("color-contrast" in warning for warning in result["warnings"]) != is_kept


def test_the_nearest_colour_passes_and_only_just():
    dice = random.Random(4)
    for _ in range(60):
        ink, ground = (f"#{dice.randrange(1 << 24):06x}" for _ in range(2))
        if Color(ink).contrast(ground) < 4.5:
            assert 4.5 <= Color(nearest_passing(ink, ground, 4.5)).contrast(ground) < 4.65
    assert nearest_passing("#888888", "#777777", 7) is None


def test_what_the_build_left_out_is_fetched_and_only_the_pinned_package_is_taken(tmp_path):
    manifest, pinned = tmp_path / "npm.json", _critic._MANIFEST.read_text()
    manifest.write_text(pinned)
    built, cached = npm_files(_critic._MANIFEST), npm_files(manifest)
    assert built.parent == _critic._MANIFEST.parent != cached.parent
    assert (cached / "axe-core/axe.min.js").read_bytes() == (built / "axe-core/axe.min.js").read_bytes()
    assert "Mozilla Public License" in (built / "axe-core/LICENSE").read_text()
    manifest.write_text(pinned.replace("4.14.1", "4.10.0"))
    with pytest.raises(OSError, match="what arrived is not"):
        npm_files(manifest)
    assert list(cached.parent.glob("npm-*")) == [cached]
