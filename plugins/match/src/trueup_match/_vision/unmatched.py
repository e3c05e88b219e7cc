"""What the design has and the app lacks."""

from collections.abc import Iterable, Sequence

import cv2
import numpy as np

from trueup_match._vision.boxes.edges import Edges
from trueup_match._vision.boxes.search import BoxFinder, Place
from trueup_match._vision.pixels import (
    LEFT,
    TOP,
    Rect,
    crop,
    grey,
    grown,
    likeness,
    moved,
    share_inside,
    size_of,
)
from trueup_match._vision.scene import Scene
from trueup_match._vision.screens.parts import marks_in
from trueup_match._vision.text.search import Text


def is_line(mark: Rect) -> bool:
    """Whether it has the shape of a line of text."""
    width, height = size_of(mark)
    return width > 1.5 * height and height < 110


class Unmatched:
    """The marks of the design that nothing of the app accounts for."""

    def __init__(self, scene: Scene, edges: Edges, texts: Sequence[Text]) -> None:
        self._scene = scene
        known = np.zeros(scene.design.shape[:2], np.uint8)
        for found in (text.found for text in texts if text.found):
            for ink in found.inks:
                crop(known, grown(ink, 2 + found.style.size / 8, 1 + found.style.size / 2.4))[:] = 1
        self.marks = list(marks_in(*edges.steps, known))

    def drop(self, rects: Iterable[Rect], share: float = 0.5) -> list[Rect]:
        """Remove and return the marks that lie in any of the rectangles."""
        rects = list(rects)
        taken = [mark for mark in self.marks if any(share_inside(mark, rect) > share for rect in rects)]
        self.marks = [mark for mark in self.marks if mark not in taken]
        return taken

    def drop_outlines(self, places: Iterable[Place]) -> None:
        """Remove the marks that are only a corner or a short side of a box."""
        for place in places:
            outer, inner = grown(place.found, 3), grown(place.found, -2)
            self.marks = [
                mark for mark in self.marks if share_inside(mark, outer) < 0.9 or share_inside(mark, inner) == 1
            ]

    def drop_those_of_the_app(self, finder: BoxFinder) -> None:
        """Remove the marks that the app paints too without a node, such as list markers and icon fonts."""
        places = list(finder.places.values())
        centres = np.array([[(p.found[n] + p.found[n + 2]) / 2 for n in (0, 1)] for p in places]).reshape(-1, 2)

        def is_in_app(mark: Rect) -> bool:
            nearest = np.argsort(np.abs(centres - mark[:2]) @ [0.25, 1])[:3]
            shifts = {(0.0, 0.0), *((-places[n].shift(LEFT), -places[n].shift(TOP)) for n in nearest)}
            return any(self._is_near(grown(mark, 2), shift) for shift in shifts)

        self.marks = [mark for mark in self.marks if not is_in_app(mark)]

    def _is_near(self, mark: Rect, shift: Sequence[float]) -> bool:
        template, area = crop(self._scene.design, mark), crop(self._scene.shot, grown(moved(mark, shift), 80, 60))
        if any(np.greater(template.shape, area.shape)):
            return False
        shrink = min(100 / np.sqrt(template.size / 3), 1)
        small = [
            cv2.GaussianBlur(
                cv2.resize(grey(pixels), None, fx=shrink, fy=shrink, interpolation=cv2.INTER_AREA), (0, 0), 1
            )
            for pixels in (area, template)
        ]
        return bool(np.abs(likeness(small[0], small[1])).max() > 0.85)
