"""Draws a flow as one page: a graph of its screenshots, with two revisions side by side."""

import base64
import io
from argparse import Namespace
from importlib.resources import files
from pathlib import Path

import jinja2
from attrs import frozen

from trueup import TrueupError
from trueup_journeys._formats.flows import action_words, assertion_words
from trueup_journeys._formats.validators import Json, guess
from trueup_journeys._report.graph import HEAD, ROW, Graph, laid_out
from trueup_journeys._report.revisions import Revisions
from trueup_journeys._store.compare import are_comparable, decoded, visual_changes
from trueup_journeys._store.evidence import declared, select, summary
from trueup_journeys._store.index import Index, consult
from trueup_journeys._store.store import Store
from trueup_reports.internal import asset

_SMALL = 200  # px across, for the graph
_TONES = {"failed": "bad", "verified": "good", "same": "good", "fixed": "good", "changed": "news", "new": "news"}


@frozen
class _Shot:
    """One state at one revision."""

    side: str
    status: str
    reason: str = ""
    full: str = ""
    small: str = ""
    step: Json | None = None
    """The transition that failed to reach it."""


@frozen
class _State:
    id: str
    verdict: str
    checks: list[str]
    shots: list[_Shot]
    change: Json


@frozen
class _Screen:
    viewport: Json
    states: list[_State]
    edges: list[Json]
    graph: Graph

    @property
    def has_failed(self) -> bool:
        return any(state.verdict == "failed" for state in self.states)

    @property
    def by_interest(self) -> list[_State]:
        return sorted(self.states, key=lambda state: (state.verdict != "failed", state.verdict == "same"))


def report(store: Store, options: Namespace) -> Json:
    (sides, revisions), faults = consult(store, lambda index: (_sides(index, options), index.faults()))
    last = [*sides.values()][-1][0]
    viewports = {record["viewport"]["name"]: record["viewport"] for records in sides.values() for record in records}
    screens = [
        _screen(store, sides, other) for other in sorted(viewports.values(), key=lambda viewport: -viewport["width"])
    ]
    screens.sort(key=lambda screen: not screen.has_failed)
    file = options.output or _usual_folder() / f"{last['flow']['id']}.html"
    file.parent.mkdir(parents=True, exist_ok=True)
    page = _template().render(
        project=store.project,
        flow=last["flow"],
        is_deleted=declared(last) is None,
        sides={side: [summary(record) for record in records] for side, records in sides.items()},
        screens=screens,
        checkout=revisions.checkout,
        is_by_time=revisions.is_by_time,
        is_named=bool(options.after),
        comparable=are_comparable(*sides.values()) if len(sides) > 1 else True,
        corrupt=faults.get("corruptRecords"),
    )
    file.write_text(page, "utf-8", errors="replace")
    return {
        "report": str(file.absolute()),
        **{side: records[0]["revision"] for side, records in sides.items()},
        **faults,
    }


def _usual_folder() -> Path:
    (output := Path(".trueup")).mkdir(exist_ok=True)
    (output / ".gitignore").write_text("*\n")
    return output / "journeys"


def _template() -> jinja2.Template:
    environment = jinja2.Environment(
        autoescape=True, undefined=jinja2.StrictUndefined, trim_blocks=True, lstrip_blocks=True
    )
    own = files("trueup_journeys._report")
    styles = asset("base.css") + (own / "report.css").read_text("utf-8")
    shared = {"styles": styles, "tones": _TONES, "head": HEAD, "row": ROW}
    return environment.from_string((own / "report.html").read_text("utf-8"), shared)


def _sides(index: Index, options: Namespace) -> tuple[dict[str, list[Json]], Revisions]:
    """The records of `before` and `after`, or of `after` alone if nothing comes before it."""
    flows = index.column("SELECT DISTINCT flow FROM records")
    if not flows:
        raise TrueupError(f"There is no evidence in {index.store.folder}. Check --project and --store.")
    if (flow := options.flow or (flows[0] if len(flows) == 1 else "")) not in flows:
        raise TrueupError(f"Name one of the project's flows with --flow. {guess(flow, flows)}")
    revisions = Revisions(index, flow, Path())
    after = revisions.named(options.after) if options.after else revisions.latest()
    before = revisions.named(options.before) if options.before else revisions.before(after)
    sides = {}
    for side, revision, run in (("before", before, options.before_run), ("after", after, options.after_run)):
        if revision or run:
            selection = select(index, flow, revision or after, run)
            if not selection.records:
                reason = selection.reply.get("reason", "no such run").replace("_", " ")
                runs = "".join(f" {run}" for run in selection.reply.get("runs", ()))
                raise TrueupError(
                    f"No run can be shown for '{side}' ({reason}). Pass --{side}-run.{runs and f' There are:{runs}'}"
                )
            sides[side] = selection.records
    return sides, revisions


def _screen(store: Store, sides: dict[str, list[Json]], viewport: Json) -> _Screen:
    records = {
        side: next((run for run in own if run["viewport"]["name"] == viewport["name"]), None)
        for side, own in sides.items()
    }
    present = [record for record in records.values() if record]
    changes = {change["state"]: change for change in visual_changes(store, present[:1], present[1:])}
    flows = [run["flow"] for run in present]
    checks = {
        state["id"]: list(map(assertion_words, state["assertions"])) for flow in flows for state in flow["states"]
    }
    outcomes = {transition["id"]: transition["status"] for transition in summary(present[-1])["transitions"]}
    edges = [
        edge | {"words": action_words(edge["action"]), "status": outcomes.get(name, "removed")}
        for name, edge in {edge["id"]: edge for flow in flows for edge in flow["transitions"]}.items()
    ]
    graph = laid_out(flows[-1]["initial"], list(checks), edges)
    states = []
    for name in graph.tops:
        compared = changes[name] if changes[name]["status"] == "changed" else {}
        shots = [_shot(store, side, record, name, compared.get(side)) for side, record in records.items()]
        states.append(_State(name, _verdict(shots, changes[name]), checks[name], shots, changes[name]))
    return _Screen(viewport, states, edges, graph)


def _verdict(shots: list[_Shot], change: Json) -> str:
    first, last = shots[0].status, shots[-1].status
    if last != "verified":
        return "removed" if last == "absent" else last
    if change["status"] != "not_compared":
        return str(change["status"])
    return {"absent": "new", "failed": "fixed"}.get(first, last)


def _shot(store: Store, side: str, record: Json | None, name: str, digest: str | None) -> _Shot:
    """One state's picture and status in a record. `digest` picks among its pictures."""
    shown = summary(record) if record else {"states": []}
    if not (state := next((state for state in shown["states"] if state["id"] == name), None)):
        return _Shot(side, "absent" if record else "not run")
    failure: Json = next((failure for failure in shown.get("failures", ()) if failure["state"] == name), {})
    reason, edges = failure.get("reason", ""), record["flow"]["transitions"] if record else ()
    step = next((e | {"words": action_words(e["action"])} for e in edges if e["id"] == failure.get("transition")), None)
    images = (image for image in state["images"] if digest in (None, image["digest"]))
    if not (image := next(images, failure.get("image"))):
        return _Shot(side, state["status"], reason, step=step)
    try:
        small = decoded(store, image["digest"])
    except TrueupError as error:
        return _Shot(side, state["status"], str(error), step=step)
    small.thumbnail((_SMALL, _SMALL))
    small.save(buffer := io.BytesIO(), "JPEG", quality=85)
    return _Shot(
        side, state["status"], reason, _url("png", store.image(image["digest"])), _url("jpeg", buffer.getvalue()), step
    )


def _url(kind: str, content: bytes) -> str:
    return f"data:image/{kind};base64,{base64.b64encode(content).decode()}"
