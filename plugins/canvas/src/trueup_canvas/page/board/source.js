// The strip under a card: the live source that waits for approval or is running, and what went wrong.

import { byId, h } from "../dom.js";
import { act } from "../state.js";

/** @import { Widget } from "../state.js" */

/** Escapes characters that do not show, or that reorder those that do. @param {string} text */
const visible = (text) =>
  text.replace(/[^ -~\p{L}\p{N}]|\p{DI}/gu, (letter) => `\\u{${letter.codePointAt(0)?.toString(16)}}`);

/** @param {string} word */
const quoted = (word) => (/^[\w@%+=:,./-]+$/.test(word) ? word : JSON.stringify(word));

/** What a source would do, exactly, in words. @param {any} source @returns {string[]} */
function described({ type, argv, cwd, url, tool, server, arguments: given }) {
  if (type === "command") return ["Run", argv.map(quoted).join(" "), `in ${cwd}`];
  return type === "url" ? ["Fetch", url] : ["Call", `${tool} ${JSON.stringify(given ?? {})}`, `of ${server}`];
}

/** @param {Element} text */
const isCut = (text) => text.scrollHeight > text.clientHeight + 1;

/** The request for approval. If it does not fit, it opens a dialog, with the button at the end. @param {() => import("../dom.js").Child[]} asked @param {() => unknown} approve */
function askingOf(asked, approve) {
  const text = h("div", {}, asked());
  const readAll = () => {
    const dialog = /** @type {HTMLDialogElement} */ (byId("approval"));
    const buttons = [
      h("button", { type: "submit" }, "Not now"),
      h("button.primary", { type: "submit", onclick: approve }, "Approve"),
    ];
    // With the focus on a button, it would open scrolled to its end.
    dialog.replaceChildren(
      h("div", { tabindex: 0, autofocus: true }, asked()),
      h("form", { method: "dialog" }, buttons),
    );
    dialog.showModal();
    dialog.scrollTop = 0;
  };
  const button = h("button.primary", { "data-once": true, onclick: () => (isCut(text) ? readAll() : approve()) });
  new ResizeObserver(() => {
    button.textContent = isCut(text) ? "Read all" : "Approve";
    text.classList.toggle("cut", isCut(text));
  }).observe(text);
  return h("div.strip.asks", {}, text, button);
}

/** @param {Widget} widget */
export function stripOf({ id, source, status, error, intervalMs = 30_000 }) {
  const fault = error && h("p.bad", { role: "alert" }, error);
  if (!source) return fault ? [h("div.strip", {}, h("div", { tabindex: 0 }, fault))] : [];
  const [verb, what, where] = described(source).map(visible);
  if (status === "needs-approval") {
    const asked = () => [
      h("b", {}, `${verb} this every ${intervalMs / 1000} s?`),
      h("code", {}, what),
      where && h("small", {}, where),
    ];
    return [askingOf(asked, () => act("approve", { id, source }))];
  }
  const stop = h("button", { onclick: () => act("revoke", { id }), "data-once": true }, "Stop");
  const pill = h(`span.pill.${fault ? "bad" : "good"}`, {}, fault ? "Failed" : "Live");
  return [h("div.strip.brief", {}, pill, h("div", { title: what }, fault || h("code", {}, what)), stop)];
}
