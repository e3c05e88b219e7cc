"""From a live rule to its line of source."""

import random
from pathlib import Path

import attrs
import pytest

from support import VITE_SERVER
from trueup import TextFile
from trueup_styles._css.model import Stretch
from trueup_styles._css.parsing import edited, read_stylesheet
from trueup_styles._css.statements import pieces_of
from trueup_styles._tailwind.config_steps import written_steps
from trueup_styles.internal import Sheets

CSS = """\
@import url("base.css");
/* a { color: red } */
.note, .tip { color: teal; content: "};"; margin : 0 !IMPORTANT }
@font-face { font-family: x }
@media (min-width: 1px) {
  .note {
    padding: 1px;
    &:hover { top: 0 }
    --after: { a: b };
  }
}
.unclosed { left: 0
"""


@pytest.mark.parametrize(
    "saved",
    [
        str.encode,
        lambda text: text.replace("\n", "\r\n").encode("utf-8-sig"),
        lambda text: text.replace("\n", "\r").encode("utf-16"),
        lambda text: text.replace("/* a", "/* é").encode("cp1252"),
    ],
)
def test_blocks_know_their_lines_however_the_file_is_saved(tmp_path, saved):
    (tmp_path / "style.css").write_bytes(saved(CSS))
    sheet = read_stylesheet(tmp_path / "style.css")
    found = [
        (block.selector, declaration.name, declaration.value, declaration.important, declaration.line)
        for block in sheet.blocks
        for declaration in block.declarations
    ]
    assert found == [
        (".note, .tip", "color", "teal", False, 3),
        (".note, .tip", "content", '"};"', False, 3),
        (".note, .tip", "margin", "0", True, 3),
        (".note", "padding", "1px", False, 7),
        ("&:hover", "top", "0", False, 8),
        (".note", "--after", "{ a: b }", False, 9),
        (".unclosed", "left", "0", False, 12),
    ]
    assert sheet.imports == ("base.css",)
    assert sheet.blocks[1].conditions == ("@media (min-width: 1px)",)


CASCADE = {
    "base.css": "body {\n  color: navy;\n}\n@layer low { #one { margin-top: 1px; padding-top: 1px !important } }\n",
    "style.css": """\
@import "./base.css";
p { margin: 2px; padding: 2px; color: inherit }
#one { font-size: 20px }
p { font-size: 10px }
@media (max-width: 1px) { #one { font-size: 30px } }
p {
  border: 1px solid;
  border-block-start-color: red;
}
""",
}
DECIDED = {
    "color": ("base.css", 2),
    "margin-top": ("style.css", 2),
    "padding-top": ("base.css", 4),
    "font-size": ("style.css", 3),
    "border-top-color": ("style.css", 8),
    "border-left-color": ("style.css", 7),
    "opacity": ("index.html", 1),
}


@pytest.mark.anyio
@pytest.mark.parametrize("through_vite", [False, True])
async def test_the_deciding_declaration_is_the_one_that_wins_the_cascade(make_site, served, through_vite):
    link = (
        '<script type="module">import "./style.css"</script>'
        if through_vite
        else '<link rel="stylesheet" href="style.css?v=2">'
    )
    page = f'<!doctype html>{link}<p id="one" style="opacity: 0.5">Text</p>'
    project = make_site(CASCADE | {"index.html": page}, **{"serve": {"cmd": VITE_SERVER}} if through_vite else {})
    async with served(project) as (app, run), app.open(run.targets[0]) as page:
        sheets = await Sheets.of(page, run)
        questions = await page.evaluate_handle("[{ element: one, pseudo: '' }]")
        places = await sheets.trace(questions, [(0, name) for name in DECIDED])
    assert [source for source, _ in places] == [f"{file}:{line}" for file, line in DECIDED.values()]


def test_an_edited_sheet_reads_as_if_it_were_read_whole():
    def plain(pieces):
        return [attrs.asdict(piece, filter=lambda field, _: field.name != "dialect") for piece in pieces]

    chance, partial = random.Random(3), 0
    words = [
        "",
        "\n",
        "\r",
        "\r\n",
        " ",
        ";",
        "}",
        "{",
        "/*",
        "*/",
        '"',
        "\\",
        "(",
        "top:0;",
        "b{top:0}",
        "@import 'a';",
    ]
    whole = CSS.replace("left: 0", "left: 0 }")
    for _ in range(300):
        old = chance.choice([whole * 3, whole * 2 + CSS, whole.replace("\n", "\r\n") * 3])
        start = chance.randrange(len(old) + 1)
        new = old[:start] + chance.choice(words) + old[start + chance.choice([0, 0, 1, 5, 80]) :]
        before, after = (Stretch.whole(Path("a.css"), TextFile(text)) for text in (old, new))
        if pieces := edited(before, pieces_of(before), after):
            partial += 1
            assert plain(pieces) == plain(pieces_of(after)), new
    assert partial > 200


@pytest.mark.parametrize("end", ["\n", "\r\n", "\r"])
def test_a_comment_in_tailwinds_config_ends_with_its_line(tmp_path, end):
    text = f'// Ours{end}export default {{ theme: {{ colors: {{ brand: "#123" }} }} }};'
    config = Stretch.whole(tmp_path / "tailwind.config.js", TextFile.decode(text.encode()))
    assert [(scale, name, literal.text) for scale, name, literal in written_steps(config)] == [
        ("colors", "brand", "#123")
    ]
