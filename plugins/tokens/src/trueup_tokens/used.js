// Which blocks of source style something that shows.

/**
 * The box of the first visible element that each block styles, by block.
 * @param {{rules: {block?: string}[], matches(rule: object): Element[]}} sheets
 * @param {boolean} fromPageTop
 */
export function used(sheets, fromPageTop) {
  const [x, y] = fromPageTop ? [scrollX, scrollY] : [0, 0];
  const boxes = sheets.rules.flatMap((rule) => {
    const element = rule.block && sheets.matches(rule).find((element) => element.checkVisibility());
    if (!element) return [];
    const { left, top, width, height } = element.getBoundingClientRect();
    return [[rule.block, element.matches("html, body") ? null : [left + x, top + y, width, height].map(Math.round)]];
  });
  return JSON.stringify(Object.fromEntries(boxes));
}
