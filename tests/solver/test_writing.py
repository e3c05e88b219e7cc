import random

import pytest

from trueup_solver import _writing
from trueup_solver._edits import Edit, Spot, lines_of
from trueup_solver._tokens import colours_in, numbers_in, write_colour
from trueup_web._styles.parsing import read_stylesheet


@pytest.fixture
def read(tmp_path):
    def sheet(text):
        (tmp_path / "style.css").write_bytes(text.encode())
        return read_stylesheet(tmp_path / "style.css")

    return sheet


def patched(sheet, patch):
    return _writing.patched({sheet.key: sheet}, patch).get(sheet.file, sheet.source.text.encode()).decode()


def patch_of(block, changes):
    names = [each.name for each in block.declarations]
    spots = {name: Spot.of(block, names.index(name)) if name in names else Spot(block.id, name) for name in changes}
    return {spot: Edit(spot, changes[name], 0) for name, spot in spots.items()}


@pytest.mark.parametrize(
    ("before", "changes", "after"),
    [
        ("a { top: 1px !important; }", {"top": "2px"}, "a { top: 2px !important; }"),
        ("a{top:0}", {"color": "red"}, "a{top:0;color:red;}"),
        ("a { top: 0; }", {"color": "red"}, "a { top: 0; color: red; }"),
        ("a {\r\n\ttop: 0; /* why */\r\n}", {"color": "red"}, "a {\r\n\ttop: 0; /* why */\r\n\tcolor: red;\r\n}"),
        ("a {\n  top: 0 /* why */\n}", {"color": "red"}, "a {\n  top: 0; /* why */\n  color: red;\n}"),
        ("a { font-size: 1em; top: 0 }", {"font-weight": "700"}, "a { font-size: 1em; font-weight: 700; top: 0 }"),
        ("@media print {\n    a {\n    }\n}", {"top": "0"}, "@media print {\n    a {\n        top: 0;\n    }\n}"),
        ("a {\n  top: 0;\n  left: 0;\n}", {"top": None}, "a {\n  left: 0;\n}"),
        ("a {\n  top: 0; left: 0;\n}", {"top": None}, "a {\n  left: 0;\n}"),
        ("a {\n  top: 0; /* why */\n  left: 0;\n}", {"top": None}, "a {\n  /* why */\n  left: 0;\n}"),
        ("a { margin: 1px 2px; }", {"margin-bottom": "3px"}, "a { margin: 1px 2px 3px; }"),
        ("a { margin: 1px 2px 3px; }", {"margin-block": "2px"}, "a { margin: 2px; }"),
        ("a { top: 0; }", {"padding-block": "1px", "padding-inline": "2px"}, "a { top: 0; padding: 1px 2px; }"),
        ("a { margin: var(--m); }", {"margin-top": "0"}, "a { margin: var(--m); margin-top: 0; }"),
    ],
)  # fmt: skip
def test_an_edit_is_written_as_the_file_is(read, before, changes, after):
    sheet = read(before)
    assert patched(sheet, patch_of(sheet.blocks[0], changes)) == after


@pytest.mark.parametrize("seed", range(200))
def test_the_written_file_says_what_was_tried_and_keeps_its_comments(read, seed):
    dice = random.Random(seed)
    end = dice.choice(["\n", "\r\n"])
    names = ["margin", "padding-top", "color", "--é", "content"]

    def blank():
        return dice.choice(["", " ", f"{end}\t", f" /* {dice.random()};}} 🥐 */{end}  "])

    def rule():
        own = [
            f"{blank()}{name}:{dice.choice(['', ' '])}1px 2px{dice.choice(['', ' !important'])}"
            for name in dice.sample(names, dice.randrange(4))
        ]
        return f"a{blank()}{{{';'.join(own)}{dice.choice(['', ';']) if own else ''}{blank()}}}{blank()}"

    sheet = read("".join(rule() for _ in range(3)))
    patch = {}
    for block in sheet.blocks:
        has = {each.name for each in block.declarations}
        chosen = dice.sample([*names, "margin-left", "gap"], 3)
        patch |= patch_of(block, {name: dice.choice(["3px", None]) if name in has else "4px" for name in chosen})
    text = patched(sheet, patch)

    written = [[(each.name, each.value, each.important) for each in block.declarations] for block in read(text).blocks]
    tried = [
        [(each.name, each.value, bool(each.origin and each.origin.important)) for each in lines_of(block, patch)]
        for block in sheet.blocks
    ]
    assert written == tried
    assert text.count("🥐") == sheet.source.text.count("🥐")
    assert text.count("\r") == (text.count("\n") if end == "\r\n" else 0)


def test_numbers_and_colours_are_found_only_where_they_are():
    value = 'calc(1.5rem + 2vw) -.5em #123 rgb(1 2 3) url(4px.png) "5px red" var(--a-6, 7px) teal'
    assert [each.text for each in numbers_in(value)] == ["1.5rem", "2vw", "-.5em"]
    assert [each.text for each in colours_in(value)] == ["#123", "rgb(1 2 3)", "teal"]


@pytest.mark.parametrize(
    ("like", "alpha", "written"),
    [
        ("#ABCDEF", 1, "#FF8800"),
        ("#abc", 1, "#f80"),
        ("#abc", 0.5, "rgba(255, 136, 0, 0.5)"),
        ("rgb(1 2 3)", 0.5, "rgb(255 136 0 / 0.5)"),
        ("rgba(1,2,3,.4)", 1, "rgb(255,136,0)"),
        ("hsl(1, 2%, 3%)", 1, "hsl(32, 100%, 50%)"),
        ("13, 110, 253", 1, "255, 136, 0"),
        ("222 47% 11%", 1, "32 100% 50%"),
    ],
)
def test_a_colour_keeps_its_notation(like, alpha, written):
    assert write_colour((255, 136, 0, alpha), like) == written
