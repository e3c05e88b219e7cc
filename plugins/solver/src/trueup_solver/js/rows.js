// What each residual is, and what it counts for. `Residuals` of loss.py reads these.

/**
 * @import { LiveNode } from "../../../../match/src/trueup_match/js/model/nodes.js"
 * @import { Comparison } from "../../../../match/src/trueup_match/js/residuals/comparison.js"
 * @import { Sections } from "./sections.js"
 *
 * @typedef {{isAtRest: boolean, isSoft: boolean}} Conditions Whether the target has no steps, and whether its design is
 *   compressed or drawn by another rasteriser.
 */

/** The roles of a residual, numbered as in `Role` of loss.py. */
const [STATED, GUIDE, PLACE, HELD, PROTECTED] = [0, 1, 2, 3, 4];
/** The index of the edge `ROOM`, as in nodes.js of the match plugin. */
const ROOM = 8;
/** Pixels. A square with this side has weight 1. Larger elements weigh more, as they draw the eye. */
const USUAL_SIDE = 50;
/** The weight of a one-line text that wraps to two lines, which is seen at once. */
const BROKEN_LABEL = 3.5;
/** The weight of sideways scrolling, which breaks a page whatever else matches. */
const SIDEWAYS = 20;
/** The share of a tolerance that a design tool's rounding takes. No edit should chase that. */
const ROUNDING = 0.6;
/** Ems. A missing text this close to a sample text is taken to be in the same row. */
const SAME_ROW = 4;
/** A text whose size is out by this share, or its weight by two steps, takes other room than the design's. */
const [OTHER_SIZE, OTHER_WEIGHT] = [0.1, 200];

/** What a distance counts for, by its role. @param {Comparison["gaps"][number]} gap */
function weightOf({ to: { node, side }, axis, soft, isPlace, jumps, isClearance, held }) {
  if (held !== undefined) return jumps ? BROKEN_LABEL : 0.6;
  if (isClearance) return 1.5;
  if (node.kind === "page" && axis === "x") return SIDEWAYS;
  if (jumps) return 0.15;
  if (side === ROOM) return node.partner?.lines?.length === 1 ? BROKEN_LABEL : 1.3;
  if (isPlace) return node.kind !== "text" ? 0.35 : node.paragraph?.hasBreaks ? 0.6 : 0.2;
  return soft ? 0.3 : 1;
}

/** @param {Comparison["gaps"][number]} gap */
function roleOf({ isLabel, held, isPlace, soft, to }) {
  if (held !== undefined) return isLabel ? PROTECTED : HELD;
  return isPlace ? PLACE : soft && to.side !== ROOM ? GUIDE : STATED;
}

/** @param {LiveNode} node */
const importanceOf = ({ size, kind }) =>
  kind === "page" ? 1 : Math.min(Math.max(Math.sqrt(size[0] * size[1]) / USUAL_SIDE || 1, 0.3), 6) ** 0.5;

/**
 * The elements that are in another state than the design shows: the one that took the focus, and a text that stands
 * where the design has a whole row, as "No orders yet" does.
 * @param {Comparison} comparison @param {boolean} isAtRest
 */
export function inOtherState({ content, missing }, isAtRest) {
  const lacked = missing.filter(({ kind }) => kind === "text");
  const lone = content.filter(({ node: { kind, partner, appearance } }) => {
    const reach = SAME_ROW * Number.parseFloat(appearance.css["font-size"]);
    return kind === "text" && partner && lacked.some(({ rect }) => Math.abs(rect[1] - partner.rect[1]) < reach);
  });
  const focused = isAtRest ? document.querySelector("body :focus:not([tabindex='-1'])") : null;
  return new Set([...lone.map(({ node }) => node.element), ...(focused ? [focused] : [])]);
}

/** Whether a text has the wrong font size or weight, which no length may make up for. @param {LiveNode} node */
function hasOtherType({ kind, appearance, partner }) {
  if (kind !== "text" || !partner) return false;
  const [size, weight] = ["font-size", "font-weight"].map((name) =>
    [appearance, partner.appearance].map(({ css }) => Number.parseFloat(css[name])),
  );
  // In a picture, another font's strokes are read as another weight.
  const isOtherWeight = !partner.doubt && Math.abs(weight[0] - weight[1]) >= OTHER_WEIGHT;
  return isOtherWeight || Math.abs(size[0] / size[1] - 1) > OTHER_SIZE;
}

/**
 * One row for each residual: its kind, weight, freedom, whether it is linear, role, limit and section.
 * @param {Comparison} comparison @param {Sections} sections @param {Set<Element>} unshown What `inOtherState` gave.
 * @param {boolean} isSoft
 */
export function rowsOf(comparison, sections, unshown, isSoft) {
  const { gaps, pairs, limits, freedoms, isRounded } = comparison;
  const ofGaps = gaps.map((gap, n) => {
    const [{ node }, rounding] = [gap.to, isRounded ? ROUNDING * limits[n] : 0];
    const isUnshown = [node, gap.from.node].some(({ element, kind }) => kind === "text" && unshown.has(element));
    const role = isUnshown && !gap.isClearance ? HELD : roleOf(gap);
    return [
      gap.axis === "x" ? 0 : 1,
      weightOf(gap) * importanceOf(node),
      freedoms[n] + rounding,
      Number(!gap.jumps && !gap.isStructural),
      role !== HELD && !gap.isClearance && [node, gap.from.node].some(hasOtherType) ? PROTECTED : role,
      limits[n] - rounding,
      sections.ofNode.get(node) ?? 0,
    ];
  });
  const ofTraits = pairs.flatMap(({ node, traits, first }) =>
    traits.map(({ property, noticed }, n) => [
      2,
      (/^border-(top|right|bottom|left)/.test(property) ? 0.55 : 1.6) * importanceOf(node),
      0,
      1,
      unshown.has(node.element) ? HELD : STATED,
      // Compression rounds every corner a little.
      Math.max(limits[first + n], isSoft && property.endsWith("radius") ? noticed : 0),
      sections.ofNode.get(node) ?? 0,
    ]),
  );
  return [...ofGaps, ...ofTraits];
}
