"""Generate, with no agent and with a script that stands in for one."""

import json
import random
import re

import anyio
import pytest

from gauge.taste import edit, scores
from support import TRUEUP, git
from trueup import TrueupError
from trueup_gauge._data import baselines
from trueup_gauge._data.store import transaction
from trueup_gauge._generate import generation, variation
from trueup_gauge._generate.generation import Generation

pytestmark = pytest.mark.anyio


def variables(html):
    return dict(re.findall(r"^  --([\w-]+): (.*);$", html, re.MULTILINE))


@pytest.mark.parametrize("seed", range(3))
def test_each_page_changes_one_aspect_of_the_best_look_so_far(seed):
    dice, aspects = random.Random(seed), []
    with transaction() as db:
        for _ in range(18):
            before = variables(variation.page_of(variation.best_look(baselines.listed(db)), ""))
            page = baselines.whole(db, variation.add_next(db, "<b>$shop")["baseline"])
            changed = {name for name, value in variables(page["html"]).items() if before[name] != value}
            assert set() < changed <= variation.ASPECTS[page["aspect"]][page["choice"]]["css"].keys()
            assert set(re.findall(r"var\(--([\w-]+)", page["html"])) == before.keys()
            assert "&lt;b&gt;$shop" in page["html"]
            aspects.append(page["aspect"])
            baselines.rank(db, page["id"], scores(dice.choice([None, 2, 5, 9])))
    assert [set(aspects[start : start + 6]) for start in (0, 6, 12)] == [set(variation.ASPECTS)] * 3


def test_what_is_liked_is_kept_and_what_is_unranked_is_asked_again():
    with transaction() as db:
        ids = [variation.add_next(db, "")["baseline"] for _ in range(6)]
        for id in ids[:3] + ids[4:]:
            baselines.rank(db, id, scores(9 if id == ids[0] else 3))
        page = baselines.whole(db, variation.add_next(db, "")["baseline"])
    assert (page["title"], variables(page["html"])["page"]) == ("Radius: round", "#f7f2ea")


async def generate(gauge, folder="", worker="command", model=""):
    return await (await Generation.begin(gauge.call, str(folder), worker, model)).run()


async def test_a_confined_agent_hands_in_a_page(gauge, make_site):
    await gauge.ranked("Use a serif.", scores(9), "<p>Liked")
    script = """grep -q 'Use a serif' && ! touch "$(cat reference/where.css)/../mine" &&
        cat previous.html reference/look.css >baseline.html &&
        printf '\\357\\273\\277Round it, %s.\\r\\n' $TRUEUP_MODEL >change_summary.txt"""
    site = make_site({"app/look.css": " a {}", "app/trueup.yaml": f"agent:\n  cmd: |\n        {script}"})
    (site / "app/where.css").write_text(str(site / "app"))
    ended = await generate(gauge, site / "app", model="m1")
    assert ended["state"] == "done", ended
    page = edit(baselines.whole, ended["baseline"])
    assert (page["html"], page["directive"], page["origin"]) == ("<p>Liked a {}", "Round it, m1.", "agent")
    assert git(site, "status", "--porcelain") == "?? app/where.css\n"


def set_agent(gauge, cmd):
    (gauge.project / "trueup.yaml").write_text(json.dumps({"agent": {"cmd": cmd}}))


@pytest.mark.parametrize(
    ("cmd", "words"),
    [
        ("true", "No page was handed in. The worker 'command' ended with no baseline.html."),
        ("echo Out of credit; exit 3", "Out of credit"),
        ("echo '<p>' >baseline.html; touch change_summary.txt", "The change summary is empty"),
        (f"""{TRUEUP} call ui_gauge_submit_baseline --args '{{"html": "<p>", "change_summary": "A"}}'""", "a page."),
    ],
    ids=["silent", "failed", "no summary", "by the tool"],
)
async def test_how_a_run_ended_is_said(gauge, cmd, words):
    set_agent(gauge, cmd)
    await generate(gauge, gauge.project)
    ended = edit(generation.status)
    assert words in ended["message"]
    assert (ended["state"], len(edit(baselines.listed))) == (("done", 1) if "call" in cmd else ("failed", 0))


async def test_one_runs_at_a_time_and_one_that_is_stopped_or_lost_says_so(gauge):
    set_agent(gauge, "sleep 600")
    running = await Generation.begin(gauge.call, str(gauge.project), "command", "")
    async with anyio.create_task_group() as group:
        group.start_soon(running.run)
        with pytest.raises(TrueupError, match="already"):
            await generate(gauge, worker="builtin")
        assert edit(generation.status)["state"] == "running"
        running.scope.cancel()
    assert "was stopped" in edit(generation.status)["message"]
    (await Generation.begin(gauge.call, "", "builtin", ""))._lock.release()  # as when its process is killed
    assert "was stopped" in edit(generation.status)["message"]
    assert (await generate(gauge, worker="builtin"))["state"] == "done"
