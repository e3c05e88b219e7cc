"""Turns absolute paths into the user's repository into paths into its private copy."""

import json
import os
import re
from collections.abc import Mapping
from contextlib import suppress
from pathlib import Path
from typing import Self

from attrs import frozen

from trueup._util.environment import cache_folder, setting

ORIGIN = "source.json"
"""The file in a private copy's folder that says what it is a copy of."""
_PYTHON_SITE = Path(__file__).with_name("python_site")
_STAYING = re.compile(r"HOME|TMPDIR|XDG_\w+|TRUEUP_\w+")
"""Variables that name the user's own folders, even if those lie in the project."""
_WHOLE_PATH = r"(?<![\w.~-])(?:{})(?![^\s\"'/:;,&|)\]}}])"


def pool_folder() -> Path:
    """Where private copies are made. Express serves no file from below a hidden folder, such as `~/.cache`."""
    usual, home = cached_pool_folder(), Path.home().resolve()
    may_move = not setting("CACHE_DIR") and not _is_hidden(home) and os.access(home, os.W_OK)
    return (home / "trueup-copies").resolve() if may_move and _is_hidden(usual) else usual


def cached_pool_folder() -> Path:
    """Version 0.1 made all copies and snapshots here."""
    return cache_folder() / "workspaces"


def _is_hidden(path: Path) -> bool:
    return any(part.startswith(".") for part in path.parts)


def root_in(slot: Path, source: Path) -> Path:
    return slot / "tree" / (source.name or "root")


@frozen
class Relocation:
    source: Path
    copy: Path

    @classmethod
    def around(cls, folder: Path) -> Self | None:
        """The relocation of the private copy that the folder is in, if it is in one."""
        with suppress(OSError, ValueError, KeyError, IndexError):
            slot = pool_folder() / Path(folder).resolve().relative_to(pool_folder()).parts[0]
            source = Path(json.loads((slot / ORIGIN).read_text())["source"])
            return cls(source, root_in(slot, source))
        return None

    def text(self, text: str) -> str:
        """`text` with paths moved into the copy. Those into the cache or the copies stay, even in the repository."""
        if str(self.source) not in text:
            return text
        staying = [str(cache_folder()), str(pool_folder())]
        starts = sorted([str(self.source), *staying], key=len, reverse=True)
        paths = re.compile(_WHOLE_PATH.format("|".join(map(re.escape, starts))))
        return paths.sub(lambda found: found[0] if found[0] in staying else str(self.copy), text)

    def environment(self, inherited: Mapping[str, str]) -> dict[str, str]:
        """The environment for a process in the copy, with paths moved and editable Python installs redirected."""
        env = {name: value if _STAYING.fullmatch(name) else self.text(value) for name, value in inherited.items()}
        env["PYTHONPATH"] = os.pathsep.join(filter(None, [str(_PYTHON_SITE), env.get("PYTHONPATH")]))
        return env | {"TRUEUP_COPY": json.dumps([str(self.source), str(self.copy), str(pool_folder())])}
