"""Registers trueup with a coding agent, in the project's own files: an MCP entry, the skill and a block of rules."""

import re
import tomllib
from collections.abc import Callable, Mapping
from functools import partial
from pathlib import Path
from typing import Any

from attrs import field, frozen

from trueup import TextFile, TrueupError
from trueup.internal import pool_folder, suggest
from trueup_init._environment import NEEDED, SECRETS
from trueup_init._jsonc import NotAnObjectError, with_member
from trueup_init._seal import is_untouched, sealed
from trueup_runs.internal import skill_text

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
_RULES = """\
## UI work

To match a page to a design, and after any edit of styles or markup, follow the `trueup` skill.
Before you finish, call `ui_check` with the `project_dir`, or run `trueup check`, and fix its regressions.
"""


@frozen(kw_only=True)
class Host:
    """Where a coding agent keeps its settings. Of several files, the first that exists is used, or else the first."""

    settings: tuple[str, ...]
    key: str = "mcpServers"
    entry: Mapping[str, Any] = field(factory=_COMMAND.copy)
    rules: tuple[str, ...] = ("AGENTS.md",)
    skills: str = ".agents/skills"
    grants: Callable[[str], Mapping[tuple[str, ...], Any]] = lambda _: {}
    """Given the folder of private copies, the settings by key that let the agent edit there after `ui_begin`."""
    grants_file: str = ""
    """The file for `grants`, if it is not the one with the MCP entry."""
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
        skills=".claude/skills",
        grants=lambda copies: {("permissions", "additionalDirectories"): [copies]},
        grants_file=".claude/settings.json",
        then="Start Claude Code here, and approve the server when it asks.",
    ),
    "codex": Host(
        settings=(".codex/config.toml",),
        key="mcp_servers",
        entry={**_COMMAND, "tool_timeout_sec": _CALL_SECONDS, "env_vars": NEEDED},
        grants=lambda copies: {("sandbox_workspace_write", "writable_roots"): [copies]},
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
        grants=lambda copies: {
            ("context", "includeDirectories"): [copies],
            ("security", "environmentVariableRedaction", "allowed"): SECRETS,
        },
        then="Start Gemini CLI here. It reads this entry once you trust the folder. "
        "It no longer serves personal Google accounts: with one of those, use --host agy.",
    ),
    "opencode": Host(
        settings=("opencode.json", "opencode.jsonc"),
        key="mcp",
        entry={"type": "local", "command": [_NAME, "mcp"]},
        rules=("AGENTS.md", "CLAUDE.md"),  # a new AGENTS.md would hide the other
        grants=lambda copies: {("permission", "external_directory", f"{copies}/**"): "allow"},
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
class FileEdit:
    file: Path
    addition: str
    """What the file would hold if it had nothing else."""
    content: bytes | None
    """The whole file with the addition, or `None` if it has it already."""
    is_edited: bool = False
    """Whether the user has changed what trueup wrote there, which is then left as it is."""


class _EditedError(Exception):
    pass


def host_named(name: str) -> Host:
    key = re.sub(r"[\W_]", "", name.lower())
    key = _ALIASES.get(key, key)
    if key not in HOSTS:
        raise TrueupError(f"There is no host '{name}'. {suggest(key, HOSTS)}")
    return HOSTS[key]


def edits_for(project: Path, host: Host) -> list[FileEdit]:
    """The edits that register trueup. Nothing is written here, so a fault in one file leaves all alone."""
    settings, rules = _first(project, host.settings), _first(project, host.rules)
    members: dict[Path, dict[tuple[str, ...], Any]] = {settings: {(host.key, _NAME): host.entry}}
    copies, home = pool_folder(), Path.home().resolve()
    grants = host.grants(f"~/{copies.relative_to(home)}" if copies.is_relative_to(home) else str(copies))
    members.setdefault(project / host.grants_file if host.grants_file else settings, {}).update(grants)
    # Claude Code reads AGENTS.md only where there is no CLAUDE.md.
    hides = rules == project / "CLAUDE.md" and (project / "AGENTS.md").exists() and not rules.is_symlink()
    return [
        *(_edit(file, partial(_with_members, file, own)) for file, own in members.items()),
        _edit(project / host.skills / _NAME / "SKILL.md", _with_skill),
        _edit(rules, partial(_with_rules, "@AGENTS.md\n\n" * hides)),
    ]


def _with_members(file: Path, members: Mapping[tuple[str, ...], Any], text: str) -> str:
    for path, value in members.items():
        try:
            text = (_in_toml if file.suffix == ".toml" else with_member)(text, path, value)
        except NotAnObjectError:
            if path[0] != "permission":  # there, one word is the user's rule for every folder
                raise
    return text


def _first(project: Path, names: tuple[str, ...]) -> Path:
    return next((project / name for name in names if (project / name).exists()), project / names[0])


def _edit(file: Path, merge: Callable[[str], str]) -> FileEdit:
    old = TextFile.read(file) if file.exists() else TextFile("")
    try:
        text = merge(old.text)
    except _EditedError:
        return FileEdit(file, merge(""), None, is_edited=True)
    except (ValueError, RecursionError) as error:
        raise TrueupError(
            f"{file} was left alone: {error}. Fix it and run again, or add this by hand:\n{merge('')}"
        ) from None
    return FileEdit(file, merge(""), None if text == old.text else old.encode(text))


def _in_toml(text: str, path: tuple[str, ...], value: Any) -> str:
    key, name = path
    before = tomllib.loads(text)
    if not isinstance(servers := before.get(key, {}), dict):
        raise ValueError(f"'{key}' is not a table")
    import tomlkit  # no other command needs it

    if isinstance(value, list) and isinstance(servers.get(name), list):
        parsed: Any = tomlkit.parse(text)
        parsed[key][name].extend([item for item in value if item not in servers[name]])
        return tomlkit.dumps(parsed)
    if name in servers:
        return text
    # A table at the end disturbs nothing. One that is inline, or is there already, cannot be extended so.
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


def _with_skill(text: str) -> str:
    if text.split() == skill_text().split():  # as another installer copies it
        return text
    if not is_untouched(text):
        raise _EditedError
    return sealed(skill_text()).replace("\n", _newline(text))


def _with_rules(opening: str, text: str) -> str:
    """The text with trueup's block of rules. `opening` goes first in a file that has nothing of the user's."""
    if not re.sub(f"(?s){_BEGIN}.*?{_END}", "", text).strip():
        text = opening.replace("\n", _newline(text)) + text
    block = f"{_BEGIN}\n{sealed(_RULES)}{_END}\n"
    if _BEGIN not in text and _END not in text:
        return _appended(text, block)
    start, end = text.find(_BEGIN), text.find(_END)
    if not 0 <= start < end or text.count(_BEGIN) > 1:
        raise ValueError(f"it needs one {_BEGIN}, and one {_END} after it")
    if not is_untouched(text[start + len(_BEGIN) : end]):
        raise _EditedError
    return text[:start] + block.rstrip().replace("\n", _newline(text)) + text[end + len(_END) :]


def _appended(text: str, block: str) -> str:
    """The text with the block appended, after one empty line."""
    breaks = text[len(text.rstrip()) :].count("\n") if text else 2
    return text + ("\n" * (2 - breaks) + block).replace("\n", _newline(text))


def _newline(text: str) -> str:
    return "\r\n" if "\r\n" in text else "\n"
