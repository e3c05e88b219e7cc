"""Runs axe-core on the page that was captured, through all its frames."""

import json
from collections.abc import Mapping
from contextlib import suppress
from functools import cache
from pathlib import Path
from typing import Any

import anyio
from anyio.to_thread import run_sync
from playwright.async_api import Error, Frame, JSHandle, Page

from trueup import Check, Critique, Problem, Run, Target
from trueup_axe._contrast import nearest_passing
from trueup_styles.internal import placed
from trueup_web.internal import load_script, npm_files

_MANIFEST = Path(__file__).with_name("npm.json")
_PAGE_SECONDS, _FRAME_SECONDS = 120, 10
_MAX_PLACED = 1000  # of each rule. The rest are counted, and named by their selectors.
_OF_COLOUR = {"color-contrast", "link-in-text-block"}

Audits = dict[Frame, JSHandle]


async def critique(run: Run, target: Target, page: Page) -> Critique:
    cause = f"axe-core took over {_PAGE_SECONDS} s"
    if source := await _source_for(run):
        try:
            with anyio.move_on_after(_PAGE_SECONDS):
                return Critique(violations=await _violations(run, target, page, source))
        except Error as error:
            if page.is_closed():  # the whole capture is tried again
                raise
            cause = f"axe-core failed with {error.message.splitlines()[0][:200]}"
        run.warn(f"Target '{target.name}': accessibility was not checked, because {cause}.")
    return Critique()


async def examine() -> list[Check]:
    try:
        await run_sync(_source)
    except OSError as error:
        return [Check(name="axe", ok=False, detail=_missing(error))]
    return [Check(name="axe", ok=True, detail=" ".join(json.loads(_MANIFEST.read_text())).replace("@", " "))]


async def _source_for(run: Run) -> str | None:
    async with run.memo.setdefault("axe.fetching", anyio.Lock()):
        if "axe.source" not in run.memo:
            try:
                run.memo["axe.source"] = await run_sync(_source)
            except OSError as error:
                run.memo["axe.source"] = None
                run.warn(f"Accessibility was not checked. {_missing(error)}")
    source: str | None = run.memo["axe.source"]
    return source


def _missing(error: OSError) -> str:
    return f"axe-core could not be fetched from npm ({error}). Go online once, or set NPM_CONFIG_REGISTRY."


@cache
def _source() -> str:
    """A function that makes axe-core, out of reach of a module loader that the page may have."""
    script = npm_files(_MANIFEST) / "axe-core/axe.min.js"
    return f"() => {{ var define, module;\n{script.read_text('utf-8')}\n;return window.axe; }}"


async def _violations(run: Run, target: Target, page: Page, source: str) -> tuple[Problem, ...]:
    audits: Audits = {}
    parts: list[str | None] = []

    async def enter(frame: Frame, context: object) -> None:
        script = await load_script(frame, Path(__file__).with_name("audit.js"))
        given = [await load_script(frame, source), context]
        audit = await script.evaluate_handle("(script, given) => new script.Audit(...given)", given)
        inner = await audit.evaluate("audit => audit.frames()")
        if inner or frame.parent_frame:
            parts.append(await audit.evaluate("audit => audit.part()"))
        audits[frame] = audit
        for member in inner:
            before, selector = len(parts), member["frameSelector"]
            with suppress(Error), anyio.move_on_after(_FRAME_SECONDS):  # a frame without scripts has no timers
                if child := await _frame_at(audit, selector):
                    await enter(child, member["frameContext"])
                    continue
            parts[before:] = [None]
            run.warn(f"Target '{target.name}': the accessibility of the frame {selector} could not be checked.")

    part = await page.locator(target.element).first.element_handle() if target.element else None
    await enter(page.main_frame, part)
    found = await audits[page.main_frame].evaluate("(audit, parts) => audit.violations(parts)", parts or None)
    return await _problems(run, target, json.loads(found), page, audits)


async def _frame_at(audit: JSHandle, selector: object) -> Frame | None:
    holder = (await audit.evaluate_handle("(audit, selector) => audit.find(selector)", selector)).as_element()
    frame = holder and await holder.content_frame()
    return frame if frame and frame.url else None  # one with no address has not started to load


async def _problems(run: Run, target: Target, rules: list[Any], page: Page, audits: Audits) -> tuple[Problem, ...]:
    problems: list[Problem] = []
    by_path: dict[str, dict[int, object]] = {}
    for rule in rules:
        for number, node in enumerate(rule["nodes"]):
            *path, selector = node["target"]
            if number < _MAX_PLACED:
                by_path.setdefault(json.dumps(path), {})[len(problems)] = selector
            problems.append(_problem(rule, node))
    for key, selectors in by_path.items():
        frame: Frame | None = page.main_frame
        for step in json.loads(key):
            frame = await _frame_at(audits[frame], step) if frame in audits else None
        if frame in audits:
            find = "(audit, all) => all.map((selector) => audit.find(selector))"
            elements = await audits[frame].evaluate_handle(find, list(selectors.values()))
            found = await placed(run, target, frame, [problems[number] for number in selectors], elements)
            for number, problem in zip(selectors, found, strict=True):
                problems[number] = problem
    return tuple(problems)


def _problem(rule: Mapping[str, Any], node: Mapping[str, Any]) -> Problem:
    selector = tuple(part for step in node["target"] for part in ([step] if isinstance(step, str) else step))
    return Problem(
        rule=rule["id"],
        impact=node["impact"] or rule["impact"] or "moderate",
        help=rule["help"],
        help_url=rule["helpUrl"].partition("?")[0],
        element=selector[-1],
        selector=selector,
        detail=node.get("failureSummary", ""),
        fix=_better_colour(node) if rule["id"] == "color-contrast" else None,
        of_colour=rule["id"] in _OF_COLOUR,
    )


def _better_colour(node: Mapping[str, Any]) -> str | None:
    data = next((check["data"] for check in node["any"] if check["id"] == "color-contrast"), None) or {}
    if not (data.get("fgColor") and data.get("bgColor") and data.get("expectedContrastRatio")):
        return None
    colour = nearest_passing(data["fgColor"], data["bgColor"], float(data["expectedContrastRatio"].partition(":")[0]))
    return colour and f"color: {colour}"
