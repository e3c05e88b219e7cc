// Which of several fixes is the likeliest, where all of them would put the page right.

import { pixels, SIDES } from "../model/nodes.js";

/**
 * @import { Fix } from "./fixes.js"
 *
 * @typedef {Record<string, number[]>} Conventions The lengths in use, by longhand and by "tag longhand".
 */

const SPACINGS = [
  ...SIDES.flatMap((side) => [`margin-${side}`, `padding-${side}`]),
  ...["row-gap", "column-gap", "line-height", "max-width", "min-height"],
];
/** A large page repeats itself. */
const MAX_ELEMENTS = 3000;

/** The lengths in use. @param {Record<string, string>[]} layouts Those that a design tool states. @returns {Conventions} */
export function readConventions(layouts = []) {
  /** @type {Record<string, Set<number>>} */
  const conventions = {};
  for (const element of [...document.querySelectorAll("body, body *")].slice(0, MAX_ELEMENTS)) {
    const style = getComputedStyle(element);
    for (const name of SPACINGS) {
      const value = style.getPropertyValue(name);
      if (!value.endsWith("px") || !pixels(value)) continue;
      for (const key of [name, `${element.localName} ${name}`]) {
        conventions[key] ??= new Set();
        conventions[key].add(pixels(value));
      }
    }
  }
  for (const [name, value] of layouts.flatMap(Object.entries))
    if (pixels(value)) conventions[name] = (conventions[name] ?? new Set()).add(pixels(value));
  return Object.fromEntries(Object.entries(conventions).map(([key, lengths]) => [key, [...lengths]]));
}

/**
 * How likely a fix is to be right. People write round lengths, and reuse them, as an HTML design shows.
 * @param {Fix} fix @param {Conventions} [conventions] The design's.
 */
export function likelihood({ box, longhands: [name], is, want }, conventions) {
  if (!want.endsWith("px")) return 1;
  const isOn = (/** @type {string} */ length, /** @type {number} */ step) =>
    Math.abs(pixels(length) - step * Math.round(pixels(length) / step)) < 0.55;
  const isRound = (/** @type {string} */ length) => isOn(length, 4) || isOn(length, 10);
  const roundness = is === "0px" ? -1 : Number(isRound(want)) - Number(isRound(is)) / 2;
  const has = (/** @type {string} */ key, /** @type {string} */ length) =>
    Number(conventions?.[key]?.some((usual) => Math.abs(usual - pixels(length)) < 0.3) ?? false);
  const own = `${box.element.localName} ${name}`;
  return roundness + has(name, want) + 2 * (has(own, want) - has(own, is) / 2);
}
