"""The installed `trueup mcp`, with a real client, a real dev server and a real browser."""

import json
import os
import signal
import socket
import subprocess
from pathlib import Path

import anyio
import pytest
from mcp import Client, StdioServerParameters

from support import DRIFTED, REALIGNED, STATIC_SERVER, TRUEUP, VITE_SERVER, eventually, git, is_alive, marked
from trueup._cli.mcp_server import _listed
from trueup._plugins.registry import Plugins

pytestmark = pytest.mark.anyio

SECONDS = 120  # only a test that fails waits this long


def client(**options):
    return Client(StdioServerParameters(command=TRUEUP, args=["mcp"], env=dict(os.environ)), **options)


def arguments(project):
    return {"project_dir": str(project), "task": "Match the design.", "design_refs": ["design.html"]}


def children(mark):
    """What the MCP server has started."""
    return [process for process in marked(mark) if process.ppid() != os.getpid()]


@pytest.mark.parametrize(("mode", "server"), [("auto", STATIC_SERVER), ("legacy", VITE_SERVER)], ids=["files", "vite"])
@pytest.mark.browser
async def test_a_drifted_page_is_realigned(make_site, mark, mode, server):
    site = make_site(DRIFTED, serve={"cmd": server}, viewports=[800, 400])
    steps = []

    async def note(progress, _total, message):
        steps.append((progress, message))

    async with client(mode=mode) as host:
        assert "ui_implement" in [tool.name for tool in (await host.list_tools()).tools]
        reply = await host.call_tool("ui_implement", arguments(site), progress_callback=note)
        assert not reply.is_error, reply.content
        assert eventually(lambda: not children(mark))
        again = (await host.call_tool("ui_implement", arguments(site))).structured_content

    result = reply.structured_content
    assert result["score_before"] < 90
    assert (result["match_score"], result["findings"], result["applied_files"]) == (100, [], ["style.css"])
    assert (site / "style.css").read_text() == REALIGNED
    assert git(site, "status", "--porcelain") == " M style.css\n"
    assert len(result["shots_before"]) == len(result["shots_after"]) == 2
    assert all(Path(file).is_file() for file in [*result["shots_before"], *result["shots_after"], result["report"]])
    assert (again["match_score"], again["diff"]) == (100, "")
    counts = [count for count, _ in steps]
    assert counts == sorted(set(counts))
    assert any("Round 1" in message for _, message in steps)


@pytest.mark.browser
async def test_a_dev_server_that_exits_is_an_error_with_its_output(make_site, mark):
    site = make_site(DRIFTED, serve={"cmd": "echo Cannot find module; exit 3"})
    async with client() as host:
        reply = await host.call_tool("ui_implement", arguments(site))
        assert eventually(lambda: not children(mark))
    assert reply.is_error
    assert "exited with code 3" in reply.content[0].text
    assert "output:\nCannot find module" in reply.content[0].text


@pytest.fixture
def stuck(make_site):
    """A site that is never captured, and a function that returns once its page is open in the browser."""
    with socket.create_server(("127.0.0.1", 0)) as bell:
        bell.settimeout(SECONDS)
        ring = f"navigator.sendBeacon('http://127.0.0.1:{bell.getsockname()[1]}')"
        page = {"index.html": f'<button onclick="{ring}">Ring</button>'}
        steps = [
            {"action": "click", "selector": "button"},
            {"action": "wait_for", "selector": "#never", "timeout_ms": 10 * SECONDS * 1000},
        ]
        yield make_site(DRIFTED | page, targets=[{"pre_steps": steps}]), lambda: bell.accept()[0].close()


@pytest.mark.parametrize("mode", ["auto", "legacy"])
@pytest.mark.browser
async def test_a_cancelled_call_stops_everything_and_the_server_goes_on(stuck, mark, mode):
    site, opened = stuck
    async with client(mode=mode) as host:
        async with anyio.create_task_group() as group:
            group.start_soon(host.call_tool, "ui_implement", arguments(site))
            await anyio.to_thread.run_sync(opened)
            started = children(mark)
            group.cancel_scope.cancel()
        assert len(started) > 2
        assert await anyio.to_thread.run_sync(eventually, lambda: not any(map(is_alive, started)))
        assert (await host.call_tool("ui_implement", {})).is_error
    assert git(site, "status", "--porcelain") == ""


@pytest.mark.parametrize(
    ("end", "code"),
    [
        (lambda server: server.stdin.close(), 0),
        (lambda server: server.terminate(), 128 + signal.SIGTERM),
        (lambda server: server.kill(), -signal.SIGKILL),
        (lambda server: os.killpg(server.pid, signal.SIGINT), 128 + signal.SIGINT),
        (lambda server: os.killpg(server.pid, signal.SIGKILL), -signal.SIGKILL),
    ],
    ids=["end of input", "SIGTERM", "SIGKILL", "Ctrl-C", "SIGKILL to its group"],
)
@pytest.mark.browser
def test_no_process_outlives_the_server(stuck, mark, end, code):
    """Spoken by hand, because the SDK's client tidies up after a server, which would hide a leak."""
    site, opened = stuck
    hello = {"protocolVersion": "2025-06-18", "capabilities": {}, "clientInfo": {"name": "test", "version": "1"}}
    pipes = {"stdin": subprocess.PIPE, "stdout": subprocess.PIPE}
    with subprocess.Popen([TRUEUP, "mcp"], text=True, start_new_session=True, **pipes) as server:

        def send(**message):
            print(json.dumps({"jsonrpc": "2.0", **message}), file=server.stdin, flush=True)

        send(id=1, method="initialize", params=hello)
        assert "result" in json.loads(server.stdout.readline())
        send(method="notifications/initialized")
        send(id=2, method="tools/call", params={"name": "ui_implement", "arguments": arguments(site)})
        opened()
        started = children(mark)
        end(server)
        assert server.wait(SECONDS) == code
    assert len(started) > 2
    assert eventually(lambda: not any(map(is_alive, started)) and not marked(mark))
    assert git(site, "status", "--porcelain") == ""


@pytest.mark.browser
async def test_the_calling_agent_does_the_work_and_a_round_that_kills_the_server_loses_no_other(make_site, mark):
    watcher = f"{STATIC_SERVER} & until grep -q fatal style.css; do sleep 0.05; done; kill $!; exit 3"
    site = make_site(DRIFTED, serve={"cmd": watcher})
    async with client() as host:

        async def call(tool, **given):
            return json.loads((await host.call_tool(tool, given)).content[0].text)

        opened = await call("ui_begin", project_dir=str(site), design_refs=["design.html"])
        assert {finding["source"] for finding in opened["findings"]} == {"style.css:4", "style.css:5"}
        (sheet := Path(opened["workspace"], "style.css")).write_text(REALIGNED)
        checked = await call("ui_check", run_id=opened["run_id"])
        assert (checked["round"], checked["match_score"]) == ("kept", 100)
        sheet.write_text(f"{REALIGNED}/* fatal */")
        result = await call("ui_finish", run_id=opened["run_id"])
        assert eventually(lambda: not children(mark))
    assert any("exited with code 3" in warning for warning in result["warnings"])
    assert (result["match_score"], result["status"], (site / "style.css").read_text()) == (100, "ok", REALIGNED)


@pytest.mark.browser
async def test_a_hundred_calls_leave_nothing_behind(make_site, mark, monkeypatch, tmp_path_factory):
    """Four times 25 calls: a run with its checks, a review, a server that dies, and faulty calls."""
    site, broken = make_site(DRIFTED), make_site(DRIFTED, serve={"cmd": "exit 3"})
    monkeypatch.setenv("TMPDIR", str(temporary := tmp_path_factory.mktemp("t")))
    held = []
    async with client() as host:

        async def call(tool, fails=False, **given):
            reply = await host.call_tool(tool, given)
            assert reply.is_error == fails, reply.content
            return None if fails else json.loads(reply.content[0].text)

        [server] = marked(mark)
        for _ in range(4):
            opened = await call("ui_begin", project_dir=str(site), design_refs=["design.html"])
            for number in range(17):
                Path(opened["workspace"], "style.css").write_text(f"{REALIGNED}/* {number // 9} */")
                await call("ui_check", run_id=opened["run_id"], crops=int(number == 0))
            await call("ui_finish", run_id=opened["run_id"], apply=False)
            await call("ui_review", project_dir=str(site), a11y=False)
            await call("ui_review", fails=True, project_dir=str(broken))
            await call("ui_review", fails=True, project_dir=str(site), against_design=["lost.png"])
            await call("ui_implement", fails=True, project_dir=str(site / "nowhere"), task="Match it.")
            await call("ui_check", fails=True, run_id="none")
            await call("ui_begin", fails=True)
            assert eventually(lambda: not children(mark))
            assert (server.net_connections(), list(temporary.iterdir())) == ([], [])
            held.append((server.num_fds(), server.memory_info().rss))
    assert held[-1][0] <= held[0][0]
    # A leak grows in every round. The allocator takes one more arena in some.
    assert min(held[2][1] / held[1][1], held[3][1] / held[2][1]) < 1.05


def test_only_a_tool_that_runs_commands_or_destroys_something_needs_approval():
    hints = {name: _listed(tool).annotations for name, tool in Plugins().tools().items()}
    asked = {name for name, hint in hints.items() if hint.destructive_hint or hint.open_world_hint}
    assert asked >= {"ui_review", "ui_implement", "ui_check", "clear_canvas"}
    assert not asked & {"ui_collect", "place_widget", "ask_user", "read_canvas"}
    assert not hints["ui_review"].read_only_hint
