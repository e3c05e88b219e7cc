// Pairs what is not text: first what both sides paint, and then what the app should.

import { colourOf } from "./colour.js";
import { Matcher } from "./matcher.js";
import { isLine, pairLines, pairLostBorders } from "./pair-lines.js";
import { BOTTOM, END, LEFT, RIGHT, TOP } from "./things.js";

/**
 * @import { Design } from "./design.js"
 * @import { Paired } from "./matcher.js"
 * @import { Seen, Thing } from "./things.js"
 */

/** Whether a box is no more than the page's background. @param {Seen} box @param {Seen} page */
function coversPage({ rect, look, kind }, page) {
  const reaches =
    rect[LEFT] <= 0 && rect[TOP] <= 0 && rect[RIGHT] >= page.rect[RIGHT] - 1 && rect[BOTTOM] >= page.rect[BOTTOM] - 1;
  return kind === "box" && reaches && colourOf(look.css["background-color"], look.opacity)[3] === 1;
}

/**
 * Sets `partner` on the page and its boxes. Borders that the design draws as lines are added to `things`.
 * @param {Thing[]} things
 * @param {Design} design
 * @param {boolean} ordered
 * @returns {Seen[]} The design's boxes that the app lacks.
 */
export function pairBoxes(things, design, ordered) {
  const [page] = things;
  const boxes = things.filter(({ kind }) => kind !== "text" && kind !== "page");
  const spare = () => boxes.filter(({ paints, partner }) => paints && !partner);
  const matcher = new Matcher(
    /** @type {Paired[]} */ (things.filter(({ kind, partner }) => kind === "text" && partner)),
    ordered,
  );
  let left = matcher.pair(
    spare().filter((box) => !isLine(box)),
    design.boxes.filter((box) => !isLine(box)),
    4.5,
  );
  left = [...left, ...matcher.pair(spare().filter(isLine), design.boxes.filter(isLine), 4)];

  const covers = left.filter((box) => coversPage(box, design.page));
  // A page should scroll sideways no further than its design does, but it need not do so at all.
  const edges = design.page.edges.with(
    END,
    Math.max(Math.min(design.page.edges[END], page.edges[END]), page.edges[RIGHT]),
  );
  page.partner = { ...design.page, edges, look: (covers.at(-1) ?? design.page).look };
  for (const cover of spare().filter((box) => coversPage(box, page))) {
    Object.assign(page, { element: cover.element, look: cover.look });
    cover.paints = false;
  }
  left = left.filter((box) => !covers.includes(box));
  left = pairLines(things, left, matcher);

  // An element may have lost all its paint.
  const bare = boxes.filter(
    ({ paints, partner, children, element }) =>
      !paints && !partner && element !== page.element && !children.some(({ side }) => side !== undefined),
  );
  const shown = left.filter(({ kind, shows }) => kind === "box" && shows?.includes(true));
  const lacking = pairLostBorders(things, matcher.pair(bare, shown, 3.25), matcher);
  return [...left.filter(({ kind }) => kind !== "box"), ...lacking];
}
