"""The core and the plugins of its tools are tested with the toy plugin in place of all others, with no browser."""

import json
import os
import shlex
import signal
import subprocess
import sys
import tempfile
from importlib.metadata import entry_points
from pathlib import Path

import pytest

from support import TRUEUP, commit_all, write_files

TOY = Path(__file__).parent / "toy_site"
NO_BROWSER = {"cli", "paths", "runs", "implement", "review", "init", "devices"}
OTHERS = [point.name for point in entry_points(group="trueup") if point.name not in NO_BROWSER]
FILES = {
    "style.css": "a: 0\n\n\n\nb: 0\n\n\n\nnote: mine\n",
    "design.txt": "a: 1\nb: 2\n",
    "api/orders.js": "orders\n",
    "main.js": "main\n",
    ".gitignore": ".env\nnode_modules/\n",
}
CONFIG = {
    "platform": "toy",
    "allow": ["**/*.css", "assets/**"],
    "unguarded": ["assets/**"],
    "deny": ["api/**"],
    "ambiguous": ["main.js"],
    "serve": {"cmd": "echo ready; exec sleep 600"},
    "targets": [{"name": "home", "design_ref": "design.txt"}],
}


@pytest.fixture
def add_site(monkeypatch):
    """Make a folder of distributions visible, here and in child processes."""

    def add(folder):
        monkeypatch.syspath_prepend(folder)
        monkeypatch.setenv("PYTHONPATH", str(folder), prepend=os.pathsep)

    return add


@pytest.fixture(scope="session")
def forked():
    """The path of `trueup-forked`, a command that does what `trueup` does, and starts sooner."""
    with tempfile.TemporaryDirectory() as folder:  # the path of a socket has to be short
        script, address = str(Path(__file__).with_name("fork_server.py")), f"{folder}/socket"
        client = shlex.join([sys.executable, "-I", "-S", script, "run", address])
        (command := Path(folder, "trueup-forked")).write_text(f'#!/bin/sh\nexec {client} "$@"\n')
        command.chmod(0o755)
        serving = [sys.executable, script, "serve", address]
        with subprocess.Popen(serving, stdout=subprocess.PIPE, start_new_session=True) as server:
            assert server.stdout.readline() == b"ready\n"
            yield command
            os.killpg(server.pid, signal.SIGTERM)


@pytest.fixture(autouse=True)
def _toy_alone(_own_settings, monkeypatch, add_site, forked):
    monkeypatch.setenv("PATH", str(forked.parent), prepend=os.pathsep)
    monkeypatch.setenv("TRUEUP_DISABLE_PLUGINS", ",".join(OTHERS))
    add_site(TOY)


@pytest.fixture
def install(tmp_path, add_site):
    """`install(name, source)`: one more plugin, found through its entry point."""

    def install(name, source):
        site = tmp_path / f"site-of-{name}"
        module = f"plugin_{name}_{abs(hash(site))}"
        files = {
            f"{module}.py": f"from trueup import *\n{source}",
            f"{name}-1.0.dist-info/METADATA": f"Metadata-Version: 2.1\nName: {name}\nVersion: 1.0\n",
            f"{name}-1.0.dist-info/entry_points.txt": f"[trueup]\n{name} = {module}\n",
        }
        write_files(site, files)
        add_site(site)

    return install


@pytest.fixture
def make_app(tmp_path):
    """`make_app(files, inside, **config)`: a toy app that is two findings from its design, in a new repository."""

    def make(files=None, inside=".", *, commit=True, **config):
        repository = tmp_path.resolve() / "my répo"
        write_files(repository / inside, FILES | {"trueup.yaml": json.dumps(CONFIG | config)} | (files or {}))
        if commit:
            commit_all(repository)
        return repository / inside

    return make


@pytest.fixture
def app(make_app):
    return make_app()


@pytest.fixture
def script(ui_implement):
    """`await script(project, commands)`: a run whose worker is a shell script. One round, unless told otherwise."""

    async def run(project, commands, **arguments):
        return await ui_implement(project, **{"task": commands, "worker": "script", "max_iters": 1} | arguments)

    return run


@pytest.fixture
def snapshot():
    """`snapshot(folder)`: every file and link with its mode and content, those of git too, but for our output."""

    def take(folder):
        entries = (path for path in folder.rglob("*") if ".trueup" not in path.relative_to(folder).parts)
        return {
            entry.relative_to(folder).as_posix(): (
                entry.lstat().st_mode,
                entry.readlink() if entry.is_symlink() else entry.read_bytes(),
            )
            for entry in entries
            if entry.is_symlink() or entry.is_file()
        }

    return take


def _runner(program):
    def run(*arguments, **options):
        return subprocess.run([program, *map(str, arguments)], capture_output=True, text=True, timeout=120, **options)

    return run


@pytest.fixture
def trueup(forked):
    """`trueup(*arguments)`: the command, run to its end in a fork."""
    return _runner(forked)


@pytest.fixture
def installed():
    """`installed(*arguments)`: the same with the installed command, for tests of the process itself."""
    return _runner(TRUEUP)
