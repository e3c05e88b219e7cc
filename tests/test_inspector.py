"""The MCP Inspector, which shares no code with the SDK that serves our tools, lists and calls them."""

import json
import os
import subprocess

import pytest

from support import DRIFTED, REALIGNED, ROOT, TRUEUP
from trueup._plugins.registry import Plugins


@pytest.fixture
def inspect(tmp_path):
    def run(method, *options):
        """It hands a server only the variables that it is told to."""
        kept = ("TRUEUP_", "AGY_UI_", "PLAYWRIGHT_", "HOME", "XDG_")
        env = {name: value for name, value in os.environ.items() if name.startswith(kept)}
        server = {"command": TRUEUP, "args": ["mcp"], "env": env}
        (config := tmp_path / "mcp.json").write_text(json.dumps({"mcpServers": {"trueup": server}}))
        command = [ROOT / "node_modules/.bin/mcp-inspector", "--cli", "--config", config, "--server", "trueup"]
        own = os.environ | {"HOME": str(tmp_path), "MCP_INSPECTOR_SECRET_STORE": "memory"}
        done = subprocess.run([*command, "--method", method, *options], env=own, capture_output=True, text=True)
        assert done.returncode == 0, done.stdout + done.stderr
        return json.loads(done.stdout), done.stderr

    return run


def test_it_lists_every_tool_and_finds_each_schema_portable(inspect):
    listed, complaints = inspect("tools/list", "--strict")
    assert [tool["name"] for tool in listed["tools"]] == list(Plugins().tools())
    assert "Warning: tool" not in complaints


@pytest.mark.browser
def test_it_realigns_a_page(inspect, make_site):
    site = make_site(DRIFTED)
    given = [f"project_dir={site}", "task=Match it.", 'design_refs=["design.html"]', "max_iters=1", "apply=true"]
    reply, _ = inspect("tools/call", "--protocol-era", "modern", "--tool-name", "ui_implement", "--tool-arg", *given)
    assert (reply["structuredContent"]["match_score"], (site / "style.css").read_text()) == (100, REALIGNED)
