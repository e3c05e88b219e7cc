"""The all-in-one distribution is its members, no more and no less."""

import json
import tomllib

from packaging.requirements import Requirement

from support import ROOT


def read(file):
    return tomllib.loads(file.read_text())


WHOLE = read(ROOT / "pyproject.toml")
MEMBERS = {
    file.parent: read(file)
    for pattern in ("core", "adapters-*", "plugins/*")
    for file in ROOT.glob(f"{pattern}/pyproject.toml")
}
PROJECTS = [member["project"] for member in MEMBERS.values()]


def packages(document):
    return document["tool"]["hatch"]["build"]["targets"]["wheel"]["packages"]


def test_entry_points_and_scripts():
    points = [pair for project in PROJECTS for pair in project["entry-points"]["trueup"].items()]
    assert sorted(WHOLE["project"]["entry-points"]["trueup"].items()) == sorted(points)
    scripts = [pair for project in PROJECTS for pair in project.get("scripts", {}).items()]
    assert sorted(WHOLE["project"]["scripts"].items()) == sorted(scripts)


def test_dependencies():
    needed = {line for project in PROJECTS for line in project["dependencies"] if " @ " not in line}
    assert set(WHOLE["project"]["dependencies"]) == needed


def test_packages():
    held = {folder / package for folder, member in MEMBERS.items() for package in packages(member)}
    assert {ROOT / package for package in packages(WHOLE)} == held


def test_versions():
    versions = {(project["version"], project["requires-python"]) for project in PROJECTS}
    assert versions == {(WHOLE["project"]["version"], WHOLE["project"]["requires-python"])}


def test_no_name_of_ours_is_looked_up_in_an_index():
    lines = [line for project in (WHOLE["project"], *PROJECTS) for line in project["dependencies"]]
    by_name = {Requirement(line).name for line in lines if " @ {root:" not in line}
    assert not by_name & {project["name"] for project in PROJECTS}


def test_the_lock_file_names_no_registry():
    locked = json.loads((ROOT / "package-lock.json").read_text())["packages"]
    assert [name for name, package in locked.items() if "resolved" in package] == []
