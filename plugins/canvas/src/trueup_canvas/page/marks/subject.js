// Finds again what a mark is on, after its widget has changed, and says what that is.

/** @import { Point } from "../board/card.js" */

const LONGEST = 80;

/** What tells a point from the others, wherever it now stands and whatever its value. @param {any} value */
const nameOf = (value) =>
  (value.finding && `${value.finding.element}: ${value.finding.property ?? value.finding.rule}`) ??
  value.id ??
  value.label ??
  value.key ??
  value.title ??
  value.text ??
  Object.values(value.row ?? {}).join(" · ");

/** A row's first cell, which stays when its figures change. @param {any} value */
const headOf = (value) => Object.values(value.row ?? {})[0];

/** The point with that key, or else the only one of its name. @param {Point[]} points @param {string} key */
export function pointFor(points, key) {
  const same = points.find((point) => point.key === key);
  if (same || !key.startsWith("{")) return same;
  for (const named of [nameOf, headOf]) {
    const name = named(JSON.parse(key));
    const sameNamed = name
      ? points.filter((point) => point.key[0] === "{" && named(JSON.parse(point.key)) === name)
      : [];
    if (sameNamed.length === 1) return sameNamed[0];
  }
  return undefined;
}

/** @param {any} value */
export function wordsFor(value) {
  const capture = value.target && `the capture of ${value.target}${value.isBefore ? ", before the edits" : ""}`;
  const words = String(capture || (value.label ?? nameOf(value)));
  return words.length > LONGEST ? `${words.slice(0, LONGEST)}…` : words;
}
