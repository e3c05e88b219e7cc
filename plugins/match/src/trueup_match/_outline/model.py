"""What an outline is made of. Every kind of design, and the app's page, is read into the same items."""

from collections.abc import Iterator
from typing import Literal, TypeAlias

from attrs import Factory, define, frozen

from trueup_match._vision.pixels import BOTTOM, LEFT, RIGHT, TOP

Kind: TypeAlias = Literal["page", "box", "image", "rule", "text", "row", "stack"]
"""A `row` or a `stack` paints nothing. It groups items that are side by side, or one below the other."""
Border: TypeAlias = tuple[int, str] | None
"""Its width and colour."""


@frozen(kw_only=True)
class Type:
    family: str
    size: float
    line_height: float
    weight: int
    colour: str
    spacing: float = 0
    is_italic: bool = False
    is_underlined: bool = False
    is_guess: bool = False
    """Whether `family` is only the nearest font at hand."""


@frozen
class Span:
    """Words that are set otherwise than the rest of their paragraph."""

    words: str
    style: str


@define(kw_only=True, eq=False)
class Item:
    kind: Kind
    rect: list[float]
    """Left, top, right and bottom, in CSS pixels. A text's is that of its line boxes, as wide as its widest line."""
    fill: str = ""
    is_patterned: bool = False
    """Whether faint shapes lie on its fill."""
    borders: tuple[Border, ...] = (None,) * 4
    """Left, top, right and bottom."""
    radii: tuple[int, ...] = (0,) * 4
    """Clockwise from the top left."""
    shadow: str = ""
    type: Type | None = None
    lines: tuple[str, ...] = ()
    align: str = ""
    """For a text of several lines: `center` or `right`, or empty for left."""
    spans: tuple[Span, ...] = ()
    layer: str = ""
    """Its name in a design tool."""
    element: int = -1
    """For an item that was read from a page: the index of its node."""
    selector: str = ""
    children: list["Item"] = Factory(list)
    flow: Literal["row", "stack", ""] = ""
    """How its children are arranged. It is empty if there is but one, or if they overlap."""

    @property
    def width(self) -> float:
        return self.rect[RIGHT] - self.rect[LEFT]

    @property
    def height(self) -> float:
        return self.rect[BOTTOM] - self.rect[TOP]

    @property
    def area(self) -> float:
        return self.width * self.height

    @property
    def words(self) -> str:
        return " ".join(self.lines)

    def walk(self) -> Iterator["Item"]:
        """Itself and all that it holds, outermost first."""
        yield self
        for child in self.children:
            yield from child.walk()


def channels(colour: str) -> list[int] | None:
    """The red, green and blue of `#rrggbb`. `None` for any other paint."""
    return list(bytes.fromhex(colour[1:])) if len(colour) == 7 and colour[0] == "#" else None


def same_paint(one: str, other: str, levels: float) -> bool:
    first, second = channels(one), channels(other)
    if first is None or second is None:
        return one == other
    return max(abs(a - b) for a, b in zip(first, second, strict=True)) <= levels
