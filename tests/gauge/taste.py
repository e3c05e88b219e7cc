"""What the gauge's tests act through."""

from trueup import Call
from trueup._plugins.registry import Plugins
from trueup_gauge._data import baselines
from trueup_gauge._data.store import transaction

IDS = ["hierarchy", "spacing", "typography", "color", "consistency", "accessibility"]


def scores(all=8, **others):
    return dict.fromkeys(IDS, all) | others


def edit(work, *arguments, **named):
    """What the page's routes do."""
    with transaction() as db:
        return work(db, *arguments, **named)


class Gauge:
    def __init__(self, project):
        self.project, self.call = project, Call(Plugins(), lambda _: None)

    async def __call__(self, tool, /, **arguments):
        return await self.call.use(f"ui_gauge_{tool}", arguments)

    async def ranked(self, directive, ranks, html="<p>A page"):
        id = (await self("submit_baseline", html=html, change_summary=directive))["id"]
        edit(baselines.rank, id, ranks)
        return id

    async def bars(self):
        return {category["id"]: category["bar"] for category in (await self("rubric"))["categories"]}
