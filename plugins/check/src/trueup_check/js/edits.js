// Lists the style edits between two versions of a page, as the browser received them. Most can be undone.

import { pairedRules } from "./pairing.js";

/**
 * @import { Rule } from "./rules.js"
 * @import { Side } from "./side.js"
 *
 * @typedef {object} ServedEdit
 * @property {"style" | "attribute" | "content"} kind
 * @property {string} subject A selector, or what an element is called.
 * @property {string} context The at-rules around it, or more words of its element.
 * @property {string} property
 * @property {string | null} was
 * @property {string | null} now
 *
 * @typedef {object} Handle
 * @property {Element[]} reach The elements that it could apply to, in either version.
 * @property {() => Element[]} subjects The elements that it applies to now.
 * @property {(() => () => void) | null} takeBack Undoes the edit, and returns a function that redoes it.
 *
 * @typedef {ServedEdit & Handle} PageEdit
 */

const DECLARATION = /([\w-]+): ((?:"(?:\\.|[^"\\])*"|\([^()"]*\)|[^;"])*);/g;

/** @param {string} text @returns {Map<string, string>} */
const declarationsIn = (text) => new Map([...text.matchAll(DECLARATION)].map(([, name, value]) => [name, value]));

/** @type {WeakMap<CSSRule, number>} For each placeholder, the number of its rule in the earlier version. */
const places = new WeakMap();

/**
 * An empty rule in the later version, at the place in the cascade that a removed one had.
 * @param {Rule} rule
 * @param {number} place
 * @param {Rule | undefined} near The last rule before it that still exists.
 * @param {Side} after
 */
function placeholder({ selector, around }, place, near, after) {
  /** @type {CSSRule[]} */
  const chain = [];
  for (let node = near?.node ?? null; node; node = node.parentRule) chain.unshift(node);
  let depth = 0;
  while (chain[depth]?.constructor.name === "CSSLayerBlockRule" && around[depth] === near?.around[depth]) depth++;
  const sheet = chain[0]?.parentStyleSheet ?? after.rules[0]?.node.parentStyleSheet;
  const layer = /** @type {CSSGroupingRule | undefined} */ (chain[depth - 1]);
  const home = layer ?? sheet ?? after.window.document.styleSheets[0];
  let at = [...home.cssRules].indexOf(chain[depth]) + 1;
  while ((places.get(home.cssRules[at]) ?? place) < place) at++;
  const heads = around.slice(depth);
  home.insertRule(
    [...heads, selector].reduceRight((inner, head) => `${head}{${inner}}`, ""),
    at,
  );
  places.set(home.cssRules[at], place);
  const node = heads.reduce((group) => /** @type {CSSGroupingRule} */ (group).cssRules[0], home.cssRules[at]);
  return /** @type {CSSStyleRule} */ (node).style;
}

/** @param {() => CSSStyleDeclaration} styleOf @param {string} name @param {string | null} was */
const restoring = (styleOf, name, was) => () => {
  const style = styleOf();
  const text = style.cssText;
  const declarations = declarationsIn(text);
  if (was === null) declarations.delete(name);
  else declarations.set(name, was);
  style.cssText = [...declarations].map((pair) => `${pair.join(": ")};`).join("");
  return () => {
    style.cssText = text;
  };
};

/** The rules that use a variable, also through others. @param {string} name @param {Side} side @returns {Rule[]} */
function usersOf(name, side, seen = new Set([name])) {
  const use = new RegExp(`var\\(\\s*${name}(?![\\w-])`);
  const rules = side.rules.filter(({ style, text }) => style && text.includes(name) && use.test(text));
  return rules.flatMap((rule) =>
    [...declarationsIn(rule.text)].flatMap(([property, value]) => {
      if (!use.test(value) || seen.has(property)) return [];
      return property.startsWith("--") ? usersOf(property, side, seen.add(property)) : rule;
    }),
  );
}

/** Where a variable is used. @param {string} name @param {Side[]} sides @param {Omit<Handle, "takeBack">} defined */
function throughVariable(name, sides, defined) {
  // What only the earlier markup sets has gone with its class.
  if (defined.reach.length && defined.reach.every(({ ownerDocument }) => ownerDocument === sides[0].window.document))
    return defined;
  const users = sides.map((side) => (defined.reach.length ? [...new Set(usersOf(name, side))] : []));
  const inline = sides.flatMap((side) =>
    side.selected(["style", "fill", "stroke"].map((own) => `[${own}*="var(${name}"]`).join()),
  );
  const all = (/** @type {(side: Side, rule: Rule) => Element[]} */ find) => [
    ...inline,
    ...sides.flatMap((side, n) => users[n].flatMap((rule) => find(side, rule))),
  ];
  const matching = () => all((side, rule) => (side.isActive(rule) ? side.matching(rule.selector) : []));
  return {
    reach: all((side, rule) => side.reach(rule.selector)),
    subjects: () => (defined.subjects().length ? matching() : []),
  };
}

/** @param {Rule | undefined} was @param {Rule | undefined} now @param {Side[]} sides @param {() => CSSStyleDeclaration} styleOf @returns {PageEdit[]} */
function ruleEdits(was, now, sides, styleOf) {
  const rule = /** @type {Rule} */ (now ?? was);
  const shared = { kind: /** @type {const} */ ("style"), subject: rule.selector, context: rule.around.join(" ") };
  if (!rule.style) {
    const name = rule.text.match(/font-family: "?([^";]+)/)?.[1] ?? rule.selector.split(" ").at(-1) ?? "";
    const reach = sides.flatMap((side) =>
      side.rules
        .filter(({ style, text }) => style && text.includes(name))
        .flatMap(({ selector }) => side.reach(selector)),
    );
    const texts = { was: was?.text ?? null, now: now?.text ?? null };
    return [
      { ...shared, ...texts, property: rule.selector.split(" ")[0], reach, subjects: () => reach, takeBack: null },
    ];
  }
  const reach = sides.flatMap((side) => side.reach(rule.selector));
  const subjects = () => (sides[1].isActive(rule) ? sides.flatMap((side) => side.matching(rule.selector)) : []);
  const [old, later] = [was, now].map((own) => declarationsIn(own?.text ?? ""));
  const names = [...new Set([...later.keys(), ...old.keys()])].filter((name) => old.get(name) !== later.get(name));
  return names.map((property) => {
    const values = { was: old.get(property) ?? null, now: later.get(property) ?? null };
    const where = property.startsWith("--")
      ? throughVariable(property, sides, { reach, subjects })
      : { reach, subjects };
    return { ...shared, ...values, ...where, property, takeBack: restoring(styleOf, property, values.was) };
  });
}

/** Whether an edit is only of a file that one frozen page did not load, because of other edits. @param {PageEdit} edit */
function isOfUnloadedFile({ was, now }) {
  const [old, later] = [was, now].map((value) => value?.replace(/url\("[^"]*"\)/g, ""));
  return old === later && `${was}${now}`.includes('url("data:,")');
}

/** `isReordered`: rules that both have stand in another order, which may change which of them wins. @param {Side[]} sides */
export function styleEdits(sides) {
  const [before, after] = sides;
  const twins = pairedRules(before.rules, after.rules);
  const edits = after.rules
    .filter((rule) => twins.get(rule)?.text !== rule.text)
    .flatMap((rule) => ruleEdits(twins.get(rule), rule, sides, () => /** @type {CSSStyleDeclaration} */ (rule.style)));
  /** @type {Rule | undefined} */
  let last;
  for (const [place, rule] of before.rules.entries()) {
    const near = last;
    /** @type {CSSStyleDeclaration | undefined} */
    let style;
    if (twins.has(rule)) last = twins.get(rule);
    else edits.push(...ruleEdits(rule, undefined, sides, () => (style ??= placeholder(rule, place, near, after))));
  }
  // Tailwind drops what the markup no longer uses. To take an edit of the markup back, that has to be there.
  const isOrphan = (/** @type {PageEdit} */ { now, reach }) =>
    now === null && reach.length > 0 && reach.every(({ ownerDocument }) => ownerDocument === before.window.document);
  for (const orphan of edits.filter(isOrphan)) orphan.takeBack?.();
  // A new variable does nothing but through the edits that use it.
  const isImplied = (/** @type {PageEdit} */ { was, property, reach }) =>
    was === null &&
    property.startsWith("--") &&
    reach.every(({ ownerDocument }) => ownerDocument === after.window.document);
  const [was, now] = sides.map(({ rules }) => rules.filter((rule) => twins.has(rule)));
  return {
    edits: edits.filter((edit) => !isOrphan(edit) && !isImplied(edit) && !isOfUnloadedFile(edit)),
    isReordered: was.some((rule, n) => twins.get(rule) !== now[n]),
  };
}
