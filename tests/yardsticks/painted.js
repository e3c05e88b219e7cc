// Every text run and box of the page, keyed by its place in the DOM.
() => {
  const pen = /** @type {CanvasRenderingContext2D} */ (
    document.createElement("canvas").getContext("2d", { willReadFrequently: true })
  );
  /** @param {string} colour */
  const rgba = (colour) => {
    pen.clearRect(0, 0, 1, 1);
    pen.fillStyle = colour;
    pen.fillRect(0, 0, 1, 1);
    return [...pen.getImageData(0, 0, 1, 1).data];
  };
  /** @param {DOMRect} r */
  const box = (r) => [r.x + scrollX, r.y + scrollY, r.width, r.height];
  /** @type {Record<string, object>} */
  const found = {};
  /** @param {Element} element @param {string} path */
  const visit = (element, path) => {
    const style = getComputedStyle(element);
    if (style.display === "none" || style.visibility === "hidden" || style.opacity === "0") return;
    const rect = element.getBoundingClientRect();
    const fill = rgba(style.backgroundColor);
    const borders = /** @type {const} */ (["Top", "Right", "Bottom", "Left"]).flatMap((side) =>
      parseFloat(style[`border${side}Width`]) ? rgba(style[`border${side}Color`]) : [0, 0, 0, 0],
    );
    const corner = style.borderTopLeftRadius;
    const radius = parseFloat(corner) * (corner.endsWith("%") ? rect.width / 100 : 1);
    const paints =
      fill[3] > 0 ||
      borders.some(Boolean) ||
      style.backgroundImage !== "none" ||
      style.boxShadow !== "none" ||
      element.matches("img,svg,input,select,textarea");
    found[path] = {
      paints: paints && rect.width > 1 && rect.height > 1,
      box: box(rect),
      colours: [...fill, ...borders],
      shape: [Math.min(radius, rect.width / 2, rect.height / 2)],
    };
    if (element.matches("svg,select,textarea")) return;
    element.childNodes.forEach((node, index) => {
      if (node instanceof Element) visit(node, `${path}/${index}`);
      if (!(node instanceof Text) || !node.data.trim()) return;
      const range = document.createRange();
      range.selectNode(node);
      found[`${path}/${index}`] = {
        paints: rect.width > 1 || style.display === "contents",
        box: box(range.getBoundingClientRect()),
        colours: rgba(style.color),
        shape: [parseFloat(style.fontSize) * 2, Number(style.fontWeight) >= 600 ? 10 : 0],
      };
    });
  };
  visit(document.body, "body");
  return found;
};
