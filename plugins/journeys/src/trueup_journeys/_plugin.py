"""The plugin's hooks. What does the work is imported on use, so that every other command starts quickly."""

from pathlib import Path

from trueup import Command, Config, Resource, Run, Target, Tool, Trial, hookimpl
from trueup_journeys import _command, _tools
from trueup_journeys._settings import FlowFiles


@hookimpl
def trueup_config() -> dict[str, type]:
    return {"flows": FlowFiles}


@hookimpl
def trueup_tools() -> list[Tool]:
    return _tools.TOOLS


@hookimpl
def trueup_resources() -> list[Resource]:
    name, description = "ui-evidence://{project}/{digest}", "A screenshot from the evidence of a flow."
    return [Resource(name=name, description=description, mime_type="image/png", read=_tools.read_image)]


@hookimpl
def trueup_commands() -> list[Command]:
    return [
        Command(
            name="journey",
            help="validate UI flows, and keep and query their evidence",
            run=_command.run,
            arguments=_command.arguments,
            server_flags={"--store": "JOURNEY_STORE"},
        )
    ]


@hookimpl
def trueup_trials(run: Run, app: object) -> list[Trial] | None:
    if not run.config.section(FlowFiles):
        return None
    from trueup_journeys._guard import trials

    return trials(run, app)


@hookimpl
def trueup_target(project: Path, config: Config, target: Target) -> Target | None:
    if not (target.flow or target.state):
        return None
    from trueup_journeys._guard import completed

    return completed(project, config, target)
