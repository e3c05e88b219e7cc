// Reads the layer data of a page that plugins/figma drew from a design tool's layers.

import { BOTTOM, edgesOf, LEFT, RIGHT, TOP } from "../model/nodes.js";
import { lackedFont } from "./fonts.js";
import { framesOf } from "./frames.js";

/**
 * @import { LiveNode } from "../model/nodes.js"
 *
 * @typedef {object} Layer An element's `data-layer`.
 * @property {string} [name]
 * @property {string} [component]
 * @property {string} [link]
 * @property {Record<string, string>} [names] By property: the variable or the style that gives its value.
 * @property {Record<string, string>} [layout] Its auto layout, as CSS.
 * @property {string[]} [sizing] Across and down: `hug`, `fill` or `fixed`.
 * @property {boolean} [hugs] Of a text: its box is as wide as its words.
 * @property {number[]} [ink] Of a drawing: the rectangle of its shapes, from its own corner.
 * @property {number} [stroke] How wide their widest stroke is.
 * @property {boolean} [hasOneColour]
 * @property {boolean} [isImage] It hides whatever is behind it.
 *
 * @typedef {{layer: Layer, first: number, last: number}} Frame A layer that holds the nodes from one order to another.
 */

/** Pixels. A design tool rounds the boxes of texts, and so whatever is laid out around them. */
const [TEXT_DOUBT, BOX_DOUBT] = [0.55, 0.3];
/** Pixels. Another version of a font may set a line wider by this much. More is a fault of the font. */
const MAX_SLACK = 4;

/** The tag that marks such a page. Its `content` names any exported picture. @returns {HTMLMetaElement | null} */
export const layersMark = () => document.querySelector('meta[name="trueup-layers"]');

/** @param {LiveNode} node */
const isOwn = ({ kind, element }) => kind !== "text" && element.hasAttribute("data-layer");

/** @param {LiveNode} node @returns {LiveNode} */
const ownerOf = (node) => (isOwn(node) || !node.parent ? node : ownerOf(node.parent));

/** How much wider or narrower the tool set the texts in it, along its widest line. @param {LiveNode} node @returns {number} */
function slackOf(node) {
  if (node.layer?.hugs && isOwn(node)) return Math.min(Math.abs(node.size[0] - node.children[0].size[0]), MAX_SLACK);
  const inner = node.layer?.sizing?.[0] === "hug" ? node.children.map(slackOf) : [];
  const isRow = node.layer?.layout?.["flex-direction"] === "row";
  return inner.reduce((total, extent) => (isRow ? total + extent : Math.max(total, extent)), 0);
}

/** Gives each node its layer, and how far its edges may be from a browser's. @param {LiveNode[]} nodes All of them. @returns {Frame[]} */
export function readLayers(nodes) {
  for (const node of nodes)
    node.layer = isOwn(node) ? JSON.parse(node.element.getAttribute("data-layer") ?? "") : node.parent?.layer;
  for (const node of nodes) {
    const { kind, layer, appearance } = node;
    const doubt = kind === "text" ? TEXT_DOUBT : BOX_DOUBT + (layer?.stroke ?? 0) / 2;
    const right = doubt + slackOf(kind === "text" ? ownerOf(node) : node);
    node.edgeDoubt = [doubt, doubt, right, doubt, doubt, right, doubt];
    if (kind === "text" && lackedFont(appearance.css["font-family"])) appearance.css.face = "not loaded";
    if (kind === "image" && !layer?.hasOneColour) delete appearance.css.color;
  }
  const boxes = nodes.filter(
    (node) => isOwn(node) && node.kind === "box" && !node.children[0]?.element.matches("[dir]"),
  );
  return framesOf(boxes, nodes, ({ layer }) => layer ?? {});
}

/** Crops a design's icon to its shapes, if the app's icon has no frame around it. @param {LiveNode} node */
export function fitDrawing(node) {
  const { partner } = node;
  if (!partner?.layer?.ink) return;
  const rect = partner.layer.ink.map((edge, side) => edge + partner.rect[side % 2]);
  const size = [rect[RIGHT] - rect[LEFT], rect[BOTTOM] - rect[TOP]];
  const misfit = (/** @type {number[]} */ size) => Math.hypot(size[0] - node.size[0], size[1] - node.size[1]);
  if (2 * misfit(size) < misfit(partner.size)) node.partner = { ...partner, rect, size, edges: edgesOf(rect) };
}

/** Lays the design tool's picture over the page. Any extra height is a phone's status bar, and is cut off. */
export async function showPicture() {
  const image = Object.assign(new Image(), { src: encodeURIComponent(layersMark()?.content ?? "") });
  image.style.cssText =
    "position: absolute; inset: 0; width: 100%; height: 100%; object-fit: cover; object-position: bottom";
  return image.decode().then(
    () => !!document.body.appendChild(image),
    () => false,
  );
}
