"""What trueup's own plugins take from this one. Not promised: it may change in any release."""

from collections.abc import Sequence
from pathlib import Path
from typing import TYPE_CHECKING

from trueup_match._compare import Comparer, comparer
from trueup_match._diagnosis import is_same_screen
from trueup_match._model import UNKNOWN_FONT, Rect

if TYPE_CHECKING:
    from trueup_match._vision.pixel_errors import PixelErrors


def pixel_errors(design: Path, height: int, nodes: Sequence[tuple[Rect, Rect, bool]]) -> "PixelErrors":
    from trueup_match._vision.pixel_errors import PixelErrors  # OpenCV is slow to import

    return PixelErrors(design, height, nodes)
