// What the outline calls in a design's page, or in the app's.

import { fontsFor, keyOf, useFonts } from "../extract/borrowing.js";
import { layersMark } from "../extract/layers.js";
import { readItems } from "./items.js";

export const read = readItems;

/** Gives the project's fonts to a page drawn from a design tool's layers. @param {string} css */
export async function borrow(css) {
  if (layersMark()) await useFonts(css);
}

/** The families that the page declares, except icon fonts. */
export const families = () =>
  [...new Set([...document.fonts].map(({ family }) => family.replace(/["']/g, "")))].filter(
    (family) => !/icon|awesome|symbol|glyph|fallback/i.test(family),
  );

/** The `@font-face` rules of these families, with the files inlined. @param {string[]} names */
export const lend = (names) =>
  fontsFor({ families: names.map(keyOf), letters: `a${document.body.innerText.slice(0, 500)}` });
