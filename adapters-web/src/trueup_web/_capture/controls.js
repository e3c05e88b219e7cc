// What a visitor can operate on the page.

import { everywhere, isVisible } from "../_util/dom.js";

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

/** @param {Element} element */
const isShown = (element) => {
  const { right, bottom } = element.getBoundingClientRect();
  return bottom + scrollY > 0 && (right + scrollX > 0 || document.dir === "rtl") && isVisible(element);
};

/** @param {Element} element */
function isUsable(element) {
  if (element.matches(":disabled") || element.closest("[inert]")) return false;
  // A restyled checkbox hides behind its label.
  const faces = [element, ...(element instanceof HTMLInputElement ? (element.labels ?? []) : []), ...element.children];
  return faces.some((face) => isShown(face) && getComputedStyle(face).pointerEvents !== "none");
}

/** Names a control by what it does, since its words and looks may change. @param {Element} element */
function nameOf(element) {
  if (element instanceof HTMLAnchorElement && element.href)
    return `link to ${element.pathname.slice(0, 100).replace(/\d+/g, "N")}`;
  if (element instanceof HTMLInputElement)
    return /^(button|submit|reset)$/.test(element.type) ? "button" : `${element.type} field`;
  return ROLES.find((role) => role === element.role) ?? element.localName;
}

export const controls = () => everywhere(CONTROLS.join()).filter(isUsable).map(nameOf);
