"""Runs that span several MCP calls."""

import json
import os
from contextlib import asynccontextmanager
from pathlib import Path

import anyio
import pytest
from mcp import Client, StdioServerParameters

from support import eventually, marked

pytestmark = pytest.mark.anyio


@asynccontextmanager
async def connected():
    async with Client(StdioServerParameters(command="trueup-forked", args=["mcp"], env=dict(os.environ))) as client:

        async def call(tool, **arguments):
            reply = await client.call_tool(tool, arguments)
            return reply.content[0].text if reply.is_error else reply.structured_content

        yield call


def append(file, text):
    file.write_text(file.read_text() + text)


def replace(file, old, new):
    assert old in file.read_text()
    file.write_text(file.read_text().replace(old, new))


def servers(mark):
    return [each.pid for each in marked(mark) if each.name() == "sleep"]


async def test_the_caller_edits_checks_and_finishes_on_one_warm_app(app, mark, snapshot):
    before = snapshot(app)
    async with connected() as call:
        opened = await call("ui_begin", project_dir=str(app))
        run_id, workspace, [server] = opened["run_id"], Path(opened["workspace"]), servers(mark)
        assert (opened["match_score"], len(opened["findings"]), opened["scope"]["deny"]) == (0, 2, ["api/**"])

        append(workspace / "style.css", "a: 1\n")
        append(workspace / "api/orders.js", "free\n")
        checked = await call("ui_check", run_id=run_id)
        assert (checked["round"], checked["match_score"]) == ("kept", 50)
        assert checked["refusals"] == ["Reverted api/orders.js: it matches 'deny'."]
        assert (await call("ui_check", run_id=run_id))["round"] == "unchanged"
        append(workspace / "style.css", "a: 7\n")
        assert (await call("ui_check", run_id=run_id))["round"] == "dropped"
        assert (servers(mark), snapshot(app)) == ([server], before)

        append(workspace / "style.css", "b: 2\n")
        replace(workspace / "style.css", "a: 7\n", "")
        result = await call("ui_finish", run_id=run_id)
        assert (result["match_score"], result["applied_files"], result["iterations"]) == (100, ["style.css"], 3)
        assert (app / "style.css").read_text().endswith("mine\na: 1\nb: 2\n")
        assert servers(mark) == []
        assert await call("ui_finish", run_id=run_id) == result
        assert (await call("ui_undo", project_dir=str(app), run_id=run_id))["files_changed"] == ["style.css"]
    assert snapshot(app) == before


LOGIC = """
@hookimpl
def trueup_gate(change):
    if b"logic" in (change.after or b""):
        return Verdict("escalate", "it has logic", keep=change.after.replace(b"b: 2\\nlogic\\n", b""))
"""


async def test_a_refused_edit_stays_to_be_mended_and_its_escalation_clears(app, install):
    install("logic", LOGIC)
    async with connected() as call:
        opened = await call("ui_begin", project_dir=str(app))
        run, sheet = {"run_id": opened["run_id"]}, Path(opened["workspace"], "style.css")
        append(sheet, "a: 1\nb: 2\nlogic\n")
        for _ in range(2):
            checked = await call("ui_check", **run, allow_lower_score=True)
            assert list(checked)[:2] == ["summary", "refusals"]
            assert (checked["match_score"], checked["workspace_score"], checked["nothing_left"]) == (50, 100, False)
            assert "would score 100" in checked["summary"]
            assert checked["refusals"] == ["Fix style.css: it has logic."]
            assert checked["escalated"] == [{"source": "style.css:11", "reason": "it has logic"}]
        replace(sheet, "logic\n", "")
        checked = await call("ui_check", **run)
        assert (checked["match_score"], checked["escalations"], checked["nothing_left"]) == (100, [], True)
        result = await call("ui_finish", **run)
    assert (result["match_score"], result["escalations"], result["warnings"]) == (100, [], [])


async def test_what_is_still_refused_at_the_end_is_taken_back(app, install):
    install("logic", LOGIC)
    async with connected() as call:
        opened = await call("ui_begin", project_dir=str(app))
        run, workspace = {"run_id": opened["run_id"]}, Path(opened["workspace"])
        append(workspace / "style.css", "crash: 1\na: 1\nb: 2\nlogic\n")
        (workspace / "main.js").unlink()
        checked = await call("ui_check", **run)
        assert checked["refusals"][-1].startswith("Fix style.css:10 (`crash: 1`): it broke the app")
        assert ((workspace / "main.js").exists(), "crash" in (workspace / "style.css").read_text()) == (False, True)
        result = await call("ui_finish", **run, allow_lower_score=True)
    assert (result["match_score"], result["escalations"]) == (checked["match_score"], ["main.js", "style.css"])
    assert (result["applied_files"], (app / "style.css").read_text()[-10:]) == (["style.css"], "mine\na: 1\n")


async def test_a_deliberate_edit_may_lower_the_score(make_app):
    app = make_app({"design.txt": "a: 0\nb: 0\n"})
    async with connected() as call:
        opened = await call("ui_begin", project_dir=str(app))
        append(Path(opened["workspace"], "style.css"), "a: 7\n")
        checked = await call("ui_check", run_id=opened["run_id"])
        assert (checked["match_score"], "pass allow_lower_score" in checked["summary"]) == (100, True)
        assert (await call("ui_check", run_id=opened["run_id"], allow_lower_score=True))["match_score"] == 50
        assert (await call("ui_finish", run_id=opened["run_id"]))["match_score"] == 50
    assert (app / "style.css").read_text().endswith("a: 7\n")


async def test_a_reply_has_only_the_findings_that_are_new_and_says_where_all_are(make_app):
    targets = [{"name": name, "design_ref": "design.txt"} for name in ("wide", "narrow")]
    app = make_app({"design.txt": "".join(f"k{n}: 1\n" for n in range(30))}, targets=targets)
    async with connected() as call:
        opened = await call("ui_begin", project_dir=str(app))
        assert (len(opened["findings"]), opened["findings_total"], opened["files"]) == (25, 30, ["style.css"])
        assert len(json.loads(Path(opened["details"]).read_text())["findings"]) == 30
        append(Path(opened["workspace"], "style.css"), "k0: 1\nk1: 5\n")
        checked = await call("ui_check", run_id=opened["run_id"])
    assert [finding["property"] for finding in checked["findings"]] == ["k1", "k25", "k26", "k27", "k28", "k29"]
    assert (checked["findings_unchanged"], checked["findings_total"]) == (23, 29)


async def test_two_open_runs_do_not_collide_and_one_is_discarded(app):
    async with connected() as call:
        runs = [await call("ui_begin", project_dir=str(app)) for _ in range(2)]
        for number, run in enumerate(runs):
            (Path(run["workspace"]) / f"{number}.css").write_text("x")
        first = await call("ui_finish", run_id=runs[0]["run_id"], apply=False)
        second = await call("ui_finish", run_id=runs[1]["run_id"])
    assert (first["files_changed"], first["applied"], second["files_changed"]) == (["0.css"], False, ["1.css"])
    assert sorted(path.name for path in app.glob("?.css")) == ["1.css"]


async def test_an_abandoned_run_closes_itself_and_keeps_its_patch(app, mark, monkeypatch):
    monkeypatch.setenv("TRUEUP_IDLE_SECONDS", "3")
    async with connected() as call:
        opened = await call("ui_begin", project_dir=str(app))
        append(Path(opened["workspace"]) / "style.css", "a: 1\n")
        result = await call("ui_collect", run_id=opened["run_id"])
        assert (result["status"], servers(mark)) == ("not_applied", [])
    assert "+a: 1" in Path(result["patch"]).read_text()
    assert "a: 1" not in (app / "style.css").read_text()


async def test_open_runs_end_with_the_server(app, mark):
    async with connected() as call:
        await call("ui_begin", project_dir=str(app))
        assert servers(mark)
    assert eventually(lambda: not marked(mark))


async def test_a_run_outlives_its_call_and_is_collected_or_cancelled(app, mark):
    go = app.with_name("go")
    task = f"echo 'a: 1' >> style.css; until test -e '{go}'; do sleep 0.1; done"
    start = {"project_dir": str(app), "worker": "script", "task": task, "max_iters": 1, "wait": 0}
    async with connected() as call:
        cancelled, collected = [(await call("ui_implement", **start))["run_id"] for _ in range(2)]
        while "Round 1" not in (state := await call("ui_collect", run_id=cancelled, wait=0))["step"]:
            assert state["status"] == "running"
            await anyio.sleep(0.05)
        assert (await call("ui_collect", run_id=cancelled, cancel=True))["status"] == "cancelled"
        assert "not opened by ui_begin" in await call("ui_check", run_id=collected)
        go.touch()
        assert (await call("ui_collect", run_id=collected))["match_score"] == 50
        assert (app / "style.css").read_text().count("a: 1") == 1
        assert servers(mark) == []

        assert "has no run 'x'" in await call("ui_collect", run_id="x")
        assert "oops" in await call("ui_implement", **start | {"task": "echo oops; exit 1", "wait": 60})


def test_a_command_cannot_hold_a_run_open(app, trueup):
    done = trueup("call", "ui_begin", "--args", f'{{"project_dir": "{app}"}}')
    assert (done.returncode, "through `trueup mcp`" in done.stderr) == (2, True)
