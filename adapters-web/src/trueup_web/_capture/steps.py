"""Carries out a target's `pre_steps`."""

from typing import Any, cast

from playwright.async_api import Error, Locator, Page

from trueup import Step
from trueup_web._browser.launcher import cause


async def perform(page: Page, step: Step) -> str | None:
    """Returns why the step failed, if it did."""
    if step.action == "set_attribute" and not step.attr:
        return "it needs an 'attr'"
    try:
        if step.selector:
            await _act(page.locator(step.selector).first, step)
        elif step.action == "press":
            await page.keyboard.press(step.value)
        else:
            return "it needs a 'selector'"
    except Error as error:
        return cause(error).partition("\n")[0]
    return None


async def _act(element: Locator, step: Step) -> None:
    timeout = step.timeout_ms
    match step.action:
        case "click":
            await element.click(timeout=timeout)
        case "hover":
            await element.hover(timeout=timeout)
        case "focus":
            await element.focus(timeout=timeout)
        case "fill":
            await element.fill(step.value, timeout=timeout)
        case "press":
            await element.press(step.value, timeout=timeout)
        case "wait_for":
            await element.wait_for(state=cast(Any, step.state), timeout=timeout)  # Playwright names the valid states
        case "set_attribute":
            await element.evaluate(
                "(element, pair) => element.setAttribute(...pair)", [step.attr, step.value], timeout=timeout
            )
