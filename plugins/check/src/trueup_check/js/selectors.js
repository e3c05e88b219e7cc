// Reads selectors: which states they ask for, and which elements could be in those states.

/**
 * @typedef {{text: string, inner?: Part[]}} Part A simple selector, a combinator or a comma. `:is(` has its arguments.
 * @typedef {(text: string) => boolean} IsState
 * @typedef {{state: string, bearers: string, below: string}} Condition
 *   `bearers` selects the elements that could take the state, or is empty if the selector does not say.
 *   `below` then selects what the rule styles.
 */

const TOKEN =
  /\[(?:"(?:\\.|[^"\\])*"|\\.|[^\]"\\])*\]|(?:::?|[.#])?(?:\\[\da-f]{1,6} ?|\\.|[\w\u0080-\uffff-])+\(?|\s*[,>+~]\s*|\s+|./gis;
const JOINT = /^[\s,>+~]+$/;
const LOGICAL = /^:(is|where|not|has)\($/;
const PSEUDO_ELEMENT = /^::|^:(before|after|first-line|first-letter)$/;
const ANY = ":is(*)";

/** @param {string} selector */
function parse(selector) {
  /** @type {Part[][]} */
  const open = [[]];
  for (const [text] of selector.matchAll(TOKEN)) {
    if (text === ")" && open.length > 1) open.pop();
    else if (/(?<!\\)\($/.test(text)) {
      const part = { text, inner: [] };
      open.at(-1)?.push(part);
      open.push(part.inner);
    } else open.at(-1)?.push({ text });
  }
  return open[0];
}

/** @param {Part[]} parts @returns {string} */
const written = (parts) => parts.map(({ text, inner }) => (inner ? `${text}${written(inner)})` : text)).join("");

/** @param {Part[]} parts @param {IsState} isState @returns {string} */
function relax(parts, isState) {
  const relaxed = parts.map((part) => {
    if (part.text === ":not(" || PSEUDO_ELEMENT.test(part.text) || isState(part.text)) return ANY;
    return part.inner && LOGICAL.test(part.text) ? `${part.text}${relax(part.inner, isState)})` : written([part]);
  });
  return relaxed.join("");
}

/** A selector with its states removed. @param {string} selector @param {IsState} isState */
export const relaxed = (selector, isState) => relax(parse(selector), isState);

/** The elements that it styles now, or whose pseudo-elements it styles. @param {string} selector */
export const hosts = (selector) =>
  written(parse(selector).map((part) => (PSEUDO_ELEMENT.test(part.text) ? { text: ANY } : part)));

/** @param {string} selector */
const isVacuous = (selector) => !selector.replace(/:(is|where)\(|[*),\s]/g, "");

/** @param {Part[]} parts @param {IsState} isState @param {string} outer What the last compound is part of. @returns {Generator<Condition>} */
function* conditionsIn(parts, isState, outer) {
  const next = (/** @type {number} */ from, /** @type {RegExp} */ stop) => {
    const found = parts.findIndex(({ text }, n) => n > from && stop.test(text));
    return found < 0 ? parts.length : found;
  };
  for (const [n, part] of parts.entries()) {
    if (!(part.inner ? LOGICAL.test(part.text) : isState(part.text))) continue;
    const start = parts.findLastIndex(({ text }, at) => at < n && text.trim() === ",") + 1;
    const [end, last] = [next(n, JOINT), next(n, /^\s*,\s*$/)];
    const own = relax(parts.slice(start, end), isState).replace(/^\s*[>+~]/, "");
    const whole = end === last && outer ? `${outer}:is(${own})` : own;
    if (part.inner) yield* conditionsIn(part.inner, isState, part.text === ":has(" ? "" : `:is(${whole})`);
    else {
      const below = end < last ? relax(parts.slice(start, last), isState) : "";
      yield { state: part.text, bearers: isVacuous(whole) ? "" : whole, below };
    }
  }
}

/** @param {string} selector @param {IsState} isState */
export const conditionsOf = (selector, isState) => [...conditionsIn(parse(selector), isState, "")];
