"""One fault gives one finding, at its line, however much it pushes about."""

import pytest

from bakery import CONFIG, HTML, line_of, spoiled
from trueup_match._critic import critique

pytestmark = pytest.mark.anyio


def said(sight):
    return [(finding.property, finding.is_, finding.want, finding.source) for finding in sight.findings]


async def test_a_page_that_matches_its_flat_design_scores_100(make_bakery, measure):
    look = await measure(await make_bakery())
    assert (look.score, look.findings) == (100, ())


@pytest.mark.parametrize(
    ("right", "wrong", "finding"),
    [
        ("font-size: 1.125rem", "font-size: 1.5rem", ("font-size", "24px", "18px")),
        ("font-weight: 700", "font-weight: 400", ("font-weight", "400", "700")),
        ("text-transform: uppercase", "text-transform: none", ("text-transform", "none", "uppercase")),
        ("color: #57534e", "color: #2255cc", ("color", "#2255cc", "#57534e")),
        ("--accent: #b45309", "--accent: #0f766e", ("--accent", "#0f766e", "#b45309")),
        ("  padding: 1.25rem", "  padding: 0.5rem", ("padding", "8px", "20px")),
        ("margin-top: 3rem", "margin-top: 1rem", ("margin-top", "16px", "48px")),
        ("gap: 1.25rem", "gap: 2.5rem", ("column-gap", "40px", "20px")),
        ("max-width: 52rem", "max-width: 60rem", ("max-width", "960px", "832px")),
        ("text-align: center", "text-align: left", ("text-align", "left", "center")),
        ("flex-direction: row", "flex-direction: column", ("flex-direction", "column", "row")),
        ("border-radius: 0.75rem", "border-radius: 2px", ("border-radius", "2px", "12px")),
    ],
)
async def test_a_fault_is_found_once_at_its_line(make_bakery, measure, right, wrong, finding):
    [wide] = (await measure(await make_bakery(spoiled((right, wrong)), targets=CONFIG["targets"][:1]))).observations
    assert said(wide) == [(*finding, f"style.css:{line_of(right)}")]
    assert wide.score < 90


async def test_a_finding_names_and_places_its_element(make_bakery, measure):
    wide, narrow = (await measure(await make_bakery(spoiled(("font-size: 3rem", "font-size: 4rem"))))).observations
    [finding] = wide.findings
    assert (finding.target, finding.element) == ("wide", 'h1 "Baked before dawn"')
    left, _, width, height = finding.box
    assert left + width / 2 == pytest.approx(550, abs=1)
    assert 64 < height < 96
    assert (narrow.score, narrow.findings) == (100, ())


async def test_a_difference_that_nobody_would_notice_scores_in_the_nineties(make_bakery, measure):
    assert 90 <= (await measure(await make_bakery(spoiled(("color: #57534e", "color: #5b5752"))))).score < 100


async def test_each_further_fault_lowers_the_score(make_bakery, measure):
    faults = [("gap: 1.5rem", "gap: 3rem"), ("#fde7c7", "#bbf7d0"), ("font-size: 1.25rem", "font-size: 1rem")]
    scores = [(await measure(await make_bakery(spoiled(*faults[:count])))).score for count in (1, 2, 3)]
    assert scores[0] > scores[1] > scores[2] > 0


async def test_an_extra_text_is_a_finding_and_the_gap_across_it_is_none(make_bakery, measure):
    page = HTML.replace('<a class="button"', '<p>Closed for the holidays</p><a class="button"')
    wide, _ = (await measure(await make_bakery(files={"index.html": page.replace("Visit", "Hours")}))).observations
    assert {(finding.element, finding.is_) for finding in wide.findings if finding.property == "presence"} == {
        ('p "Closed for the holidays"', "present"),
    }
    assert [(finding.is_, finding.want) for finding in wide.findings if finding.property == "words"] == [
        ('"Hours"', '"Visit"')
    ]
    assert not [finding for finding in wide.findings if finding.property.endswith(("top", "bottom", "above"))]


async def test_small_differences_that_add_up_are_found(compare):
    rows = "".join(f"<div>Row number {number}</div>" for number in range(20))
    look = await compare(rows, "div { height: 24.5px }", f"<style>div {{ height: 24px }}</style>{rows}")
    assert [finding.property for finding in look.findings] == ["top"]


async def test_measuring_leaves_the_page_as_it_was(make_bakery, served):
    project = await make_bakery(spoiled(("gap: 1.5rem", "gap: 3rem"), ("#fde7c7", "#bbf7d0")))
    state = "[document.body.outerHTML, [...document.styleSheets[0].cssRules].map(rule => rule.cssText)]"
    async with served(project) as (app, run), app.open(run.targets[0]) as page:
        before, shot = await page.evaluate(state), await page.screenshot()
        assert len((await critique(run, app, run.targets[0], page)).findings) == 2
        assert await page.evaluate(state) == before
        assert await page.screenshot() == shot


async def test_scrolling_sideways_is_found_though_nothing_has_moved(compare):
    look = await compare("<p>Text</p>", "p { width: 900px }", "<p>Text</p>")
    assert [(finding.property, finding.is_, finding.want) for finding in look.findings] == [
        ("page width", "908px", "800px")
    ]


async def test_swapped_blocks_are_named_first(compare):
    css = "main { display: grid; grid-template-columns: 1fr 1fr } p { padding: 16px; border: 1px solid #999 }"
    body = "<main><p>{}</p><p>{}</p></main>"
    design = f"<style>{css}</style>{body.format('Recent invoices', 'Activity')}"
    look = await compare(body.format("Activity", "Recent invoices"), css, design)
    assert [str(finding) for finding in look.findings] == [
        'p "Recent invoices": order is right of p "Activity", want left of it (index.html:1)'
    ]


async def test_no_two_findings_want_other_values_of_one_variable(compare):
    body = "<h1>Night train</h1><h2>Fares</h2><p>From 49</p>"
    css = ":root { --ink: #222 }\nh1 { color: var(--ink) }\nh2 { color: var(--ink) }\np { color: var(--ink) }"
    look = await compare(
        body, css, f"<style>h1 {{ color: red }} h2 {{ color: teal }} p {{ color: blue }}</style>{body}"
    )
    assert len({finding.source for finding in look.findings}) == len(look.findings) == 3


@pytest.mark.parametrize(("side", "physical"), [("start", "right"), ("end", "left")])
async def test_on_a_right_to_left_page_a_finding_has_the_line_of_its_logical_side(compare, side, physical):
    body = "<p dir=rtl><b>שלום</b></p>"
    css = "p { width: fit-content; background: pink }\np { padding-inline-start: 8px }\np { padding-inline-end: 8px }"
    designed = css.replace(f"{side}: 8px", f"{side}: 32px")
    [finding] = (await compare(body, css, f"<meta charset=utf-8><style>{designed}</style>{body}")).findings
    assert (finding.property, finding.source) == (f"padding-{physical}", f"style.css:{2 + (side == 'end')}")


CARD = "<section><h3>Hours</h3></section><p>Open daily</p>"
BLUE = "section { background: #cde; padding: 8px } h3 { margin: 0 }"


@pytest.mark.parametrize(
    ("body", "css", "rule", "wrong", "right"),
    [
        (CARD, BLUE, "h3 { line-height: %s }", "18px", "24px"),
        ("<h1><b>Hours</b></h1><p>Open</p>", "p, h1 { margin: 0 }", "h1 { line-height: %s }", "60px", "40px"),
        ("<h1>Hours</h1><p>Open</p>", "h1 { margin: 0 0 8px }", "p { margin-top: %s }", "5px", "20px"),
        ("Hours<hr>Open", "hr { border: 0; border-top: 1px solid }", "hr { margin-bottom: %s }", "12px", "24px"),
        (f"<main>{CARD}</main>", BLUE + "main { margin: auto }", "main { max-width: %s }", "900px", "600px"),
        ("<h2 class=mid>Hours</h2><p class=mid>Open</p>", "", ".mid { text-align: %s }", "left", "center"),
    ],
)
async def test_of_the_fixes_that_would_do_the_likeliest_is_named(compare, body, css, rule, wrong, right):
    look = await compare(body, f"{css}\n{rule % wrong}", f"<style>{css}\n{rule % right}</style>{body}")
    assert [(finding.is_, finding.want, finding.source) for finding in look.findings] == [(wrong, right, "style.css:2")]


async def test_what_is_wrong_further_out_is_explained_first(compare):
    body = "<main>" + "<article><p>A level path around still water, with a gravel beach</p></article>" * 3 + "</main>"
    css = "main { display: grid; grid-template-columns: repeat(3, 1fr); gap: %s }\n"
    css += "article { padding: %s; border: 1px solid #ccc }"
    look = await compare(body, css % ("8px", "12px"), f"<style>{css % ('24px', '24px')}</style>{body}")
    found = {(finding.property, finding.is_, finding.want) for finding in look.findings}
    assert found == {("padding", "12px", "24px"), ("column-gap", "8px", "24px")}
