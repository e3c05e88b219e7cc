"""One call after another, with the browser and the real Vite of the first."""

import json
import os
import subprocess
from contextlib import suppress
from pathlib import Path

import psutil
import pytest
from mcp import Client, StdioServerParameters
from PIL import Image

from support import PYTHON, TRUEUP, VITE_SERVER, eventually, marked, write_files

pytestmark = pytest.mark.browser

RED, GREEN, BLUE = (255, 0, 0), (0, 128, 0), (0, 0, 255)
PAGE = '<!doctype html><link rel="stylesheet" href="/style.css"><body><h1>Night train</h1>'
FILES = {"index.html": PAGE, "style.css": "body { background: red }\n"}


def run(site, *arguments):
    done = subprocess.run([TRUEUP, *arguments, "--json"], cwd=site, capture_output=True, text=True, timeout=180)
    assert done.returncode < 2, done.stderr
    return json.loads(done.stdout)


def ground_of(review):
    with Image.open(Path(review["shots"][0])) as shot:
        return shot.convert("RGB").getpixel((1, 1))


def look(site):
    return ground_of(run(site, "review", "--no-a11y"))


def processes(mark, word):
    return {process for process in marked(mark) if word in command_of(process)}


def command_of(process):
    with suppress(psutil.NoSuchProcess):
        return " ".join(process.cmdline())
    return ""


def test_vite_stays_for_edits_of_styles_and_starts_again_for_all_else(warm, make_site, mark):
    site = make_site(FILES, serve={"cmd": VITE_SERVER})
    (site / "node_modules").mkdir()
    (site / "node_modules/sheet").symlink_to("../style.css")  # as pnpm links packages
    assert look(site) == RED
    vite, browser = processes(mark, "vite.js"), processes(mark, "--remote-debugging-pipe")
    assert {process.status() for process in vite} == {psutil.STATUS_STOPPED}
    write_files(site, {"style.css": "body { background: green }\n"})
    assert look(site) == GREEN
    [change] = run(site, "check")["changes"]
    assert [(edit["was"], edit["now"]) for edit in change["edits"]] == [("red", "green")]
    assert processes(mark, "vite.js") == vite
    paint = "transformIndexHtml: html => html + '<style>body { background: blue }</style>'"
    write_files(site, {"vite.config.mjs": f"export default {{ plugins: [{{ name: 'paint', {paint} }}] }}"})
    assert look(site) == BLUE
    assert not processes(mark, "vite.js") & vite
    assert processes(mark, "--remote-debugging-pipe") & browser
    run(site, "clean")
    assert eventually(lambda: not marked(mark))


def test_a_command_that_builds_when_it_starts_is_run_again(warm, make_site):
    build = f"""{PYTHON} -c 'open("style.css", "w").write(open("theme.css").read())'"""
    site = make_site(FILES | {"theme.css": FILES["style.css"]}, serve={"cmd": f"{build} && {VITE_SERVER}"})
    assert look(site) == RED
    write_files(site, {"theme.css": "body { background: green }\n", "index.html": f"{PAGE}<p>At nine</p>"})
    assert look(site) == GREEN


@pytest.mark.anyio
async def test_the_mcp_server_keeps_its_browser_but_nothing_that_a_page_stored(warm, make_site, mark):
    script = "<script>if (localStorage.seen) document.body.style.background = 'blue'; localStorage.seen = 1</script>"
    site, browsers = make_site(FILES | {"index.html": PAGE + script}), []
    async with Client(StdioServerParameters(command=TRUEUP, args=["mcp"], env=dict(os.environ))) as client:
        assert "`ui_outline`" in client.instructions
        for _ in range(2):
            reply = await client.call_tool("ui_review", {"project_dir": str(site), "a11y": False})
            assert ground_of(json.loads(reply.content[0].text)) == RED
            browsers.append(processes(mark, "--remote-debugging-pipe"))
        assert browsers[0] & browsers[1]
        assert not processes(mark, "http.server")
    assert eventually(lambda: not marked(mark))
