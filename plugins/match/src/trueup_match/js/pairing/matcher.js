// Pairs boxes and pictures by the text that they hold, their place, their paint and their order.

import { holds } from "../extract/ground.js";
import { colourOf, levelsApart } from "../model/colour.js";
import { CORNERS, FOUR, hasBorder, hasEffect, LEFT, pixels, TOP } from "../model/nodes.js";
import { assign } from "./assign.js";
import { neighbourShift } from "./text.js";

/**
 * @import { NodeData, LiveNode } from "../model/nodes.js"
 *
 * @typedef {LiveNode & {partner: NodeData}} Paired
 * @typedef {{held: Set<number>, after: number, rank: number}} Setting
 *   The paired texts inside a box, the one before it in the source, and how many boxes lie between.
 */

const FARTHEST = 1500;

/** @template {NodeData} T @param {T[]} boxes @param {NodeData[]} texts @returns {Map<T, Setting>} */
function settingsOf(boxes, texts) {
  const ranks = new Map();
  return new Map(
    boxes.map((box) => {
      const held = new Set();
      let after = -1;
      texts.forEach(({ rect, order }, n) => {
        if (holds(box.rect, rect) && !Number.isNaN(box.edges[TOP])) held.add(n);
        if (order < box.order && (after < 0 || order > texts[after].order)) after = n;
      });
      const rank = ranks.get(after) ?? 0;
      if (box.paints) ranks.set(after, rank + 1);
      return [box, { held, after, rank }];
    }),
  );
}

/** How unlike two boxes' paint is, from 0 to 1. @param {NodeData} a @param {NodeData} b */
function unlike({ appearance: a }, { appearance: b }) {
  const [fill, other] = [a, b].map(({ css }) => colourOf(css["background-color"]));
  const differences = [
    levelsApart(fill, other) > 3,
    hasEffect(a) !== hasEffect(b),
    FOUR.some((side) => hasBorder(a, side) !== hasBorder(b, side)),
    !pixels(a.css[CORNERS[0]]) !== !pixels(b.css[CORNERS[0]]),
  ];
  return differences.filter(Boolean).length / differences.length;
}

export class Matcher {
  /** @param {Paired[]} texts @param {boolean} ordered */
  constructor(texts, ordered) {
    this.texts = texts;
    this.ordered = ordered;
  }

  /** How far the texts around a box have moved, on each axis. @param {Setting} setting */
  shifts({ held, after }) {
    const inside = [...held];
    const near = [after, after + 1, inside[0], inside.at(-1), (inside.at(-1) ?? after) + 1].flatMap(
      (n) => this.texts[n ?? -1] ?? [],
    );
    return [LEFT, TOP].map((side) => [0, ...near.map(({ rect, partner }) => partner.rect[side] - rect[side])]);
  }

  /** Sets `partner`, and returns the design's boxes that are left. @param {LiveNode[]} boxes @param {NodeData[]} wanted @param {number} most */
  pair(boxes, wanted, most) {
    if (!wanted.length) return wanted;
    const own = [...settingsOf(boxes, this.texts)].map(([box, setting]) => {
      const shifts = this.shifts(setting);
      const kin = neighbourShift(box, [this.texts[setting.after + 1], this.texts[setting.after]]);
      const near = shifts[TOP].length > 1 ? shifts[TOP].slice(1) : shifts[TOP];
      return {
        box,
        ...setting,
        shifts,
        neighbourShift: kin,
        reach: [Math.min(...near) - FARTHEST, Math.max(...near) + FARTHEST],
      };
    });
    const other = [
      ...settingsOf(
        wanted,
        this.texts.map(({ partner }) => partner),
      ),
    ].map(([box, setting]) => ({ box, ...setting }));
    const pairs = assign(own, other, (a, b) => this.cost(a, b), most);
    for (const [a, b] of pairs) a.box.partner = b.box;
    const taken = new Set(pairs.map(([, { box }]) => box));
    return wanted.filter((box) => !taken.has(box));
  }

  /** @param {Setting & {box: LiveNode, shifts: number[][], neighbourShift: number[], reach: number[]}} a @param {Setting & {box: NodeData}} b */
  cost(a, b) {
    const drop = b.box.rect[TOP] - a.box.rect[TOP];
    if (drop < a.reach[0] || drop > a.reach[1]) return Number.POSITIVE_INFINITY;
    const miss = (/** @type {number} */ side) =>
      Math.min(...a.shifts[side % 2].map((shift) => Math.abs(a.box.rect[side] + shift - b.box.rect[side])));
    const isPlaced = !Number.isNaN(a.box.edges[TOP] + b.box.edges[TOP]);
    let cost = unlike(a.box, b.box) * 1.5 + (a.box.hidden ? 1 : 0);
    if (isPlaced) {
      const shared = [...a.held].filter((n) => b.held.has(n)).length;
      if (a.held.size + b.held.size) cost += 2.5 * (1 - shared / (a.held.size + b.held.size - shared));
      for (const side of FOUR) cost += (0.5 * miss(side)) / (miss(side) + 20 + b.box.size[side % 2] / 4);
      const astray = Math.hypot(...a.neighbourShift.map((shift, side) => a.box.rect[side] + shift - b.box.rect[side]));
      cost += Math.min(miss(TOP) / 400, 1.5) + (a.held.size ? 0 : (0.75 * astray) / (astray + 200));
    } else {
      const apart = (/** @type {number} */ side) =>
        Math.min(
          ...a.shifts[side].map((shift) =>
            Math.max(
              a.box.rect[side] + shift - b.box.rect[side + 2],
              b.box.rect[side] - shift - a.box.rect[side + 2],
              0,
            ),
          ),
        );
      cost += 0.5 + Math.min((apart(LEFT) + apart(TOP)) / 40, 4) + Math.min((miss(LEFT) + miss(TOP)) / 4000, 0.2);
    }
    for (const axis of [0, 1]) {
      const [one, two] = [a.box.size[axis] + 2, b.box.size[axis] + 2];
      cost += 1 - (Math.min(one, two) / Math.max(one, two) || 0.5);
    }
    if (a.box.kind !== b.box.kind) cost += 1.25;
    else if (a.box.text !== b.box.text) cost += 0.5;
    if (this.ordered) cost += a.after === b.after ? Math.min(Math.abs(a.rank - b.rank), 3) * 0.15 : 1;
    return cost;
  }
}
