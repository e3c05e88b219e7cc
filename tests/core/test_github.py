"""What we hand to GitHub, against its documented rules. Nothing here has met GitHub itself."""

import gzip
import json
import os
import random
import re
import subprocess
from pathlib import Path

import pytest
import yaml

from support import ROOT, write_files
from trueup import Capture, Critique, Finding, Problem, Target
from trueup_reports.internal import sarif
from trueup_review._ci import alerts_of
from trueup_review._summary import Review
from trueup_runs._engine.measure import Failure, Measurement, Observation

# The first major version of each that runs on Node 24. GitHub has retired Node 20.
ON_NODE_24 = {"checkout": 5, "setup-node": 5, "setup-python": 6, "upload-artifact": 6, "download-artifact": 7}
FAINT = {"rule": "faint", "impact": "serious", "help": "Be legible"}


def results_of(*problems, findings=(), failures=()):
    """Checked against "SARIF support for code scanning", in GitHub's manual."""
    capture = Capture(target=Target(name="home"), shot=Path("home.png"))
    observation = Observation(capture, (Critique(score=50, findings=findings, problems=problems),))
    review = Review(run_id="1", subject="app", measurement=Measurement((observation,), failures), folder=None)
    text = sarif(alerts_of(review), Path("apps/web"), "trueup.yaml:1")
    assert len(gzip.compress(text.encode(), 1)) < 10_000_000
    log = json.loads(text)
    assert (log["version"], "sarif-2.1.0" in log["$schema"]) == ("2.1.0", True)
    [run] = log["runs"]
    rules = run["tool"]["driver"]["rules"]
    assert run["tool"]["driver"]["name"]
    assert sorted(rule["id"] for rule in rules) == sorted({result["ruleId"] for result in run["results"]})
    for rule in rules:
        assert all(0 < len(rule[key]["text"]) <= 1024 for key in ("shortDescription", "fullDescription", "help"))
    assert len(run["results"]) <= 5000
    for result in run["results"]:
        assert result["message"]["text"]
        assert result["level"] in ("note", "warning", "error")
        assert re.fullmatch(r"(?!/|\.\./)[\w%./~-]+", place_of(result)[0], re.ASCII)
        region = result["locations"][0]["physicalLocation"]["region"]
        assert all(region[key] >= 1 for key in ("startLine", "startColumn", "endLine", "endColumn"))
    assert len(set(map(fingerprint_of, run["results"]))) == len(run["results"])
    return run["results"]


def place_of(result):
    [location] = result["locations"]
    place = location["physicalLocation"]
    return place["artifactLocation"]["uri"], place["region"]["startLine"]


def fingerprint_of(result):
    return result["partialFingerprints"]["primaryLocationLineHash"]


def difference(is_="12px", source=None):
    return Finding(target="home", element="main.card", property="padding", is_=is_, want="32px", source=source)


def test_every_kind_of_result_has_a_location():
    problems = [Problem(**FAINT, element=name) for name in ("p", "a")]
    lost = Failure(Target(name="lost"), "HTTP 404.", None)
    results = results_of(*problems, findings=(difference(),), failures=(lost,))
    assert list(map(place_of, results)) == [("apps/web/trueup.yaml", 1)] * 4


@pytest.mark.parametrize(
    ("source", "place"),
    [
        ("src/my café.css:7", ("apps/web/src/my%20caf%C3%A9.css", 7)),
        ("../../packages/ui/a:b.css:3", ("packages/ui/a%3Ab.css", 3)),
        ("src/a.css", ("apps/web/src/a.css", 1)),
        ("src/a.css:0", ("apps/web/src/a.css", 1)),
        ("src/a.css:7:12", ("apps/web/src/a.css", 7)),
        ("../../../elsewhere/a.css:7", ("apps/web/trueup.yaml", 1)),
        ("/usr/share/a.css:7", ("apps/web/trueup.yaml", 1)),
        ("http://localhost:5173/a.css:7", ("apps/web/trueup.yaml", 1)),
    ],
)
def test_a_location_is_a_line_of_the_repository(source, place):
    assert list(map(place_of, results_of(Problem(**FAINT, source=source)))) == [place]


def test_a_rule_has_a_description_that_fits_whatever_a_plugin_gives():
    problems = [Problem(rule=rule, impact="minor", help=text) for rule, text in {"a": "", "b": "long " * 500}.items()]
    assert len(results_of(*problems)) == 2


def test_an_alert_keeps_its_identity_when_its_line_or_its_value_changes():
    def fingerprints(line, value):
        problem = Problem(**FAINT, element="p", detail=value, source=f"a.css:{line}")
        return list(map(fingerprint_of, results_of(problem, findings=(difference(value, f"a.css:{line}"),))))

    assert fingerprints(4, "12px") == fingerprints(9, "14px")


def test_of_too_many_results_the_worst_are_kept_and_the_file_stays_small():
    noise = random.Random(0).randbytes
    findings = tuple(difference(noise(2500).hex(), f"a.css:{line}") for line in range(1, 5001))
    results = results_of(Problem(**FAINT), Problem(rule="noise", impact="minor", help="Be quiet"), findings=findings)
    assert {result["ruleId"] for result in results} == {"faint", "design-difference"}


def test_the_example_uses_no_action_on_a_retired_runtime():
    jobs = yaml.safe_load((ROOT / "examples/github-actions.yml").read_text())["jobs"].values()
    used = {step["uses"].removeprefix("actions/") for job in jobs for step in job["steps"] if "uses" in step}
    versions = dict(each.split("@v") for each in used)
    assert len(versions) == len(used)
    assert [name for name, major in versions.items() if int(major) < ON_NODE_24[name]] == []


GH = """#!/bin/sh
echo "$*" >>"$RUNNER_TEMP/calls"
case "$*" in *--paginate*) printf %s "$COMMENTS" ;; esac
"""


@pytest.mark.parametrize(
    ("comments", "call"), [("", "POST repos/o/r/issues/7/comments"), ("41\n52", "PATCH repos/o/r/issues/comments/41")]
)
def test_the_action_keeps_one_comment(tmp_path, comments, call):
    """A script stands in for `gh`, and lists the ids of the comments that have the mark."""
    steps = yaml.safe_load((ROOT / "action.yml").read_text())["runs"]["steps"]
    assert not [step for step in steps if "${{" in step.get("run", "")], "An input must not become code."
    write_files(tmp_path, {"gh": GH, "trueup-check/comment.md": "## Verdict\n"})
    (tmp_path / "gh").chmod(0o755)
    given = {
        "RUNNER_TEMP": str(tmp_path),
        "GITHUB_REPOSITORY": "o/r",
        "NUMBER": "7",
        "MARK": "<!-- m -->",
        "REPORT": "",
    }
    [script] = [step["run"] for step in steps if step.get("name") == "Comment"]
    subprocess.run(
        ["bash", "-ec", script], env=given | {"COMMENTS": comments, "PATH": f"{tmp_path}:{os.defpath}"}, check=True
    )
    [_, written] = (tmp_path / "calls").read_text().splitlines()
    assert f"--method {call} " in written
    assert (tmp_path / "trueup-check/body.md").read_text() == "<!-- m -->\n## Verdict\n"
