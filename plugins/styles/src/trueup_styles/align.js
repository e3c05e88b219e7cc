// Says which rule of the source each live rule is. Bundlers rename, scope, flatten, merge and respell them.

/**
 * @import { Rule } from "./sheets.js"
 *
 * @typedef {Rule & {isModule: boolean, isTheme: boolean}} Written
 * @typedef {{selector: string, written: Written}} Share One selector of a live rule, and where it was written.
 */

const SCOPE = /\[(data-v-|data-astro-cid-|_ngcontent-)[^\]]*\]|:where\(\.(svelte|astro)-\w+\)|\.(svelte|astro)-\w+/g;
const CLASS = /\.((?:[\w-]|\\.)+)/g;

/** A rule's declarations, less the addresses, which bundlers rewrite. @param {Rule} rule */
const content = (rule) => rule.style.cssText.replace(/url\("[^"]*"\)|url\([^)]*\)/g, "url()");

/** @param {string} selector */
const listOf = (selector) =>
  selector.match(/(?:\\.|"[^"]*"|\((?:[^()]|\([^()]*\))*\)|[^,])+/g)?.map((part) => part.trim()) ?? [];

/** Its selectors, as they are without nesting. @param {Rule} rule */
const selectorsOf = ({ path }) =>
  path
    .filter((step) => !step.startsWith("@"))
    .map(listOf)
    .reduce((outer, own) => outer.flatMap((parent) => own.map((selector) => selector.replaceAll("&", () => parent))));

/** @param {string} selector */
const unscoped = (selector) =>
  selector
    .replace(SCOPE, "")
    .replace(/:where\(\)|\*|:is\((?=[^,()]*\))/g, "")
    .replace(/[()]/g, "")
    .replace(/\s+/g, " ")
    .trim();

/** A key for a selector and its queries that no bundler changes. @param {Rule} rule @param {string} selector */
function outline({ path, active }, selector) {
  const queries = path.filter((step) => /^@(media|container)/.test(step)).join();
  return [
    unscoped(selector).replace(CLASS, "."),
    active,
    ...(queries.match(/[\d.]+|dark|hover|print/g) ?? []).sort(),
  ].join();
}

/** @param {string} live @param {string} written @param {boolean} isModule */
function hasSameClasses(live, written, isModule) {
  const [names, wanted] = [live, written].map((selector) =>
    [...unscoped(selector).matchAll(CLASS)].map((match) => match[1]),
  );
  return wanted.every((name, n) => names[n] === name || (isModule && `${names[n]}_`.includes(`_${name}_`)));
}

/** How alike two rules are, or 0. @param {Rule} live @param {Written} written @param {boolean} isSure */
function likeness({ style }, written, isSure) {
  const has = new Set(style);
  const names = [...written.style].filter((name) => !name.startsWith("-webkit-"));
  const shared = names.filter((name) => has.has(name));
  if (written.isTheme ? !shared.length : shared.length < names.length) return 0;
  const bare = (/** @type {string} */ value) => value.replace(/\s|\b0(?=\.)/g, "").toLowerCase();
  const same = shared.filter(
    (name) => bare(style.getPropertyValue(name)) === bare(written.style.getPropertyValue(name)),
  );
  return !isSure && 2 * same.length < Math.max(shared.length, 1) ? 0 : shared.length + same.length + 1 / (2 + has.size);
}

/** @param {Rule[]} live @param {Written[]} written @param {boolean} isSure @returns {Map<Rule, Share[]>} */
function alignLoosely(live, written, isSure) {
  /** @type {<T extends Rule>(rules: T[]) => {rule: T, selector: string}[]} */
  const apart = (rules) => rules.flatMap((rule) => selectorsOf(rule).map((selector) => ({ rule, selector })));
  const waiting = Map.groupBy(apart(written), ({ rule, selector }) => outline(rule, selector));
  const pairs = apart(live).flatMap((one) =>
    (waiting.get(outline(one.rule, one.selector)) ?? [])
      .filter(({ rule, selector }) => hasSameClasses(one.selector, selector, rule.isModule))
      .map((other) => ({ one, other, score: likeness(one.rule, other.rule, isSure) })),
  );
  /** @type {Map<Rule, Share[]>} */
  const found = new Map();
  const taken = new Set();
  for (const { one, other, score } of pairs.sort((a, b) => b.score - a.score)) {
    // Several `@theme` blocks become one rule.
    if (!score || (taken.has(one) && !other.rule.isTheme) || taken.has(other)) continue;
    taken.add(one).add(other);
    found.set(one.rule, [...(found.get(one.rule) ?? []), { selector: one.selector, written: other.rule }]);
  }
  return found;
}

/**
 * The live rules with their blocks. One that several blocks went into is given once for each.
 * @param {Rule[]} live
 * @param {Written[]} written
 * @param {boolean} isSure Whether the sheet is known to come from that source.
 * @returns {Rule[]}
 */
export function align(live, written, isSure) {
  // CSS modules rename the selectors and keep all else.
  if (live.length === written.length && live.every((rule, n) => content(rule) === content(written[n]))) {
    return live.map((rule, n) => ({ ...rule, block: written[n].block }));
  }
  const waiting = Map.groupBy(written, (rule) => rule.path + content(rule));
  const twins = live.map((rule) => waiting.get(rule.path + content(rule))?.shift());
  const paired = new Set(twins);
  const left = written.filter((rule) => !paired.has(rule));
  const loose = alignLoosely(left.length ? live.filter((_, n) => !twins[n]) : [], left, isSure);
  return live.flatMap((rule, n) => {
    const shares = loose.get(rule);
    if (!shares) return [{ ...rule, block: twins[n]?.block }];
    const owners = [...Map.groupBy(shares, (share) => share.written)];
    const isWhole = owners.length === 1 && shares.length === selectorsOf(rule).length;
    return owners.map(([{ block, style, isTheme }, own]) => ({
      ...rule,
      block,
      owned: [...style],
      ...(isWhole || isTheme ? {} : { selector: own.map(({ selector }) => selector).join() }),
    }));
  });
}
