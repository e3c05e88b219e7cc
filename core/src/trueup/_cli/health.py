"""`trueup plugins`, `trueup doctor` and `trueup clean`."""

import sys
from argparse import Namespace
from collections.abc import Sequence
from contextlib import redirect_stdout

from attrs import asdict

from trueup._cli.doctor import run_checks
from trueup._cli.relay import stop_idle
from trueup._cli.shared import FELL_SHORT, OK, add_json, add_project, command, print_json
from trueup._cli.terminal import Style, say
from trueup._plugins.registry import Plugin, plugins_of
from trueup._plugins.tools import Call
from trueup._plugins.values import Check
from trueup._project.resolve import folder_of
from trueup._workspace.cleaning import clean


async def _plugins(call: Call, options: Namespace) -> int:
    """list the installed plugins"""
    plugins = plugins_of(call)
    if options.json:
        print_json({"plugins": [asdict(plugin) for plugin in plugins.found], "advice": plugins.advice()})
    else:
        _show_plugins(plugins.found, plugins.advice())
    return FELL_SHORT if any(plugin.error for plugin in plugins.found) else OK


async def _examine(call: Call, options: Namespace) -> int:
    """check the plugins, git, the browser and the config"""
    with redirect_stdout(sys.stderr):
        checks = await run_checks(plugins_of(call), folder_of(options.project))
    ok = all(check.ok for check in checks)
    if options.json:
        print_json({"ok": ok, "checks": [asdict(check) for check in checks]})
    else:
        _show_checks(checks)
    return OK if ok else FELL_SHORT


async def _clean(call: Call, options: Namespace) -> int:
    """remove idle private copies, reviews, and the project's runs, which can then not be undone"""
    project = folder_of(options.project)
    stop_idle()
    removed = clean(project)
    if options.json:
        print_json({"removed": removed})
    else:
        say(f"Removed: {', '.join(f'{name} {count}' for name, count in removed.items())}.")
    return OK


def _show_plugins(plugins: Sequence[Plugin], advice: str) -> None:
    width = max((len(plugin.name) for plugin in plugins), default=0)
    for plugin in plugins:
        does = "BROKEN" if plugin.error else ", ".join(hook.removeprefix("trueup_") for hook in plugin.hooks)
        say(f"{plugin.name:{width}}  {plugin.distribution} {plugin.version}  {does}", Style.RED if plugin.error else 0)
        for kind, names in (("tools", plugin.tools), ("workers", plugin.workers)):
            if names:
                say(f"{'':{width}}  {kind}: {', '.join(names)}", Style.DIM)
    if advice:
        say(advice, Style.YELLOW)


def _show_checks(checks: Sequence[Check]) -> None:
    for check in checks:
        detail = check.detail.replace("\n", "\n" + " " * 15)
        say(f"{'ok  ' if check.ok else 'FAIL'}  {check.name:8} {detail}", 0 if check.ok else Style.RED)


COMMANDS = [
    command("plugins", _plugins, add_json),
    command("doctor", _examine, add_json, add_project),
    command("clean", _clean, add_json, add_project),
]
