// What a visitor would call broken on the page as it is now. _health.py compares two such reports.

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
} from "../_checks/lines.js";
import { contrastOf, contrastOfFill, contrastOfIcon } from "./contrast.js";
import { allRules, breakpointsIn } from "./rules.js";

/**
 * @import { Line } from "../_checks/lines.js"
 * @import { Contrast } from "./contrast.js"
 */

/** Pixels. A narrower box is a badge or a button, whose place says little about the page's centre. */
const MIN_BLOCK = 200;
/** A smaller image does not look stretched. */
const MIN_IMAGE = 20;
/** Margins that are alike and wider than this put a block in the centre. */
const MIN_INSET = 40;
/** Pixels. A shorter box is a button or a field, whose text may well be near its edge. */
const MIN_CARD_HEIGHT = 80;
/** A limit, since each hit test scrolls the page. */
const MAX_HIT_TESTS = 200;
/** What has to be seen and has no text node: icons, and the fields that are typed into. */
const MARKS =
  "svg:not(svg *), textarea, select, input:not([type=hidden], [type=checkbox], [type=radio], [type=range], [type=color])";
/** Controls whose icon, if they have no words, is a picture that cannot be read here. */
const BUTTONS = ":is(button, a[href], [role=button]):not(:has(svg))";

/** Names that outlast an edit: a label, and its number among those alike. @template T @param {T[]} items @param {(item: T) => string} label */
function keyed(items, label) {
  const counts = new Map();
  return new Map(
    items.map((item) => {
      const name = label(item);
      counts.set(name, (counts.get(name) ?? 0) + 1);
      return [item, `${name}\n${counts.get(name)}`];
    }),
  );
}

/** @param {Element} element */
const isPinned = (element) => [...outwards(element)].some((at) => /fixed|sticky/.test(getComputedStyle(at).position));

/** @param {Element} element */
function isPainted(element) {
  const { boxShadow, borderLeftWidth, borderRightWidth } = getComputedStyle(element);
  return isFilled(element) || boxShadow !== "none" || (borderLeftWidth !== "0px" && borderRightWidth !== "0px");
}

/** The texts that some other box is painted over. @param {Line[]} lines @param {Element[]} elements */
function covered(lines, elements) {
  const covers = elements
    .filter((element) => (element.matches("img, video") || isFilled(element)) && [...outwards(element)].some(isLayer))
    .map((element) => ({ element, rect: element.getBoundingClientRect() }))
    // A visitor can scroll out from under what is pinned, but not further up than the top.
    .filter(({ element, rect }) => !isPinned(element) || (rect.top <= 0 && !scrollY));
  const [startX, startY] = [scrollX, scrollY];
  let tests = 0;
  const found = lines.filter(({ element, ink }) => {
    const [x, y] = [(ink.left + ink.right) / 2, (ink.top + ink.bottom) / 2];
    const near = covers.filter(
      ({ element: cover, rect }) =>
        rect.top < y && y < rect.bottom && rect.left < x && x < rect.right && !cover.contains(element),
    );
    if (!near.length || tests++ >= MAX_HIT_TESTS) return false;
    scrollTo({ top: startY + y - innerHeight / 2, behavior: "instant" });
    const stack = document.elementsFromPoint(x, y + startY - scrollY);
    return near.some((cover) => stack.slice(0, Math.max(stack.indexOf(element), 0)).includes(cover.element));
  });
  scrollTo({ left: startX, top: startY, behavior: "instant" });
  return found.map(({ node }) => node);
}

/** Whether a line reaches out of the box that is painted behind it, or is cut off by one. @param {Line} line */
function overflows({ element, ink }) {
  const [clipper] = clippersOf(element);
  const { overflow = "", textOverflow, webkitLineClamp = "none" } = clipper?.style ?? {};
  if (/auto|scroll/.test(overflow) || textOverflow === "ellipsis" || webkitLineClamp !== "none") return false;
  for (const at of outwards(element)) {
    const { display } = getComputedStyle(at);
    if (display !== "inline" && (at === clipper?.at || isPainted(at))) {
      const { left, top, right, bottom } = at.getBoundingClientRect();
      return Math.max(left - ink.left, top - ink.top, ink.right - right, ink.bottom - bottom) > SLACK;
    }
    if (isPlaced(at)) break;
  }
  return false;
}

/**
 * How near each text in a card comes to the card's top, bottom or starting edge. Its end depends on how lines break.
 * @param {Line[]} lines
 */
function insets(lines) {
  /** @type {Map<Text, number>} */
  const found = new Map();
  /** @type {Map<Element, Element | undefined>} */
  const cards = new Map();
  const cardOf = (/** @type {Element | null} */ at) => {
    if (at && !cards.has(at)) cards.set(at, isCard(at) ? at : isPlaced(at) ? undefined : cardOf(parentOf(at)));
    return /** @type {Element | undefined} */ (at ? cards.get(at) : undefined);
  };
  for (const { node, element, ink } of lines) {
    const box = cardOf(element)?.getBoundingClientRect();
    if (!box) continue;
    const start = getComputedStyle(element).direction === "rtl" ? box.right - ink.right : ink.left - box.left;
    found.set(node, Math.min(start, ink.top - box.top, box.bottom - ink.bottom, found.get(node) ?? start));
  }
  return found;
}

const isPlaced = (/** @type {Element} */ element) => /absolute|fixed/.test(getComputedStyle(element).position);

/** Whether its border stands out from its fill or from what is around it. @param {Element} element */
function showsBorder(element) {
  const ink = getComputedStyle(element).borderLeftColor;
  return [element, parentOf(element) ?? element].some((ground) => contrastOf(ground, [ink])?.[0] !== 1);
}

/** A box with a border or a shadow all round, that does not scroll. @param {Element} element */
function isCard(element) {
  const { boxShadow, borderWidth, overflow } = getComputedStyle(element);
  const { width, height } = element.getBoundingClientRect();
  if (width < MIN_BLOCK || height < MIN_CARD_HEIGHT || /auto|scroll/.test(overflow)) return false;
  return boxShadow !== "none" || (!borderWidth.split(" ").includes("0px") && showsBorder(element));
}

/** The lines that can be read without scrolling sideways, or by scrolling a panel. @param {Line[]} lines */
function inReach(lines) {
  const [own, passedUp] = [document.documentElement, document.body].map((top) => getComputedStyle(top).overflowY);
  const bottom = /hidden|clip/.test(own === "visible" ? passedUp : own) ? innerHeight : Number.POSITIVE_INFINITY;
  const page = { left: -scrollX, top: -scrollY, right: innerWidth - scrollX, bottom };
  const scrolls = (/** @type {Line} */ { element }) =>
    [...clippersOf(element)].some(({ at, style }) => /auto|scroll/.test(style.overflow) && isVisible(at));
  return lines.filter((line) => unclipped([line]).some(({ ink }) => !isEmpty(shared(ink, page))) || scrolls(line));
}

/** @param {Element} image */
const nameOfImage = (image) => image.getAttribute("alt")?.trim() || "a picture";

/** By what share an image is stretched from its file's proportions. @param {Element} element */
function distortionOf(element) {
  const image = /** @type {HTMLImageElement} */ (element);
  const { objectFit, width, height } = getComputedStyle(image);
  const ratio = Number.parseFloat(width) / Number.parseFloat(height) / (image.naturalWidth / image.naturalHeight);
  const keepsShape = objectFit !== "fill" || /\.svg(\?|$)|^data:image\/svg/.test(image.currentSrc);
  const isJudged = !keepsShape && isVisible(image) && image.width > MIN_IMAGE && Number.isFinite(ratio);
  return isJudged ? Math.abs(ratio - 1) : 0;
}

/** How far each block that could be seen to be centred is from the window's centre. @param {Element[]} elements */
function offsets(elements) {
  const width = document.documentElement.clientWidth;
  const offset = (/** @type {{left: number, right: number}} */ { left, right }) =>
    Math.abs(left + right + 2 * scrollX - width) / 2;
  const labelled = (/** @type {Element} */ element) =>
    `${element.localName} ${JSON.stringify((element.textContent ?? "").slice(0, 400).trim().replace(/\s+/g, " ").slice(0, 30))}`;
  const names = keyed(elements, labelled);
  const blocks = elements
    .map((element) => ({ element, rect: element.getBoundingClientRect() }))
    .filter(({ rect }) => rect.width >= MIN_BLOCK);
  const showsCentre = (/** @type {Element} */ element) => {
    const { textAlign, marginLeft, marginRight, display } = getComputedStyle(element);
    const isInset = Number.parseFloat(marginLeft) > MIN_INSET && marginLeft === marginRight;
    return display !== "inline" && (isPainted(element) || isInset || textAlign === "center");
  };
  // What one automatic margin pushes to a side is in the centre only by chance, as when it fills its row.
  const isPushed = (/** @type {Element} */ element) =>
    ["left", "right"].filter((side) => String(element.computedStyleMap?.().get(`margin-${side}`)) === "auto").length ===
    1;
  const panels = blocks.filter(
    ({ element, rect }) => rect.height >= MIN_BLOCK / 2 && rect.width < width - SLACK && isFilled(element),
  );
  const rects = panels.map(({ rect }) => rect);
  // A panel may be off centre to leave room for what is beside it, as a speech bubble does for its avatar.
  const beside = elements
    .filter((element) => !element.childElementCount || element.matches("svg"))
    .map((element) => element.getBoundingClientRect())
    .filter((own) => own.width && own.width < width - SLACK)
    .filter((own) => rects.some(({ top, bottom }) => own.top < bottom && top < own.bottom));
  const offsetOfAll = (/** @type {DOMRect[]} */ all) =>
    offset({
      left: all.reduce((least, { left }) => Math.min(least, left), width),
      right: all.reduce((most, { right }) => Math.max(most, right), 0),
    });
  return [
    ["the content\n1", rects.length ? Math.min(offsetOfAll(rects), offsetOfAll([...rects, ...beside])) : 0],
    ...blocks
      .filter(({ element }) => showsCentre(element))
      .map(({ element, rect }) => [names.get(element), Math.max(offset(rect), isPushed(element) ? 2 * SLACK : 0)]),
  ];
}

/** Whether a line reaches out of a window that cannot be scrolled to it. @param {Line} line */
function isCutOff({ element, ink }) {
  const isOut = ink.left + scrollX < -SLACK || ink.right + scrollX > innerWidth + SLACK;
  const isFixed = () => [...outwards(element)].some((at) => getComputedStyle(at).position === "fixed");
  return isOut && ((ink.left < 0 && document.dir !== "rtl") || isCutSideways() || isFixed());
}

/** What an icon or a field is known by. @param {Element} element */
function nameOfMark(element) {
  const owner = element.closest("a, button, summary, label, [aria-label]") ?? element.parentElement ?? element;
  const given = [element.getAttribute("placeholder"), element.getAttribute("name"), owner.ariaLabel, owner.textContent];
  return (given.find((words) => words?.trim()) ?? element.localName).trim().replace(/\s+/g, " ").slice(0, 40);
}

/**
 * @typedef {{sideways: number, texts: string[], shown: Record<string, Contrast>, marks: Record<string, Contrast>,
 *   overlapping: string[], overflowing: string[], cut: string[], insets: Record<string, number>,
 *   distortions: Record<string, number>, offsets: Record<string, number>}} Health
 */

/**
 * The page's health, and a function from one of its keys back to the element.
 * @param {Element[] | null} scope The elements to report on, if not all.
 * @param {boolean} mayBeCovered Whether to look for boxes that lie over them.
 */
export function survey(scope = null, mayBeCovered = true) {
  const isText = (/** @type {Node} */ node) => node instanceof Text && !!node.data.trim();
  const nodes = scope
    ? /** @type {Text[]} */ (scope.flatMap(({ childNodes }) => [...childNodes].filter(isText)))
    : textNodes();
  const names = keyed(nodes, wordsOf);
  const named = (/** @type {Line[]} */ some) => [...new Set(some.flatMap(({ node }) => names.get(node) ?? []))];
  const elements = mayBeCovered ? everywhere("body *:not(svg *)").filter((at) => parentOf(at) && isVisible(at)) : [];
  const lines = linesOfText(nodes);
  const [reached, shown] = [inReach(lines), unclipped(lines)];
  const hidden = new Set(covered(shown, elements));
  const readable = reached.filter(({ node }) => !hidden.has(node));
  const all = (/** @type {string} */ kind) => scope?.filter((at) => at.matches(kind)) ?? everywhere(kind);
  const buttons = all(BUTTONS).filter((button) => !button.textContent?.trim() && contrastOfFill(button));
  const [marks, images] = [[...all(MARKS), ...buttons], all("img")];
  const [markNames, imageNames] = [keyed(marks, nameOfMark), keyed(images, nameOfImage)];
  const contrastOfMark = (/** @type {Element} */ mark) =>
    mark.matches("svg") ? contrastOfIcon(mark) : mark.matches(BUTTONS) ? contrastOfFill(mark) : contrastOf(mark);
  /** @type {Health} */
  const health = {
    sideways: sidewaysOverflow(),
    texts: [...names.values()],
    shown: Object.fromEntries(readable.map(({ node, element }) => [names.get(node), contrastOf(element)])),
    marks: Object.fromEntries(marks.filter(isVisible).map((mark) => [markNames.get(mark), contrastOfMark(mark)])),
    overlapping: named([...collisions(shown)].flatMap(({ one, other }) => [one, other])),
    overflowing: named(reached.filter(overflows)),
    cut: named(shown.filter(isCutOff)),
    insets: Object.fromEntries([...insets(readable)].map(([node, inset]) => [names.get(node), inset])),
    distortions: Object.fromEntries(images.map((image) => [imageNames.get(image), distortionOf(image)])),
    offsets: scope ? {} : Object.fromEntries(offsets(elements)),
  };
  const elementOf = (/** @type {string} */ kind, /** @type {string} */ key) => {
    const [node] =
      [...(kind === "mark-contrast" ? markNames : kind === "stretched" ? imageNames : names)].find(
        ([, name]) => name === key,
      ) ?? [];
    return node instanceof Text ? node.parentElement : (node ?? null);
  };
  return { health, elementOf };
}

export const report = () => JSON.stringify(survey().health);

export const breakpoints = () => breakpointsIn(allRules().flatMap(({ around }) => around.filter(isQuery)));

const isQuery = (/** @type {string} */ head) => head.startsWith("@media");
