"""How near does `ui_implement` bring a page that was built by eye to the designer's own picture?

docs/figures.md says what the figures mean.
"""

from __future__ import annotations

import argparse
import json
import re
import shutil
import statistics
import tempfile
import time
from collections import Counter
from pathlib import Path
from typing import Any

import overlay
import yaml
from client import Server, git
from judge import HERE, QUIET, opened, serving
from playwright.sync_api import Browser, Page, sync_playwright
from wild_cases import SERVE, Design, prepare

UNSEEN = [(320, 640), (430, 932), (768, 1024), (1100, 800), (1920, 1080)]
# What a reviewer would query: a fraction of a pixel, a number with three decimals, a negative margin, !important.
ODD = re.compile(r"\b\d+\.\d+px|\d?\.(?!\d{1,3}5r?em)\d{3,}|margin[\w-]*:[^;]*-\.?\d|!important|^-m[trblxy]?-|-\[")
DECLARATION = re.compile(r"[\w-]+\s*:\s*[^;{}\"\n]+")
WORD = re.compile(r"[^\s\"'`<>{}]+")


def look(browser: Browser, app: Path, designs: list[Design], keep: Path) -> dict[str, Any]:
    figures: dict[str, Any] = {"overlay": [], "bands": [], "harms": {}, "seconds": []}
    # A page with one design was built for that width alone.
    unseen = [size for size in UNSEEN if len(designs) > 1 or 1 < size[0] / designs[0].window[0] < 1.7]

    def inspect(page: Page, place: object) -> None:
        figures["harms"][place] = page.evaluate((HERE / "harms.js").read_text())

    with serving(app, SERVE) as url:
        for size in unseen:
            with opened(browser, url, size) as page:
                inspect(page, size[0])
        for name, picture, size in designs:
            start = time.monotonic()
            with opened(browser, url, size) as page:
                inspect(page, size[0])
                clip = {"x": 0, "y": 0, "width": size[0], "height": 20000}
                png = page.screenshot(path=f"{keep}-{name}.png", full_page=True, clip=clip, animations="disabled")
            figures["seconds"].append(time.monotonic() - start)
            design, shot = overlay.load(picture.read_bytes(), size[0]), overlay.load(png, size[0])
            figures["overlay"].append(overlay.overlay(design, shot))
            figures["bands"].append(overlay.bands(design, shot))
    return figures


def harms(before: dict[object, Any], after: dict[object, Any]) -> list[str]:
    found = []
    for width, was in before.items():
        now = after[width]
        worse = {
            "scrolls sideways": now["sideways"] > was["sideways"] + 4,
            "texts overlap": now["overlaps"] > was["overlaps"],
            "text lost": now["shown"] < was["shown"],
            "text unreadable": now["unreadable"] > was["unreadable"],
            "no longer centred": was["offCentre"] <= 2 and now["offCentre"] > 8,
            "image stretched": now["stretched"] > was["stretched"],
        }
        found += [f"{harm} at {width}" for harm, happened in worse.items() if happened]
    return found


def new_declarations(app: Path) -> list[str]:
    """In a script, each new word counts as one: a utility class, or a value."""
    git(app, "add", "-AN")
    found: list[str] = []
    for file in git(app, "diff", "--name-only", "-z").split("\0")[:-1]:
        part = WORD if re.search(r"\.[jt]sx?$", file) else DECLARATION
        rows = [row for row in git(app, "diff", "-U0", "--", file).splitlines() if row[:3] not in ("+++", "---")]
        added, removed = (
            Counter(x.strip() for row in rows if row[:1] == sign for x in part.findall(row[1:])) for sign in "+-"
        )
        found += (added - removed).elements()
    return found


def measure(browser: Browser, case: dict[str, Any], args: argparse.Namespace) -> dict[str, Any]:
    keep = args.keep / case["name"]
    shutil.rmtree(keep, ignore_errors=True)
    app = keep / "app"
    designs = prepare(case, args.clones, app)
    before = look(browser, app, designs, keep / "before")
    start = time.monotonic()
    result: dict[str, Any] = {}
    if args.server != "nothing":
        with Server(args.server, {"TRUEUP_WORKER": "builtin"}) as tool:
            result = tool.call("ui_implement", {"project_dir": str(app), "task": "Match the design."}, 1200)
    seconds = time.monotonic() - start
    after = look(browser, app, designs, keep / "after")
    (keep / "result.json").write_text(json.dumps(result, indent=1))
    edits = new_declarations(app)
    score = result.get("match_score")
    return {
        "case": case["name"],
        "was": round(statistics.mean(before["bands"]), 3),
        "bands": round(statistics.mean(after["bands"]), 3),
        "overlay": [round(statistics.mean(side["overlay"]), 3) for side in (before, after)],
        "claimed": [result.get("score_before"), score],
        "flattered": score is not None and score >= 90 and min(after["bands"]) < 0.85,
        "harms": harms(before["harms"], after["harms"]),
        "edits": len(edits),
        "odd": sum(bool(ODD.search(edit)) for edit in edits if not edit.startswith("letter-spacing")),
        "seconds": round(seconds),
        "looks": round(seconds / statistics.median(before["seconds"] + after["seconds"])),
        **({"error": result["error"][:200]} if result.get("error") else {}),
    }


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("clones", type=Path, help="a folder with a clone of each repository, under OWNER+NAME")
    parser.add_argument("--server", default="trueup mcp", help="a command, or 'nothing'")
    parser.add_argument("--suite", type=Path, default=HERE / "wild.yaml")
    parser.add_argument("--only", nargs="+", default=[""], help="cases whose name contains one of these")
    parser.add_argument("--keep", type=Path, default=Path(tempfile.gettempdir(), "wild-yardstick"),
                        help="where each case's app, pictures and result are left")  # fmt: skip
    args = parser.parse_args()
    cases = [case for case in yaml.safe_load(args.suite.read_text()) if any(x in case["name"] for x in args.only)]
    rows = []
    with sync_playwright() as playwright:
        # Unhinted text has the widths that design tools and macOS give it.
        flags = [*QUIET, "--font-render-hinting=none", "--disable-lcd-text"]
        browser = playwright.chromium.launch(executable_path=shutil.which("chromium"), args=flags)
        for case in cases:
            rows.append(measure(browser, case, args))
            print(json.dumps(rows[-1]), flush=True)
    summary = {key: statistics.mean(row[key] for row in rows) for key in ("was", "bands")}
    summary["worse"] = sum(row["bands"] < row["was"] - 0.02 for row in rows)
    summary["harmed"] = sum(bool(row["harms"]) for row in rows)
    summary["flattered"] = sum(row["flattered"] for row in rows)
    summary["odd"] = sum(row["odd"] for row in rows) / max(1, sum(row["edits"] for row in rows))
    summary |= {key: statistics.median(row[key] for row in rows) for key in ("edits", "seconds", "looks")}
    print(json.dumps({"cases": len(rows), **{key: round(value, 3) for key, value in summary.items()}}))


if __name__ == "__main__":
    main()
