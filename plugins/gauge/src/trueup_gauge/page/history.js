// Cards, trends and evaluations. What an agent thinks and what was measured never share a box.

import { byId, h, s, some } from "./hub.js";
import { meter, preview } from "./parts.js";
import { act, save, state, toast, watch } from "./state.js";

/** @import { Card, Evaluation, Measured, Trend } from "./state.js" */

const [WIDTH, HEIGHT, EDGE] = [160, 72, 5];
/** The evaluations that the user has unfolded. @type {Set<number>} */
const unfolded = new Set();

/** @param {string} id */
const categoryOf = (id) => state.categories.find((category) => category.id === id);
/** @param {string} id */
const nameOf = (id) => categoryOf(id)?.name ?? id;
/** @param {string} project */
const folderOf = (project) => h("small", { title: project }, project.split("/").at(-1));
/** @param {string} verdict */
const verdictOf = (verdict) =>
  verdict === "pass" ? h("span.pill.good", {}, "Pass") : h("span.pill.bad", {}, "Subpar");

/** @param {Card} card */
function cardOf({ id, name, target, project, score, bar, notes }) {
  const onclick = async () =>
    (await act("dismiss", { id })) && toast(`Dismissed “${name}” of ${target}.`, () => act("reopen", { id }));
  const dismiss = h("button", { onclick, "data-once": true, "aria-label": `Dismiss ${name} of ${target}` }, "Dismiss");
  return h(
    "li.panel",
    {},
    h("div.heading", {}, h("h3", {}, name), h("span.pill.bad", {}, `${score}, needs ${bar}`)),
    notes && h("p.notes", {}, notes),
    h("div.heading.foot", {}, h("span.where", {}, folderOf(project), h("code", {}, target)), dismiss),
  );
}

/** @param {string} id @param {(number | null)[]} scores */
function chartOf(id, scores) {
  const [bar, last] = [categoryOf(id)?.bar ?? 0, scores.at(-1) ?? 0];
  /** @param {number} score */
  const y = (score) => EDGE + ((10 - score) / 9) * (HEIGHT - 2 * EDGE);
  /** @param {number} at */
  const x = (at) => EDGE + (scores.length > 1 ? at / (scores.length - 1) : 1) * (WIDTH - 2 * EDGE);
  const points = scores.flatMap((score, at) => (score === null ? [] : [[x(at), y(score), score]]));
  const label = `${nameOf(id)}: ${points.map((point) => point[2]).join(", ")}`;
  const plot = s(
    "svg",
    { viewBox: `0 0 ${WIDTH} ${HEIGHT}`, role: "img", "aria-label": label },
    bar > 0 && s("path.limit", { d: `M0 ${y(bar)}H${WIDTH}` }),
    s("polyline", { points: points.map(([left, top]) => `${left},${top}`).join(" ") }),
    points.map(([cx, cy, score]) =>
      s(score < bar ? "circle.under" : "circle", { cx, cy, r: 3 }, s("title", {}, score)),
    ),
  );
  const caption = h("figcaption", {}, h("small", {}, nameOf(id)), h(last < bar ? "strong.bad" : "strong", {}, last));
  return h("figure", {}, caption, plot);
}

/** @param {Trend} trend */
function trendOf({ target, project, count, change, scores }) {
  // By today's bars, as its charts and its cards are.
  const isUnder = Object.entries(scores).some(([id, history]) => (history.at(-1) ?? 10) < (categoryOf(id)?.bar ?? 0));
  const moved = change ? `, average ${change > 0 ? "up" : "down"} ${Math.abs(change).toFixed(1)}` : "";
  const summary = h("small", {}, some(count, "evaluation") + moved);
  const charts = Object.entries(scores).map(([id, history]) => chartOf(id, history));
  const heading = h(
    "div.heading",
    {},
    folderOf(project),
    h("h3", {}, target),
    summary,
    verdictOf(isUnder ? "subpar" : "pass"),
  );
  return h("section.panel", {}, heading, h("div.charts", {}, charts));
}

/** @param {Measured} measured */
function factsOf({ screens, contrast, violations, type_sizes: sizes, spacing }) {
  const lowest = contrast?.lowest ? `, down to ${contrast.lowest}:1` : "";
  const facts = {
    Screens: screens.join(", "),
    Contrast:
      contrast && (contrast.failing ? `Too low on ${some(contrast.failing, "element")}${lowest}` : "No failure found"),
    Violations:
      violations && (violations.map((violation) => `${violation.id} (${violation.count})`).join(", ") || "None found"),
    "Type sizes": sizes && (sizes.length ? `${sizes.join(", ")} px` : "No text"),
    "Stray spacing":
      spacing && `${spacing.off_scale.map((length) => length.value).join(", ") || "Nothing"}, against ${spacing.scale}`,
  };
  return h(
    "dl",
    {},
    Object.entries(facts).flatMap(([name, fact]) => [h("dt", {}, name), h("dd", {}, fact ?? "Not measured")]),
  );
}

/** @param {Evaluation} evaluation */
function evaluationOf({ id, at, target, project, verdict, scores, bars, notes, picture, measured }) {
  const when = new Date(at).toLocaleString(undefined, { dateStyle: "medium", timeStyle: "short" });
  const meters = Object.entries(scores).map(([key, score]) =>
    meter(nameOf(key), score, score < bars[key] ? "under" : "", bars[key]),
  );
  const said = Object.entries(notes).map(([key, note]) =>
    h("p.notes", {}, key && h("strong", {}, `${nameOf(key)}: `), note),
  );
  /** @param {ToggleEvent} event */
  const ontoggle = ({ newState }) => (newState === "open" ? unfolded.add(id) : unfolded.delete(id));
  const parts = [
    h("div.opinion", {}, h("h3", {}, "The agent's opinion"), h("ul.meters", {}, meters), said),
    measured && h("div.measured", {}, h("h3", {}, "Measured by trueup"), factsOf(measured)),
    picture && preview(`evaluations/${id}`, `The capture of ${target}`),
  ];
  const summary = h(
    "summary",
    {},
    folderOf(project),
    h("strong", {}, target),
    h("small", {}, when),
    verdictOf(verdict),
  );
  return h("details", { open: unfolded.has(id), ontoggle }, summary, h("div.parts", {}, parts));
}

function draw() {
  const { cards, trends, evaluations, total } = state;
  if (evaluations.length && !byId("evaluations").children.length) unfolded.add(evaluations[0].id);
  byId("unscored").hidden = total > 0;
  byId("scored").hidden = total === 0;
  byId("markdown").hidden = byId("cards").hidden = !cards.length;
  byId("open-count").textContent = String(cards.length || "");
  byId("cards-tally").textContent = cards.length ? `${cards.length} open` : "None is open.";
  byId("evaluations-tally").textContent =
    total > evaluations.length ? `The last ${evaluations.length} of ${total}` : "";
  byId("cards").replaceChildren(...cards.map(cardOf));
  byId("trends").replaceChildren(...trends.map(trendOf));
  byId("evaluations").replaceChildren(...evaluations.map(evaluationOf));
}

export function startHistory() {
  watch(["cards", "evaluations", "categories"], draw);
  byId("markdown").onclick = () => save("cards.md");
}
