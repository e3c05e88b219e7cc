"""Flows, snapshots and graphs: what each may hold."""

import json
import re
from collections import Counter
from collections.abc import Iterable
from datetime import datetime
from typing import Any

from trueup import TrueupError
from trueup_journeys._formats.validators import (
    Json,
    Shape,
    ShapeError,
    by_kind,
    many,
    mapping,
    matching,
    one_of,
    or_null,
    text,
    truth,
    whole,
)

SNAPSHOT_SCHEMA = "ui-journey-snapshot/v1"
VIEWPORTS: dict[str, Json] = {
    "desktop": {"name": "desktop", "width": 1440, "height": 1000},
    "mobile": {"name": "mobile", "width": 390, "height": 844},
}
ROLES = (
    *("text", "button", "textbox", "heading", "tab", "region", "link", "alert", "alertdialog", "article", "cell"),
    *("checkbox", "columnheader", "combobox", "dialog", "form", "group", "img", "list", "listbox", "menu", "menuitem"),
    *("navigation", "option", "progressbar", "radio", "row", "searchbox", "slider", "spinbutton", "status", "switch"),
    *("table", "tabpanel", "tooltip", "treeitem", "listitem", "banner", "main", "complementary", "contentinfo"),
    *("search", "figure", "grid", "gridcell", "rowheader", "menubar", "menuitemcheckbox", "menuitemradio", "meter"),
    *("radiogroup", "tablist", "toolbar", "tree", "log"),
)
LEAVES = ("api", "websockets", "other-origins")
MAX_STATES, MAX_TRANSITIONS, MAX_FILES, LONGEST_REASON = 20, 40, 5000, 200

ID = matching(r"[a-z][a-z0-9-]{0,63}", "up to 64 lower-case letters, digits and hyphens, with a letter first")
REVISION = matching(r"[a-f0-9]{40}", "all 40 hex digits of a revision, as `git rev-parse` prints them")
DIGEST = matching(r"[a-f0-9]{64}", "the 64 hex digits of a SHA-256")
RUN = matching(r"[a-zA-Z0-9][\w.-]{0,99}", "up to 100 letters, digits, dots, hyphens and underscores")
PATH = matching(
    r"(?=.{1,500}$)(?!(.*/)?\.\.?(/|$))[^/\\:\x00-\x1f]+(/[^/\\:\x00-\x1f]+)*",
    "a path from the top of the repository, such as src/App.tsx",
)
PR = whole(1, 2**53)
_LABEL = text(300)
_TIME = matching(r"\d{4}-\d\d-\d\dT\d\d:\d\d(:\d\d(\.\d+)?)?Z", "a time in UTC, such as 2030-01-31T09:00:00Z")
_PROFILE = one_of("anonymous", "logged-in")
_LOCATOR = mapping({"role": one_of(*ROLES), "name": _LABEL, "exact?": truth})
_ASSERTION = by_kind(
    visible={"locator": _LOCATOR},
    hidden={"locator": _LOCATOR},
    count={"locator": _LOCATOR, "value": whole(0, 1000)},
    attribute={"locator": _LOCATOR, "name": matching(r"aria-[a-z-]+", "an aria-* attribute"), "value": text(300, 0)},
)
_ACTION = by_kind(click={"locator": _LOCATOR}, fill={"locator": _LOCATOR, "value": text(300, 0)})
_FLOW = mapping(
    {
        "id": ID,
        "title": _LABEL,
        "route": matching(r"/(?!/)[^\s\\\x00-\x1f]*", "a path in the app, such as /help"),
        "profile": _PROFILE,
        "effects": one_of("read-only", "writes"),
        "allow?": many(one_of(*LEAVES), len(LEAVES)),
        "fixture": _LABEL,
        "entryFiles*": many(PATH, 100),
        "dependencies*": many(PATH, MAX_FILES),
        "initial": ID,
        "states": many(mapping({"id": ID, "assertions": many(_ASSERTION, 10, 1)}), MAX_STATES, 1),
        "transitions": many(mapping({"id": ID, "from": ID, "to": ID, "action": _ACTION}), MAX_TRANSITIONS),
    }
)


def moment(value: Any) -> Any:
    try:
        datetime.fromisoformat(_TIME(value))
    except ShapeError:
        raise
    except ValueError:
        raise ShapeError(f"is {value}, and there is no such time") from None
    return value


def shortest_paths(flow: Json, start: str) -> dict[str, list[Json]]:
    """The transitions that lead to each state that can be reached, the nearest state first."""
    paths: dict[str, list[Json]] = {start: []}
    queue = [start]
    for state in queue:
        for edge in flow["transitions"]:
            if edge["from"] == state and edge["to"] not in paths:
                paths[edge["to"]] = [*paths[state], edge]
                queue.append(edge["to"])
    return paths


def _once_each(key: str, ids: Iterable[str]) -> None:
    for name, count in Counter(ids).items():
        if count > 1:
            raise ShapeError(f"has the id '{name}' twice", key)


def as_flow(value: Any) -> Json:
    flow: Json = _FLOW(value)
    for key in ("states", "transitions"):
        _once_each(key, (entry["id"] for entry in flow[key]))
    states = [state["id"] for state in flow["states"]]
    ends = [(edge[end], "transitions", n, end) for n, edge in enumerate(flow["transitions"]) for end in ("from", "to")]
    for state, *place in [(flow["initial"], "initial"), *ends]:
        if state not in states:
            raise ShapeError(f"is '{state}', which is not one of the states {', '.join(states)}", *place)
    reached = shortest_paths(flow, flow["initial"])
    for number, state in enumerate(states):
        if state not in reached:
            raise ShapeError(f"is '{state}', and no transitions lead there from '{flow['initial']}'", "states", number)
    return flow


_SOURCE = {
    "kind": one_of("mapped", "browser", "imported"),
    "pr?": PR,
    "side?": one_of("before", "after"),
    "contractOrigin?": one_of("base", "head", "declared"),
    "provenance": one_of("caller-supplied"),
    "uncommittedOver?": REVISION,
}
_OBSERVATION = {
    "state": ID,
    "transition?": ID,
    "status": one_of("verified", "failed", "unavailable"),
    "image?": DIGEST,
    "scrolledTo?": _LABEL,
    "reason?": text(LONGEST_REASON, 0),
}
_SNAPSHOT = mapping(
    {
        "schema": one_of(SNAPSHOT_SCHEMA),
        "project": ID,
        "revision": REVISION,
        "run": RUN,
        "observedAt": or_null(moment),
        "source": mapping(_SOURCE),
        "viewport": mapping({"name": ID, "width": whole(100, 1600), "height": whole(100, 1200)}),
        "environment?": mapping({"browserVersion": _LABEL, "locale": _LABEL, "timezone": _LABEL, "fixedTime": moment}),
        "flow": as_flow,
        "declaredFlow?": or_null(as_flow),
        "observations": many(mapping(_OBSERVATION), 2000),
        "loadedFiles?": many(PATH, MAX_FILES),
    }
)


def as_snapshot(value: Any) -> Json:
    snapshot: Json = _SNAPSHOT(value)
    flow = snapshot["flow"]
    if (snapshot.get("declaredFlow") or flow)["id"] != flow["id"]:
        raise ShapeError(f"must be '{flow['id']}', as in flow", "declaredFlow", "id")
    if snapshot["source"]["kind"] == "mapped" and snapshot["observations"]:
        raise ShapeError("must be empty, because source.kind says that the flow was only mapped", "observations")
    possible = {(state["id"], None) for state in flow["states"]} | {(e["to"], e["id"]) for e in flow["transitions"]}
    for number, seen in enumerate(snapshot["observations"]):
        if (seen["state"], seen.get("transition")) not in possible:
            raise ShapeError("names a state, or a transition to it, that the flow lacks", "observations", number)
    return snapshot


_SIGHTING = _OBSERVATION | {
    "journey": ID,
    "viewport": one_of(*VIEWPORTS),
    "transition?": or_null(ID),
    "status": one_of("verified", "failed", "unavailable", "not-applicable"),
    "image?": matching(r"[a-z0-9-]+\.png", "a plain file name such as help-open.png"),
    "sha": REVISION,
    "profile": _PROFILE,
}
_GRAPH = mapping(
    {
        "schema": one_of("ui-graph/v1"),
        "sha": REVISION,
        "journeys": many(as_flow, 200),
        "executedContracts*": many(mapping({"journey": as_flow, "origin": one_of("base", "head")}), 200),
        "observations*": many(mapping(_SIGHTING), 10_000),
    }
)


def as_graph(value: Any) -> Json:
    graph: Json = _GRAPH(value)
    declared = [journey["id"] for journey in graph["journeys"]]
    executed = [contract["journey"]["id"] for contract in graph["executedContracts"]]
    _once_each("journeys", declared)
    _once_each("executedContracts", executed)
    for number, seen in enumerate(graph["observations"]):
        if seen["sha"] != graph["sha"]:
            raise ShapeError("is not the graph's sha", "observations", number, "sha")
        if seen["journey"] not in (*declared, *executed):
            raise ShapeError("is not a flow of the graph", "observations", number, "journey")
    return graph


def checked(shape: Shape, value: Any, what: str) -> Any:
    """Validate a value. `what` names the argument or the file that it came from, for the error."""
    try:
        return shape(value)
    except ShapeError as error:
        fault = f"{what}: {error}" if error.path else f"{what} {error.args[0]}"
        raise TrueupError(f"{fault}. Correct it, and try again.") from None


def encoded(value: Any) -> bytes:
    """JSON as JavaScript writes it, so that a record has the same hash whichever program stored it."""
    return json.dumps(value, ensure_ascii=False, separators=(",", ":")).encode(errors="backslashreplace")


def slug(words: str, otherwise: str) -> str:
    """An id made of those words."""
    return re.sub(r"[^a-z0-9]+", "-", words.lower()).lstrip("-0123456789")[:48].rstrip("-") or otherwise
