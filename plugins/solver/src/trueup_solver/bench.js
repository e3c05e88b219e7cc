// One open page, on whose live rules edits are tried.

/**
 * @import { Comparison } from "../../../match/src/trueup_match/comparison.js"
 * @import { Rule, Sheets } from "../../../../adapters-web/src/trueup_web/sheets.js"
 *
 * @typedef {Record<string, string>} Texts The declarations of blocks, by their ids.
 */

/** Tolerances. A smaller change is noise. */
const NOISE = 0.004;

/** Rules that match nothing slow every trial down. @param {Sheets} sheets */
function prune(sheets) {
  const idle = new Set(sheets.rules.filter((rule) => !sheets.matches(rule).length).map(({ node }) => node));
  /** @type {(node: CSSRule) => boolean} */
  const isIdle = (node) =>
    node instanceof CSSMediaRule
      ? [...node.cssRules].every(isIdle)
      : idle.has(node) && !(node instanceof CSSStyleRule && node.cssRules.length);
  /** @param {CSSStyleSheet | CSSGroupingRule} parent */
  const thin = (parent) => {
    for (const [n, node] of [...parent.cssRules].map((each, n) => /** @type {const} */ ([n, each])).reverse()) {
      if (isIdle(node)) parent.deleteRule(n);
      else if (node instanceof CSSGroupingRule) thin(node);
    }
  };
  for (const sheet of new Set(sheets.rules.map(({ node }) => node.parentStyleSheet))) if (sheet) thin(sheet);
}

export class Bench {
  /** @param {Sheets} sheets @param {() => Comparison} compare @param {string[]} files Those that may be edited. */
  constructor(sheets, compare, files) {
    this.sheets = sheets;
    this.compare = compare;
    const isEditable = (/** @type {Rule} */ { block }) =>
      !!block && files.includes(block.slice(0, block.lastIndexOf("#")));
    /** The rules that apply here and may be edited, by block. A file may be loaded twice. */
    this.blocks = Map.groupBy(
      sheets.rules.filter((rule) => isEditable(rule) && sheets.matches(rule).length),
      ({ block }) => block ?? "",
    );
    prune(sheets);
    /** @type {Texts} */
    this.texts = {};
    /** @type {Map<string, Comparison["pairs"]>} */
    this.reach = new Map();
    this.comparison = compare();
    this.residuals = new Float64Array();
  }

  /** Takes the blocks as their source has them, to go back to after a trial. @param {Texts} texts */
  remember(texts) {
    this.texts = texts;
  }

  /** Pair the page with its design afresh, if it has been edited. */
  pair() {
    if (this.residuals.length) this.comparison = this.compare();
    this.reach.clear();
    const { gaps, pairs } = this.comparison;
    const names = [
      ...gaps.flatMap(({ to, from }) => [to.thing.order, to.side, from.thing.order, from.side]),
      ...pairs.flatMap(({ thing, partner, first }) => [thing.order, partner.order, first]),
    ];
    return JSON.stringify({
      name: names.join(),
      soft: gaps.map(({ soft }) => soft),
      residuals: JSON.parse(this.keep({})),
    });
  }

  /** @param {Texts} texts */
  write(texts) {
    for (const [block, text] of Object.entries(texts))
      for (const { style } of this.blocks.get(block) ?? []) style.cssText = text;
  }

  /** Makes an edit for good. @param {Texts} texts */
  keep(texts) {
    Object.assign(this.texts, texts);
    this.write(texts);
    this.residuals = this.comparison.measure();
    return JSON.stringify([...this.residuals]);
  }

  /** @param {string} block */
  pairsOf(block) {
    const [rule] = this.blocks.get(block) ?? [];
    if (rule && !this.reach.has(block)) this.reach.set(block, this.comparison.pairsUnder(this.sheets.matches(rule)));
    return this.reach.get(block) ?? [];
  }

  /** A pseudo-element has no edges to measure, so its size counts among its paint. @param {string} block */
  stylesPseudo(block) {
    return /:(before|after)\b/.test(this.blocks.get(block)?.[0].selector ?? "");
  }

  /**
   * Tries each edit alone, and gives the measures that it changed with their new values.
   * @param {string} json Edits, each with whether it can change paint or type.
   */
  trials(json) {
    /** @type {[Texts, boolean][]} */
    const edits = JSON.parse(json);
    const outcomes = edits.map(([texts, restyles]) => {
      const blocks = Object.keys(texts).filter((block) => this.blocks.has(block));
      if (!blocks.length) return [[], []];
      this.write(texts);
      const now = this.comparison.measure(
        blocks.flatMap((block) => (restyles || this.stylesPseudo(block) ? this.pairsOf(block) : [])),
        this.residuals,
      );
      this.write(Object.fromEntries(blocks.map((block) => [block, this.texts[block]])));
      const changed = [];
      for (let n = 0; n < now.length; n++) if (Math.abs(now[n] - this.residuals[n]) > NOISE) changed.push(n);
      return [changed, changed.map((n) => Math.round(now[n] * 1e4) / 1e4)];
    });
    return JSON.stringify(outcomes);
  }
}
