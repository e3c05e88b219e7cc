import pytest

from support import write_files
from trueup import Change, Config, Run
from trueup._gates.gate import decide
from trueup._plugins.registry import Plugins
from trueup_guard._plugin import trueup_gate


@pytest.fixture
def gate():
    """The verdict on a change. Each side is text, bytes or None."""

    def judge(path, before, after, **config):
        before, after = (side.encode() if isinstance(side, str) else side for side in (before, after))
        return trueup_gate(Change(path=path, before=before, after=after), Config(**config))

    return judge


@pytest.fixture
def in_project(tmp_path):
    """The verdict on a change, in a run on a project with those other files."""

    def judge(path, before, after, files, new_files=()):
        write_files(project := tmp_path / "project", files | {path: before or ""})
        write_files(copy := tmp_path / "copy", files | dict(new_files) | {path: after})
        config, nothing = Config(allow=("**",)), {"targets": (), "designs": {}, "progress": print, "warn": print}
        run = Run(project=project, folder=copy, root=copy, evidence=tmp_path, config=config, **nothing)
        change = Change(path=path, before=before and before.encode(), after=after.encode())
        return decide(Plugins().hooks, change, config, run)

    return judge
