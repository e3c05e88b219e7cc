"""How well the guard tells logic from looks, on seeded edits to the components of published npm packages.

    python tests/guard/benchmark.py [--set tuned|unseen] [--seed N] [--edits N] [--show]

It needs npm, and exits with 1 unless every logic edit is stopped and 95% of the others pass.
"""

import argparse
import difflib
import re
import shutil
import statistics
import subprocess
import sys
import tarfile
import tempfile
import time
from collections import Counter
from pathlib import Path
from random import Random

from seeded_edits import edit

from trueup import Change, Config
from trueup_guard._plugin import trueup_gate

SETS = {
    "tuned": [
        "@astrojs/starlight@0.43.1",
        "@schematics/angular@21.2.33",
        "create-next-app@16.4.3",
        "create-vite@9.4.1",
        "create-vue@3.22.3",
        "express-generator@4.16.1",
        "startbootstrap-sb-admin@7.0.7",
    ],
    "unseen": [
        "@sveltejs/site-kit@5.2.2",
        "accessible-astro-components@5.8.0",
        "create-docusaurus@3.10.2",
        "create-rsbuild@2.2.9",
        "create-t3-app@7.40.0",
        "startbootstrap-agency@7.0.12",
        "vitepress@1.6.4",
    ],
}
COMPONENT = re.compile(r"\.(jsx|tsx|vue|svelte|astro|html|ejs|hbs|twig)$")


def components(package, cache):
    """The package's distinct components, by path."""
    folder = cache / re.sub(r"\W", "-", package)
    if not list(folder.glob("*.tgz")):
        folder.mkdir(parents=True, exist_ok=True)
        npm = shutil.which("npm") or sys.exit("The templates come from npm, which is not on PATH. Install Node.js.")
        subprocess.run([npm, "pack", "--silent", package], cwd=folder, check=True, stdout=subprocess.DEVNULL)
    found = {}
    with tarfile.open(next(folder.glob("*.tgz"))) as archive:
        for member in archive:
            if member.isfile() and COMPONENT.search(name := member.name.removesuffix(".template")):
                found.setdefault(archive.extractfile(member).read().decode().replace("\r\n", "\n"), name)
    return sorted((name, text) for text, name in found.items())


def trials(packages, count, random):
    """Packages take turns, so that the largest does not decide the figures."""
    for index in range(count):
        label, package = ("logic", "looks")[index % 2], list(packages)[index // 2 % len(packages)]
        made = None
        while not made:
            name, before = random.choice(packages[package])
            made = edit(name, before, label, random)
        yield label, package, name, before, *made


def main():
    parser = argparse.ArgumentParser(description=__doc__.splitlines()[0])
    parser.add_argument("--set", choices=SETS, default="tuned")
    parser.add_argument("--seed", type=int, default=1)
    parser.add_argument("--edits", type=int, default=1000)
    parser.add_argument("--cache", type=Path, default=Path(tempfile.gettempdir()) / "trueup-guard-templates")
    parser.add_argument("--show", action="store_true", help="print each edit that is misjudged")
    options = parser.parse_args()
    packages = {package: components(package, options.cache) for package in SETS[options.set]}
    actions, misses, times, distinct = Counter(), Counter(), [], set()
    for label, package, name, before, kind, after in trials(packages, options.edits, Random(options.seed)):
        start = time.perf_counter()
        verdict = trueup_gate(Change(path=name, before=before.encode(), after=after.encode()), Config())
        times.append(time.perf_counter() - start)
        distinct.add((name, after))
        action = "pass" if not verdict else "unread" if "unguarded" in verdict.reason else verdict.action
        actions[label, action] += 1
        if (label == "logic") == (verdict is None):
            misses[label, kind] += 1
            if options.show:
                lines = difflib.unified_diff(before.splitlines(), after.splitlines(), n=0, lineterm="")
                print(f"{label}: {kind}: {package} {name}: {verdict}", *(x[:200] for x in list(lines)[2:9]), sep="\n  ")
    files = Counter(Path(name).suffix for each in packages.values() for name, _ in each)
    print(f"{files.total()} files: {dict(files.most_common())}. {len(distinct)} distinct edits.")
    for label in ("logic", "looks"):
        print(label, {action: actions[label, action] for action in ("pass", "escalate", "unread", "deny")})
    for (label, kind), count in misses.most_common():
        print(f"misjudged: {count} of {label}, {kind}")
    print(
        f"A verdict takes {statistics.median(times) * 1000:.1f} ms at the median, {max(times) * 1000:.0f} ms at most."
    )
    return int(actions["logic", "pass"] > 0 or actions["looks", "pass"] < 0.95 * (options.edits // 2))


if __name__ == "__main__":
    sys.exit(main())
