import pytest

from trueup import TrueupError
from trueup._plugins.registry import Plugins
from trueup_runs._engine.measure import Measurer


@pytest.fixture
def measure(served):
    """`await measure(project)`: one look at it, with no worker."""

    async def measured(project, designs=()):
        async with served(project, designs) as (app, run):
            seen = await Measurer(Plugins().hooks, run, "look").at(app)
        if seen.failures:
            raise TrueupError(seen.failures[0].reason)
        return seen

    return measured


@pytest.fixture
def compare(make_site, measure):
    """`await compare(body, css, design)`: a look at a page made of those."""

    async def compared(body, css, design, **config):
        files = {
            "index.html": f'<!doctype html><meta charset="utf-8"><link rel="stylesheet" href="style.css">{body}',
            "style.css": css,
            "design.html": f"<!doctype html>{design}",
        }
        return await measure(make_site(files, **config), ["design.html"])

    return compared
