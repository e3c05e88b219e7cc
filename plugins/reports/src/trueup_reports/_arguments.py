"""The arguments that several tools share."""

from collections.abc import Callable
from pathlib import Path
from typing import Annotated

import anyio

from trueup import Call, TrueupError, Worker
from trueup.internal import plugins_of, setting, switch
from trueup_runs.internal import Jobs, Kept, written_config

SECONDS = {"minimum": 0, "maximum": 86_400}
_DRY_RUN = "Dry run: TRUEUP_DRY_RUN or AGY_UI_DRY_RUN is set, so nothing was started, measured or changed."

DesignRefs = Annotated[list[str] | None, "Design files or Figma links, for the targets that have no design_ref."]
TargetRoute = Annotated[str | None, "Work on this route only."]
Wait = Annotated[float | None, "Seconds after which to return and let the run go on, for ui_collect.", SECONDS]


def jobs_of(call: Call, tool: str) -> Jobs:
    if (jobs := Kept.of(call).jobs) is None:
        raise TrueupError(f"{tool} needs a server that stays up between calls. Call it through `trueup mcp`.")
    return jobs


def is_dry_run(call: Call, project: Path, warn: Callable[[str], None]) -> bool:
    """Whether this is a dry run. If so, the config file is checked here, which is all that a dry run does."""
    if is_dry := switch("DRY_RUN"):
        warn(_DRY_RUN)
        written_config(project, plugins_of(call), warn)
    return is_dry


def workers_of(call: Call, given: str | None) -> list[Worker]:
    """The workers that the call names, or else those that the environment names."""
    return [plugins_of(call).worker(name) for name in (given or setting("WORKER") or "").replace(",", " ").split()]


async def as_typed(path: str) -> str:
    """Resolve a path from the command line against the current folder. If it is not there, it is the project's."""
    file = anyio.Path(path)
    return str(await file.resolve()) if await file.exists() else path
