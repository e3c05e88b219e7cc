// The findings of a run's capture, as a list that is tied to the pins on it.

import { h, icon, some } from "../dom.js";

/** @import { Card } from "../board/card.js" */

/** The colours in a text. Nothing but these goes into a style. */
const COLOUR = /(#(?:[0-9a-f]{8}|[0-9a-f]{6}|[0-9a-f]{3,4})\b|\b(?:rgba?|hsla?|(?:ok)?l(?:ab|ch))\([-\w.,%/ ]+\))/i;

/** @param {string} text */
const withSwatches = (text) =>
  text
    .split(COLOUR)
    .map((part, n) => (n % 2 ? h("span.colour", {}, h("i", { style: `background:${part}` }), part) : part));

/** Where a finding is: in the design tool, on the page and in the source. @param {any} finding */
function whereaboutsOf({ layer, component, link, element, source, count }) {
  const named = link?.startsWith("https://")
    ? h("a", { href: link, target: "_blank", rel: "noreferrer" }, layer || "in the design")
    : layer;
  const parts = [
    named && h("span", {}, "Layer ", named),
    component && `Component ${component}`,
    element,
    source,
    count > 1 && `Affects ${count} elements`,
  ];
  return h(
    "small",
    {},
    parts.filter(Boolean).flatMap((part, n) => (n ? [" · ", part] : [part])),
  );
}

/** @param {any} finding @param {Node} sign @param {Card} card @param {import("../dom.js").Child} [fate] */
function rowOf(finding, sign, card, fate) {
  const words = h("div", {}, withSwatches(finding.sentence ?? ""), whereaboutsOf(finding));
  return card.point(h("li", {}, sign, words, fate), { finding });
}

/** Lists a target's findings, grouped by rule. @param {any} target @param {string} fate @param {Element} viewer @param {Card} card */
export function findingsOf({ findings, moreFindings = 0 }, fate, viewer, card) {
  /** @type {HTMLElement[]} */
  const rows = findings.map((/** @type {any} */ finding, /** @type {number} */ n) =>
    rowOf(finding, h("span.badge", {}, n + 1), card, finding.isFixed && h("span.pill.good", {}, fate)),
  );
  const pins = /** @type {NodeListOf<HTMLElement>} */ (viewer.querySelectorAll(".pin"));
  /** @param {number} at */
  const light = (at) => {
    for (const [n, row] of rows.entries()) row.classList.toggle("lit", n === at);
    for (const pin of pins) pin.classList.toggle("lit", Number(pin.dataset.n) === at + 1);
  };
  for (const [n, row] of rows.entries()) {
    row.onpointerenter = () => light(n);
    row.onpointerleave = () => light(-1);
    row.onclick = () => viewer.querySelector(".pin.lit .number")?.scrollIntoView({ block: "nearest" });
  }
  for (const pin of pins) {
    pin.onclick = (event) => {
      event.stopPropagation(); // it selects no part of the capture
      light(Number(pin.dataset.n) - 1);
      rows[Number(pin.dataset.n) - 1].scrollIntoView({ block: "nearest" });
    };
  }
  /** Shows the first place of a cause, with the rest folded. @param {number[]} places */
  const causeOf = ([first, ...others]) => {
    const fold = (/** @type {boolean} */ isFolded) => {
      for (const pin of pins) if (others.includes(Number(pin.dataset.n) - 1)) pin.classList.toggle("folded", isFolded);
    };
    fold(true);
    const summary = h("summary", {}, `${some(others.length, "more place")} like it`);
    const rest = h(
      "ol.rows",
      {},
      others.map((n) => rows[n]),
    );
    const ontoggle = (/** @type {ToggleEvent} */ { newState }) => fold(newState !== "open");
    return [h("ol.rows", {}, rows[first]), others.length > 0 && h("details", { ontoggle }, summary, rest)];
  };
  const groups = [...Map.groupBy(rows.keys(), (n) => findings[n].help ?? "")].flatMap(([help, own]) =>
    help
      ? [h("h4", {}, help), ...[...Map.groupBy(own, (n) => findings[n].cause).values()].flatMap(causeOf)]
      : [
          h(
            "ol.rows",
            {},
            own.map((n) => rows[n]),
          ),
        ],
  );
  const total = findings.length + moreFindings;
  return [
    h("h3", {}, total ? some(total, "finding") : "No findings"),
    ...groups,
    moreFindings > 0 && h("small", {}, `${moreFindings} more are in the report.`),
  ];
}

/** @param {any[]} fixed @param {string} fate @param {Card} card */
export function fixedListOf(fixed, fate, card) {
  const rows = fixed.map((finding) => {
    const sign = icon("check");
    sign.classList.add("state", "ok");
    return rowOf({ ...finding, sentence: finding.sentence ?? finding.help }, sign, card);
  });
  return rows.length ? [h("h3", {}, `${fate}: ${rows.length}`), h("ul.rows.fixed", {}, rows)] : [];
}
