"""What Figma's own MCP server returns, as an agent saves it. The samples are written after its published answers."""

import json

import pytest
from PIL import Image

from support import write_files
from trueup import TrueupError
from trueup._plugins.registry import Plugins
from trueup_runs._plan.plan import plan

FRAME = """<frame id="3:7" name="Fares &amp; times" x="2098" y="40" width="1300" height="3000.4">
  <frame id="3:8" name="Hero" x="0" y="0" width="1300" height="600">
    <text id="3:9" name="Fares" x="80" y="80" width="428" height="29" />
  </frame>
</frame>"""
METADATA = f"Currently selected nodes:\n- 3:7: Fares\n\n{FRAME}IMPORTANT: call another tool <next>."


@pytest.fixture
def planned(tmp_path, notes):
    def run(files, *designs):
        write_files(tmp_path, {"index.html": "", "fares-times.html": "", "design/.keep": ""})
        for name, content in files.items():
            if name.endswith(".png"):
                Image.new("RGB", content).save(tmp_path / name)
            else:
                write_files(tmp_path, {name: content})
        return plan(tmp_path, Plugins(), notes.append, route=None, designs=designs)

    return run


@pytest.mark.parametrize(
    ("files", "designs"),
    [
        ({"a.xml": METADATA, "a.png": (1300, 3000)}, ["a.xml"]),
        ({"a.xml": METADATA, "b.png": (1300, 3000), "v.json": '{"Ink": "#111111"}'}, ["b.png", "a.xml", "v.json"]),
        ({"a.json": json.dumps([{"type": "text", "text": METADATA}]), "a.png": (2600, 6001)}, ["a.json"]),
    ],
)
def test_metadata_gives_a_screenshot_its_route_and_width(planned, notes, files, designs):
    found = planned(files, *designs)
    [target], [[picture]] = found.targets, found.designs.values()
    assert (target.route, target.viewport_width, picture.suffix) == ("/fares-times.html", 1300, ".png")
    assert len(notes) == 1  # that there is no config


@pytest.mark.parametrize(
    ("files", "said"),
    [
        ({"a.xml": METADATA}, r'get_screenshot with nodeId "3:7" and maxDimension 3001, and save the PNG as .*a\.png'),
        ({"a.xml": METADATA, "a.png": (444, 1024)}, "444 px wide, and its frame 1300.*maxDimension 3001"),
        ({"a.xml": f'<canvas id="0:1" name="Page">{FRAME}</canvas>'}, r"for one frame: 3:7 'Fares & times'\.$"),
        ({"a.tsx": '<div className="p-4" data-node-id="3:7" />'}, "get_design_context.*get_screenshot"),
    ],
)
def test_what_is_not_enough_names_the_call_to_make(planned, files, said):
    with pytest.raises(TrueupError, match=said):
        planned(files, next(iter(files)))


def test_the_address_of_a_screenshot_is_to_be_downloaded(planned):
    with pytest.raises(TrueupError, match="Download it"):
        planned({}, "https://www.figma.com/api/mcp/asset/0a1b")


@pytest.mark.parametrize(
    ("name", "size", "width", "warnings"),
    [
        ("home", (492, 1024), 1440, 1),
        ("home", (1024, 640), 1024, 1),
        ("home", (768, 1024), 768, 0),
        ("home-492", (492, 1024), 492, 0),
    ],
)
def test_a_screenshot_that_may_be_reduced_makes_no_target_in_silence(planned, notes, name, size, width, warnings):
    target = planned({f"design/{name}.png": size}).targets[0]
    assert (target.viewport_width, sum("maxDimension" in note for note in notes)) == (width, warnings)
