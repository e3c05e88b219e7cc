// Builds elements. Strings always become text.

/**
 * @typedef {Node | string | number | null | undefined | false} Child
 * @typedef {Record<string, string | number | boolean | null | undefined | ((event: any) => unknown)>} Attributes
 */

/** @type {Record<string, string>} */
const ICONS = {
  arrow: "M5 19 19 5M10 5h9v9",
  bell: "M6 16v-5a6 6 0 0 1 12 0v5l2 2H4zM10 21h4",
  check: "m5 12.5 5 5 9-10",
  circle: "M3 12a9 8 0 1 0 18 0 9 8 0 1 0-18 0",
  close: "m6 6 12 12M18 6 6 18",
  code: "m8 7-5 5 5 5M16 7l5 5-5 5",
  dot: "M10 12a2 2 0 1 0 4 0 2 2 0 1 0-4 0",
  fit: "M4 9V4h5M15 4h5v5M20 15v5h-5M9 20H4v-5",
  grid: "M4 4h6v9H4zM14 4h6v4h-6zM4 17h6v3H4zM14 12h6v8h-6z",
  hand: "m5 3 14 8-6 2-3 7z",
  help: "M3 12a9 9 0 1 0 18 0 9 9 0 1 0-18 0M9.5 9.5c0-3 5-3 5 0 0 2-2.5 1.5-2.5 4M12 17v.01",
  image: "M4 5h16v14H4zM4 16l5-5 7 8M15 9.5h.01",
  link: "m9 15 6-6M11 6l1-1a5 5 0 0 1 7 7l-1 1M13 18l-1 1a5 5 0 0 1-7-7l1-1",
  minus: "M5 12h14",
  note: "M4 4h16v10l-6 6H4zM20 14h-6v6",
  pen: "m9 12 8-8 4 4-8 8zM9 12l-3 5 2 2 5-3M3 21h6",
  plus: "M5 12h14M12 5v14",
  redo: "m15 4 5 5-5 5M20 9H10a5.5 5.5 0 0 0 0 11h3",
  share: "M12 15V3M8 7l4-4 4 4M5 12v8h14v-8",
  trash: "M4 7h16M9 7V4h6v3M6 7l1 13h10l1-13",
  undo: "M9 4 4 9l5 5M4 9h10a5.5 5.5 0 0 1 0 11h-3",
};

/** @template {Element} T @param {T} element @param {string[]} classes @param {Attributes} attributes @param {(Child | Child[])[]} children */
function filled(element, classes, attributes, children) {
  if (classes.length) element.setAttribute("class", classes.join(" "));
  for (const [name, value] of Object.entries(attributes)) {
    if (typeof value === "function") element.addEventListener(name.slice(2), value);
    else if (value !== false && value != null) element.setAttribute(name, value === true ? "" : String(value));
  }
  for (const child of children.flat()) {
    if (child !== false && child != null) element.append(child instanceof Node ? child : String(child));
  }
  return element;
}

/** An element, from a name such as `div.card.wide`. @param {string} name @param {Attributes} attributes @param {(Child | Child[])[]} children */
export function h(name, attributes = {}, ...children) {
  const [tag, ...classes] = name.split(".");
  const typed = tag === "button" ? { type: "button", ...attributes } : attributes;
  return filled(document.createElement(tag), classes, typed, children);
}

/** Like `h`, for SVG. @param {string} name @param {Attributes} attributes @param {(Child | Child[])[]} children */
export function s(name, attributes = {}, ...children) {
  const [tag, ...classes] = name.split(".");
  return filled(document.createElementNS("http://www.w3.org/2000/svg", tag), classes, attributes, children);
}

/** @param {string} name @param {string} [label] */
export const icon = (name, label) =>
  s(
    "svg.icon",
    { viewBox: "0 0 24 24", ...(label ? { role: "img", "aria-label": label } : { "aria-hidden": "true" }) },
    s("path", { d: ICONS[name] }),
  );

/** @param {string} id */
export const byId = (id) => /** @type {HTMLElement} */ (document.getElementById(id));

/** Where an element is in the window. For an image, that is where its picture is drawn. @param {Element} element */
export function rectOf(element) {
  const box = element.getBoundingClientRect();
  if (!(element instanceof HTMLImageElement) || !element.style.objectFit || !element.naturalWidth) return box;
  const { naturalWidth, naturalHeight, style } = element;
  const scale = Math[style.objectFit === "cover" ? "max" : "min"](box.width / naturalWidth, box.height / naturalHeight);
  const [width, height] = [naturalWidth * scale, naturalHeight * scale];
  return new DOMRect(box.x + (box.width - width) / 2, box.y + (box.height - height) / 2, width, height);
}

/** @param {number} count @param {string} noun */
export const some = (count, noun) => `${count.toLocaleString()} ${noun}${count === 1 ? "" : "s"}`;

/** @param {unknown} value */
export const worded = (value) =>
  typeof value === "number"
    ? value.toLocaleString(undefined, { maximumSignificantDigits: 15, useGrouping: Math.abs(value) > 9999 })
    : String(value ?? "");

/** @param {Blob} blob @param {string} name */
export function download(blob, name) {
  const href = URL.createObjectURL(blob);
  h("a", { href, download: name }).click();
  setTimeout(() => URL.revokeObjectURL(href), 60_000);
}

// The second click of a double click is not meant for what has moved under the pointer, nor for what acts only once.
/** @type {Element | null} */
let firstClicked = null;
addEventListener(
  "click",
  (event) => {
    const button = event.target instanceof Element ? event.target.closest("button") : null;
    if (event.detail < 2) firstClicked = button;
    else if (button && (button.hasAttribute("data-once") || (button !== firstClicked && !isTwin(button)))) {
      event.stopImmediatePropagation();
      event.preventDefault();
    }
  },
  true,
);

/** Whether it is the first-clicked button drawn anew, as a table's heading is when it sorts. @param {Element} button */
const isTwin = (button) => !firstClicked?.isConnected && button.textContent === firstClicked?.textContent;
