"""`ui_check` after one edit of CSS, against a look at the same page."""

import asyncio
import statistics
import sys
import time
from pathlib import Path

import yaml
from playwright.async_api import async_playwright

from speed.bench import host, use, yardstick
from support import browser_path
from trueup import supervised

ROUNDS = 7


async def look(browser, url):
    began = time.perf_counter()
    async with await browser.new_context(viewport={"width": 1440, "height": 900}) as context:
        await (page := await context.new_page()).goto(url)
        await page.screenshot(full_page=True)
        return time.perf_counter() - began


async def looks_of(client, browser, project):
    config = yaml.safe_load((file := project / ".agy-ui-scope").read_text())
    file.write_text(yaml.safe_dump(config | {"targets": config["targets"][:1]}))
    checks, looks, url = [], [], config["serve"]["url"] + config["targets"][0]["route"]
    async with supervised(config["serve"]["cmd"], project):
        await asyncio.sleep(2)  # until it has its port
        opened = await use(client, "ui_begin", project_dir=str(project), crops=0)
        css = (sheet := Path(opened["workspace"], config["allow"][0])).read_text()
        middle = css.index("\n}\n", len(css) // 2) + 3
        for number in range(ROUNDS):
            sheet.write_text(f"{css[:middle]}a {{ text-underline-offset: {number}px }}\n{css[middle:]}")
            began = time.perf_counter()
            assert (await use(client, "ui_check", run_id=opened["run_id"], crops=0))["round"] == "kept"
            checks.append(time.perf_counter() - began)
            await asyncio.sleep(0.5)  # so that neither pays for what the other does afterwards
            looks.append(await look(browser, url))
            await asyncio.sleep(0.5)
        await use(client, "ui_finish", run_id=opened["run_id"], apply=False)
    print(project.name, f"{statistics.median(checks):.2f} s, a look {statistics.median(looks):.2f} s", file=sys.stderr)
    return statistics.median(checks) / statistics.median(looks)


async def check(scratch):
    """On each of the drifted pages, at 1440 px, with its eight faults still to be found and with accessibility."""
    yardstick("drift.py", "--lay-out", scratch / "check")
    async with host() as client, async_playwright() as playwright:
        browser = await playwright.chromium.launch(executable_path=browser_path())
        looks = [await looks_of(client, browser, entry) for entry in sorted((scratch / "check").iterdir())]
    return {"looks": statistics.median(looks), "most looks": max(looks)}
