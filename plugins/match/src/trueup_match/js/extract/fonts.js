// The fonts that a page could set its text in.

import { faceOf } from "../model/letters.js";

const GENERIC = /^(serif|sans-serif|monospace|cursive|fantasy|system-ui|ui-.*|-apple-system|BlinkMacSystemFont)$/;
const WEIGHTS = [200, 300, 400, 500, 600, 700, 800, 900];
/** Each family multiplies the styles that a text is tried in. */
const MAX_FAMILIES = 4;

/** @param {string} family */
const unquoted = (family) => family.trim().replace(/["']/g, "");

/** @param {string} family */
const isAbsent = (family) => ["serif", "monospace"].every((other) => faceOf(`${family}, ${other}`) === faceOf(other));

/** The font that a list asks for first, if this browser does not have it. @param {string} families */
export function lackedFont(families) {
  const [first] = families.split(",");
  return isAbsent(first) && !GENERIC.test(first) ? unquoted(first) : "";
}

/** The weights that a font has files for. A system font has at least regular and bold. @param {string} families */
function weightsOf(families) {
  const name = unquoted(families.split(",")[0]).toLowerCase();
  const ranges = [...document.fonts]
    .filter(({ family, style }) => unquoted(family).toLowerCase() === name && style === "normal")
    .map(({ weight }) => weight.replace("normal", "400").replace("bold", "700").split(" ").map(Number));
  const own = [100, ...WEIGHTS].filter((weight) => ranges.some(([low, high = low]) => low <= weight && weight <= high));
  return own.length ? own : [400, 700, 500, 600, 300];
}

/**
 * The families of the page's texts, the commonest first, and then those that it declares and does not use.
 * Each has its weights, which are loaded: a browser fetches only the ones that it needs.
 * @returns {Promise<Record<string, number[]>>}
 */
export async function loadFaces() {
  const holders = [...document.querySelectorAll("body, body *")].filter(
    (element) =>
      element.matches("input") ||
      [...element.childNodes].some((child) => child instanceof Text && /\w/.test(child.data)),
  );
  const used = [...Map.groupBy(holders, (holder) => getComputedStyle(holder).fontFamily)].sort(
    (a, b) => b[1].length - a[1].length,
  );
  const lists = used.map(([families]) => families);
  const declared = [...new Set([...document.fonts].map(({ family }) => unquoted(family)))]
    .filter(
      (name) =>
        !lists.some((list) => list.toLowerCase().includes(name.toLowerCase())) && !/icon|awesome|symbol/i.test(name),
    )
    .map((name) => `${/^[\w-]+$/.test(name) ? name : JSON.stringify(name)}, sans-serif`);
  const faces = [...lists, ...declared]
    .slice(0, MAX_FAMILIES)
    .map((family) => /** @type {const} */ ([family, weightsOf(family)]));
  await Promise.allSettled(
    faces.flatMap(([families, weights]) =>
      weights.map((weight) => document.fonts.load(`${weight} 16px ${families}`, "a")),
    ),
  );
  return Object.fromEntries(faces);
}
