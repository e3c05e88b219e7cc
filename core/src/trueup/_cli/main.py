"""The `trueup` command."""

import argparse
import io
import os
import signal
import sys
from functools import partial
from importlib.metadata import version

import anyio

from trueup._cli.shared import Exit, gc_paused, print_json
from trueup._cli.terminal import print_error, progress_printer, reader_has_left
from trueup._plugins.registry import Plugins
from trueup._plugins.tools import Call
from trueup._util.errors import explain, leaves

_EXIT_CODES = "exit codes: 0 done; 1 ran, but fell short; 2 could not run; 128+N stopped by signal N"


class CommandLine:
    """The installed plugins, and the way to run one of their commands."""

    STOP_SIGNALS = (signal.SIGINT, signal.SIGTERM, signal.SIGHUP)

    def __init__(self) -> None:
        with gc_paused():
            self.plugins = Plugins()

    async def run(self, argv: list[str], kept: object) -> int:
        """Run a command for another process, and return its exit code. A failure is printed."""
        options = parser_of(self.plugins).parse_args(argv)
        try:
            return int(await options._run(Call(self.plugins, progress_printer(), kept), options))
        except Exception as error:
            return failed(error, options)


def main() -> None:
    command_line = CommandLine()
    try:
        options = parser_of(command_line.plugins).parse_args()
    except SystemExit:
        for problem in command_line.plugins.advice_on_tools():  # it may be why a command is unknown
            print_error(problem)
        raise
    if isinstance(sys.stdout, io.TextIOWrapper):
        sys.stdout.reconfigure(errors="backslashreplace")
    call, hooks = Call(command_line.plugins, progress_printer()), command_line.plugins.hooks
    try:
        if getattr(options, "hears_signals", False):
            sys.exit(anyio.run(options._run, call, options))
        if options._is_warm(options) and (code := hooks.trueup_internal_relay(argv=sys.argv[1:])) is not None:
            sys.exit(code)
        sys.exit(anyio.run(_until_signalled, call, options))
    except Exception as error:
        if isinstance(next(leaves(error)), BrokenPipeError) and reader_has_left():
            os._exit(128 + signal.SIGPIPE)  # a plain exit would try to flush again, and complain
        sys.exit(failed(error, options))


def failed(error: Exception, options: argparse.Namespace) -> int:
    """Print the error, and return the exit code."""
    message = explain(error)
    if getattr(options, "json", False):
        warnings = {"warnings": error.warnings} if hasattr(error, "warnings") else {}
        print_json({"status": "error", "error": message} | warnings)
    print_error(message)
    return Exit.FAILED


def parser_of(plugins: Plugins) -> argparse.ArgumentParser:
    parser = argparse.ArgumentParser("trueup", description="Make a running UI match its design.", epilog=_EXIT_CODES)
    parser.add_argument("--version", action="version", version=f"trueup {version('trueup')}")
    commands = parser.add_subparsers(required=True, metavar="COMMAND")
    flags = {flag: name for command in plugins.commands.values() for flag, name in command._server_flags.items()}
    for name, command in sorted(plugins.commands.items()):
        own = commands.add_parser(
            name, help=command.help.replace("%", "%%"), description=command.help, epilog=_EXIT_CODES
        )
        command.arguments(own)
        own.set_defaults(_run=command.run, _is_warm=command._is_warm)  # under names that no plugin's option has
        for flag, setting in flags.items() if own.get_default("_takes_settings") else ():
            own.add_argument(
                flag, type=partial(os.environ.__setitem__, f"TRUEUP_{setting}"), help=f"sets TRUEUP_{setting}"
            )
    return parser


async def _until_signalled(call: Call, options: argparse.Namespace) -> int:
    """Run the command. A signal cancels it, so that it cleans up as it does after any failure."""
    code: int = Exit.FAILED

    async def listen() -> None:
        nonlocal code
        async for number in signals:
            code = 128 + number
            print_error("stopping")
            group.cancel_scope.cancel()

    with anyio.open_signal_receiver(*CommandLine.STOP_SIGNALS) as signals:
        async with anyio.create_task_group() as group:
            group.start_soon(listen)
            code = await options._run(call, options)
            group.cancel_scope.cancel()
    return code
