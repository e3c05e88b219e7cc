"""A command after an edit, with the browser and Vite of the last one, against the same from a cold start."""

import os
import statistics
import subprocess
import time
from pathlib import Path

from speed.bench import site
from support import TRUEUP, VITE_SERVER

COMMANDS = (("outline", "index.html"), ("review",), ("check",))


async def warm(scratch):
    folder = site(scratch, "warm", serve={"cmd": VITE_SERVER}, targets=[{"name": "home"}])
    sheet, ratios = Path(folder, "style.css"), {command: [] for command in COMMANDS}
    seconds_of(("review",), folder, kept_for=120)
    for number in range(3):
        for command in COMMANDS:
            sheet.write_text(f"{sheet.read_text()}h1 {{ margin-top: {number + len(command[0])}px }}\n")
            ratios[command].append(seconds_of(command, folder, kept_for=120) / seconds_of(command, folder, kept_for=0))
    seconds_of(("clean",), folder, kept_for=0)
    return {f"{command[0]}, of a cold one": statistics.median(own) for command, own in ratios.items()}


def seconds_of(command, folder, kept_for):
    began, env = time.perf_counter(), os.environ | {"TRUEUP_WARM_SECONDS": str(kept_for), "CI": ""}
    done = subprocess.run([TRUEUP, *command], cwd=folder, env=env, capture_output=True, text=True)
    assert done.returncode < 2, done.stderr
    return time.perf_counter() - began
