"""The source files as they were when a page was approved. The user's repository is only read."""

import hashlib
import io
import json
import os
import zipfile
from collections.abc import Iterable, Iterator, Sequence
from contextlib import suppress
from pathlib import Path
from typing import TypeAlias

from trueup.internal import (
    MARKUP,
    STYLESHEETS,
    ask_git,
    cache_folder,
    content_of,
    git,
    repository_of,
    source_files,
    write_atomically,
)
from trueup_runs.internal import APPROVED_FOLDER

Sources: TypeAlias = dict[str, bytes]
"""The content of each file, by its path from the project."""

_VERSION = 1
_MANIFEST = "manifest.json"
_MAX_BYTES = 1 << 20
"""A larger file is a bundle."""


def keep_sources(project: Path, pages: Sequence[Path]) -> None:
    """Note, in the cache, the commit at which those pages were approved, and each source file that differs from it."""
    if not pages:
        return
    top, digests = repository_of(project), set(map(_digest, pages))
    if commit := ask_git(top, "rev-parse", "--verify", "HEAD^{commit}"):
        untracked = (ask_git(top, "ls-files", "-z", "--others", "--exclude-standard") or "").split("\0")
        paths = [*_changed(top, commit), *untracked]
    else:
        paths = [file.relative_to(top).as_posix() for file in source_files(top)]
    with suppress(OSError, UnicodeError):  # without the record, the commit that added the approval is used
        with zipfile.ZipFile(packed := io.BytesIO(), "w", zipfile.ZIP_DEFLATED) as archive:
            archive.writestr(_MANIFEST, json.dumps({"version": _VERSION, "commit": commit, "pages": sorted(digests)}))
            for path in _sources_among(top, paths):
                archive.writestr(path, (top / path).read_bytes())
        others = set(map(_digest, (project / APPROVED_FOLDER).glob("*.html"))) - digests
        records = list(_records(project))
        for file, _, own in records:
            if others.isdisjoint(own):
                file.unlink()
        number = max((int(file.stem) for file, *_ in records), default=0) + 1
        _folder(project).mkdir(parents=True, exist_ok=True, mode=0o700)
        write_atomically(_folder(project) / f"{number:08}.zip", packed.getvalue())


def sources_since(project: Path, pages: Sequence[Path]) -> list[Sources]:
    """Earlier versions of the files that have changed since. The version likeliest to be the approved one is first.

    That is the one that `keep_sources` noted. On another machine it is the commit that last changed the approved page.
    The last commit is tried too, as the approval may have been committed before its source.
    """
    top, records = repository_of(project), list(_records(project))
    starts: dict[tuple[str | None, Path | None], None] = {}
    for page in pages:
        digest, last = _digest(page), ask_git(top, "log", "-1", "--format=%H", "--no-show-signature", "--", str(page))
        noted = [(commit, file) for file, commit, own in records if digest in own][-1:]
        is_whole = noted and (not noted[0][0] or ask_git(top, "cat-file", "-e", noted[0][0]) is not None)
        starts |= dict.fromkeys(noted if is_whole else [(last, noted[0][1] if noted else None), (last, None)])
        starts |= {} if is_whole else {(ask_git(top, "rev-parse", "--verify", "HEAD^{commit}"), None): None}
    versions = (_version(top, commit, record) for commit, record in starts)
    return [
        {Path(os.path.relpath(top / path, project)).as_posix(): content for path, content in version.items()}
        for version in versions
    ]


def _version(top: Path, commit: str | None, record: Path | None) -> Sources:
    changed = _changed(top, commit) if commit else {}
    found: Sources = {}
    for path in _sources_among(top, changed):
        name = f"{commit}:{changed[path]}"
        shown = git(top, "cat-file", "--filters", name, ok=(0, 128), settings=[f"safe.directory={top}"])
        found |= {} if shown.returncode else {path: shown.stdout}
    if record:
        moved = {old: new for new, old in changed.items()}
        with zipfile.ZipFile(record) as archive:
            found |= {moved.get(path, path): archive.read(path) for path in archive.namelist() if path != _MANIFEST}
    return {path: old for path, old in found.items() if content_of(top / path) not in (old, None)}


def _changed(top: Path, commit: str) -> dict[str, str]:
    """The files that may differ from the commit, each with the path that it had there. This never writes the index."""
    fields = iter((ask_git(top, "diff-index", "-z", "-M", "--name-status", commit, "--") or "").split("\0")[:-1])
    changed = {}
    for status in fields:
        old = next(fields)
        changed[next(fields) if status[0] in "RC" else old] = old
    return changed


def _sources_among(top: Path, paths: Iterable[str]) -> Iterator[str]:
    for path in paths:
        is_named_so = path.lower().endswith(STYLESHEETS + MARKUP) and not any(
            f"/{folder}/" in f"/{path}" for folder in (APPROVED_FOLDER, "node_modules")
        )
        if is_named_so and (file := top / path).is_file() and file.stat().st_size <= _MAX_BYTES:
            yield path


def _records(project: Path) -> Iterator[tuple[Path, str | None, list[str]]]:
    """The saved records, oldest first: each one's file, its commit, and the digests of its pages."""
    for file in sorted(_folder(project).glob("[0-9]" * 8 + ".zip")):
        with suppress(OSError, ValueError, KeyError, zipfile.BadZipFile):
            with zipfile.ZipFile(file) as archive:
                manifest = json.loads(archive.read(_MANIFEST))
            if manifest["version"] == _VERSION:
                yield file, manifest["commit"], manifest["pages"]


def _folder(project: Path) -> Path:
    return cache_folder() / "approvals" / hashlib.sha256(os.fsencode(project.resolve())).hexdigest()[:16]


def _digest(page: Path) -> str:
    return hashlib.sha256(page.read_bytes()).hexdigest()
