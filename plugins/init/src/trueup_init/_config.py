"""The tool that writes a project's first config."""

import json
import sys
from collections.abc import Mapping
from pathlib import Path
from typing import Annotated, Any

from anyio.to_thread import run_sync

from trueup import Call, Config, Stack, TrueupError
from trueup.internal import ConfigFile, folder_of, plugins_of, switch, write_atomically
from trueup_init._schema import config_schema
from trueup_runs.internal import (
    design_folder,
    discover_targets,
    offered,
    output_folder,
    stack_of,
    targets_for,
    uninstalled,
)

DRY_RUN_NOTE = "Dry run: TRUEUP_DRY_RUN or AGY_UI_DRY_RUN is set, so nothing was written."
_SCHEMA = ".trueup/schema.json"
_SCOPE = {
    "allow": "What a worker may edit. Inside these files, a change of logic is still reverted.",
    "deny": "What it may not. This wins over the other two lists.",
    "ambiguous": "Edits here are reverted, and reported for you to decide.",
}
_TARGETS = """\
# With no targets, the routes are found on each run, and matched to the files of design/ by name.
# To choose the screens yourself:
# targets:
#   - { name: home, route: /, viewport_width: 1440, design_ref: design/home.html }
"""
_DEVICE_TARGETS = """\
# With no targets, the first screen is captured on the device that is running, and design/home.png is its design.
# To choose the device and the screens yourself:
# devices:
#   phone: { name: the name of a simulator or an AVD }
# targets:
#   - { name: orders, device: phone, route: "myapp://open/orders", design_ref: design/orders.png }
"""


async def ui_init(
    call: Call,
    project_dir: Annotated[str, "The app's folder."] = ".",
    overwrite: Annotated[bool, "Replace a config that is already there."] = False,
    design: Annotated[str | None, "A link to a Figma page or frame. Its frames are matched to routes."] = None,
) -> dict[str, Any]:
    """Detect the app's stack and write a starter trueup.yaml. Optional: every tool works with no config.

    Call it to customise which files may be edited, how the app is served, or which screens are captured.
    Status 'exists' means that the project has a config, which was left alone.
    """
    project = folder_of(project_dir)
    old = found.path if (found := ConfigFile.of(project)) else None
    try:
        stack, fault = stack_of(project, plugins_of(call)), ""
    except TrueupError as error:
        stack, fault = None, str(error)
    warnings: list[str] = []
    targets = await run_sync(_targets, call, project, stack, design, warnings) if design and (stack or old) else ""
    if old and not overwrite:
        reply = _existing(project, old, stack, plugins_of(call).sections, warnings)
        return reply | {"next_steps": [f"Add these to {old.name}:\n{targets}"]} if targets else reply
    if stack is None:
        return _reply(project, None, Config(), [], [fault]) | {"status": "error", "error": fault}
    return _started(project, old, stack, plugins_of(call).sections, targets, warnings)


def _targets(call: Call, project: Path, stack: Stack | None, design: str, warnings: list[str]) -> str:
    """The config's `targets` list, as YAML, for the screens of that design."""
    screens = offered(project, plugins_of(call), [design], warnings.append, may_fetch=not switch("DRY_RUN")).get(design)
    if not screens:
        raise TrueupError(f"'{design}' is no link to a design. Put design files in design/, named after their routes.")
    entries = []
    for target in targets_for(screens, stack, warnings.append):
        # The frames of a saved file have no links. The one that fits is picked from it on each run.
        reference = target.design_ref if any(screen.reference for screen in screens) else design
        keys = {"name": target.name, "route": target.route, "viewport_width": target.viewport_width, "full_page": True}
        keys |= {"color_scheme": target.color_scheme, "design_ref": reference}
        entries.append("\n    ".join(f"{key}: {_quoted(value)}" for key, value in keys.items() if value))
    return "targets:\n" + "".join(f"  - {entry}\n" for entry in entries)


def _started(
    project: Path, old: Path | None, stack: Stack, sections: Mapping[str, type], targets: str, warnings: list[str]
) -> dict[str, Any]:
    file = project / ConfigFile.NAMES[0]
    if switch("DRY_RUN"):
        warnings.append(DRY_RUN_NOTE)
    else:
        _write_schema(project, sections)
        write_atomically(file.resolve(), _text(stack, targets).encode())
        if old and old != file:
            warnings.append(f"{old.name} is no longer read, since {file.name} comes first. You may delete it.")
    reply = _reply(project, stack, stack.config, _next_steps(project, stack, warnings, bool(targets)), warnings)
    return reply | {"written": not switch("DRY_RUN")}


def _existing(
    project: Path, file: Path, stack: Stack | None, sections: Mapping[str, type], warnings: list[str]
) -> dict[str, Any]:
    try:
        config = ConfigFile(file).read(warnings.append, sections)
    except TrueupError as error:
        config = Config()
        warnings.append(str(error))
    if _SCHEMA.encode() in file.read_bytes() and not switch("DRY_RUN"):
        _write_schema(project, sections)  # a fresh clone lacks it, and an upgrade outdates it
    step = f"{file.name} was left as it is. Edit it, or pass overwrite (--overwrite) to start afresh."
    return _reply(project, stack, config, [step], warnings) | {"status": "exists", "scope_path": str(file)}


def _reply(project: Path, stack: Stack | None, config: Config, steps: list[str], warnings: list[str]) -> dict[str, Any]:
    usual = stack.config if stack else config
    return {
        "status": "ok",
        "scope_path": str(project / ConfigFile.NAMES[0]),
        "written": False,
        "detected": {
            "framework": (stack.framework or "generic-web") if stack else "unknown",
            "platform": usual.platform,
            "serve_cmd": usual.serve.cmd,
            "serve_url": usual.serve.url,
            "package_manager": stack.package_manager if stack else None,
            "folder": stack.folder if stack else "",
            "routes": list(stack.routes[:100]) if stack else [],
        },
        "allow": list(config.allow),
        "deny": list(config.deny),
        "ambiguous": list(config.ambiguous),
        "design_dir_found": design_folder(project, stack) is not None,
        "next_steps": steps,
        "warnings": warnings,
    }


def _next_steps(project: Path, stack: Stack, warnings: list[str], has_targets: bool) -> list[str]:
    targets = discover_targets(project, stack, stack.config.viewports, warnings.append, survey=False)
    designs = ", ".join(dict.fromkeys(f"{target.design_ref} for {target.route}" for target in targets))
    designs = "those of the config's targets" if has_targets else designs
    steps = [
        uninstalled(project, stack),
        "See what is wrong with ui_review, or `trueup review`.",
        f"Match the designs with ui_implement, or `trueup implement`: {designs}."
        if designs
        else "Put designs in design/, named after their routes, as in home.html or about-mobile.png.",
    ]
    return [step for step in steps if step]


def _write_schema(project: Path, sections: Mapping[str, type]) -> None:
    output_folder(project)
    write_atomically(project / _SCHEMA, (json.dumps(config_schema(sections), indent=2) + "\n").encode())


def _text(stack: Stack, targets: str) -> str:
    config = stack.config
    parts = [f"# yaml-language-server: $schema={_SCHEMA}\nversion: {config.version}\nplatform: {config.platform}\n"]
    for key, comment in _SCOPE.items():
        if globs := getattr(config, key):
            parts.append(f"# {comment}\n{key}:\n" + "".join(f"  - {_quoted(glob)}\n" for glob in globs))
    serve = ["serve:"]
    if sys.executable in config.serve.cmd:
        builds = f"runs `{config.serve.reload_cmd}`, and " if config.serve.reload_cmd else ""
        serve.append(f"  # With no cmd, trueup {builds}serves the files itself.")
    else:
        serve.append(f"  cmd: {_quoted(config.serve.cmd)}")
    if config.serve.url:
        serve.append(f"  url: {_quoted(config.serve.url)}")
    parts.append("\n".join([*serve, f"  ready_timeout: {config.serve.ready_timeout:g} # seconds\n"]))
    if not config.viewports:
        return "\n".join([*parts, targets or _DEVICE_TARGETS])
    return "\n".join([*parts, f"viewports: {list(config.viewports)}\n", targets or _TARGETS])


def _quoted(text: object) -> str:
    return json.dumps(text, ensure_ascii=False)  # a JSON string is a YAML one
