// Finds each run of the app's text in the design, however either is cut into elements and lines.

import { keyOf } from "../model/letters.js";
import { BOTTOM, edgesOfLines, LEFT, pixels, RIGHT, TOP } from "../model/nodes.js";
import { assign } from "./assign.js";

/**
 * @import { Design } from "../extract/design.js"
 * @import { NodeData, LiveNode } from "../model/nodes.js"
 *
 * @typedef {[number, number][]} Find Stretches of the design's characters, as start and end.
 */

/** Makes `NodeData.lines`. @param {number[][]} letters @param {boolean[]} starts Which begin a word. @param {number} space */
function linesOf(letters, starts, space) {
  /** @type {number[][]} */
  const lines = [];
  let isFirstWord = false;
  for (const [n, [left, top, right, bottom]] of letters.entries()) {
    if (!n || Math.abs(top - lines[lines.length - 1][1]) > (bottom - top) / 3) lines.push([left, top, right, space]);
    const line = lines[lines.length - 1];
    isFirstWord = line[3] === space || (isFirstWord && !starts[n]);
    line.splice(
      0,
      4,
      Math.min(line[0], left),
      line[1],
      Math.max(line[2], right),
      line[3] + (isFirstWord ? right - left : 0),
    );
  }
  return lines;
}

/** The design's texts as one string, of which each character can be claimed once. */
class Script {
  /** @param {Design["texts"]} texts */
  constructor(texts) {
    let length = 0;
    this.pieces = texts.map((text) => {
      length += text.key.length;
      return { text, start: length - text.key.length, end: length };
    });
    this.key = texts.map(({ key }) => key).join("");
    this.owners = this.pieces.flatMap((piece) => Array(piece.text.key.length).fill(piece));
    this.pieceEnds = new Set([0, ...this.pieces.map(({ end }) => end)]);
    this.wordEnds = new Set([length, ...this.pieces.flatMap(({ text, start }) => text.words.map((at) => start + at))]);
    this.claimed = new Uint8Array(length);
  }

  /** @param {number} start @param {number} end */
  isFree(start, end) {
    return !this.claimed.subarray(start, end).includes(1);
  }

  /** Whether a run may start or end here: never within a word of a script that has spaces. @param {number} at */
  isBreak(at) {
    return (
      this.wordEnds.has(at) || !/^[\p{sc=Latin}\p{sc=Cyrillic}\p{sc=Greek}\d]{2}$/u.test(this.key.slice(at - 1, at + 1))
    );
  }

  /** The unclaimed places of `key`. Only whole texts, if there are `enough`. @param {string} key @returns {Find[]} */
  find(key, enough = 1) {
    const starts = [];
    for (let at = this.key.indexOf(key); at >= 0; at = this.key.indexOf(key, at + 1)) {
      if (this.isFree(at, at + key.length) && this.isBreak(at) && this.isBreak(at + key.length)) starts.push(at);
    }
    const whole = starts.filter((at) => this.pieceEnds.has(at) && this.pieceEnds.has(at + key.length));
    return (whole.length >= enough ? whole : starts).map((at) => [[at, at + key.length]]);
  }

  /** `key` as pieces that follow each other on the page, but lie apart in the design's source. @param {string} key @returns {Find[]} */
  chain(key) {
    const starting = (/** @type {number} */ at) =>
      this.pieces.filter(({ text, start, end }) => text.key && key.startsWith(text.key, at) && this.isFree(start, end));
    return starting(0).flatMap((first) => {
      const lines = [first];
      for (let at = first.text.key.length; at < key.length; at += lines[lines.length - 1].text.key.length) {
        const { rect } = lines[lines.length - 1].text;
        const away = (/** @type {NodeData} */ { rect: next }) =>
          Math.min(
            Math.abs(next[TOP] - rect[TOP]) + Math.abs(next[LEFT] - rect[RIGHT]),
            Math.abs(next[TOP] - rect[BOTTOM]) + Math.abs(next[LEFT] - first.text.rect[LEFT]) / 50,
          );
        const [next] = starting(at)
          .filter((piece) => !lines.includes(piece))
          .sort((a, b) => away(a.text) - away(b.text));
        if (!next || away(next.text) > 2 * (rect[BOTTOM] - rect[TOP])) return [];
        lines.push(next);
      }
      return [/** @type {Find} */ (lines.map(({ start, end }) => [start, end]))];
    });
  }

  /** Those characters as one node. @param {Find} find @returns {NodeData} */
  seen(find) {
    const places = find.flatMap(([start, end]) => Array.from({ length: end - start }, (_, n) => start + n));
    const letters = places.map((at) => ({ text: this.owners[at].text, n: at - this.owners[at].start }));
    const rects = letters.map(({ text, n }) => text.letters[n]).filter((rect) => rect?.length);
    const { text: first } = letters[0];
    const edges = rects.length ? edgesOfLines(rects) : first.edges;
    const css = { ...first.appearance.css, capitals: letters.map(({ text, n }) => text.capitals[n]).join("") };
    const orders = [...new Set(letters.map(({ text }) => text.order))];
    const starts = places
      .map((at) => this.wordEnds.has(at))
      .filter((_, n) => letters[n].text.letters[letters[n].n]?.length);
    const lines = linesOf(rects, starts, pixels(css["font-size"]) / 4);
    const rect = rects.length ? edges.slice(0, 4) : first.rect;
    return { ...first, edges, rect, lines, orders, lastOrder: orders.at(-1), appearance: { ...first.appearance, css } };
  }

  /** @param {LiveNode} run @param {Find} find */
  claim(run, find) {
    if (!find.every(([start, end]) => this.isFree(start, end))) return;
    for (const [start, end] of find) this.claimed.fill(1, start, end);
    run.partner = this.seen(find);
  }
}

/** How far the paired text that is closer to a node in the tree has moved. @param {LiveNode} node @param {(LiveNode | undefined)[]} texts */
export function neighbourShift(node, texts) {
  for (let at = /** @type {LiveNode | null} */ (node); at; at = at.parent) {
    const { rect, partner } = texts.find((text) => text && at?.element.contains(text.element)) ?? {};
    if (rect && partner) return [LEFT, TOP].map((side) => partner.rect[side] - rect[side]);
  }
  return [0, 0];
}

/** Whether the design's source has its texts in the app's order. @param {LiveNode[]} runs */
function keepsOrder(runs) {
  const orders = runs.flatMap(({ partner }) => (partner ? [partner.order] : []));
  return orders.filter((order, n) => n && order < orders[n - 1]).length <= orders.length / 10;
}

/**
 * Sets `partner` on the runs that the design has too.
 * @param {LiveNode[]} runs
 * @param {Design["texts"]} texts
 * @returns {{missing: NodeData[], ordered: boolean, coverage: number}} `coverage` is the share of the design's text found.
 */
export function pairText(runs, texts) {
  const script = new Script(texts);
  const groups = [...Map.groupBy(runs, ({ text }) => keyOf(text))]
    .filter(([key]) => key)
    .sort(([a], [b]) => b.length - a.length);
  for (const [key, [run, twin]] of groups) {
    const finds = twin || run.hidden || key.length < 4 ? [] : script.find(key);
    if (finds.length === 1) script.claim(run, finds[0]);
  }
  let ordered = keepsOrder(runs);

  /** @param {LiveNode[]} same @param {string} key */
  const pairUp = (same, key) => {
    if (!same.length) return;
    let finds = script.find(key, same.length);
    const chains = finds.length < same.length ? script.chain(key).filter((find) => find.length > 1) : [];
    finds = [...finds, ...chains];
    if (chains.length) ordered = false;
    if (ordered && finds.length === same.length) {
      for (const [n, run] of same.entries()) script.claim(run, finds[n]);
      return;
    }
    const anchors = finds.length * same.length > 1 ? runs.filter(({ partner }) => partner) : [];
    const expected = same.map((run) => {
      const before = anchors.findLastIndex(({ order }) => order < run.order);
      const [x, y] = neighbourShift(run, [anchors[before], anchors[before + 1]]);
      return { run, x: run.rect[LEFT] + x, y: run.rect[TOP] + y };
    });
    const places = finds.map((find) => ({ find, rect: script.seen(find).rect }));
    const pairs = assign(expected, places, ({ x, y }, { rect }) => (rect[LEFT] - x) ** 2 + (rect[TOP] - y) ** 2);
    for (const [{ run }, { find }] of pairs) script.claim(run, find);
  };
  for (const hidden of [false, true]) {
    for (const [key, same] of groups)
      pairUp(
        same.filter((run) => !run.partner && run.hidden === hidden),
        key,
      );
  }
  return {
    missing: script.pieces
      .filter(({ start, end }) => script.claimed.subarray(start, end).includes(0))
      .map(({ text }) => text),
    ordered,
    coverage: script.key ? script.claimed.reduce((sum, one) => sum + one, 0) / script.key.length : 1,
  };
}
