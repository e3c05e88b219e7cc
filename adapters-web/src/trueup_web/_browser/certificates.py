"""Dev servers sign their own certificates, so those of this machine are accepted. No other host's is."""

from contextlib import suppress
from typing import Any

from playwright.async_api import Browser, Error

from trueup_web._browser.network import origin_of
from trueup_web._server.site import is_loopback


async def trust_loopback(browser: Browser, distrusted: set[str]) -> None:
    """Accept loopback's certificates in a Chromium. Playwright's `ignore_https_errors` would accept any host's.

    The origins that are refused go into `distrusted`, since their requests look as if the page had cancelled them.
    """
    if browser.browser_type.name != "chromium":
        return
    session = await browser.new_browser_cdp_session()

    async def decide(event: dict[str, Any]) -> None:
        action = "continue" if is_loopback(event["requestURL"]) else "cancel"
        if action == "cancel":
            distrusted.add(origin_of(event["requestURL"]))
        with suppress(Error):  # the browser has closed
            await session.send("Security.handleCertificateError", {"eventId": event["eventId"], "action": action})

    session.on("Security.certificateError", decide)
    await session.send("Security.enable")
    await session.send("Security.setOverrideCertificateErrors", {"override": True})
