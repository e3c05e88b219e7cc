"""Makes a `Run` of a plan, and has a plugin serve it."""

import shutil
from collections.abc import AsyncIterator, Callable, Iterator
from contextlib import (
    AbstractContextManager,
    AsyncExitStack,
    asynccontextmanager,
    contextmanager,
)
from functools import partial
from pathlib import Path

from attrs import evolve, frozen

from trueup import Call, Run, TrueupError
from trueup.internal import Workspace, explain, folder_of, judge_path, plugins_of
from trueup_runs._background.kept import Kept
from trueup_runs._background.warm import Warm
from trueup_runs._engine.known_secrets import known_secrets
from trueup_runs._plan.plan import Plan, plan
from trueup_runs._storage.cleaning import prune_reviews, reviews_folder
from trueup_runs._storage.output import new_run_id, staged_evidence

_WARMTH = "trueup.warmth"


@frozen
class Warmth:
    """Where a read-only run finds what the last one left open, and leaves things for the next."""

    warm: Warm
    copy: Workspace | None


def warmth_of(run: Run) -> Warmth | None:
    return run.memo.get(_WARMTH)


def _run_of(call: Call, plan: Plan, copy: Workspace | None, evidence: Path, warn: Callable[[str], None]) -> Run:
    return Run(
        project=plan.project,
        folder=copy.folder if copy else plan.project,
        root=copy.root if copy else plan.project,
        evidence=evidence,
        config=plan.config,
        targets=plan.targets,
        designs=plan.designs,
        progress=call.progress,
        warn=warn,
        writers=lambda file, text: plugins_of(call).hooks.trueup_writers(file=file, text=text),
        hooks=plugins_of(call).hooks,
    )


@asynccontextmanager
async def editable(
    call: Call, plan: Plan, run_id: str, warn: Callable[[str], None]
) -> AsyncIterator[tuple[Run, Workspace]]:
    """A run in which a worker edits a private copy."""

    def allows(path: str) -> bool:
        return judge_path(path, plan.config).action == "allow"

    async with AsyncExitStack() as stack:
        warn = stack.enter_context(_redacting(plan, warn))
        call.progress("Copying the project")
        workspace = await stack.enter_async_context(
            Workspace.open(plan.project, allows, warn, is_native=plan.on_device)
        )
        evidence = stack.enter_context(staged_evidence(plan.project, run_id))
        warn = stack.enter_context(_naming_originals(workspace, warn))
        yield _run_of(call, plan, workspace, evidence, warn), workspace


@contextmanager
def _redacting(plan: Plan, warn: Callable[[str], None]) -> Iterator[Callable[[str], None]]:
    secrets = known_secrets(plan.project, plan.config)
    with secrets.in_use(), _rewording(secrets.redacted, warn) as redacted_warn:
        yield redacted_warn


def _naming_originals(copy: Workspace, warn: Callable[[str], None]) -> AbstractContextManager[Callable[[str], None]]:
    """Errors and warnings name the user's files, and not their twins in the private copy."""
    return _rewording(lambda message: message.replace(str(copy.root), str(copy.source)), warn)


@contextmanager
def _rewording(reworded: Callable[[str], str], warn: Callable[[str], None]) -> Iterator[Callable[[str], None]]:
    try:
        yield lambda message: warn(reworded(message))
    except Exception as error:
        if reworded(message := explain(error, logs=False)) == message:
            raise
        raise TrueupError(reworded(message)) from error


@asynccontextmanager
async def read_only(call: Call, plan: Plan, run_id: str, warn: Callable[[str], None]) -> AsyncIterator[Run]:
    """A run that writes nothing in the project. An app that has to be started is copied first."""
    async with AsyncExitStack() as stack:
        copy, warn = None, stack.enter_context(_redacting(plan, warn))
        shared = None if plan.on_device else Kept.of(call).warm
        warm = stack.enter_context(shared.taken()) if shared else None
        if plan.on_device or plan.config.serve.cmd:
            call.progress("Copying the project")
            keep = partial(warm.lent, "copy") if warm else None
            copying = Workspace.open(plan.project, None, warn, is_native=plan.on_device, keep=keep)
            copy = await stack.enter_async_context(copying)
            warn = stack.enter_context(_naming_originals(copy, warn))
        prune_reviews()
        (evidence := reviews_folder() / run_id).mkdir()
        try:
            run = _run_of(call, plan, copy, evidence, warn)
            if warm:
                run.memo[_WARMTH] = Warmth(warm, copy)
            yield run
        except BaseException:
            shutil.rmtree(evidence, ignore_errors=True)
            raise


@asynccontextmanager
async def served(
    call: Call, project_dir: str, url: str | None, warn: Callable[[str], None]
) -> AsyncIterator[tuple[Run, object]]:
    planned = plan(folder_of(project_dir), plugins_of(call), warn, route=None, designs=(), survey=True, url=url)
    call = evolve(call, kept=None)  # the caller may act on the app, and hold it for long
    async with read_only(call, planned, new_run_id(), warn) as run, plugins_of(call).serving(run) as app:
        yield run, app
