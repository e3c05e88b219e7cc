"""The outline of a design of any kind."""

import hashlib
import re
from collections import Counter
from collections.abc import Mapping
from pathlib import Path

import numpy as np
from anyio.to_thread import run_sync
from attrs import frozen

from trueup import Run, Target, TrueupError
from trueup_match._designs.decoding import Picture
from trueup_match._outline.fonts import Fonts
from trueup_match._outline.layout import tree_of
from trueup_match._outline.model import Item
from trueup_match._outline.notation import Notation
from trueup_match._outline.pages import read_page
from trueup_match._outline.picture.reader import read_picture
from trueup_web.internal import WebApp

_KEPT = 16
"""How many pictures' items are cached, as reading one takes seconds."""
_MAX_FAMILIES = 6
_GENERIC = re.compile(r"serif|sans-serif|monospace|cursive|system-ui|ui-.*|-apple-system|BlinkMacSystemFont")
_known: dict[str, list[Item]] = {}


@frozen(kw_only=True)
class Outline:
    page: Item
    fonts: list[str]
    """A sentence about each family."""
    is_exact: bool
    """Whether the design states its values. Those of a picture are measured."""

    def lines(self, notes: Mapping[Item, str] | None = None) -> list[str]:
        return [*self.fonts, *Notation.of(self.page, slack=0 if self.is_exact else 1, notes=notes or {}).lines()]


async def outline_of_page(run: Run, app: WebApp, target: Target, file: Path, fonts: Fonts) -> Outline:
    async with app.open_file(target, file) as page:
        read = await read_page(page, full_page=True, fonts=fonts)
    if len(read.items) == 1:
        raise TrueupError(f"The design '{file.name}' shows nothing. Open it in a browser, or export it again.")
    tree = await run_sync(tree_of, read.items)
    return Outline(page=tree, fonts=_about_fonts(read.items, fonts, read.lacked), is_exact=True)


async def outline_of_picture(
    run: Run, app: WebApp, target: Target, picture: Picture, scale: float, fonts: Fonts
) -> Outline:
    pixels = np.ascontiguousarray(await run_sync(picture.reduced, scale, np.full(3, 255)))
    key = hashlib.sha256(pixels.tobytes() + f"{pixels.shape} {fonts.css}".encode()).hexdigest()
    if key not in _known:
        blank = run.evidence / "design" / "blank.html"
        blank.parent.mkdir(exist_ok=True)
        blank.write_text('<!doctype html><meta charset="utf-8"><p>Type is drawn here.')
        async with app.open_file(target, blank) as page:
            _known[key] = await read_picture(pixels, page, fonts.css, run.progress, is_lossy=picture.is_lossy)
        blank.unlink(missing_ok=True)
    items = _known[key]
    for old in list(_known)[:-_KEPT]:
        del _known[old]
    return Outline(page=await run_sync(tree_of, items), fonts=_about_fonts(items, fonts, []), is_exact=False)


def _about_fonts(items: list[Item], fonts: Fonts, lacked: list[str]) -> list[str]:
    letters: Counter[tuple[str, bool]] = Counter()
    for item in items:
        letters.update({(item.type.family, item.type.is_guess): len(item.words)} if item.type else {})
    own = {_plain(family) for family in fonts.families}
    sentences: list[str] = []
    for family, is_guess in (key for key, _ in letters.most_common()):
        if is_guess:
            about = f"not one that the project has, or another version of it. The nearest here is {family}"
        elif _plain(family) in own:
            about = f"{family}, which the project has"
        elif _GENERIC.fullmatch(family):
            about = f"the system's {family}"
        else:
            about = f"{family}, which the project does not have" + (", nor this machine" * (family in lacked))
        sentences.append(f"{'Also' if sentences else 'Font'}: {about}.")
    return sentences[:_MAX_FAMILIES]


def _plain(family: str) -> str:
    return re.sub(r"\W|variable", "", family.lower())
