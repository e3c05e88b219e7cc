"""Each way to install trueup, into an empty environment outside the checkout."""

import json
import os
import re
import shlex
import shutil
import subprocess
import sys
from zipfile import ZipFile

import pytest
from hatchling.builders.wheel import WheelBuilder

from install.members import MEMBERS, WHOLE, Environment, needs, plugins_in
from support import DRIFTED, REALIGNED, ROOT, commit_all, git


def run(*command, folder, code=0):
    env = {name: value for name, value in os.environ.items() if name != "PYTHONPATH"}
    done = subprocess.run(command, cwd=folder, env=env, capture_output=True, text=True)
    assert done.returncode == code, done.stdout + done.stderr
    return done


@pytest.fixture
def checkout(tmp_path):
    """A repository of what the checkout holds now, committed or not."""
    folder = tmp_path / "checkout"
    for name in git(ROOT, "ls-files", "-z", "--cached", "--others", "--exclude-standard").split("\0"):
        if (ROOT / name).is_file():
            (folder / name).parent.mkdir(parents=True, exist_ok=True)
            shutil.copy(ROOT / name, folder / name)
    commit_all(folder)
    return folder


@pytest.fixture
def environment(tmp_path):
    return Environment(tmp_path / "env")


def pip(environment, *arguments, folder):
    run(sys.executable, "-m", "pip", "--python", environment.programs / "python", *arguments, folder=folder)


def install(environment, *what, folder):
    """With no index, so it fails if it needs more than was lent."""
    environment.lend(*WHOLE["build-system"]["requires"])
    pip(environment, "install", "--no-index", "--no-build-isolation", "--no-compile", *what, folder=folder)


def assert_realigns(environment, site):
    done = run(environment.programs / "trueup", "implement", "--design", "design.html", "--json", folder=site)
    result = json.loads(done.stdout)
    assert result["score_before"] < result["match_score"] == 100
    assert result["warnings"] == []
    assert (site / "style.css").read_text() == REALIGNED


@pytest.mark.browser
def test_the_wheel_and_a_git_url(checkout, environment, make_site, tmp_path, monkeypatch):
    environment.lend(*WHOLE["project"]["dependencies"])
    # It builds the wheel from the sdist.
    run(sys.executable, "-m", "build", "--no-isolation", "-o", tmp_path / "dist", folder=checkout)
    hidden = checkout.rename(tmp_path / "hidden")
    install(environment, *(tmp_path / "dist").glob("*.whl"), folder=tmp_path)
    assert_realigns(environment, make_site(DRIFTED))
    assert list(environment.packages.glob("trueup_canvas/npm-*/mermaid/LICENSE"))
    assert (environment.packages / "trueup_runs/SKILL.md").read_text() == (ROOT / "skills/trueup/SKILL.md").read_text()

    pip(environment, "uninstall", "--yes", "trueup", folder=tmp_path)
    monkeypatch.setenv("HATCH_BUILD_NO_HOOKS", "1")  # it would fetch those libraries once more
    install(environment, f"git+{hidden.as_uri()}", folder=tmp_path)
    shutil.rmtree(hidden)
    assert_realigns(environment, make_site(DRIFTED))


@pytest.mark.browser
def test_the_core_alone_is_light_and_its_advice_completes_it(checkout, environment, make_site):
    environment.lend(*needs(ROOT / "core")[1])
    install(environment, "./core", folder=checkout)
    installed = {path.name for path in environment.packages.iterdir()}
    assert "trueup" in installed
    assert not installed & {"playwright", "numpy", "trueup_web"}

    site = make_site(DRIFTED)
    complaint = run(environment.programs / "trueup", "implement", "--design", "design.html", folder=site, code=2).stderr
    advised = shlex.split(re.search(r"pip install (.*)", complaint)[1])
    environment.lend(*WHOLE["project"]["dependencies"])
    install(environment, *advised, folder=checkout)
    assert_realigns(environment, site)


def test_each_member_is_whole_and_loads_with_only_what_it_declares(tmp_path, monkeypatch):
    monkeypatch.setenv("HATCH_BUILD_NO_HOOKS", "1")  # the tests above fetch the browser's libraries
    wheels = {}
    for folder in MEMBERS:
        wheels[folder] = ZipFile(next(WheelBuilder(str(folder)).build(directory=str(tmp_path), versions=["standard"])))
        assert set(git(folder / "src", "ls-files").splitlines()) <= set(wheels[folder].namelist())
    for folder in MEMBERS:
        members, lines = needs(folder)
        (environment := Environment(tmp_path / folder.name)).lend(*lines)
        for member in members:
            wheels[member].extractall(environment.packages)
        listed = run(environment.programs / "python", "-m", "trueup", "plugins", "--json", folder=tmp_path).stdout
        expected = [name for member in members for name in plugins_in(MEMBERS[member]["project"])]
        assert {plugin["name"]: plugin["error"] for plugin in json.loads(listed)["plugins"]} == dict.fromkeys(expected)
