"""What a page says about the nodes that differ. survey.js makes these."""

from attrs import frozen


@frozen(kw_only=True)
class StyleFact:
    """A difference of paint or type."""

    property: str
    is_: str
    want: str
    count: int
    """Of the nodes that differ so."""
    own: list[str]
    """The blocks that style the element."""
    above: list[str]
    """Those that style its ancestors, nearest first."""
    em: float
    corners: list[str]
    """The design's four radii."""
    ring: str
    """The property that draws its border, if that is a shadow or an outline."""
    variables: dict[str, str]
    is_slight: bool
    """Whether nobody would notice it, or the design may have been misread by as much."""
    is_read: bool
    """Whether `want` was read from pixels."""
    ground: tuple[float, float, float] | None
    """What a picture shows behind it."""
    is_soft: bool
    """Whether the design is compressed, or was drawn by another rasteriser."""


@frozen(kw_only=True)
class LayoutFact:
    """A block that styles an element along a gap that differs. Values are computed, on the first such element."""

    block: str
    x: float
    """The share of its elements that lie along such a gap, across the page."""
    y: float
    words: dict[str, str]
    outer: str
    """The `display` of its parent."""
    is_stretched: bool
    """Whether it is as high as its row. A margin under it would then only make it shorter."""
    children: int
    has_text: bool
    is_image: bool
    is_photo: bool
    """Whether it is an image that may be cropped."""
    has_ratio: bool
    """Whether it is an image that another ratio of width to height would stretch."""
    lengths: dict[str, float]
    autos: list[str]
    varied: list[str]
    """The lengths that are not the same on all its elements."""
    above: list[str]
    variables: dict[str, str]


@frozen(kw_only=True)
class ContainerFact:
    """An element, and how the design arranges the same things."""

    blocks: list[str]
    stated: dict[str, str]
    """As CSS: a frame's auto layout, or what the places of its children show."""
    now: dict[str, str]
    sizing: list[str]
    """Across and down: `hug`, `fill` or `fixed`."""
    is_in_row: bool
    em: float


@frozen(kw_only=True)
class NameFact:
    block: str
    names: dict[str, str]
    """By property: the design's variable or style that gives its value."""


@frozen(kw_only=True)
class ImageFact:
    """A block that lays one image behind an element, or that tints an image."""

    block: str
    is_background: bool
    words: dict[str, str]
    label: str


@frozen(kw_only=True)
class SectionFact:
    number: int
    rect: list[float]
    unpaired: int
    """How many texts in it only one side has."""
    is_rearranged: bool
    lacks_font: bool


@frozen(kw_only=True)
class PageFact:
    ems: dict[str, float]
    """The font size for each block that applies."""
    rem: float
    variables: dict[str, str]
