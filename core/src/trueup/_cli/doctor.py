"""Checks that this machine, and a project on it, are ready."""

from pathlib import Path

from trueup._config.reader import find_config
from trueup._plugins.registry import Plugins
from trueup._plugins.values import Check
from trueup._project.designs import designs_of, offered
from trueup._project.resolve import config_of, stack_of, targets_of
from trueup._util.errors import TrueupError, explain
from trueup._util.git import git


async def run_checks(plugins: Plugins, project: Path) -> list[Check]:
    advice = plugins.advice()
    names = ", ".join(plugin.name for plugin in plugins.found)
    checks = [Check(name="plugins", ok=not advice, detail=advice or names), _git(project)]
    for doctor in plugins.hooks.trueup_doctor():
        try:
            checks += await doctor()
        except Exception as error:
            checks.append(Check(name="plugin check", ok=False, detail=explain(error)))
    return [*checks, _config(plugins, project)]


def _git(project: Path) -> Check:
    try:
        return Check(name="git", ok=True, detail=git(project, "--version").stdout.decode().strip())
    except TrueupError as error:
        return Check(name="git", ok=False, detail=str(error))


def _config(plugins: Plugins, project: Path) -> Check:
    file = find_config(project)
    try:
        source = file.name if file else f"none, and detected {stack_of(project, plugins).name}"
    except TrueupError as error:  # the doctor may be called outside any app
        return Check(name="config", ok=True, detail=f"none in {project}\n{error}")
    notes: list[str] = []
    try:
        config = config_of(project, plugins, notes.append)
        targets = targets_of(config, None)
        screens = offered(project, plugins, (target.design_ref for target in targets), notes.append, may_fetch=False)
        designs = designs_of(project, targets, [], screens)
    except TrueupError as error:
        return Check(name="config", ok=False, detail=str(error))
    summary = f"{source}: {sum(map(bool, designs.values()))} of {len(targets)} targets with a design"
    return Check(name="config", ok=True, detail="\n".join([summary, *notes]))
