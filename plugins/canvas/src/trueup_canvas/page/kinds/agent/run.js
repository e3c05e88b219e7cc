import { changesOf, filesOf } from "../../content/changes.js";
import { findingsOf, fixedListOf } from "../../content/findings.js";
import { viewerOf } from "../../content/viewer.js";
import { h, some } from "../../dom.js";

/** @import { Card } from "../../board/card.js" */

/** @type {Record<string, string[]>} */
const STATES = {
  running: ["near", "Running"],
  done: ["good", "Done"],
  failed: ["bad", "Failed"],
  cancelled: ["soft", "Cancelled"],
  lost: ["soft", "Out of touch"],
};

/** A run's tone, its status in a word, and what has become of its edits. @param {any} data @returns {string[]} */
function standingOf({ state, diff, is_review, isInFiles, undone, score }) {
  const [tone, word] = STATES[state] ?? STATES.lost;
  if (state === "running" || is_review) return [tone, word, ""];
  if (!diff) return [tone, word, "Nothing changed"];
  if (isInFiles) return [tone, word, "Applied to your files"];
  if (state === "lost") return [tone, word, "It was not heard to apply its edits. See git diff."];
  const gain = score == null ? "" : ` With them, the score is ${score}.`;
  if (undone) return ["soft", "Undone", `Its edits were taken out of your files.${gain}`];
  return [
    state === "done" ? "near" : tone,
    state === "done" ? "Not applied" : word,
    `Your files do not have its edits.${gain}`,
  ];
}

/** A run's header, with the score of the person's files. @param {any} data */
function headerOf(data) {
  const { step, before, rounds = [], error } = data;
  const [[tone, word, outcome], score] = [standingOf(data), data.isInFiles ? data.score : (before ?? data.score)];
  const bars = [{ number: 0, fate: "kept", score: before }, ...rounds].map(({ number, fate, score: reached }) =>
    h(
      `li.${fate}`,
      { style: `--score:${reached ?? 0}`, title: number ? `Round ${number}: ${fate}` : "Before" },
      reached ?? "–",
    ),
  );
  return h(
    "header",
    {},
    score != null &&
      h(`b.score.${score >= 90 ? "good" : score >= 60 ? "near" : "bad"}`, { title: "Match score" }, score),
    h(`span.pill.${tone}`, {}, word),
    h(error ? "span.step.bad" : "span.step", { title: error }, error || step || outcome),
    rounds.length > 0 && before != null && h("ol.rounds", { "aria-label": "Score by round" }, bars.slice(-12)),
  );
}

/** @param {any} escalation @param {boolean} isRunning @param {Card} card */
async function escalationOf({ path, reason, diff, decision, run_id, undone }, isRunning, card) {
  const button = (/** @type {string} */ name, /** @type {string} */ label, /** @type {boolean} */ accept) =>
    h(name, { "data-once": true, onclick: () => card.act("decide", { path, accept }) }, label);
  const undo = run_id && !undone && h("small", {}, h("code", {}, "trueup undo"), " takes it back");
  const choice = decision
    ? [
        h(
          `span.pill.${decision === "accepted" && !undone ? "good" : "soft"}`,
          {},
          undone ? "Accepted, then undone" : decision === "accepted" ? "Accepted" : "Rejected",
        ),
        undo,
      ]
    : isRunning
      ? [h("small", {}, "You can decide when the run has ended.")]
      : [button("button.primary", "Accept", true), button("button", "Reject", false)];
  const changes = await changesOf(await filesOf({ patch: diff }), card);
  return h("section.escalation", {}, h("p", {}, h("b", {}, path), `: ${reason}`), changes, h("footer", {}, choice));
}

/** @param {any} data @param {Card} card */
export async function draw(data, card) {
  const { memo } = card;
  const key = JSON.stringify([{ ...data, step: "" }, card.choices]);
  if (key === memo.key && data.targets?.length) {
    // Only its step is new, which must not take the slider from the person's hand.
    memo.whole.firstChild.replaceWith(headerOf(data));
    for (const point of card.points) card.area(point.element, point.key, point.value);
  } else Object.assign(memo, { key, whole: await wholeOf(data, card) });
  return memo.whole;
}

/** @param {any} data @param {Card} card */
async function wholeOf(data, card) {
  const { first, targets = [], escalations = [], diff, state, isInFiles, moreTargets } = data;
  const isBefore = first && (card.choices.isBefore ?? !isInFiles);
  const at = Math.max(
    targets.findIndex((/** @type {any} */ { name }) => name === card.choices.target),
    0,
  );
  const shown = isBefore ? first : targets;
  const target = shown[at];
  if (!target)
    return h(
      "div.stack",
      {},
      h("div.run", {}, headerOf(data)),
      h("p.empty", {}, state === "running" ? "Nothing is captured yet" : "Nothing was captured"),
    );
  const viewer = await viewerOf(target, shown, card, isBefore);
  const fixed = first?.[at]?.findings.filter((/** @type {any} */ { isFixed }) => isFixed) ?? [];
  const fate = isInFiles ? "Fixed" : "Its edits fix";
  const asked = [];
  for (const escalation of escalations) asked.push(await escalationOf(escalation, state === "running", card));
  const details = h(
    "div.details",
    { "data-scroll": true },
    asked.length > 0 && [h("h3", {}, "For you to decide"), ...asked],
    findingsOf(target, isInFiles ? "Fixed" : "Fixable", viewer, card),
    !isBefore && fixedListOf(fixed, fate, card),
    moreTargets > 0 && h("small", {}, `The report has ${some(moreTargets, "more target")}.`),
    !!diff && [h("h3", {}, "Changes"), await changesOf(await filesOf({ patch: diff }), card)],
  );
  return h("div.run", {}, headerOf(data), viewer, details);
}
