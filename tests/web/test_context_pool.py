"""A window that serves one target after another is as good as a new one."""

import io
import json
import random

import pytest
from PIL import Image

from support import QUIRKY_SERVER, write_files
from trueup import Step, Target
from trueup_web._browser import screen

pytestmark = pytest.mark.anyio

HOARDER = """<!doctype html><link rel="stylesheet" href="forever.css"><p style="height: 3000px">Hello</p><script>
window.found = (async () => {
  const root = await navigator.storage.getDirectory();
  const found = [
    document.cookie, {...localStorage}, {...sessionStorage}, name, history.length, history.state, scrollY,
    document.referrer, await indexedDB.databases(), await caches.keys(), await Array.fromAsync(root.keys()),
    Date.now(), Math.random(),
  ];
  document.cookie = "sid=spent";
  document.cookie = "seen=1; path=/";
  localStorage.seen = localStorage.name = sessionStorage.seen = name = "1";
  history.pushState(1, "");
  scrollTo(0, 500);
  await Promise.all([caches.open("seen"), root.getFileHandle("seen", { create: true })]);
  await new Promise((done) => (indexedDB.open("seen").onsuccess = done));
  return JSON.stringify(found);
})();
for (const type of ["beforeunload", "pagehide", "unload", "visibilitychange"])
  addEventListener(type, () => fetch("ELSEWHERE", { keepalive: true }));
navigation.onnavigate = (event) => event.destination.url === "about:blank" && event.preventDefault();
</script>"""
STATE = {
    "cookies": [{"name": "sid", "value": "1", "domain": "localhost", "path": "/", "expires": -1}],
    "origins": [{"origin": "http://localhost:9", "localStorage": [{"name": "name", "value": "Ada"}]}],
}


async def visit(app, expression="0", **fields):
    async with app.open(Target(**fields)) as page:
        return page, await page.evaluate(expression)


@pytest.mark.parametrize("login", [{}, {"storage_state": "state.json"}])
async def test_nothing_of_one_visit_reaches_the_next(make_site, served, stranger, login):
    page = HOARDER.replace("ELSEWHERE", stranger.url)
    files = {"index.html": page, "forever.css": "p { color: red }", "state.json": json.dumps(STATE)}
    site = make_site(files, serve={"cmd": QUIRKY_SERVER}, login=login)
    async with served(site) as (app, _):
        window, found = await visit(app, "found")
        assert ("Ada" in found, "seen" in found) == (bool(login), False)
        assert await visit(app, "found") == (window, found)
        write_files(site, {"forever.css": "p { color: blue }"})
        assert await visit(app, "getComputedStyle(document.querySelector('p')).color") == (window, "rgb(0, 0, 255)")
        assert (await visit(app, "found", local_storage={"theme": "dark"}))[1].count("dark") == 1
        assert await visit(app, "found") == (window, found)
    assert stranger.asked == []


async def test_a_service_worker_runs_and_is_gone_by_the_next_visit(make_site, served):
    page = """<link rel="stylesheet" href="style.css"><p>Loading</p><script type="module">
      window.inherited = (await navigator.serviceWorker.getRegistrations()).length + (await caches.keys()).length;
      await navigator.serviceWorker.register("worker.js");
      await new Promise((done) => (navigator.serviceWorker.oncontrollerchange = done));
      document.querySelector("p").textContent = await (await fetch("/api/name")).text();
    </script>"""
    worker = """
      oninstall = (event) => event.waitUntil(caches.open("v1").then((all) => all.addAll(["style.css", "?delay=0.5"])));
      onactivate = () => clients.claim();
      onfetch = (event) => event.respondWith(event.request.url.endsWith("/api/name")
        ? new Response("Ada") : caches.match(event.request).then((kept) => kept ?? fetch(event.request)));"""
    seen = "[inherited, document.body.innerText, getComputedStyle(document.body).color]"
    files = {"index.html": page, "worker.js": worker, "style.css": "body { color: red }"}
    async with served(site := make_site(files, serve={"cmd": QUIRKY_SERVER})) as (app, _):
        assert (await visit(app, seen))[1] == [0, "Ada", "rgb(255, 0, 0)"]
        write_files(site, {"style.css": "body { color: blue }"})
        assert (await visit(app, seen))[1] == [0, "Ada", "rgb(0, 0, 255)"]


async def test_what_cannot_be_wiped_is_closed(make_site, served, stranger):
    files = {
        "index.html": "<p>Hello",
        "frame.html": f'<p>Hello</p><iframe src="{stranger.url}"></iframe>',
        "popup.html": "<p>Hello<script>open('index.html')</script>",
    }
    hover = (Step(action="hover", selector="p"),)
    async with served(make_site(files)) as (app, _):
        for fields in ({"route": "/frame.html"}, {"route": "/popup.html"}, {"pre_steps": hover}):
            window, _ = await visit(app, **fields)
            assert window.is_closed(), fields
        async with app.open(Target()) as window:  # as a critic might
            await window.hover("p")
        later, hovered = await visit(app, "document.querySelectorAll(':hover').length")
        assert (later is window, hovered) == (False, 0)


FLUID = """<!doctype html><meta name="viewport" content="width=device-width"><style>
body { margin: 0; height: 1300px; font: 5vw serif; background: linear-gradient(#fde, #def) }
a { display: block; height: 30vh } a:hover { background: red } a:visited { color: green }
footer { position: fixed; bottom: 0; inset-inline: 0; background: teal }
@media (prefers-color-scheme: dark) { body { background: #123 } }
@media print { a { border: 9px solid } }
@media (pointer: coarse) { a { color: orange } }
@media (forced-colors: active) { a { font-style: italic } }
</style><a href="/">Home</a><footer></footer><script>
document.querySelector("footer").append([screen.width, innerWidth, devicePixelRatio, screen.orientation.type]);
</script>"""
SCREEN = """JSON.stringify([innerWidth, innerHeight, screen.width, screen.height, devicePixelRatio,
  visualViewport.scale, navigator.maxTouchPoints, document.hasFocus(), navigator.userAgent,
  screen.orientation.type, ...["pointer: coarse", "prefers-color-scheme: dark", "forced-colors: active",
  "prefers-reduced-motion"].map((query) => matchMedia(`(${query})`).matches)])"""


def pixels(png):
    with Image.open(io.BytesIO(png)) as image:
        return image.size, image.convert("RGB").tobytes()


async def test_a_picture_is_playwrights_in_whatever_order_targets_come(make_site, served, hooks, tmp_path):
    devices = {
        "small": {"width": 320, "height": 480, "is_mobile": True, "has_touch": True, "device_scale_factor": 1.5},
        "turned": {"width": 480, "height": 320, "is_mobile": True, "has_touch": True, "device_scale_factor": 1.5},
        "preset": {"name": "Galaxy S III"},
        "desk": {"width": 700, "height": 500},
        "tall": {"width": 501, "height": 1400},
    }
    chance = random.Random(7)
    targets = [
        Target(
            device=device,
            route=chance.choice(["/", "/", "/wide.html"]),
            full_page=chance.random() < 0.6,
            color_scheme=chance.choice(["light", "dark"]),
            forced_colors=chance.choice(["none", "none", "active"]),
            media=chance.choice([None, None, "print"]),
        )
        for device in chance.sample([*devices] * 2, 2 * len(devices))
    ]
    files = {"index.html": FLUID, "wide.html": FLUID.replace("viewport", "other")}
    windows, shot = set(), tmp_path / "shot.png"
    async with served(make_site(files, devices=devices)) as (app, _):
        for target in targets:
            async with hooks.trueup_capture(app=app, target=target, shot=shot) as capture:
                windows.add(capture.live)
                ours = (pixels(shot.read_bytes()), await capture.live.evaluate(SCREEN))
            new = await capture.live.context.browser.new_context(**context_options(app, target))
            page = await new.new_page()
            await page.emulate_media(media=target.media)
            await page.goto(app.url + target.route)
            await page.evaluate("new Promise((done) => setTimeout(done, 40))")
            await page.mouse.move(-1, -1)
            theirs = (pixels(await page.screenshot(full_page=target.full_page)), await page.evaluate(SCREEN))
            await new.close()
            assert ours[1] == theirs[1], target
            assert (ours[0][0], ours[0] == theirs[0]) == (theirs[0][0], True), target
    assert len(windows) == 3


def context_options(app, target):
    return screen.context_options(target, app._run.config, app._pool.devices)
