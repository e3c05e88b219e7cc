// What is read from a page of the running app, before it is frozen.

import { everywhere } from "trueup_web/_util/dom.js";

/** Attributes by which Rails, Turbo, htmx and Livewire make a link do more than lead somewhere. */
const ACTS =
  "[download], [data-method], [data-turbo-method], [data-confirm], [data-turbo-confirm], [hx-post], [hx-put], [hx-delete], [onclick*=confirm]";

/** Each link to the app itself: its route, and its words. @returns {[string, string][]} */
export const links = () =>
  everywhere("a[href]")
    .filter((link) => link instanceof HTMLAnchorElement)
    .filter((link) => link.origin === location.origin && !link.matches(ACTS))
    .map(({ pathname, search, hash, textContent }) => [
      pathname + search + (/^#!?\//.test(hash) ? hash : ""),
      textContent?.trim().slice(0, 80) ?? "",
    ]);

/** Whether the window decides which file an image has. */
export const hasArtDirection = () => everywhere("picture > source[media]").length > 0;

/** A hash that changes when a script changes the page, or the browser picks another image for it. */
export function digest() {
  const html =
    document.documentElement.outerHTML +
    everywhere("picture > img").map((image) => /** @type {HTMLImageElement} */ (image).currentSrc);
  let hash = document.styleSheets.length;
  for (let n = 0; n < html.length; n++) hash = (hash * 31 + html.charCodeAt(n)) | 0;
  return hash;
}
