"""The tools. Their names and arguments are those of ui-journey-mcp."""
# ruff: noqa: N803

from typing import Annotated, Any

from anyio.to_thread import run_sync

from trueup import Call, Tool

Revision = Annotated[str, "A commit SHA, or its start."]
AnyRevision = Annotated[str | None, "A commit SHA, or its start."]
Current = Annotated[str | None, "The SHA to judge freshness by."]
Offset = Annotated[int, {"minimum": 0, "maximum": 10**9}]
Limit = Annotated[int, {"minimum": 1, "maximum": 50}]
Reply = dict[str, Any]


async def _answer(tool: str, arguments: dict[str, Any]) -> Reply:
    from trueup_journeys._store.queries import answer

    return await run_sync(answer, tool, {name.rstrip("_"): value for name, value in arguments.items()})


async def list_flows(
    call: Call, project: str, revision: AnyRevision = None, offset: Offset = 0, limit: Limit = 20
) -> Reply:
    """List the UI flows stored under a project id, and their revisions. Being listed is no proof that one passed."""
    return await _answer("list_flows", locals())


async def get_flow(
    call: Call,
    project: str,
    flow: str,
    revision: AnyRevision = None,
    run: str | None = None,
    currentRevision: Current = None,
) -> Reply:
    """A flow's states and transitions, as declared and as executed, with its files and its evidence."""
    return await _answer("get_flow", locals())


async def get_flow_evidence(
    call: Call,
    project: str,
    flow: str,
    revision: AnyRevision = None,
    run: str | None = None,
    currentRevision: Current = None,
) -> Reply:
    """What passed and failed in a flow's latest stored run, with digests of screenshots. Starts no browser."""
    return await _answer("get_flow_evidence", locals())


async def compare_flow(
    call: Call,
    project: str,
    flow: str,
    before: Revision,
    after: Revision,
    beforeRun: str | None = None,
    afterRun: str | None = None,
    visual: Annotated[bool, "Add where each state's pixels changed."] = False,
) -> Reply:
    """How a flow and its evidence differ between two revisions."""
    return await _answer("compare_flow", locals())


async def trace_journey(
    call: Call,
    project: str,
    flow: str,
    to: str,
    from_: str | None = None,
    revision: AnyRevision = None,
    run: str | None = None,
    currentRevision: Current = None,
) -> Reply:
    """The fewest declared transitions between two states of a flow, whether or not they passed."""
    return await _answer("trace_journey", locals())


async def get_ui_impact(
    call: Call,
    project: str,
    revision: Revision,
    files: Annotated[list[str], "From the top of the repository.", {"minItems": 1, "maxItems": 100}],
    offset: Offset = 0,
    limit: Limit = 20,
) -> Reply:
    """The stored flows that loaded or declare any of these files."""
    return await _answer("get_ui_impact", locals())


async def get_coverage_gaps(
    call: Call,
    project: str,
    flow: str,
    revision: AnyRevision = None,
    run: str | None = None,
    currentRevision: Current = None,
) -> Reply:
    """The states and transitions of a flow that failed or were never verified."""
    return await _answer("get_coverage_gaps", locals())


async def get_change_evidence(
    call: Call,
    project: str,
    pr: Annotated[int, {"minimum": 1, "maximum": 2**53}],
    revision: AnyRevision = None,
    offset: Offset = 0,
    limit: Limit = 20,
) -> Reply:
    """The runs of flows that were stored with a pull request's number."""
    return await _answer("get_change_evidence", locals())


async def get_evidence_image(call: Call, project: str, digest: str) -> Reply:
    """Show a screenshot, by its digest in a flow's evidence."""
    return await _answer("get_evidence_image", locals())


async def read_image(uri: str) -> bytes:
    from trueup_journeys._store.queries import resource

    return await run_sync(resource, uri)


TOOLS = [
    Tool(part, read_only=True)
    for part in (
        *(list_flows, get_flow, get_flow_evidence, compare_flow, trace_journey),
        *(get_ui_impact, get_coverage_gaps, get_change_evidence, get_evidence_image),
    )
]
