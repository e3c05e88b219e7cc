// Collects the signs that a page is not the one that was asked for.

import { everywhere, isVisible } from "../_util/dom.js";
import { hasFlutterDrawn } from "./flutter.js";

const OVERLAYS = [
  "vite-error-overlay", // also Astro's and Angular's
  "[data-nextjs-dialog]",
  "[data-nextjs-dialog-overlay]",
  "#webpack-dev-server-client-overlay",
  "#react-refresh-overlay",
  "#rspack-dev-server-client-overlay",
  "rsbuild-error-overlay",
  ".sb-show-errordisplay > .sb-errordisplay #error-message", // Storybook, less the advice that every error gets
  ".sb-show-nopreview > .sb-nopreview",
  "#error-overlay:has(#error-overlay-content, [data-expo-log-box])",
];
const STORY_AT_WORK = ["preparing", "loading", "beforeEach", "rendering", "playing"];
const MEDIA = "img, svg, canvas, video, iframe, object, embed, input, button, select, textarea, progress, meter";

/** The words of an element as they are shown, those in shadow roots and frames too. @param {Node} node @returns {string} */
function wordsOf(node) {
  if (node instanceof Text) return node.data;
  if (node instanceof HTMLIFrameElement) return node.contentDocument?.body?.innerText ?? "";
  if (!(node instanceof Element) || getComputedStyle(node).display === "none" || node.matches("svg, button")) return "";
  const inner = [...(node.shadowRoot ?? node).childNodes].map(wordsOf).join("");
  return getComputedStyle(node).display === "inline" ? inner : ` ${inner} `;
}

export function signals() {
  const overlay = everywhere(OVERLAYS.join()).find((element) => element.checkVisibility());
  const heading = everywhere("h1, h2").find(isVisible);
  const plain = (/** @type {Node | undefined} */ node) => (node ? wordsOf(node).replace(/\s+/g, " ").trim() : "");
  return {
    overlay: overlay ? plain(overlay).slice(0, 5000) : null,
    isStorybookManager: Boolean(document.querySelector("iframe#storybook-preview-iframe")),
    // A story may well be of an error page. Storybook says so itself if there is no such story.
    headlines: storybook() ? [] : [document.title, plain(heading)].map((text) => text.slice(0, 1000)),
    asksPassword: everywhere("input[type=password]").some(isVisible),
    isBlank: showsNothing(),
    isColoured: isColoured(),
  };
}

/** @returns {{currentRender?: {phase?: string}} | undefined} */
const storybook = () => Reflect.get(window, "__STORYBOOK_PREVIEW__");

/** @param {CSSStyleDeclaration} style */
const paints = (style) =>
  style.backgroundColor !== "rgba(0, 0, 0, 0)" ||
  style.backgroundImage !== "none" ||
  style.boxShadow !== "none" ||
  ["Top", "Right", "Bottom", "Left"].some((side) => Reflect.get(style, `border${side}Width`) !== "0px");

/** Whether what the page is to show has yet to come. A story has not, until its `play` function has ended. */
export const isBlank = () => STORY_AT_WORK.includes(storybook()?.currentRender?.phase ?? "") || showsNothing();

/** Whether the page's own background is what it has to show. An app that left its root empty has one too. */
function isColoured() {
  const { documentElement, body, scripts } = document;
  const isEmptyRoot = (/** @type {Element} */ element) =>
    element.checkVisibility() && !element.matches("nextjs-portal, astro-dev-toolbar");
  if (!body || (scripts.length && [...body.children].some(isEmptyRoot))) return false;
  return [documentElement, body].some((element) => {
    const style = getComputedStyle(element);
    return style.backgroundColor === "rgb(255, 255, 255)" ? style.backgroundImage !== "none" : paints(style);
  });
}

function showsNothing() {
  const { body } = document;
  if (!body || hasFlutterDrawn()) return false;
  if (body.matches(".sb-show-preparing-story")) return true;
  const isDecorated = (/** @type {Element} */ element) =>
    ["::before", "::after"].some((part) => !/^(none|normal)$/.test(getComputedStyle(element, part).content));
  if (body.innerText.trim() && body.checkVisibility({ visibilityProperty: true, opacityProperty: true })) return false;
  if (isDecorated(body) || isDecorated(document.documentElement)) return false;
  return ![...body.querySelectorAll("*")].some((element) => {
    if (element.matches("nextjs-portal, astro-dev-toolbar")) return false;
    if (element.checkVisibility() && isDecorated(element)) return true;
    const shown = element.shadowRoot ? [element, ...element.shadowRoot.children] : [element];
    if (!shown.some(isVisible)) return false;
    return element.shadowRoot || element.matches(MEDIA) || paints(getComputedStyle(element));
  });
}
