// Ends a page's stay as closing its window would, so that the window can show another.

import { hasServiceWorker } from "./service_workers.js";

let isLeaving = false;
let wasTouched = false;

/** Where a permissions policy forbids `unload`, as Chromium 161 does by default, a listener logs an error on the page. */
function firesUnload() {
  const policy = Reflect.get(document, "featurePolicy");
  return !policy?.features().includes("unload") || policy.allowsFeature("unload");
}

/** Runs before the page's own scripts, so that these listeners come first. */
export function guardExit() {
  const mute = (/** @type {Event} */ event) => isLeaving && event.stopImmediatePropagation();
  for (const type of ["beforeunload", "pagehide", "visibilitychange"]) addEventListener(type, mute, true);
  if (firesUnload()) addEventListener("unload", mute, true);
  Reflect.get(window, "navigation")?.addEventListener("navigate", mute);
  addEventListener("keydown", ({ isTrusted }) => (wasTouched ||= isTrusted), true);
  addEventListener("pointermove", ({ isTrusted, x, y }) => (wasTouched ||= isTrusted && x + y > 0), true);
}

/** @returns {boolean} Whether it left. It does not if the pointer, a key or a service worker was used. */
export function leave() {
  isLeaving = !wasTouched && !hasServiceWorker();
  if (isLeaving) location.replace("about:blank");
  return isLeaving;
}

/** Resets the window's name and storage, which outlast a page. @param {{name: string, value: string}[]} local */
export function restore(local) {
  window.name = "";
  sessionStorage.clear();
  localStorage.clear();
  for (const { name, value } of local) localStorage.setItem(name, value);
}
