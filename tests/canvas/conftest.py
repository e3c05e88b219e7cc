"""A real hub, a real browser, and agents that speak MCP to `trueup mcp`."""

import pytest

from canvas.stage import Stage, agent_in, stop_hub


@pytest.fixture(scope="package")
async def shared(tmp_path_factory):
    """One hub and one agent for all these tests, since each takes seconds to start."""
    folder = tmp_path_factory.mktemp("shop")
    async with agent_in(folder, folder / "data") as agent:
        try:
            yield agent
        finally:
            stop_hub(folder / "data")


@pytest.fixture
async def stage(shared, browser):
    """An empty canvas, and the owner's tab on it. The page may raise no error and load nothing from elsewhere."""
    await shared("clear_canvas")
    async with Stage.of(browser, shared) as stage:
        yield stage
