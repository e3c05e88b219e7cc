import json

import pytest

from trueup import Call
from trueup._cli.main import parser_of
from trueup._plugins.registry import Plugins


@pytest.fixture(autouse=True)
def store(_own_settings, monkeypatch, tmp_path):
    monkeypatch.setenv("TRUEUP_JOURNEY_STORE", str(tmp_path / "store"))
    monkeypatch.chdir(tmp_path)
    return tmp_path / "store"


@pytest.fixture(scope="session")
def plugins():
    return Plugins()


@pytest.fixture
def journey(plugins, capsys):
    """`await journey(*arguments)`: the exit code and the JSON of `trueup journey`, run in this process."""

    async def run(*arguments):
        options = parser_of(plugins).parse_args(["journey", *map(str, arguments)])
        capsys.readouterr()
        code = await options._run(Call(plugins, lambda _: None), options)
        return code, json.loads(capsys.readouterr().out)

    return run


@pytest.fixture
def query(plugins):
    async def ask(tool, project="shop", **arguments):
        return await plugins.tool(tool)(Call(plugins, print), {"project": project, **arguments})

    return ask
