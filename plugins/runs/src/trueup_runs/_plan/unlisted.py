"""The targets that were approved, but that neither the config nor detection lists."""

from collections.abc import Sequence
from contextlib import suppress

from attrs import evolve

from trueup import Config, Target, TrueupError
from trueup_runs._plan.approved import Approved, ApprovedDesign
from trueup_runs._plan.discovery import DESKTOP, Discovered, targets_at
from trueup_runs._plan.resolve import targets_of


def unlisted(
    approved: Approved, config: Config, listed: Sequence[Target], routes: Sequence[str]
) -> tuple[list[Target], list[ApprovedDesign]]:
    """The approved targets that can be made again, and the approvals that cannot. `routes` limits both."""
    targets, lost = [], []
    names, asked = {target.name for target in listed}, {route.strip().strip("/") for route in routes}
    for entry in approved.designs:
        if any(map(entry.is_for, listed)) or (asked and entry.route.strip("/") not in asked):
            continue
        if target := next(filter(entry.is_for, _candidates(config, entry.route)), None):
            name = f"{target.route} {target.name}" if target.name in names else target.name
            names.add(name)
            targets.append(evolve(target, name=name))
        else:
            lost.append(entry)
    return targets, lost


def _candidates(config: Config, route: str) -> list[Target]:
    """The targets that `--route` would give for a route, and that detection gave while it listed the route."""
    candidates: list[Target] = []
    if all(isinstance(target, Discovered) for target in config.targets):
        candidates += targets_at(route or "/", config.viewports or (DESKTOP,))
        config = evolve(config, targets=())
    with suppress(TrueupError):  # the config's targets all have other routes
        candidates += targets_of(config, route)
    return candidates
