// Finds the JSX tags that made each element, from what React keeps in development.

/** @typedef {typeof import("@jridgewell/trace-mapping")} Tracing */

/**
 * @typedef {{file: string, line: number, column: number, is_shifted: boolean, takes_class: boolean}} Creator
 *   Lines and columns count from 0. `is_shifted`: a plugin may have put lines above it.
 * @typedef {{creators: Creator[], chains: number[][], has_css_in_js: boolean}} Creation A chain lists the creators of
 *   some elements, from the innermost.
 */

const FRAME = /(https?:\/\/[^\s)]+):(\d+):(\d+)\)?$/;
const LIBRARY = /\/node_modules[/_]/;
export const CSS_IN_JS = "style[data-emotion], style[data-styled]";

/** @param {any} fiber @returns {Element | undefined} */
function firstElementOf(fiber) {
  if (fiber.stateNode instanceof Element) return fiber.stateNode;
  for (let child = fiber.child; child; child = child.sibling) {
    const found = firstElementOf(child);
    if (found) return found;
  }
}

/** An element's React fiber, and those of the components whose root it is. @param {any} element */
function fibersOf(element) {
  const fibers = [];
  let fiber = element[Object.keys(element).find((key) => key.startsWith("__reactFiber$")) ?? ""];
  for (; fiber && firstElementOf(fiber) === element; fiber = fiber.return) fibers.push(fiber);
  return fibers;
}

/** Whether its component's code mentions a class. The type of a fragment is a symbol. @param {any} fiber */
const takesClass = ({ type }) =>
  [type, type?.render].some((component) => typeof component === "function" && /className/.test(component));

/** Where a fiber's tag is. React 18 keeps the place in the source, and React 19 a stack. @param {any} fiber */
function placeOf({ _debugSource: source, _debugStack: stack }) {
  if (source)
    return LIBRARY.test(source.fileName) ? "" : `${source.fileName}:${source.lineNumber}:${source.columnNumber}`;
  const frames = String(stack?.stack ?? "").split("\n", 4);
  const caller = frames[/emotion_react_jsx/.test(frames[2]) ? 3 : 2]?.match(FRAME);
  return caller && !LIBRARY.test(caller[1]) ? caller.slice(1).join(":") : "";
}

/** @param {Tracing} tracing @param {string} url Of a script. */
async function mapOf(tracing, url) {
  try {
    const text = await (await fetch(url)).text();
    const link = text.slice(text.lastIndexOf("//# sourceMappingURL=")).match(/^[^=]*=(\S+)/)?.[1] ?? "";
    // A content security policy may forbid fetching a data: address.
    if (link.startsWith("data:")) return new tracing.AnyMap(atob(link.slice(link.indexOf(",") + 1)));
    return new tracing.AnyMap(await (await fetch(new URL(link, url))).text());
  } catch {
    return undefined;
  }
}

/** @param {string} place @param {Map<string, ReturnType<typeof mapOf>>} maps @param {Tracing | null} tracing */
async function located(place, maps, tracing) {
  const [, file, line, column] = /** @type {string[]} */ (place.match(/(.*):(\d+):(\d+)$/) ?? ["", "", "1", "1"]);
  const own = { file, line: Number(line) - 1, column: Number(column) - 1 };
  if (!file.startsWith("http")) return { ...own, is_shifted: true };
  if (tracing && !maps.has(file)) maps.set(file, mapOf(tracing, file));
  const map = await maps.get(file);
  for (const bias of /** @type {const} */ ([1, -1])) {
    // The nearest mapping before the column, or else the first after it.
    const found = map && tracing?.originalPositionFor(map, { line: own.line + 1, column: own.column, bias });
    if (found?.source)
      return {
        file: new URL(found.source, file).pathname,
        line: found.line - 1,
        column: found.column,
        is_shifted: false,
      };
  }
  return { ...own, file: "", is_shifted: false };
}

export class Creators {
  /** @type {Element[][]} For each chain. */
  elements = [];
  /** @type {Map<Element, number>} */
  chains = new Map();

  /** An element that a library made inside a component goes with that component. @param {Element | null} element @returns {number | undefined} */
  chainOf(element) {
    return element ? (this.chains.get(element) ?? this.chainOf(element.parentElement)) : undefined;
  }

  /**
   * @param {Tracing | null} [tracing] What reads source maps, or `null` if that cannot be had.
   * @returns {Promise<Creation | null>} `null` if the page needs `tracing`, which was left out.
   */
  async survey(tracing) {
    /** @type {Map<string, {number: number, takes_class: boolean}>} */
    const places = new Map();
    const chainOf = (/** @type {Element} */ element) =>
      fibersOf(element).flatMap((fiber) => {
        const place = placeOf(fiber);
        if (place && !places.has(place)) places.set(place, { number: places.size, takes_class: takesClass(fiber) });
        return places.get(place)?.number ?? [];
      });
    const groups = Map.groupBy([...document.querySelectorAll("body *")], (element) => JSON.stringify(chainOf(element)));
    groups.delete("[]");
    this.elements = [...groups.values()];
    this.chains = new Map(this.elements.flatMap((own, n) => own.map((element) => [element, n])));
    if (tracing === undefined && [...places.keys()].some((place) => place.startsWith("http"))) return null;
    const maps = new Map();
    const creators = [...places].map(async ([place, { takes_class }]) => ({
      ...(await located(place, maps, tracing ?? null)),
      takes_class,
    }));
    return {
      creators: await Promise.all(creators),
      chains: [...groups.keys()].map((key) => JSON.parse(key)),
      has_css_in_js: !!document.querySelector(CSS_IN_JS),
    };
  }
}
