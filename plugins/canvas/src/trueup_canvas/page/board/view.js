// Keeps where the person looks: for this tab through a reload, and in the hub for the next tab.

import { act, boxOf, shared, state } from "../state.js";
import { camera, inView, refresh, watchers } from "./camera.js";

/** @typedef {{x: number, y: number, zoom: number, width: number}} View */

/** A view suits a window that is within this share of the width that it was made in. */
const LIKE_WIDTH = 0.25;
let kept = "";

const now = () => JSON.stringify({ x: camera.x, y: camera.y, zoom: camera.zoom, width: camera.width });
const isEmpty = () => !state.widget.size && !state.mark.size;
const key = () => `view ${state.canvas}`;

function keep() {
  if (isEmpty() || now() === kept || document.body.matches(".theatre")) return;
  kept = now();
  sessionStorage.setItem(key(), kept);
  act("look", { view: JSON.parse(kept) }).catch(() => {}); // the tab says so if the hub is down
}

watchers.push(() => camera.isMoving || keep());
addEventListener("pagehide", keep);

/** Restores the last view, and says if it did. The hub's is no use if it shows nothing. @param {View | null} saved */
export function restoreView(saved) {
  /** @type {View | null} */
  const own = JSON.parse(sessionStorage.getItem(key()) ?? "null");
  const view = own ?? saved;
  if (!view || Math.abs(view.width / camera.width - 1) > LIKE_WIDTH || isEmpty()) return false;
  Object.assign(camera, { x: view.x, y: view.y, zoom: view.zoom });
  refresh();
  return !!own || [...state.widget.values()].some((widget) => shared(boxOf(widget), inView()));
}
