import json
import os
import runpy
from pathlib import Path

import jsonschema
import pytest
import yaml

from support import ROOT, SECTIONS
from trueup import Call
from trueup._config.reader import ConfigFile
from trueup._plugins.registry import Plugins
from trueup_init._schema import config_schema

pytestmark = pytest.mark.anyio
STACK = """
@hookimpl
def trueup_stack(project):
    config = Config(allow=("*.css",), deny=("api/**",), serve=Serve(cmd='play "a: #1"'))
    return Stack(name="a toy", config=config, framework="toy", package_manager="pnpm", routes=("/",))
"""


@pytest.fixture
def project(tmp_path, install):
    install("stack", STACK)
    (folder := tmp_path.resolve() / "my äpp").mkdir()
    return folder


async def ui_init(project, **arguments):
    plugins = Plugins()
    return await plugins.tool("ui_init")(Call(plugins, print), {"project_dir": str(project)} | arguments)


async def test_it_writes_a_config_that_editors_can_check(project):
    result = await ui_init(project)
    file = Path(result["scope_path"])
    assert (result["status"], result["written"], file) == ("ok", True, project / "trueup.yaml")
    assert result["detected"].items() >= {"framework": "toy", "platform": "web", "package_manager": "pnpm"}.items()
    assert (result["allow"], result["deny"], result["design_dir_found"]) == (["*.css"], ["api/**"], False)
    assert "pnpm install" in result["next_steps"][0]
    assert ConfigFile(file).read(pytest.fail).serve.cmd == result["detected"]["serve_cmd"] == 'play "a: #1"'
    schema = project / file.read_text().splitlines()[0].partition("$schema=")[2]
    jsonschema.validate(yaml.safe_load(file.read_text()), json.loads(schema.read_text()))
    schema.unlink()
    assert ((await ui_init(project))["status"], schema.is_file()) == ("exists", True)


@pytest.mark.parametrize("name", ConfigFile.NAMES)
async def test_a_config_is_replaced_only_on_request(project, name):
    (project / name).write_text("allow: [mine.css]")
    result = await ui_init(project)
    assert (result["status"], result["written"], result["allow"]) == ("exists", False, ["mine.css"])
    assert [(entry.name, entry.read_text()) for entry in project.iterdir()] == [(name, "allow: [mine.css]")]
    result = await ui_init(project, overwrite=True)
    assert ConfigFile.of(project).read(pytest.fail).allow == ("*.css",)
    assert bool(result["warnings"]) == (name != "trueup.yaml")


async def test_a_dry_run_writes_nothing(project, monkeypatch):
    monkeypatch.setenv("AGY_UI_DRY_RUN", "1")
    result = await ui_init(project)
    assert (result["status"], result["written"], list(project.iterdir())) == ("ok", False, [])


async def test_an_unknown_app_is_an_error(tmp_path):
    result = await ui_init(tmp_path)
    assert (result["status"], result["written"], list(tmp_path.iterdir())) == ("error", False, [])
    assert "no plugin knows how to start" in result["error"]


def test_the_command_says_what_it_found(project, trueup):
    done = trueup("init", cwd=project)
    assert done.returncode == 0
    assert done.stdout.startswith(f"Wrote    {project}/trueup.yaml\nFound    toy, pnpm\nRoutes   /\n")


def test_the_published_schema_is_current(trueup):
    script = runpy.run_path(ROOT / "tests/core/write_schema.py")
    advice = "Run: python tests/core/write_schema.py"
    assert json.loads(script["DESCRIPTIONS"].read_text()) == script["descriptions"](), advice
    others = set(os.environ["TRUEUP_DISABLE_PLUGINS"].split(",")) - {"agents", "journeys"}
    env = os.environ | {"TRUEUP_DISABLE_PLUGINS": ",".join(others)}
    assert script["SCHEMA"].read_text() == trueup("schema", env=env).stdout, advice


def test_the_schema_passes_the_example():
    jsonschema.Draft7Validator.check_schema(config_schema(SECTIONS))
    jsonschema.validate(yaml.safe_load((ROOT / "examples/trailhead/trueup.yaml").read_text()), config_schema(SECTIONS))


@pytest.mark.parametrize(
    "text",
    ["alow: []", "version: 2", "viewports: [0]", "serve: {ready_timeout: 0}", "targets: [{pre_steps: [{action: a}]}]"],
)
def test_the_schema_refuses_what_the_reader_does(text):
    assert not jsonschema.Draft7Validator(config_schema(SECTIONS)).is_valid(yaml.safe_load(text))


def test_the_doctor_examines_an_app_that_has_no_config(project, trueup):
    done = trueup("doctor", project)
    assert (done.returncode, "Run `pnpm install`" in done.stdout) == (1, True)
    (project / "node_modules").mkdir()
    assert "none, and detected a toy: 0 of 3 targets" in trueup("doctor", project).stdout
