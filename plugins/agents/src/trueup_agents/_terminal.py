"""A program that runs its arguments on a pseudo-terminal, and passes on their output and exit code."""

import os
import select
import subprocess
import sys
import termios
from contextlib import suppress

_SIZE = (50, 500)  # wide, so that a message is not broken across lines


def main(argv: list[str]) -> int:
    ours, theirs = os.openpty()
    termios.tcsetwinsize(theirs, _SIZE)
    env = os.environ | {"PAGER": "cat", "GIT_PAGER": "cat"}  # nobody is there to turn a page
    process = subprocess.Popen(argv, env=env, preexec_fn=lambda: os.login_tty(theirs))
    # `theirs` stays open here, so the end comes from the exit and not from whatever else holds the terminal.
    while process.poll() is None:
        _relay(ours)
    for _ in range(16):  # more than a terminal holds, yet an end to a child that goes on printing
        if not _relay(ours):
            break
    return process.returncode if process.returncode >= 0 else 128 - process.returncode


def _relay(terminal: int) -> int:
    with suppress(OSError):
        if select.select([terminal], [], [], 0.05)[0]:
            count = sys.stdout.buffer.write(os.read(terminal, 65536))
            sys.stdout.buffer.flush()
            return count
    return 0


if __name__ == "__main__":
    sys.exit(main(sys.argv[1:]))
