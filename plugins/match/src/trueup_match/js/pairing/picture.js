// Pairs the page with what was read from a picture. The reader was told what to look for, so it says which is which.

import { observe } from "../extract/observe.js";
import { capitalsOf, faceOf } from "../model/letters.js";
import { BOTTOM, edgesOf, LEFT, RIGHT, TOP } from "../model/nodes.js";
import { markVariant } from "./data.js";
import { namesOf } from "./names.js";

/**
 * @import { Pairing } from "../residuals/comparison.js"
 * @import { NodeData, LiveNode } from "../model/nodes.js"
 *
 * @typedef {object} Partner What the picture shows of one node. `DesignNode` in _model.py says more.
 * @property {number} order
 * @property {(number | null)[]} edges
 * @property {number[]} rect
 * @property {number[]} edgeDoubt
 * @property {number[][]} lines
 * @property {boolean} isContent
 * @property {NodeData["core"]} core
 * @property {Record<string, string>} css
 * @property {Record<string, number>} doubt
 * @property {NodeData["ground"]} ground
 *
 * @typedef {object} PictureReading
 * @property {Partner[]} partners
 * @property {number[]} extra The nodes that the picture lacks.
 * @property {number[]} moved Those that it has in another order.
 * @property {number[]} replaced The images for which it has others, of a size that is not known.
 * @property {{kind: NodeData["kind"], rect: number[]}[]} missing
 * @property {number[][]} fillers The rectangles of that other content, and of what has moved.
 * @property {number} coverage
 * @property {boolean} judges_across
 */

/** @param {number[]} rect @param {NodeData["kind"]} kind @param {number} order @returns {NodeData} */
function nodeAt(rect, kind, order) {
  const size = [rect[RIGHT] - rect[LEFT], rect[BOTTOM] - rect[TOP]];
  const appearance = { css: {}, opacity: 1 };
  return {
    kind,
    order,
    rect,
    size,
    appearance,
    edges: edgesOf(rect),
    text: "",
    paints: true,
    hidden: false,
    optional: false,
  };
}

/** @param {LiveNode} node @param {Partner} read @returns {NodeData} */
function partnerOf({ kind, order, appearance, text }, read) {
  const known = read.edges.map((edge) => edge ?? Number.NaN);
  const edges = [...known, (known[LEFT] + known[RIGHT]) / 2, Number.NaN];
  const css = { ...appearance.css, ...read.css };
  if (kind === "text") {
    css.face ??= faceOf(css["font-family"]);
    css.capitals = capitalsOf(text, css["text-transform"]);
  }
  const { edgeDoubt, core, doubt, ground, lines, isContent } = read;
  const shows = edges.slice(0, 4).map((edge) => !Number.isNaN(edge));
  return {
    ...nodeAt(read.rect, kind, order),
    edges,
    appearance: { ...appearance, css },
    edgeDoubt,
    core,
    doubt,
    ground,
    shows,
    lines,
    isContent,
  };
}

/** @param {LiveNode[]} surveyed @param {string} json A `PictureReading` of those. @returns {() => Pairing} */
export function pairerOfReading(surveyed, json) {
  /** @type {PictureReading} */
  const reading = JSON.parse(json);
  const numbers = new Map();
  const names = namesOf(surveyed, numbers);
  const partners = new Map(
    reading.partners.map((partner) => [names[partner.order], partnerOf(surveyed[partner.order], partner)]),
  );
  const missing = reading.missing.map(({ rect, kind }, n) => nodeAt(rect, kind, n));
  const fillers = reading.fillers.map((rect) => nodeAt(rect, "image", 0));
  return () => {
    const nodes = observe();
    const named = new Map(namesOf(nodes, numbers).map((name, n) => [name, nodes[n]]));
    for (const [name, node] of named) node.partner = partners.get(name);
    for (const node of nodes) if (node.kind === "text" && node.partner?.isContent) markVariant(node, node.text.trim());
    const [extra, moved, replaced] = [reading.extra, reading.moved, reading.replaced].map((orders) =>
      orders.flatMap((order) => named.get(names[order]) ?? []),
    );
    const content = [...nodes.filter(({ partner }) => partner?.isContent), ...replaced].map((node) =>
      node.kind === "text"
        ? { node, is: node.text.trim(), want: "other words" }
        : { node, is: "this image", want: "another" },
    );
    const unmatched = { extra: [...extra, ...moved, ...replaced], missing: [...missing, ...fillers] };
    const { coverage, judges_across: judgesAcross } = reading;
    return { nodes, coverage, extra, missing, moved, content, unmatched, judgesAcross };
  };
}
