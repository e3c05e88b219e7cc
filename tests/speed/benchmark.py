"""How long an agent waits. Each figure is a ratio of two things that are measured in the same run.

python tests/speed/benchmark.py [ROW ...]
"""

import argparse
import asyncio
import json
import os
import statistics
import sys
import tempfile
import time
import urllib.request
from contextlib import suppress
from pathlib import Path

import psutil

sys.path.insert(0, str(Path(__file__).parent.parent))

from solver.benchmark_apps import APPS, fetch
from speed.bench import EXAMPLE, host, site, use, yardstick
from speed.check import check
from speed.peers import peers
from speed.reach import reach
from speed.warm import warm
from support import free_port
from trueup import supervised
from trueup._workspace.private_copy import Workspace

BARE = """
import anyio
from mcp import types
from mcp.server import Server
from mcp.server.stdio import stdio_server

async def tools(context, params):
    return types.ListToolsResult(tools=[])

async def main():
    server = Server("bare", on_list_tools=tools)
    async with stdio_server() as streams:
        await server.run(*streams, server.create_initialization_options())

anyio.run(main)
"""


async def start(_scratch):
    """From the start of `trueup mcp` to its tool list, against a bare server; and the size of that list."""
    times = {(): [], (sys.executable, "-c", BARE): []}
    for _ in range(7):
        for command, taken in times.items():
            began = time.perf_counter()
            async with host(*command) as client:
                listed = await client.list_tools()
                taken.append(time.perf_counter() - began)
            if not command:
                size = len(listed.model_dump_json(by_alias=True, exclude_none=True))
    ours, bare = map(statistics.median, times.values())
    return {"times a bare server": ours / bare, "KB of tools": size / 1000}


async def pace(_scratch):
    """A plain Playwright script's time for a review of 24 targets with accessibility, against ours."""
    return yardstick("pace.py")[-1]


async def drift(_scratch):
    """A whole run of the built-in worker, in looks, and how much of the drift it closes."""
    figures = {}
    for design in ("html", "png"):
        *cases, summary = yardstick("drift.py", "--design", design, "--seeds", "1", "2")
        figures |= {f"{design} {key}": summary[key] for key in ("looks", "closed")}
        figures[f"{design} most looks"] = max(case["looks"] for case in cases)
    return figures


async def reviewed(project):
    """Its seconds, and the peak of the memory of all that it started."""
    peak = 0

    def memory():
        total = 0
        for child in psutil.Process().children(recursive=True):
            with suppress(psutil.Error):
                total += child.memory_info().rss
        return total

    async with host() as client:
        began, review = time.perf_counter(), asyncio.create_task(use(client, "ui_review", project_dir=project))
        while not (await asyncio.wait([review], timeout=0.5))[0]:
            peak = max(peak, memory())
        assert not review.result()["failed"]
        return time.perf_counter() - began, peak


async def targets(scratch):
    """A review of 240 targets against one of 24."""
    sites = (
        site(scratch, f"of-{count}", matrix={"routes": [f"/?{n}" for n in range(count)]}, viewports=[1440])
        for count in (24, 240)
    )
    few, many = [await reviewed(each) for each in sites]
    return {"times the time": many[0] / few[0], "times the memory": many[1] / few[1]}


async def elements(scratch):
    """A review of a page of 20,000 elements against one of 2,000, each measured against a design."""
    seconds = []
    for count in (2000, 20_000):
        rows = "".join(f"<li><b>Trail {n}</b> <span>{n % 97} km</span> <i>open</i></li>" for n in range(count // 4))
        page = "<!doctype html><title>Trails</title><style>li {{ padding: {}px }}</style><ul>{}</ul>"
        files = {"index.html": page.format(1, rows), "design.html": page.format(3, rows)}
        project = site(scratch, f"of-{count}", files, targets=[{"viewport_width": 1440, "design_ref": "design.html"}])
        seconds.append((await reviewed(project))[0])
    return {"times the time": seconds[1] / seconds[0]}


async def workspace(scratch):
    """The second private copy of a Next.js app, against its dev server's start, until the first page is served."""
    app, folder, port = APPS["modules"], scratch / "next/app", free_port()
    fetch(app, folder, None)
    for _ in range(2):
        began = time.perf_counter()
        async with Workspace.open(folder, lambda _: True, print) as copy:
            copied = time.perf_counter()
            async with supervised(app.command.format(port=port), copy.folder):
                while not await asyncio.to_thread(answers, port):  # noqa: ASYNC110
                    await asyncio.sleep(0.05)
                served = time.perf_counter()
    return {"times the start": (copied - began) / (served - copied)}


def answers(port):
    with suppress(OSError), urllib.request.urlopen(f"http://localhost:{port}"):
        return True


async def calls(scratch):
    """What one server holds after 100 reviews, beyond what it held after 20."""
    files = {"design.html": (EXAMPLE / "index.html").read_text()}
    project = site(scratch, "calls", files, targets=[{"viewport_width": 390, "design_ref": "design.html"}])
    (temporary := scratch / "temporary").mkdir()
    held = []
    async with host(TMPDIR=str(temporary)) as client:
        [server] = psutil.Process().children()
        for count in (20, 80):
            for _ in range(count):
                await use(client, "ui_review", project_dir=project, a11y=False)
            held.append(
                {
                    "processes": len(server.children(recursive=True)),
                    "open files and sockets": server.num_fds(),
                    "temporary files": len(os.listdir(temporary)),  # noqa: PTH208
                    "MB": server.memory_info().rss / 1e6,
                }
            )
    return {f"more {key}": held[1][key] - held[0][key] for key in held[0]} | {"processes": held[1]["processes"]}


async def main():
    rows = {
        row.__name__: row
        for row in (pace, peers, drift, check, reach, warm, start, workspace, targets, elements, calls)
    }
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("rows", nargs="*", default=list(rows), help=", ".join(rows))
    with tempfile.TemporaryDirectory() as scratch:
        os.environ.update(TRUEUP_CACHE_DIR=f"{scratch}/cache", TRUEUP_DATA_DIR=f"{scratch}/data")
        os.environ["TRUEUP_WARM_SECONDS"] = "0"
        for name in parser.parse_args().rows:
            figures = await rows[name](Path(scratch))
            print(json.dumps({"row": name} | {key: round(value, 2) for key, value in figures.items()}), flush=True)


if __name__ == "__main__":
    asyncio.run(main())
