// Rows that start with a status.

import { h, icon } from "../dom.js";

/** @type {Record<string, string>} */
const ICONS = {
  ok: "check",
  done: "check",
  fail: "close",
  failed: "close",
  skipped: "minus",
  unknown: "minus",
  todo: "",
};

/** @param {string} status @param {string} label @param {(string | undefined)[]} details */
export function statusRow(status, label, ...details) {
  const sign = icon(ICONS[status] ?? "dot", status);
  sign.classList.add("state", status);
  return h(
    "li",
    {},
    sign,
    h(
      "div",
      {},
      label,
      details.map((detail) => !!detail && h("small", {}, detail)),
    ),
  );
}

/** What an open question says at its foot, and what a closed one does. @param {{state: string, expiresAt: string}} data */
export function standing({ state, expiresAt }) {
  const until = new Date(expiresAt).toLocaleTimeString(undefined, { timeStyle: "short" });
  /** @type {Record<string, string>} */
  const words = {
    open: `The agent waits until ${until}`,
    timeout: "The time ran out",
    cancelled: "The agent stopped waiting",
  };
  return h("span", {}, words[state] ?? "Sent to the agent");
}

/** A "More below" button, shown while there is more to scroll to: a scroll bar may not show. @param {HTMLElement} scroller */
export function moreOf(scroller) {
  const onclick = () => scroller.scrollBy({ top: 0.8 * scroller.clientHeight, behavior: "smooth" });
  const button = h("button.quiet.more", { hidden: true, onclick }, "More below ↓");
  const update = () => {
    button.hidden = scroller.scrollTop + scroller.clientHeight > scroller.scrollHeight - 4;
  };
  scroller.addEventListener("scroll", update);
  new ResizeObserver(update).observe(scroller);
  return button;
}
