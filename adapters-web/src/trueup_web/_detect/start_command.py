"""The command that serves a Node app with nobody there to answer it."""

import re
import shlex

from trueup import Serve
from trueup_web._detect.frameworks import NAMED_PORT, Framework
from trueup_web._detect.package import Package

_USUAL = ("dev", "start", "serve", "develop", "web")
_SERVES_A_BUILD = re.compile(r"\b(?:next|nux[ti]) start\b|\bpreview\b|\b(?:dist|build|\.output)\b")
EXEC = {"npm": "npx --no-install", "pnpm": "pnpm exec", "yarn": "yarn", "bun": "bun run"}


def own_script(package: Package, framework: Framework) -> str | None:
    """The script that starts the framework's dev server."""
    names = (*_USUAL, *package.scripts)
    return next((name for name in names if re.search(rf"\b{framework.pattern}", package.scripts.get(name, ""))), None)


def script_of(package: Package, framework: Framework) -> str | None:
    """The script to run. `dev` comes first even if it wraps the server, since it may start an API beside it."""
    if framework.platform == "expo-web":  # its other scripts serve no web page
        return own_script(package, framework)
    plain = (name for name in _USUAL[1:4] if name in package.scripts)
    usable = (name for name in plain if not (framework.command and _SERVES_A_BUILD.search(package.scripts[name])))
    return "dev" if "dev" in package.scripts else own_script(package, framework) or next(usable, None)


def serve_of(package: Package, framework: Framework, manager: str) -> Serve:
    """How to serve the app. A port is named only if the server quits on a busy one, so a run can swap it."""
    script = script_of(package, framework)
    line = package.scripts[script] if script else framework.command
    command = f"{manager} run {shlex.quote(script)}" if script else f"{EXEC[manager]} {line}"
    settings = package.settings(*framework.settings)
    port = _fixed_port(framework, line, settings)
    if port and framework.port_option.startswith("-"):
        command += f"{' --' if script and manager == 'npm' else ''} {framework.port_option} {port}"
    elif port:
        command = f"{framework.port_option}={port} {command}"
    base = re.search(rf"""\b{framework.base_key or "(?!)"}\s*:\s*["'](/[\w./-]+)["']\s*[,}}\n]""", settings)
    url = f"http://localhost{f':{port}' if port else ''}{base[1] if base else ''}" if port or base else ""
    return Serve(cmd=command, url=url)


def _fixed_port(framework: Framework, line: str, settings: str) -> int | None:
    # What is added to a script reaches its last command only, and a variable that it sets itself wins over ours.
    last = re.split(r"&&|;", line)[-1]
    is_reached = re.search(rf"\b{framework.pattern}", last) and not re.search(r"""["'&|]""", last)
    if not is_reached or (framework.port_option == "PORT" and "PORT=" in line):
        return None
    if not re.search(framework.quits_if, f"{line}\n{settings}"):
        return None
    named = re.search(NAMED_PORT, line) or re.search(r"""\bport["']?\s*:\s*(\d+)""", settings)
    port = int(named[1]) if named else framework.port
    return port if port and port < 1 << 16 else None
