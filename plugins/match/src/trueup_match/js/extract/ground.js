// What each box is painted on, and so which of its edges can be seen.

import { colourOf, levelsApart, over, WHITE } from "../model/colour.js";
import { BOTTOM, FOUR, hasBorder, hasEffect, LEFT, RIGHT, TOP } from "../model/nodes.js";

/**
 * @import { Colour } from "../model/colour.js"
 * @import { NodeData } from "../model/nodes.js"
 */

/** Pixels. Boxes are indexed in bands of this height, so a look-up is no slower on a long page. */
const BAND = 256;
const LAST_BAND = 4096;

/** @param {number} y */
const bandOf = (y) => Math.min(Math.max(Math.floor(y / BAND), 0), LAST_BAND);

/** @param {number[]} rect @param {number[]} inner Only its centre counts. */
export function holds(rect, inner) {
  const [x, y] = [(inner[LEFT] + inner[RIGHT]) / 2, (inner[TOP] + inner[BOTTOM]) / 2];
  return rect[LEFT] <= x && x <= rect[RIGHT] && rect[TOP] <= y && y <= rect[BOTTOM];
}

/** Sets `ground` and `shows` on each box that paints. @param {NodeData[]} nodes The page first. */
export function findGrounds(nodes) {
  /** @typedef {{rect: number[], colour: Colour | null}} Fill */
  /** @type {Fill[][]} Those that reach into each band of the page. */
  const bands = [];
  /** @type {Fill | undefined} */
  let lowest;
  for (const node of nodes.filter(({ kind, paints, hidden }) => kind !== "text" && paints && !hidden)) {
    const { kind, appearance, rect } = node;
    const below = bands[bandOf((rect[TOP] + rect[BOTTOM]) / 2)]?.findLast((layer) => holds(layer.rect, rect)) ?? lowest;
    const ground = below ? below.colour : WHITE;
    const fill = colourOf(appearance.css["background-color"], appearance.opacity);
    const isPicture = kind === "image" || appearance.css["background-image"] !== "none";
    const colour = isPicture || (!ground && fill[3] < 1) ? null : over(fill, ground ?? WHITE);
    const standsOut = ground && colour ? levelsApart(colour, ground) >= 1 : fill[3] > 0;
    const isWhole = kind !== "box" || standsOut || hasEffect(appearance);
    // A border shows its own edge, and by its ends the two beside it.
    const bordered = (/** @type {number} */ side) => [3, 0, 1].some((turn) => hasBorder(appearance, (side + turn) % 4));
    node.ground = ground;
    node.shows = FOUR.map((side) => isWhole || bordered(side));
    if (!(isPicture || fill[3] || !below) || Number.isNaN(node.edges[TOP])) continue;
    lowest ??= { rect, colour };
    for (let band = bandOf(rect[TOP]); band <= bandOf(rect[BOTTOM]); band++) {
      bands[band] ??= [];
      bands[band].push({ rect, colour });
    }
  }
}
