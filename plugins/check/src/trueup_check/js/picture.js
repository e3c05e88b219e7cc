// Lays the two frames side by side, each cut down to the part around one element.

/** @import { Side } from "./side.js" */

/** Pixels: around the element, between the two halves, and the most and the least that a half takes. */
const [MARGIN, GAP, WIDEST, TALLEST, NARROWEST, LOWEST] = [48, 16, 940, 700, 420, 160];

/** @param {number} start @param {number} end @param {number} least @param {number} most @param {number} room */
function span(start, end, least, most, room) {
  const size = Math.min(Math.max(end - start + 2 * MARGIN, least), most, room);
  const from = Math.min((start + end - size) / 2, start - MARGIN);
  return [Math.round(Math.max(0, Math.min(from, room - size))), Math.round(size)];
}

/** Its box, or that of the nearest ancestor that has one. @param {Element | null | undefined} element @returns {Element | undefined} */
const boxed = (element) =>
  element && !element.getClientRects().length ? boxed(element.parentElement) : (element ?? undefined);

/** @param {HTMLIFrameElement[]} frames @param {Side[]} sides @param {(Element | undefined)[]} elements Before and after. One may lack it. */
export function arrange(frames, sides, elements) {
  const shown = elements.map(boxed);
  const views = frames.map(({ contentWindow }) => /** @type {Window} */ (contentWindow));
  const steps = shown.flatMap((element, n) =>
    element ? sides[n].scrollingTo(element, element.getBoundingClientRect().height > TALLEST ? "start" : "center") : [],
  );
  for (const [n, view] of views.entries())
    view.scrollTo({ left: 0, top: views[shown[n] ? n : 1 - n].scrollY, behavior: "instant" });
  const rects = shown.flatMap((element) => element?.getBoundingClientRect() ?? []);
  const [starts, ends] = [
    ["left", "top"],
    ["right", "bottom"],
  ].map((edges) => edges.map((side) => rects.map((rect) => rect.toJSON()[side])));
  const { innerWidth, innerHeight } = views[0];
  const [left, width] = span(Math.min(...starts[0]), Math.max(...ends[0]), NARROWEST, innerWidth, innerWidth);
  const scale = Math.min(1, WIDEST / width);
  const [top, height] = span(Math.min(...starts[1]), Math.max(...ends[1]), LOWEST, TALLEST / scale, innerHeight);
  const [across, down] = [width, height].map((length) => Math.floor(length * scale));
  document.body.className = "posed";
  for (const [n, frame] of frames.entries()) {
    const holder = /** @type {HTMLElement} */ (frame.parentElement);
    holder.style.cssText = `left: ${n * (across + GAP)}px; width: ${across}px; height: ${down}px`;
    frame.style.transform = `scale(${scale}) translate(${-left}px, ${-top}px)`;
  }
  steps.push(() => {
    document.body.className = "";
    for (const view of views) view.scrollTo({ left: 0, top: 0, behavior: "instant" });
  });
  return { clip: { x: 0, y: 0, width: 2 * across + GAP, height: down }, steps };
}
