// Ties elements to the places in markup that give them their classes and inline styles.

import { hintOf } from "../locate.js";

/**
 * @import { Rule } from "../sheets.js"
 * @import { Creators } from "./creators.js"
 *
 * @typedef {{file: string, isPage: boolean, tag: string, start: number, end: number, text: string,
 *   classes: string[], declared: [string, string][], chains: number[], makes: number[]}} SiteData
 *   `makes` has the chains whose innermost tag is in its file.
 * @typedef {{site: number, block: string, classes?: string[]}} Part The block that stands for some of a site.
 * @typedef {{classes: string[], utilities: [string, string][], inline: boolean, rem: number}} Usage
 * @typedef {HTMLElement | SVGElement} Styled
 */

const MARK = "data-trueup";
const FIRST_CLASS = /^(?::(?:is|where)\()*\.((?:[\w-]|\\[\da-f]{1,6} ?|\\.)+)/;
/** A rule with this outranks others as an inline style does. */
const ABOVE_ALL = ":not(#_)".repeat(6);

/** Roughly what a class sets, and when: `md:gap` for `md:gap-6`. All margins are one, and all paddings. @param {string} name */
const groupOf = (name) => name.replace(/-?([a-z]+)(-[^:]*)?$/, (_, stem) => stem.replace(/^([mp])[trblxyse]$/, "$1"));

/** @param {SiteData} site */
function styleOf({ declared }) {
  const { style } = document.createElement("div");
  for (const [name, value] of declared) style.setProperty(name, value);
  return style;
}

/** Puts a rule into the sheet, after the given one and under the same queries. @param {Rule} model @param {string} selector @param {string[]} queries @returns {Rule} */
export function insertedAfter(
  model,
  selector,
  queries = model.path.filter((step) => /^@(media|container)/.test(step)),
) {
  let top = model.node;
  while (top.parentRule && !(top.parentRule instanceof CSSLayerBlockRule)) top = top.parentRule;
  const parent = /** @type {CSSGroupingRule} */ (top.parentRule ?? top.parentStyleSheet);
  const text = `${queries.map((query) => `${query}{`).join("")}${selector}{}${"}".repeat(queries.length)}`;
  let node = /** @type {CSSStyleRule} */ (
    parent.cssRules[parent.insertRule(text, [...parent.cssRules].indexOf(top) + 1)]
  );
  for (const _ of queries) node = /** @type {CSSStyleRule} */ (node.cssRules[0]);
  return { selector, path: [...queries, selector], active: model.active, node, style: node.style };
}

export class Sites {
  /** @type {Part[]} */
  parts = [];
  /** @type {SiteData[]} */
  sites = [];
  /** @type {Map<Element, number[]>} */
  bound = new Map();
  /** @type {Map<string, Rule[]>} The rules that no source has, by the class that they are for. */
  utilities = new Map();
  /** @type {Map<Element | null, Map<number, number>>} How often each site has been first choice within an element. */
  turns = new Map();
  /** @type {Set<number>} The sites whose classes have replaced some of another's. */
  overriding = new Set();

  /** @param {Rule[]} rules @param {Creators} creators */
  constructor(rules, creators) {
    this.rules = rules;
    this.creators = creators;
  }

  /** @param {boolean} withUtilities */
  survey(withUtilities) {
    const styled = withUtilities ? [...document.querySelectorAll("[class]")] : [];
    const classes = new Map(styled.flatMap(({ classList }) => [...classList].map((name) => [CSS.escape(name), name])));
    for (const rule of withUtilities ? this.rules : []) {
      const name = !rule.block && classes.get(FIRST_CLASS.exec(rule.selector)?.[1] ?? "");
      if (name) this.utilities.set(name, [...(this.utilities.get(name) ?? []), rule]);
    }
    // A class whose rules differ in more than what browsers support is a component.
    const isPlain = (/** @type {Rule[]} */ rules) =>
      new Set(
        rules
          .filter(({ style }) => style.length)
          .map(({ selector, path }) => selector + path.filter((step) => step.startsWith("@media"))),
      ).size === 1;
    /** @type {Usage} */
    const usage = {
      classes: [...classes.values()],
      utilities: [...this.utilities]
        .filter(([, rules]) => isPlain(rules))
        .map(([name, rules]) => [name, rules.map(({ style }) => style.cssText).join("")]),
      inline: !!document.querySelector('[style]:not([style=""])'),
      rem: Number.parseFloat(getComputedStyle(document.documentElement).fontSize),
    };
    return JSON.stringify(usage);
  }

  /** Gives the font size at each site, or 0 for one that styles no element. @param {SiteData[]} sites */
  bind(sites) {
    this.sites = sites;
    const styles = sites.map(styleOf);
    const numbers = sites.map((_, n) => n);
    const byClass = Map.groupBy(numbers, (n) => sites[n].classes[0] ?? "");
    const made = Map.groupBy(
      numbers.flatMap((n) => sites[n].makes.map((chain) => [chain, n])),
      ([chain]) => chain,
    );
    const ems = sites.map(() => 0);
    for (const element of /** @type {NodeListOf<Styled>} */ (document.querySelectorAll("[class], [style]"))) {
      const { classList, style, localName } = element;
      const fits = (/** @type {number} */ n) => [localName, ""].includes(sites[n].tag) || sites[n].tag.includes("-");
      const lists = [...classList].flatMap((name) => byClass.get(name) ?? []).filter(fits);
      const inline = style?.length ? (byClass.get("") ?? []).filter(fits) : [];
      const isSet = (/** @type {number} */ n) =>
        [...styles[n]].every((name) => style.getPropertyValue(name) === styles[n].getPropertyValue(name));
      const present = (/** @type {number} */ n) => sites[n].classes.filter((name) => classList.contains(name));
      const near = (made.get(this.creators.chains.get(element) ?? -1) ?? []).map(([, n]) => n).filter(fits);
      const merged = near.filter((n) => this.isMerged(element, sites[n]));
      const whole = lists.filter((n) => present(n).length === sites[n].classes.length);
      const listed = this.cover(element, [...whole, ...merged], present);
      for (const n of listed.some((site) => merged.includes(site)) ? listed : [])
        if (!near.includes(n)) this.overriding.add(n);
      const own = [
        ...listed,
        ...this.cover(
          element,
          inline.filter((n) => styles[n].length && isSet(n)),
          (n) => [...styles[n]],
        ),
      ];
      if (own.length) this.bound.set(element, own);
      for (const n of own) ems[n] ||= Number.parseFloat(getComputedStyle(element).fontSize) || 16;
    }
    for (const [n, { chains }] of sites.entries())
      for (const element of chains.flatMap((chain) => this.creators.elements[chain])) {
        this.bound.set(element, [...(this.bound.get(element) ?? []), n]);
        ems[n] ||= Number.parseFloat(getComputedStyle(element).fontSize) || 16;
      }
    return ems;
  }

  /** Whether the element has most of the site's classes, and for each of the rest one that took its place, as tailwind-merge leaves them. @param {Element} element @param {SiteData} site */
  isMerged({ classList }, { classes }) {
    const lost = classes.filter((name) => !classList.contains(name));
    const others = [...classList].filter((name) => !classes.includes(name)).map(groupOf);
    return lost.length > 0 && lost.length < classes.length / 2 && lost.every((name) => others.includes(groupOf(name)));
  }

  /** The sites that cover its classes, most first. @param {Element} element @param {number[]} fitting @param {(site: number) => string[]} names */
  cover(element, fitting, names) {
    /** @type {number[]} */
    const chosen = [];
    const { sites } = this;
    const holder = (/** @type {number} */ n) => `${sites[n].file}:${sites[n].start}`;
    for (let left = fitting; left.length; ) {
      const most = Math.max(...left.map((n) => names(n).length));
      const pool = left.filter((n) => names(n).length === most);
      const best = this.choose(element, pool, chosen.map(holder));
      if (best !== undefined) chosen.push(best);
      const covered = names(best ?? pool[0]);
      // An element is written with one tag, and may be given more by components.
      const isRival = (/** @type {number} */ n) =>
        best !== undefined && sites[best].tag && sites[n].tag && holder(n) !== holder(best);
      left = left.filter((n) => !names(n).some((name) => covered.includes(name)) && !isRival(n));
    }
    return chosen;
  }

  /** Picks among equal sites. It does not guess between files. @param {Element} element @param {number[]} pool @param {string[]} holders Those of the sites chosen so far. */
  choose(element, pool, holders) {
    if (pool.length === 1) return pool[0];
    const { sites } = this;
    let left = pool.toSorted((a, b) => a - b);
    /** @param {(site: SiteData) => unknown} test */
    const prefer = (test) => {
      const passing = left.filter((n) => test(sites[n]));
      if (passing.length) left = passing;
      return passing.length;
    };
    const [words, hint] = [(element.textContent ?? "").replace(/\s+/g, " ").trim(), hintOf(element)?.file];
    prefer(({ file, start }) => holders.includes(`${file}:${start}`));
    prefer(({ classes }) => classes.every((name) => element.classList.contains(name)));
    prefer(({ file, isPage }) => (hint ? `/${hint}`.endsWith(`/${file.replaceAll("../", "")}`) : isPage));
    prefer(({ text }) => words.startsWith(text));
    prefer(({ text }) => text && words.startsWith(text));
    let around = element.parentElement;
    for (; around; around = around.parentElement) {
      const outer = (this.bound.get(around) ?? []).map((n) => sites[n]);
      if (
        prefer((site) =>
          outer.some(({ file, start, end }) => file === site.file && start < site.start && site.start < end),
        )
      )
        break;
    }
    if (new Set(left.map((n) => sites[n].file)).size > 1) return undefined;
    const turns = this.turns.get(around) ?? new Map();
    const turn = turns.get(left[0]) ?? 0;
    this.turns.set(around, turns.set(left[0], turn + 1));
    return left[turn % left.length];
  }

  /** @param {Element | null} element */
  partsOf(element) {
    const own = (element && this.bound.get(element)) || [];
    return this.parts.filter(({ site }) => own.includes(site));
  }

  /** The block behind a rule that no stylesheet of the project has. @param {Element} element @param {Rule} rule */
  blockOfRule(element, rule) {
    const parts = [...this.partsOf(element), ...this.partsOf(element.parentElement)];
    return parts.find(({ classes }) => classes?.some((name) => this.utilities.get(name)?.includes(rule)))?.block;
  }

  /** The block behind a property of the element's inline style. @param {Element} element @param {string} property */
  blockOfStyle(element, property) {
    return this.partsOf(element).find(({ site }) => [...styleOf(this.sites[site])].includes(property))?.block;
  }

  /** Gives each block an empty rule, and removes the classes or styles that it replaces. @param {Record<string, string>} blocks @returns {Rule[]} */
  open(blocks) {
    const parts = this.parts.filter(({ block }) => block in blocks);
    for (const [element, own] of this.bound) {
      const mine = parts.filter(({ site }) => own.includes(site));
      if (mine.length) element.setAttribute(MARK, own.join(" "));
      for (const { site, classes } of mine) {
        if (classes) element.classList.remove(...classes);
        else for (const name of styleOf(this.sites[site])) /** @type {Styled} */ (element).style.removeProperty(name);
      }
    }
    return parts.flatMap(({ site, block, classes }) => {
      // The classes that a component is given win over its own.
      const isCallSite = (this.sites[site].chains.length && !this.sites[site].tag) || this.overriding.has(site);
      const rule = this.ruleFor(`[${MARK}~="${site}"]`.repeat(isCallSite ? 2 : 1), classes);
      return rule ? [{ ...rule, block }] : [];
    });
  }

  /** @param {string} mark @param {string[] | undefined} classes @returns {Rule | undefined} */
  ruleFor(mark, classes) {
    if (!classes) {
      const sheet = new CSSStyleSheet();
      document.adoptedStyleSheets.push(sheet);
      const node = /** @type {CSSStyleRule} */ (sheet.cssRules[sheet.insertRule(`${mark}${ABOVE_ALL}{}`)]);
      return { selector: node.selectorText, path: [node.selectorText], active: true, node, style: node.style };
    }
    const last = classes.at(-1);
    const model = (last ? this.utilities.get(last) : this.utilities.values().next().value)?.findLast(
      ({ style }) => style.length,
    );
    if (!model || !last) return model && { ...insertedAfter(model, mark, []), active: true };
    return insertedAfter(model, model.selector.replaceAll(`.${CSS.escape(last)}`, mark));
  }
}
