"""Works out what a call is about: the folder, its config, the targets and their designs."""

from collections import Counter
from collections.abc import Callable, Sequence
from contextlib import suppress
from pathlib import Path
from urllib.parse import urlsplit

from attrs import evolve

from trueup import Config, Stack, Target, TrueupError
from trueup.internal import MAX_TARGETS, ConfigFile, Plugins, repository_of, suggest
from trueup_runs._plan.discovery import DESKTOP, Discovered, discover_targets

_PACKAGES = ("node_modules", ".pnp.cjs")
_FIRST_BUILD_SECONDS = 900
_TIMEOUT = "serve.ready_timeout"
_STYLESHEETS_ONLY = Config(
    allow=("**/*.{css,scss,sass,less,styl}",), deny=("**/{design,designs,dist,build,vendor,site-packages}/**",)
)


def written_config(project: Path, plugins: Plugins, warn: Callable[[str], None]) -> Config:
    """What the project's file says, or the defaults if it has none. No stack is recognised."""
    return file.read(warn, plugins.sections) if (file := ConfigFile.of(project)) else Config()


def config_of(
    project: Path,
    plugins: Plugins,
    warn: Callable[[str], None],
    *,
    survey: bool = False,
    has_designs: bool = False,
    every_route: bool = False,
) -> Config:
    """The project's config. What suits its stack stands in for a missing file, serve command or targets.

    The targets are then the screens that have a design in `design/`, and in a `survey` all the other routes too.
    A call that `has_designs` of its own is about one screen, so it gets only the viewports.
    """
    file = ConfigFile.of(project)
    config = file.read(warn, plugins.sections) if file else None
    given = file.given_keys() if file else set()
    stack = None
    if not (config and (config.serve.cmd or plugins.is_on_device(config))):
        stack = stack_of(project, plugins)
        if lack := uninstalled(project, stack):
            raise TrueupError(lack)
        if not (config or survey):
            editable = ", ".join(stack.config.allow)
            warn(f"There is no trueup.yaml, so this is taken for {stack.name}, with {editable} editable.")
        config = _served_as(config, stack.config, given) if config else stack.config
    if file and "allow" not in given:
        config = _in_usual_scope(config, stack or _recognised(project, plugins))
        if not survey:
            warn(f"{file.name} has no 'allow', so these are editable: {', '.join(config.allow)}.")
    elif file and not config.allow and not survey:
        warn(f"In {file.name}, 'allow' is empty, so no file may be edited. Add a glob such as \"**/*.css\".")
    if plugins.is_on_device(config):
        if _TIMEOUT not in given:  # a first build takes minutes
            seconds = max(config.serve.ready_timeout, _FIRST_BUILD_SECONDS)
            config = evolve(config, serve=evolve(config.serve, ready_timeout=seconds))
        return _for_devices(project, config, warn, has_designs)
    if config.targets or has_designs:
        return config
    stack = stack or _recognised(project, plugins)
    targets = discover_targets(project, stack, config.viewports, warn, survey=survey, every_route=every_route)
    return evolve(config, targets=targets)


def _recognised(project: Path, plugins: Plugins) -> Stack | None:
    with suppress(TrueupError):  # the config says how to serve the app, so it need not be recognised
        return plugins.hooks.trueup_stack(project=project)
    return None


def _in_usual_scope(config: Config, stack: Stack | None) -> Config:
    """The config with the stack's globs. The user's come last, where they can take files back out of those."""
    usual = stack.config if stack else _STYLESHEETS_ONLY
    deny, ambiguous = (*usual.deny, *config.deny), (*usual.ambiguous, *config.ambiguous)
    return evolve(config, allow=usual.allow, deny=deny, ambiguous=ambiguous)


def _for_devices(project: Path, config: Config, warn: Callable[[str], None], has_designs: bool) -> Config:
    """The config with default targets for a device. They have no width, as a device has its own."""
    if config.targets:
        return config
    designed = () if has_designs else discover_targets(project, None, (390,), warn, survey=False)
    by_scheme = {target.color_scheme: target.design_ref for target in reversed(designed)} or {None: None}
    targets = [
        Target(name=f"home-{scheme}" if scheme else "home", design_ref=design, color_scheme=scheme)
        for scheme, design in sorted(by_scheme.items(), key=lambda pair: pair[0] or "")
    ]
    return evolve(config, targets=tuple(targets))


def _served_as(config: Config, usual: Config, given: set[str]) -> Config:
    seconds = (config if _TIMEOUT in given else usual).serve.ready_timeout
    serve = evolve(config.serve, cmd=usual.serve.cmd, ready_timeout=seconds)
    serve = evolve(serve, url=serve.url or usual.serve.url, reload_cmd=serve.reload_cmd or usual.serve.reload_cmd)
    return evolve(config, serve=serve, platform=usual.platform if config.platform == "web" else config.platform)


def stack_of(project: Path, plugins: Plugins) -> Stack:
    if stack := plugins.hooks.trueup_stack(project=project):
        return stack
    file = ConfigFile.of(project)
    lack = f"{file.name} has no 'serve.cmd'" if file else f"{project} has no trueup.yaml"
    raise TrueupError(
        f"{lack}, and no plugin knows how to start this app. "
        + (plugins.advice() or "Write a trueup.yaml with 'allow' globs and 'serve: {cmd: ..., url: ...}'.")
    )


def uninstalled(project: Path, stack: Stack) -> str | None:
    """What to tell the user, if the private copy would lack the packages of the app's framework."""
    if not (stack.framework and stack.package_manager):
        return None
    app, copied = project / stack.folder, repository_of(project)
    homes = [folder for folder in (app, *app.parents) if any((folder / name).exists() for name in _PACKAGES)]
    if homes and homes[0].is_relative_to(copied):
        return None
    if homes and (homes[0] / "package.json").is_file() and not (copied / ".git").exists():
        return f"The dependencies of {app} are in {homes[0]}, which is no git repository. Run `git init` there."
    return f"The dependencies of {app} are not installed. Run `{stack.package_manager} install` there."


def targets_of(config: Config, route: str | Sequence[str] | None) -> tuple[Target, ...]:
    """The targets, each with its own name. `route` picks those that have it, or else fills those that have none."""
    if not isinstance(route, str | None):
        picked = [*dict.fromkeys(target for path in route or [""] for target in targets_of(config, path))]
        names = Counter(target.name for target in picked)
        return tuple(
            evolve(target, name=f"{target.route} {target.name}") if names[target.name] > 1 else target
            for target in picked
        )
    widths = config.viewports or (DESKTOP,)
    listed = config.targets or [Target(name=f"w{width}", viewport_width=width) for width in dict.fromkeys(widths)]
    if len(listed) > MAX_TARGETS:
        raise TrueupError(f"There are {len(listed):,} targets, past {MAX_TARGETS:,}. List fewer in the config.")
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
    if not picked and isinstance(targets[0], Discovered):
        return targets_of(evolve(config, targets=()), route)
    if not picked:
        raise TrueupError(f"No target has the route '{route}'. {suggest(route, {target.route for target in targets})}")
    return tuple(picked)


def _is_route(own: str, asked: str) -> bool:
    return asked.strip("/") in (own.strip("/"), urlsplit(own)._replace(query="").geturl().strip("/"))
