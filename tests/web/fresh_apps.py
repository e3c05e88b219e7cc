"""Makes apps with their own generators, and checks that each is reviewed and left as it was.

    python tests/web/fresh_apps.py FOLDER [NAME...]

It needs the network and a recent Node, so pytest does not collect it. An app that is already in FOLDER is used again.
"""

import hashlib
import json
import os
import shutil
import subprocess
import sys
import time
from pathlib import Path

GENERATORS = {
    "vite-react": "create-vite@latest {} --template react-ts --no-interactive",
    "vite-vue": "create-vite@latest {} --template vue-ts --no-interactive",
    "next": "create-next-app@latest {} --yes --use-npm --disable-git --skip-install",
    "sveltekit": "sv@latest create {} --template minimal --types ts --no-add-ons --no-install",
    "astro": "create-astro@latest {} --template basics --no-install --no-git --yes",
    "nuxt": "create-nuxt@latest {} --template minimal --packageManager npm --no-gitInit --no-install --no-modules",
    "angular": "@angular/cli@latest new {} --defaults --skip-git --skip-install",
    "cra": "create-react-app@latest {}",
    "expo": "create-expo-app@latest {} --template default --no-install",
}
WRITTEN = Path(__file__).with_name("apps")
"""Apps that have no generator in a package registry."""


def make(app):
    quiet = {"stdin": subprocess.DEVNULL, "stdout": subprocess.DEVNULL, "env": os.environ | {"CI": "1"}}
    if app.name in GENERATORS:
        subprocess.run(["npx", "--yes", *GENERATORS[app.name].format(app.name).split()], cwd=app.parent, **quiet)
    elif (WRITTEN / app.name).is_dir():
        shutil.copytree(WRITTEN / app.name, app)
    if (app / "requirements.txt").is_file():
        subprocess.run([sys.executable, "-m", "venv", app / ".cache/venv"], **quiet)
        subprocess.run([app / ".cache/venv/bin/pip", "install", "-r", app / "requirements.txt"], **quiet)
    if (app / "package.json").is_file():
        subprocess.run(["npm", "install", "--no-audit", "--no-fund"], cwd=app, **quiet)


def contents(app):
    def digest(file):
        return file.readlink() if file.is_symlink() else file.is_dir() or hashlib.sha256(file.read_bytes()).digest()

    return {file: digest(file) for file in app.rglob("*")}


def check(app):
    """What went wrong, or nothing."""
    if not app.exists():
        make(app)
    if not app.exists():
        return "it has no generator, or that failed"
    before, began = contents(app), time.monotonic()
    command = [sys.executable, "-m", "trueup", "review", app, "--json"]
    env = os.environ | {"PATH": f"{app}/.cache/venv/bin:{os.environ['PATH']}", "PYTHONDONTWRITEBYTECODE": "1"}
    result = json.loads(subprocess.run(command, capture_output=True, env=env).stdout)
    if result.get("status") == "error":
        return result["error"]
    print(
        f"{app.name}: {time.monotonic() - began:.0f} s",
        result["critique"],
        *result["warnings"],
        *result["shots"],
        sep="\n  ",
    )
    if changed := {file for file, _ in before.items() ^ contents(app).items()}:
        return f"it was changed: {', '.join(map(str, sorted(changed)[:5]))}"
    return None if result["shots"] else "nothing was captured"


def main(folder, *names):
    (home := Path(folder).resolve()).mkdir(parents=True, exist_ok=True)
    names = names or [*GENERATORS, *sorted(entry.name for entry in WRITTEN.iterdir())]
    faults = [f"{name}: {fault}" for name in names if (fault := check(home / name))]
    return "\n".join(faults) or None


if __name__ == "__main__":
    sys.exit(main(*sys.argv[1:]) if sys.argv[1:] else __doc__)
