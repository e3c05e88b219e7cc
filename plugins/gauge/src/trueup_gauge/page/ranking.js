// One baseline at full size, and its ranks.

import { byId, h, icon } from "./hub.js";
import { averageOf, preview, TONES } from "./parts.js";
import { act, state, watch } from "./state.js";

const RANKS = [1, 2, 3, 4, 5, 6, 7, 8, 9, 10];
const FATES = {
  liked: "Its directive is in the prompt.",
  disliked: "Its directive is on the avoid list.",
  neutral: "7 or more is followed, and 4 or less avoided.",
  unranked: "7 or more is followed, and 4 or less avoided.",
};
const dialog = /** @type {HTMLDialogElement} */ (byId("ranking"));
const directive = /** @type {HTMLTextAreaElement} */ (byId("directive"));
let shown = "";

const current = () => state.baselines.find((baseline) => baseline.id === shown);
const rows = () => /** @type {HTMLElement[]} */ ([...byId("rows").children]);

/** @param {KeyboardEvent} event */
export function digitOf(event) {
  const digit = /^\d$/.test(event.key) ? event.key : /^Digit(\d)$/.exec(event.code)?.[1];
  return digit && !(event.ctrlKey || event.metaKey || event.altKey || event.repeat) ? Number(digit) || 10 : 0;
}

/** @param {string} id @param {number | null} rank */
export const rankAll = (id, rank) =>
  act("rank", { id, ranks: Object.fromEntries(state.categories.map((category) => [category.id, rank])) });

/** Ranks one category, or with none, all of them. @param {string} category @param {number | null} rank */
const give = (category, rank) =>
  category ? act("rank", { id: shown, ranks: { [category]: rank } }) : rankAll(shown, rank);

/** @param {string} id */
export function openRanking(id) {
  directive.blur(); // saves it, while it is still the last one's
  shown = id;
  const baseline = current();
  if (!baseline) return;
  byId("ranking-title").textContent = baseline.title;
  directive.value = baseline.directive;
  byId("large").replaceChildren(preview(`baselines/${id}`, baseline.title));
  byId("rows").replaceChildren(...[...state.categories, { id: "", name: "All at once" }].map(rowOf));
  if (!dialog.open) dialog.showModal();
  draw();
  rows()[0].focus();
}

/** @param {{id: string, name: string}} category */
function rowOf({ id, name }) {
  const buttons = RANKS.map((rank) => h("button", { tabindex: -1, onclick: () => give(id, rank) }, rank));
  const attributes = { role: "group", tabindex: 0, "aria-label": name, "data-category": id };
  return h("div.row", attributes, h("span", {}, name), h("div.scale", {}, buttons));
}

function draw() {
  const baseline = current();
  if (!baseline) return dialog.close();
  const all = new Set(state.categories.map((category) => baseline.ranks[category.id]));
  for (const row of rows()) {
    const rank = row.dataset.category ? baseline.ranks[row.dataset.category] : all.size === 1 && [...all][0];
    for (const [at, button] of row.querySelectorAll("button").entries()) button.ariaPressed = String(at + 1 === rank);
  }
  const fate = baseline.directive ? FATES[baseline.standing] : "Write a directive, for the prompt to learn from it.";
  byId("standing").replaceChildren(h("span", { class: `pill ${TONES[baseline.standing]}` }, averageOf(baseline)), fate);
}

/** @param {number} by */
const step = (by) =>
  openRanking(
    state.baselines.at((state.baselines.findIndex((baseline) => baseline.id === shown) + by) % state.baselines.length)
      ?.id ?? "",
  );

/** Moves to the next category, or else the next unranked baseline. @param {number} at */
function advance(at) {
  if (at < rows().length - 2) return rows()[at + 1].focus();
  const next = state.baselines.find(
    (baseline) => baseline.standing === "unranked" && baseline.id !== shown && !seen.has(baseline.id),
  );
  if (next) openRanking(next.id);
}

/** The baselines ranked by key since the dialog opened. The hub may not have answered yet. @type {Set<string>} */
const seen = new Set();

/** @param {KeyboardEvent} event */
function onKey(event) {
  if (event.target === directive || event.altKey || event.metaKey || event.ctrlKey) return;
  const at = Math.max(
    rows().findIndex((row) => row.contains(document.activeElement)),
    0,
  );
  const [rank, category] = [digitOf(event), rows()[at].dataset.category ?? ""];
  /** @type {Record<string, () => unknown>} */
  const keys = {
    ArrowUp: () =>
      rows()
        .at(at - 1)
        ?.focus(),
    ArrowDown: () => rows()[(at + 1) % rows().length].focus(),
    ArrowLeft: () => step(-1),
    ArrowRight: () => step(1),
    Backspace: () => give(category, null),
  };
  if (!rank && !keys[event.key]) return;
  event.preventDefault();
  if (!rank) return void keys[event.key]();
  seen.add(shown);
  give(category, rank);
  advance(at);
}

export function startRanking() {
  watch(["baselines", "categories"], draw);
  dialog.onkeydown = onKey;
  // A click on the page would leave the keys with its frame.
  const reclaim = () => document.activeElement instanceof HTMLIFrameElement && rows()[0]?.focus();
  addEventListener("blur", () => setTimeout(reclaim));
  dialog.onclose = () => {
    seen.clear();
    if (!dialog.open) byId("large").replaceChildren();
  };
  directive.onchange = async () => {
    const [id, typed] = [shown, directive.value];
    await act("reword", { id, directive: typed });
    if (shown === id && directive.value === typed) directive.value = current()?.directive ?? "";
  };
  byId("close").append(icon("close"));
  byId("close").onclick = () => dialog.close();
  byId("previous").onclick = () => step(-1);
  byId("next").onclick = () => step(1);
  byId("delete").onclick = () => /** @type {HTMLDialogElement} */ (byId("confirm")).showModal();
  byId("delete-now").onclick = () => act("delete", { id: shown });
}
