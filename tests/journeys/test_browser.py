"""Flows in real Chromium: validating, guarding a run, reaching a target, and discovery."""

import io
import json
import random
import re
import threading
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer
from pathlib import Path

import pytest
import yaml
from PIL import Image
from playwright.async_api import expect

from journeys.samples import COVER, FLOW, SITE, A, click, state, thing
from support import PYTHON, VITE_SERVER, git, write_files
from trueup import Target, TrueupError
from trueup_journeys._browser import walk
from trueup_journeys._browser.validate import _within_limit
from trueup_journeys._formats.files import MAX_PNG, png_size
from trueup_journeys._formats.records import ROLES
from trueup_journeys._guard import selector

pytestmark = [pytest.mark.anyio, pytest.mark.usefixtures("_shared_driver")]

FILES = SITE | {"flows/order.yaml": yaml.safe_dump(FLOW)}


@pytest.fixture
def server():
    """Answers with `pages`, and lists what it was asked. A page that is an address is a redirect there."""

    class Handler(BaseHTTPRequestHandler):
        def do_GET(self):
            own.asked.append(f"{self.command} {self.path}")
            page = own.pages.get(self.path)
            is_redirect = page and page.startswith(("/", "http"))
            self.send_response(302 if is_redirect else 200 if page else 404)
            self.send_header(*(("Location", page) if is_redirect else ("Content-Type", "text/html")))
            self.end_headers()
            self.wfile.write((page or "").encode())

        do_POST = do_GET  # noqa: N815

        def log_message(self, *_):
            pass

    with ThreadingHTTPServer(("127.0.0.1", 0), Handler) as own:
        own.asked, own.pages, own.url = [], {}, f"http://127.0.0.1:{own.server_port}"
        threading.Thread(target=own.serve_forever, args=[0.02], daemon=True).start()
        yield own
        own.shutdown()


def flow_files(**flows):
    for name, flow in flows.items():
        Path(f"{name}.json").write_text(json.dumps({"route": "/", "states": [state("up", "heading", "Up")]} | flow))
    return [f"--flow-file={name}.json" for name in flows]


async def test_it_starts_the_app_and_records_its_revision_and_files(make_site, journey, query, store):
    site = make_site(FILES, flows=["flows"], serve={"cmd": VITE_SERVER})
    head = git(site, "rev-parse", "HEAD").strip()
    code, both = await journey("validate", site, "--project=shop", "--viewport=desktop", "--viewport=mobile", "--pr=4")
    assert (code, [run["revision"] for run in both["runs"]], git(site, "status", "--porcelain")) == (0, [head] * 2, "")
    flow = await query("get_flow", flow="order")
    assert flow["loadedFiles"] == ["index.html", "src/main.js", "src/reserve.js", "style.css", "theme.css"]
    pictures = [store / f"shop/images/{state['images'][0]['digest']}.png" for state in both["runs"][1]["states"]]
    assert [png_size(picture.read_bytes(), "") for picture in set(pictures)] == [(390, 844)] * 3
    impact = await query("get_ui_impact", revision=head, files=["src/unused.js", "src/reserve.js"])
    assert impact["flows"] == [{"flow": "order", "matchedFiles": ["src/reserve.js"]}]

    write_files(site, {"style.css": SITE["style.css"] + COVER})
    with pytest.raises(TrueupError, match=r"uncommitted changes, such as style\.css"):
        await journey("validate", site, "--revision", head)
    code, dirty = await journey("validate", site, "--project=shop")
    assert (code, dirty["result"], dirty["source"]["uncommittedOver"]) == (1, "failed", head)
    assert 'click the button "Reserve": it is covered by <div class="ribbon">' in dirty["failures"][0]["reason"]
    compared = await query("compare_flow", flow="order", before=head, after=dirty["revision"], visual=True)
    assert [run["result"] for run in compared["before"]["runs"]] == ["verified"] * 2
    assert [each["status"] for each in compared["visual"][:3]] == ["same", "same", "not_compared"]


async def test_a_page_can_only_read_its_own_origin_unless_the_flow_says_otherwise(server, stranger, journey):
    server.pages = {"/away": "/further", "/further": f"{stranger.url}/redirected", "/api/me": "{}", "/order": "ok"}
    server.pages["/"] = f"""<p>Wait</p><script>
    new WebSocket("ws://" + location.host + "/socket");
    new WebSocket("ws://" + location.host + "/_next/hmr");
    navigator.serviceWorker?.register("/worker.js").catch(() => {{}});
    const asked = [fetch("/api/me"), fetch("/order", {{ method: "POST" }}), fetch("/away"), fetch("{stranger.url}/x")];
    Promise.allSettled(asked).then(([me]) => {{
      document.body.innerHTML = `<h1>Up</h1><p>${{me.value.status}} in ${{new Date().getFullYear()}}</p>`;
    }});</script>"""
    reached = {"GET /", "GET /away", "GET /further", "GET /_next/hmr"}
    given = ["validate", "--origin", server.url, "--revision", A]
    assert (await journey(*given, *flow_files(shut={"states": [state("up", "text", "404 in 2026")]})))[0] == 0
    assert (set(server.asked) - {"GET /favicon.ico"}, stranger.asked) == (reached, [])
    leave = {"effects": "writes", "allow": ["api", "websockets", "other-origins"]}
    assert (await journey(*given, *flow_files(open=leave)))[0] == 0
    assert {"GET /api/me", "POST /order", "GET /socket"} < set(server.asked)
    assert sorted(stranger.asked) == ["/redirected", "/x"]


async def test_each_kind_of_failure_is_stored_with_its_cause(server, journey, query, monkeypatch):
    monkeypatch.setattr(walk, "_ASSERTION_MS", 300)
    server.pages["/"] = """<h1>Up</h1><button onclick="null.x">Throw</button><a href="/">Twin</a><a href="/">Twin</a>
    <button aria-pressed="false" onclick="fetch('/save', { method: 'POST' }).catch(() => {})">Save</button>
    <input aria-label="Name" oninput="this.nextSibling.innerText = this.value"><p></p>"""
    states = [
        state("up", "link", "Twin", "count", value=2),
        state("thrown", "heading", "Up"),
        state("saved", "button", "Save", "attribute", name="aria-pressed", value="true"),
        state("named", "text", "No"),
        state("beyond", "heading", "Up", "hidden"),
    ]
    fill = {"kind": "fill", "locator": thing("textbox", "Name"), "value": "No"}
    edges = [click("throw", "up", "thrown", "Throw"), click("save", "up", "saved", "Save")]
    edges += [click("on", "saved", "beyond", "Save"), {"id": "name", "from": "up", "to": "named", "action": fill}]
    files = flow_files(many={"states": states, "transitions": edges}, lost={"route": "/lost"})
    code, reply = await journey("validate", "--origin", server.url, "--revision", A, "--project=shop", *files)
    [run] = (await query("get_flow_evidence", flow="many"))["runs"]
    assert (code, run) == (1, reply["runs"][0])
    assert [each["status"] for each in run["states"]] == ["verified", "failed", "failed", "verified", "unverified"]
    thrown, saved = (failure["reason"] for failure in run["failures"])
    assert "the page threw" in thrown
    assert "but it is false; POST /save was held back, as the flow lacks 'effects: writes'" in saved
    assert "HTTP 404" in reply["runs"][1]["failures"][0]["reason"]


async def test_a_failure_below_the_fold_is_named_and_shown_in_a_report_that_fits(
    server, journey, store, monkeypatch, page
):
    monkeypatch.setattr(walk, "_ASSERTION_MS", 300)
    server.pages["/"] = """<h1>Up</h1><button>Next</button><div style="height: 3000px"></div>
    <div style="background: teal; height: 60px"></div><h2 hidden>Done</h2><div style="height: 900px"></div>"""
    states = [*(state(f"s{n}", "heading", "Up") for n in range(6)), state("s6", "heading", "Done")]
    flow = {"states": states, "transitions": [click(f"go-{n}", f"s{n}", f"s{n + 1}", "Next") for n in range(6)]}
    _, run = await journey(
        "validate", "--origin", server.url, "--revision", A, "--project=shop", *flow_files(long=flow)
    )
    with Image.open(store / f"shop/images/{run['failures'][0]['image']['digest']}.png") as picture:
        assert {(0, 128, 128), (217, 30, 91)} <= {colour for _, colour in picture.convert("RGB").getcolors(9999)}
    _, reply = await journey("report", "--project=shop", "--after", A[:7])
    await page.goto(Path(reply["report"]).as_uri())
    await expect(page.locator("h1")).to_have_text("The flow fails at the step “go-5”")
    await expect(page.locator(".reason")).to_contain_text('At the step go-5, from s5 (click the button "Next")')
    for width in (1280, 700, 390):
        await page.set_viewport_size({"width": width, "height": 800})
        boxes = [await each.bounding_box() for each in await page.locator(".node").all()]
        assert [0 < box["x"] < box["x"] + box["width"] < width for box in boxes] == [True] * 7


async def test_a_change_below_the_fold_is_seen_and_a_failure_on_a_phone_leads_there(server, journey, monkeypatch, page):
    monkeypatch.setattr(walk, "_ASSERTION_MS", 300)
    html = """<meta name="viewport" content="width=device-width"><style>{}</style><h1>Up</h1><button>Next</button>
    <main style="height: 300px; overflow: auto" onscroll="document.querySelector('button').remove()">
    <div style="height: 3000px"></div><h2>Total</h2></main><h3>Done</h3>"""
    states = [state("cart", "heading", "Total"), state("paid", "heading", "Done")]
    files = flow_files(pay={"states": states, "transitions": [click("pay", "cart", "paid", "Next")]})
    revisions = {A: "", "b" * 40: "h2 { color: teal } @media (width < 500px) { h3 { display: none } }"}
    for revision, css in revisions.items():
        server.pages["/"] = html.format(css)
        viewports = ("--viewport=desktop", "--viewport=mobile")
        await journey("validate", "--origin", server.url, "--revision", revision, "--project=shop", *viewports, *files)
    _, reply = await journey("report", "--project=shop", "--before", A[:7], "--after", "bbbbbbb")
    await page.goto(Path(reply["report"]).as_uri())
    await expect(page.locator("h1")).to_have_text("The flow fails on mobile at the step “pay”")
    await page.locator(".facts a").click()
    await expect(page.locator(":target .reason")).to_be_in_viewport()
    await expect(page.locator('[id="desktop.paid"] .tag')).to_have_text("same")
    cart = page.locator('[id="desktop.cart"]')
    await expect(cart.locator("header")).to_contain_text(re.compile(r"changed.*scrolled to “Total”", re.DOTALL))
    await expect(cart.locator(".frame i").first).to_be_visible()


async def test_only_a_flow_that_opts_in_is_logged_in(server, journey, tmp_path, store):
    token = "a-long-secret-token"
    server.pages["/"] = "<h1></h1><p></p><script>document.querySelector('p').innerText = document.cookie;"
    server.pages["/"] += "document.querySelector('h1').innerText = document.cookie ? 'Up' : 'Guest'</script>"
    files = flow_files(member={"profile": "logged-in"}, guest={"states": [state("up", "heading", "Guest")]})
    cookie = {"name": "session", "value": token, "domain": "localhost", "path": "/"}
    write_files(tmp_path, {"state.json": json.dumps({"cookies": [cookie]})})
    write_files(tmp_path, {"trueup.yaml": "login: {storage_state: state.json}"})
    code, reply = await journey("validate", "--origin", server.url, "--revision", A, "--project=shop", *files)
    assert (code, [run["profile"] for run in reply["runs"]]) == (0, ["logged-in", "anonymous"])
    with Image.open(store / f"shop/images/{reply['runs'][0]['states'][0]['images'][0]['digest']}.png") as picture:
        assert {colour: count for count, colour in picture.convert("RGB").getcolors(9999)}[0x9A, 0xA0, 0xA6] > 10_000


async def test_a_flow_that_takes_too_long_fails(server, journey):
    server.pages["/"] = "<h1>Down</h1>"
    code, reply = await journey("validate", "--origin", server.url, "--revision", A, "--timeout=1", *flow_files(up={}))
    assert (code, reply["failures"][0]["reason"]) == (1, "the flow took over 1 s")


async def test_the_browser_does_not_inherit_the_users_tokens(server, journey, tmp_path, monkeypatch):
    write_files(tmp_path, {"browser": f"#!/bin/sh\nenv > '{tmp_path}/seen'\n"})
    Path("browser").chmod(0o700)
    monkeypatch.setenv("TRUEUP_CHROME_EXECUTABLE", str(tmp_path / "browser"))
    monkeypatch.setenv("DEPLOY_TOKEN", "made-up")
    with pytest.raises(TrueupError, match="did not start"):
        await journey("validate", "--origin", server.url, "--revision", A, *flow_files(up={}))
    assert [name in Path("seen").read_text() for name in ("PATH=", "DEPLOY_TOKEN")] == [True, False]


@pytest.mark.parametrize("origin", ["https://127.0.0.1:1", "http://127.0.0.1:1/app", "http://me:pw@127.0.0.1:1", ""])
async def test_an_origin_must_be_bare_local_http(journey, origin):
    with pytest.raises(TrueupError, match="--any-origin"):
        await journey("validate", "--origin", origin, "--revision", A, *flow_files(up={}))


async def test_a_restyle_that_covers_a_button_is_dropped_and_the_worker_is_told(make_site, ui_implement, tmp_path):
    worker = f"""import sys
prompt = open(sys.argv[1]).read()
open({str(tmp_path / "prompt")!r}, "w").write(prompt)
open("style.css", "a").write("h1 {{ color: navy; }}" if "covered by" in prompt else {COVER!r})
"""
    write_files(tmp_path, {"worker.py": worker})
    agent = {"cmd": f"{PYTHON} {tmp_path / 'worker.py'} /dev/stdin"}
    site = make_site(FILES, flows=["flows/*.yaml"], agent=agent)
    result = await ui_implement(site, task="Add a ribbon.", worker="command", max_iters=2)
    words = "the flow 'order' fails at 800 px, at the step 'reserve' to 'done': could not click the button \"Reserve\""
    assert any(f"Round 1 made things worse, and was dropped: {words}" in warning for warning in result["warnings"])
    assert json.dumps(words)[1:-1] in (tmp_path / "prompt").read_text()
    assert (site / "style.css").read_text() == SITE["style.css"] + "h1 { color: navy; }"


async def test_a_state_is_a_target_and_names_stay_text(make_site, served, plugins, notes):
    names = ['Say "hi" >> now', "a/b [c] (d) $1 \\ 'e'", "Żółć 🥖 *"]
    opened = state("basket", "button", "Basket", "attribute", name="aria-expanded", value="true")
    opened["assertions"] += state("", "heading", "Your basket", "count", value=1)["assertions"]
    flow = FLOW | {"states": [FLOW["states"][0], opened, FLOW["states"][2]]}
    buttons = "".join(f"<button>{name}</button><button>{name} too</button>" for name in names)
    page = SITE["index.html"].replace("<title>", '<meta charset="utf-8"><title>') + buttons
    site = make_site(FILES | {"index.html": page, "flows/order.yaml": yaml.safe_dump(flow)}, flows=["flows"])
    async with served(site) as (app, run):

        def completed(**keys):
            return plugins.hooks.trueup_target(project=site, config=run.config, target=Target(name="t", **keys))

        async with app.open(completed(flow="order", state="basket")) as page:
            assert (await page.is_visible("#basket"), await page.is_visible("#done"), notes) == (True, False, [])
            for locator in (thing(role, name) for name in names for role in ("button", "text")):
                assert await page.locator(selector(locator)).all_inner_texts() == [locator["name"]]
                assert await page.locator(selector(locator | {"exact": False})).count() == 2
    assert completed(flow="flows/order.yaml", state="done").pre_steps == completed(flow="order", state="done").pre_steps
    for keys in ({"flow": "ordre"}, {"flow": "order", "state": "baskets"}):
        with pytest.raises(TrueupError, match="Did you mean"):
            completed(**keys)


async def test_discovery_drafts_flows_that_validate_and_submits_nothing(server, stranger, journey):
    server.pages["/"] = f"""<title>Home</title><h1>Shop</h1><a href="/help">Help</a><a href="/logout">Leave</a>
    <a href="{stranger.url}">Friends</a><a href="/more">More</a>
    <button aria-expanded="false" onclick="this.ariaExpanded = true; menu.hidden = false">The "menu"</button>
    <h2 id="menu" hidden>Rye</h2><form action="/search"><button>Search</button></form>
    <button onclick="document.forms[0].submit(); menu.hidden = false">Find</button>
    <button onclick="fetch('/like', {{ method: 'POST' }}).catch(() => {{}}); menu.hidden = false">Like</button>
    <button onclick="fetch('/deleted')">Delete all</button>"""
    server.pages["/help"] = "<h1>Help</h1><details><summary>When?</summary><p>At nine.</p></details>"
    code, reply = await journey("discover", "--origin", server.url, "--max-pages=2", "--depth=1")
    assert [(Path(draft["file"]).name, draft["states"], draft["failure"]) for draft in reply["drafts"]] == [
        ("home.yaml", 2, None),
        ("help.yaml", 2, None),
    ]
    assert (code, reply["unvisited"], stranger.asked) == (0, ["/more"], [])
    assert set(server.asked) - {"GET /favicon.ico"} == {"GET /", "GET /help"}
    draft = Path("flows/home.yaml").read_text()
    assert [transition["action"]["locator"]["name"] for transition in yaml.safe_load(draft)["transitions"]] == [
        'The "menu"'
    ]
    assert (await journey("validate", "--origin", server.url, "--revision", A, "--flow-file=flows"))[0] == 0
    Path("flows/home.yaml").write_text("mine")
    code, reply = await journey("discover", "--origin", server.url, "--max-pages=1")
    assert (code, Path("flows/home.yaml").read_text()) == (1, "mine")


def test_a_photograph_is_brought_within_the_limit():
    noise = Image.frombytes("L", (1440, 1000), random.Random(1).randbytes(1440 * 1000))
    noise.save(buffer := io.BytesIO(), "PNG")
    smaller = _within_limit(buffer.getvalue())
    assert len(smaller) <= MAX_PNG < len(buffer.getvalue())
    assert png_size(smaller, "") == (1440, 1000)


async def test_a_list_item_is_found_by_its_words(make_site, served):
    site = make_site({"index.html": "<ul><li>Green <b>tea</b> (1)</li><li>Black tea</li></ul>"})
    async with served(site) as (app, _), app.open(Target()) as page:
        for name, exact, count in [("Green tea (1)", True, 1), ("tea", True, 0), ("TEA", False, 2)]:
            locator = {"role": "listitem", "name": name, "exact": exact}
            assert [await walk.locate(page, locator).count(), await page.locator(selector(locator)).count()] == [
                count
            ] * 2
    assert "listitem" in ROLES
