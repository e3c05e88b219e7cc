"""Captures a target through `ui_review`, and measures it. Nothing here is an opinion, and nothing changes a verdict."""

import json
import re
from collections import Counter
from collections.abc import Sequence
from pathlib import Path

from anyio.to_thread import run_sync
from playwright.async_api import Error, Page

from trueup import Call, Capture, Critique, Run, TrueupError
from trueup_gauge._data import pictures
from trueup_gauge._data.store import Json
from trueup_gauge._measure import tokens
from trueup_gauge._measure.context import MEASURES
from trueup_gauge._measure.drawing import traits_of

_GRID = 4
_MAX_VALUES = 12


async def note_traits(run: Run, capture: Capture, measures: dict[str, Json]) -> Critique:
    """The critic that runs during our own review. It judges nothing."""
    if isinstance(capture.live, Page):
        has_tokens = bool(run.config.tokens and not run.designs[capture.target.name])
        try:
            measures[capture.target.name] = await traits_of(capture.live) | {"has_tokens": has_tokens}
        except Error:
            run.warn(f"Target '{capture.target.name}': its type and spacing could not be measured.")
    return Critique()


async def gather(call: Call, project: Path, address: str) -> tuple[Json, list[str]]:
    """Review a route or URL. Returns the first screen's `picture`, what was `measured` on all, and the warnings."""
    where = {"target_route" if address.startswith("/") else "url": address}
    token = MEASURES.set(measures := dict[str, Json]())
    try:
        reply = await call.use("ui_review", {"project_dir": str(project), "worker": "none"} | where)
    finally:
        MEASURES.reset(token)
    if not reply["shots"]:
        raise TrueupError(" ".join([*(failure["reason"] for failure in reply["failed"][:1]), *reply["warnings"][:1]]))
    review, traits = json.loads(Path(reply["details"]).read_text()), [*measures.values()]
    measured = {
        "screens": review["targets"],
        **_accessibility([*review["a11y"].values()]),
        "type_sizes": sorted(map(float, _most(traits, "font-size")))[:40] if traits else None,
        "spacing": await _spacing(call, traits, review["findings"]) if traits else None,
    }
    picture = await run_sync(pictures.keep, Path(reply["shots"][0]).read_bytes(), "The capture")
    return {"picture": picture, "measured": measured}, reply["warnings"]


def _most(traits: Sequence[Json], scale: str) -> Counter[str]:
    """Each value with its count on the screen that has it most, since screens show the same elements."""
    counts = Counter[str]()
    for trait in traits:
        counts |= Counter(trait[scale])
    return counts


def _accessibility(screens: Sequence[Sequence[Json]]) -> Json:
    """The contrast failures and violations of the screens. `None` says that they were not checked."""
    if not screens:
        return {"contrast": None, "violations": None}
    entries = sorted((entry for screen in screens for entry in screen), key=lambda entry: entry["count"])
    rules = {entry["id"]: {key: entry[key] for key in ("id", "impact", "help", "count")} for entry in entries}
    details = " ".join(
        node["failureSummary"] for entry in entries if entry["id"] == "color-contrast" for node in entry["nodes"]
    )
    ratios = map(float, re.findall(r"contrast of (\d+(?:\.\d+)?)", details))
    failing = rules["color-contrast"]["count"] if "color-contrast" in rules else 0
    violations = sorted(rules.values(), key=lambda rule: -rule["count"])
    return {"contrast": {"failing": failing, "lowest": min(ratios, default=None)}, "violations": violations}


async def _spacing(call: Call, traits: Sequence[Json], findings: Sequence[Json]) -> Json:
    used = _most(traits, "space")
    if all(trait["has_tokens"] for trait in traits):
        spaces = [
            finding
            for finding in findings
            if re.match(r"margin|padding|(row-|column-)?gap|--.*(spac|gap)", finding["property"])
        ]
        off = Counter(value for value, _ in {(space["is"], space["source"]) for space in spaces})
        scale = "the project's tokens"
    else:
        steps = (await tokens.learned(call)).get("space")
        strays = [value for value in used if (value not in steps if steps else float(value) % _GRID)]
        off = Counter({f"{value}px": used[value] for value in strays})
        scale = "the liked baselines" if steps else f"a {_GRID} px grid"
    return {
        "scale": scale,
        "off_scale": [{"value": value, "count": count} for value, count in off.most_common(_MAX_VALUES)],
    }
