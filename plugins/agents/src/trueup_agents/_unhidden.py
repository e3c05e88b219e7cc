"""Paths with no hidden folder in them, for an agent that refuses any other and does not resolve links."""

import tempfile
from pathlib import Path

from attrs import evolve

from trueup import Run


def _is_hidden(path: Path) -> bool:
    return any(part.startswith(".") for part in path.parts)


def temporary_folder() -> Path:
    usual = Path(tempfile.gettempdir()).resolve()
    return Path("/tmp") if _is_hidden(usual) else usual


def reached(folder: Path, link: Path) -> Path:
    """The folder's path, or if that is hidden, `link`, which is made to lead to it."""
    if not _is_hidden(folder):
        return folder
    link.symlink_to(folder)
    return link


def run_reached(run: Run, link: Path) -> Run:
    """The run, with its folders named through `link` if they must be."""
    root = reached(run.root, link)
    folder = root / run.folder.relative_to(run.root)
    return evolve(run, root=root, folder=folder)
