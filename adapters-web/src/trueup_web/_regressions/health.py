"""The state of a page's layout, and the ways in which a later state is worse."""

import json
from collections.abc import Iterator, Mapping, Sequence, Set
from pathlib import Path
from typing import NamedTuple, Self, TypedDict

from attrs import frozen
from playwright.async_api import JSHandle

HEALTH = Path(__file__).with_name("health.js")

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


class Contrast(NamedTuple):
    ratio: float
    ink: str
    ground: str


@frozen(kw_only=True)
class Health:
    """A key is a thing's label, a line end, and its number among the things with that label."""

    sideways: float
    texts: frozenset[str]
    """All that the document has, shown or not."""
    shown: Mapping[str, Contrast | None]
    overlapping: frozenset[str]
    overflowing: frozenset[str]
    insets: Mapping[str, float]
    distortions: Mapping[str, float]
    offsets: Mapping[str, float]

    @classmethod
    async def of(cls, script: JSHandle) -> Self:
        given = json.loads(await script.evaluate("script => script.report()"))
        sets = {name: frozenset(given[name]) for name in ("texts", "overlapping", "overflowing")}
        shown = {key: contrast and Contrast(*contrast) for key, contrast in given["shown"].items()}
        return cls(**given | sets | {"shown": shown})

    @property
    def scrolls_sideways(self) -> bool:
        return self.sideways > _ROUNDING


class Design(TypedDict):
    """What a critic says of a target's design."""

    absent: list[str]
    """The words of the texts that it lacks."""
    asDesigned: list[str]
    """The words of those that have its colours."""
    isCentred: bool


@frozen(kw_only=True)
class Intent:
    """What the design asks for, and so is no regression."""

    absent: Set[str] = frozenset()
    """The words of the texts that the design does not have."""
    colours: Set[tuple[str, str]] = frozenset()
    """The ink and ground of the texts that have the design's colours."""
    uncentred: Set[str] = frozenset()
    """The blocks that a target itself no longer has in the centre, as far as its design allows."""

    @classmethod
    def of(cls, targets: Sequence[tuple[Health, Health, Design]], absent: Set[str]) -> Self:
        """From each target before and after, with its design."""
        as_designed = {words for *_, design in targets for words in design["asDesigned"]}
        shown = (each for _, now, _ in targets for each in now.shown.items())
        moved = ((key, design) for was, now, design in targets for key in _left_centre(was, now, _ROUNDING))
        return cls(
            absent=absent,
            colours={(each.ink, each.ground) for key, each in shown if each and _label(key) in as_designed},
            uncentred={key for key, design in moved if not (design["isCentred"] and _label(key) == _CONTENT)},
        )


def regressions(was: Health, now: Health, intent: Intent) -> Iterator[str]:
    """Each completes a sentence whose subject is the page."""
    if now.sideways > was.sideways + _ROUNDING:
        yield f"scrolls sideways by {now.sideways:.0f} px"
    for key in sorted(now.overlapping - was.overlapping) if len(now.overlapping) > len(was.overlapping) else ():
        yield f"has text on top of {_quoted(key)}"
    yield from (f"no longer shows {_quoted(key)}" for key in _lost(was, now) if _label(key) not in intent.absent)
    for key in sorted((now.overflowing - was.overflowing) & was.shown.keys()):
        yield f"lets {_quoted(key)} overflow its box"
    for key, inset in now.insets.items():
        if inset <= _TOUCHING and was.insets.get(key, 0) >= _PADDED and key not in now.overflowing:
            yield f"has {_quoted(key)} against the edge of its card"
    for key, contrast in now.shown.items():
        if contrast and key in was.shown and _has_faded(was.shown[key], contrast, intent):
            yield f"shows {_quoted(key)} with a contrast of only {contrast.ratio:.1f}:1"
    for key, share in now.distortions.items():
        if share > _DISTORTED and share > was.distortions.get(key, 0) + _DISTORTED / 10:
            yield f"stretches the image {_quoted(key)}"
    is_too_wide = was.scrolls_sideways and now.scrolls_sideways  # so the content has no centre in this window
    for key in _left_centre(was, now, _OFF_CENTRE):
        if key not in intent.uncentred and not (is_too_wide and _label(key) == _CONTENT):
            yield f"has {_label(key)} {now.offsets[key]:.0f} px off centre"


def _lost(was: Health, now: Health) -> list[str]:
    """Those that are hidden. Of those that are gone, only as many as no new text takes the place of."""
    unshown = [key for key in was.shown if key not in now.shown]
    new = [key for key in now.shown if key not in was.shown]
    words = " ".join(map(_label, new))
    hidden = [key for key in unshown if key in now.texts and _label(key) not in map(_label, new)]
    gone = [key for key in unshown if key not in now.texts and _label(key) not in words]
    # A symbol that stands for an icon may give way to a drawing.
    return hidden + [key for key in gone if any(map(str.isalnum, _label(key)))][len(new) :]


def _has_faded(was: Contrast | None, now: Contrast, intent: Intent) -> bool:
    if now.ratio >= min(_LOW_CONTRAST, was.ratio * _SAME_CONTRAST if was else _NO_CONTRAST):
        return False
    if now.ratio < _INVISIBLE:
        return True
    has_designed_colour = any(now.ink == ink or now.ground == ground for ink, ground in intent.colours)
    return (now.ink, now.ground) not in intent.colours and (now.ratio < _NO_CONTRAST or not has_designed_colour)


def _left_centre(was: Health, now: Health, least: float) -> list[str]:
    return [key for key, offset in now.offsets.items() if offset > least and was.offsets.get(key, offset) <= _ROUNDING]


def _label(key: str) -> str:
    return key.rpartition("\n")[0]


def _quoted(key: str) -> str:
    return json.dumps(_label(key)[:40], ensure_ascii=False)
