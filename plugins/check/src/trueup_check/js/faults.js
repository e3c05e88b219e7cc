// The regressions that need both versions of an element to be seen. _health.py finds those that two reports show.

import { distance, paintDistance } from "./differences.js";
import { CONTROLS, FIELDS } from "./states.js";

/**
 * @import { Looks } from "./differences.js"
 * @import { Look } from "./looks.js"
 * @import { Probe } from "./probes.js"
 * @import { Side } from "./side.js"
 *
 * @typedef {{kind: string, element: Element, other?: Element}} Fault Its elements are of the later version.
 */

/** Levels of a colour, of 255: a difference that people notice at a glance, and one that they do not see. */
const [PLAIN, FAINT] = [12, 4];
/** A limit, since each hit test scrolls the page. */
const MAX_HIT_TESTS = 300;
/** Pixels. What is smaller was hidden on purpose, as text for a screen reader is. */
const MIN_SIDE = 4;
const STATUS =
  /(^|[\s_-])(success|ok|paid|pass(ed)?|good|done|complete(d)?|valid|online|up|positive|fail(ed|ure)?|error|danger|invalid|bad|offline|down|negative|overdue|warn(ing)?|pending|active|selected|current|unread|disabled)($|[\s_-])/i;

/** @param {Probe} probe @param {Looks[]} rest @param {Looks[]} state @returns {Fault[]} */
export function lostState({ state: name, bearers }, rest, state) {
  const [was, now] = [0, 1].map((n) => ({ atRest: !!rest[n].get(bearers[n]), inState: !!state[n].get(bearers[n]) }));
  if (name === "active" || (was.atRest && !now.atRest)) return [];
  if (was.atRest && !was.inState) return now.inState ? [{ kind: "stays-shown", element: bearers[1] }] : [];
  const isLost = distance(rest[0], state[0]) >= PLAIN && distance(rest[1], state[1]) < FAINT;
  return isLost && (now.atRest || !was.inState === !now.inState) ? [{ kind: "state-lost", element: bearers[1] }] : [];
}

/** What tells the states of one thing apart, such as the classes of an order's status. @param {Element} element */
const variantOf = (element) =>
  ["class", "aria-current", "aria-selected", "aria-pressed", "data-state", "data-status"]
    .map(
      (name) => (name !== "class" && element.hasAttribute(name) ? "current " : "") + (element.getAttribute(name) ?? ""),
    )
    .join(" ");

/** Things in like places that were told apart by their paint. @param {Looks[]} looks @param {Map<Element, Element>} twins @returns {Fault[]} */
export function mergedVariants([before, after], twins) {
  const placeOf = (/** @type {Element} */ { localName, parentElement: parent }) =>
    [localName, parent?.localName, parent?.parentElement?.localName].join();
  const shown = [...before].flatMap(([element, was]) => {
    const twin = twins.get(element);
    const now = twin && after.get(twin);
    return was && twin && now && Object.keys({ ...was.box, ...was.text }).length ? { element, twin, was, now } : [];
  });
  return [...Map.groupBy(shown, ({ element }) => placeOf(element)).values()].flatMap((kin) => {
    const variants = [...Map.groupBy(kin, ({ element }) => variantOf(element))].map(([name, [first]]) => ({
      name,
      ...first,
    }));
    const statuses = variants.filter(({ name }) => STATUS.test(name));
    const pairs = statuses.flatMap((one) =>
      variants
        .filter((other) => other !== one && statuses.indexOf(other) < statuses.indexOf(one))
        .map((other) => [one, other]),
    );
    return pairs
      .filter(([one, other]) => paintDistance(one.was, other.was) >= PLAIN && paintDistance(one.now, other.now) < FAINT)
      .filter(([one, other]) => variantOf(one.twin) !== variantOf(other.twin))
      .map(([one, other]) => ({ kind: "states-merged", element: one.twin, other: other.twin }));
  });
}

/** @param {Side[]} sides @param {Looks[]} looks @param {Map<Element, Element>} twins @returns {Generator<Fault>} */
export function* lostThings([before, after], looks, twins) {
  let tests = 0;
  for (const [element, now] of looks[1]) {
    const twin = twins.get(element);
    const was = twin && looks[0].get(twin);
    if (!twin || !now) continue;
    const [wasSized, isSized] = [was, now].map((look) => !!look && Math.min(look.rect[2], look.rect[3]) >= MIN_SIDE);
    const isClosed = (/** @type {Element} */ one) => one.matches("[hidden], dialog:not([open])");
    if (!was && isSized && isClosed(element) && isClosed(twin) && before.isRendered(before.parentOf(twin) ?? twin))
      yield { kind: "stays-shown", element };
    else if (wasSized && element.matches("img, video, svg") && Math.min(now.rect[2], now.rect[3]) < 1)
      yield { kind: "collapsed", element };
    else if (wasSized && isSized && element.matches(`:is(${CONTROLS}):not(:disabled)`) && tests++ < MAX_HIT_TESTS) {
      if (!after.isReachable(element) && before.isReachable(twin)) yield { kind: "unreachable", element };
    }
  }
}

/** Links in a sentence that now look like its words, and fields with nothing to show where they are. @param {Looks[]} looks @param {Map<Element, Element>} twins @returns {Generator<Fault>} */
export function* unmarkedControls(looks, twins) {
  /** @type {(element: Element, own: Looks) => boolean | undefined} */
  const isMarked = (element, own) => {
    const [look, around] = [own.get(element), element.parentElement && own.get(element.parentElement)];
    if (!look || !around) return undefined;
    if (element.localName === "a")
      return around.lines && look.lines ? paintDistance(look, { ...around, box: {} }) >= FAINT : undefined;
    const outer = element.parentElement?.parentElement && own.get(element.parentElement.parentElement);
    const isNear = (/** @type {Look} */ { rect }) => rect[3] < 2 * look.rect[3];
    const faces = [look, ...[around, outer].flatMap((other) => (other && isNear(other) ? other : []))];
    return faces.some(({ box }) =>
      Object.keys(box).some((name) => /color$|shadow|background/.test(name) && name !== "accent-color"),
    );
  };
  for (const element of looks[1].keys()) {
    const twin = twins.get(element);
    if (
      !twin ||
      !element.matches(
        `a[href], :is(${FIELDS}):not([type=checkbox], [type=radio], [type=range], [type=file], [type=submit], [type=button])`,
      )
    )
      continue;
    if (isMarked(element, looks[1]) === false && isMarked(twin, looks[0])) yield { kind: "unmarked", element };
  }
}
