"""A round that changes what the page does is dropped, whatever it does for the looks."""

import re

import pytest

from trueup import Worker
from trueup._plugins.registry import Plugins
from trueup._plugins.tools import Call
from trueup_implement._loop import Loop
from trueup_implement._result import Result
from trueup_implement._session import prepare, session

PAGE = """<!doctype html><link rel="stylesheet" href="style.css"><img src="was-missing.png" alt="">
<h1>Shop</h1><a href="/basket">Basket</a><button>Pay</button><label><input type="checkbox">Gift</label>
<script>
addEventListener("load", () => { if (getComputedStyle(document.body).zIndex === "7") throw new Error("Layer 7") });
throw new Error(`Was broken at ${Date.now()}`);
</script>
"""
ROUNDS = {
    "button { display: none }": "lost 1 of its controls: button",
    "a { pointer-events: none }": "lost 1 of its controls: link to /basket",
    "label { position: absolute; left: -999px }": "lost 1 of its controls: checkbox field",
    "h1 { background: url(nowhere.png) }": "has a new fault: the request for localhost/nowhere.png failed",
    "body { z-index: 7 }": 'has a new fault: the page threw "Layer N"',
    "h1 { color: teal } input { opacity: 0 }": None,
}


@pytest.mark.anyio
@pytest.mark.usefixtures("_shared_driver")
async def test_only_the_round_that_does_no_harm_is_kept(make_site):
    project, edits, result = make_site({"index.html": PAGE, "style.css": ""}), iter(ROUNDS), Result(run_id="run")

    async def work(brief):
        (brief.run.folder / "style.css").write_text(next(edits))

    call = Call(Plugins(), print)
    planned = await prepare(call, result, project, [], None, may_write=False)
    async with session(call, result, planned, a11y=True) as opened:
        opened.apply = True
        await Loop(rounds=opened.rounds, task="", max_rounds=9, threshold=90).run([Worker(name="w", work=work)])
    assert (project / "style.css").read_text() == list(ROUNDS)[-1]
    assert [re.sub(r"(;.*|\.)$", "", warning) for warning in result.warnings if warning.startswith("Round")] == [
        f"Round {number} made things worse, and was dropped: target 'w800' {harm}"
        for number, harm in enumerate(ROUNDS.values(), 1)
        if harm
    ]
