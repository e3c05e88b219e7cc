// Starts the views, and keeps them fresh: agents write from other processes.

import { startCategories } from "./categories.js";
import { startGallery } from "./gallery.js";
import { startHistory } from "./history.js";
import { byId } from "./hub.js";
import { startLearning } from "./learning.js";
import { startRanking } from "./ranking.js";
import { refresh, state } from "./state.js";

const PAUSE = 1500;
const tabs = [...byId("views").querySelectorAll("button")];

/** @param {string | null | undefined} wanted */
function show(wanted) {
  const chosen = tabs.find((tab) => tab.dataset.view === wanted) ?? tabs[0];
  for (const tab of tabs) {
    tab.ariaCurrent = String(tab === chosen);
    byId(tab.dataset.view ?? "").hidden = tab !== chosen;
  }
  history.replaceState(null, "", chosen === tabs[0] ? location.pathname : `?view=${chosen.dataset.view}`);
}

/** Polls the hub. Once something is shown, it stays through a restart of the hub. */
async function keepFresh() {
  const isFirst = !state.categories;
  try {
    if (isFirst || !document.hidden) await refresh();
    if (isFirst) show(new URLSearchParams(location.search).get("view"));
  } catch (error) {
    byId("reason").textContent =
      /** @type {Error} */ (error).cause === 401
        ? "This tab has no key."
        : String(/** @type {Error} */ (error).message);
  }
  byId("locked").hidden = Boolean(state.categories);
  byId("views").hidden = !state.categories;
  setTimeout(keepFresh, PAUSE);
}

for (const start of [startGallery, startRanking, startLearning, startCategories, startHistory]) start();
for (const tab of tabs) tab.onclick = () => show(tab.dataset.view);
keepFresh();

// A field is saved when it is left.
addEventListener("beforeunload", () => {
  if (document.activeElement instanceof HTMLElement) document.activeElement.blur();
});
