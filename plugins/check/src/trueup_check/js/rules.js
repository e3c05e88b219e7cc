// Lists the style rules of a page, through queries, layers and nesting.

import { roots } from "trueup_web/_util/dom.js";

/**
 * @typedef {object} Rule
 * @property {CSSRule} node
 * @property {CSSStyleDeclaration | null} style Null for an at-rule with a body of its own, such as `@keyframes`.
 * @property {string} selector With nesting resolved. For such an at-rule, its prelude.
 * @property {string[]} around The preludes of the at-rules that it is in, outermost first.
 * @property {string} text Its declarations.
 * @property {string} key What pairs it with a rule of the other version.
 */

/** @param {CSSRule} node */
const headOf = (node) =>
  node instanceof CSSMediaRule ? `@media ${node.conditionText}` : node.cssText.split("{", 1)[0].trim();

/** @param {Iterable<CSSRule>} nodes @param {string} outer @param {string[]} around @returns {Generator<Rule>} */
function* flatten(nodes, outer, around) {
  /** @type {(node: CSSRule, selector: string, style: CSSStyleDeclaration | null) => Rule} */
  const rule = (node, selector, style) => {
    const key = [...around, selector].join("\n");
    return { node, style, selector, around, key, text: (style ?? node).cssText };
  };
  for (const node of nodes) {
    if (node instanceof CSSStyleRule) {
      const selector = outer ? node.selectorText.replace(/(?<!\\)&/g, () => `:is(${outer})`) : node.selectorText;
      yield rule(node, selector, node.style);
      yield* flatten(node.cssRules, selector, around);
    } else if (node.constructor.name === "CSSNestedDeclarations") {
      yield rule(node, outer, /** @type {CSSStyleRule} */ (node).style);
    } else if (node instanceof CSSGroupingRule && !(node instanceof CSSPageRule)) {
      yield* flatten(node.cssRules, outer, [...around, headOf(node)]);
    } else if (node instanceof CSSImportRule) yield* rulesOf(node.styleSheet);
    else yield rule(node, headOf(node), null);
  }
}

/** @param {CSSStyleSheet | null} sheet @returns {Rule[]} */
function rulesOf(sheet) {
  if (!sheet || (sheet.href && new URL(sheet.href).origin !== location.origin)) return [];
  return [...flatten(sheet.cssRules, "", sheet.media.mediaText ? [`@media ${sheet.media.mediaText}`] : [])];
}

export const allRules = () => roots().flatMap((root) => [...root.styleSheets].flatMap(rulesOf));

/** Whether its media queries hold. @param {Rule} rule */
export const isActive = ({ around }) =>
  around.every((head) => !head.startsWith("@media ") || matchMedia(head.slice("@media ".length)).matches);

/** The narrowest width of each range that those media queries mark out. @param {string[]} queries */
export function breakpointsIn(queries) {
  const bounds = queries.join().matchAll(/(min-width:|max-width:|width [<>]=?) ?([\d.]+)(px|r?em)/g);
  const starts = [...bounds].map(([, kind, number, unit]) => {
    const width = Number(number) * (unit === "px" ? 1 : 16);
    return /max|<=|>$/.test(kind) ? Math.floor(width) + 1 : Math.ceil(width);
  });
  return [...new Set(starts)];
}
