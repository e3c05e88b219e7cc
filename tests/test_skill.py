"""The skill is sound, and asks only for what trueup has."""

import json
import re
import shlex
from importlib.metadata import version

import skills_ref

from support import ROOT, write_files
from trueup._cli.main import parser_of
from trueup._plugins.registry import Plugins
from trueup_init._hosts import HOSTS, edits_for
from trueup_runs._skill import instructions_for, skill_text

_MAX_INSTRUCTIONS = 2048  # Claude Code cuts the rest


def test_the_reference_validator_accepts_it_as_shipped_and_as_installed(tmp_path):
    [edit] = [edit for edit in edits_for(tmp_path, HOSTS["codex"]) if edit.file.name == "SKILL.md"]
    write_files(tmp_path, {edit.file: edit.content})
    assert skills_ref.validate(ROOT / "skills/trueup") == skills_ref.validate(edit.file.parent) == []


def test_each_tool_argument_and_command_in_it_exists():
    plugins = Plugins()
    for name, arguments in re.findall(r"`(ui_\w+)(?:\((.*?)\))?`", skill_text()):
        assert set(re.findall(r"[a-z_]+", arguments)) <= plugins.tool(name).schema["properties"].keys()
    commands = re.findall(r"`trueup ([^`]+)`", skill_text())
    assert {"outline", "review", "check"} < {command.split()[0] for command in commands}
    for command in commands:
        parser_of(plugins).parse_args(shlex.split(command))


def test_the_instructions_are_its_opening_and_name_no_tool_that_is_left_out():
    instructions = instructions_for(Plugins().tools())
    assert instructions.startswith("trueup measures")
    assert len(instructions) < _MAX_INSTRUCTIONS
    assert instructions_for(Plugins().tools(["review"])) is None


def test_the_plugin_has_our_version_and_starts_the_server_as_init_does():
    assert json.loads((ROOT / "skills/.claude-plugin/plugin.json").read_text())["version"] == version("trueup")
    assert json.loads((ROOT / "skills/.mcp.json").read_text()) == {"mcpServers": {"trueup": HOSTS["claude"].entry}}
