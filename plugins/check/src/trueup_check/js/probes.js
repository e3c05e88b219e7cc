// A probe is one element in one state, in both versions at once.

/**
 * @import { Side } from "./side.js"
 *
 * @typedef {object} Probe
 * @property {string} state
 * @property {boolean} isOn Whether the state is entered, or left.
 * @property {Element[]} bearers The element that takes the state, in each version.
 * @property {Element[]} siblings Other elements that the state styles, in the later version.
 */

/** Elements that agree this far up are taken to be styled alike, so that one row stands for a table. */
const LIKENESS_DEPTH = 5;

/** @param {Side} side @param {Element} element */
export const likenessOf = (side, element) =>
  [...side.lineage(element)]
    .slice(0, LIKENESS_DEPTH)
    .map((at) => [
      at.localName,
      ...["class", "type", "aria-current", "data-state"].map((name) => at.getAttribute(name)),
    ])
    .join();

/**
 * Each kind of element in each of its states, where an edit could reach it.
 * @param {Side[]} sides
 * @param {Map<Element, Element>} twins
 * @param {Set<Element> | null} reach Null for everywhere.
 */
export function probesOf(sides, twins, reach) {
  const after = sides[1];
  const around = new Set([...(reach ?? [])].flatMap((element) => [...after.lineage(element)]));
  const isReached = (/** @type {Element} */ element) =>
    !reach || around.has(element) || [...after.lineage(element)].some((at) => reach.has(at));
  /** @type {Map<string, Probe>} */
  const probes = new Map();
  for (const side of sides.toReversed()) {
    for (const { state, element, siblings = [] } of side.candidates()) {
      const twin = twins.get(element);
      if (!twin) continue;
      const bearers = side === after ? [twin, element] : [element, twin];
      const own = side === after ? siblings : siblings.flatMap((other) => twins.get(other) ?? []);
      if (![...bearers, ...own].some(isReached)) continue;
      const isOn = sides[0].isOut({ state, element: bearers[0] });
      const key = [state, isOn, bearers[1].id.replace(/[\d_:].*/, ""), likenessOf(after, bearers[1])].join();
      const probe = probes.get(key) ?? { state, isOn, bearers, siblings: [] };
      if (probe.bearers[1] === bearers[1]) probe.siblings.push(...own);
      probes.set(key, probe);
    }
  }
  return [...probes.values()];
}

/** For each version, the elements that the state may restyle, less the ancestors. @param {Probe} probe @param {Map<Element, Element>} twins */
export function scopesOf({ bearers, siblings }, twins) {
  const tops = [siblings.flatMap((other) => twins.get(other) ?? []), siblings];
  return bearers.map((bearer, n) => {
    const all = [bearer, ...tops[n]].flatMap((top) => [top, ...top.querySelectorAll("*:not(head, head *, style)")]);
    return [...new Set(all)];
  });
}

/** Opens closed ancestors, and returns the undo. @param {Side[]} sides @param {Probe} probe */
export const revealed = (sides, { bearers }) => undoing(sides.flatMap((side, n) => side.revealing(bearers[n])));

/** Enters the state, and returns the undo. @param {Side[]} sides @param {Probe} probe */
export const entered = (sides, { state, isOn, bearers }) =>
  undoing(sides.flatMap((side, n) => side.entering({ state, element: bearers[n] }, isOn)));

/** @param {(() => void)[]} steps */
export const undoing = (steps) => () => {
  for (const step of steps.toReversed()) step();
};
