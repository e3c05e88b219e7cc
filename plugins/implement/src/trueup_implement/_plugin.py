"""The hooks."""

from trueup import Command, Run, Tool, Trial, hookimpl
from trueup_implement._checks import CheckCommands, check_trials
from trueup_implement._commands import COMMANDS
from trueup_implement._interactive import ui_begin, ui_check, ui_finish
from trueup_implement._tools import ui_collect, ui_implement, ui_undo


@hookimpl
def trueup_tools() -> list[Tool]:
    functions = (ui_implement, ui_collect, ui_undo, ui_begin, ui_check, ui_finish)
    return [Tool(function, harmless=function is ui_collect) for function in functions]


@hookimpl
def trueup_commands() -> list[Command]:
    return COMMANDS


@hookimpl
def trueup_config() -> dict[str, type]:
    return {"check": CheckCommands}


@hookimpl
def trueup_internal_companions(platform: str) -> list[str] | None:
    return None if platform else ["review", "init"]


@hookimpl(tryfirst=True)  # a failure of the user's own check is the one to report
def trueup_trials(run: Run) -> list[Trial]:
    return check_trials(run)
