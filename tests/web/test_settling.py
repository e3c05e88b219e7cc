"""A page is looked at once it has stopped changing, and what never stops is not waited for."""

import socket

import pytest

from support import QUIRKY_SERVER
from trueup import Target, TrueupError

pytestmark = pytest.mark.anyio

PICTURE = '<svg xmlns="http://www.w3.org/2000/svg" width="30" height="20"/>'


@pytest.fixture
def settled(make_site, served):
    """`await settled(html, expression)`: the expression's value on that page."""

    async def look(html, expression="document.body.innerText", files=None, **fields):
        site = make_site({"index.html": f"<!doctype html>{html}"} | (files or {}), serve={"cmd": QUIRKY_SERVER})
        async with served(site) as (app, _), app.open(Target(name="home", **fields)) as page:
            return await page.evaluate(expression)

    return look


async def test_data_and_the_timer_after_it_are_waited_for(settled, notes):
    html = """<p>Loading</p><script type="module">
      const text = await (await fetch("data.txt?delay=0.5")).text();
      setTimeout(() => document.body.textContent = text, 300);
    </script>"""
    assert await settled(html, files={"data.txt": "Loaded"}) == "Loaded"
    assert notes == []


async def test_slow_styles_and_lazy_pictures_are_waited_for(settled):
    html = '<link rel="stylesheet" href="a.css?delay=1.5"><p>Top</p><img loading="lazy" src="a.svg?delay=0.5">'
    files = {"a.css": "p { height: 20000px }", "a.svg": PICTURE}
    sizes = "[document.querySelector('p').offsetHeight, document.images[0].naturalWidth]"
    assert await settled(html, sizes, files) == [20000, 30]


async def test_a_script_that_starts_late_finds_lazy_pictures_as_the_server_sent_them(settled):
    html = """<p style="height: 20000px">Top</p><img loading="lazy" src="a.svg?delay=0.5"><iframe loading="lazy"
      src="a.svg"></iframe><script>let found; setTimeout(() => found = document.images[0].loading, 900)</script>"""
    seen = "[found, document.images[0].naturalWidth, frames[0].location.pathname]"
    assert await settled(html, seen, {"a.svg": PICTURE}) == ["lazy", 30, "/a.svg"]


async def test_streams_polling_and_clocks_are_not_waited_for(settled, notes):
    html = """<p>Live</p><script>
      new EventSource("/events");
      setInterval(() => fetch(`data.txt?at=${Date.now()}`), 20);
      (function tick() { setTimeout(tick, 50) })();
    </script>"""
    assert await settled(html, files={"data.txt": ""}) == "Live"
    assert notes == []


async def test_animations_are_ended(settled):
    html = """<style>
      @keyframes appear { from { opacity: 0 } to { opacity: 0.5 } }
      #once { animation: appear 600s both } #endless { animation: appear 600s infinite }
    </style><p id="once">Once</p><p id="endless">Endless</p>"""
    assert await settled(html, "[once, endless].map((each) => getComputedStyle(each).opacity)") == ["0.5", "1"]


async def test_a_full_page_shows_what_appears_when_scrolled_to(settled):
    html = """<p style="height: 4000px">Top</p><p id="last">Hidden</p><script>
      new IntersectionObserver(([seen]) => { if (seen.isIntersecting) last.textContent = "Shown" }).observe(last);
    </script>"""
    assert await settled(html, "[last.textContent, scrollY]", full_page=True) == ["Shown", 0]


async def test_a_page_that_never_rests_is_captured_with_a_warning(settled, notes):
    html = "<p>Busy</p><script>setInterval(() => document.body.dataset.at = Math.random(), 5)</script>"
    assert await settled(html) == "Busy"
    assert "keeps changing" in notes[0]


async def test_an_animation_that_is_slow_to_draw_gets_to_its_end(settled, notes):
    html = """<p>0</p><script>
      const clock = () => new Event("").timeStamp;
      (function draw(frame) {
        for (const began = clock(); clock() - began < 120; );
        document.body.textContent = frame;
        if (frame < 30) requestAnimationFrame(() => draw(frame + 1));
      })(0);
    </script>"""
    assert (await settled(html), notes) == ("30", [])


async def test_a_stylesheet_that_is_missing_is_named(settled, notes):
    assert await settled('<link rel="stylesheet" href="gone.css"><p>Plain</p>') == "Plain"
    assert notes == ["Target 'home': /gone.css did not load (HTTP 404)."]


async def test_a_host_that_never_answers_is_given_up(settled, notes):
    with socket.create_server(("127.0.0.1", 0)) as mute:
        address = f"http://127.0.0.1:{mute.getsockname()[1]}/fonts.css"
        assert await settled(f'<link rel="stylesheet" href="{address}"><p>Plain</p>') == "Plain"
    assert f"{address} did not load" in notes[0]


async def test_a_strict_content_policy_is_no_obstacle(settled):
    html = """<meta http-equiv="Content-Security-Policy" content="default-src 'none'"><p>Strict</p>"""
    assert await settled(html, "[document.dir, document.body.innerText]", rtl=True) == ["rtl", "Strict"]


async def test_a_panel_in_a_shadow_root_is_unfolded(settled):
    """As Ionic's ion-content is."""
    panel = '<template shadowrootmode="open"><div style="height: 100vh; overflow: auto"><slot></slot></div></template>'
    html = f'<body style="margin: 0"><main>{panel}<div style="height: 2000px">Trains</div></main>'
    assert await settled(html, "innerHeight", full_page=True) == 2000


async def test_a_page_is_waited_for_while_scripts_keep_coming_and_no_longer(settled, monkeypatch):
    monkeypatch.setattr("trueup_web._capture.visit._LOAD_SECONDS", 3)
    files = {f"{number}.js": f'import "./{number + 1}.js?delay=0.4"' for number in range(10)}
    files["10.js"] = 'document.body.textContent = "Built"'
    assert await settled('<script type="module" src="0.js"></script>', files=files) == "Built"
    with pytest.RaisesGroup(pytest.RaisesExc(TrueupError, match="still loading .*10.js"), allow_unwrapped=True):
        await settled('<script type="module" src="10.js?delay=60"></script>', files=files)


async def test_scripts_hear_of_a_new_width_and_not_of_a_picture(make_site, served):
    html = """<!doctype html><p style="height: 2000px">Long</p><script>
      const heard = [], wide = matchMedia("(min-width: 500px)");
      onresize = () => heard.push(`window ${innerWidth}`);
      wide.onchange = ({ matches }) => heard.push(`query ${matches}`);
      new ResizeObserver(() => heard.push(`observer ${innerWidth}`)).observe(document.body);
    </script>"""
    async with served(make_site({"index.html": html})) as (app, _), app.open(Target(name="home")) as page:
        await page.evaluate("heard.length = 0")
        for _ in range(3):
            await app.picture(page, full_page=True)
        await app.resize(page, 400, 900)
        await page.wait_for_function("heard.length >= 3", polling=50)
        assert await page.evaluate("heard") == ["window 400", "query false", "observer 400"]
