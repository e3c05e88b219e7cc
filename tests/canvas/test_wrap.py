"""`trueup wrap`, around the MCP Apps project's own example server."""

import pytest
from mcp import Client, StdioServerParameters
from playwright.async_api import expect

from canvas.stage import agent_in, command
from support import ROOT

pytestmark = pytest.mark.anyio

SERVER = ["node", str(ROOT / "node_modules/@modelcontextprotocol/server-basic-vanillajs/dist/index.js"), "--stdio"]


async def test_its_tools_are_unchanged_and_its_app_has_the_whole_bridge(stage):
    page = stage.page
    async with Client(StdioServerParameters(command=SERVER[0], args=SERVER[1:])) as alone:
        theirs = (await alone.list_tools()).tools
    async with agent_in(stage.agent.folder, stage.agent.data, "wrap", "--", *SERVER) as agent:
        tools = (await agent.client.list_tools()).tools
        assert (tools[: len(theirs)], len(tools)) == (theirs, len(theirs) + 14)
        reading = [tool.name for tool in tools[len(theirs) :] if tool.annotations and tool.annotations.read_only_hint]
        assert reading == ["read_widget", "read_canvas", "list_canvases"]
        assert (await agent.client.list_resources()).resources
        first = (await agent.client.call_tool("get-time", {})).content[0].text

        app = page.frame_locator("iframe")
        await expect(app.locator("#server-time")).to_have_text(first)
        assert await page.frames[1].evaluate("origin") == "null"
        reach = "url => fetch(url).then(() => 'reached', () => 'refused')"
        assert await page.frames[1].evaluate(reach, page.url) == "refused"
        await app.get_by_role("button", name="Get Server Time").click()
        await expect(app.locator("#server-time")).not_to_have_text(first)
        await app.locator("#message-text").fill("Use UTC")
        async with page.expect_response("**/api/select"):
            await app.get_by_role("button", name="Send Message").click()
        [widget] = (await agent("read_canvas"))["widgets"]
        assert widget["selection"] == {"messages": [{"role": "user", "content": [{"type": "text", "text": "Use UTC"}]}]}
        await app.get_by_role("button", name="Open Link").click()
        await expect(page.locator(".toast").last).to_contain_text("The app wants to open https://")

        await agent.place("text", {"text": ""}, source={"type": "mcp", "tool": "get-time"})
        await page.get_by_role("button", name="Approve").click()
        await expect(stage.point("text")).to_contain_text(first[:4])


def test_a_server_that_does_not_start_is_named(tmp_path):
    done = command(tmp_path, "wrap", "--", "no-such-server", input="")
    assert (done.returncode, "`no-such-server` did not serve MCP" in done.stderr) == (2, True)
