"""What an agent is shown of its run. The design is always on the left, and the app on the right."""

import math
from collections.abc import Iterator, Mapping, Sequence
from itertools import islice
from pathlib import Path
from typing import TYPE_CHECKING, Any

from trueup_reports.internal import cropped, labelled, opened, side_by_side, size_of
from trueup_runs.internal import Measurement, Observation

if TYPE_CHECKING:
    from PIL.Image import Image

MAX_CROPS = 12
_MAX_COMPARISONS = 6
_MAX_STRIPS = 2
"""Each image takes about as much of an agent's context as 30 findings do."""
_STRUCTURE = ("order", "arrangement", "presence")
_AROUND = 140
"""Pixels of margin in a crop. The app's part is seldom where the design's is, and both must show."""
_CROP = (1400, 700)
_WHOLE = (1568, 1568)
"""Hosts shrink or refuse what is larger."""
_MAX_FOLDS = 4
"""The most columns that a long page is folded into. With more, nothing could be read."""
_STRIP_SCALE = 0.5


def comparisons_of(measurement: Measurement) -> list[dict[str, str]]:
    """An image of design beside app for each target that has a design, the worst first."""
    worst = sorted(measurement.observations, key=lambda observation: observation.score or 0)
    designed = [(observation, observation.design_shot) for observation in worst if observation.design_shot]
    return [_comparison(*pair) for pair in designed[:_MAX_COMPARISONS]]


def _comparison(observation: Observation, design: Path) -> dict[str, str]:
    """Save an image of design beside app. A long page is folded into several such pairs of columns."""
    capture = observation.capture
    sides = {
        "design": _in_units(design, _design_scale(observation, design)),
        "app": _in_units(capture.shot, capture.scale),
    }
    width, height = sum(side.width for side in sides.values()), max(side.height for side in sides.values())
    folds = min(max(round(math.sqrt(height / width)), 1), _MAX_FOLDS)
    step = min(math.ceil(height / folds), (_MAX_FOLDS + 1) * width)
    parts = [
        labelled(
            image.crop((0, top, image.width, min(top + step, image.height))), f"{name}, from {top} px" if top else name
        )
        for top in range(0, folds * step, step)
        for name, image in sides.items()
        if top < image.height
    ]
    file = _saved(side_by_side(parts), _WHOLE, capture.shot.with_suffix(".beside.jpg"))
    return {"target": capture.target.name, "shows": "design beside app", "file": file}


def strips_of(measurement: Measurement, other_widths: Mapping[Path, Mapping[int, Path]]) -> list[dict[str, str]]:
    """An image for each screen, of the app at the widths that have no design."""
    screens: dict[str | None, tuple[Observation, dict[int, Path]]] = {}
    for other in sorted(measurement.observations, key=lambda observation: observation.score or 0):
        _, shots = screens.setdefault(other.capture.target.route, (other, {}))
        shots |= {width: file for width, file in other_widths.get(other.capture.shot, {}).items() if width not in shots}
    return [_strip(*screen) for screen in screens.values() if screen[1]][:_MAX_STRIPS]


def _strip(observation: Observation, shots: Mapping[int, Path]) -> dict[str, str]:
    widths, capture = sorted(shots), observation.capture
    parts = [labelled(_in_units(shots[width], capture.scale / _STRIP_SCALE), f"{width} px") for width in widths]
    file = _saved(side_by_side(parts), _WHOLE, capture.shot.with_suffix(".widths.jpg"))
    shows = f"the app at {', '.join(map(str, widths))} px, which have no design"
    return {"target": capture.target.name, "shows": shows, "file": file}


def crops_of(measurement: Measurement, findings: Sequence[Mapping[str, Any]], many: int) -> list[dict[str, str]]:
    """Close-ups of the findings that are about structure."""
    return list(islice(_crops(measurement, findings), many))


def _crops(measurement: Measurement, findings: Sequence[Mapping[str, Any]]) -> Iterator[dict[str, str]]:
    observations = {observation.capture.target.name: observation for observation in measurement.observations}
    told = {(finding["element"], finding["property"]) for finding in findings if finding["property"] in _STRUCTURE}
    for number, (finding, _) in enumerate(measurement.differences, 1):
        observation = observations[finding.target]
        capture, design = observation.capture, observation.design_shot
        if (finding.element, finding.property) in told and finding.box and design:
            sides = ((design, _design_scale(observation, design)), (capture.shot, capture.scale))
            parts = [
                part for file, scale in sides if (part := cropped(file, finding.box, scale, _AROUND, 2 * _CROP[1]))
            ]
            if parts:
                file = _saved(side_by_side(parts), _CROP, capture.shot.with_name(f"crop-{number}.jpg"))
                yield {"target": finding.target, "shows": str(finding)[:300], "file": file}


def _design_scale(observation: Observation, design: Path) -> int:
    capture = observation.capture
    return max(1, round(size_of(design)[0] * capture.scale / size_of(capture.shot)[0]))


def _in_units(png: Path, scale: float) -> "Image":
    with opened(png) as image:
        return image.convert("RGB").resize((max(round(image.width / scale), 1), max(round(image.height / scale), 1)))


def _saved(image: "Image", bounds: tuple[int, int], file: Path) -> str:
    image.thumbnail(bounds)
    image.save(file, quality=85)
    return str(file)
