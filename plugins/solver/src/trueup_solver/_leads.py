"""What a page says about the things that differ. leads.js makes these."""

from attrs import frozen


@frozen(kw_only=True)
class TraitLead:
    """A difference of paint or type."""

    property: str
    is_: str
    want: str
    own: list[str]
    """The blocks that style the element."""
    above: list[str]
    """Those that style its ancestors, nearest first."""
    em: float
    variables: dict[str, str]


@frozen(kw_only=True)
class LayoutLead:
    """A block that styles an element along a gap that differs."""

    block: str
    x: float
    """The share of its elements that lie along such a gap, across the page."""
    y: float
    display: str
    has_text: bool
    lengths: dict[str, float]
    """Computed, in pixels, on the first of those elements."""
    varied: list[str]
    """The lengths that are not the same on all its elements."""
    peers: list[str]
    """The blocks that style that first element."""
    above: list[str]
    variables: dict[str, str]
