// A run's capture with its findings pinned on it, and its design under a slider.

import { h } from "../dom.js";

/**
 * @import { Card } from "../board/card.js"
 * @typedef {{number: number, style: string, is_spare: boolean}} Pin
 * @typedef {{name: string, shot: string, design_shot: string | null, scale: number, score: number | null, pins: Pin[]}} Target
 */

/** @param {Card} card @param {string} path @param {string} alt */
const pictureOf = (card, path, alt) =>
  /** @type {HTMLImageElement} */ (
    h("img", { src: `${card.widget.address}/picture?${new URLSearchParams({ path })}`, alt, draggable: "false" })
  );

/** @param {Target} target @param {Card} card */
async function shotOf({ name, shot, design_shot, scale, pins }, card) {
  const image = pictureOf(card, shot, `The app: ${name}`);
  await image.decode().catch(() => image.removeAttribute("src"));
  const size = [image.naturalWidth / scale, image.naturalHeight / scale];
  const spots = pins.map(({ number, style, is_spare }) =>
    h(is_spare ? "span.pin.spare" : "span.pin", { style, "data-n": number }, h("span.number.badge", {}, number)),
  );
  const design = design_shot && h("div.design", {}, pictureOf(card, design_shot, `The design: ${name}`));
  const element = image.src
    ? h("div.shot", { style: `max-width:${size[0]}px` }, image, design, spots)
    : h("p.empty", {}, "This capture has been removed");
  return { shot, element, size };
}

/** @param {Target} target @param {Target[]} targets @param {Card} card @param {boolean | undefined} isBefore Undefined if nothing was edited. */
export async function viewerOf(target, targets, card, isBefore) {
  const { memo } = card;
  if (memo.shown?.shot !== target.shot) memo.shown = await shotOf(target, card);
  const { element, size } = memo.shown;
  card.area(element, `capture of ${target.name}${isBefore ? ", before" : ""}`, ({ left, top, right, bottom }) => ({
    target: target.name,
    ...(isBefore && { isBefore }),
    box: [left, top, right - left, bottom - top].map((share, n) => Math.round(share * size[n % 2])),
  }));
  const cut = (/** @type {string} */ value) => {
    memo.cut = value;
    element.style.setProperty("--cut", `${value}%`);
  };
  cut(memo.cut ?? "0");
  const tabs = targets.map(({ name, score }) => {
    const onclick = () => card.choose({ target: name });
    return h("button", { "aria-current": String(name === target.name), onclick }, name, score != null && ` · ${score}`);
  });
  const slider = h("input", {
    type: "range",
    value: memo.cut,
    "aria-label": "How much of the design shows",
    oninput: (event) => cut(event.target.value),
  });
  const sides = [true, false].map((side) => {
    const onclick = () => card.choose({ isBefore: side });
    return h("button", { "aria-current": String(side === isBefore), onclick }, side ? "Before" : "After");
  });
  const footer = h(
    "footer",
    {},
    isBefore !== undefined && h("div.tabs.sides", {}, sides),
    h("div.tabs", {}, tabs),
    !!target.design_shot && ["App", slider, "Design"],
  );
  return h("div.viewer.stack", {}, h("div", { "data-scroll": true }, element), footer);
}
