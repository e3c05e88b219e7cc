"""Changes as a patch that `git apply` takes."""

import difflib
import io
import os
import tempfile
from collections.abc import Iterator, Sequence
from pathlib import Path

from trueup import Change, TrueupError
from trueup.internal import git


def patch_of(changes: Sequence[Change], inside: Path) -> bytes:
    """The changes as a patch. `inside` is the project's path in its repository, where a patch's paths start."""
    try:
        return _by_git(changes, inside) if changes else b""
    except (OSError, TrueupError):  # git needs room on a disk
        return b"".join(line for change in changes for line in _in_memory(change, inside))


def _in_memory(change: Change, inside: Path) -> Iterator[bytes]:
    path = os.fsencode(os.path.normpath(inside / change.path))
    yield b"diff --git a/%s b/%s\n" % (path, path)
    if change.before is None or change.after is None:
        yield b"%s file mode 100644\n" % (b"new" if change.before is None else b"deleted")
    sides = {b"a/": change.before, b"b/": change.after}
    old, new = (io.BytesIO(content or b"").readlines() for content in sides.values())
    names = [
        b"/dev/null" if content is None else side + path + b"\t" * (b" " in path) for side, content in sides.items()
    ]
    for line in difflib.diff_bytes(difflib.unified_diff, old, new, names[0], names[1]):
        yield line if line.endswith(b"\n") else line + b"\n\\ No newline at end of file\n"


def _by_git(changes: Sequence[Change], inside: Path) -> bytes:
    with tempfile.TemporaryDirectory(prefix="trueup-") as scratch:
        for side in "ab":
            (Path(scratch) / side).mkdir()
            for change in changes:
                if (content := change.before if side == "a" else change.after) is not None:
                    file = Path(scratch, side, os.path.normpath(inside / change.path))
                    file.parent.mkdir(parents=True, exist_ok=True)
                    file.write_bytes(content)
        flags = ["--no-index", "--no-prefix", "--no-renames", "--no-ext-diff", "--binary"]
        return git(Path(scratch), "diff", *flags, "a", "b", ok=(0, 1)).stdout
