"""What a page says about the nodes that differ. survey.js makes these."""

from attrs import frozen


@frozen(kw_only=True)
class StyleFact:
    """A difference from the design in paint (colours, borders, shadows) or typography."""

    property: str
    is_: str
    want: str
    count: int
    """How many nodes have this same difference."""
    own: list[str]
    """The blocks that style the element."""
    above: list[str]
    """The blocks that style the element's ancestors, nearest first."""
    em: float
    corners: list[str]
    """The design's four radii."""
    ring: str
    """The property that draws its border, if that is a shadow or an outline."""
    variables: dict[str, str]
    is_slight: bool
    """Whether the difference is too small to notice, or small enough to be an error in reading the design."""
    is_read: bool
    """Whether `want` was read from pixels."""
    ground: tuple[float, float, float] | None
    """The colour behind the element, if the design is a picture."""
    is_soft: bool
    """Whether the design is compressed, or was drawn by another rasteriser."""


@frozen(kw_only=True)
class LayoutFact:
    """A block that styles an element next to a wrong distance. Values are those computed on the first such element."""

    block: str
    x: float
    """The share of the block's elements that are next to a wrong horizontal distance. `y` is for vertical ones."""
    y: float
    words: dict[str, str]
    outer: str
    """The `display` of its parent."""
    is_stretched: bool
    """Whether the element is stretched to its flex or grid row's height, so a bottom margin would only shrink it."""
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
    """A container element, with its present layout and the layout that the design gives its children."""

    blocks: list[str]
    stated: dict[str, str]
    """The design's layout as CSS, from a frame's auto layout or inferred from where its children are."""
    now: dict[str, str]
    sizing: list[str]
    """How the design sizes its width and its height: `hug`, `fill` or `fixed`."""
    is_in_row: bool
    em: float


@frozen(kw_only=True)
class NameFact:
    block: str
    names: dict[str, str]
    """By property: the design's variable or style that gives its value."""


@frozen(kw_only=True)
class ImageFact:
    """A block that gives an element one background image, or that tints an image."""

    block: str
    is_background: bool
    is_found: bool
    """Whether the element was found in the design. If not, the colour at its place may be that of anything."""
    words: dict[str, str]
    label: str


@frozen(kw_only=True)
class SectionFact:
    number: int
    rect: list[float]
    unpaired: int
    """How many of its texts are only on the page, or only in the design."""
    is_rearranged: bool
    lacks_font: bool


@frozen(kw_only=True)
class PageFact:
    ems: dict[str, float]
    """The font size for each block that applies."""
    rem: float
    variables: dict[str, str]
