// Tells the reader of a picture what to look for: the page's nodes, and its words as this browser draws them.

import { colourOf } from "../model/colour.js";
import { imageKind } from "../model/images.js";
import { blockOf, onPage } from "../model/nodes.js";
import { isInPart, isMasked } from "../pairing/scope.js";
import { lackedFont } from "./fonts.js";
import { observe } from "./observe.js";

/**
 * @import { LiveNode } from "../model/nodes.js"
 *
 * @typedef {{font: string, spacing: number, text: string, ink: string, phase: number}} Order
 */

const CJK = String.raw`\p{sc=Han}\p{sc=Hiragana}\p{sc=Katakana}`;
/** The stretches within which a line seldom breaks. */
const WORD = new RegExp(String.raw`[${CJK}]|[^\s${CJK}-]+-*|-+`, "gu");
const COLOUR = /#[\da-f]{3,8}\b|\b(?:rgba?|hsla?|(?:ok)?l(?:ab|ch))\([^()]*\)/gi;
const pen = /** @type {OffscreenCanvasRenderingContext2D} */ (
  new OffscreenCanvas(1, 1).getContext("2d", { willReadFrequently: true })
);

/** Each word, whether a space comes before it, and its rectangle if it has one. @param {LiveNode} node */
function wordsOf({ ranges, text }) {
  if (!ranges.length) return text.split(/\s+/).flatMap((word) => (word ? [[word, true, null]] : []));
  const scroll = [scrollX, scrollY];
  const one = new Range();
  return ranges.flatMap((range) => {
    const data = /** @type {Text} */ (range.startContainer).data;
    return [...range.toString().matchAll(WORD)].flatMap(({ 0: word, index }) => {
      const start = range.startOffset + index;
      one.setStart(range.startContainer, start);
      one.setEnd(range.startContainer, start + word.length);
      const rect = [...one.getClientRects()].find(({ width }) => width);
      const isSpaced = /\s/.test(
        start ? data[start - 1] : (range.startContainer.previousSibling?.nodeValue?.at(-1) ?? ""),
      );
      return rect ? [[word, isSpaced, onPage(rect, scroll)]] : [];
    });
  });
}

/** Every colour that the page's styles name. @param {LiveNode[]} nodes */
function palette(nodes) {
  const sources = nodes.flatMap(({ appearance }) => Object.values(appearance.css));
  for (const sheet of document.styleSheets) {
    try {
      for (const rule of sheet.cssRules) sources.push(rule.cssText);
    } catch {} // a sheet of another origin
  }
  return [...new Set(sources.join().match(COLOUR))].map((text) => {
    pen.fillStyle = "#000";
    pen.fillStyle = text;
    const hex = pen.fillStyle.match(/^#(..)(..)(..)$/);
    return hex ? [...hex.slice(1).map((level) => Number.parseInt(level, 16)), 1] : colourOf(pen.fillStyle);
  });
}

/** @param {LiveNode} node @param {Map<LiveNode, LiveNode[]>} paragraphs @param {boolean} hasPart */
function described(node, paragraphs, hasPart) {
  const { order, kind, parent, pseudo, rect, paints, optional, appearance, edges } = node;
  const colours = Object.entries(appearance.css).filter(([name]) => name.endsWith("color"));
  return {
    order,
    kind,
    parent: parent?.order ?? -1,
    rect,
    visible: node.visible,
    paints,
    shows: !optional && (!pseudo || pseudo === "::placeholder"),
    is_placed: !Number.isNaN(edges[1]),
    css: appearance.css,
    opacity: appearance.opacity,
    colours: Object.fromEntries(colours.map(([name, value]) => [name, colourOf(value)])),
    words: kind === "text" ? wordsOf(node) : [],
    is_alone: kind === "text" && paragraphs.get(blockOf(node))?.length === 1,
    is_masked: isMasked(node),
    is_outside: hasPart && !isInPart(node),
    image: kind === "image" ? imageKind(node.element) : "",
    lacked_font: kind === "text" ? lackedFont(appearance.css["font-family"]) : "",
  };
}

/** @param {boolean} fullPage */
export function surveyOf(fullPage) {
  const nodes = observe();
  const paragraphs = Map.groupBy(
    nodes.filter(({ kind }) => kind === "text" || kind === "image"),
    blockOf,
  );
  const hasPart = nodes.some(isInPart);
  const origin = fullPage ? [0, 0] : [scrollX, scrollY];
  return {
    nodes,
    json: JSON.stringify({ nodes: nodes.map((node) => described(node, paragraphs, hasPart)), origin }),
    palette: () => palette(nodes),
  };
}

/** @param {Order} order @param {CanvasTextRendering} rendering */
function dip({ font, spacing, ink }, rendering) {
  Object.assign(pen, {
    font,
    letterSpacing: `${spacing}px`,
    fillStyle: ink,
    textRendering: rendering,
    fontKerning: "normal",
  });
}

/**
 * Draws texts. Returns the metrics of each, as `Glyphs` in glyphs.py has them, and its coverage as base64.
 * @param {string} json Orders.
 * @param {number} scale
 * @param {boolean} isHinted
 */
export function drawTexts(json, scale, isHinted) {
  /** @type {string[]} */
  const chunks = [];
  const numbers = /** @type {Order[]} */ (JSON.parse(json)).map((order) => {
    dip(order, "auto");
    const hinted = pen.measureText(order.text);
    const { fontBoundingBoxAscent: ascent, fontBoundingBoxDescent: descent, width: advance } = hinted;
    const left = Math.ceil(Math.max(hinted.actualBoundingBoxLeft, 0) + (ascent + descent) / 8);
    const top = Math.ceil(Math.max(hinted.actualBoundingBoxAscent, 0.6 * ascent) + 2);
    const width = Math.min(Math.ceil(Math.max(advance, hinted.actualBoundingBoxRight, 1)) + 2 * left, 4000);
    const height = top + Math.ceil(Math.max(hinted.actualBoundingBoxDescent, 0) + 2);
    const [across, down] = [width * scale, height * scale];
    if (pen.canvas.width < across) pen.canvas.width = across;
    if (pen.canvas.height < down) pen.canvas.height = down;
    pen.setTransform(scale, 0, 0, scale, 0, 0);
    pen.clearRect(0, 0, width, height);
    dip(order, isHinted ? "auto" : "geometricPrecision");
    pen.fillText(order.text, left + order.phase, top);
    const { data } = pen.getImageData(0, 0, across, down);
    const coverage = new Uint8Array(across * down);
    for (let n = 0; n < coverage.length; n++) coverage[n] = data[4 * n + 3];
    chunks.push(base64(coverage));
    const ink = [-hinted.actualBoundingBoxLeft, hinted.actualBoundingBoxRight];
    const sizes = [advance, pen.measureText(" ").width, ascent, descent, hinted.actualBoundingBoxAscent, ink];
    return [width, height, left + order.phase, top, ...sizes];
  });
  return JSON.stringify({ numbers, chunks });
}

/** @param {Uint8Array} bytes */
function base64(bytes) {
  let text = "";
  for (let at = 0; at < bytes.length; at += 8192)
    text += String.fromCharCode.apply(null, /** @type {any} */ (bytes.subarray(at, at + 8192)));
  return btoa(text);
}
