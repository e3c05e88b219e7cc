// Says where elements are: on the page, in the DOM, and as far as a dev build tells, in the source.

/**
 * @typedef {{file: string, line: number | null}} Hint
 * @typedef {{label: string, selector: string[], box: number[] | null, tag: string, attributes: Record<string, string>,
 *   text: string, ordinal: number[], hint: Hint | null}} Located
 */

/** @param {Element} element @returns {string[]} One selector for each shadow root on the way. */
function selectorOf(element) {
  const root = /** @type {Document | ShadowRoot} */ (element.getRootNode());
  /** @type {string[]} */
  const steps = [];
  for (let at = /** @type {Element | null} */ (element); at; at = at.parentElement) {
    const { id, localName, classList } = at;
    const kin = [...(at.parentNode?.children ?? [])];
    const own = id
      ? `#${CSS.escape(id)}`
      : CSS.escape(localName) + (classList.length ? `.${CSS.escape(classList[0])}` : "");
    steps.unshift(
      kin.filter((sibling) => sibling.matches(own)).length > 1 ? `${own}:nth-child(${kin.indexOf(at) + 1})` : own,
    );
    if (root.querySelectorAll(steps.join(" > ")).length === 1) break;
  }
  return [...(root instanceof ShadowRoot ? selectorOf(root.host) : []), steps.join(" > ")];
}

/** @param {Element} element */
function labelOf(element) {
  const marks = element.id ? [`#${element.id}`] : [...element.classList].slice(0, 2).map((name) => `.${name}`);
  const shown = element instanceof HTMLElement && !element.matches("html, body") ? element.innerText : "";
  const letters = [...shown.trim().slice(0, 200).replace(/\s+/g, " ")];
  const words = letters.length ? ` "${letters.slice(0, 32).join("")}${letters.length > 32 ? "…" : ""}"` : "";
  return (element.localName + marks.join("")).slice(0, 80) + words;
}

/** The file, and perhaps the line, that Svelte, Astro, Vue or React keeps in development. @param {any} element @returns {Hint | null} */
export function hintOf(element) {
  const svelte = element.__svelte_meta?.loc;
  if (svelte) return { file: String(svelte.file), line: null };
  const [astro, place] = ["data-astro-source-file", "data-astro-source-loc"].map(
    (name) => element.getAttribute(name) ?? element[Symbol.for(name)],
  );
  if (astro) return { file: astro, line: Number.parseInt(place, 10) || null };
  const vue = element.__vueParentComponent?.type?.__file;
  if (vue) return { file: String(vue), line: null };
  const fiber = element[Object.keys(element).find((key) => key.startsWith("__reactFiber$")) ?? ""];
  const caller = String(fiber?._debugStack?.stack ?? "").split("\n")[2] ?? "";
  const file = fiber?._debugSource?.fileName ?? caller.match(/\/\/[^/]*\/([^?:)]+\.[jt]sx?)/)?.[1];
  return file ? { file: String(file), line: null } : null;
}

/** @param {(Element | null)[]} elements @param {boolean} fromPageTop */
export function describe(elements, fromPageTop) {
  const [x, y] = fromPageTop ? [scrollX, scrollY] : [0, 0];
  return JSON.stringify(
    elements.map((element) => {
      if (!element) return null;
      const { left, top, width, height } = element.getBoundingClientRect();
      const sameNamed = [...document.getElementsByTagName(element.localName)];
      return /** @satisfies {Located} */ ({
        label: labelOf(element),
        selector: selectorOf(element),
        box: width && height && !element.matches("html, body") ? [left + x, top + y, width, height] : null,
        tag: element.localName,
        attributes: Object.fromEntries([...element.attributes].map(({ name, value }) => [name, value.slice(0, 2000)])),
        text: (element.textContent ?? "").trim().slice(0, 400),
        ordinal: [sameNamed.indexOf(element), sameNamed.length],
        hint: hintOf(element),
      });
    }),
  );
}
