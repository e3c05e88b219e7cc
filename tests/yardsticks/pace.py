"""How much faster is `ui_review` than a plain Playwright script?"""

from __future__ import annotations

import argparse
import json
import statistics
import subprocess
import tempfile
import time
from pathlib import Path
from typing import Any

import cases
import yaml
from client import Server, commit_all, free_port
from judge import chromium, serving

SITE = {"npm": "startbootstrap-sb-admin@7.0.7", "root": "dist", "css": []}
PAGES = ["index", "tables", "charts", "login", "register", "password", "layout-static", "layout-sidenav-light"]
SCREENS = {"desktop": (1440, 900), "tablet": (820, 1180), "phone": (390, 844)}
TARGETS = [(page, screen) for page in PAGES for screen in SCREENS]


def lay_out(scratch: Path) -> Path:
    app = scratch / "app"
    cases.download({**SITE, "route": "/index.html"}, app)
    for page in PAGES:
        cases.keep_local(app / f"{page}.html")
    subprocess.run(["npm", "install", "-s", "--prefix", scratch, "axe-core"], check=True)
    port = free_port()
    scope = {
        "allow": ["css/**"],
        "serve": {"cmd": cases.serve_command(SITE).format(port=port), "url": f"http://127.0.0.1:{port}"},
        "devices": {name: {"width": width, "height": height} for name, (width, height) in SCREENS.items()},
        "targets": [
            {"name": f"{page}-{screen}", "route": f"/{page}.html", "device": screen, "full_page": True}
            for page, screen in TARGETS
        ],
    }
    (app / ".agy-ui-scope").write_text(yaml.safe_dump(scope))
    commit_all(app)
    return app


def plain(app: Path) -> set[str]:
    """What a user would write: each target in turn. Returns the rules that axe finds broken."""
    axe = (app.parent / "node_modules/axe-core/axe.min.js").read_text()
    broken: set[str] = set()
    with serving(app, cases.serve_command(SITE)) as origin, chromium() as browser:
        for name, screen in TARGETS:
            width, height = SCREENS[screen]
            with browser.new_context(viewport={"width": width, "height": height}) as context:
                page = context.new_page()
                page.goto(f"{origin}/{name}.html", wait_until="networkidle")
                page.screenshot(path=app.parent / f"{name}-{screen}.png", full_page=True)
                page.add_script_tag(content=axe)
                broken.update(page.evaluate("axe.run().then(r => r.violations.map(v => v.id))"))
    return broken


def ours(app: Path, server: str) -> dict[str, Any]:
    with Server(server, {"TRUEUP_WORKER": "builtin"}) as tool:
        return tool.call("ui_review", {"project_dir": str(app), "a11y": True})


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--server", default="trueup mcp")
    parser.add_argument("--rounds", type=int, default=3)
    args = parser.parse_args()
    ratios = []
    with tempfile.TemporaryDirectory() as scratch:
        app = lay_out(Path(scratch))
        for _ in range(args.rounds):
            start = time.monotonic()
            broken = plain(app)
            middle = time.monotonic()
            result = ours(app, args.server)
            end = time.monotonic()
            if len(result.get("shots", [])) != len(TARGETS):
                raise SystemExit(f"expected {len(TARGETS)} shots: {json.dumps(result)[:200]}")
            ratios.append((middle - start) / (end - middle))
            missed = sorted(rule for rule in broken if rule not in json.dumps(result.get("a11y")))
            print(json.dumps({"plain": round(middle - start, 1), "ours": round(end - middle, 1), "missed": missed}))
    print(json.dumps({"faster": round(statistics.median(ratios), 2), "missed": len(missed)}))


if __name__ == "__main__":
    main()
