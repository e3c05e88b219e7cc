// What the check of pixels asks of a page: where its nodes are, and which blocks place or tint an image.

/** @import { Evaluator } from "./evaluator.js" */

const WORDS = ["background-size", "background-position", "background-repeat", "mix-blend-mode", "opacity"];
/** Pixels above and below an element that its shadow may reach. */
const REACH = 60;

/** The page's height, and the nodes as `PixelErrors` takes them. Null if the design is not of the whole screen. @param {Evaluator} evaluator */
export function placesOf({ comparison }) {
  if (!comparison || comparison.isPart || scrollY) return "null";
  comparison.measure([]);
  const nodes = comparison.nodes
    .slice(1)
    .flatMap(({ edges, partner, kind }) => (partner ? [[edges.slice(0, 4), partner.rect, kind === "text"]] : []))
    .filter((node) => !node.flat().some(Number.isNaN));
  return JSON.stringify([document.documentElement.scrollHeight, nodes]);
}

/** The top and the bottom of what a block styles. Null if it styles nothing here. @param {Evaluator} evaluator @param {string} block */
export function stripOf({ blocks, sheets }, block) {
  const elements = (blocks.get(block) ?? []).flatMap((rule) => (rule.active ? sheets.matches(rule) : []));
  const rects = elements.map((element) => element.getBoundingClientRect()).filter(({ height }) => height);
  const end = document.documentElement.scrollHeight;
  if (elements.some((element) => element.matches("html, body"))) return JSON.stringify([0, end]);
  const top = rects.reduce((least, rect) => Math.min(least, rect.top - REACH), end);
  const bottom = rects.reduce((most, rect) => Math.max(most, rect.bottom + REACH), 0);
  const rows = [Math.max(top, 0), Math.min(bottom, end)].map((row) => 2 * Math.floor(row / 2));
  return JSON.stringify(rows[0] < rows[1] ? rows : null);
}

/** @typedef {{block: string, is_background: boolean, is_found: boolean, words: Record<string, string>, label: string}} ImageFact */

/** For each background image or tinted image, the last block that sets it. @param {Evaluator} evaluator */
export function imagesOf({ blocks, sheets, comparison }) {
  const found = new Set(comparison?.pairs.flatMap(({ node }) => (node.partner ? [node.element] : [])));
  /** @type {Map<Element, ImageFact>} */
  const facts = new Map();
  for (const [block, [rule]] of blocks) {
    const own = rule.style.cssText;
    const [element] = rule.active
      ? sheets.matches(rule).filter((element) => element.matches(`:is(${rule.selector})`))
      : [];
    if (!element?.getClientRects().length) continue;
    const style = getComputedStyle(element);
    const isBackground =
      /background(-image|-size|-position)?:/.test(own) && /^url\("[^"]*"\)$/.test(style.backgroundImage);
    if (!isBackground && !(element.matches("img") && /opacity|mix-blend-mode/.test(own))) continue;
    const words = Object.fromEntries(WORDS.map((name) => [name, style.getPropertyValue(name)]));
    const isFound = found.has(element) || element.matches("html, body");
    facts.set(element, { block, is_background: isBackground, is_found: isFound, words, label: rule.selector });
  }
  return JSON.stringify([...facts.values()]);
}
