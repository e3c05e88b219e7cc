import os
import shutil

import pytest
from attrs import asdict, evolve

from support import commit_all, write_files
from trueup import Brief, Config, Run, Target
from trueup._config.model import ConfigWithSections
from trueup_agents._plugin import trueup_workers
from trueup_agents._settings import Agent


@pytest.fixture
def run(tmp_path, notes):
    """A run on the app in a sub-folder of a repository, with no server."""
    top, root = tmp_path.resolve() / "user's repo", tmp_path.resolve() / "private copy"
    write_files(top, {"app/style.css": "a { top: 0 }\n", "app/design.html": "<p>", "api/tax.py": "TAX = 1\n"})
    commit_all(top)
    shutil.copytree(top, root)
    return Run(
        project=top / "app",
        folder=root / "app",
        root=root,
        evidence=top / "app/.trueup",
        config=Config(allow=("**/*.css",)),
        targets=(Target(name="home"),),
        designs={},
        progress=lambda _: None,
        warn=notes.append,
    )


@pytest.fixture
def turn(run):
    """`await turn(worker, cmd=, timeout=, model=, **brief)`: one turn of that worker on `run`."""

    async def take(worker="command", *, cmd="", timeout=60, model=None, run=run, **brief):  # noqa: ASYNC109
        own = asdict(evolve(run.config, model=model), recurse=False)
        config = ConfigWithSections(**own, sections={Agent: Agent(cmd=cmd, acp_cmd=cmd, timeout=timeout)})
        brief = {"task": "Make it blue.", "findings": ()} | brief
        work = next(other.work for other in trueup_workers() if other.name == worker)
        await work(Brief(run=evolve(run, config=config), app=None, may_edit=lambda _: True, **brief))

    return take


@pytest.fixture
def stand_in(tmp_path, monkeypatch):
    """`stand_in(name, script)`: puts a shell script first on PATH."""
    (folder := tmp_path / "bin").mkdir()
    monkeypatch.setenv("PATH", f"{folder}:{os.environ['PATH']}")

    def install(name, script):
        (folder / name).write_text(f"#!/bin/sh\n{script}\n")
        (folder / name).chmod(0o755)

    return install
