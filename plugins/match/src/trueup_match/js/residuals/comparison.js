// The open page against a design: a list of residuals, each of which is zero where the two agree.

import {
  appearanceOf,
  BOTTOM,
  holdsPair,
  LEFT,
  MIDDLE,
  PITCH,
  pixels,
  place,
  RIGHT,
  ROOM,
  sizeOf,
  TOP,
} from "../model/nodes.js";
import { axisOfMeter, sharesOnlyItsFrame } from "../pairing/data.js";
import { scoped } from "../pairing/scope.js";
import { markStructural } from "./arrangement.js";
import { doubtOf, freedomOf, gapsOf, heldGaps, lengthsOf, pathOf } from "./gaps.js";
import { HELD_TRAITS, hasSameFace, TOLERANCE, traitsOf } from "./traits.js";
import { findRooms, markJumping } from "./wrapping.js";

/**
 * @import { LiveNode, NodeData } from "../model/nodes.js"
 * @import { Rearranged } from "./arrangement.js"
 * @import { Gap } from "./gaps.js"
 * @import { Trait } from "./traits.js"
 *
 * @typedef {{node: LiveNode, partner: NodeData, traits: Trait[], first: number}} Pair `first` numbers its first trait.
 * @typedef {{node: LiveNode, is: string, want: string, wantRect?: number[]}} Content Sample content, which costs nothing.
 *
 * @typedef {object} Pairing
 * @property {LiveNode[]} nodes The page first. Those that the design has too have a `partner`.
 * @property {number} coverage How sure it is that this is the screen that was designed, from 0 to 1.
 * @property {LiveNode[]} extra
 * @property {NodeData[]} missing
 * @property {LiveNode[]} moved What the design has in another order.
 * @property {Content[]} content
 * @property {number[][]} [removed] Where the app has rows that the design does not.
 * @property {{extra: NodeData[], missing: NodeData[]}} unmatched Content across which no distance can be judged.
 * @property {import("../diagnose/conventions.js").Conventions} [conventions]
 * @property {boolean} judgesAcross False for a design that is drawn for another width.
 * @property {boolean} [isRounded] Whether the design rounds the height of each line, which adds up down the page.
 */

/** The residual, in tolerances, of a distance to something that is no longer shown. */
const VANISHED = 1000;
/** What a node that only one side has adds to the misfit: as much as a few wrong lengths. */
const UNPAIRED = 5;
/** Pixels. A narrower box says little about the centre of a page. */
const PANEL = 200;
const OFF_CENTRE = 8;
/** Pixels by which a block is narrowed, to see what follows its width. */
const NUDGE = 24;
/** Ems by which an edge of a line may differ from one font to another. */
const OTHER_METRICS = 0.1;

/** @param {Gap} gap */
const unitOf = ({ to }) => (to.side === PITCH ? TOLERANCE / 2 : TOLERANCE);

/** Whether it has other letters than the design, and so another width. @param {LiveNode} node */
const hasOtherLetters = (node) =>
  node.kind === "text" && !!node.partner && (!!node.partner.isContent || !hasSameFace(node, node.partner));

/** @param {Gap} gap */
const doubtOfFace = ({ to, from }) =>
  [to.node, from.node]
    .filter((node) => node.kind === "text" && node.partner && !hasSameFace(node, node.partner))
    .reduce((sum, { appearance }) => sum + OTHER_METRICS * pixels(appearance.css["font-size"]), 0);

/** Whether it is a box that paints nothing on either side. @param {LiveNode} node */
const isBare = ({ kind, partner, paints, optional, pseudo, children }) =>
  kind === "box" && !(partner || paints || optional || pseudo || children.some((child) => "side" in child));

/** Residuals are numbered: the gaps first, and then each pair's traits. */
export class Comparison {
  /** @param {Pairing} pairing @param {boolean} fullPage @param {boolean} holds Whether to add what a search must not spoil. */
  constructor(pairing, fullPage, holds) {
    const { nodes, coverage, extra, missing, moved, content, unmatched, judgesAcross, isPart } = scoped(pairing);
    const [page] = nodes;
    this.nodes = nodes;
    this.conventions = pairing.conventions;
    this.coverage = coverage;
    this.isFrameOnly = sharesOnlyItsFrame(nodes);
    this.extra = extra;
    this.missing = missing;
    this.moved = moved;
    this.content = content;
    this.removed = pairing.removed ?? [];
    this.isPart = isPart;
    this.isRounded = !!pairing.isRounded;
    /** Whether each node should be at the same place on the page as its partner. */
    this.isAnchored =
      !isPart &&
      !this.isRounded &&
      page.partner?.edges[TOP] === 0 &&
      !unmatched.extra.length &&
      !unmatched.missing.length;
    const hasEnd = fullPage && Math.max(page.rect[BOTTOM], page.partner?.rect[BOTTOM] ?? 0) > innerHeight;
    findRooms(nodes);
    const { gaps, unjudged, rearranged } = gapsOf(nodes, unmatched, hasEnd);
    this.rearranged = rearranged;
    this.gaps = gaps.filter(
      ({ axis, from, to }) => (judgesAcross || axis === "y") && !(isPart && [from.node, to.node].includes(page)),
    );
    /** @type {LiveNode[]} The bars whose length is data. */
    this.meters = [];
    this.dropDataDependent();
    /** @type {Pair[]} */
    this.pairs = nodes.flatMap((node) => {
      if (!node.partner || (isPart && node === page)) return [];
      const { doubt } = node.partner;
      const traits = traitsOf(node, node.partner).filter(({ property }) => !doubt || property in doubt);
      return [{ node, partner: node.partner, traits, first: 0 }];
    });
    this.dropWordDependent(nodes.filter(hasOtherLetters));
    markStructural(this.gaps, rearranged);
    this.markWidthDependent(rearranged.filter(({ isOrder, is }) => isOrder && is.endsWith(" of")));
    markJumping(this.gaps);
    if (holds) this.gaps.push(...heldGaps(nodes, [...unjudged, ...this.gaps.filter((gap) => gap.isStructural)]));
    /** @type {LiveNode[]} Those whose places are measured. */
    this.placed = [
      ...new Set([...this.pairs.map(({ node }) => node), ...this.gaps.flatMap(({ to, from }) => [to.node, from.node])]),
    ];
    const bare = nodes.filter((node) => holds && isBare(node) && node.element !== page.element);
    this.pairs.push(...bare.map((node) => ({ node, partner: { ...node }, traits: HELD_TRAITS, first: 0 })));
    /** @type {number[]} For each residual: past this, either way, it is a finding. */
    this.limits = this.gaps.map((gap) => Math.max((doubtOf(gap) + doubtOfFace(gap)) / unitOf(gap), 1));
    /** For each gap: how far it may be from zero at no cost at all. Only a soft one has any. */
    this.freedoms = this.gaps.map((gap) => freedomOf(gap) / TOLERANCE);
    for (const pair of this.pairs) {
      pair.first = this.limits.length;
      this.limits.push(
        ...pair.traits.map(({ property, unit }) => Math.max((pair.partner.doubt?.[property] ?? 0) / unit, 1)),
      );
    }
  }

  /** Leaves out the gaps that say how full a meter is. */
  dropDataDependent() {
    const meters = new Map(this.nodes.map((node) => [node, axisOfMeter(node)]));
    this.gaps = this.gaps.filter(({ to, from, axis }) => ![to, from].some(({ node }) => meters.get(node) === axis));
    this.meters = this.nodes.filter((node) => meters.get(node));
  }

  /** Leaves out the gaps that change when those texts get longer. @param {LiveNode[]} texts */
  dropWordDependent(texts) {
    const words = texts.flatMap(({ ranges: [range] }) => (range ? [range] : []));
    if (!texts.length) return;
    const before = this.gapLengths();
    const undo = words.map((range) => {
      const [data, at, end] = [/** @type {Text} */ (range.startContainer), range.startOffset, range.endOffset];
      data.insertData(at, "nnn");
      return () => {
        data.deleteData(at, 3);
        range.setEnd(data, end);
      };
    });
    const after = this.gapLengths();
    for (const step of undo) step();
    this.gapLengths();
    const loose = new Set(texts);
    /** @type {(node: LiveNode) => boolean} */
    const holdsParagraph = (node) =>
      loose.has(node)
        ? [node, node.partner].some((side) => !Number.isNaN(side?.edges[PITCH]))
        : node.children.some(holdsParagraph);
    this.gaps = this.gaps.filter(({ to, from, axis }, n) => {
      if (to.side === PITCH || (to.side === ROOM && !to.node.partner?.isContent)) return true;
      const isSize = to.node === from.node && (loose.has(to.node) || (axis === "y" && holdsParagraph(to.node)));
      const isInField = axis === "x" && loose.has(to.node) && !to.node.ranges.length && to.side !== 0;
      return !isSize && !isInField && Math.abs(after[n] - before[n]) < TOLERANCE;
    });
    // Only its centre line says where a centred text is, so that must count.
    for (const gap of this.gaps)
      if (gap.to.side === MIDDLE && loose.has(gap.to.node) && !holdsParagraph(gap.to.node)) gap.soft = false;
  }

  /** Marks the gaps that follow the widths of blocks swapped in a row. @param {Rearranged[]} swapped */
  markWidthDependent(swapped) {
    const blocks = new Set(swapped.flatMap(({ node, other }) => [node, other]).filter(({ kind }) => kind === "box"));
    const resized = [...blocks].filter(({ size, partner }) => !partner || Math.abs(size[0] - partner.size[0]) > NUDGE);
    if (!resized.length) return;
    const before = this.gapLengths();
    const nudges = resized.map(({ element, size }) => {
      const width = `${size[0] - NUDGE}px`;
      return element.animate({ minWidth: [width, width], maxWidth: [width, width] }, { fill: "both" });
    });
    const after = this.gapLengths();
    for (const nudge of nudges) nudge.cancel();
    this.gapLengths();
    for (const [n, gap] of this.gaps.entries())
      gap.isStructural ||= gap.axis === "x" && Math.abs(after[n] - before[n]) > TOLERANCE;
  }

  /** The length of each gap, as the page is now. */
  gapLengths() {
    const scroll = [scrollX, scrollY];
    for (const { node } of this.pairs) node.edges = place(node, scroll);
    return this.gaps.map((gap) => lengthsOf(gap)[0]);
  }

  /**
   * Every residual as the page is now, in tolerances.
   * @param {Pair[]} [restyled] The pairs whose traits may differ from those in `before`.
   * @param {Float64Array} [before]
   * @param {boolean} [hasMoved] Whether the gaps may.
   */
  measure(restyled = this.pairs, before = new Float64Array(this.limits.length), hasMoved = true) {
    const residuals = before.slice();
    const scroll = [scrollX, scrollY];
    if (hasMoved) for (const node of this.placed) node.edges = place(node, scroll);
    for (let n = 0; hasMoved && n < this.gaps.length; n++) {
      const [now, want] = lengthsOf(this.gaps[n]);
      const hasVanished = Number.isNaN(now) && this.gaps[n].to.side !== PITCH;
      residuals[n] = hasVanished ? VANISHED + this.freedoms[n] : (now - want || 0) / unitOf(this.gaps[n]);
    }
    const passed = new Map();
    for (const { node, partner, traits, first } of restyled) {
      node.appearance = appearanceOf(node, passed);
      if (node.kind !== "text") node.size = sizeOf(node);
      for (let n = 0; n < traits.length; n++) residuals[first + n] = traits[n].residual(node, partner) || 0;
    }
    return residuals;
  }

  /** Whether a residual is a finding. @param {Float64Array} residuals @param {number} n */
  isOff(residuals, n) {
    return !this.gaps[n]?.soft && Math.abs(residuals[n]) > this.limits[n];
  }

  /** One number for all that differs, which does not depend on how an earlier comparison paired the page. */
  misfit() {
    const residuals = this.measure();
    const off = residuals.filter((_, n) => this.isOff(residuals, n));
    return off.reduce(
      (sum, residual) => sum + Math.log1p(Math.abs(residual)),
      UNPAIRED * (this.missing.length + this.extra.length),
    );
  }

  /** What the design intends: which texts it lacks, which have its colour or place, and whether it is centred. @param {Float64Array} residuals */
  intent(residuals) {
    const wordsOf = (/** @type {LiveNode} */ { ranges }) =>
      ranges.map(({ startContainer }) => (startContainer.nodeValue ?? "").trim().replace(/\s+/g, " "));
    const isColoured = (/** @type {Pair} */ { traits, first }, /** @type {string} */ name) =>
      traits.some(({ property }, n) => property === name && !this.isOff(residuals, first + n));
    const wrongFills = new Set(
      this.pairs
        .filter(
          (pair) =>
            pair.traits.some(({ property }) => property === "background-color") &&
            !isColoured(pair, "background-color"),
        )
        .map(({ node }) => node),
    );
    /** @type {(node: LiveNode | null) => boolean} */
    const isOnWrongFill = (node) =>
      !!node && (wrongFills.has(node) || (!(node.partner && node.kind !== "text") && isOnWrongFill(node.parent)));
    const coloured = this.pairs.filter((pair) => isColoured(pair, "color") && !isOnWrongFill(pair.node));
    const ownWords = (/** @type {{node: LiveNode}} */ { node }) => node.ownWords ?? wordsOf(node);
    // Texts are known by their words alone, so one in wrong colours speaks for all that have its words.
    const right = new Set(coloured);
    const wrong = new Set(this.pairs.filter((pair) => pair.node.kind === "text" && !right.has(pair)).flatMap(ownWords));
    const moved = new Set(
      this.gaps.flatMap(({ to, from }, n) => (this.isOff(residuals, n) ? [to.node, from.node] : [])),
    );
    const texts = this.pairs.filter(({ node }) => node.kind === "text");
    return {
      asPlaced: texts.filter(({ node }) => !moved.has(node)).flatMap(ownWords),
      absent: this.extra.flatMap(wordsOf),
      asDesigned: coloured.flatMap(ownWords).filter((words) => !wrong.has(words)),
      isCentred: this.isDesignCentred(),
    };
  }

  /** Whether the design has its panels, taken together, in the middle of the page. */
  isDesignCentred() {
    const width = document.documentElement.clientWidth;
    const edges = this.pairs
      .filter(
        ({ node, partner: { size } }) => node.paints && node.kind === "box" && PANEL < size[0] && size[0] < width - 2,
      )
      .flatMap(({ partner: { rect } }) => [rect[LEFT], rect[RIGHT]]);
    return Math.abs(Math.min(...edges) + Math.max(...edges) - width) / 2 < OFF_CENTRE;
  }

  /** The pairs that a rule for these elements can restyle. @param {Element[]} elements */
  pairsUnder(elements) {
    const roots = new Set(elements);
    /** @type {(node: LiveNode | null) => boolean} */
    const isUnder = (node) => !!node && (roots.has(node.element) || isUnder(node.parent));
    const isWhole = roots.has(document.documentElement) || roots.has(document.body);
    return isWhole ? this.pairs : this.pairs.filter(({ node }) => isUnder(node));
  }

  /** The elements whose boxes add up to a gap, or bound it. @param {Gap} gap */
  elementsOf(gap) {
    const { near, far, common, above } = pathOf(gap);
    const isWidth = gap.axis === "x" && gap.to.node === gap.from.node;
    const path = [...near, ...far, common, ...(isWidth ? above : above.slice(0, 1))];
    const spacers = gap.isPlace
      ? []
      : path.flatMap(({ children }) => children.filter((child) => !child.partner && !holdsPair(child)));
    return [...new Set([...path, ...spacers].map(({ element }) => element))];
  }
}
