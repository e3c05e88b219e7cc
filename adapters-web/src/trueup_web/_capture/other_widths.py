"""The widths between a screen's targets."""

from collections.abc import Callable, Iterable, Sequence

from attrs import evolve

from trueup import Target

PICTURED_WIDTHS = (320, 768, 1024, 1920)
"""The extra widths that an agent is shown. With more side by side, each would be too small."""
PICTURED_ROWS = 2400
_NEAR = 40
"""Pixels within which one more width would tell nothing new."""


def widths_nearest(
    target: Target, widths: Iterable[int], targets: Sequence[Target], width_of: Callable[[Target], int]
) -> list[int]:
    """The `widths` that are not near the target's own, but are nearer to it than to the screen's other targets."""
    own, kin = width_of(target), [width_of(other) for other in targets if _screen(other) == _screen(target)]
    return [
        width
        for width in widths
        if abs(width - own) > _NEAR and all(abs(width - own) <= abs(width - other) for other in kin)
    ]


def _screen(target: Target) -> Target:
    """What the targets of one screen at several sizes have in common."""
    return evolve(target, name="", device=None, viewport_width=None, design_ref=None)
