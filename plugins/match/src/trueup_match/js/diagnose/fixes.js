// The changes of one element's style that might close a gap.

import { PITCH, pixels, RIGHT, SIDES } from "../model/nodes.js";
import { lengthsOf, pathOf } from "../residuals/gaps.js";
import { px } from "../residuals/traits.js";

/**
 * @import { LiveNode } from "../model/nodes.js"
 * @import { Gap } from "../residuals/gaps.js"
 *
 * @typedef {object} Fix
 * @property {LiveNode} box
 * @property {string} property
 * @property {string[]} longhands
 * @property {string} is
 * @property {string} want
 */

const MAX_TIMES = 8;
/** Pixels. A length that is nearer to a whole number is that number, and the rest is the browser's rounding. */
const NEARLY_WHOLE = 0.12;
/** Ems. A line height outside these would stand in for a margin. */
const LEADINGS = [0.9, 2.2];
/** @type {Record<string, string[]>} */
const ARRANGEMENTS = {
  "flex-direction": ["row", "column"],
  "justify-content": ["flex-start", "center", "flex-end", "space-between"],
  "align-items": ["flex-start", "center", "flex-end", "stretch"],
};

/** @param {number} length */
const tidy = (length) => px(Math.abs(length - Math.round(length)) < NEARLY_WHOLE ? Math.round(length) : length);

/** @param {{element: Element}} box @param {string} name */
const computed = ({ element }, name) =>
  // Firefox has only the used value, in which `auto` is a length.
  String(element.computedStyleMap?.().get(name) ?? getComputedStyle(element).getPropertyValue(name));

/**
 * The sets of elements that the fix's rule may style: its element's twins, itself, and those that share a class.
 * @param {Fix} fix
 */
export function peersOf({ box, longhands: [name] }) {
  const kind = (/** @type {Element | null} */ element) => `${element?.localName}.${element?.getAttribute("class")}`;
  const { element: own } = box;
  const value = computed(box, name);
  const agrees = (/** @type {Element} */ element) => computed({ element }, name) === value;
  const isTwin = (/** @type {Element} */ element) =>
    kind(element) === kind(own) &&
    element.id === own.id &&
    (own.classList.length || kind(element.parentElement) === kind(own.parentElement));
  const twins = [...document.getElementsByTagName(own.localName)].filter(
    (element) => isTwin(element) && agrees(element),
  );
  const groups = [...own.classList].map((name) => [...document.getElementsByClassName(name)]);
  const wider = groups.filter((group) => value !== "0px" && group.length > twins.length && group.every(agrees));
  return [...(twins.length > 1 ? [twins] : []), [own], ...wider.slice(0, 2)];
}

/** The fix scaled by `times`, if that is within reason. @param {Fix} fix @param {number} times */
export function scaled(fix, times) {
  const want = pixels(fix.is) + times * (pixels(fix.want) - pixels(fix.is));
  const isSound = fix.want.endsWith("px") && fix.is !== "0px" && Math.abs(times) < MAX_TIMES && want >= 0;
  return isSound && { ...fix, want: tidy(want) };
}

/** @param {LiveNode} box @param {string[]} longhands @param {number} change @returns {Fix[]} */
function shifted(box, longhands, change, property = longhands[0]) {
  const [is, ...rest] = longhands.map((name) => getComputedStyle(box.element).getPropertyValue(name));
  const isLength = computed(box, longhands[0]) !== "auto" && is.endsWith("px") && rest.every((value) => value === is);
  const isSound = pixels(is) + change > -0.1 || pixels(is) < 0;
  return isLength && isSound ? [{ box, property, longhands, is: px(pixels(is)), want: tidy(pixels(is) + change) }] : [];
}

/** @param {LiveNode} box @param {string} property @param {string[]} words @returns {Fix[]} */
function swapped(box, property, words) {
  const is = computed(box, property);
  return words.filter((want) => want !== is).map((want) => ({ box, property, longhands: [property], is, want }));
}

/** The box, and the block that sets the least height of its lines. @param {LiveNode} box @returns {LiveNode[]} */
const linesOf = (box) =>
  computed(box, "display") === "inline" && box.parent ? [box, ...linesOf(box.parent).slice(-1)] : [box];

/** A fix that evens out the side paddings. It is a guess, for when a text wraps differently. @param {LiveNode} box @returns {Fix[]} */
function evened(box) {
  const { paddingLeft, paddingRight } = getComputedStyle(box.element);
  const change = pixels(paddingLeft) - pixels(paddingRight);
  return change && pixels(paddingRight) ? shifted(box, ["padding-right"], change) : [];
}

/** How far a box is from its `max-width`. @param {LiveNode} box */
function unusedWidth({ element }) {
  const { maxWidth, width } = getComputedStyle(element);
  return Math.max(pixels(maxWidth) - pixels(width), 0) || 0;
}

/** The boxes that stand between the two ends of a gap, and are not in the design. @param {LiveNode[]} children @param {LiveNode[]} ends */
function between(children, ends) {
  const [one, other] = ends.map((end) => children.indexOf(end)).sort((a, b) => a - b);
  return one < 0 ? [] : children.slice(one + 1, other).filter(({ kind }) => kind !== "text");
}

/** Margins that meet collapse to the largest, so a smaller one must grow past that. @param {Fix[]} fixes @param {number} excess */
function uncollapsed(fixes, excess) {
  const margins = fixes.filter(({ property, is }) => /^margin-(top|bottom)$/.test(property) && is !== "0px");
  const largest = Math.max(...margins.map(({ is }) => pixels(is)));
  return margins
    .filter(({ is }) => excess < 0 && pixels(is) < largest)
    .map((fix) => ({ ...fix, want: tidy(largest - excess) }));
}

/** The names along a gap's axis, and the ways to take `excess` out of a box along it. @param {Gap} gap @param {number} excess */
function meansOf({ axis }, excess) {
  const [lead, trail] = SIDES.filter((_, side) => side % 2 === (axis === "x" ? 0 : 1));
  const [both, size] = axis === "x" ? ["inline", "width"] : ["block", "height"];
  /** @type {(box: LiveNode, kind: string, side: string) => Fix[]} */
  const spacing = (box, kind, side) => [
    ...shifted(box, [`${kind}-${side}`], -excess),
    ...shifted(box, [`${kind}-${lead}`, `${kind}-${trail}`], -excess, `${kind}-${both}`),
    ...shifted(
      box,
      SIDES.map((side) => `${kind}-${side}`),
      -excess,
      kind,
    ),
  ];
  /** @type {(box: LiveNode, change: number) => Fix[]} */
  const sizes = (box, change) =>
    [size, `min-${size}`, `max-${size}`]
      .flatMap((name) => shifted(box, [name], change + (name === "max-width" ? -unusedWidth(box) : 0)))
      .filter(({ is }) => is !== "0px");
  return { lead, trail, both, spacing, sizes };
}

/** Fixes for the size of one box or picture. @param {Gap} gap @param {number} excess */
function ofSize(gap, excess) {
  const { common, above } = pathOf(gap);
  const { lead, trail, both, sizes } = meansOf(gap, excess);
  // An icon is as large as the letters around it.
  const growth = -excess / lengthsOf(gap)[0];
  const lettered = common.kind === "image" ? above.slice(0, 1) : [];
  return [
    ...sizes(common, -excess),
    ...shifted(common, [`padding-${lead}`, `padding-${trail}`], -excess / 2, `padding-${both}`),
    ...shifted(common, [`padding-${trail}`], -excess),
    ...above.slice(0, 3).flatMap((box) => sizes(box, -excess)),
    ...lettered.flatMap((box) => shifted(box, ["font-size"], growth * pixels(computed(box, "font-size")))),
  ];
}

/** Fixes for the width in which one text wraps. @param {Gap} gap @param {number} excess */
function ofWrapping(gap, excess) {
  const { common, above } = pathOf(gap);
  const { sizes } = meansOf(gap, excess);
  return (gap.axis === "x" ? [common, ...above] : []).flatMap((box) => [
    ...evened(box),
    ...(gap.to.side === RIGHT ? sizes(box, -excess).filter(({ property }) => property === "max-width") : []),
  ]);
}

/** Fixes to the margins, paddings and gaps between two nodes. @param {Gap} gap @param {number} excess */
function ofSpace(gap, excess) {
  const { to, from, axis } = gap;
  const { near, far, common } = pathOf(gap);
  const { lead, trail, spacing } = meansOf(gap, excess);
  /** @type {(boxes: LiveNode[], end: LiveNode, side: string) => Fix[]} */
  const along = (boxes, end, side) =>
    boxes.flatMap((box) => [...spacing(box, "margin", side), ...(box === end ? [] : spacing(box, "padding", side))]);
  const isInset = common === to.node || common === from.node;
  // All that shows of a rule is its upper edge.
  const isAfter = from.side >= RIGHT || (from.node.kind === "box" && !from.node.children.length);
  const unseen = between(common.children, [far.at(-1) ?? from.node, near.at(-1) ?? to.node]).slice(0, 3);
  const fixes = [
    ...(isInset ? spacing(common, "padding", common === to.node ? trail : lead) : []),
    ...along(near, to.node, lead),
    ...(isAfter ? along(far, from.node, trail) : []),
    ...(isInset ? [] : shifted(common, [axis === "x" ? "column-gap" : "row-gap"], -excess)),
    ...unseen.flatMap((box) => [lead, trail].flatMap((side) => shifted(box, [`margin-${side}`], -excess))),
  ];
  return [...fixes, ...uncollapsed(fixes, excess)];
}

/** Fixes to the sizes and line heights that move a gap's ends. @param {Gap} gap @param {number} excess */
function aroundSpace(gap, excess) {
  const { near, far, common, above } = pathOf(gap);
  const { sizes } = meansOf(gap, excess);
  if (gap.axis !== "x") {
    const texts = [gap.to.node, gap.from.node]
      .filter(({ kind }) => kind === "text")
      .flatMap(({ parent }) => linesOf(/** @type {LiveNode} */ (parent)));
    const isUsual = (/** @type {Fix} */ { box, want }) => {
      const ems = pixels(want) / pixels(computed(box, "font-size"));
      return LEADINGS[0] <= ems && ems <= LEADINGS[1];
    };
    return [
      ...texts.flatMap((box) => shifted(box, ["line-height"], -2 * excess)).filter(isUsual),
      ...[...far, common].flatMap((box) => sizes(box, -excess)),
    ];
  }
  // What is pushed apart comes closer with the padding on either side.
  const pushed = [common, ...above.slice(0, 2)].flatMap((box) =>
    ["padding-right", "padding-left"].flatMap((name) => shifted(box, [name], excess)),
  );
  const bounds = [...far, common, ...above].flatMap((box) => sizes(box, -Math.abs(excess)));
  const bounding = bounds.filter(({ property }) => property === "max-width").slice(0, 2);
  return [...near.flatMap((box) => sizes(box, 2 * excess)), ...pushed, ...bounding];
}

/** @param {Gap} gap @param {number} excess */
function lengthFixes(gap, excess) {
  if (gap.to.node !== gap.from.node) return [...ofSpace(gap, excess), ...aroundSpace(gap, excess)];
  return gap.to.node.kind === "text" ? ofWrapping(gap, excess) : ofSize(gap, excess);
}

/** @param {Gap} gap */
function keywordFixes(gap) {
  const { near, common } = pathOf(gap);
  const path = [...near, common];
  const block = path.find((box) => !computed(box, "display").startsWith("inline"));
  const arranged = path
    .filter((box) => /flex|grid/.test(computed(box, "display")))
    .flatMap((box) => Object.entries(ARRANGEMENTS).flatMap(([property, choices]) => swapped(box, property, choices)));
  return [...(gap.axis === "x" && block ? swapped(block, "text-align", ["left", "center", "right"]) : []), ...arranged];
}

/** Lengths that are set come first, then keywords, then lengths that must grow far. @param {Gap} gap @param {number} excess Pixels. */
export function fixesFor(gap, excess) {
  if (gap.to.side === PITCH)
    return linesOf(pathOf(gap).common).flatMap((box) => shifted(box, ["line-height"], -excess));
  const lengths = lengthFixes(gap, excess);
  const { lead, trail } = meansOf(gap, excess);
  const isSet = (/** @type {Fix} */ { is }) => is !== "0px";
  const isDrastic = (/** @type {Fix} */ { is, want }) => pixels(want) > 4 * Math.abs(pixels(is));
  const evens = (/** @type {Fix} */ { box, property, want }) =>
    Number(
      [lead, trail].some((side) => computed(box, property.replace(/^(margin|padding)-\w+$/, `$1-${side}`)) === want),
    );
  const isLone = (/** @type {Fix} */ fix) => !isSet(fix) && fix.longhands.length === 1;
  return [
    ...lengths.filter((fix) => isSet(fix) && !isDrastic(fix)).sort((a, b) => evens(b) - evens(a)),
    ...keywordFixes(gap),
    ...lengths.filter((fix) => isSet(fix) && isDrastic(fix)),
    ...lengths.filter(isLone).slice(0, 4),
  ];
}
