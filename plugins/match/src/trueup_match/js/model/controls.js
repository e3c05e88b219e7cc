// Where a field or a button draws its words, which no range can tell.

const pen = /** @type {OffscreenCanvasRenderingContext2D} */ (new OffscreenCanvas(1, 1).getContext("2d"));

/** @param {string} length */
const pixels = (length) => Number.parseFloat(length) || 0;

/** The words' rectangle. @param {HTMLInputElement} input @param {string} pseudo @param {string} text As it is drawn. @param {number[]} rect The input's. */
export function wordsIn(input, pseudo, text, [left, top, right, bottom]) {
  const [box, type] = [getComputedStyle(input), getComputedStyle(input, pseudo)];
  pen.font = `${type.fontStyle} ${type.fontWeight} ${type.fontSize} ${type.fontFamily}`;
  pen.fontKerning = "normal"; // across spaces too, as on the page
  pen.letterSpacing = `${pixels(type.letterSpacing)}px`;
  const { width, fontBoundingBoxAscent, fontBoundingBoxDescent } = pen.measureText(text);
  const [start, over, end, under] = ["Left", "Top", "Right", "Bottom"].map((side) =>
    [`padding${side}`, `border${side}Width`].reduce((sum, name) => sum + pixels(/** @type {any} */ (box)[name]), 0),
  );
  const isBackwards = box.direction === "rtl";
  const share = { center: 0.5, right: 1, left: 0, end: Number(!isBackwards) }[box.textAlign] ?? Number(isBackwards);
  const x = left + start + pixels(box.textIndent) + share * Math.max(right - end - left - start - width, 0);
  const height = fontBoundingBoxAscent + fontBoundingBoxDescent;
  const y = (top + over + bottom - under - height) / 2;
  return [x, y, x + width, y + height];
}
