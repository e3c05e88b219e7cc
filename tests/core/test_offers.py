"""What a plugin can offer besides tools: commands, resources, trials and targets."""

import base64
import os

import pytest
from mcp import Client, MCPError, StdioServerParameters

from trueup import TrueupError
from trueup._plugins.registry import Plugins

pytestmark = pytest.mark.anyio

OFFERS = """
from trueup import Command
from trueup.internal import setting
from trueup_runs.internal import served
async def peek(call, options):
    async with served(call, options.project, None, print) as (run, app):
        print(app.shown["note"], run.folder != run.project, (await call.use("echo", {"text": "hi"}))["text"])
    return 1
async def read(uri):
    if not uri.endswith("/1"):
        raise TrueupError("There is no such note.")
    return setting("NOTES").encode()
@hookimpl
def trueup_commands():
    arguments = lambda parser: parser.add_argument("project")
    flags = {"--notes": "NOTES"}
    return [Command(name="peek", help="look", run=peek, arguments=arguments, server_flags=flags)]
@hookimpl
def trueup_resources():
    return [Resource(name="note://{id}", description="A note.", mime_type="text/plain", read=read)]
"""
TRIAL = """
@hookimpl
def trueup_trials(app):
    async def keeps_note():
        return None if "note" in app.shown else "the note is gone"
    async def never():
        return "it never does"
    return [Trial(name="The note", failure=keeps_note), Trial(name="Luck", failure=never)]
"""


KEYWORD = """
async def between(call, from_: int, to: int = 9): return {"span": to - from_}
@hookimpl
def trueup_tools(): return [Tool(between, read_only=True)]
"""


def test_an_argument_may_be_named_like_a_keyword(install, trueup):
    install("keyword", KEYWORD)
    assert '"span": 7' in trueup("call", "between", "--args", '{"from": 2}').stdout
    assert "'from' is a required property" in trueup("call", "between").stderr


def test_a_command_can_serve_the_app_and_use_a_tool(install, app, trueup):
    install("offers", OFFERS)
    done = trueup("peek", app)
    assert (done.returncode, done.stdout.splitlines()[-1]) == (1, "mine True hi")


def test_every_command_comes_from_a_plugin(trueup):
    listed = [line.split()[0] for line in trueup("--help").stdout.splitlines() if line[:4].isspace() and line[4] != " "]
    assert listed == sorted(Plugins().commands)


async def test_resources_and_a_flag_of_the_server(install):
    install("offers", OFFERS)
    server = StdioServerParameters(command="trueup-forked", args=["mcp", "--notes", "mine"], env=dict(os.environ))
    async with Client(server) as client:
        [template] = (await client.list_resource_templates()).resource_templates
        [note] = (await client.read_resource("note://1")).contents
        assert (template.uri_template, base64.b64decode(note.blob)) == ("note://{id}", b"mine")
        for uri, words in (("note://2", "no such note"), ("other://1", "Use note://")):
            with pytest.raises(MCPError, match=words):
                await client.read_resource(uri)


async def test_a_round_that_fails_a_trial_is_dropped(install, app, script):
    install("trial", TRIAL)
    result = await script(app, "printf 'a: 1\\nb: 2\\n' > style.css")
    assert result["files_changed"] == []
    assert result["warnings"] == [
        "Luck fails before any edit, so it cannot judge one: it never does",
        "Round 1 made things worse, and was dropped: the note is gone. To blame: style.css:1 (`a: 1 b: 2`).",
    ]


async def test_a_target_with_a_flow_needs_a_plugin_that_reads_it(make_app, ui_review):
    with pytest.raises(TrueupError, match="Install trueup-journeys"):
        await ui_review(make_app(targets=[{"name": "paid", "flow": "checkout", "state": "paid"}]))


@pytest.mark.parametrize(("failures", "captured"), [(1, ["home"]), (2, [])])
async def test_a_capture_that_fails_for_the_moment_gets_one_more_try(install, app, ui_review, failures, captured):
    source = f"""
left = [1] * {failures}
@hookimpl(tryfirst=True)
def trueup_capture():
    if left and left.pop():
        raise TransientError("It crashed.")
"""
    install("shaky", source)
    assert (await ui_review(app))["targets"] == captured
