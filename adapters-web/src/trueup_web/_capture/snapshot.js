// Saves the page as it is now, as HTML with no scripts. Each file that it needs gets a numbered placeholder.

import { everywhere, roots } from "../_util/dom.js";
import { Attributes, shownText } from "./unshown.js";

const STATES = [
  "hover",
  "active",
  "focus-visible",
  "focus-within",
  "focus",
  "target",
  "popover-open",
  "modal",
  "defined",
];
const A_STATE = new RegExp(`(?<![\\\\:]):(${STATES.join("|")})(?![\\w-])(?=[^{};]*\\{)`, "g");
const AN_ADDRESS = /url\(\s*(?:"((?:\\.|[^"\\])*)"|'((?:\\.|[^'\\])*)'|([^)"'\s]+))\s*\)/gi;
const AN_IMPORT = /@import\s+(?:url\([^)]*\)|"[^"]*"|'[^']*')[^;]*;?/gi;
const LEFT_OUT =
  "script, noscript, base, template, source, input[type=hidden], meta:not([name=viewport], [name=color-scheme])";
// What a dev server lays over every open page, also for an error in another.
const OF_DEV_SERVER = "vite-error-overlay, nextjs-portal, astro-dev-toolbar, #webpack-dev-server-client-overlay";
const VOID = /^(area|br|col|embed|hr|img|input|link|meta|track|wbr)$/;
const UNKEPT =
  /^(on.*|sizes|srcdoc|nonce|integrity|crossorigin|autofocus|autoplay|loading|action|data-vite-dev-id|data-trueup-(mask|part))$/;

/** @param {string} text */
const escaped = (text) => text.replace(/[&<>"]/g, (sign) => `&#${sign.charCodeAt(0)};`);

/** How many of its file's pixels a picture from a srcset has for each CSS pixel. @param {HTMLImageElement} image */
async function densityOf(image) {
  const plain = Object.assign(new Image(), { src: image.currentSrc });
  await plain.decode().catch(() => {});
  return plain.naturalWidth / image.naturalWidth || 1;
}

/** The `source` that a picture chose, whose size outranks that of its `img`. @param {HTMLImageElement} image */
function sourceOf(image) {
  const sources = image.parentElement?.matches("picture") ? [...image.parentElement.querySelectorAll("source")] : [];
  const lists = (/** @type {string} */ srcset) =>
    srcset.split(/,\s|\s/).some((address) => URL.parse(address, document.baseURI)?.href === image.currentSrc);
  return sources.find(({ media, srcset }) => matchMedia(media || "all").matches && lists(srcset));
}

class Writer {
  /** @type {string[]} */
  urls = [];
  /** @type {Map<Element, string[]>} */
  states = new Map();
  /** @type {Map<Element, number>} */
  densities = new Map();

  /** @param {Record<string, string>} sheets The text of each stylesheet, by URL. @param {boolean} isWhole */
  constructor(sheets, isWhole) {
    this.sheets = sheets;
    for (const state of STATES.filter((pseudo) => pseudo !== "defined" && CSS.supports(`selector(:${pseudo})`))) {
      for (const element of everywhere(`:${state}`))
        this.states.set(element, [...(this.states.get(element) ?? []), state]);
    }
    const all = roots().flatMap((root) => [...root.styleSheets, ...root.adoptedStyleSheets]);
    const inline = everywhere("[style*='attr(']").map((element) => element.getAttribute("style"));
    this.kept = isWhole ? null : new Attributes([...all.map((sheet) => this.css(sheet)), ...inline].join("\n"));
  }

  /** @param {string} address @param {string} base */
  file(address, base = document.baseURI) {
    if (/^(data:|#)/i.test(address) || !URL.canParse(address, base)) return address;
    const { href } = new URL(address, base);
    if (!this.urls.includes(href)) this.urls.push(href);
    return `trueup-file:${this.urls.indexOf(href)}:`;
  }

  /** @param {string} text @param {string} [base] */
  withFiles(text, base) {
    return text.replace(AN_ADDRESS, (whole, ...parts) => {
      const address = parts[0] ?? parts[1] ?? parts[2];
      const file = this.file(address, base);
      return file === address ? whole : `url("${file}")`;
    });
  }

  /** A sheet's CSS. Its written text is exact, so rules are read only if scripts filled it. @param {CSSStyleSheet} sheet @returns {string} */
  css(sheet) {
    const written = sheet.href ? this.sheets[sheet.href] : sheet.ownerNode?.textContent?.trim();
    /** @type {CSSRule[]} */
    let rules = [];
    try {
      rules = [...sheet.cssRules];
    } catch {
      // It is from another origin.
    }
    const imports = rules.filter((rule) => rule instanceof CSSImportRule);
    const own = written || rules.map((rule) => rule.cssText).join("\n");
    const text = this.withFiles(own.replace(AN_IMPORT, ""), sheet.href ?? undefined);
    const stated = text.replace(A_STATE, (_, state) =>
      state === "defined" ? ":is(:defined, :not(:defined))" : `[data-trueup-state~=${state}]`,
    );
    const imported = imports.map(({ styleSheet, layerName, media }) => {
      const inner = styleSheet ? this.css(styleSheet) : "";
      const layered = layerName === null ? inner : `@layer ${layerName} {${inner}}`;
      return media.mediaText ? `@media ${media.mediaText} {${layered}}` : layered;
    });
    return [...imported, stated].join("\n");
  }

  /** @param {CSSStyleSheet | null} sheet */
  style(sheet) {
    if (!sheet || sheet.disabled) return "";
    const media = sheet.media.mediaText ? ` media="${escaped(sheet.media.mediaText)}"` : "";
    return `<style${media}>${this.css(sheet).replace(/<(?=\/style)/gi, "\\3c ")}</style>`;
  }

  /** What the element's attributes would be if they held its state. @param {Element} element */
  attributes(element) {
    const all = new Map([...element.attributes].map(({ name, value }) => [name, value]));
    const flag = (/** @type {string} */ name, /** @type {boolean} */ isOn) =>
      isOn ? all.set(name, "") : all.delete(name);
    all.delete("src");
    if (element instanceof HTMLImageElement && element.currentSrc) {
      const [file, density] = [this.file(element.currentSrc), this.densities.get(element)];
      all.set(density ? "srcset" : "src", density ? `${file} ${density}x` : file);
      const source = sourceOf(element);
      for (const name of ["width", "height"])
        if (source?.hasAttribute(name)) all.set(name, source.getAttribute(name) ?? "");
    }
    if (element instanceof HTMLInputElement) {
      if (element.type !== "file")
        all.set("value", element.type === "password" ? "•".repeat(element.value.length) : element.value);
      flag("checked", element.checked);
    }
    if (element instanceof HTMLOptionElement) flag("selected", element.selected);
    if (element instanceof HTMLAnchorElement && all.has("href")) all.set("href", all.get("href")?.split("?")[0] ?? "");
    for (const name of element.matches("image, use, video") ? ["href", "xlink:href", "poster"] : []) {
      if (all.has(name)) all.set(name, this.file(all.get(name) ?? ""));
    }
    if (all.has("style")) all.set("style", this.withFiles(all.get("style") ?? ""));
    if (element.matches(":focus-visible")) {
      // The browser's own ring is in no stylesheet.
      const { outline, outlineOffset } = getComputedStyle(element);
      all.set("style", `${all.get("style") ?? ""};outline:${outline};outline-offset:${outlineOffset}`);
    }
    if (this.states.has(element)) all.set("data-trueup-state", this.states.get(element)?.join(" ") ?? "");
    const names = [...all.keys()].filter((name) => !UNKEPT.test(name) && /^[\w:.-]+$/.test(name));
    return names.map((name) => [name, this.kept?.shown(element, name, all.get(name) ?? "") ?? all.get(name) ?? ""]);
  }

  /** @param {Node} node @returns {string} */
  html(node) {
    if (node instanceof Text) return escaped(this.kept ? shownText(node) : node.data);
    if (!(node instanceof Element) || node.matches(`${LEFT_OUT}, ${OF_DEV_SERVER}`)) return "";
    if (node.matches("style, link")) return this.style(/** @type {HTMLStyleElement} */ (node).sheet);
    const name = node.localName;
    const pairs = this.attributes(node).map(([key, value]) => ` ${key}="${escaped(value)}"`);
    if (VOID.test(name)) return `<${name}${pairs.join("")}>`;
    const shadow = node.shadowRoot ? `<template shadowrootmode="open">${this.inside(node.shadowRoot)}</template>` : "";
    const inner =
      node instanceof HTMLTextAreaElement ? escaped(this.kept ? shownText(node) : node.value) : this.inside(node);
    // The parser drops a line end that comes first in these.
    return `<${name}${pairs.join("")}>${node.matches("pre, textarea") ? "\n" : ""}${shadow}${inner}</${name}>`;
  }

  /** @param {Element | ShadowRoot} parent */
  inside(parent) {
    const owner = parent === document.head ? document : parent;
    const adopted = "adoptedStyleSheets" in owner ? owner.adoptedStyleSheets.map((sheet) => this.style(sheet)) : [];
    return [...[...parent.childNodes].map((node) => this.html(node)), ...adopted].join("");
  }
}

/** @param {Record<string, string>} sheets @param {boolean} isWhole @returns {Promise<[string, string[]]>} The HTML, and the URL of each hole. */
export async function snapshot(sheets, isWhole) {
  const writer = new Writer(sheets, isWhole);
  const chosen = /** @type {HTMLImageElement[]} */ (everywhere("img[srcset], picture > img"));
  await Promise.all(chosen.map(async (image) => writer.densities.set(image, await densityOf(image))));
  const doctype = document.compatMode === "CSS1Compat" ? "<!doctype html>" : "";
  return [doctype + writer.html(document.documentElement), writer.urls];
}
