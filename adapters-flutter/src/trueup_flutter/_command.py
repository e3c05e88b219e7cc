"""Reads `serve.cmd`: whether it is `flutter run` itself, which can be given `--machine`, or a wrapper around it."""

import re
import shlex

from trueup import Run
from trueup_flutter._project import is_flutter

_WORD = r"""(?:"(?:\\.|[^"\\])*"|'[^']*'|\\.|[^\s"'\\;&|<>()`\#])+"""
# Other commands may come first, as in `cd app && flutter run`, but none may follow: ours are the last words.
_DIRECT = re.compile(rf"""\bflutter["']?[ \t]+(?:-\S+[ \t]+)*(?:run|attach)((?:[ \t]+{_WORD})*)\s*\Z""")
_DEVICE = re.compile(rf"(?:--device-id(?:=|\s+)|-d\s*)({_WORD})")


def is_ours(run: Run) -> bool:
    """Whether to start the app with `flutter run`. On Android, a Flutter app may be started by other means."""
    command = run.config.serve.cmd
    if run.config.platform == "ios-sim" or re.search(r"\bflutter\W.*\b(run|attach)\b", command):
        return True
    return is_flutter(run.folder) and not re.search(r"\b(flutter\s+(build|install)|gradlew?|adb)\b", command)


def _device(command: str) -> re.Match[str] | None:
    if not (direct := _DIRECT.search(command)):
        return None
    words = re.compile(_WORD).finditer(command, *direct.span(1))
    return next((found for word in words if (found := _DEVICE.match(command, word.start()))), None)


def device_in(command: str) -> str | None:
    found = _device(command)
    return shlex.split(found[1])[0] if found and "$" not in found[1] else None


def for_machine(command: str, device: str) -> str | None:
    """The command, aimed at that device and speaking JSON. `None` for a wrapper."""
    command = command.strip() or "flutter run"
    if not (direct := _DIRECT.search(command)):
        return None
    if named := _device(command):
        command = command[: named.start()].rstrip() + command[named.end() :]
    return f"{command}{'' if '--machine' in direct[1].split() else ' --machine'} -d {shlex.quote(device)}"
