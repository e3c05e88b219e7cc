// What Python calls: read a design, compare a page with it, and describe what differs.

import { intentOfMatch, label, nameOf, report } from "./diagnose/report.js";
import { fontsFor, fontsNeeded, useFonts } from "./extract/borrowing.js";
import { readDesign } from "./extract/design.js";
import { loadFaces } from "./extract/fonts.js";
import { layersMark, showPicture } from "./extract/layers.js";
import { drawTexts, surveyOf } from "./extract/survey.js";
import { HtmlPairer } from "./pairing/html.js";
import { pairerOfReading } from "./pairing/picture.js";
import { Comparison } from "./residuals/comparison.js";

/**
 * @import { LiveNode } from "./model/nodes.js"
 *
 * @typedef {object} Comparer
 * @property {(holds?: boolean) => Comparison} compare Pairs the page, as it is then, with the design.
 * @property {() => void} restore Gives the page its own content back, if it has had the design's samples.
 * @property {(comparison: Comparison, n: number) => string} nameOf What to call a residual.
 */

export const read = readDesign;
export const survey = surveyOf;
export const faces = loadFaces;
export const draw = drawTexts;
export const differences = report;
export const verdict = { intentOfMatch, label };
export const layers = { layersMark, showPicture, fontsNeeded, fontsFor, useFonts };

/** @param {string} design @param {boolean} fullPage @returns {Comparer} */
export function comparer(design, fullPage) {
  const pairer = new HtmlPairer(design, fullPage);
  return {
    compare: (holds = false) => new Comparison(pairer.pair(), fullPage, holds),
    restore: () => pairer.restore(),
    nameOf,
  };
}

/**
 * A comparer for an image.
 * @param {{nodes: LiveNode[]}} surveyed @param {string} reading @param {boolean} fullPage @returns {Comparer}
 */
export function pictureComparer({ nodes }, reading, fullPage) {
  const pair = pairerOfReading(nodes, reading);
  return { compare: (holds = false) => new Comparison(pair(), fullPage, holds), restore: () => undefined, nameOf };
}

/** How likely it is that the design is meant for this page: by its text first, then its layout. @param {Comparer} comparer */
export function fit({ compare, restore }) {
  const comparison = compare();
  const residuals = comparison.measure().filter((_, n) => comparison.gaps[n]?.soft === false);
  restore();
  const misfit = residuals.reduce((sum, residual) => sum + Math.log1p(Math.abs(residual)), 0) / (residuals.length || 1);
  const unmatched = comparison.extra.length / (comparison.pairs.length + comparison.extra.length);
  return comparison.coverage - unmatched - misfit / 10;
}
