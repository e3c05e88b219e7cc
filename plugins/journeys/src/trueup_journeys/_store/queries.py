"""The answers of the tools. Each takes an index, and its tool's arguments by their names."""

import json
import re
from collections.abc import Callable
from pathlib import Path

from trueup import TrueupError
from trueup_journeys._formats.records import DIGEST, ID, PATH, checked, shortest_paths
from trueup_journeys._formats.validators import Json, matching
from trueup_journeys._store.compare import compare_flow
from trueup_journeys._store.evidence import Selection, declared, select, summary
from trueup_journeys._store.index import Index, consult
from trueup_journeys._store.store import Store, projects_in, store_root

_ANY_RUN = matching(r"[ -~]{1,100}", "the id of a run")
_ANY_REVISION = matching(r"[a-f0-9]{4,40}", "4 to 40 hex digits of a revision, as `git rev-parse` prints them")
_REVISIONS = ("revision", "currentRevision", "before", "after")
_ARGUMENTS = {
    **dict.fromkeys(("flow", "from", "to"), ID),
    **dict.fromkeys(_REVISIONS, lambda value: _ANY_REVISION(value.strip().lower())),
    **dict.fromkeys(("run", "beforeRun", "afterRun"), _ANY_RUN),
    "digest": DIGEST,
}


def _page(asked: Json, total: int) -> Json:
    end = asked["offset"] + asked["limit"]
    return {"total": total, "nextOffset": end if end < total else None}


def list_flows(index: Index, asked: Json) -> Json:
    if revision := asked["revision"]:
        keys = index.column("SELECT DISTINCT flow || '.' || revision FROM records WHERE revision = ?", revision)
        total, keys = len(keys), sorted(keys)[asked["offset"] :][: asked["limit"]]
    else:
        total = index.value("SELECT versions FROM state")
        keys = index.column("SELECT key FROM versions ORDER BY key LIMIT ? OFFSET ?", asked["limit"], asked["offset"])
    latest = "SELECT id FROM records WHERE flow = ? AND revision = ? ORDER BY time DESC LIMIT 1"
    records = [index.store.record(name) for key in keys for name in index.column(latest, *key.split("."))]
    others = {} if index.store.records.exists() else {"knownProjects": projects_in(index.store.folder.parent)[:50]}
    return {"project": asked["project"], "items": list(map(_listed, records)), **_page(asked, total), **others}


def _listed(record: Json) -> Json:
    flow, over = record["flow"], record["source"].get("uncommittedOver")
    item = {"flow": flow["id"], "title": flow["title"], "route": flow["route"], "revision": record["revision"]}
    return item | ({"uncommittedOver": over} if over else {})


def get_change_evidence(index: Index, asked: Json) -> Json:
    where, values = "FROM records WHERE pr = ? AND revision = coalesce(?, revision)", (asked["pr"], asked["revision"])
    names = index.column(f"SELECT id {where} ORDER BY id LIMIT ? OFFSET ?", *values, asked["limit"], asked["offset"])
    items = [summary(index.store.record(name)) for name in names]
    total = index.value(f"SELECT count(*) {where}", *values)
    return {"project": asked["project"], "pr": asked["pr"], "items": items, **_page(asked, total)}


def get_ui_impact(index: Index, asked: Json) -> Json:
    files = [checked(PATH, file.replace("\\", "/").removeprefix("./"), "files") for file in asked["files"]]
    rows = index.rows(
        "SELECT flow, path, id FROM"
        " (SELECT flow, files, min(id) AS id FROM records WHERE revision = ? GROUP BY flow, files)"
        " CROSS JOIN files USING (files) WHERE path IN (SELECT value FROM json_each(?))",
        asked["revision"],
        json.dumps(files),
    )
    names = sorted({flow for flow, _, _ in rows})
    shown = names[asked["offset"] :][: asked["limit"]]
    for name in {name for flow, _, name in rows if flow in shown}:
        index.store.record(name)  # to learn of one that is corrupt
    hits = {(flow, path) for flow, path, _ in rows}
    flows = [{"flow": flow, "matchedFiles": [f for f in dict.fromkeys(files) if (flow, f) in hits]} for flow in shown]
    reply = {"project": asked["project"], "revision": asked["revision"], "scope": "recorded-dependencies-only"}
    if not index.value("SELECT 1 FROM records WHERE revision = ? LIMIT 1", asked["revision"]):
        reply["status"] = "not_found"  # or no flows would read as no impact
    return reply | {"flows": flows, **_page(asked, len(names))}


def _selected(index: Index, asked: Json) -> Selection:
    return select(index, asked["flow"], asked["revision"], asked["run"], asked["currentRevision"])


def get_flow_evidence(index: Index, asked: Json) -> Json:
    return _selected(index, asked).evidence


def get_flow(index: Index, asked: Json) -> Json:
    if not (records := (selection := _selected(index, asked)).records):
        return selection.reply
    loaded = sorted({file for record in records for file in record.get("loadedFiles", ())})
    contracts = {"map": declared(records[0]), "executedContract": records[0]["flow"]}
    return selection.evidence | contracts | ({"loadedFiles": loaded} if loaded else {})


def get_coverage_gaps(index: Index, asked: Json) -> Json:
    evidence = get_flow_evidence(index, asked)
    for run in evidence.get("runs", ()) if evidence["status"] == "found" else ():
        for key in ("states", "transitions"):
            run[key] = [entry for entry in run[key] if entry["status"] != "verified"]
    return evidence


def trace_journey(index: Index, asked: Json) -> Json:
    if not (selection := _selected(index, asked)).records:
        return selection.reply
    flow = selection.records[0]["flow"]
    ends = {"from": asked["from"] or flow["initial"], "to": asked["to"]}
    states = [state["id"] for state in flow["states"]]
    if not set(ends.values()) <= set(states):
        return {"status": "unknown_state", "states": states}
    if (path := shortest_paths(flow, ends["from"]).get(ends["to"])) is None:
        return {"status": "no_path", **ends}
    found = {"status": "found", "evidence": "declared", "revision": selection.reply["revision"]}
    return found | ends | {"transitions": [edge["id"] for edge in path]}


_ANSWERS: dict[str, Callable[[Index, Json], Json]] = {
    part.__name__: part
    for part in (
        *(list_flows, get_flow, get_flow_evidence, compare_flow, trace_journey),
        *(get_ui_impact, get_coverage_gaps, get_change_evidence),
    )
}


def answer(tool: str, given: Json) -> Json:
    asked = given | {
        name: checked(shape, given[name], name) for name, shape in _ARGUMENTS.items() if given.get(name) is not None
    }
    store = Store(store_root(), asked["project"])
    if tool == "get_evidence_image":
        return {"_images": [str(_image(store, asked["digest"]))]}
    return consult(store, lambda index: _ANSWERS[tool](index, _with_whole_revisions(index, asked)) | index.faults())


def _with_whole_revisions(index: Index, asked: Json) -> Json:
    """The arguments with short revisions expanded. One that no record has stays as it is, and finds nothing."""
    whole = {}
    for name in (name for name in _REVISIONS if 0 < len(asked.get(name) or "") < 40):
        query = "SELECT DISTINCT revision FROM records WHERE revision >= ? AND revision < ? ORDER BY 1 LIMIT 5"
        if len(fits := index.column(query, asked[name], f"{asked[name]}g")) > 1:
            raise TrueupError(f"{name} '{asked[name]}' is the start of {' and '.join(fits)}. Give more digits.")
        whole[name] = fits[0] if fits else asked[name]
    return asked | whole


def _image(store: Store, digest: str) -> Path:
    def is_named(index: Index) -> bool:
        query = "SELECT id FROM images JOIN records ON id = record WHERE digest = ? LIMIT 1"
        return bool((name := index.value(query, bytes.fromhex(digest))) and store.record(name))

    if not consult(store, is_named):
        raise TrueupError(f"No record of '{store.project}' has that picture. Take a digest from get_flow_evidence.")
    store.image(digest)
    return store.image_file(digest)


def resource(uri: str) -> bytes:
    if not (parts := re.fullmatch(r"ui-evidence://([^/]*)/(.*)", uri)):
        raise TrueupError("Write the address as ui-evidence://PROJECT/DIGEST.")
    return _image(Store(store_root(), parts[1]), checked(DIGEST, parts[2], "The digest")).read_bytes()
