// Exports the page as a drawing: an absolutely placed layer for each box, picture and word.

/** @param {DOMRect} rect @param {CSSStyleDeclaration} style @param {string[]} names */
function placed(rect, style, names) {
  const own = names.map((name) => `${name}:${style.getPropertyValue(name)}`).join(";");
  return `position:absolute;box-sizing:border-box;left:${rect.x}px;top:${rect.y}px;height:${rect.height}px;${own}`;
}

/** @param {Text} node @param {CSSStyleDeclaration} style */
function words(node, style) {
  return [...node.data.matchAll(/\S+/g)].map(({ 0: word, index }) => {
    const range = new Range();
    range.setStart(node, index);
    range.setEnd(node, index + word.length);
    const rect = range.getBoundingClientRect();
    const css = placed(rect, style, ["color", "font", "letter-spacing", "text-decoration"]);
    const shown = style.textTransform === "uppercase" ? word.toUpperCase() : word;
    return `<div style='${css};z-index:1;line-height:${rect.height}px;white-space:pre'>${shown}</div>`;
  });
}

export function layers() {
  const [boxes, texts] = [[], []];
  for (const element of document.querySelectorAll("body *:not(svg *)")) {
    const [style, rect] = [getComputedStyle(element), element.getBoundingClientRect()];
    const css = `${placed(rect, style, ["background", "border-radius", "box-shadow", "color"])};width:${rect.width}px`;
    if (element.matches("svg")) boxes.push(element.outerHTML.replace('class="icon"', `style='${css}'`));
    else if (!style.backgroundColor.endsWith(", 0)")) boxes.push(`<div style='${css}'></div>`);
    if (style.borderBottomWidth !== "0px") {
      const line = new DOMRect(rect.x, rect.bottom - 1, rect.width, 1);
      boxes.push(
        `<div style='${placed(line, style, [])};width:${rect.width}px;background:${style.borderBottomColor}'></div>`,
      );
    }
    for (const node of element.childNodes) if (node instanceof Text) texts.push(...words(node, style));
  }
  return {
    boxes,
    texts,
    height: document.documentElement.scrollHeight,
    ground: getComputedStyle(document.body).backgroundColor,
  };
}
