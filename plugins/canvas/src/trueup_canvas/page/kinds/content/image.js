import { h } from "../../dom.js";

/** @import { Card } from "../../board/card.js" */

export const empty = "No picture yet";

/** @param {{path?: string, url?: string, alt?: string, caption?: string, fit?: string}} data @param {Card} card */
export async function draw({ path, url, alt, caption, fit = "contain" }, card) {
  if (!path && !url) return null;
  const { address, allowed, updatedAt, title } = card.widget;
  if (url?.startsWith("https:") && url !== allowed) {
    const load = h("button", { onclick: () => card.act("fetch", { url }) }, `Load from ${new URL(url).host}`);
    return h("div.empty", {}, h("p", {}, "This picture is on the network."), h("small", {}, url), load);
  }
  const src = url?.startsWith("data:")
    ? url
    : `${address}/picture?${new URLSearchParams({ path: path ?? "", updatedAt })}`;
  const image = /** @type {HTMLImageElement} */ (
    h("img", { src, alt: alt ?? title, style: `object-fit:${fit}`, draggable: "false" })
  );
  await image.decode().catch(async () => {
    const refusal = src.startsWith("/") && (await (await fetch(src)).json().catch(() => null));
    throw new Error(refusal?.error ?? "This picture is damaged.");
  });
  card.area(image, "picture", ({ left, top, right, bottom }) => {
    const size = [image.naturalWidth, image.naturalHeight];
    return { box: [left, top, right - left, bottom - top].map((share, n) => Math.round(share * size[n % 2])), size };
  });
  return h("figure.picture.stack", {}, image, caption && h("figcaption", {}, caption));
}
