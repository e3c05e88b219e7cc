"""Describes the regions in which a capture and its design differ for no known cause."""

from collections import defaultdict
from collections.abc import Sequence

import numpy as np

from trueup_match._designs.decoding import decoded
from trueup_match._model import NOT_LOADED, Overlaid, Rect, Row, box_of
from trueup_match._overlay.layers import Layers
from trueup_match._vision.overlay import Region, differences, shrunk
from trueup_match._vision.photographs import is_photograph
from trueup_match._vision.pixels import bounds, crop, share_inside, size_of, union, written

_NOTICED_LEVELS = 12
_NOTICED_AREA = 150
"""Pixels. A smaller region is noticed only if one looks for it."""
_SAME_PHOTO = 0.6
"""Two photographs that correlate less are not one photograph with another filter or tint."""
_STRUCTURE = 4
"""The strength of another image, or of none."""
_BACKGROUND = 0.1
"""A region that covers this share of a box is its background."""


def unexplained(
    nodes: Sequence[Overlaid], shot: tuple[bytes, float], design: tuple[bytes, float], *, is_soft: bool
) -> tuple[list[Row], list[Row]]:
    """Returns rows of findings and rows of content, at most one for each node. Each PNG comes with its scale."""
    layers = Layers(shot=decoded(*shot), design=decoded(*design))
    regions: dict[int, list[Region]] = defaultdict(list)
    for region in differences(shrunk(layers.design), shrunk(layers.shot), nodes, is_soft=is_soft):
        regions[region.node].append(region)
    findings: list[Row] = []
    content: list[Row] = []
    for number, node in enumerate(nodes):
        own = regions.get(number)
        if node.image == "broken" and node.own and node.found and not _is_alike(layers, node.own, node.found):
            findings.append(_image_row(number, node, NOT_LOADED, "it to load"))
            continue
        if node.image and node.own and node.found and not node.is_explained:
            is_other = own[0].likeness < _SAME_PHOTO if own else _is_other_icon(layers, node)
            if is_other:
                is_data = is_photograph(node.image, crop(layers.shot, node.own))
                (content if is_data else findings).append(_image_row(number, node, "this image", "another"))
                continue
        if own:
            findings.append(_row(number, node, own))
    return findings, content


def _is_alike(layers: Layers, own: Rect, found: Rect) -> bool:
    """Whether an image looks as in the design, which may have a broken one too, or lies beyond the screenshot."""
    return np.array_equal(crop(layers.shot, own), crop(layers.design, found)) or not crop(layers.shot, own).size


def _is_other_icon(layers: Layers, node: Overlaid) -> bool:
    own = node.own or ()
    is_shown = share_inside(own, bounds(layers.shot)) == 1
    return is_shown and layers.has_other_shape(own, (-node.shift[0], -node.shift[1]))


def _image_row(number: int, node: Overlaid, is_: str, want: str) -> Row:
    rect = node.own or ()
    return {
        "element": node.label, "property": "image", "is": is_, "want": want, "box": box_of(rect),
        "nodes": [f"region{number}"], "strengths": [_STRUCTURE],
    }  # fmt: skip


def _row(number: int, node: Overlaid, regions: Sequence[Region]) -> Row:
    largest, rect = max(regions, key=lambda region: region.area), union(region.rect for region in regions)
    area, (width, height) = sum(region.area for region in regions), size_of(node.own or rect)
    is_background = node.kind in {"box", "page"} and area > _BACKGROUND * width * height
    across, down = size_of(largest.rect)
    where = f"over {across:.0f}×{down:.0f} px at {largest.rect[0]:.0f}, {largest.rect[1]:.0f}"  # noqa: RUF001
    return {
        "element": node.label,
        "property": "background" if is_background else "appearance",
        "is": f"{written(largest.is_)} {where}",
        "want": f"{written(largest.want)}, as the design {'shades' if is_background else 'draws'} it",
        "box": box_of(rect),
        "nodes": [f"region{number}"],
        "strengths": [min(region.levels / _NOTICED_LEVELS, region.area / _NOTICED_AREA) for region in regions[:4]],
        "unmatched": 2 * area**0.5,
    }
