"""Playwright's emulation, repeated in a second DevTools session.

Chromium takes a picture by the screen of the session that asks, and gives each new document the touch, focus and media
of the last session. So both sessions have to say the same.
"""

from collections.abc import Mapping
from typing import Any

from playwright.async_api import CDPSession

FEATURES = {
    "color_scheme": "prefers-color-scheme",
    "forced_colors": "forced-colors",
    "reduced_motion": "prefers-reduced-motion",
}
"""The options of a context that are media features."""


async def mirror_input(cdp: CDPSession, options: Mapping[str, Any]) -> None:
    await cdp.send("Emulation.setFocusEmulationEnabled", {"enabled": True})
    await mirror_touch(cdp, options)


async def mirror_touch(cdp: CDPSession, options: Mapping[str, Any]) -> None:
    if options.get("has_touch"):
        await cdp.send("Emulation.setTouchEmulationEnabled", {"enabled": True})


async def pin_fonts(cdp: CDPSession) -> None:
    """Set the monospace font, or a long page's screenshot would reset it to the headless shell's own."""
    browser = await cdp.send("Browser.getVersion")
    if browser["product"].startswith("HeadlessChrome") and "Linux" in browser["userAgent"]:
        await cdp.send("Page.enable")
        await cdp.send("Page.setFontFamilies", {"fontFamilies": {"fixed": "Courier New"}})


async def mirror_media(cdp: CDPSession, options: Mapping[str, Any], media: str | None) -> None:
    features = [{"name": feature, "value": options[name] or ""} for name, feature in FEATURES.items()]
    await cdp.send("Emulation.setEmulatedMedia", {"media": media or "", "features": features})


async def mirror_screen(cdp: CDPSession, options: Mapping[str, Any], size: Any, screen: Any) -> None:
    is_mobile, is_wide = bool(options.get("is_mobile")), screen["width"] > screen["height"]
    turn = "portraitPrimary" if is_mobile and not is_wide else "landscapePrimary"
    metrics = size | {
        "mobile": is_mobile,
        "screenWidth": screen["width"],
        "screenHeight": screen["height"],
        "deviceScaleFactor": options.get("device_scale_factor", 1),
        "screenOrientation": {"type": turn, "angle": 90 if is_mobile and is_wide else 0},
    }
    await cdp.send("Emulation.setDeviceMetricsOverride", metrics)
