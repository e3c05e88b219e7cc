"""How much of a page's drift from its design does `ui_implement` undo? docs/solver.md says what the figures mean."""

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


def prepare(case: Path, site: dict[str, Any], design: str, app: Path) -> None:
    """Lay the drifted app out as a user's repository, with one kind of design in it."""
    cases.copy_app(case / "drifted", app)
    (app / "design").mkdir()
    suffix = cases.DESIGNS[design]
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


def measure(browser: Browser, site: dict[str, Any], seed: int, design: str, server: str) -> dict[str, Any]:
    def views(app: Path) -> list[View]:
        with serving(app, cases.serve_command(site)) as origin:
            return [view(browser, origin + site["route"], size) for size in [*GIVEN.values(), UNSEEN]]

    case = cases.build(browser, site, seed)
    with tempfile.TemporaryDirectory() as scratch:
        app = Path(scratch) / "app"
        prepare(case, site, design, app)
        truth, before = views(case / "truth"), views(app)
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
    parser.add_argument("--only", default="", help="sites whose name contains this")
    parser.add_argument("--lay-out", type=Path, metavar="DIR", help="only write the apps there")
    args = parser.parse_args()
    sites = [site for site in yaml.safe_load(args.suite.read_text()) if args.only in site["name"]]
    rows = []
    with chromium() as browser:
        for site, seed in ((site, seed) for site in sites for seed in args.seeds):
            if args.lay_out:
                case = cases.build(browser, site, seed)
                prepare(case, site, args.design, args.lay_out / case.name)
            else:
                rows.append(measure(browser, site, seed, args.design, args.server))
                print(json.dumps(rows[-1]), flush=True)
    if rows:
        summary = {key: statistics.mean(row[key] for row in rows) for key in ("closed", "unseen", "exact", "lines")}
        summary["worst"] = min(row["closed"] for row in rows)
        summary["important"] = sum(max(row["important"], 0) for row in rows)
        summary |= {key: statistics.median(row[key] for row in rows) for key in ("seconds", "looks")}
        print(json.dumps({"cases": len(rows), **{key: round(value, 3) for key, value in summary.items()}}))


if __name__ == "__main__":
    main()
