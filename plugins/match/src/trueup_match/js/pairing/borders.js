// One side may draw as a thin box what the other draws as a border.

import { colourOf } from "../model/colour.js";
import {
  appearanceOfStrip,
  BOTTOM,
  edgesOf,
  FOUR,
  hasBorder,
  hasEffect,
  LEFT,
  pixels,
  RIGHT,
  SIDES,
  stripOf,
  TOP,
} from "../model/nodes.js";

/**
 * @import { Matcher } from "./matcher.js"
 * @import { NodeData, LiveNode } from "../model/nodes.js"
 */

const THINNEST_BOX = 6;

/** @param {NodeData} box */
export const isLine = ({ kind, size }) => kind === "box" && Math.min(...size) <= THINNEST_BOX;

/** One border as a box of its own. @template {NodeData} T @param {T} whole @param {number} side */
function stripAt(whole, side) {
  const rect = stripOf(whole.rect, side, pixels(whole.appearance.css[`border-${SIDES[side]}-width`]));
  const size = [rect[RIGHT] - rect[LEFT], rect[BOTTOM] - rect[TOP]];
  const own = {
    rect,
    edges: edgesOf(rect),
    size,
    appearance: appearanceOfStrip(whole.appearance, side),
    shows: FOUR.map(() => true),
  };
  return { ...whole, ...own, side, children: [], partner: undefined, position: "static", whole };
}

/** The lines that a box amounts to, if it is no more than lines. @template {NodeData} T @param {T} box @returns {(T & {whole?: T})[]} */
function asLines(box) {
  const { appearance, edges, kind } = box;
  const isFilled = hasEffect(appearance) || colourOf(appearance.css["background-color"])[3] > 0;
  if (kind !== "box" || Number.isNaN(edges[TOP]) || isFilled) return isLine(box) ? [box] : [];
  return FOUR.filter((side) => hasBorder(appearance, side)).map((side) => stripAt(box, side));
}

/** Merges a design's line into the box along whose edge it runs, as a border. @param {NodeData} line @param {NodeData} box */
function becomesBorder(line, box) {
  const width = Math.min(...line.size);
  const lies = (/** @type {number} */ side) =>
    stripOf(box.rect, side, width).every((edge, n) => Math.abs(edge - line.rect[n]) <= width + 0.5);
  const side = FOUR.find((edge) => !hasBorder(box.appearance, edge) && lies(edge));
  if (side === undefined) return false;
  const name = `border-${SIDES[side]}`;
  const border = {
    [`${name}-width`]: `${width}px`,
    [`${name}-style`]: "solid",
    [`${name}-color`]: line.appearance.css["background-color"],
  };
  box.appearance = { ...box.appearance, css: { ...box.appearance.css, ...border } };
  box.edges = edgesOf(box.rect.with(side, line.rect[side]));
  box.shows = box.shows?.map((shows, n) => shows || n !== (side + 2) % 4);
  return true;
}

/** Puts each paired border into the tree. @param {(LiveNode & {whole?: LiveNode})[]} lines @param {LiveNode[]} nodes */
function adopt(lines, nodes) {
  for (const line of lines) {
    if (!line.partner || !line.whole || line.side === undefined) continue;
    line.parent = line.whole;
    line.whole.paints = false;
    line.whole.children.splice(line.side < RIGHT ? 0 : line.whole.children.length, 0, line);
    nodes.push(line);
  }
}

/** @param {LiveNode[]} nodes @param {NodeData[]} wanted @param {Matcher} matcher @returns {NodeData[]} What is still wanted. */
export function pairLines(nodes, wanted, matcher) {
  const boxes = nodes.filter(({ kind }) => kind !== "text" && kind !== "page");
  const framed = boxes.flatMap(({ partner, appearance }) =>
    partner && FOUR.some((side) => hasBorder(appearance, side)) ? [partner] : [],
  );
  const left = wanted.filter((line) => !(isLine(line) && framed.some((box) => becomesBorder(line, box))));
  const lines = boxes.filter(({ paints, partner }) => paints && !partner).flatMap(asLines);
  const drawn = left.flatMap(asLines);
  const unmatched = matcher.pair(lines, drawn, 3.5);
  adopt(lines, nodes);
  const matched = new Set(drawn.filter((line) => !unmatched.includes(line)).map((line) => line.whole ?? line));
  return left.filter((box) => !matched.has(box));
}

/** Lines of the design that lie where an element has lost a border. @param {LiveNode[]} nodes @param {NodeData[]} wanted @param {Matcher} matcher */
export function pairLostBorders(nodes, wanted, matcher) {
  const framed = nodes.flatMap(({ kind, partner, side }) =>
    kind === "box" && partner && side === undefined && !isLine(partner) ? [partner] : [],
  );
  const lines = wanted.filter((line) => isLine(line) && !framed.some((box) => becomesBorder(line, box)));
  const bare = nodes.filter(
    ({ kind, partner, pseudo, size, hidden }) =>
      kind === "box" && !partner && !pseudo && !hidden && Math.min(...size) > THINNEST_BOX,
  );
  const strips = lines.length
    ? bare.flatMap((box) => FOUR.filter((side) => !hasBorder(box.appearance, side)).map((side) => stripAt(box, side)))
    : [];
  const unmatched = matcher.pair(strips, lines, 2.25);
  adopt(strips, nodes);
  return [...wanted.filter((box) => !isLine(box)), ...unmatched];
}
