// Follows the hub's stream, and keeps the page in step with it.

import { camera, inView, isNarrow, refresh, reveal, watchers } from "./board/camera.js";
import { cards, dropCard, putCard } from "./board/cards.js";
import { showHistory } from "./board/history.js";
import { remap } from "./board/minimap.js";
import { watchQuestions } from "./board/questions.js";
import { restoreView } from "./board/view.js";
import { dialog, overview, showView } from "./commands.js";
import { byId, h, some } from "./dom.js";
import { dropMark, placeMarksOn, putMark } from "./marks/marks.js";
import { deliver, unsent } from "./marks/outbox.js";
import { notify, showSettings, toast } from "./notices.js";
import { lines } from "./session.js";
import { drawStandup } from "./standup.js";
import { act, boxOf, current, isPending, reachOf, shared, state } from "./state.js";

/** @typedef {"widget" | "mark" | "report"} Shelf */

const NEW = "+";
const HUB_DOWN = "The hub is not answering. Run `trueup canvas` to start it.";
const switcher = /** @type {HTMLSelectElement} */ (byId("canvases"));
let following = new AbortController();
/** @type {HTMLElement | undefined} */
let offline;
/** @type {Set<string>} The shelves that have changed since the last frame. */
const changed = new Set();
/** A widget to bring into view once its canvas has arrived. */
let sought = "";
/** By widget or mark: a function that dismisses the notice of it. @type {Map<string, () => void>} */
const notices = new Map();
const updateQuestions = watchQuestions(visit);

/** @param {Shelf} shelf @param {any} item */
function put(shelf, item) {
  const card = shelf === "widget" ? cards.get(item.id) : undefined;
  if (card?.isHeld) Object.assign(item, { x: card.widget.x, y: card.widget.y });
  state[shelf].set(item.id, item);
  if (shelf === "mark") putMark(item);
  if (shelf === "widget") {
    putCard(item);
    placeMarksOn(item.id);
  }
  changed.add(shelf);
}

/** @param {Shelf} shelf @param {string} id */
function drop(shelf, id) {
  state[shelf].delete(id);
  notices.get(id)?.();
  notices.delete(id);
  if (shelf === "widget") dropCard(id);
  if (shelf === "mark") dropMark(id);
  changed.add(shelf);
}

watchers.unshift(() => {
  if (!changed.size) return;
  if (changed.has("report")) drawStandup();
  const waiting = [...state.mark.values()].filter(isPending).length;
  Object.assign(byId("waiting"), { hidden: !waiting, textContent: `${some(waiting, "note")} waiting` });
  byId("welcome").hidden = !document.body.classList.toggle("is-empty", !state.widget.size && !state.mark.size);
  changed.clear();
  remap();
});

/** @param {string} canvas @param {string} id */
function visit(canvas, id) {
  const widget = canvas === state.canvas && state.widget.get(id);
  showView("canvas");
  if (widget) return reveal(boxOf(widget));
  if (canvas === state.canvas) return;
  sought = id;
  follow(canvas);
}

/** @param {{canvas: string, whole: Record<Shelf, any[]>, notice: string | null, view: import("./board/view.js").View | null}} news */
function takeWhole({ canvas, whole, notice, view }) {
  const isOther = canvas !== state.canvas;
  state.canvas = canvas;
  const widgets = new Set(whole.widget.map(({ id }) => id));
  const waiting = unsent().flatMap(({ mark }) => (!mark.target || widgets.has(mark.target.widgetId) ? [mark] : []));
  for (const shelf of /** @type {const} */ (["widget", "mark", "report"])) {
    const kept = new Set(isOther ? [] : [...whole[shelf], ...waiting].map(({ id }) => id));
    for (const id of [...state[shelf].keys()]) if (!kept.has(id)) drop(shelf, id);
    for (const item of whole[shelf]) put(shelf, item);
    changed.add(shelf);
  }
  unsent().forEach(deliver);
  history.replaceState(null, "", `?canvas=${encodeURIComponent(canvas)}`);
  const isFresh = isOther && !restoreView(view);
  if (isFresh) overview();
  const widget = state.widget.get(sought) ?? (isFresh && whole.widget.find(({ data }) => data.state === "open"));
  if (widget) reveal(boxOf(widget));
  sought = "";
  if (notice && isOther) toast(notice, { label: "Close", seconds: 0 });
}

/** Tells of what an agent has done where the person may not be looking. @param {Shelf} shelf @param {any} item @param {any} old */
function announce(shelf, item, old) {
  const { canvas } = state;
  if (shelf === "report") notify(canvas, `${item.agent} posted a report.`, () => showView("standup"));
  if (shelf === "mark" && old && item.replies.length > old.replies.length && !isPending(item)) {
    const show = () => {
      showView("canvas");
      reveal(reachOf(item));
    };
    notices.set(item.id, notify(canvas, "The agent answered your note.", show));
  }
  if (shelf !== "widget" || old || Date.now() - Date.parse(item.updatedAt) > 2000) return;
  if (state.widget.size === 1) fitFirst(item);
  else if (item.data.state !== "open" && (document.hidden || !shared(boxOf(item), inView())))
    notices.set(
      item.id,
      notify(canvas, "There is a new widget.", () => visit(canvas, item.id)),
    );
}

/** Shows the first widget, with room for a row of more. @param {import("./state.js").Widget} widget */
function fitFirst(widget) {
  overview();
  if (!isNarrow()) camera.x = Math.max(68, (camera.width - 1200 * camera.zoom) / 2) - widget.x * camera.zoom;
  camera.y = 16 - widget.y * camera.zoom;
  if (widget.data.state === "open") reveal(boxOf(widget));
}

function showCanvases() {
  const options = state.canvases.map(({ id, title }) =>
    h("option", { value: id, selected: id === state.canvas }, title),
  );
  switcher.replaceChildren(...options, h("option", { value: NEW }, "New canvas…"));
  document.title = `${state.questions.length ? `(${state.questions.length}) ` : ""}${current()?.title} · trueup`;
  showSettings();
}

/** @param {any} news */
function hear(news) {
  if (news.role) {
    Object.assign(state, { role: news.role, kinds: news.kinds });
    localStorage.setItem("viewer", news.viewer);
    for (const link of byId("views").querySelectorAll("a")) link.remove();
    for (const { name, title } of news.pages) byId("views").append(h("a", { href: `/${name}/` }, title));
  }
  if (news.canvases) Object.assign(state, { canvases: news.canvases, quiet: news.quiet, questions: news.questions });
  if (news.whole) takeWhole(news);
  if (news.canvases) showCanvases();
  if (news.put) {
    const old = state[/** @type {Shelf} */ (news.put)].get(news.item.id);
    put(news.put, news.item);
    announce(news.put, news.item, old);
  }
  if (news.drop) drop(news.drop, news.id);
  if (news.history) showHistory(news);
  if (news.scene) cards.get(news.scene.widget)?.memo.play?.(news.scene);
  if (news.open && news.open !== state.canvas) follow(news.open);
  if (news.canvases) updateQuestions(); // a tab that is hidden draws no frames
  refresh();
}

function lock() {
  byId("locked").hidden = false;
  document.body.classList.add("is-locked");
}

/** Streams a canvas until another is followed, through restarts of the hub. @param {string} canvas */
async function follow(canvas) {
  following.abort();
  following = new AbortController();
  const { signal } = following;
  while (!signal.aborted) {
    try {
      for await (const news of lines(`/api/stream?canvas=${encodeURIComponent(canvas)}`, signal)) {
        offline?.remove();
        hear(news);
        canvas = news.canvas ?? canvas;
      }
    } catch (error) {
      const { cause, message } = /** @type {Error} */ (error);
      if (cause === 401) return lock();
      if (!signal.aborted && !offline?.isConnected) offline = toast(cause ? message : HUB_DOWN, { seconds: 0 });
    }
    await new Promise((resolve) => setTimeout(resolve, 500));
  }
}

switcher.addEventListener("change", () => {
  if (switcher.value !== NEW) return void follow(switcher.value);
  switcher.value = state.canvas;
  dialog("naming").showModal();
});

dialog("naming").addEventListener("submit", async ({ target }) => {
  const form = /** @type {HTMLFormElement} */ (target);
  follow((await act("create", { title: new FormData(form).get("title") })).id);
  form.reset();
});

addEventListener("unhandledrejection", (event) => {
  const isDown = offline?.isConnected && event.reason instanceof TypeError;
  toast(isDown ? "That was not done, since the hub is down." : (event.reason?.message ?? "That did not work."));
  if (isDown || event.reason?.cause) event.preventDefault(); // not a bug
});

follow(new URLSearchParams(location.search).get("canvas") ?? "");
