"""Each tool and each rule of selection, through one `trueup mcp`. Every test has a project of its own in its store."""

import base64
import json
import os
import uuid
from functools import partial

import pytest
from mcp import Client, MCPError, StdioServerParameters

from journeys.samples import FAILED, FLOW, A, B, C, click, passed, png, put, sha, state
from support import TRUEUP

pytestmark = pytest.mark.anyio

MOBILE = {"name": "mobile", "width": 200, "height": 100}
SHORTER = FLOW | {"states": FLOW["states"][:2], "transitions": FLOW["transitions"][:1]}
BROWSER = {"browserVersion": "1", "locale": "en-US", "timezone": "UTC", "fixedTime": "2030-01-01T00:00:00Z"}


@pytest.fixture(scope="module")
def root(tmp_path_factory):
    return tmp_path_factory.mktemp("store")


@pytest.fixture(scope="module")
async def host(root):
    env = {name: value for name, value in os.environ.items() if not name.startswith("TRUEUP_")}
    async with Client(StdioServerParameters(command=TRUEUP, args=["mcp", "--store", str(root)], env=env)) as client:
        yield client


@pytest.fixture
def project():
    return f"p{uuid.uuid4().hex}"


@pytest.fixture
def add(root, project):
    return partial(put, root, project)


@pytest.fixture
def ask(host, project):
    async def call(tool, **arguments):
        reply = await host.call_tool(tool, {"project": project, **arguments})
        return reply.content[0].text if reply.is_error else reply.structured_content

    return call


@pytest.fixture
def evidence(ask):
    return partial(ask, "get_flow_evidence", flow="order")


def statuses(items):
    return {item["id"]: item["status"] for item in items}


async def test_the_nine_tools_have_their_arguments_and_are_read_only(host):
    tools = [tool for tool in (await host.list_tools()).tools if tool.annotations and tool.annotations.read_only_hint]
    tools = [tool for tool in tools if not tool.name.startswith(("ui_", "read_", "list_canvases"))]
    selection, page = {"flow", "revision", "run", "currentRevision"}, {"revision", "offset", "limit"}
    assert {tool.name: tool.input_schema["properties"].keys() - {"project"} for tool in tools} == {
        **dict.fromkeys(["get_flow", "get_flow_evidence", "get_coverage_gaps"], selection),
        "list_flows": page,
        "compare_flow": {"flow", "before", "after", "beforeRun", "afterRun", "visual"},
        "trace_journey": selection | {"from", "to"},
        "get_ui_impact": page | {"files"},
        "get_change_evidence": page | {"pr"},
        "get_evidence_image": {"digest"},
    }


async def test_a_flow_is_unverified_until_every_state_and_transition_was_seen(add, ask, evidence):
    add(A, source={"kind": "mapped", "provenance": "caller-supplied"}, observations=[])
    add(B, observations=[*passed()[:2], {"state": "done", "status": "verified"}])
    add(C, observations=[*passed()[:2], {"state": "done", "transition": "reserve", "status": "unavailable"}])
    gaps = [(await ask("get_coverage_gaps", flow="order", revision=each))["runs"][0] for each in (A, B, C)]
    assert [(run["result"], statuses(run["states"] + run["transitions"])) for run in gaps] == [
        ("unverified", dict.fromkeys(["shelf", "basket", "done", "open", "reserve"], "unverified")),
        ("unverified", {"reserve": "unverified"}),
        ("unverified", {"done": "unavailable", "reserve": "unavailable"}),
    ]


async def test_a_revision_is_never_guessed(add, evidence, project):
    missing = {"status": "not_found", "project": project, "flow": "order"}
    assert await evidence() == missing | {"requestedRevision": None}
    add(B, "late", hour=12)
    assert (await evidence())["runs"][0]["result"] == "verified"
    assert await evidence(revision=A) == missing | {"requestedRevision": A}
    add(A, "early")
    assert await evidence() == {"status": "selection_required", "reason": "revision_required", "revisions": [A, B]}
    assert (await evidence(revision=A.upper()))["revision"] == (await evidence(run="early"))["revision"] == A
    assert (await evidence(revision=B, run="early"))["status"] == "not_found"
    short = await evidence(revision="aaaaaaa", currentRevision="aaaa")
    assert (short["revision"], short["freshness"]) == (A, "matches_requested_revision")
    assert (await evidence(revision="abcdef1"))["status"] == "not_found"
    add("a" * 39 + "b", "twin")
    assert "Give more digits" in await evidence(revision="aaaaaaa")
    for bad in ("aaa", "HEAD", ""):
        assert "4 to 40 hex digits" in await evidence(revision=bad)


async def test_the_latest_run_wins_even_if_it_failed(add, evidence):
    add(A, "z-early", hour=9)
    add(A, "a-late", hour=10, observations=FAILED)
    add(A, "a-late", hour=10, viewport=MOBILE)
    runs = (await evidence())["runs"]
    assert {(run["run"], run["viewport"]["name"], run["result"]) for run in runs} == {
        ("a-late", "desktop", "failed"),
        ("a-late", "mobile", "verified"),
    }
    assert (await evidence(run="z-early"))["runs"][0]["result"] == "verified"


@pytest.mark.parametrize(
    ("hour", "reason", "runs"),
    [(None, "run_required_unknown_time", ["old", "one", "two"]), (9, "run_required_tied_time", ["one", "two"])],
)
async def test_unknown_and_tied_times_need_a_run(add, evidence, hour, reason, runs):
    add(A, "two", hour=hour)
    assert (await evidence())["status"] == "found"
    add(A, "old", hour=1)
    add(A, "one", observedAt="2030-01-31T09:00:00.000Z")
    assert await evidence() == {"status": "selection_required", "reason": reason, "runs": runs}
    assert (await evidence(run="two"))["runs"][0]["run"] == "two"


@pytest.mark.parametrize(
    "other",
    [
        {"observations": FAILED},
        {"viewport": MOBILE, "flow": FLOW | {"title": "Other"}},
        {"viewport": MOBILE, "declaredFlow": None},
    ],
)
async def test_conflicting_records_are_flagged(add, evidence, other):
    names = sorted([add(), add(**other)])
    assert await evidence() == {"status": "selection_required", "reason": "conflicting_records", "recordIds": names}


async def test_freshness_and_provenance_are_the_callers(add, evidence):
    add(A)
    replies = [await evidence(currentRevision=each) for each in (None, A, B)]
    assert [reply["freshness"] for reply in replies] == ["unknown", "matches_requested_revision", "stale"]
    assert replies[0]["runs"][0]["source"]["provenance"] == "caller-supplied"


async def test_a_state_that_failed_once_shows_no_picture_of_a_success(add, evidence):
    add(observations=[*passed(), FAILED[-1]])
    [run] = (await evidence())["runs"]
    assert (run["result"], run["states"][2]) == ("failed", {"id": "done", "status": "failed", "images": []})
    assert run["failures"] == [FAILED[-1]]


async def test_deleting_an_action_does_not_erase_its_failure(add, ask):
    add(A)
    add(B, observations=FAILED, declaredFlow=SHORTER)
    add(C, declaredFlow=None)
    flow = await ask("get_flow", flow="order", revision=B)
    assert (len(flow["map"]["transitions"]), len(flow["executedContract"]["transitions"])) == (1, 2)
    compared = await ask("compare_flow", flow="order", before=A, after=B)
    assert statuses(compared["after"]["runs"][0]["transitions"])["reserve"] == "failed"
    changes = {key: value for key, value in compared["contract"].items() if value}
    assert changes == {"changed": True, "removedStates": ["done"], "removedTransitions": ["reserve"]}
    assert (await ask("compare_flow", flow="order", before=A, after=C))["contract"]["flowRemoved"]
    assert (await ask("compare_flow", flow="order", before=C, after=A))["contract"]["flowAdded"]


async def test_a_comparison_says_whether_the_environments_match(add, ask):
    renamed = FLOW | {"states": [state("shelf", "heading", "Bread"), *FLOW["states"][1:]]}
    add(A, environment=BROWSER)
    add(B, "same", environment=BROWSER, flow=renamed)
    add(B, "newer", environment=BROWSER | {"browserVersion": "2"})
    add(B, "unknown")
    compare = partial(ask, "compare_flow", flow="order", before=A)
    replies = [await compare(after=B, afterRun=run) for run in ("same", "newer", "unknown")]
    assert [reply["environmentComparable"] for reply in replies] == [True, False, None]
    assert [reply["contract"]["changedStates"] for reply in replies] == [["shelf"], [], []]
    missing = await compare(after=C)
    assert (missing["after"]["status"], "contract" in missing, "visual" in replies[0]) == ("not_found", False, False)


async def test_a_comparison_can_say_where_pixels_changed(add, ask):
    patched = png(patch=(30, 20, 70, 45))
    add(A)
    add(B, observations=[passed()[0], passed(patched)[1], FAILED[-1]], pictures=[patched])
    shelf, basket, done = (await ask("compare_flow", flow="order", before=A, after=B, visual=True))["visual"]
    assert (shelf["status"], basket["status"], done["status"]) == ("same", "changed", "not_compared")
    assert (basket["changedShare"], basket["regions"]) == (0.05, [{"x": 30, "y": 20, "width": 40, "height": 25}])


async def test_a_trace_is_the_shortest_declared_path(add, ask):
    add(A)
    add(B, flow=FLOW | {"transitions": [*FLOW["transitions"], click("again", "shelf", "done", "Again")]})
    trace = partial(ask, "trace_journey", flow="order", revision=A)
    assert (await trace(to="done"))["transitions"] == ["open", "reserve"]
    assert (await trace(to="done", revision=B))["transitions"] == ["again"]
    assert await trace(to="shelf", **{"from": "done"}) == {"status": "no_path", "from": "done", "to": "shelf"}
    assert (await trace(to="oven"))["status"] == "unknown_state"


async def test_impact_is_of_recorded_files_at_that_revision(add, ask):
    add(A, flow=FLOW | {"entryFiles": ["a.tsx"], "dependencies": ["lib/b.ts"]}, loadedFiles=["c.css"])
    add(A, flow=FLOW | {"id": "other", "entryFiles": ["d.tsx"]})
    add(B, flow=FLOW | {"entryFiles": ["e.tsx"]})
    files = ["c.css", "./a.tsx", "lib\\b.ts", "e.tsx", ".github/ci.yml"]
    reply = await ask("get_ui_impact", revision=A, files=files)
    assert reply["flows"] == [{"flow": "order", "matchedFiles": ["c.css", "a.tsx", "lib/b.ts"]}]
    assert (await ask("get_ui_impact", revision=C, files=files))["status"] == "not_found"
    assert "from the top of the repository" in await ask("get_ui_impact", revision=A, files=["../a.tsx"])


async def test_lists_come_in_pages(add, ask, project):
    for number in range(23):
        source = {"kind": "imported", "provenance": "caller-supplied", "pr": 7 + number % 2}
        add(A if number < 20 else B, flow=FLOW | {"id": f"f{number:02}"}, source=source)
    assert project in (await ask("list_flows", project="misspelt"))["knownProjects"]
    first, rest = await ask("list_flows"), await ask("list_flows", offset=20)
    assert [(each["total"], each["nextOffset"]) for each in (first, rest)] == [(23, 20), (23, None)]
    assert [item["flow"] for item in first["items"] + rest["items"]] == [f"f{number:02}" for number in range(23)]
    assert (await ask("list_flows", revision=B))["items"] == rest["items"]
    assert "maximum of 50" in await ask("list_flows", limit=51)
    assert (await ask("get_change_evidence", pr=7))["total"] == 12
    assert [item["flow"] for item in (await ask("get_change_evidence", pr=8, revision=B))["items"]] == ["f21"]


async def test_a_picture_comes_inline_and_as_a_resource_if_the_project_names_it(
    add, ask, evidence, host, project, root
):
    add()
    [image] = (await evidence())["runs"][0]["states"][0]["images"]
    [inline] = (await host.call_tool("get_evidence_image", {"project": project, "digest": image["digest"]})).content
    [resource] = (await host.read_resource(image["uri"])).contents
    assert base64.b64decode(inline.data) == base64.b64decode(resource.blob) == png()
    (root / project / "images" / f"{sha(png('blue'))}.png").write_bytes(png("blue"))
    assert "No record" in await ask("get_evidence_image", digest=sha(png("blue")))
    for uri in (f"ui-evidence://{project}/../../x", f"ui-evidence://../{image['digest']}", "ui-evidence:"):
        with pytest.raises(MCPError, match=r"must be|Write the address"):
            await host.read_resource(uri)
    (root / project / "images" / f"{image['digest']}.png").write_bytes(png("blue"))
    assert "has changed since it was stored" in await ask("get_evidence_image", digest=image["digest"])


async def test_a_corrupt_record_is_named_and_hides_no_other(add, evidence, root, project):
    add(A, "early")
    name = add(A, "late", hour=10, observations=FAILED)
    assert (await evidence())["runs"][0]["run"] == "late"
    file = root / project / "records" / f"{name}.json"
    sound = file.read_text()
    file.write_text(json.dumps(json.loads(sound) | {"observations": passed()}))
    reply = await evidence()
    assert (reply["runs"][0]["run"], reply["corruptRecords"]["items"][0]["recordId"]) == ("early", name)
    file.write_text(sound)
    reply = await evidence()
    assert (reply["runs"][0]["result"], "corruptRecords" in reply) == ("failed", False)
