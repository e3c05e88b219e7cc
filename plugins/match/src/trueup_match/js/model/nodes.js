// A node is a run of text, a box or a picture: where its edges are, and how it looks.

import { COLOUR_FUNCTION, colourOf } from "./colour.js";
import { wordsIn } from "./controls.js";
import { transformed } from "./letters.js";
import { layersOf, ringOf } from "./rings.js";

/**
 * @import { Layer } from "../extract/layers.js"
 * @import { Colour } from "./colour.js"
 *
 * @typedef {object} Appearance
 * @property {Record<string, string>} css Computed values.
 * @property {number} opacity Multiplied by that of its ancestors.
 *
 * @typedef {object} NodeData What an app and a design have in common. It is plain data.
 * @property {"text" | "box" | "image" | "control" | "page"} kind
 * @property {number} order Its place in the document.
 * @property {number[]} edges By `LEFT`, `TOP` and so on. NaN where the browser does not tell.
 * @property {number[]} rect Left, top, right and bottom: its own, or else those of its host.
 * @property {number[]} size
 * @property {Appearance} appearance
 * @property {string} text Its words, or what tells one picture or control from another.
 * @property {boolean} paints
 * @property {boolean} hidden
 * @property {boolean} optional Whether the other side may lack it: it is hidden, or out of sight.
 * @property {number[][]} [lines] Of a design's text: the left, top and right of each line, and the width of its first word.
 * @property {boolean} [isContent] From an image: it has other words, or another image, there.
 * @property {boolean} [isLoose] Of a design's text: it is placed by itself, and may be one line of a paragraph.
 * @property {number[]} [orders] Of a design's text: the pieces that it is made of.
 * @property {number} [lastOrder]
 * @property {boolean} [masked] Of a design: the target masks it.
 * @property {Colour | null} [ground] What a box is painted on. Null for a picture.
 * @property {boolean[]} [shows] Which of a box's four edges can be seen.
 * @property {number[]} [edgeDoubt] From a picture or a design tool: how far each of `edges` may be from the truth.
 * @property {[number, number] | null} [core] From a picture: `DesignNode.core` of _model.py.
 * @property {Record<string, number>} [doubt] From a picture: the margin of error of each property read.
 * @property {Layer} [layer] From a design tool.
 *
 * @typedef {object} Live
 * @property {Element} element
 * @property {string} pseudo
 * @property {Range[]} ranges
 * @property {LiveNode | null} parent
 * @property {LiveNode[]} children
 * @property {string} position
 * @property {number[]} visible The part of `rect` that no ancestor clips.
 * @property {number} [side] For a box that stands for one border of its element.
 * @property {Paragraph} [paragraph]
 * @property {number[] | null} [ownRect] Where it is with the app's own content, while the page has the design's.
 * @property {string[]} [ownWords] The app's own words, while the page has the design's.
 * @property {boolean} [isVariant] Whether its colours may follow its words, and so are not the design's.
 * @property {NodeData} [partner] The same node in the design.
 * @property {Layer[]} [frames] The design's frames that hold what it holds, the likeliest first.
 *
 * @typedef {object} Paragraph
 * @property {LiveNode} block
 * @property {Range[]} ranges Of all its texts.
 * @property {number[]} designedWidths Of its lines in the design.
 * @property {boolean} hasBreaks Whether it has several lines, on either side.
 * @property {boolean} isShort Whether it has another number of lines than its design.
 * @property {string} [alignment] Of its lines in the design, where they show it.
 * @property {boolean} isFirst Whether this text starts it.
 * @property {boolean} isAlone
 * @property {number} freedom Pixels by which its width may change with the same line breaks.
 *
 * @typedef {NodeData & Live} LiveNode
 */

export const LEFT = 0;
export const TOP = 1;
export const RIGHT = 2;
export const BOTTOM = 3;
/** The index in `edges` of where a text's first line starts. */
export const START = 4;
/** Where its last line ends. */
export const END = 5;
/** The distance from one line to the next. */
export const PITCH = 6;
/** The horizontal centre. */
export const MIDDLE = 7;
/** The width that a paragraph has to break its lines in. */
export const ROOM = 8;

export const FOUR = [LEFT, TOP, RIGHT, BOTTOM];
export const SIDES = ["left", "top", "right", "bottom"];
export const CORNERS = ["top-left", "top-right", "bottom-right", "bottom-left"].map((at) => `border-${at}-radius`);
const TYPE = ["color", "font-size", "font-weight", "font-style", "font-family", "letter-spacing", "text-transform"];
const BORDERS = SIDES.flatMap((side) => ["width", "style", "color"].map((part) => `border-${side}-${part}`));
const PAINT = ["background-color", "background-image", "box-shadow", ...BORDERS, ...CORNERS];
/** A drawing is looked for with up to this much of the ground around it. */
const CORE_MARGIN = 3;
/** Pixels. It is how people write "fully round", where Tailwind 4 computes tens of millions. */
const PILL = 9999;
const NOWHERE = Array(4).fill(Number.NaN);
const SHAPES = "path,circle,ellipse,rect,line,polyline,polygon";

/** @param {string} length */
export const pixels = (length) => Number.parseFloat(length) || 0;

/** @param {number[]} rect */
export const edgesOf = ([left, top, right, bottom]) => [
  left,
  top,
  right,
  bottom,
  left,
  right,
  Number.NaN,
  (left + right) / 2,
  Number.NaN,
];

/** @param {number[][]} rects */
export const union = (rects) =>
  rects.reduce((a, b) => [Math.min(a[0], b[0]), Math.min(a[1], b[1]), Math.max(a[2], b[2]), Math.max(a[3], b[3])]);

/** @param {number[][]} rects The pieces of a text, in reading order. */
export function edgesOfLines(rects) {
  const lines = [rects[0]];
  for (const rect of rects.slice(1)) {
    const line = lines[lines.length - 1];
    if (Math.abs(rect[TOP] - line[TOP]) > (line[BOTTOM] - line[TOP]) / 3) lines.push(rect);
    else lines[lines.length - 1] = union([line, rect]);
  }
  const [first, last] = [lines[0], lines[lines.length - 1]];
  const [all, pitch] = [union(lines), (last[TOP] - first[TOP]) / (lines.length - 1)];
  return [...all, first[LEFT], last[RIGHT], pitch, (all[LEFT] + all[RIGHT]) / 2, Number.NaN];
}

/** @param {DOMRect} rect @param {number[]} scroll */
export const onPage = ({ left, top, right, bottom }, [x, y]) => [left + x, top + y, right + x, bottom + y];

/** The rectangle of one border. @param {number[]} rect @param {number} side @param {number} width */
export function stripOf(rect, side, width) {
  const strip = rect.slice(0, 4);
  strip[(side + 2) % 4] = rect[side] + (side < RIGHT ? width : -width);
  return strip;
}

/** The page's edges. Its `END` is as far as it scrolls sideways. */
function placeOfPage() {
  const { clientWidth, scrollWidth, scrollHeight } = document.scrollingElement ?? document.documentElement;
  const isCut = [document.documentElement, document.body].some((element) =>
    /hidden|clip/.test(getComputedStyle(element).overflowX),
  );
  return edgesOf([0, 0, clientWidth, scrollHeight]).with(END, isCut ? clientWidth : scrollWidth);
}

/** The middle of a rectangle, `ratio` times as long on that axis as it is across. @param {number[]} rect @param {number} axis @param {number} ratio */
function coreOf(rect, axis, ratio) {
  const middle = (rect[axis] + rect[axis + 2]) / 2;
  const half = Math.min((ratio * (rect[3 - axis] - rect[1 - axis])) / 2, middle - rect[axis] + CORE_MARGIN);
  return rect.with(axis, middle - half).with(axis + 2, middle + half);
}

/** The width of a box's content. @param {LiveNode} box */
export function roomIn({ element }) {
  const { paddingLeft, paddingRight, borderLeftWidth, borderRightWidth } = getComputedStyle(element);
  const rims = pixels(paddingLeft) + pixels(paddingRight) + pixels(borderLeftWidth) + pixels(borderRightWidth);
  return element.getBoundingClientRect().width - rims;
}

/** Where its edges are now. @param {LiveNode} node @param {number[]} scroll @returns {number[]} */
export function place({ kind, element, pseudo, ranges, side, partner, paragraph, appearance, text }, scroll) {
  if (kind === "page") return placeOfPage();
  const rects = [];
  for (const range of ranges)
    for (const rect of range.getClientRects()) if (rect.width) rects.push(onPage(rect, scroll));
  if (rects.length) {
    const edges = edgesOfLines(rects);
    if (paragraph?.isFirst) edges[ROOM] = roomIn(paragraph.block);
    return edges;
  }
  if (ranges.length || pseudo === "::before" || pseudo === "::after") return edgesOf(NOWHERE);
  const outset = Number(appearance?.css.outset ?? 0);
  const rect = onPage(element.getBoundingClientRect(), scroll).map((edge, n) => edge + (n < RIGHT ? -outset : outset));
  if (kind === "text") {
    const style = getComputedStyle(element, pseudo);
    if (element instanceof HTMLInputElement)
      return edgesOf(wordsIn(element, pseudo, transformed(text, style.textTransform), rect));
    // Of a larger field, only the start can be worked out.
    const { borderLeftWidth, paddingLeft, textIndent, textAlign, direction } = getComputedStyle(element);
    const isPlain = /start|left/.test(textAlign) && direction === "ltr" && !element.matches("select");
    return edgesOf(NOWHERE).with(
      LEFT,
      isPlain ? rect[LEFT] + pixels(borderLeftWidth) + pixels(paddingLeft) + pixels(textIndent) : Number.NaN,
    );
  }
  if (side === undefined) return edgesOf(partner?.core ? coreOf(rect, ...partner.core) : rect);
  return edgesOf(
    stripOf(rect, side, pixels(getComputedStyle(element).getPropertyValue(`border-${SIDES[side]}-width`))),
  );
}

/** A box's width and height, which even a pseudo-element tells. @param {LiveNode} node */
export function sizeOf({ element, pseudo, edges }) {
  if (!pseudo) return [edges[RIGHT] - edges[LEFT], edges[BOTTOM] - edges[TOP]];
  const style = getComputedStyle(element, pseudo);
  /** @type {(side: string) => number} */
  const rim = (side) =>
    pixels(style.getPropertyValue(`padding-${side}`)) + pixels(style.getPropertyValue(`border-${side}-width`));
  return [style.width, style.height].map(
    (inner, axis) =>
      Number.parseFloat(inner) + (style.boxSizing === "border-box" ? 0 : rim(SIDES[axis]) + rim(SIDES[axis + 2])),
  );
}

/**
 * Drops invisible layers from the shadow in `css`, and turns a ring into the border that it looks like.
 * @param {Record<string, string>} css @param {CSSStyleDeclaration} style
 */
function takeShadow(css, style) {
  const layers = layersOf(css["box-shadow"]);
  const ring = ringOf(style, layers);
  css["box-shadow"] = layers.flatMap((layer) => (layer === ring?.layer ? [] : layer.text)).join(", ") || "none";
  if (!ring) return;
  Object.assign(css, { ring: ring.property, outset: String(ring.outset) });
  for (const side of SIDES)
    Object.assign(css, {
      [`border-${side}-width`]: `${ring.width}px`,
      [`border-${side}-style`]: "solid",
      [`border-${side}-color`]: ring.colour,
    });
  for (const corner of CORNERS)
    if (css[corner].endsWith("px") && pixels(css[corner])) css[corner] = `${pixels(css[corner]) + ring.outset}px`;
}

/** The element whose background fills the page. */
export function canvasElement() {
  const { backgroundColor, backgroundImage } = getComputedStyle(document.documentElement);
  return colourOf(backgroundColor)[3] || backgroundImage !== "none" ? document.documentElement : document.body;
}

/**
 * How it looks now.
 * @param {LiveNode} node
 * @param {Map<LiveNode, {opacity: number, line: string}>} passed What ancestors pass down, kept for one reading.
 * @returns {Appearance}
 */
export function appearanceOf(node, passed) {
  const isCanvas = node.kind === "page" && node.element.matches("html,body");
  const style = getComputedStyle(isCanvas ? canvasElement() : node.element, node.pseudo);
  const css = Object.fromEntries(
    (node.kind === "text" ? TYPE : PAINT).map((name) => [name, style.getPropertyValue(name)]),
  );
  const { opacity, line } = passedTo(node, passed);
  if (node.kind === "text") css["text-decoration-line"] = line;
  else {
    css["background-image"] = css["background-image"].replace(/url\("(?:[^"\\]|\\.)*"\)/g, "url()");
    takeShadow(css, style);
    for (const corner of CORNERS) if (pixels(css[corner]) > PILL) css[corner] = `${PILL}px`;
  }
  const shape = node.kind === "image" && node.element.querySelector(SHAPES);
  if (shape) {
    const { stroke, fill } = getComputedStyle(shape);
    const [ink] = `${stroke} ${fill}`.match(COLOUR_FUNCTION) ?? [];
    if (ink) css.color = ink;
  }
  const appearance = { css, opacity: style.visibility === "visible" ? opacity : 0 };
  return node.side === undefined ? appearance : appearanceOfStrip(appearance, node.side);
}

/** One border of a box, as a filled box of its own. @param {Appearance} appearance @param {number} side @returns {Appearance} */
export const appearanceOfStrip = ({ css, opacity }, side) => ({
  css: { "background-color": css[`border-${SIDES[side]}-color`], thickness: css[`border-${SIDES[side]}-width`] },
  opacity,
});

/**
 * @param {LiveNode | null} node
 * @param {Map<LiveNode, {opacity: number, line: string}>} passed
 * @returns {{opacity: number, line: string}}
 */
function passedTo(node, passed) {
  if (!node || node.kind === "page") return { opacity: 1, line: "none" };
  if (node.element === node.parent?.element && !node.pseudo) return passedTo(node.parent, passed);
  let own = passed.get(node);
  if (!own) {
    const above = passedTo(node.parent, passed);
    const { opacity, textDecorationLine: line } = getComputedStyle(node.element, node.pseudo);
    own = { opacity: above.opacity * Number(opacity), line: line === "none" ? above.line : line };
    passed.set(node, own);
  }
  return own;
}

/** The box whose lines a text or an inline image is set on. @param {LiveNode} node @returns {LiveNode} */
export function blockOf(node) {
  let at = node.parent ?? node;
  while (at.parent && /^(inline|contents)$/.test(getComputedStyle(at.element).display)) at = at.parent;
  return at;
}

/** Whether it paints that border. @param {Appearance} appearance @param {number} side */
export const hasBorder = ({ css }, side) =>
  pixels(css[`border-${SIDES[side]}-width`]) > 0 && colourOf(css[`border-${SIDES[side]}-color`])[3] > 0;

/** Whether it paints more than a colour and borders. @param {Appearance} appearance */
export const hasEffect = ({ css }) =>
  [css["background-image"], css["box-shadow"]].some((value) => value && value !== "none");

/** @param {LiveNode} node @returns {boolean} */
export const holdsPair = (node) => node.children.some((child) => child.partner || holdsPair(child));
