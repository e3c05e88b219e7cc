"""What each field of a target and of a device does to the page and to its picture."""

import io
import struct

import pytest
from PIL import Image

from support import QUIRKY_SERVER
from trueup import Step, Target, TrueupError

pytestmark = pytest.mark.anyio

HEAD = '<!doctype html><meta name="viewport" content="width=device-width"><style>body { margin: 0 }</style>'
PAGE = {"index.html": f'{HEAD}<main class="page" style="height: 2000px">Hello</main>'}
SCREEN = "[innerWidth, innerHeight, devicePixelRatio, navigator.maxTouchPoints > 0]"
FORM = f"""{HEAD}
<style>#tip {{ display: none }} #help:hover + #tip {{ display: block }}</style>
<button id="open" onclick="setTimeout(() => panel.hidden = false, 1500)">Open</button>
<form id="panel" hidden onsubmit="sent.textContent = who.value; return false"><input id="who"></form>
<p id="sent"></p><input id="other"><p id="help">Help</p><p id="tip">Tip</p>
<script>addEventListener("keydown", (event) => document.title = event.key)</script>
"""


async def ask(app, expression, **fields):
    async with app.open(Target(name="home", **fields)) as page:
        return await page.evaluate(expression)


@pytest.fixture
def shoot(hooks, tmp_path):
    """`await shoot(app, **fields)`: the size of the target's picture, and its scale."""

    async def take(app, **fields):
        async with hooks.trueup_capture(app=app, target=Target(**fields), shot=tmp_path / "shot.png") as capture:
            return (*struct.unpack(">II", capture.shot.read_bytes()[16:24]), capture.scale)

    return take


async def test_a_picture_is_of_the_viewport_or_of_the_whole_page(make_site, served, shoot):
    site = make_site(PAGE, devices={"sharp": {"width": 500, "height": 400, "device_scale_factor": 2}})
    async with served(site) as (app, _):
        assert await shoot(app) == (1440, 900, 1)
        assert await shoot(app, viewport_width=600) == (600, 900, 1)
        assert await shoot(app, device="sharp") == (1000, 800, 2)
        assert await shoot(app, device="sharp", full_page=True) == (1000, 4000, 2)


async def test_a_phone_shrinks_a_page_that_was_not_made_for_it(make_site, served, shoot):
    devices = {"phone": {"width": 490, "height": 800, "is_mobile": True}}
    async with served(make_site({"index.html": "<!doctype html><p>Hello"}, devices=devices)) as (app, _):
        assert await ask(app, "innerWidth", device="phone") == 980
        assert await shoot(app, device="phone") == (490, 800, 0.5)


async def test_devices(make_site, served):
    devices = {
        "preset": {"name": "iphone 13"},
        "taller": {"name": "iPhone 13", "height": 800, "device_scale_factor": 2},
        "kiosk": {"name": "Our kiosk", "width": 700, "height": 500, "has_touch": True, "user_agent": "Kiosk/1"},
        "misspelt": {"name": "iPhon 13"},
    }
    async with served(make_site(PAGE, devices=devices)) as (app, _):
        assert await ask(app, SCREEN, device="preset") == [390, 664, 3, True]
        assert await ask(app, SCREEN, device="taller") == [390, 800, 2, True]
        assert await ask(app, f"[...{SCREEN}, navigator.userAgent]", device="kiosk") == [700, 500, 1, True, "Kiosk/1"]
        with pytest.raises(TrueupError, match="Did you mean 'iPhone 13'"):
            await ask(app, SCREEN, device="misspelt")


async def test_media_features(make_site, served):
    queries = ["(prefers-color-scheme: dark)", "(forced-colors: active)", "print", "(prefers-reduced-motion: reduce)"]
    matching = f"{queries}.map((query) => matchMedia(query).matches)"
    fields = {"color_scheme": "dark", "forced_colors": "active", "media": "print", "reduce_motion": False}
    async with served(make_site(PAGE)) as (app, _):
        assert await ask(app, matching) == [False, False, False, True]
        assert await ask(app, matching, **fields) == [True, True, True, False]


async def test_a_desktop_has_a_mouse_and_a_phone_has_none(make_site, served):
    queries = ["(hover: hover)", "(any-hover: hover)", "(pointer: fine)", "(any-pointer: fine)"]
    matching = f"{queries}.map((query) => matchMedia(query).matches)"
    green = "<style>body { background: red } @media (hover: hover) { body { background: lime } }</style>"
    site = make_site({"index.html": PAGE["index.html"] + green}, devices={"phone": {"name": "iPhone 13"}})
    async with served(site) as (app, _):
        for device, has_mouse, colour in ((None, True, (0, 255, 0)), ("phone", False, (255, 0, 0))):
            async with app.open(Target(name="home", device=device)) as page:
                assert await page.evaluate(matching) == [has_mouse] * 4
                picture = Image.open(io.BytesIO(await app.picture(page, full_page=True)))
                assert picture.convert("RGB").getpixel((200, 200)) == colour
                assert await page.evaluate(matching) == [has_mouse] * 4


async def test_theme_and_direction_win_over_the_apps_own(make_site, served, notes):
    own = "<script>onload = () => { document.dir = 'ltr'; document.documentElement.dataset.theme = 'light' }</script>"
    root = "[document.dir, document.documentElement.dataset.theme, document.querySelector('main').className]"
    async with served(make_site({"index.html": PAGE["index.html"] + own})) as (app, _):
        assert await ask(app, root, theme="dark", rtl=True) == ["rtl", "dark", "page"]
        as_class = await ask(app, root, theme="dark", theme_attr="class", theme_selector="main")
        assert as_class == ["ltr", "light", "page dark"]
        assert notes == []
        await ask(app, root, theme="dark", theme_selector="#app")
    assert notes == ["Target 'home': the theme was not set, because nothing matches '#app'."]


async def test_storage_is_seeded_before_the_apps_scripts_and_for_one_target(make_site, served):
    site = make_site({"index.html": "<p>Hello</p><script>window.user = localStorage.getItem('user')</script>"})
    async with served(site) as (app, _):
        assert await ask(app, "user", local_storage={"user": '{"name": "Zoë"}'}) == '{"name": "Zoë"}'
        assert await ask(app, "user") is None


async def test_steps_are_taken_in_order(make_site, served, notes):
    steps = (
        Step(action="click", selector="#open"),
        Step(action="wait_for", selector="#panel"),
        Step(action="wait_for", selector="#tip", state="hidden"),
        Step(action="fill", selector="#who", value="Ada"),
        Step(action="press", selector="#who", value="Enter"),
        Step(action="focus", selector="#other"),
        Step(action="press", value="Escape"),
        Step(action="set_attribute", selector="#sent", attr="lang", value="fr"),
        Step(action="hover", selector="#help"),
    )
    state = "[sent.textContent, document.activeElement.id, document.title, sent.lang, tip.checkVisibility()]"
    async with served(make_site({"index.html": FORM})) as (app, _):
        assert await ask(app, state, pre_steps=steps) == ["Ada", "other", "Escape", "fr", True]
    assert notes == []


async def test_a_failed_step_is_a_fault_and_ends_the_steps(make_site, served, hooks, tmp_path):
    causes = {
        Step(action="click", selector="#absent", timeout_ms=100): "the step 'click #absent' failed: Locator.click",
        Step(action="click"): "needs a 'selector'",
        Step(action="set_attribute", selector="#sent"): "needs an 'attr'",
        Step(action="wait_for", selector="#sent", state="asleep"): "visible",
    }
    async with served(make_site({"index.html": FORM})) as (app, _):
        for step, cause in causes.items():
            target = Target(name="home", element="#panel", pre_steps=(step, Step(action="focus", selector="#other")))
            async with hooks.trueup_capture(app=app, target=target, shot=tmp_path / "shot.png") as capture:
                assert cause in capture.fault
                assert await capture.live.evaluate("document.activeElement.id") == ""


async def test_a_step_leaves_neither_the_pointer_nor_its_scrolling_behind(make_site, served):
    html = f"""{HEAD}<style>html {{ scroll-behavior: smooth }} p {{ height: 2000px }}</style>
    <div id="list" style="height: 50px; overflow: auto"><p>List</p><button id="item">Item</button></div>
    <p>Top</p><button id="low">Low</button><input><a href="#end">On</a><p>Middle</p><p id="end">End</p>"""
    state = "[Math.sign(scrollY), list.scrollTop, document.querySelector('body > :hover')?.id]"
    item, low, link = (Step(action="click", selector=selector) for selector in ("#item", "#low", "a"))
    async with served(make_site({"index.html": html})) as (app, _):
        assert await ask(app, state, pre_steps=(item, low)) == [0, 0, None]
        assert await ask(app, state, pre_steps=(Step(action="focus", selector="input"),)) == [0, 0, None]
        assert await ask(app, state, pre_steps=(low, Step(action="hover", selector="#low"))) == [1, 0, "low"]
        assert await ask(app, state, pre_steps=(link,)) == [1, 0, None]
        assert await ask(app, state, pre_steps=(link,), full_page=True) == [0, 0, None]


async def test_the_time_zone_is_fixed_and_crypto_is_random(make_site, served, monkeypatch):
    monkeypatch.setenv("TZ", "America/Los_Angeles")
    serve = {"cmd": f'echo "$TZ" > zone.txt; {QUIRKY_SERVER}'}
    seen = """[new Date().getTimezoneOffset(), new Date().getHours(),
        crypto.randomUUID(), crypto.getRandomValues(new Uint32Array(4)).join()]"""
    for config, zone, offset in (({}, "UTC", 0), ({"timezone": "asia/tokyo"}, "Asia/Tokyo", -540)):
        async with served(site := make_site(PAGE, serve=serve, **config)) as (app, _):
            first, second = await ask(app, seen), await ask(app, seen)
        assert (first[:2], (site / "zone.txt").read_text().strip()) == ([offset, 0], zone)
        assert (first[2] == second[2], first[3] == second[3]) == (False, False)


async def test_a_step_may_lead_to_another_page(make_site, served):
    site = make_site({"index.html": '<a href="next.html">Next</a>', "next.html": "<h1>Next page</h1>"})
    async with served(site) as (app, _):
        assert await ask(app, "document.body.innerText", pre_steps=(Step(action="click", selector="a"),)) == "Next page"


async def test_a_route_that_is_not_there_is_an_error(make_site, served):
    async with served(make_site(PAGE)) as (app, _):
        with pytest.raises(TrueupError, match=r"Target 'home'.*/absent answered HTTP 404. Check its route"):
            await ask(app, "1", route="/absent")


async def test_a_page_that_leaves_the_app_is_not_captured(make_site, served, stranger):
    files = PAGE | {"leaves.html": f"<p>Hello</p><script>location = '{stranger.url}/sign-in'</script>"}
    async with served(make_site(files, serve={"cmd": QUIRKY_SERVER})) as (app, _):
        for route in (f"/redirect?to={stranger.url}/sign-in", "/leaves.html"):
            with pytest.raises(TrueupError, match="/sign-in, which is not this app"):
                await ask(app, "1", route=route)


async def test_the_picture_of_a_long_page_leaves_its_fonts_as_they_were(make_site, served):
    long = f'{HEAD}<code style="font: 100px monospace">Hamburg</code><div style="height: 3000px"></div>'
    async with served(make_site({"index.html": long})) as (app, _), app.open(Target(name="home")) as page:
        before = await page.locator("code").bounding_box()
        await app.picture(page, full_page=True)
        assert await page.locator("code").bounding_box() == before
