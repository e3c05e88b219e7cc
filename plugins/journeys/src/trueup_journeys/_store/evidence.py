"""Which records answer a question about a flow, and what they show."""

from collections.abc import Iterable

from attrs import field, frozen

from trueup_journeys._formats.records import encoded
from trueup_journeys._formats.validators import Json
from trueup_journeys._store.index import Index

_MAX_CHOICES = 50
_OF_VERSION = "FROM records WHERE flow = ? AND revision = ?"


@frozen
class Selection:
    reply: Json
    records: list[Json] = field(factory=list)
    """One record for each viewport. Empty unless the reply says `found`."""

    @property
    def evidence(self) -> Json:
        return self.reply | ({"runs": [summary(record) for record in self.records]} if self.records else {})


def select(index: Index, flow: str, revision: str | None, run: str | None, current: str | None = None) -> Selection:
    asked = {"project": index.store.project, "flow": flow}
    revisions = [revision] if revision else _revisions(index, flow, run)
    if len(revisions) > 1:
        return _choose("revision_required", "revisions", revisions)
    found = _of_revision(index, flow, revisions[0], run) if revisions else []
    if isinstance(found, Selection):
        return found
    if not found:
        return Selection({"status": "not_found", **asked, "requestedRevision": revision})
    records = [index.store.record(name) for name in found]
    contracts = {encoded([record["flow"], declared(record)]) for record in records}
    if len(contracts) > 1 or len({record["viewport"]["name"] for record in records}) < len(records):
        return _choose("conflicting_records", "recordIds", found)
    freshness = {None: "unknown", revisions[0]: "matches_requested_revision"}.get(current, "stale")
    return Selection({"status": "found", **asked, "revision": revisions[0], "freshness": freshness}, records)


def _choose(reason: str, key: str, choices: list[str]) -> Selection:
    cut = {"truncated": True} if len(choices) > _MAX_CHOICES else {}
    return Selection({"status": "selection_required", "reason": reason, key: choices[:_MAX_CHOICES], **cut})


def _few(index: Index, query: str, *values: object) -> list[str]:
    return index.column(f"{query} ORDER BY 1 LIMIT {_MAX_CHOICES + 1}", *values)


def _revisions(index: Index, flow: str, run: str | None) -> list[str]:
    if run:
        return _few(index, "SELECT DISTINCT revision FROM records WHERE run = ? AND flow = ?", run, flow)
    keys = _few(index, "SELECT key FROM versions WHERE key > ? AND key < ?", f"{flow}.", f"{flow}/")
    return [key.partition(".")[2] for key in keys]


def _of_revision(index: Index, flow: str, revision: str, run: str | None) -> list[str] | Selection:
    """The ids of the records of that run, or of the only run, or else of the latest."""
    runs = [run] if run else _few(index, f"SELECT DISTINCT run {_OF_VERSION}", flow, revision)
    if len(runs) < 2:
        return _few(index, f"SELECT id {_OF_VERSION} AND run = ?", flow, revision, runs[0]) if runs else []
    if index.value(f"SELECT 1 {_OF_VERSION} AND time IS NULL LIMIT 1", flow, revision):
        return _choose("run_required_unknown_time", "runs", runs)
    latest = index.value(f"SELECT max(time) {_OF_VERSION}", flow, revision)
    rows = index.rows(f"SELECT id, run {_OF_VERSION} AND time = ?", flow, revision, latest)
    if len(tied := sorted({run for _, run in rows})) > 1:
        return _choose("run_required_tied_time", "runs", tied)
    return sorted(name for name, _ in rows)[: _MAX_CHOICES + 1]


def declared(record: Json) -> Json | None:
    """The flow as its revision declares it, or `None` if it was deleted. What was executed may be an older one."""
    flow: Json | None = record.get("declaredFlow", record["flow"])
    return flow


def _status(observations: Iterable[Json]) -> str:
    seen = {observation["status"] for observation in observations}
    return next((status for status in ("failed", "unavailable", "verified") if status in seen), "unverified")


def _picture(record: Json, digest: str) -> Json:
    return {"digest": digest, "uri": f"ui-evidence://{record['project']}/{digest}"}


def _state(record: Json, name: str) -> Json:
    """A state's status and pictures. If it ever failed, the pictures of its successes are left out."""
    own = [observation for observation in record["observations"] if observation["state"] == name]
    status = _status(own)
    digests = dict.fromkeys(
        observation["image"] for observation in own if "image" in observation and status == "verified"
    )
    return {"id": name, "status": status, "images": [_picture(record, key) for key in digests]}


def summary(record: Json) -> Json:
    flow, seen = record["flow"], record["observations"]
    states = [_state(record, state["id"]) for state in flow["states"]]
    transitions = [
        {
            "id": edge["id"],
            "status": _status(observation for observation in seen if observation.get("transition") == edge["id"]),
        }
        for edge in flow["transitions"]
    ]
    statuses = {entry["status"] for entry in (*states, *transitions)}
    failures = [
        value | ({"image": _picture(record, value["image"])} if "image" in value else {})
        for value in {
            encoded(observation): observation for observation in seen if observation["status"] != "verified"
        }.values()
    ]
    return {
        **{key: record[key] for key in ("recordId", "revision", "run", "observedAt", "source", "viewport")},
        "flow": flow["id"],
        "environment": record.get("environment"),
        "fixture": flow["fixture"],
        "profile": flow["profile"],
        "result": "failed" if "failed" in statuses else "verified" if statuses == {"verified"} else "unverified",
        "states": states,
        "transitions": transitions,
        **({"failures": failures[:_MAX_CHOICES]} if failures else {}),
    }
