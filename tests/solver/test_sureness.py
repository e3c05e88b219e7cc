"""What the solver leaves alone, and the reason that it gives."""

import pytest

from solver.by_hand import SIZES

pytestmark = pytest.mark.anyio


def orders(*rows):
    cells = "".join(
        f"<tr><td>{name}</td><td>{total}</td><td><span class='badge {look}'>{status}</span></td></tr>"
        for name, total, status, look in rows
    )
    return f"<h1>Orders</h1><p>The latest of your shop.</p><table><tr><th>Who<th>Total<th>Status</tr>{cells}</table>"


SAMPLES = orders(*((name, "$10.00", "Paid", "good") for name in ("Jane Doe", "John Doe", "Jo Bloggs")))
BADGES = (
    ".good {\n  color: #166534;\n  background: #dcfce7;\n}\n\n.bad {\n  color: #991b1b;\n  background: #fee2e2;\n}\n"
)


@pytest.mark.parametrize("others", [("Paid", "good"), ("Failed", "bad")])
async def test_a_sample_status_does_not_recolour_another(repair, others):
    live = orders(("Ada Okoro", "$48.20", *others), ("Li Wei", "$12.99", "Failed", "bad"), ("Tom Berg", "$7", *others))
    result, written = await repair(live, BADGES, BADGES, SAMPLES)
    assert (written, result["findings"]) == (BADGES, [])


async def test_an_empty_state_is_not_restyled_as_a_row(repair):
    css = BADGES + "\n.empty {\n  padding: 40px;\n  color: #6b7280;\n  font-style: italic;\n}\n"
    empty = orders().replace("</table>", "<tr><td class=empty colspan=3>Nobody has ordered</td></tr></table>")
    _, written = await repair(empty, css, css, SAMPLES)
    assert written == css


async def test_a_meter_keeps_showing_its_data_and_its_paint_is_repaired(repair):
    body = "<h1>Storage</h1><div class=track><div class=bar style='width: {}%'></div></div><p>Upgrade for room.</p>"
    css = ".track {\n  width: 300px;\n  background: #e5e7eb;\n}\n\n.bar {\n  height: 16px;\n  background: #2563eb;\n}\n"
    result, written = await repair(body.format(90), css.replace("#2563eb", "#be123c"), css, body.format(40))
    assert (written, result["files_changed"], result["match_score"]) == (css, ["style.css"], 100)


async def test_a_design_at_rest_leaves_the_field_that_has_the_focus_alone(repair):
    body = "<h1>Sign in</h1><input name=email{}><input name=team>"
    css = "input {\n  border: 1px solid #9ca3af;\n  outline: none;\n}\n\ninput:focus {\n  border-color: #2563eb;\n}\n"
    result, written = await repair(body.format(" autofocus"), css, css, body.format(""))
    assert written == css
    assert {finding["reason"] for finding in result["findings"]} == {
        "The page is in another state there than its design shows."
    }


async def test_the_design_of_another_page_of_the_site_is_not_followed(repair):
    site = "<nav><a href=/>Acme</a> <a href=/docs>Docs</a></nav><main>{}</main><footer>Made in Leeds by Acme.</footer>"
    home, prices = (f"<h1>{title}</h1><p>{text}</p>" for title, text in (("Ship it", "Daily."), ("Prices", "Monthly.")))
    css = "main {\n  padding: 96px;\n}\n"
    result, written = await repair(site.format(home), css, "main { padding: 32px }", site.format(prices))
    assert written == css
    assert {finding["reason"] for finding in result["findings"]} == {"The design seems to be of another page."}


SCALE = "".join(f".{kind}-{n} {{\n  {name}: {n * 8}px;\n}}\n\n" for kind, name in (
    ("mb", "margin-bottom"), ("mt", "margin-top"), ("pt", "padding-top")
) for n in range(1, 5))  # fmt: skip
SPACED = "<div class=mb-2>Night train</div><div>Leaves at nine</div>"


async def test_a_utility_is_never_redefined(repair):
    _, written = await repair(SPACED, SCALE, ".mb-2 { margin-bottom: 40px }")
    assert written.replace("\n", "").count(".mb-2 {  margin-bottom: 16px;}") == 1


@pytest.mark.parametrize("wrong", ["  margin-bottom: 50px;\n", ""])
async def test_a_utility_that_has_drifted_gets_the_value_of_its_step(repair, wrong):
    _, written = await repair(SPACED, SCALE.replace("  margin-bottom: 16px;\n", wrong), SCALE)
    assert written == SCALE


async def test_a_utility_that_has_drifted_gets_the_weight_that_its_name_states(repair):
    css = ".fw-bold {\n  font-weight: 700 !important;\n}\n"
    _, written = await repair(
        "<div class=fw-bold>Night train</div><p>Leaves at nine</p>", css.replace("700", "300"), css
    )
    assert written == css


async def test_no_length_stands_in_for_a_size_of_type_that_may_not_be_edited(repair):
    files, css = {"vendor/kit.css": ".lead { font-size: 24px !important }"}, "p {\n  margin: 16px 0;\n}\n"
    body = "<div>Night train</div><p class=lead>Leaves at nine</p><div>From the north</div>"
    _, written = await repair(f"<link rel=stylesheet href=vendor/kit.css>{body}", css, css, body, files)
    assert written == css


async def test_the_current_link_does_not_take_the_others_colour_for_being_nearer(repair):
    body = "<nav class=bar><a class=link>Home</a> <a class=link>About</a> <a class='link on'>Blog</a></nav>"
    css = ".link {\n  color: #707070;\n}\n\n.on {\n  color: #808080;\n}\n\n.bar .link {\n  padding: 8px;\n}\n"
    files = {"vendor/kit.css": "a.on { color: #fde047 }"}
    drifted = css.replace("#707070", "#3a87a3")
    _, written = await repair(f"<link rel=stylesheet href=vendor/kit.css>{body}", drifted, css, body, files)
    assert written == css


async def test_a_size_that_was_deleted_comes_back_though_the_body_has_a_variable_for_its_own(repair):
    css = ":root {\n  --size: 16px;\n}\n\nbody {\n  font-size: var(--size);\n}\n\nh2 {\n  font-size: 24.6px;\n}\n"
    body = "<h2>Night train to the north</h2><h2>Day train to the south</h2><p>Leaves at nine</p>"
    _, written = await repair(body, css.replace("  font-size: 24.6px;\n", ""), css)
    assert written == css


async def test_a_text_may_touch_the_edge_of_its_card_where_the_design_has_it_so(repair):
    css = (
        ".card {\n  width: 200px;\n  height: 160px;\n  padding: 24px;\n  background: #eef;\n  box-shadow: 0 0 4px;\n}\n"
    )
    _, written = await repair("<div class=card>Night train</div><p>Leaves at nine</p>", css, css.replace("24px", "4px"))
    assert written == css.replace("24px", "4px")


async def test_a_card_that_the_design_has_at_the_left_is_not_centred_for_the_sake_of_a_phone(repair):
    css = ".card {\n  width: 280px;\n  height: 160px;\n  padding: 20px;\n  background: #eef;\n}\n"
    _, written = await repair("<div class=card>Night train</div><p>Leaves at nine</p>", css, css.replace("20px", "4px"))
    assert "auto" not in written


async def test_a_librarys_class_is_neither_edited_nor_defined_again(repair):
    files = {"vendor/kit.css": ".btn { padding: 4px; background: #eef }"}
    body = "<link rel=stylesheet href=vendor/kit.css><div class=btn>Book</div>"
    result, _ = await repair(body, "", ".btn { padding: 16px; background: #eef }", "<div class=btn>Book</div>", files)
    assert result["diff"] == ""
    assert result["findings"][0]["reason"] == "vendor/kit.css is a library's."


async def test_a_shade_that_nobody_would_notice_is_no_reason_to_give_up_a_variable(repair):
    css = ":root {\n  --ink: #334155;\n}\n\nh1 {\n  color: var(--ink);\n}\n\np {\n  color: var(--ink);\n}\n"
    _, written = await repair("<h1>Night train</h1><p>One</p><p>Two</p><p>Six</p>", css, css + "h1 { color: #38465a }")
    assert written == css


CARDS = "".join(f"<div class=card>{name}</div>" for name in ("Seat", "Couchette", "Sleeper", "Suite"))
CARD = ".card {\n  padding: 16px;\n  background: #eef;\n}\n"


@pytest.mark.parametrize(
    ("designed", "lines"),
    [
        ("display: flex; gap: 24px", {"display: flex", "gap: 24px"}),
        ("display: grid; grid-template-columns: 1fr 1fr; gap: 24px", {"display: grid", "gap: 24px"}),
    ],
)
async def test_a_stack_becomes_the_row_or_the_grid_that_the_design_has(repair, designed, lines):
    css = f".cards {{\n  padding: 8px;\n}}\n\n{CARD}"
    placed = f"<div class=outer><div class=inner>{CARDS}</div></div>"
    result, written = await repair(
        f"<div class=cards>{CARDS}</div>", css, f"{CARD}.outer {{ padding: 8px }} .inner {{ {designed} }}", placed
    )
    assert {f"  {line};" for line in lines} <= set(written.splitlines())
    assert (result["match_score"], written.endswith(CARD)) == (100, True)


async def test_a_section_that_cannot_be_brought_to_match_is_left_and_the_others_are_repaired(repair):
    def section(name, inner=lambda rows: "".join(rows)):
        return f"<section class={name}>{inner([f'<p>{name} number {n}</p>' for n in range(16)])}</section>"

    def in_pairs(rows):
        return "".join(f"<div class=pair>{rows[n]}<div>{rows[n + 1]}</div></div>" for n in range(0, 16, 2))

    css = "p {\n  margin: 0;\n}\n\n.fares {\n  padding: 8px;\n}\n\n.stops {\n  padding: 9px;\n}\n"
    designed = (
        css.replace("8px", "32px").replace("9px", "48px") + ".pair { display: flex; flex-direction: row-reverse }"
    )
    result, written = await repair(
        section("fares") + section("stops"),
        css,
        designed,
        section("fares") + section("stops", in_pairs),
        targets=SIZES[:1],
    )
    assert (".fares {\n  padding: 32px" in written, written.endswith(".stops {\n  padding: 9px;\n}\n")) == (True, True)
    assert all("markup" in finding["reason"] for finding in result["findings"])
    assert "trueup implement --worker claude" in result["summary"]


async def test_type_that_would_break_a_label_is_not_kept_in_a_section_that_is_left(repair):
    rows = [f"<p>Stop number {n}</p>" for n in range(16)]
    pairs = "".join(f"<div class=pair>{rows[n]}<div>{rows[n + 1]}</div></div>" for n in range(0, 16, 2))
    body = "<section><h2>Stops on the way</h2>{}</section>"
    css = "section {\n  width: 200px;\n}\n\nh2 {\n  font-size: 18px;\n}\n"
    designed = (
        css.replace("200px", "600px").replace("18px", "40px") + ".pair { display: flex; flex-direction: row-reverse }"
    )
    _, written = await repair(body.format("".join(rows)), css, designed, body.format(pairs), targets=SIZES[:1])
    assert written == css
