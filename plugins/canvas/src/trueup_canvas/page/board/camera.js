// Which part of the canvas the stage shows.

import { byId } from "../dom.js";
import { shared } from "../state.js";

/** @import { Box } from "../state.js" */

const [LEAST, MOST] = [0.03, 3];
const LEGIBLE = 0.3;
const DOTS = 30;
/** The height that the tools take from a narrow stage. */
const DOCKED = 104;
/** The width that the tools take from a wide stage. */
const BESIDE = 68;
const MARGIN = 8;
const REST = 160;
/** While the view moves, one frame in this many may do more than move it. */
const DRAWN_EVERY = 8;
const [stage, world, dots] = ["stage", "world", "dots"].map(byId);
/** @type {(() => void)[]} Called in the frame after a move. */
export const watchers = [];
export const camera = {
  x: 0,
  y: 0,
  zoom: 1,
  width: stage.clientWidth,
  height: stage.clientHeight,
  isMoving: false,
  /** Whether this frame is only for moving, so that nothing should be drawn anew. */
  isBusy: false,
};
let [frame, resting, frames] = [0, 0, 0];

/** Whether the styles put the tools below the stage, and not beside it. */
export const isNarrow = () => camera.width < 760;

function show() {
  frame = 0;
  camera.isBusy = camera.isMoving && frames++ % DRAWN_EVERY > 0;
  world.style.transform = `translate(${Math.round(camera.x)}px, ${Math.round(camera.y)}px) scale(${camera.zoom})`;
  dots.style.transform = `translate(${Math.round(camera.x % DOTS)}px, ${Math.round(camera.y % DOTS)}px)`;
  for (const watcher of watchers) watcher();
}

export function refresh() {
  if (!frame) frame = requestAnimationFrame(show);
}

/** Notes a move. The browser scales what it has drawn, and draws it sharp again at rest. */
function moved() {
  if (!camera.isMoving) stage.classList.add("moving");
  camera.isMoving = true;
  clearTimeout(resting);
  resting = setTimeout(rest, REST);
  refresh();
}

export function rest() {
  stage.classList.remove("moving");
  camera.isMoving = false;
  refresh();
}

function measure() {
  Object.assign(camera, { width: stage.clientWidth, height: stage.clientHeight });
  refresh();
}
new ResizeObserver(measure).observe(stage);

/** Where a pointer is on the stage, which ends at the window's bottom. @param {{clientX: number, clientY: number}} event */
export const onStage = ({ clientX, clientY }) => [clientX, clientY - (innerHeight - camera.height)];

/** @param {number[]} point */
export const toWorld = ([x, y]) => [(x - camera.x) / camera.zoom, (y - camera.y) / camera.zoom];

/** @returns {Box} */
export function inView() {
  const [[left, top], [right, bottom]] = [toWorld([0, 0]), toWorld([camera.width, camera.height])];
  return { left, top, right, bottom };
}

/** @param {number} dx @param {number} dy */
export function pan(dx, dy) {
  camera.x += dx;
  camera.y += dy;
  moved();
}

/** @param {number} factor @param {number[]} at The point of the stage that stays put. */
export function zoom(factor, at = [camera.width / 2, camera.height / 2]) {
  const [x, y] = toWorld(at);
  camera.zoom = Math.min(Math.max(camera.zoom * factor, LEAST), MOST);
  Object.assign(camera, { x: at[0] - x * camera.zoom, y: at[1] - y * camera.zoom });
  moved();
}

/** @param {number} x @param {number} y */
export function centre(x, y) {
  Object.assign(camera, { x: camera.width / 2 - x * camera.zoom, y: camera.height / 2 - y * camera.zoom });
  refresh();
}

/** Shows all of a box, or its top if that would take a zoom under `least`. @param {Box} box */
export function fit({ left, top, right, bottom }, { least = LEAST, most = 1 } = {}) {
  measure();
  const [across, down, docked] = isNarrow() ? [4, 8, DOCKED] : [BESIDE, 16, 0];
  const height = camera.height - docked;
  const scale = Math.min((camera.width - 2 * across) / (right - left), (height - 2 * down) / (bottom - top));
  camera.zoom = Math.min(Math.max(scale, least), most);
  centre((left + right) / 2, (top + bottom) / 2);
  camera.y -= docked / 2;
  if (scale >= least) return;
  camera.x = Math.max(camera.x, across - left * camera.zoom);
  camera.y = Math.max(camera.y, down - top * camera.zoom);
}

/** Whether all of a box shows, large enough to read, with no tools over it. @param {Box} box */
export function isClear(box) {
  const view = inView();
  const isIn = box.left >= view.left && box.top >= view.top && box.right <= view.right && box.bottom <= view.bottom;
  const covers = (/** @type {Element} */ dock) => {
    const { x, y, width, height } = dock.getBoundingClientRect();
    const [left, top] = toWorld(onStage({ clientX: x, clientY: y }));
    return shared(box, { left, top, right: left + width / camera.zoom, bottom: top + height / camera.zoom });
  };
  return isIn && camera.zoom >= LEGIBLE && ![...document.querySelectorAll(".dock")].some(covers);
}

/** Pan just enough for an element to be in view, and clear of the tools. @param {Element} element */
export function nudge(element) {
  show();
  const { left, top, right, bottom } = element.getBoundingClientRect();
  const dx = Math.max(Math.min(camera.width - MARGIN - right, 0), (isNarrow() ? MARGIN : BESIDE) - left);
  const docks = [...document.querySelectorAll(".dock")].map((dock) => dock.getBoundingClientRect());
  const below = docks.filter((dock) => dock.width && dock.left < right + dx && dock.right > left + dx);
  const floor = Math.min(innerHeight, ...below.map((dock) => dock.top)) - MARGIN;
  camera.x += dx;
  camera.y += Math.min(Math.max(innerHeight - camera.height + MARGIN - top, 0), floor - bottom);
  show();
}

/** Bring a box into view, if it is not. @param {Box} box */
export function reveal(box) {
  if (!isClear(box)) fit(box, { most: Math.max(camera.zoom, 1) });
}
