"""Decides where in the image each of the app's texts is, and in which style."""

import bisect
from collections import defaultdict
from collections.abc import Sequence

import numpy as np
from attrs import define, evolve, field

from trueup_match._model import Node, Settled
from trueup_match._vision.pixels import BOTTOM, LEFT, RIGHT, TOP, bounds, crop, grown, share_inside
from trueup_match._vision.text.glyphs import Order, Sheet, Style
from trueup_match._vision.text.locating import FOUND, Locator, Place
from trueup_match._vision.text.setting import Compositor, Fit, Line, Setting
from trueup_match._vision.text.styles import EXACT, POOR, Faces, StyleSearch, has_length

_SMALLEST = 5
"""Pixels of font size. Smaller text cannot be read."""
_DISTINCT = 6
"""Letters. Fewer are easily taken for others, so they are placed last, by their neighbours."""
_LABEL = 16
"""Letters. A page may well have such a text twice."""
_ASTRAY = 500
"""Pixels. A label this far from where its neighbours put it is taken for another."""
_PASSABLE = 0.42
"""The right words fit better than this even in another font."""
_OTHER_WORDS = 0.65
"""A line that fits worse than this has other words, however well the rest of its text fits."""
_OTHER_WEIGHT = 0.07
"""With this much more or less ink, beyond what rasterisers differ by, a text has another weight."""
_SAME_PIXELS = 0.997
"""A correlation. Past it the two images have the same letters in the same style, if not in the same colour."""
_NEAR_MISS = 0.12
"""Text that fits this well where it is expected needs no other evidence."""


@define(eq=False)
class Text:
    node: Node
    own: Setting
    """Where it is on the app's screenshot."""
    found: Setting | None = None
    misfit: float = 1
    is_content: bool = False
    """Whether the image has other words in its place. `found` then has only where they are, and their size."""

    @property
    def style(self) -> Style:
        return self.own.style

    @property
    def key(self) -> str:
        return "".join(word.text for word in self.node.words).lower()


@define
class Memory:
    """What earlier readings of one image found. The image stays the same while the app is edited."""

    settings: dict[tuple[int, str], tuple[Setting, float]] = field(factory=dict)


def texts_of(nodes: Sequence[Node], app: Compositor) -> list[Text]:
    """The app's readable texts, as it has laid them out."""
    nodes = [node for node in nodes if node.words and node.shows and node.length("font-size") >= _SMALLEST]
    app.typesetter.many(Order(style := Style.of(node), style.spell([word])) for node in nodes for word in node.words)
    return [Text(node, _as_laid_out(node, app)) for node in nodes]


def _as_laid_out(node: Node, app: Compositor) -> Setting:
    style = Style.of(node)
    if not node.words[0].rect:
        [glyphs] = app.typesetter.many([Order(style, style.spell(node.words))])
        hit = app.sheet.near(glyphs, 1, node.rect)
        return Setting(style, node.words, [Line(range(len(node.words)), hit.x, hit.x + glyphs.advance, hit.y)])
    ascent = app.typesetter.words(style, node.words[:1])[0].ascent
    lines: list[Line] = []
    for number, word in enumerate(node.words):
        left, top, right, _ = word.rect or node.rect
        baseline = int(top + ascent + 0.5)
        if lines and abs(lines[-1].baseline - baseline) <= style.size / 3:
            words, start, end, _ = lines[-1]
            lines[-1] = Line(range(words.start, number + 1), min(start, left), max(end, right), lines[-1].baseline)
        else:
            lines.append(Line(range(number, number + 1), left, right, baseline))
    return Setting(style, node.words, lines)


class Anchors:
    """The texts that have been found. They say where to expect what is near them in the document."""

    def __init__(self) -> None:
        self._texts: list[Text] = []

    def add(self, text: Text) -> None:
        bisect.insort(self._texts, text, key=lambda text: text.node.order)

    def remove(self, text: Text) -> None:
        self._texts.remove(text)

    def shifts(self, text: Text) -> list[tuple[float, float]]:
        """How the start of its first line may have moved. The likeliest is first."""
        at = bisect.bisect(self._texts, text.node.order, key=lambda text: text.node.order)
        near = [(text, -1) for text in self._texts[max(at - 1, 0) : at]] + [
            (text, 0) for text in self._texts[at : at + 1]
        ]
        kin = {ancestor: depth for depth, ancestor in enumerate(text.node.ancestors())}
        near.sort(key=lambda pair: next(kin[ancestor] for ancestor in pair[0].node.ancestors() if ancestor in kin))
        found = []
        for other, end in near:
            assert other.found
            own, there = other.own.lines[end], other.found.lines[end]
            across = [other.found.ink[side] - other.own.ink[side] for side in (LEFT, RIGHT)]
            found += [(x, there.baseline - own.baseline) for x in (across[0], sum(across) / 2)]
        return found or [(0, 0)]

    def distance(self, text: Text, setting: Setting) -> float:
        """In pixels, from where the text is expected."""
        own, line = text.own.lines[0], setting.lines[0]
        return min(
            min(abs(own.start + x - line.start), abs(own.start + own.end - line.start - line.end + 2 * x) / 2) / 2
            + abs(own.baseline + y - line.baseline)
            + 3 * rank
            for rank, (x, y) in enumerate(self.shifts(text))
        )


class Finder:
    def __init__(self, design: Compositor, shot: Sheet, locator: Locator, faces: Faces, memory: Memory) -> None:
        self._design = design
        self._shot = shot
        self._locator = locator
        self._faces = faces
        self._memory = memory
        self._claimed = np.zeros(design.sheet.shape, np.uint8)
        self._learnt: dict[Style, dict[Style, float]] = defaultdict(dict)
        """For each style of the app: those that its texts were found in, with their misfits."""
        self.anchors = Anchors()

    def find(self, texts: Sequence[Text], settled: Settled) -> None:
        """Locate the texts. Unmistakable ones go first, and then say where to expect the rest."""
        self._design.typesetter.many(text.own.order(line) for text in texts for line in text.own.lines)
        for text in texts:
            if len(shifts := settled.get(text.node.order, ())) == len(text.own.lines):
                lines = [
                    Line(words, start + x, end + last_x, baseline + y)
                    for (words, start, end, baseline), (x, last_x, y) in zip(text.own.lines, shifts, strict=True)
                ]
                self._take(text, evolve(text.own, lines=lines), 0)
            elif known := self._memory.settings.get((text.node.order, text.key)):
                self._take(text, *self._recalled(text, *known))
        whole = "\n".join(text.key for text in texts)
        distinct = [text for text in texts if len(text.key) >= _DISTINCT and whole.count(text.key) == 1]
        for group in (distinct, [text for text in texts if len(text.key) >= _DISTINCT], texts):
            for text in group:
                if not text.found and (group is distinct or whole.count(text.key) == 1 or self._is_settled(text)):
                    self._try_in_place(text, EXACT)
            self._search([text for text in group if not text.found], texts)
        self._relocate([text for text in texts if text.node.order not in settled])
        for text in texts:
            if not text.found and len(text.key) > 1:
                self._try_in_place(text, _NEAR_MISS)
        self._restyle(texts)

    def _restyle(self, texts: Sequence[Text]) -> None:
        """Fit each poorly fitting text again, if another has turned out to be in a font that the page does not use."""
        found = [(text, text.found) for text in texts if text.found]
        families = {setting.style.family for text, setting in found if setting.style.family != text.style.family}
        faces = dict.fromkeys(sorted(families - self._faces.keys()), (400, 700))
        for text, setting in found if faces else ():
            if text.misfit > POOR and setting.style.family not in faces:
                style, fit = StyleSearch(self._design, setting, text.style, faces).best()
                if fit.misfit < text.misfit:
                    setting = evolve(setting, style=style)
                    self.anchors.remove(text)
                    self._take(text, evolve(setting, lines=[own.line for own in self._fitted(setting)]), fit.misfit)

    def _relocate(self, texts: Sequence[Text]) -> None:
        """Look again for each label that was found far from both its neighbours, as that was another with its words."""
        for text in texts:
            if not (found := text.found) or len(text.key) > _LABEL:
                continue
            self.anchors.remove(text)
            if self.anchors.distance(text, found) < _ASTRAY or len(self.anchors.shifts(text)) == 1:
                self.anchors.add(text)
                continue
            text.found = None
            del self._memory.settings[text.node.order, text.key]
            for ink in found.inks:
                crop(self._claimed, ink)[:] = 0
            places = self._locator.places(text.node.words, text.style, self._design.typesetter, 2)
            near = (place for place in places if self.anchors.distance(text, place.setting) < _ASTRAY)
            any(self._is_free(place.setting) and self._confirm(text, place) for place in near)

    def _is_settled(self, text: Text) -> bool:
        """Whether the texts on both sides of it have moved alike."""
        return float(np.ptp(self.anchors.shifts(text), axis=0).max()) < 2

    def _try_in_place(self, text: Text, most: float) -> None:
        """Look for a text as the app draws it, moved as its neighbours are. `most` is the misfit allowed."""
        for x, y in dict.fromkeys((round(x), round(y)) for x, y in self.anchors.shifts(text)):
            lines = [Line(words, start + x, end + x, baseline + y) for words, start, end, baseline in text.own.lines]
            if not self._is_free(setting := evolve(text.own, lines=lines)):
                continue
            areas = [grown(ink, 1, text.style.size / 4) for ink in text.own.inks]
            if all(self._shot.correlation(area, self._design.sheet, (x, y)) > _SAME_PIXELS for area in areas):
                self._take(text, setting, 0)
                return
            if self._design.fits(setting, [text.style])[0].misfit < most:
                fits = self._fitted(setting)
                misfit = max(fit.misfit for fit in fits)
                if misfit < most and all(has_length(fit, is_exact=most == EXACT) for fit in fits):
                    self._take(text, evolve(setting, lines=[fit.line for fit in fits]), misfit)
                    return

    def _search(self, texts: Sequence[Text], every: Sequence[Text]) -> None:
        """Give texts their places, the surest pair first. Longer texts go before those that they may contain."""
        counts = {text: sum(other.key == text.key for other in every) for text in texts}
        typesetter = self._design.typesetter
        places = {text: self._locator.places(text.node.words, text.style, typesetter, counts[text]) for text in texts}
        while places:
            options = [
                (self._cost(text, place, len(own) > 1), text.node.order, number)
                for text, own in places.items()
                for number, place in enumerate(own)
            ]
            if not options:
                return
            _, order, number = min(options)
            text = next(text for text in places if text.node.order == order)
            place = places[text][number]
            places[text] = [other for other in places[text] if other is not place]
            if self._is_free(place.setting) and self._confirm(text, place):
                del places[text]

    def _cost(self, text: Text, place: Place, has_rivals: bool) -> float:
        away = self.anchors.distance(text, place.setting) if has_rivals or len(text.key) < _DISTINCT else 0
        growth = abs(np.log(place.setting.style.size / text.style.size))
        intrudes = text.node.is_alone and not place.is_alone
        return float(
            place.cost + 0.12 * away / (away + 150) + 0.05 * growth + 0.08 * intrudes - 0.001 * min(len(text.key), 30)
        )

    def _confirm(self, text: Text, place: Place) -> bool:
        """Take the place if the text fits it. Short words must fit better, and be about where they are expected."""
        shortness = max(_DISTINCT + 2 - len(text.key), 0)
        if self._cost(text, place, False) > FOUND + 0.03 - 0.01 * shortness:
            return False
        style, fit = self._style_of(text, place.setting)
        if fit.misfit > _PASSABLE - 0.03 * shortness:
            return False
        setting = evolve(place.setting, style=style)
        fits = self._fitted(setting)
        if any(line.misfit > _OTHER_WORDS for line in fits):
            return False
        self._take(text, evolve(setting, lines=[line.line for line in fits]), fit.misfit)
        return True

    def _style_of(self, text: Text, setting: Setting) -> tuple[Style, Fit]:
        """The text's style in the design. Styles already found for alike texts are tried before a new search."""
        known = {text.style: 0.0, **self._learnt[text.style]}
        styles = [
            style
            for style in known
            if abs(style.size / setting.style.size - 1) < 0.2 and style.casing == setting.style.casing
        ]
        fitting = [
            (fit.misfit, style, fit)
            for style, fit in zip(styles, self._design.fits(setting, styles), strict=True)
            if has_length(fit, is_exact=fit.misfit < EXACT)
            and fit.misfit < 1.3 * known[style] + (EXACT if known[style] < EXACT else 0.025)
            and (fit.misfit < EXACT or self._design.weight_error(setting, style) < _OTHER_WEIGHT)
        ]
        return min(fitting)[1:] if fitting else StyleSearch(self._design, setting, text.style, self._faces).best()

    def _recalled(self, text: Text, known: Setting, misfit: float) -> tuple[Setting, float]:
        """A remembered setting and its misfit, with the app's present style if that now fits as well."""
        if known.style != text.style:
            [fit] = self._design.fits(known, [text.style])
            if fit.misfit <= 1.1 * misfit + 0.002 and has_length(fit, is_exact=misfit < EXACT):
                return evolve(known, style=text.style), fit.misfit
        return known, misfit

    def _fitted(self, setting: Setting) -> list[Fit]:
        drawn = self._design.typesetter.many(map(setting.order, setting.lines))
        return [self._design.fit(*pair, setting.style.size, 3) for pair in zip(setting.lines, drawn, strict=True)]

    def _is_free(self, setting: Setting) -> bool:
        picture = bounds(self._claimed)
        return all(share_inside(ink, picture) > 0.7 and crop(self._claimed, ink).mean() < 0.3 for ink in setting.inks)

    def _take(self, text: Text, setting: Setting, misfit: float) -> None:
        text.found, text.misfit = setting, misfit
        self._memory.settings[text.node.order, text.key] = setting, misfit
        self.anchors.add(text)
        for ink in setting.inks:
            crop(self._claimed, ink)[:] = 1
        self._learnt[text.style].setdefault(setting.style, misfit)


def out_of_order(texts: Sequence[Text]) -> list[Text]:
    """The fewest texts without which none has changed sides with another in its column or its row."""
    found = [(text, text.found.ink) for text in texts if text.found and len(text.key) > 2 and not text.is_content]
    if not found:
        return []
    swaps = np.zeros((len(found), len(found)), bool)
    both = np.array([[text.own.ink for text, _ in found], [ink for _, ink in found]])
    for start, end, side, other in ((TOP, BOTTOM, LEFT, RIGHT), (LEFT, RIGHT, TOP, BOTTOM)):
        before = both[:, :, None, end] < both[:, None, :, start]
        meets = both[:, :, None, side] < both[:, None, :, other]
        swaps |= before[0] & before[1].T & (meets & meets.transpose(0, 2, 1)).all(axis=0)
    swaps |= swaps.T
    moved = []
    while swaps.any():
        n = int(swaps.sum(axis=0).argmax())
        moved.append(found[n][0])
        swaps[n] = swaps[:, n] = False
    return moved
