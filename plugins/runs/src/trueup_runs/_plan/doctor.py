"""The line of `trueup doctor` about a project's config."""

from pathlib import Path

from trueup import Check, TrueupError
from trueup.internal import ConfigFile, Plugins
from trueup_runs._plan.designs import designs_of, offered
from trueup_runs._plan.resolve import config_of, stack_of, targets_of


def check_config(plugins: Plugins, project: Path) -> Check:
    file = ConfigFile.of(project)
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
