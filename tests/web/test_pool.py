"""Browsers that crash, and browsers on other machines: here, real `playwright run-server` processes on loopback."""

import os
import re
import shlex
import shutil
import signal
import sys
from contextlib import AsyncExitStack

import anyio
import psutil
import pytest

from support import DRIFTED, free_port, marked
from trueup import Call, TrueupError, supervised
from trueup._plugins.registry import Plugins
from trueup_web._browser import launcher

pytestmark = [pytest.mark.anyio, pytest.mark.browser]


async def review(site, progress):
    plugins = Plugins()
    return await plugins.tool("ui_review")(Call(plugins, progress), {"project_dir": str(site), "a11y": False})


def routes(count):
    return {"routes": [f"/?{number}" for number in range(count)]}


async def test_a_browser_that_is_killed_is_started_again(make_site, mark):
    killed = []

    def hear(step):
        if step.startswith("1 of"):
            own = marked(mark)  # and not the driver that other tests share
            drivers = [
                child for child in psutil.Process().children() if child in own and "run-driver" in child.cmdline()
            ]
            for browser in (child for driver in drivers for child in driver.children()):
                browser.kill()
                killed.append(browser)

    result = await review(make_site(DRIFTED, matrix=routes(4)), hear)
    assert (len(result["shots"]), result["failed"], len(killed)) == (4, [], 1)


@pytest.fixture
async def their_browser(tmp_path):
    """A server launches Playwright's own download. This machine's browser is linked in its place, if that is absent."""
    env = {"PLAYWRIGHT_BROWSERS_PATH": str(tmp_path / "browsers"), "PLAYWRIGHT_SKIP_VALIDATE_HOST_REQUIREMENTS": "1"}
    async with launcher.driving() as playwright:
        _, origin = await launcher.launch(playwright.chromium, lambda _: None)
    if not (own := shutil.which(origin)):
        return {}
    ask = "from playwright.sync_api import sync_playwright as p; p().start().chromium.launch()"
    refusal = await anyio.run_process([sys.executable, "-c", ask], env=os.environ | env, check=False)
    (place := tmp_path / re.search(r"exist at (\S+)", refusal.stderr.decode())[1]).parent.mkdir(parents=True)
    place.symlink_to(own)
    return env


async def test_targets_are_spread_over_servers_and_outlast_one_that_is_stopped(make_site, monkeypatch, their_browser):
    ports = [free_port(), free_port()]
    async with AsyncExitStack() as stack:
        commands = (f"exec {shlex.quote(sys.executable)} -m playwright run-server --port {port}" for port in ports)
        servers = [
            await stack.enter_async_context(supervised(command, anyio.Path("/"), their_browser)) for command in commands
        ]
        while not all("Listening" in server.output() for server in servers):  # noqa: ASYNC110
            await anyio.sleep(0.05)
        idle, busy = [len(server.pids()) for server in servers], []

        def hear(step):
            if step.startswith("1 of"):
                busy.extend(len(server.pids()) for server in servers)
                for pid in servers[0].pids():
                    os.kill(pid, signal.SIGKILL)

        absent = free_port()
        monkeypatch.setenv(
            "TRUEUP_BROWSER_SERVERS", f"ws://localhost:{ports[0]}/, localhost:{ports[1]},localhost:{absent}/key"
        )
        monkeypatch.setenv("TRUEUP_CHROME_EXECUTABLE", "/no/browser/here")
        result = await review(site := make_site(DRIFTED, matrix=routes(8)), hear)
    assert all(now > was for now, was in zip(busy, idle, strict=True))
    assert (len(result["shots"]), result["failed"]) == (8, []), result["warnings"]
    [warning] = result["warnings"]
    assert (f"localhost:{absent} did not answer" in warning, "key" in warning) == (True, False)
    with pytest.raises(TrueupError, match="Start `playwright run-server` there"):
        await review(site, print)
