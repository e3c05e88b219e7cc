"""How well the guard tells logic from looks, on real commits of public projects.

    python tests/guard/real_commits.py FOLDER [--set tuned|unseen]

FOLDER has a clone of each repository in real_commits.txt, as OWNER+NAME. A commit passes if each of its files does.
It exits with 1 unless every change of logic is stopped and 90% of the restyles pass.
"""

import argparse
import io
import re
import subprocess
import sys
import tempfile
from collections import Counter
from pathlib import Path

from trueup import Change, Config, Run
from trueup._gates.gate import decide
from trueup._plugins.registry import Plugins

LIST = Path(__file__).with_suffix(".txt")
SOURCE = re.compile(r"\.([cm]?[jt]sx?|vue|svelte|astro|html|py|rb|php|erb|twig|s?css|sass|less|styl)$")


def git(clone, *arguments, stdin=None):
    return subprocess.run(["git", "-C", clone, *arguments], input=stdin, capture_output=True, check=True).stdout


def check_out(clone, commit, folder):
    """Only its source files, and none that a partial clone lacks."""
    entries = (entry.split(maxsplit=3) for entry in git(clone, "ls-tree", "-rz", commit).decode().split("\0")[:-1])
    blobs = [(blob, path) for mode, _, blob, path in entries if mode.startswith("100") and SOURCE.search(path)]
    stream = io.BytesIO(git(clone, "cat-file", "--batch", stdin="".join(f"{blob}\n" for blob, _ in blobs).encode()))
    for _, path in blobs:
        if (size := stream.readline().split()[-1]) != b"missing":
            (folder / path).parent.mkdir(parents=True, exist_ok=True)
            (folder / path).write_bytes(stream.read(int(size) + 1)[:-1])
    git(folder, "init", "--quiet")
    return folder


def objections(hooks, clone, commit):
    """The reasons against a commit. The guard sees the whole project, as it does in a run."""
    paths = git(clone, "diff", "--name-only", "--no-renames", "-z", f"{commit}^", commit).decode().split("\0")[:-1]
    with tempfile.TemporaryDirectory() as scratch:
        old, new = check_out(clone, f"{commit}^", Path(scratch, "old")), check_out(clone, commit, Path(scratch, "new"))
        config, unused = Config(allow=("**",)), {"targets": (), "designs": {}, "progress": print, "warn": print}
        run = Run(project=old, folder=new, root=new, evidence=Path(scratch), config=config, **unused)
        for path in paths:
            before, after = (file.read_bytes() if file.is_file() else None for file in (old / path, new / path))
            verdict = decide(hooks, Change(path=path, before=before, after=after), config, run)
            if verdict.action != "allow":
                yield f"{path}: {verdict.reason}"


def main():
    parser = argparse.ArgumentParser(description=__doc__.splitlines()[0])
    parser.add_argument("folder", type=Path)
    parser.add_argument("--set", choices=["tuned", "unseen"], default="tuned")
    options = parser.parse_args()
    rows = [line.split() for line in LIST.read_text().splitlines() if line.startswith(options.set)]
    hooks, total, right = Plugins().hooks, Counter(), Counter()
    for _, label, stack, repository, commit in rows:
        if not (clone := options.folder / repository.replace("/", "+")).is_dir():
            sys.exit(f"There is no {clone}. Clone https://github.com/{repository} there.")
        reason = next(objections(hooks, clone, commit), None)
        total[label] += 1
        if (label == "logic") == bool(reason):
            right[label] += 1
        else:
            print(f"misjudged: {label}, {stack}, {repository} {commit}: {reason or 'it passes'}")
    print(f"Logic stopped: {right['logic']} of {total['logic']}. Looks passed: {right['looks']} of {total['looks']}.")
    return int(right["logic"] < total["logic"] or right["looks"] < 0.9 * total["looks"])


if __name__ == "__main__":
    sys.exit(main())
