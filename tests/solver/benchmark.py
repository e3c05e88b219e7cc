"""Seeds drift in published apps, runs `trueup implement`, and judges the result without trueup's measures.

    python tests/solver/benchmark.py --apps vue tailwind --seeds 1 2

`closed` is the share of wrong places, sizes, colours and shapes that are put right, at the two widths with a design.
`named` is how many of the `findings` of a review before the repair give a line that was seeded.
The diff on stderr is what still differs from the published source.
"""

import argparse
import json
import random
import subprocess
import sys
import tempfile
import time
from pathlib import Path

sys.path.insert(0, str(Path(__file__).parent.parent / "yardsticks"))

from benchmark_apps import APPS, drift, fetch
from client import free_port
from judge import chromium, serving, view, wrong_things

WIDTHS = (1440, 390)


def painted(browser, app, folder):
    with serving(folder, app.command) as url:
        return [view(browser, url + app.route, (width, 900)) for width in WIDTHS]


def wrong(truth, views):
    return sum(map(wrong_things, truth, views))


def run(folder, *command):
    return subprocess.run(command, cwd=folder, check=True, stdout=subprocess.PIPE, text=True).stdout


def trueup(folder, *arguments):
    command = [sys.executable, "-m", "trueup", *arguments]
    return subprocess.run(command, cwd=folder, check=False, stdout=subprocess.PIPE, text=True).stdout


def prepared(browser, name, cache, clones):
    """The app's folder with its design committed, and what it paints."""
    app, folder = APPS[name], cache / name / "app"
    if not (folder / ".git").exists():
        fetch(app, folder, clones)
        config = {
            "allow": ["**/*.{css,scss,vue}", "app/*.js", "src/**"],
            "serve": {"cmd": app.command.replace("{port}", str(free_port())), "ready_timeout": 180},
            "targets": [
                {"name": f"w{width}", "route": app.route, "viewport_width": width, "full_page": True}
                for width in WIDTHS
            ],
        }
        (folder / "trueup.yaml").write_text(json.dumps(config))
        print(run(folder, sys.executable, "-m", "trueup", "approve"), file=sys.stderr)
        # As plain designs, the pages are searched for. As approved ones, their source would be put back.
        approved = json.loads((folder / "design/approved/approved.json").read_text())
        files = {design["target"]: Path(design["file"]).name for design in approved["designs"]}
        for target in config["targets"]:
            target["design_ref"] = f"design/exported/{files[target['name']]}"
        (folder / "design/approved").rename(folder / "design/exported")
        (folder / "trueup.yaml").write_text(json.dumps(config))
        run(folder, "git", "init", "-q")
        run(folder, "git", "add", "-A")
        run(folder, "git", "-c", "user.name=a", "-c", "user.email=a@example.invalid", "commit", "-qm", "As designed")
    run(folder, "git", "checkout", "-q", ".")
    truth = painted(browser, app, folder)
    run(folder, "git", "add", "-u")  # a dev server may write files of its own
    return folder, truth


def named_lines(folder, seeded):
    review = json.loads(trueup(folder, "review", "--no-a11y", "--json"))
    print(review["warnings"], file=sys.stderr)
    findings = review["findings"]
    for finding in findings:
        print("{target} {element}: {property} is {is}, want {want} ({source})".format(**finding), file=sys.stderr)
    return {"findings": len(findings), "named": sum(finding["source"] in seeded for finding in findings)}


def case(browser, name, seed, cache, clones):
    folder, truth = prepared(browser, name, cache, clones)
    faults = drift(APPS[name], folder, random.Random(seed))
    print(*(f"{place}: {change}" for place, change in faults), sep="\n", file=sys.stderr)
    lines = named_lines(folder, {place for place, _ in faults})
    before, began = wrong(truth, painted(browser, APPS[name], folder)), time.monotonic()
    result = json.loads(trueup(folder, "implement", "--json"))
    seconds = round(time.monotonic() - began)
    after = wrong(truth, painted(browser, APPS[name], folder))
    print(run(folder, "git", "diff", "-U0", "--word-diff"), result.get("warnings", result), file=sys.stderr)
    closed = round(1 - after / before, 3) if before else None
    return {"app": name, "seed": seed, "wrong": before, "closed": closed, "seconds": seconds} | lines


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--apps", nargs="+", choices=APPS, default=list(APPS))
    parser.add_argument("--seeds", nargs="+", type=int, default=[1])
    parser.add_argument("--cache", type=Path, default=Path(tempfile.gettempdir(), "trueup-stylesheets"))
    parser.add_argument("--clones", type=Path, help="a folder with clones as OWNER+NAME, in place of GitHub")
    given = parser.parse_args()
    with chromium() as browser:
        for name in given.apps:
            for seed in given.seeds:
                print(json.dumps(case(browser, name, seed, given.cache, given.clones)), flush=True)


if __name__ == "__main__":
    main()
