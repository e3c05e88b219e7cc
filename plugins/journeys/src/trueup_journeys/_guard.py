"""Flows in a run: as trials that each round has to pass, and as the way to a target's state."""

import re
from functools import partial
from pathlib import Path

from attrs import evolve

from trueup import Config, Device, Run, Step, Target, Trial, TrueupError
from trueup_journeys._browser.walk import Walk
from trueup_journeys._formats.flows import flows_at
from trueup_journeys._formats.records import shortest_paths
from trueup_journeys._formats.validators import Json, guess
from trueup_journeys._settings import FlowFiles
from trueup_web.internal import WebApp


def trials(run: Run, app: object) -> list[Trial]:
    """A trial for each flow on each screen. Flows are read from the user's folder, which no worker can edit."""
    if not isinstance(app, WebApp):
        run.warn(f"Flows run in a browser, so they do not guard the platform '{run.config.platform}'.")
        return []
    screens = dict.fromkeys(
        run.config.devices.get(target.device or "") or Device(width=target.viewport_width or 1440, height=900)
        for target in run.targets
    )
    return [
        Trial(name=f"The flow '{name}'", failure=partial(_failure, flow, run, app, screen))
        for name, flow in flows_at(run.project, run.config.section(FlowFiles), run.warn).items()
        for screen in screens
    ]


async def _failure(flow: Json, run: Run, app: WebApp, screen: Device) -> str | None:
    where = f"at {screen.width} px" if screen.width else f"on {screen.name}"
    run.progress(f"Walking the flow '{flow['id']}' {where}")
    walk = Walk(flow=flow, run=run, app=app, screen=screen)
    try:
        await walk.take()
    except TrueupError as error:
        return f"the flow '{flow['id']}' could not be walked {where}. {error}"
    for sight in walk.failures:
        step = (
            f"the step '{sight.transition}' to '{sight.state}'" if sight.transition else f"its start, '{sight.state}'"
        )
        return f"the flow '{flow['id']}' fails {where}, at {step}: {sight.failure}"
    return None


def completed(project: Path, config: Config, target: Target) -> Target:
    """The target with its flow's route, and with the steps to its state ahead of its own."""
    if not target.flow:
        raise TrueupError(f"The target '{target.name}' has a 'state' and no 'flow'. Add the flow that has that state.")
    is_file = target.flow.lower().endswith((".json", ".yaml", ".yml"))
    flows = flows_at(project, [target.flow] if is_file else config.section(FlowFiles), lambda _: None)
    if not (flow := next(iter(flows.values())) if is_file else flows.get(target.flow)):
        advice = guess(target.flow, flows) if flows else "List its file under 'flows'."
        raise TrueupError(f"The target '{target.name}' names the flow '{target.flow}', which is unknown. {advice}")
    paths, name = shortest_paths(flow, flow["initial"]), target.state or flow["initial"]
    if name not in paths:
        raise TrueupError(f"The target '{target.name}': '{flow['id']}' has no state '{name}'. {guess(name, paths)}")
    actions = [edge["action"] for edge in paths[name]]
    steps = [Step(action=a["kind"], selector=selector(a["locator"]), value=a.get("value", "")) for a in actions]
    assertions = next(state["assertions"] for state in flow["states"] if state["id"] == name)
    return evolve(
        target,
        route=flow["route"],
        logged_in=target.logged_in and flow["profile"] == "logged-in",
        pre_steps=(*steps, *map(_wait_for, assertions), *target.pre_steps),
    )


def _wait_for(assertion: Json) -> Step:
    found, value = selector(assertion["locator"]), assertion.get("value")
    if assertion["kind"] == "attribute":
        wanted = re.sub(r"[^\w -]", lambda match: f"\\{ord(match[0]):06x} ", str(value))
        return Step(action="wait_for", selector=f'{found} >> css=:scope[{assertion["name"]}="{wanted}"]')
    if assertion["kind"] == "count":
        last = max(assertion["value"] - 1, 0)
        return Step(action="wait_for", selector=f"{found} >> nth={last}", state="attached" if value else "detached")
    return Step(action="wait_for", selector=found, state=assertion["kind"])


def selector(locator: Json) -> str:
    """A locator as a Playwright selector. Every sign is escaped, so that no name can be read as syntax."""
    words = [re.sub(r"[^\w\x80-\U0010ffff]", lambda m: f"\\x{ord(m[0]):02x}", word) for word in locator["name"].split()]
    name = r"\s+".join(words)
    pattern = rf"/^\s*{name}\s*$/" if locator.get("exact", True) else f"/{name}/i"
    if locator["role"] == "listitem":
        return f"role=listitem >> internal:has-text={pattern}"
    return f"text={pattern}" if locator["role"] == "text" else f"role={locator['role']}[name={pattern}]"
