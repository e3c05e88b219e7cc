"""A team accepts known findings, and only new ones then fail its build."""

import json
from pathlib import Path

import pytest

from trueup_reports.internal import AcceptedEntry, accepted_key
from trueup_review._accepted import _paired

REVIEW = ("review", "--fail-under", 100, "--no-a11y")


def test_only_new_findings_fail_and_the_report_shows_both(app, trueup):
    assert trueup(*REVIEW, app).returncode == 1
    assert trueup(*REVIEW, app, "--accept", "Waits for the <new> brand").returncode == 0
    file = app / "trueup-accepted.yaml"
    file.write_bytes(b"\xef\xbb\xbf# Ours.\r\n" + file.read_bytes().replace(b"\n", b"\r\n"))
    (app / "design.txt").write_text("a: 1\nb: 2\nc: 3\n")
    done = trueup(*REVIEW, app, "--json")
    result = json.loads(done.stdout)
    assert (done.returncode, [finding["property"] for finding in result["findings"]]) == (1, ["c"])
    assert [each["reason"] for each in result["accepted"]] == ["Waits for the <new> brand"] * 2
    assert "Waits for the &lt;new&gt; brand" in Path(result["report"]).read_text()
    before = file.read_bytes()
    assert trueup(*REVIEW, app, "--accept", "Later").returncode == 0
    assert file.read_bytes().startswith(before)


def test_a_finding_that_has_changed_is_new_and_one_that_is_gone_is_named(app, trueup):
    trueup(*REVIEW, app, "--accept", "Known")
    (app / "style.css").write_text("a: 7\nb: 2\n")
    done = trueup(*REVIEW, app)
    assert (done.returncode, "can be deleted: 2" in done.stdout) == (1, True)


def test_an_entry_may_be_typed_loosely(app, trueup):
    trueup(*REVIEW, app, "--accept", "Known")
    file = app / "trueup-accepted.yaml"
    loose = file.read_text().replace(", want ", ",\N{NO-BREAK SPACE}want  ").replace("rule: a", "rule: A.")
    assert ("rule: A." in loose, "want  " in loose) == (True, True)
    file.write_text(loose, encoding="utf-8")
    assert trueup(*REVIEW, app).returncode == 0


def test_shards_are_judged_by_the_same_file(make_app, trueup, tmp_path):
    app = make_app(targets=[{"name": name, "design_ref": "design.txt"} for name in "xy"])
    trueup(*REVIEW, app, "--accept", "Known")
    for share in ("1/2", "2/2"):
        trueup(*REVIEW, app, "--shard", share, "--parts", tmp_path / "parts")
    done = trueup("merge", tmp_path / "parts", "--project", app, *REVIEW[1:], "--json")
    assert (done.returncode, len(json.loads(done.stdout)["accepted"])) == (0, 4)


@pytest.mark.parametrize(
    ("text", "words"),
    [
        ("accepted:\n- {target: home, rule: a}", "has no reason"),
        ("version: 2", "a later trueup"),
        ("accepted: [", "not valid YAML"),
        ("- a", "needs a list under 'accepted'"),
    ],
)
def test_a_bad_file_is_named(make_app, trueup, text, words):
    done = trueup(*REVIEW, make_app({"trueup-accepted.yaml": text}))
    assert (done.returncode, words in done.stderr) == (2, True)


def test_a_repeated_route_reviews_them_all(make_app, trueup):
    app = make_app(targets=[{"name": name, "route": f"/{name}"} for name in "xyz"])
    assert json.loads(trueup("review", app, "--json", "--route", "/x", "--route", "/z").stdout)["targets"] == ["x", "z"]
    assert "takes one --route" in trueup("implement", app, "--route", "/x", "--route", "/z").stderr


def test_like_findings_are_told_apart_by_whatever_of_them_is_unchanged():
    known = [AcceptedEntry(None, 1, reason, [mark]) for reason, mark in (("first", "a-b-c"), ("second", "d-e-c"))]
    assert _paired(["x-y-c", "z-e-c", "a-w-c"], known) == ({1: "second", 2: "first"}, False)
    assert _paired(["x-y-c", "a-b-c"], [AcceptedEntry(None, 1, "typed", [])]) == ({0: "typed"}, True)


@pytest.mark.parametrize(
    ("before", "after", "is_same"),
    [
        ("p._caption_1x9k2_5", "p._caption_q74md_9", True),
        ("p.page_caption__a1B-c.wide", "p.page_caption__Zz_90.wide", True),
        ("p.page-module__E0kJGG__caption", "p.page-module___8aEwW__caption", True),
        ("p.caption.svelte-1uha8ag", "p.caption.svelte-x2b9qk", True),
        ("p._caption_1x9k2_5", "p._title_1x9k2_5", False),
        ("p.price_card__title", "p.price_card__label", False),
    ],
)
def test_a_class_is_known_without_its_hash(before, after, is_same):
    assert (accepted_key("home", "color", before, "") == accepted_key("home", "color", after, "")) == is_same
