"""The project's own Sass or Less, in a Node process that lasts for as long as it is asked."""

import json
import re
import subprocess
import threading
from collections.abc import Iterator, Mapping
from contextlib import contextmanager, suppress
from pathlib import Path

from trueup import TextFile, TrueupError
from trueup_styles._css.model import Stretch

_MAX_SECONDS = 60
_PRELUDE = re.compile(
    r"""(?:(scss|less)\b[^{}]*\{[^{}]*?)?\b(?:additional|prepend)Data\s*:\s*(["'`])(.*?)(?<!\\)\2""", re.S
)


class CompileError(TrueupError):
    def __init__(self, message: str, loaded: tuple[Path, ...] = ()) -> None:
        super().__init__(message)
        self.loaded = loaded


class Compiler:
    def __init__(self, folder: Path) -> None:
        self._folder = folder
        self._process: subprocess.Popen[str] | None = None

    def compile(self, entry: Stretch, texts: Mapping[Stretch, str]) -> tuple[str, tuple[Path, ...]]:
        """The CSS of `entry` if those stretches had those texts, and the files that it read."""
        job = {
            "file": str(entry.file),
            "syntax": entry.writer.syntax,
            "text": self._prelude(entry.writer.syntax) + texts.get(entry, entry.writer.styles),
            "files": {str(stretch.file): text for stretch, text in texts.items()},
        }
        answer = json.loads(self._ask(json.dumps(job)))
        loaded = tuple(map(Path, answer["loaded"]))
        if "error" in answer:
            raise CompileError(answer["error"], loaded)
        return answer["css"], loaded

    def _prelude(self, syntax: str) -> str:
        """What the bundler's config puts before every file, if it is a plain string."""
        configs = (TextFile.read(file).text for file in sorted(self._folder.glob("*.config.*")) if file.is_file())
        found = (match[3] for text in configs for match in _PRELUDE.finditer(text) if (match[1] or "scss") == syntax)
        return next(found, "").replace("\\n", "\n").replace("\\", "")

    def _ask(self, line: str) -> str:
        with suppress(OSError):
            self._process = self._process or subprocess.Popen(
                ["node", str(Path(__file__).with_name("compile.cjs"))], cwd=self._folder, encoding="utf-8",
                stdin=subprocess.PIPE, stdout=subprocess.PIPE, stderr=subprocess.DEVNULL,
            )  # fmt: skip
            assert self._process.stdin
            assert self._process.stdout
            (watchdog := threading.Timer(_MAX_SECONDS, self._process.kill)).start()
            try:
                print(line, file=self._process.stdin, flush=True)
                # A stylesheet's own plugins may print.
                if answer := next((line[1:] for line in self._process.stdout if line.startswith("\0")), None):
                    return answer
            finally:
                watchdog.cancel()
        self.close()
        raise CompileError("`node` is not on the PATH, or gave no answer")

    def close(self) -> None:
        if process := self._process:
            self._process = None
            with suppress(OSError), process:
                process.kill()


@contextmanager
def compiler_in(folder: Path) -> Iterator[Compiler]:
    compiler = Compiler(folder)
    try:
        yield compiler
    finally:
        compiler.close()
