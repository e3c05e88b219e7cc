// Measures the width that a paragraph needs to wrap as designed, since line breaks themselves change in jumps.

import { BOTTOM, blockOf, LEFT, MIDDLE, PITCH, RIGHT, ROOM, roomIn, TOP } from "../model/nodes.js";

/**
 * @import { LiveNode } from "../model/nodes.js"
 * @import { Gap } from "./gaps.js"
 */

/** A width that is in effect unlimited. */
const ANY_WIDTH = 1e4;
/** Pixels by which two rasterisers may differ on whether a word fits. */
const MARGIN = 1;
/** Pixels by which one browser may differ from itself on whether a word fits. */
const ROUNDING = 0.05;

/** The lines of a paragraph, from those of its texts. @param {number[][]} pieces Left, top, right and first word of each. @param {number} height */
function joined(pieces, height) {
  /** @type {number[][]} */
  const lines = [];
  for (const [left, top, right, word] of pieces) {
    const last = lines.at(-1);
    if (last && Math.abs(top - last[1]) < height / 2)
      last.splice(0, 3, Math.min(last[0], left), last[1], Math.max(last[2], right));
    else lines.push([left, top, right, word]);
  }
  return lines;
}

/** @param {LiveNode[]} texts */
const ownLines = (texts) =>
  texts.flatMap(({ ranges }) => ranges.flatMap((range) => [...range.getClientRects()].filter(({ width }) => width)));

/** @param {number[][]} lines */
const widthsOf = (lines) => lines.map(([left, , right]) => right - left);

/** @param {number[]} numbers */
const sum = (numbers) => numbers.reduce((a, b) => a + b, 0);

/** The one edge along which those lines agree, if their lengths tell. @param {number[][]} lines @param {number} height */
function alignmentOf(lines, height) {
  const spread = (/** @type {number} */ share) => {
    const places = lines.map(([left, , right]) => left + share * (right - left));
    return Math.max(...places) - Math.min(...places);
  };
  const flush = Object.entries({ left: 0, center: 0.5, right: 1 }).filter(([, share]) => spread(share) < height / 4);
  return flush.length === 1 && spread(0) + spread(1) > 1.5 * height ? flush[0][0] : undefined;
}

/** The least and the most room in which a paragraph breaks as its design does. @param {LiveNode[]} texts @param {LiveNode} block */
function roomFor(texts, block) {
  const height = Number.parseFloat(texts[0].appearance.css["font-size"]);
  const own = joined(
    ownLines(texts).map(({ left, top, right }) => [left, top, right, 0]),
    height,
  );
  const lines = joined(
    texts.flatMap(({ partner }) => partner?.lines ?? []),
    height,
  );
  const [widths, ownWidths] = [widthsOf(lines), widthsOf(own)];
  // The app may draw the same words a little wider. Each break stands for a space.
  const ratio = (sum(ownWidths) + (own.length * height) / 4) / (sum(widths) + (lines.length * height) / 4);
  const scale = Math.abs(ratio - 1) < 0.12 ? ratio : 1;
  const margin = texts[0].partner?.edgeDoubt ? MARGIN : ROUNDING;
  let least = scale * Math.max(...widths) + margin;
  const bounds = lines.slice(1).map(([, , , word], n) => scale * (widths[n] + word) - margin);
  const isForced = !!block.element.querySelector("br");
  let most = isForced
    ? ANY_WIDTH
    : Math.max(Math.min(ANY_WIDTH, ...bounds.map((bound) => (bound < least - 2 * MARGIN ? ANY_WIDTH : bound))), least);
  if (lines.length > 1 && !isForced && most === ANY_WIDTH) most = least + height;
  const breaksAlike =
    own.length === lines.length && widths.every((width, n) => Math.abs(scale * width - ownWidths[n]) < height / 2);
  if (breaksAlike) [least, most] = [Math.min(least, roomIn(block)), Math.max(most, roomIn(block))];
  const [hasBreaks, isShort] = [Math.max(own.length, lines.length) > 1, own.length !== lines.length];
  return { least, most, hasBreaks, isShort, widths, alignment: alignmentOf(lines, height) };
}

/** Gives the first text of each paragraph the edge `ROOM`. @param {LiveNode[]} nodes */
export function findRooms(nodes) {
  const texts = nodes.filter(({ kind, ranges, hidden }) => kind === "text" && ranges.length && !hidden);
  for (const [block, own] of Map.groupBy(texts, blockOf)) {
    // A block may hold several paragraphs, between blocks of its own.
    const isWhole =
      own.length === 1 ||
      block.children.every(
        (child) => child.kind === "text" || /^(inline|contents)/.test(getComputedStyle(child.element).display),
      );
    if (!isWhole || own.some(({ partner }) => !partner?.lines?.length)) continue;
    const { least, most, hasBreaks, isShort, widths, alignment } = roomFor(own, block);
    const ranges = own.flatMap((text) => text.ranges);
    const [first] = own;
    for (const text of own)
      text.paragraph = {
        block,
        ranges,
        designedWidths: widths,
        hasBreaks,
        isShort,
        alignment,
        isFirst: text === first,
        isAlone: own.length === 1,
        freedom: (most - least) / 2,
      };
    first.edges[ROOM] = roomIn(block);
    if (first.partner) first.partner = { ...first.partner, edges: first.partner.edges.with(ROOM, (least + most) / 2) };
  }
}

/** Sets `jumps` on the gaps that depend on where lines break. @param {Gap[]} gaps */
export function markJumping(gaps) {
  /** @param {Gap["to"]} edge */
  const jumps = ({ node: { paragraph }, side }) => {
    if (!paragraph?.hasBreaks || [TOP, BOTTOM, PITCH, ROOM].includes(side)) return false;
    const { textAlign, direction } = getComputedStyle(paragraph.block.element);
    const start = direction === "rtl" ? RIGHT : LEFT;
    const steady = /center/.test(textAlign)
      ? MIDDLE
      : /right/.test(textAlign)
        ? RIGHT
        : /left/.test(textAlign)
          ? LEFT
          : start;
    return side !== steady || !(paragraph.isAlone || (paragraph.isFirst && steady === start));
  };
  for (const gap of gaps) {
    const isHeight = gap.to.node === gap.from.node && gap.to.side === BOTTOM;
    const isInline =
      gap.axis === "y" &&
      gap.to.node !== gap.from.node &&
      gap.to.node.paragraph?.block === gap.from.node.paragraph?.block;
    gap.jumps ||= jumps(gap.to) || jumps(gap.from) || ((isHeight || isInline) && !!gap.to.node.paragraph?.isShort);
  }
}
