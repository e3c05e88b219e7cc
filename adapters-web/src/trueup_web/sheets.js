// The page's style rules: which block of source each one is, what it matches, and which one decides a property.

/**
 * @typedef {object} Rule
 * @property {CSSStyleDeclaration} style
 * @property {CSSRule} node
 * @property {string} selector With nesting resolved.
 * @property {string} key Its selector and the at-rules around it.
 * @property {boolean} active Whether its media queries hold.
 * @property {string} [block] The id of its block of source.
 *
 * @typedef {{file: string, text: string}} Source
 * @typedef {{element: Element, pseudo: string, property: string}} Question
 */

const MARK = "--trueup-block";
const PSEUDO_ELEMENT = /(?<!\\)(::[\w-]+(\([^)]*\))?|:(before|after|first-line|first-letter)\b)/g;
const INHERITED = /^(--|color$|font-|letter-spacing|line-height|text-(align|transform|shadow|decoration))/;
/** @type {Record<string, string>} */
const PHYSICAL = {
  "block-start": "top",
  "block-end": "bottom",
  "inline-start": "left",
  "inline-end": "right",
  "inline-size": "width",
  "block-size": "height",
};

/** @param {string} name */
const physical = (name) => name.replace(/(block|inline)-(start|end|size)/, (side) => PHYSICAL[side] ?? side);

/** @param {CSSStyleSheet} sheet */
function readable(sheet) {
  try {
    return [...sheet.cssRules];
  } catch {
    return []; // from another origin
  }
}

/** @returns {CSSStyleSheet[]} */
function allSheets() {
  /** @type {(sheet: CSSStyleSheet) => CSSStyleSheet[]} */
  const withImports = (sheet) => [
    ...readable(sheet).flatMap((rule) =>
      rule instanceof CSSImportRule && rule.styleSheet ? withImports(rule.styleSheet) : [],
    ),
    sheet,
  ];
  return [...document.styleSheets].filter((sheet) => !sheet.disabled).flatMap(withImports);
}

/** Where each sheet came from: a URL, or the path that Vite names. */
export function origins() {
  return allSheets().map(({ href, ownerNode }) => ({
    url: href ?? "",
    path: (ownerNode instanceof Element && ownerNode.getAttribute("data-vite-dev-id")) || "",
  }));
}

/**
 * @param {CSSRule[]} nodes
 * @param {{selector: string, key: string, active: boolean}} around
 * @returns {Rule[]}
 */
function flatten(nodes, around) {
  return nodes.flatMap((node) => {
    if (node instanceof CSSStyleRule) {
      const own = node.selectorText;
      const selector = around.selector ? own.replaceAll("&", () => `:is(${around.selector})`) : own;
      const here = { selector, key: `${around.key}{${own}`, active: around.active };
      return [{ ...here, style: node.style, node }, ...flatten([...node.cssRules], here)];
    }
    if (isBare(node)) return [{ ...around, style: /** @type {CSSStyleRule} */ (node).style, node }];
    if (!(node instanceof CSSGroupingRule) || node instanceof CSSPageRule) return [];
    // The parser makes no rule for an empty run of declarations, yet the source has a place for them.
    if (around.selector && !isBare(node.cssRules[0])) openBare(node);
    const active = around.active && (!(node instanceof CSSMediaRule) || matchMedia(node.conditionText).matches);
    const key = `${around.key}{@${node instanceof CSSConditionRule ? node.conditionText : ""}`;
    return flatten([...node.cssRules], { selector: around.selector, key, active });
  });
}

/** @param {CSSRule | undefined} node */
const isBare = (node) => node?.constructor.name === "CSSNestedDeclarations";

/** @param {CSSGroupingRule} group */
function openBare(group) {
  try {
    group.insertRule(`${MARK}:0`, 0);
    /** @type {CSSStyleRule} */ (group.cssRules[0]).style.removeProperty(MARK);
  } catch {
    // A browser from before nested declarations: that block stays untraced.
  }
}

/** @param {CSSStyleSheet} sheet */
const rulesOf = (sheet) =>
  flatten(readable(sheet), { selector: "", key: "", active: matchMedia(sheet.media.mediaText || "all").matches });

/** @param {Source} source */
function parse({ file, text }) {
  const sheet = new CSSStyleSheet();
  sheet.replaceSync(text);
  return rulesOf(sheet).map((rule) => ({ ...rule, block: `${file}#${rule.style.removeProperty(MARK)}` }));
}

/** A rule's declarations, less the addresses, which bundlers rewrite. @param {Rule} rule */
const content = (rule) => rule.style.cssText.replace(/url\("[^"]*"\)|url\([^)]*\)/g, "url()");

/**
 * The block of source for each live rule that has the same declarations as one.
 * @param {Rule[]} live
 * @param {Rule[]} written
 */
function align(live, written) {
  // CSS modules rename the selectors and keep all else.
  if (live.length === written.length && live.every((rule, n) => content(rule) === content(written[n]))) {
    return written.map((rule) => rule.block);
  }
  const waiting = Map.groupBy(written, (rule) => rule.key + content(rule));
  return live.map((rule) => waiting.get(rule.key + content(rule))?.shift()?.block);
}

export class Sheets {
  /** @param {Source[][][]} sources For each of `origins()`, the choices; a choice is a file after its imports. */
  constructor(sources) {
    /** @type {Rule[]} */
    this.rules = allSheets().flatMap((sheet, number) => {
      const live = rulesOf(sheet);
      const imports = readable(sheet).some((rule) => rule instanceof CSSImportRule && !/^(\w+:|\/\/)/.test(rule.href));
      const tries = (sources[number] ?? []).map((files) => align(live, files.slice(imports ? -1 : 0).flatMap(parse)));
      const [best] = tries.sort((a, b) => b.filter(Boolean).length - a.filter(Boolean).length);
      return live.map((rule, n) => ({ ...rule, block: best?.[n] }));
    });
    /** @type {Map<string, Element[]>} */
    this.matched = new Map();
  }

  /** The elements that a rule styles, or whose pseudo-elements it styles. @param {Rule} rule */
  matches(rule) {
    if (!rule.active) return [];
    let found = this.matched.get(rule.selector);
    if (!found) {
      const hosts = rule.selector.replace(PSEUDO_ELEMENT, ":is(*)");
      found = [...document.querySelectorAll(`:is(${hosts})`)];
      this.matched.set(rule.selector, found);
    }
    return found;
  }

  /** The physical longhands that each property sets. @param {string[]} names */
  longhands(names) {
    const { style } = document.createElement("div");
    return Object.fromEntries(
      names.map((name) => {
        style.cssText = "";
        style.setProperty(name, "inherit");
        return [name, [...style].map(physical)];
      }),
    );
  }

  /**
   * The block that decides each property, or else the element's own closest rule; null if it is not traced.
   * The browser runs the cascade: every rule that sets the property sets a variable to its own number too.
   * @param {Question[]} questions
   */
  decide(questions) {
    const asked = new Set(questions.map(({ property }) => property));
    const used = this.rules.filter((rule) => this.matches(rule).length);
    const resets = new CSSStyleSheet();
    resets.replaceSync([...asked].map((name) => `@property --trueup-${name}{syntax:"*";inherits:false}`).join(""));
    document.adoptedStyleSheets.push(resets);
    used.forEach(({ style }, number) => {
      for (const name of [...style].filter((each) => asked.has(physical(each)))) {
        const passesOn = style.getPropertyValue(name) === "inherit";
        style.setProperty(`--trueup-${physical(name)}`, passesOn ? "up" : `${number}`, style.getPropertyPriority(name));
      }
    });
    const blocks = questions.map((question) => this.winner(question, used)?.block ?? null);
    for (const { style } of used) for (const name of asked) style.removeProperty(`--trueup-${name}`);
    document.adoptedStyleSheets.pop();
    return blocks;
  }

  /** @param {Question} question @param {Rule[]} used */
  winner({ element, pseudo, property }, used) {
    /** @type {[Element | null, string]} */
    let [at, part] = [element, pseudo];
    while (at) {
      if (!part && at instanceof HTMLElement && at.style.getPropertyValue(property)) return undefined;
      const mark = getComputedStyle(at, part).getPropertyValue(`--trueup-${property}`);
      if (mark && mark !== "up") return used[Number(mark)];
      if (!mark && !INHERITED.test(property)) break;
      [at, part] = [part ? at : at.parentElement, ""];
    }
    const own = used.filter(
      (rule) => rule.block && !/^\*|::/.test(rule.selector) && this.matches(rule).includes(element),
    );
    return own.reverse().sort((a, b) => this.matches(a).length - this.matches(b).length)[0];
  }
}
