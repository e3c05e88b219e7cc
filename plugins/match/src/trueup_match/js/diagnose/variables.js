// The variables that may have given an element a wrong value.

import { colourOf, written } from "../model/colour.js";
import { pixels } from "../model/nodes.js";
import { px } from "../residuals/traits.js";

/** Matches a step of a scale, such as --blue-500. If it looks wrong somewhere, the wrong step was chosen there. */
const STEP = /^--(tw|font-weight)-|-(\d+|\d?x+[sl]|sm|md|lg|base)$/;
const pen = /** @type {OffscreenCanvasRenderingContext2D} */ (new OffscreenCanvas(1, 1).getContext("2d"));

/** A variable's value as a finding would word it. @param {string} value */
function worded(value) {
  if (/^[\d.]+(px|rem)$/.test(value))
    return px(
      pixels(value) * (value.endsWith("rem") ? pixels(getComputedStyle(document.documentElement).fontSize) : 1),
    );
  if (!/^(#|rgb|hsl|okl)/.test(value)) return value;
  pen.fillStyle = value;
  return pen.fillStyle.startsWith("#") ? pen.fillStyle : written(colourOf(pen.fillStyle));
}

/**
 * The element's variables that have the value `is`, each with the ancestor that defines it, outermost first.
 * @param {Element} element
 * @param {string} is
 */
export function variablesWith(element, is) {
  const style = getComputedStyle(element);
  const names = [...(element.computedStyleMap?.().keys() ?? style)].filter(
    (name) => name.startsWith("--") && !STEP.test(name),
  );
  return names
    .filter((name) => is !== "0px" && worded(style.getPropertyValue(name)) === is)
    .map((name) => {
      let [host, height] = [element, 0];
      const value = style.getPropertyValue(name);
      for (; host.parentElement && getComputedStyle(host.parentElement).getPropertyValue(name) === value; height++)
        host = host.parentElement;
      return { name, host, height };
    })
    .sort((a, b) => b.height - a.height);
}
