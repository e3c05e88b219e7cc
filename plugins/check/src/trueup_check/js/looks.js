// What an element puts on the screen. Two ways to write the same look give the same description.

import { parentOf } from "trueup_web/_util/dom.js";
import { CLEAR, canvasColour, coveringStops, painted } from "./contrast.js";

/**
 * @typedef {object} Look
 * @property {Record<string, string>} box How its box is painted.
 * @property {Record<string, string>} text How its own text is painted.
 * @property {Record<string, string>} feel What shows only in use, such as the cursor.
 * @property {string} ground The colour behind it.
 * @property {number[]} rect Its box on the page, to a quarter of a pixel.
 * @property {string} lines Its own words, and where they are.
 */

const SIDES = ["top", "right", "bottom", "left"];
/** Visual effects, each with the value at which it does nothing. */
const EFFECTS = Object.entries({
  opacity: "1",
  filter: "none",
  "backdrop-filter": "none",
  "clip-path": "none",
  "mask-image": "none",
  "mix-blend-mode": "normal",
  rotate: "none",
  "z-index": "auto",
});
const TYPE = ["font-family", "font-size", "font-weight", "font-style", "text-transform", "text-shadow"];
const OF_PSEUDO_ELEMENT = ["content", "width", "height", "inset", "margin", "padding", "transform", "translate"];
const OF_SHAPE = ["fill", "stroke", "stroke-width", "stroke-dasharray", "stroke-linecap", "d"];
const OF_CONTROL = ["appearance", "accent-color", "color-scheme", "padding", "text-align", "resize"];
const EMPTY_SHADOW = /(rgba\(0, 0, 0, 0\)( -?[\d.]+px){4}|\w+\([^()]*\)( 0px){4})( inset)?(, )?/g;

/** @param {string[]} colours */
const blended = (...colours) => `rgb(${painted(colours).join(", ")})`;

/** Drops the ids of gradients and masks, which charts make up at each load. @param {string} value */
const unnamed = (value) => value.replace(/url\("?#[^)]*\)/g, "url(#)");

/** @param {CSSStyleDeclaration} style @param {string[]} names */
const picked = (style, names) => Object.fromEntries(names.map((name) => [name, unnamed(style.getPropertyValue(name))]));

/** @param {DOMRect} rect */
const onPage = ({ left, top, width, height }) =>
  [left + scrollX, top + scrollY, width, height].map((length) => Math.round(length * 4) / 4);

/** @param {CSSStyleDeclaration} style @param {string} ground @param {string} fill */
function edgesOf(style, ground, fill) {
  /** @type {Record<string, string>} */
  const edges = {};
  const add = (/** @type {string} */ name, /** @type {string} */ under) => {
    const [colour, width, kind] = ["color", "width", "style"].map((part) => style.getPropertyValue(`${name}-${part}`));
    if (width === "0px" || kind === "none" || blended(under, colour) === under) return;
    edges[`${name}-color`] = blended(under, colour);
    edges[`${name}-width`] = `${width} ${kind}${name === "outline" ? ` ${style.outlineOffset}` : ""}`;
  };
  if (style.borderWidth !== "0px") for (const side of SIDES) add(`border-${side}`, fill);
  if (style.outlineStyle !== "none") add("outline", ground);
  const shadow = style.boxShadow.replace(EMPTY_SHADOW, "").replace(/, $/, "");
  if (shadow && shadow !== "none") edges["box-shadow"] = shadow;
  return edges;
}

/** @param {CSSStyleDeclaration} style @param {string} ground @param {boolean} hasShape Whether corners would show anyway. */
function boxOf(style, ground, hasShape) {
  const fill = style.backgroundColor === CLEAR ? ground : blended(ground, style.backgroundColor);
  const box = edgesOf(style, ground, fill);
  const hasImage = style.backgroundImage !== "none";
  // What is lifted out of the flow may lie over anything.
  const isLifted = style.backgroundColor !== CLEAR && /absolute|fixed|sticky/.test(style.position);
  if ((fill !== ground || isLifted) && !(hasImage && coveringStops(style))) box["background-color"] = fill;
  if (hasImage) {
    const names = ["image", "size", "position", "repeat", "clip", "attachment"];
    box["background-image"] = names.map((name) => style.getPropertyValue(`background-${name}`)).join(" ");
  }
  if ((hasShape || Object.keys(box).length) && style.borderRadius !== "0px") box["border-radius"] = style.borderRadius;
  for (const [name, idle] of EFFECTS) {
    const value = style.getPropertyValue(name);
    if (value && value !== idle) box[name] = unnamed(value);
  }
  if (!/^(none|matrix\(1, 0, 0, 1,.*)$/.test(style.transform)) box.transform = style.transform;
  if (/fixed|sticky/.test(style.position)) box.position = `${style.position} ${style.top}`;
  return { box, fill };
}

/** @param {CSSStyleDeclaration} style @param {string} fill @returns {Record<string, string>} */
const textOf = (style, fill) => ({
  color: blended(fill, style.webkitTextFillColor),
  ...picked(style, TYPE),
  ...(style.textDecorationLine !== "none" && picked(style, ["text-decoration", "text-underline-offset"])),
});

/** What it shows that is neither a box nor a text. @param {Element} element @param {CSSStyleDeclaration} style */
function contentOf(element, style) {
  if (element instanceof SVGElement && !(element instanceof SVGSVGElement))
    return { ...picked(style, OF_SHAPE), href: element.getAttribute("href") ?? "" };
  if (element.matches("img, video, canvas, iframe")) {
    const image = ["src", "srcset", "poster"].map((name) => element.getAttribute(name)?.split(" ")[0] ?? "").join("");
    return { image, ...picked(style, ["object-fit", "object-position"]) };
  }
  if (element.matches("input, select, textarea, progress, meter")) {
    const { value, placeholder, checked } = /** @type {HTMLInputElement} */ (element);
    const hint = placeholder ? getComputedStyle(element, "::placeholder").color : "";
    const tick = style.appearance !== "none" && checked;
    const isGreyed = style.appearance !== "none" && element.matches(":is([type=checkbox], [type=radio]):disabled");
    return { ...picked(style, OF_CONTROL), value: `${value} ${placeholder} ${hint} ${tick} ${isGreyed}` };
  }
  if (element.matches(":modal")) return { backdrop: getComputedStyle(element, "::backdrop").background };
  const hasMarker = style.display === "list-item" && style.listStyleType !== "none";
  return hasMarker ? picked(style, ["list-style", "color"]) : {};
}

/** @param {Element} element @param {CSSStyleDeclaration} style */
function clipOf(element, { overflow, textOverflow }) {
  if (element === document.documentElement)
    return { "size of the page": `${element.scrollWidth} × ${element.scrollHeight} px` };
  if (overflow === "visible") return {};
  const isCut = element.scrollWidth > element.clientWidth + 1 || element.scrollHeight > element.clientHeight + 1;
  return isCut ? { overflow: `${overflow} ${textOverflow}` } : {};
}

/** @param {Element} element @param {string} pseudo @param {string} ground */
function pseudoOf(element, pseudo, ground) {
  const style = getComputedStyle(element, pseudo);
  if (/^(none|normal)$/.test(style.content) || style.display === "none" || style.opacity === "0") return {};
  const { box, fill } = boxOf(style, ground, false);
  const paint = { ...box, ...(style.content !== '""' && textOf(style, fill)) };
  const all = Object.keys(paint).length ? { ...paint, ...picked(style, OF_PSEUDO_ELEMENT) } : {};
  return Object.fromEntries(Object.entries(all).map(([name, value]) => [`${pseudo} ${name}`, value]));
}

/** @param {Element} element @param {CSSStyleDeclaration} style */
function feelOf(element, style) {
  const parent = parentOf(element);
  /** @type {Record<string, string>} */
  const feel = {};
  if (style.cursor !== "auto" && style.cursor !== (parent && getComputedStyle(parent).cursor))
    feel.cursor = style.cursor;
  if (style.pointerEvents === "none") feel["pointer-events"] = "none";
  if (style.transitionDuration !== "0s") feel.transition = style.transition;
  if (style.animationName !== "none") feel.animation = style.animation;
  return feel;
}

/** @param {Element} element */
function linesOf(element) {
  const range = new Range();
  const lines = [...element.childNodes].flatMap((node) => {
    if (!(node instanceof Text) || !node.data.trim()) return [];
    range.setStart(node, node.data.search(/\S/));
    range.setEnd(node, node.data.trimEnd().length);
    return [node.data.trim().replace(/\s+/g, " "), ...[...range.getClientRects()].map(onPage)];
  });
  return lines.join(" ");
}

/** @param {Element} element @returns {boolean} */
export function isRendered(element) {
  if (element.checkVisibility({ visibilityProperty: true, opacityProperty: true })) return true;
  const parent = parentOf(element);
  return !!parent && getComputedStyle(element).display === "contents" && isRendered(parent);
}

/** Makes a test for elements that are clipped to nothing, such as screen-reader text or a folded panel. */
function shutTest() {
  /** @type {Map<Element, boolean>} */
  const known = new Map();
  /** @param {Element | null} element @returns {boolean} */
  const isShut = (element) => {
    if (!element || element === document.body) return false;
    if (!known.has(element)) {
      const { overflow, position, display } = getComputedStyle(element);
      const clips =
        /^(hidden|clip)$/.test(overflow) &&
        !/^(inline|contents)$/.test(display) &&
        !element.matches("hr, img, svg, svg *");
      const { width = 2, height = 2 } = clips && element.hasChildNodes() ? element.getBoundingClientRect() : {};
      known.set(
        element,
        Math.min(width, height) <= 1 || (!/absolute|fixed/.test(position) && isShut(parentOf(element))),
      );
    }
    return !!known.get(element);
  };
  return isShut;
}

/**
 * The look of each element, or null if it is not rendered.
 * @param {Element[]} elements
 * @param {Set<Element>} decorated The elements that may have a `::before` or an `::after`.
 * @returns {Map<Element, Look | null>}
 */
export function looksOf(elements, decorated) {
  /** @type {Map<Element | null, string>} */
  const fills = new Map([[null, blended(canvasColour())]]);
  /** @param {Element | null} element @returns {string} */
  const fillOf = (element) => {
    if (element && !fills.has(element))
      fills.set(element, blended(fillOf(parentOf(element)), getComputedStyle(element).backgroundColor));
    return fills.get(element) ?? "";
  };
  /** @param {Element} element @returns {Look} */
  const lookOf = (element) => {
    const [style, ground] = [getComputedStyle(element), fillOf(parentOf(element))];
    const content = contentOf(element, style);
    const { box, fill } = boxOf(style, ground, Object.keys(content).length > 0 || style.overflow !== "visible");
    fills.set(element, fill);
    Object.assign(box, content, clipOf(element, style));
    if (decorated.has(element))
      Object.assign(box, pseudoOf(element, "::before", fill), pseudoOf(element, "::after", fill));
    const lines = linesOf(element);
    const text = lines || "value" in content ? textOf(style, fill) : {};
    return { box, text, feel: feelOf(element, style), ground, lines, rect: onPage(element.getBoundingClientRect()) };
  };
  const isShut = shutTest();
  return new Map(
    elements.map((element) => [element, isRendered(element) && !isShut(element) ? lookOf(element) : null]),
  );
}
