"""`trueup init` and `trueup schema`."""

import shutil
import sys
from argparse import ArgumentParser, Namespace
from pathlib import Path
from typing import Any

from trueup import Call, TrueupError
from trueup.internal import (
    Exit,
    Style,
    command,
    folder_of,
    plugins_of,
    pool_folder,
    print_json,
    say,
    switch,
    use,
    write_atomically,
)
from trueup_init._config import DRY_RUN_NOTE
from trueup_init._hosts import HOSTS, Host, edits_for, host_named
from trueup_init._schema import config_schema


def _add_init(sub: ArgumentParser) -> None:
    either = sub.add_mutually_exclusive_group()
    either.add_argument("--overwrite", action="store_true", help="replace a config that is already there")
    either.add_argument("--host", metavar="NAME", help=f"show what registers trueup with: {', '.join(HOSTS)}")
    sub.add_argument("--design", metavar="LINK", help="a Figma page or frame, whose frames become the targets")
    sub.add_argument("--write", action="store_true", help="with --host: merge that into the project's files")


async def _init(call: Call, options: Namespace) -> int:
    """write a trueup.yaml for the app, or register trueup with a coding agent"""
    if options.host is not None:
        result = _register(folder_of(options.project), host_named(options.host), options.write)
        (print_json if options.json else _show_host)(result)
        return Exit.OK
    if options.write:
        raise TrueupError(f"--write needs --host NAME, with one of: {', '.join(HOSTS)}.")
    arguments = {"project_dir": options.project, "overwrite": options.overwrite, "design": options.design}
    result = await use(call, "ui_init", arguments)
    if result["status"] == "error":
        raise TrueupError(result["error"])
    (print_json if options.json else _show_init)(result)
    return Exit.OK


def _register(project: Path, host: Host, write: bool) -> dict[str, Any]:
    warnings, files = [], []
    if write and switch("DRY_RUN"):
        write = False
        warnings.append(DRY_RUN_NOTE)
    for edit in edits_for(project, host):
        if write and edit.content is not None:
            write_atomically(edit.file.resolve(), edit.content)  # through a link, as from CLAUDE.md to AGENTS.md
        state = "present" if edit.content is None else "written" if write else "missing"
        if edit.is_edited:
            state = "edited"
            warnings.append(f"You changed trueup's text in {edit.file}. To get today's, delete that and run again.")
        files.append({"path": str(edit.file), "state": state, "text": edit.addition})
    if write:  # a host passes over a folder that is not there when it starts
        pool_folder().mkdir(parents=True, exist_ok=True, mode=0o700)
    if not shutil.which("trueup"):
        warnings.append(
            f"`trueup` is not on PATH. Add it, or set the entry's command to {Path(sys.argv[0]).resolve()}."
        )
    is_done = all(file["state"] != "missing" for file in files)
    step = host.then if is_done else "Add these by hand, or run again with --write."
    return {"status": "ok", "files": files, "next_steps": [step], "warnings": warnings}


async def _schema(call: Call, _: Namespace) -> int:
    """print the JSON Schema of trueup.yaml"""
    print_json(config_schema(plugins_of(call).sections))
    return Exit.OK


def _show_init(result: dict[str, Any]) -> None:
    found = result["detected"]
    say(f"{'Wrote' if result['written'] else 'Config':8} {result['scope_path']}", Style.BOLD)
    if result["status"] == "ok":
        say(f"Found    {', '.join(filter(None, [found['framework'], found['package_manager'], found['folder']]))}")
        say(f"Routes   {' '.join(found['routes'])}")
    _show_advice(result)


def _show_host(result: dict[str, Any]) -> None:
    for file in result["files"]:
        label = {"missing": "Add to", "written": "Wrote", "present": "Already in", "edited": "Kept"}[file["state"]]
        say(f"{label} {file['path']}", Style.BOLD)
        if file["state"] == "missing":
            say(f"\n{file['text']}")
    _show_advice(result)


def _show_advice(result: dict[str, Any]) -> None:
    for warning in result["warnings"]:
        say(f"Warning: {warning}", Style.YELLOW)
    for step in result["next_steps"]:
        say(f"Next     {step}")


COMMANDS = [command("init", _init, _add_init, json=True, project=True), command("schema", _schema)]
