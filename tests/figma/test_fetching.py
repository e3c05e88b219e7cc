"""Links, the scarce calls, and what is kept of them."""

import json
import subprocess

import pytest

from figma.nodes import KEY, TOKEN, box, frame, layer, link, page, text
from support import TRUEUP, write_files
from trueup import Call, TrueupError
from trueup._plugins.registry import Plugins
from trueup_figma._commands import _pull, checks
from trueup_figma._links import Link, link_in
from trueup_runs._plan.doctor import check_config
from trueup_runs._plan.plan import plan

pytestmark = pytest.mark.anyio
SITE = {name: f"<h1>{name}</h1>" for name in ("index.html", "pricing.html")}


def screen(name, width=1440):
    return frame(name, [text(name, (0, 0, 200, 20))], width)


@pytest.fixture
def planned(tmp_path, notes):
    write_files(tmp_path, SITE)
    return lambda *designs, route=None: plan(tmp_path, Plugins(), notes.append, route=route, designs=designs)


@pytest.mark.parametrize(
    ("typed", "key", "node"),
    [
        ("https://www.figma.com/design/K1/Shop?node-id=12-34&t=a-0", "K1", "12:34"),
        ("https://www.figma.com/file/K1/Shop?type=design&amp;node-id=12%3A34", "K1", "12:34"),
        (" figma.com/proto/K1?node-id=1-2\n", "K1", "1:2"),
        (r"https://www.figma.com/design/K1/Shop\?node-id\=1-2", "K1", "1:2"),
        ("<https://www.figma.com/design/K1/branch/B2/Shop?node-id=I1-2%3B3-4>", "B2", "I1:2;3:4"),
        ("@https://www.figma.com/design/K1/Shop?node-id=0-1&m=dev&focus-id=11-52", "K1", "11:52"),
        ("https://www.figma.com/design/K1/Shop", "K1", "0:0"),
    ],
)
def test_a_link_as_people_paste_it(typed, key, node):
    assert link_in(typed) == link_in(str(Link(key, node))) == Link(key, node)


def test_other_links_are_refused(planned):
    with pytest.raises(TrueupError, match="Copy link to selection"):
        planned("https://www.figma.com/board/K1/Ideas")
    with pytest.raises(TrueupError, match="No plugin reads the design"):
        planned("https://figma.com.example.invalid/design/K1/Shop?node-id=1-2")


def test_all_frames_come_in_two_calls_and_are_kept(figma, planned, tmp_path, monkeypatch):
    figma.frames = [screen("Home"), screen("Pricing")]
    targets = [{"route": f"/{n}", "design_ref": link(frame)} for n, frame in enumerate(figma.frames)]
    write_files(tmp_path, {"trueup.yaml": json.dumps({"allow": ["*.css"], "targets": targets})})
    first = planned(route="/0")
    monkeypatch.delenv("FIGMA_API_KEY")
    assert [file.name for [file] in planned().designs.values()] == ["Home.html", "Pricing.html"]
    assert (figma.scarce, figma.tokens_at_pictures, len(first.targets)) == (["nodes", "images"], [None, None], 1)


@pytest.mark.parametrize("node", ["0:1", "0:0", "9:9"])
def test_a_page_a_file_and_a_section_offer_their_frames(figma, planned, notes, node):
    inner = [screen("Desktop / Pricing"), screen("Pricing - Mobile", 375), screen("Old idea")]
    variants = [screen(f"Platform={name}", width) for name, width in (("Desktop", 1200), ("Mobile", 390))]
    variants = [variant | {"type": "COMPONENT"} for variant in variants]
    inner.append(box("Home", (0, 0, 9, 9), None, variants, type="COMPONENT_SET"))
    figma.frames = [layer("SECTION", "Done", (0, 0, 9, 9), id="9:9", children=inner, sectionContentsHidden=False)]
    targets = planned(link({"id": node})).targets
    assert [(target.route, target.viewport_width) for target in targets] == [
        ("/pricing.html", 1440), ("/pricing.html", 375), ("/", 1200), ("/", 390),
    ]  # fmt: skip
    assert "'Old idea' https://www.figma.com/design/" in notes[-1]
    assert planned(link(inner[2]), route="/pricing.html").targets[0].route == "/pricing.html"
    assert len(figma.scarce) == 2


async def test_init_writes_a_target_for_each_frame(figma, planned, tmp_path):
    figma.frames = [screen("Home"), screen("Pricing dark", 390)]
    arguments = {"project_dir": str(tmp_path), "design": link(page("", []))}
    await Call(Plugins(), print).use("ui_init", arguments)
    targets = planned().targets
    assert [(t.route, t.viewport_width, t.color_scheme, link_in(t.design_ref).node) for t in targets] == [
        ("/", 1440, None, figma.frames[0]["id"]), ("/pricing.html", 390, "dark", figma.frames[1]["id"]),
    ]  # fmt: skip
    again = await Call(Plugins(), print).use("ui_init", arguments)
    assert again["next_steps"][0].startswith('Add these to trueup.yaml:\ntargets:\n  - name: "home-1440"')
    assert len(figma.scarce) == 2


def test_what_is_pulled_needs_no_token_and_is_fetched_again_only_if_it_changed(figma, planned, tmp_path, monkeypatch):
    figma.frames = [home := screen("Home")]

    def pull(*links):
        printed = subprocess.check_output([TRUEUP, "design", "pull", *links, "--json"], cwd=tmp_path)
        return [(frame["version"], frame["changed"]) for frame in json.loads(printed)["frames"]]

    planned(link(home))
    assert (pull(link(home)), pull(), len(figma.scarce)) == ([("1", True)], [("1", False)], 2)
    figma.version, home["children"][0]["characters"] = "2", "Welcome"
    assert (pull(), len(figma.scarce)) == ([("2", True)], 4)
    kept = sorted((tmp_path / "design/figma" / KEY).iterdir())
    assert [file.name for file in kept] == [f"{home['id'].replace(':', '-')}-2.png", "frames.json"]
    assert TOKEN not in kept[1].read_text()
    monkeypatch.delenv("FIGMA_API_KEY")
    monkeypatch.setenv("TRUEUP_DATA_DIR", str(tmp_path / "a teammate's"))
    [[design]] = planned(link(home)).designs.values()
    assert ("Welcome" in design.read_text(), design.with_suffix(".png").is_file()) == (True, True)


@pytest.mark.parametrize(
    ("refusal", "said"),
    [
        ((403, f"Invalid token {TOKEN}"), "is wrong, has expired.*file_content:read"),
        ((403, "Invalid scope(s): current_user:read"), "lacks a scope.*file_content:read"),
        ((404, "Not found"), "Check the link"),
        ((429, "Rate limit exceeded", 390_000), "try again in 5 days"),
        ((400, "Request too large"), "Link to single frames"),
        ((400, "File type not supported by this endpoint"), "must lead to a design file"),
        ((403, "File not exportable"), "owner forbids"),
        ((500, "Render timeout"), "Link to single frames"),
    ],
)
def test_a_refusal_names_the_next_step_and_what_was_kept_stays(figma, tmp_path, refusal, said):
    figma.frames = [home := screen("Home")]
    _pull(tmp_path, [link_in(link(home))], print)
    before = {file: file.read_bytes() for file in tmp_path.rglob("*.*")}
    figma.version, figma.refusals = "2", {"nodes": refusal}
    with pytest.raises(TrueupError, match=said) as error:
        _pull(tmp_path, [], print)
    assert TOKEN not in str(error.value)
    assert {file: file.read_bytes() for file in tmp_path.rglob("*.*")} == before


def test_a_missing_node_or_picture_costs_none_of_the_rest(figma, planned, notes):
    figma.frames, figma.refusals = [home := screen("Home")], {"images": (429, "Rate limit exceeded", 300)}
    with pytest.raises(TrueupError, match=r"no such frame: \S+node-id=7-7\. It may have been deleted"):
        planned(link(home), link({"id": "7:7"}))
    assert "drawn from their nodes" in notes[0]
    assert (len(planned(link(home)).targets), len(figma.scarce)) == (1, 2)


async def test_the_token_and_where_it_may_go(figma, planned, monkeypatch):
    figma.refusals = {"me": (403, "Invalid scope(s): file_content:read")}
    assert [check.ok for check in await checks()] == [True]
    figma.refusals = {}
    monkeypatch.setenv("FIGMA_API_KEY", "expired")
    assert [check.ok for check in await checks()] == [False]
    for name, value, said in [
        ("FIGMA_API_KEY", "", "FIGMA_API_KEY is not set.*trueup design pull.*get_screenshot"),
        ("FIGMA_API_KEY", "two\nlines", "characters that no token has"),
        ("FIGMA_API_KEY", TOKEN, "no such frame"),
        ("TRUEUP_FIGMA_API", "https://example.invalid", "only name a server on this machine"),
    ]:
        monkeypatch.setenv(name, value)
        with pytest.raises(TrueupError, match=said):
            planned(link({"id": "7:7"}))


def test_the_doctor_makes_no_scarce_call(figma, tmp_path):
    write_files(tmp_path, SITE | {"trueup.yaml": f"targets: [{{design_ref: '{link({'id': '7:7'})}'}}]"})
    assert ("Run `trueup design pull`" in check_config(Plugins(), tmp_path).detail, figma.calls) == (True, [])


def test_format_1_opens_and_a_later_or_damaged_one_is_refused(planned, tmp_path):
    entry = {"file_version": "7", "document": (home := screen("Home")), "components": {}, "styles": {}}
    kept = {"version": 1, "variables": {}, "nodes": {home["id"]: entry}}
    file = f"design/figma/{KEY}/frames.json"
    write_files(tmp_path, {file: json.dumps(kept)})
    assert planned(link(home)).targets[0].viewport_width == 1440
    for content, said in [(json.dumps(kept | {"version": 2}), "Upgrade trueup"), ("<<<<<<< HEAD", "is damaged")]:
        write_files(tmp_path, {file: content})
        with pytest.raises(TrueupError, match=said):
            planned(link(home))


@pytest.mark.parametrize("wrap", [lambda node: node, lambda node: {"document": page("", [node])}])
def test_a_saved_answer_is_told_from_tokens_by_its_content(planned, tmp_path, wrap):
    tokens = {"nodes": {"gap": {"$type": "dimension", "$value": "8px"}}}
    saved = "\ufeff" + json.dumps(wrap(screen("Home", 390)))
    write_files(tmp_path, {"a.json": saved, "b.json": json.dumps(tokens)})
    found = planned("a.json", "b.json")
    assert ([file.name for [file] in found.designs.values()], found.config.tokens) == (
        ["Home.html"], (str(tmp_path.resolve() / "b.json"),),
    )  # fmt: skip


@pytest.mark.parametrize(
    ("answer", "said"),
    [
        ({"status": 403, "err": "Invalid token"}, r"error of Figma's \(Invalid token\)"),
        ({"name": "Shop", "version": "1", "nodes": {"1:2": None}}, "no such node"),
        (page("Empty", []), "has no frames"),
        (frame("Odd", [text("a", (0, 0, 9, 9), size="big")]), "not as Figma writes it"),
        (frame("Huge", [box("Dot", (0, 0, 1, 1))] * 40_000), "over 40,000 layers"),
    ],
    ids=lambda each: each if isinstance(each, str) else "",
)
def test_a_saved_answer_that_is_no_design(planned, tmp_path, answer, said):
    write_files(tmp_path, {"a.json": json.dumps(answer)})
    with pytest.raises(TrueupError, match=said):
        planned("a.json")


def test_a_short_wait_is_sat_out_and_a_lost_picture_is_fetched_by_the_next_pull(figma, planned, tmp_path, notes):
    figma.frames, figma.refusals = [home := screen("Home")], {"images": (429, "Rate limit exceeded", 0)}
    _pull(tmp_path, [link_in(link(home))], print)
    assert figma.scarce == ["nodes", "images", "images"]
    figma.refusals = {}
    for _ in range(2):
        _pull(tmp_path, [], print)
    assert (figma.scarce[3:], len([*tmp_path.glob("design/figma/*/*.png")])) == (["images"], 1)
    planned()
    assert not [note for note in notes if "No route" in note]
