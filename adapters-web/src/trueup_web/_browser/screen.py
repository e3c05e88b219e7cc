"""Turns a target and its device into the options of a browser context."""

import difflib
from collections.abc import Mapping
from typing import Any

from trueup import Config, Device, Target, TrueupError
from trueup_runs.internal import zone_name

MAX_PIXELS = 80_000_000
_WIDTH, _HEIGHT = 1440, 900


def context_options(target: Target, config: Config, presets: Mapping[str, Mapping[str, Any]]) -> dict[str, Any]:
    options: dict[str, Any] = {
        "viewport": {"width": target.viewport_width or _WIDTH, "height": _HEIGHT},
        "color_scheme": target.color_scheme,
        "forced_colors": target.forced_colors,
        "reduced_motion": "reduce" if target.reduce_motion else "no-preference",
        "timezone_id": zone_name(config),
        "accept_downloads": False,
    }
    if device := config.devices.get(target.device or ""):
        options |= _preset(device, presets)
        options = _overridden(options, device)
        size, scale = options["viewport"], options.get("device_scale_factor", 1)
        if size["width"] * size["height"] * scale**2 > MAX_PIXELS:
            raise TrueupError(
                f"The screen of the device '{target.device}' has over {MAX_PIXELS // 10**6} million pixels. "
                "Lower its 'width', 'height' or 'device_scale_factor'."
            )
    return options


def _preset(device: Device, presets: Mapping[str, Mapping[str, Any]]) -> dict[str, Any]:
    if not device.name:
        return {}
    names = {name.lower(): name for name in presets}
    if name := names.get(device.name.lower()):
        return {key: value for key, value in presets[name].items() if key != "default_browser_type"}
    if device.width and device.height:
        return {}  # the name is only a label
    nearest = names[difflib.get_close_matches(device.name.lower(), names, n=1, cutoff=0)[0]]
    raise TrueupError(
        f"Playwright has no device '{device.name}'. Did you mean '{nearest}'? Or give it a 'width' and a 'height'."
    )


def _overridden(options: dict[str, Any], device: Device) -> dict[str, Any]:
    size = options["viewport"]
    given = {
        "viewport": {"width": device.width or size["width"], "height": device.height or size["height"]},
        "device_scale_factor": device.device_scale_factor if device.device_scale_factor != 1 else None,
        "is_mobile": device.is_mobile,
        "has_touch": device.has_touch,
        "user_agent": device.user_agent,
    }
    return options | {key: value for key, value in given.items() if value}
