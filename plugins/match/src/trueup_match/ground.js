// What each box is painted on, and so which of its edges can be seen.

import { colourOf, levelsApart, over, WHITE } from "./colour.js";
import { BOTTOM, FOUR, hasBorder, hasEffect, LEFT, RIGHT, TOP } from "./things.js";

/**
 * @import { Colour } from "./colour.js"
 * @import { Seen } from "./things.js"
 */

/** @param {number[]} rect @param {number[]} inner Only its centre counts. */
export function holds(rect, inner) {
  const [x, y] = [(inner[LEFT] + inner[RIGHT]) / 2, (inner[TOP] + inner[BOTTOM]) / 2];
  return rect[LEFT] <= x && x <= rect[RIGHT] && rect[TOP] <= y && y <= rect[BOTTOM];
}

/** Sets `ground` and `shows` on each box that paints. @param {Seen[]} things The page first. */
export function findGrounds(things) {
  /** @type {{rect: number[], colour: Colour | null}[]} */
  const layers = [];
  for (const thing of things.filter(({ kind, paints, hidden }) => kind !== "text" && paints && !hidden)) {
    const { kind, look, rect } = thing;
    const below = layers.findLast((layer) => holds(layer.rect, rect)) ?? layers[0];
    const ground = below ? below.colour : WHITE;
    const fill = colourOf(look.css["background-color"], look.opacity);
    const isPicture = kind === "picture" || look.css["background-image"] !== "none";
    const colour = isPicture || (!ground && fill[3] < 1) ? null : over(fill, ground ?? WHITE);
    const standsOut = ground && colour ? levelsApart(colour, ground) >= 1 : fill[3] > 0;
    const isWhole = kind !== "box" || standsOut || hasEffect(look);
    // A border shows its own edge, and by its ends the two beside it.
    const bordered = (/** @type {number} */ side) => [3, 0, 1].some((turn) => hasBorder(look, (side + turn) % 4));
    thing.ground = ground;
    thing.shows = FOUR.map((side) => isWhole || bordered(side));
    if ((isPicture || fill[3] || !below) && !Number.isNaN(thing.edges[TOP])) layers.push({ rect, colour });
  }
}
