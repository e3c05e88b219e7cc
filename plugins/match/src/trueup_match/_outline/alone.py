"""The outline of a design, with no app."""

from collections.abc import Callable
from pathlib import Path

from anyio.to_thread import run_sync

from trueup import Call, Config, Design, Target, TrueupError
from trueup.internal import first_few, plugins_of
from trueup_match._designs.decoding import Picture, check_size
from trueup_match._designs.html import is_page
from trueup_match._designs.pictures import pictures_of
from trueup_match._outline.designs import outline_of_page, outline_of_picture
from trueup_match._outline.fonts import project_fonts
from trueup_runs.internal import Plan, drawn_width, located, new_run_id, offered, read_only, written_config
from trueup_web.internal import WebApp


async def outline_alone(
    call: Call, project: Path, reference: str, width: int | None, warn: Callable[[str], None]
) -> list[str]:
    """The outline's lines. `width` defaults to that of the target that uses the design, or else the design's own."""
    design = await run_sync(_design, call, project, reference, warn)
    config = written_config(project, plugins_of(call), lambda _: None)
    drawn_for = design.width or _configured_width(project, config, design.file)
    target = Target(name="outline", viewport_width=width or drawn_for, full_page=True)
    fonts = await run_sync(project_fonts, project)
    planned = Plan(
        project=project, config=Config(browser=config.browser), targets=(target,), designs={target.name: (design.file,)}
    )
    async with read_only(call, planned, new_run_id(), warn) as run, plugins_of(call).serving(run) as app:
        if not isinstance(app, WebApp):
            raise TrueupError("An outline needs the web plugin's browser. See `trueup plugins`.")
        if is_page(design.file):
            return (await outline_of_page(run, app, target, design.file, fonts)).lines()
        [picture] = await pictures_of(run, app, target, [design.file])
        scale = _scale(picture, width, drawn_for, config)
        if drawn_for and picture.scale_for(drawn_for):
            picture = picture.as_screen()
        if scale != 1:
            warn(f"The design '{picture.name}' was read as a {scale:.3g}x export. If it is not, give its width.")
        return (await outline_of_picture(run, app, target, picture, scale, fonts)).lines()


def _scale(picture: Picture, asked: int | None, drawn_for: int | None, config: Config) -> float:
    if asked:
        check_size(picture.name, asked, len(picture.pixels) * asked // picture.width)
        return picture.width / asked
    own = drawn_width(picture.width, picture.name, config.viewports)
    return (drawn_for and picture.scale_for(drawn_for)) or picture.width / own


def _design(call: Call, project: Path, reference: str, warn: Callable[[str], None]) -> Design:
    first, *others = offered(project, plugins_of(call), [reference], warn).get(reference) or [
        Design(file=located(project, reference))
    ]
    if others:
        names = first_few([f"'{other.name}' {other.reference or other.file}" for other in others])
        warn(f"This is the outline of '{first.name}'. Ask for the other screens one at a time: {names}.")
    return first


def _configured_width(project: Path, config: Config, file: Path) -> int | None:
    for target in config.targets:
        if target.design_ref and (project / target.design_ref).resolve() == file and not target.element:
            device = config.devices.get(target.device or "")
            return (device and device.width) or target.viewport_width
    return None
