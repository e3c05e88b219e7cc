"""Edits to blocks become edits to the source, in its own spelling. No browser is needed."""

from pathlib import Path

import pytest

from support import ROOT
from trueup import TextFile
from trueup_styles._css.model import Stretch
from trueup_styles._css.parsing import parse, read_stylesheet
from trueup_styles._css.writers import writers_of
from trueup_styles._markup.inline import inline_sheet
from trueup_styles._markup.sites import sites_in
from trueup_styles._tailwind.classes import Speller
from trueup_styles._tailwind.theme import read_theme
from trueup_styles._tailwind.utilities import ClassList, read_utilities
from trueup_styles.internal import Line, rewritten

SAVED = [str.encode, lambda text: text.replace("\n", "\r\n").encode("utf-16"), lambda text: text.encode("cp1252")]
RULES = {
    "p-4": "padding: calc(var(--spacing) * 4);",
    "text-lg": "font-size: var(--text-lg); line-height: var(--tw-leading, var(--text-lg--line-height));",
    "text-white": "color: var(--color-white);",
    "md:flex-row": "flex-direction: row;",
}


def edited(sheet, changes, number=0):
    block = sheet.blocks[number]
    lines = [
        Line(declaration.name, changes.get(declaration.name, declaration.value), declaration)
        for declaration in block.declarations
    ]
    lines += [Line(name, value) for name, value in changes.items() if name not in {line.name for line in lines}]
    lines = block.dialect.settled(block, [line for line in lines if line.value is not None])
    return rewritten([sheet], {block: lines})[sheet.file]


@pytest.mark.parametrize("saved", SAVED)
@pytest.mark.parametrize(
    ("name", "text"),
    [
        ("A.svelte", "<script>const a = '<style>p{top:0}</style>'</script>\n<style>\n/* é */ p { top: 1px }\n</style>"),
        ("A.astro", "---\n---\n<style define:vars={{ a }}>/* é */ p { top: 1px }</style>"),
        ("A.vue", '<style src="a.css" />\n<style lang="less">// é }\np { top: 1px }</style>'),
        ("a.html", "<!-- <style>p{top:0}</style> é -->\n\n<STYLE media='(width > 1px)'>p { top: 1px }</STYLE>"),
    ],
)
def test_a_style_block_is_edited_in_place(name, text, saved):
    source = TextFile.decode(saved(text))
    [writer] = writers_of(Path(name), source.text)
    sheet = parse(Stretch(Path(name), source, writer))
    assert sheet.blocks[0].declarations[0].line == 3
    assert edited(sheet, {"top": "2px"}) == saved(text.replace("top: 1px", "top: 2px"))


@pytest.mark.parametrize(
    ("before", "changes", "after"),
    [
        ('<p style="top: 0">', {"font-family": '"A B"'}, "<p style=\"top: 0; font-family: 'A B'\">"),
        ('<p style="top:0;left:0;">', {"top": None}, '<p style="left:0;">'),
        ("<p style={{ top: 1, left: x }}>", {"top": "2px"}, "<p style={{ top: 2, left: x }}>"),
        ("<p style={{ top: 1, left: x }}>", {"top": None}, "<p style={{ left: x }}>"),
        ("<p style={{ color: 'red' }}>", {"font-size": "2rem"}, "<p style={{ color: 'red', fontSize: '2rem' }}>"),
        ("<p style={{ lineHeight: 1.5 }}>", {"line-height": "20px"}, '<p style={{ lineHeight: "20px" }}>'),
        ("const rowStyle = {\n  top: 1,\n};", {"gap": "4px"}, "const rowStyle = {\n  top: 1,\n  gap: 4,\n};"),
    ],
)
def test_inline_styles(before, changes, after):
    [site] = sites_in(Path("a.jsx"), TextFile(before))
    assert edited(inline_sheet(site), changes).decode() == after


@pytest.mark.parametrize(
    ("before", "changes", "after"),
    [
        ("card p-4", {"padding": "1.5rem"}, "card p-6"),
        ("p-4 card", {"padding": "13px"}, "p-3.25 card"),
        ("p-4 card", {"padding": "13.5px"}, "p-[13.5px] card"),
        ("p-4 card", {"padding": "1rem 2rem"}, "px-8 py-4 card"),
        ("p-4 card", {"padding": None}, "card"),
        ("p-4 card", {"margin-top": "-8px"}, "p-4 -mt-2 card"),
        ("p-4", {"max-width": "28rem"}, "p-4 max-w-md"),
        ("text-lg", {"font-size": "1.5rem"}, "text-2xl"),
        ("text-lg", {"font-size": "1.5rem", "line-height": "40px"}, "text-2xl leading-10"),
        ("text-white", {"color": "#fb2c36"}, "text-red-500"),
        ("text-white", {"color": "rgba(0, 0, 0, 0.5)"}, "text-black/50"),
        ("text-white", {"border": "2px solid #123456"}, "text-white border-2 border-[#123456]"),
        ("p-4\n  md:flex-row", {"flex-direction": "column"}, "p-4\n  md:flex-col"),
    ],
)
def test_a_value_becomes_the_class_that_has_it(before, changes, after):
    theme = read_theme(ROOT / "node_modules/tailwindcss", ROOT, [])
    [site] = sites_in(Path("a.jsx"), TextFile(f'<p className={{cn(a === "b" && `{before}`)}}>'))
    sheet = ClassList(site, read_utilities(RULES, theme), Speller(theme, 16, 16)).sheet
    assert edited(sheet, changes, -1).decode() == f'<p className={{cn(a === "b" && `{after}`)}}>'


def test_a_new_class_survives_a_change_to_the_class_before_it():
    theme = read_theme(ROOT / "node_modules/tailwindcss", ROOT, [])
    [site] = sites_in(Path("a.jsx"), TextFile('<p className="md:p-4">'))
    sheet = ClassList(site, read_utilities({"md:p-4": RULES["p-4"]}, theme), Speller(theme, 16, 16)).sheet
    plain, wide = sheet.blocks
    lines = {plain: [Line("margin-top", "8px")], wide: [Line("padding", "2rem", wide.declarations[0])]}
    assert rewritten([sheet], lines)[sheet.file] == b'<p className="md:p-8 mt-2">'


@pytest.mark.parametrize(
    ("name", "text", "found"),
    [
        ("a.tsx", 'const a = useState<Row>(1); // <p className="old">\n<p className="é x">Don\'t</p>', ["é x"]),
        ("a.jsx", '<p onClick={() => { if (a) { b({ c: { d: 1 } }) } }} className="x" />', ["x"]),
        ("a.ts", 'html`<p class="x ${on ? "y" : "z"}">`', ["x ", "y", "z"]),
        ("a.vue", """<p class="x" :class="{ 'y': n > 1, z: kind === 'big' }">""", ["x", "y"]),
        ("a.svelte", '{#if a < b}<p on:click={() => n++} class={on ? "x" : "y"}>{/if}', ["x", "y"]),
        ("a.astro", '---\nconst rowClasses = "x";\n---\n{rows.map((row) => <li class="y">{row}</li>)}', ["x", "y"]),
        ("a.php", '<?php if ($a->b > 1): ?><p class="x <?= $c ?> y"><?php endif ?>', ["x ", " y"]),
    ],
)
def test_class_lists_are_found_by_each_languages_syntax(name, text, found):
    assert [site.text for site in sites_in(Path(name), TextFile(text))] == found


@pytest.mark.parametrize(
    ("name", "opening"), [("a.cjs", "module.exports ="), ("a.ts", "const n: number = 1; export default")]
)
def test_tailwind_4_has_the_names_of_the_config_that_its_stylesheet_loads(tmp_path, name, opening):
    (tmp_path / name).write_text(opening + " { theme: { extend: { colors: { brand: { DEFAULT: '#0f766e' } } } } }")
    (tmp_path / "a.css").write_text(f'@import "tailwindcss";\n@config "./{name}";')
    theme = read_theme(ROOT / "node_modules/tailwindcss", tmp_path, [read_stylesheet(tmp_path / "a.css")])
    assert (theme.scales["colors"]["brand"], theme.scales["colors"]["white"]) == ("#0f766e", "var(--color-white)")
