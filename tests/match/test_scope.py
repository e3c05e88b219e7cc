"""A mask, and one element as a target, against a design."""

import shutil

import pytest

pytestmark = pytest.mark.anyio

START = '<!doctype html><body style="margin: 0; font: 16px/24px sans-serif">'
CARD = '<div class="{}" style="width: 300px; padding: {}px; background: #eef2ff"><b>Night train</b><br>At nine</div>'


def page(news, padding=20, card="card", feed="feed"):
    return f"""{START}<h1 style="margin: 0; line-height: 60px">Timetable for the whole week</h1>
    <div class="{feed}" style="height: 90px">{news}</div>{CARD.format(card, padding)}"""


async def test_only_what_is_in_scope_is_compared(make_site, ui_review):
    files = {
        "index.html": page("<i>Delays on the coast line since this morning</i>"),
        "off.html": page("Calm", padding=8),
        "same-markup.html": page("<p style='color: red'>Snow</p>"),
        "other-markup.html": page("<p style='color: red'>Snow</p>", card="a", feed="b"),
        "component.html": f"{START}<div style='margin: 40px'>{CARD.format('a', 20)}",
    }
    cases = {
        "unmasked": {"design_ref": "other-markup.html"},
        "masked": {"design_ref": "same-markup.html", "mask": ".feed"},
        "masked by place": {"design_ref": "other-markup.html", "mask": ".feed"},
        "part of a page": {"design_ref": "other-markup.html", "element": ".card"},
        "component": {"design_ref": "component.html", "element": ".card"},
        "off": {"design_ref": "component.html", "element": ".card", "route": "/off.html"},
    }
    site = make_site(files, targets=[{"name": name, "viewport_width": 800} | case for name, case in cases.items()])
    result = await ui_review(site, a11y=False)
    assert [name for name, score in result["scores"].items() if score < 100] == ["unmasked", "off"], result["critique"]
    [fault] = [finding for finding in result["findings"] if finding["target"] == "off"]
    assert (fault["property"], fault["want"], fault["box"][:2]) == ("padding", "20px", [0, 0])

    for name, shot in zip(result["targets"], result["shots"], strict=True):
        shutil.copy(shot, site / f"{name}.png")
    pictured = [
        {"name": name, "viewport_width": 800} | cases[name] | {"design_ref": f"{name}.png"}
        for name in ("masked", "component")
    ]
    (site / "trueup.yaml").write_text(f"targets: {pictured}")
    (site / "index.html").write_text(page("Other words altogether"))
    again = await ui_review(site, a11y=False)
    assert again["match_score"] >= 99, again["critique"]
