"""The distributions in the checkout, and empty environments that have only what they declare."""

import tomllib
import venv
from functools import cache
from importlib.metadata import distribution
from pathlib import Path

from packaging.requirements import Requirement

from support import ROOT


def read(file):
    return tomllib.loads(file.read_text())


WHOLE = read(ROOT / "pyproject.toml")
MEMBERS = {
    file.parent: read(file)
    for pattern in ("core", "adapters-*", "plugins/*")
    for file in sorted(ROOT.glob(f"{pattern}/pyproject.toml"))
}
FOLDERS = {member["project"]["name"]: folder for folder, member in MEMBERS.items()}


def plugins_in(project):
    return project.get("entry-points", {}).get("trueup", {})


def needs(folder):
    """The members that it takes to install one, itself too, and the lines by which they ask for other packages."""
    members, lines = {folder}, set()
    for line in MEMBERS[folder]["project"]["dependencies"]:
        name, is_ours, _ = line.partition(" @ ")
        more_members, more_lines = needs(FOLDERS[name]) if is_ours else (set(), {line})
        members, lines = members | more_members, lines | more_lines
    return members, lines


@cache
def installed(name):
    """What a package has put into site-packages, and what it requires."""
    found = distribution(name)
    tops = {file.parts[0] for file in found.files} - {"..", "__pycache__"}
    return [Path(found.locate_file(top)) for top in tops], [Requirement(line) for line in found.requires or ()]


class Environment:
    def __init__(self, folder):
        venv.create(folder, symlinks=True)
        self.programs = folder / "bin"
        [self.packages] = folder.glob("lib/*/site-packages")

    def lend(self, *lines):
        """Link in those packages of the tests' own environment, and all that they need. pip would take a minute."""
        waiting, seen = [Requirement(line) for line in lines], set()
        while waiting:
            wanted = waiting.pop()
            if (key := (wanted.name, *sorted(wanted.extras))) in seen:
                continue
            seen.add(key)
            tops, requirements = installed(wanted.name)
            for top in tops:
                if not (self.packages / top.name).exists():
                    (self.packages / top.name).symlink_to(top)
            for requirement in requirements:
                if not requirement.marker or any(
                    requirement.marker.evaluate({"extra": extra}) for extra in ("", *wanted.extras)
                ):
                    waiting.append(requirement)
