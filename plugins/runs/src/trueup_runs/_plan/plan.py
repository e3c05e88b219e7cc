"""What a call is to look at: its config, its targets and their designs."""

from collections.abc import Callable, Mapping, Sequence
from pathlib import Path

from attrs import evolve, frozen

from trueup import Config, Serve, Target, TrueupError
from trueup.internal import Plugins
from trueup_runs._plan.approved import ApprovedDesign, read_approved
from trueup_runs._plan.designs import Offered, designs_of, located, offered
from trueup_runs._plan.discovery import Discovered, targets_for
from trueup_runs._plan.resolve import config_of, targets_of, written_config
from trueup_runs._plan.unlisted import unlisted


@frozen(kw_only=True)
class Plan:
    project: Path
    config: Config
    targets: tuple[Target, ...]
    designs: Mapping[str, tuple[Path, ...]]
    on_device: bool = False
    unlisted: frozenset[str] = frozenset()
    """The names of the targets that are there only because they were approved."""
    lost: tuple[ApprovedDesign, ...] = ()
    """What was approved for targets that the project no longer has."""


def plan(
    project: Path,
    plugins: Plugins,
    warn: Callable[[str], None],
    *,
    route: str | Sequence[str] | None,
    designs: Sequence[str],
    survey: bool = False,
    url: str | None = None,
    as_approved: bool = True,
) -> Plan:
    """Plan a call. With `url`, the app already runs there. A target with no design gets its approved one.

    Without `as_approved` the plan is for approving: it has the same targets, but not their approved designs.
    """
    screens = offered(project, plugins, designs, warn)
    tokens = [design for design in designs if _is_tokens(design, screens)]
    designs = [design for design in designs if design not in tokens]
    approved = read_approved(project) if not designs else None
    asked = [*filter(None, [route] if isinstance(route, str | None) else route)]
    if url:
        config = _running_at(url, project, plugins, warn)
        config = evolve(config, platform="web") if plugins.is_on_device(config) else config
    else:
        every_route = bool(approved or asked) or not as_approved  # a route that was left out would pass unseen
        config = config_of(
            project, plugins, warn, survey=survey or bool(approved), has_designs=bool(designs), every_route=every_route
        )
    if designs and screens.keys() >= {*designs} and not config.targets:
        stack = None if url else plugins.hooks.trueup_stack(project=project)
        own = list(dict.fromkeys(screen for design in designs for screen in screens[design]))
        config = evolve(config, targets=targets_for(own, stack, warn, asked))
    rest = (target.design_ref for target in config.targets if target.design_ref not in screens)
    screens = {**screens, **offered(project, plugins, rest, warn)}
    # Nobody said how much of such a page to show.
    is_whole = (survey or bool(approved)) and not designs and not config.targets
    listed = targets_of(config, route)
    others, lost = unlisted(approved, config, listed, asked) if approved else ([], [])
    targets = tuple(
        evolve(target, full_page=True) if is_whole or isinstance(target, Discovered) else target
        for target in (*listed, *others)
    )
    targets = tuple(_completed(target, project, config, plugins) for target in targets)
    tokens += [target.design_ref for target in targets if target.design_ref and _is_tokens(target.design_ref, screens)]
    targets = tuple(evolve(target, design_ref=None) if target.design_ref in tokens else target for target in targets)
    if tokens := list(dict.fromkeys([*config.tokens, *tokens])):
        config = evolve(config, tokens=tuple(str(located(project, token)) for token in tokens))
    if approved and as_approved:
        targets = tuple(
            evolve(target, design_ref=target.design_ref or approved.design_of(target)) for target in targets
        )
        targets = targets if survey or config.tokens else _designed(targets)
        config = approved.timed(config)
    if (on_device := bool(plugins.is_on_device(config))) and config.tokens:
        warn("Design tokens are checked in a browser only. On a device, give a picture as the design.")
    if not on_device and any(target.text_scale for target in targets):
        warn("'text_scale' is a setting of devices, and has no effect in a browser.")
    found = designs_of(project, targets, designs, screens, on_device=on_device)
    return Plan(
        project=project,
        config=config,
        targets=targets,
        designs=found,
        on_device=on_device,
        unlisted=frozenset(target.name for target in others),
        lost=tuple(lost),
    )


def _designed(targets: tuple[Target, ...]) -> tuple[Target, ...]:
    """The targets without those that were only detected and have no design, if any target has one."""
    kept = tuple(target for target in targets if target.design_ref or not isinstance(target, Discovered))
    return kept if any(target.design_ref for target in kept) else targets


def _completed(target: Target, project: Path, config: Config, plugins: Plugins) -> Target:
    completed = plugins.hooks.trueup_target(project=project, config=config, target=target)
    if target.flow and not completed:
        raise TrueupError(
            f"The target '{target.name}' names a flow, and no plugin reads flows. Install trueup-journeys."
        )
    return completed or target


def _is_tokens(design: str, screens: Offered) -> bool:
    return design not in screens and design.lower().endswith((".json", ".tokens", ".css"))


def _running_at(url: str, project: Path, plugins: Plugins, warn: Callable[[str], None]) -> Config:
    try:
        serve = Serve(url=url.strip())
    except ValueError as error:
        raise TrueupError(str(error)) from None
    return evolve(written_config(project, plugins, warn), serve=serve)
