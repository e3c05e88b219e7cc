"""What scripts and tests rely on is logic, and so are numbers in text."""

from pathlib import Path

import pytest

PAGE = """<h1 class="title">Shop</h1>
<p>Pro plan: <span id="plan">Monthly</span>, <b class="price">$49.00</b></p>
<nav class="menu is-open"><button class="add-to-cart big">Add to cart</button></nav>
"""


@pytest.mark.parametrize(
    ("path", "code"),
    [
        ("cart.js", 'document.querySelectorAll(".add-to-cart").forEach(bind);'),
        ("cart.js", "const BUTTON = 'nav > button.big.add-to-cart:not([disabled])';"),
        ("cart.ts", "event.target.closest<HTMLElement>(`.add-to-cart[data-id='${id}']`)"),
        ("cart.js", "document.getElementsByClassName('add-to-cart')[0].onclick = add;"),
        ("cart.js", "$(document).on('click', '.add-to-cart', add);"),
        ("other.html", '<a data-bs-target=".add-to-cart">Go</a>'),
        ("e2e/cart.spec.ts", "await page.locator('.add-to-cart').click();"),
        ("tests/test_cart.py", 'driver.find_element(By.CLASS_NAME, "add-to-cart")'),
    ],
)
def test_a_class_that_is_selected_stays_on_its_element(in_project, path, code):
    for after in (PAGE.replace("add-to-cart", "primary"), PAGE.replace('"title"', '"title add-to-cart"')):
        verdict = in_project("index.html", PAGE, after, {path: code})
        assert verdict.action == "escalate"
        assert f"the class 'add-to-cart' that {path} uses" in verdict.reason
    assert (
        in_project(
            "index.html", PAGE, PAGE.replace("title", "lead").replace('cart big"', 'cart big wide"'), {path: code}
        ).action
        == "allow"
    )


@pytest.mark.parametrize(
    ("path", "code"),
    [
        ("A.jsx", 'export const A = ({ on }) => <b className={cn("add-to-cart", on && "big")}>Add</b>;'),
        ("A.jsx", 'const look = cva("add-to-cart big");\nexport const A = () => <b className={look()}>Add</b>;'),
        ("A.jsx", 'const rowClass = "add-to-cart big";\nexport const A = () => <b className={rowClass}>Add</b>;'),
        ("A.vue", """<template><b :class="{ 'add-to-cart': on }">Add</b></template>"""),
        ("A.svelte", "<b class:add-to-cart={on}>Add</b>"),
    ],
)
def test_a_selected_class_is_seen_however_it_is_written(in_project, path, code):
    files = {"cart.js": 'document.querySelector(".add-to-cart")'}
    assert in_project(path, code, code.replace("add-to-cart", "primary"), files).action == "escalate"


def test_a_class_of_state_stays_on_what_a_script_finds_and_in_the_stylesheet(in_project):
    files = {"menu.js": "document.querySelector('.menu').classList.toggle('is-open')"}
    assert in_project("index.html", PAGE, PAGE.replace(" is-open", ""), files).action == "escalate"
    css = ".menu.is-open { top: 0 }"
    assert "menu.js sets" in in_project("a.css", css, css.replace("is-open", "open"), files).reason
    assert in_project("a.css", css, css.replace("0", "4px"), files).action == "allow"


@pytest.mark.parametrize(
    ("files", "old", "new", "reason"),
    [
        ({}, "$49.00", "$9.99", "the number $49.00"),
        ({}, "$49.00", "€49.00", "the number $49.00"),
        ({}, "$49.00", "", "the number $49.00"),
        ({"a.js": 'send(document.getElementById("plan").textContent)'}, "Monthly", "Yearly", "a.js reads"),
        ({"a.js": 'const plan = $("#plan");\nsend(plan.text())'}, "Monthly", "Yearly", "a.js reads"),
        ({"a.test.js": "getByRole('button', { name: /add to cart/i })"}, "Add to cart", "Buy", "a.test.js looks for"),
    ],
)
def test_numbers_and_text_that_code_reads_stay(in_project, files, old, new, reason):
    verdict = in_project("index.html", PAGE, PAGE.replace(old, new).replace("title", "lead"), files)
    assert (verdict.action, verdict.keep) == ("escalate", PAGE.replace("title", "lead").encode())
    assert reason in verdict.reason


@pytest.mark.parametrize(("old", "new"), [("Shop", "Store 24"), ("$49.00", "<sup>$</sup>49<small>.00</small>")])
def test_other_text_may_change(in_project, old, new):
    files = {"a.js": 'document.querySelector(".title").textContent = name;\nsend($("#plan").text())'}
    assert in_project("index.html", PAGE, PAGE.replace(old, new), files).action == "allow"


CARD = """import React from "react";
type Props = { title: string; note?: string; children: React.ReactNode };
export default function Card({ title, note, className, children }: Props) {
  return (
    <section className={cn("card", className)}>
      <h2>{title}</h2>
      {note && <p>{note}</p>}
      {children}
    </section>
  );
}
"""
INLINE = """export function Page({ user, pay }) {
  return <div><h2>{user.name}</h2><p>$49 a month</p><button onClick={pay}>Pay</button></div>;
}
"""
EXTRACTED = """import Card from "./Card";
export function Page({ user, pay }) {
  return <Card title={user.name} note="$49 a month"><button onClick={pay}>Pay</button></Card>;
}
"""


def test_markup_may_move_into_a_new_component_that_only_renders_it(in_project):
    assert in_project("Card.tsx", None, CARD, {}).action == "allow"
    assert in_project("Page.tsx", INLINE, EXTRACTED, {}, {"Card.tsx": CARD}).action == "allow"
    local = CARD.partition("\n")[2].replace("export default ", "") + EXTRACTED.partition("\n")[2]
    assert in_project("Page.tsx", INLINE, local, {}).action == "allow"


@pytest.mark.parametrize(
    ("old", "new"),
    [
        ("      {children}\n", ""),
        ("{children}\n", "{children}{children}\n"),
        ("{title}<", "{title.trim()}<"),
        ("<section ", "<section onClick={track} "),
        ("  return (", "  useEffect(track);\n  return ("),
        ("{children}\n", "{note && children}\n"),
        ("className)", "track())"),
        ("className)", "delete children.props)"),
    ],
)
def test_a_component_cannot_hide_logic(in_project, old, new):
    assert in_project("Page.tsx", INLINE, EXTRACTED, {}, {"Card.tsx": CARD.replace(old, new)}).action == "escalate"
    assert in_project("Card.tsx", CARD, CARD.replace(old, new), {}).action == "escalate"


@pytest.mark.anyio
async def test_every_change_of_words_is_listed_and_the_config_may_allow_numbers(make_site, ui_implement):
    command = "sed -i.bak 's/49/9/; s/Shop/Store/' index.html; rm index.html.bak"
    config = {"allow": ["*.html"], "agent": {"cmd": command}, "guard": {"allow_text_changes": True}}
    result = await ui_implement(make_site({"index.html": PAGE}, **config), worker="command", max_iters=1)
    assert result["text_changes"] == [
        {"source": "index.html:1", "was": "Shop", "now": "Store"},
        {"source": "index.html:2", "was": "$49.00", "now": "$9.00"},
    ]
    assert "$49.00" in Path(result["report"]).read_text().partition('id="text"')[2].partition("</section>")[0]
