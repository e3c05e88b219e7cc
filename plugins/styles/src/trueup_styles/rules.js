// Lists the style rules of a page, through imports, queries and nesting.

/** @import { Rule } from "./sheets.js" */

export const MARK = "--trueup-block";

/** @param {CSSStyleSheet} sheet */
export function readable(sheet) {
  try {
    return [...sheet.cssRules];
  } catch {
    return []; // from another origin
  }
}

/** @returns {CSSStyleSheet[]} */
export function allSheets() {
  /** @type {(sheet: CSSStyleSheet) => CSSStyleSheet[]} */
  const withImports = (sheet) => [
    ...readable(sheet).flatMap((rule) =>
      rule instanceof CSSImportRule && rule.styleSheet ? withImports(rule.styleSheet) : [],
    ),
    sheet,
  ];
  return [...document.styleSheets].filter((sheet) => !sheet.disabled).flatMap(withImports);
}

/**
 * @param {CSSRule[]} nodes
 * @param {{selector: string, path: string[], active: boolean}} around
 * @returns {Rule[]}
 */
function flatten(nodes, around) {
  return nodes.flatMap((node) => {
    if (node instanceof CSSStyleRule) {
      const own = node.selectorText;
      const selector = around.selector ? own.replaceAll("&", () => `:is(${around.selector})`) : own;
      const rule = { selector, path: [...around.path, own], active: around.active, style: node.style, node };
      return node.cssRules.length ? [rule, ...flatten([...node.cssRules], rule)] : rule;
    }
    if (isBare(node)) return [{ ...around, style: /** @type {CSSStyleRule} */ (node).style, node }];
    if (!(node instanceof CSSGroupingRule) || node instanceof CSSPageRule) return [];
    // The parser makes no rule for an empty run of declarations, yet the source has a place for them.
    if (around.selector && !isBare(node.cssRules[0])) openBare(node);
    const active = around.active && (!(node instanceof CSSMediaRule) || matchMedia(node.conditionText).matches);
    const kind = node.constructor.name.replace(/^CSS|Rule$/g, "").toLowerCase();
    const path = node instanceof CSSConditionRule ? [...around.path, `@${kind} ${node.conditionText}`] : around.path;
    return flatten([...node.cssRules], { selector: around.selector, path, active });
  });
}

/** @param {CSSRule | undefined} node */
const isBare = (node) => node?.constructor.name === "CSSNestedDeclarations";

/** @param {CSSGroupingRule} group */
function openBare(group) {
  try {
    group.insertRule(`${MARK}:0`, 0);
    /** @type {CSSStyleRule} */ (group.cssRules[0]).style.removeProperty(MARK);
  } catch {
    // A browser from before nested declarations: that block stays untraced.
  }
}

/** @param {CSSStyleSheet} sheet */
export const rulesOf = (sheet) =>
  flatten(readable(sheet), { selector: "", path: [], active: matchMedia(sheet.media.mediaText || "all").matches });
