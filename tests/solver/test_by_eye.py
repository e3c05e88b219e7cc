"""Pages that lack rules and breakpoints, or whose markup is not the design's."""

import re

import pytest

from solver.by_hand import HEAD, SIZES
from support import git

pytestmark = pytest.mark.anyio


async def test_an_element_with_no_rule_gets_one_and_each_edit_says_what_it_closes(repair):
    body = "<main><h1>Night train</h1><p class=fare>From 49</p><p>Leaves at nine</p></main>"
    css = "main {\n  padding: 8px;\n}\n"
    result, written = await repair(body, css, "main { padding: 24px } .fare { color: #0f766e }")
    assert written == "main {\n  padding: 24px;\n}\n\n.fare {\n  color: #0f766e;\n}\n"
    edits = {edit.pop("selector"): edit for edit in result["edits"]}
    assert edits[".fare"]["closes"] == ['[w800] p.fare "From 49": color']
    assert edits["main"].pop("closes")
    assert edits["main"] == {"source": "style.css:7", "property": "padding", "was": "8px", "now": "24px"}


async def test_designs_that_disagree_get_a_breakpoint(repair):
    body = "<div class=cards><div class=card>Seat</div><div class=card>Couchette</div></div>"
    css = (
        ".cards {\n  display: flex;\n  gap: 16px;\n}\n\n.card {\n  flex: 1;\n  padding: 16px;\n  background: #eef;\n}\n"
    )
    designed = css + "@media (max-width: 600px) { .cards { flex-direction: column } }"
    result, written = await repair(body, css, designed, targets=SIZES)
    assert written == css + "\n@media (max-width: 767px) {\n  .cards {\n    flex-direction: column;\n  }\n}\n"
    assert result["match_score"] == 100


async def test_a_column_is_centred_at_every_width_and_not_pushed_into_place(repair):
    body = "<main><h1>Night train</h1><p>Leaves at nine</p></main>"
    css = "main {\n  background: #eef;\n}\n"
    _, written = await repair(body, css, "main { max-width: 400px; margin: 0 auto; background: #eef }")
    assert written == "main {\n  background: #eef;\n  max-width: 400px;\n  margin-inline: auto;\n}\n"


async def test_a_row_that_the_markup_lacks_is_a_finding_and_no_edit(repair):
    cards = "<div class=card>Activity</div><div class=card>Recent invoices</div>"
    css = ".card {\n  padding: 16px;\n  border: 1px solid #999;\n}\n"
    designed = css + ".row { display: flex } .card { flex: 1 }"
    result, written = await repair(f"{cards}<p>Footer</p>", css, designed, f"<div class=row>{cards}</div><p>Footer</p>")
    assert written == css
    assert result["findings"][0]["property"] == "arrangement"


async def test_the_edit_that_would_harm_another_route_goes_and_the_rest_stay(repair):
    css = ".card {\n  height: 120px;\n  background: #eef;\n}\n\nh1 {\n  margin: 0;\n  color: #222;\n}\n"
    designed = css.replace("120px", "40px").replace("#222", "#0f766e").replace("margin: 0", "margin: 0; font-size: 2em")
    other = HEAD + "<div class=card>One<br>Two<br>Three<br>Four</div><div class=card>Five<br>Six</div>"
    result, written = await repair(
        "<div class=card><h1>Night train</h1></div>", css, designed, files={"list.html": other}
    )
    assert "#0f766e" in written
    assert not re.search(r"(?<!min-)height: 40px", written)
    assert (result["status"], result["warnings"]) == ("ok", [])


async def test_a_width_that_a_phone_could_not_hold_is_written_as_a_bound(repair):
    css = ".card {\n  width: 280px;\n  margin: 0 auto;\n  background: #eef;\n}\n"
    result, written = await repair("<div class=card>Night train</div>", css, css.replace("280px", "520px"))
    assert re.search(r"max-width: (100%|520px)", written)
    assert result["match_score"] == 100


async def test_the_search_sees_the_harm_at_the_start_of_a_query_that_it_adds(repair):
    css = ".pair {\n  display: grid;\n  grid-template-columns: 400px 400px;\n}\n\n.pair p {\n  background: #eef;\n}\n"
    body, laptop = "<div class=pair><p>Seat</p><p>Couchette</p></div>", [{"name": "laptop", "viewport_width": 1280}]
    result, written = await repair(body, css, css.replace("400px", "620px").replace("eef", "fde68a"), targets=laptop)
    assert ("#fde68a" in written, "620px 620px" in written, result["warnings"]) == (True, False, [])


async def test_what_made_an_edit_fluid_goes_when_that_edit_does(repair):
    """The section lacks texts, so it is left."""
    body, lacked = "<div class=bar></div><p>First stop</p>{}<p>Last stop</p>", "<h2>Brno</h2><h3>Linz</h3><h4>Graz</h4>"
    css = ".bar {\n  width: 280px;\n  height: 20px;\n  background: #eef;\n}\n"
    painted = css.replace("#eef", "#fde68a")
    _, written = await repair(body.format(""), css, painted.replace("280px", "700px"), body.format(lacked))
    assert written == painted


async def test_the_background_of_the_page_is_repaired(repair):
    _, written = await repair(
        "<p>Night market</p>", "body {\n  background: #fde68a;\n}\n", "body { background: #dbeafe }"
    )
    assert written == "body {\n  background: #dbeafe;\n}\n"


async def test_one_side_of_light_dark_is_repaired_and_the_other_kept(repair):
    css = ":root {\n  color-scheme: light dark;\n}\n\np {\n  background: light-dark(#fde68a, #172554);\n}\n"
    _, written = await repair("<p>Night market</p>", css, "p { background: #dbeafe }")
    assert written == css.replace("#fde68a", "#dbeafe")


async def test_the_thirteenth_target_gets_its_turn(make_site, ui_implement):
    """The first twelve differ in a way that no style can fix."""
    names = [f"p{number}" for number in range(12)]
    files = {f"{name}.html": f"{HEAD}<h1>Everything for the garden</h1>" for name in names} | {
        "last.html": f"{HEAD}<h1 class=last>Shop</h1>",
        "style.css": ".last {\n  padding: 8px;\n}\n",
        "design/any.html": "<!doctype html><h1>Everything for the garden</h1><p>Sale</p>",
        "design/last.html": "<!doctype html><h1 style='padding: 24px'>Shop</h1>",
    }
    targets = [
        {"name": name, "route": f"/{name}.html", "design_ref": f"design/{'last' if name == 'last' else 'any'}.html"}
        for name in (*names, "last")
    ]
    project = make_site(files, targets=[target | {"viewport_width": 320} for target in targets])
    await ui_implement(project, max_iters=1)
    assert git(project, "diff", "-U0").endswith("-  padding: 8px;\n+  padding: 24px;\n")


async def test_each_of_several_widths_that_outgrow_a_window_is_made_fluid(repair):
    body = "<header>Night train</header><main>Leaves at nine</main>"
    css = "header {\n  width: 300px;\n  background: #eef;\n}\n\nmain {\n  width: 280px;\n  background: #fee;\n}\n"
    _, written = await repair(body, css, css.replace("300px", "700px").replace("280px", "640px"))
    assert ("700px" in written, "640px" in written, "@media" in written) == (True, True, False)


async def test_a_rule_that_the_design_lacks_moves_with_its_holder(repair):
    parts = [f"<section><h1>Train {number}</h1><p>Leaves at nine</p></section>" for number in range(4)]
    css = "body {\n  padding-left: 150px;\n}\n\nsection {\n  margin-top: 0;\n}\n\nhr {\n  margin: 0;\n}\n"
    flat = re.sub("</?section>", "", "".join(parts))
    _, written = await repair("<hr>".join(parts), css, "h1, p { padding-left: 250px }", flat)
    assert "padding-left: 250px" in written


async def test_text_may_not_outgrow_the_height_of_a_small_phone(repair):
    body = "<header><h1>Night train</h1></header><main>Leaves at nine</main>"
    css = "header {\n  height: 100vh;\n  background: #eef;\n}\n\nh1 {\n  margin: 0;\n  padding-top: 500px;\n}\n"
    _, written = await repair(body, css, css.replace("500px", "640px"))
    assert "640px" not in written.partition("@media")[0] or "min-height" in written
