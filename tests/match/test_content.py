"""A design's sample content costs nothing, and its style is still compared."""

import pytest

pytestmark = pytest.mark.anyio

CSS = """body { margin: 24px; font: 16px/24px sans-serif }
li { display: flex; justify-content: space-between; padding: 8px; border-bottom: 1px solid #ccc }
.sum { color: #0f766e }
"""


def page(rows):
    items = "".join(f"<li><span>{name}</span><b class=sum>{amount}</b></li>" for name, amount in rows)
    return f"<h1>Invoices of this month</h1><ul>{items}</ul><footer>Prices include the tax</footer>"


LIVE = [("Harbour Bakery", "1,204.50"), ("Olive Press", "89.00"), ("North Quay Fish", "310.20"), ("Mill", "7.15")]
SAMPLE = [("Customer name", "0.00")] * 6


@pytest.mark.parametrize("count", [2, 4, 6])
async def test_other_words_and_other_numbers_of_rows_are_listed_apart(compare, notes, count):
    look = await compare(page(LIVE), CSS, f"<style>{CSS}</style>{page(SAMPLE[:count])}")
    assert (look.score, look.findings, look.compared, notes) == (100, (), 1, [])
    listed = [(each.property, each.is_, each.want) for each in look.content]
    assert ("words", '"Harbour Bakery"', '"Customer name"') in listed
    assert [each for each in listed if each[0] == "rows"] == [("rows", "4 rows", f"{count} rows")] * (count != 4)


async def test_the_style_of_a_sample_is_compared(compare):
    css = CSS.replace("#0f766e", "#b91c1c").replace("padding: 8px", "padding: 16px")
    look = await compare(page(LIVE), css, f"<style>{CSS}</style>{page(SAMPLE[:3])}")
    assert {(finding.property, finding.want, finding.source) for finding in look.findings} == {
        ("color", "#0f766e", "style.css:3"),
        ("padding", "8px", "style.css:2"),
    }


async def test_a_repair_leaves_the_apps_own_words(make_site, ui_implement):
    html = f'<!doctype html><link rel="stylesheet" href="style.css">{page(LIVE)}'
    files = {
        "index.html": html,
        "style.css": CSS.replace("#0f766e", "#b91c1c").replace("padding: 8px", "padding: 16px"),
        "design.html": f"<!doctype html><style>{CSS}</style>{page(SAMPLE[:3])}",
    }
    project = make_site(files, allow=["style.css", "index.html"])
    result = await ui_implement(project, design_refs=["design.html"])
    assert ((project / "style.css").read_text(), (project / "index.html").read_text()) == (CSS, html)
    assert (result["match_score"], result["compared"], result["findings"]) == (100, 1, [])
    assert result["content"][0]["want"] == '"Customer name"'


async def test_what_the_app_lacks_was_not_compared(compare):
    aside = "<aside style='height: 200px; background: #fde68a'>Pay within thirty days</aside>"
    look = await compare(page(LIVE), CSS, f"<style>{CSS}</style>{page(LIVE)}{aside}")
    assert 0.5 < look.compared < 0.9
    assert look.score < 89 * look.compared


BUTTON = "<h1>Night market</h1><p>Stalls open when the lamps are lit.</p><button>%s</button>"
FILLED = BUTTON % "" + "<script>document.querySelector('button').textContent = %s</script>"


@pytest.mark.parametrize(
    ("html", "is_data"),
    [(BUTTON % "Hire a stall", False), (FILLED % "'Hire a stall'", True), (FILLED % "String(window.label)", False)],
)
async def test_only_data_may_have_other_words(compare, html, is_data):
    look = await compare(html, CSS, f"<style>{CSS}</style>{BUTTON % 'Book a stall'}")
    [found] = look.content if is_data else look.findings
    assert (found.property, found.want, look.score == 100) == ("words", '"Book a stall"', is_data)


async def test_another_icon_and_broken_images_are_findings(compare):
    icon = '<p>Breakfast is included</p><svg width="20" height="20" fill="none" stroke="black"><path d="%s"/></svg>'
    image = "<img src='%s' width=120 height=80 alt=''>"
    photo = "data:image/svg+xml,<svg xmlns=%22http://www.w3.org/2000/svg%22><circle r=%2270%22/></svg>"
    design = f"<style>{CSS}</style>{icon % 'M3 10l4 4 10-9'}{3 * (image % photo)}"
    look = await compare(icon % "M4 4l12 12M16 4 4 16" + 3 * (image % "gone.png"), CSS, design)
    assert {(found.element, found.is_, found.count) for found in look.findings} == {
        ("img", "not loaded", 3),
        ("svg", "this image", 1),
    }
    assert look.score < 90


async def test_a_failed_request_is_one_finding_and_a_persons_to_settle(compare):
    waiting = "<h1>Invoices of this month</h1><ul>%s</ul><footer>Prices include the tax</footer>"
    html = waiting % (3 * "<li style='height: 24px; background: #ddd'></li>")
    html += "<script>fetch('/invoices', { method: 'POST' })</script>"  # only the design tells that this was for data
    look = await compare(html, CSS, f"<style>{CSS}</style>{page(LIVE[:3])}")
    assert [(found.element, found.is_) for found in look.for_person] == [
        ("request for /invoices", "failing (HTTP 501)")
    ]
    assert (look.findings, look.content, look.score < 90) == ((), (), True)


async def test_a_stock_name_in_the_design_is_a_sample_of_the_name_in_the_markup(make_site, ui_review):
    html = "<!doctype html><h1>Team</h1><p>Priya Raman</p>"
    files = {"index.html": html, "design.html": html.replace("Priya Raman", "Jane Doe")}
    targets = [{"viewport_width": 800, "design_ref": "design.html"}]
    result = await ui_review(make_site(files, targets=targets), a11y=False)
    assert (result["match_score"], [sample["want"] for sample in result["content"]]) == (100, ['"Jane Doe"'])
