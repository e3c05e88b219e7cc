// Which elements the window shows, and a way to bring the others into it.

/** A root margin that is large enough to take in all of a page. */
const WHOLE_PAGE = "1000000px";

/** Finds an element. Each later selector is within a shadow root or a frame. @param {string[]} selector */
function elementAt([first, ...rest]) {
  const inside = (/** @type {any} */ host) => host?.shadowRoot ?? host?.contentDocument;
  try {
    return rest.reduce((host, part) => inside(host)?.querySelector(part), document.querySelector(first));
  } catch {
    return null;
  }
}

/** @param {string[][]} selectors */
export const elementsAt = (selectors) => selectors.map(elementAt);

/** The share of each that no scrolling box cuts off, nor the window. @param {(Element | null)[]} elements @returns {Promise<number[]>} */
export function sharesShown(elements, isWholePage = false) {
  const waiting = new Set(elements.filter((element) => element !== null && element !== undefined));
  /** @type {Map<Element | null, number>} */
  const shares = new Map();
  return new Promise((resolve) => {
    const note = (/** @type {IntersectionObserverEntry[]} */ entries) => {
      for (const { target, intersectionRatio } of entries) shares.set(target, intersectionRatio);
      if (shares.size < waiting.size) return;
      observer.disconnect();
      resolve(elements.map((element) => shares.get(element) ?? 1));
    };
    const observer = new IntersectionObserver(note, { rootMargin: isWholePage ? WHOLE_PAGE : "0px" });
    for (const element of waiting) observer.observe(element);
    note([]);
  });
}

/** An element's box in the top window. @param {Element} element */
export function boxOf(element) {
  let { x, y, width, height } = element.getBoundingClientRect();
  for (let at = element.ownerDocument.defaultView; at?.frameElement; at = at.frameElement.ownerDocument.defaultView) {
    const frame = at.frameElement.getBoundingClientRect();
    x += frame.x + at.frameElement.clientLeft;
    y += frame.y + at.frameElement.clientTop;
  }
  return [x, y, width, height];
}

/** @param {any} node @returns {Element[]} */
function holdersOf(node) {
  const holder = node.assignedSlot ?? node.parentElement ?? node.getRootNode().host;
  return holder ? [holder, ...holdersOf(holder)] : [];
}

/** Scrolls to it, unheard by the page, which might close a menu. Returns what scrolls back. @param {Element} element */
export function visit(element) {
  const places = holdersOf(element).map((holder) => ({ holder, left: holder.scrollLeft, top: holder.scrollTop }));
  const hush = (/** @type {Event} */ event) => event.stopImmediatePropagation();
  addEventListener("scroll", hush, true);
  element.scrollIntoView({ block: "center", inline: "nearest", behavior: "instant" });
  return async () => {
    for (const { holder, left, top } of places) holder.scrollTo({ left, top, behavior: "instant" });
    await sharesShown([element]); // a frame, in which the events are sent
    removeEventListener("scroll", hush, true);
  };
}
