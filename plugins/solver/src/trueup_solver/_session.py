"""Opens several targets at once, and finds one patch for them all."""

import asyncio
import os
import re
from collections.abc import Sequence
from contextlib import AsyncExitStack
from pathlib import Path

from attrs import field, frozen
from playwright.async_api import Page

from trueup import Brief, Edit, Run, Target, record_reasons
from trueup.internal import first_few
from trueup_match.internal import comparer, is_same_screen
from trueup_solver._candidates.facts import NameFact, PageFact
from trueup_solver._candidates.utilities import Utilities, is_library
from trueup_solver._evaluator import Evaluator, OpenPage
from trueup_solver._finish.design_variables import design_variables
from trueup_solver._finish.explaining import explained
from trueup_solver._finish.harms import WidthCheck
from trueup_solver._finish.layouts import Layouts
from trueup_solver._finish.pixels import PixelCheck
from trueup_solver._finish.proof import loss_of
from trueup_solver._finish.reasons import OTHER_SCREEN, give_reasons
from trueup_solver._finish.settling import Settling
from trueup_solver._finish.tidying import Rewrite, even_out, naming
from trueup_solver._finish.tokens import snapping
from trueup_solver._patch.breakpoints import NewRules
from trueup_solver._patch.conventions import Conventions
from trueup_solver._patch.patch import Change, Costs, Patch
from trueup_solver._search.search import Search
from trueup_styles.internal import Sheets, Stylesheet
from trueup_tokens.internal import scale_for
from trueup_web.internal import WebApp, load_script

_SCRIPT = Path(__file__).with_name("js") / "survey.js"
_UNSURE = 1.6
"""An edit must gain this many times as much where the design is compressed, or drawn by another rasteriser."""


@frozen(kw_only=True)
class Solution:
    sheets: dict[Path, Stylesheet] = field(factory=dict)
    targets: Sequence[Target] = ()
    """The targets that were compared with a design."""
    patch: Patch = field(factory=dict)
    edits: dict[Change, Edit] = field(factory=dict)
    before: float = 0
    after: float = 0


async def solution(brief: Brief, app: WebApp, targets: Sequence[Target]) -> Solution:
    """Find a patch for the targets. One that has no design is only protected from harm."""
    async with AsyncExitStack() as stack:
        pages = [await stack.enter_async_context(app.open(target, quietly=True)) for target in targets]
        narrowest = min(map(app.width_of, brief.run.targets))
        measured = await asyncio.gather(*(Layouts.of(app, *own, narrowest) for own in zip(targets, pages, strict=True)))
        layouts = {target.name: own for target, own in zip(targets, measured, strict=True)}
        sheets: dict[Path, Stylesheet] = {}
        opened = await asyncio.gather(*(_opened(brief, app, *pair) for pair in zip(targets, pages, strict=True)))
        for _, own in opened:
            sheets |= own
        return await _solved(brief, app, [page for page, _ in opened], sheets, layouts)


async def _solved(
    brief: Brief, app: WebApp, pages: list[OpenPage], sheets: dict[Path, Stylesheet], layouts: dict[str, Layouts]
) -> Solution:
    run, designed = brief.run, [page for page in pages if page.has_design]
    if not designed:
        return Solution()
    every = [block for sheet in sheets.values() for block in sheet.blocks]
    variables = sorted(
        {
            name
            for block in every
            for declaration in block.declarations
            for name in re.findall(r"--[\w-]+", f"{declaration.name} {declaration.value}")
        }
    )
    evaluator = Evaluator(pages, {})
    facts = [PageFact(**fact) for fact in await evaluator.survey("pageFacts", variables)]
    ems = {block: em for page in reversed(facts) for block, em in page.ems.items()}
    evaluator.blocks |= {block.id: block for block in every if block.id in ems}
    if not evaluator.blocks:
        run.warn(f"The built-in worker made no edit: {_why_nothing_is_editable(brief, pages)}")
        return Solution()
    conventions, rules = Conventions(every, facts[0].rem, facts[0].variables), NewRules(sheets)
    costs = Costs(conventions, ems, 1 if all(page.is_exact or page.has_layers for page in designed) else _UNSURE)
    before = await _loss(designed)
    await evaluator.start()
    search = Search(evaluator, conventions, costs, rules, variables, Utilities(every), run.progress)
    width_check = WidthCheck(run, evaluator, rules, layouts)
    pixels = PixelCheck(app, evaluator, conventions, rules)

    await search.run()
    settling = Settling(evaluator=evaluator, search=search, costs=costs, width_check=width_check, rules=rules)
    await settling.screen(pixels)
    if not search.has_drifted and all(page.picture for page in designed):  # another design states each side
        await even_out(evaluator)
    await settling.settle(await _rewrites(run, evaluator, conventions))
    await give_reasons(brief, evaluator, width_check.losses)
    edits = await explained(evaluator, width_check.required, run.folder)
    targets = [page.target for page in designed]
    return Solution(
        sheets=sheets, targets=targets, patch=evaluator.patch, edits=edits, before=before, after=await _loss(designed)
    )


async def _rewrites(run: Run, evaluator: Evaluator, conventions: Conventions) -> list[Rewrite]:
    """The rewrites that replace a literal value with a name: a variable, a token, or the design's own name."""
    scales = {id(scale): scale for page in evaluator.pages if (scale := await scale_for(run, page.target))}
    names = [NameFact(**fact) for page in await evaluator.survey("nameFacts") for fact in page]
    return [naming(conventions), *map(snapping, scales.values()), design_variables(names, conventions.variables)]


def _why_nothing_is_editable(brief: Brief, pages: Sequence[OpenPage]) -> str:
    folder = brief.run.folder.resolve()
    if barred := sorted({os.path.relpath(file, folder) for page in pages for file in page.barred}):
        return f"no file that 'allow' covers styles these pages. Their styles are in {first_few(barred)}."
    return (
        "no rule of these pages could be traced to a source file. They may be built by a script, or come from a "
        "package or another host. Use a coding agent as the worker."
    )


async def _loss(pages: Sequence[OpenPage]) -> float:
    return sum([await loss_of(await page.handle.get_property("comparer")) for page in pages])


async def _opened(brief: Brief, app: WebApp, target: Target, page: Page) -> tuple[OpenPage, dict[Path, Stylesheet]]:
    """Prepares a page for the search, and finds its editable stylesheets. A design of another screen is ignored."""
    match = await comparer(brief.run, app, target, page) if brief.run.designs.get(target.name) else None
    if match and not await is_same_screen(brief.run, app, target, match):
        record_reasons(brief.run, target.name, lambda _: OTHER_SCREEN)
        match = None
    sheets = await Sheets.of(page, brief.run)
    files = await sheets.open(lambda file: brief.may_edit(file) and not is_library(file, brief.run))
    script = await load_script(page, _SCRIPT)
    conditions = {"isAtRest": not (target.pre_steps or target.flow), "isSoft": bool(match and match.is_soft)}
    given = [sheets.handle, match and match.handle, list(map(str, files)), conditions]
    handle = await script.evaluate_handle("(script, given) => script.evaluator(...given)", given)

    async def read_again() -> None:
        if match and not match.is_picture:
            await match.handle.evaluate("comparer => comparer.restore()")
        elif again := await comparer(brief.run, app, target, page):
            await handle.evaluate("(evaluator, comparer) => { evaluator.comparer = comparer; }", again.handle)

    opened = OpenPage(
        target=target, page=page, width=app.width_of(target), script=script, handle=handle, has_design=bool(match),
        is_exact=bool(match and not match.is_soft), read_again=read_again if match else None,
        has_layers=bool(match and match.has_layers),
        barred=[sheet.file for key, sheet in sheets.files.items() if key not in files],
        picture=match.design_shot if match and match.is_picture and match.is_whole and not target.mask else None,
    )  # fmt: skip
    return opened, files
