"""A patch as lines to show, and as a map from the lines of the old files to those of the new."""

import re
from collections.abc import Iterator, Sequence
from itertools import groupby
from typing import Literal

from attrs import frozen

_PLACE = re.compile(r"@@ -(\d+)(?:,\d+)? \+(\d+)(?:,\d+)? @@")


@frozen
class Line:
    kind: Literal["file", "place", "added", "removed", "same", "note"]
    text: str
    """A file's name, or else the line as the patch has it."""
    number: int | None = None
    """The line's number: in the old file for a removed line, and otherwise in the new."""


def lines_of(diff: str) -> Iterator[Line]:
    """A patch, for a person to read. `---x` may be a removed `--x`, so a line's place decides what it is."""
    old = new = 0
    in_hunk = False
    for text in diff.replace("\r\n", "\n").split("\n"):
        if text.startswith("diff --git "):
            in_hunk = False
            both = text.removeprefix("diff --git ")  # one name twice, as there are no renames
            yield Line("file", both[len(both) // 2 + 1 :].strip('"')[2:])
        elif place := _PLACE.match(text):
            in_hunk, old, new = True, int(place[1]), int(place[2])
            yield Line("place", place[0])
        elif not in_hunk:
            if text.startswith(("new file mode", "deleted file mode", "GIT binary patch")):
                yield Line("note", "binary file" if text.startswith("GIT") else text.partition(" mode")[0])
        elif text.startswith("-"):
            yield Line("removed", text, old)
            old += 1
        elif text.startswith(("+", " ")):
            yield Line("added" if text[0] == "+" else "same", text, new)
            old, new = old + (text[0] == " "), new + 1
        elif text:
            yield Line("note", text)


@frozen
class Hunk:
    """Changed lines that follow one another."""

    file: str
    """Its path from the top of the repository."""
    old: range
    new: range
    lines: tuple[Line, ...]

    def is_in(self, source: str | None) -> bool:
        """Whether it is in the file of a `file:line`, which is named from the project's folder."""
        file = re.sub(r"^(\.\./)+", "", (source or "").rpartition(":")[0])
        return bool(file) and f"/{self.file}".endswith(f"/{file}")


def hunks_of(diff: str) -> list[Hunk]:
    hunks, file, old, new = [], "", 1, 1
    lines = (line for line in lines_of(diff) if line.kind != "note")
    for is_changed, group in groupby(lines, lambda line: line.kind in ("added", "removed")):
        own = tuple(group)
        if is_changed:
            removed = sum(line.kind == "removed" for line in own)
            hunks.append(Hunk(file, range(old, old := old + removed), range(new, new := new + len(own) - removed), own))
        for line in () if is_changed else own:
            if line.kind == "file":
                file = line.text
            elif line.kind == "place" and (place := _PLACE.match(line.text)):
                old, new = max(int(place[1]), 1), max(int(place[2]), 1)
            else:
                old, new = old + 1, new + 1
    return hunks


def line_of(source: str | None) -> int:
    """The line number of a `file:line`, or 0 if it has none."""
    return int(number) if (number := (source or "").rpartition(":")[2]).isdecimal() else 0


def moved(source: str | None, hunks: Sequence[Hunk], *, backwards: bool = False) -> str | None:
    """Map a `file:line` from before a patch to after it, or the reverse. A changed line maps to its nearest."""
    if not source or not (line := line_of(source)):
        return source
    own = [hunk for hunk in hunks if hunk.is_in(source)]
    file, shift = min((hunk.file for hunk in own), key=len, default=None), 0
    for start, end in (
        (hunk.new, hunk.old) if backwards else (hunk.old, hunk.new) for hunk in own if hunk.file == file
    ):
        if line in start:
            shift = max(min(end.start + line - start.start, end.stop - 1), 1) - line
        elif line >= start.stop:
            shift = end.stop - start.stop
    return f"{source.rpartition(':')[0]}:{line + shift}"
