"""The hooks."""

from collections.abc import AsyncIterator, Sequence
from contextlib import AbstractAsyncContextManager, asynccontextmanager
from pathlib import Path

from trueup import Call, Check, Run, hookimpl
from trueup.internal import plugins_of
from trueup_runs._background.kept import Kept, kept_by_server
from trueup_runs._background.relay import relayed, stop_idle
from trueup_runs._background.warm import warm_seconds
from trueup_runs._engine.serving import editable
from trueup_runs._plan.clock import TimeZone
from trueup_runs._plan.doctor import check_config
from trueup_runs._plan.plan import plan
from trueup_runs._skill import instructions_for
from trueup_runs._storage.cleaning import clean


@hookimpl
def trueup_config() -> dict[str, type]:
    return {"timezone": TimeZone}


@hookimpl
def trueup_internal_instructions(tools: Sequence[str]) -> str | None:
    return instructions_for(tools)


@hookimpl
def trueup_internal_keeper() -> AbstractAsyncContextManager[Kept]:
    return kept_by_server()


@hookimpl
def trueup_internal_relay(argv: list[str]) -> int | None:
    return relayed(argv) if warm_seconds() > 0 else None


@hookimpl
def trueup_internal_examine(call: Call, project: Path) -> Check:
    return check_config(plugins_of(call), project)


@hookimpl
def trueup_internal_clean(project: Path) -> dict[str, int]:
    stop_idle()
    return clean(project)


@hookimpl
@asynccontextmanager
async def trueup_internal_editable(call: Call, project: Path) -> AsyncIterator[Run]:
    planned = plan(project.resolve(), plugins_of(call), print, route=None, designs=())
    async with editable(call, planned, "conformance", print) as (run, _):
        yield run
