// The page as a design tool would export it: one self-contained file of anonymous
// elements with their styles baked in. No class name, variable or media query survives.
async () => {
  const KEPT =
    "html,body,img,svg,svg *,input,select,option,textarea,button,br,table,thead,tbody," +
    "tfoot,tr,td,th,fieldset,legend,ol,li,details,summary";
  const ATTRIBUTES = [
    "type",
    "value",
    "placeholder",
    "checked",
    "disabled",
    "colspan",
    "rowspan",
    "rows",
    "open",
    "lang",
    "alt",
  ];
  const DERIVED = /^--|(^|-)(block|inline)(-|$)|-(start|end)-(start|end)-|^(transition|animation)/;
  /** @param {string | URL} url */
  const dataUrl = async (url) => {
    const reply = await fetch(url).catch(() => null);
    if (!reply?.ok) return "data:,";
    const reader = new FileReader();
    reader.readAsDataURL(await reply.blob());
    return new Promise((done) => (reader.onload = () => done(reader.result)));
  };
  /** @param {string} css @param {string} base */
  const embed = async (css, base) => {
    for (const [whole, url] of [...css.matchAll(/url\("((?!data:)[^"]+)"\)/g)]) {
      const wanted = !/\.(eot|ttf|svg#)/.test(url);
      css = css.replace(whole, `url("${wanted ? await dataUrl(new URL(url, base)) : "data:,"}")`);
    }
    return css;
  };
  const probe = document.documentElement.appendChild(document.createElement("x-probe"));
  probe.style.all = "initial";
  const names = [...getComputedStyle(probe)].filter((name) => !DERIVED.test(name));
  /** @param {Element} element @param {string} [pseudo] */
  const read = (element, pseudo) => {
    const used = getComputedStyle(element, pseudo);
    const computed = pseudo ? null : element.computedStyleMap();
    return names.map((name) => computed?.getAll(name).join(", ") || used.getPropertyValue(name));
  };
  const initial = read(probe);
  probe.remove();
  /** @param {string[]} own @param {string[]} parent */
  const declare = (own, parent) =>
    `all:unset;${names
      .map((name, i) => (own[i] === initial[i] && own[i] === parent[i] ? "" : `${name}:${own[i]};`))
      .join("")}`;
  const classes = new Map();
  /** @param {any} element HTML or SVG. @param {string[]} parent @returns {Promise<any>} */
  const copy = async (element, parent) => {
    const own = read(element);
    const drawn = element instanceof SVGElement;
    if (getComputedStyle(element).display === "none" && !element.matches("option")) return "";
    const use = element.matches("use") && element.href.baseVal.split("#");
    if (use?.[0]) {
      const sprite = await (await fetch(use[0])).text();
      /** @type {any} */
      const symbol = new DOMParser().parseFromString(sprite, "image/svg+xml").getElementById(use[1]);
      const inner = document.createElementNS(element.namespaceURI, "svg");
      inner.setAttribute("viewBox", symbol.getAttribute("viewBox"));
      inner.innerHTML = symbol.innerHTML;
      return inner;
    }
    const twin = drawn ? element.cloneNode() : document.createElement(element.matches(KEPT) ? element.tagName : "div");
    for (const name of ATTRIBUTES) if (element.hasAttribute(name)) twin.setAttribute(name, element.getAttribute(name));
    if (element.matches("img")) twin.src = await dataUrl(element.currentSrc);
    let css = `&{${declare(own, parent)}}`;
    for (const pseudo of ["::before", "::after"]) {
      if (getComputedStyle(element, pseudo).content !== "none")
        css += `&${pseudo}{${declare(read(element, pseudo), own)}}`;
    }
    if (element.matches("[placeholder]"))
      css += `&::placeholder{color:${getComputedStyle(element, "::placeholder").color}}`;
    if (!classes.has(css)) classes.set(css, `n${classes.size}`);
    twin.setAttribute("class", classes.get(css));
    for (const node of element.childNodes) {
      if (node.nodeType === Node.ELEMENT_NODE) twin.append(await copy(node, own));
      if (node.nodeType === Node.TEXT_NODE) twin.append(node.data);
    }
    return twin;
  };
  const root = await copy(document.documentElement, initial);
  let css = "";
  for (const sheet of document.styleSheets) {
    for (const rule of sheet.cssRules) {
      if (rule instanceof CSSFontFaceRule) css += await embed(rule.cssText, sheet.href ?? location.href);
    }
  }
  for (const [rules, name] of classes) css += `${await embed(rules.replace(/(^|})&/g, `$1.${name}`), location.href)}\n`;
  root.insertAdjacentHTML("afterbegin", '<head><meta charset="utf-8"><style></style></head>');
  root.querySelector("style").textContent = css;
  return `<!doctype html>${root.outerHTML}`;
};
