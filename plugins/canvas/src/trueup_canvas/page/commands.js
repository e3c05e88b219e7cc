// What the buttons and the keys do.

import { camera, fit, isNarrow, pan, refresh, rest, reveal, zoom } from "./board/camera.js";
import { cardAt } from "./board/cards.js";
import { exportHtml, exportPng } from "./board/export.js";
import { take } from "./board/history.js";
import { byId, icon } from "./dom.js";
import { choose, chosen } from "./marks/marks.js";
import { keyInCard, pickTool } from "./marks/pointing.js";
import { toast } from "./notices.js";
import { act, boxOf, extent, isPending, reachOf, state } from "./state.js";

/** @type {Record<string, string>} */
const TOOLS = { v: "hand", a: "arrow", o: "circle", h: "highlight", n: "note" };
/** @type {Record<string, string>} */
const KEYS = { "+": "in", "=": "in", "-": "out", 0: "actual", f: "fit", t: "tidy", "?": "help" };
/** @type {Record<string, number[]>} */
const WAYS = { ArrowLeft: [-1, 0], ArrowRight: [1, 0], ArrowUp: [0, -1], ArrowDown: [0, 1] };
const { body } = document;
/** @type {typeof camera | undefined} */
let beforeTheatre;

/** @param {string} id */
export const dialog = (id) => /** @type {HTMLDialogElement} */ (byId(id));

/** @param {string} view */
export function showView(view) {
  body.dataset.view = view;
  for (const tab of byId("views").querySelectorAll("button")) tab.ariaCurrent = String(tab.dataset.do === view);
  refresh();
}

/** Shows the canvas, but no smaller than is legible. A window beside an editor has room for four cells. */
export const overview = () => fit(extent(), { least: camera.width < 620 ? 0.62 : 0.5 });

function leaveTheatre() {
  body.classList.remove("theatre");
  if (beforeTheatre) Object.assign(camera, beforeTheatre);
  beforeTheatre = undefined;
  rest();
}

/** @type {Record<string, (target: Element) => unknown>} */
const COMMANDS = {
  canvas: () => showView("canvas"),
  standup: () => showView("standup"),
  in: () => zoom(1.25),
  out: () => zoom(0.8),
  actual: () => zoom(1 / camera.zoom),
  fit: () => fit(extent()),
  help: () => dialog("help").showModal(),
  clear: () => dialog("confirm").showModal(),
  clearNow: () => act("clear"),
  undo: () => take("undo"),
  redo: () => take("redo"),
  png: exportPng,
  html: exportHtml,
  async tidy() {
    const cells = [...state.widget.values()].reduce((sum, { w, h }) => sum + w * h, 0);
    await act("tidy", { columns: isNarrow() ? 2 : Math.max(4, Math.round(Math.sqrt(cells))) });
    setTimeout(overview, 80);
  },
  async sample() {
    await act("sample");
    setTimeout(overview, 80);
  },
  async link() {
    await navigator.clipboard.writeText(
      `${location.origin}/?canvas=${encodeURIComponent(state.canvas)}#viewer=${localStorage.getItem("viewer")}`,
    );
    toast("The link is copied.");
  },
  async desktop() {
    const isOn = "Notification" in window && (await Notification.requestPermission()) === "granted";
    toast(isOn ? "Desktop notifications are on." : "The browser does not allow notifications from this page.");
  },
  waiting() {
    const waiting = [...state.mark.values()].filter(isPending);
    const next = waiting[(waiting.findIndex(({ id }) => id === chosen) + 1) % waiting.length];
    showView("canvas");
    reveal(reachOf(next));
    choose(next.id);
  },
  expand(target) {
    const card = cardAt(target);
    if (beforeTheatre || !card) return leaveTheatre();
    beforeTheatre = { ...camera };
    body.classList.add("theatre");
    fit(boxOf(card.widget), { most: 2.5 });
    toast("Theatre mode", { label: "Leave", does: leaveTheatre });
  },
  async remove(target) {
    const card = cardAt(target);
    leaveTheatre();
    await card?.act("remove", {});
  },
};

for (const button of document.querySelectorAll("[data-icon]"))
  button.prepend(icon(button.getAttribute("data-icon") ?? ""));

addEventListener("click", ({ target }) => {
  const button = target instanceof Element ? target.closest("button") : null;
  if (button?.dataset.tool) pickTool(button.dataset.tool);
  if (button?.closest("#share")) byId("share").hidePopover();
  if (button?.dataset.do) COMMANDS[button.dataset.do](button);
});

addEventListener("keydown", (event) => {
  const [target, key] = [/** @type {HTMLElement} */ (event.target), event.key.toLowerCase()];
  if (key === "escape") {
    pickTool("hand");
    choose("");
    if (target.closest(".mark")) target.blur();
    return leaveTheatre();
  }
  // A new mark has the focus in its note. While that is empty, there is no typing to undo.
  const isFreshUndo = key === "z" && (event.ctrlKey || event.metaKey) && target.matches(".thread :placeholder-shown");
  const isTyping = target.closest("input:not([type=radio], [type=range], [type=checkbox]), textarea, select, dialog");
  if ((isTyping && !isFreshUndo) || body.dataset.view !== "canvas") return;
  if (event.altKey) return;
  if (event.ctrlKey || event.metaKey) {
    if (key !== "z" && !(key === "y" && event.ctrlKey)) return;
    event.preventDefault();
    return void take(key === "y" || event.shiftKey ? "redo" : "undo");
  }
  const way = WAYS[event.key];
  if (TOOLS[key]) pickTool(TOOLS[key]);
  else if (KEYS[key]) COMMANDS[KEYS[key]](target);
  else if (chosen && (key === "delete" || key === "backspace")) act("erase", { id: chosen });
  else if (cardAt(target)) keyInCard(event, way);
  else if (way && !target.matches("input")) pan(-80 * way[0], -80 * way[1]);
});
