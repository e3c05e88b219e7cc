"""Findings and a score for a capture that is no more than its pixels."""

from anyio.to_thread import run_sync

from trueup import Capture, Critique, Run
from trueup_match._designs.html import designs_for, picture_files
from trueup_match._model import Row
from trueup_match._verdict import Measured, verdict
from trueup_web.internal import WebApp

_INSIDE = 0.8
"""The share of a difference that must lie in an element for it to be named after that."""


async def critique_screen(run: Run, app: object, capture: Capture) -> Critique:
    from trueup_match._designs.decoding import decoded, load
    from trueup_match._designs.pictures import announce, pictures_of, serving
    from trueup_match._vision.screens.compare import compare
    from trueup_match._vision.screens.masks import masked

    target = capture.target
    shot = await run_sync(decoded, capture.shot.read_bytes(), capture.scale)
    pictures = await pictures_of(run, app, target, picture_files(run, target))
    drawn = {}
    for design in await designs_for(run, app, target) if isinstance(app, WebApp) else ():
        drawn[await run_sync(load, design.shot, run.warn)] = design.shot
    hidden = [(left, top, left + width, top + height) for left, top, width, height in capture.masks]
    tried = [
        (picture, await run_sync(compare, *await run_sync(masked, shot, picture, hidden)))
        for picture in [*serving(run, target, pictures, shot.shape[1]), *drawn]
    ]
    if not tried:
        run.warn(f"Target '{target.name}' was not measured: it needs a picture that is drawn for its width.")
        return Critique()
    picture, like = max(tried, key=lambda attempt: (attempt[1].coverage, -len(attempt[1].rows)))
    whole = await run_sync(picture.reduced, like.scale, shot[-1, 0]) if hidden else like.design
    design_shot = drawn.get(picture) or await run_sync(announce, run, target, picture, like.scale, whole)
    rows = [_named(row, capture) for row in like.rows]
    return verdict(run, target, Measured(rows=rows, pairs=like.pairs, coverage=like.coverage, design_shot=design_shot))


def _named(row: Row, capture: Capture) -> Row:
    """Names the row after the smallest element around it. A missing thing's box is in the design, so it gets none."""
    from trueup_match._vision.pixels import share_inside

    left, top, width, height = row["box"]
    holders = [
        (across * down, name)
        for (x, y, across, down), name in capture.names
        if share_inside((left, top, left + width, top + height), (x, y, x + across, y + down)) > _INSIDE
    ]
    if not holders or row["is"] == "missing":
        return row
    return row | {"element": f"{row['element']}, in {min(holders)[1]}"}
