"""Tells plugins how a run goes. docs/plugins.md lists the facts of each kind of event."""

import json
import logging
from collections.abc import Iterator
from contextlib import contextmanager
from typing import Any

from attrs import asdict, evolve

from trueup import Finding, Run
from trueup.internal import Hooks, Secrets, explain
from trueup_runs._engine.measure import Measurement, Observation


def finding_json(finding: Finding) -> dict[str, Any]:
    unset = [key for key in ("layer", "component", "link", "cost", "reason") if getattr(finding, key) is None]
    keys = {key.rstrip("_"): value for key, value in asdict(finding).items() if key not in unset}
    return keys | {"box": finding.box and list(finding.box)}


def emit(hooks: Hooks, run: Run, kind: str, **facts: Any) -> None:
    """Send an event to plugins. A plugin that only watches may not fail the run, so its errors are logged."""
    try:
        hooks.trueup_event(run=run, kind=kind, facts=json.loads(json.dumps(facts, default=str)))
    except Exception:
        logging.getLogger("trueup").exception("A plugin failed on the event '%s'", kind)


@contextmanager
def emitting(hooks: Hooks, run: Run, subject: str) -> Iterator[tuple[Run, dict[str, Any]]]:
    """Emit start and end events. Yields a run whose progress is emitted too, and the end's facts, to add to."""

    def progress(message: str) -> None:
        run.progress(message)
        emit(hooks, run, "progress", message=message)

    ending: dict[str, Any] = {"state": "cancelled"}
    emit(hooks, run, "start", subject=subject)
    try:
        yield evolve(run, progress=progress), ending
        ending["state"] = "done"
    except Exception as error:
        ending |= {"state": "failed", "error": Secrets.of_run().redacted(explain(error, logs=False))}
        raise
    finally:
        emit(hooks, run, "end", **ending)


def emit_measurement(hooks: Hooks, run: Run, measurement: Measurement) -> None:
    emit(
        hooks,
        run,
        "look",
        score=measurement.score,
        targets=[_target(observation) for observation in measurement.examined],
    )


def _target(observation: Observation) -> dict[str, Any]:
    capture, score = observation.capture, observation.score
    problems = [asdict(problem) for problem in (*(observation.violations or ()), *observation.problems)]
    keys = ("rule", "impact", "help", "element", "source", "box")
    return {
        "name": capture.target.name,
        "shot": capture.shot,
        "design_shot": observation.design_shot,
        "scale": capture.scale,
        "score": score and int(score),
        "findings": [
            *map(finding_json, observation.findings),
            *({key: problem[key] for key in keys} for problem in problems),
        ],
    }
