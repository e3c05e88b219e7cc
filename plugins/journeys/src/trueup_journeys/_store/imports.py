"""Brings in evidence that was collected elsewhere, and checks a whole store."""

from collections.abc import Iterable, Iterator
from contextlib import suppress
from datetime import UTC, datetime
from pathlib import Path

from trueup import TrueupError
from trueup_journeys._formats.files import MAX_PNG, is_folder, parse_json, read_plain, read_text
from trueup_journeys._formats.records import RUN, SNAPSHOT_SCHEMA, VIEWPORTS, as_graph, as_snapshot, checked, moment
from trueup_journeys._formats.validators import Json
from trueup_journeys._store.index import consult, index_file
from trueup_journeys._store.store import CorruptError, Store, digest_of, pictures_of, projects_in


def _pictures(folder: Path | None, names: Iterable[str]) -> dict[str, bytes]:
    if folder and not is_folder(folder):
        raise TrueupError(f"There is no folder {folder}. Correct --images.")
    return {name: read_plain(folder / name, MAX_PNG) for name in set(names)} if folder else {}


def import_snapshot(root: Path, file: Path, folder: Path | None) -> Json:
    snapshot = checked(as_snapshot, parse_json(read_text(file), file), str(file))
    pictures = _pictures(folder, (f"{digest}.png" for digest in pictures_of(snapshot)))
    record = Store(root, snapshot["project"]).put(snapshot, {name[:64]: png for name, png in pictures.items()})
    return {"imported": 1, "records": [record["recordId"]]}


def import_graph(store: Store, file: Path, folder: Path | None, *, run: str, time: str | None, source: Json) -> Json:
    """One record for each flow at each viewport. All are checked before any is stored."""
    shared = {"project": store.project, "run": checked(RUN, run, "--run"), "observedAt": time and _in_utc(time)}
    graph = checked(as_graph, parse_json(read_text(file), file), str(file))
    if not folder and any("image" in observation for observation in graph["observations"]):
        raise TrueupError(f"{file} names pictures. Pass --images, with the folder that has them.")

    def records() -> Iterator[tuple[Json, dict[str, bytes]]]:
        for draft in _drafts(graph, source):
            pictures = _pictures(folder, pictures_of(draft))
            digests = {name: digest_of(png) for name, png in pictures.items()}
            seen = [
                observation | ({"image": digests[observation["image"]]} if "image" in observation else {})
                for observation in draft["observations"]
            ]
            name = f"{file}, for '{draft['flow']['id']}' on {draft['viewport']['name']}"
            snapshot = checked(as_snapshot, draft | shared | {"observations": seen}, name)
            yield snapshot, {digests[name]: png for name, png in pictures.items()}

    for record in records():
        store.check(*record)
    names = [store.put(*record)["recordId"] for record in records()]
    return {"imported": len(names), "revision": graph["sha"], "records": names}


def _in_utc(time: str) -> str:
    with suppress(ValueError, OverflowError):
        if not time.endswith("Z") and (given := datetime.fromisoformat(time)).tzinfo:
            time = given.astimezone(UTC).isoformat().replace("+00:00", "Z")
    return str(checked(moment, time, "--observed-at"))


def _drafts(graph: Json, source: Json) -> Iterator[Json]:
    declared = {flow["id"]: flow for flow in graph["journeys"]}
    contracts = {name: {"journey": flow, "origin": "declared"} for name, flow in declared.items()}
    contracts |= {contract["journey"]["id"]: contract for contract in graph["executedContracts"]}
    for name, contract in contracts.items():
        for viewport in VIEWPORTS.values():
            seen = [
                {key: value for key, value in observation.items() if value}
                | ({"status": "unavailable"} if observation["status"] == "not-applicable" else {})
                for observation in graph["observations"]
                if (observation["journey"], observation["viewport"]) == (name, viewport["name"])
            ]
            kind = {"kind": "imported" if seen else "mapped", "contractOrigin": contract["origin"]}
            yield {
                "schema": SNAPSHOT_SCHEMA,
                "revision": graph["sha"],
                "source": source | kind | {"provenance": "caller-supplied"},
                "viewport": viewport,
                "flow": contract["journey"],
                "declaredFlow": declared.get(name),
                "observations": seen,
            }


def verify(root: Path, project: str | None) -> Json:
    """Read every record and every picture that one names, and build the index afresh."""
    projects = projects_in(root)
    if not projects or (project and project not in projects):
        raise TrueupError(f"{root} has no records{f' of {project}' if project else ''}. Check --store and --project.")
    reply: Json = {"store": str(root), "records": 0, "images": 0, "faults": []}
    for store in (Store(root, name) for name in ([project] if project else projects)):
        digests: set[str] = set()
        for name in sorted(store.record_ids()):
            try:
                digests.update(pictures_of(store.record(name)))
                reply["records"] += 1
            except CorruptError as error:
                reply["faults"].append(str(error))
        for digest in sorted(digests):
            try:
                store.image(digest)
                reply["images"] += 1
            except TrueupError as error:
                reply["faults"].append(str(error))
        index_file(store).unlink(missing_ok=True)
        consult(store, lambda _: None)
    return reply
