// Toasts, and the notifications that mute and quiet hours hold back.

import { byId, h } from "./dom.js";
import { act, current, state } from "./state.js";

const MAX_TOASTS = 3;
const [holder, form] = [byId("toasts"), /** @type {HTMLFormElement} */ (byId("hush"))];

/** @param {string} text @param {{label?: string, does?: () => unknown, seconds?: number}} more */
export function toast(text, { label, does, seconds = 6 } = {}) {
  const onclick = () => {
    element.remove();
    return does?.();
  };
  const element = h("div.toast", {}, h("span", {}, text), label && h("button", { onclick }, label));
  for (const old of [...holder.children].filter(
    (child, n, all) => child.textContent === element.textContent || n <= all.length - MAX_TOASTS,
  ))
    old.remove();
  holder.append(element);
  if (seconds) setTimeout(() => element.remove(), seconds * 1000);
  return element;
}

/** @param {string} canvas */
function isHushed(canvas) {
  const [[from, to], now] = [state.quiet, new Date().toTimeString().slice(0, 5)];
  const isQuiet = from <= to ? from <= now && now < to : from <= now || now < to;
  return isQuiet || state.canvases.some(({ id, muted }) => id === canvas && muted);
}

/** Tells of something that an agent did. Returns a function that dismisses it. @param {string} canvas @param {string} text @param {() => unknown} does @param {{seconds?: number}} more */
export function notify(canvas, text, does, { seconds } = {}) {
  if (isHushed(canvas)) return () => {};
  const element = toast(text, { label: "Show", does, seconds });
  const isOutside = document.hidden && "Notification" in window && Notification.permission === "granted";
  const outside = isOutside ? new Notification("trueup", { body: text }) : undefined;
  outside?.addEventListener("click", () => {
    focus();
    does();
  });
  return () => {
    element.remove();
    outside?.close();
  };
}

export function showSettings() {
  form.muted.checked = !!current()?.muted;
  form.isQuiet.checked = state.quiet.length > 0;
  if (state.quiet.length) [form.from.value, form.to.value] = state.quiet;
  byId("bell").classList.toggle("muted", form.muted.checked);
}

form.addEventListener("change", () =>
  act("hush", { muted: form.muted.checked, quiet: form.isQuiet.checked ? [form.from.value, form.to.value] : [] }),
);
