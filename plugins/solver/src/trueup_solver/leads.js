// Says which blocks of CSS reach the things that differ, and what the browser makes of them.

import { Bench } from "./bench.js";

/**
 * @import { Comparison } from "../../../match/src/trueup_match/comparison.js"
 * @import { Sheets } from "../../../../adapters-web/src/trueup_web/sheets.js"
 */

const SPACING = ["margin", "padding"].flatMap((kind) =>
  ["top", "right", "bottom", "left"].map((side) => `${kind}-${side}`),
);
const LENGTHS = [...SPACING, "row-gap", "column-gap", "line-height", "font-size", "width", "height", "max-width"];
/** Tolerances. Measures this far out are looked into when they are many, as they add up. */
const SLIGHT = 0.1;

/** @param {Sheets} sheets @param {() => Comparison} compare @param {string[]} files */
export const bench = (sheets, compare, files) => new Bench(sheets, compare, files);

/** The blocks that style each element itself, and not just its pseudo-elements. @param {Bench} bench */
function blocksByElement({ blocks, sheets }) {
  /** @type {Map<Element, string[]>} */
  const found = new Map();
  for (const [block, [rule]] of blocks) {
    for (const element of sheets.matches(rule)) {
      if (element.matches(`:is(${rule.selector})`)) found.set(element, [...(found.get(element) ?? []), block]);
    }
  }
  return found;
}

/** @param {Element | null} element @returns {Element[]} */
const lineage = (element) => (element ? [element, ...lineage(element.parentElement)] : []);

/** @param {Element | null} element */
const fontSize = (element) => (element ? Number.parseFloat(getComputedStyle(element).fontSize) : 16);

/** The variables in force on an element. @param {Element} element @param {string[]} names */
function variablesAt(element, names) {
  const style = getComputedStyle(element);
  return Object.fromEntries(names.map((name) => [name, style.getPropertyValue(name)]).filter(([, value]) => value));
}

/** Traits that differ, once for all the things that the same blocks reach. @param {Bench} bench @param {Map<Element, string[]>} styling @param {string[]} names */
function traitLeads({ comparison, residuals, blocks, sheets }, styling, names) {
  const leads = new Map();
  for (const { thing, partner, traits, first } of comparison.pairs) {
    const { element, pseudo } = thing;
    for (const trait of traits.filter((_, n) => Math.abs(residuals[first + n]) > 1)) {
      const [is, want] = trait.values(thing, partner);
      const ofPseudo = () =>
        [...blocks]
          .filter(([, [rule]]) => rule.selector.includes(pseudo.slice(1)) && sheets.matches(rule).includes(element))
          .map(([block]) => block);
      const hosts = thing.kind === "page" ? [document.body, element] : [element];
      const own = pseudo ? ofPseudo() : hosts.flatMap((host) => styling.get(host) ?? []);
      const above = [
        ...new Set(lineage(pseudo ? element : element.parentElement).flatMap((each) => styling.get(each) ?? [])),
      ];
      const key = [trait.property, is, want, own].join();
      const em = fontSize(trait.property === "font-size" && !pseudo ? element.parentElement : element);
      if (!leads.has(key))
        leads.set(key, {
          property: trait.property,
          is_: is,
          want,
          own,
          above,
          em,
          variables: variablesAt(element, names),
        });
    }
  }
  return [...leads.values()];
}

/** Blocks that style the elements along the gaps that differ. @param {Bench} bench @param {Map<Element, string[]>} styling @param {string[]} names */
function layoutLeads({ comparison, residuals, blocks, sheets }, styling, names) {
  /** @type {Record<"x" | "y", Set<Element>>} */
  const suspects = { x: new Set(), y: new Set() };
  const least = residuals.some((each, n) => Math.abs(each) > 1 && n < comparison.gaps.length) ? 1 : SLIGHT;
  for (const gap of comparison.gaps.filter((_, n) => Math.abs(residuals[n]) > least)) {
    for (const element of comparison.elementsOf(gap)) suspects[gap.axis].add(element);
  }
  return [...blocks].flatMap(([block, [rule]]) => {
    const all = sheets
      .matches(rule)
      .filter((element) => styling.get(element)?.includes(block) && element.getClientRects().length);
    const [x, y] = [suspects.x, suspects.y].map((set) => all.filter((element) => set.has(element)));
    const [first] = [...y, ...x];
    if (!first) return [];
    const [style, ...others] = [first, ...all].map((element) => getComputedStyle(element));
    const lengths = LENGTHS.filter((name) => style.getPropertyValue(name).endsWith("px"));
    return {
      block,
      x: x.length / all.length,
      y: y.length / all.length,
      display: style.display,
      has_text: all.some((element) => element.textContent?.trim()),
      lengths: Object.fromEntries(lengths.map((name) => [name, Number.parseFloat(style.getPropertyValue(name))])),
      varied: LENGTHS.filter((name) =>
        others.some((other) => other.getPropertyValue(name) !== style.getPropertyValue(name)),
      ),
      peers: styling.get(first),
      above: [...new Set(lineage(first.parentElement).flatMap((each) => styling.get(each) ?? []))],
      variables: variablesAt(first, names),
    };
  });
}

/** @param {Bench} bench @param {string[]} names The variables to look up. */
export function leads(bench, names) {
  bench.comparison.measure();
  const styling = blocksByElement(bench);
  return JSON.stringify({ traits: traitLeads(bench, styling, names), layout: layoutLeads(bench, styling, names) });
}

/** The blocks that apply here, each with the size of its `em`; the size of a `rem`; and the root's variables. @param {Bench} bench @param {string[]} names */
export function survey({ blocks, sheets }, names) {
  const ems = [...blocks].map(([block, [rule]]) => [block, fontSize(sheets.matches(rule)[0])]);
  return JSON.stringify({
    ems: Object.fromEntries(ems),
    rem: fontSize(document.documentElement),
    variables: variablesAt(document.body, names),
  });
}
