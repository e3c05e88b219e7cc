"""Pictures of what a shot does not show: it is scrolled away inside a box, or lies below the first screen."""

from collections import Counter
from collections.abc import AsyncIterator, Sequence
from contextlib import asynccontextmanager, suppress
from pathlib import Path

import anyio
from attrs import evolve
from playwright.async_api import Error, JSHandle, Locator

from trueup import Problem, Target
from trueup_web._browser.scripts import load_script
from trueup_web._browser.window import Window
from trueup_web._capture.screenshot import shoot

_SCRIPT = Path(__file__).with_name("out_of_sight.js")
_MAX_PICTURES = 6
"""The most for one target. Each takes a tenth of a second, and room in the report."""
_ENOUGH = 0.5
"""The share of an element that must show for a pin on it to be understood."""
_SECONDS = 20
_SHARES = "(script, given) => script.sharesShown(...given)"


async def picture_hidden(window: Window, target: Target, shot: Path, problems: Sequence[Problem]) -> list[Problem]:
    """The problems, with `elsewhere` set where scrolling shows them. It scrolls, so it runs after the critics."""
    found = list(problems)
    with anyio.move_on_after(_SECONDS), suppress(Error):
        script = await load_script(window.page, _SCRIPT)
        selectors = [problem.selector if problem.box else () for problem in problems]
        elements = await script.evaluate_handle("(script, selectors) => script.elementsAt(selectors)", selectors)
        on_page = await script.evaluate(_SHARES, [elements, True])
        found = [problem if share else evolve(problem, box=None) for problem, share in zip(found, on_page, strict=True)]
        shown = on_page if target.full_page or target.element else await script.evaluate(_SHARES, [elements])
        waiting = _by_cause(problems, [number for number, share in enumerate(shown) if share < _ENOUGH])
        for count in range(_MAX_PICTURES):
            if not waiting:
                break
            file, first = shot.with_suffix(f".scrolled-{count + 1}.png"), waiting[0]
            async with _visiting(script, await elements.get_property(str(first))):
                shares = await script.evaluate(_SHARES, [elements])
                seen = [number for number in waiting if shares[number] > (shown[first] if number == first else _ENOUGH)]
                waiting = [number for number in waiting[1:] if number not in seen]
                if not seen:
                    continue
                capture = await shoot(window, evolve(target, full_page=False, element=None), file, lambda _: None)
                boxes = await script.evaluate(
                    "(script, [all, seen]) => seen.map((at) => script.boxOf(all[at]))", [elements, seen]
                )
            for number, box in zip(seen, boxes, strict=True):
                left, top, width, height = (length * capture.scale for length in box)
                kept = found[number].box if on_page[number] >= _ENOUGH else None
                found[number] = evolve(found[number], box=kept, elsewhere=(file, (left, top, width, height)))
    return found


def _by_cause(problems: Sequence[Problem], numbers: list[int]) -> list[int]:
    """Sorts `numbers` so that one problem of each rule and source line comes before any second one."""
    seen: Counter[tuple[str, str | None]] = Counter()
    ranks = {}
    for number in numbers:
        seen[cause := (problems[number].rule, problems[number].source)] += 1
        ranks[number] = seen[cause]
    return sorted(numbers, key=ranks.__getitem__)


@asynccontextmanager
async def _visiting(script: JSHandle, element: JSHandle) -> AsyncIterator[None]:
    leave = await script.evaluate_handle("(script, element) => script.visit(element)", element)
    yield
    await leave.evaluate("leave => leave()")


@asynccontextmanager
async def brought_into_view(locator: Locator) -> AsyncIterator[bool]:
    """Yields whether the last of its elements had to be scrolled to. The page is then scrolled back."""
    script, elements = await load_script(locator.page, _SCRIPT), (await locator.element_handles())[-1:]
    if not elements or not await locator.last.is_visible() or await script.evaluate(_SHARES, [elements]) > [0.99]:
        yield False
        return
    async with _visiting(script, elements[0]):
        yield True
