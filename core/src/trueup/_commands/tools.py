"""`trueup call` and `trueup mcp`: the two ways to any tool."""

import argparse
import json
import os
from functools import partial

from trueup import _terminal
from trueup._commands import OK, Commands, add, print_json, use
from trueup._errors import TrueupError
from trueup._imports import no_collection
from trueup._plugins import Plugins
from trueup._tools import CommandWithSettings


def register(commands: Commands, plugins: Plugins) -> None:
    sub = add(commands, "call", _call, for_people=False)
    sub.set_defaults(json=True)
    sub.add_argument("tool", help="its name; `trueup plugins` lists them")
    sub.add_argument("--args", default="{}", metavar="JSON", help="the tool's arguments, as a JSON object")
    server = add(commands, "mcp", _mcp, for_people=False)
    server.add_argument("--tools", default="", metavar="NAMES", help="offer only these tools or plugins")
    server.set_defaults(hears_signals=True)
    commands_with = [each for each in plugins.commands.values() if isinstance(each, CommandWithSettings)]
    for flag, name in (pair for each in commands_with for pair in each.server_flags.items()):
        for parser in (sub, server):
            parser.add_argument(
                flag, type=partial(os.environ.__setitem__, f"TRUEUP_{name}"), help=f"sets TRUEUP_{name}"
            )


async def _call(plugins: Plugins, options: argparse.Namespace) -> int:
    """call any tool and print its result as JSON"""
    try:
        arguments = json.loads(options.args)
    except ValueError as error:
        raise TrueupError(f"""--args is not valid JSON ({error}). Write it like '{{"name": "value"}}'.""") from None
    if not isinstance(arguments, dict):
        raise TrueupError("""--args must be a JSON object. Write it like '{"name": "value"}'.""")
    print_json(await use(plugins, options.tool, arguments))
    return OK


async def _mcp(plugins: Plugins, options: argparse.Namespace) -> int:
    """serve every tool to a coding agent, over MCP on stdio"""
    tools = plugins.tools(options.tools.replace(",", " ").split())
    for fault in plugins.faults():  # for the host's log
        _terminal.complain(fault)
    with no_collection():
        from trueup._mcp import serve  # the SDK is slow to import, and no other command needs it

    await serve(plugins, tools)
    return OK
