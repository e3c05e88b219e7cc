"""The pictures among a target's designs, each decoded once for a run."""

import asyncio
import base64
from pathlib import Path

from anyio.to_thread import run_sync

from trueup import Run, Target, TrueupError
from trueup_match._designs.decoding import Picture, check_size, load, save
from trueup_match._vision.pixels import Pixels
from trueup_web.internal import WebApp

_MAX_SVG_BYTES = 50_000_000
_SIZE = "image => image.decode().then(() => [image.width, image.height], () => null)"


async def pictures_of(run: Run, app: object, target: Target, files: list[Path]) -> list[Picture]:
    known: dict[object, Picture] = run.memo.setdefault("match.pictures", {})
    found = []
    async with run.memo.setdefault("match.decoding", asyncio.Lock()):
        for file in files:
            if file.suffix.lower() != ".svg":
                found.append(known.get(file) or known.setdefault(file, await run_sync(load, file, run.warn)))
            elif isinstance(app, WebApp):
                key = (file, target.name)
                found.append(known.get(key) or known.setdefault(key, await _drawn(run, app, target, file)))
            else:
                run.warn(
                    f"The design '{file.name}' was not measured: only a web app's browser draws SVG. Export a PNG."
                )
    return found


def serving(run: Run, target: Target, pictures: list[Picture], width: float) -> list[Picture]:
    """The pictures that fit the screen's width at a usual scale, or else those that fit no other target's."""
    if fitting := [picture.as_screen() for picture in pictures if picture.scale_for(width)]:
        return fitting
    devices = [(other, run.config.devices.get(other.device or "")) for other in run.targets if not target.design_ref]
    widths = [(device and device.width) or target.viewport_width for target, device in devices]
    return [picture for picture in pictures if not any(other and picture.scale_for(other) for other in widths)]


def announce(run: Run, target: Target, picture: Picture, scale: float, design: Pixels) -> Path:
    """Warn of the scale that was assumed, save the design as it was compared, and return its path."""
    if scale != 1:
        size = f"{design.shape[1]} by {design.shape[0]} px"
        run.warn(f"The design '{picture.name}' was read as a {scale:.3g}x export of {size}, for '{target.name}'.")
    if (key := ("shot", target.name, scale)) not in picture.memo:
        number = [file.name for file in run.designs[target.name]].index(picture.name) + 1
        picture.memo[key] = run.evidence / "design" / f"{run.targets.index(target) + 1}-{number}.png"
        save(design, picture.memo[key])
    return Path(picture.memo[key])


async def _drawn(run: Run, app: WebApp, target: Target, file: Path) -> Picture:
    """An SVG is shown as an image, which runs no script and fetches nothing."""
    if file.stat().st_size > _MAX_SVG_BYTES:
        raise TrueupError(f"The design '{file.name}' is over {_MAX_SVG_BYTES // 10**6} MB. Export it as a PNG.")
    frame = run.evidence / "design" / "svg.html"
    frame.parent.mkdir(exist_ok=True)
    source = f"data:image/svg+xml;base64,{base64.b64encode(file.read_bytes()).decode()}"
    frame.write_text(f'<!doctype html><body style="margin:0"><img style="display:block" src="{source}">')
    shot = frame.with_suffix(".png")
    try:
        async with app.open_file(target, frame) as page:
            if not (size := await page.locator("img").evaluate(_SIZE)):
                raise TrueupError(f"The design '{file.name}' is not an SVG that a browser can draw. Export it again.")
            check_size(file.name, *size)
            await page.locator("img").screenshot(path=shot, scale="css", omit_background=True)
        return await run_sync(load, shot, run.warn, file.name)
    finally:
        frame.unlink()
        shot.unlink(missing_ok=True)
