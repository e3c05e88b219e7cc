// What is wrong with a page's layout, whatever its design.

import { everywhere, isVisible, parentOf, textNodes } from "trueup_web/_util/dom.js";
import {
  clippersOf,
  collisions,
  isCutSideways,
  isEmpty,
  isFilled,
  isLayer,
  linesOfText,
  outwards,
  SLACK,
  shared,
  sidewaysOverflow,
  unclipped,
  wordsOf,
} from "./lines.js";

/**
 * @import { Line, Rect } from "./lines.js"
 *
 * @typedef {{rule: string, element: Element | null, detail: string, url?: string}} Hit
 */

const MIN_TARGET = 24; // WCAG 2.2's minimum, in pixels
const MAX_A_RULE = 1000; // Tracing more to their source takes seconds.
const TARGETS =
  "a[href], button, input:not([type=hidden]), select, textarea, summary, [role=button], [role=link], [role=tab]";

/** @param {Line[]} lines @returns {Hit[]} */
function sidewaysScroll(lines) {
  const page = document.scrollingElement ?? document.documentElement;
  const width = page.clientWidth;
  if (sidewaysOverflow() <= 1 || isCutSideways()) return [];
  const isBackwards = getComputedStyle(document.body).direction === "rtl";
  const past = (/** @type {Rect} */ { left, right }) => (isBackwards ? -left - scrollX : right + scrollX - width);
  const isFree = (/** @type {Element | null} */ element) =>
    !element || (![...clippersOf(element)].length && ![...outwards(element)].some(isFixed));
  const sticksOut = (/** @type {Element | null} */ box) => !!box && past(box.getBoundingClientRect()) > 1;
  const boxes = everywhere("body, body *").filter(
    (element) => sticksOut(element) && !sticksOut(parentOf(element)) && !isFixed(element) && isFree(parentOf(element)),
  );
  const texts = lines.filter(({ ink, element }) => past(ink) > 1 && !sticksOut(element) && isFree(element));
  const culprits = [...new Set([...boxes, ...texts.map(({ element }) => element)])];
  const detail = `The page is ${page.scrollWidth} px wide in a window of ${width} px.`;
  return (culprits.length ? culprits : [null]).map((element) => ({ rule: "sideways-scroll", element, detail }));
}

/** @param {Element} element */
const isFixed = (element) => getComputedStyle(element).position === "fixed";

/** Text that starts to show and is then cut off. What is wholly hidden is a closed menu, or another slide. @param {Line[]} lines */
function clippedText(lines) {
  return [...Map.groupBy(lines, ({ element }) => element)].flatMap(([element, own]) => {
    const [{ at, style } = {}] = clippersOf(element);
    if (!at || !style || /auto|scroll/.test(style.overflow) || style.maskImage !== "none") return [];
    if (style.textOverflow === "ellipsis" || style.webkitLineClamp !== "none") return [];
    const box = at.getBoundingClientRect();
    const path = [...outwards(element)];
    const holder = path[Math.max(path.indexOf(at) - 1, 0)];
    const isTrack = holder !== element && holder.scrollWidth > at.clientWidth * 1.5; // the track of a carousel
    if (isTrack || own.every(({ ink }) => isEmpty(shared(ink, box)))) return [];
    const [cutsAcross, cutsDown] = [style.overflowX, style.overflowY].map((overflow) => Number(overflow !== "visible"));
    const cuts = own.flatMap(({ ink }) => [
      cutsAcross * Math.max(box.left - ink.left, ink.right - box.right),
      cutsDown * Math.max(box.top - ink.top, ink.bottom - box.bottom),
    ]);
    const cut = Math.round(Math.max(...cuts));
    return cut > SLACK ? [{ rule: "clipped-text", element, detail: `${cut} px of its text are cut off.` }] : [];
  });
}

/** Whether the one is painted over the other with a background, as a menu or a dialog is. @param {Line} one @param {Line} other @param {Rect} spot */
function mayCover(one, other, spot) {
  const common = new Set(outwards(other.element));
  const own = [...outwards(one.element)].filter((at) => !common.has(at));
  return own.some(
    (at, n) => isFilled(at) && !isEmpty(shared(at.getBoundingClientRect(), spot)) && own.slice(n).some(isLayer),
  );
}

/** @param {Line[]} lines @returns {Hit[]} */
function overlappingText(lines) {
  /** @type {Map<Element, Hit>} */
  const hits = new Map();
  for (const { one, other, spot } of collisions(unclipped(lines))) {
    if (hits.has(one.element) || mayCover(one, other, spot) || mayCover(other, one, spot)) continue;
    const words = JSON.stringify(wordsOf(other.node).slice(0, 40));
    const detail = one.node === other.node ? "Its lines run into each other." : `Its text runs into ${words}.`;
    hits.set(one.element, { rule: "overlapping-text", element: one.element, detail });
  }
  return [...hits.values()];
}

/** @returns {Hit[]} */
function brokenFiles() {
  const images = /** @type {HTMLImageElement[]} */ (everywhere("img[src], img[srcset]"));
  const broken = images.filter(
    (image) => image.currentSrc && image.complete && !image.naturalWidth && image.checkVisibility(),
  );
  // Next.js, Nuxt and Astro add a fallback for each font, which names a system font that may not be there.
  const failed = [...document.fonts].filter(
    ({ status, family }) => status === "error" && !/[ _]fallback/i.test(family),
  );
  const families = new Set(failed.map(({ family }) => family));
  const users = (/** @type {string} */ family) =>
    textNodes()
      .map((node) => node.parentElement)
      .find((element) => element && getComputedStyle(element).fontFamily.includes(family.replaceAll('"', "")));
  return [
    ...broken.map((element) => ({ rule: "broken-image", element, detail: "", url: element.currentSrc })),
    ...[...families].map((family) => ({
      rule: "broken-font",
      element: users(family) ?? null,
      detail: `The font ${family} did not load.`,
    })),
  ];
}

/** The area that takes a tap, including a label or a child. @param {Element} element @returns {DOMRect} */
function reachOf(element) {
  const labels = element instanceof HTMLInputElement ? [...(element.labels ?? [])] : [];
  const rects = [element, ...labels, ...element.children].map((part) => part.getBoundingClientRect());
  return rects.reduce((most, rect) => (rect.width * rect.height > most.width * most.height ? rect : most));
}

/** @param {Element} element */
const isInSentence = (element) =>
  getComputedStyle(element).display === "inline" &&
  [...(element.parentNode?.childNodes ?? [])].some((node) => node instanceof Text && /\p{L}/u.test(node.data));

/** Tap targets that are small both ways or, on a touch screen, small one way and crowded. @returns {Hit[]} */
function smallTargets() {
  const isTouched = navigator.maxTouchPoints > 0 || innerWidth <= 600;
  const targets = everywhere(TARGETS)
    .filter(
      (element) =>
        isVisible(element) && !element.matches(":disabled") && getComputedStyle(element).pointerEvents !== "none",
    )
    .map((element) => ({ element, rect: reachOf(element) }))
    .filter(({ rect }) => !isEmpty(rect));
  return targets.flatMap(({ element, rect }) => {
    const sides = [rect.width, rect.height].map(Math.round);
    const isStretched = ["::before", "::after"].some((part) => getComputedStyle(element, part).position === "absolute");
    if (Math.min(...sides) >= MIN_TARGET || isInSentence(element) || isStretched) return [];
    const [x, y] = [rect.x + rect.width / 2, rect.y + rect.height / 2];
    const isNear = (/** @type {DOMRect} */ { left, right, top, bottom }) =>
      Math.hypot(Math.max(left - x, 0, x - right), Math.max(top - y, 0, y - bottom)) < MIN_TARGET / 2;
    const isCrowded = () =>
      targets.some(
        (other) => !other.element.contains(element) && !element.contains(other.element) && isNear(other.rect),
      );
    const isSmall = Math.max(...sides) < MIN_TARGET || (isTouched && isCrowded());
    return isSmall ? [{ rule: "small-tap-target", element, detail: `It is ${sides.join(" × ")} px.` }] : [];
  });
}

/** @returns {{hits: Hit[], cut: [string, number][]}} `cut` has each rule with more hits than are given, and how many more. */
export function check() {
  if (!document.body) return { hits: [], cut: [] }; // an SVG or XML document
  const [[part], masked] = [everywhere("[data-trueup-part]"), everywhere("[data-trueup-mask]")];
  const lines = linesOfText();
  const hits = [
    ...sidewaysScroll(lines),
    ...clippedText(lines),
    ...overlappingText(lines),
    ...brokenFiles(),
    ...smallTargets(),
  ];
  const counted = hits.filter(({ element }) => {
    const around = element ? [...outwards(element)] : [];
    return (!part || part === document.body || around.includes(part)) && !masked.some((mask) => around.includes(mask));
  });
  const byRule = [...Map.groupBy(counted, ({ rule }) => rule)];
  return {
    hits: byRule.flatMap(([, same]) => same.slice(0, MAX_A_RULE)),
    cut: byRule.filter(([, same]) => same.length > MAX_A_RULE).map(([rule, same]) => [rule, same.length - MAX_A_RULE]),
  };
}
