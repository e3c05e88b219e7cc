"""Gives each folder a name of its own for what is stored about it, though two folders may be called the same."""

import hashlib
import json
import os
import re
from collections.abc import Callable
from contextlib import suppress
from pathlib import Path

from attrs import asdict, frozen

from trueup import TrueupError
from trueup.internal import ask_git, data_folder, locked, repository_of, write_atomically

_VERSION = 1
_STEM = 40
"""Characters. With a suffix, a name still fits the shortest limit on one, which is that of a canvas."""


@frozen
class _Claim:
    kind: str
    usual: str
    name: str
    folder: str
    commit: str | None
    """A commit by which the repository is recognised after it has moved."""


def in_main_worktree(folder: Path) -> Path:
    """The same place in the repository's main checkout."""
    top = repository_of(folder := folder.resolve())
    with suppress(OSError, ValueError):
        if linked := re.match(r"gitdir: (.+?)(/?\.git|(?<=\.git)|/\.bare)/worktrees/", (top / ".git").read_text()):
            return (top / linked[1]).resolve() / folder.relative_to(top)
    return folder


def claimed_name(kind: str, usual: str, folder: Path, is_foreign: Callable[[], bool]) -> str:
    """The first folder to ask gets the `usual` name, and any other a suffix. All worktrees of a repository are one.

    `is_foreign` says whether what was stored under that name before anyone claimed it is another folder's.
    """
    (home := data_folder() / "names").mkdir(parents=True, exist_ok=True, mode=0o700)
    with locked(home, wait=True):
        claims, place = _read(file := home / "names.json"), str(in_main_worktree(folder))
        rivals = [claim for claim in claims if (claim.kind, claim.usual) == (kind, usual)]
        if own := next((claim for claim in rivals if claim.folder == place), None):
            return own.name
        if moved := next((claim for claim in rivals if _has_moved_to(claim, folder)), None):
            claims.remove(moved)
            name = moved.name
        elif any(claim.name == usual for claim in rivals) or is_foreign():
            name = f"{usual[:_STEM].rstrip('-')}-{hashlib.sha256(os.fsencode(place)).hexdigest()[:6]}"
        else:
            name = usual
        claims.append(_Claim(kind, usual, name, place, ask_git(folder, "rev-parse", "--verify", "--quiet", "HEAD")))
        write_atomically(file, json.dumps({"version": _VERSION, "claims": [*map(asdict, claims)]}, indent=2).encode())
        return name


def claimed_names(kind: str) -> set[str]:
    return {claim.name for claim in _read(data_folder() / "names/names.json") if claim.kind == kind}


def _has_moved_to(claim: _Claim, folder: Path) -> bool:
    is_gone = claim.commit is not None and not Path(claim.folder).exists()
    return is_gone and ask_git(folder, "cat-file", "-e", f"{claim.commit}^{{commit}}") is not None


def _read(file: Path) -> list[_Claim]:
    if not file.exists():
        return []
    try:
        content = json.loads(file.read_bytes())
        if content["version"] > _VERSION:
            raise TrueupError(f"{file} was written by a later trueup. Upgrade, and try again.")
        return [_Claim(**claim) for claim in content["claims"]]
    except (ValueError, KeyError, TypeError):
        raise TrueupError(f"{file} is damaged. Delete it: it only says which folder has which name.") from None
