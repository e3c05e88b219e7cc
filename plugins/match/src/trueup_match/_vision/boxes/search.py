"""Finds the rectangle of each box in the picture, from what it holds and what lies around it."""

import bisect
from collections.abc import Iterable, Mapping

import cv2
import numpy as np
from attrs import define, frozen

from trueup_match._model import CORNERS, SIDES, Node
from trueup_match._vision.boxes import flood
from trueup_match._vision.boxes.edges import Edges, covers_around, straight
from trueup_match._vision.images import drawn_part
from trueup_match._vision.pixels import (
    FOUR,
    Pixels,
    Rect,
    apart,
    bounds,
    commonest,
    crop,
    grown,
    moved,
    share_inside,
    size_of,
    snapped,
    union,
)
from trueup_match._vision.scene import Scene

_CHOICES = 5
_THIN = 6
_VISIBLE = 0.55
_INSET = 3
"""Pixels. Two edges that are nearer to each other are one."""
_FLOOD_SLACK = 2
"""Pixels by which compression or a border may end a flood short of a box's edge."""
_MAX_CROPPED = 0.25
"""The share of an image by which its box may reach beyond its drawing."""
_OVAL = 0.15
"""The share by which the sides of a circle may seem to differ."""
_SAME_LEVELS, _SAME_ON_AVERAGE = 2, 0.5
"""Two drawings of one box may differ by this much, as they start at different fractions of a pixel."""
_MAX_GROWTH = 0.85
"""The log of a size ratio. A flood fill that is further from its box's size has leaked, or found another box."""


@frozen
class Place:
    """Where one thing is in the app (`own`) and in the picture (`found`)."""

    own: Rect
    found: Rect
    known: tuple[bool, ...] = (True,) * 4
    """Which sides were seen. The others are where they would be expected."""

    def shift(self, side: int) -> float:
        return self.found[side] - self.own[side]


@define
class _Side:
    """The places where one side may be. The last stands for a side that is not seen."""

    at: Pixels
    costs: Pixels


def radius_of(node: Node, corner: str = CORNERS[0]) -> float:
    value, least = node.css[corner].split()[0], min(size_of(node.rect))
    return min(float(value[:-1]) * least / 100 if value.endswith("%") else node.length(corner), least / 2)


def _rim(box: Node, side: int) -> float:
    return box.length(f"border-{SIDES[side]}-width")


class BoxFinder:
    def __init__(self, scene: Scene, edges: Edges, texts: Mapping[Node, Place]) -> None:
        self._scene = scene
        self._edges = edges
        self._ordered = sorted(texts, key=lambda node: node.order)
        self._walls = np.array([[text.own, text.found] for text in texts.values()]).reshape(-1, 2, 4).transpose(1, 2, 0)
        self.places = dict(texts)

    def add(self, node: Node, place: Place) -> None:
        self.places[node] = place
        if all(place.known):
            bisect.insort(self._ordered, node, key=lambda node: node.order)

    def held(self, box: Node) -> Place | None:
        """The bounds of all that has been found inside a box."""
        inside = [self.places[descendant] for descendant in box.descendants() if descendant in self.places]
        inside = [place for place in inside if share_inside(place.own, box.rect) > 0.9]
        if not inside:
            return None
        return Place(union(place.own for place in inside), union(place.found for place in inside))

    def shifts(self, node: Node) -> list[list[float]]:
        """The likeliest shifts of a node, from how its neighbours have moved."""
        at = bisect.bisect(self._ordered, node.order, key=lambda node: node.order)
        last = max((descendant.order for descendant in node.descendants()), default=node.order)
        after = bisect.bisect(self._ordered, last, key=lambda node: node.order)
        parent = next((ancestor for ancestor in node.ancestors() if ancestor in self.places), None)
        near = [(other, 3) for other in self._ordered[max(at - 1, 0) : at] if other not in (node, parent)]
        near += [(node, 1) for node in (*self._ordered[after : after + 1], parent) if node]
        places = [(self.places[node], side) for node, side in near]
        places.sort(key=lambda pair: abs(pair[0].own[pair[1]] - node.rect[(pair[1] + 2) % 4]))
        found = [
            [x, place.shift(side)]
            for place, side in places
            for x in (place.shift(0), (place.shift(0) + place.shift(2)) / 2)
        ]
        return found or [[0, 0]]

    def expected(self, box: Node, held: Place | None) -> list[Rect]:
        """Where a box is expected in the picture, likeliest first."""
        guesses: list[Rect] = [moved(box.rect, shift) for shift in self.shifts(box)]
        if held:
            guesses[:0] = [
                [box.rect[side] + held.shift(side) for side in FOUR],
                *(moved(box.rect, [held.shift(side), held.shift(side + 1)]) for side in (0, 2)),
            ]
        if self._scene.is_whole:
            guesses.append([box.rect[0], guesses[0][1], box.rect[2], guesses[0][3]])
        return guesses

    def keep_inside(self, box: Node) -> None:
        """Look for a box again if it was given an edge of an ancestor that it lies well inside of in the app."""
        place = self.places[box]
        around = next((self.places[ancestor] for ancestor in box.ancestors() if ancestor in self.places), None)
        if not around or share_inside(box.rect, around.own) < 1:
            return
        ways = {side: 1 if side > 1 else -1 for side in FOUR if place.known[side] and around.known[side]}
        inset = {side: way for side, way in ways.items() if way * (around.own[side] - box.rect[side]) > 2 * _INSET}
        if shared := sum(way * (around.found[side] - place.found[side]) < _INSET for side, way in inset.items()):
            walls = {side: around.found[side] - way * _INSET for side, way in inset.items()}
            again, _ = self.find(box, walls=walls)
            if shared > 1 or sum(again.known) >= sum(place.known):
                self.places[box] = again

    def keep_flush(self, image: Node) -> None:
        """Extend an image that fills its box to that box's edges, as cropping hides where the image ends."""
        place = self.places[image]
        box = next((ancestor for ancestor in image.ancestors() if ancestor in self.places), None)
        if not box or list(place.own) != list(image.rect):
            return
        around, found = self.places[box], list(place.found)
        for side in (side for side in FOUR if around.known[side]):
            axis, inset = side % 2, place.own[side] - around.own[side]
            is_near = abs(around.found[side] + inset - found[side]) < _MAX_CROPPED * size_of(found)[axis]
            covers = self._edges.cover(axis, round(found[side]) + np.arange(-1, 2), found[1 - axis], found[3 - axis])
            if (
                abs(inset) <= _rim(box, side) + 0.5
                and is_near
                and (covers.max() < _VISIBLE or abs(around.found[side] - found[side]) < _INSET)
            ):
                found[side] = around.found[side] + inset
        self.places[image] = Place(place.own, found, place.known)

    def find(
        self, box: Node, *, hint: Rect | None = None, is_lost: bool = False, walls: Mapping[int, float] | None = None
    ) -> tuple[Place, float]:
        """A box's place and its score. With `is_lost`, it should show in the picture though it does not in the app.

        `walls` gives, by side, a limit that the side may not lie beyond.
        """
        held = self.held(box)
        guesses = np.array([hint] if hint else self.expected(box, held))
        if not (hint or is_lost or walls) and (same := self._unchanged(box, guesses)):
            return same, len(FOUR)
        sure = {} if hint or is_lost or walls else self._flooded(box, held, guesses[0])
        for side, at in sure.items():
            guesses[:, side] = at
        own = [covers_around(self._scene.shot, box.rect, side, radius_of(box)) for side in FOUR]
        sides = [self._side(box, side, held, guesses, own[side], is_lost, (walls or {}).get(side)) for side in FOUR]
        for side, at in sure.items():
            is_near = np.append(np.abs(sides[side].at[:-1] - at) <= _FLOOD_SLACK + _rim(box, side), True)
            is_edge = is_near[:-1].any()
            choices = (sides[side].at[is_near], sides[side].costs[is_near]) if is_edge else ([at, at], [0, 0])
            sides[side] = _Side(np.array(choices[0]), np.append(choices[1][:-1], 9))
        scores = self._scores(box, sides)
        best = np.unravel_index(scores.argmax(), scores.shape)
        rect = [float(side.at[n]) for side, n in zip(sides, best, strict=True)]
        known = [bool(n < len(side.at) - 1) for side, n in zip(sides, best, strict=True)]
        for axis in (0, 1):
            self._find_ends(box, rect, known, axis)
        # A circle has little that is straight, and so other edges may be taken for its own.
        if 2 * radius_of(box) >= max(size_of(box.rect)) - 1 and np.ptp(size_of(rect)) > _OVAL * max(size_of(rect)):
            return Place(box.rect, guesses[0].tolist(), (False,) * 4), 0
        return Place(box.rect, rect, tuple(known)), float(scores.max())

    def _unchanged(self, box: Node, guesses: Pixels) -> Place | None:
        """A box's place, if the design has the app's exact pixels where it is expected. This works for any shape."""
        scene, area = self._scene, snapped(grown(box.rect, _INSET))
        own = crop(scene.shot, area)
        if scene.is_lossy or own.shape[1::-1] != size_of(area) or not np.ptp(own, (0, 1)).any():
            return None
        for shift in dict.fromkeys(map(tuple, np.rint(guesses[:, :2] - box.rect[:2]).tolist())):
            seen = crop(scene.design, moved(area, shift))
            if seen.shape == own.shape and _is_same(seen, own):
                covers = [covers_around(scene.shot, box.rect, side, radius_of(box)) for side in FOUR]
                is_round = 2 * radius_of(box) >= min(size_of(box.rect)) - 1
                known = [
                    (is_round or cover[0] > _VISIBLE) and not self._is_neighbours_line(box, side, cover)
                    for side, cover in enumerate(covers)
                ]
                return Place(box.rect, moved(box.rect, shift), tuple(map(bool, known)))
        return None

    def _flooded(self, box: Node, held: Place | None, expected: Rect) -> dict[int, float]:
        """Where a flood fill puts each side in the design, for the sides at which it is also right in the app."""
        scene, size = self._scene, size_of(box.rect)
        first = next((self.places[descendant] for descendant in box.descendants() if descendant in self.places), None)
        is_flat = box.kind == "image" and not drawn_part(scene.shot, box.rect)
        if (box.is_textured and not is_flat) or (first and share_inside(first.own, box.rect) < 0.9):
            return {}
        fill = flood.fill_beside(scene.shot, first.own) if first else commonest(crop(scene.shot, box.rect))[0]
        if not (levels := flood.tolerance(scene.shot, box.rect, fill, scene.noise)):
            return {}
        if first:
            own, found = (
                flood.flooded(*side, size, levels) for side in ((scene.shot, first.own), (scene.design, first.found))
            )
        else:
            own, found = (
                flood.patch_near(*side, fill, levels) for side in ((scene.shot, box.rect), (scene.design, expected))
            )
        if not (own and found) or np.abs(np.log(np.divide(size_of(found), size_of(own)))).max() > _MAX_GROWTH:
            return {}
        rims = {side: round(box.rect[side] - own[side]) for side in FOUR}
        sides = {side: found[side] + rim for side, rim in rims.items() if abs(rim) <= _rim(box, side) + 1}
        ends = [bounds(pixels) for pixels in (scene.shot, scene.design)]
        has_leaked = (
            any(found[side] == ends[1][side] and own[side] != ends[0][side] for side in FOUR)
            and size[0] < 0.7 * ends[0][2]
        )
        is_outside = {
            side: not held or (at - held.found[side]) * (1 if side > 1 else -1) > -1 for side, at in sides.items()
        }
        return {} if has_leaked else {side: at for side, at in sides.items() if is_outside[side]}

    def visible_sides(self, box: Node) -> int:
        return sum(covers_around(self._scene.shot, box.rect, side, radius_of(box))[0] > 0.9 for side in FOUR)

    def _limits(self, box: Node, side: int, held: Place | None, guesses: Pixels) -> tuple[float, float]:
        """The range for a side: beyond what the box holds, and short of the texts that are beyond it in the app."""
        axis, way = side % 2, 1 if side > 1 else -1
        reach = max(size_of(box.rect)[axis], 80)
        inner = way * held.found[side] if held else (way * guesses[:, side]).min() - reach
        outer = (way * guesses[:, side]).max() + 2 * reach
        span = held.found if held else guesses[0]
        (own, found), facing = self._walls, (side + 2) % 4
        is_beyond = (way * own[facing] >= way * box.rect[side]) & (way * found[facing] >= inner)
        is_beyond &= _meets(own, box.rect, 1 - axis) & _meets(found, span, 1 - axis)
        outer = (way * found[facing][is_beyond]).min(initial=outer)
        low, high = sorted((way * inner, way * outer))
        return max(low - 0.5, 0), min(high + 0.5, bounds(self._scene.design)[axis + 2])

    def _side(
        self, box: Node, side: int, held: Place | None, guesses: Pixels, own: Pixels, is_lost: bool, wall: float | None
    ) -> _Side:
        axis, way = side % 2, 1 if side > 1 else -1
        if not is_lost and self._is_neighbours_line(box, side, own):
            return _Side(np.array([guesses[0][side]]), np.zeros(1))
        low, high = self._limits(box, side, held, guesses)
        at = np.arange(int(np.ceil(low)), int(high) + 1)
        at = at if wall is None else at[way * at <= way * wall]
        covers = np.zeros(len(at))
        for span in [held.found] if held else guesses:
            start, end = span[1 - axis], span[3 - axis]
            wide = self._edges.cover(axis, at, *straight(start, end, 0 if held else (end - start) / 4))
            narrow = self._edges.cover(axis, at, (start + end) / 2 - 2, (start + end) / 2 + 2)
            covers = np.maximum(covers, np.maximum(wide, 0.8 * narrow))
        end = bounds(self._scene.design)[side]
        covers[at == end] = self._cover_of_end(box, side)
        costs = 0.07 * np.log1p(np.maximum(np.abs(at[:, None] - guesses[:, side]).min(axis=1) - 0.5, 0))
        is_short = size_of(box.rect)[1 - axis] < _THIN
        order = [n for n in np.argsort(costs - covers)[:_CHOICES] if covers[n] > 0.4 and not is_short]
        at, costs = at[order], costs[order]
        start, stop = straight(guesses[0][1 - axis], guesses[0][3 - axis], radius_of(box))
        # The inner edge of a border is no edge of the box.
        rim = max(box.length(f"border-{SIDES[side]}-width"), is_lost)
        outs = range(1, int(rim) + 2) if rim > 1 else [1] if rim else [1, 2]
        beyond, within = (
            np.array([self._edges.cover(axis, at + direction * out, start, stop) for out in outs])
            for direction in (way, -way)
        )
        if rim:
            costs = costs + 0.3 * beyond.max(axis=0) * (1 - within.max(axis=0))
        else:
            costs = costs + 0.08 * np.abs(beyond - own[1:, None]).sum(axis=0)
        is_at_end = snapped(box.rect)[side] == bounds(self._scene.shot)[side]
        is_due = is_lost or is_at_end or (own[0] > _VISIBLE and not is_short)
        return _Side(np.append(at, guesses[0][side]), np.append(costs, 0.62 if is_due else 0.05))

    def _is_neighbours_line(self, box: Node, side: int, own: Pixels) -> bool:
        """Whether all that shows along a side is the border of a box that touches it. The design may part the two."""
        if _rim(box, side) or box.is_textured or box.kind == "image" or min(own[0], own[1:].max()) < _VISIBLE:
            return False
        way, strips = 1 if side > 1 else -1, [snapped(box.rect), snapped(box.rect)]
        for strip, out in zip(strips, (-1, _INSET), strict=True):
            strip[side % 2], strip[side % 2 + 2] = sorted((strip[side] + way * out, strip[side] + way * (out + 1)))
        inside, beyond = (crop(self._scene.shot, strip) for strip in strips)
        return bool(inside.size and beyond.size) and apart(commonest(inside)[0], commonest(beyond)[0]) <= 1

    def _cover_of_end(self, box: Node, side: int) -> float:
        """What the picture's own end counts for, as a side of the box."""
        beyond = (snapped(box.rect)[side] - bounds(self._scene.shot)[side]) * (1 if side > 1 else -1)
        if self._scene.is_whole:
            return 0 if beyond > 0 else 1 if beyond == 0 else 0.7
        return 0.75 if beyond < 0 else 0

    def _scores(self, box: Node, sides: list[_Side]) -> Pixels:
        """For each choice of four sides: how much of that outline is an edge, less what the choices cost."""
        rect = np.ix_(*(side.at for side in sides))
        sizes = [rect[axis + 2] - rect[axis] for axis in (0, 1)]
        scores = np.full([len(side.at) for side in sides], -np.inf)
        for radius, cost in ((radius_of(box), 0), (12, 0.1), (1e4, 0.2)):
            total = np.zeros(scores.shape) - cost
            for side in FOUR:
                axis, at = side % 2, np.rint(rect[side]).astype(int)
                cut = np.minimum(radius, np.minimum(*sizes) / 2)
                cover = self._edges.cover(axis, at, *straight(rect[1 - axis], rect[3 - axis], cut))
                cover = np.where(at == bounds(self._scene.design)[side], self._cover_of_end(box, side), cover)
                is_seen = (np.arange(at.size) < at.size - 1).reshape(at.shape)
                total += np.where(is_seen, np.minimum(cover / 0.92, 1), 1) - sides[side].costs.reshape(at.shape)
            scores = np.maximum(scores, total)
        for size, own in zip(sizes, size_of(box.rect), strict=True):
            scores -= np.where(size > 0, 0.25 * np.abs(np.log(np.maximum(size, 1) / max(own, 1))), 9)
        return scores

    def _find_ends(self, box: Node, rect: list[float], known: list[bool], axis: int) -> None:
        """Sets two unseen sides of a box from the ends of a line between them, such as a rule or a lone border."""
        seen = next((side for side in (axis, axis + 2) if known[side]), None)
        ends = (1 - axis, 3 - axis)
        if seen is None or any(known[side] for side in ends) or not box.paints:
            return
        whole = snapped(box.rect)
        beyond = [whole.copy() for _ in ends]
        for strip, side, way in zip(beyond, ends, (-1, 1), strict=True):
            strip[ends[0]], strip[ends[1]] = sorted((whole[side], whole[side] + 6 * way))
        if any(covers_around(self._scene.shot, strip, seen, 0)[0] > 0.3 for strip in beyond):
            return
        if run := self._edges.run(axis, round(rect[seen]), (rect[ends[0]] + rect[ends[1]]) / 2):
            for side, end in zip(ends, run, strict=True):
                rect[side], known[side] = end, True

    def lost_border(self, box: Node) -> Place | None:
        """A line of the picture that runs along a side where the app has none, and that no other box has."""
        if not (held := self.held(box)):
            return None
        guesses = self.expected(box, held)
        sides = [side for side in FOUR if size_of(box.rect)[1 - side % 2] >= 40]
        for side, rect in ((side, list(guesses[n])) for side in sides for n in (-1, 0)):
            axis, way = side % 2, 1 if side > 1 else -1
            at = round(rect[side]) + way * np.arange(3, -3, -1)
            covers = self._edges.cover(axis, at, rect[1 - axis], rect[3 - axis]) > 0.9
            if covers.sum() != 2 or covers_around(self._scene.shot, box.rect, side, 0).max() > 0.3:
                continue
            rect[side] = int(at[covers.argmax()])
            if not self._is_taken(rect, side, self.places.values()):
                return Place(box.rect, rect, tuple(other == side for other in FOUR))
        return None

    def _is_taken(self, rect: Rect, side: int, places: Iterable[Place]) -> bool:
        return any(
            place.known[other] and abs(place.found[other] - rect[side]) <= 3 and _meets(place.found, rect, 1 - side % 2)
            for place in places
            for other in (side % 2, side % 2 + 2)
        )


def _is_same(one: Pixels, other: Pixels) -> bool:
    """Whether two patches are equal. A moved edge shows as a differing row or column, however large the box."""
    if np.mean(cv2.mean(differences := cv2.absdiff(one, other))[:3]) > _SAME_ON_AVERAGE:
        return False
    differs = differences.max(axis=2) > _SAME_LEVELS
    return bool(max(differs.mean(axis=0).max(), differs.mean(axis=1).max()) < 1 / 3)


def _meets(one: Rect | Pixels, other: Rect, axis: int) -> Pixels:
    """Whether rectangles overlap on an axis. `one` may hold many, with one row for each side."""
    return np.asarray((one[axis] < other[axis + 2]) & (other[axis] < one[axis + 2]))
