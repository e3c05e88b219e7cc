import pytest

from check import library
from support import commit_all, write_files
from trueup import Call
from trueup._plugins.registry import Plugins


@pytest.fixture
def site(tmp_path):
    """With no config."""
    write_files(folder := tmp_path.resolve() / "library", library.FILES)
    commit_all(folder)
    return folder


@pytest.fixture
def ui_check(_shared_driver):
    async def call(project, **arguments):
        plugins = Plugins()
        return await plugins.tool("ui_check")(Call(plugins, lambda _: None), {"project_dir": str(project)} | arguments)

    return call
