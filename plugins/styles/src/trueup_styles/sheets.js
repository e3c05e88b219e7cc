// The page's style rules: what each one matches, and which one decides a property.

import { Overlay } from "./_css_in_js/overlay.js";
import { Creators } from "./_markup/creators.js";
import { insertedAfter, Sites } from "./_markup/sites.js";
import { rulesOf } from "./rules.js";

/**
 * @typedef {object} Rule
 * @property {CSSStyleDeclaration} style
 * @property {CSSRule} node
 * @property {string} selector With nesting resolved.
 * @property {string[]} path The selectors and at-rules around it, and its own selector.
 * @property {boolean} active Whether its media queries hold.
 * @property {string} [block] The id of its block of source.
 * @property {string[]} [owned] The properties that the block gave it, if a bundler may have given it others.
 *
 * @typedef {{element: Element, pseudo: string, property: string}} Question
 */

const PSEUDO_ELEMENT = /(?<!\\)(::[\w-]+(\([^)]*\))?|:(before|after|first-line|first-letter)\b)/g;
const INHERITED = /^(--|color$|font-|letter-spacing|line-height|text-(align|transform|shadow|decoration))/;
/** @type {Record<string, string>} */
const PHYSICAL = {
  "block-start": "top",
  "block-end": "bottom",
  "inline-start": "left",
  "inline-end": "right",
  "inline-size": "width",
  "block-size": "height",
};
/** @type {Record<string, string>} Where text runs from right to left. */
const MIRRORED = { "inline-start": "right", "inline-end": "left" };

/** @param {{element: Element}} question */
const isRtl = ({ element }) => getComputedStyle(element).direction === "rtl";

/** @param {string} name @param {boolean} isRtl */
const physical = (name, isRtl) =>
  name.replace(/(block|inline)-(start|end|size)/, (side) => (isRtl && MIRRORED[side]) || PHYSICAL[side] || side);

/** Leaves a rule only what its block gave it. The rest goes to a rule of its own. @param {Rule} rule @param {Rule[]} kin Those with its selector. @returns {Rule} */
function isolated(rule, kin) {
  const { node, style, owned = [] } = rule;
  // Bundlers repeat a declaration for newer browsers.
  const repeats = kin.filter(({ block, path }) => !block && path.some((step) => step.startsWith("@supports")));
  for (const repeat of repeats) for (const name of owned) repeat.style.removeProperty(name);
  const isShared = node instanceof CSSStyleRule && !(node.parentRule instanceof CSSStyleRule) && !node.cssRules.length;
  const hasMore = [...style].some((name) => !owned.includes(name) && !name.startsWith("-webkit-"));
  if (!isShared || (!hasMore && node.selectorText === rule.selector)) return rule;
  const parent = /** @type {CSSGroupingRule} */ (node.parentRule ?? node.parentStyleSheet);
  const at = parent.insertRule(`${rule.selector}{${style.cssText}}`, [...parent.cssRules].indexOf(node) + 1);
  const copy = /** @type {CSSStyleRule} */ (parent.cssRules[at]);
  return { ...rule, node: copy, style: copy.style };
}

/** Removes from a merged rule what was copied to its owners' own rules, for their selectors. @param {CSSStyleRule} node @param {Rule[]} owners */
function release(node, owners) {
  const taken = owners.map(({ selector }) => selector).join();
  const isAll = taken.replace(/\s/g, "").length >= node.selectorText.replace(/\s/g, "").length;
  if (!isAll)
    insertedAfter({ ...owners[0], node }, `:is(${node.selectorText}):where(:not(${taken}))`).style.cssText =
      node.style.cssText;
  for (const name of owners.flatMap(({ owned }) => owned ?? [])) node.style.removeProperty(name);
}

/** False only if it surely matches nothing, as most of a framework's do. @param {string} selector @param {Set<string>} classes In lower case. */
function mayMatch(selector, classes) {
  if (/[([\\]/.test(selector)) return true;
  const needs = (/** @type {string} */ part) => part.match(/(?<=\.)[^\s.#:>+~]+/g) ?? [];
  return selector
    .toLowerCase()
    .split(",")
    .some((part) => needs(part).every((name) => classes.has(name)));
}

export class Sheets {
  /** @param {Rule[]} rules */
  constructor(rules) {
    this.rules = rules;
    /** @type {Map<string, Element[]>} */
    this.matched = new Map();
    this.creators = new Creators();
    this.sites = new Sites(this.rules, this.creators);
    this.overlay = new Overlay();
  }

  /** @param {Parameters<Overlay["add"]>[0]} layers @param {Parameters<Overlay["add"]>[1]} links */
  addLayers(layers, links) {
    this.rules.push(...this.overlay.add(layers, links, this.creators.elements, this.rules));
  }

  /**
   * Gives each block a live rule that holds it and nothing else, so that edits can be tried there.
   * @param {Record<string, string>} texts The declarations of the blocks that are not plain CSS.
   * @param {Record<string, string>} variables The declarations of the blocks that stand for shared literals.
   */
  open(texts, variables) {
    const bySelector = Map.groupBy(this.rules, ({ selector }) => selector);
    const was = this.rules;
    this.rules = was.map((rule) =>
      rule.block && rule.owned ? isolated(rule, bySelector.get(rule.selector) ?? []) : rule,
    );
    const moved = was.filter((rule, n) => rule.node !== this.rules[n].node);
    for (const [node, owners] of Map.groupBy(moved, ({ node }) => node))
      release(/** @type {CSSStyleRule} */ (node), owners);
    this.rules.push(...this.sites.open(texts));
    const sheet = new CSSStyleSheet();
    sheet.replaceSync(
      Object.values(variables)
        .map((text) => `:root{${text}}`)
        .join(""),
    );
    document.adoptedStyleSheets.push(sheet);
    this.rules.push(...rulesOf(sheet).map((rule, n) => ({ ...rule, block: Object.keys(variables)[n] })));
    for (const { block, style } of this.rules) if (block && block in texts) style.cssText = texts[block];
    this.matched.clear();
  }

  /** The elements that a rule styles, or whose pseudo-elements it styles. @param {Rule} rule */
  matches(rule) {
    if (!rule.active) return [];
    let found = this.matched.get(rule.selector);
    if (!found) {
      const hosts = rule.selector.replace(PSEUDO_ELEMENT, ":is(*)");
      found = [...document.querySelectorAll(`:is(${hosts})`)];
      this.matched.set(rule.selector, found);
    }
    return found;
  }

  /** The physical longhands that each property sets. @param {string[]} names @param {boolean} isRtl */
  longhands(names, isRtl) {
    const { style } = document.createElement("div");
    return Object.fromEntries(
      names.map((name) => {
        style.cssText = "";
        style.setProperty(name, "inherit");
        return [name, [...style].map((longhand) => physical(longhand, isRtl))];
      }),
    );
  }

  /**
   * For each question: the block that decides the property (or else the element's closest rule, or null if that is not
   * traced), and whether the text runs from right to left.
   * @param {Question[]} questions
   */
  decide(questions) {
    const answers = new Map();
    for (const [rtl, own] of Map.groupBy(questions, isRtl))
      for (const [n, block] of this.cascade(own, rtl).entries()) answers.set(own[n], [block, rtl]);
    return questions.map((question) => answers.get(question));
  }

  /**
   * Lets the browser run the cascade: each rule that sets a property also sets a variable to its own number.
   * @param {Question[]} questions @param {boolean} rtl
   */
  cascade(questions, rtl) {
    const asked = new Set(questions.map(({ property }) => property));
    const classes = new Set(
      [...document.querySelectorAll("[class]")].flatMap(({ classList }) => classList.value.toLowerCase().split(/\s+/)),
    );
    const used = this.rules.filter((rule) => mayMatch(rule.selector, classes) && this.matches(rule).length);
    const resets = new CSSStyleSheet();
    resets.replaceSync([...asked].map((name) => `@property --trueup-${name}{syntax:"*";inherits:false}`).join(""));
    document.adoptedStyleSheets.push(resets);
    used.forEach(({ style }, number) => {
      for (const name of [...style].filter((longhand) => asked.has(physical(longhand, rtl)))) {
        const passesOn = style.getPropertyValue(name) === "inherit";
        style.setProperty(
          `--trueup-${physical(name, rtl)}`,
          passesOn ? "up" : `${number}`,
          style.getPropertyPriority(name),
        );
      }
    });
    const blocks = questions.map((question) => this.winner(question, used) ?? null);
    for (const { style } of used) for (const name of asked) style.removeProperty(`--trueup-${name}`);
    document.adoptedStyleSheets.pop();
    return blocks;
  }

  /** @param {Question} question @param {Rule[]} used @returns {string | undefined} */
  winner({ element, pseudo, property }, used) {
    /** @type {[Element | null, string]} */
    let [at, part] = [element, pseudo];
    while (at) {
      if (!part && at instanceof HTMLElement && [...at.style].includes(property))
        return this.sites.blockOfStyle(at, property);
      const mark = getComputedStyle(at, part).getPropertyValue(`--trueup-${property}`);
      if (mark && mark !== "up") {
        const rule = used[Number(mark)];
        const block = this.blockAt(at, rule, used) ?? this.overlay.blockOfValue(rule, property);
        // What a library decides is overridden at the element's own tag.
        if (block || !element.hasAttribute("data-trueup-js")) return block;
        return used.findLast((other) => other.block && other.path.length === 1 && this.matches(other).includes(element))
          ?.block;
      }
      if (!mark && !INHERITED.test(property)) break;
      [at, part] = [part ? at : at.parentElement, ""];
    }
    const [written] = this.sites.partsOf(element);
    if (written?.classes) return written.block;
    const own = used.filter(
      (rule) => rule.block && !/^\*|::/.test(rule.selector) && this.matches(rule).includes(element),
    );
    return own.reverse().sort((a, b) => this.matches(a).length - this.matches(b).length)[0]?.block;
  }

  /** @param {Element} element @param {Rule} rule One that styles it. @param {Rule[]} used */
  blockAt(element, rule, used) {
    const share = used.find((other) => other.node === rule.node && this.matches(other).includes(element));
    return share?.block ?? this.sites.blockOfRule(element, rule);
  }
}
