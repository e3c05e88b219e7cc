// Parts a page into sections. The layout of each is brought to match as a whole, or left as it was.

/**
 * @import { LiveNode } from "../../../../match/src/trueup_match/js/model/nodes.js"
 * @import { Comparison } from "../../../../match/src/trueup_match/js/residuals/comparison.js"
 *
 * @typedef {{number: number, rect: number[], unpaired: number, is_rearranged: boolean, lacks_font: boolean}} SectionFact
 */

/** The most texts, images and painted boxes in a section. A larger one is split, as it is not seen at a glance. */
const MOST = 30;
/** A part with fewer, such as a heading, belongs to the section around it. */
const FEWEST = 5;

/** @param {LiveNode} node @returns {number} */
const sizeOf = (node) =>
  Number(node.paints && !node.optional) + node.children.reduce((sum, own) => sum + sizeOf(own), 0);

/** @param {number[][]} rects */
export const union = (rects) =>
  [0, 1, 2, 3].map((side) => (side < 2 ? Math.min : Math.max)(...rects.map((own) => own[side])));

/** @param {number[]} outer @param {number[]} inner */
function holdsMiddle(outer, inner) {
  const middle = [(inner[0] + inner[2]) / 2, (inner[1] + inner[3]) / 2];
  return middle.every((at, axis) => outer[axis] <= at && at <= outer[axis + 2]);
}

export class Sections {
  /** @type {Map<Element, number>} A section keeps its number from one pairing to the next. */
  numbers = new Map();
  /** @type {Map<LiveNode, number>} */
  ofNode = new Map();

  /** @param {LiveNode} page */
  part(page) {
    this.ofNode.clear();
    this.take(page, 0, sizeOf(page) > MOST);
  }

  /** @param {LiveNode} node @param {number} number @param {boolean} isParted */
  take(node, number, isParted) {
    this.ofNode.set(node, number);
    for (const child of node.children) {
      const size = isParted ? sizeOf(child) : 0;
      if (size >= FEWEST && !this.numbers.has(child.element)) this.numbers.set(child.element, this.numbers.size + 1);
      this.take(child, size >= FEWEST ? (this.numbers.get(child.element) ?? number) : number, size > MOST);
    }
  }

  /** Each section's problems, other than its lengths. @param {Comparison} comparison @returns {SectionFact[]} */
  facts({ nodes, extra, moved, missing, rearranged, pairs }) {
    const inOtherFont = pairs.filter(({ node, partner, traits }) =>
      traits.some((trait) => trait.property === "font-family" && trait.residual(node, partner)),
    );
    return [...Map.groupBy(nodes, (node) => this.ofNode.get(node) ?? 0)].map(([number, own]) => {
      const isOwn = (/** @type {{node: LiveNode}} */ { node }) => this.ofNode.get(node) === number;
      const leaves = own.filter(({ partner, kind }) => partner && kind !== "box" && kind !== "page");
      const [here, there] = [leaves.map(({ rect }) => rect), leaves.map((node) => (node.partner ?? node).rect)].map(
        union,
      );
      const spare = [...extra, ...moved].filter(
        (node) => node.kind === "text" && isOwn({ node }) && holdsMiddle(here, node.rect),
      );
      const lacked = missing.filter(({ kind, rect }) => kind === "text" && holdsMiddle(there, rect));
      return {
        number,
        rect: own[0].rect,
        unpaired: spare.length + lacked.length,
        is_rearranged: rearranged.some(isOwn),
        lacks_font: inOtherFont.some(isOwn),
      };
    });
  }
}
