// Says which element, and which rule, of one version is which of the other.

/** @import { Rule } from "./rules.js" */

/**
 * Each key in turn pairs those that are left and share it, in their order. An empty key pairs nothing.
 * @template T
 * @param {T[]} before
 * @param {T[]} after
 * @param {((item: T, twins: Map<T, T>) => string)[]} keys
 * @returns {Map<T, T>} Both ways.
 */
function paired(before, after, keys) {
  const twins = new Map();
  for (const key of keys) {
    const left = (/** @type {T[]} */ all) => all.filter((item) => !twins.has(item));
    const free = Map.groupBy(left(before).reverse(), (item) => key(item, twins));
    free.delete("");
    const found = left(after).map((item) => [item, free.get(key(item, twins))?.pop()]);
    for (const [item, twin] of found) if (twin) twins.set(item, twin).set(twin, item);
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

/** @param {Element[]} before @param {Element[]} after @returns {Map<Element, Element>} */
export function pairedElements(before, after) {
  const words = (/** @type {Element | null} */ element) => element?.textContent?.replace(/\s+/g, "").slice(0, 80) ?? "";
  const classes = (/** @type {Element} */ element) => element.getAttribute("class") ?? "";
  const isAlike = (/** @type {Element} */ one, /** @type {Element} */ other) =>
    one.localName === other.localName && ownText(one) === ownText(other);
  if (before.length === after.length && before.every((element, n) => isAlike(element, after[n])))
    return paired(before, after, [() => "all"]);
  const numbers = new Map(after.map((element, n) => [element, n]));
  /** The same for the children of two twins. @param {Element} element @param {Map<Element, Element>} twins */
  const family = ({ parentElement }, twins) => {
    const twin = parentElement && twins.get(parentElement);
    return parentElement && twin ? `${numbers.get(parentElement) ?? numbers.get(twin)} ` : "";
  };
  /** @type {((element: Element, twins: Map<Element, Element>) => string)[]} */
  const inFamily = [
    (element, twins) => family(element, twins) && family(element, twins) + element.localName + classes(element),
    (element, twins) => family(element, twins) && family(element, twins) + element.localName,
  ];
  return paired(before, after, [
    (element) => (element.matches("html, body") ? element.localName : element.id),
    (element) => `${element.localName} ${classes(element)} ${words(element) || words(element.parentElement)}`,
    (element) => words(element) && `${element.localName} ${words(element)}`,
    ...inFamily,
    ...inFamily,
    (element) => classes(element) && `${element.localName} ${classes(element)}`,
    ownText,
  ]);
}

/** @param {Rule[]} before @param {Rule[]} after */
export const pairedRules = (before, after) => paired(before, after, [({ key, text }) => key + text, ({ key }) => key]);
