// Reads a source map, to turn a place in a served script into a place in its source.

/** @typedef {{file: string, line: number, column: number}} Position Lines and columns count from 0. */
/** @typedef {{sources: string[], mappings: string, sections?: {offset: {line: number}, map: SourceMap}[]}} SourceMap */

const DIGITS = "ABCDEFGHIJKLMNOPQRSTUVWXYZabcdefghijklmnopqrstuvwxyz0123456789+/";

/** The numbers of one segment, which are in base 64 with a variable length. @param {string} segment */
function numbersOf(segment) {
  const numbers = [];
  let [value, shift] = [0, 0];
  for (const letter of segment) {
    const digit = DIGITS.indexOf(letter);
    value += (digit & 31) << shift;
    shift += 5;
    if (digit & 32) continue;
    numbers.push(value & 1 ? -(value >> 1) : value >> 1);
    [value, shift] = [0, 0];
  }
  return numbers;
}

/** @type {WeakMap<SourceMap, number[][][]>} For each line: the column, source, source line and source column. */
const decoded = new WeakMap();

/** @param {SourceMap} map */
function linesOf(map) {
  const now = [0, 0, 0, 0];
  const lines =
    decoded.get(map) ??
    map.mappings.split(";").map((line) => {
      now[0] = 0;
      return line.split(",").flatMap((segment) => {
        const steps = numbersOf(segment).slice(0, 4);
        for (const [n, step] of steps.entries()) now[n] += step;
        return steps.length === 4 ? [[...now]] : [];
      });
    });
  decoded.set(map, lines);
  return lines;
}

/** @param {SourceMap} map @param {number} line @param {number} column @returns {Position | undefined} */
export function originalOf(map, line, column) {
  const section = map.sections?.findLast(({ offset }) => offset.line <= line);
  if (section) return originalOf(section.map, line - section.offset.line, column);
  const segments = map.mappings ? (linesOf(map)[line] ?? []) : [];
  const found = segments.findLast(([at]) => at <= column) ?? segments[0];
  return found && { file: map.sources[found[1]], line: found[2], column: found[3] };
}

/** @param {string} url Of a script. @returns {Promise<SourceMap | undefined>} */
export async function mapOf(url) {
  try {
    const text = await (await fetch(url)).text();
    const link = text.slice(text.lastIndexOf("//# sourceMappingURL=")).match(/^[^=]*=(\S+)/)?.[1] ?? "";
    // A content security policy may forbid fetching a data: address.
    if (link.startsWith("data:")) return JSON.parse(atob(link.slice(link.indexOf(",") + 1)));
    return await (await fetch(new URL(link, url))).json();
  } catch {
    return undefined;
  }
}
