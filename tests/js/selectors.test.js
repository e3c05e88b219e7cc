import assert from "node:assert/strict";
import { test } from "node:test";
import { conditionsOf, relaxed } from "../../plugins/check/src/trueup_check/js/selectors.js";

const isState = (/** @type {string} */ text) => [":hover", ".open", '[data-state="a, b"]'].includes(text);
const bearers = (/** @type {string} */ selector) =>
  conditionsOf(selector, isState).map((own) => `${own.state} ${own.bearers.replaceAll(":is(*)", "")}`);

test("a state belongs to the compound that it stands in", () => {
  assert.deepEqual(bearers("nav li:hover > a, .menu.open"), [":hover nav li", ".open .menu"]);
  assert.deepEqual(bearers('.tab[data-state="a, b"]'), ['[data-state="a, b"] .tab']);
  assert.deepEqual(bearers(".open .panel"), [".open "]);
});

test("Tailwind's variants are read through their nesting and their escapes", () => {
  assert.deepEqual(bearers(":is(.hover\\:w-\\(--x\\)):hover"), [":hover :is(.hover\\:w-\\(--x\\))"]);
  assert.deepEqual(bearers(":is(.own):is(:where(.group):hover *)"), [":hover :where(.group)"]);
});

test("a relaxed selector asks for no state and no pseudo-element", () => {
  assert.equal(
    relaxed("a:hover:not(.x)::after, li:nth-child(2n + 1)", isState),
    "a:is(*):is(*):is(*), li:nth-child(2n + 1)",
  );
});
