"""Cuts the worst findings out of their pictures, for a model to look at."""

from collections.abc import Iterator
from itertools import zip_longest
from pathlib import Path

from attrs import frozen

from trueup import Box
from trueup_reports.internal import cropped
from trueup_review._summary import Review, instance
from trueup_runs.internal import Observation

MAX_CROPS = 12
_LONGEST_SIDE = 900
_MAX_BYTES = 400_000
_AROUND = 48


@frozen
class Crop:
    file: Path
    caption: dict[str, str]


def crops_of(review: Review, many: int) -> list[Crop]:
    observations = {observation.capture.target.name: observation for observation in review.measurement.examined}
    crops: list[Crop] = []
    for target, words, box in _worst(review):
        if len(crops) == many or not review.folder:
            break
        if file := _cut(observations[target], box, review.folder / f"crop-{len(crops) + 1}.png"):
            crops.append(Crop(file, {"target": target, "shows": words[:300], "file": str(file)}))
    return crops


def _worst(review: Review) -> Iterator[tuple[str, str, Box]]:
    """What to crop: differences and broken rules by turns, and then the other places where rules are broken."""
    differences = [
        (finding.target, str(finding), finding.box) for finding, _ in review.measurement.differences if finding.box
    ]
    cases = [
        {
            f"{problem.rule}: {instance(problem)}": (target, problem.box)
            for target, problem in reversed(rule.cases)
            if problem.box
        }
        for rule in review.rules
    ]
    by_rule = [[(target, words, box) for words, (target, box) in reversed(case.items())] for case in cases]
    problems = [problem for rank in zip_longest(*by_rule) for problem in rank if problem]
    return (finding for pair in zip_longest(differences, problems) for finding in pair if finding)


def _cut(observation: Observation, box: Box, file: Path) -> Path | None:
    """Save a crop around the box. `None` if the box is not on the picture."""
    if not (crop := cropped(observation.capture.shot, box, observation.capture.scale, _AROUND, 2 * _LONGEST_SIDE)):
        return None
    crop.thumbnail((_LONGEST_SIDE, _LONGEST_SIDE))
    crop.save(file)
    if file.stat().st_size > _MAX_BYTES:  # a photograph
        file.unlink()
        crop.save(file := file.with_suffix(".jpg"), quality=80)
    return file
