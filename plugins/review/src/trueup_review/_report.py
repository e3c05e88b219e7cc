"""A review as one HTML file that needs no other."""

import base64
import hashlib
import math
from collections.abc import Iterable, Iterator, Sequence
from concurrent.futures import ThreadPoolExecutor
from functools import partial
from itertools import count, zip_longest
from pathlib import Path
from typing import Any

from trueup import Box, Finding
from trueup_reports.internal import Picture, asset, embedded, pins, size_of, thumbnail, write_page
from trueup_review._summary import IMPACTS, Accepted, Review, Rule, accepted_rules, gist, rules_of, severity
from trueup_runs.internal import Failure, Observation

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
    targets = [*map(_failed, measurement.failures), *(_seen(seen, review) for seen in observations)]
    with ThreadPoolExecutor(_THREADS) as pool:
        thumbnails = list(pool.map(_thumbnail, targets))
    share = _PICTURE_BYTES // sum(2 + len(target.get("scrolled", ())) for target in targets)
    write_page(
        review.report,
        "trueup_review",
        "review.html",
        review=review,
        rules=review.rules,
        differences=review.measurement.differences,
        accepted=[_known(reason, review) for reason in dict.fromkeys(known.reason for known in review.accepted)],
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


def _differences(accepted: Iterable[Accepted]) -> list[Finding]:
    return [known.item for known in accepted if isinstance(known.item, Finding)]


def _known(reason: str, review: Review) -> dict[str, Any]:
    own = [known for known in review.accepted if known.reason == reason]
    differences = _differences(own)
    return {
        "reason": reason,
        "rules": accepted_rules(own),
        "differences": list({str(finding): finding for finding in differences}.values()),
        "targets": [finding.target for finding in differences],
    }


def _numbered(findings: Sequence[Finding], rules: Sequence[Rule], numbers: Iterator[int]) -> dict[str, Any]:
    """Number the findings and places. Not every pin has room, so in `ranked` each cause has one before any has two."""
    numbered = [(next(numbers), finding) for finding in findings]
    causes = [[[(next(numbers), place) for place in cause] for cause in rule.causes] for rule in rules]
    places = [pair for rank in zip_longest(*(cause for own in causes for cause in own)) for pair in rank if pair]
    return {
        "findings": numbered,
        "rules": list(zip(rules, causes, strict=True)),
        "ranked": [pair for pairs in zip_longest(numbered, places) for pair in pairs if pair],
        "repeats": {number for own in causes for cause in own for number, _ in cause[1:]},
    }


def _seen(observation: Observation, review: Review) -> dict[str, Any]:
    capture, rules, numbers = observation.capture, rules_of([observation]), count(1)
    width, height = (side / capture.scale for side in size_of(capture.shot))
    accepted = [known for known in review.accepted if known.target == capture.target.name]
    new = _numbered(observation.findings, rules, numbers)
    known = _numbered(_differences(accepted), accepted_rules(accepted), numbers)
    boxes: dict[Path, list[tuple[int, Box | None]]] = {capture.shot: []}
    for number, item in (*new["ranked"], *known["ranked"]):
        shot, box = getattr(item, "elsewhere", None) or (capture.shot, item.box)
        boxes.setdefault(shot, []).append((number, box))
    marks = pins(boxes.pop(capture.shot), width, height)
    scrolled = {shot: pins(own, *size_of(shot)) for shot, own in sorted(boxes.items())}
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
        "new": new,
        "known": known,
        "reasons": list(dict.fromkeys(known.reason for known in accepted)),
        "worst": max((rule.impact for rule in rules), key=IMPACTS.index, default=None),
        "pins": marks,
        "scrolled": scrolled,
        "accepted": (accepted_numbers := {number for number, _ in known["ranked"]}),
        "folded": new["repeats"] | accepted_numbers,
        "pinned": {pin.number for own in (marks, *scrolled.values()) for pin in own},
    }
