// Keeps out of a saved page what nobody saw on it. Apps put tokens and whole records in attributes and hidden elements.

import { parentOf } from "../_util/dom.js";

/** The attributes of HTML that change how an element is drawn, or what it is called. */
const DRAWN = new Set(
  `align alt background bgcolor border cellpadding cellspacing checked class clear color cols colspan contenteditable
  controls dir disabled exportparts face for form frame frameborder height hidden high hspace id inert is label lang list low
  max maxlength min minlength multiple name noshade nowrap open optimum part pattern placeholder popover poster readonly required
  reversed role rows rowspan rules selected size slot span src srcset start step style tabindex type valign vspace width
  wrap aria-hidden aria-label data-trueup-state`.split(/\s+/),
);
const WORDED = new Set(["alt", "aria-label", "label", "placeholder", "value"]);
const OF_SCRIPTS = /^(data-|hx-|x-|v-|ng-|wire:|:)/;
const A_TEST = /(?<!\\)\[\s*([\w-]+)\s*[~|^$*]?=\s*(?:"[^"]*"|'[^']*'|[^\]\s]+)\s*[is]?\s*\]/gi;
const A_USE = /\battr\(\s*([\w-]+)/gi;
const A_TOKEN = /\S{16,}/g; // longer than nearly any word

/** Replaces every letter with an x. @param {string} text */
const blanked = (text) => text.replace(/\S/g, "x");

/** Whether it has a box, or is drawn by an element that has one. @param {Element} element @returns {boolean} */
function isLaidOut(element) {
  const parent = parentOf(element);
  const hasNoBox =
    element.matches("option, optgroup, option *, svg text, svg text *") ||
    getComputedStyle(element).display === "contents";
  return hasNoBox && parent ? isLaidOut(parent) : element.checkVisibility();
}

/**
 * Text as it is saved. Unseen words that take up room are kept, unless they may be a token.
 * @param {string} text @param {Element} element
 */
function asShown(text, element) {
  if (!isLaidOut(element)) return blanked(text);
  const { width, height } = element.getBoundingClientRect();
  const isDrawn = element.checkVisibility({ visibilityProperty: true, opacityProperty: true });
  const isUnseen = element.checkVisibility() && !(isDrawn && (width > 1 || height > 1));
  return isUnseen ? text.replace(A_TOKEN, blanked) : text;
}

/** @param {Text | HTMLTextAreaElement} node */
export function shownText(node) {
  if (node instanceof HTMLTextAreaElement) return asShown(node.value, node);
  const parent = node.parentNode instanceof ShadowRoot ? node.parentNode.host : node.parentElement;
  if (!parent || parent.matches("details:not([open])")) return blanked(node.data);
  return asShown(node.data, parent);
}

/** Which values of attributes a page's look depends on. */
export class Attributes {
  /** @type {Map<string, Set<string>>} By attribute, the selectors that test its value. */
  tests = new Map();

  /** @param {string} css All of the page's CSS. */
  constructor(css) {
    for (const [selector, name] of css.matchAll(A_TEST)) {
      const key = name.toLowerCase();
      if (CSS.supports(`selector(${selector})`)) this.tests.set(key, (this.tests.get(key) ?? new Set()).add(selector));
    }
    this.printed = new Set([...css.matchAll(A_USE)].map(([, name]) => name.toLowerCase()));
  }

  /** What to save as its value. The name stays, since a selector may ask for that alone. @param {Element} element @param {string} name @param {string} value */
  shown(element, name, value) {
    if ([...(this.tests.get(name) ?? [])].some((selector) => element.matches(selector))) return value;
    if (name === "value" && element.matches("option, button, [type=checkbox], [type=radio]")) return "";
    if (WORDED.has(name) || this.printed.has(name)) return asShown(value, element);
    if (name === "href" && element.matches("a, area")) return "unvisited";
    const isOfDrawing = !(element instanceof HTMLElement) && !OF_SCRIPTS.test(name);
    if (DRAWN.has(name) || isOfDrawing || element.matches("meta")) return value;
    // An empty one could match a selector that this did not.
    return value && "-";
  }
}
