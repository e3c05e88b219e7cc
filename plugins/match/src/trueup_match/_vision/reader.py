"""Reads a picture into the observations that an HTML design gives, knowing what the app has on its page."""

import json
import math
from collections.abc import Sequence, Set
from functools import cached_property

import numpy as np

from trueup_match._model import UNKNOWN_FONT, DesignNode, Node, Partner, PictureReading, Survey
from trueup_match._vision.boxes.edges import Edges
from trueup_match._vision.boxes.paint import Painter
from trueup_match._vision.boxes.search import BoxFinder, Place
from trueup_match._vision.images import ImageFinder, drawn_part
from trueup_match._vision.palette import Palette
from trueup_match._vision.pixels import (
    BOTTOM,
    TOP,
    Rect,
    apart,
    bounds,
    commonest,
    crop,
    grown,
    intersection,
    mapped,
    moved,
    share_inside,
    size_of,
    union,
)
from trueup_match._vision.scene import Scene
from trueup_match._vision.text.content import pair_by_place, spare_lines
from trueup_match._vision.text.lines import TextLine
from trueup_match._vision.text.locating import Locator
from trueup_match._vision.text.paint import Inker, partner_of
from trueup_match._vision.text.search import Anchors, Text, out_of_order
from trueup_match._vision.text.setting import Setting
from trueup_match._vision.unmatched import Unmatched, is_line

_OTHER_FACE = 0.14
"""Texts that fit worse than this in every style that the page has are in some other font."""
_SMALL = 14
"""Letters under this size can be lost in a photograph, so not to find them there proves nothing."""
_MIN_LETTERS = 4
"""Fewer marks in a row may well be a part of a photograph."""
_MIN_TAIL = 48
_LONGEST_ROW = 1200
_BEYOND = -8
"""A node is not looked for if it is expected to start this close to the image's bottom, or lower."""
_CONTENT_WORTH = 0.5
"""What a text with other words counts for, as evidence that this is the screen that was designed."""


class Reader:
    """Finds the images and boxes of a page in a picture, once its `texts` have been looked for."""

    def __init__(self, survey: Survey, scene: Scene, edges: Edges, images: ImageFinder, texts: Sequence[Text]) -> None:
        self._survey = survey
        self._page = survey.nodes[0]
        self._scene = scene
        self._edges = edges
        self._images = images
        self._texts = texts
        self._partners: dict[Node, DesignNode] = {}
        self._moved = out_of_order(texts)
        places = {text.node: Place(text.own.ink, setting.ink) for text, setting in self._found}
        self._finder = BoxFinder(scene, edges, places)
        self._extra: list[Node] = []
        self._lost: list[Node] = []
        """The images that were not found."""
        self._others: dict[Node, list[Rect]] = {}
        """For each image, the marks that the design has in its place."""
        self._spare: list[TextLine] = []
        self._rows: dict[Node, list[list[float]]] = {}
        self._cores: dict[Node, tuple[int, float]] = {}
        self._has_end = scene.is_whole
        self._photos = [node for node in survey.nodes if node.is_textured]

    @property
    def _found(self) -> list[tuple[Text, Setting]]:
        return [(text, text.found) for text in self._texts if text.found and text not in self._moved]

    def place(self, locator: Locator, anchors: Anchors) -> None:
        """Locate the images, then the texts that have other words, then the boxes."""
        boxes = [node for node in self._survey.nodes[1:] if node.kind != "text" and node.shows and node.paints]
        boxes = [
            box
            for box in boxes
            if share_inside(box.rect, bounds(self._scene.shot)) > 0 and min(size_of(box.rect)) >= 0.9
        ]
        for image in sorted((box for box in boxes if box.kind == "image"), key=lambda box: -min(size_of(box.rect))):
            self._place_image(image)
        unfound = [text for text in self._texts if not text.found and self._is_in_view(text.node)]
        if unfound or any(node.is_textured and node.kind != "image" for node in self._survey.nodes):
            inks = [
                grown(ink, 2, text.found.style.size / 3)
                for text in self._texts
                if text.found
                for ink in text.found.inks
            ]
            images = [place.found for node, place in self._finder.places.items() if node.kind == "image"]
            self._spare = spare_lines(locator.lines, [*inks, *images])
            pair_by_place(unfound, self._spare, anchors)
        for text in unfound:
            if text.found:
                self._finder.add(text.node, Place(text.own.ink, text.found.ink))
            elif len(text.key) > 2 and not (text.style.size < _SMALL and self._is_on_photo(text)):
                self._extra.append(text.node)
        self._unmatched = Unmatched(self._scene, self._edges, self._texts)
        for image in self._lost:
            self._place_other_image(image)
        self._place_boxes([box for box in boxes if box.kind != "image"])
        self._place_page()

    def read(self, palette: Palette, inker: Inker, rightly_coloured: Set[int]) -> PictureReading:
        """The `PictureReading` for picture.js. `rightly_coloured` has the orders of texts whose colour is right."""
        for text, setting in sorted(self._found, key=lambda pair: -len(pair[0].key)):
            partner = self._partners[text.node] = partner_of(text, setting, self._scene, inker.typesetter)
            inker.tell(partner, text, setting)
            if text.node.order in rightly_coloured:
                partner.css.pop("color", None)
            if not text.is_content and self._is_other_face(text):
                self._name_font(text)
        self._paint(palette)
        self._clear_unmatched()
        return self._reading()

    def _is_in_view(self, node: Node) -> bool:
        """Whether the picture reaches to where the node would be."""
        rects = [moved(node.rect, shift) for shift in self._finder.shifts(node)]
        whole = bounds(self._scene.design)
        is_in = (
            rects[0][TOP] < whole[BOTTOM] + _BEYOND if self._scene.is_whole else share_inside(rects[0], whole) > 0.95
        )
        self._has_end &= is_in or rects[0][BOTTOM] <= whole[BOTTOM]
        return is_in

    def _is_other_face(self, text: Text) -> bool:
        assert text.found
        family = text.found.style.family
        least = self._misfits.get(family, 0) if family == text.style.family else 0
        return least > (_OTHER_FACE / 2 if text.node.lacked_font else _OTHER_FACE)

    @cached_property
    def _misfits(self) -> dict[str, float]:
        """The best misfit in each font. It stands for all its texts, as short ones and those on photos fit badly."""
        least: dict[str, float] = {}
        for text, found in self._found:
            if not text.is_content and len(text.key) > 8 and not self._is_on_photo(text):
                least[found.style.family] = min(text.misfit, least.get(found.style.family, math.inf))
        return least

    def _is_on_photo(self, text: Text) -> bool:
        return any(share_inside(text.own.ink, photo.rect) > 0.5 for photo in self._photos)

    def _name_font(self, text: Text) -> None:
        """Record that a text has another font, so that no spacing is used to make up for its widths and weights."""
        node, partner = text.node, self._partners[text.node]
        font = f"{node.lacked_font}, which did not load" if node.lacked_font else UNKNOWN_FONT
        partner.css |= {"font-family": font, "face": "other"}
        partner.doubt = {name: doubt for name, doubt in partner.doubt.items() if name != "letter-spacing"}
        partner.doubt |= {"font-size": 0.1 * text.style.size, "font-weight": 200}

    def _place_boxes(self, boxes: Sequence[Node]) -> None:
        """Locate the boxes, inner ones first as they bound outer ones. Empty ones rely on neighbours, so go last."""
        finder, gone = self._finder, {*self._extra, *(text.node for text in self._moved)}
        for is_last in (False, True):
            for box in boxes if is_last else reversed(boxes):
                if box in finder.places:
                    continue
                if finder.held(box):
                    finder.add(box, finder.find(box)[0])
                elif is_last and gone.isdisjoint(box.descendants()) and self._is_in_view(box):
                    self._place_empty(box)
        for box in boxes:
            if box in finder.places:
                finder.keep_inside(box)
        for image in [node for node in finder.places if node.kind == "image" and node not in self._cores]:
            finder.keep_flush(image)

    def _place_empty(self, box: Node) -> bool:
        """Locate a box with no content by its outline alone. Returns whether it was found."""
        finder = self._finder
        place, _ = finder.find(box)
        due = finder.visible_sides(box)
        is_taken = any(
            list(other.found) == list(place.found) and share_inside(other.own, box.rect) < 0.5
            for other in finder.places.values()
        )
        if sum(place.known) >= max(due - 1, 2) and not is_taken:
            finder.add(box, place)
        elif due == 4 and not self._unmatched.drop([grown(place.found, 8)], 0.3):
            self._extra.append(box)
        return box in finder.places

    def _place_image(self, image: Node) -> None:
        finder, shown = self._finder, intersection(image.visible, bounds(self._scene.shot))
        if not self._is_in_view(image):
            return
        if not (drawn := drawn_part(self._scene.shot, shown)):
            self._place_flat_image(image)
            return
        rect = self._images.find(image.order, self._scene.shot, drawn, self._shifts_of(image))
        if not rect or self._is_anothers(image, rect):
            self._lost.append(image)
            return
        # The size of a box cannot be told from a drawing that does not span it.
        spans = [size_of(drawn)[axis] == size_of(shown)[axis] for axis in (0, 1)]
        if all(spans):
            rect, drawn = mapped(image.rect, drawn, rect), image.rect
        elif any(spans) and _is_centred(drawn, image.rect, axis := spans.index(False)):
            self._cores[image] = (axis, size_of(drawn)[axis] / size_of(drawn)[1 - axis])
        if finder.visible_sides(image) > 2:
            framed = finder.find(image, hint=rect)[0]
            if apart(np.array(framed.found), np.array(rect)) < 2 + 0.03 * max(size_of(rect)):
                rect = framed.found
        finder.add(image, Place(drawn, rect, (*spans, *spans)))

    def _place_flat_image(self, image: Node) -> None:
        """An image of one colour, such as a placeholder, has only its outline to be known by."""
        finder = self._finder
        if finder.visible_sides(image) > 2:
            place, _ = finder.find(image)
            if all(place.known) and not self._is_anothers(image, place.found):
                finder.add(image, place)

    def _shifts_of(self, image: Node) -> list[list[float]]:
        """An image's likely shifts. In a row of equal icons, such as stars, only the whole row tells them apart."""
        siblings = image.parent.children if image.parent else []
        row = [
            sibling for sibling in siblings if sibling.kind == "image" and size_of(sibling.rect) == size_of(image.rect)
        ]
        own = union(node.rect for node in row)
        if len(row) > 2 and size_of(own)[0] < 4 * len(row) * size_of(image.rect)[0] < _LONGEST_ROW:
            if row[0] not in self._rows:
                expected = moved(own, self._finder.shifts(row[0])[0])
                self._rows[row[0]] = self._images.row(self._scene.shot, row[0].rect, len(row), expected)
            if found := self._rows[row[0]]:
                there = found[sorted(row, key=lambda node: node.rect[0]).index(image)]
                return [[there[n] - image.rect[n] for n in (0, 1)]]
        return self._finder.shifts(image)

    def _place_other_image(self, image: Node) -> None:
        """Handle an image that was not found. If the design has another image in its place, that is content."""
        if self._finder.visible_sides(image) > 2 and self._place_empty(image):
            self._others[image] = []
            return
        places = [grown(moved(image.rect, shift), 20) for shift in self._finder.shifts(image)]
        if image in self._extra:
            return
        if marks := self._unmatched.drop(places, 0.3):
            self._others[image] = marks
        else:
            self._extra.append(image)

    def _is_anothers(self, image: Node, rect: Rect) -> bool:
        """Whether that is the place of another image, which looks the same, and not of this one."""

        def claim(node: Node) -> float:
            return max(share_inside(rect, moved(node.rect, shift)) for shift in self._finder.shifts(node))

        alike = [node for node in self._survey.nodes if node.kind == "image" and node.shows and node is not image]
        alike = [node for node in alike if apart(np.array(size_of(node.rect)), np.array(size_of(image.rect))) < 1]
        taken = (place.found for node, place in self._finder.places.items() if node in alike)
        if any(share_inside(rect, used) > 0.7 for used in taken):
            return True
        return claim(image) < 0.3 and any(claim(node) > 0.7 for node in alike)

    def _place_page(self) -> None:
        """Locate the page. A design may stop short or run on, so its bottom counts only if it is about right."""
        scene, places = self._scene, self._finder.places
        width, height = bounds(scene.design)[2:]
        inner = [place for place in places.values() if place.known[BOTTOM] and place.found[BOTTOM] < height]
        if last := max(inner, key=lambda place: place.found[BOTTOM], default=None):
            own, tail = len(scene.shot) - last.own[BOTTOM], height - last.found[BOTTOM]
            self._has_end &= abs(tail - own) <= max(own, _MIN_TAIL) and tail > 0.3 * min(own, _MIN_TAIL)
        if not self._has_end and scene.is_whole:
            for node, place in places.items():
                if place.found[BOTTOM] >= height:
                    places[node] = Place(place.own, place.found, (*place.known[:BOTTOM], False))
        known = (*[scene.is_whole] * 3, self._has_end and size_of(self._page.rect)[1] == len(scene.shot))
        places[self._page] = Place(bounds(scene.shot), [0, 0, width, height], known)

    def _paint(self, palette: Palette) -> None:
        places = self._finder.places
        count = len(places)
        self._find_lost_paint(self._painted(palette))
        for box in self._survey.nodes[1:]:
            if box.kind == "box" and box.shows and box not in places and (place := self._finder.lost_border(box)):
                self._finder.add(box, place)
        if len(places) > count:
            self._painted(palette)

    def _painted(self, palette: Palette) -> Painter:
        places = self._finder.places
        painter = Painter(self._scene, palette, places)
        for box in self._survey.nodes:
            if box.kind != "text" and (place := places.get(box)):
                edge_doubt = (0.55 if self._scene.is_exact else 0.8) + 0.3 * (box.kind == "image")
                known = [is_known or box in self._cores for is_known in place.known]
                partner = self._partners[box] = DesignNode.of_box(place.found, known, edge_doubt)
                partner.is_content = box in self._others
                partner.core = self._cores.get(box)
                painter.tell(partner, box)
                if box.kind == "page" and not self._scene.is_whole:
                    partner.doubt.clear()
        return painter

    def _find_lost_paint(self, painter: Painter) -> None:
        """Find ancestors that lack a fill, where a text lies on another colour in the design than its boxes paint."""
        finder, scene = self._finder, self._scene
        for text in self._texts:
            partner, node = self._partners.get(text.node), text.node
            ground, own_ground = painter.ground(node), painter.ground(node, is_own=True)
            if not partner or partner.ground is None or ground is None or own_ground is None:
                continue
            own, _ = commonest(crop(scene.shot, grown(text.own.ink, 2)))
            if apart(partner.ground, ground) <= scene.noise + 1 or apart(own, own_ground) > 2:
                continue
            bare = []
            for box in node.ancestors():
                if box in painter.fills:
                    break
                bare.append(box)
            if any(box in finder.places for box in bare):
                continue
            tried = [(*finder.find(box, is_lost=True), box) for box in bare if min(size_of(box.rect)) > 0]
            if whole := [attempt for attempt in tried if all(attempt[0].known)]:
                place, _, box = max(whole, key=lambda attempt: attempt[1])
                finder.add(box, place)

    def _clear_unmatched(self) -> None:
        unmatched, finder = self._unmatched, self._finder
        places = {node: place for node, place in finder.places.items() if node.kind not in {"text", "page"}}
        unmatched.drop(grown(place.found, 4) for node, place in places.items() if node.kind == "image")
        # On a background image, only text can be told from the image.
        textures = [place.found for node, place in finder.places.items() if node.is_textured]
        words = [line.rect for line in self._spare if len(line.edges) >= _MIN_LETTERS]
        words = [rect for rect in words if size_of(rect)[0] >= _MIN_LETTERS / 2 * size_of(rect)[1]]
        unmatched.marks += [
            mark for mark in unmatched.drop(textures) if any(share_inside(word, mark) > 0.5 for word in words)
        ]
        unmatched.drop_outlines(places.values())
        unmatched.drop_those_of_the_app(finder)
        read = {text.node for text in self._texts}
        unread = [node for node in self._survey.nodes if node.paints and not node.is_placed and node not in read]
        unread += [node for node in self._survey.nodes if node.kind == "text" and node.shows and node not in read]
        small = [node for node in unread if size_of(node.rect)[1] < 200]
        unmatched.drop(grown(moved(node.rect, shift), 8) for node in small for shift in finder.shifts(node))

    def _reading(self) -> PictureReading:
        marks, places = self._unmatched.marks, self._finder.places
        shifts = [[place.shift(0), place.shift(1)] for node, place in places.items() if node is not self._page]
        back = [0, 0] if self._scene.is_whole or not shifts else -np.median(shifts, axis=0).round()
        shift = [float(offset + other) for offset, other in zip(back, self._survey.origin, strict=True)]
        moved_ = [text.found.ink for text in self._moved if text.found]
        lines = [(len(text.found.lines), text.is_content) for text in self._texts if text.found]
        known = sum(count * (_CONTENT_WORTH if is_content else 1) for count, is_content in lines)
        every = sum(count for count, _ in lines) + sum(map(is_line, marks))
        found = sum(text.found is not None for text in self._texts)
        return {
            "partners": [_plain(node, partner, shift) for node, partner in self._partners.items()],
            "extra": [node.order for node in self._extra],
            "moved": [text.node.order for text in self._moved],
            "replaced": [node.order for node, rects in self._others.items() if rects],
            "missing": [{"kind": "text" if is_line(mark) else "image", "rect": moved(mark, shift)} for mark in marks],
            "fillers": [moved(rect, shift) for rects in (moved_, *self._others.values()) for rect in rects],
            "coverage": known / every if every else float(not self._texts),
            "judges_across": self._scene.is_whole or found < 0.9 * len(self._texts) or _is_small(self._scene),
        }


def _is_centred(inner: Rect, outer: Rect, axis: int) -> bool:
    return abs(inner[axis] + inner[axis + 2] - outer[axis] - outer[axis + 2]) <= 2


def _is_small(scene: Scene) -> bool:
    return bool(scene.design.shape[1] < 0.6 * scene.shot.shape[1])


def _plain(node: Node, partner: DesignNode, shift: list[float]) -> Partner:
    shift = [0, 0] if node.kind == "page" else shift
    edges = [edge + offset for edge, offset in zip(partner.edges, (*shift, *shift, shift[0], shift[0], 0), strict=True)]
    return {
        "order": node.order,
        "edges": [None if math.isnan(edge) else edge for edge in edges],
        "rect": moved(partner.rect, shift),
        "edgeDoubt": partner.edge_doubt,
        "lines": [
            [left + shift[0], top + shift[1], right + shift[0], lead] for left, top, right, lead in partner.lines
        ],
        "isContent": partner.is_content,
        "core": partner.core,
        "css": partner.css,
        "doubt": partner.doubt,
        "ground": None if partner.ground is None else [*partner.ground.tolist(), 1],
    }


def dumps(reading: PictureReading) -> str:
    return json.dumps(reading, default=float)
