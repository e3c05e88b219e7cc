"""Turns what the Dart compiler printed into findings."""

import os
import re
from collections.abc import Iterable

from trueup import BuildError, Finding, Run

# Gradle passes the compiler's line on as it is. For Xcode, Flutter puts this before it.
_ERROR = re.compile(r"(?:Error \(Xcode\): |ERROR: )?(?:file://)?(\S.*?\.dart):(\d+):\d+: Error: (.+)")
_MOST = 10


def build_error(run: Run, what: str, lines: Iterable[str]) -> BuildError:
    """A `BuildError` with a finding for each compile error. `what` opens its message."""
    said = [line.rstrip() for line in lines if line.strip()]
    errors = dict.fromkeys(found.groups() for line in said if (found := _ERROR.match(line.strip())))
    findings = [
        Finding(
            target=run.targets[0].name,
            element="the last edit, now reverted",
            property="build",
            is_=message,
            want="no compile error",
            source=f"{os.path.relpath(run.folder / file, run.folder)}:{line}",
        )
        for file, line, message in list(errors)[:_MOST]
    ]
    if findings:
        return BuildError("\n".join([what, *(f"{finding.source}: {finding.is_}" for finding in findings)]), findings)
    last = "\n".join(line[:500] for line in said[-20:])
    return BuildError(f"{what} Its last output:\n{last}" if last else f"{what} It printed nothing.")
