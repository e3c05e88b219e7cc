// Shadows as what they paint, and the other ways to draw a border.

import { COLOUR_FUNCTION, colourOf } from "./colour.js";

/** @typedef {{colour: string, x: number, y: number, blur: number, spread: number, isInset: boolean, text: string}} Layer */

/** Pixels from an edge at which two shadows are compared. */
const DISTANCES = [0.5, 1.5, 3, 6, 10, 16, 26, 40];

/** The visible layers of a computed shadow. @param {string} shadow @returns {Layer[]} */
export function layersOf(shadow) {
  if (shadow === "none") return [];
  return shadow.split(/, (?![^(]*\))/).flatMap((text) => {
    const [colour = "rgb(0, 0, 0)"] = text.match(COLOUR_FUNCTION) ?? [];
    const [x = 0, y = 0, blur = 0, spread = 0] = (text.replace(colour, "").match(/-?[\d.]+(e-?\d+)?/g) ?? []).map(
      Number,
    );
    const shows = (x || y || blur || spread) && colourOf(colour)[3] > 0;
    return shows ? [{ colour, x, y, blur, spread, isInset: text.includes("inset"), text }] : [];
  });
}

/**
 * A sharp shadow or an outline that runs all round a box with no border, and so looks like one.
 * @param {CSSStyleDeclaration} style @param {Layer[]} layers
 * @returns {{width: number, colour: string, outset: number, property: string, layer?: Layer} | undefined}
 */
export function ringOf(style, layers) {
  const layer = layers.find(({ x, y, blur, spread }) => !x && !y && !blur && spread > 0);
  if ((!layer && style.outlineStyle !== "solid") || style.borderWidth !== "0px") return undefined;
  if (layer)
    return {
      width: layer.spread,
      colour: layer.colour,
      outset: layer.isInset ? 0 : layer.spread,
      property: "box-shadow",
      layer,
    };
  const [width, offset] = [style.outlineWidth, style.outlineOffset].map(Number.parseFloat);
  const touches = width > 0 && -width <= offset && offset <= 0;
  return touches ? { width, colour: style.outlineColor, outset: width + offset, property: "outline" } : undefined;
}

/** The levels that a shadow leaves of white and adds to black, at some distances on each side of each edge. @param {string} shadow */
export function levelsOf(shadow) {
  const layers = layersOf(shadow).reverse();
  const places = [false, true].flatMap((isInset) =>
    [0, 1, 2, 3].flatMap((side) => DISTANCES.map((distance) => ({ isInset, side, distance }))),
  );
  return places.flatMap(({ isInset, side, distance }) => {
    let levels = [255, 255, 255, 0, 0, 0];
    for (const { x, y, blur, spread, colour } of layers.filter((layer) => layer.isInset === isInset)) {
      const depth = spread + [-x, -y, x, y][side] * (isInset ? -1 : 1) - distance;
      const ink = colourOf(colour);
      // A logistic curve is within 1% of the Gaussian's integral.
      const share = ink[3] / (1 + Math.exp((-1.702 * depth) / Math.max(blur / 2, 0.1)));
      levels = levels.map((level, n) => level + (ink[n % 3] - level) * share);
    }
    return levels;
  });
}
