// The page's style rules: which block of source each one is, what it matches, and which one decides a property.

import { align } from "./align.js";
import { insertedAfter, Sites } from "./sites.js";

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
 * @typedef {{text: string, ids: (string | null)[], isModule: boolean}} Source
 * @typedef {{own: Source[], imported: Source[], isSure: boolean}} Choice
 * @typedef {{element: Element, pseudo: string, property: string}} Question
 */

const MARK = "--trueup-block";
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

/** @param {string} name */
const physical = (name) => name.replace(/(block|inline)-(start|end|size)/, (side) => PHYSICAL[side] ?? side);

/** @param {CSSStyleSheet} sheet */
function readable(sheet) {
  try {
    return [...sheet.cssRules];
  } catch {
    return []; // from another origin
  }
}

/** @returns {CSSStyleSheet[]} */
function allSheets() {
  /** @type {(sheet: CSSStyleSheet) => CSSStyleSheet[]} */
  const withImports = (sheet) => [
    ...readable(sheet).flatMap((rule) =>
      rule instanceof CSSImportRule && rule.styleSheet ? withImports(rule.styleSheet) : [],
    ),
    sheet,
  ];
  return [...document.styleSheets].filter((sheet) => !sheet.disabled).flatMap(withImports);
}

/** Where each sheet came from: a URL, or the path that Vite names, or else its text. @param {string} chunks Matches the URLs whose text names their sources. */
export const origins = (chunks) =>
  Promise.all(
    allSheets().map(async ({ href, ownerNode }) => {
      const path = (ownerNode instanceof Element && ownerNode.getAttribute("data-vite-dev-id")) || "";
      const isChunk = href?.startsWith(`${location.origin}/`) && href.match(chunks);
      const fetched =
        href && isChunk
          ? await fetch(href).then(
              (answer) => answer.text(),
              () => "",
            )
          : "";
      return { url: href ?? "", path, text: path || href ? fetched : (ownerNode?.textContent ?? "") };
    }),
  );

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
const rulesOf = (sheet) =>
  flatten(readable(sheet), { selector: "", path: [], active: matchMedia(sheet.media.mediaText || "all").matches });

/** @param {Source} source */
function parse({ text, ids, isModule }) {
  const sheet = new CSSStyleSheet();
  sheet.replaceSync(text);
  return rulesOf(sheet).map((rule) => {
    const [number, isTheme] = [MARK, "--trueup-theme"].map((name) => rule.style.removeProperty(name));
    rule.style.removeProperty("--trueup-from");
    return Object.assign(rule, { block: (number && ids[Number(number)]) || undefined, isModule, isTheme: !!isTheme });
  });
}

/** @param {Rule[]} rules */
const tracedIn = (rules) => rules.filter(({ block }) => block).length;

/** Leaves a rule only what its block gave it. The rest goes to a rule of its own. @param {Rule} rule @param {Rule[]} kin Those with its selector. @returns {Rule} */
function isolated(rule, kin) {
  const { node, style, owned = [] } = rule;
  // Bundlers repeat a declaration for newer browsers.
  const repeats = kin.filter(({ block, path }) => !block && path.some((step) => step.startsWith("@supports")));
  for (const each of repeats) for (const name of owned) each.style.removeProperty(name);
  const isShared = node instanceof CSSStyleRule && !(node.parentRule instanceof CSSStyleRule) && !node.cssRules.length;
  const hasMore = [...style].some((name) => !owned.includes(name) && !name.startsWith("-webkit-"));
  if (!isShared || (!hasMore && node.selectorText === rule.selector)) return rule;
  const parent = /** @type {CSSGroupingRule} */ (node.parentRule ?? node.parentStyleSheet);
  const at = parent.insertRule(`${rule.selector}{${style.cssText}}`, [...parent.cssRules].indexOf(node) + 1);
  const copy = /** @type {CSSStyleRule} */ (parent.cssRules[at]);
  return { ...rule, node: copy, style: copy.style };
}

/** Takes out of a rule what has been copied to its owners' rules, for the selectors that they have. @param {CSSStyleRule} node @param {Rule[]} owners */
function release(node, owners) {
  const taken = owners.map(({ selector }) => selector).join();
  const isAll = taken.replace(/\s/g, "").length >= node.selectorText.replace(/\s/g, "").length;
  if (!isAll)
    insertedAfter({ ...owners[0], node }, `:is(${node.selectorText}):where(:not(${taken}))`).style.cssText =
      node.style.cssText;
  for (const name of owners.flatMap(({ owned }) => owned ?? [])) node.style.removeProperty(name);
}

export class Sheets {
  /** @param {Choice[][]} sources For each of `origins()`. */
  constructor(sources) {
    /** @type {Rule[]} */
    this.rules = allSheets().flatMap((sheet, number) => {
      const live = rulesOf(sheet);
      const imports = readable(sheet).some((rule) => rule instanceof CSSImportRule && !/^(\w+:|\/\/)/.test(rule.href));
      const tries = (sources[number] ?? []).map(({ own, imported, isSure }) =>
        align(live, [...(imports ? [] : imported), ...own].flatMap(parse), isSure),
      );
      return tries.sort((a, b) => tracedIn(b) - tracedIn(a))[0] ?? live;
    });
    /** @type {Map<string, Element[]>} */
    this.matched = new Map();
    this.sites = new Sites(this.rules);
  }

  /**
   * Gives each block a live rule that holds it and nothing else, so that edits can be tried there.
   * @param {Record<string, string>} texts The declarations of the blocks that are not plain CSS.
   * @param {Record<string, string>} variables Those of the blocks that stand for shared literals.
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

  /** The physical longhands that each property sets. @param {string[]} names */
  longhands(names) {
    const { style } = document.createElement("div");
    return Object.fromEntries(
      names.map((name) => {
        style.cssText = "";
        style.setProperty(name, "inherit");
        return [name, [...style].map(physical)];
      }),
    );
  }

  /**
   * The block that decides each property, or else the element's own closest rule; null if it is not traced.
   * The browser runs the cascade: every rule that sets the property sets a variable to its own number too.
   * @param {Question[]} questions
   */
  decide(questions) {
    const asked = new Set(questions.map(({ property }) => property));
    const used = this.rules.filter((rule) => this.matches(rule).length);
    const resets = new CSSStyleSheet();
    resets.replaceSync([...asked].map((name) => `@property --trueup-${name}{syntax:"*";inherits:false}`).join(""));
    document.adoptedStyleSheets.push(resets);
    used.forEach(({ style }, number) => {
      for (const name of [...style].filter((each) => asked.has(physical(each)))) {
        const passesOn = style.getPropertyValue(name) === "inherit";
        style.setProperty(`--trueup-${physical(name)}`, passesOn ? "up" : `${number}`, style.getPropertyPriority(name));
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
      if (mark && mark !== "up") return this.blockAt(at, used[Number(mark)], used);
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
    const share = used.find((each) => each.node === rule.node && this.matches(each).includes(element));
    return share?.block ?? this.sites.blockOfRule(element, rule);
  }
}
