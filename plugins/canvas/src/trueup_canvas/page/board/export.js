// The whole canvas as one file, made in this tab.

import { screenshot } from "../content/libraries.js";
import { byId, download, h } from "../dom.js";
import { choose, placeMarksOn } from "../marks/marks.js";
import { around, current, extent, shared, state } from "../state.js";
import { camera } from "./camera.js";
import { cardAt, withAll } from "./cards.js";

const [MARGIN, THREAD_GAP] = [24, 6];
const [LONGEST_SIDE, MAX_PIXELS] = [16_000, 60e6];
const POLICY = "default-src 'none'; style-src 'unsafe-inline'; img-src data:; font-src data:";
const LEFT_OUT = ".card > header button, .thread form, .strip button";
const world = byId("world");

/** @param {string} suffix */
const fileName = (suffix) => `trueup-${state.canvas}-${new Date().toLocaleDateString("sv")}.${suffix}`;

/** @typedef {{width: number, height: number, transform: string}} Frame */

/** Moves each thread down until it covers no other. Returns the frame around them and all else. @returns {Frame} */
function spreadThreads() {
  const origin = world.getBoundingClientRect();
  const boxes = [extent()];
  for (const thread of threads().sort((a, b) => a.getBoundingClientRect().top - b.getBoundingClientRect().top)) {
    const { x, y } = thread.getBoundingClientRect();
    const [left, start] = [(x - origin.x) / camera.zoom, (y - origin.y) / camera.zoom];
    const box = { left, top: start, right: left + thread.offsetWidth, bottom: start + thread.offsetHeight };
    for (const other of boxes.slice(1).sort((a, b) => a.top - b.top)) {
      const top = other.bottom + THREAD_GAP;
      if (shared(box, other)) Object.assign(box, { top, bottom: top + thread.offsetHeight });
    }
    thread.style.translate = `0 ${box.top - start}px`;
    boxes.push(box);
  }
  const corners = boxes.flatMap(({ left, top, right, bottom }) => [
    [left, top],
    [right, bottom],
  ]);
  const { left, top, right, bottom } = around(corners);
  const [width, height] = [right - left, bottom - top].map((side) => Math.ceil(side) + 2 * MARGIN);
  return { width, height, transform: `translate(${MARGIN - left}px, ${MARGIN - top}px)` };
}

const threads = () => [.../** @type {NodeListOf<HTMLElement>} */ (world.querySelectorAll(".thread:has(li)"))];

/** Fixes scroll positions with styles, as a file keeps none. Returns a function that undoes it. */
function holdScrolling() {
  const marked = new Set([...state.mark.values()].map(({ target }) => target?.widgetId));
  const scrollers = /** @type {NodeListOf<HTMLElement>} */ (world.querySelectorAll(".body, [data-scroll]"));
  const held = [...scrollers]
    .map((element) => ({ element, top: element.scrollTop, left: element.scrollLeft }))
    .filter(({ element, top, left }) => {
      const overflows = element.scrollHeight > element.clientHeight || element.scrollWidth > element.clientWidth;
      return top || left || (overflows && marked.has(cardAt(element)?.widget.id));
    });
  for (const { element, top, left } of held) {
    element.scrollTo(0, 0);
    element.classList.add("held");
    element.style.setProperty("--top", `${-top}px`);
    element.style.setProperty("--left", `${-left}px`);
  }
  for (const id of marked) placeMarksOn(id);
  return () => {
    for (const { element, top, left } of held) {
      element.classList.remove("held");
      element.scrollTo(left, top);
    }
    for (const id of marked) placeMarksOn(id);
  };
}

/** Lets the reader of an export choose scrolling or marks, as with no script marks cannot follow. @param {Element} copy */
function offerScrolling(copy) {
  return [...copy.querySelectorAll(".card:has(.held)")].map((card) => {
    const id = CSS.escape(card.getAttribute("data-id") ?? "");
    card.querySelector("header")?.append(h("label.release", {}, h("input", { type: "checkbox" }), "Scroll"));
    return `#world:has([data-id=${id}] .release :checked) [data-on=${id}] { display: none; }`;
  });
}

/** @param {string} address @returns {Promise<string>} */
async function embedded(address) {
  if (address.startsWith("data:")) return address;
  const [blob, reader] = [await (await fetch(address)).blob(), new FileReader()];
  reader.readAsDataURL(blob);
  return new Promise((resolve) => reader.addEventListener("loadend", () => resolve(String(reader.result))));
}

/** Runs an export. Notes replace frames, as cross-origin ones cannot be read. @param {(frame: Frame) => Promise<void>} work */
const exporting = (work) =>
  withAll(async () => {
    const notes = [...world.querySelectorAll("iframe")].map((app) =>
      app.insertAdjacentElement("beforebegin", h("p.empty", {}, "An MCP App, which cannot be exported")),
    );
    choose("");
    world.classList.add("exported");
    const release = holdScrolling();
    try {
      await work(spreadThreads());
    } finally {
      world.classList.remove("exported");
      release();
      for (const thread of threads()) thread.style.translate = "";
      for (const note of notes) note?.remove();
    }
  });

export const exportPng = () =>
  exporting(async ({ width, height, transform }) => {
    const blob = await (await screenshot()).domToBlob(world, {
      width,
      height,
      scale: Math.min(2, LONGEST_SIDE / Math.max(width, height), Math.sqrt(MAX_PIXELS / (width * height))),
      style: { transform, backgroundColor: "transparent" },
      backgroundColor: getComputedStyle(document.body).backgroundColor,
      filter: (/** @type {Node} */ node) => !(node instanceof Element && node.matches(`iframe, ${LEFT_OUT}`)),
    });
    download(blob, fileName("png"));
  });

async function styles() {
  const sheets = ["theme", "cards", "kinds", "pins"].map(async (name) => (await fetch(`/page/${name}.css`)).text());
  const css = (await Promise.all(sheets)).join("\n");
  const [font] = /\/npm\/[^"]+/.exec(css) ?? [""];
  return css.replace(font, await embedded(font));
}

export const exportHtml = () =>
  exporting(async ({ width, height, transform }) => {
    // In a document of its own, where nothing loads.
    const page = document.implementation.createHTMLDocument(current()?.title);
    const copy = page.importNode(world, true);
    copy.style.cssText = `position:absolute;transform:${transform}`;
    for (const element of copy.querySelectorAll(`iframe, script, ${LEFT_OUT}`)) element.remove();
    for (const image of copy.querySelectorAll("img")) image.src = await embedded(image.getAttribute("src") ?? "");
    page.head.prepend(
      h("meta", { charset: "utf-8" }),
      h("meta", { "http-equiv": "Content-Security-Policy", content: POLICY }),
      h("style", {}, await styles(), offerScrolling(copy)),
    );
    page.body.appendChild(h("main", { style: `position:relative;width:${width}px;height:${height}px` })).append(copy);
    const html = `<!doctype html><html lang="en">${page.documentElement.getHTML({ serializableShadowRoots: true })}</html>`;
    download(new Blob([html], { type: "text/html" }), fileName("html"));
  });
