"""The commands of `trueup`. Each module has a `register` that adds its parsers, and this one what they share."""

import argparse
import json
import sys
from collections.abc import Awaitable, Callable
from contextlib import redirect_stdout
from typing import Any, TypeAlias

import anyio

from trueup import _terminal
from trueup._plugins import Plugins
from trueup._tools import Call

OK, FELL_SHORT, FAILED = 0, 1, 2
EXIT_CODES = "exit codes: 0 done; 1 ran, but fell short; 2 could not run; 128+N stopped by signal N"

Command: TypeAlias = Callable[[Plugins, argparse.Namespace], Awaitable[int]]
Commands: TypeAlias = "argparse._SubParsersAction[argparse.ArgumentParser]"


def add(commands: Commands, name: str, command: Command, *, for_people: bool = True) -> argparse.ArgumentParser:
    """The parser of a command, whose docstring is its help. One that is for people takes --json."""
    parser = commands.add_parser(name, help=command.__doc__, description=command.__doc__, epilog=EXIT_CODES)
    parser.set_defaults(_run=command)  # under a name that no plugin's option has
    if for_people:
        parser.add_argument("--json", action="store_true", help="print the result as JSON")
    return parser


def add_project(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("project", nargs="?", default=".", help="the app's folder (default: this one)")


async def as_typed(path: str) -> str:
    """A path on the command line is relative to where it was typed, or failing that to the project."""
    file = anyio.Path(path)
    return str(await file.resolve()) if await file.exists() else path


async def use(plugins: Plugins, tool: str, arguments: dict[str, Any]) -> dict[str, Any]:
    with redirect_stdout(sys.stderr):  # standard output is for the result alone
        return await plugins.tool(tool)(Call(plugins, _terminal.progress_printer()), arguments)


def print_json(value: dict[str, Any]) -> None:
    print(json.dumps(value, indent=2), flush=True)
