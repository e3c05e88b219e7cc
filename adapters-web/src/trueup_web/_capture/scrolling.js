// Undoes the scrolling that brought a step's element into view. Where the app itself scrolls to is left alone.

import { everywhere } from "../_util/dom.js";

/** @typedef {{left: number, top: number}} Position */

/** @type {Map<Element, {from: Position, to: Position}>} What steps have scrolled. */
const moves = new Map();
/** @type {Map<Element, Position> | null} What was scrolled before the step that is under way. */
let before = null;
const START = { left: 0, top: 0 };

/** @param {Element} element @returns {Position} */
const positionOf = (element) => ({ left: element.scrollLeft, top: element.scrollTop });

/** @param {Position} a @param {Position} b */
const isSame = (a, b) => a.left === b.left && a.top === b.top;

function positions() {
  const scrolled = everywhere("*").filter((element) => element.scrollLeft || element.scrollTop);
  return new Map(scrolled.map((element) => [element, positionOf(element)]));
}

/** Notes the scroll positions before a step. Whatever scrolls after its click or key is the app's doing. */
export function beginReach() {
  before = positions();
  for (const type of ["pointerdown", "keydown"]) addEventListener(type, endReach, true);
}

export function endReach() {
  if (!before) return;
  for (const element of new Set([...before.keys(), ...positions().keys()])) {
    const [from, to, earlier] = [before.get(element) ?? START, positionOf(element), moves.get(element)];
    if (!isSame(from, to)) moves.set(element, { from: earlier && isSame(earlier.to, from) ? earlier.from : from, to });
  }
  before = null;
}

/**
 * @param {boolean} isWhole Whether all of the page will be pictured. A fixed header would then be drawn halfway down.
 * @returns {boolean} Whether anything moved.
 */
export function scrollBack(isWhole) {
  const places = new Map();
  for (const [element, { from, to }] of moves) {
    // A page that got shorter has been pulled up to its end.
    const end = element.scrollHeight - element.clientHeight;
    if (isSame(positionOf(element), to) || (to.top > end && element.scrollTop >= end - 1)) places.set(element, from);
  }
  if (isWhole && document.scrollingElement && (scrollX || scrollY)) places.set(document.scrollingElement, START);
  for (const [element, place] of places) element.scrollTo({ ...place, behavior: "instant" });
  moves.clear();
  return places.size > 0;
}
