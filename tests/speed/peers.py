"""The same 24 screenshots by trueup, Playwright Test and BackstopJS. The last two are fetched from npm."""

import json
import shutil
import statistics
import subprocess
import time
from functools import partial
from pathlib import Path

from speed.bench import site
from support import STATIC_SERVER, TRUEUP, browser_path, free_port, write_files
from trueup import supervised

ROUTES = [f"/?{n}" for n in range(8)]
WIDTHS = [1440, 820, 390]
SPEC = """const { test } = require("@playwright/test");
const [url, routes, widths] = %s;
for (const [n, route] of routes.entries()) for (const width of widths)
  test(`${n}-${width}`, async ({ page }) => {
    await page.setViewportSize({ width, height: 900 });
    await page.goto(url + route);
    await page.screenshot({ path: `shots/${n}-${width}.png`, fullPage: true });
  });
"""


def timed(folder, shots, *command):
    """It must leave all its pictures in the folder `shots`, or else list them."""
    if shots:
        shutil.rmtree(folder / shots, ignore_errors=True)
    began = time.perf_counter()
    said = subprocess.run(command, cwd=folder, check=True, capture_output=True).stdout
    seconds = time.perf_counter() - began
    made = list((folder / shots).glob("*.png")) if shots else json.loads(said)["shots"]
    assert len(made) == len(ROUTES) * len(WIDTHS), said
    return seconds


def playwright_test(folder, url, at_once):
    config = {"fullyParallel": True, "use": {"launchOptions": {"executablePath": browser_path()}}}
    files = {"playwright.config.js": f"module.exports = {json.dumps(config)}"}
    write_files(folder, files | {"shots.spec.js": SPEC % json.dumps([url, ROUTES, WIDTHS])})
    return timed(folder, "shots", "node_modules/.bin/playwright", "test", f"--workers={at_once}")


def backstop(folder, url, at_once):
    config = {
        "viewports": [{"label": str(width), "width": width, "height": 900} for width in WIDTHS],
        "scenarios": [{"label": f"page{n}", "url": url + route} for n, route in enumerate(ROUTES)],
        "paths": {"bitmaps_reference": "reference"},
        "engine": "playwright",
        "engineOptions": {"browser": "chromium", "executablePath": browser_path()},
        "asyncCaptureLimit": at_once,
    }
    write_files(folder, {"backstop.json": json.dumps(config)})
    return timed(folder, "reference", "node_modules/.bin/backstop", "reference")


def install(folder):
    write_files(folder, {"package.json": "{}"})
    subprocess.run(
        ["npm", "install", "-s", "--ignore-scripts", "@playwright/test", "backstopjs"], cwd=folder, check=True
    )


async def peers(scratch):
    """A review with no accessibility, against each peer at the best of 2, 4 and 8 pages at once."""
    url, tools = f"http://127.0.0.1:{(port := free_port())}", scratch / "tools"
    project = Path(site(scratch, "peers", matrix={"routes": ROUTES}, viewports=WIDTHS))
    install(tools)
    async with supervised(STATIC_SERVER.replace(" 0 ", f" {port} ") + " 2>/dev/null", project):
        runs = {"ours": partial(timed, project, None, TRUEUP, "review", "--no-a11y", "--json", "--url", url)}
        for peer in (playwright_test, backstop):
            settings = [partial(peer, tools, url, count) for count in (2, 4, 8)]
            runs[peer.__name__] = min(settings, key=lambda run: run())
        rounds = [{name: run() for name, run in runs.items()} for _ in range(3)]
    return {f"times {name}": statistics.median(each["ours"] / each[name] for each in rounds) for name in [*runs][1:]}
