"""One turn of the built-in worker: open the pages, search, and write what was found."""

import asyncio
import json
import time
from contextlib import AsyncExitStack
from pathlib import Path

from playwright.async_api import Page

from trueup import Brief, Target, TrueupError
from trueup_match.internal import comparer
from trueup_solver._habits import Habits
from trueup_solver._lab import Bench, Lab
from trueup_solver._naming import name_colours
from trueup_solver._on_scale import prefer, snap
from trueup_solver._proof import Proof, loss_of
from trueup_solver._search import Search
from trueup_solver._writing import editable_sheets, variables_of, write
from trueup_tokens.internal import scale_for
from trueup_web.internal import Sheets, Stylesheet, WebApp, load_script

_MOST_PAGES = 12
_SECONDS_A_PAGE = 30
_LEAST_COVERAGE = 0.5


async def solve(brief: Brief) -> None:
    run, app = brief.run, brief.app
    if not isinstance(app, WebApp):
        raise TrueupError(f"The built-in worker edits web pages, not '{run.config.platform}'. Choose another worker.")
    if not brief.findings:
        run.warn("The built-in worker made no edit: it needs a design, in 'design_refs' or a 'design_ref'.")
        return
    is_unlike = any(run.designs[finding.target] for finding in brief.findings)
    if not (is_unlike and await _match(brief, app, _chosen(brief))):
        await snap(brief, app)


async def _match(brief: Brief, app: WebApp, targets: list[Target]) -> bool:
    """Bring the pages nearer to their designs. Says whether it found an edit."""
    run = brief.run
    async with AsyncExitStack() as stack:
        pages = [await stack.enter_async_context(app.open(target)) for target in targets]
        sheets: dict[Path, Stylesheet] = {}
        made = await asyncio.gather(*(_bench(brief, app, *each, sheets) for each in zip(targets, pages, strict=True)))
        if not (benches := [bench for bench in made if bench]):
            return False
        variables = variables_of(sheets)
        habits = await _habits(benches, sheets, variables)
        if not habits.blocks:
            run.warn("The built-in worker made no edit: no file that 'allow' covers styles these pages.")
            return False
        lab = Lab(benches, habits.blocks)
        await lab.start()
        deadline = time.monotonic() + _SECONDS_A_PAGE * max(len(benches), 2)
        was = await _loss(benches)
        await Search(lab, habits, variables, run.progress, deadline).run()
        await name_colours(lab, habits)
        scales = [await scale_for(run, target) for target in targets]
        for scale in {id(each): each for each in scales if each}.values():
            await prefer(lab, scale)
        gain = was - await _loss(benches)
    proof = Proof(run, app, [target for target, bench in zip(targets, made, strict=True) if bench], sheets)
    if proof.is_needed(lab.patch):
        await proof.write(lab.patch, gain, was)
    else:
        write(sheets, lab.patch)
    return bool(lab.patch)


async def _loss(benches: list[Bench]) -> float:
    return sum([await loss_of(await bench.handle.get_property("compare")) for bench in benches])


def _chosen(brief: Brief) -> list[Target]:
    """The screens that differ, at all their sizes, and then as many others as fit: they must not suffer."""
    targets = [target for target in brief.run.targets if brief.run.designs[target.name]]
    names = {finding.target for finding in brief.findings}
    routes = list(dict.fromkeys(target.route for target in sorted(targets, key=lambda each: each.name not in names)))
    return sorted(targets, key=lambda target: routes.index(target.route))[:_MOST_PAGES]


async def _bench(
    brief: Brief, app: WebApp, target: Target, page: Page, editable: dict[Path, Stylesheet]
) -> Bench | None:
    """`None` if the page has no design, or one of some other screen."""
    match = await comparer(brief.run, app, target, page)
    if not match:
        return None
    await match.script.evaluate("script => { script.stopTransitions(); }")
    sheets = await Sheets.of(page, brief.run)
    files = await editable_sheets(sheets, brief)
    script = await load_script(page, Path(__file__).with_name("leads.js"))
    given = [sheets.handle, match.compare, list(map(str, files))]
    handle = await script.evaluate_handle("(script, given) => script.bench(...given)", given)
    if await handle.evaluate("bench => bench.comparison.coverage") < _LEAST_COVERAGE:
        return None
    editable |= files

    async def read_again() -> None:
        if again := await comparer(brief.run, app, target, page):
            await handle.evaluate("(bench, compare) => { bench.compare = compare; }", again.compare)

    return Bench(script, handle, read_again if match.is_picture else None)


async def _habits(benches: list[Bench], sheets: dict[Path, Stylesheet], variables: list[str]) -> Habits:
    call = "(script, given) => script.survey(...given)"
    surveys = [json.loads(await bench.script.evaluate(call, [bench.handle, variables])) for bench in benches]
    ems = {block: em for survey in reversed(surveys) for block, em in survey["ems"].items()}
    return Habits(sheets.values(), ems, surveys[0]["rem"], surveys[0]["variables"])
