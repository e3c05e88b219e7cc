"""The canvas with 500 mixed widgets: what placing, panning and zooming cost, and whether clear and undo leak.

python tests/canvas/benchmark.py [--widgets 500]
"""

import argparse
import asyncio
import itertools
import json
import statistics
import sys
import tempfile
import time
from pathlib import Path

import psutil
from playwright.async_api import async_playwright

sys.path.insert(0, str(Path(__file__).parent.parent))

from canvas.stage import Stage, agent_in, stop_hub
from support import ROOT, browser_path

SAMPLE = json.loads((ROOT / "plugins/canvas/src/trueup_canvas/sample.json").read_text())
MORE = [
    {"kind": "log", "data": {"lines": [f"\x1b[32mok\x1b[0m request {n}" for n in range(100)]}},
    {"kind": "code", "data": {"code": "const total = items.reduce((a, b) => a + b, 0);\n" * 30, "language": "js"}},
    {"kind": "kv", "data": {"items": {f"key {n}": n for n in range(8)}}},
]
FRAMES = 240
WHEEL = """async ([frames, zooms]) => {
  for (let n = 0; n < frames; n++) {
    const way = n < frames / 2 ? 1 : -1;
    const deltas = zooms ? { deltaY: 2.2 * way, ctrlKey: true } : { deltaX: 24 * way, deltaY: 18 * way };
    stage.dispatchEvent(new WheelEvent("wheel", { ...deltas, clientX: 700, clientY: 450, cancelable: true }));
    await new Promise(requestAnimationFrame);
  }
}"""


async def metrics(session):
    return {metric["name"]: metric["value"] for metric in (await session.send("Performance.getMetrics"))["metrics"]}


async def placing(stage, count):
    """From the agent's call until the tab has the card."""
    times = []
    for number, each in zip(range(count), itertools.cycle(SAMPLE + MORE), strict=False):
        began = time.perf_counter()
        await stage.agent.place(each["kind"], each["data"], id=f"w{number}", w=each.get("w"), h=each.get("h"))
        called = time.perf_counter()
        await stage.page.wait_for_function("n => cards.childElementCount === n", arg=number + 1, polling=2)
        times.append([1000 * (called - began), 1000 * (time.perf_counter() - began)])
    calls, shown = zip(*times[-100:], strict=True)
    return {
        "call ms": statistics.median(calls),
        "place ms": statistics.median(shown),
        "place ms, p95": sorted(shown)[94],
    }


async def moving(stage, session, *, zooms):
    await asyncio.sleep(1)
    before = await metrics(session)
    await stage.page.evaluate(WHEEL, [FRAMES, zooms])
    return 1000 * ((await metrics(session))["TaskDuration"] - before["TaskDuration"]) / FRAMES


async def soak(stage, session, count):
    hub = psutil.Process(json.loads((stage.agent.data / "canvas/hub.json").read_text())["pid"])
    for turn in range(1, 26):
        for undo in (False, True):
            await stage.agent("clear_canvas", undo=undo)
            await stage.page.wait_for_function("n => cards.childElementCount === n", arg=count * undo)
        if turn in (5, 15, 25):
            await stage.page.wait_for_function("() => !toasts.childElementCount")
            await session.send("HeapProfiler.collectGarbage")
            now = await metrics(session)
            sizes = {"heap MB": now["JSHeapUsedSize"] / 1e6, "hub MB": hub.memory_info().rss / 1e6}
            report({"round": turn, "nodes": now["Nodes"], "listeners": now["JSEventListeners"], **sizes})


def report(figures):
    print(json.dumps({name: round(value, 1) for name, value in figures.items()}), flush=True)


async def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--widgets", type=int, default=500)
    count = parser.parse_args().widgets
    with tempfile.TemporaryDirectory() as scratch:
        async with async_playwright() as playwright, agent_in(scratch, data := Path(scratch, "data")) as agent:
            try:
                browser = await playwright.chromium.launch(executable_path=browser_path())
                async with Stage.of(browser, agent) as stage:
                    session = await stage.page.context.new_cdp_session(stage.page)
                    await session.send("Performance.enable")
                    report(await placing(stage, count))
                    await stage.page.keyboard.press("t")
                    await asyncio.sleep(1)
                    await stage.page.keyboard.press("0")
                    report({"pan ms a frame": await moving(stage, session, zooms=False)})
                    report({"zoom ms a frame": await moving(stage, session, zooms=True)})
                    await stage.page.keyboard.press("f")
                    report({"pan ms a frame, all in view": await moving(stage, session, zooms=False)})
                    await stage.page.keyboard.press("0")
                    await soak(stage, session, count)
            finally:
                stop_hub(data)


if __name__ == "__main__":
    asyncio.run(main())
