import { linesOf, MAX_LINES, restOf } from "../../content/rich.js";
import { h } from "../../dom.js";

/** @import { Card } from "../../board/card.js" */

export const empty = "No text yet";

/** @param {{text: string}} data @param {Card} card */
export function draw({ text }, card) {
  const lines = linesOf(text);
  const rows = lines.slice(0, MAX_LINES).map((line, n) => card.point(h("div", {}, line), { line: n + 1, text: line }));
  return text.trim() && h("div.lines.wraps.flush", {}, rows, restOf(lines));
}
