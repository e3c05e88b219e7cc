"""The `ui_implement` tool."""

import json
from contextlib import AsyncExitStack
from pathlib import Path
from typing import Annotated, Any

from anyio.to_thread import run_sync

from trueup import _apply, _config_file, _paths, _project
from trueup._environment import setting, switch
from trueup._errors import TrueupError, explain
from trueup._hookspecs import hookimpl
from trueup._look import Look
from trueup._loop import Loop
from trueup._patch import patch_of
from trueup._report import write_report
from trueup._result import Result
from trueup._tools import Call, Tool
from trueup._values import Change, Run
from trueup._workspace import private_copy

_RECORD_VERSION = 1


@hookimpl
def trueup_tools() -> list[Tool]:
    return [Tool(ui_implement)]


async def ui_implement(
    call: Call,
    project_dir: Annotated[str, "The app's folder, where its trueup.yaml or .agy-ui-scope is."],
    task: Annotated[str, "What to achieve, in words. The built-in worker follows the design alone."],
    design_refs: Annotated[list[str] | None, "Design files, for the targets that have no design_ref."] = None,
    target_route: Annotated[str | None, "Work on this route only."] = None,
    max_iters: Annotated[int, "The most rounds of editing. 0 only measures.", {"minimum": 0, "maximum": 100}] = 4,
    apply: Annotated[bool, "Write the edits to the project. If false, only return the diff."] = True,
    match_threshold: Annotated[float, "The score that is good enough.", {"minimum": 0, "maximum": 100}] = 90,
    worker: Annotated[str | None, "Who edits. Default: TRUEUP_WORKER, or builtin, which needs no model."] = None,
) -> dict[str, Any]:
    """Make a running UI match its design, editing only the files that the project's config allows.

    Serves a private copy of the app, measures it against the design, and has a worker close the gap.
    Returns the diff, the measured match_score (100: no difference left), the findings that remain
    with their file:line, screenshots, and the path of an HTML report.
    """
    plugins, result = call._plugins, Result()
    project = _project.folder_of(project_dir)
    if switch("DRY_RUN"):
        return _dry_run(project)
    config = _project.config_of(project, plugins, result.warn)
    targets = _project.targets_of(config, target_route)
    designs = _project.designs_of(project, targets, design_refs or [])
    chosen = plugins.worker(worker or setting("WORKER") or "builtin")
    if advice := plugins.advice():
        result.warn(advice)
    if bare := [name for name, files in designs.items() if not files]:
        result.warn(f"There is no design for {', '.join(bare)}. Set 'design_ref', or pass design_refs (--design).")

    def allows(path: str) -> bool:
        return _paths.judge(path, config).action == "allow"

    call.progress("Copying the project")
    async with AsyncExitStack() as stack:
        copy = await stack.enter_async_context(private_copy(project, allows, result.warn))
        run = Run(
            project=project,
            folder=copy.folder,
            root=copy.root,
            evidence=stack.enter_context(_project.evidence_folder(project)),
            config=config,
            targets=targets,
            designs=designs,
            progress=call.progress,
            warn=result.warn,
        )
        if (serving := plugins.hooks.trueup_serve(run=run)) is None:
            raise TrueupError(f"No plugin serves the platform '{config.platform}'. {advice or 'See `trueup plugins`.'}")
        async with serving as app:
            loop = Loop(hooks=plugins.hooks, run=run, app=app, workspace=copy, worker=chosen, task=task)
            before, after = await loop.realign(max_iters, match_threshold)
        result.take_measures(before, after)
        result.worker, result.iterations, result.escalations = chosen.name, loop.rounds, loop.escalations

        def finish() -> None:  # in one step, so that no cancellation comes between the edits and their record
            _hand_over(run, copy.changes(), project.relative_to(copy.source), apply, result)
            _record(run, before, after, result)

        await run_sync(finish)
    return result.reply()


def _dry_run(project: Path) -> dict[str, Any]:
    result = Result()
    result.warn("Dry run: TRUEUP_DRY_RUN or AGY_UI_DRY_RUN is set, so nothing was started, measured or changed.")
    if file := _config_file.find(project):
        _config_file.read(file, result.warn)
    return result.reply()


def _record(run: Run, before: Look, after: Look, result: Result) -> None:
    """The user's files may have changed by now, so a failure here must not take the place of the result."""
    try:
        result.report = str(write_report(run, before, after, result))
        (run.evidence / "result.json").write_text(json.dumps({"version": _RECORD_VERSION, **result.whole()}, indent=2))
    except Exception as error:
        result.warn(f"The report could not be written in full. {explain(error)}")


def _hand_over(run: Run, changes: list[Change], inside: Path, apply: bool, result: Result) -> None:
    """Save the patch, and apply it if that is wanted and safe."""
    patch = patch_of(changes, inside)
    result.files_changed = [change.path for change in changes]
    result.diff = patch.decode(errors="replace")
    if patch:
        (file := run.evidence / "changes.patch").write_bytes(patch)
        result.patch = str(file)
    if not apply:
        return
    try:
        result.applied_files = _apply.apply(changes, run.project, run.evidence / "journal")
        result.applied = True
    except (_apply.ConflictError, OSError) as error:
        cause = error if isinstance(error, OSError) else f"the same part of {error} was edited during the run"
        result.status = "not_applied"
        result.warn(f"Nothing was applied: {cause}. Run again, or merge {result.patch} by hand.")
