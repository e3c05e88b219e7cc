"""`trueup plugins`, `trueup doctor` and `trueup clean`."""

import sys
from argparse import Namespace
from collections.abc import Sequence
from contextlib import redirect_stdout
from pathlib import Path

from attrs import asdict

from trueup._cli.shared import Exit, command, print_json
from trueup._cli.terminal import Style, say
from trueup._plugins.registry import Plugin, plugins_of
from trueup._plugins.tools import Call
from trueup._plugins.values import Check
from trueup._util.errors import TrueupError, explain
from trueup._util.files import folder_of
from trueup._util.git import git
from trueup._workspace.pool import remove_idle_copies


async def _plugins(call: Call, options: Namespace) -> int:
    """list the installed plugins"""
    plugins = plugins_of(call)
    if options.json:
        print_json({"plugins": [asdict(plugin) for plugin in plugins.found], "advice": plugins.advice()})
    else:
        _show_plugins(plugins.found, plugins.advice())
    return Exit.FELL_SHORT if any(plugin.error for plugin in plugins.found) else Exit.OK


async def _examine(call: Call, options: Namespace) -> int:
    """check the plugins, git, the browser and the config"""
    with redirect_stdout(sys.stderr):
        checks = await _checks(call, folder_of(options.project))
    ok = all(check.ok for check in checks)
    if options.json:
        print_json({"ok": ok, "checks": [asdict(check) for check in checks]})
    else:
        _show_checks(checks)
    return Exit.OK if ok else Exit.FELL_SHORT


async def _checks(call: Call, project: Path) -> list[Check]:
    plugins = plugins_of(call)
    advice = plugins.advice()
    names = ", ".join(plugin.name for plugin in plugins.found)
    checks = [Check(name="plugins", ok=not advice, detail=advice or names), _git(project)]
    for doctor in plugins.hooks.trueup_doctor():
        try:
            checks += await doctor()
        except Exception as error:
            checks.append(Check(name="plugin check", ok=False, detail=explain(error)))
    return [*checks, *plugins.hooks.trueup_internal_examine(call=call, project=project)]


def _git(project: Path) -> Check:
    try:
        return Check(name="git", ok=True, detail=git(project, "--version").stdout.decode().strip())
    except TrueupError as error:
        return Check(name="git", ok=False, detail=str(error))


async def _clean(call: Call, options: Namespace) -> int:
    """remove idle private copies, reviews, and the project's runs, which can then not be undone"""
    answers = plugins_of(call).hooks.trueup_internal_clean(project=folder_of(options.project))
    removed = {"copies": remove_idle_copies()} | {kind: count for answer in answers for kind, count in answer.items()}
    if options.json:
        print_json({"removed": removed})
    else:
        say(f"Removed: {', '.join(f'{name} {count}' for name, count in removed.items())}.")
    return Exit.OK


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
    command("plugins", _plugins, json=True),
    command("doctor", _examine, json=True, project=True),
    command("clean", _clean, json=True, project=True),
]
