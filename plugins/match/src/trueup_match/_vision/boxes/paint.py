"""Reads the fill, the borders and the corners of a box that has been found."""

import math
from collections.abc import Mapping
from operator import attrgetter

import numpy as np

from trueup_match._model import CORNERS, SIDES, DesignNode, Node
from trueup_match._vision.boxes import shadows
from trueup_match._vision.boxes.edges import straight
from trueup_match._vision.boxes.gradients import DOWN, gradient_in
from trueup_match._vision.boxes.search import Place, radius_of
from trueup_match._vision.palette import Palette, Sample
from trueup_match._vision.pixels import FOUR, Colour, Pixels, Rect, apart, commonest, crop, grown, size_of, snapped
from trueup_match._vision.scene import Scene

_WHITE = np.full(3, 255.0)
_DEEPEST_BORDER = 10
_SAME_LINE = 0.25
"""The share of its contrast by which compression may change the colour of a border."""
_LARGEST_CORNER = 64
_MAX_MISDRAWN = 1.0
"""A corner is not plain if the best radius leaves more wrong pixels than this per pixel of its size."""
_OVAL = 3
"""Pixels by which the two radii of a corner must differ for that to show."""
_UNEVEN = 0.4
"""The share by which two readings of one radius may differ."""
_MIN_CASTER = 24
"""Pixels a side. The shadow of a smaller box does not show its shape."""
_MIN_BLEND = 24
"""Pixels a side. A smaller box has too few of its own to tell a gradient by."""
_FLAT = 0.8
"""A box is of one colour if that has this share of its bare pixels."""
_BLEND_DOUBT = 8
"""Levels."""
_SHADOW_DOUBT = 4
"""Levels."""


class Painter:
    """Boxes must be read in document order, as each is painted on its ancestors."""

    def __init__(self, scene: Scene, palette: Palette, places: Mapping[Node, Place]) -> None:
        self._scene = scene
        self._palette = palette
        self._places = places
        self._own_fills: dict[Node, Colour | None] = {}
        self.fills: dict[Node, Colour | None] = {}
        """Each box's fill as it shows in the design. `None` for one that is not flat."""

    def tell(self, partner: DesignNode, box: Node) -> None:
        place = self._places[box]
        self._tell_fill(partner, box, place)
        if self.fills[box] is None and box.kind != "image":
            self._tell_gradient(partner, box, place)
        if box.kind == "page":
            return
        for side in FOUR:
            self._tell_border(partner, box, place, side)
        for number, corner in enumerate(CORNERS if partner.ground is not None else ()):
            sides = ((0, 2, 2, 0)[number], (1, 1, 3, 3)[number])
            is_filled = box.is_textured or box.colours["background-color"][3] or "background-color" in partner.css
            if all(place.known[side] and (is_filled or box.length(f"border-{SIDES[side]}-width")) for side in sides):
                self._tell_corner(partner, box, place, number, corner)
        _even_corners(partner, box, min(size_of(snapped(place.found))))
        self._tell_shadow(partner, box, place)

    def ground(self, node: Node, *, is_own: bool = False) -> Colour | None:
        fills = self._own_fills if is_own else self.fills
        return next((fills[ancestor] for ancestor in node.ancestors() if ancestor in fills), _WHITE)

    def _bare(self, box: Node, *, is_own: bool) -> Pixels:
        """A box's pixels, without its borders and whatever is painted on it."""
        pixels, place = self._scene.shot if is_own else self._scene.design, self._places[box]
        rim = _rim(box) + 1 if box.kind != "page" else 0
        rect = place.own if is_own else place.found
        whole = [max(edge, 0) for edge in snapped(grown(rect, -rim) if min(size_of(rect)) > 2 * rim + 2 else rect)]
        patch = crop(pixels, whole)
        step = max(int(np.sqrt(patch.size / 3 / 6000)), 1)
        patch = patch[::step, ::step]
        is_bare = np.ones(patch.shape[:2], bool)
        for descendant in box.descendants():
            inner = self._places.get(descendant)
            covers = (
                descendant.kind != "box"
                or descendant.is_textured
                or descendant.colours["background-color"][3]
                or not descendant.paints
            )
            if covers and (inner or (is_own and descendant.paints and descendant.shows)):
                over = grown(descendant.rect if not inner else inner.own if is_own else inner.found, 1)
                crop(is_bare, [(edge - whole[side % 2]) / step for side, edge in enumerate(over)])[:] = False
        return np.asarray(patch[is_bare])

    def _tell_fill(self, partner: DesignNode, box: Node, place: Place) -> None:
        name, noise = "background-color", self._scene.noise
        own_ground, ground = self.ground(box, is_own=True), self.ground(box)
        partner.ground = ground
        self.fills[box] = self._own_fills[box] = None
        is_opaque = box.colours[name][3] == 1
        if box.is_textured:
            return
        if not is_opaque and (ground is None or own_ground is None):
            self._tell_fill_on_photo(partner, box, place)
            return
        own = self._own_fills[box] = self._palette.shown(box, box.colours[name], _or_white(own_ground))
        same = self.fills[box] = self._palette.shown(box, box.colours[name], _or_white(ground))
        own_pixels, pixels = self._bare(box, is_own=True), self._bare(box, is_own=False)
        if min(len(own_pixels), len(pixels)) < 12 or (own_share := _share_of(own_pixels, own, 2)) < 0.3:
            return
        colour, share = commonest(pixels, noise)
        # A child that has lost its fill may take up most of the box.
        if _share_of(pixels, same, noise + 0.6) > 0.15 * own_share:
            partner.tell(name, None)
        elif share > 0.4 and (any(place.known) or not box.children or box.paints):
            self.fills[box] = colour
            sample = Sample(colour, _or_white(ground), 1.5, 0, 1.5 * self._scene.is_lossy)
            self._palette.tell(partner, box, name, sample)
        else:
            self.fills[box] = None

    def _tell_fill_on_photo(self, partner: DesignNode, box: Node, place: Place) -> None:
        """A box that lets an image through in the app may be of one colour in the design."""
        own, seen = self._bare(box, is_own=True), self._bare(box, is_own=False)
        if all(place.known) and min(len(own), len(seen)) >= _MIN_BLEND**2:
            colour, share = commonest(seen, self._scene.noise)
            if share > _FLAT and commonest(own, self._scene.noise)[1] < _FLAT / 2 and not _share_of(own, colour, 8):
                self.fills[box] = colour
                sample = Sample(colour, _WHITE, 1.5, 0, 1.5 * self._scene.is_lossy)
                self._palette.tell(partner, box, "background-color", sample)

    def _tell_gradient(self, partner: DesignNode, box: Node, place: Place) -> None:
        name, scene = "background-image", self._scene
        partner.tell(name, None)
        if (
            "url(" in box.css[name]
            or box.opacity < 1
            or min(size_of(place.found)) < _MIN_BLEND
            or not all(place.known[:3])
        ):
            return
        inner = [self._places[descendant] for descendant in box.descendants() if descendant in self._places]
        own, seen = (
            gradient_in(pixels, rects(place), (grown(rects(place), 6) for place in inner), scene.noise)
            for pixels, rects in ((scene.shot, attrgetter("own")), (scene.design, attrgetter("found")))
        )
        if own and seen and seen.span > _BLEND_DOUBT and not seen.is_like(own, _BLEND_DOUBT):
            stops = ("rgb({:g}, {:g}, {:g})".format(*self._palette.nearest(end, _BLEND_DOUBT)) for end in seen.ends)
            angle = f"{seen.angle}deg, " * (seen.angle != DOWN)
            partner.tell(name, f"linear-gradient({angle}{', '.join(stops)})")

    def _tell_border(self, partner: DesignNode, box: Node, place: Place, side: int) -> None:
        name, lossy = f"border-{SIDES[side]}", self._scene.is_soft
        width, fill, own_fill = round(box.length(f"{name}-width")), self.fills[box], self._own_fills[box]
        rows = _profile(self._scene.design, place.found, side, radius_of(box))
        own = _profile(self._scene.shot, place.own, side, radius_of(box))
        if fill is None or own_fill is None or not (len(rows) and len(own)) or size_of(place.own)[1 - side % 2] < 6:
            return
        shown = self._palette.shown(box, box.colours[f"{name}-color"], own_fill) if width else own_fill
        if apart(own[0], shown) > 3 or box.css[f"{name}-style"] not in {"solid", "none"}:
            return
        if not place.known[side]:
            if (
                apart(shown, own_fill) > 12
                and apart(rows[0], fill) <= self._scene.noise
                and place.known.count(True) != 3
            ):
                partner.tell(f"{name}-color", "rgba(0, 0, 0, 0)")
            return
        if lossy:  # its outermost row may be a blend with the ground
            depths = [min(apart(row, colour) for colour in (fill, _or_white(self.ground(box)))) for row in rows[:3]]
            rows = rows[int(np.argmax(np.greater(depths, 0.7 * max(depths)))) :]
        ground = _or_white(self.ground(box))
        contrasts = [apart(rows[0], colour) for colour in (fill, ground)]
        beside, stands_out = max(contrasts), min(contrasts) > 3 * self._scene.noise + 0.15 * lossy * max(contrasts)
        stands_out &= not (lossy and _is_blend(rows[0], fill, ground))
        sample = Sample(
            rows[0],
            fill,
            2 + lossy * (2 + 0.06 * beside),
            0.1 * lossy + 0.3 * self._scene.is_foreign,
            lossy * (3 + 0.45 * beside),
        )
        depth = next((n for n, row in enumerate(rows) if apart(row, rows[0]) > 0.4 * apart(rows[0], fill)), 0)
        is_drawn = sample.doubts(fill) > 1 and depth > 0 and apart(rows[depth], fill) < 0.4 * apart(rows[0], fill)
        if width and lossy and self._is_near(shown, box, place, side, apart(shown, own_fill)):
            partner.tell(f"{name}-color", None, sample.doubt)
            partner.tell(name, None)
        elif width:
            self._palette.tell(partner, box, f"{name}-color", sample)
            partner.tell(name, None)
            if (
                is_drawn
                and not (lossy and abs(depth - width) < 2)
                and apart(own[min(width, len(own) - 1)], own_fill) <= 3
            ):
                partner.tell(f"{name}-width", f"{depth}px")
        elif is_drawn and stands_out and box.css["box-shadow"] == "none" and not self._is_shared(box, place, side):
            self._palette.tell(partner, box, f"{name}-color", sample)
            partner.css |= {f"{name}-width": f"{depth}px", f"{name}-style": "solid"}
            partner.tell(name, None)

    def _is_near(self, colour: Colour, box: Node, place: Place, side: int, contrast: float) -> bool:
        """Whether a line of that colour runs along a side. A blurred edge may be taken for either side of a border."""
        rows = _profile(self._scene.design, grown(place.found, _DEEPEST_BORDER / 2), side, radius_of(box))
        return any(apart(row, colour) < _SAME_LINE * contrast for row in rows)

    def _tell_shadow(self, partner: DesignNode, box: Node, place: Place) -> None:
        ground, own_ground = self.ground(box), self.ground(box, is_own=True)
        if ground is None or own_ground is None or min(size_of(place.found)) < _MIN_CASTER or box.kind == "image":
            return
        kin = {box, *box.ancestors(), *box.descendants()}
        others = [place for node, place in self._places.items() if node not in kin]
        parent = self._places[next(ancestor for ancestor in box.ancestors() if ancestor in self._places)]
        seen, own = (
            shadows.profile(pixels, rects(place), place.known, colour, [*map(rects, others), *_walls(rects(parent))])
            for pixels, rects, colour in (
                (self._scene.design, attrgetter("found"), ground), (self._scene.shot, attrgetter("own"), own_ground)
            )
        )  # fmt: skip
        if (differs := shadows.differ(seen, own)) is False:
            partner.tell("box-shadow", None)
        elif differs and "inset" not in box.css["box-shadow"] and (shadow := shadows.shadow_of(seen, ground)):
            partner.tell("box-shadow", shadow, _SHADOW_DOUBT)

    def _is_shared(self, box: Node, place: Place, side: int) -> bool:
        """Whether the line along a side is the border of some box around it or in it."""
        kin = (node for node in (*box.ancestors(), *box.descendants()) if node.kind in {"box", "control"})
        return any(
            node in self._places
            and node.length(f"border-{SIDES[side]}-width")
            and abs(self._places[node].found[side] - place.found[side]) < 1
            for node in kin
        )

    def _tell_corner(self, partner: DesignNode, box: Node, place: Place, number: int, corner: str) -> None:
        radius = radius_of(box, corner)
        most = min(size_of(snapped(place.found))) / 2
        likely = most if radius >= min(size_of(place.own)) / 2 else min(radius, most)
        if not (found := _corner(self._scene.design, place.found, box, number, likely)):
            return
        is_oval = (
            box.css[corner].endswith("%") and np.ptp(size_of(place.own)) * radius > min(size_of(place.own)) * _OVAL
        )
        if found[0] == likely and not is_oval:
            partner.tell(corner, None, max(found[1], 1.75 * self._scene.is_soft))
        elif is_oval and self._is_rounder(box, place, number, found[0]):
            partner.tell(corner, f"{found[0]:g}px", max(found[1], 1.75))
        elif (own := _corner(self._scene.shot, place.own, box, number, radius)) and abs(own[0] - radius) <= 0.6:
            doubt = max(found[1], 1.75 * self._scene.is_soft)
            partner.tell(corner, "999px" if found[0] >= most - 0.5 else f"{found[0]:g}px", doubt)

    def _is_rounder(self, box: Node, place: Place, number: int, radius: float) -> bool:
        """Whether a corner that is an ellipse in the app reads as something else in the design."""
        own = _corner(self._scene.shot, place.own, box, number, radius)
        return not own or abs(own[0] - radius) > _OVAL


def _even_corners(partner: DesignNode, box: Node, least: float) -> None:
    """Corners that are alike in the app are alike in the design, unless they were clearly read as not."""
    for own in dict.fromkeys(box.css[corner] for corner in CORNERS):
        alike = [corner for corner in CORNERS if box.css[corner] == own]
        read = [corner for corner in alike if corner in partner.doubt]
        if not any(corner in partner.css for corner in read):
            continue
        radii = [
            min(float(partner.css[name][:-2]), least / 2) if name in partner.css else radius_of(box, name)
            for name in read
        ]
        doubt = max(partner.doubt[corner] for corner in read)
        is_sure = len(read) > 1 or len(alike) == 1
        if is_sure and np.ptp(radii) > 2 + _UNEVEN * max(radii) + 2 * doubt and max(radii) < least / 2:
            continue
        radius = float(np.median(radii))
        # Smoothing and shadows make a corner look a little rounder than it is.
        value = (
            "999px"
            if radius >= least / 2
            else f"{math.ceil(radius - 0.5) if radius > 8 else round(2 * radius) / 2:g}px"
        )
        for corner in read if own == "0px" and len(read) < 3 else alike:
            partner.css.pop(corner, None)
            partner.tell(corner, value if is_sure else None, doubt)


def _walls(rect: Rect) -> list[Rect]:
    """The four sides of a rectangle, each as a rectangle with no thickness."""
    return [[rect[side] if other % 2 == side % 2 else rect[other] for other in FOUR] for side in FOUR]


def _is_blend(colour: Colour, one: Colour, other: Colour) -> bool:
    way = other - one
    share = np.clip((colour - one) @ way / (way @ way + 1), 0, 1)
    return apart(colour, one + share * way) < 4 + 0.15 * apart(one, other)


def _or_white(colour: Colour | None) -> Colour:
    return _WHITE if colour is None else colour


def _share_of(pixels: Pixels, colour: Colour, levels: float) -> float:
    return float((np.abs(pixels - colour).max(axis=1) <= levels).mean())


def _profile(pixels: Pixels, rect: Rect, side: int, radius: float) -> Pixels:
    """The colour of each row of pixels, from a side inwards."""
    whole = snapped(rect)
    if not 0 <= whole[side] <= pixels.shape[1 - side % 2]:
        return np.zeros((0, 3))
    patch = crop(pixels, whole)
    patch = patch if side % 2 else patch.transpose(1, 0, 2)
    patch = (patch[::-1] if side > 1 else patch)[:_DEEPEST_BORDER]
    start, end = straight(0, patch.shape[1], max(1.25 * radius, patch.shape[1] / 5))
    patch = patch[:, int(start) : int(end) : patch.shape[1] // 100 + 1]
    return np.median(patch, axis=1) if patch.size else np.zeros((0, 3))


def _corner(pixels: Pixels, rect: Rect, box: Node, number: int, likely: float) -> tuple[float, float] | None:
    """The radius that draws a corner best, and how far it may be from the truth. `likely` wins a near tie."""
    whole = snapped(rect)
    most, patch = min(size_of(whole)) / 2, crop(pixels, grown(whole, 1))
    if most < 4 or patch.shape[1::-1] != size_of(grown(whole, 1)):
        return None
    patch = patch[:: 1 if number < 2 else -1, :: 1 if number in (0, 3) else -1]
    rim, middle, likely = _rim(box), patch.shape[1] // 2, min(likely, most)
    if len({box.length(f"border-{side}-width") for side in SIDES}) > 1 and rim > 1:
        return None
    edge, fill = (patch[row, middle].astype(np.float32) for row in (1, min(int(rim) + 1, int(most))))
    has_shadow = box.css["box-shadow"] != "none"
    outside = patch[int(most) * has_shadow, 0].astype(np.float32)
    if (contrast := max(apart(edge, outside), apart(fill, outside))) < 4:
        return None
    diagonal = np.abs(patch[np.arange(1, int(most)), np.arange(1, int(most))] - outside).max(axis=1)
    bare = int(np.argmax(np.append(diagonal, 255) > (0.9 if has_shadow else 0.3) * apart(edge, outside)))
    size = int(min(most, _LARGEST_CORNER, max(3.5 * bare + 8, likely + 2)))
    radii = np.unique([likely, most, *np.arange(0, min(size, 16), 0.5), *np.arange(16, size, 1 + size // 40)])
    seen, depth = patch[1 : size + 1, 1 : size + 1].astype(np.float32), _depths(radii, size)
    inside, filled = (np.clip(depth + 0.5 - inset, 0, 1)[..., None] for inset in (0, rim))
    errors = np.abs(outside + inside * (edge - outside) + filled * (fill - edge) - seen).max(axis=3)
    # What is well inside may be anything but the ground, and a shadow anything but the fill.
    for is_free, other in ((depth > rim + 1, outside), ((depth < -0.5) & has_shadow, fill)):
        is_other = np.abs(seen - other).max(axis=2) < 0.15 * apart(fill, outside)
        errors = np.where(is_free, np.minimum(errors, contrast * is_other), errors)
    totals = (np.minimum(errors / contrast, 1) ** 2).sum(axis=(1, 2))
    if totals.min() > _MAX_MISDRAWN * size:
        return None
    near = radii[totals <= 1.15 * totals.min() + 0.1]
    best = likely if likely in near else float(radii[totals.argmin()])
    return best, max(float(np.abs(near - best).max()), 1)


def _depths(radii: Pixels, size: int) -> Pixels:
    """For each radius: how far inside a top left corner each pixel is."""
    centres = np.arange(size, dtype=np.float32) + 0.5
    along = np.maximum(radii[:, None].astype(np.float32) - centres, 0)
    curved = radii[:, None, None].astype(np.float32) - np.hypot(along[:, :, None], along[:, None])
    return np.where((along[:, :, None] > 0) & (along[:, None] > 0), curved, np.minimum.outer(centres, centres))


def _rim(box: Node) -> float:
    return max(box.length(f"border-{side}-width") for side in SIDES)
