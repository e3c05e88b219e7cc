// Says what to build, for the parts of a design that the page lacks.

import { BOTTOM, holdsPair, LEFT, RIGHT, SIDES, TOP } from "../model/nodes.js";

/**
 * @import { LiveNode, NodeData } from "../model/nodes.js"
 * @import { Comparison } from "../residuals/comparison.js"
 *
 * @typedef {{node: NodeData, inner: NodeData[], relation: string, anchors: LiveNode[]}} Lack A missing node, the missing
 *   ones inside it, and its place among the page's own.
 */

const TYPE = ["font-size", "font-weight", "color", "text-transform"];
const PAINT = ["background-color", "background-image", "border-top-left-radius", "box-shadow"];
const USUAL = /^(none|normal|0px|400|rgba\(0, 0, 0, 0\))$/;
const CONTROLS = "a[href], button, input, select, textarea, summary";
const MAX_WORDS = 160;

/** @param {number[]} outer @param {number[]} inner */
const holds = (outer, inner) =>
  inner.every((edge, side) => (side < RIGHT ? edge - outer[side] : outer[side] - edge) > -1);

/** @param {number[]} rect */
const areaOf = (rect) => (rect[RIGHT] - rect[LEFT]) * (rect[BOTTOM] - rect[TOP]);

/** From `a` to `b`, across and down. Each is 0 where they overlap. @param {number[]} a @param {number[]} b */
const gapsBetween = (a, b) =>
  [LEFT, TOP].map((side) => Math.max(b[side] - a[side + 2], 0) - Math.max(a[side] - b[side + 2], 0));

/** A node's styles as CSS, less the browser's defaults. @param {NodeData} node */
function stylesOf({ kind, appearance: { css } }) {
  const names = kind === "text" ? TYPE : [...PAINT, "color"];
  const own = names.filter((name) => css[name] && !USUAL.test(css[name]) && !css[name].includes("url("));
  const sides = SIDES.filter((side) => Number.parseFloat(css[`border-${side}-width`]) > 0);
  const border = (sides.length === 4 ? sides.slice(0, 1) : sides).map((side) => {
    const parts = ["width", "style", "color"].map((part) => css[`border-${side}-${part}`]);
    return `border${sides.length === 4 ? "" : `-${side}`}: ${parts.join(" ")}`;
  });
  return [...own.map((name) => `${name.replace("-top-left", "")}: ${css[name]}`), ...border].join("; ");
}

/** @param {NodeData} node */
function described(node) {
  const { kind, text, size } = node;
  const words = [...text.trim().replace(/\s+/g, " ")];
  const quoted = `"${words.slice(0, MAX_WORDS).join("")}${words.length > MAX_WORDS ? "…" : ""}"`;
  const styles = stylesOf(node);
  return `${kind} ${kind === "text" && text ? quoted : size.map(Math.round).join("×")}${styles && ` {${styles}}`}`;
}

/** @param {Lack} lack */
export function whatIsLacking({ node, inner }) {
  const parts = inner.slice(0, 4).map(described);
  const more = inner.length > parts.length ? ` and ${inner.length - parts.length} more` : "";
  return described(node) + (parts.length ? ` with ${parts.join(", ")}${more}` : "");
}

/** @param {NodeData} node @param {Comparison["pairs"]} pairs */
function placeOf({ rect, kind }, pairs) {
  const placed = pairs.filter(({ node, partner }) => node.kind !== "page" && areaOf(partner.rect) > 0);
  const inside = kind === "box" ? placed.filter(({ partner }) => holds(rect, partner.rect)) : [];
  const tops = inside.filter(({ node }) => !inside.some((other) => other.node === node.parent)).map(({ node }) => node);
  if (tops.length) return { relation: "as a wrapper around", anchors: [...new Set([tops[0], tops[tops.length - 1]])] };
  const bySize = placed.toSorted((a, b) => areaOf(a.partner.rect) - areaOf(b.partner.rect));
  const holder = bySize.find(({ node, partner }) => node.kind !== "text" && holds(partner.rect, rect));
  const beside = bySize.filter(
    ({ partner }) => !holds(partner.rect, rect) && (!holder || holds(holder.partner.rect, partner.rect)),
  );
  const distance = (/** @type {(typeof pairs)[number]} */ { partner }) => {
    const [across, down] = gapsBetween(partner.rect, rect);
    return Math.hypot(across, down) + (across && down ? 1e3 : 0); // one in its row or column is a better guide
  };
  const [nearest] = beside.toReversed().sort((a, b) => distance(a) - distance(b));
  if (!nearest) return { relation: "in", anchors: holder ? [holder.node] : [] };
  const [across, down] = gapsBetween(nearest.partner.rect, rect);
  const side = down > 0 ? "below" : down < 0 ? "above" : across < 0 ? "left of" : "right of";
  return { relation: `${Math.round(Math.abs(down || across))}px ${side}`, anchors: [nearest.node] };
}

/** Groups missing nodes under the largest missing box around them. @param {Comparison} comparison @returns {Lack[]} */
export function lacksOf({ missing, pairs }) {
  const largest = missing.toSorted((a, b) => areaOf(b.rect) - areaOf(a.rect)).filter(({ kind }) => kind !== "text");
  const groups = Map.groupBy(missing, (node) => largest.find((box) => holds(box.rect, node.rect)) ?? node);
  return [...groups].map(([node, own]) => ({
    node,
    inner: own.filter((other) => other !== node),
    ...placeOf(node, pairs),
  }));
}

/** The outermost element around each extra node in which nothing is paired. @param {Comparison} comparison */
export function extrasOf({ extra }) {
  /** @type {(node: LiveNode) => LiveNode} */
  const topOf = (node) => {
    const { parent } = node;
    return parent?.parent?.parent && !parent.partner && !holdsPair(parent) ? topOf(parent) : node;
  };
  return [...Map.groupBy(extra, topOf)].map(([top, own]) => ({
    node: own.length > 1 ? top : own[0],
    count: own.length,
    isControl: !!(top.kind !== "text" && (top.element.matches(CONTROLS) || top.element.querySelector(CONTROLS))),
  }));
}
