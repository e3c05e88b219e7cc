"""`ui_review`, `trueup review` and `trueup approve`, with the toy plugin for an app."""

import base64
import io
import json
import os
import random
import re
from pathlib import Path
from xml.etree import ElementTree

import pytest
from mcp import Client, StdioServerParameters
from PIL import Image

from trueup import Capture, Critique, Finding, Problem, Target, TrueupError
from trueup_implement._result import Result
from trueup_review._reply import reply_of
from trueup_review._summary import Review
from trueup_runs._engine.measure import Failure, Measurement, Observation
from trueup_runs._plan.approved import read_approved

pytestmark = pytest.mark.anyio

MARKUP = """<script>x</script> | *a* @everyone [b](https://b.invalid) {0} \x01 ]]>"""
AUDITOR = f"""
@hookimpl
def trueup_critique(run, capture):
    async def critic():
        if capture.target.name == "lost":
            raise TrueupError("Target 'lost': it answered HTTP 404.")
        faint = Problem(rule="faint", impact="serious", help="Be legible", help_url="https://a.invalid/faint",
            element={MARKUP!r}, source="src/my café.css:7", box=(100, 40, 20, 10), fix="color: #777")
        noise = Problem(rule="noise", impact="minor", help="Be quiet", detail={MARKUP!r})
        return Critique(violations=(faint,) if run.a11y else None, problems=(noise,))
    return critic
"""


@pytest.fixture
def audited(make_app, install):
    install("auditor", AUDITOR)
    return make_app(inside="apps/web", targets=[{"name": "home", "design_ref": "design.txt"}, {"name": "bare"}])


async def test_it_reports_and_leaves_the_project_as_it_was(audited, ui_review, snapshot):
    before = snapshot(audited.parents[1])
    result = await ui_review(audited)
    assert (snapshot(audited.parents[1]), (audited / ".trueup").exists()) == (before, False)
    assert (result["targets"], result["match_score"], result["scores"]) == (["home", "bare"], 0, {"home": 0})
    assert [finding["property"] for finding in result["findings"]] == ["a", "b"]
    assert [each["id"] for each in result["a11y"]["bare"] + result["problems"]["bare"]] == ["faint", "noise"]
    assert result["critique"].startswith(
        "4 things to fix. Captured: 2 targets. The lowest score against the design is 0"
    )
    assert "serious, faint: Be legible (1 place on 2 targets)" in result["critique"]
    stored = json.loads(Path(result["details"]).read_text())
    assert stored == {key: value for key, value in result.items() if key != "crops"} | {"version": 1}
    assert Path(result["report"]).read_text().count("<script") == 1
    assert (await ui_review(audited, a11y=False))["a11y"] == {}


async def test_an_agent_adds_a_critique_and_its_edits_are_discarded(app, install, ui_review, snapshot, monkeypatch):
    critic = """
async def review(brief):
    (file := brief.run.folder / "style.css").write_text(file.read_text() + "a: 1")
    if brief.run.config.model:
        raise TrueupError("It is not logged in.")
    return f"Saw {len(brief.findings)} findings and {file.read_text().count('a: 1')} edit."
@hookimpl
def trueup_workers(): return [Worker(name="critic", work=None, review=review)]
"""
    install("critic", critic)
    before = snapshot(app)
    for _ in range(2):
        assert "an opinion:\nSaw 2 findings and 1 edit." in (await ui_review(app, worker="builtin,critic"))["critique"]
    assert snapshot(app) == before
    monkeypatch.setenv("TRUEUP_WORKER", "critic")
    assert "an opinion" in (await ui_review(app))["critique"]
    assert "an opinion" not in (await ui_review(app, worker="none"))["critique"]
    (app / "trueup.yaml").write_text((app / "trueup.yaml").read_text().replace("{", '{"model": "m", ', 1))
    result = await ui_review(app, worker="critic")
    assert (result["match_score"], result["warnings"]) == (0, ["There is no written critique. It is not logged in."])


async def test_crops_come_as_images_and_a_review_can_outlive_its_call(audited):
    async with Client(StdioServerParameters(command="trueup-forked", args=["mcp"], env=dict(os.environ))) as client:
        started = await client.call_tool("ui_review", {"project_dir": str(audited), "crops": 2, "wait": 0})
        assert started.structured_content["status"] == "running"
        reply = await client.call_tool("ui_collect", {"run_id": started.structured_content["run_id"]})
    text, *images = reply.content
    assert reply.structured_content is None
    assert [crop["shows"][:7] for crop in json.loads(text.text)["crops"]] == ["page: a", "faint: "]
    assert [Image.open(io.BytesIO(base64.b64decode(image.data))).size for image in images] == [(57, 57), (116, 98)]


@pytest.mark.parametrize(
    ("options", "code", "said"),
    [
        ([], 0, "4 things to fix"),
        (["--fail-on", "critical"], 0, "Score    0"),
        (["--fail-under", "0"], 1, "bare: It was not measured against a design"),
        (["--fail-under", "1"], 1, "home: The score is 0, under 1."),
        (["--fail-on", "SERIOUS"], 1, "bare: At or above serious: faint."),
        (["--fail-on", "moderate", "--no-a11y"], 0, "Be quiet"),
        (["--fail-under", "101"], 2, "give a score from 0 to 100"),
    ],
)
def test_the_exit_code(audited, trueup, options, code, said):
    done = trueup("review", audited, *options)
    assert (done.returncode, said in done.stdout + done.stderr) == (code, True), done.stdout + done.stderr


@pytest.mark.parametrize(
    ("option", "said"),
    [(["--fail-under", "50"], "bare: It was not measured"), (["--fail-on", "critical"], "It was not checked")],
)
def test_a_bar_that_nothing_was_held_to_is_not_met(make_app, trueup, option, said):
    done = trueup("review", make_app(targets=[{"name": "bare"}]), *option)
    assert (done.returncode, said in done.stdout) == (1, True)


def test_what_was_not_compared_fails_the_build_through_shards(make_app, trueup, tmp_path):
    kept, removed, new = ({"name": name, "route": f"/{name}"} for name in ("kept", "removed", "new"))
    app = make_app(targets=[kept, removed])
    assert trueup("approve", app).returncode == 0
    config = json.loads((app / "trueup.yaml").read_text())
    (app / "trueup.yaml").write_text(json.dumps(config | {"targets": [kept, new]}))
    for shard in ("1/2", "2/2"):
        trueup("review", app, "--shard", shard, "--parts", tmp_path / "parts")
    files = {kind: tmp_path / kind for kind in ("junit", "sarif", "markdown")}
    options = [word for kind, file in files.items() for word in (f"--{kind}", file)]
    done = trueup("merge", tmp_path / "parts", "--project", app, "--fail-under", 0, "--json", *options)
    assert done.returncode == 1
    for text in (done.stderr, *(file.read_text() for file in files.values())):
        assert "was approved, but is no longer a target" in text
        assert "It was not measured against a design" in text

    assert "no longer has them: removed." in trueup("approve", app).stdout
    assert [entry.target for entry in read_approved(app).designs] == ["kept", "new"]


def test_the_files_for_ci(make_app, install, trueup, tmp_path):
    install("auditor", AUDITOR)
    app = make_app(inside="apps/web", targets=[{"name": "home", "design_ref": "design.txt"}, {"name": "lost"}])
    files = {kind: tmp_path / "out" / kind for kind in ("html", "junit", "sarif", "markdown")}
    options = [word for kind, file in files.items() for word in (f"--{kind}", file)]
    done = trueup("review", app, "--fail-on", "serious", "--json", *options)
    assert (done.returncode, json.loads(done.stdout)["failed"][0]["target"]) == (1, "lost")
    assert "1 target could not be reviewed" in files["html"].read_text()

    suite = ElementTree.parse(files["junit"]).find("testsuite")
    assert (suite.get("tests"), suite.get("failures")) == ("4", "2")
    assert [(case.get("classname"), case.get("name")) for case in suite if case.find("failure") is not None] == [
        ("lost", "capture"),
        ("home", "accessibility"),
    ]

    [run] = json.loads(files["sarif"].read_text())["runs"]
    assert {rule["id"] for rule in run["tool"]["driver"]["rules"]} == {result["ruleId"] for result in run["results"]}
    places = {
        (result["ruleId"], result["level"]): result["locations"][0]["physicalLocation"] for result in run["results"]
    }
    assert places["faint", "error"] == {
        "artifactLocation": {"uri": "apps/web/src/my%20caf%C3%A9.css"},
        "region": {"startLine": 7, "startColumn": 1, "endLine": 7, "endColumn": 2},
    }
    assert places["noise", "note"]["artifactLocation"] == {"uri": "apps/web/trueup.yaml"}

    summary = files["markdown"].read_text()
    assert "| home | 0 | 1 | 1 | **fails** |" in summary
    assert not re.search(r"(?<!\\)(<script|\*a|\[b)|@everyone|https://b", summary)


def test_approve_keeps_other_entries_and_files_that_are_not_its_own(make_app, trueup):
    targets = [{"name": "a", "route": "/a"}, {"name": "b", "route": "/b"}, {"name": "c", "design_ref": "design.txt"}]
    app = make_app({"design/approved/a.png": "mine"}, targets=targets)
    first = json.loads(trueup("approve", app, "--json").stdout)
    assert first["approved"] == {"a": "design/approved/a-2.png", "b": "design/approved/b.png"}
    assert "each has a design of its own: c" in first["warnings"][0]
    again = json.loads(trueup("approve", app, "--route", "/a", "--json").stdout)
    assert again["approved"] == {"a": "design/approved/a-2.png"}
    assert {entry.target for entry in read_approved(app).designs} == {"a", "b"}
    assert (app / "design/approved/a.png").read_text() == "mine"


@pytest.mark.parametrize(
    ("index", "said"),
    [
        ('{"version": 2}', "Upgrade trueup"),
        ("<<<<<<< HEAD", "is damaged"),
        ('{"version": 1, "clock": "noon", "designs": []}', "is damaged"),
        (
            '{"version": 1, "clock": "live", "designs": [{"target": "a", "route": "", "file": "../../main.js"}]}',
            "another folder",
        ),
    ],
)
async def test_an_index_that_cannot_be_trusted(make_app, ui_review, index, said):
    with pytest.raises(TrueupError, match=said):
        await ui_review(make_app({"design/approved/approved.json": index}))


def _random_look(dice, many):
    def words(most):
        return "".join(dice.choices(dice.choice(["abc de", "日本語", "1.5,{}"]), k=dice.randrange(1, most)))

    def problems(prefix):
        rules = dice.sample(range(20), dice.randrange(8))
        return tuple(
            Problem(rule=f"{prefix}-{n}-", impact="minor", help=words(80), element=words(100), detail=words(3000))
            for n in rules
            for _ in range(dice.randrange(1, 4))
        )

    def sight(number):
        name = f"screen-{number}"
        findings = [Finding(target=name, element=words(99), property="top", is_="1", want="2")] * dice.randrange(9)
        critique = Critique(
            score=dice.randrange(100), findings=tuple(findings), violations=problems("a"), problems=problems("p")
        )
        shot = Path(f"/home/someone/.cache/trueup/reviews/20300101-090000-ab12/shots/{number}-{name}.png")
        return Observation(Capture(target=Target(name=name), shot=shot), (critique,))

    return Measurement(
        tuple(map(sight, range(many))), tuple(Failure(Target(name="x"), words(900), None) for _ in range(many // 9))
    )


@pytest.mark.parametrize("many", [1, 24, 240, 1000])
def test_a_reply_fits_whatever_the_size_of_the_run(many):
    look = _random_look(dice := random.Random(many), many)
    warnings = ["語" * dice.randrange(2000) for _ in range(many)]
    review = Review(
        run_id="r", subject="app", measurement=look, folder=Path("/r"), opinion=("a", "x " * 50_000), warnings=warnings
    )
    result = Result(diff="+ 語\n" * 100_000, warnings=warnings)
    result.set_measurements(look, look)
    reply = reply_of(review, [])
    for each in (reply, result.reply()):
        assert len(json.dumps(each, ensure_ascii=False).encode()) < 40_000
    assert min(reply["scores"].values()) == reply["match_score"]
    assert len(reply["targets"]) == len(reply["shots"]) >= min(many, 100)
    for sight in look.observations:
        assert reply["a11y"].get(sight.capture.target.name) != [] or not sight.violations
    if many <= 24:
        assert all(rule.first.rule in json.dumps([reply["a11y"], reply["problems"]]) for rule in review.rules)
