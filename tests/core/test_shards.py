"""`trueup review --shard`, `trueup merge`, `trueup clean`, and a server with fewer tools."""

import json
import os
import shutil

import pytest
from mcp import Client, StdioServerParameters

from trueup import TrueupError
from trueup._workspace.pool import claim_copy
from trueup_reports.internal import Shard
from trueup_review._shards import merge_shards, share_of
from trueup_runs._storage.cleaning import prune_runs

TARGETS = [{"name": f"t{number}", "design_ref": "design.txt"} for number in range(5)]


def test_merged_shards_say_what_one_review_says(make_app, trueup, tmp_path):
    app = make_app(targets=TARGETS)
    whole = json.loads(trueup("review", app, "--json").stdout)
    for shard in ("1/2", "2/2"):
        assert trueup("review", app, "--shard", shard, "--parts", tmp_path / "made").returncode == 0
    parts = (tmp_path / "made").rename(tmp_path / "carried")
    shutil.rmtree(os.environ["TRUEUP_CACHE_DIR"])
    done = trueup("merge", parts, "--json", "--fail-under", 90, "--html", tmp_path / "report.html")
    keys = ("targets", "scores", "findings", "match_score", "critique")
    assert (done.returncode, *map(json.loads(done.stdout).get, keys)) == (1, *map(whole.get, keys))
    assert "data:image/" in (tmp_path / "report.html").read_text()

    next(parts.glob("shard-2-of-2/*.png")).unlink()
    with pytest.raises(TrueupError, match="lacks a picture"):
        merge_shards([parts], "id", tmp_path)
    shutil.rmtree(parts / "shard-2-of-2")
    with pytest.raises(TrueupError, match="The shards 2/2 are missing"):
        merge_shards([parts], "id", tmp_path)


def test_shards_cover_each_target_once():
    for total in range(1, 8):
        shares = [share_of(Shard.parse(f"{number} / {total}"), range(7)) for number in range(1, total + 1)]
        assert sorted(each for share in shares for each in share) == list(range(7))
    for text in ("0/2", "3/2", "half", "1/9"):
        with pytest.raises(TrueupError, match="shard"):
            share_of(Shard.parse(text), range(7))


@pytest.mark.anyio
async def test_clean_leaves_what_is_in_use_and_what_a_crash_needs(app, ui_implement, ui_review, trueup):
    await ui_review(app)
    runs = [app / ".trueup/runs" / (await ui_implement(app, apply=False))["run_id"] for _ in range(2)]
    (runs[0] / "reverted").mkdir()
    with claim_copy(app.parent) as busy:
        removed = json.loads(trueup("clean", app, "--json").stdout)["removed"]
        assert busy.exists()
    assert (removed, [run.exists() for run in runs]) == ({"copies": 1, "runs": 1, "reviews": 1}, [True, False])


def test_old_runs_go_but_for_the_last_twenty(tmp_path):
    for number in range(23):
        (run := tmp_path / f".trueup/runs/{number:02}").mkdir(parents=True)
        os.utime(run, None if number == 1 else (0, 0))
    prune_runs(tmp_path)
    assert sorted(entry.name for entry in run.parent.iterdir()) == ["01", *(f"{number:02}" for number in range(3, 23))]


@pytest.mark.anyio
async def test_a_server_with_only_some_tools(trueup):
    server = StdioServerParameters(
        command="trueup-forked", args=["mcp", "--tools", "review,echo"], env=dict(os.environ)
    )
    async with Client(server) as client:
        assert sorted(tool.name for tool in (await client.list_tools()).tools) == ["echo", "ui_review"]
        assert "Add its group to --tools" in (await client.call_tool("fail", {})).content[0].text
    assert "Did you mean 'review'?" in trueup("mcp", "--tools", "reviews").stderr
