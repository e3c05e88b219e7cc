"""Fits the commands of the config to the private copy."""

import re
import shlex
from pathlib import Path

from trueup import Run
from trueup.internal import original_of

_QUOTED = re.compile(r"""\\.|'[^']*'|"(?:\\.|[^"\\])*\"""", re.DOTALL)


def in_copy(command: str, run: Run) -> str:
    """The command with each absolute path into the user's repository turned into the copy's."""
    source = original_of(run)
    spellings = {str(source), re.sub(r"([^\w/.-])", r"\\\1", str(source))}
    if source.is_relative_to(Path.home()):
        inside = source.relative_to(Path.home())
        spellings |= {f"{home}/{inside}" for home in ("~", "$HOME", "${HOME}")}
    paths = re.compile(rf"""(?<![^\s"'=:;&|(])(?:{"|".join(map(re.escape, spellings))})(?![^\s"'/:;&|)])""")

    def swap(match: re.Match[str]) -> str:
        around = (other[0][0] for other in _QUOTED.finditer(command) if other.start() < match.start() < other.end())
        quote = next(around, "")
        return f"{quote}{shlex.quote(str(run.root))}{quote}"

    return paths.sub(swap, command)
