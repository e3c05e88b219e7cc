// How the paint and the type of a node are compared with its partner's.

import { COLOUR_FUNCTION, colourOf, levelsApart, over, written } from "../model/colour.js";
import { capitalsOf, faceOf } from "../model/letters.js";
import { CORNERS, hasBorder, pixels, SIDES, TOP } from "../model/nodes.js";
import { levelsOf } from "../model/rings.js";
import { isLine } from "../pairing/borders.js";

/**
 * @import { NodeData, LiveNode } from "../model/nodes.js"
 *
 * @typedef {object} Trait
 * @property {string} property
 * @property {number} unit The tolerance, in pixels, levels or whatever the trait has.
 * @property {number} noticed The residual from which a person would notice.
 * @property {(now: LiveNode, want: NodeData) => number} residual In tolerances: past 1 or -1, it is a finding.
 * @property {(now: LiveNode, want: NodeData) => string[]} values As it is, and as it should be.
 */

/** Pixels. Less is rounding. */
export const TOLERANCE = 0.75;
const LEVELS = 2.5;
/** A difference that cannot be seen here, yet would be on another ground. */
const HINT = 0.5;
const DIFFERENT = 12;
const NUMBER = /-?[\d.]+(?:e-?\d+)?/g;

/** @param {number} length */
export const px = (length) => `${Number(length.toFixed(2))}px`;

/** @param {string} property @param {string} [key] Its name in an appearance. @returns {Trait} */
const colour = (property, key = property) => ({
  property,
  unit: LEVELS,
  noticed: 4,
  residual({ appearance }, want) {
    const [a, b] = [appearance, want.appearance].map(({ css, opacity }) =>
      colourOf(css[key] ?? want.appearance.css[key], opacity),
    );
    const apart = levelsApart(a, b) / LEVELS;
    // A picture shows no more of any colour than what it makes of its ground.
    if (!want.ground || (key !== "background-color" && !want.doubt)) return apart;
    return Math.max(levelsApart(over(a, want.ground), over(b, want.ground)) / LEVELS, Math.min(apart, HINT));
  },
  values: ({ appearance }, want) => [
    written(colourOf(appearance.css[key], appearance.opacity ? 1 : 0)),
    written(colourOf(want.appearance.css[key], want.appearance.opacity / (appearance.opacity || 1))),
  ],
});

/** @param {string} property @param {number} tolerance @param {number} noticed @returns {Trait} */
const number = (property, tolerance, noticed) => ({
  property,
  unit: tolerance,
  noticed,
  residual: ({ appearance }, want) =>
    (pixels(appearance.css[property]) - pixels(want.appearance.css[property])) / tolerance,
  values: ({ appearance }, want) => [appearance.css[property], want.appearance.css[property]],
});

/** @param {string} property @returns {Trait} */
const word = (property) => ({
  ...number(property, 1, 1),
  residual: (now, want) => (now.appearance.css[property] === want.appearance.css[property] ? 0 : DIFFERENT),
});

const DIRECTIONS = { "to right, ": "90deg, ", "to left, ": "270deg, ", "to top, ": "0deg, ", "(180deg, ": "(" };

/** A gradient in a normal form, without its defaults. @param {string} image */
const plainly = (image) =>
  Object.entries(DIRECTIONS)
    .reduce((text, [word, plain]) => text.replaceAll(word, plain), image)
    .replace(/\) 0%,/g, "),")
    .replace(/\) 100%\)/g, "))");

/** Compares gradients by their colours and numbers. @param {string} property @returns {Trait} */
const pattern = (property) => ({
  ...number(property, 1, 4),
  residual({ appearance }, want) {
    if (appearance.css[property] === want.appearance.css[property]) return 0;
    const [a, b] = [appearance, want.appearance].map(({ css }) => {
      const rest = plainly(css[property]).replace(COLOUR_FUNCTION, "C");
      const colours = (css[property].match(COLOUR_FUNCTION) ?? []).map((text) => colourOf(text));
      return { shape: rest.replace(NUMBER, "N"), numbers: (rest.match(NUMBER) ?? []).map(Number), colours };
    });
    if (a.shape !== b.shape) return DIFFERENT * 4;
    const tints = a.colours.map((colour, n) => levelsApart(colour, b.colours[n]) / LEVELS);
    return Math.max(0, ...tints, ...a.numbers.map((number, n) => Math.abs(number - b.numbers[n]) / TOLERANCE));
  },
});

/** Compares shadows by what they paint, however their layers are written. @type {Trait} */
const SHADOW = {
  ...number("box-shadow", LEVELS, 4),
  residual({ appearance }, want) {
    if (appearance.css["box-shadow"] === want.appearance.css["box-shadow"]) return 0;
    const [a, b] = [appearance, want.appearance].map(({ css }) => levelsOf(css["box-shadow"]));
    return Math.max(...a.map((level, n) => Math.abs(level - b[n]))) / LEVELS;
  },
};

/** Compares the fonts as drawn, since one that is named may not be loaded. @param {NodeData} now @param {NodeData} want */
export const hasSameFace = (now, want) => faceOf(now.appearance.css["font-family"]) === want.appearance.css.face;

/** @type {Trait} */
const FACE = {
  ...word("font-family"),
  residual: (now, want) => (hasSameFace(now, want) ? 0 : DIFFERENT),
  values(now, want) {
    const [is, wanted] = [now, want].map(({ appearance }) => appearance.css["font-family"]);
    return [is === wanted ? `${is} (only one side loads this font)` : is, wanted];
  },
};

/** @param {LiveNode} now @param {NodeData} want */
const casesFor = (now, want) =>
  [want.appearance.css["text-transform"], "none", "uppercase", "lowercase", "capitalize"].filter(
    (transform) => capitalsOf(now.text, transform) === want.appearance.css.capitals,
  );

/** @param {LiveNode} node */
function alignmentOf({ paragraph, element }) {
  const { textAlign, direction } = getComputedStyle(paragraph?.block.element ?? element);
  const [start, end] = direction === "rtl" ? ["right", "left"] : ["left", "right"];
  return { start, end, justify: start }[textAlign] ?? textAlign.replace("-webkit-", "");
}

/** Compares a paragraph's alignment, on its first text. @type {Trait} */
const ALIGNMENT = {
  ...word("text-align"),
  residual: (now) => (alignmentOf(now) === now.paragraph?.alignment ? 0 : DIFFERENT),
  values: (now) => [alignmentOf(now), now.paragraph?.alignment ?? ""],
};

/** @param {LiveNode} node @param {NodeData} partner @returns {Trait[]} */
function typeTraits(node, partner) {
  const cases = casesFor(node, partner);
  /** @type {Trait} */
  const casing = {
    ...word("text-transform"),
    residual: ({ appearance }) => (cases.includes(appearance.css["text-transform"]) ? 0 : DIFFERENT),
    values: ({ appearance }) => [appearance.css["text-transform"], cases[0]],
  };
  return [
    number("font-size", 0.2, 4),
    number("font-weight", 25, 4),
    FACE,
    word("font-style"),
    ...(cases.length ? [casing] : []),
    number("letter-spacing", 0.05, 6),
    colour("color"),
    word("text-decoration-line"),
    ...(node.paragraph?.isFirst && node.paragraph.alignment ? [ALIGNMENT] : []),
  ];
}

/** @param {string} name @param {number} side @returns {Trait[]} */
function borderTraits(name, side) {
  const [width, style, tint] = [number(`${name}-width`, 0.6, 1), word(`${name}-style`), colour(`${name}-color`)];
  /** @type {(trait: Trait, matters: (now: NodeData, want: NodeData) => boolean) => Trait} */
  const when = (trait, matters) => ({
    ...trait,
    residual: (now, want) => (matters(now, want) ? trait.residual(now, want) : 0),
  });
  const isWide = (/** @type {NodeData} */ { appearance }) => pixels(appearance.css[width.property]) > 0;
  /** @type {Trait["values"]} */
  const whole = (now, want) =>
    [now, want].map((side, n) =>
      isWide(side) ? [width, style, tint].map((trait) => trait.values(now, want)[n]).join(" ") : "none",
    );
  const either = (/** @type {NodeData[]} */ ...both) => both.some(({ appearance }) => hasBorder(appearance, side));
  const isAkin = (/** @type {NodeData} */ now, /** @type {NodeData} */ want) =>
    isWide(now) &&
    isWide(want) &&
    [width, style].some(({ property }) => now.appearance.css[property] === want.appearance.css[property]);
  /** @type {Trait} */
  const other = { property: name, unit: 1, noticed: 1, values: whole, residual: () => DIFFERENT };
  return [
    when(other, (now, want) => either(now, want) && !isAkin(now, want)),
    ...[width, style, tint].map((trait) => when(trait, (now, want) => either(now, want) && isAkin(now, want))),
  ];
}

/** The traits of a border that the design draws as a line. @param {string} name @returns {Trait[]} */
function stripTraits(name) {
  const tint = colour(`${name}-color`, "background-color");
  const isLost = (/** @type {LiveNode} */ { appearance }) => !pixels(appearance.css.thickness);
  return [
    { ...tint, residual: (now, want) => (isLost(now) ? 0 : tint.residual(now, want)) },
    {
      property: name,
      unit: 1,
      noticed: 1,
      residual: (now) => (isLost(now) ? DIFFERENT : 0),
      values: (now, want) => ["none", `${px(Math.min(...want.size))} solid ${tint.values(now, want)[1]}`],
    },
  ];
}

/** @param {string} property @returns {Trait} */
const radius = (property) => ({
  ...number(property, TOLERANCE, 4),
  residual(now, want) {
    const [a, b] = [now, want].map(({ appearance, size }) => {
      const length =
        pixels(appearance.css[property]) * (appearance.css[property].endsWith("%") ? Math.min(...size) / 100 : 1);
      return length >= Math.min(...size) / 2 - 0.01 ? Number.POSITIVE_INFINITY : length;
    });
    const round = Math.min(...want.size) / 2;
    // A share of an oblong box makes an ellipse, which is longer one way.
    const [own, wanted] = [now, want].map(({ appearance }) => appearance.css[property]);
    const isOval = own.endsWith("%") && !wanted.endsWith("%");
    const stretch = isOval ? (pixels(own) * Math.abs(now.size[0] - now.size[1])) / 100 : 0;
    const error = Math.min(a, round) - Math.min(b, round);
    return (Math.abs(error + stretch) > Math.abs(error) ? error + stretch : error) / TOLERANCE;
  },
});

/** @param {string} property @param {number} axis @returns {Trait} */
const extent = (property, axis) => ({
  property,
  unit: TOLERANCE,
  noticed: 4,
  residual: (now, want) => (now.size[axis] - want.size[axis]) / TOLERANCE,
  values: (now, want) => [px(now.size[axis]), px(want.size[axis])],
});

const BACKGROUND = colour("background-color");
const BORDERS = SIDES.flatMap((name, side) => borderTraits(`border-${name}`, side));

/** The property that colours a line: an `hr` is a border, and a design tool's line is a filled box. @param {NodeData} node */
function paintOfLine(node) {
  const side = SIDES.find((_, n) => hasBorder(node.appearance, n));
  return isLine(node) && (side ? `border-${side}-color` : "background-color");
}

/** @param {string} own @param {string} wanted @returns {Trait} */
function lineColour(own, wanted) {
  const tint = colour(own);
  const alike = (/** @type {NodeData} */ want) => ({
    ...want,
    appearance: { ...want.appearance, css: { [own]: want.appearance.css[wanted] } },
  });
  return {
    ...tint,
    residual: (now, want) => tint.residual(now, alike(want)),
    values: (now, want) => tint.values(now, alike(want)),
  };
}

/** What can be compared between the two. @param {LiveNode} node @param {NodeData} partner @returns {Trait[]} */
export function traitsOf(node, partner) {
  return everyTrait(node, partner).filter(({ property }) => !(node.isVariant && property.endsWith("color")));
}

/** @param {LiveNode} node @param {NodeData} partner @returns {Trait[]} */
function everyTrait(node, partner) {
  if (node.kind === "text") return typeTraits(node, partner);
  if (node.kind === "page") return [BACKGROUND, pattern("background-image")];
  if (node.side !== undefined) return stripTraits(`border-${SIDES[node.side]}`);
  if (!partner.appearance.css["box-shadow"]) return [BACKGROUND]; // a border of the design
  const paints = [node, partner].map(paintOfLine);
  if (paints[0] && paints[1] && paints[0] !== paints[1] && !partner.doubt) return [lineColour(paints[0], paints[1])];
  const isPicture = [node, partner].some(({ kind }) => kind === "image");
  // The body's background is the page's.
  const isPage = node.element === document.body && node.parent?.element === document.body;
  return [
    ...(isPage || partner.layer?.isImage || (isPicture && node.kind !== partner.kind)
      ? []
      : [BACKGROUND, pattern("background-image")]),
    ...(node.appearance.css.color && partner.appearance.css.color ? [colour("color")] : []),
    SHADOW,
    ...BORDERS,
    ...(partner.shows?.includes(true) ? CORNERS.map(radius) : []),
    ...(Number.isNaN(node.edges[TOP] + partner.edges[TOP]) ? ["width", "height"].map(extent) : []),
  ];
}

/** The traits that keep an unpainted box unpainted. */
export const HELD_TRAITS = [
  BACKGROUND,
  pattern("background-image"),
  SHADOW,
  ...BORDERS.filter(({ property }) => /^border-\w+$/.test(property)),
];
