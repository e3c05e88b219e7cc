"""From a colour in the picture to the CSS colour that would paint it."""

from collections.abc import Sequence

import numpy as np
from attrs import evolve, frozen

from trueup_match._model import DesignNode, Node
from trueup_match._vision.pixels import LUMA, Colour, Pixels, commonest, crop, grown

_TRANSLUCENT = np.array([[level, level, level, step / 20] for level in (0, 255) for step in range(1, 20)])
_VIVID = 40
"""On a ground with this much hue, a colour that a translucent black or white would give is no accident."""
_MAX_TINT = 12
"""Levels of hue by which a colour of the stylesheets may differ from the one that it is taken for."""
_TEXTURE = 60
"""Levels by which a photo that shows through a faded node may vary."""


@frozen(eq=False)
class Sample:
    """A colour as it shows, and how far that may be from the truth."""

    colour: Colour
    ground: Colour
    levels: float
    share: float = 0
    """Thin strokes may be paler or deeper, by this share of their contrast."""
    tint: float = 0
    """Levels of hue, which compression loses first."""
    fade: float = 0
    """The share of its hue that may have given way to the ground's."""

    def doubts(self, shown: Pixels) -> Pixels:
        """Each colour's distance from the sample, relative to the margin of error. Under 1, it may be the same."""
        contrast = self.colour - self.ground
        error = shown - self.colour
        own = shown - self.ground - ((shown - self.ground) @ LUMA)[..., None]
        # How much paler its strokes are is told by all three channels, or by lightness alone if it has lost hue.
        shares = (
            error @ (LUMA * contrast) / (LUMA @ contrast**2 + 100),
            error @ LUMA * (LUMA @ contrast) / ((LUMA @ contrast) ** 2 + 100),
        )
        rests = (error - np.clip(share, -self.share, self.share)[..., None] * contrast for share in shares)
        return np.asarray(np.minimum(*(self._doubts(rest, own) for rest in rests)))

    def _doubts(self, rest: Pixels, own: Pixels) -> Pixels:
        """`own` is the hue that each colour adds to the ground."""
        light = rest @ LUMA
        rest = rest - light[..., None]
        lost = np.clip((rest * own).sum(axis=-1) / ((own**2).sum(axis=-1) + 1), 0, self.fade)
        hue = np.abs(rest - lost[..., None] * own).max(axis=-1)
        return np.asarray(np.maximum(np.abs(light) / self.levels, hue / (self.levels + self.tint)))

    @property
    def doubt(self) -> float:
        return self.levels + self.tint + self.share * float(np.abs(self.colour - self.ground).max())


class Palette:
    def __init__(self, palette: Sequence[Sequence[float]], shot: Pixels, nodes: Sequence[Node]) -> None:
        self._colours = np.array([colour for colour in palette if colour[3]] or [[0, 0, 0, 1]], np.float64)
        self._shot = shot
        inks = {tuple(node.colours["color"]) for node in nodes if node.kind == "text" and node.shows}
        self._inks = np.array(list(inks)).reshape(-1, 4)

    def shown(self, node: Node, colours: Pixels | Sequence[float], ground: Colour) -> Pixels:
        """What the node would paint on that ground, with each of those colours."""
        colours = np.asarray(colours, np.float64)
        faded = colours[..., :3] * node.opacity + self._backdrop(node) * (1 - node.opacity)
        return np.asarray(faded * colours[..., 3:] + ground * (1 - colours[..., 3:]))

    def _backdrop(self, node: Node) -> Colour:
        """What shows through a node that is faded."""
        if node.opacity == 1:
            return np.zeros(3)
        *_, outermost = (other for other in (node, *node.ancestors()) if other.opacity < 1)
        around = crop(self._shot, grown(outermost.rect, 2))
        return commonest(np.concatenate([around[:1], around[-1:]]))[0]

    def nearest(self, colour: Colour, levels: float) -> Colour:
        """The stylesheets' nearest opaque colour, if it is within `levels`, or else `colour` itself."""
        opaque = self._colours[self._colours[:, 3] == 1, :3]
        errors = np.abs(opaque - colour).max(axis=1)
        return np.asarray(opaque[errors.argmin()] if errors.min(initial=np.inf) <= levels else colour).round()

    def explains(self, node: Node, name: str, sample: Sample) -> bool:
        if node.opacity < 1 and any(ancestor.is_textured for ancestor in node.ancestors()):
            sample = evolve(sample, levels=sample.levels + _TEXTURE * (1 - node.opacity))
        return bool(sample.doubts(self.shown(node, node.colours[name], sample.ground)) <= 1)

    def tell(self, partner: DesignNode, node: Node, name: str, sample: Sample) -> None:
        """Record a node's colour: the app's if it fits the sample, or else one from its styles, or else the sample."""
        if self.explains(node, name, sample):
            partner.tell(name, None, sample.doubt)
            return
        may_be_translucent = name != "color" or node.colours[name][3] < 1 or sample.levels < 4
        palette = (
            np.concatenate([self._colours, _TRANSLUCENT])
            if np.ptp(sample.ground) > _VIVID and may_be_translucent
            else self._colours
        )
        shown = self.shown(node, palette, sample.ground)
        errors = np.abs(shown - sample.colour).max(axis=1) + 0.3 * (palette[:, 3] < 1)
        is_plain = (palette == [255, 255, 255, 1]).all(axis=1) | (palette == [0, 0, 0, 1]).all(axis=1)
        is_ink = (palette[:, None] == self._inks).all(axis=2).any(axis=1)
        # Text often has the colour of other text, or else is white or black.
        errors -= sample.doubt * np.maximum(0.3 * is_plain, 0.45 * is_ink) * (sample.share > 0)
        errors += 0.5 * sample.doubt * (palette[:, 3] < 1) * (sample.doubts(sample.ground) <= 1)  # it must show
        # Nearly any hue would do for thin, compressed strokes. That is no reason to take one that no text has.
        surer = evolve(sample, fade=sample.fade / 3, tint=min(sample.tint, _MAX_TINT))
        doubts = np.where(is_ink & (name == "color"), sample.doubts(shown), surer.doubts(shown))
        errors[doubts > 1] = np.inf
        if name == "background-color" and partner.ground is not None and sample.doubts(sample.ground) <= 1:
            colour = np.zeros(4)
        elif np.isfinite(errors.min()):
            colour = palette[errors.argmin()]
        else:
            plain = (sample.colour - self._backdrop(node) * (1 - node.opacity)) / node.opacity
            colour = np.append(np.clip(plain, 0, 255).round(), 1)
            self._colours = np.vstack([self._colours, colour])  # so similar samples get the same colour
        # Keep the margin of error short of the app's own colour, which is known to be wrong.
        wrong = self.shown(node, node.colours[name], sample.ground) - self.shown(node, colour, sample.ground)
        doubt = min(sample.doubt, 0.7 * node.opacity * float(np.abs(wrong).max()))
        partner.tell(name, "rgba({:g}, {:g}, {:g}, {:g})".format(*colour), doubt)
