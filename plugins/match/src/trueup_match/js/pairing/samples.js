// Pairs the texts that have other words with the design's sample texts, by their place and their role.

import { colourOf, levelsApart } from "../model/colour.js";
import { keyOf } from "../model/letters.js";
import { BOTTOM, LEFT, pixels, RIGHT, TOP, union } from "../model/nodes.js";

/**
 * @import { LiveNode, NodeData } from "../model/nodes.js"
 *
 * @typedef {{run: LiveNode, pieces: NodeData[]}} Sample A text of the app, and the design's in its place.
 */

/** The costs under which pairs are taken, in turn. The surest then say where to expect the rest. */
const ROUNDS = [0.5, 1, 1.6, 2.3];
/** Past this many on either side, the page is some other screen. */
const MAX_TEXTS = 1500;
/** Ems. Lines that are further apart are not of one paragraph. */
const LOOSEST_LEADING = 2.1;
/** Texts whose styles differ this much have other roles. It is about twice the size. */
const UNLIKE = 1.1;
/** More texts in a row with other words are as likely to be another screen's, so their places must agree too. */
const LONGEST_STRETCH = 12;

/** @param {NodeData} node */
const sizeOf = ({ appearance }) => pixels(appearance.css["font-size"]);

/** How unlike two texts' styles are, from 0 to about 1.5. @param {NodeData} one @param {NodeData} other */
function unlikeness(one, other) {
  const [a, b] = [one, other].map(({ appearance }) => appearance.css);
  const isBold = (/** @type {Record<string, string>} */ css) => Number(css["font-weight"]) >= 600;
  const tint = Math.min(levelsApart(colourOf(a.color), colourOf(b.color)) / 200, 0.2);
  return 1.2 * Math.abs(Math.log(sizeOf(one) / sizeOf(other))) + 0.15 * Number(isBold(a) !== isBold(b)) + tint;
}

/** Whether `next` goes on from the lines so far, as a drawing tool exports a paragraph. @param {NodeData[]} pieces @param {NodeData} next */
function continues(pieces, next) {
  const last = pieces[pieces.length - 1];
  if (!last.isLoose || !next.isLoose || unlikeness(last, next) > 0.01) return false;
  const [size, drop, all] = [sizeOf(last), next.rect[TOP] - last.rect[TOP], union(pieces.map(({ rect }) => rect))];
  if (Math.abs(drop) < 1) return Math.abs(next.rect[LEFT] - last.rect[RIGHT] - size / 4) < size / 3;
  const tops = [...new Set(pieces.map(({ rect }) => Math.round(rect[TOP])))];
  const isEven = tops.length < 2 || Math.abs(drop - (tops[1] - tops[0])) < 2;
  const line = union(pieces.filter(({ rect }) => Math.abs(rect[TOP] - last.rect[TOP]) < 1).map(({ rect }) => rect));
  const word = ((next.rect[RIGHT] - next.rect[LEFT]) * next.text.trim().split(/\s/)[0].length) / next.text.length;
  const isFull =
    line[RIGHT] - line[LEFT] + word + size > Math.max(all[RIGHT] - all[LEFT], next.rect[RIGHT] - next.rect[LEFT]);
  const isUnder = next.rect[LEFT] < all[RIGHT] && next.rect[RIGHT] > all[LEFT];
  return drop > 0 && drop < LOOSEST_LEADING * size && isEven && isFull && isUnder;
}

/** @param {NodeData[]} pieces */
const lengthOf = (pieces) => pieces.reduce((sum, { text }) => sum + text.trim().length + 1, 0);

/**
 * The cheapest way to give each text, in order, one piece or the lines of one paragraph, with none left over.
 * @param {LiveNode[]} runs @param {NodeData[]} pieces @returns {NodeData[][]} Empty if there is no likely one.
 */
function inOrder(runs, pieces) {
  /** @type {Map<number, {cost: number, groups: NodeData[][]}>} By how many pieces are taken. */
  let ways = new Map([[0, { cost: 0, groups: [] }]]);
  for (const run of runs) {
    /** @type {typeof ways} */
    const next = new Map();
    for (const [start, { cost, groups }] of ways) {
      const unlike = start < pieces.length ? unlikeness(run, pieces[start]) : UNLIKE;
      for (let end = start + 1; unlike < UNLIKE && end <= pieces.length; end++) {
        const own = pieces.slice(start, end);
        if (own.length > 1 && !continues(own.slice(0, -1), pieces[end - 1])) break;
        const total = cost + unlike + Math.min(Math.abs(Math.log(lengthOf(own) / lengthOf([run]))), 1) / 2;
        if (total < (next.get(end)?.cost ?? Number.POSITIVE_INFINITY))
          next.set(end, { cost: total, groups: [...groups, own] });
      }
    }
    ways = next;
  }
  return ways.get(pieces.length)?.groups ?? [];
}

class Sampler {
  /** @type {Map<LiveNode, NodeData[]>} */
  found = new Map();

  /** @param {LiveNode[]} runs @param {NodeData[]} free @param {NodeData[]} all The design's texts. @param {boolean} ordered */
  constructor(runs, free, all, ordered) {
    this.runs = runs;
    this.free = new Set(free);
    this.ordered = ordered;
    this.ranks = new Map(all.map(({ order }, n) => [order, n]));
  }

  /** The nearest paired text one way, with where it is in the design and its rank there. @param {number} n @param {number} way */
  neighbour(n, way) {
    for (let at = n + way; this.runs[at]; at += way) {
      const run = this.runs[at];
      const pieces = this.found.get(run) ?? (run.partner && !Number.isNaN(run.edges[TOP]) ? [run.partner] : undefined);
      if (!pieces) continue;
      const order =
        way < 0 ? (pieces[pieces.length - 1].lastOrder ?? pieces[pieces.length - 1].order) : pieces[0].order;
      const rank = (this.ranks.get(order) ?? 0) - way * Math.abs(at - n);
      return { run, rect: union(pieces.map(({ rect }) => rect)), rank, way, steps: Math.abs(at - n) };
    }
    return undefined;
  }

  /** A function that says what it costs to pair the nth text with a piece. @param {number} n */
  costsOf(n) {
    const [run, near] = [this.runs[n], [-1, 1].flatMap((way) => this.neighbour(n, way) ?? [])];
    const [size, key] = [sizeOf(run), keyOf(run.text)];
    const shifts = near.flatMap(({ run: { rect: own }, rect, way, steps }) => {
      const side = way < 0 && run.rect[TOP] > own[TOP] + size / 2 ? BOTTOM : TOP;
      return [rect[LEFT] - own[LEFT], rect[RIGHT] - own[RIGHT], 0].map((x) => [
        x,
        rect[side] - own[side],
        0.05 * Math.min(steps - 1, 6),
      ]);
    });
    return (/** @type {NodeData} */ piece) => {
      const [left, right] = [LEFT, RIGHT].map((side) => piece.rect[side] - run.rect[side]);
      const away = Math.min(
        ...(shifts.length ? shifts : [[0, 0, 0]]).map(([x, y, extra]) => {
          const across = Math.min(...[left, right, (left + right) / 2].map((edge) => Math.abs(edge - x)));
          return (
            Math.log1p(across / (6 * size)) + Math.log1p(Math.abs(piece.rect[TOP] - run.rect[TOP] - y) / size) + extra
          );
        }),
      );
      const isNext = this.ordered && near.some(({ rank }) => rank === this.ranks.get(piece.order));
      return (
        (isNext ? 0.4 * away : away + 0.4 * Number(this.ordered)) +
        unlikeness(run, piece) -
        0.3 * Number(keyOf(piece.text) === key)
      );
    };
  }

  /** Pairs in order the texts between two paired ones, as a design in the app's order has just their samples there. */
  alignStretches() {
    let [from, waiting] = [-1, /** @type {LiveNode[]} */ ([])];
    for (const run of [...this.runs, undefined]) {
      if (run && !run.partner) {
        if (!run.optional) waiting.push(run);
        continue;
      }
      const to = run?.partner?.order ?? Number.POSITIVE_INFINITY;
      const pieces = [...this.free].filter(({ order }) => from < order && order < to);
      for (const [n, group] of (waiting.length <= LONGEST_STRETCH ? inOrder(waiting, pieces) : []).entries()) {
        this.found.set(waiting[n], group);
        for (const piece of group) this.free.delete(piece);
      }
      [from, waiting] = [run?.partner?.lastOrder ?? to, []];
    }
  }

  /** @param {number} most */
  pass(most) {
    const waiting = this.runs.flatMap((run, n) => (run.partner || run.optional || this.found.has(run) ? [] : [n]));
    for (const [at, n] of waiting.entries()) {
      const costs = this.costsOf(n);
      let [least, best] = /** @type {[number, NodeData | undefined]} */ ([most, undefined]);
      for (const piece of this.free) {
        const cost = costs(piece);
        if (cost < least) [least, best] = [cost, piece];
      }
      const piece = best;
      if (piece && !waiting.slice(at + 1, at + 4).some((rival) => this.costsOf(rival)(piece) < least - 0.1))
        this.take(this.runs[n], piece);
    }
  }

  /**
   * Pairs a text with a piece, and with the lines after it while they bring the two lengths closer.
   * @param {LiveNode} run @param {NodeData} first
   */
  take(run, first) {
    this.found.set(run, [first]);
    this.free.delete(first);
    this.extend(
      run,
      (pieces, next) =>
        Math.abs(next.rect[TOP] - first.rect[TOP]) < 1 ||
        lengthOf(pieces) * lengthOf([...pieces, next]) < run.text.trim().length ** 2,
    );
  }

  /** Adds the unpaired lines above to a text's sample. @param {LiveNode} run */
  extendUpwards(run) {
    const pieces = this.found.get(run) ?? [];
    for (;;) {
      const above = [...this.free].findLast((piece) => continues([piece], pieces[0]));
      if (!above) return;
      pieces.unshift(above);
      this.free.delete(above);
    }
  }

  /** @param {LiveNode} run @param {(pieces: NodeData[], next: NodeData) => boolean} wants */
  extend(run, wants) {
    const pieces = this.found.get(run) ?? [];
    for (;;) {
      const [next] = [...this.free]
        .filter((piece) => continues(pieces, piece))
        .sort((a, b) => a.rect[TOP] - b.rect[TOP] || a.rect[LEFT] - b.rect[LEFT]);
      if (!next || !wants(pieces, next)) return;
      pieces.push(next);
      this.free.delete(next);
    }
  }
}

/** @param {LiveNode[]} runs All the app's. @param {NodeData[]} free @param {NodeData[]} all @param {boolean} ordered @returns {Sample[]} */
export function pairSamples(runs, free, all, ordered) {
  if (!free.length || free.length > MAX_TEXTS) return [];
  const sampler = new Sampler(runs, free, all, ordered);
  if (ordered && runs.some(({ partner }) => partner)) sampler.alignStretches();
  for (const most of ROUNDS) sampler.pass(most);
  for (const run of sampler.found.keys()) sampler.extend(run, () => true);
  for (const run of sampler.found.keys()) sampler.extendUpwards(run);
  return [...sampler.found].map(([run, pieces]) => ({ run, pieces }));
}
