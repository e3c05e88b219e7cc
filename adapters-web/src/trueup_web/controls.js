// What a visitor can operate on the page.

const ROLES = ["button", "link", "checkbox", "radio", "switch", "tab", "menuitem", "slider", "combobox", "textbox"];
const CONTROLS = [
  "a[href]",
  "button",
  "input",
  "select",
  "textarea",
  "summary",
  ...ROLES.map((role) => `[role=${role}]`),
];

/** @param {Document | ShadowRoot} root @returns {Element[]} */
const elementsIn = (root) =>
  [...root.querySelectorAll("*")].flatMap((element) => [
    element,
    ...(element.shadowRoot ? elementsIn(element.shadowRoot) : []),
  ]);

/** @param {Element} element */
const isShown = (element) => {
  const { width, height, right, bottom } = element.getBoundingClientRect();
  const isOnPage = width > 0 && height > 0 && bottom + scrollY > 0 && (right + scrollX > 0 || document.dir === "rtl");
  return isOnPage && element.checkVisibility({ visibilityProperty: true, opacityProperty: true });
};

/** @param {Element} element */
function isUsable(element) {
  if (element.matches(":disabled") || element.closest("[inert]")) return false;
  // A restyled checkbox hides behind its label.
  const faces = [element, ...(element instanceof HTMLInputElement ? (element.labels ?? []) : []), ...element.children];
  return faces.some((face) => isShown(face) && getComputedStyle(face).pointerEvents !== "none");
}

/** Named by what they do, since their words and looks may change. @param {Element} element */
function nameOf(element) {
  if (element instanceof HTMLAnchorElement && element.href)
    return `link to ${element.pathname.slice(0, 100).replace(/\d+/g, "N")}`;
  if (element instanceof HTMLInputElement)
    return /^(button|submit|reset)$/.test(element.type) ? "button" : `${element.type} field`;
  return ROLES.find((role) => role === element.role) ?? element.localName;
}

export const controls = () =>
  elementsIn(document)
    .filter((element) => element.matches(CONTROLS.join()) && isUsable(element))
    .map(nameOf);
