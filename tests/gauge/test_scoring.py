"""Bars, the prompt, verdicts and cards, and the store under them."""

import json
import os
import random
import sqlite3
import subprocess
import sys
from contextlib import closing

import pytest

from gauge.taste import IDS, edit, scores
from support import DRIFTED
from trueup import TrueupError
from trueup_gauge._data import baselines, cards, categories, store
from trueup_gauge._data.taste import taste
from trueup_gauge._tools import TOOLS

pytestmark = pytest.mark.anyio


async def test_a_bar_is_the_median_of_what_is_liked(gauge):
    assert await gauge.bars() == scores(7)
    await gauge.ranked("Bad.", scores(2))
    assert await gauge.bars() == scores(7)
    await gauge.ranked("Good.", scores(8, accessibility=5))
    await gauge.ranked("Best.", scores(9, color=10))
    assert await gauge.bars() == scores(8, color=9, accessibility=7)
    edit(categories.save, "Colour", pinned=3, id="color")
    assert await gauge.bars() == scores(8, color=3, accessibility=7)


@pytest.mark.parametrize("seed", range(3))
async def test_the_prompt_follows_every_change_of_rank(gauge, seed):
    dice = random.Random(seed)
    ids = {await gauge.ranked(f"Directive {number}.", {}): f"Directive {number}." for number in range(6)}
    totals = {}
    with store.transaction() as db:
        for _ in range(60):
            id, base = dice.choice([*ids]), dice.choice([4, 7])
            baselines.rank(db, id, ranks := scores(base, color=base + dice.randint(-1, 1)))
            totals[ids[id]] = sum(ranks.values())
            known = taste(db)
            assert set(known["follow"]) == {words for words, total in totals.items() if total >= 42}
            assert set(known["avoid"]) == {words for words, total in totals.items() if total <= 24}
            assert sorted(known["follow"], key=lambda words: -totals[words]) == known["follow"]


async def test_a_gap_has_one_card_until_it_passes(gauge, tmp_path):
    first = await gauge("score", target="/cart", scores=scores(7, color=4, spacing=6.5), notes={"color": "<b>*Pale*"})
    assert (first["verdict"], [card["category"] for card in first["cards"]]) == ("subpar", ["spacing", "color"])
    assert {card["project"] for card in first["cards"]} == {str(gauge.project)}
    assert "- [ ] /cart: Color and contrast. Scored **4** by an agent, and the bar is **7**. \\<b\\>\\*Pale\\*\n" in (
        cards.markdown(first["cards"])
    )
    (other := tmp_path / "blog").mkdir()
    await gauge("score", target="/cart", scores=scores(color=1), project_dir=str(other))
    second = await gauge("score", target=" /cart ", scores=scores(color=6), notes="Better")
    [card] = second["cards"]
    assert (card["id"], card["score"], card["notes"]) == (first["cards"][1]["id"], 6, "Better")
    assert second["closed"] == [first["cards"][0]["id"]]
    last = await gauge("score", target="/cart", scores=scores())
    assert (last["verdict"], last["cards"], last["closed"], last["measured"]) == ("pass", [], [card["id"]], None)
    assert edit(cards.listed, gauge.project) == []
    await gauge("score", target="/", scores=scores(color=2))
    history = await gauge("history", target="/cart")
    assert [evaluation["verdict"] for evaluation in history["evaluations"]] == ["pass", "subpar", "subpar", "subpar"]
    assert [trend["scores"]["color"] for trend in history["trends"]] == [[4, 6, 8], [1]]
    assert [card["score"] for card in history["cards"]] == [1]
    assert not (store.home().parent / "canvas").exists()


async def test_what_does_not_fit_is_refused_and_stores_nothing(gauge):
    refusals = {
        "no score for accessibility": {"scores": dict.fromkeys(IDS[:-1], 5)},
        "no category 'colour'. Use these ids: hierarchy": {"scores": scores(colour=5)},
        "color is 0.": {"scores": scores(color=0)},
        "color is 10.5.": {"scores": scores(color=10.5)},
        "color is nan": {"scores": scores(color=float("nan"))},
        "not of type 'number'": {"scores": scores(color=True)},
        "target is empty": {"target": " "},
        "no category 'mood'": {"notes": {"mood": "Glum"}},
        "is not a folder": {"project_dir": "nowhere"},
        "Give 'route'": {"capture": True},
    }
    for words, arguments in refusals.items():
        with pytest.raises(TrueupError, match=words):
            await gauge("score", **{"target": "cart", "scores": scores(1)} | arguments)
    pages = {"not HTML": ("page.html", "A"), "summary is empty": ("<p>", " "), "Shorten it": ("<p>" * 400_000, "A")}
    for words, (html, summary) in pages.items():
        with pytest.raises(TrueupError, match=words):
            await gauge("submit_baseline", html=html, change_summary=summary)
    with pytest.raises(TrueupError, match="no baseline 'b0'"):
        await gauge("baseline_image", id="b0")
    assert await gauge("history") == {"evaluations": [], "total": 0, "trends": [], "cards": []}
    assert (await gauge("rubric"))["baselines"] == []
    id = await gauge.ranked("A", scores(8))
    with pytest.raises(TrueupError, match="not 11"):
        edit(baselines.rank, id, scores(1, color=11))
    assert (await gauge("rubric"))["baselines"][0]["ranks"] == scores(8)


async def test_a_removed_category_stops_counting_and_can_come_back(gauge):
    await gauge.ranked("Go dark.", scores(7, color=1))
    await gauge("score", target="/", scores=scores(color=1))
    edit(categories.remove, "color")
    assert ("Go dark." in edit(taste)["follow"], edit(cards.listed)) == (True, [])
    assert [edit(categories.save, name) for name in ("Color", "color and contrast", "動き")] == [
        "color-2",
        "color",
        "動き",
    ]
    assert edit(taste)["follow"] == []
    with pytest.raises(TrueupError, match="already"):
        edit(categories.save, "typography")


WRITER = """
import sys, anyio
from trueup import Call
from trueup_gauge._tools import ui_gauge_score, ui_gauge_submit_baseline

sys.modules["trueup_canvas"] = sys.modules["starlette"] = None  # as if they were not installed

async def write(call=Call(None, print)):
    print(flush=True)
    input()
    for number in range(15):
        await ui_gauge_score(call, "/", dict.fromkeys(sys.argv[1:], 3))
        await ui_gauge_submit_baseline(call, "<p>", "A directive")

anyio.run(write)
"""


async def test_two_processes_that_write_at_once_lose_nothing(gauge):
    def write():
        pipes = {"stdin": subprocess.PIPE, "stdout": subprocess.PIPE}
        with (
            subprocess.Popen([sys.executable, "-c", WRITER, *IDS], **pipes) as one,
            subprocess.Popen([sys.executable, "-c", WRITER, *IDS], **pipes) as other,
        ):
            for each in (one, other):
                each.stdout.readline()
            for each in (one, other):
                os.write(each.stdin.fileno(), b"\n")
            return one.wait(), other.wait()

    assert write() == (0, 0)
    history = await gauge("history")
    assert (history["total"], len(history["cards"]), (await gauge("rubric"))["baseline_count"]) == (30, 6, 30)


async def test_a_later_or_damaged_database_is_left_alone(gauge):
    await gauge("rubric")
    with closing(sqlite3.connect(store.database())) as db:
        db.execute("PRAGMA user_version = 2")
    for content, words in ((store.database().read_bytes(), "later trueup"), (b"nonsense" * 100, "is damaged")):
        store.database().write_bytes(content)
        with pytest.raises(TrueupError, match=words):
            await gauge("score", target="/", scores=scores())
        assert store.database().read_bytes() == content


async def test_a_long_history_fits_a_reply(gauge):
    for number in range(12):
        await gauge("score", target=f"/{number}", scores=scores(1), notes="word " * 399)
    history = await gauge("history")
    assert len(json.dumps(history)) < 50_000
    assert len(history["cards"]) + history["left_out"]["cards"] == 72


def test_the_tools_are_small():
    assert len(json.dumps([[tool.name, tool.description, tool.schema] for tool in TOOLS])) < 2700


async def test_the_learned_prompt_reaches_an_agent(gauge, make_site, ui_implement, tmp_path):
    await gauge.ranked("Keep corners square.", scores(9))
    site = make_site(DRIFTED, agent={"cmd": f"cat >'{tmp_path}/prompt'"})
    await ui_implement(site, worker="command", max_iters=1)
    assert '\n"- Keep corners square."\n</guidance>' in (tmp_path / "prompt").read_text()
