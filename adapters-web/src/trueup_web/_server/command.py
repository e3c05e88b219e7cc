"""Fits the user's commands to the private copy, and to a port that is free."""

import re
from urllib.parse import urlsplit

from attrs import frozen

from trueup import Run
from trueup_runs.internal import in_copy, zone_name
from trueup_web._server.ports import free_port, is_busy

_UNATTENDED = {
    "ASTRO_DEV_BACKGROUND": "0",  # or Astro, seeing a coding agent, detaches and prints its errors to a file
    "BROWSER": "none",
    "NUXT_IGNORE_LOCK": "1",  # or Nuxt stops the server that a lock names, which may be the user's own
    "PYTHONUNBUFFERED": "1",
    "pnpm_config_verify_deps_before_run": "false",  # or pnpm, seeing that the folder has moved, installs again
}


@frozen
class Plan:
    command: str
    env: dict[str, str]
    port: int | None
    """Where the server should come up, if that is known."""
    told: bool
    """Whether the command names that port."""
    busy: int | None
    """The configured port, if another program has it."""


def plan(run: Run) -> Plan:
    serve = run.config.serve
    command, env, port = serve.cmd, dict(_UNATTENDED), urlsplit(serve.url).port
    if zone := zone_name(run.config):  # what the server renders has to agree with the browser
        env["TZ"] = zone
    told = port is not None and bool(_number(port).search(command))
    busy = port if port and is_busy(port) else None
    if busy:
        spare = free_port()
        run.warn(f"Port {busy} is in use by another program, which was left alone. The app was served on another.")
        command, env["PORT"] = _number(busy).sub(str(spare), command), str(spare)
        port = spare if told else None  # many servers ignore PORT, and an API beside them may take it
    return Plan(in_copy(command, run), env, port, told, busy)


def _number(port: int) -> re.Pattern[str]:
    """Matches the port as a word, or after a one-letter option, but not as part of a name or a path."""
    return re.compile(rf"(?:(?<![\w./-])|(?<=\s-[a-zA-Z])|(?<=:-)){port}(?![\w.-])")
