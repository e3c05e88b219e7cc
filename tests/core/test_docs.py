"""The manual pages list what the code has: no more, and no less."""

import json
import re
import runpy
import tomllib
from importlib.metadata import entry_points

import attrs
import pytest
import yaml

import trueup as package
from manual import example, listed, names, page, table
from support import ROOT, SECTIONS
from trueup import Call, Config, Device, Finding, Login, Matrix, Serve, Step, Target
from trueup._config.reader import ConfigFile
from trueup._plugins.registry import Plugins
from trueup._util.environment import _SHARED_WITH_AGY_UI
from trueup_agents._settings import Agent
from trueup_implement._result import Result


@pytest.mark.parametrize(
    ("heading", "kind"),
    [
        ("Top level", Config),
        ("Serve", Serve),
        ("Agent", Agent),
        ("Devices", Device),
        ("Targets", Target),
        ("Steps", Step),
        ("Matrix", Matrix),
        ("Login", Login),
    ],
)
def test_config_keys_and_defaults(heading, kind):
    def shown(default):
        if isinstance(default, tuple):
            return list(default) or None
        return default if isinstance(default, str | int) and default not in ("", attrs.NOTHING) else None

    rows = table("config", heading)
    documented = {key: yaml.safe_load(row[1].strip("`")) for row in rows for key in names(row[0])}
    added = dict.fromkeys(["check", "agent", "flows", "timezone"] if kind is Config else [])
    assert documented == {field.name: shown(field.default) for field in attrs.fields(kind)} | added


def test_the_example_config_is_sound(tmp_path):
    (tmp_path / "trueup.yaml").write_text(example("config", "yaml"))
    config = ConfigFile(tmp_path / "trueup.yaml").read(pytest.fail, SECTIONS)
    assert [target.name for target in config.targets] == ["home", "menu"]


def test_environment_variables():
    sources = [file for pattern in ("*/src/**/*.py", "plugins/*/src/**/*.py") for file in ROOT.glob(pattern)]
    read = {name for file in sources for name in re.findall(r'\b(?:setting|switch)\("([A-Z_]+)"\)', file.read_text())}
    assert listed("config", "Environment variables") == sorted(f"TRUEUP_{name}" for name in read)
    twins = {name for row in table("config", "Environment variables") for name in names(row[1])}
    assert twins == {f"AGY_UI_{name}" for name in _SHARED_WITH_AGY_UI}


@pytest.fixture
def _all_plugins(monkeypatch):
    """trueup's own, without the toy adapter."""
    monkeypatch.setenv("TRUEUP_DISABLE_PLUGINS", "toy")


@pytest.mark.usefixtures("_all_plugins")
def test_the_reference_is_current():
    pages = runpy.run_path(ROOT / "tests/core/write_reference.py")["pages"]()
    written = {file: file.read_text() for file in ROOT.glob("docs/reference/*")}
    assert written == pages, "Run: python tests/core/write_reference.py"


@pytest.mark.usefixtures("_all_plugins")
def test_the_reference_has_the_commands_and_options_of_the_help(trueup):
    sections = dict(re.findall(r"(?ms)^## trueup ([\w-]+)$(.*?)(?=^## |\Z)", page("reference/commands")))
    assert list(sections) == re.findall(r"(?m)^    (\w[\w-]*)", trueup("--help").stdout)
    for command in ("implement", "review"):
        options = re.findall(r"(?m)^  (--[\w-]+)", trueup(command, "--help").stdout)
        assert sorted(re.findall(r"(?m)^- `(--[\w-]+)", sections[command])) == sorted(options)


@pytest.mark.anyio
async def test_the_keys_of_a_review(app, ui_review):
    assert listed("review", "Result") == sorted(await ui_review(app))


def test_result_keys():
    assert listed("tools", "Result") == sorted(Result().reply())
    assert listed("tools", "Findings") == sorted(name.rstrip("_") for name in attrs.fields_dict(Finding))


def test_public_names_and_bundled_plugins():
    assert listed("plugins", "What a plugin may import") == sorted(package.__all__)
    bundled = tomllib.loads((ROOT / "pyproject.toml").read_text())["project"]["entry-points"]["trueup"]
    assert listed("architecture", "The members") == sorted(bundled)


@pytest.mark.anyio
async def test_the_example_plugin_works(install, app, script):
    install("no_important", example("plugins", "python"))
    result = await script(app, "echo 'a: 1 !important' >> style.css; echo fine > new.css")
    assert (result["files_changed"], result["warnings"]) == (["new.css"], ["Reverted style.css: it adds !important."])
    (app / "new.css").write_text("!important !important")
    plugins = Plugins(entry_points(group="trueup", name="no_important"))
    assert await plugins.tool("count_important")(Call(plugins, print), {"file": str(app / "new.css")}) == {"count": 2}


def test_the_notices_name_each_bundled_package():
    bundled = [
        name.rpartition("@")[0]
        for file in ROOT.glob("plugins/*/src/*/npm.json")
        for name in json.loads(file.read_text())
    ]
    assert sorted(re.findall(r"(?m)^\| `([^`]+)`", (ROOT / "THIRD-PARTY.md").read_text())) == sorted(bundled)


def test_links_lead_to_a_file_and_a_heading():
    def anchors(file):
        headings = re.findall(r"(?m)^#+ (.*)", file.read_text())
        return {re.sub(r"[^\w -]", "", heading).lower().replace(" ", "-") for heading in headings}

    pages, link = [*ROOT.glob("*.md"), *ROOT.glob("docs/**/*.md")], re.compile(r"\]\(([\w./-]*)#?([\w-]*)\)")
    links = [(file, *found) for file in pages for found in link.findall(file.read_text())]
    for file, path, anchor in links:
        target = file.parent / path if path else file
        assert target.exists(), f"{file.name}: {path}"
        assert not anchor or anchor in anchors(target), f"{file.name}: {path}#{anchor}"
    assert {str(file.relative_to(ROOT)) for file in ROOT.glob("docs/**/*.md")} <= {path for _, path, _ in links}
