import inspect
import os
import subprocess
import sys
from importlib.metadata import entry_points

import pytest
from mcp import Client, StdioServerParameters, stdio_client

from trueup import TrueupError
from trueup._plugins import hookspecs
from trueup._plugins.registry import Plugins

DENYING = "@hookimpl\ndef trueup_gate(): return Verdict('deny')\n"
OFFER = "\n@hookimpl\ndef trueup_tools(): return [Tool({})]"
RESOURCE = "Resource(name='note://{{{}}}', description='', mime_type='text/plain', read=print)"


def test_ours_arrive_through_entry_points_like_a_strangers():
    found = {plugin.name: plugin for plugin in Plugins().found}
    assert (found["paths"].distribution, found["paths"].hooks) == ("trueup", ("trueup_gate",))
    assert (found["toy"].version, found["toy"].tools) == ("1.0", ("echo", "fail"))
    assert found["toy"].workers == ("builtin", "script")
    assert Plugins([]).tools() == {}


@pytest.mark.parametrize(
    ("source", "words"),
    [
        ("import not_there", "No module named 'not_there'"),
        ("raise SystemExit('no licence')", "no licence"),
        ("@hookimpl\ndef trueup_critic(): ...", "Did you mean 'trueup_critique'?"),
        ("@hookimpl\nasync def trueup_serve(run): ...", "is async"),
        ("@hookimpl\ndef trueup_serve(runn): ...", "no argument 'runn'. Did you mean 'run'?"),
        ("@hookimpl\ndef trueup_serve(run=None): ...", "with no default"),
        ("@hookimpl(wrapper=True)\ndef trueup_serve(run): ...", "not a generator"),
        (
            "import pluggy\n@hookimpl\n@pluggy.HookspecMarker('trueup')\ndef trueup_serve(run): ...",
            "already registered",
        ),
        ("def trueup_serve(run): ...", "Put @hookimpl above it"),
        ("@hookimpl(optionalhook=True)\ndef trueup_trial(): ...", "Did you mean 'trueup_trials'?"),
        ("@hookimpl\ndef trueup_tools(): return [print]", "must return a list of Tool"),
        ("@hookimpl\ndef trueup_workers(): return Worker(name='w', work=print)", "must return a list of Worker"),
        ("@hookimpl\ndef trueup_tools(): return 1 / 0", "ZeroDivisionError"),
        ("async def odd(call, x: complex): ..." + OFFER.format("odd"), "complex"),
        ("async def bare(call, x): ..." + OFFER.format("bare"), "'x'"),
        ("def plain(call): ..." + OFFER.format("plain"), "async"),
        ("async def ui_implement(call): ..." + OFFER.format("ui_implement"), "the tool 'ui_implement'"),
        ("@hookimpl\ndef trueup_config(): return {'allow': Serve}", "The config key 'allow' is taken"),
        ("@hookimpl\ndef trueup_config(): return {'own': Step}", "fields all have defaults"),
        (
            "import attrs\n@attrs.frozen\nclass Own: x: complex = 0\n"
            "@hookimpl\ndef trueup_config(): return {'own': Own}",
            "cannot be read",
        ),
        ("@hookimpl\ndef trueup_workers(): return [Worker(name='w', work=print)] * 2", "the worker 'w'"),
        ("@hookimpl\ndef trueup_workers(): return [Worker(name='script', work=print)]", "the worker 'script'"),
        ("@hookimpl\ndef trueup_commands(): return [Command(name='mcp', help='', run=print)]", "the command 'mcp'"),
        (
            f"@hookimpl\ndef trueup_resources(): return [{RESOURCE.format('a')}, {RESOURCE.format('b')}]",
            "the resource 'note'",
        ),
    ],
)
def test_a_broken_plugin_is_named_and_wholly_skipped(install, source, words):
    install("wrong", DENYING + source)
    plugins = Plugins()
    assert [plugin.name for plugin in plugins.found if plugin.error] == ["wrong"]
    assert "The plugin 'wrong' did not load" in plugins.advice()
    assert words in plugins.advice()
    assert sorted(name for name in plugins.tools() if not name.startswith("ui_")) == ["echo", "fail"]
    assert [hookimpl.plugin_name for hookimpl in plugins.hooks.trueup_gate.get_hookimpls()] == ["paths"]


def test_of_two_plugins_with_one_name_ours_stays(install):
    install("paths", DENYING)
    found = [(plugin.distribution, plugin.error) for plugin in Plugins().found if plugin.name == "paths"]
    assert found == [("trueup", None), ("paths", "Another plugin has that name. Rename the entry point of paths.")]


@pytest.mark.parametrize(
    ("signature", "error"),
    [
        ("trueup_canvas(call)", ""),
        ("trueup_of_a_later_release(news)", ""),
        ("trueup_canvas(cal)", "'trueup_canvas' has no argument 'cal'. Did you mean 'call'?"),
        ("trueup_canvs(call)", "There is no hook 'trueup_canvs'. Did you mean 'trueup_canvas'?"),
    ],
)
def test_the_hook_of_another_plugin_is_checked_too(install, monkeypatch, signature, error):
    monkeypatch.delenv("TRUEUP_DISABLE_PLUGINS")
    install("added", f"@hookimpl(optionalhook=True)\ndef {signature}: ...")
    assert [plugin.error or "" for plugin in Plugins().found if plugin.name == "added"] == [error]


@pytest.mark.anyio
async def test_over_mcp_the_broken_are_named_and_the_rest_work(install, app, tmp_path):
    install("broken", "print('on the wire')\nimport not_there")
    install("misspelt", "async def lost(call): ..." + OFFER.format("lost") + "\n@hookimpl\ndef trueup_gates(): ...")
    install("clashing", "async def ui_review(call): ..." + OFFER.format("ui_review"))
    install("failing", "async def divide(call): return 1 / 0" + OFFER.format("divide"))
    server = StdioServerParameters(command="trueup-forked", args=["mcp"], env=dict(os.environ))
    with (tmp_path / "log").open("w") as log:
        async with Client(stdio_client(server, log)) as host:
            lost, divided = await host.call_tool("lost", {}), await host.call_tool("divide", {})
            review = (await host.call_tool("ui_review", {"project_dir": str(app)})).structured_content
    assert (lost.is_error, divided.is_error, len(review["findings"])) == (True, True, 2)
    assert "in the plugin 'failing', which TRUEUP_DISABLE_PLUGINS=failing leaves out" in divided.content[0].text
    for said in (lost.content[0].text, " ".join(review["warnings"]), (tmp_path / "log").read_text()):
        assert all(f"The plugin '{name}' did not load" in said for name in ("broken", "misspelt", "clashing"))


def test_a_command_may_use_any_words_and_a_lost_one_is_explained(install, trueup):
    source = """
async def run(call, options): return int(options.command)
@hookimpl
def trueup_commands():
    return [Command(name="quit", help="100% sure", run=run, arguments=lambda parser: parser.add_argument("command"))]
"""
    install("quitter", source)
    install("broken", "import not_there")
    assert trueup("quit", 7).returncode == 7
    helped = trueup("--help")
    assert ("100% sure" in helped.stdout, "The plugin 'broken' did not load" in helped.stderr) == (True, True)


def test_a_plugin_can_be_disabled(monkeypatch):
    monkeypatch.setenv("TRUEUP_DISABLE_PLUGINS", "toy", prepend=", ")
    plugins = Plugins()
    assert ("echo" in plugins.tools(), "ui_implement" in plugins.tools(), plugins.advice()) == (False, True, "")


def test_an_entry_point_that_is_listed_twice_loads_once():
    points = list(entry_points(group="trueup", name="paths"))
    assert [plugin.error for plugin in Plugins(points * 2).found] == [None]


def test_the_core_alone_says_what_to_install(monkeypatch):
    monkeypatch.delenv("TRUEUP_DISABLE_PLUGINS")
    plugins = Plugins(point for point in entry_points(group="trueup") if point.module.startswith("trueup."))
    with pytest.raises(TrueupError, match=r"in a checkout of trueup, run: pip install \.$"):
        plugins.worker("builtin")


@pytest.mark.parametrize(("platform", "missing"), [("web", ["axe", "match"]), ("ios-sim", ["match"])])
def test_an_adapter_names_the_critics_that_it_lacks(monkeypatch, platform, missing):
    monkeypatch.delenv("TRUEUP_DISABLE_PLUGINS")
    plugins = Plugins(point for point in entry_points(group="trueup") if point.name not in ("axe", "match"))
    assert plugins.advice(platform).endswith("pip install " + " ".join(f"./plugins/{name}" for name in missing))


@pytest.mark.parametrize("command", [["review"], ["mcp"], ["call", "ui_review"]])
def test_who_lacks_the_plugin_of_a_command_is_told_what_to_add(command):
    program = (
        "from trueup._plugins import registry; from trueup._cli.main import main; found = registry.entry_points\n"
        "registry.entry_points = lambda group: [each for each in found(group=group) if each.name != 'review']; main()"
    )
    done = subprocess.run([sys.executable, "-c", program, *command], input="", capture_output=True, text=True)
    assert "Not installed: trueup-review. In a checkout of trueup, run: pip install ./plugins/review" in done.stderr


def test_the_group_implement_has_the_tool_that_writes_a_config():
    assert {"ui_init", "ui_implement"} <= Plugins().tools(["implement"]).keys()
    assert list(Plugins().tools(["init"])) == ["ui_init"]


def test_a_plugin_that_fails_in_anothers_hook_leaves_the_rest_to_answer(install, caplog):
    install("asking", "import pluggy\n@pluggy.HookspecMarker('trueup')\ndef trueup_sum(a, b): ...")
    for name, answer in {"adding": "a + b", "failing": "a / 0", "silent": "None"}.items():
        install(name, f"@hookimpl(optionalhook=True)\ndef trueup_sum(a, b): return {answer}")
    assert Plugins().answers("trueup_sum", {"a": 1, "b": 2}) == [3]
    assert "The plugin 'failing' failed in trueup_sum" in caplog.text


def test_the_callers_view_has_the_hooks_and_arguments_of_the_specs():
    def arguments(holder):
        functions = {name: var for name, var in vars(holder).items() if name.startswith("trueup_")}
        return {name: inspect.signature(function).parameters.keys() - {"self"} for name, function in functions.items()}

    assert arguments(hookspecs.Hooks) == arguments(hookspecs) != {}


def test_the_core_imports_nothing_heavy():
    program = "import sys, trueup._cli.main, trueup.internal; print(*sys.modules)"
    loaded = subprocess.run([sys.executable, "-c", program], capture_output=True, text=True, check=True).stdout.split()
    assert not {"playwright", "numpy", "mcp", "trueup_web"} & set(loaded)
