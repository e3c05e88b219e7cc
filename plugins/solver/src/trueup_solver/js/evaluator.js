// One open page, on whose live rules edits are tried.

import { inOtherState, rowsOf } from "./rows.js";
import { Sections } from "./sections.js";

/**
 * @import { Comparer } from "../../../../match/src/trueup_match/js/match.js"
 * @import { Comparison } from "../../../../match/src/trueup_match/js/residuals/comparison.js"
 * @import { Rule, Sheets } from "../../../../styles/src/trueup_styles/sheets.js"
 * @import { Conditions } from "./rows.js"
 *
 * @typedef {Record<string, string>} Texts The declarations of blocks, by their ids.
 * @typedef {{id: string, near: string, after: string | null, selector: string | null, query: string, order: number}} NewRule
 *   With no `selector`, it has that of `near`.
 */

/** Tolerances. A smaller change is noise. */
const NOISE = 0.004;
/** If a smaller share of the active rules can be edited, the page is taken to be styled from elsewhere. */
const FEW_RULES = 0.15;
/** A selector that holds only while a visitor points at something, or has the focus in it. */
const STATE = /:(hover|focus|focus-visible|focus-within|active)(?![\w-])/;

/** @param {string} selectors */
const isOfState = (selectors) =>
  selectors
    .replace(/:not\([^()]*\)|\\./g, "")
    .split(/,(?![^(]*\))/)
    .every((selector) => STATE.test(selector));

export class Evaluator {
  /** @type {Texts} As the patch has them, to go back to after a trial. */
  texts = {};
  /** @type {Map<string, Comparison["pairs"]>} */
  reach = new Map();
  /** @type {Comparison | undefined} */
  comparison;
  residuals = new Float64Array();
  /** @type {Map<CSSRule, number>} The new rules and queries, each with its place among its like. */
  added = new Map();

  sections = new Sections();

  /**
   * @param {Sheets} sheets @param {Comparer | null} comparer @param {string[]} files The files that may be edited.
   * @param {Conditions} conditions
   */
  constructor(sheets, comparer, files, conditions) {
    this.conditions = conditions;
    this.sheets = sheets;
    this.comparer = comparer;
    const editable = new Set(files);
    const own = sheets.rules.filter(({ block }) => block && editable.has(block.slice(0, block.lastIndexOf("#"))));
    /** @type {Map<string | undefined, CSSGroupingRule | CSSStyleSheet | null>} */
    this.parents = new Map(
      own.map(({ block, node }) => [block, /** @type {CSSGroupingRule} */ (node.parentRule) ?? node.parentStyleSheet]),
    );
    const idle = new Set(sheets.rules.filter((rule) => !sheets.matches({ ...rule, active: true }).length));
    /** The rules that may be edited, by block. A file may be loaded twice. */
    this.blocks = Map.groupBy(
      own.filter((rule) => !idle.has(rule) && !(conditions.isAtRest && isOfState(rule.selector))),
      ({ block }) => block ?? "",
    );
    this.isTraced = this.blocks.size >= FEW_RULES * (sheets.rules.length - idle.size);
    prune(sheets, idle);
    const still = new CSSStyleSheet(); // so that an edit shows at once
    still.replaceSync("@layer trueup { *, ::before, ::after { transition: none !important } }");
    document.adoptedStyleSheets.push(still);
  }

  /** Pair the page with its design afresh. */
  pair() {
    // A new rule may have been added while the window had another width.
    for (const rule of [...this.blocks.values()].flat().filter(({ node }) => this.added.has(node))) {
      const { parentRule } = rule.node;
      rule.active = !(parentRule instanceof CSSMediaRule) || matchMedia(parentRule.conditionText).matches;
    }
    const { sections } = this;
    const comparison = this.comparer?.compare(true);
    this.comparison = comparison;
    this.reach.clear();
    if (!comparison) return JSON.stringify({ rows: [], residuals: [], sections: [], unshown: [] });
    sections.part(comparison.nodes[0]);
    const elements = inOtherState(comparison, this.conditions.isAtRest);
    const rows = rowsOf(comparison, sections, elements, this.conditions.isSoft);
    // In a picture, other words may also be the same ones misread.
    const sure = comparison.nodes.filter(({ element, partner }) => elements.has(element) && !partner?.isContent);
    const unshown = sure.map(({ rect }) => rect);
    return JSON.stringify({ rows, residuals: this.measured(), sections: sections.facts(comparison), unshown });
  }

  /** Gives the page its own content back. Returns what the design intends for its texts. */
  release() {
    const intent = this.comparison?.intent(this.residuals);
    this.comparer?.restore();
    return JSON.stringify(intent);
  }

  measured() {
    this.residuals = this.comparison?.measure() ?? this.residuals;
    return [...this.residuals];
  }

  /** Gives new blocks their live rules, where they would be written. @param {NewRule[]} rules */
  add(rules) {
    for (const { id, near, after, selector: given, query, order } of rules) {
      const [model] = this.blocks.get(near) ?? [];
      const holder = after ? this.parents.get(after) : model?.node.parentStyleSheet;
      if (!model || !holder) continue;
      const selector = given ?? model.selector;
      const parent = query ? this.groupFor(holder, query, order) : holder;
      const number = Number(id.slice(id.lastIndexOf("+") + 1));
      const node = /** @type {CSSStyleRule} */ (
        this.insert(parent, `${selector}{}`, after === near ? model.node : null, query || after ? number : number - 1e6)
      );
      const active = !(parent instanceof CSSMediaRule) || matchMedia(parent.conditionText).matches;
      this.blocks.set(id, [{ selector, path: [selector], active, node, style: node.style, block: id }]);
      this.texts[id] = "";
    }
  }

  /** @param {CSSGroupingRule | CSSStyleSheet} sheet @param {string} query @param {number} order */
  groupFor(sheet, query, order) {
    const known = [...this.added].find(
      ([node, place]) => node instanceof CSSMediaRule && node.parentStyleSheet === sheet && place === order,
    );
    return /** @type {CSSMediaRule} */ (known?.[0] ?? this.insert(sheet, `${query}{}`, null, order));
  }

  /**
   * Inserts a rule behind `after`, or else at the end, sorted by `order` among other new rules there.
   * @param {CSSGroupingRule | CSSStyleSheet} parent @param {string} text @param {CSSRule | null} after @param {number} order
   */
  insert(parent, text, after, order) {
    const rules = [...parent.cssRules];
    let at = after ? rules.indexOf(after) + 1 : rules.findLastIndex((rule) => !this.added.has(rule)) + 1;
    while ((this.added.get(rules[at]) ?? Number.POSITIVE_INFINITY) < order) at++;
    const node = parent.cssRules[parent.insertRule(text, at)];
    this.added.set(node, order);
    return node;
  }

  /** @param {Texts} texts */
  write(texts) {
    for (const [block, text] of Object.entries(texts))
      for (const { style } of this.blocks.get(block) ?? []) style.cssText = text;
  }

  /** Applies an edit, and keeps it as the state that trials go back to. @param {Texts} texts */
  keep(texts) {
    Object.assign(this.texts, texts);
    this.write(texts);
  }

  /** @param {string} block */
  pairsOf(block) {
    const [rule] = this.blocks.get(block) ?? [];
    if (rule && !this.reach.has(block))
      this.reach.set(block, this.comparison?.pairsUnder(this.sheets.matches(rule)) ?? []);
    return this.reach.get(block) ?? [];
  }

  /** A pseudo-element has no edges to measure, so its size counts among its paint. @param {string} block */
  pseudoPairsOf(block) {
    return /:(before|after)\b/.test(this.blocks.get(block)?.[0].selector ?? "")
      ? this.pairsOf(block).filter(({ node }) => node.pseudo)
      : [];
  }

  /**
   * Tries each edit alone, and gives the residuals that it changed with their new values.
   * @param {string} json Edits, each with whether its paint and type are to be measured, and whether its layout is.
   */
  trials(json) {
    /** @type {[Texts, boolean, boolean][]} */
    const edits = JSON.parse(json);
    const outcomes = edits.map(([texts, restyles, moves]) => {
      const blocks = Object.keys(texts).filter((block) => this.blocks.get(block)?.some(({ active }) => active));
      if (!blocks.length || !this.comparison) return [[], []];
      this.write(texts);
      const pairs = blocks.flatMap((block) => (restyles ? this.pairsOf(block) : this.pseudoPairsOf(block)));
      const now = this.comparison.measure([...new Set(pairs)], this.residuals, moves);
      this.write(Object.fromEntries(Object.keys(texts).map((block) => [block, this.texts[block]])));
      const changed = [];
      for (let n = 0; n < now.length; n++) if (Math.abs(now[n] - this.residuals[n]) > NOISE) changed.push(n);
      return [changed, changed.map((n) => Math.round(now[n] * 1e3) / 1e3)];
    });
    return JSON.stringify(outcomes);
  }
}

/** Deletes rules that match nothing, as they slow every trial. @param {Sheets} sheets @param {Set<Rule>} idle */
function prune(sheets, idle) {
  const used = new Set(sheets.rules.filter((rule) => !idle.has(rule)).map(({ node }) => node));
  const nodes = new Set([...idle].map(({ node }) => node).filter((node) => !used.has(node)));
  /** @param {CSSStyleSheet | CSSGroupingRule} parent */
  const thin = (parent) => {
    for (const [n, node] of [...[...parent.cssRules].entries()].reverse()) {
      if (nodes.has(node) && !(node instanceof CSSStyleRule && node.cssRules.length)) parent.deleteRule(n);
      else if (node instanceof CSSGroupingRule) thin(node);
    }
  };
  for (const sheet of new Set(sheets.rules.map(({ node }) => node.parentStyleSheet))) if (sheet) thin(sheet);
}
