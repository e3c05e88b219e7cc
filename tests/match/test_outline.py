"""The outline of each kind of design, alone and beside the app."""

import json
import os
import subprocess
from pathlib import Path

import pytest
from mcp import Client, StdioServerParameters
from PIL import Image

from figma.nodes import box, frame, text
from support import ROOT, TRUEUP, write_files
from trueup import Call, TrueupError
from trueup._plugins.registry import Plugins
from trueup_match._outline.fonts import project_fonts

pytestmark = pytest.mark.anyio

TINOS = ROOT / "node_modules/@expo-google-fonts/tinos"
FONTS = {
    "fonts/text.ttf": (TINOS / "400Regular/Tinos_400Regular.ttf").read_bytes(),
    "fonts/bold.ttf": (TINOS / "700Bold/Tinos_700Bold.ttf").read_bytes(),
    "fonts/faces.css": """@font-face { font-family: "House"; src: url(text.ttf); }
@font-face { font-family: "House"; font-weight: 700; src: url(/fonts/bold.ttf); }""",
}
PAGE = """<!doctype html><link rel="stylesheet" href="fonts/faces.css"><link rel="stylesheet" href="{}">
<main class="card"><h1>Night trains</h1><p>Every train leaves at nine and arrives before the first ferry sails.</p>
<div class="row">Vienna</div><div class="row">Trieste</div><div class="row">Zagreb</div></main>"""
CSS = """body { margin: 0; background: #dbe4f0; font: 18px/26px House; color: #303b59; }
.card { max-width: 288px; margin: 60px auto; padding: 32px; border-radius: 24px; background: #fff; }
h1 { margin: 0; font-size: 32px; line-height: 40px; }
p { margin: 12px 0 24px; }
.row { margin-top: 16px; padding: 15px 20px; border-radius: 8px; background: #fde68a; }
"""
DESIGN = {"design.html": PAGE.format("design.css"), "design.css": CSS}


def times(line):
    return line.replace("*", "\N{MULTIPLICATION SIGN}")


@pytest.fixture
def ui_outline(_shared_driver):
    async def call(project, design, **arguments):
        plugins = Plugins()
        given = {"project_dir": str(project), "design": design} | arguments
        return await plugins.tool("ui_outline")(Call(plugins, lambda _: None), given)

    return call


@pytest.fixture
async def pictured(make_site, served):
    """A project with the design as a page, and as a screenshot at 2x."""
    devices = {"screen": {"width": 800, "height": 560, "device_scale_factor": 2}}
    files = FONTS | DESIGN | {"index.html": DESIGN["design.html"]}
    project = make_site(files, devices=devices, targets=[{"device": "screen"}])
    async with served(project) as (app, run), app.open(run.targets[0]) as page:
        await page.screenshot(path=project / "design@2x.png")
    return project


async def test_a_picture_is_outlined_as_its_page_is(pictured, ui_outline):
    Image.open(pictured / "design@2x.png").convert("RGB").reduce(2).save(pictured / "design.jfif", "JPEG", quality=90)
    stated = (await ui_outline(pictured, "design.html", width=800))["outline"].splitlines()
    assert stated[0] == "Font: House, which the project has."
    assert stated[2].startswith(times("  card 352*392 at 224,60, centred; #ffffff, radius 24; padding 32, stack, gaps"))
    assert stated[3] == '    heading "Night trains" at 256,92; 32/40, 700, #303b59'
    assert stated[5].startswith(times("    3* box 288*56 at 256,220; #fde68a, radius 8; padding 15"))
    assert stated[6] == '      text "Vienna" | "Trieste" | "Zagreb" at 276,235; 18/26, 400, #303b59'

    for name in ("design@2x.png", "design.jfif"):
        font, _, card, heading, paragraph, rows, labels = (await ui_outline(pictured, name))["outline"].splitlines()
        assert font == stated[0]
        assert card.partition(", radius")[0] == stated[2].partition(", radius")[0]
        assert int(card.partition("radius ")[2][:2]) == pytest.approx(24, abs=1)
        assert heading.startswith('    heading "Night trains" at 256,')
        assert "; 32/" in heading
        assert ", 700, #" in heading
        assert "2 lines" in paragraph
        assert "; 18/26, 400, #" in paragraph
        assert rows.startswith(times("    3* box 288*56 at 256,220; #f"))
        assert labels.startswith('      text "Vienna" | "Trieste" | "Zagreb" at 276,')
        colour = bytes.fromhex(heading.partition("#")[2][:6])
        assert list(colour) == pytest.approx([0x30, 0x3B, 0x59], abs=10)


async def test_a_figma_frame_has_its_layers_names_and_a_font_that_the_project_lacks(tmp_path, ui_outline):
    title = text("Night train", (24, 24, 752, 40), "#312e81", 32, 700, style={"fontFamily": "Nowhere Sans"})
    write_files(
        tmp_path, {"home.json": json.dumps(frame("Home", [box("Banner", (0, 0, 800, 88), "#eef2ff", [title])]))}
    )
    outline = (await ui_outline(tmp_path, "home.json"))["outline"]
    assert outline.startswith("Font: Nowhere Sans, which the project does not have, nor this machine.\n")
    assert times("page 800*600; #ffffff") in outline
    assert times("section [Banner] 800*88 at 0,0; #eef2ff") in outline
    assert '"Night train" at 24,24; 32/40, 700, #312e81' in outline


async def test_a_design_that_cannot_be_read_is_refused_by_name(tmp_path, ui_outline):
    write_files(tmp_path, {"home.pdf": "%PDF-1.7"})
    with pytest.raises(TrueupError, match=r"'home\.pfd' was not found\. Did you mean 'home\.pdf'"):
        await ui_outline(tmp_path, "home.pfd")
    done = subprocess.run([TRUEUP, "outline", "home.pdf"], cwd=tmp_path, capture_output=True, text=True)  # noqa: ASYNC221
    assert done.returncode == 2
    assert "'home.pdf' is a PDF, which is not read. Export it again as PNG" in done.stderr


@pytest.mark.browser
async def test_an_open_run_has_the_app_beside_each_entry_that_differs(make_site):
    far_off = "body { font: 14px House; }\n.card { padding: 4px; background: #eee; }\nh1 { font-size: 20px; }\n"
    project = make_site(FONTS | DESIGN | {"index.html": PAGE.format("style.css"), "style.css": far_off})
    async with Client(StdioServerParameters(command=TRUEUP, args=["mcp"], env=dict(os.environ))) as host:

        async def call(tool, **arguments):
            return (await host.call_tool(tool, arguments | {"crops": 0})).structured_content

        begun = await call("ui_begin", project_dir=str(project), design_refs=["design.html"])
        notes = dict(line.strip().split("  ← ") for line in begun["outline"]["w800"].splitlines() if "  ← " in line)
        assert notes['heading "Night trains" at 256,92; 32/40, 700, #303b59'].startswith("h1 (style.css:3): 20/")
        assert [note for entry, note in notes.items() if entry.startswith(times("3* box"))] == [
            "no such box is painted"
        ]
        assert len(begun["findings"]) == 3 < begun["findings_total"]

        # Its fixed width overflows a phone, so that edit is refused, and is still in the workspace.
        nearer = CSS.replace("#fde68a", "#c4b5fd").replace("32px;", "26px;").replace("max-width", "width")
        write_files(Path(begun["workspace"]), {"style.css": nearer})
        checked = await call("ui_check", run_id=begun["run_id"])
        assert checked["refusals"]
        lines = checked["outline"]["w800"].splitlines()
        assert lines[-1].endswith("← div.row (style.css:5): #c4b5fd")
        assert not any("Vienna" in line for line in lines)

        write_files(Path(begun["workspace"]), {"style.css": CSS})
        assert (await call("ui_check", run_id=begun["run_id"]))["outline"] == {}


def test_fonts_are_found_by_their_rules_their_own_names_and_their_packages(tmp_path):
    package = "node_modules/@fontsource/lora"
    write_files(
        tmp_path,
        FONTS
        | {
            "assets/loose.ttf": FONTS["fonts/bold.ttf"],
            "assets/broken.woff2": "not a font",
            f"{package}/latin.css": "@font-face { font-family: 'Lora'; src: url(./files/lora-latin-400-normal.woff2) }",
            f"{package}/files/lora-latin-400-normal.woff2": "wOF2",
        },
    )
    assert project_fonts(tmp_path).families == ("House", "Lora", "Tinos")
