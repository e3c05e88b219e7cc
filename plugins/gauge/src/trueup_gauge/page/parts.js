// Pieces that several views draw.

import { h, request } from "./hub.js";

/** @import { Baseline } from "./state.js" */

const PAGE_WIDTH = 1280;
export const TONES = { liked: "good", disliked: "bad", neutral: "near", unranked: "soft" };

const fitter = new ResizeObserver((entries) => {
  for (const { target, contentRect } of entries) {
    if (target instanceof HTMLElement && contentRect.width) {
      target.style.setProperty("--scale", String(contentRect.width / PAGE_WIDTH));
    }
  }
});

const loader = new IntersectionObserver(
  (entries) => {
    for (const { target } of entries.filter((entry) => entry.isIntersecting)) {
      loader.unobserve(target);
      fill(/** @type {HTMLElement} */ (target)).catch((error) => target.append(h("p.soft", {}, error.message)));
    }
  },
  { rootMargin: "400px" },
);

/** Loads a preview. A page gets a sandbox that allows nothing. @param {HTMLElement} box */
async function fill(box) {
  const answer = await request(`api/${box.dataset.path}`);
  if (answer.headers.get("content-type") === "application/json") {
    box.append(h("iframe", { sandbox: "", title: box.dataset.title, srcdoc: (await answer.json()).html }));
    fitter.observe(box);
  } else {
    const src = URL.createObjectURL(await answer.blob());
    box.append(h("img", { src, alt: box.dataset.title, onload: () => URL.revokeObjectURL(src) }));
  }
}

/** A page or a picture, which loads once it is near the screen. @param {string} path @param {string} title */
export function preview(path, title) {
  const box = h("div.preview", { "data-path": path, "data-title": title });
  loader.observe(box);
  return box;
}

/** The average rank as text, never rounded across 7 or 4. @param {Baseline} baseline */
export function averageOf({ average, standing }) {
  if (average === null) return "Unranked";
  return (standing === "neutral" ? Math.min(Math.max(average, 4.1), 6.9) : average).toFixed(1);
}

/** @param {string} name @param {number} value @param {string} [tone] @param {number} [bar] */
export function meter(name, value, tone = "", bar = undefined) {
  const mark = bar !== undefined && h("b", { style: `left: ${bar * 10}%` });
  const track = h("span.track", { "aria-hidden": "true" }, h("i", { style: `width: ${value * 10}%` }), mark);
  return h("li", { class: tone }, h("span", {}, name), track, h("strong", {}, value));
}
