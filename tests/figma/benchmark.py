"""How near do frames that are drawn from their nodes come to Figma's own PNGs, and how long does a large one take?

PYTHONPATH=tests python -m figma.benchmark pictures FOLDER [FONT]   each subfolder has a frame's JSON and its PNG
PYTHONPATH=tests python -m figma.benchmark scale
"""

import base64
import json
import os
import resource
import shutil
import statistics
import sys
import tempfile
import time
from pathlib import Path

from playwright.sync_api import sync_playwright

from figma.nodes import box, frame, text
from trueup_figma._designs import designs_for
from trueup_match._designs.html import SCRIPT
from trueup_web._browser.linking import bundled
from yardsticks import overlay


def pictures(page, folder, font=None):
    face = font and f"data:;base64,{base64.b64encode(Path(font).read_bytes()).decode()}"
    figures = {}
    for file in sorted(Path(folder).glob("*/*.json")):
        [design] = designs_for(file.parent, [file.name], False, print)[file.name]
        if not (own := sorted(file.parent.glob("*.png"))):
            continue
        page.set_viewport_size({"width": design.width, "height": 100})
        page.goto(design.file.as_uri())
        if face:
            page.add_style_tag(content=f"@font-face{{font-family:Inter;font-weight:1 999;src:url({face})}}")
            page.evaluate("document.fonts.load('16px Inter')")
        png = page.screenshot(full_page=True, path=Path(tempfile.gettempdir(), "drawn", f"{file.parent.name}.png"))
        figures[file.parent.name] = overlay.overlay(
            *(overlay.load(x, design.width) for x in (own[0].read_bytes(), png))
        )
        print(f"{figures[file.parent.name]:.3f} {file.parent.name}", flush=True)
    print(f"{statistics.mean(figures.values()):.3f} on average, of {len(figures)}")


def scale(page):
    for count in (2500, 5000, 10_000, 20_000):
        rows = [
            box(f"Row {n}", (0, 40 * n, 400, 32), "#eeeeee", [text(f"Item {n}", (8, 40 * n + 8, 200, 16))])
            for n in range(count // 2)
        ]
        file = Path(tempfile.mkdtemp(), "frame.json")
        file.write_text(json.dumps(frame("List", rows, 400, 20 * count)))
        start = time.monotonic()
        [design] = designs_for(file.parent, [file.name], False, print)[file.name]
        drawn = time.monotonic()
        page.goto(design.file.as_uri())
        size = page.evaluate_handle(bundled(SCRIPT)).evaluate("script => script.read().length")
        peak = resource.getrusage(resource.RUSAGE_SELF).ru_maxrss >> 10
        seconds = f"drawn in {drawn - start:.1f} s, read in {time.monotonic() - drawn:.1f} s"
        print(f"{count} layers: {seconds}, {size >> 20} MiB of nodes, Python's peak {peak} MiB", flush=True)
        shutil.rmtree(file.parent)


with sync_playwright() as playwright, tempfile.TemporaryDirectory() as cache:
    os.environ["TRUEUP_CACHE_DIR"] = cache
    flags = ["--font-render-hinting=none", "--disable-lcd-text"]
    browser = playwright.chromium.launch(executable_path=shutil.which("chromium"), args=flags)
    {"pictures": pictures, "scale": scale}[sys.argv[1]](browser.new_page(), *sys.argv[2:])
