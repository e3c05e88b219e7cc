"""`v1/` was written by the first release, at commit 629dd3f. Later releases must open it, so never write it again.

The app was approved with a teal heading, reviewed in two shards with a crimson one, and then repaired.
"""

import json
import re
import shutil
from pathlib import Path

import pytest

from canvas.stage import Stage, agent_in, stop_hub
from support import commit_all, git, write_files
from trueup_canvas._home import canvas_of
from trueup_journeys._store.ownership import store_of
from trueup_journeys._store.store import Store

pytestmark = pytest.mark.anyio


@pytest.fixture
def stored(tmp_path, monkeypatch):
    monkeypatch.setenv("TRUEUP_DATA_DIR", str(tmp_path / "data"))
    monkeypatch.setenv("TRUEUP_CACHE_DIR", str(tmp_path / "data/cache"))
    shutil.copytree(Path(__file__).with_name("v1"), tmp_path, dirs_exist_ok=True)
    (tmp_path / "app/.trueup/.gitignore").write_text("*\n")
    commit_all(tmp_path / "app")
    return tmp_path


@pytest.fixture
def answer(stored, cli):
    async def ask(*arguments):
        return json.loads((await cli(*arguments, "--json", cwd=stored / "app")).stdout)

    return ask


def differences(review):
    return [(each["property"], each["is"], each["want"], each["source"]) for each in review["findings"]]


async def test_a_run_is_undone_and_the_approved_design_then_finds_the_drift(stored, answer, cli):
    assert (await answer("review", "--no-a11y"))["scores"] == {"phone": 100, "tablet": 100}
    assert (await cli("undo", cwd=stored / "app")).returncode == 0
    assert "h1 { color: crimson }" in (stored / "app/style.css").read_text()
    assert set(differences(await answer("review", "--no-a11y"))) == {("color", "#dc143c", "#008080", "style.css:2")}


async def test_shards_are_merged(stored, answer):
    merged = await answer("merge", stored / "parts")
    assert merged["scores"] == {"phone": 80, "tablet": 80}
    assert set(differences(merged)) == {("color", "#dc143c", "#008080", "style.css:2")}


async def test_a_flow_still_runs(stored, cli):
    done = await cli("journey", "validate", "--flow-file", "flows", cwd=stored / "app")
    assert done.returncode == 0, done.stderr


def test_what_was_stored_under_a_folders_name_stays_with_its_repository(stored):
    """Even if another repository of that name is the first to ask."""
    root, (owner, other) = stored / "data/journeys", (stored / "app", stored / "elsewhere/app")
    write_files(other, {"index.html": ""})
    commit_all(other)
    [name] = (evidence := Store(root, "app")).record_ids()
    record = {key: value for key, value in evidence.record(name).items() if key != "recordId"}
    evidence.put(record | {"revision": git(owner, "rev-parse", "HEAD").strip()}, {})
    card = {"put": "widget", "item": {"kind": "run", "data": {"project": str(owner)}}}
    (stored / "data/canvas/canvases/app.jsonl").write_text(json.dumps(card))
    assert re.fullmatch("app-[0-9a-f]{6}", canvas_of(other))
    assert store_of(root, other).project == canvas_of(other)
    assert (canvas_of(owner), name in store_of(root, owner).record_ids()) == ("app", True)
    write_files(stored, {"one/shop/.git/HEAD": "", "two/Shop/.git/HEAD": ""})
    assert [canvas_of(stored / folder).lower() == "shop" for folder in ("one/shop", "two/Shop")] == [True, False]


async def test_evidence_the_gauge_and_the_canvas_open_whole(stored, browser):
    try:
        async with agent_in(stored / "app", stored / "data") as agent:
            [run] = (await agent("get_flow_evidence", project="app", flow="fares"))["runs"]
            assert [(each["id"], len(each["images"])) for each in run["states"]] == [("closed", 1), ("open", 1)]
            rubric = await agent("ui_gauge_rubric")
            assert [each["bar"] for each in rubric["categories"]] == [8, 9, 8, 8, 8, 8]
            assert [each["directive"] for each in rubric["baselines"]] == ["More air"]
            canvas = await agent("read_canvas")
            assert [each["id"] for each in canvas["widgets"]] == ["markdown", "table"]
            [note] = canvas["annotations"]
            assert (note["text"], note["replies"][0]["text"]) == ("Align these", "Done")
            async with Stage.of(browser, agent) as stage:
                await stage.card("table").get_by_text("Vienna").wait_for()
                await stage.page.locator(".mark li", has_text="Align these").wait_for()
    finally:
        stop_hub(stored / "data")
