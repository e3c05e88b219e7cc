// What a press, a drag and the wheel do on the stage.

import { camera, onStage, pan, rest, reveal, toWorld, zoom } from "../board/camera.js";
import { cardAt, putCard } from "../board/cards.js";
import { byId, h, rectOf } from "../dom.js";
import { boxOf, state } from "../state.js";
import { aim } from "./aim.js";
import { choose, inkOf, placeMarksOn, putMark } from "./marks.js";
import { deliver } from "./outbox.js";
import { shapeOf } from "./strokes.js";

/**
 * @import { Card } from "../board/card.js"
 * @typedef {{move: (at: number[]) => void, end: (isCancelled: boolean) => void}} Gesture Places are on the stage.
 */

const [SLOP, LONG_PRESS, SNAP] = [4, 550, 10];
/** The most points in a stroke. The hub takes no more. */
const MAX_POINTS = 2000;
const CONTROLS = "button, a, input, select, textarea, label, summary, iframe";
const stage = byId("stage");
/** @type {Map<number, number[]>} */
const fingers = new Map();
/** @type {Gesture | undefined} */
let gesture;
let hasNoted = false;

/** @param {string} tool */
export function pickTool(tool) {
  stage.dataset.tool = tool;
  for (const button of byId("tools").querySelectorAll("button"))
    button.ariaPressed = String(button.dataset.tool === tool);
}

const colour = () => /** @type {HTMLInputElement} */ (document.querySelector("#colours :checked")).value;

/** @param {string} kind @param {number[][]} points On the canvas. */
async function leave(kind, points) {
  pickTool("hand");
  const id = `mark-${crypto.randomUUID().slice(0, 8)}`;
  const mark = { id, kind, color: colour(), text: "", replies: [], ...aim(kind, points) };
  await deliver({ mark, points });
  if (!state.mark.has(id)) {
    state.mark.set(id, mark);
    putMark(mark);
  }
  choose(id, true);
}

/** @param {string} kind @param {number[]} start @returns {Gesture} */
function inking(kind, start) {
  const points = [toWorld(start)];
  const draft = byId("marks").appendChild(h("div.mark", { "data-kind": kind, "data-colour": colour() }));
  let reach = 0;
  return {
    move(at) {
      reach = Math.max(reach, Math.hypot(at[0] - start[0], at[1] - start[1]));
      points[Math.min(points.length, MAX_POINTS - 1)] = toWorld(at);
      draft.replaceChildren(inkOf(kind, shapeOf(kind, points)));
    },
    end(isCancelled) {
      const isMeant = !isCancelled && (kind === "note" || reach > 2 * SLOP);
      (isMeant ? leave(kind, shapeOf(kind, points)) : Promise.resolve()).finally(() => draft.remove());
    },
  };
}

/** @param {Card} card @param {number} x @param {number} y */
function shift({ widget }, x, y) {
  state.widget.set(widget.id, { ...widget, x, y });
  putCard({ ...widget, x, y });
  placeMarksOn(widget.id);
}

/** @param {Card} card @param {number[]} start @returns {Gesture} */
function dragging(card, start) {
  const [{ x, y }, from] = [card.widget, toWorld(start)];
  return {
    move(at) {
      const [dx, dy] = toWorld(at).map((place, axis) => Math.round((place - from[axis]) / SNAP) * SNAP);
      card.isHeld = true;
      card.element.classList.add("lifted");
      shift(card, x + dx, y + dy);
    },
    end() {
      const isMoved = card.widget.x !== x || card.widget.y !== y;
      const moving = isMoved ? card.act("move", { x: card.widget.x, y: card.widget.y }) : Promise.resolve();
      card.isHeld = false;
      moving
        .catch((error) => {
          if (state.widget.has(card.widget.id)) shift(card, x, y);
          throw error;
        })
        .finally(() => card.element.classList.remove("lifted"));
    },
  };
}

/** @param {number[]} last @returns {Gesture} */
const panning = (last) => ({
  move(at) {
    pan(at[0] - last[0], at[1] - last[1]);
    last = at;
  },
  end: rest,
});

/** A long press leaves a note. A finger that moves pans, unless the card scrolls. @param {number[]} start @param {boolean} isTouch @returns {Gesture} */
function pressing(start, isTouch) {
  const timer = setTimeout(() => {
    hasNoted = true;
    leave("note", [toWorld(start)]);
  }, LONG_PRESS);
  const { move, end } = panning(start);
  return {
    move(at) {
      if (Math.hypot(at[0] - start[0], at[1] - start[1]) < SLOP) return;
      clearTimeout(timer);
      if (isTouch) move(at);
    },
    end(isCancelled) {
      clearTimeout(timer);
      end(isCancelled);
    },
  };
}

/** @param {PointerEvent} event @returns {Gesture | undefined} */
function gestureOf(event) {
  const [target, at, tool] = [/** @type {Element} */ (event.target), onStage(event), stage.dataset.tool ?? "hand"];
  const [card, mark] = [cardAt(target), target.closest(".mark")?.getAttribute("data-id")];
  if (event.button === 1) return panning(at);
  if (tool !== "hand") return inking(tool, at);
  choose(mark ?? "");
  if (mark || target.closest(CONTROLS)) return undefined;
  if (!card) return panning(at);
  if (card.header.contains(target)) return dragging(card, at);
  const isOnPoint = event.composedPath().some((target) => target instanceof Element && target.matches(".point"));
  return isOnPoint || event.pointerType === "touch" ? pressing(at, event.pointerType === "touch") : undefined;
}

stage.addEventListener("pointerdown", (event) => {
  if (event.button > 1) return;
  if (event.isPrimary) fingers.clear();
  fingers.set(event.pointerId, onStage(event));
  hasNoted = false;
  gesture?.end(true);
  gesture = fingers.size === 1 ? gestureOf(event) : undefined;
  if (gesture && !(/** @type {Element} */ (event.target).closest(".body"))) {
    event.preventDefault();
    if (document.activeElement instanceof HTMLElement) document.activeElement.blur();
    stage.setPointerCapture(event.pointerId);
  }
});

addEventListener("pointermove", (event) => {
  const [last, at] = [fingers.get(event.pointerId), onStage(event)];
  if (!last) return;
  fingers.set(event.pointerId, at);
  const other = [...fingers].find(([id]) => id !== event.pointerId)?.[1];
  if (!other) return gesture?.move(at);
  const [was, now] = [last, at].map(([x, y]) => Math.hypot(x - other[0], y - other[1]) || 1);
  pan((at[0] - last[0]) / 2, (at[1] - last[1]) / 2);
  zoom(now / was, [(at[0] + other[0]) / 2, (at[1] + other[1]) / 2]);
});

for (const name of /** @type {const} */ (["pointerup", "pointercancel"])) {
  addEventListener(name, ({ pointerId }) => {
    fingers.delete(pointerId);
    gesture?.end(name === "pointercancel");
    gesture = undefined;
  });
}

stage.addEventListener("click", (event) => {
  const [card, path] = [cardAt(event.target), event.composedPath()];
  const point = path.map((target) => card?.points.find(({ element }) => element === target)).find(Boolean);
  if (!card || !point || hasNoted || /** @type {Element} */ (event.target).closest(CONTROLS)) return;
  if (event.altKey) return void leave("note", [toWorld(onStage(event))]);
  if (getSelection()?.toString()) return;
  const box = rectOf(point.element);
  const [left, top] = [(event.clientX - box.left) / box.width, (event.clientY - box.top) / box.height];
  const selection = point.element.matches(".chosen") ? null : point.value({ left, top, right: left, bottom: top });
  card.act("select", { selection });
});

/** @param {Element | null} element @param {number} dx @param {number} dy @returns {boolean} */
function scrolls(element, dx, dy) {
  if (!element || element === stage) return false;
  const { scrollTop, scrollLeft, scrollHeight, scrollWidth, clientHeight, clientWidth } = element;
  const [by, at, most] =
    Math.abs(dy) >= Math.abs(dx)
      ? [dy, scrollTop, scrollHeight - clientHeight]
      : [dx, scrollLeft, scrollWidth - clientWidth];
  const hasRoom =
    element.matches(".body, [data-scroll], .said, .strip:not(.asks) > div, textarea") &&
    (by > 0 ? at < most - 1 : at > 0);
  return hasRoom || scrolls(element.parentElement, dx, dy);
}

stage.addEventListener(
  "wheel",
  (event) => {
    const [dx, dy] = [event.deltaX, event.deltaY].map((delta) => delta * (event.deltaMode ? 20 : 1));
    const zooms = event.ctrlKey || event.metaKey;
    if (!zooms && !camera.isMoving && scrolls(/** @type {Element} */ (event.target), dx, dy)) return;
    event.preventDefault();
    if (zooms) zoom(Math.exp(-Math.max(Math.min(dy, 25), -25) / 100), onStage(event));
    else pan(event.shiftKey && !dx ? -dy : -dx, event.shiftKey && !dx ? 0 : -dy);
  },
  { passive: false },
);

/** The keys of a card: its header moves it, and its body steps through its points. @param {KeyboardEvent} event @param {number[] | undefined} way */
export function keyInCard(event, way) {
  const card = cardAt(event.target);
  if (card && way && event.target === card.header) {
    shift(card, card.widget.x + 5 * SNAP * way[0], card.widget.y + 5 * SNAP * way[1]);
    card.act("move", { x: card.widget.x, y: card.widget.y });
    event.preventDefault();
  } else if (card?.points.length && event.target === card.body) {
    const at = card.points.findIndex(({ element }) => element.matches(".chosen"));
    const point = card.points[Math.max(at + (way ? way[0] + way[1] : 0), 0)];
    if (!point || !(way || event.key === "Enter")) return;
    event.preventDefault();
    point.element.scrollIntoView({ block: "nearest" });
    const { left, top, width, height } = point.element.getBoundingClientRect();
    if (way) card.act("select", { selection: point.value({ left: 0, top: 0, right: 1, bottom: 1 }) });
    else leave("note", [toWorld(onStage({ clientX: left + Math.min(width / 2, 120), clientY: top + height / 2 }))]);
  }
}

stage.addEventListener("keyup", ({ key, target }) => {
  const card = cardAt(target);
  if (key === "Tab" && card) reveal(boxOf(card.widget));
});
