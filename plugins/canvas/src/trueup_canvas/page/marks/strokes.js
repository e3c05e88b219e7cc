// What a stroke of the pen stands for.

import { around } from "../state.js";

/** The share of its box that a ring must enclose. A real one has 3/4, and a diagonal drag next to none. */
const ENCLOSED = 0.3;
/** A circle drawn along a line of text must still go around it. */
const THINNEST = 26;

/** @param {number[]} a @param {number[]} b */
const distance = (a, b) => Math.hypot(a[0] - b[0], a[1] - b[1]);

/** Two corners for a circle, tail and tip for an arrow, one point for a note. @param {string} kind @param {number[][]} stroke */
export function shapeOf(kind, stroke) {
  if (kind === "highlight") return stroke;
  const [first, last] = [stroke[0], stroke[stroke.length - 1]];
  if (kind === "note") return [first];
  const farthest = stroke.reduce((most, point) => (distance(first, point) > distance(first, most) ? point : most));
  const cameBack = distance(first, last) < distance(first, farthest) / 3;
  if (kind === "arrow") return [first, cameBack ? farthest : last];
  const { left, top, right, bottom } = around(cameBack || encloses(stroke) ? stroke : [first, last]);
  const [across, down] = [right - left, bottom - top].map((side) => Math.max(THINNEST - side, 0) / 2);
  return [
    [left - across, top - down],
    [right + across, bottom + down],
  ];
}

/** @param {number[][]} stroke */
function encloses(stroke) {
  const { left, top, right, bottom } = around(stroke);
  const twice = stroke.reduce((sum, [x, y], n) => {
    const [nextX, nextY] = stroke[(n + 1) % stroke.length];
    return sum + x * nextY - nextX * y;
  }, 0);
  return Math.abs(twice) / 2 > ENCLOSED * (right - left) * (bottom - top);
}
