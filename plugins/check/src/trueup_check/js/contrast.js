// The contrast of a text or an icon against the backgrounds of its ancestors, as WCAG defines it.

import { parentOf } from "trueup_web/_util/dom.js";

const pen = /** @type {OffscreenCanvasRenderingContext2D} */ (
  new OffscreenCanvas(1, 1).getContext("2d", { willReadFrequently: true })
);
/** @type {Map<string, number[]>} */
const known = new Map();

export const CLEAR = "rgba(0, 0, 0, 0)";
export const COLOURS = /(?:rgba?|(?:ok)?l(?:ab|ch)|color)\([^()]*\)/g;

/** @typedef {[ratio: number, ink: string, ground: string] | null} Contrast */

/** The RGB that results from painting the colours in turn. The first is opaque. @param {string[]} colours */
export function painted(colours) {
  const key = colours.join();
  if (!known.has(key)) {
    for (const colour of colours) {
      pen.fillStyle = colour;
      pen.fillRect(0, 0, 1, 1);
    }
    known.set(key, [...pen.getImageData(0, 0, 1, 1).data.slice(0, 3)]);
  }
  return /** @type {number[]} */ (known.get(key));
}

/** What the browser paints under the page. */
export function canvasColour() {
  const { colorScheme } = getComputedStyle(document.documentElement);
  const isDark =
    colorScheme === "dark" || (/dark/.test(colorScheme) && matchMedia("(prefers-color-scheme: dark)").matches);
  return isDark ? "#121212" : "#fff";
}

/** The colours of a gradient that hides what is under it, or null for any other image. @param {CSSStyleDeclaration} style */
export function coveringStops({ backgroundImage, backgroundSize, backgroundClip }) {
  const stops = backgroundImage.match(COLOURS);
  const isWhole = /^(auto|cover)/.test(backgroundSize) && backgroundClip !== "text" && !/url\(/.test(backgroundImage);
  return stops && isWhole && stops.every((stop) => !/^rgba|\//.test(stop)) ? stops : null;
}

/** @param {number[]} levels */
function luminance(levels) {
  const [red, green, blue] = levels.map((level) => (level <= 10 ? level / 3294.6 : (level / 269.025 + 0.0521) ** 2.4));
  return 0.2126 * red + 0.7152 * green + 0.0722 * blue;
}

/** Each stack of colours that may lie under an element's content. None on an image. @param {Element} element */
function groundsOf(element) {
  /** @type {string[]} */
  const fills = [];
  for (let at = /** @type {Element | null} */ (element); at; at = parentOf(at)) {
    const style = getComputedStyle(at);
    if (style.backgroundImage !== "none") return (coveringStops(style) ?? []).map((stop) => [stop, ...fills]);
    if (style.backgroundColor !== CLEAR) fills.unshift(style.backgroundColor);
    if (style.backgroundColor.startsWith("rgb(")) break;
  }
  return [[canvasColour(), ...fills]];
}

/** An element's opacity, multiplied by its ancestors' up to the nearest background. @param {Element} element */
function opacityOf(element) {
  let opacity = 1;
  for (let at = /** @type {Element | null} */ (element); at; at = parentOf(at)) {
    const style = getComputedStyle(at);
    opacity *= Number(style.opacity);
    if (style.backgroundColor !== CLEAR) break;
  }
  return opacity;
}

/** The best that any of the inks has, anywhere on the ground. Null on an image. @param {Element} element @returns {Contrast} */
export function contrastOf(element, inks = [getComputedStyle(element).color]) {
  const opacity = opacityOf(element);
  const all = groundsOf(element).flatMap((fills) =>
    inks.map((colour) => {
      const ground = painted(fills);
      const ink = painted([...fills, colour]).map((level, n) => Math.round(ground[n] + opacity * (level - ground[n])));
      const [low, high] = [ink, ground].map(luminance).sort((a, b) => a - b);
      return /** @type {[number, string, string]} */ ([(high + 0.05) / (low + 0.05), ink.join(), ground.join()]);
    }),
  );
  return all.sort((a, b) => b[0] - a[0])[0] ?? null;
}

/** @param {Element} icon An `svg`. */
export function contrastOfIcon(icon) {
  const shapes = [...icon.querySelectorAll("path, circle, ellipse, rect, line, polyline, polygon, use, image, text")];
  const inks = shapes.map((shape) => getComputedStyle(shape)).flatMap(({ fill, stroke }) => [fill, stroke]);
  const isUnknown = !!icon.querySelector("use, image") || inks.some((ink) => ink.startsWith("url"));
  return isUnknown ? null : contrastOf(icon, [...new Set(inks.filter((ink) => ink !== "none"))]);
}

/** Of a box's fill or border with what is around it. Null if it is not meant to have a fill. @param {Element} box */
export function contrastOfFill(box) {
  const style = getComputedStyle(box);
  const isOtherwiseSeen = style.boxShadow !== "none" || coveringStops(style);
  if (!style.backgroundColor.startsWith("rgb(") || isOtherwiseSeen) return null;
  const borders = style.borderTopWidth === "0px" ? [] : [style.borderTopColor];
  return contrastOf(parentOf(box) ?? box, [style.backgroundColor, ...borders]);
}
