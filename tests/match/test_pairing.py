"""What looks the same is the same, whatever the markup."""

import pytest

from bakery import CONFIG, HTML, WIDTHS
from trueup import TrueupError

pytestmark = pytest.mark.anyio

SAME = {
    "margin for padding": (
        "<main><p>One</p><p>Two</p></main>",
        "main { padding: 20px } p { margin: 0 0 12px }",
        "<div style='margin: 28px 20px 0; padding-bottom: 12px'>One</div><div style='margin: 0 20px'>Two</div>",
    ),
    "text cut into other elements": (
        "<p>Read <a>the <b>whole</b> story</a>, it’s short</p>",  # noqa: RUF001
        "b { font-weight: inherit }",
        "<p>Read the whole story, it&rsquo;s <span>sh</span><span>ort</span></p>",
    ),
    "text with no spaces": ("<p><a>今日は</a>晴れです</p>", "", "<p>今日は晴れです</p>"),
    "a rule for a border": (
        "<h2>Title</h2><p>Text</p>",
        "h2 { margin: 0; border-bottom: 2px solid teal }",
        "<h2 style='margin: 0'>Title</h2><div style='height: 2px; background: teal'></div><p>Text</p>",
    ),
    "a border for a rule": (
        "<h2>Title</h2><div></div><p>Text</p>",
        "h2 { margin: 0 } div { height: 2px; background: teal }",
        "<h2 style='margin: 0; border-bottom: 2px solid teal'>Title</h2><p>Text</p>",
    ),
    "a filled box with a rule under it": (
        "<p>Text</p>",
        "p { margin: 0; background: pink; border-bottom: 1px solid teal }",
        "<div style='background: pink'>Text</div><div style='height: 1px; background: teal'></div>",
    ),
    "a frame for the page's background": (
        "<p>Text</p>",
        "body { margin: 0; background: ivory } p { margin: 0 }",
        "<body style='margin: 0'><div style='height: 100vh; background: ivory'>Text</div>",
    ),
    "a ring for a border": (
        "<p>Text</p>",
        "p { padding: 10px; box-shadow: inset 0 0 0 2px teal }",
        "<p style='padding: 8px; border: 2px solid teal'>Text</p>",
    ),
    "an outline for a border": (
        "<p>Text</p>",
        "p { padding: 10px; outline: 2px solid teal; outline-offset: -2px }",
        "<p style='padding: 8px; border: 2px solid teal'>Text</p>",
    ),
    "white on white": ("<p>Text</p>", "p { background: white }", "<p>Text</p>"),
    "opacity for alpha": ("<p>Text</p>", "p { opacity: 0.5 }", "<p style='color: rgb(0 0 0 / 50%)'>Text</p>"),
    "another colour space": ("<p>Text</p>", "p { color: oklch(0.628 0.2577 29.23) }", "<p style='color: red'>Text</p>"),
    "two ways to be round": (
        "<p>Text</p>",
        "p { background: pink; border-radius: 999px }",
        "<p style='background: pink; border-radius: 40px'>Text</p>",
    ),
    "generated content": (
        "<p>Text</p>",
        "p::before { content: 'New '; color: teal }"
        "p::after { content: ''; display: block; height: 9px; background: red }",
        "<p><span style='color: teal'>New</span> Text"
        "<span style='display: block; height: 9px; background: red'></span>",
    ),
    "text for screen readers": (
        "<p>Text</p><span>Skip to the end</span>",
        "span { position: absolute; width: 1px; height: 1px; overflow: hidden }",
        "<p>Text</p>",
    ),
    "a drawn field": (
        "<input placeholder='Your name'>",
        "input { display: block; box-sizing: border-box; width: 200px; height: 40px; padding: 0 8px; font: inherit;"
        "border: 1px solid gray } ::placeholder { color: teal }",
        "<div style='box-sizing: border-box; width: 200px; height: 40px; padding: 8px; border: 1px solid gray;"
        "line-height: 22px; color: teal'>Your name</div>",
    ),
    "a shadow tree": (
        "<div><template shadowrootmode='open'><h2>Title</h2><p><slot></slot></p></template>Text</div>",
        "",
        "<h2>Title</h2><p>Text</p>",
    ),
    "kept spaces": ("<pre>  one\n  two  </pre>", "", "<pre>  one\n  two</pre>"),
}


@pytest.mark.parametrize("case", SAME)
async def test_the_same_look_scores_100(compare, case):
    look = await compare(*SAME[case])
    assert ([str(finding) for finding in look.findings], look.score) == ([], 100)


async def test_a_box_that_lost_its_paint_is_still_paired(compare):
    design = "<p style='padding: 8px; background: #ffeecc'>Text</p>"
    [finding] = (await compare("<p>Text</p>", "\np { padding: 8px }", design)).findings
    assert str(finding) == 'p "Text": background-color is transparent, want #ffeecc (style.css:2)'


async def test_paint_that_the_design_lacks_is_a_finding(compare):
    [finding] = (await compare("<p>Text</p>", "p { background: #ffeecc }", "<p>Text</p>")).findings
    assert str(finding) == 'p "Text": background-color is #ffeecc, want transparent (style.css:1)'


async def test_the_design_of_another_screen_scores_low_with_a_warning(compare, notes):
    look = await compare("<h1>Your basket</h1><p>It is empty.</p>", "", "<h1>Sign in</h1><p>Welcome back.</p>")
    assert look.score < 10
    assert notes == [
        "Only 0% of the design's text was recognised on 'w800'. Check its route, its design and its fonts."
    ]


async def test_each_target_takes_the_design_that_was_drawn_for_it(make_bakery, measure, notes):
    targets = [{key: value for key, value in target.items() if key != "design_ref"} for target in CONFIG["targets"]]
    project = await make_bakery(targets=[*targets, {"name": "tablet", "viewport_width": 800}])
    look = await measure(project, [f"{name}.html" for name in reversed(WIDTHS)])
    assert [sight.score for sight in look.observations] == [100, 100, None]
    assert notes == ["Target 'tablet' was not measured: no design is drawn for its width of 800 px."]


async def test_a_design_of_an_unknown_kind_gets_no_score(make_site, measure, notes):
    look = await measure(make_site({"index.html": HTML, "style.css": "", "home.fig": b"fig"}), ["home.fig"])
    assert look.score is None
    assert notes == ["The design 'home.fig' was not measured. Export it as HTML, PNG, JPEG, WebP or SVG."]


async def test_an_empty_design_is_an_error(compare):
    with pytest.raises(TrueupError, match="shows nothing"):
        await compare("<p>Text</p>", "", "")
