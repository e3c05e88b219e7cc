// One side may draw as a thin box what the other draws as a border.

import { colourOf } from "./colour.js";
import {
  BOTTOM,
  edgesOf,
  FOUR,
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
 * @import { Matcher } from "./matcher.js"
 * @import { Seen, Thing } from "./things.js"
 */

const THINNEST_BOX = 6;

/** @param {Seen} box */
export const isLine = ({ kind, size }) => kind === "box" && Math.min(...size) <= THINNEST_BOX;

/** One border as a box of its own. @template {Seen} T @param {T} whole @param {number} side */
function stripAt(whole, side) {
  const rect = stripOf(whole.rect, side, pixels(whole.look.css[`border-${SIDES[side]}-width`]));
  const size = [rect[RIGHT] - rect[LEFT], rect[BOTTOM] - rect[TOP]];
  const own = { rect, edges: edgesOf(rect), size, look: lookOfStrip(whole.look, side), shows: FOUR.map(() => true) };
  return { ...whole, ...own, side, children: [], partner: undefined, position: "static", whole };
}

/** The lines that a box amounts to, if it is no more than lines. @template {Seen} T @param {T} box @returns {(T & {whole?: T})[]} */
function asLines(box) {
  const { look, edges, kind } = box;
  const isFilled = hasEffect(look) || colourOf(look.css["background-color"])[3] > 0;
  if (kind !== "box" || Number.isNaN(edges[TOP]) || isFilled) return isLine(box) ? [box] : [];
  return FOUR.filter((side) => hasBorder(look, side)).map((side) => stripAt(box, side));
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

/** Puts each paired border into the tree. @param {(Thing & {whole?: Thing})[]} lines @param {Thing[]} things */
function adopt(lines, things) {
  for (const line of lines) {
    if (!line.partner || !line.whole || line.side === undefined) continue;
    line.parent = line.whole;
    line.whole.paints = false;
    line.whole.children.splice(line.side < RIGHT ? 0 : line.whole.children.length, 0, line);
    things.push(line);
  }
}

/** @param {Thing[]} things @param {Seen[]} wanted @param {Matcher} matcher @returns {Seen[]} What is still wanted. */
export function pairLines(things, wanted, matcher) {
  const boxes = things.filter(({ kind }) => kind !== "text" && kind !== "page");
  const framed = boxes.flatMap(({ partner, look }) =>
    partner && FOUR.some((side) => hasBorder(look, side)) ? [partner] : [],
  );
  const left = wanted.filter((line) => !(isLine(line) && framed.some((box) => becomesBorder(line, box))));
  const lines = boxes.filter(({ paints, partner }) => paints && !partner).flatMap(asLines);
  const drawn = left.flatMap(asLines);
  const unmatched = matcher.pair(lines, drawn, 3.5);
  adopt(lines, things);
  const matched = new Set(drawn.filter((line) => !unmatched.includes(line)).map((line) => line.whole ?? line));
  return left.filter((box) => !matched.has(box));
}

/** Lines of the design that lie where an element has lost a border. @param {Thing[]} things @param {Seen[]} wanted @param {Matcher} matcher */
export function pairLostBorders(things, wanted, matcher) {
  const framed = things.flatMap(({ kind, partner, side }) =>
    kind === "box" && partner && side === undefined && !isLine(partner) ? [partner] : [],
  );
  const lines = wanted.filter((line) => isLine(line) && !framed.some((box) => becomesBorder(line, box)));
  const bare = things.filter(
    ({ kind, partner, pseudo, size, hidden }) =>
      kind === "box" && !partner && !pseudo && !hidden && Math.min(...size) > THINNEST_BOX,
  );
  const strips = lines.length
    ? bare.flatMap((box) => FOUR.filter((side) => !hasBorder(box.look, side)).map((side) => stripAt(box, side)))
    : [];
  const unmatched = matcher.pair(strips, lines, 2.25);
  adopt(strips, things);
  return [...wanted.filter((box) => !isLine(box)), ...unmatched];
}
