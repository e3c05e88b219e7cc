// Markdown and highlighted code. What the libraries make is sanitised, and HTML in the text stays text.

import { h } from "../dom.js";
import { highlighter, marked, purifier } from "./libraries.js";

const TAGS = "p br hr h3 h4 h5 h6 ul ol li strong em del code pre blockquote a img table thead tbody tr th td".split(
  " ",
);
const LONGEST_HIGHLIGHTED = 200_000;

/** @param {string} text */
const escaped = (text) => text.replace(/[&<>"']/g, (letter) => `&#${letter.charCodeAt(0)};`);

/** @param {string} html @param {string[]} tags @param {string[]} attributes @returns {Promise<DocumentFragment>} */
export const sanitised = async (html, tags, attributes) =>
  (await purifier()).sanitize(html, {
    ALLOWED_TAGS: tags,
    ALLOWED_ATTR: attributes,
    ALLOW_DATA_ATTR: false,
    RETURN_DOM_FRAGMENT: true,
  });

/** @type {Record<string, (this: any, token: any) => string | false>} */
const RENDERER = {
  html: ({ text, block }) => (block ? `<p>${escaped(text)}</p>` : escaped(text)),
  text: ({ text, escaped: isRaw }) => (isRaw ? escaped(text) : false),
  checkbox: ({ checked }) => (checked ? "☑ " : "☐ "),
  // A picture from elsewhere would tell its host that it was seen.
  image: ({ href, text }) =>
    !href.startsWith("data:image/") && `<a href="${escaped(href)}">${escaped(text || href)}</a>`,
  heading({ tokens, depth }) {
    const tag = `h${Math.min(depth + 2, 6)}`; // under the card's own
    return `<${tag}>${this.parser.parseInline(tokens)}</${tag}>`;
  },
};

/** @param {string} text */
export async function prose(text) {
  const { Marked } = await marked();
  const content = await sanitised(new Marked({ renderer: RENDERER }).parse(text), TAGS, [
    "href",
    "src",
    "alt",
    "start",
  ]);
  for (const link of content.querySelectorAll("a"))
    Object.assign(link, { target: "_blank", rel: "noopener noreferrer" });
  return h("div.prose", {}, content);
}

/** The nodes of each line. @param {string} code @param {string} [language] The language's name, or a file's. */
export async function highlighted(code, language = "") {
  const name = language.split(/[./]/).at(-1)?.toLowerCase();
  const hljs = name && code.length < LONGEST_HIGHLIGHTED ? await highlighter() : null;
  if (!hljs?.getLanguage(name)) return code.split("\n").map((line) => [line]);
  const tree = await sanitised(
    hljs.highlight(code, { language: name, ignoreIllegals: true }).value,
    ["span"],
    ["class"],
  );
  /** @type {(Node | string)[][]} */
  const lines = [[]];
  for (const walker = document.createTreeWalker(tree, NodeFilter.SHOW_TEXT); walker.nextNode(); ) {
    const { parentElement, textContent } = walker.currentNode;
    (textContent ?? "").split("\n").forEach((piece, n) => {
      if (n) lines.push([]);
      lines.at(-1)?.push(parentElement ? h("span", { class: parentElement.className }, piece) : piece);
    });
  }
  return lines;
}

/** @param {string} text */
export const linesOf = (text) => text.replace(/\r?\n$/, "").split(/\r?\n/);

/** At most so many lines are drawn. The agent can still read them all. */
export const MAX_LINES = 5000;

/** @param {unknown[]} lines */
export const restOf = (lines) =>
  lines.length > MAX_LINES && h("p.soft.head", {}, `… and ${(lines.length - MAX_LINES).toLocaleString()} more lines`);
