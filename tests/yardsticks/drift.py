"""How much of a page's drift from its design does `ui_implement` undo? docs/figures.md says what the figures mean."""

from __future__ import annotations

import argparse
import json
import shutil
import statistics
import tempfile
import time
from pathlib import Path
from typing import Any

import cases
import yaml
from client import Server, commit_all, free_port, git
from judge import GIVEN, HERE, UNSEEN, View, chromium, serving, view, wrong_pixels, wrong_things
from playwright.sync_api import Browser


def prepare(case: Path, site: dict[str, Any], args: argparse.Namespace, app: Path) -> None:
    """Lay the drifted app out as a user's repository, with one kind of design in it."""
    cases.copy_app(case / "drifted", app)
    if args.reword:
        cases.reword(app / site["route"].lstrip("/"))
    (app / "design").mkdir()
    suffix = cases.DESIGNS[args.design]
    for name in GIVEN:
        shutil.copy(case / "design" / (name + suffix), app / "design")
    port = free_port()
    scope = {
        "allow": site["css"],
        "serve": {"cmd": cases.serve_command(site).format(port=port), "url": f"http://127.0.0.1:{port}"},
        "devices": {name: {"width": width, "height": height} for name, (width, height) in GIVEN.items()},
        "targets": [
            {"name": name, "route": site["route"], "device": name, "full_page": True,
             "design_ref": f"./design/{name}{suffix}"}
            for name in GIVEN
        ],
    }  # fmt: skip
    (app / ".agy-ui-scope").write_text(yaml.safe_dump(scope))
    (app / ".gitignore").write_text("node_modules\n")
    commit_all(app)


def measure(browser: Browser, site: dict[str, Any], seed: int, args: argparse.Namespace) -> dict[str, Any]:
    def views(app: Path) -> list[View]:
        with serving(app, cases.serve_command(site)) as origin:
            return [view(browser, origin + site["route"], size) for size in [*GIVEN.values(), UNSEEN]]

    server = args.server
    case = cases.build(browser, site, seed, args.faults)
    with tempfile.TemporaryDirectory() as scratch:
        app = Path(scratch) / "app"
        prepare(case, site, args, app)
        original = case / "truth"
        if args.reword:
            cases.copy_app(original, original := Path(scratch) / "truth")
            cases.reword(original / site["route"].lstrip("/"))
        truth, before = views(original), views(app)
        start = time.monotonic()
        result: dict[str, Any] = {}
        if server == "oracle":
            for css in site["css"]:
                shutil.copy(case / "truth" / css, app / css)
        elif server != "nothing":
            with Server(server, {"TRUEUP_WORKER": "builtin"}) as tool:
                result = tool.call("ui_implement", {"project_dir": str(app), "task": "Match the design."})
        seconds = time.monotonic() - start
        after = views(app)
        patch = git(app, "diff", "-U0").splitlines()
    was, now = ([wrong_things(t, v) for t, v in zip(truth, side, strict=True)] for side in (before, after))
    added, removed = ([row for row in patch if row[0] == sign and row[:3] != sign * 3] for sign in "+-")
    return {
        "case": case.name,
        "closed": round(1 - sum(now[:-1]) / sum(was[:-1]), 3),
        "unseen": round(1 - now[-1] / max(was[-1], 1), 3),
        "exact": all(wrong_pixels(t.png, v.png) < 0.001 for t, v in zip(truth[:-1], after, strict=False)),
        "lines": max(len(added), len(removed)),
        "important": sum("!important" in row for row in added) - sum("!important" in row for row in removed),
        "claimed": result.get("match_score"),
        "seconds": round(seconds, 1),
        "looks": round(seconds / statistics.median(v.seconds for v in truth + before + after), 1),
        **({"error": result["error"][:200]} if result.get("error") else {}),
    }


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--server", default="trueup mcp", help="a command, or 'oracle' or 'nothing'")
    parser.add_argument("--design", choices=cases.DESIGNS, default="html")
    parser.add_argument("--suite", type=Path, default=HERE / "drift.yaml")
    parser.add_argument("--seeds", type=int, nargs="+", default=[1])
    parser.add_argument("--faults", type=int, default=cases.FAULTS, help="how many declarations to spoil")
    parser.add_argument("--reword", action="store_true", help="the app shows other words than its design")
    parser.add_argument("--only", default="", help="sites whose name contains this")
    parser.add_argument("--lay-out", type=Path, metavar="DIR", help="only write the apps there")
    args = parser.parse_args()
    sites = [site for site in yaml.safe_load(args.suite.read_text()) if args.only in site["name"]]
    sites = [site for site in sites if not (args.reword and site.get("vite"))]
    rows = []
    with chromium() as browser:
        for site, seed in ((site, seed) for site in sites for seed in args.seeds):
            if args.lay_out:
                case = cases.build(browser, site, seed, args.faults)
                prepare(case, site, args, args.lay_out / case.name)
            else:
                rows.append(measure(browser, site, seed, args))
                print(json.dumps(rows[-1]), flush=True)
    if rows:
        summary = {key: statistics.mean(row[key] for row in rows) for key in ("closed", "unseen", "exact", "lines")}
        summary["worst"] = min(row["closed"] for row in rows)
        summary["important"] = sum(max(row["important"], 0) for row in rows)
        summary |= {key: statistics.median(row[key] for row in rows) for key in ("seconds", "looks")}
        print(json.dumps({"cases": len(rows), **{key: round(value, 3) for key, value in summary.items()}}))


if __name__ == "__main__":
    main()
