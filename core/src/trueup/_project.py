"""Works out what a call is about: the folder, its config, the targets and their designs."""

import os
import secrets
import shutil
import time
from collections.abc import Callable, Iterator, Sequence
from contextlib import contextmanager
from pathlib import Path
from urllib.parse import urlsplit

from attrs import evolve

from trueup import _config_file
from trueup._config import Config, Target
from trueup._errors import TrueupError, nearest, suggest
from trueup._plugins import Plugins


def folder_of(project_dir: str) -> Path:
    project = Path(_at_home(project_dir)).absolute()
    if not project.is_dir():
        raise TrueupError(f"{project} is not a folder. Give the folder that holds the app.")
    return project.resolve()


def _at_home(path: str) -> str:
    return os.path.expanduser(path)  # noqa: PTH111 (Path.expanduser raises on an unknown ~name)


def config_of(project: Path, plugins: Plugins, warn: Callable[[str], None]) -> Config:
    """The project's config. What suits its stack stands in for a missing file or serve command."""
    file = _config_file.find(project)
    config = _config_file.read(file, warn) if file else None
    if file and config and not config.allow:
        warn(f"In {file.name}, 'allow' is empty, so no file may be edited. Add a glob such as \"**/*.css\".")
    if config and config.serve.cmd:
        return config
    stack = plugins.hooks.trueup_stack(project=project)
    if stack is None:
        lack = f"{file.name} has no 'serve.cmd'" if file else f"{project} has no trueup.yaml"
        raise TrueupError(
            f"{lack}, and no plugin knows how to start this app. "
            + (plugins.advice() or "Write a trueup.yaml with 'allow' globs and 'serve: {cmd: ..., url: ...}'.")
        )
    if config:
        return evolve(config, serve=evolve(config.serve, cmd=stack.config.serve.cmd))
    warn(f"There is no trueup.yaml, so this is taken for {stack.name}, with {', '.join(stack.config.allow)} editable.")
    return stack.config


def targets_of(config: Config, route: str | None) -> tuple[Target, ...]:
    """The targets, each with its own name. `route` picks those that have it, or else fills those that have none."""
    widths = config.viewports or (1440,)
    listed = config.targets or [Target(name=f"w{width}", viewport_width=width) for width in dict.fromkeys(widths)]
    named: dict[str, Target] = {}
    for number, target in enumerate(listed):
        name = target.name or f"t{number}"
        while name in named:
            name += f"-{number}"
        named[name] = evolve(target, name=name)
    targets = tuple(named.values())
    if not (route := (route or "").strip()):
        return targets
    picked = [target for target in targets if target.route and _is_route(target.route, route)]
    picked = picked or [target for target in targets if not target.route and _is_route("/", route)]
    picked = picked or [evolve(target, route=route) for target in targets if not target.route]
    if not picked:
        raise TrueupError(f"No target has the route '{route}'. {suggest(route, {each.route for each in targets})}")
    return tuple(picked)


def _is_route(own: str, asked: str) -> bool:
    return asked.strip("/") in (own.strip("/"), urlsplit(own)._replace(query="").geturl().strip("/"))


def designs_of(project: Path, targets: Sequence[Target], given: Sequence[str]) -> dict[str, tuple[Path, ...]]:
    def locate(reference: str) -> Path:
        file = project / _at_home(reference)
        if not file.is_file() and (project / reference.replace("\\", "/")).is_file():
            file = project / reference.replace("\\", "/")
        if not file.is_file():
            guess = nearest(file.name, [each.name for each in file.parent.glob("*") if each.is_file()])
            advice = f"Did you mean '{guess}'?" if guess else f"Give the path of a file, relative to {project}."
            raise TrueupError(f"The design '{reference}' was not found. {advice}")
        return file.resolve()

    shared = tuple(map(locate, given))
    return {target.name: (locate(target.design_ref),) if target.design_ref else shared for target in targets}


def new_run_id() -> str:
    return f"{time.strftime('%Y%m%d-%H%M%S')}-{secrets.token_hex(2)}"


@contextmanager
def evidence_folder(project: Path, run_id: str) -> Iterator[Path]:
    """A new folder for a run's output. It is removed if the run ends with nothing in it."""
    (output := project / ".trueup").mkdir(exist_ok=True)
    (output / ".gitignore").write_text("*\n")
    folder = output / "runs" / run_id
    folder.mkdir(parents=True)
    try:
        yield folder
    finally:
        if not any(each.is_file() for each in folder.rglob("*")):
            shutil.rmtree(folder, ignore_errors=True)
