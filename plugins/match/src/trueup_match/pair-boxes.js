// Pairs boxes and pictures by the text that they hold, their place, their paint and their order.

import { assign } from "./assign.js";
import { colourOf, levelsApart } from "./colour.js";
import { holds } from "./ground.js";
import {
  BOTTOM,
  CORNERS,
  edgesOf,
  hasBorder,
  hasEffect,
  LEFT,
  lookOfStrip,
  pixels,
  RIGHT,
  SIDES,
  stripOf,
  TOP,
} from "./things.js";

/**
 * @import { Design } from "./design.js"
 * @import { Seen, Thing } from "./things.js"
 *
 * @typedef {Thing & {partner: Seen}} Paired
 * @typedef {{held: Set<number>, after: number, rank: number}} Setting
 *   The paired texts inside a box, the one before it in the source, and how many boxes lie between.
 */

const FOUR = [LEFT, TOP, RIGHT, BOTTOM];
const THINNEST_BOX = 6;
const FARTHEST = 1500;

/** @template {Seen} T @param {T[]} boxes @param {Seen[]} texts @returns {Map<T, Setting>} */
function settingsOf(boxes, texts) {
  const ranks = new Map();
  return new Map(
    boxes.map((box) => {
      const held = new Set();
      let after = -1;
      texts.forEach(({ rect, order }, n) => {
        if (holds(box.rect, rect) && !Number.isNaN(box.edges[TOP])) held.add(n);
        if (order < box.order && (after < 0 || order > texts[after].order)) after = n;
      });
      const rank = ranks.get(after) ?? 0;
      if (box.paints) ranks.set(after, rank + 1);
      return [box, { held, after, rank }];
    }),
  );
}

/** From 0, the same paint, to 1. @param {Seen} a @param {Seen} b */
function unlike({ look: a }, { look: b }) {
  const [fill, other] = [a, b].map(({ css }) => colourOf(css["background-color"]));
  const differences = [
    levelsApart(fill, other) > 3,
    hasEffect(a) !== hasEffect(b),
    FOUR.some((side) => hasBorder(a, side) !== hasBorder(b, side)),
    !pixels(a.css[CORNERS[0]]) !== !pixels(b.css[CORNERS[0]]),
  ];
  return differences.filter(Boolean).length / differences.length;
}

class Matcher {
  /** @param {Paired[]} texts @param {boolean} ordered */
  constructor(texts, ordered) {
    this.texts = texts;
    this.ordered = ordered;
  }

  /** How far the texts around a box have moved, on each axis. @param {Setting} setting */
  shifts({ held, after }) {
    const inside = [...held];
    const near = [after, after + 1, inside[0], inside.at(-1), (inside.at(-1) ?? after) + 1].flatMap(
      (n) => this.texts[n ?? -1] ?? [],
    );
    return [LEFT, TOP].map((side) => [0, ...near.map(({ rect, partner }) => partner.rect[side] - rect[side])]);
  }

  /** Sets `partner`, and returns the design's boxes that are left. @param {Thing[]} boxes @param {Seen[]} wanted @param {number} most */
  pair(boxes, wanted, most) {
    if (!wanted.length) return wanted;
    const own = [...settingsOf(boxes, this.texts)].map(([box, setting]) => ({
      box,
      ...setting,
      shifts: this.shifts(setting),
    }));
    const other = [
      ...settingsOf(
        wanted,
        this.texts.map(({ partner }) => partner),
      ),
    ].map(([box, setting]) => ({ box, ...setting }));
    const pairs = assign(own, other, (a, b) => this.cost(a, b), most);
    for (const [a, b] of pairs) a.box.partner = b.box;
    const taken = new Set(pairs.map(([, { box }]) => box));
    return wanted.filter((box) => !taken.has(box));
  }

  /** @param {Setting & {box: Thing, shifts: number[][]}} a @param {Setting & {box: Seen}} b */
  cost(a, b) {
    const miss = (/** @type {number} */ side) =>
      Math.min(...a.shifts[side % 2].map((shift) => Math.abs(a.box.rect[side] + shift - b.box.rect[side])));
    if (miss(TOP) > FARTHEST) return Number.POSITIVE_INFINITY;
    const isPlaced = !Number.isNaN(a.box.edges[TOP] + b.box.edges[TOP]);
    let cost = unlike(a.box, b.box) * 1.5 + (a.box.hidden ? 1 : 0);
    if (isPlaced) {
      const shared = [...a.held].filter((n) => b.held.has(n)).length;
      if (a.held.size + b.held.size) cost += 2.5 * (1 - shared / (a.held.size + b.held.size - shared));
      for (const side of FOUR) cost += (0.5 * miss(side)) / (miss(side) + 20 + b.box.size[side % 2] / 4);
      cost += Math.min(miss(TOP) / 400, 1.5);
    } else {
      const apart = (/** @type {number} */ side) =>
        Math.min(
          ...a.shifts[side].map((shift) =>
            Math.max(
              a.box.rect[side] + shift - b.box.rect[side + 2],
              b.box.rect[side] - shift - a.box.rect[side + 2],
              0,
            ),
          ),
        );
      cost += 0.5 + Math.min((apart(LEFT) + apart(TOP)) / 40, 4) + Math.min((miss(LEFT) + miss(TOP)) / 4000, 0.2);
    }
    for (const axis of [0, 1]) {
      const [one, two] = [a.box.size[axis] + 2, b.box.size[axis] + 2];
      cost += 1 - (Math.min(one, two) / Math.max(one, two) || 0.5);
    }
    if (a.box.kind !== b.box.kind) cost += 1.25;
    else if (a.box.text !== b.box.text) cost += 0.5;
    if (this.ordered) cost += a.after === b.after ? Math.min(Math.abs(a.rank - b.rank), 3) * 0.15 : 1;
    return cost;
  }
}

/** @param {Seen} box */
const isThin = ({ size }) => Math.min(...size) <= THINNEST_BOX;

/** A box that paints borders alone, as one thin box for each. @template {Seen} T @param {T} box @returns {T[]} */
function asStrips(box) {
  const { look, rect, edges, kind } = box;
  if (kind !== "box" || Number.isNaN(edges[TOP]) || hasEffect(look) || colourOf(look.css["background-color"])[3])
    return [];
  return FOUR.filter((side) => hasBorder(look, side)).map((side) => {
    const strip = stripOf(rect, side, pixels(look.css[`border-${SIDES[side]}-width`]));
    const size = [strip[RIGHT] - strip[LEFT], strip[BOTTOM] - strip[TOP]];
    const own = {
      rect: strip,
      edges: edgesOf(strip),
      size,
      look: lookOfStrip(look, side),
      shows: FOUR.map(() => true),
    };
    return { ...box, ...own, side, children: [], whole: box };
  });
}

/** Makes a line of the design that runs along a box's edge that box's border. @param {Seen} line @param {Seen} box */
function becomesBorder(line, box) {
  const width = Math.min(...line.size);
  const lies = (/** @type {number} */ side) =>
    stripOf(box.rect, side, width).every((edge, n) => Math.abs(edge - line.rect[n]) <= width + 0.5);
  const side = FOUR.find((each) => !hasBorder(box.look, each) && lies(each));
  if (side === undefined) return false;
  const name = `border-${SIDES[side]}`;
  const border = {
    [`${name}-width`]: `${width}px`,
    [`${name}-style`]: "solid",
    [`${name}-color`]: line.look.css["background-color"],
  };
  box.look = { ...box.look, css: { ...box.look.css, ...border } };
  box.edges = edgesOf(box.rect.with(side, line.rect[side]));
  box.shows = box.shows?.map((shows, n) => shows || n !== (side + 2) % 4);
  return true;
}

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
  const isLine = (/** @type {Seen} */ box) => box.kind === "box" && isThin(box);
  let left = matcher.pair(
    spare().filter((box) => !isLine(box)),
    design.boxes.filter((box) => !isLine(box)),
    4.5,
  );
  left = [...left, ...matcher.pair(spare().filter(isLine), design.boxes.filter(isLine), 4)];

  const covers = left.filter((box) => coversPage(box, design.page));
  page.partner = { ...design.page, look: (covers.at(-1) ?? design.page).look };
  for (const cover of spare().filter((box) => coversPage(box, page))) {
    Object.assign(page, { element: cover.element, look: cover.look });
    cover.paints = false;
  }
  left = left.filter((box) => !covers.includes(box));

  // One side may draw as a thin box what the other draws as a border.
  const isBordered = (/** @type {Thing} */ box) => box.partner && FOUR.some((side) => hasBorder(box.look, side));
  const framed = boxes.filter(isBordered).map((box) => /** @type {Seen} */ (box.partner));
  left = left.filter((line) => !(isLine(line) && framed.some((box) => becomesBorder(line, box))));
  const cut = (/** @type {Seen} */ box) => (asStrips(box).length ? asStrips(box) : isLine(box) ? [box] : []);
  const lines = /** @type {(Thing & {whole?: Thing})[]} */ (spare().flatMap(cut));
  const wanted = /** @type {(Seen & {whole?: Seen})[]} */ (left.flatMap(cut));
  const unmatched = matcher.pair(lines, wanted, 3.5);
  const drawn = new Set(wanted.filter((line) => !unmatched.includes(line)).map((line) => line.whole ?? line));
  for (const line of lines) {
    if (!line.partner || !line.whole || line.side === undefined) continue;
    line.parent = line.whole;
    line.whole.paints = false;
    line.whole.children.splice(line.side < RIGHT ? 0 : line.whole.children.length, 0, line);
    things.push(line);
  }
  left = left.filter((box) => !drawn.has(box));

  // An element may have lost all its paint.
  const bare = boxes.filter(
    ({ paints, partner, children, element }) =>
      !paints && !partner && element !== page.element && !children.some(({ side }) => side !== undefined),
  );
  const shown = left.filter(({ kind, shows }) => kind === "box" && shows?.includes(true));
  return [...left.filter(({ kind }) => kind !== "box"), ...matcher.pair(bare, shown, 3.25)];
}
