"""Makes a `Run` of a plan, and has a plugin serve it."""

import shutil
from collections.abc import AsyncIterator, Callable, Iterator
from contextlib import (
    AbstractAsyncContextManager,
    AbstractContextManager,
    AsyncExitStack,
    asynccontextmanager,
    contextmanager,
)
from pathlib import Path

from attrs import evolve, frozen

from trueup._engine.path_gate import judge_path
from trueup._plugins.registry import Plugins, plugins_of
from trueup._plugins.tools import Call
from trueup._plugins.values import Run
from trueup._project.known_secrets import known_secrets
from trueup._project.plan import Plan, plan
from trueup._project.resolve import folder_of
from trueup._util.errors import TrueupError, explain
from trueup._util.secrets import keeping
from trueup._util.warm import Warm
from trueup._workspace.cleaning import prune_reviews, reviews_folder
from trueup._workspace.output import new_run_id, staged_evidence
from trueup._workspace.private_copy import Workspace, private_copy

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


def serving(plugins: Plugins, run: Run) -> AbstractAsyncContextManager[object]:
    if (server := plugins.hooks.trueup_serve(run=run)) is None:
        advice = plugins.advice(run.config.platform) or "Install its adapter. `trueup plugins` lists those that are."
        raise TrueupError(f"No plugin serves the platform '{run.config.platform}'. {advice}")
    return server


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
        workspace = await stack.enter_async_context(private_copy(plan.project, allows, warn, is_native=plan.on_device))
        evidence = stack.enter_context(staged_evidence(plan.project, run_id))
        warn = stack.enter_context(_naming_originals(workspace, warn))
        yield _run_of(call, plan, workspace, evidence, warn), workspace


@contextmanager
def _redacting(plan: Plan, warn: Callable[[str], None]) -> Iterator[Callable[[str], None]]:
    secrets = known_secrets(plan.project, plan.config)
    with keeping(secrets), _rewording(secrets.redacted, warn) as redacted_warn:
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
        warm = stack.enter_context(call._warm.taken()) if call._warm and not plan.on_device else None
        if plan.on_device or plan.config.serve.cmd:
            call.progress("Copying the project")
            copying = private_copy(plan.project, None, warn, is_native=plan.on_device, warm=warm)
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
    call = evolve(call, warm=None)  # the caller may act on the app, and hold it for long
    async with read_only(call, planned, new_run_id(), warn) as run, serving(plugins_of(call), run) as app:
        yield run, app
