// Compares how elements look: in two versions of a page, or in two states of one.

/** @import { Look } from "./looks.js" @typedef {Map<Element, Look | null>} Looks */

/** The distance of two looks that differ in more than a colour. */
const FAR = 255;

/** What a look paints, as strings that do not say which element paints it. @param {Look | null} look */
function itemsOf(look) {
  if (!look) return [];
  const { box, text, feel, rect, lines } = look;
  const isFlat = !rect[2] && !rect[3] && !Object.keys(box).some((name) => name.startsWith("::"));
  const items = [
    Object.keys(box).length && !isFlat ? JSON.stringify([box, "size of the page" in box || rect]) : "",
    Object.keys(text).length ? JSON.stringify([text, lines]) : "",
    Object.keys(feel).length ? JSON.stringify(feel) : "",
  ];
  return items.filter(Boolean);
}

/** The elements of each side that paint something which the other side does not. @param {Looks} before @param {Looks} after */
export function differing(before, after) {
  const [was, now] = [before, after].map((looks) =>
    [...looks].map(([element, look]) => ({ element, items: itemsOf(look) })),
  );
  return [
    [was, now],
    [now, was],
  ].map(([own, other]) => {
    const theirs = new Set(other.flatMap(({ items }) => items));
    return own.filter(({ items }) => items.some((item) => !theirs.has(item))).map(({ element }) => element);
  });
}

/** Its paint, its size and its place, each as text. @param {Look | null | undefined} look */
export const aspectsOf = (look) =>
  look
    ? [
        JSON.stringify([look.box, look.text, look.feel]),
        `${look.rect.slice(2)}`,
        `${look.rect.slice(0, 2)} ${look.lines}`,
      ]
    : ["", "", ""];

/** @param {string | undefined} value */
const levelsOf = (value) =>
  value
    ?.match(/^rgb\((\d+), (\d+), (\d+)\)$/)
    ?.slice(1)
    .map(Number);

/** How far apart two ways of painting are, in levels of the colour that differs most. @param {Look} one @param {Look} other */
export function paintDistance(one, other) {
  const [own, theirs] = [one, other].map(({ box, text }) => ({ ...box, ...text }));
  const distances = Object.keys({ ...own, ...theirs }).map((name) => {
    if (own[name] === theirs[name]) return 0;
    // An edge that only one has shows as much as its colour does.
    if (/^(border|outline).*-width$/.test(name) && !(own[name] && theirs[name])) return 0;
    const [a, b] = [own[name] ?? one.ground, theirs[name] ?? other.ground].map(levelsOf);
    return a && b ? Math.max(...a.map((level, n) => Math.abs(level - b[n]))) : FAR;
  });
  return Math.max(0, ...distances);
}

/** How plainly a state differs from the page at rest. @param {Looks} rest @param {Looks} state */
export function distance(rest, state) {
  let most = 0;
  for (const [element, one] of rest) {
    const other = state.get(element);
    if (!one || !other) most = Math.max(most, itemsOf(one ?? other ?? null).length ? FAR : 0);
    else if (one.lines !== other.lines || (itemsOf(one).length && `${one.rect}` !== `${other.rect}`)) return FAR;
    else most = Math.max(most, paintDistance(one, other));
  }
  return most;
}

/** The first thing that differs, in words. @param {Look | null | undefined} was @param {Look | null | undefined} now */
export function firstDifference(was, now) {
  if (!was || !now) return { property: "presence", was: was ? "shown" : "not shown", now: now ? "shown" : "not shown" };
  const [own, theirs] = [was, now].map(({ box, text, feel }) => ({ ...box, ...text, ...feel }));
  const property = Object.keys({ ...own, ...theirs }).find((name) => own[name] !== theirs[name]);
  if (property) return { property, was: own[property] ?? null, now: theirs[property] ?? null };
  const [before, after] = [was, now].map(({ rect: [x, y, width, height] }) => `${width} × ${height} px at ${x}, ${y}`);
  return before === after
    ? { property: "lines of text", was: null, now: null }
    : { property: "box", was: before, now: after };
}
