"""The `check` commands of the config, as trials."""

import os
from collections import deque
from collections.abc import Sequence
from pathlib import Path

import anyio
from anyio.to_thread import run_sync
from attrs import define

from trueup import Run, Trial, TrueupError, supervised
from trueup.internal import content_of, judge_path, source_files, write_atomically
from trueup_implement._check_output import Outcome, new_faults
from trueup_runs.internal import in_copy

_CHECK_SECONDS = 600
_CANNOT_RUN = (126, 127)
"""A shell's codes for a command that is not executable, or not found."""
_QUOTED_LINES = 20
_MAX_LINES, _LONGEST_LINE = 100_000, 500
"""They bound the memory that a runaway command takes."""
_MAX_SOURCE_BYTES = 8 << 20
"""A larger file is a picture or a bundle, which no formatter rewrites."""


class CheckCommands(tuple[str, ...]):
    """Shell commands that the app has to go on passing, such as its tests."""


def check_trials(run: Run) -> list[Trial]:
    """The user's `check` commands, which run in the private copy."""
    return [
        Trial(name="A check", failure=_Check(command, run).failure) for command in run.config.section(CheckCommands)
    ]


@define
class _Check:
    """One check command. It first runs before any edit; if that fails, a later run fails only by doing worse."""

    command: str
    run: Run
    _baseline: Sequence[Outcome] = ()

    async def failure(self) -> str | None:
        now = await self._outcome()
        if not self._baseline:
            await self._set_baseline(now)
        elif now.code != 0:
            faults = now.lines if self._baseline[0].code == 0 else new_faults(self._baseline, now)
            if faults or all(now.code != earlier.code for earlier in self._baseline):
                return self._in_words(now, faults)
        return None

    async def _set_baseline(self, first: Outcome) -> None:
        if first.code in _CANNOT_RUN:
            words = self._in_words(first, first.lines)
            raise TrueupError(f"A check cannot run: {words}\nInstall what it needs, or take it out of 'check'.")
        # A second run shows whether its output varies by itself.
        self._baseline = [first, await self._outcome()] if first.code else [first]
        if first.code != 0:
            self.run.warn(
                f"A check fails before any edit, so only its new faults count: {self._in_words(first, first.lines)}"
            )

    async def _outcome(self) -> Outcome:
        """Run the command, and then restore any file that it rewrote in the private copy, as a formatter would."""
        before = await run_sync(_editable_files, self.run)
        outcome = await _execute(self.command, self.run)
        await run_sync(_put_back, before)
        return outcome

    def _in_words(self, outcome: Outcome, lines: Sequence[str]) -> str:
        ending = f"did not end in {_CHECK_SECONDS} s" if outcome.code is None else f"exited with code {outcome.code}"
        quoted = "\n".join(lines[-_QUOTED_LINES:]).strip()
        return f"`{self.command}` {ending}. {quoted}".strip()


async def _execute(command: str, run: Run) -> Outcome:
    run.progress(f"Checking with `{command}`")
    code, lines = None, deque[str](maxlen=_MAX_LINES)

    def listen(line: str) -> None:
        lines.append(line[:_LONGEST_LINE].rstrip())

    # With no input, a test runner does not wait for keys or watch for changes.
    async with supervised(f"exec </dev/null\n{in_copy(command, run)}", run.folder, {"CI": "1"}, listen=listen) as child:
        with anyio.move_on_after(_CHECK_SECONDS):
            code = await child.wait()
        printed, last = [line for line in lines.copy() if line], child.output(1)[:_LONGEST_LINE]
    is_unended = last and not (printed and printed[-1].endswith(last.strip()))
    return Outcome(code, [*printed, last] if is_unended else printed)


def _editable_files(run: Run) -> dict[Path, bytes]:
    files = source_files(run.root, lambda folder: folder.name in ("node_modules", ".git"))
    allowed = (file for file in files if judge_path(os.path.relpath(file, run.folder), run.config).action == "allow")
    plain = (file for file in allowed if file.is_file() and not file.is_symlink())
    return {file: file.read_bytes() for file in plain if file.stat().st_size <= _MAX_SOURCE_BYTES}


def _put_back(files: dict[Path, bytes]) -> None:
    for file, content in files.items():
        if content_of(file) != content:
            write_atomically(file, content)
