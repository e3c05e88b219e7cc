"""`trueup canvas`, `wrap`, `hook` and `install-hooks`."""

import json
import os
import shutil
import sys
from argparse import SUPPRESS, ArgumentParser, Namespace
from contextlib import suppress
from pathlib import Path

import anyio

from trueup import Call, Command, TrueupError
from trueup_canvas._client import is_locked, running, show


def _hub_flags(parser: ArgumentParser) -> None:
    parser.add_argument("--port", help="for a hub that this starts (default: 4747)")
    parser.add_argument("--no-open", action="store_true", help="open no browser")


def _obey(options: Namespace) -> None:
    os.environ.update({"TRUEUP_CANVAS_PORT": options.port} if options.port else {})
    os.environ.update({"TRUEUP_NO_OPEN": "1"} if options.no_open else {})


def _canvas_flags(parser: ArgumentParser) -> None:
    _hub_flags(parser)
    parser.add_argument("--stop", action="store_true", help="stop the hub")
    parser.add_argument("--serve", action="store_true", help=SUPPRESS)


async def _canvas(call: Call, options: Namespace) -> int:
    _obey(options)
    if options.serve:
        from trueup_canvas._hub.process import serve

        await serve(call)
    elif not options.stop:
        print(await anyio.to_thread.run_sync(show, abandon_on_cancel=True))
    elif hub := running():
        with suppress(TrueupError):  # it may go before it has answered
            hub.ask("stop")
        with anyio.move_on_after(10):
            while is_locked():  # noqa: ASYNC110
                await anyio.sleep(0.02)
    return 0


def _wrap_flags(parser: ArgumentParser) -> None:
    _hub_flags(parser)
    parser.add_argument("server", nargs="+", metavar="-- SERVER", help="the command that starts an MCP server on stdio")


async def _wrap(call: Call, options: Namespace) -> int:
    from trueup_canvas._wrap import wrap

    _obey(options)
    await wrap(call, options.server)
    return 0


async def _hook(call: Call, options: Namespace) -> int:
    from trueup_canvas._claude_code.hook import hear

    try:
        if said := hear(json.loads(sys.stdin.buffer.read())):
            print(json.dumps(said))
    except Exception as error:  # an exit code of 2 would block the agent
        print(f"trueup hook: {type(error).__name__}: {error}", file=sys.stderr)
    return 0


def _install_flags(parser: ArgumentParser) -> None:
    parser.add_argument("project", nargs="?", default=".", type=Path, help="its folder (default: this one)")
    parser.add_argument("--write", action="store_true", help="change the file, and do not just print it")
    parser.add_argument("--check", action="store_true", help="have `trueup check` run when the agent stops, instead")
    parser.add_argument("--local", action="store_true", help="name this installation, not the trueup on the PATH")


async def _install(call: Call, options: Namespace) -> int:
    from trueup import TextFile
    from trueup_canvas._claude_code.install_hooks import merged

    if not options.project.is_dir():
        raise TrueupError(f"{options.project} is not a folder. Give the project's.")
    file = (options.project / ".claude/settings.json").resolve()
    content = merged(file, is_local=options.local, is_check=options.check)
    if not options.write:
        print(TextFile.decode(content).text, end="")
        print(f"Add --write to save this as {file}.", file=sys.stderr)
    elif file.exists() and file.read_bytes() == content:
        print(f"{file} has the hooks already.")
    else:
        file.parent.mkdir(exist_ok=True)
        (draft := file.with_name(f".{file.name}.{os.getpid()}")).write_bytes(content)
        if file.exists():
            shutil.copymode(file, draft)
        draft.replace(file)
        print(f"Added the hooks to {file}.")
    return 0


COMMANDS = [
    Command(
        name="canvas", help="open the canvas, where agents show and you point", run=_canvas, arguments=_canvas_flags
    ),
    Command(
        name="wrap", help="serve another MCP server, with its apps on the canvas", run=_wrap, arguments=_wrap_flags
    ),
    Command(name="hook", help="tell the canvas of a Claude Code event, read from standard input", run=_hook),
    Command(
        name="install-hooks",
        help="connect Claude Code to the canvas, or to the check",
        run=_install,
        arguments=_install_flags,
    ),
]
