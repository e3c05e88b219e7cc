import random
from html.parser import HTMLParser
from pathlib import Path

import pytest
from PIL import Image

from trueup import Capture, Change, Critique, Finding, Target
from trueup_implement._effects import effects_of
from trueup_implement._patch import patch_of
from trueup_implement.internal import fixed_among, hunks_of, moved
from trueup_reports.internal import pins, sentence
from trueup_runs.internal import Observation

pytestmark = pytest.mark.anyio

MARKUP = """<script>x</script><b title="x">{{ 7 * 7 }} & rgb(1" onclick="x) 'é'"""
DESIGN_SHOT = """
@hookimpl
def trueup_critique(capture):
    async def critic(): return Critique(design_shot=capture.shot)
    return critic
"""
LAYERED = """
from trueup import Finding
@hookimpl
def trueup_critique(capture):
    same = dict(target=capture.target.name, element="button", property="gap", want="2px")
    link = 'https://www.figma.com/design/a?node-id=1"2'
    linked = Finding(**same, is_="1px", layer="<b>Buy", component="Button", link=link)
    plain = Finding(**same, is_="3px", layer="Plain", link="javascript:x", count=3)
    async def critic(): return Critique(findings=(linked, plain))
    return critic
"""
TRACED = """
from trueup import Finding
@hookimpl
def trueup_critique(run, capture):
    same = dict(target=capture.target.name, element="box", is_="0", want="1")
    lines = enumerate((run.folder / "style.css").read_text().splitlines(), 1)
    found = tuple(Finding(**same, property=line[0], source=f"style.css:{n}") for n, line in lines if "0" in line)
    async def critic(): return Critique(findings=found)
    return critic
"""


class Page(HTMLParser):
    def __init__(self, result):
        super().__init__()
        self.tags, self.text = [], ""
        self.feed(Path(result["report"]).read_text("utf-8"))

    def handle_starttag(self, tag, attrs):
        self.tags.append((tag, dict(attrs)))

    def handle_data(self, data):
        self.text += data

    def values(self, *names):
        return [attributes[name] for _, attributes in self.tags for name in names if name in attributes]


async def test_it_shows_design_before_and_after_and_needs_no_other_file(app, install, ui_implement):
    install("pictured", DESIGN_SHOT)
    page = Page(await ui_implement(app, max_iters=1))
    assert page.values("alt") == ["Design", "Before", "After"]
    assert page.values("class").count("pin") == 1
    assert all(address.startswith("data:image/png;base64,") for address in page.values("src"))
    assert {address.removeprefix("#") for address in page.values("href")} <= set(page.values("id"))
    assert not any(sign in page.text for sign in ("url(", "@import"))
    assert "+a: 1" in page.text


async def test_the_users_text_stays_text(make_app, script):
    files = {"design.txt": f"a: {MARKUP}\nb: 2\n".encode("cp1252"), "payload": f"b: 2\n{MARKUP}\n"}
    app = make_app(files, targets=[{"name": MARKUP, "route": MARKUP, "design_ref": "design.txt"}])
    page = Page(await script(app, "cat payload >> style.css; touch '<script>.css' '<script>.js'"))
    assert page.text.count(MARKUP) == 5  # name, route, a finding before and after, and the patch
    assert page.text.count("<script>.") == 2
    assert "script" not in dict(page.tags)
    assert page.values("onclick") == []


@pytest.mark.parametrize(
    ("files", "arguments", "headline"),
    [
        ({}, {}, "It now matches its design"),
        ({}, {"apply": False}, "With this patch, it matches its design"),
        ({}, {"max_iters": 0}, "2 differences are left"),
        ({"style.css": "a: 1\nb: 2\n"}, {}, "It already matches its design"),
    ],
)
async def test_the_headline_says_how_it_ended(make_app, ui_implement, files, arguments, headline):
    assert headline in Page(await ui_implement(make_app(files), **arguments)).text


async def test_what_is_left_says_why_and_a_finding_from_a_design_tool_links_to_its_layer(app, install, ui_implement):
    install("layered", LAYERED)
    page = Page(await ui_implement(app, max_iters=1))
    assert [value for value in page.values("href") if value[0] != "#"] == ['https://www.figma.com/design/a?node-id=1"2']
    assert all(
        words in page.text for words in ("Layer <b>Buy", "Component Button", "Layer Plain", "Affects 3 elements")
    )
    assert page.text.rindex("What changed") < page.text.rindex("What is left")
    assert "This could not be traced to a line of the source." in page.text


@pytest.mark.parametrize(
    ("finding", "words"),
    [
        (('p.promo "Free"', "presence", "present", "absent"),
         "The paragraph “Free” is in the app, but not in the design."),
        (("image 40x40, after h1", "presence", "missing", "present"),
         "This image is in the design, but not in the app."),
        (('h2 "Say "hi""', "font-size", "14px", "16px"),
         'The text size of the heading “Say "hi"” is 14px, but the design has 16px.'),
        (("div.card", "border-top-color", "red", "blue"),
         "The top border colour of the element .card is red, but the design has blue."),
        (("a", "--brand", "red", "blue"),
         "The variable --brand, which this link uses, is red, but the design has blue."),
        (("body", "page width", "844px", "390px"),
         "The width of the page is 844px, but the design has 390px."),
        (("nav", "space above", "2px", "8px"),
         "The space above this navigation is 2px, but the design has 8px."),
        (("img", "arrangement", 'left of p "Hi"', "above it"),
         "This image is left of the paragraph “Hi”, but in the design it is above it."),
        (("form", "order", "here", "as in the design"),
         "This form is in another place in the design."),
        (("svg", "appearance", "#111 over 4 px at 1, 2", "#222, as the design draws it"),
         "This icon looks different: it has #111 where the design has #222."),
        (("img", "image", "not loaded", "it to load"),
         "This image did not load."),
        (('h1 "Fares"', "position", "12px too high", "it lower"),
         "The heading “Fares” is 12px too high."),
        (('p "Hi there"', "line breaks", "2 lines", "3 lines"),
         "The paragraph “Hi there” has 2 lines. The design has 3 lines."),
        (('p "Hi"', "lettering", "different", "the design's words and line breaks"),
         "The paragraph “Hi” looks different. Check it against the design's words and line breaks."),
        (("ul", "rows", "3 rows", "5 rows"),
         "The app has 3 rows here, and the design has 5 rows."),
    ],
)  # fmt: skip
def test_each_kind_of_finding_is_a_sentence(finding, words):
    assert sentence(*finding) == words


@pytest.mark.parametrize("seed", range(5))
def test_a_line_is_followed_through_a_patch_and_back(seed):
    dice, old = random.Random(seed), [f"line {n}\n" for n in range(60)]
    new = [each for line in old for each in dice.choices([[line], [], [line, "new\n"], ["other\n"]], [20, 1, 1, 1])[0]]
    patch = patch_of([Change(path="a.css", before="".join(old).encode(), after="".join(new).encode())], Path("web"))
    hunks = hunks_of(patch.decode())
    for line in set(old) & set(new):
        was, now = (f"a.css:{lines.index(line) + 1}" for lines in (old, new))
        assert (moved(was, hunks), moved(now, hunks, backwards=True)) == (now, was)
    assert moved("ba.css:50", hunks) == "ba.css:50"


def test_a_finding_with_another_value_or_other_words_is_not_fixed():
    gone, same = ('p "a"', "color", "red", "blue"), ('p "b"', "color", "red", "blue")
    before = [gone, same, ("h1", "gap", "1px", "9px"), ('p "Coffee"', "presence", "present", "absent")]
    after = [same, ("h1", "gap", "5px", "9px"), ('p "Tea"', "presence", "present", "absent")]
    assert fixed_among(before, after) == {gone}


async def test_an_agents_patch_is_shown_hunk_by_hunk_with_what_each_fixed(make_app, install, script):
    install("traced", TRACED)
    text = Page(await script(make_app({"style.css": "x: 0\ny: 0\n"}), "printf 'x: 1\\ny: 0\\n' > style.css")).text
    changed, left = text.rpartition("What changed")[2].split("What is left")
    assert ("+x: 1" in changed, "The x of this box is 0" in changed, "The y of" in changed) == (True, True, False)
    assert "The y of this box is 0" in left.partition("gave no reason for leaving this.")[2]


def test_pins_are_cut_to_the_picture_and_those_with_no_room_are_spare():
    placed = pins(enumerate([(-10, 0, 30, 500), None, (0, 200, 5, 5), *[(50, 5, 5, 5)] * 20], 1), 100, 10)
    assert placed[0].style.startswith("left:0.000%;top:0.000%;width:20.000%;height:100.000%")
    assert [pin.number for pin in placed] == [1, *range(4, 24)]
    assert 10 < sum(not pin.is_spare for pin in placed) <= 13


def test_an_edit_is_shown_with_what_it_closed_only_on_the_targets_that_it_names(tmp_path):
    Image.new("RGB", (600, 600)).save(shot := tmp_path / "shot.png")

    def look(name, *wanted):
        same = {"target": name, "element": "img", "property": "width", "is_": "60px", "source": "a.css:2"}
        findings = tuple(Finding(**same, want=want, box=(9, 9, len(name), 9)) for want in wanted)
        capture = Capture(target=Target(name=name), shot=shot)
        return Observation(capture, (Critique(findings=findings),)), Observation(capture, ())

    edit = {"source": "a.css:2", "property": "width", "now": "56px", "closes": ["[wide, dark] img: width"]}
    [effect] = effects_of([edit], [], [look("phone", "40px"), look("wide, dark", "56px", "64px")])
    assert [(finding.target, finding.want) for finding in effect.fixed] == [("wide, dark", "56px")]
    assert [*effect.places] == ["wide, dark"]


async def test_what_is_left_names_the_harm_for_which_its_edit_was_taken_back(make_app, install, script):
    install("traced", TRACED.replace("found)", 'found, faults=("it throws",) * (len(found) < 2))'))
    result = await script(make_app({"style.css": "x: 0\ny: 0\n"}), "printf 'x: 1\\ny: 0\\n' > style.css")
    reasons = {finding["property"]: finding.get("reason") for finding in result["findings"]}
    assert ("was taken back" in reasons["x"], "it throws" in reasons["x"], reasons["y"]) == (True, True, None)
    assert reasons["x"] in Page(result).text
