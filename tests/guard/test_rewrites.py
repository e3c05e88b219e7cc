"""A file that is written anew keeps all but its refused edits, and a harmful edit can be taken out of it alone."""

import pytest

from trueup.internal import Hunks
from trueup_guard._plugin import trueup_internal_hunks

BEFORE = """<!doctype html>
<html>
<head><title>Plans</title><link rel="stylesheet" href="style.css"></head>
<body>
  <div><h2>Night train</h2><p>From <b>$49</b> a bed.</p>
  <a href="/book">Book now</a>
  <button id="more" type="button">More</button></div>
  <div class="credit">Made by <a href="/ada">Ada</a>.</div>
</body>
</html>
"""
REWRITE = """<!doctype html>
<html>
  <head>
    <title>Plans</title>
    <link rel="stylesheet" href="style.css" />
  </head>
  <body>
    <main class="card">
      <img class="card__hero" src="hero.svg" alt="" />
      <section class="card__body">
        <h1 class="card__title">Night train</h1>
        <p class="card__fare">From <strong>$49</strong> a bed.</p>
        <button class="quiet" id="more" type="button">More</button>
        <a class="primary" href="/book">Book now</a>
      </section>
    </main>
    <div class="credit">Made by <a href="/ada">Ada</a>.</div>
  </body>
</html>
"""
SLIPS = {
    "a link is removed": ('    <div class="credit">Made by <a href="/ada">Ada</a>.</div>\n', ""),
    "a link is added": ("      </section>", '        <p><a href="/terms">Terms</a></p>\n      </section>'),
    "an address changes": ('"/book"', '"#"'),
    "a price changes": ("$49", "$59"),
    "a handler is added": ('"card__title"', '"card__title" onclick="go()"'),
    "an id is lost": (' id="more"', ""),
    "a script is added": ("  </body>", "    <script>go()</script>\n  </body>"),
    "a link becomes text": ('<a href="/ada">Ada</a>', "Ada"),
    "a link becomes a button": (
        '<a class="primary" href="/book">Book now</a>',
        '<button class="primary">Book now</button>',
    ),
}


def with_slips(*names):
    text = REWRITE
    for name in names:
        assert SLIPS[name][0] in text
        text = text.replace(*SLIPS[name])
    return text


def words(text):
    return sorted(text.replace(">", " ").split())


@pytest.mark.parametrize("slip", SLIPS)
@pytest.mark.parametrize("ending", ["\n", "\r\n"])
def test_one_slip_costs_a_rewrite_nothing_else(gate, slip, ending):
    verdict = gate("index.html", *(text.replace("\n", ending) for text in (BEFORE, with_slips(slip))))
    assert (verdict.action, words(verdict.keep.decode())) == ("escalate", words(REWRITE))


def test_each_of_several_slips_is_taken_out_and_named_by_its_line(gate):
    verdict = gate("index.html", BEFORE, with_slips(*list(SLIPS)[:7]))
    assert words(verdict.keep.decode()) == words(REWRITE)
    assert all(said in verdict.reason for said in ("go()", "/terms", "Ada", "$49", "Book now")), verdict.reason


def test_a_rewritten_component_keeps_its_looks(gate):
    before = """export function Fare({ fare, book }) {
  return <div><b>{fare.name}</b> <button onClick={() => book(fare.id)}>Book</button></div>;
}
"""
    looks = """export function Fare({ fare, book }) {
  return (
    <article className="flex gap-4">
      <h2 className="text-xl">{fare.name}</h2>
      <button className="rounded" onClick={() => book(fare.id)}>
        Book
      </button>
    </article>
  );
}
"""
    assert gate("Fare.jsx", before, looks.replace("book(fare.id)", "book(1)")).keep.decode() == looks


def test_a_stylesheet_keeps_all_but_the_line_that_loads_code(gate):
    verdict = gate("a.css", "a { top: 0 }", '@plugin "./run.js";\na { top: 4px }')
    assert (verdict.line, verdict.keep.split()) == (1, b"a { top: 4px }".split())


def without(path, before, after, word):
    hunks = trueup_internal_hunks(path, before, after)
    assert Hunks(hunks).text() == after
    *_, key = (hunk.key for hunk, _ in Hunks(hunks).edits() if word in hunk.old + Hunks(hunk.new).text())
    return " ".join(Hunks(hunks).text({key}).split())


@pytest.mark.parametrize(
    ("before", "after", "word", "left"),
    [
        (
            "a{top:0;left:0}",
            "b { top: 1px }\na { left: 9px; top: 2px; }",
            "9px",
            "b { top: 1px } a { left:0; top: 2px; }",
        ),
        ("a { top: 0 }", "a { top: 1px }\n@media print { b { left: 9px } }", "9px", "a { top: 1px }"),
        ("a { top: 0; left: 9px }", "a { top: 1px }", "9px", "a { top: 1px; left: 9px; }"),
        ("b { left: 9px } a { top: 0 }", "a { top: 1px }", "9px", "b { left: 9px }a { top: 1px }"),
        ("", 'a { content: "}"; b { left: 9px; top: url(a;b) } }', "9px", 'a { content: "}"; b { top: url(a;b) } }'),
    ],
)
def test_one_declaration_can_be_taken_out_of_a_stylesheet(before, after, word, left):
    assert without("a.scss", before, after, word) == left


@pytest.mark.parametrize(
    ("after", "word", "left"),
    [
        ('<main>\n<p class="a">One</p>\n<p>Two</p>\n</main>\n', "<main>", '<p class="a">One</p> <p>Two</p>'),
        (
            '<main class="p-4 w-96"><h1>One</h1><p>Two</p></main>',
            "w-96",
            '<main class="p-4 "><h1>One</h1><p>Two</p></main>',
        ),
        ("<style>p { top: 0; left: 9px; }</style>", "9px", "<style>p { top: 0; }</style>"),
        ("<p>Two</p>\n<p>One</p>\n", "Two", "<p>One</p> <p>Two</p>"),
    ],
)
def test_markup_is_whole_without_any_one_hunk(after, word, left):
    assert without("a.html", "<p>One</p>\n<p>Two</p>\n", after, word) == left
