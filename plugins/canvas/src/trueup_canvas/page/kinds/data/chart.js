import { s, worded } from "../../dom.js";

/** @import { Card } from "../../board/card.js" */

export const empty = "No values yet";

const [LEFT, TOP, BOTTOM] = [40, 18, 22];
const brief = new Intl.NumberFormat(undefined, { notation: "compact", maximumSignificantDigits: 3 });

/** Round steps that span the values, and zero. @param {number[]} values */
function ticksOf(values) {
  const [least, most] = [Math.min(0, ...values), Math.max(0, ...values)];
  const rough = most / 4 - least / 4 || 0.25;
  const power = 10 ** Math.floor(Math.log10(rough));
  const step = ([1, 2, 5].find((factor) => factor * power >= rough) ?? 10) * power;
  const first = Math.floor(least / step);
  return Array.from({ length: Math.max(Math.ceil(most / step) - first, 1) + 1 }, (_, n) => (first + n) * step);
}

/** @param {{type: string, labels: string[], values: number[], unit?: string}} data @param {Card} card */
export function draw({ type, labels, values, unit = "" }, card) {
  if (!values.length) return null;
  const [[width, height], ticks] = [card.size, ticksOf(values)];
  const band = (width - LEFT) / values.length;
  const x = (/** @type {number} */ n) => LEFT + band * (n + 0.5);
  const y = (/** @type {number} */ value) =>
    height - BOTTOM - ((value - ticks[0]) / (ticks[ticks.length - 1] - ticks[0])) * (height - TOP - BOTTOM);
  const rules = ticks.flatMap((tick) => [
    s("path.rule", { d: `M${LEFT} ${y(tick)}H${width}` }),
    s("text", { x: LEFT - 8, y: y(tick) + 4, "text-anchor": "end" }, brief.format(tick)),
  ]);
  const longest = Math.min(Math.max(...labels.map((label) => String(label).length)), 14);
  const every = Math.ceil((longest * 6.2 + 8) / band);
  const names = labels.map(
    (label, n) =>
      n % every === 0 &&
      s("text", { x: x(n), y: height - 4, "text-anchor": "middle" }, String(label).replace(/(?<=^.{13}).{2,}/su, "…")),
  );
  const trace = values.map((value, n) => [x(n), y(value)]).join("L");
  const line =
    type === "line"
      ? [s("path.wash", { d: `M${x(0)} ${y(0)}L${trace}V${y(0)}z` }), s("path.trace", { d: `M${trace}` })]
      : [];
  const points = values.map((value, index) => {
    const thick = Math.min(band * 0.62, 56);
    const [top, tall] = [Math.min(y(value), y(0)), Math.abs(y(value) - y(0))];
    const ink =
      type === "line"
        ? s("circle.ink", {
            cx: x(index),
            cy: y(value),
            r: Math.min(4, band / 2),
            stroke: "transparent",
            "stroke-width": 14,
          })
        : s("rect.ink", {
            x: x(index) - thick / 2,
            y: top - (tall < 2 ? 2 : 0),
            width: thick,
            height: Math.max(tall, 2),
            rx: Math.min(4, thick / 4),
          });
    const text = `${worded(value)} ${unit}`.trim();
    const shown = s("text.value", { x: x(index), y: Math.min(top, y(value)) - 7, "text-anchor": "middle" }, text);
    return card.point(s("g", {}, s("title", {}, `${labels[index]}: ${text}`), ink, shown), {
      label: labels[index],
      value,
    });
  });
  const label = `${type} chart of ${values.length} values, from ${Math.min(...values)} to ${Math.max(...values)} ${unit}`;
  return s(
    "svg.plot.fill",
    { viewBox: `0 0 ${width} ${height}`, role: "img", "aria-label": label },
    rules,
    names,
    line,
    points,
  );
}
