"""The page that a frame is drawn as."""

import math

import pytest

from figma.nodes import auto, box, frame, layer, solid, text
from figma.test_measuring import gradient
from trueup_figma._drawing.intent import layout_of
from trueup_figma._drawing.page import drawn
from trueup_figma._frames import Frame


def page_of(*layers, **more):
    return drawn(Frame(node=frame("Home", layers, **more), name="Home", entry={}), "home.png")


@pytest.mark.parametrize(
    ("inner", "outer", "radii", "angle", "side"),
    [
        (0, 0, "9px 0px 0px 0px", 90, "top"),
        (-2, 0, "0px 0px 9px 0px", 270, "bottom"),
        (0, 1, "0px 9px 0px 0px", 180, "right"),
        (2, 2, "9px 0px 0px 0px", 90, "top"),
    ],
)
def test_quarter_turns_move_corners_sides_and_gradients(inner, outer, radii, angle, side):
    looks = {"rectangleCornerRadii": [9, 0, 0, 0], "fills": [gradient("#ff0000", "#0000ff")]}
    looks |= {"strokes": [solid("#000000")], "individualStrokeWeights": {"top": 1}}
    sheet = box("Sheet", (0, 0, 200, 100), rotation=inner * math.pi / 2, **looks)
    page = page_of(box("Holder", (0, 0, 200, 100), None, [sheet], rotation=outer * math.pi / 2))
    assert all(css in page for css in (f"border-radius:{radii}", f"linear-gradient({angle}deg", f"border-{side}:1px"))


@pytest.mark.parametrize(
    ("style", "more", "css"),
    [
        ({"leadingTrim": "CAP_HEIGHT"}, {}, "text-box:trim-both cap alphabetic"),
        ({"textCase": "SMALL_CAPS"}, {}, "font-variant-caps:small-caps"),
        ({"paragraphIndent": 12}, {}, "text-indent:12px"),
        ({"listSpacing": 6}, {"lineTypes": ["UNORDERED"] * 2}, "margin-top:6px"),
        ({}, {"type": "TEXT_PATH"}, "<svg"),
    ],
)
def test_features_of_text(style, more, css):
    assert css in page_of(text("One\nTwo", (0, 0, 200, 40), style=style, **more))


def test_an_absolute_child_is_not_in_the_flow():
    children = [
        box("Row", (0, 0, 9, 9), layoutSizingHorizontal="FILL"),
        layer("ELLIPSE", "Badge", (0, 0, 9, 9), layoutPositioning="ABSOLUTE"),
    ]
    layout = layout_of(box("Card", (0, 0, 9, 9), None, children, **auto("VERTICAL", gap=10)))
    assert (layout["align-items"], layout.get("row-gap")) == ("stretch", None)


def test_only_a_phones_status_bar_is_left_out():
    bar = box("iOS / Status Bar", (0, 0, 390, 44), "#000000", [text("9:41", (20, 12, 40, 20))])
    assert ("9:41" in page_of(bar, width=390), "9:41" in page_of(bar, width=1440)) == (False, True)
