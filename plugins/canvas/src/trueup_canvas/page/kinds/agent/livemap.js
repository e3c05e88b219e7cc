import { h, s } from "../../dom.js";

/** @import { Card } from "../../board/card.js" */

/**
 * @typedef {{id: string, label: string, globs: string[], layer?: number, description?: string}} Module
 * @typedef {{from: string, to: string, label?: string}} Edge
 * @typedef {{node: string | null, agent: string, action: string, file: string}} Scene
 */

export const empty = "No modules yet";

const [CAPTION, GLOW_SECONDS, MAX_ORBS] = [24, 6, 8];
/** @type {Record<string, string>} */
const VERBS = { read: "reads", edit: "edits", create: "creates" };

/** Puts each module in a column to the right of those that lead to it. @param {Module[]} nodes @param {Edge[]} edges */
function columnsOf(nodes, edges) {
  /** @type {Map<string, number>} */
  const layers = new Map();
  /** @type {(node: Module) => number} */
  const layerOf = (node) => {
    if (!layers.has(node.id)) {
      layers.set(node.id, -1); // ends a cycle
      const before = nodes.filter(({ id }) => edges.some(({ from, to }) => from === id && to === node.id));
      layers.set(node.id, node.layer ?? Math.max(-1, ...before.map(layerOf)) + 1);
    }
    return layers.get(node.id) ?? 0;
  };
  const columns = [...Map.groupBy(nodes, layerOf)].sort(([a], [b]) => a - b).map(([, column]) => column);
  const tallest = Math.max(4, Math.ceil(Math.sqrt(nodes.length)));
  return columns.flatMap((column) => [...Map.groupBy(column, (_, n) => Math.floor(n / tallest)).values()]);
}

/** @param {HTMLElement} stage @param {Map<string, {element: HTMLElement, x: number, y: number}>} placed @param {HTMLElement} caption */
function player(stage, placed, caption) {
  /** @type {Map<string, HTMLElement>} */
  const orbs = new Map();
  /** @type {Map<HTMLElement, number>} */
  const fading = new Map();
  return (/** @type {Scene} */ { node, agent, action, file }) => {
    caption.textContent = `${agent} ${VERBS[action]} ${file}${node ? "" : ", which no module covers"}`;
    const at = placed.get(node ?? "");
    if (!at) return;
    const orb = orbs.get(agent) ?? stage.appendChild(h("span.orb", {}, agent));
    orbs.set(agent, orb);
    for (const [name, old] of [...orbs].slice(0, -MAX_ORBS)) if (orbs.delete(name)) old.remove();
    orb.style.cssText = `left:${at.x}px;top:${at.y - 38 - 20 * ([...orbs.keys()].indexOf(agent) % 2)}px`;
    const chip = stage.appendChild(h("code.chip", { style: `left:${at.x}px;top:${at.y}px` }, file.split("/").at(-1)));
    setTimeout(() => chip.remove(), 1500);
    at.element.dataset.action = action;
    clearTimeout(fading.get(at.element));
    fading.set(
      at.element,
      setTimeout(() => delete at.element.dataset.action, GLOW_SECONDS * 1000),
    );
  };
}

/** @param {{nodes: Module[], edges?: Edge[]}} data @param {Card} card */
export function draw({ nodes, edges = [] }, card) {
  if (!nodes.length) return null;
  const [[width, height], columns] = [card.size, columnsOf(nodes, edges)];
  const wide = Math.min((width / columns.length) * 0.74, 170);
  const placed = new Map(
    columns.flatMap((column, across) =>
      column.map(({ id, label, globs, description }, down) => {
        const [x, y] = [(width * (across + 0.5)) / columns.length, ((height - CAPTION) * (down + 0.5)) / column.length];
        const element = h(
          "div.module",
          { style: `left:${x}px;top:${y}px;width:${wide}px`, title: globs.join("\n") },
          h("b", {}, label),
          h("small", {}, description ?? globs[0]),
        );
        return /** @type {const} */ ([id, { element: card.point(element, { id, label, globs }), x, y }]);
      }),
    ),
  );
  const links = edges.flatMap(({ from, to, label }) => {
    const [a, b] = [placed.get(from), placed.get(to)];
    if (!a || !b) return [];
    const way = Math.sign(b.x - a.x) || 1;
    const [start, end] = [a.x + (way * wide) / 2, b.x - (way * wide) / 2];
    const middle = (start + end) / 2;
    const d = `M${start} ${a.y}C${middle} ${a.y} ${middle} ${b.y} ${end} ${b.y}m${-6 * way} -4l${6 * way} 4l${-6 * way} 4`;
    return [
      s("path", { d }),
      !!label && s("text", { x: middle, y: (a.y + b.y) / 2 - 6, "text-anchor": "middle" }, label),
    ];
  });
  const caption = h("p", {}, "Reads and edits play out here, once the hooks are installed.");
  const stage = h(
    "div.livemap",
    {},
    s("svg", { width, height, "aria-hidden": "true" }, links),
    [...placed.values()].map(({ element }) => element),
    caption,
  );
  card.memo.play = player(stage, placed, caption);
  return stage;
}
