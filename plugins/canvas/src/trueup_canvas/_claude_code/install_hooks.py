"""Adds `trueup hook`, or the check, to a project's Claude Code settings, and keeps all that is there."""

import json
import re
import shlex
import shutil
import sys
from pathlib import Path

from trueup import TextFile, TrueupError
from trueup_canvas._claude_code.hook import FILE_TOOLS
from trueup_canvas._model.extensions import Json

_EVENTS = ("Stop", "SubagentStop", "PostToolUse", "UserPromptSubmit", "SessionStart")
_CHECK = 'check --hook "$CLAUDE_PROJECT_DIR"'
_SECONDS = {"hook": 15, _CHECK: 900}
"""The timeout of each hook. The check starts the app twice, and a large one compiles each page."""


def merged(file: Path, *, is_local: bool, is_check: bool = False) -> bytes:
    """The file's content with our hooks added. With `is_local`, they run this Python, not `trueup` on the PATH."""
    old = TextFile.read(file) if file.exists() else TextFile("")
    is_local = is_local or not shutil.which("trueup")
    program = f"{shlex.quote(sys.executable)} -m trueup" if is_local else "trueup"
    try:
        settings = json.loads(old.text.strip() or "{}")
        before = json.dumps(settings)
        for event in ["Stop"] if is_check else _EVENTS:
            _add(settings.setdefault("hooks", {}).setdefault(event, []), event, program, _CHECK if is_check else "hook")
    except (ValueError, RecursionError) as error:
        raise TrueupError(f"{file} was left alone, as it is not valid JSON ({error}). Fix it and run again.") from None
    except (AttributeError, TypeError):
        raise TrueupError(f"{file} was left alone: 'hooks' must map each event to a list. Fix it.") from None
    if json.dumps(settings) == before:
        return file.read_bytes()
    indent = found[1] if (found := re.search(r'^([ \t]+)"', old.text, re.MULTILINE)) else "  "
    text = json.dumps(settings, indent=indent, ensure_ascii=False) + "\n"
    return old.encode(text.replace("\n", "\r\n") if "\r\n" in old.text else text)


def _add(groups: list[Json], event: str, program: str, arguments: str) -> None:
    ours = re.compile(rf"\btrueup['\"]? {arguments.split()[0]}\b")
    if not any(ours.search(hook.get("command", "")) for group in groups for hook in group.get("hooks", ())):
        matcher = {"matcher": "|".join(FILE_TOOLS)} if event == "PostToolUse" else {}
        hook = {"type": "command", "command": f"{program} {arguments}", "timeout": _SECONDS[arguments]}
        groups.append({**matcher, "hooks": [hook]})
