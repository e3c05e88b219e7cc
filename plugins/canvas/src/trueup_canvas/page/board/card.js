// One widget's card: its frame, and the body that its kind draws.

import { draftOf, keepDraft } from "../content/drafts.js";
import { h, icon } from "../dom.js";
import { act, CELL, state } from "../state.js";
import { stripOf } from "./source.js";

/**
 * @import { Box, Widget } from "../state.js"
 *
 * @typedef {object} Point Something in a widget that can be selected or marked.
 * @property {Element} element
 * @property {string} key Tells it from the others, from one drawing to the next.
 * @property {(part: Box) => object} value Given the part of it that is meant, in shares of its size.
 */

/** Cards leave this much of their cells free. */
export const INSET = 8;
const [HEAD, PADDING] = [42, 16];
/** @type {Map<string, Promise<any>>} */
const scripts = new Map();

/** @param {string} kind */
function scriptOf(kind) {
  if (!state.kinds[kind]) throw new Error(`No plugin that is installed draws a ${kind} widget.`);
  if (!scripts.has(kind)) scripts.set(kind, import(state.kinds[kind]));
  return scripts.get(kind);
}

export class Card {
  /** @type {Point[]} */
  points = [];
  /** What its kind's script keeps from one drawing to the next. @type {any} */
  memo = {};
  /** Whether the person is dragging it. */
  isHeld = false;
  isStale = true;
  isAway = true;
  /** @type {Promise<void> | undefined} */
  drawing;
  /** @type {AbortController | undefined} */
  #life;
  #name;
  #drawn = "";
  #footer = "";
  /** @type {Point[]} */
  #found = [];

  /** @param {Widget} widget */
  constructor(widget) {
    this.widget = widget;
    this.title = h("h2");
    this.body = h("div.body", { tabindex: 0, role: "group" });
    this.header = h("header", { tabindex: 0, role: "group" }, this.title);
    this.element = h("article.card.away", { "data-id": widget.id }, this.header, this.body);
    this.#name = `card ${state.canvas} ${widget.id} ${widget.createdAt}`;
    /** The person's view options, such as sorting. They outlast a reload. @type {any} */
    this.choices = draftOf(this.#name)?.choices ?? {};
    this.body.addEventListener("scroll", () => this.#keep(), true);
  }

  /** @param {object} changes */
  choose(changes) {
    Object.assign(this.choices, changes);
    this.#keep();
    return this.redraw();
  }

  #keep() {
    keepDraft(this.#name, { choices: this.choices, scrolls: this.#scrolls() });
  }

  #scrollers() {
    return [this.body, .../** @type {NodeListOf<HTMLElement>} */ (this.body.querySelectorAll("[data-scroll]"))];
  }

  #scrolls() {
    return this.#scrollers().map(({ scrollTop, scrollLeft, scrollHeight, clientHeight }) => ({
      top: scrollTop,
      left: scrollLeft,
      isAtEnd: scrollTop + clientHeight > scrollHeight - 8,
    }));
  }

  /** A signal that aborts when the widget is removed. */
  get signal() {
    this.#life ??= new AbortController();
    return this.#life.signal;
  }

  /** The room that its body has. */
  get size() {
    const { w, h } = this.widget;
    return [w * CELL[0] - 2 * (INSET + PADDING + 1), h * CELL[1] - 2 * INSET - HEAD - PADDING];
  }

  /** @param {Widget} widget */
  update(widget) {
    if (widget.kind !== this.widget.kind) this.memo = {};
    this.widget = widget;
    const { x, y, z = 0, w, h, kind, title, data, allowed } = widget;
    const [width, height] = [w * CELL[0] - 2 * INSET, h * CELL[1] - 2 * INSET];
    this.element.style.cssText = `left:${x}px;top:${y}px;width:${width}px;height:${height}px;z-index:${z}`;
    Object.assign(this.element.dataset, { kind, state: ["question", "form"].includes(kind) ? data.state : "" });
    this.title.textContent = this.title.title = title || kind;
    this.body.ariaLabel = title || kind;
    this.header.ariaLabel = `${title || kind}. The arrow keys move it.`;
    const drawn = JSON.stringify([kind, data, w, h, allowed, kind === "image" && widget.updatedAt]);
    this.isStale ||= drawn !== this.#drawn;
    this.#drawn = drawn;
    const footer = JSON.stringify([widget.source, widget.status, widget.error, widget.intervalMs]);
    if (footer !== this.#footer) {
      this.body.nextElementSibling?.remove();
      this.body.after(...stripOf(widget));
      this.#footer = footer;
    }
    this.#showSelection();
  }

  remove() {
    this.element.remove();
    this.#life?.abort();
  }

  /** Makes an element something to click and to mark. The agent reads `value`. @template {Element} T @param {T} element @param {object} value */
  point(element, value) {
    return this.area(element, JSON.stringify(value), () => value);
  }

  /** Like `point`, for one with distinct parts. @template {Element} T @param {T} element @param {string} key @param {Point["value"]} value */
  area(element, key, value) {
    element.classList.add("point");
    this.#found.push({ element, key, value });
    return element;
  }

  /** @param {string} action @param {object} given */
  act(action, given) {
    return act(action, { id: this.widget.id, ...given });
  }

  /** Draws the card again. Drawings are queued, since each collects its points. */
  redraw() {
    this.isStale = false;
    this.drawing = (this.drawing ?? Promise.resolve()).then(() => this.#draw());
    return this.drawing;
  }

  async #draw() {
    this.#found = [];
    let content;
    try {
      const kind = await scriptOf(this.widget.kind);
      content = (await kind.draw(this.widget.data, this)) || h("p.empty", {}, kind.empty ?? "Nothing here yet");
    } catch (error) {
      content = h("p.empty.bad", { role: "alert" }, error instanceof Error ? error.message : String(error));
    }
    if (this.header.childElementCount === 1) this.header.append(...buttons());
    if (content !== this.body.firstChild) this.#replace(content);
    this.points = this.#found;
    this.#showSelection();
    this.element.dispatchEvent(new Event("drawn", { bubbles: true }));
  }

  /** Replaces the body. Scroll positions stay, and one at its end stays at the end. @param {Node} content */
  #replace(content) {
    const was = this.body.firstChild ? this.#scrolls() : (draftOf(this.#name)?.scrolls ?? []);
    this.body.replaceChildren(content);
    this.#scrollers().forEach((scroller, n) => {
      if (n) scroller.tabIndex = 0;
      if (scroller.dataset.scroll === "end" && was[n]?.isAtEnd !== false) scroller.scrollTop = scroller.scrollHeight;
      else if (was[n]?.top || was[n]?.left) scroller.scrollTo(was[n]);
    });
  }

  #showSelection() {
    const chosen = JSON.stringify(this.widget.selection);
    for (const { element, key } of this.points) element.classList.toggle("chosen", key === chosen);
  }
}

const buttons = () =>
  [
    ["expand", "fit", "Theatre mode"],
    ["remove", "close", "Remove"],
  ].map(([does, name, label]) =>
    h("button.quiet", { "data-do": does, "data-once": true, "aria-label": label, title: label }, icon(name)),
  );
