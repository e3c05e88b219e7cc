"""Recognises a web project that has no serve command in its config."""

import json
import shlex
import sys
from pathlib import Path

from trueup import Config, Serve, Stack, TextFile, TrueupError

_GENERATED = ("node_modules/", "dist/", "build/", "vendor/", "*.min.css")


def recognise(project: Path) -> Stack | None:
    scripts = _scripts(project / "package.json")
    if script := next((name for name in ("dev", "start") if name in scripts), None):
        return _stack(f"a Node app with a '{script}' script", f"npm run {script}")
    if (project / "index.html").is_file():
        # -I: a file of the project must not stand in for a module of the standard library.
        return _stack("a static site", f"{shlex.quote(sys.executable)} -I -u -m http.server 0 --bind 127.0.0.1")
    return None


def _stack(name: str, command: str) -> Stack:
    return Stack(name=name, config=Config(allow=("**/*.css",), deny=_GENERATED, serve=Serve(cmd=command)))


def _scripts(manifest: Path) -> list[str]:
    if not manifest.is_file():
        return []
    try:
        package = json.loads(TextFile.read(manifest).text)
    except json.JSONDecodeError as error:
        raise TrueupError(f"package.json:{error.lineno}: {error.msg}. Mend it, or set 'serve.cmd'.") from None
    scripts = package.get("scripts") if isinstance(package, dict) else None
    return list(scripts) if isinstance(scripts, dict) else []
