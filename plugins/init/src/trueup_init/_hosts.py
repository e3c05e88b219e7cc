"""Registers trueup with a coding agent, in the project's own files: an MCP entry and a block of rules."""

import re
import tomllib
from collections.abc import Callable, Mapping
from pathlib import Path
from typing import Any

from attrs import field, frozen

from trueup import TextFile, TrueupError
from trueup.internal import suggest
from trueup_init._environment import NEEDED
from trueup_init._jsonc import with_member

_NAME = "trueup"
_COMMAND = {"command": _NAME, "args": ["mcp"]}
# For hosts that end a call after a fixed time, whatever its progress. An agent's four rounds may take an hour.
_CALL_SECONDS = 7200
_ALIASES = {
    "antigravity": "agy",
    "antigravitycli": "agy",
    "claudecode": "claude",
    "codexcli": "codex",
    "geminicli": "gemini",
}
_BEGIN, _END = "<!-- trueup:begin -->", "<!-- trueup:end -->"
_RULES = f"""\
{_BEGIN}
## UI work: the trueup tools

- To see what is wrong with the UI, call `ui_review`. It changes nothing.
- After you edit styles or markup in the project, call `ui_check` with its `project_dir`, and fix its `regressions`.
- To make a page match a design, start with `ui_begin`. It finds designs in `design/`, serves the app, and shows both.
  Read its `files` in one go, make all edits in its `workspace` within its `rules`, call `ui_check`, then `ui_finish`.
  You need no server, screenshot or measuring script of your own. Stop when `nothing_left` is true.
- If styles have only drifted from the design, `ui_implement` repairs them in one call.
- `match_score` is measured, so trust it over your reading of a screenshot. Tell the user of any `escalations`, and of
  what is under `for_person`.
- `ui_undo` takes a run back. No config is needed; `ui_init` writes one to customise.
{_END}
"""


@frozen(kw_only=True)
class Host:
    """Of several files, the first that exists is used, or else the first."""

    settings: tuple[str, ...]
    key: str = "mcpServers"
    entry: Mapping[str, Any] = field(factory=_COMMAND.copy)
    rules: tuple[str, ...] = ("AGENTS.md",)
    then: str
    """What is left for the user to do."""


HOSTS = {
    "agy": Host(
        settings=(".agents/mcp_config.json",),
        entry={**_COMMAND, "timeoutSeconds": _CALL_SECONDS},
        then="Start `agy` here, and trust the folder. Its /mcp command lists the server.",
    ),
    "claude": Host(
        settings=(".mcp.json",),
        entry={"type": "stdio", **_COMMAND},
        rules=("CLAUDE.md", ".claude/CLAUDE.md"),
        then="Start Claude Code here, and approve the server when it asks.",
    ),
    "codex": Host(
        settings=(".codex/config.toml",),
        key="mcp_servers",
        entry={**_COMMAND, "tool_timeout_sec": _CALL_SECONDS, "env_vars": NEEDED},
        then="Start Codex here. It reads this entry once you trust the project.",
    ),
    "cursor": Host(
        settings=(".cursor/mcp.json",),
        entry={"type": "stdio", **_COMMAND},
        then="Switch the server on in Cursor's MCP settings.",
    ),
    "gemini": Host(
        settings=(".gemini/settings.json",),
        entry={**_COMMAND, "timeout": _CALL_SECONDS * 1000},
        rules=("GEMINI.md",),
        then="Start Gemini CLI here. It reads this entry once you trust the folder. "
        "It no longer serves personal Google accounts: with one of those, use --host agy.",
    ),
    "opencode": Host(
        settings=("opencode.json", "opencode.jsonc"),
        key="mcp",
        entry={"type": "local", "command": [_NAME, "mcp"]},
        rules=("AGENTS.md", "CLAUDE.md"),  # a new AGENTS.md would hide the other
        then="Start opencode here.",
    ),
    "amp": Host(
        settings=(".amp/settings.json", ".amp/settings.jsonc"),
        key="amp.mcpServers",
        rules=("AGENTS.md", "AGENT.md", "CLAUDE.md"),
        then="Run `amp mcp approve trueup` here.",
    ),
    "vscode": Host(
        settings=(".vscode/mcp.json",),
        key="servers",
        entry={"type": "stdio", **_COMMAND},
        rules=(".github/copilot-instructions.md",),
        then="Open this folder in VS Code, and trust the server when it asks.",
    ),
}


@frozen
class Edit:
    file: Path
    addition: str
    """What the file would hold if it had nothing else."""
    content: bytes | None
    """The whole file with the addition, or `None` if it has it already."""


def host_named(name: str) -> Host:
    key = re.sub(r"[\W_]", "", name.lower())
    key = _ALIASES.get(key, key)
    if key not in HOSTS:
        raise TrueupError(f"There is no host '{name}'. {suggest(key, HOSTS)}")
    return HOSTS[key]


def edits_for(project: Path, host: Host) -> list[Edit]:
    """Nothing is written here, so a fault in either file leaves both alone."""
    settings, rules = _first(project, host.settings), _first(project, host.rules)
    merge = _in_toml if settings.suffix == ".toml" else with_member
    return [_edit(settings, lambda text: merge(text, (host.key, _NAME), host.entry)), _edit(rules, _with_rules)]


def _first(project: Path, names: tuple[str, ...]) -> Path:
    return next((project / name for name in names if (project / name).exists()), project / names[0])


def _edit(file: Path, merge: Callable[[str], str]) -> Edit:
    old = TextFile.read(file) if file.exists() else TextFile("")
    try:
        text = merge(old.text)
    except (ValueError, RecursionError) as error:
        raise TrueupError(
            f"{file} was left alone: {error}. Fix it and run again, or add this by hand:\n{merge('')}"
        ) from None
    return Edit(file, merge(""), None if text == old.text else old.encode(text))


def _in_toml(text: str, path: tuple[str, str], value: Any) -> str:
    key, name = path
    before = tomllib.loads(text)
    if not isinstance(servers := before.get(key, {}), dict):
        raise ValueError(f"'{key}' is not a table")
    if name in servers:
        return text
    import tomlkit  # no other command needs it

    # A table at the end disturbs nothing. Only an inline table cannot be extended so.
    merged = _appended(text, tomlkit.dumps({key: {name: value}}))
    try:
        tomllib.loads(merged)
    except tomllib.TOMLDecodeError:
        document: Any = tomlkit.parse(text)
        document[key][name] = value
        merged = tomlkit.dumps(document)
    if tomllib.loads(merged) != before | {key: {**servers, name: value}}:
        raise ValueError(f"'{key}' cannot be extended in place")
    return merged


def _with_rules(text: str) -> str:
    if _BEGIN not in text and _END not in text:
        return _appended(text, _RULES)
    start, end = text.find(_BEGIN), text.find(_END)
    if not 0 <= start < end or text.count(_BEGIN) > 1:
        raise ValueError(f"it needs one {_BEGIN}, and one {_END} after it")
    return text[:start] + _RULES.rstrip().replace("\n", _newline(text)) + text[end + len(_END) :]


def _appended(text: str, block: str) -> str:
    """With one empty line between."""
    breaks = text[len(text.rstrip()) :].count("\n") if text else 2
    return text + ("\n" * (2 - breaks) + block).replace("\n", _newline(text))


def _newline(text: str) -> str:
    return "\r\n" if "\r\n" in text else "\n"
