import assert from "node:assert/strict";
import { test } from "node:test";
import { align } from "../../plugins/styles/src/trueup_styles/align.js";

// Node 20 lacks it.
Map.groupBy ??= (items, keyOf) =>
  items.reduce((all, each) => all.set(keyOf(each), [...(all.get(keyOf(each)) ?? []), each]), new Map());

/** A rule with as much of a CSSStyleDeclaration as `align` reads. */
function rule(selector, declarations, more = {}) {
  const cssText = Object.entries(declarations).join(";");
  const style = Object.assign(Object.keys(declarations), { cssText, getPropertyValue: (name) => declarations[name] });
  return { selector, path: [selector], active: true, style, ...more };
}

const [RED, WIDE] = [{ color: "red" }, { width: "0.5em" }];
const blocksOf = (live, written, isSure = true) => align(live, written, isSure).map(({ block }) => block);

test("rules that a bundler only renamed are paired in order", () => {
  const written = [rule(".a", RED, { block: "a" }), rule(".b", WIDE, { block: "b" })];
  assert.deepEqual(blocksOf([rule(".x1", RED), rule(".x2", WIDE)], written), ["a", "b"]);
});

test("a scoped and minified rule is found among rules of other sources", () => {
  const live = [rule("body", RED), rule(".card[data-v-7ba5]", { width: ".5em" })];
  assert.deepEqual(blocksOf(live, [rule(".card", WIDE, { block: "card" })], false), [undefined, "card"]);
});

test("a rule that two were merged into is given once for each", () => {
  const written = [rule(".a", RED, { block: "a" }), rule(".b", RED, { block: "b" })];
  const found = align([rule(".a, .b", RED)], written, true).map(({ selector, block }) => [selector, block]);
  assert.deepEqual(found, [
    [".a", "a"],
    [".b", "b"],
  ]);
});

test("a rule with other values is taken only if the sheet is known to come from that source", () => {
  const [live, written] = [[rule(".a", { color: "blue" })], [rule(".a", RED, { block: "a" })]];
  assert.deepEqual([blocksOf(live, written, true), blocksOf(live, written, false)], [["a"], [undefined]]);
});
