"""The record of what an apply changes. It is on disk before any of the user's files is touched."""

import json
import os
import shutil
from collections.abc import Sequence
from pathlib import Path

from trueup._errors import TrueupError
from trueup._values import Change

_VERSION = 1
INDEX = "journal.json"
DRAFT = ".trueup-draft.tmp"


def save(plan: Sequence[Change], journal: Path) -> None:
    journal.mkdir(exist_ok=True)
    entries = []
    for number, step in enumerate(plan):
        entry: dict[str, str | None] = {"path": step.path}
        for side, content in (("before", step.before), ("after", step.after)):
            entry[side] = None if content is None else f"{number}.{side}"
            write(journal / f"{number}.{side}", content)
        entries.append(entry)
    write(journal / INDEX, json.dumps({"version": _VERSION, "files": entries}, indent=2).encode())


def load(journal: Path) -> list[Change]:
    def content(name: str | None) -> bytes | None:
        return None if name is None else (journal / Path(name).name).read_bytes()

    try:
        index = json.loads((journal / INDEX).read_bytes())
        if index["version"] != _VERSION:
            raise TrueupError(f"{journal} was written by a later trueup. Upgrade, and try again.")
        return [
            Change(path=str(each["path"]), before=content(each["before"]), after=content(each["after"]))
            for each in index["files"]
        ]
    except (OSError, ValueError, KeyError, TypeError) as error:
        raise TrueupError(f"{journal} is damaged ({error}). Check its files with `git diff`, and delete it.") from None


def write(file: Path, content: bytes | None) -> None:
    """Replace or delete a file in one step."""
    if content is None:
        file.unlink(missing_ok=True)
        return
    file.parent.mkdir(parents=True, exist_ok=True)
    draft = file.with_name(DRAFT)
    draft.unlink(missing_ok=True)
    try:
        with draft.open("xb") as stream:
            stream.write(content)
            stream.flush()
            os.fsync(stream.fileno())
        if file.exists():
            shutil.copymode(file, draft)
            if os.geteuid() == 0:  # as in a container, where the file must stay its owner's
                os.chown(draft, file.stat().st_uid, file.stat().st_gid)
        draft.replace(file)
    finally:
        draft.unlink(missing_ok=True)
