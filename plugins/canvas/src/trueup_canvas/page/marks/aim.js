// Works out what a mark is on: the widget, and the data points under it.

import { INSET } from "../board/card.js";
import { cards, isFar } from "../board/cards.js";
import { rectOf } from "../dom.js";
import { around, boxOf, CELL, shared } from "../state.js";

/**
 * @import { Card } from "../board/card.js"
 * @import { Box, Mark } from "../state.js"
 */

const MAX_POINTS = 50;

/** @param {Box} box */
const areaOf = ({ left, top, right, bottom }) => (right - left) * (bottom - top);

/** @param {number[]} point @param {number} reach @returns {Box} */
const near = ([x, y], reach) => ({ left: x - reach, top: y - reach, right: x + reach, bottom: y + reach });

/** Measures elements of a card, from its widget's corner. @param {Card} card @returns {(element: Element) => Box} */
export function ruler(card) {
  const frame = card.element.getBoundingClientRect();
  const scale = frame.width / (card.widget.w * CELL[0] - 2 * INSET);
  return (element) => {
    const { left, top, right, bottom } = rectOf(element);
    const [across, down] = [frame.left, frame.top].map(
      (edge) => (/** @type {number} */ at) => INSET + (at - edge) / scale,
    );
    return { left: across(left), top: down(top), right: across(right), bottom: down(bottom) };
  };
}

/** The part of a card through which an element can be seen. @param {Card} card @param {Element} element */
export const windowOf = (card, element) => element.closest("[data-scroll]") ?? card.body;

/** The boxes that stand for a mark's ink. @param {string} kind @param {number[][]} points @returns {Box[]} */
function probesOf(kind, points) {
  if (kind === "circle") return [around(points)];
  if (kind !== "highlight") return [near(points[points.length - 1], 3)];
  return points.flatMap(([x, y], n) => {
    const [lastX, lastY] = points[Math.max(n - 1, 0)];
    const steps = Math.min(Math.ceil(Math.hypot(x - lastX, y - lastY) / 6), 200) || 1;
    const at = (/** @type {number} */ step) => [x + ((lastX - x) * step) / steps, y + ((lastY - y) * step) / steps];
    return Array.from({ length: steps }, (_, step) => near(at(step), 3));
  });
}

/** Whether a circle takes in a box. Ringing a word takes its row, and not the next. @param {Box} ring @param {Box} box */
function rings(ring, box) {
  const share = (/** @type {"left" | "top"} */ start, /** @type {"right" | "bottom"} */ end) =>
    (Math.min(ring[end], box[end]) - Math.max(ring[start], box[start])) /
    (Math.min(ring[end] - ring[start], box[end] - box[start]) || 1);
  const [across, down] = [share("left", "right"), share("top", "bottom")];
  return (
    Math.min(across, down) > 0.2 && Math.max(across, down) > 0.6 && across * down > 0.3 && (across > 0.5 || down < 1)
  );
}

/** The data points under a mark, the most covered first. @param {Card} card @param {string} kind @param {number[][]} points */
function pointsUnder(card, kind, points) {
  const [probes, measure] = [probesOf(kind, points), ruler(card)];
  const whole = around(
    probes.flatMap(({ left, top, right, bottom }) => [
      [left, top],
      [right, bottom],
    ]),
  );
  const hits = card.points.flatMap((point) => {
    const box = measure(point.element);
    if (!shared(whole, box)) return [];
    const frame = measure(windowOf(card, point.element));
    const seen = {
      left: Math.max(box.left, frame.left),
      top: Math.max(box.top, frame.top),
      right: Math.min(box.right, frame.right),
      bottom: Math.min(box.bottom, frame.bottom),
    };
    const cover = probes.reduce((sum, probe) => sum + shared(probe, seen), 0);
    if (!cover || (kind === "circle" && !rings(whole, seen))) return [];
    const [width, height] = [box.right - box.left, box.bottom - box.top];
    const part = {
      left: (whole.left - box.left) / width,
      top: (whole.top - box.top) / height,
      right: (whole.right - box.left) / width,
      bottom: (whole.bottom - box.top) / height,
    };
    const anchor = { key: point.key, at: [box.left, box.top], ...(point.element.matches("img, .shot") && { width }) };
    return [{ anchor, value: point.value(part), cover, size: areaOf(box) }];
  });
  const ranked = hits.sort((a, b) => Math.round(b.cover - a.cover) || a.size - b.size);
  return ranked.slice(0, kind === "arrow" || kind === "note" ? 1 : MAX_POINTS);
}

/** @param {string} kind @param {number[][]} points On the canvas. @returns {Pick<Mark, "points" | "target" | "anchor">} */
export function aim(kind, points) {
  const probes = probesOf(kind, points);
  const cover = (/** @type {Card} */ { widget }) =>
    probes.reduce((sum, probe) => sum + shared(probe, boxOf(widget)), 0);
  const [card] = [...cards.values()]
    .filter(cover)
    .reverse()
    .sort((a, b) => Math.round(cover(b) - cover(a)) || (b.widget.z ?? 0) - (a.widget.z ?? 0));
  const { x, y } = card?.widget ?? { x: 0, y: 0 };
  const own = points.map((point) => [Math.round(point[0] - x), Math.round(point[1] - y)]);
  if (!card) return { points: own, target: null, anchor: null };
  const hits = isFar() ? [] : pointsUnder(card, kind, own);
  return {
    points: own,
    target: { widgetId: card.widget.id, dataPoints: hits.map(({ value }) => value) },
    anchor: hits[0]?.anchor ?? null,
  };
}
