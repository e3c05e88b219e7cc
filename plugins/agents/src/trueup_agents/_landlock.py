"""A program that gives up the right to write to some folders, then becomes the command in its arguments.

Its first argument is JSON: the protected folders, and the writable ones inside them.
"""

import ctypes
import json
import os
import signal
import struct
import sys
from collections.abc import Iterator
from contextlib import suppress
from pathlib import Path

# From linux/landlock.h and linux/prctl.h. The calls have the same numbers on every architecture but Alpha.
_CREATE_RULESET, _ADD_RULE, _RESTRICT_SELF = 444, 445, 446
_PATH_BENEATH = 1
_NO_NEW_PRIVS = 38
_FILE_RIGHTS = 1 << 1 | 1 << 14  # write and truncate. A kernel before 6.2 refuses the second, and so goes unused.
_RIGHTS = _FILE_RIGHTS | sum(1 << bit for bit in range(4, 14))  # remove, make, link and rename

_libc = ctypes.CDLL(None, use_errno=True)


def _call(function: str, *arguments: int | bytes | None) -> int:
    words = [ctypes.c_long(argument) if isinstance(argument, int) else argument for argument in arguments]
    if (result := int(getattr(_libc, function)(*words))) < 0:
        raise OSError(ctypes.get_errno(), os.strerror(ctypes.get_errno()))
    return result


def _all_but(protected: list[Path], folder: Path) -> Iterator[Path]:
    """Every tree that holds no protected folder. Landlock can only grant, and only whole trees."""
    if folder in protected:
        return
    if not any(path.is_relative_to(folder) for path in protected):
        yield folder
        return
    with suppress(PermissionError):
        for entry in folder.iterdir():
            yield from _all_but(protected, entry)


def _grant(ruleset: int, path: Path) -> None:
    if sys.platform == "linux":
        # A link is not followed: it may lead into a protected folder.
        descriptor = os.open(path, os.O_PATH | os.O_NOFOLLOW)
        try:
            rights = _RIGHTS if path.is_dir() and not path.is_symlink() else _FILE_RIGHTS
            _call("syscall", _ADD_RULE, ruleset, _PATH_BENEATH, struct.pack("=Qi", rights, descriptor), 0)
        finally:
            os.close(descriptor)


def _restrict(protected: list[Path], writable: list[Path]) -> None:
    ruleset = _call("syscall", _CREATE_RULESET, struct.pack("=Q", _RIGHTS), 8, 0)
    for path in [*_all_but(protected, Path("/")), *writable]:
        with suppress(OSError):  # gone since it was listed, or out of our reach anyway
            _grant(ruleset, path)
    _call("prctl", _NO_NEW_PRIVS, 1, 0, 0, 0)
    _call("syscall", _RESTRICT_SELF, ruleset, 0)
    os.close(ruleset)


if __name__ == "__main__":
    try:
        _restrict(*([Path(path) for path in paths] for paths in json.loads(sys.argv[1])))
    except OSError as error:
        sys.exit(f"Landlock is not available: {error.strerror}")
    # Python ignores SIGPIPE, and the command must not inherit that.
    signal.signal(signal.SIGPIPE, signal.SIG_DFL)
    os.execvp(sys.argv[2], sys.argv[2:])
