"""One way in which a screenshot differs from its design, as measured in pixels."""

from typing import Literal

from attrs import frozen

from trueup_match._model import Node, Rect

LISTED = 0.75
"""The least strength that is reported. A weaker difference, of a pixel or a shade, only keeps the score under 100."""


@frozen(kw_only=True, eq=False)
class Difference:
    kind: Literal["letters", "ink", "across", "down", "image", "corner", "paint"]
    """`across` and `down` are shifts. `paint` is all that is neither a text nor an image."""
    node: Node
    rect: Rect
    """Where it is on the screenshot."""
    strength: float
    """1 is just enough to be noticed."""
    property: str
    is_: str
    want: str
    there: Rect | None = None
    """Where it is in the design, if the design may have something there that the page lacks."""
    is_effect: bool = False
    """Whether another difference is likely to be its cause."""
    has_type: bool = False
    """For different letters: whether the words before them show that the font, size, weight and spacing are right."""
    is_content: bool = False
    """Whether the design only has another photograph there."""
