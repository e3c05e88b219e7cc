"""The `trueup` command."""

import argparse
import io
import os
import signal
import sys
from importlib.metadata import version

import anyio

from trueup import _terminal
from trueup._commands import EXIT_CODES, FAILED, health, implement, init, offered, print_json, review, tools
from trueup._errors import explain, leaves
from trueup._imports import no_collection
from trueup._plugins import Plugins


def main() -> None:
    with no_collection():
        plugins = Plugins()
        options = _options(plugins)
    if isinstance(sys.stdout, io.TextIOWrapper):
        sys.stdout.reconfigure(errors="backslashreplace")
    try:
        if getattr(options, "hears_signals", False):
            sys.exit(anyio.run(options._run, plugins, options))
        sys.exit(anyio.run(_until_signalled, plugins, options))
    except Exception as error:
        if isinstance(next(leaves(error)), BrokenPipeError) and _terminal.reader_has_left():
            os._exit(128 + signal.SIGPIPE)  # a plain exit would try to flush again, and complain
        message = explain(error)
        if getattr(options, "json", False):
            print_json({"status": "error", "error": message})
        _terminal.complain(message)
        sys.exit(FAILED)


def _options(plugins: Plugins) -> argparse.Namespace:
    try:
        return _parser(plugins).parse_args()
    except SystemExit:
        for fault in plugins.faults():  # it may be why a command is unknown
            _terminal.complain(fault)
        raise


def _parser(plugins: Plugins) -> argparse.ArgumentParser:
    parser = argparse.ArgumentParser("trueup", description="Make a running UI match its design.", epilog=EXIT_CODES)
    parser.add_argument("--version", action="version", version=f"trueup {version('trueup')}")
    commands = parser.add_subparsers(required=True, metavar="COMMAND")
    init.register(commands)
    review.register(commands)
    implement.register(commands)
    offered.register(commands, plugins)
    tools.register(commands, plugins)
    health.register(commands)
    return parser


async def _until_signalled(plugins: Plugins, options: argparse.Namespace) -> int:
    """Run the command. A signal cancels it, so that it cleans up as it does after any failure."""
    code = FAILED

    async def listen() -> None:
        nonlocal code
        async for number in signals:
            code = 128 + number
            _terminal.complain("stopping")
            group.cancel_scope.cancel()

    with anyio.open_signal_receiver(signal.SIGINT, signal.SIGTERM, signal.SIGHUP) as signals:
        async with anyio.create_task_group() as group:
            group.start_soon(listen)
            code = await options._run(plugins, options)
            group.cancel_scope.cancel()
    return code
