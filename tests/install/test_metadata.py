"""The all-in-one distribution is its members, no more and no less."""

import ast
import json
import sys
from importlib.metadata import packages_distributions

import pytest
from packaging.requirements import Requirement
from packaging.utils import canonicalize_name

from install.members import MEMBERS, WHOLE, plugins_in
from support import ROOT

PROJECTS = [member["project"] for member in MEMBERS.values()]


def packages(document):
    return document["tool"]["hatch"]["build"]["targets"]["wheel"]["packages"]


def requirements(project):
    extras = project.get("optional-dependencies", {})
    return [*project["dependencies"], *(line for lines in extras.values() for line in lines)]


def test_entry_points_and_scripts():
    points = [pair for project in PROJECTS for pair in plugins_in(project).items()]
    assert sorted(WHOLE["project"]["entry-points"]["trueup"].items()) == sorted(points)
    scripts = [pair for project in PROJECTS for pair in project.get("scripts", {}).items()]
    assert sorted(WHOLE["project"]["scripts"].items()) == sorted(scripts)


def test_dependencies():
    needed = {line for project in PROJECTS for line in requirements(project) if " @ " not in line}
    assert set(requirements(WHOLE["project"])) == needed


@pytest.mark.parametrize("folder", MEMBERS, ids=lambda folder: folder.name)
def test_a_member_declares_what_it_imports(folder):
    nodes = [node for file in folder.glob("src/**/*.py") for node in ast.walk(ast.parse(file.read_text()))]
    modules = [node.module for node in nodes if isinstance(node, ast.ImportFrom)]
    modules += [alias.name for node in nodes if isinstance(node, ast.Import) for alias in node.names]
    tops = {module.partition(".")[0] for module in modules} - sys.stdlib_module_names
    homes = packages_distributions()
    imported = {canonicalize_name(top if top.startswith("trueup") else homes[top][0]) for top in tops}
    project = MEMBERS[folder]["project"]
    assert {Requirement(line).name for line in requirements(project)} == imported - {project["name"]}


def test_packages():
    held = {folder / package for folder, member in MEMBERS.items() for package in packages(member)}
    assert {ROOT / package for package in packages(WHOLE)} == held


def test_each_member_says_that_it_is_one():
    assert all(project["keywords"] == ["trueup-member"] for project in (WHOLE["project"], *PROJECTS))


def test_versions():
    versions = {(project["version"], project["requires-python"]) for project in PROJECTS}
    assert versions == {(WHOLE["project"]["version"], WHOLE["project"]["requires-python"])}


def test_no_name_of_ours_is_looked_up_in_an_index():
    lines = [line for project in (WHOLE["project"], *PROJECTS) for line in requirements(project)]
    by_name = {Requirement(line).name for line in lines if " @ {root:" not in line}
    assert not by_name & {project["name"] for project in PROJECTS}


def test_the_lock_file_names_no_registry():
    locked = json.loads((ROOT / "package-lock.json").read_text())["packages"]
    assert [name for name, package in locked.items() if "resolved" in package] == []
