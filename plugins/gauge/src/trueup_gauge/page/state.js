// What the hub knows, and the way to change it.

import { byId, download, h, post, request } from "./hub.js";

/**
 * @typedef {Record<string, number>} Scores
 * @typedef {{id: string, name: string, description: string, pinned: number | null, bar: number, derived: number, ranked: number}} Category
 * @typedef {{id: string, origin: string, title: string, directive: string, ranks: Scores, average: number | null, standing: "liked" | "disliked" | "neutral" | "unranked"}} Baseline
 * @typedef {{id: string, project: string, target: string, name: string, score: number, bar: number, notes: string}} Card
 * @typedef {{project: string, target: string, count: number, verdict: string, change: number, scores: Record<string, (number | null)[]>}} Trend
 * @typedef {object} Measured
 * @property {string[]} screens
 * @property {{failing: number, lowest: number | null} | null} contrast
 * @property {{id: string, count: number}[] | null} violations
 * @property {number[] | null} type_sizes
 * @property {{scale: string, off_scale: {value: string}[]} | null} spacing
 * @typedef {{id: number, at: string, project: string, target: string, verdict: string, scores: Scores, bars: Scores, notes: Record<string, string>, picture: string | null, measured: Measured | null}} Evaluation
 * @typedef {object} State
 * @property {Category[]} categories
 * @property {Baseline[]} baselines
 * @property {string[]} follow
 * @property {string[]} avoid
 * @property {string} baseline_prompt
 * @property {Card[]} cards
 * @property {Trend[]} trends
 * @property {Evaluation[]} evaluations
 * @property {number} total
 * @property {string[]} workers
 * @property {Record<string, string>} choices
 * @property {{state?: string, worker?: string, message?: string}} generation
 */

/** How long Undo is offered: long enough to see a slip, and reach the button. */
const UNDO_MS = 15_000;
export const state = /** @type {State} */ ({});
/** @type {{keys: (keyof State)[], draw: () => void, drawn?: string}[]} */
const watchers = [];
/** @type {Promise<unknown>} */
let queue = Promise.resolve();
let toastTimer = 0;

/** Draw whenever one of those parts of the state has changed. @param {(keyof State)[]} keys @param {() => void} draw */
export function watch(keys, draw) {
  watchers.push({ keys, draw });
}

/** Requests go one by one, so that quick keys are stored in order and no old answer undoes a new one. @param {() => Promise<State>} ask */
function inTurn(ask) {
  const done = queue.then(ask).then((fresh) => {
    Object.assign(state, fresh);
    for (const watcher of watchers) {
      const now = JSON.stringify(watcher.keys.map((key) => state[key]));
      if (now !== watcher.drawn) watcher.draw();
      watcher.drawn = now;
    }
    return true;
  });
  queue = done.catch(() => {});
  return done;
}

export const refresh = () => inTurn(async () => (await request("api/state")).json());

/** Sends an action, and resolves to whether it was done. @param {string} action @param {object} body */
export const act = (action, body) => inTurn(() => post(`api/${action}`, body)).catch(complain);

/** @param {Error} error */
export function complain(error) {
  toast(error instanceof TypeError ? "The hub is not answering. Run `trueup gauge`, and try again." : error.message);
  return false;
}

/** @param {string} text @param {() => unknown} [undo] */
export function toast(text, undo) {
  const box = byId("toast");
  const onclick = () => {
    box.togglePopover(false);
    undo?.();
  };
  box.replaceChildren(text, undo ? h("button", { onclick }, "Undo") : "");
  box.togglePopover(false); // to show it anew puts it above an open dialog
  box.togglePopover(true);
  clearTimeout(toastTimer);
  toastTimer = setTimeout(() => box.togglePopover(false), undo ? UNDO_MS : 3000 + 50 * text.length);
}

/** @param {string} name */
export async function save(name) {
  try {
    download(await (await request(`api/${name}`)).blob(), name);
  } catch (error) {
    complain(/** @type {Error} */ (error));
  }
}
