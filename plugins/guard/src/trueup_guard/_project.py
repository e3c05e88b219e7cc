"""What the guard knows of the project around a changed file. Outside a run, that is the file alone."""

import os
from contextlib import suppress
from pathlib import Path

from attrs import frozen

from trueup import Run, TextFile, TrueupError
from trueup.internal import repository_of
from trueup_guard._usage import Usage, usage_in

_ENDINGS = ("", ".jsx", ".tsx", ".js", ".ts", "/index.jsx", "/index.tsx", "/index.js", "/index.ts")


@frozen
class Project:
    path: str
    """The path of the changed file."""
    run: Run | None

    def usage(self) -> Usage:
        """What the project relies on, read from the user's own files, which no worker can have edited."""
        if not self.run:
            return Usage()
        if "guard" not in self.run.memo:
            self.run.memo["guard"] = usage_in(repository_of(self.run.project))
        usage: Usage = self.run.memo["guard"]
        return usage

    def module(self, specifier: str) -> list[str]:
        """The code of a file that this one imports: as it is now, and as the user has it, if they do."""
        if not (run := self.run):
            return []
        stems = [f"{Path(self.path).parent}/{specifier}"] if specifier.startswith(".") else []
        stems += [f"src/{specifier[2:]}", specifier[2:]] if specifier[:2] in ("@/", "~/") else []
        for path in (stem + ending for stem in stems for ending in _ENDINGS):
            if (file := Path(os.path.normpath(run.folder / path))).is_relative_to(run.root) and file.is_file():
                with suppress(OSError, TrueupError):
                    return [TextFile.read(other).text for other in (file, run.project / path) if other.is_file()]
        return []
