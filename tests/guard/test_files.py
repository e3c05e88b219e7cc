"""Kinds of file, limits, and the part of a change that is kept."""

import subprocess
import sys
import time

import pytest

from guard.components import COMPONENTS

CART = COMPONENTS["Cart.tsx"]
DISCOUNT = ("item.price,", "item.price * 0.9,")


@pytest.mark.parametrize(
    ("path", "before", "after"),
    [
        ("a.css", "a {}", "b {"),
        ("a.module.SCSS", None, "a {}" * 200_000),
        ("-é a.png", None, b"\x89PNG\0\1\xff"),
        ("a.woff2", b"\0", None),
        ("a.svg", None, COMPONENTS["cart.svg"]),
        ("a.html", None, "<p>Hello</p>"),
        ("styles.ts", None, "import './a.css';"),
        ("a.py", "same", "same"),
    ],
    ids=lambda value: str(value)[:16],
)
def test_files_without_logic_pass(gate, path, before, after):
    assert gate(path, before, after) is None


@pytest.mark.parametrize(
    ("path", "before", "after", "reason"),
    [
        ("a.py", "a", "b", "cannot read this kind"),
        ("a.json", None, "{}", "cannot read this kind"),
        ("a.js.erb", "<b></b>", "<i></i>", "cannot read this kind"),
        ("a.wasm", b"\0", b"\1", "cannot read this kind"),
        ("a.tsx", None, CART, "adds"),
        ("a.tsx", CART, None, "removes"),
        ("a.js", "f(", "g(", "as it was before"),
        ("a.js", "a".encode("utf-16-le"), "b".encode("utf-16-le"), "byte-order mark"),
        ("a.js", "a", "[" * 5000 + "]" * 5000, "nested"),
        ("a.html", "", "<div>" * 50_000, "nested"),
        ("a.js", "a", "a;" * 150_001, "300,000 characters"),
        ("a.css", "a {}", 'a {}\n@plugin "./run.js";', "line 2 makes the build run code"),
    ],
    ids=lambda value: str(value)[:16],
)
def test_what_cannot_be_judged_or_brings_logic_is_escalated_whole(gate, path, before, after, reason):
    verdict = gate(path, before, after)
    assert (verdict.action, verdict.keep) == ("escalate", None)
    assert reason in verdict.reason


def test_a_huge_file_is_escalated_unread(gate):
    huge = b"f(1);" * 10_000_000
    start = time.process_time()
    assert "300,000 characters" in gate("a.js", b"", huge).reason
    assert time.process_time() - start < 0.5


def test_unguarded_globs_waive_the_guard(gate):
    assert gate("src/theme/a.ts", "a", "b", unguarded=("src/theme/**",)) is None
    assert gate("src/a.ts", "a", "b", unguarded=("src/theme/**",)).action == "escalate"


def test_a_script_that_the_grammar_cannot_read_must_stay_while_its_markup_changes(gate):
    before = '<script>\nlet a = 1 |> f;\n</script>\n<p class="a">Hi</p>\n'
    assert gate("a.svelte", before, before.replace('"a"', '"b"')) is None
    assert gate("a.svelte", before, before.replace("1", "2")).action == "escalate"


def test_no_parser_is_loaded_until_a_file_needs_it():
    code = "import sys, trueup_guard._plugin; print([name for name in sys.modules if 'tree_sitter' in name])"
    assert subprocess.run([sys.executable, "-c", code], capture_output=True, text=True, check=True).stdout == "[]\n"


@pytest.mark.parametrize(
    ("looks", "logic"),
    [
        ([('"cart"', '"cart wide"')], DISCOUNT),
        ([('"save"', '"save big"')], ("{save}", "{clear}")),
        ([("      <form", "      <div>\n      <form"), ("</form>\n", "</form>\n      </div>\n")], DISCOUNT),
        ([("import logo", "import more from './more.css';\nimport logo"), ('"cart"', "{more.cart}")], DISCOUNT),
    ],
)
@pytest.mark.parametrize(("encoding", "ending"), [("utf-8", "\n"), ("utf-16", "\r\n")])
def test_the_harmless_part_is_kept(gate, looks, logic, encoding, ending):
    harmless = CART
    for pair in looks:
        harmless = harmless.replace(*pair)
    texts = (CART, harmless, harmless.replace(*logic))
    before, kept, after = (text.replace("\n", ending).encode(encoding) for text in texts)
    verdict = gate("Cart.tsx", before, after)
    assert (verdict.action, verdict.keep) == ("escalate", kept)


def test_a_move_is_kept_whole_without_the_logic_that_it_gained(gate):
    before = "<h1>Title</h1>\n<hr>\n<br>\n<p>One</p>\n<p>Two</p>\n"
    after = '<hr>\n<br>\n<p>One</p>\n<p>Two</p>\n<h1 onclick="go()">Title</h1>\n'
    verdict = gate("a.html", before, after)
    assert (verdict.action, verdict.keep) == ("escalate", after.replace(' onclick="go()"', "").encode())


def test_an_import_stays_while_a_reverted_line_needs_it(gate):
    after = CART.replace("import logo from './logo.svg';\n", "").replace("{logo}", "{pick()}")
    verdict = gate("Cart.tsx", CART, after.replace('"cart"', '"wide"'))
    assert sorted(verdict.keep.decode().splitlines()) == sorted(CART.replace('"cart"', '"wide"').splitlines())


def test_only_the_colours_and_lengths_of_a_tailwind_config_are_looks(gate):
    config = 'export default { content: ["src"], theme: { colors: { brand: "#123a7f" }, spacing: { gutter: "1rem" } } }'
    restyled = config.replace("#123a7f", "rgb(1 2 3)").replace("1rem", "20px")
    assert gate("web/tailwind.config.ts", config, restyled) is None
    assert gate("tailwind.config.js", config, config.replace("src", "lib")).action == "escalate"
    assert gate("vite.config.js", config, restyled).action == "escalate"
