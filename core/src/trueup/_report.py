"""The evidence of a run, as one HTML file that needs no other."""

import base64
import math
import struct
from importlib.resources import files
from pathlib import Path
from typing import Any

import jinja2

from trueup._look import Look, Sight
from trueup._result import Result
from trueup._values import Finding, Run

_MOST_PINS = 40


def write_report(run: Run, before: Look, after: Look, result: Result) -> Path:
    environment = jinja2.Environment(autoescape=True, undefined=jinja2.StrictUndefined, trim_blocks=True)
    page = environment.from_string(files("trueup").joinpath("report.html").read_text("utf-8")).render(
        style=files("trueup").joinpath("report.css").read_text("utf-8"),
        project=run.project.name,
        result=result,
        found=len(before.findings),
        left=len(after.findings),
        targets=[_target(old, new) for old, new in zip(before.sights, after.sights, strict=True)],
        diff=[_diff_line(line) for line in result.diff.split("\n") if not line.startswith(("diff --git", "index "))],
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
        "before": _view(before),
        "after": _view(after),
    }


def _view(sight: Sight) -> dict[str, Any]:
    picture = _picture(sight.capture.shot)
    size = (picture["width"] / sight.capture.scale, picture["height"] / sight.capture.scale)
    return picture | {
        "score": None if sight.score is None else math.floor(sight.score),
        "findings": sight.findings,
        "pins": [(n, pin) for n, each in enumerate(sight.findings[:_MOST_PINS], 1) if (pin := _pin(each, *size))],
    }


def _picture(file: Path) -> dict[str, Any]:
    png = file.read_bytes()
    width, height = struct.unpack(">II", png[16:24])
    return {"url": f"data:image/png;base64,{base64.b64encode(png).decode()}", "width": width, "height": height}


def _pin(finding: Finding, width: float, height: float) -> str | None:
    """CSS that lays a finding's box over the picture. `None` if it is not in the picture."""
    if finding.box is None:
        return None
    x, y, across, down = finding.box
    left, top, right, bottom = max(x, 0), max(y, 0), min(x + across, width), min(y + down, height)
    if left > right or top > bottom:
        return None
    shares = (left / width, top / height, (right - left) / width, (bottom - top) / height)
    return "left:{:.2%};top:{:.2%};width:{:.2%};height:{:.2%}".format(*shares)


def _diff_line(line: str) -> tuple[str, str]:
    kind = "file" if line[:3] in ("---", "+++") else {"+": "added", "-": "removed", "@": "place"}.get(line[:1], "same")
    return kind, line.rstrip("\r")
