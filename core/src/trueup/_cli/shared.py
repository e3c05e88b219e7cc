"""What commands share."""

import gc
import json
import sys
from argparse import ArgumentParser, Namespace
from collections.abc import Awaitable, Callable, Iterator
from contextlib import contextmanager, redirect_stdout
from enum import IntEnum
from typing import Any

from trueup._plugins.tools import Call, Command


class Exit(IntEnum):
    """Exit codes."""

    OK, FELL_SHORT, FAILED = 0, 1, 2


def command(
    name: str,
    run: Callable[[Call, Namespace], Awaitable[int]],
    arguments: Callable[[ArgumentParser], object] | None = None,
    *,
    json: bool = False,
    project: bool = False,
    is_warm: Callable[[Namespace], bool] = lambda options: False,
) -> Command:
    """Make a `Command`, whose help is the docstring of `run`. It may take `--json`, and the app's folder."""

    def add_arguments(parser: ArgumentParser) -> None:
        if json:
            parser.add_argument("--json", action="store_true", help="print the result as JSON")
        if project:
            parser.add_argument("project", nargs="?", default=".", help="the app's folder (default: this one)")
        if arguments:
            arguments(parser)

    return Command(name=name, help=run.__doc__ or "", run=run, arguments=add_arguments, is_warm=is_warm)


async def use(call: Call, tool: str, arguments: dict[str, Any]) -> dict[str, Any]:
    with redirect_stdout(sys.stderr):  # standard output is for the result alone
        return await call.use(tool, arguments)


def print_json(value: dict[str, Any]) -> None:
    print(json.dumps(value, indent=2), flush=True)


@contextmanager
def gc_paused() -> Iterator[None]:
    """Pause garbage collection during imports. What they make stays until the end, so it is never searched."""
    gc.disable()
    try:
        yield
    finally:
        gc.freeze()
        gc.enable()
