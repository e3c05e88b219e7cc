// Gives each place in a script that styles elements a live rule of its own, on top of those that its library made.

import { CSS_IN_JS } from "../_markup/creators.js";
import { MARK, rulesOf } from "../rules.js";

/**
 * @import { Rule } from "../sheets.js"
 *
 * @typedef {{text: string, ids: string[], texts: string[], chains: number[]}} Layer
 * @typedef {{name: string, value: string, block: string, properties: string, selectors: string}} Link
 */

const ATTRIBUTE = "data-trueup-js";

/** @param {string} text */
function sheetOf(text) {
  const sheet = new CSSStyleSheet();
  sheet.replaceSync(text);
  return sheet;
}

/** A value as the browser spells it. @param {string} value */
function canonical(value) {
  const { style } = document.createElement("div");
  const names = ["color", "width", "font-family"];
  for (const name of names) style.setProperty(name, value);
  return names.map((name) => style.getPropertyValue(name)).find(Boolean) ?? value;
}

/** Each property of each element that the rules would set, with its present value. @param {Rule[]} rules */
function valuesUnder(rules) {
  return rules.flatMap(({ selector, style, active }) => {
    const elements =
      active && !/::|:(before|after)/.test(selector) ? document.querySelectorAll(`:is(${selector})`) : [];
    return [...elements].flatMap((element) => {
      const computed = getComputedStyle(element);
      const names = [...style].filter((name) => !name.startsWith("--"));
      return names.map((name) => ({ element, computed, name, value: computed.getPropertyValue(name) }));
    });
  });
}

export class Overlay {
  /** @type {Link[]} */
  links = [];

  /**
   * Adds the rules without changing the look: a value that was overridden, by a prop say, is pinned inline.
   * @param {Layer[]} layers @param {Link[]} links @param {Element[][]} chains @param {Rule[]} existing
   */
  add(layers, links, chains, existing) {
    this.links = links;
    const sheets = layers.map(({ text }) => sheetOf(text));
    const rules = layers.flatMap(({ ids, texts, chains: own }, n) => {
      for (const element of own.flatMap((number) => chains[number]))
        element.setAttribute(ATTRIBUTE, `${element.getAttribute(ATTRIBUTE) ?? ""} ${n}`);
      return rulesOf(sheets[n]).map((rule) => {
        const number = rule.style.getPropertyValue(MARK);
        if (number) rule.style.cssText = texts[Number(number)];
        return { ...rule, block: number ? ids[Number(number)] : undefined };
      });
    });
    const before = valuesUnder(rules);
    const still = sheetOf("*, ::before, ::after { transition: none !important }");
    const root = sheetOf(`:root{${links.map(({ name, value }) => `${name}:${value};`).join("")}}`);
    document.adoptedStyleSheets.push(root, ...sheets, still);
    for (const rule of existing) this.link(rule);
    const changed = before.filter(({ computed, name, value }) => computed.getPropertyValue(name) !== value);
    for (const { element, name, value } of changed) /** @type {HTMLElement} */ (element).style.setProperty(name, value);
    document.documentElement.getBoundingClientRect();
    document.adoptedStyleSheets.pop();
    return rules.filter(({ block }) => block);
  }

  /** Makes a library's rule read the theme's variables, where it holds their values. @param {Rule} rule */
  link({ node, style, selector }) {
    const owner = node.parentStyleSheet?.ownerNode;
    if (!(owner instanceof Element && owner.matches(CSS_IN_JS))) return;
    for (const name of [...style]) {
      const fitting = this.links.filter((link) => name.match(link.properties) && selector.match(link.selectors));
      const own = fitting.length && canonical(style.getPropertyValue(name));
      const found = fitting.find(({ value }) => canonical(value) === own);
      if (found) style.setProperty(name, `var(${found.name})`, style.getPropertyPriority(name));
    }
  }

  /** The value of the theme that a library's rule reads for a property. @param {Rule} rule @param {string} property */
  blockOfValue({ style }, property) {
    const read = (/** @type {string} */ name) => style.getPropertyValue(name).match(/^var\((--[\w-]+)\)$/)?.[1] ?? "";
    const names = [read(property), read(read(property))];
    return this.links.find(({ name }) => names.includes(name))?.block;
  }
}
