"""`40cff8c/` was written by trueup at that commit. Later releases must open it, so never write it again.

In `shop/`, a frame was pulled from the stand-in for Figma, and a review's findings were accepted. `data/` has a second
frame, and a canvas that was marked and cleared. tests/native/test_stored.py opens the rest.
"""

import json
import shutil
from pathlib import Path

import pytest
from playwright.async_api import expect

from canvas.stage import Stage, agent_in, stop_hub
from support import commit_all, write_files

pytestmark = pytest.mark.anyio


@pytest.fixture
def stored(tmp_path, monkeypatch):
    monkeypatch.delenv("FIGMA_API_KEY", raising=False)
    for name in ("shop", "data"):
        shutil.copytree(Path(__file__).with_name("40cff8c") / name, tmp_path / name)
    commit_all(tmp_path / "shop")
    monkeypatch.setenv("TRUEUP_DATA_DIR", str(tmp_path / "data"))
    monkeypatch.setenv("TRUEUP_CACHE_DIR", str(tmp_path / "data/cache"))
    return tmp_path


async def review(cli, folder, *arguments):
    done = await cli("review", "--no-a11y", "--json", *arguments, cwd=folder)
    assert done.returncode == 0, done.stderr
    return json.loads(done.stdout)


async def test_a_pulled_frame_is_the_design_and_each_known_finding_is_accepted(stored, cli):
    result = await review(cli, stored / "shop")
    assert (result["findings"], result["problems"]) == ([], {})
    assert [entry["reason"] for entry in result["accepted"]] == ["Known before we adopted trueup"] * 3


async def test_a_frame_that_was_fetched_needs_no_token(stored, cli):
    write_files(stored, {"fares/index.html": "<p>From 39 euros</p>"})
    result = await review(
        cli, stored / "fares", "--design", "https://www.figma.com/design/AbC123xyz/Shop?node-id=1-103"
    )
    assert ("color", "#111111") in [(finding["property"], finding["want"]) for finding in result["findings"]]


async def test_each_step_of_the_canvas_is_undone(stored, browser):
    try:
        async with agent_in(stored / "shop", stored / "data") as agent, Stage.of(browser, agent) as stage:
            cards, marks = stage.page.locator(".card"), stage.page.locator(".mark[data-id]")
            await expect(cards).to_have_count(1)
            for count in (2, 3):
                await stage.page.locator("#undo").click()
                await expect(cards).to_have_count(count)
            back = await agent("read_widget", id="text-2")
            assert (back["data"], back["annotations"][0]["text"]) == ({"text": "cleared"}, "mine")
            assert (await agent("read_widget", id="metric"))["data"] == {"value": 1}
            await expect(marks).to_have_count(1)
            await stage.page.locator("#undo").click()
            await expect(marks).to_have_count(0)
    finally:
        stop_hub(stored / "data")
