// What the outline calls in a design's page, or in the app's.

import { fontsFor, keyOf, useFonts } from "../extract/borrowing.js";
import { layersMark } from "../extract/layers.js";
import { readItems } from "./items.js";

export const read = readItems;

/** Sets a page that was drawn from a design tool's layers in the project's fonts. @param {string} css */
export async function borrow(css) {
  if (layersMark()) await useFonts(css);
}

/** The families that the page declares, but for fonts of icons. */
export const families = () =>
  [...new Set([...document.fonts].map(({ family }) => family.replace(/["']/g, "")))].filter(
    (family) => !/icon|awesome|symbol|glyph|fallback/i.test(family),
  );

/** Their rules, with the files inside. @param {string[]} names */
export const lend = (names) =>
  fontsFor({ families: names.map(keyOf), letters: `a${document.body.innerText.slice(0, 500)}` });
