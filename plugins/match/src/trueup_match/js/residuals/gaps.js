// Chooses the distances that say where everything is. Each is between neighbours, so one shift shows once.

import { holds } from "../extract/ground.js";
import { BOTTOM, blockOf, END, FOUR, LEFT, MIDDLE, PITCH, RIGHT, ROOM, START, TOP } from "../model/nodes.js";
import { differenceOf } from "./arrangement.js";

/**
 * @import { LiveNode, NodeData } from "../model/nodes.js"
 * @import { Rearranged } from "./arrangement.js"
 *
 * @typedef {{node: LiveNode, side: number}} Edge
 *
 * @typedef {object} Gap
 * @property {Edge} to
 * @property {Edge} from
 * @property {"x" | "y"} axis
 * @property {boolean} soft It may guide a search, but it is never a finding: an end of it cannot be seen, say.
 * @property {boolean} [isPlace] It is from the side of the page, so others add up to it.
 * @property {boolean} [isStructural] It differs because blocks are arranged otherwise, so no length should close it.
 * @property {boolean} [jumps] It does not follow a length smoothly, as it depends on where lines break.
 * @property {boolean} [isClearance] Any length will do that keeps two neighbours apart, and on their sides of each other.
 * @property {boolean} [isLabel] It is from the first text of a short line to the last, which are to stay on one line.
 * @property {number} [held] The design says nothing of it, so it should stay at this length, which it has in the app.
 *
 * @typedef {Record<"left" | "top" | "right" | "bottom" | "start" | "end", Edge> & {loose: Edge[], root: LiveNode}} Span
 *   The outermost paired edges of a subtree, and those of its left edges that are not tied to anything yet.
 */

const SMALL_BOX = 300;
/** The most by which lines of text may overlap the block before them, and still be under it. */
const MAX_OVERLAP = 15;
/** Pixels. A length that is in effect unlimited. */
const ANY_LENGTH = 1e4;
/** Pixels by which neighbours may overlap more than in the design. */
const CLEARANCE_SLACK = 3;
/** The share by which a `held` gap may change, as its neighbours do. */
const HELD_SHARE = 0.25;
/** Letters. A longer text is a sentence, which may break. */
const LABEL = 24;
/** Pixels. The error that is counted for a label that wraps to a second line. */
const WRAPPED = 16;

/** @param {Edge} edge */
export const wanted = ({ node, side }) => /** @type {NodeData} */ (node.partner).edges[side];

/** @param {Edge} edge */
const isKnown = (edge) => !!edge.node.partner && !Number.isNaN(wanted(edge) + edge.node.edges[edge.side]);

/** @param {Edge} edge */
const heightAt = ({ node }) => wanted({ node, side: BOTTOM }) - wanted({ node, side: TOP });

class GapChooser {
  /** @type {Map<string, Gap>} */
  gaps = new Map();
  /** @type {Rearranged[]} */
  rearranged = [];
  /** Whether edges that cannot be seen count, in this pass. */
  soft = false;

  /** @param {Edge | undefined} to @param {Edge | undefined} from @param {Partial<Gap>} [marks] */
  link(to, from, marks) {
    if (!to || !from) return;
    const key = [to, from].map(({ node, side }) => `${node.order}.${node.side}.${side}`).join();
    const axis = [TOP, BOTTOM, PITCH].includes(to.side) ? "y" : "x";
    const name = key + (marks?.isClearance ?? "");
    if (!this.gaps.has(name)) this.gaps.set(name, { to, from, axis, soft: this.soft, ...marks });
  }

  /** @param {Edge} to @param {Edge} from @param {Partial<Gap>} [marks] */
  keepApart(to, from, marks) {
    if (this.soft) this.link(to, from, { ...marks, isClearance: true });
  }

  /** @param {LiveNode} node @param {number} side */
  edge(node, side) {
    const counts = this.soft || (node.partner?.shows?.[side] !== false && !(node.optional && node.partner?.optional));
    return counts && isKnown({ node, side }) ? { node, side } : undefined;
  }

  /** @param {LiveNode} node @returns {Span | undefined} */
  text(node) {
    const [left, top, right, bottom, start, end] = [LEFT, TOP, RIGHT, BOTTOM, START, END].map((side) =>
      this.edge(node, side),
    );
    if (!(left && top && right && bottom && start && end)) {
      this.link(left, this.edge(/** @type {LiveNode} */ (node.parent), LEFT));
      return undefined;
    }
    this.link(right, left);
    this.link(bottom, top);
    const pitch = { node, side: PITCH };
    if (!Number.isNaN(wanted(pitch))) {
      for (const edge of [start, end]) this.link(edge, left);
      this.link(pitch, pitch);
    }
    return { left, top, right, bottom, start, end, loose: [left], root: node };
  }

  /** Ties each span to the one before it. @param {Span[]} spans @returns {Span | undefined} */
  flow([first, ...rest]) {
    if (!first) return undefined;
    const all = { ...first, loose: [...first.loose] };
    let last = first;
    for (const span of rest) {
      const difference = differenceOf(last, span);
      const marks = difference && (difference.wraps ? { jumps: true } : { isStructural: true });
      if (difference && !difference.wraps && !this.soft) this.rearranged.push(difference);
      const overlap = Math.min(heightAt(span.top) / 2, heightAt(all.bottom) / 2, MAX_OVERLAP);
      if (wanted(span.top) >= wanted(all.bottom) - overlap) {
        this.link(span.top, all.bottom, marks);
        this.keepApart(span.top, all.bottom, marks);
        all.loose.push(...span.loose);
      } else if (wanted(span.left) >= wanted(last.right) - 1) {
        this.link(span.top, last.top, marks);
        for (const edge of span.loose) this.link(edge, last.right, marks);
        this.keepApart(span.left, last.right, marks);
      } else if (span.start.node.kind === "text" && wanted(span.start) >= wanted(last.end) - 1) {
        this.link(span.top, last.bottom, marks);
        this.link(span.start, last.end, marks);
      } else {
        this.link(span.top, last.top, marks);
        all.loose.push(...span.loose);
      }
      for (const side of /** @type {const} */ (["left", "top"]))
        if (wanted(span[side]) < wanted(all[side]) - 0.5) all[side] = span[side];
      for (const side of /** @type {const} */ (["right", "bottom"]))
        if (wanted(span[side]) > wanted(all[side]) - 0.5) all[side] = span[side];
      all.end = span.end;
      last = span;
    }
    return all;
  }

  /**
   * @param {LiveNode} node
   * @param {Span[]} unanchored Collects positioned spans that have no edge here to be tied to.
   * @param {Span[]} fixed
   * @returns {Span | undefined}
   */
  span(node, unanchored, fixed) {
    if (node.kind === "text") return this.text(node);
    const [flowing, floating] = /** @type {Span[][]} */ ([[], []]);
    for (const child of node.children) {
      const span = this.span(child, floating, fixed);
      if (span) (child.position === "fixed" ? fixed : child.position === "absolute" ? floating : flowing).push(span);
    }
    const inner = this.flow(flowing);
    const [ownLeft, ownTop, ownRight, ownBottom] = FOUR.map((side) => this.edge(node, side));
    const [top, bottom] = [ownTop ?? inner?.top ?? ownBottom, ownBottom ?? inner?.bottom ?? ownTop];
    const [left, right] = [ownLeft ?? inner?.left ?? ownRight, ownRight ?? inner?.right ?? ownLeft];
    if (!(left && top && right && bottom)) {
      unanchored.push(...floating);
      return undefined;
    }
    if (node.kind === "page") floating.push(...fixed);
    for (const span of floating) this.link(span.top, top);
    this.link(inner?.top, ownTop);
    this.link(ownBottom, inner?.bottom ?? ownTop);
    // In an image, the edges of a box are surer than those of its text, so its height says what its paddings leave open.
    if (this.soft && node.partner?.edgeDoubt && ownTop && heightAt(ownTop) < SMALL_BOX) this.link(ownBottom, ownTop);
    this.link(node.kind === "page" ? this.edge(node, END) : ownRight, ownLeft);
    let loose = [inner, ...floating].flatMap((span) => span?.loose ?? []);
    if (ownLeft) {
      for (const edge of loose) this.link(edge, ownLeft);
      loose = [ownLeft];
    } else if (ownRight) loose.push(ownRight);
    const [start, end] = [ownLeft ?? inner?.start ?? left, ownRight ?? inner?.end ?? right];
    return { left, top, right, bottom, start, end, loose, root: node };
  }

  /** Where each node is across the page, and the room that each paragraph has. @param {LiveNode[]} nodes */
  guide([page, ...rest]) {
    this.soft = false;
    const origin = this.edge(page, LEFT);
    for (const node of rest) {
      const sides = node.kind === "text" ? [LEFT, MIDDLE, RIGHT] : [LEFT, RIGHT];
      for (const side of sides) this.link(this.edge(node, side), origin, { soft: true, isPlace: true });
      const room = this.edge(node, ROOM);
      this.link(room, room, { soft: true });
    }
  }
}

/** Whether one of `unmatched` lies in the gap. @param {Gap} gap @param {NodeData[]} unmatched @param {(node: LiveNode) => NodeData} sideOf */
function isAcross({ to, from, axis, isPlace }, unmatched, sideOf) {
  if (isPlace || to.side === ROOM) return false;
  const [along, across] = axis === "x" ? [LEFT, TOP] : [TOP, LEFT];
  const [a, b] = [sideOf(from.node), sideOf(to.node)];
  const [low, high] = [Math.min(a.rect[across], b.rect[across]), Math.max(a.rect[across + 2], b.rect[across + 2])];
  const [least, most] = axis === "x" ? [b.rect[across], b.rect[across + 2]] : [low, high];
  // What a box holds decides how much room is left at its bottom.
  const isFloor = to.side === BOTTOM && to.node.kind === "box";
  const isOwnSize = to.node === from.node && to.node.kind !== "box";
  return unmatched.some(({ rect }) => {
    if (isFloor && holds(b.rect, rect)) return true;
    const middle = (rect[along] + rect[along + 2]) / 2;
    const isBetween = a.edges[from.side] < middle && middle < b.edges[to.side];
    return !isOwnSize && isBetween && rect[across] < most && rect[across + 2] > least;
  });
}

/**
 * @param {LiveNode[]} nodes The page first.
 * @param {{extra: NodeData[], missing: NodeData[]}} unmatched Content that only one side has. No gap across it can be judged.
 * @param {boolean} hasEnd Whether the page's height is part of the design.
 */
export function gapsOf(nodes, { extra, missing }, hasEnd) {
  const [chooser, [page]] = [new GapChooser(), nodes];
  for (const soft of [false, true]) {
    chooser.soft = soft;
    chooser.span(page, [], []);
  }
  chooser.guide(nodes);
  const all = [...chooser.gaps.values()].filter((gap) => hasEnd || gap.to.node !== page || gap.axis === "x");
  const isJudged = (/** @type {Gap} */ gap) =>
    !isAcross(gap, extra, (node) => node) && !isAcross(gap, missing, (node) => /** @type {NodeData} */ (node.partner));
  return { gaps: all.filter(isJudged), unjudged: all.filter((gap) => !isJudged(gap)), rearranged: chooser.rearranged };
}

/** Whether it is a block with no width of its own, such as a rule. It should follow what holds it. @param {LiveNode} node */
function fillsItsHolder({ kind, element }) {
  const style = element.computedStyleMap?.();
  return kind === "box" && `${style?.get("display")} ${style?.get("width")}` === "block auto";
}

/**
 * The distances that an edit must leave as they are, since nothing would show that it had spoilt them.
 * @param {LiveNode[]} nodes @param {Gap[]} unjudged @returns {Gap[]}
 */
export function heldGaps(nodes, unjudged) {
  const lone = new Set(nodes.filter((node) => !node.partner && node.paints && !node.optional && !node.pseudo));
  const chooser = new GapChooser();
  if (lone.size) {
    const partners = nodes.map(({ partner }) => partner);
    for (const node of nodes) if (node.partner || lone.has(node)) node.partner = { ...node, shows: undefined };
    chooser.span(nodes[0], [], []);
    for (const [n, node] of nodes.entries()) node.partner = partners[n];
  }
  const near = [...chooser.gaps.values()].filter(({ to, from, axis }) =>
    [to, from].some(({ node }) => lone.has(node) && !(axis === "x" && fillsItsHolder(node))),
  );
  const isOfWords = (/** @type {Gap} */ { to, from }) =>
    to.node === from.node && to.node.kind === "text" && to.side !== PITCH;
  const spaces = [...unjudged.filter(({ soft, isClearance }) => !soft && !isClearance), ...near]
    .filter((gap) => !isOfWords(gap) && !(gap.to.node.kind === "page"))
    .map(({ to, from, axis }) => ({ to, from, axis }));
  // It is widths that would break a label.
  const runs = nodes.filter(({ ranges, optional }) => ranges.length && !optional);
  const labels = [...Map.groupBy(runs, blockOf).values()]
    // Where the design has other words, its breaks say nothing of these.
    .filter((own) => !own[0].paragraph || own.some(({ partner }) => partner?.isContent))
    .filter((own) => own.reduce((sum, { text }) => sum + text.trim().length, 0) < LABEL)
    .map((own) => ({
      to: { node: own[own.length - 1], side: BOTTOM },
      from: { node: own[0], side: TOP },
      axis: /** @type {const} */ ("x"),
      jumps: true,
      isLabel: true,
    }));
  return [...spaces, ...labels]
    .map((gap) => ({ ...gap, soft: true, held: "isLabel" in gap ? 0 : lengthOf(gap) }))
    .filter(({ held }) => !Number.isNaN(held));
}

/** A gap's length in the app. @param {Pick<Gap, "to" | "from" | "isLabel">} gap */
function lengthOf({ to, from, isLabel }) {
  const [first, last] = [from.node.edges, to.node.edges];
  if (!isLabel) return last[to.side] - (to.side === PITCH || to.side === ROOM ? 0 : first[from.side]);
  const isBelow = (last[TOP] + last[BOTTOM]) / 2 > first[BOTTOM];
  return isBelow || first[PITCH] || last[PITCH] ? WRAPPED : 0;
}

/** Its length in the app and in the design. @param {Gap} gap */
export function lengthsOf(gap) {
  const { to, from, isClearance, held } = gap;
  if (held !== undefined) return [lengthOf(gap), held];
  const want = wanted(to) - (to.side === PITCH || to.side === ROOM ? 0 : wanted(from));
  return [lengthOf(gap), isClearance ? Math.min(want, 0) + ANY_LENGTH : want];
}

/** Pixels by which it may differ either way, and look the same. @param {Gap} gap */
export function freedomOf({ to, from, isClearance, held, isLabel }) {
  if (isLabel) return 0;
  if (held !== undefined) return (to.node === from.node ? 0.05 : HELD_SHARE) * Math.abs(held) + CLEARANCE_SLACK;
  return isClearance ? ANY_LENGTH + CLEARANCE_SLACK : to.side === ROOM ? (to.node.paragraph?.freedom ?? 0) : 0;
}

/** How far its length in the design may be from the truth. @param {Gap} gap */
export function doubtOf({ to, from }) {
  /** @type {(edge: Edge) => number} */
  const doubt = ({ node, side }) => node.partner?.edgeDoubt?.[side === MIDDLE ? LEFT : side] ?? 0;
  return to.side === PITCH ? doubt(to) : doubt(to) + (from.node.kind === "page" ? doubt(from) / 2 : doubt(from));
}

/** The boxes from each end of a gap up to the first that holds both, and that one. @param {Gap} gap */
export function pathOf({ to, from }) {
  const lineage = (/** @type {LiveNode | null} */ node) => {
    const boxes = [];
    for (let at = node; at; at = at.parent) if (at.kind !== "text") boxes.push(at);
    return boxes;
  };
  const [near, far] = [lineage(to.node), lineage(from.node)];
  const common = /** @type {LiveNode} */ (near.find((box) => far.includes(box)));
  return {
    near: near.slice(0, near.indexOf(common)),
    far: far.slice(0, far.indexOf(common)),
    common,
    above: near.slice(near.indexOf(common) + 1),
  };
}
