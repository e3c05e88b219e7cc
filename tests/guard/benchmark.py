"""How well the guard tells logic from looks, on seeded edits to the components of published npm packages.

    python tests/guard/benchmark.py [--set tuned|unseen|styling] [--seed N] [--edits N] [--show]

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
from collections import Counter, defaultdict
from pathlib import Path
from random import Random

from components import STYLED
from seeded_edits import STYLING, edit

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
    "styling": ["decap-cms-ui-default@3.9.2", "ra-ui-materialui@5.15.7", "shadcn-admin-kit@1.0.7"],
}
COMPONENT = re.compile(r"\.(jsx|tsx|vue|svelte|astro|html|ejs|hbs|twig)$")
SCRIPT = re.compile(r"^package/src/(?!.*(\.spec\.|\.stories\.|__tests__)).*\.(js|jsx|tsx)$")


def components(package, cache, pattern):
    """The package's distinct components, by path."""
    folder = cache / re.sub(r"\W", "-", package)
    if not list(folder.glob("*.tgz")):
        folder.mkdir(parents=True, exist_ok=True)
        npm = shutil.which("npm") or sys.exit("The templates come from npm, which is not on PATH. Install Node.js.")
        subprocess.run([npm, "pack", "--silent", package], cwd=folder, check=True, stdout=subprocess.DEVNULL)
    found = {}
    with tarfile.open(next(folder.glob("*.tgz"))) as archive:
        for member in archive:
            if member.isfile() and pattern.search(name := member.name.removesuffix(".template")):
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


def styling_trials(packages, count, random):
    """Families take turns. No package has a `className` callback, so our own components are among the files."""
    files = [(package, *file) for package, own in packages.items() for file in own]
    fitting = {
        (family, label): [file for file in files if edit(*file[1:], label, random, family)]
        for family in STYLING
        for label in ("logic", "looks")
    }
    for index in range(count):
        label, family = ("logic", "looks")[index % 2], STYLING[index // 2 % len(STYLING)]
        package, name, before = random.choice(fitting[family, label])
        yield label, package, name, before, *edit(name, before, label, random, family)


def judged(name, before, after):
    return trueup_gate(Change(path=name, before=before.encode(), after=after.encode()), Config())


def changed_lines(before, after):
    """The numbers of the old lines that a change touches or borders on."""
    hunks = difflib.SequenceMatcher(None, before.splitlines(), after.splitlines(), autojunk=False).get_opcodes()
    return {line for kind, start, end, *_ in hunks if kind != "equal" for line in range(start - 1, end + 1)}


def joined(before, *versions):
    """With the changes of each version, which must be to different lines."""
    lines, hunks = before.splitlines(keepends=True), []
    for version in (version.splitlines(keepends=True) for version in versions):
        found = difflib.SequenceMatcher(None, lines, version, autojunk=False).get_opcodes()
        hunks += [(start, end, version[a:b]) for kind, start, end, a, b in found if kind != "equal"]
    for start, end, new in sorted(hunks, reverse=True):
        lines[start:end] = new
    return "".join(lines)


def mixed(made, show):
    """How often an edit to looks stays, when a logic edit to other lines of the same file is reverted."""
    kept = []
    for (name, before), edits in made.items():
        for looks, logic in zip(edits["looks"], edits["logic"], strict=False):
            if not changed_lines(before, looks) & changed_lines(before, logic):
                verdict = judged(name, before, after := joined(before, looks, logic))
                keep = verdict.keep.decode() if verdict and verdict.keep else before
                kept.append(changed_lines(before, looks) <= changed_lines(before, keep))
                if show and not kept[-1]:
                    print(f"mixed: {name}", *difference(before, after), sep="\n  ")
    return f"Beside a logic edit, {sum(kept)} of {len(kept)} edits to looks stay."


def difference(before, after):
    lines = difflib.unified_diff(before.splitlines(), after.splitlines(), n=0, lineterm="")
    return [line[:200] for line in list(lines)[2:16]]


def main():
    parser = argparse.ArgumentParser(description=__doc__.splitlines()[0])
    parser.add_argument("--set", choices=SETS, default="tuned")
    parser.add_argument("--seed", type=int, default=1)
    parser.add_argument("--edits", type=int, default=1000)
    parser.add_argument("--cache", type=Path, default=Path(tempfile.gettempdir()) / "trueup-guard-templates")
    parser.add_argument("--show", action="store_true", help="print each edit that is misjudged")
    options = parser.parse_args()
    pattern, make = (SCRIPT, styling_trials) if options.set == "styling" else (COMPONENT, trials)
    packages = {package: components(package, options.cache, pattern) for package in SETS[options.set]}
    if options.set == "styling":
        packages["our own"] = sorted(STYLED.items())
    actions, misses, times, distinct = Counter(), Counter(), [], set()
    made = defaultdict(lambda: {"logic": [], "looks": []})
    for label, package, name, before, kind, after in make(packages, options.edits, Random(options.seed)):
        start = time.perf_counter()
        verdict = judged(name, before, after)
        times.append(time.perf_counter() - start)
        distinct.add((name, after))
        made[name, before][label].append(after)
        action = "pass" if not verdict else "unread" if "unguarded" in verdict.reason else verdict.action
        actions[label, action] += 1
        if (label == "logic") == (verdict is None):
            misses[label, kind] += 1
            if options.show:
                print(f"{label}: {kind}: {package} {name}: {verdict}", *difference(before, after), sep="\n  ")
    files = Counter(Path(name).suffix for package in packages.values() for name, _ in package)
    print(f"{files.total()} files: {dict(files.most_common())}. {len(distinct)} distinct edits.")
    for label in ("logic", "looks"):
        print(label, {action: actions[label, action] for action in ("pass", "escalate", "unread", "deny")})
    print(mixed(made, options.show))
    for (label, kind), count in misses.most_common():
        print(f"misjudged: {count} of {label}, {kind}")
    print(
        f"A verdict takes {statistics.median(times) * 1000:.1f} ms at the median, {max(times) * 1000:.0f} ms at most."
    )
    return int(actions["logic", "pass"] > 0 or actions["looks", "pass"] < 0.95 * (options.edits // 2))


if __name__ == "__main__":
    sys.exit(main())
