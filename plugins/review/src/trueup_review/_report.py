"""A review as one HTML file that needs no other."""

import base64
import hashlib
import math
from concurrent.futures import ThreadPoolExecutor
from functools import partial
from itertools import count, zip_longest
from typing import Any

from trueup.internal import IMPACTS, Failure, Observation
from trueup_reports.internal import Picture, asset, embedded, pins, size_of, thumbnail, write_page
from trueup_review._summary import Review, gist, rules_of, severity

_PICTURE_BYTES = 24 << 20  # of PNGs in all. Past their share of that, pictures are compressed.
_THREADS = 4


def write_report(review: Review) -> None:
    assert review.report
    measurement, script = review.measurement, asset("review.js", "trueup_review")
    observations = (
        sorted(measurement.observations, key=severity)
        if len(measurement.observations) > 48
        else measurement.observations
    )
    targets = [*map(_failed, measurement.failures), *map(_seen, observations)]
    with ThreadPoolExecutor(_THREADS) as pool:
        thumbnails = list(pool.map(_thumbnail, targets))
    share = _PICTURE_BYTES // (2 * len(targets))
    write_page(
        review.report,
        "trueup_review",
        "review.html",
        review=review,
        rules=review.rules,
        differences=review.measurement.differences,
        targets=targets,
        anchors={target["name"]: f"t{number}" for number, target in enumerate(targets, 1)},
        is_audited=any(observation.violations is not None for observation in measurement.examined),
        embedded=partial(embedded, max_bytes=min(share, 1 << 20), widest=1440 if len(targets) > 48 else 2000),
        thumbnails=thumbnails,
        gist=gist,
        script=script,
        script_hash=base64.b64encode(hashlib.sha256(script.encode()).digest()).decode(),
    )


def _thumbnail(target: dict[str, Any]) -> Picture | None:
    return thumbnail(target["shot"], 260 if target["is_narrow"] else 520, 360) if target["shot"] else None


def _failed(failure: Failure) -> dict[str, Any]:
    width, height = size_of(failure.shot) if failure.shot else (0, 0)
    target = failure.target
    return {
        "name": target.name,
        "spec": target,
        "shot": failure.shot,
        "reason": failure.reason,
        "is_narrow": width < height,
    }


def _seen(observation: Observation) -> dict[str, Any]:
    capture, rules = observation.capture, rules_of([observation])
    width, height = (side / capture.scale for side in size_of(capture.shot))
    numbers = count(1)
    findings = [(next(numbers), finding.box) for finding in observation.findings]
    causes = [[[(next(numbers), place) for place in cause] for cause in rule.causes] for rule in rules]
    # Not every pin has room, so each cause has one before any has two.
    ranks = zip_longest(*(cause for own in causes for cause in own))
    places = [(each[0], each[1].box) for rank in ranks for each in rank if each]
    marks = pins((each for pair in zip_longest(findings, places) for each in pair if each), width, height)
    return {
        "name": capture.target.name,
        "spec": capture.target,
        "shot": capture.shot,
        "reason": None,
        "design": observation.design_shot,
        "design_share": observation.design_shot and min(1, size_of(observation.design_shot)[0] / capture.scale / width),
        "width": round(width),
        "window": capture.window_width or round(width),
        "is_narrow": (capture.window_width or width) <= 800,
        "score": None if observation.score is None else math.floor(observation.score),
        "findings": observation.findings,
        "for_person": observation.for_person,
        "content": observation.content,
        "compared": observation.compared,
        "rules": rules,
        "causes": causes,
        "worst": max((rule.impact for rule in rules), key=IMPACTS.index, default=None),
        "pins": marks,
        "folded": {number for own in causes for cause in own for number, _ in cause[1:]},
        "pinned": {pin.number for pin in marks},
    }
