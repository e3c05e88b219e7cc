"""What the canvas's tests and its benchmark act through."""

import json
import os
import subprocess
from contextlib import asynccontextmanager

from mcp import Client, StdioServerParameters

from support import TRUEUP


class RefusedError(Exception):
    pass


def settings(data, **more):
    own = {"TRUEUP_DATA_DIR": str(data), "TRUEUP_CACHE_DIR": str(data / "cache"), "TRUEUP_NO_OPEN": "1"}
    return os.environ | own | {"TRUEUP_CANVAS_PORT": "0", "TRUEUP_CANVAS": "shop"} | more


def command(data, *arguments, env=(), **options):
    env = settings(data, **dict(env))
    return subprocess.run(
        [TRUEUP, *map(str, arguments)], env=env, capture_output=True, text=True, timeout=60, **options
    )


def stop_hub(data):
    assert command(data, "canvas", "--stop").returncode == 0


class Agent:
    def __init__(self, client, folder, data):
        self.client, self.folder, self.data = client, folder, data
        self._owner = None

    async def __call__(self, tool, /, on_progress=None, **arguments):
        result = await self.client.call_tool(tool, arguments, progress_callback=on_progress)
        if result.is_error:
            raise RefusedError(result.content[0].text)
        return json.loads(result.content[0].text)

    async def place(self, kind, data, **more):
        return await self("place_widget", **{"kind": kind, "title": kind, "id": kind, "data": data} | more)

    def owners_link(self):
        self._owner = self._owner or command(self.data, "canvas").stdout.strip()
        return self._owner


@asynccontextmanager
async def agent_in(folder, data, *arguments, **more):
    arguments = [*map(str, arguments or ["mcp"])]
    server = StdioServerParameters(command=str(TRUEUP), args=arguments, cwd=folder, env=settings(data, **more))
    async with Client(server) as client:
        yield Agent(client, folder, data)


class Stage:
    def __init__(self, page, agent):
        self.page, self.agent = page, agent

    @classmethod
    @asynccontextmanager
    async def of(cls, browser, agent, link=None, **options):
        link, faults = link or agent.owners_link(), []
        own = (link.partition("/?")[0], "data:", "blob:", "file:")
        async with await browser.new_context(**{"viewport": {"width": 1400, "height": 900}} | options) as context:
            context.set_default_timeout(20_000)
            page = await context.new_page()
            page.on("pageerror", lambda error: faults.append(error.stack))
            page.on("request", lambda request: request.url.startswith(own) or faults.append(request.url))
            await page.goto(link)
            await page.locator("#canvases option").first.wait_for(state="attached")
            yield cls(page, agent)
        assert faults == []

    def card(self, name):
        return self.page.locator(f'.card[data-id="{name}"]')

    def point(self, name, text=None):
        return self.card(name).locator(".point", has_text=text).first

    async def middle(self, locator):
        await locator.wait_for()
        box = await locator.bounding_box()
        return box["x"] + box["width"] / 2, box["y"] + box["height"] / 2

    async def until(self, ask, expected):
        for _ in range(200):
            if await ask() == expected:
                break
            await self.page.wait_for_timeout(50)
        assert await ask() == expected

    async def drag(self, start, end):
        await self.page.mouse.move(*start)
        await self.page.mouse.down()
        await self.page.mouse.move(*end, steps=4)
        await self.page.mouse.up()

    async def mark(self, key, start, end, text):
        """Take a pen, draw, and write beside the mark."""
        await self.page.keyboard.press(key)
        await self.drag(start, end)
        await self.write(text)

    async def write(self, text):
        await self.page.locator(".mark.chosen input:focus").wait_for()
        await self.page.keyboard.type(text)
        await self.page.keyboard.press("Enter")
        await self.page.locator(".mark:not(.chosen) li", has_text=text).wait_for()

    async def selection(self, name):
        await self.card(name).locator(".chosen").first.wait_for()
        return (await self.agent("read_widget", id=name))["selection"]
