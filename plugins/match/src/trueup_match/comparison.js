// The open page against a design: a list of measures, each of which is zero where the two agree.

import { parseDesign } from "./design.js";
import { gapsOf, lengthsOf, pathOf } from "./gaps.js";
import { findGrounds } from "./ground.js";
import { observe } from "./observe.js";
import { pairBoxes } from "./pair-boxes.js";
import { pairText } from "./pair-text.js";
import { BOTTOM, lookOf, PITCH, place, sizeOf, TOP } from "./things.js";
import { hasSameFace, TOLERANCE, traitsOf } from "./traits.js";

/**
 * @import { Seen, Thing } from "./things.js"
 * @import { Gap } from "./gaps.js"
 * @import { Trait } from "./traits.js"
 *
 * @typedef {{thing: Thing, partner: Seen, traits: Trait[], first: number}} Pair `first` numbers its first trait.
 */

const NO_PAINT = { "background-color": "rgba(0, 0, 0, 0)", "background-image": "none", "box-shadow": "none" };

/** What a box would be in a design that does not paint it. @param {Thing} box @returns {Seen} */
function unpainted(box) {
  const widths = Object.keys(box.look.css).filter((name) => name.endsWith("-width"));
  const css = { ...box.look.css, ...NO_PAINT, ...Object.fromEntries(widths.map((name) => [name, "0px"])) };
  const unknown = Number.NaN;
  return {
    ...box,
    look: { ...box.look, css },
    edges: box.edges.map(() => unknown),
    size: [unknown, unknown],
    shows: [],
  };
}

/** @param {Thing} thing @returns {boolean} */
const holdsPair = (thing) => thing.children.some((child) => child.partner || holdsPair(child));

/** Measures are numbered: the gaps first, and then each pair's traits. */
export class Comparison {
  /**
   * @param {string} json The design.
   * @param {boolean} fullPage
   * @param {Set<Element>} plain Takes the elements that should paint nothing, so that a later pairing still asks it.
   */
  constructor(json, fullPage, plain) {
    const design = parseDesign(json);
    this.things = observe();
    const [page] = this.things;
    findGrounds(this.things);
    const text = pairText(
      this.things.filter(({ kind }) => kind === "text"),
      design.texts,
    );
    /** The share of the design's text that the page has. */
    this.coverage = text.coverage;
    const boxes = pairBoxes(this.things, design, text.ordered);

    const shows = (/** @type {Seen} */ { optional, paints, shows }) =>
      paints && !optional && (shows?.includes(true) ?? true);
    const isCovered = (/** @type {Seen} */ { rect }) => fullPage || rect[TOP] < design.page.rect[BOTTOM];
    const spare = this.things.filter((thing) => !thing.partner && shows(thing) && isCovered(thing));
    for (const box of spare) if (box.kind === "box" && !box.pseudo && holdsPair(box)) plain.add(box.element);
    for (const box of this.things) {
      if (box.kind === "box" && !box.pseudo && plain.has(box.element)) box.partner ??= unpainted(box);
    }
    this.extra = spare.filter(({ partner }) => !partner);
    this.missing = [...text.missing, ...boxes].filter(shows);

    const isContent = (/** @type {Seen} */ { kind, edges }) => kind !== "box" && !Number.isNaN(edges[TOP]);
    const strays = { extra: this.extra.filter(isContent), missing: this.missing.filter(isContent) };
    const hasEnd = fullPage && Math.max(page.rect[BOTTOM], design.page.rect[BOTTOM]) > innerHeight;
    /** @type {Gap[]} */
    this.gaps = gapsOf(page, strays, hasEnd);
    // Text in another font has another size, which no spacing should make up for.
    const isOtherFont = (/** @type {Thing} */ thing) =>
      thing.kind === "text" && !!thing.partner && !hasSameFace(thing, thing.partner);
    for (const gap of this.gaps) gap.soft ||= isOtherFont(gap.to.thing) || isOtherFont(gap.from.thing);
    this.length = this.gaps.length;
    /** @type {Pair[]} */
    this.pairs = this.things.flatMap((thing) => {
      if (!thing.partner) return [];
      const traits = traitsOf(thing, thing.partner);
      this.length += traits.length;
      return [{ thing, partner: thing.partner, traits, first: this.length - traits.length }];
    });
  }

  /**
   * Every measure as the page is now, in tolerances: past 1 or -1, it is a finding.
   * @param {Pair[]} [restyled] The pairs whose traits may differ from those in `before`.
   * @param {Float64Array} [before]
   */
  measure(restyled = this.pairs, before = new Float64Array(this.length)) {
    const residuals = before.slice();
    const scroll = [scrollX, scrollY];
    for (const { thing } of this.pairs) thing.edges = place(thing, scroll);
    this.gaps.forEach((gap, n) => {
      const [now, want] = lengthsOf(gap);
      const hasVanished = Number.isNaN(now) && gap.to.side !== PITCH;
      residuals[n] = hasVanished ? 1000 : (now - want || 0) / (gap.to.side === PITCH ? TOLERANCE / 2 : TOLERANCE);
    });
    const passed = new Map();
    for (const { thing, partner, traits, first } of restyled) {
      thing.look = lookOf(thing, passed);
      if (thing.kind !== "text") thing.size = sizeOf(thing);
      traits.forEach((trait, n) => {
        residuals[first + n] = trait.residual(thing, partner) || 0;
      });
    }
    return residuals;
  }

  /** The pairs that a rule for these elements can restyle. @param {Element[]} elements */
  pairsUnder(elements) {
    const roots = new Set(elements);
    /** @type {(thing: Thing | null) => boolean} */
    const isUnder = (thing) => !!thing && (roots.has(thing.element) || isUnder(thing.parent));
    const isWhole = roots.has(document.documentElement) || roots.has(document.body);
    return isWhole ? this.pairs : this.pairs.filter(({ thing }) => isUnder(thing));
  }

  /** The elements whose boxes add up to a gap, or bound it. @param {Gap} gap */
  elementsOf(gap) {
    const { near, far, common, above } = pathOf(gap);
    const isWidth = gap.axis === "x" && gap.to.thing === gap.from.thing;
    const path = [...near, ...far, common, ...(isWidth ? above : above.slice(0, 1))];
    const spacers = path.flatMap(({ children }) => children.filter((each) => !each.partner && !holdsPair(each)));
    return [...new Set([...path, ...spacers].map(({ element }) => element))];
  }
}
