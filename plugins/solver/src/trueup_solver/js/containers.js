// Reads how the design lays out each container's children, and its variable names. The types mirror facts.py.

import { union } from "./sections.js";
import { stylingOf } from "./styling.js";

/**
 * @import { LiveNode } from "../../../../match/src/trueup_match/js/model/nodes.js"
 * @import { Evaluator } from "./evaluator.js"
 *
 * @typedef {Record<string, string>} Values
 * @typedef {{blocks: string[], stated: Values, now: Values, sizing: string[], is_in_row: boolean, em: number}} ContainerFact
 * @typedef {{block: string, names: Values}} NameFact
 */

const NOW = [
  ...["top", "right", "bottom", "left"].flatMap((side) => [
    `padding-${side}`,
    `margin-${side}`,
    `border-${side}-width`,
  ]),
  ...["display", "flex-direction", "flex-wrap", "justify-content", "align-items", "row-gap", "column-gap", "max-width"],
  ...["width", "height"],
];
/** Pixels by which edges may differ, and be flush. */
const FLUSH = 3;

/** The bounds of a node's paired parts. @param {LiveNode} node @param {boolean} isDesigned @returns {number[] | undefined} */
function extentOf(node, isDesigned) {
  if (node.optional || /absolute|fixed/.test(node.position)) return undefined;
  const isSeen = node.partner && (node.kind !== "box" || node.partner.shows?.every(Boolean));
  if (isSeen) return (isDesigned ? node.partner : node)?.rect;
  const inner = node.children.map((child) => extentOf(child, isDesigned)).filter((rect) => !!rect);
  return inner.length ? union(inner) : undefined;
}

/** Groups rectangles into rows, in reading order. A new row starts below all of the last. @param {number[][]} rects */
function inRows([first, ...rest]) {
  const rows = [[first]];
  for (const rect of rest) {
    const row = rows[rows.length - 1];
    if (row.every((other) => rect[1] > other[3] - FLUSH)) rows.push([rect]);
    else row.push(rect);
  }
  return rows;
}

/** The least space between neighbours. @param {number[][]} rects @param {number} axis */
const gapOf = (rects, axis) =>
  `${Math.max(Math.round(Math.min(...rects.slice(1).map((rect, n) => rect[axis] - rects[n][axis + 2]))), 0)}px`;

/** The `align-items` that they line up by. @param {number[][]} rects @param {number} axis */
function alignmentOf(rects, axis) {
  const isFlush = (/** @type {number} */ share) => {
    const places = rects.map((rect) => rect[axis] + share * (rect[axis + 2] - rect[axis]));
    return Math.max(...places) - Math.min(...places) < FLUSH;
  };
  if (isFlush(0)) return isFlush(1) || !axis ? "stretch" : "flex-start";
  return isFlush(0.5) ? "center" : isFlush(1) ? "flex-end" : "stretch";
}

/** The design's layout as CSS, if its column count differs. @param {LiveNode} node @returns {Values | undefined} */
function arrangementOf({ children }) {
  const [now, want] = [false, true].map((isDesigned) =>
    children.map((child) => extentOf(child, isDesigned)).filter((rect) => !!rect),
  );
  if (want.length < 2 || children.some(({ kind }) => kind === "text")) return undefined;
  const rows = inRows(want);
  const [columns, starts] = [rows[0].length, rows.map(([first]) => first)];
  const isInOrder = rows.every((row) => row.slice(1).every((rect, n) => rect[0] > row[n][2] - FLUSH));
  if (columns === inRows(now)[0].length || !isInOrder) return undefined;
  if (rows.length === 1)
    return { "flex-direction": "row", "column-gap": gapOf(want, 0), "align-items": alignmentOf(want, 1) };
  if (rows.length === want.length)
    return { "flex-direction": "column", "row-gap": gapOf(want, 1), "align-items": alignmentOf(want, 0) };
  // One row with something under it is no grid: it lacks a wrapper.
  if (rows.length < 2 + Number(rows[1].length < columns)) return undefined;
  if (rows.slice(0, -1).some((row) => row.length !== columns)) return undefined;
  const gaps = { "row-gap": gapOf(starts, 1), "column-gap": gapOf(rows[0], 0) };
  return { "grid-template-columns": `repeat(${columns}, 1fr)`, ...gaps };
}

/** For each element along a gap that differs: the layout that the design states or shows for it, outermost first. @param {Evaluator} evaluator */
export function containersOf(evaluator) {
  const { comparison, residuals } = evaluator;
  if (!comparison) return "[]";
  const styling = stylingOf(evaluator);
  const off = comparison.gaps.filter((_, n) => comparison.isOff(residuals, n));
  const suspects = new Set(off.flatMap((gap) => comparison.elementsOf(gap)));
  /** @type {ContainerFact[]} */
  const facts = comparison.nodes.flatMap((node) => {
    const { kind, element, frames, partner } = node;
    if (!suspects.has(element) || node.pseudo) return [];
    const [width, height] = partner?.size.map((length) => `${Math.round(length)}px`) ?? [];
    /** @type {NonNullable<typeof frames>} */
    const layers = kind === "image" && partner?.layer?.ink ? [{ layout: { width, height } }] : [...(frames ?? [])];
    const shown = arrangementOf(node);
    if (shown) layers.push({ layout: shown });
    const [style, outer] = [element, element.parentElement ?? element].map((box) => getComputedStyle(box));
    return layers.map(({ layout, sizing }) => ({
      blocks: styling.get(element) ?? [],
      stated: layout ?? {},
      now: Object.fromEntries(NOW.map((name) => [name, style.getPropertyValue(name)])),
      sizing: sizing ?? [],
      is_in_row: outer.display.includes("flex") && outer.flexDirection.startsWith("row"),
      em: Number.parseFloat(style.fontSize),
    }));
  });
  return JSON.stringify(facts);
}

/** The names of the design's variables and styles, for each block that styles their elements. @param {Evaluator} evaluator */
export function namesOf(evaluator) {
  const named = (evaluator.comparison?.nodes ?? []).flatMap(({ element, partner, frames }) =>
    [partner?.layer, ...(frames ?? [])].flatMap((layer) => (layer?.names ? [{ element, names: layer.names }] : [])),
  );
  const styling = named.length ? stylingOf(evaluator) : new Map();
  /** @type {(element: Element | null) => string[]} */
  const blocksOf = (element) => (element ? [...(styling.get(element) ?? []), ...blocksOf(element.parentElement)] : []);
  /** @type {NameFact[]} */
  const facts = named.flatMap(({ element, names }) => blocksOf(element).map((block) => ({ block, names })));
  return JSON.stringify(facts);
}
