"""The evidence of a run, as one HTML file that needs no other and runs no script."""

import base64
import math
import re
import struct
from collections.abc import Sequence
from importlib.resources import files
from pathlib import Path
from typing import Any

import jinja2
from attrs import frozen

from trueup._look import Look, Sight
from trueup._patch import lines_of
from trueup._result import Result
from trueup._values import Finding, Run

_MOST_PINS = 30
_MOST_DIFF_LINES = 3000
_NUMBER_SIZE = 0.045  # about this share of the picture's width, when three pictures stand side by side
# A match goes into a style attribute, so it can hold no semicolon, quote or nested function.
_COLOUR = re.compile(
    r"(#(?:[0-9a-f]{8}|[0-9a-f]{6}|[0-9a-f]{3,4})\b|\b(?:rgba?|hsla?|(?:ok)?l(?:ab|ch))\([-\w.,%/ ]+\))", re.I
)


@frozen
class Picture:
    url: str
    width: int
    height: int


@frozen
class Pin:
    """A finding's box, in shares of its picture."""

    number: int
    left: float
    top: float
    width: float
    height: float
    shift: int
    """How many places its number moves aside for those of its neighbours."""


def write_report(run: Run, before: Look, after: Look, result: Result) -> Path:
    environment = jinja2.Environment(
        autoescape=True, undefined=jinja2.StrictUndefined, trim_blocks=True, lstrip_blocks=True
    )
    environment.filters["split_at_colours"] = _COLOUR.split
    diff = list(lines_of(result.diff))
    page = environment.from_string(files("trueup").joinpath("report.html").read_text("utf-8")).render(
        style=files("trueup").joinpath("report.css").read_text("utf-8"),
        project=run.project.name,
        result=result,
        found=len(before.findings),
        left=len(after.findings),
        most_pins=_MOST_PINS,
        targets=[_target(old, new) for old, new in zip(before.sights, after.sights, strict=True)],
        diff=diff,
        most_diff_lines=_MOST_DIFF_LINES,
    )
    file = run.evidence / "report.html"
    file.write_text(page, "utf-8", errors="replace")
    return file


def _target(before: Sight, after: Sight) -> dict[str, Any]:
    design = next((each.design_shot for each in before.critiques if each.design_shot), None)
    return {
        "name": before.capture.target.name,
        "route": before.capture.target.route or "/",
        "design": design and _picture(design),
        "views": [_view("App", before)] if after is before else [_view("Before", before), _view("After", after)],
    }


def _view(label: str, sight: Sight) -> dict[str, Any]:
    picture = _picture(sight.capture.shot)
    width, height = picture.width / sight.capture.scale, picture.height / sight.capture.scale
    return {
        "label": label,
        "picture": picture,
        "width": round(width),
        "score": None if sight.score is None else math.floor(sight.score),
        "findings": sight.findings,
        "pins": _pins(sight.findings[:_MOST_PINS], width, height),
    }


def _picture(file: Path) -> Picture:
    png = file.read_bytes()
    return Picture(f"data:image/png;base64,{base64.b64encode(png).decode()}", *struct.unpack(">II", png[16:24]))


def _pins(findings: Sequence[Finding], width: float, height: float) -> list[Pin]:
    """The boxes that lie on the picture, cut to its edges."""
    pins, size = [], _NUMBER_SIZE * width
    taken: list[tuple[float, float]] = []
    for number, finding in enumerate(findings, 1):
        if finding.box is None:
            continue
        x, y, across, down = finding.box
        left, top, right, bottom = max(x, 0), max(y, 0), min(x + across, width), min(y + down, height)
        if left <= right and top <= bottom:
            step = -1 if left > width / 2 else 1
            shift = 0
            while any(math.dist(spot, (left + shift * size, top)) < 0.9 * size for spot in taken):
                shift += step
            taken.append((left + shift * size, top))
            pins.append(Pin(number, left / width, top / height, (right - left) / width, (bottom - top) / height, shift))
    return pins
