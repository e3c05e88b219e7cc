"""The contract of `ui_implement`, and the rounds of its loop."""

import json
from pathlib import Path

import pytest

from support import git, marked
from trueup import TrueupError
from trueup._plugins.registry import Plugins

pytestmark = pytest.mark.anyio

FIXED = "a: 1\n\n\n\nb: 2\n\n\n\nnote: mine\n"


def test_the_arguments_are_those_of_agy_ui_mcp_and_two_more():
    schema = Plugins().tool("ui_implement").schema
    assert schema["required"] == ["project_dir", "task"]
    assert {name: other["default"] for name, other in schema["properties"].items() if "default" in other} == {
        "design_refs": None,
        "target_route": None,
        "max_iters": 4,
        "apply": True,
        "match_threshold": 90,
        "worker": None,
        "wait": None,
    }


async def test_a_whole_run(app, ui_implement, mark):
    result = await ui_implement(app)
    shots = result.pop("shots_before") + result.pop("shots_after")
    report, patch, diff = Path(result.pop("report")), Path(result.pop("patch")), result.pop("diff")
    assert result == {
        "summary": "The score is 100. There is nothing left for the worker to do.",
        "nothing_left": True,
        "for_person": [],
        "escalated": [],
        "status": "ok",
        "blocked_reason": None,
        "failed": [],
        "run_id": report.parent.name,
        "score_before": 0,
        "match_score": 100,
        "compared": None,
        "match_gaps": "",
        "findings": [],
        "content": [],
        "edits": [],
        "text_changes": [],
        "files_changed": ["style.css"],
        "applied": True,
        "applied_files": ["style.css"],
        "escalations": [],
        "worker": "builtin",
        "iterations": 2,
        "targets": ["home"],
        "warnings": [],
    }
    assert (app / "style.css").read_text() == FIXED
    assert "-a: 0\n+a: 1\n" in diff
    assert patch.read_text() == diff
    assert [Path(shot).read_bytes()[:4] for shot in set(shots)] == [b"\x89PNG"] * 2
    assert json.loads(report.with_name("result.json").read_text())["version"] == 1
    assert git(app, "status", "--porcelain") == " M style.css\n"
    assert marked(mark) == []


async def test_a_second_run_changes_nothing(app, ui_implement, snapshot):
    await ui_implement(app)
    before = snapshot(app)
    result = await ui_implement(app)
    assert (result["match_score"], result["diff"], result["iterations"], result["patch"]) == (100, "", 0, None)
    assert snapshot(app) == before


async def test_what_is_left_comes_back_as_findings(app, ui_implement):
    result = await ui_implement(app, max_iters=1)
    assert (result["match_score"], result["match_gaps"]) == (50, "[home] page: b is 0, want 2")
    fixed = {"target": "home", "element": "page", "source": None, "box": [0, 0, 9, 9], "count": 1}
    assert result["findings"] == [fixed | {"property": "b", "is": "0", "want": "2"}]


async def test_a_gap_that_several_targets_show_is_one_line(make_app, ui_implement):
    app = make_app(targets=[{"name": name, "design_ref": "design.txt"} for name in ("wide", "narrow")])
    result = await ui_implement(app, max_iters=1)
    assert result["match_gaps"] == "[wide, narrow] page: b is 0, want 2"
    assert [(finding["target"], finding["also_on"]) for finding in result["findings"]] == [("wide", ["narrow"])]


async def test_no_rounds_only_measures_and_a_long_reply_is_cut(make_app, ui_implement):
    app = make_app({"design.txt": "".join(f"k{n}: 1\n" for n in range(70))})
    result = await ui_implement(app, max_iters=0)
    assert (result["iterations"], len(result["findings"])) == (0, 50)
    assert "worst 50 of 70" in result["warnings"][0]
    assert len(json.loads(Path(result["report"]).with_name("result.json").read_text())["findings"]) == 70


async def test_the_builtin_worker_goes_past_the_threshold_and_others_stop_there(app, ui_implement, script):
    assert (await ui_implement(app, match_threshold=50, apply=False))["match_score"] == 100
    result = await script(app, "echo 'a: 1' >> style.css", match_threshold=50, max_iters=4)
    assert (result["match_score"], result["iterations"]) == (50, 1)


async def test_designs_and_route_come_from_the_call(make_app, ui_implement):
    targets = [{"name": "x", "route": "/x"}, {"name": "y", "route": "/y"}, {"name": "x/../2", "route": "/x"}]
    result = await ui_implement(make_app(targets=targets), design_refs=["design.txt"], target_route="/x")
    assert (result["targets"], result["match_score"]) == (["x", "x/../2"], 100)
    assert [Path(shot).name for shot in result["shots_after"]] == ["1-x.png", "2-x-2.png"]


async def test_an_agy_ui_scope_file_is_enough(app, ui_implement):
    (app / "trueup.yaml").rename(app / ".agy-ui-scope")
    assert (await ui_implement(app))["match_score"] == 100


async def test_the_worker_is_chosen_by_argument_then_by_variable(app, ui_implement, monkeypatch):
    monkeypatch.setenv("TRUEUP_WORKER", "script")
    assert (await ui_implement(app, task="true"))["worker"] == "script"
    assert (await ui_implement(app, worker="builtin"))["worker"] == "builtin"
    with pytest.raises(TrueupError, match="Did you mean 'script'"):
        await ui_implement(app, worker="scrpt")


@pytest.mark.parametrize("variable", ["AGY_UI_DRY_RUN", "TRUEUP_DRY_RUN"])
async def test_a_dry_run_starts_and_writes_nothing(app, ui_implement, monkeypatch, variable):
    keys = (await ui_implement(app, max_iters=0)).keys()
    files = set(app.rglob("*"))
    monkeypatch.setenv(variable, "1")
    monkeypatch.setenv("PATH", "")
    result = await ui_implement(app)
    assert (result.keys(), result["applied"], result["match_score"]) == (keys, False, None)
    assert "Dry run" in result["warnings"][0]
    assert set(app.rglob("*")) == files
    assert await ui_implement(app / "api") == result


@pytest.mark.parametrize("harm", ["echo 'a: 7' >> style.css", "echo 'crash: 1' >> style.css", "rm style.css"])
async def test_a_harmful_edit_is_taken_back_and_the_rest_of_its_round_stays(app, script, harm):
    rounds = f"""case $ROUND in
        1) echo 'a: 1' >> style.css ;;
        2) {harm}; echo fine > new.css ;;
        3) echo 'b: 2' >> style.css ;;
    esac"""
    original = (app / "style.css").read_text()
    result = await script(app, rounds, max_iters=4)
    assert (result["match_score"], result["iterations"], result["files_changed"]) == (100, 3, ["new.css", "style.css"])
    assert (app / "style.css").read_text() == original + "a: 1\nb: 2\n"
    assert result["warnings"][0].startswith("Reverted style.css")


async def test_a_gain_on_one_target_does_not_pay_for_a_new_worst(make_app, script):
    targets = [{"name": name, "design_ref": name} for name in ("one", "two", "three")]
    app = make_app({"one": "a: 0\nb: 9\n", "two": "a: 1\nb: 0\n", "three": "a: 1\nb: 0\n"}, targets=targets)
    result = await script(app, "echo 'a: 1' >> style.css")
    assert (result["match_score"], result["diff"]) == (50, "")


async def test_a_deterministic_workers_edit_that_gains_nothing_is_not_kept(app, install, ui_implement):
    source = "async def work(brief):\n    (brief.run.folder / 'idle.css').write_text('x')\n"
    install(
        "idle", source + "@hookimpl\ndef trueup_workers(): return [Worker(name='idle', work=work, deterministic=True)]"
    )
    result = await ui_implement(app, worker="idle")
    assert (result["iterations"], result["diff"], result["warnings"]) == (1, "", [])


async def test_a_worker_that_fails_changes_nothing(app, script, snapshot, mark):
    before = snapshot(app)
    with pytest.raises(TrueupError, match="oops"):
        await script(app, "echo 'a: 1' >> style.css; echo oops; exit 3")
    assert snapshot(app) == before
    assert marked(mark) == []


async def test_a_worker_that_fails_later_does_not_lose_the_good_rounds(app, script):
    result = await script(app, "echo a: $ROUND >> style.css; test $ROUND = 1 || { echo oops; exit 3; }", max_iters=4)
    assert (result["match_score"], result["iterations"]) == (50, 2)
    assert (app / "style.css").read_text().endswith("note: mine\na: 1\n")
    assert "oops" in result["warnings"][0]


async def test_without_a_design_there_is_no_score_and_the_user_is_told(make_app, script, ui_implement):
    app = make_app(targets=[{"name": "home"}])
    result = await ui_implement(app)
    assert (result["match_score"], result["iterations"]) == (None, 0)
    assert "no design" in result["warnings"][0]
    assert (await script(app, "echo x > new.css"))["applied_files"] == ["new.css"]


async def test_an_empty_allow_is_pointed_out(make_app, ui_implement):
    result = await ui_implement(make_app(allow=[]))
    assert result["diff"] == ""
    assert "'allow' is empty" in result["warnings"][0]


async def test_an_unknown_platform_is_named_and_leaves_nothing_behind(make_app, ui_implement):
    app = make_app(platform="fridge")
    with pytest.raises(TrueupError, match="No plugin serves the platform 'fridge'"):
        await ui_implement(app)
    assert list(app.glob(".trueup/runs/*")) == []


async def test_a_report_that_cannot_be_made_does_not_hide_what_was_applied(app, script):
    result = await script(app, """echo 'a: 1' >> style.css; rm "$TRUEUP_CACHE_DIR"/runs/*/before/*.png""")
    assert (result["applied_files"], result["report"]) == (["style.css"], None)
    assert "report" in result["warnings"][0]


def test_a_target_that_was_left_out_is_no_success(make_app, install, trueup):
    failing = """
@hookimpl(tryfirst=True)
def trueup_capture(target):
    if target.name == "cart":
        raise TrueupError("The page did not load.")
"""
    install("failing", failing)
    app = make_app(targets=[{"name": name, "design_ref": "design.txt"} for name in ("home", "cart")])
    result = json.loads((done := trueup("implement", app, "--json")).stdout)
    assert (result["match_score"], result["failed"], result["nothing_left"], done.returncode) == (
        100,
        ["cart"],
        False,
        1,
    )
