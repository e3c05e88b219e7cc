// Describes what differs, for Python to rank and to trace.

import { imageKind } from "../model/images.js";
import { BOTTOM, LEFT, RIGHT, TOP } from "../model/nodes.js";
import { likesOf, rowsOf } from "../pairing/stand-in.js";
import { causesOf, named } from "./causes.js";
import { extrasOf, lacksOf, whatIsLacking } from "./structure.js";

/**
 * @import { LiveNode, NodeData } from "../model/nodes.js"
 * @import { Comparison } from "../residuals/comparison.js"
 * @import { Cause } from "./causes.js"
 *
 * @typedef {{element: string, property: string, is: string, want: string, box: number[], nodes: (number | string)[],
 *   strengths: number[], longhand?: string, place?: string, layer?: string, component?: string, link?: string,
 *   effects?: [number, string][], is_for_person?: boolean, words?: string, is_in_list?: boolean,
 *   is_filler?: boolean, subject?: number, order?: number}} Row
 * @typedef {{kind: string, label: string, parent: number, own: number[] | null, found: number[] | null,
 *   is_explained: boolean, image?: string}} Overlaid
 */

const A_SIDE = /(?<=^border)(-(top|right|bottom|left))+/;
/** The strength of something that only one side has, or that is somewhere else altogether. */
const STRUCTURE = 4;
/** Matches placeholder text. */
const FILLER = /\b(lorem|ipsum|dolor|consectetur|(jane|john) doe)\b/i;

/** @param {string} text */
function quoted(text) {
  const letters = [...text.trim().replace(/\s+/g, " ")];
  return `"${letters.slice(0, 32).join("")}${letters.length > 32 ? "…" : ""}"`;
}

/** @param {LiveNode} node @param {boolean} [withWords] Quote a box's words even if it has a class. */
export function label({ element, pseudo, kind, text, ownWords }, withWords = false) {
  const marks = element.id ? [`#${element.id}`] : [...element.classList].slice(0, 2).map((name) => `.${name}`);
  const isNamed = (marks.length && !withWords) || kind === "page";
  const words = kind === "text" ? (ownWords?.[0] ?? text) : isNamed ? "" : (element.textContent ?? "");
  return `${(element.localName + marks.join("")).slice(0, 80)}${pseudo}${words.trim() ? ` ${quoted(words)}` : ""}`;
}

/** @param {LiveNode} node */
const anchorLabel = (node) => `${node.kind === "text" ? "the text of " : ""}${label(node, true)}`;

/**
 * A node's layer in the design tool. One that paints nothing takes that of the first thing in it.
 * @param {NodeData & Partial<LiveNode>} node @returns {NodeData["layer"]}
 */
const layerOf = ({ layer, partner, frames, children }) =>
  layer ?? partner?.layer ?? frames?.[0] ?? children?.values().map(layerOf).find(Boolean);

/** What to call a residual. @param {Comparison} comparison @param {number} n */
export function nameOf({ gaps, pairs }, n) {
  if (gaps[n]) return `${label(gaps[n].to.node)}: ${named(gaps[n]).property}`;
  const { node, traits, first } = /** @type {Comparison["pairs"][number]} */ (
    pairs.findLast(({ first }) => first <= n)
  );
  return `${label(node)}: ${traits[n - first].property.replace(A_SIDE, "")}`;
}

/** One cause for a border or radius that is wrong in the same way all round. @param {Cause[]} causes */
function joinSides(causes) {
  const key = (/** @type {Cause} */ { node, property, is, want }) =>
    [node.order, property.replace(A_SIDE, ""), is, want].join();
  return [...Map.groupBy(causes, key).values()].flatMap((same) => {
    const whole = { property: same[0].property.replace(A_SIDE, ""), effects: same.flatMap(({ effects }) => effects) };
    return same.length === 4 ? [{ ...same[0], ...whole }] : same;
  });
}

/**
 * One for each node that paints.
 * @param {Comparison} comparison @param {Cause[]} causes @param {(rect: number[]) => number[]} onShot @returns {Overlaid[]}
 */
function overlaid({ nodes, missing, extra, moved, content, removed, meters }, causes, onShot) {
  const tracks = meters.flatMap((bar) => [bar, bar.parent]);
  const explained = new Set([...tracks, ...[...causes, ...content].map(({ node }) => node)]);
  /** @type {Set<LiveNode | null>} What has another fill, which shows through whatever lies on it. */
  const refilled = new Set();
  for (const { node, property } of causes.flatMap(({ effects }) => effects)) {
    if (property || node.kind === "text") explained.add(node);
    if (property?.startsWith("background")) refilled.add(node);
  }
  /** @type {(node: LiveNode | null) => boolean} */
  const isOnOtherFill = (node) => !!node && (refilled.has(node) || isOnOtherFill(node.parent));
  const isMask = (/** @type {LiveNode} */ { element }) => !!element.closest("[data-trueup-mask]");
  const lone = new Set([...extra, ...moved]);
  const isPlaced = (/** @type {NodeData} */ { edges }) => edges.slice(0, 4).some((edge) => !Number.isNaN(edge));
  const shown = nodes.filter(
    (node, n) =>
      !n || (!node.optional && isPlaced(node) && (node.paints || node.partner?.shows?.includes(true) || isMask(node))),
  );
  const numbers = new Map(shown.map((node, n) => [node, n]));
  /** @type {(node: LiveNode | null) => number} */
  const numberOf = (node) => (node ? (numbers.get(node) ?? numberOf(node.parent)) : 0);
  const own = shown.map((node) => ({
    kind: node.kind === "control" ? "box" : node.kind,
    label: label(node),
    parent: numberOf(node.parent),
    own: node.ownRect === null ? null : onShot(node.ownRect ?? node.rect),
    found: node.partner && isPlaced(node.partner) ? node.partner.rect : null,
    is_explained: explained.has(node) || lone.has(node) || !!node.isVariant || isMask(node) || isOnOtherFill(node),
    image: node.kind === "image" ? imageKind(node.element) : "",
  }));
  const lacking = missing.map(({ kind, rect }) => ({
    kind,
    label: "",
    parent: 0,
    own: null,
    found: rect,
    is_explained: true,
  }));
  const rows = removed.map((rect) => ({
    kind: "box",
    label: "row",
    parent: 0,
    own: onShot(rect),
    found: null,
    is_explained: true,
  }));
  return [...own, ...lacking, ...rows];
}

/**
 * Every difference, with the node whose rule or markup decides it.
 * @param {Comparison} comparison
 * @param {boolean} fullPage Whether the capture starts at the top of the page, or at that of the window.
 */
export function report(comparison, fullPage) {
  const [x, y] = fullPage ? [0, 0] : [scrollX, scrollY];
  const onShot = (/** @type {number[]} */ rect) => rect.map((edge, side) => edge - (side % 2 ? y : x));
  const boxOf = (/** @type {NodeData & Partial<LiveNode>} */ { rect, ownRect }) => {
    const own = onShot(ownRect ?? rect);
    return [own[LEFT], own[TOP], own[RIGHT] - own[LEFT], own[BOTTOM] - own[TOP]];
  };
  const intent = comparison.intent(comparison.measure());
  const { causes: found, rearranged, displaced } = causesOf(comparison);
  const [causes, lacks, extras] = [joinSides(found), lacksOf(comparison), extrasOf(comparison)];
  /** @type {(node: NodeData, element: string, property: string, is: string, want: string) => Row} */
  const row = (node, element, property, is, want) => {
    const { name, component, link } = layerOf(node) ?? {};
    const measures = { box: boxOf(node), nodes: [`${is}${node.order}`], strengths: [STRUCTURE] };
    return { element, property, is, want, layer: name, component, link, ...measures };
  };
  /** @type {Row[]} */
  const rows = [
    ...causes.map(({ node, property, longhand, is, want, effects }) => ({
      ...row(node, label(node), property, is, want),
      longhand,
      nodes: effects.map((effect) => effect.node.order),
      effects: effects.map(
        ({ node, property, axis }) => /** @type {[number, string]} */ ([node.order, property ?? axis]),
      ),
      strengths: effects.map(({ strength }) => strength),
    })),
    ...rearranged.map(({ node, other, is, want, isOrder }, n) => ({
      ...row(node, label(node, true), isOrder ? "order" : "arrangement", `${is} ${label(other, true)}`, `${want} it`),
      longhand: "order",
      strengths: [STRUCTURE, STRUCTURE, STRUCTURE, ...(n ? [] : displaced)],
    })),
    ...lacks.map((lack) => ({
      ...row(lack.node, whatIsLacking(lack), "presence", "missing", "present"),
      place: lack.anchors.length ? `${lack.relation} ${lack.anchors.map(anchorLabel).join(" to ")}` : "",
      strengths: [lack.node, ...lack.inner].map(() => STRUCTURE),
    })),
    ...extras.map(({ node, count, isControl }) => ({
      ...row(node, label(node, count > 1), "presence", "present", "absent"),
      place: isControl ? "with a control that only a person may remove or mask" : "",
      is_for_person: isControl,
      strengths: Array(count).fill(STRUCTURE),
    })),
    ...comparison.moved.map((node) => row(node, label(node), "order", "here", "as in the design")),
  ];
  const reworded = new Set(comparison.content.flatMap(({ node }) => rowsOf(node)));
  const isListed = (/** @type {Element} */ own) => {
    const likes = likesOf(own);
    return likes.filter((like) => reworded.has(like)).length >= Math.max(likes.length / 2, 2);
  };
  const content = comparison.content.map(({ node, is, want }) => {
    const isWords = node.kind === "text" && !is.endsWith(" rows");
    const [own, wanted] = [is, want].map((words, n) =>
      isWords && !(n && node.partner?.isContent) ? quoted(words) : words,
    );
    const property = isWords ? "words" : node.kind === "text" ? "rows" : "image";
    const facts = isWords ? { words: is, is_in_list: rowsOf(node).some(isListed), is_filler: FILLER.test(want) } : {};
    return { ...row(node, label(node), property, own, wanted), ...facts };
  });
  const nodes = overlaid(comparison, causes, onShot);
  const facts = { pairs: comparison.pairs.length, coverage: comparison.coverage, is_part: comparison.isPart };
  const subjects = [
    ...[...causes, ...rearranged].map(({ node }) => node),
    ...lacks.map(({ anchors }) => anchors[0] ?? comparison.nodes[0]),
    ...extras.map(({ node }) => node),
    ...comparison.moved,
    ...comparison.content.map(({ node }) => node),
  ];
  for (const [n, own] of [...rows, ...content].entries()) Object.assign(own, { subject: n, order: subjects[n].order });
  return {
    json: JSON.stringify({ rows, content, nodes, intent, isFrameOnly: comparison.isFrameOnly, ...facts }),
    subjects,
  };
}

/** The design's intent, for the regression checks, if the page matches it. @param {LiveNode[]} nodes */
export function intentOfMatch(nodes) {
  const words = nodes.flatMap(({ ranges }) => ranges.map(({ startContainer }) => startContainer.nodeValue ?? ""));
  return {
    absent: [],
    asPlaced: [],
    asDesigned: words.map((own) => own.trim().replace(/\s+/g, " ")),
    isCentred: false,
  };
}
