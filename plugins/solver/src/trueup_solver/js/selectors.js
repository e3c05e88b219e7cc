// A selector for an element that has no rule of its own, as its author would write it.

/** Matches the classes of utilities, states and bundlers. A new rule for one of these would mislead. */
const UNFIT =
  /[\d:[/]|^(is|has|js|col|row|d|text|bg|[mp][xytblrse]?|w|h|flex|align|justify|fa|css|sc)(-|$)|^(active|hidden|_)/;

/** @param {Element} element */
const kindOf = (element) => `${element.localName}.${element.getAttribute("class") ?? ""}`;

/** @param {Element} element @param {Set<string>} foreign */
function nameIn(element, foreign) {
  const classes = [...element.classList].filter((name) => !UNFIT.test(name) && !foreign.has(`.${CSS.escape(name)}`));
  const [rarest] = classes.sort(
    (a, b) => document.getElementsByClassName(a).length - document.getElementsByClassName(b).length,
  );
  if (rarest) return `.${CSS.escape(rarest)}`;
  if (/^[a-z][a-z_-]*$/i.test(element.id)) return `#${element.id}`;
  return element.matches("div, span, p, li, a, img, svg, section") ? "" : element.localName;
}

/**
 * The shortest selector that matches the element and only others of its kind.
 * @param {Element} element @param {Set<string>} foreign The selectors of the rules that are not the project's own.
 * @returns {string | undefined}
 */
export function selectorFor(element, foreign) {
  const nameOf = (/** @type {Element} */ named) => nameIn(named, foreign);
  // A column has no element of its own, so it is styled at its heading.
  const table = element.matches("tr:first-child > th:not([class], [id])") && element.closest("table");
  const ofTable = table && selectorFor(table, foreign);
  if (ofTable) return `${ofTable} th:nth-child(${[...(element.parentElement?.children ?? [])].indexOf(element) + 1})`;
  const own = nameOf(element) || element.localName;
  const choices = nameOf(element) ? [own] : [];
  for (
    let at = element.parentElement, depth = 0;
    at && at !== document.body && depth < 3;
    at = at.parentElement, depth++
  ) {
    if (nameOf(at)) choices.push(`${nameOf(at)} ${own}`, ...(depth ? [] : [`${nameOf(at)} > ${own}`]));
  }
  const kin = (/** @type {Element} */ element) =>
    `${kindOf(element)} ${own.startsWith(".") ? "" : element.parentElement?.classList[0]}`;
  return [...choices, own].find((selector) =>
    [...document.querySelectorAll(selector)].every((other) => kin(other) === kin(element)),
  );
}
