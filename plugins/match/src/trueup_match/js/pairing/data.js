// Finds what on a page depends on live data, and so cannot be judged by a design that has other data.

import { keyOf } from "../model/letters.js";
import { likesOf, rowsOf } from "./stand-in.js";

/** @import { LiveNode } from "../model/nodes.js" */

/** Letters. A longer text is no status. */
const LABEL = 24;
/** Matches the parts that every page of a site shares. */
const SHARED = "nav, header, footer, aside, [role=navigation], [role=banner], [role=contentinfo]";

/** The text, and the boxes that hold nothing else. @param {LiveNode} node @returns {LiveNode[]} */
const wrappersOf = (node) => [node, ...(node.parent?.children.length === 1 ? wrappersOf(node.parent) : [])];

/** Whether a class or data attribute has the words, as `.failed`. @param {Element} element @param {string} words */
function isNamedAfter({ attributes }, words) {
  const marks = [...attributes].filter(({ name }) => /^(class|data-(?!trueup))/.test(name));
  const [word] = words.toLowerCase().match(/\p{L}{3,}/u) ?? [];
  return (
    !!word &&
    marks.some(({ value }) =>
      value
        .toLowerCase()
        .split(/\P{L}+/u)
        .includes(word),
    )
  );
}

/** Whether its counterpart in a similar row has other classes. @param {Element} element @param {Element} row */
function differsBetweenRows(element, row) {
  const place = [row, ...row.querySelectorAll("*")].indexOf(element);
  return likesOf(row).some((like) => {
    const other = [like, ...like.querySelectorAll("*")][place];
    return other?.localName === element.localName && other.getAttribute("class") !== element.getAttribute("class");
  });
}

/**
 * Marks a text with other words than the design's, and its boxes, if their colours may follow those words.
 * @param {LiveNode} node @param {string} words The app's own.
 * @param {Set<string | undefined>} [designed] The keys of the design's texts.
 */
export function markVariant(node, words, designed) {
  const [wrappers, [row]] = [wrappersOf(node), rowsOf(node)];
  const isBadge = (/** @type {LiveNode} */ { kind, paints, element }) =>
    kind === "box" && paints && !element.matches("a, button, td, th, li");
  const isStatus = (/** @type {LiveNode} */ own) =>
    isNamedAfter(own.element, words) || (!!row && (isBadge(own) || differsBetweenRows(own.element, row)));
  if (designed?.has(keyOf(words)) || (words.length < LABEL && wrappers.some(isStatus)))
    for (const wrapper of wrappers) wrapper.isVariant = true;
}

/** The axis along which a bar shows a quantity, if it does. Its own `style` then holds the share. @param {LiveNode} node */
export function axisOfMeter({ kind, element }) {
  if (kind !== "box" || !(element instanceof HTMLElement)) return undefined;
  const isBar = !element.textContent?.trim() || element.matches("[role=progressbar], [role=progressbar] > *");
  const shares = { x: element.style.width, y: element.style.height };
  const slides = /^(translateX\(.*%\)|scaleX)/.test(element.style.transform);
  const [axis] = Object.entries(shares).find(([, share]) => share.endsWith("%") && share !== "100%") ?? [slides && "x"];
  return (isBar && !element.querySelector("img, svg") && axis) || undefined;
}

/** Whether the page shares only its header, footer and navigation with the design. @param {LiveNode[]} nodes */
export function sharesOnlyItsFrame(nodes) {
  const own = nodes.filter(({ kind, optional, element }) => kind === "text" && !optional && !element.closest(SHARED));
  return own.length > 1 && own.every(({ partner, ownWords }) => !partner || partner.isContent || ownWords);
}
