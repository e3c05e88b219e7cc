// Says which element, and which rule, of one version is which of the other.

/** @import { Rule } from "./rules.js" */

/**
 * Pairs items by each key in turn: those that are left and share the key, in order. An empty key pairs nothing.
 * @template T
 * @param {Iterable<T>} before
 * @param {Iterable<T>} after
 * @param {((item: T) => string)[]} keys
 * @param {Map<T, T>} twins Gains each pair, both ways.
 */
function pair(before, after, keys, twins) {
  const left = (/** @type {Iterable<T>} */ all) => [...all].filter((item) => !twins.has(item));
  for (const key of keys) {
    const free = Map.groupBy(left(before).reverse(), key);
    free.delete("");
    for (const item of free.size ? left(after) : []) {
      const twin = free.get(key(item))?.pop();
      if (twin) twins.set(item, twin).set(twin, item);
    }
  }
  return twins;
}

/** @param {Element} element */
export const ownText = (element) =>
  [...element.childNodes]
    .map((node) => (node.nodeType === Node.TEXT_NODE ? node.nodeValue : " "))
    .join("")
    .trim()
    .replace(/\s+/g, " ");

/** @typedef {(element: Element) => string} Key */
/** @type {Key} */
const tag = ({ localName }) => localName;
/** @type {Key} */
const words = ({ textContent }) => textContent?.replace(/\s+/g, "").slice(0, 200) ?? "";
/** @type {Key} */
const byClass = (element) => `${tag(element)} ${element.getAttribute("class") ?? ""}`;
/** @type {Key} */
const byWords = (element) => words(element) && `${tag(element)} ${words(element)}`;
/** @type {Key} */
const byAll = (element) => `${byClass(element)} ${words(element)} ${element.getAttribute("src") ?? ""}`;

/** Pairs the unique elements first, and then the rest by their parents. @param {Element[]} before @param {Element[]} after */
export function pairedElements(before, after) {
  /** @type {Map<Element, Element>} */
  const twins = new Map();
  const isAlike = (/** @type {Element} */ element, /** @type {number} */ n) =>
    tag(element) === tag(after[n]) && ownText(element) === ownText(after[n]);
  if (before.length === after.length && before.every(isAlike)) return pair(before, after, [() => "all"], twins);
  const downwards = (/** @type {Key[]} */ ...keys) => {
    for (const element of after) {
      const twin = twins.get(element);
      if (twin && element.childElementCount) pair(twin.children, element.children, keys, twins);
    }
  };
  pair(before, after, [(element) => (element.matches("html, body") ? tag(element) : element.id)], twins);
  const [ones, others] = [before, after].map((all) =>
    [...Map.groupBy(all, byAll).values()].flatMap((same) => (same.length > 1 ? [] : same)),
  );
  pair(ones, others, [byAll], twins);
  downwards(byAll, byClass, byWords);
  pair(before, after, [(element) => words(element) && byAll(element)], twins);
  downwards(byAll, byClass, byWords, tag);
  pair(before, after, [byAll, (element) => (element.classList.length ? byClass(element) : ""), ownText], twins);
  downwards(byAll, byClass, byWords, tag);
  return twins;
}

/** @param {Rule[]} before @param {Rule[]} after @returns {Map<Rule, Rule>} */
export const pairedRules = (before, after) =>
  pair(before, after, [({ key, text }) => key + text, ({ key }) => key], new Map());
