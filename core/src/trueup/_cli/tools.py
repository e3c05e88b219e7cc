"""`trueup call` and `trueup mcp`: the two ways to any tool."""

import json
from argparse import ArgumentParser, Namespace

from trueup._cli.shared import Exit, command, gc_paused, print_json, use
from trueup._cli.terminal import print_error
from trueup._plugins.registry import plugins_of
from trueup._plugins.tools import Call
from trueup._util.errors import TrueupError


def _add_call(parser: ArgumentParser) -> None:
    parser.set_defaults(json=True, _takes_settings=True)
    parser.add_argument("tool", help="its name; `trueup plugins` lists them")
    parser.add_argument("--args", default="{}", metavar="JSON", help="the tool's arguments, as a JSON object")


def _add_mcp(parser: ArgumentParser) -> None:
    parser.set_defaults(hears_signals=True, _takes_settings=True)
    parser.add_argument("--tools", default="", metavar="NAMES", help="offer only these tools or plugins")


async def _call(call: Call, options: Namespace) -> int:
    """call any tool and print its result as JSON"""
    try:
        arguments = json.loads(options.args)
    except ValueError as error:
        raise TrueupError(f"""--args is not valid JSON ({error}). Write it like '{{"name": "value"}}'.""") from None
    if not isinstance(arguments, dict):
        raise TrueupError("""--args must be a JSON object. Write it like '{"name": "value"}'.""")
    print_json(await use(call, options.tool, arguments))
    return Exit.OK


async def _mcp(call: Call, options: Namespace) -> int:
    """serve every tool to a coding agent, over MCP on stdio"""
    plugins = plugins_of(call)
    tools = plugins.tools(options.tools.replace(",", " ").split())
    for problem in plugins.advice_on_tools():  # for the host's log
        print_error(problem)
    with gc_paused():
        from trueup._cli.mcp_server import serve  # the SDK is slow to import, and no other command needs it

    await serve(plugins, tools)
    return Exit.OK


COMMANDS = [command("call", _call, _add_call), command("mcp", _mcp, _add_mcp)]
