// What the hub has told this tab.

import { post } from "./session.js";

/**
 * @typedef {object} Widget
 * @property {string} id
 * @property {string} kind
 * @property {string} title
 * @property {any} data
 * @property {number} x
 * @property {number} y
 * @property {number} [z] Higher is nearer.
 * @property {number} w
 * @property {number} h
 * @property {string} status
 * @property {string} address Opens its picture or its frame, with no key.
 * @property {any} [selection]
 * @property {any} [source]
 * @property {number} [intervalMs]
 * @property {string} [error]
 * @property {string} [allowed] The address that the person has let its picture come from.
 * @property {string} [createdAt]
 * @property {string} updatedAt
 *
 * @typedef {object} Mark
 * @property {string} id
 * @property {string} kind
 * @property {string} color
 * @property {number[][]} points From the corner of its widget, or of the canvas.
 * @property {string} text
 * @property {{from: string, text: string}[]} replies
 * @property {{widgetId: string, dataPoints: object[]} | null} target
 * @property {{key: string, at: number[], width?: number} | null} anchor A point of the widget, where it was, and how wide if it is a picture. The mark follows it.
 *
 * @typedef {{canvas: string, id: string, title: string}} Question
 * @typedef {{number: number, label: string}} Step
 * @typedef {{left: number, top: number, right: number, bottom: number}} Box
 */

export const CELL = [300, 150];

export const state = {
  canvas: "",
  role: "",
  /** @type {Record<string, string>} The address of each kind's script. */
  kinds: {},
  /** @type {{id: string, title: string, muted: boolean}[]} */
  canvases: [],
  /** @type {string[]} */
  quiet: [],
  /** @type {Question[]} Those that are open, on any canvas. */
  questions: [],
  /** @type {Map<string, Widget>} */
  widget: new Map(),
  /** @type {Map<string, Mark>} */
  mark: new Map(),
  /** @type {Map<string, any>} */
  report: new Map(),
};

/** @param {string} action @param {object} given */
export const act = (action, given = {}) => post(`/api/${action}`, { canvas: state.canvas, ...given });

export const current = () => state.canvases.find(({ id }) => id === state.canvas);

/** @param {Widget} widget @returns {Box} */
export const boxOf = ({ x, y, w, h }) => ({ left: x, top: y, right: x + w * CELL[0], bottom: y + h * CELL[1] });

/** @param {number[][]} points @returns {Box} */
export function around(points) {
  const [xs, ys] = [0, 1].map((axis) => points.map((point) => point[axis]));
  return { left: Math.min(...xs), top: Math.min(...ys), right: Math.max(...xs), bottom: Math.max(...ys) };
}

/** @param {Box} a @param {Box} b */
export const shared = (a, b) =>
  Math.max(Math.min(a.right, b.right) - Math.max(a.left, b.left), 0) *
  Math.max(Math.min(a.bottom, b.bottom) - Math.max(a.top, b.top), 0);

/** A mark's ink, with room for its thread. @param {Mark} mark @returns {Box} */
export function reachOf({ target, points, text }) {
  const { x, y } = state.widget.get(target?.widgetId ?? "") ?? { x: 0, y: 0 };
  const { left, top, right, bottom } = around(points);
  return { left: x + left, top: y + top, right: x + right + (text ? 250 : 0), bottom: y + Math.max(bottom, top + 90) };
}

/** The box around all that is on the canvas. */
export function extent() {
  const boxes = [...[...state.widget.values()].map(boxOf), ...[...state.mark.values()].map(reachOf)];
  const corners = boxes.flatMap(({ left, top, right, bottom }) => [
    [left, top],
    [right, bottom],
  ]);
  return boxes.length ? around(corners) : { left: 0, top: 0, right: 4 * CELL[0], bottom: 4 * CELL[1] };
}

/** @param {Mark} mark */
export const isPending = ({ text, replies }) => (replies.length ? replies.at(-1)?.from === "human" : !!text);
