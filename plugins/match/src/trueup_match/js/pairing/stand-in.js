// Gives the page the design's sample content for as long as it is measured: its words, and its number of rows.

/**
 * @import { LiveNode } from "../model/nodes.js"
 */

/** @param {Element} element */
const kindOf = (element) => `${element.localName} ${element.classList[0] ?? ""} ${element.childElementCount}`;

/** An element's siblings with the same structure, itself included. @param {Element} element */
export const likesOf = (element) =>
  [...(element.parentElement?.children ?? [])].filter((child) => kindOf(child) === kindOf(element));

/** The elements around a text that are one of several alike, innermost first. A cell is no row. @param {LiveNode} run */
export function rowsOf(run) {
  const rows = [];
  for (let at = /** @type {Element | null} */ (run.element); at && at !== document.body; at = at.parentElement) {
    const isLike = (/** @type {Element | null} */ other) => !!other && !!at && kindOf(other) === kindOf(at);
    const isRow = at.childElementCount ? !at.matches("td, th") : at.matches("li, a, option");
    if (isRow && (isLike(at.previousElementSibling) || isLike(at.nextElementSibling))) rows.push(at);
  }
  return rows;
}

export class StandIn {
  /** @type {(() => void)[]} */
  undos = [];
  /** @type {Map<Node, string>} The app's own words, for each text node or field that has others now. */
  words = new Map();
  /** @type {Set<Element>} */
  copies = new Set();

  /** @param {LiveNode} run */
  holderOf({ ranges, element }) {
    return ranges[0]?.startContainer ?? element;
  }

  /** Replaces a text's words, and returns whether it could. @param {LiveNode} run @param {string} words */
  reword(run, words) {
    const { ranges, element, pseudo, text } = run;
    const holders = [...new Set(ranges.map(({ startContainer }) => /** @type {Text} */ (startContainer)))];
    const isField = element instanceof HTMLInputElement || element instanceof HTMLTextAreaElement;
    if (!holders.length && !isField) return false;
    if (!this.words.has(this.holderOf(run))) this.words.set(this.holderOf(run), text.trim().replace(/\s+/g, " "));
    if (isField) this.set(element, pseudo ? "placeholder" : "value", words);
    const [lead, trail] = [/^\s/, /\s$/].map((blank) => (blank.test(text) ? " " : ""));
    for (const [n, holder] of holders.entries()) this.set(holder, "data", n ? "" : lead + words + trail);
    return true;
  }

  /** @param {any} target @param {string} name @param {string} value */
  set(target, name, value) {
    const was = target[name];
    this.undos.push(() => {
      target[name] = was;
    });
    target[name] = value;
  }

  /** Detaches a row, so that rules for the last row apply to the one before. @param {Element} row */
  remove(row) {
    const mark = new Comment();
    row.replaceWith(mark);
    this.undos.push(() => mark.replaceWith(row));
  }

  /** @param {Element} row */
  repeat(row) {
    const copy = /** @type {Element} */ (row.cloneNode(true));
    row.after(copy);
    this.copies.add(copy);
    this.undos.push(() => copy.remove());
    return copy;
  }

  /** @param {number} [count] How many changes to keep. */
  restore(count = 0) {
    for (const undo of this.undos.splice(count).reverse()) undo();
  }
}
