"""The commands that plugins offer."""

import argparse
from functools import partial

from trueup import _terminal
from trueup._commands import EXIT_CODES, Commands
from trueup._plugins import Plugins
from trueup._tools import Call, Command


def register(commands: Commands, plugins: Plugins) -> None:
    for command in plugins.commands.values():
        parser = commands.add_parser(
            command.name, help=command.help.replace("%", "%%"), description=command.help, epilog=EXIT_CODES
        )
        command.arguments(parser)
        parser.set_defaults(_run=partial(_run, command))


async def _run(command: Command, plugins: Plugins, options: argparse.Namespace) -> int:
    return await command.run(Call(plugins, _terminal.progress_printer()), options)
