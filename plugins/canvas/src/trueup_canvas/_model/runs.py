"""A run of trueup as a widget: built up from its events, and asked what lies under a mark."""

import json
import math
import re
import struct
from collections.abc import Callable
from contextlib import suppress
from functools import partial
from itertools import zip_longest
from pathlib import Path

from attrs import asdict

from trueup_canvas._model.extensions import Json
from trueup_implement.internal import Likeness, fixed_among, hunks_of, moved
from trueup_reports.internal import pins, sentence, size_of

_MAX_TARGETS, _MAX_FINDINGS, _MAX_DIFF = 30, 60, 200_000
"""A card is sent whole at each step of its run, so it is limited. It says that the report has the rest."""
_MAX_ELEMENTS = 3


def after(data: Json, kind: str, facts: Json) -> Json:
    """The widget's data after an event. Its `first` has the targets as they were before any edit."""
    if kind == "progress":
        return data | {"step": facts["message"][:200]}
    if kind == "look":
        targets = [_target(target) for target in facts["targets"][:_MAX_TARGETS]]
        first = {"first": data.get("first", data["targets"])} if "targets" in data else {}
        scores = {"score": facts["score"], "before": data.get("before", facts["score"])}
        return data | first | scores | {"targets": targets, "moreTargets": len(facts["targets"]) - len(targets)}
    if kind == "round":
        row = {key: facts[key] for key in ("number", "fate", "score", "refusals")}
        cleared = facts["cleared"]
        known = {
            escalation["path"]: escalation
            for escalation in data.get("escalations", ())
            if escalation["path"] not in cleared
        }
        known |= {
            escalation["path"]: escalation | {"diff": escalation["diff"][: _MAX_DIFF // 10]}
            for escalation in facts["escalations"][:20]
        }
        rounds, diff = [*data.get("rounds", ()), row], facts["diff"][:_MAX_DIFF]
        return data | {"rounds": rounds, "diff": diff, "escalations": list(known.values())}
    return data | facts | {"step": ""}


def _target(target: Json) -> Json:
    """A target for the card. If it has too many findings, each cause keeps one before any keeps two."""
    by_cause: dict[str, list[int]] = {}
    for number, finding in enumerate(every := target["findings"]):
        by_cause.setdefault(_cause_of(finding) if "rule" in finding else "", []).append(number)
    kept = [finding for rank in zip_longest(*by_cause.values()) for finding in rank if finding is not None][
        :_MAX_FINDINGS
    ]
    findings = [every[number] for number in sorted(kept)]
    return target | {"findings": findings, "moreFindings": len(every) - len(kept), "pins": _pins(target, findings)}


def _cause_of(problem: Json) -> str:
    """A problem's cause: its rule, with the stylesheet line or else the kind of element that breaks it."""
    is_style = re.search(r"\.(s?css|sass|less):", problem["source"] or "")
    return f"{problem['rule']} {problem['source'] if is_style else re.split('[ #]', problem['element'])[0]}"


def _pins(target: Json, findings: list[Json]) -> list[Json]:
    try:
        width, height = (side / target["scale"] for side in size_of(Path(target["shot"])))
    except (OSError, struct.error):
        return []
    boxes = enumerate((finding["box"] for finding in findings), 1)
    return [asdict(pin) for pin in pins(boxes, width, height)]


def _is_in_files(data: Json) -> bool:
    """Whether to give line numbers as they are after the edits, as while the run's agent works on those."""
    return bool(data.get("state") == "running" or (data.get("applied") and not data.get("undone")))


def _relining(data: Json, side: str) -> Callable[[str | None], str | None]:
    """A function that maps a `file:line` from before or after the edits to the person's files as they are."""
    is_edited = side == "targets"
    hunks = hunks_of(data.get("diff", "")) if is_edited != _is_in_files(data) else []
    return partial(moved, hunks=hunks, backwards=is_edited)


def _current(data: Json) -> Json:
    """The run's data with each finding's line as it is in the person's files."""
    sides = {}
    for side in {"first", "targets"} & data.keys():
        line = _relining(data, side)
        sides[side] = [
            target | {"findings": [finding | {"source": line(finding["source"])} for finding in target["findings"]]}
            for target in data[side]
        ]
    return data | sides


def drawn(data: Json) -> Json:
    """The run's data for a tab, with each difference as a sentence."""
    data = _current(data)
    for target in (*data.get("first", ()), *data.get("targets", ())):
        if "pins" not in target:  # an earlier release stored none
            target["pins"] = _pins(target, target["findings"])
        for finding in target["findings"]:
            if "rule" in finding:
                finding["cause"] = _cause_of(finding)
            else:
                finding["sentence"] = sentence(finding["element"], finding["property"], finding["is"], finding["want"])
    for first, last in zip(data.get("first", ()), data.get("targets", ()), strict=False):
        fixed = fixed_among(*(map(_likeness_of, measurement["findings"]) for measurement in (first, last)))
        for problem in first["findings"]:  # what the card has no room for may still be there
            problem["isFixed"] = _likeness_of(problem) in fixed and not last["moreFindings"]
    return data | {"isInFiles": _is_in_files(data)}


def _likeness_of(finding: Json) -> Likeness:
    return (
        finding["element"],
        finding.get("property") or finding["rule"],
        finding.get("is", ""),
        finding.get("want", ""),
    )


def told(data: Json) -> Json:
    """The run's data for an agent, without the pins."""
    data = _current(data)
    for target in (*data.get("first", ()), *data.get("targets", ())):
        target.pop("pins", None)
    return data


def pictures(data: Json) -> set[str]:
    targets = (*data.get("first", ()), *data.get("targets", ()))
    return {target[key] for target in targets for key in ("shot", "design_shot") if target[key]}


def elements_file(shot: Path) -> Path:
    return shot.with_suffix(".elements.json")


def explained(data: Json, point: Json) -> Json:
    """A marked area of a capture, with the elements and findings in it. Their lines are those after `patch`."""
    side = "first" if point.get("isBefore") and "first" in data else "targets"
    target = next((seen for seen in data.get(side, ()) if seen["name"] == point.get("target")), None)
    if not target or not isinstance(area := point.get("box"), list) or len(area) != 4:
        return point
    elements: list[Json] = []
    with suppress(OSError, ValueError, KeyError):
        elements = json.loads(elements_file(Path(target["shot"])).read_bytes())["elements"]
    # What fills the area best is meant. Under a point, that is the smallest thing there.
    ranked = sorted(elements, key=lambda element: _likeness(area, element["box"]))[::-1]  # of equals, the innermost
    meant = [element for element in ranked[:_MAX_ELEMENTS] if _likeness(area, element["box"])]
    boxes = [area, *(element["box"] for element in meant[:1])]
    findings = [
        finding
        for finding in target["findings"]
        if finding["box"]
        and any(_shared(box, finding["box"]) > 0.5 * min(_size(box), _size(finding["box"])) for box in boxes)
    ]
    findings.sort(key=lambda finding: -_likeness(area, finding["box"]))
    found = {"elements": meant, "findings": findings[:8], "patch": data.get("diff", "") if side == "targets" else ""}
    return point | {"project": data["project"], "shot": target["shot"]} | found


def relined(data: Json, point: Json) -> Json:
    """What was marked or selected, with the lines that the person's files have now."""
    if isinstance(finding := point.get("finding"), dict):
        sides = _current(data)
        shown = (target for side in ("targets", "first") for target in sides.get(side, ()))
        for known in (known for target in shown for known in target["findings"]):
            if all(finding.get(key) == value for key, value in known.items() if key != "source"):
                return point | {"finding": finding | {"source": known["source"]}}
    if "patch" not in point or "shot" not in point:
        return point
    then, today = point["patch"], data.get("diff", "") if _is_in_files(data) else ""
    undone, done = (hunks_of(patch) if then != today else [] for patch in (then, today))

    def line(source: str | None) -> str | None:
        return moved(moved(source, undone, backwards=True), done)

    elements = [
        element
        | {"source": line(element["source"])}
        | {"styleSources": {name: line(source) for name, source in element["styleSources"].items()}}
        for element in point["elements"]
    ]
    findings = [finding | {"source": line(finding["source"])} for finding in point["findings"]]
    return {key: value for key, value in point.items() if key != "patch"} | {"elements": elements, "findings": findings}


def _size(box: list[float]) -> float:
    return max(box[2], 1) * max(box[3], 1)


def _shared(one: list[float], other: list[float]) -> float:
    across, down = (
        min(one[n] + max(one[n + 2], 1), other[n] + max(other[n + 2], 1)) - max(one[n], other[n]) for n in (0, 1)
    )
    return max(across, 0) * max(down, 0)


def _likeness(one: list[float], other: list[float]) -> float:
    """How well two boxes coincide. People draw wide, so it counts more that `other` lies within `one`."""
    shared = _shared(one, other)
    return shared / (_size(one) + _size(other) - shared) * math.sqrt(shared / _size(other))
