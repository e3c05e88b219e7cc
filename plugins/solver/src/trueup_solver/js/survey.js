// Reports which CSS blocks style the nodes that differ, and their computed values. The types mirror facts.py.

import { containersOf, namesOf } from "./containers.js";
import { Evaluator } from "./evaluator.js";
import { imagesOf, placesOf, stripOf } from "./pixels.js";
import { inOtherState } from "./rows.js";
import { selectorFor } from "./selectors.js";
import { stylingOf } from "./styling.js";

/**
 * @import { Comparer } from "../../../../match/src/trueup_match/js/match.js"
 * @import { Comparison } from "../../../../match/src/trueup_match/js/residuals/comparison.js"
 * @import { Sheets } from "../../../../styles/src/trueup_styles/sheets.js"
 *
 * @typedef {Record<string, string>} Values
 * @typedef {{property: string, is_: string, want: string, count: number, own: string[], above: string[], em: number,
 *   corners: string[], ring: string, variables: Values, is_slight: boolean, is_read: boolean,
 *   ground: number[] | null, is_soft: boolean}} StyleFact
 * @typedef {{block: string, x: number, y: number, words: Values, outer: string, is_stretched: boolean,
 *   children: number, has_text: boolean,
 *   is_image: boolean, is_photo: boolean, has_ratio: boolean, lengths: Record<string, number>, autos: string[],
 *   varied: string[], above: string[], variables: Values}} LayoutFact
 * @typedef {{ems: Record<string, number>, rem: number, variables: Values}} PageFact
 */

const SPACING = ["margin", "padding"].flatMap((kind) =>
  ["top", "right", "bottom", "left"].map((side) => `${kind}-${side}`),
);
const LENGTHS = [...SPACING, "row-gap", "column-gap", "line-height", "font-size", "width", "height"];
const WORDS = [
  "display",
  "position",
  "direction",
  "text-align",
  "flex-direction",
  "justify-content",
  "align-items",
  "box-sizing",
  "grid-template-columns",
];
/** A reset, or the rule that stands for an inline style. No new rule goes beside those. */
const NO_NEIGHBOUR = /\*|:not\(#_\)/;
/** Tolerances. Residuals this far out are looked into when no other is, as they add up. */
const SLIGHT = 0.1;

/** @param {Sheets} sheets @param {Comparer | null} comparer @param {string[]} files @param {Evaluator["conditions"]} conditions */
export const evaluator = (sheets, comparer, files, conditions) => new Evaluator(sheets, comparer, files, conditions);
export const imageFacts = imagesOf;
export const containerFacts = containersOf;
export const nameFacts = namesOf;
export const placed = placesOf;
export const rowsOf = stripOf;

/** @param {Element | null} element @returns {Element[]} */
const lineage = (element) => (element ? [element, ...lineage(element.parentElement)] : []);

/** @param {Element | null} element */
const fontSize = (element) => (element ? Number.parseFloat(getComputedStyle(element).fontSize) : 16);

/** The variables in force on an element. @param {Element} element @param {string[]} names */
function variablesAt(element, names) {
  const style = getComputedStyle(element);
  return Object.fromEntries(names.map((name) => [name, style.getPropertyValue(name)]).filter(([, value]) => value));
}

/** The styles that differ, grouped by their blocks. @param {Evaluator} evaluator @param {string[]} names */
export function styleFacts(evaluator, names) {
  const { comparison, residuals, blocks, sheets } = evaluator;
  const styling = stylingOf(evaluator);
  /** @type {Map<string, StyleFact>} */
  const facts = new Map();
  comparison?.measure();
  const unshown = comparison ? inOtherState(comparison, evaluator.conditions.isAtRest) : new Set();
  const isLaidOut = !comparison?.gaps.some((_, n) => comparison.isOff(residuals, n));
  for (const { node, partner, traits, first } of comparison?.pairs ?? []) {
    const { element, pseudo } = node;
    for (const [n, trait] of traits.entries()) {
      if (!comparison?.isOff(residuals, first + n) || unshown.has(element)) continue;
      if (!isLaidOut && /^(width|height)$/.test(trait.property)) continue; // these may only follow from the host's
      const [is, want] = trait.values(node, partner);
      const ofPseudo = () =>
        [...blocks]
          .filter(([, [rule]]) => rule.selector.includes(pseudo.slice(1)) && sheets.matches(rule).includes(element))
          .map(([block]) => block);
      const hosts = node.kind === "page" ? [document.body, element] : [element];
      const own = pseudo ? ofPseudo() : hosts.flatMap((host) => styling.get(host) ?? []);
      const key = [trait.property, is, want, own].join();
      const known = facts.get(key);
      if (known) {
        known.count++;
        continue;
      }
      const above = [
        ...new Set(lineage(pseudo ? element : element.parentElement).flatMap((element) => styling.get(element) ?? [])),
      ];
      const em = fontSize(trait.property === "font-size" && !pseudo ? element.parentElement : element);
      const corners = ["top-left", "top-right", "bottom-right", "bottom-left"].map(
        (at) => partner.appearance.css[`border-${at}-radius`] ?? "0px",
      );
      const [ring, variables] = [node.appearance.css.ring ?? "", variablesAt(element, names)];
      const doubts = {
        is_slight: Math.abs(residuals[first + n]) < Math.max(trait.noticed, 2 * comparison.limits[first + n]),
        is_read: !!partner.doubt,
        ground: (partner.doubt && partner.ground?.slice(0, 3)) ?? null,
        is_soft: evaluator.conditions.isSoft,
      };
      const places = { own, above, em, corners, ring, variables };
      facts.set(key, { property: trait.property, is_: is, want, count: 1, ...places, ...doubts });
    }
  }
  return JSON.stringify([...facts.values()]);
}

/** The elements along the gaps that differ, for each axis. @param {Evaluator} evaluator */
function suspectsOf({ comparison, residuals }) {
  /** @type {Record<"x" | "y", Set<Element>>} */
  const suspects = { x: new Set(), y: new Set() };
  if (!comparison) return suspects;
  const isOut = (/** @type {number} */ n) => Math.abs(residuals[n]) > comparison.limits[n] + comparison.freedoms[n];
  const hasFindings = comparison.gaps.some((_, n) => comparison.isOff(residuals, n));
  for (const [n, gap] of comparison.gaps.entries()) {
    const isSuspect = hasFindings
      ? isOut(n) && (!gap.isPlace || !gap.soft || !!gap.to.node.partner?.edgeDoubt)
      : !gap.soft && Math.abs(residuals[n]) > SLIGHT * comparison.limits[n] ** 4;
    for (const element of isSuspect ? comparison.elementsOf(gap) : []) suspects[gap.axis].add(element);
  }
  return suspects;
}

/** Whether the element is stretched to the height of its flex or grid row. @param {Element} element */
function isStretched(element) {
  const [own, outer] = [element, element.parentElement ?? element].map((box) => getComputedStyle(box));
  const isInRow = outer.display.includes("grid") || (outer.display.includes("flex") && /row/.test(outer.flexDirection));
  const hasNeighbour = [element.previousElementSibling, element.nextElementSibling].some(
    (sibling) => sibling && Math.abs(sibling.getBoundingClientRect().top - element.getBoundingClientRect().top) < 1,
  );
  return isInRow && hasNeighbour && /normal|stretch/.test(own.alignSelf === "auto" ? outer.alignItems : own.alignSelf);
}

/** Blocks that style the elements along the gaps that differ. @param {Evaluator} evaluator @param {string[]} names */
export function layoutFacts(evaluator, names) {
  const [styling, suspects] = [stylingOf(evaluator), suspectsOf(evaluator)];
  /** @type {LayoutFact[]} */
  const facts = [...evaluator.blocks].flatMap(([block, [rule]]) => {
    const all = evaluator.sheets
      .matches(rule)
      .filter((element) => styling.get(element)?.includes(block) && element.getClientRects().length);
    const [x, y] = [suspects.x, suspects.y].map((set) => all.filter((element) => set.has(element)));
    const [first] = [...y, ...x];
    if (!first) return [];
    const [style, ...others] = [first, ...all].map((element) => getComputedStyle(element));
    const autos = SPACING.filter(
      (name) => name.startsWith("margin") && String(first.computedStyleMap?.().get(name)) === "auto",
    );
    return {
      block,
      x: x.length / all.length,
      y: y.length / all.length,
      words: Object.fromEntries(WORDS.map((name) => [name, style.getPropertyValue(name)])),
      outer: getComputedStyle(first.parentElement ?? first).display,
      is_stretched: isStretched(first),
      children: first.childElementCount,
      has_text: all.some((element) => element.textContent?.trim() || element.matches("input, select")),
      is_image: first.matches("img, svg, video, canvas"),
      is_photo: first instanceof HTMLImageElement && /\.(jpe?g|webp|avif)\b/i.test(first.currentSrc),
      has_ratio: all.every((element) => element.matches("img")) && style.objectFit === "fill",
      lengths: Object.fromEntries(LENGTHS.map((name) => [name, Number.parseFloat(style.getPropertyValue(name)) || 0])),
      autos,
      varied: LENGTHS.filter((name) =>
        others.some((other) => other.getPropertyValue(name) !== style.getPropertyValue(name)),
      ),
      above: [...new Set(lineage(first.parentElement).flatMap((element) => styling.get(element) ?? []))],
      variables: variablesAt(first, names),
    };
  });
  return JSON.stringify(facts);
}

/** Whether it is a top-level rule of the source. @param {{path: string[], block?: string}} rule */
const isPlain = ({ path, block }) => path.length === 1 && !block?.includes("+");

/** Splits a selector list. One with brackets or parentheses gives nothing. @param {string} selectors */
const partsOf = (selectors) => (/[([]/.test(selectors) ? [] : selectors.split(", "));

/** For the elements that differ and have no rule to themselves: a selector, and the block that its rule would follow. @param {Evaluator} evaluator */
export function unstyled(evaluator) {
  const { comparison, residuals, blocks, sheets } = evaluator;
  const [styling, { x, y }] = [stylingOf(evaluator), suspectsOf(evaluator)];
  const restyled =
    comparison?.pairs.filter(({ traits, first }) => traits.some((_, n) => comparison.isOff(residuals, first + n))) ??
    [];
  const rulesOf = (/** @type {Element} */ element) =>
    (styling.get(element) ?? []).flatMap((block) => blocks.get(block)?.[0] ?? []);
  const others = sheets.rules.filter(({ block }) => !evaluator.parents.has(block));
  const foreign = new Set(others.flatMap(({ selector }) => selector.split(", ")));
  for (const name of sheets.sites.utilities.keys()) foreign.add(`.${CSS.escape(name)}`);
  /** @type {Map<string, string[]>} */
  const found = new Map();
  for (const element of new Set([...x, ...y, ...restyled.map(({ node }) => node.element)])) {
    for (const rule of rulesOf(element).filter(isPlain)) {
      // One selector of a list may need a rule of its own.
      const part = partsOf(rule.selector).find((part) => element.matches(part));
      const isNarrower = part && document.querySelectorAll(part).length < sheets.matches(rule).length;
      const hasOwn = rulesOf(element).some((other) => other.selector === part && isPlain(other));
      if (part && isNarrower && !hasOwn && rule.block && !found.has(part) && !part.includes("*"))
        found.set(part, [rule.block, rule.selector]);
    }
    const selector =
      element.matches("html, body") || element.getRootNode() !== document ? undefined : selectorFor(element, foreign);
    if (!selector || found.has(selector)) continue;
    const count = document.querySelectorAll(selector).length;
    if (rulesOf(element).some((rule) => rule.active && rule.path.length === 1 && sheets.matches(rule).length <= count))
      continue;
    const near = lineage(element).flatMap((element) =>
      rulesOf(element)
        .filter((rule) => isPlain(rule) && !NO_NEIGHBOUR.test(rule.selector))
        .reverse(),
    )[0];
    if (near?.block) found.set(selector, [near.block, near.selector]);
  }
  return JSON.stringify([...found]);
}

/** The blocks that apply here, each with the size of its `em`; the size of a `rem`; and the root's variables. @param {Evaluator} evaluator @param {string[]} names */
export function pageFacts({ blocks, sheets }, names) {
  const ems = [...blocks].flatMap(([block, [rule]]) =>
    sheets.matches(rule).length ? [[block, fontSize(sheets.matches(rule)[0])]] : [],
  );
  /** @type {PageFact} */
  const fact = {
    ems: Object.fromEntries(ems),
    rem: fontSize(document.documentElement),
    variables: variablesAt(document.body, names),
  };
  return JSON.stringify(fact);
}
