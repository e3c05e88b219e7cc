import pytest

from trueup import Config, Target, TrueupError
from trueup._plugins.registry import Plugins
from trueup._util.files import folder_of
from trueup.internal import setting, switch
from trueup_runs._plan.designs import designs_of
from trueup_runs._plan.resolve import config_of, targets_of

STACK = """
@hookimpl
def trueup_stack(project):
    return Stack(name="a toy", config=Config(allow=("*.css",), serve=Serve(cmd="play")))
"""


def routes(targets, asked):
    config = Config(targets=tuple(Target(name=name, route=route) for name, route in targets.items()))
    return {target.name: target.route for target in targets_of(config, asked)}


def test_viewports_are_used_only_without_targets():
    assert [target.viewport_width for target in targets_of(Config(), None)] == [1440, 768, 390]
    assert targets_of(Config(targets=(Target(name="a"),)), None) == (Target(name="a"),)


def test_every_target_gets_a_name_of_its_own():
    config = Config(targets=(Target(name="t1"), Target(), Target(name="a"), Target(name="a")))
    assert len({target.name for target in targets_of(config, None)}) == 4


def test_a_route_picks_its_targets():
    targets = {"home": "", "cart": "/cart/", "full": "/cart?items=9", "help": "/help"}
    assert routes(targets, None) == targets
    assert routes(targets, "cart") == {"cart": "/cart/", "full": "/cart?items=9"}
    assert routes(targets, "/") == {"home": ""}
    assert routes(targets, "/new") == {"home": "/new"}


def test_an_unknown_route_names_the_nearest():
    with pytest.raises(TrueupError, match="Did you mean '/checkout'"):
        routes({"a": "/checkout"}, "/chekout")


def test_a_targets_own_design_wins(tmp_path):
    own, given = tmp_path / "own.html", tmp_path / "my designs" / "é.html"
    given.parent.mkdir()
    own.touch()
    given.touch()
    targets = [Target(name="a", design_ref="./own.html"), Target(name="b")]
    for spelling in (str(given), "my designs/é.html", "my designs\\é.html"):
        assert designs_of(tmp_path, targets, [spelling], {}) == {"a": (own,), "b": (given,)}


@pytest.mark.parametrize(
    ("given", "words"),
    [("hom.html", "Did you mean 'home.html'"), ("~nobody-at-all/x", "relative to"), ("", "relative to")],
)
def test_a_missing_design_is_named(tmp_path, given, words):
    (tmp_path / "home.html").touch()
    with pytest.raises(TrueupError, match=words):
        designs_of(tmp_path, [Target(name="a")], [given], {})


@pytest.mark.parametrize("given", ["/no/such/folder", __file__, "~nobody-at-all", "a\0b"])
def test_the_project_must_be_a_folder(given):
    with pytest.raises(TrueupError, match="is not a folder"):
        folder_of(given)


def test_the_stack_stands_in_for_what_is_missing(tmp_path, install, notes):
    with pytest.raises(TrueupError, match=r"has no trueup\.yaml, and no plugin knows how to start"):
        config_of(tmp_path, Plugins(), notes.append)
    install("stack", STACK)
    assert config_of(tmp_path, Plugins(), notes.append).allow == ("*.css",)
    assert "taken for a toy" in notes[0]
    (tmp_path / "trueup.yaml").write_text("allow: [mine.css]\nserve: {ready_timeout: 5}\n")
    config = config_of(tmp_path, Plugins(), notes.append)
    assert (config.allow, config.serve.cmd, config.serve.ready_timeout) == (("mine.css",), "play", 5)


@pytest.mark.parametrize("name", ["CHROME_CHANNEL", "CHROME_EXECUTABLE", "NO_BROWSER_AUTOINSTALL", "DRY_RUN"])
def test_each_agy_ui_variable_has_a_twin_that_wins(monkeypatch, name):
    monkeypatch.setenv(f"TRUEUP_{name}", "")
    monkeypatch.setenv(f"AGY_UI_{name}", "1")
    assert (setting(name), switch(name)) == ("1", True)
    monkeypatch.setenv(f"TRUEUP_{name}", "False")
    assert (setting(name), switch(name)) == ("False", False)
