"""The `trueup` command."""

import argparse
import io
import json
import os
import signal
import sys
from collections.abc import Awaitable, Callable
from contextlib import redirect_stdout
from importlib.metadata import version
from typing import Any

import anyio
from attrs import asdict

from trueup import _doctor, _project, _terminal
from trueup._environment import switch
from trueup._errors import TrueupError, explain, leaves
from trueup._plugins import Plugins
from trueup._tools import Call

_OK, _FELL_SHORT, _FAILED = 0, 1, 2
_EXIT_CODES = "exit codes: 0 done; 1 ran, but fell short; 2 could not run; 128+N stopped by signal N"

Command = Callable[[Plugins, argparse.Namespace], Awaitable[int]]


def main() -> None:
    options = _parser().parse_args()
    if isinstance(sys.stdout, io.TextIOWrapper):
        sys.stdout.reconfigure(errors="backslashreplace")
    try:
        plugins = Plugins()
        if options.command is _mcp:
            sys.exit(anyio.run(_mcp, plugins, options))
        sys.exit(anyio.run(_until_signalled, plugins, options))
    except Exception as error:
        if isinstance(next(leaves(error)), BrokenPipeError) and _terminal.reader_has_left():
            os._exit(128 + signal.SIGPIPE)  # a plain exit would try to flush again, and complain
        message = explain(error)
        if getattr(options, "json", False):
            _print_json({"status": "error", "error": message})
        _terminal.complain(message)
        sys.exit(_FAILED)


def _parser() -> argparse.ArgumentParser:
    parser = argparse.ArgumentParser("trueup", description="Make a running UI match its design.", epilog=_EXIT_CODES)
    parser.add_argument("--version", action="version", version=f"trueup {version('trueup')}")
    commands = parser.add_subparsers(required=True, metavar="COMMAND")

    def add(name: str, command: Command, *, for_people: bool = True) -> argparse.ArgumentParser:
        sub = commands.add_parser(name, help=command.__doc__, description=command.__doc__, epilog=_EXIT_CODES)
        sub.set_defaults(command=command)
        if for_people:
            sub.add_argument("--json", action="store_true", help="print the result as JSON")
        return sub

    sub = add("implement", _implement)
    sub.add_argument("project", nargs="?", default=".", help="the app's folder (default: this one)")
    sub.add_argument("--design", action="append", metavar="FILE", help="for targets with no design_ref; repeatable")
    sub.add_argument("--route", help="work on this route only")
    sub.add_argument("--task", default="Match the design.", help="what to achieve, for workers that read")
    sub.add_argument(
        "--worker", help="who edits, or a chain such as builtin,claude (default: TRUEUP_WORKER, or builtin)"
    )
    sub.add_argument("--max-iters", type=int, default=4, metavar="N", help="the most rounds for each worker")
    sub.add_argument("--threshold", type=float, default=90, metavar="SCORE", help="exit 1 below this (default: 90)")
    sub.add_argument("--no-apply", action="store_true", help="show the diff and change nothing")
    sub = add("undo", _undo)
    sub.add_argument("project", nargs="?", default=".", help="the app's folder (default: this one)")
    sub.add_argument("--run", metavar="ID", help="default: the last run that was applied and not undone")
    sub = add("call", _call, for_people=False)
    sub.set_defaults(json=True)
    sub.add_argument("tool", help="its name; `trueup plugins` lists them")
    sub.add_argument("--args", default="{}", metavar="JSON", help="the tool's arguments, as a JSON object")
    add("mcp", _mcp, for_people=False)
    add("plugins", _plugins)
    add("doctor", _examine).add_argument("project", nargs="?", default=".", help="the app's folder")
    return parser


async def _until_signalled(plugins: Plugins, options: argparse.Namespace) -> int:
    """Run the command. A signal cancels it, so that it cleans up as it does after any failure."""
    code = _FAILED

    async def listen() -> None:
        nonlocal code
        async for number in signals:
            code = 128 + number
            _terminal.complain("stopping")
            group.cancel_scope.cancel()

    with anyio.open_signal_receiver(signal.SIGINT, signal.SIGTERM, signal.SIGHUP) as signals:
        async with anyio.create_task_group() as group:
            group.start_soon(listen)
            code = await options.command(plugins, options)
            group.cancel_scope.cancel()
    return code


async def _implement(plugins: Plugins, options: argparse.Namespace) -> int:
    """make the app match its design"""
    arguments = {
        "project_dir": options.project,
        "task": options.task,
        "design_refs": [await _as_typed(path) for path in options.design or []],
        "target_route": options.route,
        "max_iters": options.max_iters,
        "apply": not options.no_apply,
        "match_threshold": options.threshold,
        "worker": options.worker,
    }
    result = await _use(plugins, "ui_implement", arguments)
    (_print_json if options.json else _terminal.show_run)(result)
    score = result["match_score"]
    reached = bool(result["diff"]) if score is None else score >= options.threshold
    return _OK if switch("DRY_RUN") or (reached and result["status"] == "ok") else _FELL_SHORT


async def _undo(plugins: Plugins, options: argparse.Namespace) -> int:
    """take an applied run back"""
    result = await _use(plugins, "ui_undo", {"project_dir": options.project, "run_id": options.run})
    (_print_json if options.json else _terminal.show_undo)(result)
    return _OK


async def _as_typed(path: str) -> str:
    """A path on the command line is relative to where it was typed, or failing that to the project."""
    file = anyio.Path(path)
    return str(await file.resolve()) if await file.exists() else path


async def _call(plugins: Plugins, options: argparse.Namespace) -> int:
    """call any tool and print its result as JSON"""
    try:
        arguments = json.loads(options.args)
    except ValueError as error:
        raise TrueupError(f"""--args is not valid JSON ({error}). Write it like '{{"name": "value"}}'.""") from None
    if not isinstance(arguments, dict):
        raise TrueupError("""--args must be a JSON object. Write it like '{"name": "value"}'.""")
    _print_json(await _use(plugins, options.tool, arguments))
    return _OK


async def _use(plugins: Plugins, tool: str, arguments: dict[str, Any]) -> dict[str, Any]:
    with redirect_stdout(sys.stderr):  # standard output is for the result alone
        return await plugins.tool(tool)(Call(plugins, _terminal.progress_printer()), arguments)


async def _mcp(plugins: Plugins, _: argparse.Namespace) -> int:
    """serve every tool to a coding agent, over MCP on stdio"""
    from trueup._mcp import serve  # the SDK is slow to import, and no other command needs it

    await serve(plugins)
    return _OK


async def _plugins(plugins: Plugins, options: argparse.Namespace) -> int:
    """list the installed plugins"""
    if options.json:
        _print_json({"plugins": [asdict(plugin) for plugin in plugins.found], "advice": plugins.advice()})
    else:
        _terminal.show_plugins(plugins.found, plugins.advice())
    return _FELL_SHORT if any(plugin.error for plugin in plugins.found) else _OK


async def _examine(plugins: Plugins, options: argparse.Namespace) -> int:
    """check the plugins, git, the browser and the config"""
    with redirect_stdout(sys.stderr):
        checks = await _doctor.examine(plugins, _project.folder_of(options.project))
    ok = all(check.ok for check in checks)
    if options.json:
        _print_json({"ok": ok, "checks": [asdict(check) for check in checks]})
    else:
        _terminal.show_checks(checks)
    return _OK if ok else _FELL_SHORT


def _print_json(value: dict[str, Any]) -> None:
    print(json.dumps(value, indent=2), flush=True)
