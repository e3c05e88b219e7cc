"""The two pictures that are set side by side, and how far the design's pixels can be trusted."""

from collections.abc import Callable

from attrs import define

from trueup_match._vision.pixels import Pixels


@define(kw_only=True)
class Scene:
    shot: Pixels
    design: Pixels
    """Both have one pixel for each CSS pixel."""
    is_whole: bool
    """Whether the design is as wide as the screen, and so starts where the screenshot does."""
    is_lossy: bool
    recompress: Callable[[Pixels], Pixels]
    """Compresses pixels in the way that the design was compressed."""
    is_hinted: bool = True
    """Whether its text is fitted to the pixels of a 1x screen."""
    is_foreign: bool = False
    """Whether its text was drawn by something other than this browser."""

    @property
    def is_exact(self) -> bool:
        """Whether it was laid out as the app is. At another scale even this browser rounds lines otherwise."""
        return self.is_hinted and not self.is_foreign

    @property
    def is_soft(self) -> bool:
        """Whether its edges may be blurred, or ring."""
        return self.is_lossy or self.is_foreign

    @property
    def noise(self) -> float:
        """Levels by which a flat colour may vary."""
        return 3 if self.is_lossy else 1
