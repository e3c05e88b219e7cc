"""A small site with most kinds of layout in it, and flat designs of it at two widths."""

import random
from pathlib import Path

from trueup_web.internal import load_script

SITE = Path(__file__).with_name("bakery_site")
HTML = (SITE / "index.html").read_text()
CSS = (SITE / "style.css").read_text()
WIDTHS = {"wide": 1100, "narrow": 400}
CONFIG = {
    "targets": [
        {"name": name, "viewport_width": width, "full_page": True, "design_ref": f"{name}.html"}
        for name, width in WIDTHS.items()
    ]
}
_designs = {}


def spoiled(*changes, css=CSS):
    for old, new in changes:
        assert css.count(old) == 1, old
        css = css.replace(old, new)
    return css


def line_of(text, css=CSS):
    assert css.count(text) == 1, text
    return css[: css.index(text)].count("\n") + 1


async def designs(make_site, served):
    """One word a layer, in no order; a border is a thin box; capitals are typed as capitals."""
    if not _designs:
        blanks = {f"{name}.html": "" for name in WIDTHS}
        async with served(make_site({"index.html": HTML, "style.css": CSS} | blanks, **CONFIG)) as (app, run):
            for target in run.targets:
                async with app.open(target) as page:
                    script = await load_script(page, SITE / "export.js")
                    drawn = await script.evaluate("script => script.layers()")
                random.Random(1).shuffle(drawn["texts"])
                body = f"<body style='margin:0;height:{drawn['height']}px;background:{drawn['ground']}'>"
                _designs[f"{target.name}.html"] = "\n".join(["<!doctype html>", body, *drawn["boxes"], *drawn["texts"]])
    return _designs
