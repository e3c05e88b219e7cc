"""Importing, and what the store withstands."""

import json
import os
import random
import shutil
import subprocess
import sys
import time
from pathlib import Path

import pytest

from journeys.samples import FAILED, FLOW, A, B, C, png, put, sha, snapshot
from support import write_files
from trueup import TrueupError
from trueup_journeys._store import index

pytestmark = pytest.mark.anyio

WIDE = png(size=(1440, 1000))


def graph(**changes):
    seen = {"journey": "order", "viewport": "desktop", "sha": A, "profile": "anonymous", "transition": None}
    observations = [
        seen | {"state": "shelf", "status": "verified", "image": "shelf.png"},
        seen | {"state": "basket", "status": "not-applicable", "transition": "open"},
    ]
    return {"schema": "ui-graph/v1", "sha": A, "journeys": [FLOW], "observations": observations, "ast": []} | changes


@pytest.fixture
def bring(journey, tmp_path):
    """`await bring(snapshot or graph, *flags)`."""
    write_files(tmp_path, {f"images/{sha(png())}.png": png(), "images/shelf.png": WIDE})

    async def run(given, *flags):
        Path("in.json").write_bytes(given if isinstance(given, bytes) else json.dumps(given).encode())
        is_graph = isinstance(given, dict) and "sha" in given
        start = ["import-graph", "--project=shop", "--run=ci", "--graph"] if is_graph else ["import", "--file"]
        return (await journey(*start, "in.json", "--images=images", *flags))[1]

    return run


def contents(store):
    return {file: (file.stat().st_ino, file.read_bytes()) for file in store.glob("*/*/*") if "index" not in file.parts}


async def test_a_record_has_the_bytes_that_javascript_would_write_however_its_file_was_saved(bring, store):
    given = snapshot(flow=FLOW | {"title": "Chleb żytni 🥖"})
    [name] = (await bring(given))["records"]
    text = (store / f"shop/records/{name}.json").read_text()
    assert sha(text.encode()) == name
    assert text.startswith(f'{{"schema":"ui-journey-snapshot/v1","project":"shop","revision":"{A}","run":"one",')
    assert '"title":"Chleb żytni 🥖",' in text
    assert '"fixture":"shop","entryFiles":[],"dependencies":[],"initial"' in text
    before = contents(store)
    untidy = json.dumps(given | {"note": 1}, indent=2, sort_keys=True, ensure_ascii=False).replace("\n", "\r\n")
    for encoding in ("utf-8-sig", "utf-16"):
        assert (await bring(untidy.encode(encoding)))["records"] == [name]
    assert contents(store) == before


async def test_a_graph_gives_a_record_for_each_viewport(bring, query, journey):
    contract = [{"journey": FLOW, "origin": "base"}]
    reply = await bring(graph(journeys=[], executedContracts=contract), "--pr=42", "--side=after")
    assert reply == await bring(graph(journeys=[], executedContracts=contract), "--pr=42", "--side=after")
    shutil.rmtree("images")
    code, flow = await journey("query", "get_flow", "--args", '{"project": "shop", "flow": "order"}')
    desktop, mobile = sorted(flow["runs"], key=lambda run: run["viewport"]["name"])
    assert (code, flow["map"], desktop["observedAt"], mobile["source"]["kind"]) == (0, None, None, "mapped")
    assert [desktop["source"][key] for key in ("kind", "pr", "side", "contractOrigin")] == [
        "imported",
        42,
        "after",
        "base",
    ]
    assert [state["status"] for state in desktop["states"]] == ["verified", "unavailable", "unverified"]
    assert Path((await query("get_evidence_image", digest=sha(WIDE)))["_images"][0]).read_bytes() == WIDE


async def test_a_time_needs_a_zone(bring, query):
    with pytest.raises(TrueupError, match="--observed-at must be a time in UTC"):
        await bring(graph(), "--observed-at=2030-01-31T09:00")
    await bring(graph(), "--observed-at=2030-01-31T09:00:00+02:00")
    assert (await query("get_flow_evidence", flow="order"))["runs"][0]["observedAt"] == "2030-01-31T07:00:00Z"


def sighting(**changes):
    return graph(observations=[graph()["observations"][0], graph()["observations"][0] | changes])


@pytest.mark.parametrize(
    ("given", "words"),
    [
        (snapshot("../shop"), "project must be up to 64"),
        (snapshot(schema="ui-journey-snapshot/v2"), "schema must be ui-journey-snapshot/v1"),
        (snapshot(observedAt="2030-02-30T09:00:00Z"), "no such time"),
        (snapshot(flow=FLOW | {"entryFiles": ["src/../../x"]}), r"flow.entryFiles\[0\] must be a path"),
        (snapshot(flow=FLOW | {"transitions": []}), "no transitions lead there"),
        (snapshot(flow=FLOW | {"states": FLOW["states"] * 7}), "1 to 20 items, not 21"),
        (snapshot(declaredFlow=FLOW | {"id": "other"}), "declaredFlow.id must be 'order'"),
        (snapshot(observations=[FAILED[-1] | {"state": "shelf"}]), "that the flow lacks"),
        (snapshot(source={"kind": "mapped", "provenance": "caller-supplied"}), "only mapped"),
        (snapshot(viewport={"name": "wide", "width": 300, "height": 100}), "200 by 100 px, and its viewport is 300"),
        (sighting(image="../shelf.png"), "a plain file name"),
        (sighting(sha=B), "not the graph's sha"),
        (sighting(journey="other"), "not a flow of the graph"),
        (sighting(viewport="mobile"), "1440 by 1000 px, and its viewport is 390"),
        (b'{\n"a": 1,}', "in.json:2: Not valid JSON"),
        (b"[" * 100_000, "nests too deeply"),
        (b" " * (4 << 20) + b"{}", "over the limit of 4 MiB"),
    ],
    ids=lambda value: value if isinstance(value, str) else "",
)
async def test_bad_input_is_refused_and_nothing_is_stored(bring, store, given, words):
    with pytest.raises(TrueupError, match=words):
        await bring(given)
    assert not store.exists()


@pytest.mark.parametrize(
    ("make", "words"),
    [
        (lambda file: file.write_bytes(WIDE[:-5]), "not a whole PNG"),
        (lambda file: file.write_bytes(png(size=(1601, 9))), "The limit is 1600 by 1200"),
        (lambda file: file.write_bytes(WIDE + bytes(1 << 20)), "over the limit of 1 MiB"),
        (lambda file: file.symlink_to(f"{sha(png())}.png"), "is a link"),
        (os.mkfifo, "not a plain file"),
    ],
)
async def test_a_bad_picture_is_refused(bring, make, words):
    (file := Path("images/shelf.png")).unlink()
    make(file)
    with pytest.raises(TrueupError, match=words):
        await bring(graph())


@pytest.mark.parametrize("part", ["", "shop", "shop/records", "shop/images"])
async def test_no_folder_of_a_store_may_be_a_link(bring, query, store, tmp_path, part):
    put(store)
    (store / part).rename(tmp_path / "elsewhere")
    (store / part).symlink_to(tmp_path / "elsewhere")
    with pytest.raises(TrueupError, match="is a link"):
        await query("list_flows")
    with pytest.raises(TrueupError, match="is a link"):
        await bring(snapshot(run="two"))


async def test_verifying_names_each_fault_and_importing_again_repairs_it(bring, journey, store):
    [name] = (await bring(snapshot()))["records"]
    put(store, "shop", B)
    (store / f"shop/records/{name}.json").write_text("{")
    (store / f"shop/images/{sha(png())}.png").write_bytes(png("blue"))
    stray = shutil.copy(store / f"other/records/{put(store, 'other')}.json", store / "shop/records")
    code, reply = await journey("verify")
    assert (code, reply["records"], len(reply["faults"])) == (1, 2, 3)
    assert all(words in str(reply["faults"]) for words in (name, sha(png()), "belongs to the project 'other'"))
    Path(stray).unlink()
    await bring(snapshot())
    assert (await journey("verify"))[0] == 0
    assert (store / f"shop/records/{name}.corrupt").read_text() == "{"


async def test_an_index_that_follows_changes_answers_as_a_new_one(query, store):
    dice = random.Random(7)

    async def answers():
        asked = [query("list_flows"), query("get_ui_impact", revision=A, files=["0.css", "1.css"])]
        return [
            await each for each in (*asked, *(query("get_flow_evidence", flow="a", revision=r) for r in (None, A, B)))
        ]

    for turn in range(25):
        for _ in range(3):
            flow = FLOW | {"id": dice.choice(["a", "a-b"]), "entryFiles": [f"{dice.randrange(4)}.css"]}
            put(store, "shop", dice.choice([A, B, C]), f"r{dice.randrange(3)}", dice.randrange(1, 9), flow=flow)
        files = sorted(store.glob("shop/records/*"))
        for file in dice.sample(files, dice.randrange(len(files))):
            file.unlink()
        followed = await answers()
        if turn % 5 == 4:
            (store / "shop/index/v1.sqlite").write_bytes(b"damaged" * 100 * (turn % 2))
            assert await answers() == followed
        kept = [json.loads(file.read_text()) for file in store.glob("shop/records/*")]
        assert followed[0]["total"] == len({(each["flow"]["id"], each["revision"]) for each in kept})


async def test_a_warm_query_reads_only_the_records_that_it_shows(query, store, monkeypatch):
    names = [put(store, run=f"r{hour}", hour=hour) for hour in range(1, 9)]
    monkeypatch.setattr(time, "time", lambda now=time.time: now() + 5)
    await query("list_flows")
    read, record = [], index.Store.record
    monkeypatch.setattr(index.Store, "record", lambda self, name: read.append(name) or record(self, name))
    monkeypatch.setattr(index.Store, "record_ids", pytest.fail)
    await query("get_flow_evidence", flow="order")
    assert read == names[-1:]


async def test_a_store_that_cannot_hold_an_index_is_still_read(query, store, monkeypatch):
    put(store)
    monkeypatch.setattr(os, "access", lambda *_: False)  # the tests may run as root, which can write anywhere
    assert (await query("list_flows"))["total"] == 1
    assert not list(store.rglob("*.sqlite"))


async def test_the_store_of_ui_journey_mcp_is_found_in_its_usual_place(query, tmp_path, monkeypatch):
    monkeypatch.delenv("TRUEUP_JOURNEY_STORE")
    monkeypatch.setenv("HOME", str(tmp_path))
    put(tmp_path / ".ui-journey/store")
    assert (await query("list_flows"))["total"] == 1


IMPORTER = """
import random, sys
from pathlib import Path
from trueup_journeys._store.imports import import_snapshot
files = sorted(Path("in").glob("*.json"))
random.Random(sys.argv[2]).shuffle(files)
print(flush=True)
sys.stdin.read()
for file in files:
    import_snapshot(Path(sys.argv[1]), file, Path("in"))
    print(flush=True)
"""


async def test_eight_importers_some_killed_midway_leave_a_store_that_verifies(journey, query, store, tmp_path):
    count = 120
    for number in range(count):
        picture = png(patch=(0, 0, number + 1, 9))
        given = snapshot(revision=f"{number:040x}", observations=[FAILED[0] | {"image": sha(picture)}])
        write_files(tmp_path, {f"in/{number}.json": json.dumps(given), f"in/{sha(picture)}.png": picture})
    pipes = {"stdin": subprocess.PIPE, "stdout": subprocess.PIPE, "bufsize": 0}
    importers = [subprocess.Popen([sys.executable, "-c", IMPORTER, store, str(n)], **pipes) for n in range(8)]  # noqa: ASYNC220
    for importer in importers:
        importer.stdout.readline()
    for each in importers:
        each.stdin.close()
    for number, each in enumerate(importers[:4], 1):
        for _ in range(2 * number):
            each.stdout.readline()
        each.kill()
    assert "corruptRecords" not in await query("list_flows")
    assert (await journey("verify"))[1]["faults"] == []
    for each in importers:
        each.stdout.read()
        each.stdout.close()
    assert [importer.wait() for importer in importers] == [-9] * 4 + [0] * 4
    assert (await query("list_flows"))["total"] == count
    assert await journey("verify") == (0, {"store": str(store), "records": count, "images": count, "faults": []})
