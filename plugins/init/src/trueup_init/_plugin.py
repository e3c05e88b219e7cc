"""The hooks."""

from trueup import Command, Tool, hookimpl
from trueup_init._commands import COMMANDS
from trueup_init._config import ui_init


@hookimpl
def trueup_tools() -> list[Tool]:
    return [Tool(ui_init, also_in="implement")]


@hookimpl
def trueup_commands() -> list[Command]:
    return COMMANDS
