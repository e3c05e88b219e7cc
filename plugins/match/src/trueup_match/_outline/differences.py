"""What the app has now, for each entry of an outline that it does not match."""

from collections.abc import Iterator
from typing import NamedTuple

from trueup_match._outline.model import Item, Type, same_paint
from trueup_match._outline.notation import borders, corners, dimensions, leading, position

_PIXELS = 2.5
"""How far a size or a position may be off before anyone would see it."""
_PHOTO = 100
"""Pixels. A smaller image may be an icon."""
_TEXT_LEVELS, _FILL_LEVELS = 28, 4
"""How far colours read from a picture may be off, in levels of 255. Thin strokes show theirs poorly."""


class Difference(NamedTuple):
    longhand: str
    """The property whose line of source is the one to edit."""
    now: str


def differences(page: Item, pairs: dict[Item, Item], *, is_exact: bool) -> dict[Item, list[Difference]]:
    """The differences of each item. One that is only moved by its parent or by an earlier item is not misplaced."""
    found = {page: list(_of_paint(page, pairs[page], is_exact))}

    def visit(parent: Item, outer: list[float]) -> None:
        shifts = [outer]
        for item in _painted(parent):
            if not (other := pairs.get(item)):
                visit(item, outer)
                continue
            found[item] = list(_of_text(item, other, is_exact) if item.type else _of_shape(item, other, is_exact))
            shift = [now - wanted for now, wanted in zip(other.rect, item.rect, strict=True)]
            if not all(_is_carried(shift, axis, shifts) for axis in (0, 1)):
                found[item].append(Difference("margin-top", f"at {position(other)}"))
            shifts = [outer, shift]
            visit(item, shift)

    visit(page, [0, 0, 0, 0])
    return {item: own for item, own in found.items() if own}


def _painted(parent: Item) -> Iterator[Item]:
    for child in parent.children:
        yield from _painted(child) if child.kind in ("row", "stack") else [child]


def _is_carried(shift: list[float], axis: int, others: list[list[float]]) -> bool:
    """Whether an item's start or middle is in place, relative to the page or to an edge of one of `others`."""
    own = (shift[axis], (shift[axis] + shift[axis + 2]) / 2)
    references = [0, *(edge for other in others for edge in (other[axis], other[axis + 2]))]
    return any(abs(mine - reference) <= _PIXELS for mine in own for reference in references)


def _of_paint(wanted: Item, now: Item, is_exact: bool) -> Iterator[Difference]:
    # A picture does not tell how a gradient, an image or a translucent fill was written.
    is_told = is_exact or (wanted.fill[:1] == "#" and now.fill[:1] in ("#", "") and " " not in now.fill)
    is_told &= is_exact or bool(now.fill) or not any(wanted.borders)  # the ground shows inside an empty frame
    if is_told and wanted.kind != "image" and not same_paint(wanted.fill, now.fill, 0 if is_exact else _FILL_LEVELS):
        yield Difference("background-color", now.fill or "no fill")


def _of_shape(wanted: Item, now: Item, is_exact: bool) -> Iterator[Difference]:
    # A picture shows an icon's strokes, and not the margin around them.
    is_icon = not is_exact and "image" in (wanted.kind, now.kind) and max(wanted.width, wanted.height) < _PHOTO
    slack = [max(_PIXELS, length / 4 * is_icon) for length in (now.width, now.height)]
    is_wide, is_tall = abs(wanted.width - now.width) > slack[0], abs(wanted.height - now.height) > slack[1]
    if is_wide or is_tall:
        yield Difference("width" if is_wide else "height", dimensions(now.width, now.height))
    if wanted.kind == "box" != now.kind and not is_exact:
        return
    yield from _of_paint(wanted, now, is_exact)
    if is_icon:
        return
    doubt = 0 if is_exact else 2 + max(wanted.radii) / 8
    if (
        corners(wanted) != corners(now)
        and max(abs(a - b) for a, b in zip(wanted.radii, now.radii, strict=True)) > doubt
    ):
        yield Difference("border-top-left-radius", f"radius {corners(now)}")
    if wanted.kind == "image" and not is_exact:  # its border and shadow are read as part of it
        return
    levels = 0 if is_exact else _TEXT_LEVELS
    if not all(
        a[0] == b[0] and same_paint(a[1], b[1], levels) if a and b else a == b
        for a, b in zip(wanted.borders, now.borders, strict=True)
    ):
        yield Difference("border-top-width", borders(now) or "no border")
    if wanted.shadow != now.shadow and (is_exact or not now.shadow):
        yield Difference("box-shadow", f"shadow {now.shadow}" if now.shadow else "no shadow")


def _of_text(wanted: Item, now: Item, is_exact: bool) -> Iterator[Difference]:
    if not (wanted.type and now.type):
        return
    is_as_wide = abs(wanted.width - now.width) <= max(_PIXELS, wanted.width / 80)
    yield from _of_type(wanted.type, now.type, is_exact, is_as_wide=is_as_wide, has_lines=len(wanted.lines) > 1)
    if len(wanted.lines) != len(now.lines) or (len(now.lines) > 1 and not is_as_wide):
        count = f"{len(now.lines)} lines" if len(now.lines) > 1 else "1 line"
        yield Difference("max-width", f"{count}, {round(now.width)} wide")
    if len(wanted.lines) > 1 and len(now.lines) > 1 and wanted.align != now.align:
        yield Difference("text-align", f"text-align {now.align or 'left'}")


def _of_type(wanted: Type, now: Type, is_exact: bool, *, is_as_wide: bool, has_lines: bool) -> Iterator[Difference]:
    """Font differences. In a picture, a text of the right width has the right size, even if it was read 1px off."""
    is_settled = is_as_wide and not is_exact
    if abs(wanted.size - now.size) > (0.1 if is_exact else 1 if is_settled else 0.5):
        yield Difference("font-size", leading(now))
    elif (has_lines or is_exact) and abs(wanted.line_height - now.line_height) > 0.75:
        yield Difference("line-height", leading(now))
    if abs(wanted.weight - now.weight) > (200 if wanted.is_guess else 100 if is_settled else 0):
        yield Difference("font-weight", str(now.weight))
    if (is_exact or now.colour[0] == "#") and not same_paint(
        wanted.colour, now.colour, 0 if is_exact else _TEXT_LEVELS
    ):
        yield Difference("color", now.colour)
    if wanted.family.lower() != now.family.lower() and not (wanted.is_guess or is_settled):
        yield Difference("font-family", now.family)
    if abs(wanted.spacing - now.spacing) > 0.1 and not is_settled:
        yield Difference("letter-spacing", f"letter-spacing {round(now.spacing, 2):g}")
