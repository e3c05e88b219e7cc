// Ways through a page that see into shadow roots.

/** @param {Document | ShadowRoot} root @returns {(Document | ShadowRoot)[]} */
export function roots(root = document) {
  return [
    root,
    ...[...root.querySelectorAll("*")].flatMap((element) => (element.shadowRoot ? roots(element.shadowRoot) : [])),
  ];
}

/** @param {string} selector */
export const everywhere = (selector) => roots().flatMap((root) => [...root.querySelectorAll(selector)]);

/** The element that lays this one out. @param {Element} element @returns {Element | null} */
export function parentOf(element) {
  const parent = element.assignedSlot ?? element.parentNode;
  return parent instanceof ShadowRoot ? parent.host : parent instanceof Element ? parent : null;
}

/** @param {Element} element */
export function isVisible(element) {
  const { width, height } = element.getBoundingClientRect();
  return width > 0 && height > 0 && element.checkVisibility({ visibilityProperty: true, opacityProperty: true });
}

/** @returns {Text[]} */
export function textNodes() {
  return roots().flatMap((root) => {
    const walker = document.createTreeWalker(root, NodeFilter.SHOW_TEXT);
    const found = [];
    while (walker.nextNode()) found.push(/** @type {Text} */ (walker.currentNode));
    return found.filter((node) => node.data.trim() && !node.parentElement?.matches("script, style, noscript"));
  });
}
