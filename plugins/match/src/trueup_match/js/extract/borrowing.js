// A design tool's file names its fonts, and does not hold them. So the design is set in the app's own.

/** @typedef {{families: string[], letters: string}} Need */

/** `Inter` is also `Inter Variable`, and the `__Inter_d65c78` of Next.js. `Geist` is also `GeistSans`. @param {string} family */
export const keyOf = (family) =>
  family
    .toLowerCase()
    .replace(/["']/g, "")
    .replace(/_[\da-f]{6}$|[ _-]?(variable|var|vf|web)$/, "")
    .replace(/[^\p{L}\d]/gu, "")
    .replace(/^geistsans$/, "geist");

/** @returns {HTMLElement[]} */
const texts = () => [.../** @type {NodeListOf<HTMLElement>} */ (document.querySelectorAll("[style*=font-family]"))];

/** @param {HTMLElement} element */
const familyOf = ({ style }) => style.fontFamily.split(",")[0];

/** The fonts and letters that the design uses. @returns {Need} */
export const fontsNeeded = () => ({
  families: [...new Set(texts().map(familyOf).map(keyOf))],
  letters: [...new Set(document.body.textContent)].join(""),
});

/**
 * The `@font-face` rules, each with the base URL of its files.
 * @param {CSSStyleSheet | CSSGroupingRule} parent @param {string} base @returns {Promise<[CSSFontFaceRule, string][]>}
 */
async function faceRules(parent, base) {
  let [rules, own] = [/** @type {CSSRule[]} */ ([]), ("href" in parent && parent.href) || base];
  try {
    rules = [...parent.cssRules];
  } catch {
    const sheet = new CSSStyleSheet(); // another origin's, which can be read only if it is fetched
    await fetch(own).then(async (response) => sheet.replaceSync(await response.text()), String);
    rules = [...sheet.cssRules];
  }
  const found = rules.map((rule) => {
    if (rule instanceof CSSFontFaceRule) return [/** @type {[CSSFontFaceRule, string]} */ ([rule, own])];
    const inner = rule instanceof CSSImportRule ? rule.styleSheet : rule instanceof CSSGroupingRule ? rule : null;
    return inner && !(rule instanceof CSSStyleRule) ? faceRules(inner, own) : [];
  });
  return (await Promise.all(found)).flat();
}

/** @param {string} ranges @param {string} letters */
const covers = (ranges, letters) =>
  !ranges ||
  [...ranges.matchAll(/U\+([\da-f]+)(?:-([\da-f]+))?/gi)].some(([, low, high = low]) =>
    [...letters].some((letter) => {
      const code = letter.codePointAt(0) ?? 0;
      return Number.parseInt(low, 16) <= code && code <= Number.parseInt(high, 16);
    }),
  );

/** @param {string} address @returns {Promise<string>} */
async function dataOf(address) {
  const response = await fetch(address);
  const reader = new FileReader();
  reader.readAsDataURL(response.ok ? await response.blob() : new Blob());
  return new Promise((resolve) => reader.addEventListener("loadend", () => resolve(String(reader.result))));
}

/** The app's `@font-face` rules for the fonts needed, with their files inlined. @param {Need} need */
export async function fontsFor({ families, letters }) {
  const sheets = [...document.styleSheets, ...document.adoptedStyleSheets];
  const rules = (await Promise.all(sheets.map((sheet) => faceRules(sheet, document.baseURI)))).flat();
  const texts = rules.map(async ([{ style, cssText }, base]) => {
    const [family, ranges] = ["font-family", "unicode-range"].map((name) => style.getPropertyValue(name));
    if (!families.includes(keyOf(family)) || !covers(ranges, letters)) return "";
    const addresses = [...cssText.matchAll(/url\("([^"]+)"\)/g)].map(([, address]) => address);
    const best =
      addresses.find((address) => address.includes("woff2")) ??
      addresses.find((address) => !/\.(eot|svg)/.test(address));
    const data = best && (await dataOf(new URL(best, base).href).catch(() => ""));
    return best && data ? cssText.replace(`"${best}"`, `"${data}"`) : cssText;
  });
  return (await Promise.all(texts)).join("\n");
}

/** Gives the design the app's fonts, under the app's names for them. @param {string} css */
export async function useFonts(css) {
  document.head.append(Object.assign(document.createElement("style"), { textContent: css }));
  const names = new Map([...document.fonts].map(({ family }) => [keyOf(family), family.replace(/["']/g, "")]));
  for (const text of texts()) {
    const name = names.get(keyOf(familyOf(text)));
    if (name) text.style.fontFamily = text.style.fontFamily.replace(familyOf(text), JSON.stringify(name));
  }
  await Promise.allSettled([...document.fonts].map((face) => face.load()));
}
