// The whole canvas in small, with the view on it.

import { byId } from "../dom.js";
import { boxOf, extent, state } from "../state.js";
import { camera, centre, inView, refresh, watchers } from "./camera.js";

const [WIDTH, HEIGHT, MARGIN] = [176, 104, 8];
const [map, porthole, label] = ["minimap", "porthole", "zoom"].map(byId);
const pen = /** @type {CanvasRenderingContext2D} */ (map.querySelector("canvas")?.getContext("2d"));
let [scale, x, y, isStale] = [1, 0, 0, true];

export function remap() {
  isStale = true;
  refresh();
}

function draw() {
  const whole = extent();
  scale = Math.min(
    (WIDTH - 2 * MARGIN) / (whole.right - whole.left),
    (HEIGHT - 2 * MARGIN) / (whole.bottom - whole.top),
    0.1,
  );
  [x, y] = [(WIDTH - (whole.left + whole.right) * scale) / 2, (HEIGHT - (whole.top + whole.bottom) * scale) / 2];
  pen.reset();
  pen.setTransform(2 * scale, 0, 0, 2 * scale, 2 * x, 2 * y);
  pen.fillStyle = "#8b8f9866";
  for (const { left, top, right, bottom } of [...state.widget.values()].map(boxOf)) {
    pen.roundRect(left + 12, top + 12, right - left - 24, bottom - top - 24, 24);
  }
  pen.fill();
  isStale = false;
}

watchers.push(() => {
  if (isStale) draw();
  const view = inView();
  const [left, right] = [view.left, view.right].map((edge) => Math.min(Math.max(edge * scale + x, 0), WIDTH));
  const [top, bottom] = [view.top, view.bottom].map((edge) => Math.min(Math.max(edge * scale + y, 0), HEIGHT));
  // Any change but that of a transform makes the browser sort every card into layers again.
  porthole.style.transform = `translate(${left}px,${top}px) scale(${(right - left) / WIDTH},${(bottom - top) / HEIGHT})`;
  porthole.classList.toggle("moving", camera.isMoving);
  const percent = `${Math.round(camera.zoom * 100)}%`;
  if (camera.isBusy || label.textContent === percent) return;
  label.textContent = percent;
});

for (const name of /** @type {const} */ (["pointerdown", "pointermove"])) {
  map.addEventListener(name, ({ buttons, clientX, clientY }) => {
    if (buttons !== 1) return;
    const { left, top } = map.getBoundingClientRect();
    centre((clientX - left - x) / scale, (clientY - top - y) / scale);
  });
}
