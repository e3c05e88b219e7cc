// Leaves out of a pairing what the target masks, and what lies outside its one element.

import { BOTTOM, LEFT, RIGHT, TOP } from "../model/nodes.js";

/**
 * @import { Pairing } from "../residuals/comparison.js"
 * @import { NodeData, LiveNode } from "../model/nodes.js"
 */

// The web adapter sets these, on the app and on a design that its selectors fit.
const [MASK, PART] = ["data-trueup-mask", "data-trueup-part"];

/** @param {LiveNode | null} node @param {string} mark @returns {boolean} */
const isUnder = (node, mark) =>
  !!node && node.kind !== "page" && (node.element.hasAttribute(mark) || isUnder(node.parent, mark));

/** @param {LiveNode} node */
export const isMasked = (node) => isUnder(node, MASK);

/** @param {LiveNode} node */
export const isInPart = (node) => isUnder(node, PART);

/** @param {NodeData} seen @param {number[]} area */
function liesIn({ rect }, area) {
  const [x, y] = [(rect[LEFT] + rect[RIGHT]) / 2, (rect[TOP] + rect[BOTTOM]) / 2];
  return area[LEFT] <= x && x <= area[RIGHT] && area[TOP] <= y && y <= area[BOTTOM];
}

/** @param {NodeData[]} all */
const boundsOf = (all) =>
  [LEFT, TOP, RIGHT, BOTTOM].map((side) => (side < RIGHT ? Math.min : Math.max)(...all.map(({ rect }) => rect[side])));

/** @param {Pairing} pairing @returns {Pairing & {isPart: boolean}} */
export function scoped(pairing) {
  const { nodes } = pairing;
  const isPart = nodes.some(({ element }) => element.hasAttribute(PART));
  const masks = nodes.filter(({ kind, element }) => kind !== "text" && element.hasAttribute(MASK));
  if (!isPart && !masks.length) return { ...pairing, isPart };
  const isIn = (/** @type {LiveNode} */ node) => !isMasked(node) && (!isPart || isInPart(node));
  const inside = nodes.slice(1).filter(isIn);
  const covered = nodes.filter(isMasked).flatMap(({ partner }) => partner ?? []);
  for (const node of nodes.slice(1)) if (!isIn(node)) node.partner = undefined;
  const area = boundsOf(inside.flatMap(({ partner }) => partner ?? []));
  const isHidden = (/** @type {NodeData} */ seen) => seen.masked || masks.some(({ rect }) => liesIn(seen, rect));
  const texts = inside.filter(({ kind }) => kind === "text");
  return {
    ...pairing,
    isPart,
    coverage: Math.max(pairing.coverage, texts.filter(({ partner }) => partner).length / (texts.length || 1)),
    extra: pairing.extra.filter(isIn),
    content: pairing.content.filter(({ node }) => isIn(node)),
    moved: pairing.moved.filter(isIn),
    missing: pairing.missing.filter((seen) => !isHidden(seen) && (!isPart || liesIn(seen, area))),
    unmatched: { extra: [...pairing.unmatched.extra, ...masks], missing: [...pairing.unmatched.missing, ...covered] },
  };
}
