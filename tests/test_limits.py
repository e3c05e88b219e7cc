"""Past each limit of docs/limits.md, the installed command refuses, and needs little memory to do so."""

import json
import os
import subprocess

import pytest

from match.test_picture_files import claiming
from support import DRIFTED, TRUEUP, git, marked

GIB = 1 << 30
CROWD = "<!doctype html><title>All</title>" + "<i></i>" * 60_001
VAST_SVG = '<svg xmlns="http://www.w3.org/2000/svg" width="60000" height="60000"><rect width="9" height="9"/></svg>'


def review(project, *arguments):
    """No process may take over 2 GiB. A cap on addresses would not do: Chromium reserves a terabyte of them."""
    command = ["sh", "-c", f'ulimit -d {2 * GIB // 1024}; exec "$@"', "-", TRUEUP, "review", project, "--no-a11y"]
    return subprocess.run([*command, *arguments], capture_output=True, text=True, check=False)


@pytest.mark.parametrize(
    ("name", "said"),
    [("home.png", "over 128 MiB"), ("home.html", "over 128 MiB"), ("trueup.yaml", "over 1 MiB")],
)
def test_a_file_larger_than_memory_is_refused_before_anything_starts(make_site, name, said):
    site = make_site(DRIFTED, serve={"cmd": "exit 3"})
    (site / name).touch()
    os.truncate(site / name, 8 * GIB)
    done = review(site, "--design", name)
    assert (done.returncode, said in done.stderr, name in done.stderr) == (2, True, True), done.stderr


def test_too_many_targets_are_refused_before_anything_starts(make_site):
    done = review(make_site(DRIFTED, serve={"cmd": "exit 3"}, targets=[{"route": f"/{n}"} for n in range(5001)]))
    assert (done.returncode, "5,001 targets, past 5,000" in done.stderr) == (2, True), done.stderr


@pytest.mark.browser
def test_a_target_past_a_limit_fails_alone(make_site, mark):
    past = {
        "page": ({"route": "/crowd.html"}, "over 60,000 elements"),
        "design": ({"design_ref": "crowd.html"}, "over 60,000 elements"),
        "screen": ({"device": "wall"}, "over 80 million pixels"),
        "png": ({"design_ref": "bomb.png"}, "over 80 million pixels"),
        "svg": ({"design_ref": "bomb.svg"}, "over 80 million pixels"),
    }
    site = make_site(
        DRIFTED | {"crowd.html": CROWD, "bomb.png": claiming(60_000, 60_000), "bomb.svg": VAST_SVG},
        devices={"wall": {"width": 10_000, "height": 10_000, "device_scale_factor": 3}},
        targets=[{"name": name} | target for name, (target, _) in past.items()] + [{"name": "usual"}],
    )
    done = review(site, "--json")
    assert done.stdout, done.stderr
    result = json.loads(done.stdout)
    assert (done.returncode, result["targets"]) == (1, ["usual"])
    reasons = {each["target"]: each["reason"] for each in result["failed"]}
    assert all(said in reasons[name] for name, (_, said) in past.items()), reasons
    assert (marked(mark), git(site, "status", "--porcelain")) == ([], "")
