import { h, some, worded } from "../../dom.js";
import { state } from "../../state.js";

/** @import { Card } from "../../board/card.js" */

export const empty = "No rows yet";

const order = new Intl.Collator(undefined, { numeric: true });

/** @param {unknown} a @param {unknown} b */
const compare = (a, b) =>
  typeof a === "number" && typeof b === "number" ? a - b : order.compare(String(a ?? ""), String(b ?? ""));

/** @param {{columns: string[], rows: unknown[][]}} data @param {Card} card */
export function draw({ columns, rows }, card) {
  if (!rows.length) return null;
  const chart = [...state.widget.values()].find(({ data, selection }) => data.linkTo === card.widget.id && selection);
  const only = chart && String(chart.selection.label);
  const { by = -1, way = 1 } = card.choices;
  const shown = [...rows.entries()].filter(([, row]) => !chart || row.some((cell) => String(cell) === only));
  if (by >= 0) shown.sort(([, a], [, b]) => way * compare(a[by], b[by]));
  const kinds = columns.map((_, n) => (rows.some((row) => typeof row[n] === "number") ? ".number" : ""));
  const heads = columns.map((name, n) => {
    const onclick = async () => {
      await card.choose({ by: n, way: by === n ? -way : 1 });
      card.body.querySelectorAll("button")[n].focus({ preventScroll: true });
    };
    const sorted = by === n && (way > 0 ? "ascending" : "descending");
    return h(
      `th${kinds[n]}`,
      { scope: "col", "aria-sort": sorted },
      h("button.quiet", { onclick }, String(name) || "–"),
    );
  });
  const body = shown.map(([index, row]) => {
    const element = h(
      "tr",
      {},
      columns.map((_, n) => h(`td${kinds[n]}`, {}, worded(row[n]))),
    );
    return card.point(element, { index, row: Object.fromEntries(columns.map((name, n) => [name, row[n] ?? null])) });
  });
  const table = h("table.grid", {}, h("thead", {}, h("tr", {}, heads)), h("tbody", {}, body));
  const note =
    chart && h("div.rowbar", {}, h("span", {}, `${some(shown.length, "row")} of ${rows.length} for ${only}`));
  return h("div.stack.flush", {}, note, h("div", { "data-scroll": true }, table));
}
