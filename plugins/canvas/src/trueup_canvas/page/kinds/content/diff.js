import { changesOf, filesOf } from "../../content/changes.js";
import { h } from "../../dom.js";

/** @import { Card } from "../../board/card.js" */

export const empty = "No changes";

/** @param {any} data @param {Card} card */
export async function draw(data, card) {
  const files = await filesOf(data);
  if (!files.length) return null;
  const mode = card.memo.mode ?? data.mode ?? (card.widget.w > 2 ? "split" : "unified");
  const signs = files.flatMap(({ hunks }) => hunks.flatMap(({ lines }) => lines.map((line) => line[0])));
  const [added, removed] = ["+", "-"].map((sign) => signs.filter((other) => other === sign).length);
  const tabs = [
    ["split", "Side by side"],
    ["unified", "Unified"],
  ].map(([name, label]) => {
    const onclick = () => {
      card.memo.mode = name;
      card.redraw();
    };
    return h("button", { "aria-current": String(name === mode), onclick }, label);
  });
  const counts = h("span", {}, h("b.good", {}, `+${added}`), " ", h("b.bad", {}, `−${removed}`));
  const changes = await changesOf(files, card, { isSplit: mode === "split", language: data.language });
  return h(
    "div.stack.flush",
    {},
    h("div.rowbar", {}, counts, h("div.tabs", {}, tabs)),
    h("div", { "data-scroll": true }, changes),
  );
}
