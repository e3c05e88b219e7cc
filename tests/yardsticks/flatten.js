// The page as a drawing tool would export it: a flat list of boxes and lines of text, each
// placed absolutely. Nothing of the page's tree, margins or paddings survives.
// It runs on the self-contained copy that export.js makes.
() => {
  const BOX = /^(background|border|box-shadow|filter|object-|clip-path)/;
  const TYPE = /^(color$|font-|letter-spacing|word-spacing|text-(transform|shadow|rendering)|-webkit-font-smoothing)/;
  const WHOLE = "img,svg,input,select,textarea";
  /** @param {string} tag @param {string} css */
  const make = (tag, css) => Object.assign(document.createElement(tag), { style: css });
  /** @param {CSSStyleDeclaration} style @param {RegExp} wanted */
  const pick = (style, wanted) =>
    [...style]
      .filter((name) => wanted.test(name) && !/(block|inline|start|end)/.test(name))
      .map((name) => `${name}:${style.getPropertyValue(name)};`)
      .join("");
  /** @param {DOMRect} r */
  const place = (r) => `position:absolute;box-sizing:border-box;margin:0;left:${r.x}px;top:${r.y}px;`;
  /** @param {DOMRect} r */
  const size = (r) =>
    `width:${r.width}px;height:${r.height}px;min-width:0;max-width:none;min-height:0;max-height:none;`;
  /** @param {string} colour */
  const clear = (colour) => /, 0\)$/.test(colour);

  // Give generated content a real element, so that it can be measured like the rest.
  for (const element of [...document.body.querySelectorAll(`:not(${WHOLE}, svg *)`)]) {
    for (const [pseudo, where] of [
      ["::before", "afterbegin"],
      ["::after", "beforeend"],
    ]) {
      const style = getComputedStyle(element, pseudo);
      if (style.content === "none") continue;
      const real = make("div", pick(style, /^(?!content$)/));
      real.textContent = style.content.match(/^"(.*)"$/s)?.[1] ?? "";
      element.insertAdjacentElement(/** @type {InsertPosition} */ (where), real);
    }
  }
  document.head.append(Object.assign(make("style", ""), { textContent: "::before,::after{content:none!important}" }));

  /** @param {Text} node */
  const linesOf = (node) => {
    /** @type {{rect: DOMRect, text: string}[]} */
    const lines = [];
    const range = document.createRange();
    for (const { 0: letter, index } of node.data.matchAll(/./gsu)) {
      range.setStart(node, index);
      range.setEnd(node, index + letter.length);
      const rect = [...range.getClientRects()].find((r) => r.width > 0);
      if (!rect) continue;
      if (Math.abs(rect.y - (lines.at(-1)?.rect.y ?? -99)) > 2) lines.push({ rect, text: "" });
      lines[lines.length - 1].text += letter.replace(/[\t\n]/, " ");
    }
    return lines;
  };
  /** @type {Element[]} */
  const pieces = [];
  /** @param {any} element @param {{opacity: number, layer: number, line: string}} above @returns {unknown} */
  const visit = (element, above) => {
    const style = getComputedStyle(element);
    const rect = element.getBoundingClientRect();
    const hidden = style.overflow !== "visible" && (rect.width <= 1 || rect.height <= 1);
    if (hidden || style.visibility === "hidden" || style.opacity === "0") return;
    const own = {
      opacity: above.opacity * Number(style.opacity),
      layer: style.position === "static" ? above.layer : Math.max(above.layer, 1 + (parseInt(style.zIndex, 10) || 0)),
      line: style.textDecorationLine === "none" ? above.line : style.textDecorationLine,
    };
    const depth = `z-index:${own.layer};opacity:${own.opacity};`;
    if (element.matches(WHOLE)) {
      const twin = element.cloneNode(true);
      twin.style = `${place(rect)}${size(rect)}${depth}transform:none;`;
      return pieces.push(twin);
    }
    const paints =
      !clear(style.backgroundColor) ||
      style.backgroundImage !== "none" ||
      style.boxShadow !== "none" ||
      style.borderWidth !== "0px";
    if (paints && rect.width && rect.height && element !== document.body) {
      pieces.push(make("div", place(rect) + size(rect) + depth + pick(style, BOX)));
    }
    for (const node of element.childNodes) {
      if (node.nodeType === Node.ELEMENT_NODE) visit(node, own);
      if (node.nodeType !== Node.TEXT_NODE || !node.data.trim()) continue;
      for (const { rect: at, text } of linesOf(node)) {
        const css = `white-space:pre;line-height:${at.height}px;text-decoration:${own.line};`;
        pieces.push(Object.assign(make("div", place(at) + depth + css + pick(style, TYPE)), { textContent: text }));
      }
    }
  };
  visit(document.body, { opacity: 1, layer: 0, line: "none" });

  const root = document.documentElement;
  const [sheet] = document.styleSheets;
  const used = new Set(
    pieces.flatMap((piece) => [piece, ...piece.querySelectorAll("*")]).map((e) => e.getAttribute("class")),
  );
  const kept = [...sheet.cssRules].filter(
    (/** @type {any} */ rule) => !rule.selectorText || used.has(rule.selectorText.match(/n\d+/)?.[0]),
  );
  const ground = [root, document.body].map((element) => pick(getComputedStyle(element), /^background/));
  return (
    `<!doctype html><meta charset="utf-8"><style>html{${ground[0]}}` +
    `body{margin:0;position:relative;overflow:hidden;height:${root.scrollHeight}px;${ground[1]}}` +
    `${kept.map((rule) => rule.cssText).join("\n")}</style><body>${pieces.map((piece) => piece.outerHTML).join("\n")}`
  );
};
