// Finds the cause of each difference. A fix is tried on the page, and whatever it puts right is counted under it.

import { BOTTOM, MIDDLE, PITCH, pixels, RIGHT, ROOM, SIDES, TOP } from "../model/nodes.js";
import { lengthsOf, pathOf } from "../residuals/gaps.js";
import { px, TOLERANCE } from "../residuals/traits.js";
import { breaksOf } from "./breaks.js";
import { likelihood } from "./conventions.js";
import { fixesFor, peersOf, scaled } from "./fixes.js";
import { variablesWith } from "./variables.js";

/**
 * @import { Comparison } from "../residuals/comparison.js"
 * @import { Fix } from "./fixes.js"
 * @import { Gap } from "../residuals/gaps.js"
 * @import { NodeData, LiveNode } from "../model/nodes.js"
 *
 * @typedef {{property: string, longhand: string, is: string, want: string}} Measurement
 *
 * @typedef {object} Cause
 * @property {LiveNode} node
 * @property {string} property
 * @property {string} longhand The property whose rule decides it.
 * @property {string} is
 * @property {string} want
 * @property {{node: LiveNode, strength: number, property?: string, axis?: string}[]} effects A strength of 1 is just
 *   enough to be noticed. `property` is that of a trait, and `axis` that of a gap.
 */

const NOTICED_GAP = 3 / TOLERANCE;
const MAX_CREEP = 2;
/** Trials times the size of the page. Past it, a difference is reported as it stands. */
const BUDGET = 100_000;
const FEW = 6;
/** What a fix loses in likelihood for each that is proposed before it. */
const BY_PLACE = 0.1;
const TYPE = /^(font-|letter-spacing|text-transform)/;
const FIRST = ["font-size", "color"];

/** Inline styles that are set to try a fix, and undone afterwards. */
class Overrides {
  /** @type {[Element, string | null][]} */
  undos = [];

  /** @param {Element} element @param {string[]} names @param {string} value */
  set(element, names, value) {
    const { style } = /** @type {HTMLElement} */ (element);
    this.undos.push([element, element.hasAttribute("style") ? style.cssText : null]);
    for (const name of names) style.setProperty(name, value, "important");
  }

  /** Whether a fix has already set one of the properties. @param {Element} element @param {string[]} names */
  has(element, names) {
    const { style } = /** @type {HTMLElement} */ (element);
    return this.undos.some(([changed]) => changed === element) && names.some((name) => style.getPropertyPriority(name));
  }

  undo(count = this.undos.length) {
    for (const [element, css] of this.undos.splice(this.undos.length - count).reverse()) {
      /** @type {HTMLElement} */ (element).style.cssText = css ?? "";
      if (css === null && element.getAttribute("style") === "") element.removeAttribute("style");
    }
  }
}

class Diagnosis {
  /** @type {Cause[]} */
  causes = [];
  overrides = new Overrides();
  /** Whether blocks are still arranged otherwise, once the keywords that were found are changed. */
  stillRearranged = true;
  /** @type {number[]} The strengths of what differs for that reason. */
  displaced = [];
  /** @type {Map<string, string>} What each variable that was blamed should be. It cannot be two things. */
  variables = new Map();

  /** @param {Comparison} comparison */
  constructor(comparison) {
    this.comparison = comparison;
    this.now = comparison.measure();
    this.trials = Math.max(BUDGET / (comparison.pairs.length + 50), 20);
    /** @type {Map<number, Cause["effects"][number]>} The measures that no cause accounts for yet. */
    this.open = new Map();
    /** @type {(n: number, node: LiveNode, noticed: number, what: {property?: string, axis?: string}) => unknown} */
    const note = (n, node, noticed, what) =>
      comparison.isOff(this.now, n) && this.open.set(n, { node, strength: Math.abs(this.now[n]) / noticed, ...what });
    for (const [n, { to, axis }] of comparison.gaps.entries()) note(n, to.node, NOTICED_GAP, { axis });
    for (const { node, traits, first } of comparison.pairs)
      for (const [n, { noticed, property }] of traits.entries()) note(first + n, node, noticed, { property });
  }

  /** @param {number[]} measures */
  close(measures) {
    const effects = measures.flatMap((n) => this.open.get(n) ?? []);
    for (const n of measures) this.open.delete(n);
    return effects;
  }

  closeFixed() {
    return this.close([...this.open.keys()].filter((n) => !this.comparison.isOff(this.now, n)));
  }

  /**
   * The variable that closes measure `n` if it is given the wanted value, and opens no other.
   * @param {number} n @param {Element} element @param {string[]} values The value in the app, and in the design.
   */
  variableBehind(n, element, [is, want]) {
    const { comparison } = this;
    return variablesWith(element, is).find(({ name, host }) => {
      if ((this.variables.get(name) ?? want) !== want || this.trials-- <= 0) return false;
      this.overrides.set(host, [name], want);
      const residuals = this.comparison.measure();
      this.overrides.undo(1);
      const isCause = !residuals.some(
        (_, m) => comparison.isOff(residuals, m) && (m === n || !comparison.isOff(this.now, m)),
      );
      if (isCause) this.variables.set(name, want);
      return isCause;
    })?.name;
  }

  /** The traits that differ, as they are before anything is tried. */
  offTraits() {
    return this.comparison.pairs.flatMap(({ node, partner, traits, first }) =>
      traits.flatMap((trait, n) =>
        this.open.has(first + n)
          ? [{ n: first + n, node, property: trait.property, values: trait.values(node, partner) }]
          : [],
      ),
    );
  }

  /** @param {ReturnType<Diagnosis["offTraits"]>} off */
  explainTraits(off) {
    off.sort((a, b) => FIRST.indexOf(b.property) - FIRST.indexOf(a.property));
    for (const alike of Map.groupBy(off, ({ property, values }) => property + values).values()) {
      const open = alike.filter(({ n }) => this.open.has(n));
      const variable = open.length ? this.variableBehind(open[0].n, open[0].node.element, open[0].values) : "";
      for (const { n, node, property, values } of open) {
        const own = variable && getComputedStyle(node.element).getPropertyValue(variable) ? variable : "";
        const ring = /^border-(?!.*radius)/.test(property) && node.appearance.css.ring;
        const longhand = ring ? ring.replace("outline", "outline-width") : property.replace(/^border-\w+$/, "$&-width");
        const blamed = { property: own || property, longhand: own || longhand };
        this.causes.push({ node, ...blamed, is: values[0], want: values[1], effects: this.close([n]) });
        if (!node.pseudo) this.overrides.set(node.element, [property], values[1]);
      }
      if (!open.length || this.trials-- <= 0) continue;
      this.now = this.comparison.measure();
      this.causes[this.causes.length - 1].effects.push(...this.closeFixed());
    }
  }

  /** @param {Fix} fix @param {Element[]} elements */
  tried({ longhands, want }, elements) {
    this.trials--;
    for (const element of elements) this.overrides.set(element, longhands, want);
    const residuals = this.comparison.measure([], this.now);
    this.overrides.undo(elements.length);
    return residuals;
  }

  /** Whether a fix takes those elements further from their own size, to move something else. @param {Float64Array} residuals @param {Element[]} elements */
  worsensOwnSize(residuals, elements) {
    return this.comparison.gaps.some(
      ({ to, from }, n) =>
        to.node === from.node &&
        this.comparison.isOff(residuals, n) &&
        Math.abs(residuals[n]) > Math.abs(this.now[n]) + NOTICED_GAP &&
        elements.includes(to.node.element),
    );
  }

  /** The fix that closes gap `n` and leaves the fewest others open. Of those, the likeliest. @param {number} n */
  bestFix(n) {
    const { gaps, conventions } = this.comparison;
    this.comparison.measure([], this.now);
    const [length, wanted] = lengthsOf(gaps[n]);
    const count = (/** @type {Float64Array} */ residuals) =>
      gaps.filter((_, row) => this.comparison.isOff(residuals, row)).length;
    /** @type {{fix?: Fix, elements: Element[], left: number, odds: number}} */
    let best = { elements: [], left: count(this.now), odds: Number.POSITIVE_INFINITY };
    // A picture tells no fraction of a pixel.
    const isRough = !!gaps[n].to.node.partner?.edgeDoubt && gaps[n].to.side !== PITCH;
    const rounded = (/** @type {Fix} */ fix) =>
      isRough && /^-?[\d.]+px$/.test(fix.want) ? { ...fix, want: px(Math.round(pixels(fix.want))) } : fix;
    for (const [place, first] of fixesFor(gaps[n], length - wanted)
      .map(rounded)
      .entries()) {
      if (gaps[n].isStructural && first.want.endsWith("px")) continue;
      for (const elements of peersOf(first)) {
        if (elements.some((element) => this.overrides.has(element, first.longhands))) continue;
        if (this.trials <= 0) return best;
        let [fix, residuals] = [first, this.tried(first, elements)];
        // What is centred, or a share of its holder, moves by a part of the change.
        const further =
          this.comparison.isOff(residuals, n) && scaled(first, this.now[n] / (this.now[n] - residuals[n]));
        if (further) [fix, residuals] = [rounded(further), this.tried(rounded(further), elements)];
        if (this.comparison.isOff(residuals, n)) break;
        if (this.worsensOwnSize(residuals, elements)) continue;
        const [left, odds] = [count(residuals), likelihood(fix, conventions) - place * BY_PLACE];
        if (left < best.left || (left === best.left && odds > best.odds)) best = { fix, elements, left, odds };
        if (!left) break;
      }
    }
    return best;
  }

  /** Where few gaps are open, the fix of another may close gap `n` and all the rest. @param {number} n @param {number[]} open */
  bestOfFew(n, open) {
    const own = { ...this.bestFix(n), closes: n };
    const others = open.length <= FEW ? open.filter((other) => other !== n) : [];
    const whole = [own, ...others.map((other) => ({ ...this.bestFix(other), closes: other }))];
    return whole.filter(({ fix, left }) => fix && !left).sort((a, b) => b.odds - a.odds)[0] ?? own;
  }

  /** @param {Map<number, Measurement>} measurements Each open gap's values, before anything was tried. */
  explainGaps(measurements) {
    const { gaps } = this.comparison;
    // Widths decide where lines break, and so heights.
    const rank = (/** @type {Gap} */ { axis, to, from }) =>
      to.side === PITCH ? 2 : axis === "y" ? 3 : to.node === from.node ? 1 : 0;
    // What is wrong higher up, further out or further left may be all that is wrong further down or in.
    const depth = (/** @type {Gap} */ gap) =>
      gap.axis === "y"
        ? (gap.to.node.partner?.edges[gap.to.side] ?? 0)
        : pathOf(gap).above.length + (gap.to.node.partner?.edges[gap.to.side] ?? 0) / 1e5;
    const open = () => [...this.open.keys()].filter((n) => n < gaps.length);
    for (const n of open().sort((a, b) => rank(gaps[a]) - rank(gaps[b]) || depth(gaps[a]) - depth(gaps[b]))) {
      if (!this.open.has(n) || this.trials <= 0) continue;
      const { fix, elements, closes } = this.bestOfFew(n, open());
      if (!fix) continue;
      const variable = this.variableBehind(closes, fix.box.element, [fix.is, fix.want]);
      for (const element of elements) this.overrides.set(element, fix.longhands, fix.want);
      this.now = this.comparison.measure();
      const blamed = { property: variable ?? fix.property, longhand: variable ?? fix.longhands[0] };
      this.causes.push({ ...fix, ...blamed, node: fix.box, effects: this.closeFixed() });
    }
    this.stillRearranged = open().some((n) => gaps[n].isStructural && !gaps[n].soft);
    this.displaced = this.close(open().filter((n) => gaps[n].isStructural)).map(({ strength }) => strength);
    for (const [node, own] of Map.groupBy(open(), (n) => gaps[n].to.node)) {
      // A text is as wide as its type makes it.
      const type = this.causes.find((cause) => cause.node === node && TYPE.test(cause.longhand));
      if (type && own.every((n) => gaps[n].from.node === node)) {
        type.effects.push(...this.close(own));
        continue;
      }
      const [n] = own.toSorted((a, b) => Math.abs(this.now[b]) - Math.abs(this.now[a]));
      this.causes.push({ node, .../** @type {Measurement} */ (measurements.get(n)), effects: this.close(own) });
    }
  }
}

/** What to call a gap whose cause is not known. @param {Gap} gap */
export function named({ to, from, axis, isPlace, isClearance }) {
  if (isClearance) return { property: "place beside its neighbour", longhand: "display" };
  if (to.side === ROOM) return { property: "line breaks", longhand: "width" };
  if (isPlace && to.side !== MIDDLE) return { property: `${SIDES[to.side]} edge`, longhand: "margin-left" };
  if (to.side === PITCH) return { property: "line-height", longhand: "line-height" };
  if (to.side === MIDDLE) return { property: "centre line", longhand: "text-align" };
  if (to.node.kind === "page" && axis === "x") return { property: "page width", longhand: "width" };
  if (to.node === from.node) {
    const size = axis === "x" ? "width" : "height";
    return { property: to.side > BOTTOM ? "line breaks" : size, longhand: size };
  }
  if (to.side === BOTTOM) return { property: "space at the bottom", longhand: "padding-bottom" };
  if (axis === "y") return { property: "space above", longhand: "margin-top" };
  return { property: to.side === RIGHT ? "right edge" : "space to the left", longhand: "margin-left" };
}

/** A gap's two values, in whole pixels or in lines and words. @param {Gap} gap @returns {Measurement} */
function measurementOf(gap) {
  const [names, { paragraph }] = [named(gap), gap.to.node];
  const breaks = names.property === "line breaks" && paragraph && breaksOf(paragraph);
  if (breaks) return { ...names, is: breaks[0], want: breaks[1] };
  const [length, wanted] = lengthsOf(gap);
  const whole =
    gap.to.side === PITCH
      ? [length, wanted]
      : [0, wanted - length].map((more) => Math.round(length) + Math.round(more));
  const [is, want] = whole.map(px);
  return { ...names, property: names.property.replace("line breaks", "text width"), is, want };
}

/** Differences under the tolerance can add up down the page. @param {Comparison} comparison @returns {Cause[]} */
function creep({ pairs, extra, missing, gaps, isAnchored }) {
  if (extra.length || missing.length || !isAnchored) return [];
  const judged = new Set(gaps.filter(({ soft, to }) => !soft && to.side === TOP).map(({ to }) => to.node));
  const drift = (/** @type {{node: LiveNode, partner: NodeData}} */ { node, partner }) =>
    Math.abs(node.edges[TOP] - partner.edges[TOP]);
  // Another rasteriser rounds each line its own way, and that adds up too.
  const isSharp = (/** @type {NodeData} */ { edgeDoubt }) => (edgeDoubt?.[TOP] ?? 0) < TOLERANCE;
  const crept = pairs.filter((pair) => judged.has(pair.node) && isSharp(pair.partner) && drift(pair) > MAX_CREEP);
  return crept.slice(0, 1).map(({ node, partner }) => ({
    node,
    property: "top",
    longhand: "margin-top",
    is: px(Math.round(node.edges[TOP])),
    want: px(Math.round(partner.edges[TOP])),
    effects: [{ node, axis: "y", strength: Math.max(...crept.map(drift)) / 12 }],
  }));
}

/** Stops transitions, so that an edit shows at once. Returns what starts them again. */
function holdStill() {
  const sheet = new CSSStyleSheet();
  sheet.replaceSync("@layer trueup { *, ::before, ::after { transition: none !important } }");
  document.adoptedStyleSheets.push(sheet);
  return () => {
    document.documentElement.getBoundingClientRect();
    document.adoptedStyleSheets = document.adoptedStyleSheets.filter((other) => other !== sheet);
  };
}

/** Finds the causes, and leaves the page as it was. @param {Comparison} comparison */
export function causesOf(comparison) {
  const diagnosis = new Diagnosis(comparison);
  if (!diagnosis.open.size) return { causes: creep(comparison), rearranged: [], displaced: [] };
  const open = [...comparison.gaps.entries()].filter(([n]) => diagnosis.open.has(n));
  const measurements = new Map(open.map(([n, gap]) => [n, measurementOf(gap)]));
  const resume = holdStill();
  try {
    // The size of a pseudo-element may follow from the layout.
    const traits = Object.groupBy(diagnosis.offTraits(), ({ property }) =>
      /^(width|height)$/.test(property) ? "late" : "early",
    );
    diagnosis.explainTraits(traits.early ?? []);
    diagnosis.explainGaps(measurements);
    diagnosis.explainTraits(traits.late ?? []);
  } finally {
    diagnosis.overrides.undo();
    resume();
  }
  const { causes, displaced, stillRearranged } = diagnosis;
  return { causes, displaced, rearranged: stillRearranged ? comparison.rearranged : [] };
}
