// The lines of text that a page shows: where they are, what clips them, and which run into each other.

import { parentOf, textNodes } from "trueup_web/_util/dom.js";

/**
 * @typedef {{left: number, top: number, right: number, bottom: number}} Rect
 * @typedef {{node: Text, element: Element, ink: Rect}} Line
 */

/** Pixels of overlap or overflow that come of rounding. */
export const SLACK = 2;

/** @param {Rect} a @param {Rect} b @returns {Rect} */
export const shared = (a, b) => ({
  left: Math.max(a.left, b.left),
  top: Math.max(a.top, b.top),
  right: Math.min(a.right, b.right),
  bottom: Math.min(a.bottom, b.bottom),
});

/** @param {Rect} rect */
export const isEmpty = (rect) => rect.right - rect.left <= SLACK || rect.bottom - rect.top <= SLACK;

/** @param {Text} node */
export const wordsOf = (node) => node.data.trim().replace(/\s+/g, " ");

/** By how many pixels the page is wider than its window. */
export function sidewaysOverflow() {
  const { scrollWidth, clientWidth } = document.scrollingElement ?? document.documentElement;
  return scrollWidth - clientWidth;
}

/** Whether the window cuts off what is wider than it, and does not scroll. */
export function isCutSideways() {
  const [own, passedUp] = [document.documentElement, document.body].map(
    (element) => getComputedStyle(element).overflowX,
  );
  return /hidden|clip/.test(own === "visible" ? passedUp : own);
}

/** The element and its ancestors, up to the body. @param {Element} element */
export function* outwards(element) {
  for (let at = /** @type {Element | null} */ (element); at && at !== document.body; at = parentOf(at)) yield at;
}

/** The boxes that cut an element's content off, innermost first. @param {Element} element */
export function* clippersOf(element) {
  let position = "static";
  for (const at of outwards(element)) {
    const style = getComputedStyle(at);
    if (position === "fixed") return;
    if (position === "absolute" && style.position === "static" && style.transform === "none") continue;
    position = style.position;
    if (style.overflow !== "visible" && !/^(inline|contents)$/.test(style.display)) yield { at, style };
  }
}

/** Whether its background would hide what is behind it. @param {Element} element */
export function isFilled(element) {
  const { backgroundImage, backgroundColor } = getComputedStyle(element);
  return backgroundImage !== "none" || !/^rgba\(.*, 0(\.[0-4]\d*)?\)$|\/ 0(\.[0-4]\d*)?\)$/.test(backgroundColor);
}

/** Whether it is painted as one layer. A plain block's background goes under all text. @param {Element} element */
export function isLayer(element) {
  const { position, transform, opacity, float, display } = getComputedStyle(element);
  const isItem = /flex|grid/.test(getComputedStyle(parentOf(element) ?? element).display);
  const isPlain = position === "static" && transform === "none" && opacity === "1" && float === "none";
  return !isPlain || isItem || display.startsWith("inline");
}

/** @param {Text} node */
function rectsOf(node) {
  const range = new Range();
  range.setStart(node, node.data.search(/\S/));
  range.setEnd(node, node.data.trimEnd().length);
  return [...range.getClientRects()].filter(({ width }) => width);
}

/** Each line of visible text, less the room above and below its letters. @returns {Line[]} */
export function linesOfText(nodes = textNodes()) {
  /** @type {Map<Element, boolean>} */
  const known = new Map();
  /** Whether its rectangles do not say where its letters are. @param {Element | null} at @returns {boolean} */
  const isUnread = (at) => {
    if (!at || at === document.body) return false;
    if (!known.has(at)) {
      const { transform, rotate, clipPath, clip, backfaceVisibility } = getComputedStyle(at);
      const isTurned = rotate !== "none" || !/^(none|matrix\([^,]+, 0, 0,.*)$/.test(transform);
      const isCut = clipPath !== "none" || clip !== "auto" || backfaceVisibility === "hidden";
      known.set(at, isTurned || isCut || isUnread(parentOf(at)));
    }
    return !!known.get(at);
  };
  return nodes.flatMap((node) => {
    const element = node.assignedSlot?.parentElement ?? node.parentElement;
    if (!element?.checkVisibility({ visibilityProperty: true, opacityProperty: true })) return [];
    if (element.matches("svg *, textarea, option, details:not([open])")) return [];
    if (isUnread(element) || /^rgba.*, 0\)$/.test(getComputedStyle(element).color)) return [];
    return rectsOf(node).map(({ left, right, top, bottom, height }) => ({
      node,
      element,
      ink: { left, right, top: top + height / 4, bottom: bottom - height / 5 },
    }));
  });
}

/** What is left of each line inside the boxes that clip it. @param {Line[]} lines @returns {Line[]} */
export function unclipped(lines) {
  const clip = (/** @type {Line} */ { element, ink }) =>
    [...clippersOf(element)].reduce((rest, { at }) => shared(rest, at.getBoundingClientRect()), ink);
  return lines.map((line) => ({ ...line, ink: clip(line) })).filter(({ ink }) => !isEmpty(ink));
}

/** Each two lines that lie on each other, and where. @param {Line[]} lines */
export function* collisions(lines) {
  const sorted = lines.toSorted((a, b) => a.ink.top - b.ink.top);
  for (const [first, one] of sorted.entries()) {
    for (let n = first + 1; n < sorted.length && sorted[n].ink.top < one.ink.bottom; n++) {
      const other = sorted[n];
      const spot = shared(one.ink, other.ink);
      // Text may be drawn twice for an effect, and the browser lists a line that ends in an ellipsis twice.
      const isEcho = one.node === other.node ? one.ink.top === other.ink.top : one.node.data === other.node.data;
      if (!isEmpty(spot) && !isEcho) yield { one, other, spot };
    }
  }
}
