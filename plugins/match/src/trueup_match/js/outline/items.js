// Reads a page, be it a design or the app, into the items of an outline.

import { lackedFont } from "../extract/fonts.js";
import { layersMark } from "../extract/layers.js";
import { observe } from "../extract/observe.js";
import { COLOUR_FUNCTION, colourOf, written } from "../model/colour.js";
import { transformed } from "../model/letters.js";
import { blockOf, CORNERS, hasBorder, onPage, pixels, SIDES, union } from "../model/nodes.js";

/**
 * @import { LiveNode } from "../model/nodes.js"
 *
 * @typedef {{text: string, rect: number[], node: LiveNode}} Word With the space before it, if it has one.
 */

/** Pixels. A box this thin is a rule. */
const RULE = 4;
/** Ems. Words this far apart on one line are separate texts, such as the links of a menu. */
const APART = 1;

/** @param {LiveNode} node @param {string} property */
const paintOf = ({ appearance }, property) => written(colourOf(appearance.css[property], appearance.opacity));

/** @param {LiveNode} node */
function named({ element, order, pseudo }) {
  const own = element.id ? `#${element.id}` : [...element.classList].slice(0, 1).map((name) => `.${name}`);
  return { element: order, selector: element.localName + own + pseudo };
}

/** A design tool's name for it, unless the tool made that up. @param {LiveNode} node @returns {string} */
function layerOf({ element }) {
  try {
    const name = String(JSON.parse(element.getAttribute("data-layer") ?? "{}").name ?? "");
    return /^(Frame|Group|Rectangle|Vector|Ellipse|Line)( \d+)?$/.test(name) ? "" : name.slice(0, 40);
  } catch {
    return ""; // the page's own attribute of that name
  }
}

/** @param {LiveNode} node */
function fillOf(node) {
  const image = node.appearance.css["background-image"].replace(COLOUR_FUNCTION, (text) => written(colourOf(text)));
  const colour = paintOf(node, "background-color");
  return [colour, image.replaceAll("url()", "an image")]
    .filter((layer) => !/^(transparent|none)$/.test(layer))
    .join(" under ");
}

/** @param {LiveNode} node */
function shapeOf(node) {
  const { css } = node.appearance;
  const rect = node.visible;
  const shortest = Math.min(...node.size);
  const borders = SIDES.map((side, n) =>
    hasBorder(node.appearance, n)
      ? [Math.round(pixels(css[`border-${side}-width`])), paintOf(node, `border-${side}-color`)]
      : null,
  );
  const fill = fillOf(node);
  if (node.kind === "box" && shortest <= RULE)
    return [{ ...named(node), kind: "rule", rect, fill: borders.find(Boolean)?.[1] ?? fill }];
  if (!fill && node.kind === "box" && css["box-shadow"] === "none" && borders.filter(Boolean).length === 1) {
    const side = borders.findIndex(Boolean); // a picture of it shows a rule, and no box
    const [width, colour] = /** @type {[number, string]} */ (borders[side]);
    const strip = rect.with((side + 2) % 4, rect[side] + (side < 2 ? width : -width));
    return [{ ...named(node), kind: "rule", rect: strip, fill: colour }];
  }
  const radii = CORNERS.map((corner) => (css[corner].includes("%") ? shortest / 100 : 1) * pixels(css[corner]));
  return [
    {
      ...named(node),
      kind: node.kind === "image" || (fill === "an image" && !node.children.length) ? "image" : "box",
      rect,
      fill,
      borders,
      radii: radii.map((radius) => Math.round(Math.min(radius, shortest / 2))),
      shadow: css["box-shadow"] === "none" ? "" : css["box-shadow"],
      layer: layerOf(node),
    },
  ];
}

/** @param {LiveNode} node @returns {Word[]} */
function wordsOf(node) {
  const shown = (/** @type {string} */ text) => transformed(text, node.appearance.css["text-transform"]);
  if (!node.ranges.length) return [{ text: shown(node.text.trim()), rect: node.rect, node }];
  const one = new Range();
  return node.ranges.flatMap((range) => {
    const { data } = /** @type {Text} */ (range.startContainer);
    return [...range.toString().matchAll(/[\p{sc=Han}\p{sc=Hiragana}\p{sc=Katakana}]|[^\s-]+-*|-+/gu)].flatMap(
      ({ 0: word, index }) => {
        const start = range.startOffset + index;
        one.setStart(range.startContainer, start);
        one.setEnd(range.startContainer, start + word.length);
        const rect = [...one.getClientRects()].find(({ width }) => width);
        const text = (/\s/.test(data[start - 1] ?? "") ? " " : "") + shown(word);
        return rect ? [{ text, rect: onPage(rect, [scrollX, scrollY]), node }] : [];
      },
    );
  });
}

/** @param {LiveNode} node @param {number} height The letters' height, for `line-height: normal`. */
function typeOf(node, height) {
  const { css } = node.appearance;
  const size = pixels(css["font-size"]);
  return {
    family: css["font-family"].split(",")[0].replace(/["']/g, ""),
    size,
    line_height: pixels(getComputedStyle(node.element, node.pseudo).lineHeight) || Math.min(height, 1.5 * size),
    weight: Number(css["font-weight"]),
    colour: paintOf(node, "color"),
    spacing: pixels(css["letter-spacing"]),
    is_italic: css["font-style"] !== "normal",
    is_underlined: css["text-decoration-line"].includes("underline"),
  };
}

/** The words of one block, as texts that are each a list of lines. @param {Word[]} words @returns {Word[][][]} */
function textsOf(words) {
  const texts = [[[words[0]]]];
  for (const [n, word] of words.slice(1).entries()) {
    const [before, lines] = [words[n], texts[texts.length - 1]];
    const [size, gap] = [pixels(word.node.appearance.css["font-size"]), word.rect[0] - before.rect[2]];
    const isBelow = (word.rect[1] + word.rect[3]) / 2 > before.rect[3] - size / 4;
    const isFar = isBelow ? word.rect[1] - before.rect[3] > APART * size : gap > APART * size;
    if (word.node !== before.node && isFar) texts.push([[word]]);
    else if (isBelow) lines.push([word]);
    else
      lines[lines.length - 1].push(
        word.node !== before.node && gap > 1 ? { ...word, text: ` ${word.text.trim()}` } : word,
      );
  }
  return texts;
}

/** @param {Word[]} words */
const joined = (words) =>
  words
    .map(({ text }) => text)
    .join("")
    .trim();

/** @param {Word[][]} lines */
function textOf(lines) {
  const runs = [...Map.groupBy(lines.flat(), ({ node }) => node)];
  const [[node, [{ rect: first }]]] = runs.toSorted((a, b) => joined(b[1]).length - joined(a[1]).length);
  const type = typeOf(node, first[3] - first[1]);
  const spans = runs.flatMap(([other, words]) => {
    const own = typeOf(other, 0);
    const style = [
      own.size !== type.size && `${own.size}px`,
      own.weight !== type.weight && own.weight,
      own.colour !== type.colour && own.colour,
    ];
    return style.some(Boolean) ? [[joined(words), style.filter(Boolean).join(", ")]] : [];
  });
  const rects = lines.map((words) => union(words.map(({ rect }) => rect)));
  const [left, , right] = union(rects);
  const top = Math.ceil((rects[0][1] + rects[0][3] - type.line_height) / 2 - 0.01);
  const [align = ""] = (lines.length > 1 && getComputedStyle(node.element).textAlign.match(/center|right/)) || [];
  const rect = [left, top, right, top + lines.length * type.line_height];
  return { ...named(node), kind: "text", rect, type, lines: lines.map(joined), align, spans };
}

/**
 * The items as JSON, the page first, with the families that this browser lacks. `questions` is for tracing styles.
 * @param {boolean} fullPage
 */
export function readItems(fullPage) {
  const nodes = observe();
  const [page, ...rest] = nodes;
  const whole = layersMark() ? [0, 0, document.body.offsetWidth, document.body.offsetHeight] : page.rect;
  const view = fullPage ? whole : [scrollX, scrollY, scrollX + page.rect[2], scrollY + innerHeight];
  const shown = rest.filter(
    ({ paints, optional, edges, rect }) =>
      paints && !optional && !Number.isNaN(edges[1]) && rect[1] < view[3] && rect[3] > view[1],
  );
  const texts = shown.filter(({ kind }) => kind === "text");
  const blocks = [...Map.groupBy(texts, blockOf).values()]
    .map((own) => own.flatMap(wordsOf))
    .filter(({ length }) => length);
  const items = [
    { ...named(page), kind: "page", rect: view, fill: fillOf(page) || "#ffffff" },
    ...shown.filter(({ kind }) => kind !== "text").flatMap((node) => /** @type {object[]} */ (shapeOf(node))),
    ...blocks.flatMap(textsOf).map(textOf),
  ];
  const families = new Set(texts.map(({ appearance }) => appearance.css["font-family"]));
  return {
    json: JSON.stringify({ items, lacked: [...families].map(lackedFont).filter(Boolean) }),
    questions: nodes.map(({ element, pseudo }) => ({ element, pseudo })),
  };
}
