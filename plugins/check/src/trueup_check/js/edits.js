// The edits between two versions of a page, as the browser received them. Most can be taken back in the later version.

import { ownText, pairedRules } from "./pairing.js";
import { setting } from "./states.js";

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
 * @property {() => Element[]} subjects Those that it applies to now.
 * @property {(() => () => void) | null} takeBack Returns the step that makes it again.
 *
 * @typedef {ServedEdit & Handle} Edit
 */

const DECLARATION = /([\w-]+): ((?:"(?:\\.|[^"\\])*"|\([^()"]*\)|[^;"])*);/g;

/** @param {string} text @returns {Map<string, string>} */
const declarationsIn = (text) => new Map([...text.matchAll(DECLARATION)].map(([, name, value]) => [name, value]));

/** Bundlers name classes after their content. Giving the earlier version the later names leaves only the true edits. @param {Side} before @param {Map<Element, Element>} twins @param {Set<string>} authored The words of the diff. */
export function adoptGeneratedNames(before, twins, authored) {
  const names = new Map();
  for (const element of before.elements) {
    const [own, theirs] = [element, twins.get(element) ?? element].map(({ classList }) => [...classList]);
    const [gone, come] = [own.filter((name) => !theirs.includes(name)), theirs.filter((name) => !own.includes(name))];
    if (gone.length === come.length) for (const [n, name] of gone.entries()) names.set(name, come[n]);
  }
  const inUse = new Set(
    [...twins.keys()]
      .filter((element) => element.ownerDocument !== before.window.document)
      .flatMap(({ classList }) => [...classList]),
  );
  for (const [was, now] of names)
    if (authored.has(now) || inUse.has(was) || !/^[\w-]+$/.test(was + now)) names.delete(was);
  if (!names.size) return;
  for (const { classList } of before.elements)
    for (const name of [...classList]) classList.replace(name, names.get(name) ?? name);
  for (const { node } of before.rules) {
    const rule = /** @type {CSSStyleRule} */ (node);
    const renamed = rule.selectorText?.replace(/(?<=\.)[\w-]+/g, (name) => names.get(name) ?? name);
    if (renamed !== rule.selectorText) rule.selectorText = renamed;
  }
  before.rules = before.allRules().slice(1); // less the focus ring
}

/** An empty rule in the later version, where a removed one would have been. @param {Rule} rule @param {Rule | undefined} near @param {Side} after */
function placeholder({ selector, around }, near, after) {
  let top = near?.node;
  while (top?.parentRule) top = top.parentRule;
  const sheet = top?.parentStyleSheet ?? after.rules[0]?.node.parentStyleSheet ?? after.window.document.styleSheets[0];
  const text = [...around, selector].reduceRight((inner, head) => `${head}{${inner}}`, "");
  const at = sheet.insertRule(text, top ? [...sheet.cssRules].indexOf(top) + 1 : 0);
  const node = around.reduce((group) => /** @type {CSSGroupingRule} */ (group).cssRules[0], sheet.cssRules[at]);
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

/** A variable applies where it is used. @param {string} name @param {Side[]} sides @param {Omit<Handle, "takeBack">} defined */
function throughVariable(name, sides, defined) {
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

/** @param {Rule | undefined} was @param {Rule | undefined} now @param {Side[]} sides @param {() => CSSStyleDeclaration} styleOf @returns {Edit[]} */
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

/** `isReordered`: rules that both have stand in another order, which may change which of them wins. @param {Side[]} sides */
export function styleEdits(sides) {
  const [before, after] = sides;
  const twins = pairedRules(before.rules, after.rules);
  const edits = after.rules
    .filter((rule) => twins.get(rule)?.text !== rule.text)
    .flatMap((rule) => ruleEdits(twins.get(rule), rule, sides, () => /** @type {CSSStyleDeclaration} */ (rule.style)));
  /** @type {Rule | undefined} */
  let last;
  for (const rule of before.rules) {
    const near = last;
    /** @type {CSSStyleDeclaration | undefined} */
    let style;
    if (twins.has(rule)) last = twins.get(rule);
    else edits.push(...ruleEdits(rule, undefined, sides, () => (style ??= placeholder(rule, near, after))));
  }
  const [was, now] = sides.map(({ rules }) => rules.filter((rule) => twins.has(rule)));
  return { edits, isReordered: was.some((rule, n) => twins.get(rule) !== now[n]) };
}

/** @param {Element} element */
const contextOf = (element) =>
  [element.localName, element.id, element.getAttribute("class"), element.textContent?.trim().slice(0, 80)].join(" ");

/** @param {Element} was @param {Element} now @returns {Generator<[string, string | null, string | null]>} */
function* attributeChanges(was, now) {
  for (const name of new Set([...now.getAttributeNames(), ...was.getAttributeNames()])) {
    const [old, later] = [was, now].map((element) => element.getAttribute(name));
    if (old === later || (name === "srcset" && old?.split(" ")[0] === later?.split(" ")[0])) continue;
    const only = (/** @type {Element} */ one, /** @type {Element} */ other) =>
      [...one.classList].filter((own) => !other.classList.contains(own)).join(" ") || null;
    if (name !== "class") yield [name, old, later];
    else if (only(was, now) || only(now, was)) yield [name, only(was, now), only(now, was)];
  }
}

/** Elements with the same change of an attribute share one edit. @param {Side} after @param {Map<Element, Element>} twins @returns {Edit[]} */
export function attributeEdits(after, twins) {
  const changes = after.elements.flatMap((element) => {
    const twin = twins.get(element);
    return twin ? [...attributeChanges(twin, element)].map((change) => ({ element, twin, change })) : [];
  });
  const alike = Map.groupBy(changes, ({ element, change }) =>
    [element.localName, element.className, ...change].join("\n"),
  );
  return [...alike.values()].map((group) => {
    const [{ element, change }] = group;
    const [property, was, now] = change;
    const reach = group.flatMap((own) => [own.element, own.twin]);
    const takeBack = () => {
      const steps = group.map((own) => setting(own.element, property, own.twin.getAttribute(property)));
      return () => steps.map((step) => step());
    };
    const [subject, context] = [after.labelOf(element), contextOf(element)];
    return { kind: "attribute", subject, context, property, was, now, reach, subjects: () => reach, takeBack };
  });
}

/** Elements that came or went, and words that changed. @param {Side[]} sides @param {Map<Element, Element>} twins @returns {Edit[]} */
export function contentEdits(sides, twins) {
  /** @type {(side: Side, reach: Element[], property: string, was: string | null, now: string | null) => Edit} */
  const edit = (side, reach, property, was, now) => {
    const [subject, context] = [side.labelOf(reach[0]), contextOf(reach[0])];
    return { kind: "content", subject, context, property, was, now, reach, subjects: () => reach, takeBack: null };
  };
  return sides.flatMap((side, isLater) =>
    side.elements.flatMap((element) => {
      const [twin, parent] = [twins.get(element), side.parentOf(element)];
      if (!twin) {
        const [was, now] = isLater ? [null, contextOf(element)] : [contextOf(element), null];
        return parent && twins.has(parent) ? edit(side, [element], "element", was, now) : [];
      }
      if (!isLater) return [];
      if (twin.localName !== element.localName)
        return edit(side, [element, twin], "tag", twin.localName, element.localName);
      return ownText(twin) === ownText(element)
        ? []
        : edit(side, [element, twin], "text", ownText(twin), ownText(element));
    }),
  );
}
