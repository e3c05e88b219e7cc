// Blocks that the design arranges otherwise: in another order, or in a row where the app has a column.

import { BOTTOM, LEFT, RIGHT, TOP } from "../model/nodes.js";

/**
 * @import { LiveNode, NodeData } from "../model/nodes.js"
 * @import { Gap, Span } from "./gaps.js"
 *
 * @typedef {object} Rearranged
 * @property {LiveNode} node
 * @property {LiveNode} other The one before it.
 * @property {string} is On which side of the other it is.
 * @property {string} want
 * @property {boolean} isOrder Whether the two have changed places.
 * @property {boolean} wraps Whether their widths decide it, as with words.
 */

const NAMES = ["left of", "above", "right of", "below"];
/** The share of the smaller of two blocks by which they may overlap, and still be side by side. */
const OVERLAP = 0.2;

/** The sides of `a` that `b` lies on. @param {number[]} a @param {number[]} b */
function sidesOf(a, b) {
  return [BOTTOM, RIGHT, TOP, LEFT].filter((side) => {
    const axis = side % 2;
    const slack = OVERLAP * Math.min(a[axis + 2] - a[axis], b[axis + 2] - b[axis]);
    return (side < RIGHT ? a[side] - b[side + 2] : b[axis] - a[side]) >= -slack;
  });
}

/** @param {Span} span @param {(node: LiveNode) => NodeData} sideOf */
const rectOf = ({ left, top, right, bottom }, sideOf) =>
  [left, top, right, bottom].map(({ node, side }) => sideOf(node).edges[side]);

/** @param {LiveNode} node */
function flowsInLines({ kind, element, parent }) {
  const { display, float } = getComputedStyle(element);
  const around = getComputedStyle(parent?.element ?? element);
  if (/flex|grid/.test(around.display)) return around.flexWrap === "wrap" && around.flexDirection === "row";
  return kind === "text" || display.startsWith("inline") || float !== "none";
}

/** How two siblings are rearranged. @param {Span} first @param {Span} second @returns {Rearranged | undefined} */
export function differenceOf(first, second) {
  const [is, want] = [
    (/** @type {LiveNode} */ node) => node,
    (/** @type {LiveNode} */ node) => node.partner ?? node,
  ].map((sideOf) => sidesOf(rectOf(first, sideOf), rectOf(second, sideOf)));
  if (
    !is.length ||
    !want.length ||
    is[0] === want[0] ||
    (is.some((side) => want.includes(side)) && is[0] % 2 === want[0] % 2)
  )
    return undefined;
  const isOrder = is[0] % 2 === want[0] % 2 || is[0] < RIGHT !== want[0] < RIGHT;
  if (!isOrder && is.some((side) => want.includes(side))) return undefined;
  const wraps = !isOrder && [first.root, second.root].every(flowsInLines);
  return { node: second.root, other: first.root, is: NAMES[is[0]], want: NAMES[want[0]], isOrder, wraps };
}

/** Marks the gaps that say where such blocks are, or how wide. @param {Gap[]} gaps @param {Rearranged[]} rearranged */
export function markStructural(gaps, rearranged) {
  const roots = new Set(rearranged.flatMap(({ node, other }) => [node, other]));
  /** @type {(node: LiveNode | null) => LiveNode | null} */
  const rootOf = (node) => node && (roots.has(node) ? node : rootOf(node.parent));
  for (const gap of roots.size ? gaps : []) {
    const [to, from] = [rootOf(gap.to.node), rootOf(gap.from.node)];
    const isOwn = gap.to.node === gap.from.node;
    const isWidth = isOwn && gap.axis === "x" && (gap.to.node === to || gap.soft);
    gap.isStructural ||=
      !!(to || from) && (isWidth || (to !== from && (gap.axis === "x" || rearranged.some(({ isOrder }) => isOrder))));
  }
}
