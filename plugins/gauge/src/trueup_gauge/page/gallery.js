// The gallery of baselines, and the upload of pictures to it.

import { byId, h, request, some } from "./hub.js";
import { averageOf, preview, TONES } from "./parts.js";
import { digitOf, openRanking, rankAll } from "./ranking.js";
import { act, complain, refresh, state, toast, watch } from "./state.js";

/** @import { Baseline } from "./state.js" */

const MAX_BYTES = 20 << 20;
/** Tiles are reused, since a frame that is moved loads again. @type {Map<string, HTMLElement>} */
const tiles = new Map();

/** @param {Baseline} baseline */
function tileOf({ id, title }) {
  /** @param {KeyboardEvent} event */
  const onkeydown = (event) => {
    const rank = digitOf(event);
    if (!rank) return;
    const was = state.baselines.find((baseline) => baseline.id === id)?.ranks ?? {};
    const ranks = Object.fromEntries(state.categories.map((category) => [category.id, was[category.id] ?? null]));
    rankAll(id, rank);
    if (Object.keys(was).length) toast(`“${title}” now ranks ${rank} throughout.`, () => act("rank", { id, ranks }));
    tile.nextElementSibling?.querySelector("button")?.focus();
  };
  const picture = preview(`baselines/${id}`, title);
  picture.inert = true;
  const opener = h("button", { onclick: () => openRanking(id), onkeydown }, title);
  const tile = h("li.tile", {}, picture, h("div.caption", {}, h("h3", {}, opener), h("span.pill"), h("p.soft")));
  return tile;
}

function draw() {
  const ids = new Set(state.baselines.map((baseline) => baseline.id));
  for (const [id, tile] of tiles) if (!ids.has(id) && tiles.delete(id)) tile.remove();
  for (const baseline of state.baselines.toReversed()) {
    const tile = tiles.get(baseline.id) ?? tileOf(baseline);
    if (!tile.isConnected) byId("gallery").prepend(tile);
    tiles.set(baseline.id, tile);
    const [pill, words] = tile.querySelectorAll(".caption > :not(h3)");
    pill.className = `pill ${TONES[baseline.standing]}`;
    pill.textContent = averageOf(baseline);
    words.textContent = baseline.directive || "No directive yet. Open it to write one.";
  }
  const waiting = unranked().length;
  byId("welcome").hidden = ids.size > 0;
  byId("tally").textContent = ids.size ? `${some(ids.size, "baseline")}. Drop or paste a screenshot to add one.` : "";
  Object.assign(byId("rank-next"), { hidden: !waiting, textContent: `Rank ${waiting} new` });
}

const unranked = () => state.baselines.filter((baseline) => baseline.standing === "unranked");

/** Uploads files. One bad file does not stop the others. @param {Iterable<File>} files */
async function upload(files) {
  const faults = [];
  for (const file of [...files]) {
    try {
      if (file.size > MAX_BYTES) throw new Error(`${file.name} is over 20 MiB. Crop it.`);
      await request(`api/upload?name=${encodeURIComponent(file.name)}`, { method: "POST", body: file });
    } catch (error) {
      faults.push(/** @type {Error} */ (error).message);
    }
  }
  if (faults.length) toast(faults.slice(0, 3).join(" "));
  document.querySelector("#views button")?.dispatchEvent(new Event("click"));
  await refresh().catch(complain);
}

export function startGallery() {
  const chooser = /** @type {HTMLInputElement} */ (byId("files"));
  watch(["baselines"], draw);
  byId("rank-next").onclick = () => openRanking(unranked()[0].id);
  byId("choose").onclick = () => chooser.click();
  chooser.onchange = () => upload(chooser.files ?? []).then(() => Object.assign(chooser, { value: "" }));
  addEventListener("paste", ({ clipboardData }) => clipboardData?.files.length && upload(clipboardData.files));
  for (const name of /** @type {const} */ (["dragover", "dragleave", "drop"])) {
    addEventListener(name, (event) => {
      if (!event.dataTransfer?.types.includes("Files")) return;
      event.preventDefault();
      document.body.classList.toggle("is-dropping", name === "dragover");
      if (name === "drop") upload(event.dataTransfer.files);
    });
  }
}
