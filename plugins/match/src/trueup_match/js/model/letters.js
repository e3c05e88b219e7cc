// Text as it is matched and as it is painted.

const BLANK = /[\s\u00ad\u200b-\u200f\u2060]/u;
const pen = /** @type {OffscreenCanvasRenderingContext2D} */ (new OffscreenCanvas(1, 1).getContext("2d"));
/** @type {Map<string, string>} */
const faces = new Map();

/** A character as it is matched: blanks, case and the slant of quotes do not count. @param {string} letter */
export const folded = (letter) =>
  BLANK.test(letter)
    ? ""
    : letter.normalize("NFKD").toUpperCase().toLowerCase().replace(/[‘’]/, "'").replace(/[“”]/, '"');

/** @param {string} text */
export const keyOf = (text) => [...text].map(folded).join("");

/** @param {string} text @param {string} transform */
export function transformed(text, transform) {
  if (transform === "uppercase") return text.toUpperCase();
  if (transform === "lowercase") return text.toLowerCase();
  return transform === "capitalize"
    ? text.replace(/(?<![\p{L}\p{N}'’])\p{Ll}/gu, (first) => first.toUpperCase())
    : text;
}

/** One character for each of `keyOf(text)`: 1 where a capital is painted. @param {string} text @param {string} transform */
export const capitalsOf = (text, transform) =>
  [...transformed(text, transform)]
    .map((letter) => (/\p{Lu}/u.test(letter) ? "1" : "0").repeat(folded(letter).length))
    .join("");

/** A key that is equal for two font lists if they resolve to the same font. @param {string} families */
export function faceOf(families) {
  if (!faces.has(families)) {
    pen.font = `100px ${families}`;
    faces.set(families, ["Hamburgefonstiv", "Wil 0147,"].map((text) => pen.measureText(text).width.toFixed(1)).join());
  }
  return /** @type {string} */ (faces.get(families));
}
