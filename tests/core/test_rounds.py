"""Chains of workers, what they are told, and what makes a round fail."""

import json
from pathlib import Path

import pytest

from trueup import TrueupError

pytestmark = pytest.mark.anyio

LISTENER = """
import json
async def work(brief):
    told = {"refusals": brief.refusals, "shots": {name: shot.is_file() for name, shot in brief.shots.items()}}
    with (brief.run.project.parent / "told").open("a") as file:
        print(json.dumps(told), file=file)
    (brief.run.folder / ("new.css" if brief.refusals else "main.js")).write_text("edited")
@hookimpl
def trueup_workers(): return [Worker(name="listener", work=work)]
"""
SPLITTER = """
@hookimpl
def trueup_gate(change):
    if b"logic" in (change.after or b""):
        return Verdict("escalate", "line 2 is logic", keep=change.after.replace(b"logic\\n", b""))
"""


async def test_an_agent_takes_what_the_solver_leaves_and_the_solver_polishes_after_it(make_app, script):
    # The toy solver changes lines that are there, and so cannot close `c` until the script has added it.
    app = make_app({"design.txt": "a: 1\nc: 3\n"})
    result = await script(app, "grep 'a: 1' style.css; echo 'c: 0' >> style.css", worker="builtin, script", max_iters=3)
    assert (result["worker"], result["match_score"], result["iterations"]) == ("builtin,script", 100, 4)
    assert (app / "style.css").read_text().endswith("c: 3\n")


async def test_an_agent_is_not_called_when_the_solver_was_enough(app, script):
    assert (await script(app, "exit 1", worker="builtin,script", max_iters=4))["warnings"] == []


async def test_a_task_is_read_even_when_the_design_is_met(make_app, script):
    result = await script(make_app({"design.txt": "a: 0\n"}), "echo x > new.css", max_iters=4)
    assert (result["match_score"], result["iterations"], result["files_changed"]) == (100, 1, ["new.css"])


async def test_without_a_design_a_task_is_done_again_only_for_what_was_refused(make_app, install, ui_implement):
    install("listener", LISTENER)
    app = make_app(targets=[{"name": "home"}])
    result = await ui_implement(app, worker="listener")
    assert (result["match_score"], result["files_changed"], result["escalations"]) == (None, ["new.css"], ["main.js"])
    assert [json.loads(line) for line in (app.parent / "told").read_text().splitlines()] == [
        {"refusals": [], "shots": {"home": True}},
        {"refusals": ["Reverted main.js: it matches 'ambiguous'."], "shots": {"home": True}},
    ]


async def test_the_harmless_part_of_a_file_stays_if_every_gate_allows_it(app, install, script):
    install("splitter", SPLITTER)
    result = await script(app, r"printf 'looks\nlogic\n' | tee new.css main.js api/x.css")
    assert (result["files_changed"], (app / "new.css").read_text()) == (["new.css"], "looks\n")
    assert sorted(result["escalations"]) == ["main.js", "new.css"]
    assert "Reverted part of new.css: line 2 is logic." in result["warnings"]


async def test_a_round_that_makes_any_target_worse_is_dropped(make_app, script):
    targets = [{"name": name, "design_ref": name} for name in ("one", "two")]
    app = make_app({"one": "a: 1\n", "two": "a: 0\nb: 0\n"}, targets=targets)
    result = await script(app, "echo 'a: 1' >> style.css")
    assert result["diff"] == ""
    assert "the score of target 'two' fell from 100 to 50" in result["warnings"][0]


async def test_an_edit_that_fails_a_check_is_taken_back(make_app, script):
    app = make_app(check=["cat; ! grep bad style.css", "echo broken; exit 4"])
    result = await script(app, "echo 'a: 1' >> style.css; echo bad >> style.css")
    assert (result["match_score"], "bad" in result["diff"]) == (50, False)
    assert result["warnings"] == [
        "A check fails before any edit, so only its new faults count: `echo broken; exit 4` exited with code 4. broken",
        "Reverted style.css:11 (`bad`): `cat; ! grep bad style.css` exited with code 1. bad.",
    ]


@pytest.mark.parametrize(
    "check",
    [
        "echo 'old.js:1 error'; grep -n bad style.css; exit 1",
        "grep bad style.css; seq 500; exit 1",
        "printf '%s failed' $((1 + $(grep -c bad style.css))); exit 1",
        "mktemp -u; grep -q bad style.css && echo 'Error: bad'; exit 1",
        "grep -q bad style.css && exit 2; exit 1",
    ],
)
async def test_a_check_that_failed_at_the_start_still_stops_a_new_fault(make_app, script, check):
    result = await script(make_app(check=[check]), "echo 'a: 1' >> style.css; echo bad >> style.css")
    assert (result["match_score"], "bad" in result["diff"]) == (50, False)


async def test_an_old_fault_that_only_moves_blames_no_edit(make_app, script):
    app = make_app(check=['grep -n note style.css; echo "1 error in $$ ms"; exit 1'])
    result = await script(app, "echo 'a: 1' | cat - style.css > new; echo 'a: 1' >> new; mv new style.css")
    assert (result["match_score"], len(result["warnings"])) == (50, 1)


async def test_a_check_that_cannot_run_stops_the_run(make_app, script):
    with pytest.raises(TrueupError, match="A check cannot run: `no-such-linter` exited with code 127"):
        await script(make_app(check=["no-such-linter"]), "echo 'a: 1' >> style.css")


async def test_each_harmful_line_among_many_is_found_in_a_few_looks(make_app, script):
    app, steps = make_app({"design.txt": "note: mine\n" + "".join(f"k{n}: 1\n" for n in range(60))}), []
    lines = [f"k{n}: 1" for n in range(60)]
    edit = "\n".join([*lines[:20], "crash: 1", *lines[20:]])
    result = await script(app, f"echo '{edit}' >> style.css; echo 'crash: 2' >> style.css", progress=steps.append)
    assert (app / "style.css").read_text().endswith("mine\n" + "".join(f"{line}\n" for line in lines))
    assert result["match_score"] == (await script(app, "", max_iters=0))["match_score"] == 100
    assert result["warnings"] == [
        "Reverted style.css:30 (`crash: 1`), style.css:71 (`crash: 2`): it broke the app. The page did not load."
    ]
    assert sum("to blame" in step for step in steps) < 30


async def test_a_part_that_a_gate_refuses_is_not_kept(app, install, script):
    gate = """
@hookimpl
def trueup_gate(change):
    return Verdict("deny", "half a pair") if change.after.count(b"pair") == 1 else None
"""
    install("pairs", gate)
    await script(app, r"printf 'a: 1\nx: pair\ncrash: pair\n' >> style.css")
    assert (app / "style.css").read_text().endswith("mine\na: 1\n")


COSTS = """
@hookimpl
def trueup_critique(run, capture):
    async def critic():
        own = Finding(target="home", element="h1", property="top", is_="1px", want="2px", cost={cost})
        link = Finding(target="home", element='a "Credit"', property="presence", is_="extra", want="none")
        return Critique(score=100 - {cost}, findings=(own,), for_person=(link,))
    return critic
"""


@pytest.mark.parametrize(
    ("cost", "said"),
    [
        (6, "There is nothing left for the worker to do: what still differs is slight."),
        (30, "1 finding is left."),
    ],
)
async def test_costs_and_what_is_left_are_told(make_app, install, ui_implement, ui_review, trueup, cost, said):
    install("costs", COSTS.format(cost=cost))
    app = make_app({"design.txt": "a: 0\n"})
    result, review = await ui_implement(app, max_iters=0), await ui_review(app)
    assert result["summary"] == f"The score is {int(100 - cost)}. {said} 1 difference is for a person to settle."
    for reply in (result, review):
        assert (reply["findings"][0]["cost"], reply["nothing_left"]) == (cost, cost <= 10)
        assert [each["element"] for each in reply["for_person"]] == ['a "Credit"']
        assert "For you to settle" in Path(reply["report"]).read_text()
    assert [[found["element"] for found in reply["findings"][1:]] for reply in (result, review)] == [[], ['a "Credit"']]
    for command in (["implement", app, "--max-iters", 0], ["review", app]) if cost == 6 else ():
        shown = trueup(*command).stdout
        assert ("costs 6 points" in shown, "Credit" in shown.partition("to settle")[2]) == (True, True)


async def test_a_fault_that_does_not_come_again_loses_no_round(app, install, script):
    flaky = """
@hookimpl
def trueup_critique(run):
    async def critic():
        run.memo["looks"] = run.memo.get("looks", 0) + 1
        return Critique(faults=("a request failed",) * (run.memo["looks"] == 2))
    return critic
"""
    install("flaky", flaky)
    result = await script(app, "echo 'a: 1' >> style.css")
    assert (result["match_score"], result["warnings"]) == (50, [])


@pytest.mark.parametrize(
    ("score", "is_", "fate"), [(40, "small", "kept"), (20, "small", "dropped"), (40, "missing", "dropped")]
)
async def test_a_round_that_builds_what_was_missing_may_lower_the_score(app, install, script, score, is_, fate):
    critic = f"""
@hookimpl
def trueup_critique(run):
    async def critic():
        score, is_ = ({score}, "{is_}") if (run.folder / "new.css").exists() else (60, "missing")
        return Critique(score=score, findings=(Finding(target="t", element="icon", property="p", is_=is_, want=""),))
    return critic
"""
    install("builder", critic)
    (app / "design.txt").write_text((app / "style.css").read_text())
    assert bool((await script(app, "echo x > new.css"))["files_changed"]) == (fate == "kept")


EXPLAINER = """
from trueup import record_reasons
async def work(brief):
    record_reasons(brief.run, "home", lambda finding: "It is out of reach." if finding.property == "a" else None)
@hookimpl
def trueup_workers(): return [Worker(name="explainer", work=work)]
"""


async def test_a_worker_says_why_it_left_a_finding(make_app, install, ui_implement):
    install("explainer", EXPLAINER)
    result = await ui_implement(make_app({"design.txt": "a: 1\nc: 3\n"}), worker="explainer")
    reasons = {finding["property"]: finding.get("reason", "absent") for finding in result["findings"]}
    assert reasons == {"a": "It is out of reach.", "c": "absent"}
    assert "It is out of reach." in Path(result["report"]).read_text()
