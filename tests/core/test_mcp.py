"""`trueup mcp`, through the SDK's client and on the bare wire."""

import json
import os
import re
import signal
import subprocess
from contextlib import contextmanager

import anyio
import pytest
from mcp import Client, StdioServerParameters

from support import TRUEUP, eventually, marked

pytestmark = pytest.mark.anyio

ODD_TOOLS = """
print("Loading.")
async def unfit(call): return {"value": object()}
async def lone(call): return {"name": "caf\\udce9"}
async def threaded(call):
    import anyio, threading
    def work():
        call.progress("From a thread")
        threading.Event().wait(0.05)
    await anyio.to_thread.run_sync(work)
    return {}
@hookimpl
def trueup_tools(): return [Tool(unfit), Tool(lone), Tool(threaded)]
"""
QUICK_REPEATS = "import trueup._cli.mcp_server as server; server._SILENCE_SECONDS = 0.05"


class Wire:
    def __init__(self, process):
        self.process = process

    def send(self, method, params, **more):
        message = {"jsonrpc": "2.0", "method": method, "params": params, **more}
        print(json.dumps(message), file=self.process.stdin, flush=True)

    def call(self, number, tool, **arguments):
        self.send("tools/call", {"name": tool, "arguments": arguments}, id=number)

    def result(self, number):
        """Fails on any line that is not JSON."""
        return next(each["result"] for each in map(json.loads, self.process.stdout) if each.get("id") == number)


@contextmanager
def wire(program=TRUEUP):
    with subprocess.Popen([program, "mcp"], stdin=subprocess.PIPE, stdout=subprocess.PIPE, text=True) as process:
        try:
            server, client = Wire(process), {"name": "test", "version": "1"}
            server.send("initialize", {"protocolVersion": "2025-06-18", "capabilities": {}, "clientInfo": client}, id=0)
            assert server.result(0)["serverInfo"]["name"] == "trueup"
            server.send("notifications/initialized", {})
            yield server
        finally:
            process.kill()


def start_an_endless_run(server, app):
    started = app.with_name("started")
    task = f"echo 'a: 1' >> style.css; touch '{started}'; sleep 600"
    server.call(1, "ui_implement", project_dir=str(app), worker="script", task=task)
    assert eventually(started.exists, 60)


@pytest.mark.parametrize("mode", ["auto", "legacy"])
async def test_a_client_lists_the_tools_and_runs_one_with_progress(app, install, mode):
    install("odd", ODD_TOOLS)
    steps = {}

    async def note(progress, _total, message):
        steps[progress] = message

    async with Client(
        StdioServerParameters(command="trueup-forked", args=["mcp"], env=dict(os.environ)), mode=mode
    ) as client:
        tools = {tool.name: tool for tool in (await client.list_tools()).tools}
        assert {"ui_implement", "echo"} < tools.keys()
        assert all(name["description"] for name in tools["ui_implement"].input_schema["properties"].values())
        reply = await client.call_tool("ui_implement", {"project_dir": str(app), "task": ""}, progress_callback=note)
        assert reply.structured_content == json.loads(reply.content[0].text)
        assert reply.structured_content["match_score"] == 100
        await anyio.wait_all_tasks_blocked()
        assert list(steps) == list(range(1, len(steps) + 1))
        assert (steps[1], steps[len(steps)]) == ("Copying the project", "Round 2: the score is 100")
        await client.call_tool("threaded", progress_callback=note)
        await anyio.wait_all_tasks_blocked()
        assert steps[1] == "From a thread"


@pytest.mark.parametrize("mode", ["auto", "legacy"])
async def test_progress_goes_on_while_a_worker_is_silent(app, install, tmp_path, mode):
    install("quick", QUICK_REPEATS)
    started, heard, steps = tmp_path / "started", tmp_path / "heard", []

    async def note(progress, _total, message):
        steps.extend(
            [(progress, message)] * (message.startswith("Round 1") and started.exists() and not heard.exists())
        )
        if len(steps) == 4:
            heard.touch()

    task = f"touch '{started}'; for _ in $(seq 200); do [ -e '{heard}' ] || sleep 0.05; done"
    arguments = {"project_dir": str(app), "task": task, "worker": "script", "max_iters": 1}
    async with Client(
        StdioServerParameters(command="trueup-forked", args=["mcp"], env=dict(os.environ)), mode=mode
    ) as client:
        await client.call_tool("ui_implement", arguments, progress_callback=note)
    assert len(dict(steps)) == 4
    assert re.fullmatch(r"Round 1\b[^(]* \(\d+ s\)", steps[-1][1])


def test_a_tool_that_runs_the_projects_commands_is_not_read_only():
    with wire("trueup-forked") as server:
        server.send("tools/list", {}, id=1)
        tools = server.result(1)["tools"]
    assert {tool["name"]: tool["annotations"]["readOnlyHint"] for tool in tools}["ui_review"] is False


def test_failures_come_back_with_their_cause_and_the_server_goes_on(install):
    install("odd", ODD_TOOLS)
    failures = {"eco": "Did you mean 'echo'?", "echo": "'text' is a required", "fail": "KeyError", "unfit": "JSON"}
    with wire() as server:
        for number, (tool, words) in enumerate(failures.items(), 1):
            server.call(number, tool)
            reply = server.result(number)
            assert reply["isError"]
            assert words in reply["content"][0]["text"]
        server.call(8, "lone")
        assert server.result(8)["structuredContent"] == {"name": "caf?"}
        server.call(9, "echo", text="é")
        assert server.result(9)["structuredContent"] == {"text": "é"}
        server.process.stdin.close()
        assert (server.process.stdout.read(), server.process.wait()) == ("", 0)


def test_a_cancelled_call_stops_its_processes_and_the_next_starts_clean(app, mark, snapshot):
    before = snapshot(app)
    with wire() as server:
        start_an_endless_run(server, app)
        server.call(2, "echo", text="meanwhile")
        assert server.result(2)["structuredContent"] == {"text": "meanwhile"}
        server.send("notifications/cancelled", {"requestId": 1})
        assert eventually(lambda: [each.pid for each in marked(mark)] == [server.process.pid])
        assert snapshot(app) == before
        server.call(3, "ui_implement", project_dir=str(app), task="")
        result = server.result(3)["structuredContent"]
        assert (result["score_before"], result["match_score"]) == (0, 100)


@pytest.mark.parametrize(("how", "code"), [("input ends", 0), ("SIGTERM", 143), ("SIGKILL", -9)])
def test_nothing_outlives_the_server(app, mark, snapshot, how, code):
    before = snapshot(app)
    with wire() as server:
        start_an_endless_run(server, app)
        if how == "input ends":
            server.process.stdin.close()
        else:
            server.process.send_signal(signal.Signals[how])
        assert server.process.wait(60) == code
    assert eventually(lambda: not marked(mark))
    assert snapshot(app) == before
