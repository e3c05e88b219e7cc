// Asks the browser what lies at a point: whether a control takes a click, and what a text really stands on.

import { clippersOf, isFilled, outwards } from "../_checks/lines.js";

/**
 * Scrolls to an element as a visitor could, so not within a box that only clips. Returns the undo.
 * @param {Element} element
 * @param {ScrollLogicalPosition} block
 */
export function scrollingTo(element, block = "center") {
  const panels = [...clippersOf(element)].map(({ at, style }) => ({
    at,
    style,
    left: at.scrollLeft,
    top: at.scrollTop,
  }));
  const putBack = (/** @type {typeof panels} */ some) => {
    for (const { at, left, top } of some) at.scrollTo({ left, top, behavior: "instant" });
  };
  element.scrollIntoView({ block, inline: "nearest", behavior: "instant" });
  putBack(panels.filter(({ style }) => !/auto|scroll/.test(style.overflow)));
  return () => {
    putBack(panels);
    scrollTo({ left: 0, top: 0, behavior: "instant" });
  };
}

/** What is at its centre, topmost first. @param {Element} element */
function stackAt(element) {
  const scrollBack = scrollingTo(element);
  const [{ left = 0, top = 0, width = 0, height = 0 } = {}] = element.getClientRects();
  const root = /** @type {Document | ShadowRoot} */ (element.getRootNode());
  const stack = root.elementsFromPoint(left + width / 2, top + height / 2);
  scrollBack();
  return stack;
}

/** @param {Element} control */
export function isReachable(control) {
  const { labels } = /** @type {HTMLInputElement} */ (control);
  return [control, ...(labels ?? [])].some((face) => face.contains(stackAt(face)[0] ?? null));
}

/** @param {Element} element @param {string} pseudo */
function hasBackdrop(element, pseudo) {
  const { content, position, backgroundColor, backgroundImage } = getComputedStyle(element, pseudo);
  return (
    content !== "none" && position !== "static" && `${backgroundColor}${backgroundImage}` !== "rgba(0, 0, 0, 0)none"
  );
}

/** Whether something other than its ancestors' backgrounds is painted under it. @param {Element} element */
export function hasDoubtfulGround(element) {
  const path = [...outwards(element)];
  const filled = path.findIndex((at) => getComputedStyle(at).backgroundColor.startsWith("rgb("));
  const above = filled < 0 ? path : path.slice(0, filled + 1);
  if (above.some((at) => hasBackdrop(at, "::before") || hasBackdrop(at, "::after"))) return true;
  const stack = stackAt(element);
  const under = stack.slice(stack.indexOf(element) + 1, filled < 0 ? undefined : stack.indexOf(path[filled]) + 1);
  const paints = (/** @type {Element} */ other) => other.matches("img, video, canvas, svg *") || isFilled(other);
  return under.some((other) => !other.contains(element) && !element.contains(other) && paints(other));
}

/** Whether it shows, though in a way that lines of text are not measured: turned, in a shape, or filled with an image. @param {Element} element */
export function isUnreadButShown(element) {
  const isSpecial = [...outwards(element)].some((at) => {
    const { rotate, transform, clipPath, backgroundClip } = getComputedStyle(at);
    const isTurned = rotate !== "none" || !/^(none|matrix\([^,]+, 0, 0,.*)$/.test(transform);
    return isTurned || clipPath !== "none" || backgroundClip === "text";
  });
  return isSpecial && stackAt(element).includes(element);
}
