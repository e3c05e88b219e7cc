"""The steps of an outline that need no browser: shapes from pixels, a tree from items, and its wording."""

import io

import numpy as np
import pytest
from PIL import Image, ImageDraw

from trueup_match._outline.differences import differences
from trueup_match._outline.layout import tree_of
from trueup_match._outline.model import Item, Type
from trueup_match._outline.notation import Notation
from trueup_match._outline.pairing import paired
from trueup_match._outline.picture.shapes import find_shapes


def text(words, left, top, size=16, lines=1):
    type_ = Type(family="House", size=size, line_height=size + 4, weight=400, colour="#111111")
    return Item(kind="text", rect=[left, top, left + 100, top + lines * (size + 4)], type=type_, lines=(words,) * lines)


def shape(kind, left, top, width, height, fill=""):
    return Item(kind=kind, rect=[left, top, left + width, top + height], fill=fill)


def page(*items):
    return [shape("page", 0, 0, 600, 400, "#ffffff"), *items]


def written(items):
    lines = Notation.of(tree_of(items), slack=1, notes={}).lines()
    return [line.replace("\N{MULTIPLICATION SIGN}", "*") for line in lines]


@pytest.mark.parametrize("kind", ["PNG", "JPEG"])
def test_boxes_borders_rules_and_photos_are_found(kind):
    large = Image.new("RGB", (2400, 1600), "#f3e5d8")
    pen = ImageDraw.Draw(large)
    pen.rounded_rectangle((160, 160, 2239, 1439), 64, "white")
    pen.rounded_rectangle((320, 320, 1119, 511), 24, "white", "#605b79", 8)
    pen.rectangle((320, 640, 1119, 643), "#cccccc")
    image = large.reduce(4)
    image.paste(Image.fromarray(np.random.default_rng(1).integers(0, 160, (200, 180, 3), np.uint8)), (340, 80))
    image.save(stream := io.BytesIO(), kind, quality=85)
    found = find_shapes(np.array(Image.open(stream)), [], 2 if kind == "JPEG" else 1)
    _, card, photo, field, rule = sorted(found, key=lambda item: -item.area)
    assert [(item.kind, item.rect) for item in (card, field, photo, rule)] == [
        ("box", [40, 40, 560, 360]),
        ("box", [80, 80, 280, 128]),
        ("image", pytest.approx([340, 80, 520, 280], abs=1)),
        ("rule", pytest.approx([80, 160, 280, 161], abs=1)),
    ]
    assert (card.fill, card.radii) == ("#ffffff", pytest.approx((16,) * 4, abs=1))
    assert [width for width, _ in field.borders] == [2] * 4


def test_a_blank_picture_is_only_a_page():
    [only] = find_shapes(np.full((8, 8, 3), 200, np.uint8), [], 1)
    assert (only.kind, only.fill) == ("page", "#c8c8c8")


def test_like_columns_are_one_entry():
    columns = [
        item
        for n, left in enumerate((50, 250, 450))
        for item in (
            shape("image", left, 40, 48, 48),
            text(f"Step {n}", left, 100, 24),
            text("Pack", left, 140, lines=2),
        )
    ]
    assert written(page(*columns)) == [
        "page 600*400; #ffffff; padding 40 50 220, row, gap 100",
        "  3* stack 100*140 at 50,40; gap 12",
        "    icon 48*48 at 50,40",
        '    heading "Step 0" | "Step 1" | "Step 2" at 50,100; 24/28, 400, #111111',
        '    text "Pack ⏎ Pack" 2 lines, 100 wide at 50,140; 16/20, 400, #111111',
    ]


def test_the_rows_of_a_table_stay_rows_and_vote_on_their_gap():
    cells = [text(words, left, top) for top in (20, 50, 81, 111) for words, left in (("Fat", 20), ("22g", 300))]
    assert written(page(*cells))[:2] == [
        "page 600*400; #ffffff; padding 20 200 269 20, stack, gap 10",
        "  4* row 380*20 at 20,20; gap 180",
    ]


def test_only_what_moved_first_is_out_of_place():
    def card(down):
        return page(
            shape("box", 50, 20 + down, 200, 100, "#eeeeee"),
            text("Title", 60, 30 + down),
            text("After", 50, 140 + down),
        )

    design = tree_of(card(0))
    found = differences(design, paired(design, card(30)), is_exact=True)
    assert {item.kind: [now for _, now in own] for item, own in found.items()} == {"box": ["at 50,50"]}
