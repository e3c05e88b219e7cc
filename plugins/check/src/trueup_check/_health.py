"""The state of a page's layout, and the ways in which a later state is worse."""

import json
import math
from collections.abc import Iterator, Mapping, Set
from pathlib import Path
from typing import Any, Self, TypedDict

from attrs import frozen
from playwright.async_api import JSHandle

from trueup import Run, Target
from trueup_check._results import Contrast, Harm, Kind

HEALTH = Path(__file__).with_name("js") / "health.js"
ONLY_IN_REPAIRS: Set[Kind] = {"removed", "against-edge", "off-centre"}
"""Harms that a person may well intend. A worker may cause them only where the design does."""

_CONTENT = "the content"
"""What health.js calls a page's panels, taken together."""
_ROUNDING = 2
"""Pixels by which a length may change for no reason but rounding."""
_OFF_CENTRE = 8
"""Pixels from the centre at which a block is seen to have left it."""
_PADDED, _TOUCHING = 14, 6
"""Pixels between a text and the edge of its card: the least that is a padding, and the most that looks like none."""
_DISTORTED = 0.02
"""The share by which an image's proportions may be out before it looks stretched."""
_LOW_CONTRAST = 3
"""WCAG's least ratio for any text."""
_NO_CONTRAST = 1.5
"""Under this ratio, text all but vanishes."""
_INVISIBLE = 1.3
"""No design asks for text under this ratio. If one seems to, it was misread."""
_SAME_CONTRAST = 0.9
"""Text that keeps this share of its contrast has lost none that shows."""
_SAME_COLOUR = 2
"""Levels, of 255. A browser rounds a colour of another space its own way."""
_UNFIT = 0.1
"""A page that was wider than its window by this share of it was not built for that width."""
_DESIGNS = "check.designs"


@frozen(kw_only=True)
class Health:
    """A page's layout problems. Each key is a label, a newline, and a number among the things with that label."""

    sideways: float
    texts: frozenset[str]
    """The keys of all the document's texts, shown or not."""
    shown: Mapping[str, Contrast | None]
    marks: Mapping[str, Contrast | None]
    """The contrast of each icon and field."""
    overlapping: frozenset[str]
    overflowing: frozenset[str]
    cut: frozenset[str]
    insets: Mapping[str, float]
    distortions: Mapping[str, float]
    offsets: Mapping[str, float]

    @classmethod
    def read(cls, given: dict[str, Any]) -> Self:
        sets = {name: frozenset(given[name]) for name in ("texts", "overlapping", "overflowing", "cut")}
        contrasts = {
            name: {key: contrast and Contrast(*contrast) for key, contrast in given[name].items()}
            for name in ("shown", "marks")
        }
        values: dict[str, Any] = given | sets | contrasts
        return cls(**values)

    @classmethod
    async def of(cls, script: JSHandle) -> Self:
        return cls.read(json.loads(await script.evaluate("script => script.report()")))

    @property
    def scrolls_sideways(self) -> bool:
        return self.sideways > _ROUNDING

    def is_unfit_for(self, width: int) -> bool:
        return self.sideways > _UNFIT * width


def harms_between(was: Health, now: Health) -> Iterator[Harm]:
    if now.sideways > was.sideways + _ROUNDING:
        yield Harm("sideways-scroll", amount=now.sideways)
    if len(now.overlapping) > len(was.overlapping):
        yield from (Harm("overlap", key) for key in sorted(now.overlapping - was.overlapping))
    yield from _lost(was, now)
    yield from (Harm("overflow", key) for key in sorted((now.overflowing - was.overflowing) & was.shown.keys()))
    yield from (Harm("cut-off", key) for key in sorted((now.cut - was.cut) & was.shown.keys()))
    for key, inset in now.insets.items():
        if inset <= _TOUCHING and was.insets.get(key, 0) >= _PADDED and key not in now.overflowing:
            yield Harm("against-edge", key)
    yield from _faded("contrast", was.shown, now.shown, _LOW_CONTRAST)
    yield from _faded("mark-contrast", was.marks, now.marks, _NO_CONTRAST)  # an icon is often faint on purpose
    for key, share in now.distortions.items():
        if share > _DISTORTED and share > was.distortions.get(key, 0) + _DISTORTED / 10:
            yield Harm("stretched", key)
    is_too_wide = was.scrolls_sideways and now.scrolls_sideways  # so the content has no centre in this window
    for key in _left_centre(was, now, _OFF_CENTRE):
        if not (is_too_wide and _label(key) == _CONTENT):
            yield Harm("off-centre", key, now.offsets[key])


def _lost(was: Health, now: Health) -> list[Harm]:
    """The texts that are now hidden, and those that are gone with no new text in their place."""
    unshown = [key for key in was.shown if key not in now.shown]
    new = [key for key in now.shown if key not in was.shown]
    words = " ".join(map(_label, new))
    hidden = [key for key in unshown if key in now.texts and _label(key) not in map(_label, new)]
    gone = [key for key in unshown if key not in now.texts and _label(key) not in words]
    # A symbol that stands for an icon may give way to a drawing.
    removed = [key for key in gone if any(map(str.isalnum, _label(key)))][len(new) :]
    return [*(Harm("hidden", key) for key in hidden), *(Harm("removed", key) for key in removed)]


def _faded(
    kind: Kind, was: Mapping[str, Contrast | None], now: Mapping[str, Contrast | None], least: float
) -> Iterator[Harm]:
    for key, contrast in now.items():
        earlier = was.get(key)
        bar = min(least, earlier.ratio * _SAME_CONTRAST if earlier else _NO_CONTRAST)
        if contrast and key in was and contrast.ratio < bar:
            yield Harm(kind, key, contrast.ratio, contrast)


def _left_centre(was: Health, now: Health, least: float) -> list[str]:
    return [key for key, offset in now.offsets.items() if offset > least and was.offsets.get(key, offset) <= _ROUNDING]


def _label(key: str) -> str:
    return key.rpartition("\n")[0]


class DesignIntent(TypedDict):
    """What a critic says of a target's design."""

    absent: list[str]
    """The words of the page's texts that the design lacks."""
    asDesigned: list[str]
    """The words of the texts that have the design's colours."""
    asPlaced: list[str]
    """The words of the texts that are where the design has them."""
    isCentred: bool


def note_design(run: Run, target: Target, design: DesignIntent) -> None:
    """Record a design's intent. Texts that it lacks stay on record after the page has lost them too."""
    known: dict[str, DesignIntent] = run.memo.setdefault(_DESIGNS, {})
    absent = {*design["absent"], *(known[target.name]["absent"] if target.name in known else ())}
    known[target.name] = {**design, "absent": sorted(absent)}


@frozen(kw_only=True)
class Intent:
    """What the designs ask for, and so is no regression."""

    absent: Set[str] = frozenset()
    """The words of the texts that a design does not have."""
    colours: Set[tuple[str, str]] = frozenset()
    """The text colour and background of the texts that have the design's colours."""
    uncentred: Set[str] = frozenset()
    """The blocks that are no longer centred on a target, where its design allows that."""
    at_edges: Set[str] = frozenset()
    """The texts that a design itself has against the edge of a card."""
    brand: Set[tuple[int, ...]] = frozenset()
    """The colours that tokens give to a theme's variables, by their names."""

    @classmethod
    def of(cls, run: Run, targets: Mapping[str, tuple[Health, Health]]) -> Self:
        """`targets` gives each target's health at its own width, before and now, by name."""
        designs: dict[str, DesignIntent] = run.memo.get(_DESIGNS, {})
        seen = [(*targets[name], design) for name, design in designs.items() if name in targets]
        as_designed = {words for *_, design in seen for words in design["asDesigned"]}
        shown = (text for _, now, _ in seen for text in now.shown.items())
        moved = ((key, design) for was, now, design in seen for key in _left_centre(was, now, _ROUNDING))
        placed = (own for _, now, design in seen for own in now.insets.items() if _label(own[0]) in design["asPlaced"])
        return cls(
            at_edges={key for key, inset in placed if inset <= _TOUCHING},
            absent={words for design in designs.values() for words in design["absent"]},
            colours={(own.ink, own.ground) for key, own in shown if own and _label(key) in as_designed},
            uncentred={key for key, design in moved if not (design["isCentred"] and _label(key) == _CONTENT)},
            brand=run.memo.get("tokens.rebrand", frozenset()),
        )

    def excuses(self, harm: Harm, *, is_as_designed: bool = True) -> bool:
        """Whether the designs ask for this harm. With `is_as_designed`, one of a design's two colours is enough."""
        if harm.kind in ("hidden", "removed"):
            return harm.subject in self.absent
        if harm.kind == "against-edge":
            return harm.key in self.at_edges
        if not (own := harm.contrast) or own.ratio < _INVISIBLE:
            return harm.kind == "off-centre" and harm.key in self.uncentred
        shown = ([*map(float, colour.split(","))] for colour in (own.ink, own.ground))
        if any(math.dist(levels, colour) <= _SAME_COLOUR for levels in shown for colour in self.brand):
            return True
        has_one = any(own.ink == ink or own.ground == ground for ink, ground in self.colours)
        return (own.ink, own.ground) in self.colours or (is_as_designed and has_one and own.ratio >= _NO_CONTRAST)
