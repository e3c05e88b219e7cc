"""The check of one edit on a site of many pages, against a look at one of them."""

import asyncio
import shutil
import statistics
import sys
import time
from pathlib import Path

import psutil
from playwright.async_api import async_playwright

from speed.bench import EXAMPLE, host, site, use
from speed.check import look
from support import browser_path, free_port
from trueup import supervised

ROUNDS = 3
EDITS = {"one page": ".only-here { color: #a%d2f1f }", "all pages": ".masthead nav { gap: 2%dpx }"}
LETTERS = "abcdefghijklmnopqrstuvwxyz"


def pages(count):
    """The example's page under other names and headings. No two addresses are alike, so none is sampled."""
    html = (EXAMPLE / "index.html").read_text()
    names = [LETTERS[n // 26] + LETTERS[n % 26] for n in range(1, count)]
    files = {f"{name}.html": html.replace("</h1>", f" {name}</h1>", 1) for name in names}
    files[f"{names[-1]}.html"] = html.replace("<h1", '<h1 class="only-here"', 1)
    return files


async def peak_memory(work):
    """Of this process's descendants, in MB, with each shared page counted once."""
    task, peak = asyncio.ensure_future(work), 0
    while not task.done():
        sizes = [
            own.info["memory_full_info"]
            for own in psutil.process_iter(["memory_full_info"])
            if own in psutil.Process().children(recursive=True)
        ]
        peak = max(peak, sum(size.pss for size in sizes if size))
        await asyncio.wait([task], timeout=2)
    await task
    return peak / 1e6


async def timed(work):
    began = time.perf_counter()
    await work
    return time.perf_counter() - began


async def one_look(project):
    port = free_port()
    async with supervised(f"{sys.executable} -m http.server {port}", Path(project)), async_playwright() as playwright:
        browser = await playwright.chromium.launch(executable_path=browser_path())
        await asyncio.sleep(1)  # until it has its port
        return statistics.median([await look(browser, f"http://127.0.0.1:{port}/") for _ in range(9)])


async def of_site(scratch, count):
    project = site(scratch, f"reach-{count}", pages(count), viewports=[1440])
    shutil.rmtree(Path(project, "design"))
    seconds, figures = await one_look(project), {}
    css = (own := Path(project, "style.css")).read_text()
    async with host() as client:
        opened = await use(client, "ui_begin", project_dir=project, crops=0)
        for name, edit in EDITS.items():
            times = []
            for number in range(ROUNDS if count < 100 else 1):
                Path(opened["workspace"], "style.css").write_text(css + edit % number)
                times.append(await timed(use(client, "ui_check", run_id=opened["run_id"], crops=0)))
            figures[f"{count}, {name}, warm"] = statistics.median(times) / seconds
        await use(client, "ui_finish", run_id=opened["run_id"], apply=False)
        for name, edit in EDITS.items():
            own.write_text(css + edit % 0)
            figures[f"{count}, {name}, cold"] = await timed(use(client, "ui_check", project_dir=project)) / seconds
        figures[f"{count}, MB"] = await peak_memory(use(client, "ui_check", project_dir=project))
    print(figures, f"a look takes {seconds:.2f} s", file=sys.stderr)
    return figures


async def reach(scratch):
    """Warm is a round of an open run. Cold copies the project, and serves and opens both versions."""
    return await of_site(scratch, 30) | await of_site(scratch, 300)
