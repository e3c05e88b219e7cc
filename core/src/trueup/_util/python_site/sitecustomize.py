"""Has a Python that starts in a private copy import the copy, where an editable install names the user's folder.

It runs in the project's interpreter, which may be old, and so imports nothing of trueup.
"""
# ruff: noqa: PTH118, PTH117, PTH120 (to import pathlib would slow the start of every Python)

from __future__ import annotations

import importlib.machinery
import importlib.util
import json
import os
import sys

_HERE = os.path.dirname(__file__)


def _in_copy(path: str) -> str:
    source, copy, pool = json.loads(os.environ["TRUEUP_COPY"])
    real = os.path.join(os.path.realpath(path), "")
    if not os.path.isabs(path) or not real.startswith(source + os.sep) or real.startswith(pool + os.sep):
        return path
    return os.path.normpath(f"{copy}{real[len(source) :]}")


class _Redirected:
    """Stands for the finder that a build backend installed for an editable package."""

    def __init__(self, finder: object) -> None:
        self._finder = finder

    def __getattr__(self, name: str) -> object:
        return getattr(self._finder, name)

    def find_spec(self, name: str, path: object = None, target: object = None) -> object:
        spec = self._finder.find_spec(name, path, target)  # type: ignore[attr-defined]
        if spec is None or not spec.origin or _in_copy(spec.origin) == spec.origin:
            return spec
        return importlib.util.spec_from_file_location(name, _in_copy(spec.origin))


def _redirect() -> None:
    sys.path[:] = [_in_copy(entry) for entry in sys.path if entry != _HERE]
    for number, finder in enumerate(sys.meta_path):
        if "editable" in getattr(finder, "__module__", ""):
            sys.meta_path[number] = _Redirected(finder)  # type: ignore[call-overload]


def _run_shadowed() -> None:
    """Run the `sitecustomize` that this one hides, by which Homebrew's Python finds its packages."""
    spec = importlib.machinery.PathFinder.find_spec(__name__, [entry for entry in sys.path if entry != _HERE])
    if spec and spec.loader:
        spec.loader.exec_module(importlib.util.module_from_spec(spec))


if __name__ == "sitecustomize":
    try:
        _run_shadowed()
    finally:
        if "TRUEUP_COPY" in os.environ:
            _redirect()
