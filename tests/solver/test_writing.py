import random

import pytest

from trueup_solver._patch.breakpoints import NewRules, range_of
from trueup_solver._patch.colours import write_colour
from trueup_solver._patch.declarations import assigned
from trueup_solver._patch.patch import changes_of, without
from trueup_solver._patch.values import colours_in, numbers_in
from trueup_styles._css.parsing import read_stylesheet
from trueup_styles.internal import rewritten


@pytest.fixture
def read(tmp_path):
    def sheet(text):
        (tmp_path / "style.css").write_bytes(text.encode())
        return read_stylesheet(tmp_path / "style.css")

    return sheet


def patched(sheet, patch):
    return rewritten([sheet], patch).get(sheet.file, sheet.source.text.encode()).decode()


def patch_of(block, changes, **options):
    return {block: assigned(tuple(block.lines), changes, **options)}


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
        ("a { margin: 1px 2px 3px; }", {"margin-top": "2px", "margin-bottom": "2px"}, "a { margin: 2px; }"),
        ("a { top: 0; }", {"padding-left": "2px", "padding-right": "2px"}, "a { top: 0; padding-inline: 2px; }"),
        ("a { top: 0; }", {"row-gap": "2px", "column-gap": "2px"}, "a { top: 0; gap: 2px; }"),
        ("a { margin-inline-start: 1px; }", {"margin-left": "2px"}, "a { margin-inline-start: 2px; }"),
        ("a { margin: inherit; }", {"margin-top": "0"}, "a { margin: inherit; margin-top: 0; }"),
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
        has = {declaration.name for declaration in block.declarations}
        chosen = dice.sample([*names, "margin-left", "gap"], 3)
        patch |= patch_of(block, {name: dice.choice(["3px", None]) if name in has else "4px" for name in chosen})
    text = patched(sheet, patch)

    written = [
        [(declaration.name, declaration.value, declaration.important) for declaration in block.declarations]
        for block in read(text).blocks
    ]
    tried = [
        [(each.name, each.value, bool(each.origin and each.origin.important)) for each in patch[block]]
        for block in sheet.blocks
    ]
    assert written == tried
    assert text.count("🥐") == sheet.source.text.count("🥐")
    assert text.count("\r") == (text.count("\n") if end == "\r\n" else 0)


@pytest.mark.parametrize("seed", range(100))
def test_a_patch_without_any_of_its_edits_changes_nothing(read, seed):
    dice = random.Random(seed)
    sheet = read("a { margin: 1px 2px; color: red; padding-top: 0; gap: 3px }")
    names = ["color", "margin-left", "margin-top", "padding-top", "padding-bottom", "row-gap", "width"]
    patch = patch_of(sheet.blocks[0], {name: dice.choice(["4px", "5px", None]) for name in dice.sample(names, 4)})
    changes = changes_of(patch)
    for change in dice.sample(changes, len(changes)):
        patch = without(patch, change)
    assert rewritten([sheet], patch) == {}


def test_the_left_of_a_right_to_left_box_is_its_end(read):
    sheet = read("a { padding-inline: 1px 2px; }")
    patch = patch_of(sheet.blocks[0], {"padding-left": "3px"}, is_rtl=True)
    assert patched(sheet, patch) == "a { padding-inline: 1px 3px; }"


@pytest.mark.parametrize(
    ("query", "widths"),
    [
        ("@media (min-width: 48em)", (768, 1e9)),
        ("@media only screen and (min-width:400px) and (max-width: 800px)", (400, 800)),
        ("@media (width < 600px)", (0, 599)),
        ("@media print", None),
        ("@media (min-width: 400px) and (hover: hover)", None),
    ],
)
def test_a_query_is_known_by_the_widths_at_which_it_holds(query, widths):
    assert range_of(query) == widths


@pytest.mark.parametrize(
    ("query", "inside", "outside", "added"),
    [
        ("", 1440, 375, "\n@media (min-width: 768px) {\n  a {\n    top: 1px;\n  }\n}\n"),
        ("(min-width: 900px)", 375, 1440, "\n@media (max-width: 899px) {\n  a {\n    top: 1px;\n  }\n}\n"),
    ],
)
def test_a_new_query_takes_the_files_breakpoint_or_a_usual_one(read, query, inside, outside, added):
    css = "a {\n  top: 0;\n}\n\ni {\n  top: 0;\n}\n" + f"\n@media {query} {{\n  b {{\n    top: 0;\n  }}\n}}\n" * bool(
        query
    )
    sheet = read(css)
    block = NewRules({sheet.key: sheet}).scoped(sheet.blocks[0], [inside], [outside])
    assert patched(sheet, patch_of(block, {"top": "1px"})) == css + added


def test_a_rule_goes_into_the_query_that_the_file_has(read):
    css = "a {\n  top: 0;\n}\n\n@media (min-width: 900px) {\n  b {\n    top: 0;\n  }\n}\n"
    sheet = read(css)
    block = NewRules({sheet.key: sheet}).scoped(sheet.blocks[0], [1440], [375])
    assert patched(sheet, patch_of(block, {"top": "1px"})) == css[:-2] + "\n  a {\n    top: 1px;\n  }\n}\n"


def test_numbers_and_colours_are_found_only_where_they_are():
    value = 'calc(1.5rem + 2vw) -.5em #123 rgb(1 2 3) url(4px.png) "5px red" var(--a-6, 7px) teal'
    assert [number.text for number in numbers_in(value)] == ["1.5rem", "2vw", "-.5em"]
    assert [colour.text for colour in colours_in(value)] == ["#123", "rgb(1 2 3)", "teal"]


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
        ("oklch(0.5 0.1 200)", 1, "oklch(0.744 0.181 56.5)"),
    ],
)
def test_a_colour_keeps_its_notation(like, alpha, written):
    assert write_colour((255, 136, 0, alpha), like) == written
