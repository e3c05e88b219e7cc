// A patch as lines, side by side or unified.

import { h } from "../dom.js";
import { differ } from "./libraries.js";
import { highlighted, MAX_LINES, restOf } from "./rich.js";

/**
 * @import { Card } from "../board/card.js"
 * @typedef {{path: string, hunks: {oldStart: number, newStart: number, lines: string[]}[]}} File
 */

/** @type {Record<string, string>} */
const SIDES = { "+": "added", "-": "removed", " ": "same" };

/** @param {{patch?: string, before?: string, after?: string, path?: string, context?: number}} data @returns {Promise<File[]>} */
export async function filesOf({ patch, before, after, path = "", context = 3 }) {
  const { parsePatch, structuredPatch } = await differ();
  if (patch === undefined) {
    const made = structuredPatch("", "", before, after, "", "", { context, stripTrailingCr: true, timeout: 3000 });
    if (!made) throw new Error("These texts differ too much to compare here. Give a patch.");
    return made.hunks.length ? [{ path, hunks: made.hunks }] : [];
  }
  return parsePatch(patch.replaceAll("\r\n", "\n"))
    .map((/** @type {any} */ { oldFileName, newFileName, hunks }) => ({
      path: ((newFileName === "/dev/null" ? oldFileName : newFileName) ?? path).replace(/^[ab]\//, ""),
      hunks,
    }))
    .filter((/** @type {File} */ file) => file.path || file.hunks.length);
}

/** @param {File["hunks"][0]} hunk @param {string} path @param {string} language @param {Card} card */
async function cellsOf({ oldStart, newStart, lines }, path, language, card) {
  const shown = lines.filter((line) => !line.startsWith("\\"));
  const coloured = await highlighted(shown.map((line) => line.slice(1)).join("\n"), language);
  let [old, now] = [oldStart, newStart];
  return shown.slice(0, MAX_LINES).map((text, n) => {
    const sign = text[0] ?? " ";
    const numbers = [sign === "+" ? 0 : old++, sign === "-" ? 0 : now++];
    const value = { path, line: numbers[1] || numbers[0], change: SIDES[sign], text: text.slice(1) };
    const cell = (/** @type {number} */ number) => {
      const nodes = (coloured[n] ?? []).map((piece) => (piece instanceof Node ? piece.cloneNode(true) : piece));
      return card.point(h(`div.${SIDES[sign]}`, { "data-number": number, "data-sign": sign }, nodes), value);
    };
    return { sign, numbers, cell };
  });
}

/** Removed lines face the added ones that follow them. @param {Awaited<ReturnType<typeof cellsOf>>} cells */
function sideBySide(cells) {
  /** @type {Element[][]} */
  const [left, right] = [[], []];
  const level = () => {
    while (left.length !== right.length) (left.length < right.length ? left : right).push(h("div"));
  };
  for (const { sign, numbers, cell } of cells) {
    if (sign === " ") level();
    if (numbers[0] || sign === "-") left.push(cell(numbers[0]));
    if (numbers[1] || sign === "+") right.push(cell(numbers[1]));
  }
  level();
  return left.flatMap((cell, n) => [cell, right[n]]);
}

/** @param {File[]} files @param {Card} card @param {{isSplit?: boolean, language?: string}} how */
export async function changesOf(files, card, { isSplit = false, language = "" } = {}) {
  /** @type {Element[]} */
  const rows = [];
  for (const { path, hunks } of files) {
    if (path) rows.push(h("div.head", {}, h("b", {}, path), !hunks.length && "  no lines to show"));
    for (const [n, hunk] of rows.length < 2 * MAX_LINES ? hunks.entries() : []) {
      const cells = await cellsOf(hunk, path, language || path, card);
      if (n) rows.push(h("div.head", {}, "⋯"));
      rows.push(...(isSplit ? sideBySide(cells) : cells.map(({ numbers, cell }) => cell(numbers[1] || numbers[0]))));
    }
  }
  const all = files.flatMap(({ hunks }) => hunks.flatMap(({ lines }) => lines));
  return h(`div.lines.wraps.changes${isSplit ? ".split" : ""}`, {}, rows, restOf(all));
}
