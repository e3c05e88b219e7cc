"""How each agent is started for one turn, with nobody there to answer it."""

import json
import math
import os
import re
import shutil
from collections.abc import Callable
from pathlib import Path

from attrs import frozen

from trueup import TrueupError
from trueup_agents._helpers import helper
from trueup_agents._settings import Agent

_LONGEST_ARGUMENT = (
    20_000  # bytes. Linux takes 128 KiB for the whole shell command, and quoting can make it grow fivefold.
)
_CLAUDE_ALIASES = r"(sonnet|opus|haiku|fable)[^/]*"
_CODEX = r"(gpt|codex|o\d)[^/]*"
_OPENCODE = r"[^/]+/.+"


@frozen(kw_only=True)
class Start:
    """What a command line is made from. The prompt is also on standard input."""

    settings: Agent
    model: str | None
    prompt: Path
    folder: Path
    """The working directory."""
    folders: tuple[Path, ...]
    """What the agent needs besides its working directory. The first holds the pictures."""
    may_sandbox: bool
    """Whether the agent can start a sandbox of its own inside our confinement."""

    def model_flag(self) -> list[str]:
        return ["--model", self.model] if self.model else []

    def folder_flags(self, flag: str) -> list[str]:
        return [word for folder in self.folders for word in (flag, str(folder))]


@frozen(kw_only=True)
class Program:
    argv: Callable[[Start], list[str]]
    login: str = "Run the agent yourself and log in"
    install: str | None = None
    """`None` for a command from the config. The others are found on PATH by the worker's name."""
    models: str = ".+"
    """A pattern for the values of `model` that it takes."""
    homes: tuple[str, ...] = ()
    """The folders that it makes in the home folder."""
    refuses_hidden: bool = False
    """Whether it ignores a folder with a hidden name in its path, as the usual cache folder has."""
    cut_off: str | None = None
    """A pattern for what it prints when it gives up on a turn, and yet exits with 0."""

    def takes(self, model: str) -> bool:
        return re.fullmatch(self.models, model, re.IGNORECASE) is not None


def _agy(start: Start) -> list[str]:
    prompt = start.prompt.read_text(encoding="utf-8")
    if len(prompt.encode()) > _LONGEST_ARGUMENT:
        prompt = f"Your instructions are in {start.prompt}. Read all of that file, then carry them out."
    # It does not work where it is started, but in the folders that are added, or else in a scratch folder of its own.
    folders = ["--add-dir", str(start.folder), *start.folder_flags("--add-dir")]
    limit = ["--print-timeout", f"{math.ceil(start.settings.timeout)}s"]  # or it stops after 5 minutes
    flags = ["--dangerously-skip-permissions", *start.model_flag(), *folders, *limit]
    return [*helper("_terminal"), "agy", *flags, "-p", f"Your working directory is {start.folder}\n\n{prompt}"]


def _claude(start: Start) -> list[str]:
    # The user's MCP servers stay off: one of them is likely to be trueup.
    flags = ["--print", "--permission-mode", "acceptEdits", "--strict-mcp-config", "--no-session-persistence"]
    # With CLAUDECODE, inherited when Claude Code is our host, it takes itself for a nested session.
    return ["env", "-u", "CLAUDECODE", "claude", *flags, *start.model_flag(), *start.folder_flags("--add-dir")]


def _codex(start: Start) -> list[str]:
    sandbox = "workspace-write" if start.may_sandbox else "danger-full-access"
    flags = ["--sandbox", sandbox, "--skip-git-repo-check", "--ephemeral", "--color", "never"]
    return ["codex", "exec", *flags, *start.model_flag(), *start.folder_flags("--add-dir"), "-"]


def _gemini(start: Start) -> list[str]:
    # In a folder that it does not trust, as a new copy is, it refuses to edit.
    flags = ["--approval-mode", "auto_edit", "--skip-trust", *start.folder_flags("--include-directories")]
    return ["gemini", *flags, *start.model_flag(), "--prompt", "Begin."]


def _opencode(start: Start) -> list[str]:
    rules = {"external_directory": {f"{folder}/*": "allow" for folder in start.folders}}
    permission = os.environ.get("OPENCODE_PERMISSION") or json.dumps(rules)
    # A title saves the model call that would make one up.
    return ["env", f"OPENCODE_PERMISSION={permission}", "opencode", "run", "--title", "trueup", *start.model_flag()]


def _acp(start: Start) -> list[str]:
    command = _required(start.settings.acp_cmd, "acp_cmd", "starts your agent, such as `gemini --acp`")
    return [*helper("_acp"), command, *map(str, start.folders)]


def _command(start: Start) -> list[str]:
    return ["/bin/sh", "-c", _required(start.settings.cmd, "cmd", "reads the prompt on standard input and edits files")]


def _required(command: str, key: str, purpose: str) -> str:
    if not command.strip():
        raise TrueupError(f"This worker has no command. In the config, set 'agent.{key}' to one that {purpose}.")
    return command


PROGRAMS = {
    "agy": Program(
        argv=_agy,
        install="Install Google's Antigravity CLI",
        login="Run `agy` and log in",
        models=rf"gpt-oss[^/]*|(?!({_CLAUDE_ALIASES}|{_CODEX}|{_OPENCODE})$).+",
        homes=(".gemini",),
        refuses_hidden=True,
        cut_off=r"\[agy\] print timeout after \S+ with turn in progress|^Error: time(d )?out waiting for response",
    ),
    "claude": Program(
        argv=_claude,
        install="Run `npm install -g @anthropic-ai/claude-code`",
        login="Run `claude` and log in",
        models=rf"claude[^/]*|{_CLAUDE_ALIASES}",
        homes=(".claude", ".cache"),
    ),
    "codex": Program(
        argv=_codex,
        install="Run `npm install -g @openai/codex`",
        login="Run `codex login`",
        models=_CODEX,
        homes=(".codex",),
    ),
    "gemini": Program(
        argv=_gemini,
        install="Run `npm install -g @google/gemini-cli`",
        login="Set GEMINI_API_KEY, or log in to `gemini` with a company's licence. "
        "It no longer serves personal Google accounts: with one of those, use the worker agy",
        models=r"(gemini|gemma)[^/]*",
        homes=(".gemini",),
    ),
    "opencode": Program(
        argv=_opencode,
        install="Run `npm install -g opencode-ai`",
        login="Run `opencode auth login`",
        models=_OPENCODE,
        homes=(".cache", ".config", ".local"),
    ),
    "acp": Program(argv=_acp),
    "command": Program(argv=_command),
}


def installed(name: str) -> Program:
    program = PROGRAMS[name]
    if program.install and not shutil.which(name):
        raise TrueupError(f"`{name}` is not on PATH. {program.install}, or choose another worker.")
    return program
