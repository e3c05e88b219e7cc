// Shows where a flow failed, for its last picture.

/** Outlines each element, and scrolls to the first. A hidden one is replaced by its nearest visible ancestor. @param {Element[]} elements */
export function pointOut(elements) {
  const shown = elements.flatMap((element) => {
    /** @type {Element | null} */
    let at = element;
    while (at && !at.checkVisibility()) at = at.parentElement;
    // An ancestor taller than the window points to nothing, so take what comes just before the element.
    return at && at !== element && at.getBoundingClientRect().height > innerHeight
      ? (before(element, at) ?? [])
      : (at ?? []);
  });
  shown[0]?.scrollIntoView({ block: "center", inline: "nearest", behavior: "instant" });
  for (const { x, y, width, height } of shown.map((element) => element.getBoundingClientRect())) {
    // In the top layer, since what failed may be covered.
    const frame = Object.assign(document.createElement("div"), { popover: "manual" });
    frame.style.cssText = `all:initial;position:fixed;left:${x}px;top:${y}px;width:${width}px;height:${height}px;outline:3px solid #d91e5b;outline-offset:3px`;
    document.documentElement.appendChild(frame).showPopover();
  }
}

/** @param {Element} element @param {Element} holder */
function before(element, holder) {
  return [...holder.children].findLast(
    (child) => child.checkVisibility() && child.compareDocumentPosition(element) & Node.DOCUMENT_POSITION_FOLLOWING,
  );
}
