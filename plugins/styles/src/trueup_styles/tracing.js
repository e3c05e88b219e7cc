// Says which block of source each of the page's rules is.

import { align } from "./align.js";
import { allSheets, MARK, readable, rulesOf } from "./rules.js";
import { Sheets } from "./sheets.js";

/**
 * @import { Rule } from "./sheets.js"
 *
 * @typedef {{url: string, path: string, text: string}} Origin
 * @typedef {{text: string, ids: (string | null)[], isModule: boolean}} Source
 * @typedef {{own: Source[], imported: Source[], isSure: boolean}} Sources
 */

/** @param {string} chunks Matches the URLs whose text names their sources. @returns {Promise<Origin[]>} */
export const origins = (chunks) =>
  Promise.all(
    allSheets().map(async ({ href, ownerNode }) => {
      const path = (ownerNode instanceof Element && ownerNode.getAttribute("data-vite-dev-id")) || "";
      const isChunk = href?.startsWith(`${location.origin}/`) && href.match(chunks);
      const fetched =
        href && isChunk
          ? await fetch(href).then(
              (answer) => answer.text(),
              () => "",
            )
          : "";
      return { url: href ?? "", path, text: path || href ? fetched : (ownerNode?.textContent ?? "") };
    }),
  );

/** @param {Source} source */
function parse({ text, ids, isModule }) {
  const sheet = new CSSStyleSheet();
  sheet.replaceSync(text);
  return rulesOf(sheet).map((rule) => {
    const [number, isTheme] = [MARK, "--trueup-theme"].map((name) => rule.style.removeProperty(name));
    rule.style.removeProperty("--trueup-from");
    return Object.assign(rule, { block: (number && ids[Number(number)]) || undefined, isModule, isTheme: !!isTheme });
  });
}

/** @param {Rule[]} rules */
const tracedIn = (rules) => rules.filter(({ block }) => block).length;

/** @param {string} json The `Sources[]` for each of `origins()`. */
export function traced(json) {
  /** @type {Sources[][]} */
  const sources = JSON.parse(json);
  const rules = allSheets().flatMap((sheet, number) => {
    const live = rulesOf(sheet);
    const imports = readable(sheet).some((rule) => rule instanceof CSSImportRule && !/^(\w+:|\/\/)/.test(rule.href));
    const tries = (sources[number] ?? []).map(({ own, imported, isSure }) =>
      align(live, [...(imports ? [] : imported), ...own].flatMap(parse), isSure),
    );
    return tries.sort((a, b) => tracedIn(b) - tracedIn(a))[0] ?? live;
  });
  return new Sheets(rules);
}

/** @param {Rule[]} rules */
function digestOf(rules) {
  const text = rules.map(({ path }) => path.at(-1)).join();
  let hash = 0;
  for (let n = 0; n < text.length; n++) hash = (hash * 31 + text.charCodeAt(n)) | 0;
  return hash;
}

/** The tracing as JSON, for reuse on a page with the same sheets. @param {Sheets} sheets */
export function summary({ rules }) {
  const live = [...Map.groupBy(rules, ({ node }) => node).values()];
  const found = live.map((shares) =>
    shares.map(({ block, owned, selector }) => ({ block, ...(owned && { owned, selector }) })),
  );
  return JSON.stringify([digestOf(live.map(([first]) => first)), found]);
}

/** `Sheets` from a summary, or null if this page has other rules. @param {string} json A `summary`. */
export function recalled(json) {
  /** @type {[number, Partial<Rule>[][]]} */
  const [digest, found] = JSON.parse(json);
  const live = allSheets().flatMap(rulesOf);
  if (digestOf(live) !== digest) return null;
  return new Sheets(live.flatMap((rule, n) => found[n].map((share) => ({ ...rule, ...share }))));
}
