// Says how a paragraph's lines break, in lines and words.

/** @import { Paragraph } from "../model/nodes.js" */

/** @param {number} count */
const linesOf = (count) => `${count} ${count === 1 ? "line" : "lines"}`;

/** Each word with its rectangle. @param {Range[]} ranges */
function wordsIn(ranges) {
  const one = new Range();
  return ranges.flatMap((range) =>
    [...range.toString().matchAll(/\S+/g)].map(({ 0: word, index }) => {
      one.setStart(range.startContainer, range.startOffset + index);
      one.setEnd(range.startContainer, range.startOffset + index + word.length);
      return { word, rect: one.getBoundingClientRect() };
    }),
  );
}

/** Line breaks in the app and the design, if they differ. @param {Paragraph} paragraph @returns {string[] | undefined} */
export function breaksOf({ ranges, designedWidths }) {
  const words = wordsIn(ranges);
  const ends = words.flatMap(({ rect }, n) => ((words[n + 1]?.rect.top ?? 1e9) > rect.top + rect.height / 2 ? n : []));
  const space = (words[0]?.rect.height ?? 0) / 4;
  const counts = [ends.length, designedWidths.length].map(linesOf);
  let start = 0;
  for (const [line, width] of designedWidths.slice(0, ends.length).entries()) {
    let [end, length] = [start, words[start].rect.width];
    while (words[end + 1] && length + (space + words[end + 1].rect.width) / 2 < width)
      length += space + words[++end].rect.width;
    if (end !== ends[line])
      return [ends[line], end].map(
        (at, side) => `${counts[side]}, with line ${line + 1} ending in "${words[at].word}"`,
      );
    start = end + 1;
  }
  return ends.length === designedWidths.length ? undefined : counts;
}
