"""The hooks."""

from trueup import Command, Tool, hookimpl
from trueup_review._commands import COMMANDS
from trueup_review._run import ui_review


@hookimpl
def trueup_tools() -> list[Tool]:
    return [Tool(ui_review)]  # not read-only: it runs the project's commands


@hookimpl
def trueup_commands() -> list[Command]:
    return COMMANDS
