"""The parts of the check that need no browser."""

import random
import subprocess

import pytest

from support import commit_all, write_files
from trueup import Change, TrueupError
from trueup_check._lines import Diff
from trueup_check._pages import page_key
from trueup_check._results import PageEdit
from trueup_check._sentences import edits_in_words, plain_selector
from trueup_check._toggles import scripts_in
from trueup_check._versions import versions_of


def diff(**files):
    return Diff(
        [
            Change(path=name.replace("_", "."), before=old.encode(), after=new.encode())
            for name, (old, new) in files.items()
        ]
    )


def style(subject, name, was, now, context=""):
    return PageEdit(kind="style", subject=subject, context=context, property=name, was=was, now=now)


@pytest.mark.parametrize("end", ["\n", "\r\n"])
def test_each_edited_declaration_is_traced_to_its_own_line(end):
    chance = random.Random(1)
    for _ in range(20):
        rules = [(f".{name}", own) for name in ("card", "card-title", "nav a") for own in ("padding", "margin-top")]
        edited = chance.sample(range(len(rules)), 3)

        def sheet(changed, rules=rules):
            return end.join(
                f"{head} {{{end}  {own}: {8 if n in changed else 4}px;{end}}}" for n, (head, own) in enumerate(rules)
            )

        lines = diff(a_css=(sheet([]), sheet(edited)))
        assert [lines.source_of(style(*rules[n], "4px", "8px"), "/") for n in edited] == [
            f"a.css:{3 * n + 2}" for n in edited
        ]


def test_sass_tailwind_and_queries_are_traced_and_a_doubt_names_no_line():
    sass = (
        "$brand: {};\n.card {{\n  &__title {{\n    gap: {};\n    @media (min-width: 700px) {{\n      gap: {};\n}}}}}}"
    )
    tag = '<p className="p-2">One</p>\n<a className="{} text-sm">Two</a>'
    lines = diff(
        a_scss=(sass.format("red", "1px", "1px"), sass.format("#00f", "2px", "2px")),
        b_tsx=(tag.format("p-2"), tag.format("p-4 hover:bg-[#fff]")),
    )
    classes = PageEdit(kind="attribute", subject="a", property="class", was="p-2", now="p-4 hover:bg-[#fff]")
    edits = {
        style("a", "color", "red", "rgb(0, 0, 255)"): "a.scss:1",
        style(".card__title", "gap", "1px", "2px"): "a.scss:4",
        style(".card__title", "gap", "1px", "2px", "@media (min-width: 700px)"): "a.scss:6",
        style(".p-4", "padding", None, "1rem"): "b.tsx:2",
        classes: "b.tsx:2",
        style("a", "color", "maroon", "rgb(0, 0, 128)"): None,
    }
    assert {edit: lines.source_of(edit, "/") for edit in edits} == edits


def test_what_scripts_toggle_and_on_what(tmp_path):
    script = """const menu = document.getElementById("menu"); menu.classList.toggle("shut", name === "x");
    document.querySelector(".tip").hidden = true; $(".row").addClass("lit busy");
    document.body.classList.add('still')"""
    write_files(tmp_path, {"a.js": script, "b.svelte": "<p class:picked={on}>"})
    toggles = scripts_in(tmp_path).toggles
    assert toggles["classes"] == {"shut": ["#menu"], "lit": [".row"], "busy": [".row"], "still": ["body"], "picked": []}
    assert toggles["hidden"] == [".tip"]


def test_one_page_has_one_key():
    assert {page_key(route) for route in ("", "/", "/index.html", "index.html")} == {"/"}
    assert {page_key(route) for route in ("/über", "/%C3%BCber/", "/über.html", "/über/index.html")} == {"/über"}
    assert len({page_key(route) for route in ("/", "/#/a", "/#/b", "/?id=1", "/a.htmlx", "/a")}) == 6


def test_staged_unstaged_new_and_deleted_files_count_and_the_index_is_left_alone(tmp_path):
    write_files(
        tmp_path, {"web/a.css": "a", "web/gone ü.css": "b", "ui/c.css": "c", "same.css": "d", ".gitignore": "out"}
    )
    with pytest.raises(TrueupError, match="no git commit"):
        versions_of(tmp_path, None)
    commit_all(tmp_path)
    write_files(tmp_path, {"web/a.css": "A", "ui/c.css": "C", "web/new.css": "N", "web/out/x.css": "", "same.css": "d"})
    (tmp_path / "web/gone ü.css").unlink()
    subprocess.run(["git", "add", "ui"], cwd=tmp_path, check=True)
    index = (tmp_path / ".git/index").read_bytes()
    changes = {change.path: (change.before, change.after) for change in versions_of(tmp_path / "web", None).changes}
    assert changes == {
        "../ui/c.css": (b"c", b"C"),
        "a.css": (b"a", b"A"),
        "gone ü.css": (b"b", None),
        "new.css": (None, b"N"),
    }
    assert (tmp_path / ".git/index").read_bytes() == index
    with pytest.raises(TrueupError, match="knows no commit '--output=x'"):
        versions_of(tmp_path, "--output=x")


def test_what_an_apply_declares_is_traced_to_it():
    sheet = "html,\nbody {{\n  @apply {};\n  @apply {};\n}}\n.card {{\n  @apply {};\n}}"
    lines = diff(a_css=(sheet.format("bg-white", "text-black", "p-2"), sheet.format("bg-red-50", "text-sky-9", "p-4")))
    edits = {
        style("html, body", "background-color", "var(--color-white)", "var(--color-red-50)"): "a.css:3",
        style("html, body", "color", "var(--color-black)", "var(--color-sky-9)"): "a.css:4",
        style(".card", "padding", "0.5rem", "1rem"): "a.css:7",
    }
    assert {edit: lines.source_of(edit, "/") for edit in edits} == edits


def test_a_subject_is_named_once_for_its_edits():
    edits = [style("a", "top", "0", "1px"), style("a", "left", None, "0"), style("b", "top", "0", None)]
    assert edits_in_words(edits) == "a: top 0 → 1px, left 0 is added; b: top 0 is removed"


@pytest.mark.parametrize(
    "scope", ["[_ngcontent-ng-c218508]", "[data-v-7ba5bd90]", ".svelte-1x2y3z", ":where(.svelte-1x2y3z)"]
)
def test_a_selector_is_told_without_its_components_scope(scope):
    assert plain_selector(f".svelte-select-list{scope} a{scope}:hover") == ".svelte-select-list a:hover"


def test_a_variable_that_has_the_value_outweighs_a_rule_with_a_like_name():
    sheet = "$ink: {};\n.button {{\n  &--light:hover {{\n    color: {};\n  }}\n}}"
    lines = diff(a_scss=(sheet.format("#102654", "$white"), sheet.format("#442266", "$cream")))
    edits = {
        style(".swiper-button-prev::after", "color", "rgb(16, 38, 84)", "rgb(68, 34, 102)"): "a.scss:1",
        style(".button--light:hover", "color", "white", "ivory"): "a.scss:4",
    }
    assert {edit: lines.source_of(edit, "/") for edit in edits} == edits
