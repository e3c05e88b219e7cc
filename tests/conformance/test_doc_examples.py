"""The plugins and configs that the manual shows load as they stand."""

import re
import sys
from importlib.metadata import EntryPoint, entry_points
from types import ModuleType

import pytest
import yaml

from support import ROOT
from trueup._config.reader import ConfigFile
from trueup._plugins.registry import Plugins

OTHER_FORMATS = {"states", "jobs", "accepted"}
"""Keys that tell a flow, a workflow or known findings from a config."""


def examples(language):
    return [
        pytest.param(text, id=f"{page.stem}-{number}")
        for page in sorted([ROOT / "README.md", *ROOT.glob("docs/**/*.md")])
        for number, text in enumerate(re.findall(rf"```{language}\n(.*?)```", page.read_text(), re.DOTALL))
        if language != "yaml" or OTHER_FORMATS.isdisjoint(yaml.safe_load(text) or ())
    ]


@pytest.mark.parametrize("source", examples("python"))
def test_python_runs_and_its_hooks_are_accepted(source, monkeypatch, tmp_path):
    module = ModuleType("shown")
    module.__file__ = str(tmp_path / "shown.py")
    monkeypatch.setitem(sys.modules, "shown", module)
    exec(source, vars(module))
    *_, shown = Plugins([*entry_points(group="trueup"), EntryPoint("zz_shown", "shown", "trueup")]).found
    assert (shown.name, shown.error, len(shown.hooks)) == ("zz_shown", None, source.count("@hookimpl"))


@pytest.mark.parametrize("text", examples("yaml"))
def test_a_config_is_read_with_no_warning(text, tmp_path):
    if "matrix:" in text and "\ndevices:" not in text:
        text += "devices: {phone: {name: iPhone 13}}"  # the page defines it further up
    (tmp_path / "trueup.yaml").write_text(text)
    ConfigFile(tmp_path / "trueup.yaml").read(pytest.fail, Plugins().sections)
