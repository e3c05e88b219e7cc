// The person's marks on the canvas, and the thread beside each.

import { nudge } from "../board/camera.js";
import { INSET } from "../board/card.js";
import { cardAt, cards, isFar } from "../board/cards.js";
import { draftOf, keepDraft } from "../content/drafts.js";
import { byId, h, icon, s } from "../dom.js";
import { toast } from "../notices.js";
import { act, around, CELL, state } from "../state.js";
import { ruler, windowOf } from "./aim.js";
import { pointFor, wordsFor } from "./subject.js";

/**
 * @import { Card } from "../board/card.js"
 * @import { Mark } from "../state.js"
 */

/** A mark that is out of sight is a chip in its card's header. This is the room for one, and for the buttons there. */
const [CHIP, BUTTONS] = [28, 76];
const holder = byId("marks");
/** @type {Map<string, HTMLElement>} */
const elements = new Map();
export let chosen = "";

/** @param {string} kind @param {number[][]} points */
function pathOf(kind, points) {
  if (kind === "circle") {
    const { left, top, right, bottom } = around(points);
    const arc = `A${(right - left) / 2} ${(bottom - top) / 2} 0 1 0`;
    return `M${left} ${(top + bottom) / 2}${arc} ${right} ${(top + bottom) / 2}${arc} ${left} ${(top + bottom) / 2}`;
  }
  if (kind !== "arrow") return kind === "note" ? "" : `M${points.join("L")}`;
  const [[x, y], tip] = [points[0], points[points.length - 1]];
  const back = Math.atan2(y - tip[1], x - tip[0]);
  const [one, other] = [-0.5, 0.5].map((turn) => [
    tip[0] + 15 * Math.cos(back + turn),
    tip[1] + 15 * Math.sin(back + turn),
  ]);
  return `M${x} ${y}L${tip}M${one}L${tip}L${other}`;
}

/** @param {string} kind @param {number[][]} points */
export function inkOf(kind, points) {
  const d = pathOf(kind, points);
  return s("svg", { "aria-hidden": "true" }, s("path.reach", { d }), s("path", { d }));
}

/** A mark's note field. It is sent on blur, but not on Escape, and is a draft until then. @param {string} id */
function formOf(id) {
  const input = /** @type {HTMLInputElement} */ (
    h("input", { "aria-label": "Note", maxlength: 4000, autocomplete: "off", value: draftOf(id) })
  );
  const send = async () => {
    const text = input.value;
    if (!text.trim() || !state.mark.has(id)) return;
    input.value = "";
    keepDraft(id);
    await act("say", { id, text }).catch(() => {
      input.value = text + input.value;
      keepDraft(id, input.value);
      toast("That note is not sent yet. It is kept as a draft.");
    });
  };
  const onsubmit = async (/** @type {Event} */ event) => {
    event.preventDefault();
    await send();
    if (chosen === id && !input.value) choose("");
  };
  const erase = async () => {
    await sending;
    await act("erase", { id });
  };
  const fold = async () => {
    await sending;
    elements.get(id)?.classList.add("folded");
    keepDraft(`folded ${id}`, true);
    choose("");
  };
  /** @type {Promise<unknown> | undefined} */
  let sending;
  let isEscaped = false;
  input.addEventListener("input", () => keepDraft(id, input.value));
  input.addEventListener("keydown", ({ key }) => {
    isEscaped = key === "Escape";
  });
  input.addEventListener("blur", () => {
    if (!isEscaped) sending = send();
    isEscaped = false;
  });
  const button = (/** @type {string} */ label, /** @type {string} */ name, /** @type {() => unknown} */ onclick) =>
    h("button.quiet", { "aria-label": label, title: label, "data-once": true, onclick }, icon(name));
  return h("form", { onsubmit }, input, button("Fold note", "minus", fold), button("Delete mark", "trash", erase));
}

/** @param {Mark} mark */
function threadOf({ id, kind, target }) {
  const [first, ...others] = (target?.dataPoints ?? []).map(wordsFor).filter(Boolean);
  const attributes = { tabindex: 0, role: "group", "aria-label": `Mark: ${kind}` };
  return h(
    "div.thread",
    { ...attributes, onfocus: () => choose(id), onclick: (event) => nudge(event.currentTarget) },
    first && h("small.subject", {}, `On ${first}${others.length ? ` and ${others.length} more` : ""}`),
    h("ol.said"),
    formOf(id),
  );
}

/** @param {Mark} mark */
export function putMark(mark) {
  const { id, kind, color, points, text, replies } = mark;
  const attributes = { "data-id": id, "data-kind": kind, "data-colour": color, "data-on": mark.target?.widgetId };
  const element =
    elements.get(id) ?? holder.appendChild(h("div.mark", attributes, inkOf(kind, points), threadOf(mark)));
  const said = [...(text ? [{ from: "human", text }] : []), ...replies];
  const isAnswered = elements.has(id) && said.length > element.querySelectorAll("li").length;
  if (isAnswered && said.at(-1)?.from === "agent") keepDraft(`folded ${id}`);
  elements.set(id, element);
  element.classList.toggle("folded", !!draftOf(`folded ${id}`));
  element
    .querySelector("ol")
    ?.replaceChildren(...said.map((message) => h("li", { "data-from": message.from }, message.text)));
  element.querySelector("input")?.setAttribute("placeholder", said.length ? "Reply" : "Tell the agent");
  element.lastElementChild?.setAttribute("data-count", String(said.length || ""));
  place(mark);
}

/** @param {string} id */
export function dropMark(id) {
  elements.get(id)?.remove();
  elements.delete(id);
  if (chosen === id) chosen = "";
}

/** Selects a mark, which unfolds and comes into view. @param {string} id */
export function choose(id, writes = false) {
  elements.get(chosen)?.classList.remove("chosen");
  chosen = id;
  const element = elements.get(id);
  if (!element?.lastElementChild) return;
  element.classList.add("chosen");
  element.classList.remove("folded");
  keepDraft(`folded ${id}`);
  if (!writes) return;
  nudge(element.lastElementChild);
  element.querySelector("input")?.focus({ preventScroll: true });
}

/** Where a mark is now, and why it cannot be seen. It follows its data point, and grows with a picture. @param {Mark} mark @param {Card} card */
function traced({ anchor, points }, card) {
  const point = anchor && pointFor(card.points, anchor.key);
  if (!anchor || !point) return { points, adrift: anchor ? "gone" : "" };
  const [measure, holder] = [ruler(card), windowOf(card, point.element)];
  const [box, frame, heading] = [measure(point.element), measure(holder), holder.querySelector(".grid th")];
  if (heading) frame.top = measure(heading).bottom;
  const scale = anchor.width ? (box.right - box.left) / anchor.width : 1;
  const now = points.map(([x, y]) => [box.left + (x - anchor.at[0]) * scale, box.top + (y - anchor.at[1]) * scale]);
  const ink = around(now.slice(-2));
  const isOut = ink.right < frame.left || ink.left > frame.right || ink.bottom < frame.top || ink.top > frame.bottom;
  return { points: now, adrift: isOut ? "scrolled" : "" };
}

/** @param {Element} element @param {Card} card */
function chipOf(element, { widget }) {
  const chips = [...holder.querySelectorAll(`[data-on="${widget.id}"][data-adrift]:not([data-adrift=""])`)];
  const right = widget.w * CELL[0] - INSET - BUTTONS;
  const at = chips.indexOf(element) % Math.floor((right - INSET) / CHIP);
  return [right - (at + 1) * CHIP, INSET + 10];
}

/** @param {Mark} mark */
function place(mark) {
  const [element, card] = [elements.get(mark.id), cards.get(mark.target?.widgetId ?? "")];
  if (!element) return;
  const thread = /** @type {HTMLElement} */ (element.lastElementChild);
  if (card) Object.assign(element.style, { left: `${card.widget.x}px`, top: `${card.widget.y}px` });
  const isDrawn = card?.body.firstChild && !card.isAway && !isFar();
  if (!isDrawn && thread.style.left) return;
  const { points, adrift } = card && isDrawn ? traced(mark, card) : { points: mark.points, adrift: "" };
  element.dataset.adrift = adrift;
  thread.title = adrift && "A note on something that is out of view";
  for (const path of element.querySelectorAll(":scope > svg path")) path.setAttribute("d", pathOf(mark.kind, points));
  const { right, top } = around(points);
  const beside = mark.kind === "arrow" || mark.kind === "note" ? points[0] : [right + 10, top];
  const [x, y] = card && adrift ? chipOf(element, card) : beside;
  Object.assign(thread.style, { left: `${x}px`, top: `${y}px` });
}

/** @param {string | undefined} widget */
export function placeMarksOn(widget) {
  for (const mark of state.mark.values()) if (widget && mark.target?.widgetId === widget) place(mark);
}

for (const name of ["scroll", "drawn"]) {
  byId("cards").addEventListener(name, ({ target }) => placeMarksOn(cardAt(target)?.widget.id), true);
}
