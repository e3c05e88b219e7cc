// Pairs the page with a design that was read from HTML.

import { parseDesign } from "../extract/design.js";
import { findGrounds } from "../extract/ground.js";
import { fitDrawing } from "../extract/layers.js";
import { observe } from "../extract/observe.js";
import { keyOf } from "../model/letters.js";
import { BOTTOM, holdsPair, TOP } from "../model/nodes.js";
import { pairBoxes } from "./boxes.js";
import { markVariant } from "./data.js";
import { pairFrames } from "./frames.js";
import { namesOf } from "./names.js";
import { pairSamples } from "./samples.js";
import { isMasked } from "./scope.js";
import { likesOf, rowsOf, StandIn } from "./stand-in.js";
import { pairText } from "./text.js";

/**
 * @import { Design } from "../extract/design.js"
 * @import { LiveNode, NodeData } from "../model/nodes.js"
 * @import { Content, Pairing } from "../residuals/comparison.js"
 */

const NO_PAINT = { "background-color": "rgba(0, 0, 0, 0)", "background-image": "none", "box-shadow": "none" };
/** What a text with other words counts for, as evidence that this is the screen that was designed. */
const SAMPLE_WORTH = 0.6;
/** With less evidence than this it is some other screen, and its words are not taken for samples. */
const SAME_SCREEN = 0.5;
/** So few texts could be alike in place by chance, unless one of them has the same words. */
const FEW_TEXTS = 6;
/** Letters. Longer words that both sides have are the same text, wherever they are. */
const LABEL = 16;
const MAX_NEW_ROWS = 24;

/** What a box would be in a design that does not paint it. @param {LiveNode} box @returns {NodeData} */
function unpainted(box) {
  const widths = Object.keys(box.appearance.css).filter((name) => name.endsWith("-width"));
  const css = { ...box.appearance.css, ...NO_PAINT, ...Object.fromEntries(widths.map((name) => [name, "0px"])) };
  const [edges, size] = [box.edges, box.size].map((lengths) => lengths.map(() => Number.NaN));
  return { ...box, appearance: { ...box.appearance, css }, edges, size, shows: [] };
}

/** @param {NodeData} node */
const shows = ({ optional, paints, shows }) => paints && !optional && (shows?.includes(true) ?? true);

/** @param {NodeData} node */
const takesRoom = ({ kind, edges }) => kind !== "box" && !Number.isNaN(edges[TOP]);

/** Whether it is the ground of an image that fills it. @param {LiveNode} box */
const isBehindImage = ({ children: [only, other], rect }) =>
  !other && !!only?.partner?.layer?.isImage && rect.every((edge, side) => Math.abs(edge - only.rect[side]) < 1);

/** @param {LiveNode[]} nodes */
const textsOf = (nodes) => nodes.filter(({ kind }) => kind === "text");

/** Unpairs labels, such as a status, that match the design only by chance in a row of other data. @param {LiveNode[]} runs */
function releaseLabels(runs) {
  const counts = Map.groupBy(runs, ({ text }) => keyOf(text));
  const rows = Map.groupBy(
    runs.filter((run) => !run.optional),
    (run) => rowsOf(run)[0],
  );
  for (const [row, own] of rows) {
    if (!row || own.filter(({ partner }) => !partner).length < Math.max(own.length / 2, 2)) continue;
    for (const run of own)
      if (keyOf(run.text).length < LABEL || counts.get(keyOf(run.text))?.length !== 1) run.partner = undefined;
  }
}

export class HtmlPairer {
  standIn = new StandIn();
  /** @type {Set<Element>} The elements that should paint nothing, so that a later pairing still asks it. */
  plain = new Set();
  /** @type {Content[]} */
  rows = [];
  /** @type {Map<string, number[]> | undefined} Where each node is with the app's own content. */
  ownRects;
  /** @type {Map<Element, number>} */
  numbers = new Map();
  /** @type {number | undefined} */
  coverage;

  /** @param {string} json The design. @param {boolean} fullPage */
  constructor(json, fullPage) {
    this.json = json;
    this.fullPage = fullPage;
  }

  /** @returns {Pairing} */
  pair() {
    let [design, nodes] = [parseDesign(this.json), observe()];
    let text = pairText(textsOf(nodes), design.texts);
    if (this.coverage === undefined && this.takeSamples(nodes, design, text)) {
      nodes = observe();
      text = pairText(textsOf(nodes), design.texts);
    }
    const names = this.standIn.undos.length ? namesOf(nodes, this.numbers) : [];
    for (const [n, name] of names.entries()) nodes[n].ownRect = this.ownRects?.get(name) ?? null;
    const kept = new Set(names);
    const removed = [...(names.length ? (this.ownRects ?? []) : [])].flatMap(([name, rect]) =>
      kept.has(name) ? [] : [rect],
    );
    findGrounds(nodes);
    const boxes = pairBoxes(nodes, design, text.ordered);
    for (const node of nodes) fitDrawing(node);
    if (design.frames.length) pairFrames(nodes, design.frames);
    const isCovered = (/** @type {NodeData} */ { rect }) => this.fullPage || rect[TOP] < design.page.rect[BOTTOM];
    const spare = nodes.filter((node) => !node.partner && shows(node) && isCovered(node) && !isBehindImage(node));
    for (const box of spare) if (box.kind === "box" && !box.pseudo && holdsPair(box)) this.plain.add(box.element);
    for (const box of nodes)
      if (box.kind === "box" && !box.pseudo && this.plain.has(box.element)) box.partner ??= unpainted(box);
    const [extra, missing] = [spare.filter(({ partner }) => !partner), [...text.missing, ...boxes].filter(shows)];
    const unmatched = { extra: extra.filter(takesRoom), missing: missing.filter(takesRoom) };
    const content = [...this.markSamples(nodes, design), ...this.rows];
    const coverage = this.coverage ?? 0;
    return {
      nodes,
      coverage,
      extra,
      missing,
      moved: [],
      content,
      removed,
      unmatched,
      judgesAcross: true,
      isRounded: design.hasLayers,
      conventions: design.conventions,
    };
  }

  restore() {
    this.standIn.restore();
    [this.standIn, this.rows, this.coverage] = [new StandIn(), [], undefined];
  }

  /**
   * Puts the design's sample content into the page. Returns whether the page has changed.
   * @param {LiveNode[]} nodes @param {Design} design @param {ReturnType<typeof pairText>} text
   */
  takeSamples(nodes, design, text) {
    const runs = textsOf(nodes).filter((run) => !isMasked(run));
    this.coverage = text.coverage;
    if (!text.missing.some(shows) && runs.every(({ partner, optional }) => partner || optional)) return false;
    const same = runs.filter(({ partner }) => partner).length;
    releaseLabels(runs);
    const samples = this.samplesOf(runs, design, text.ordered);
    const lacking = this.freeTexts(runs, design).length - samples.flatMap(({ pieces }) => pieces).length;
    const other = Math.max(samples.length + runs.filter(({ partner }) => partner).length - same, 0);
    const extra = runs.filter(({ optional }) => !optional).length - same - other;
    const evidence = (same + SAMPLE_WORTH * other) / (same + other + lacking / 2 + Math.max(extra, 0) / 4 || 1);
    this.coverage = same || other >= FEW_TEXTS ? Math.max(evidence, text.coverage) : 0;
    if (this.coverage < SAME_SCREEN) {
      this.coverage = Math.min(this.coverage, text.coverage);
      return true;
    }
    const names = namesOf(nodes, this.numbers);
    this.ownRects = new Map(nodes.map(({ rect }, n) => [names[n], rect]));
    this.reword(samples);
    const lists = this.listsOf(samples.map(({ run }) => run));
    this.removeRows(lists, runs, new Set(samples.map(({ run }) => run)));
    for (const rows of lacking > 0 ? lists : []) this.addRows(rows, design);
    return true;
  }

  /** @param {LiveNode[]} runs @param {Design} design */
  freeTexts(runs, design) {
    const taken = new Set(runs.flatMap(({ partner }) => partner?.orders ?? []));
    return design.texts.filter((text) => !taken.has(text.order) && text.key && shows(text) && !text.masked);
  }

  /** @param {LiveNode[]} runs @param {Design} design @param {boolean} ordered */
  samplesOf(runs, design, ordered) {
    return pairSamples(runs, this.freeTexts(runs, design), design.texts, ordered);
  }

  /** @param {ReturnType<typeof pairSamples>} samples */
  reword(samples) {
    for (const { run, pieces } of samples) {
      const words = pieces.map(({ text }) => text.trim().replace(/\s+/g, " ")).join(" ");
      if (keyOf(words) !== keyOf(run.text)) this.standIn.reword(run, words);
    }
  }

  /** The rows of each list that shows data: at least half of them have other words. @param {LiveNode[]} reworded */
  listsOf(reworded) {
    const rows = new Set(reworded.flatMap(rowsOf));
    const lists = [...Map.groupBy(rows, (row) => likesOf(row)[0]).values()];
    return lists.filter((own) => own.length >= Math.min(likesOf(own[0]).length / 2, 2)).map(([row]) => likesOf(row));
  }

  /** @param {Element[][]} lists @param {LiveNode[]} runs @param {Set<LiveNode>} sampled */
  removeRows(lists, runs, sampled) {
    const kept = new Set(runs.filter((run) => run.partner || sampled.has(run)).flatMap(rowsOf));
    for (const rows of lists) {
      const spare = rows.filter((row) => !kept.has(row) && row.isConnected && row.textContent?.trim());
      const node = runs.find(({ element }) => spare[0]?.contains(element));
      if (node) this.rows.push({ node, is: `${rows.length} rows`, want: `${rows.length - spare.length} rows` });
      for (const row of spare) this.standIn.remove(row);
    }
  }

  /** Repeats the last row for as long as the design has texts in the copy's place. @param {Element[]} rows @param {Design} design */
  addRows(rows, design) {
    let [last, added] = [rows[rows.length - 1], 0];
    /** @type {LiveNode | undefined} */
    let first;
    for (; last.isConnected && added < MAX_NEW_ROWS; added++) {
      const [before, runs] = [this.standIn.undos.length, textsOf(observe())];
      const { ordered } = pairText(runs, design.texts);
      const partners = new Map(runs.map((run) => [this.standIn.holderOf(run), run.partner]));
      const copy = this.standIn.repeat(last);
      const all = textsOf(observe());
      for (const run of all) run.partner = partners.get(this.standIn.holderOf(run));
      const own = all.filter((run) => copy.contains(run.element) && !run.optional);
      const samples = this.samplesOf(all, design, ordered).filter(({ run }) => own.includes(run));
      if (!own.length || samples.length < own.length) {
        this.standIn.restore(before);
        break;
      }
      this.reword(samples);
      first ??= runs.find(({ element }) => last.contains(element));
      last = copy;
    }
    if (first) this.rows.push({ node: first, is: `${rows.length} rows`, want: `${rows.length + added} rows` });
  }

  /** The texts that have the design's words for now. @param {LiveNode[]} nodes @param {Design} design @returns {Content[]} */
  markSamples(nodes, design) {
    const [designed, copies] = [new Set(design.texts.map(({ key }) => key)), [...this.standIn.copies]];
    return textsOf(nodes).flatMap((node) => {
      const own = this.standIn.words.get(this.standIn.holderOf(node));
      if (own === undefined || !node.partner) return [];
      const isCopy = copies.some((copy) => copy.contains(node.element));
      node.ownWords = [own];
      markVariant(node, own, designed);
      return isCopy ? [] : [{ node, is: own, want: node.text.trim() }];
    });
  }
}
