// The states that a frozen page can be put into, read from its styles and from what its scripts toggle.

import { parentOf, roots } from "trueup_web/_util/dom.js";
import { conditionsOf } from "./selectors.js";

/**
 * @import { Rule } from "./rules.js"
 *
 * @typedef {object} Toggles What the project's scripts do.
 * @property {Record<string, string[]>} classes Each class that they toggle, with selectors for where, as far as known.
 * @property {string[] | null} hidden Selectors for what they set `hidden` on. Null if they never do.
 * @property {string[]} words The names of states that the project's code mentions.
 *
 * @typedef {object} Candidate
 * @property {string} state A simple selector, or `hover`, `active`, `focus` or `open`.
 * @property {Element} element
 * @property {Element[]} [siblings] What else the state styles, beside the element and what is in it.
 */

const MARK = "data-trueup-state";
const MARKED = /^\[data-trueup-state~="?([\w-]+)"?\]$/;
const ATTRIBUTE = /^\[([\w-]+)(?:~?="?([^"\]]*)"?)?\]$/;
const STATE_ATTRIBUTE =
  /^(aria-(expanded|selected|checked|pressed|current|invalid|disabled|busy|hidden)|data-(state|open|closed|active|selected|checked|disabled|invalid|error|highlighted|visible|expanded|collapsed|loading|status))$/;
const PSEUDO_CLASS = /^:(disabled|enabled|checked|invalid|valid|open)$|^\[(disabled|open|hidden)\]$/;
const DARK = /^(\.|\[[\w-]+~?="?)((theme|mode|is)[-_]+)?dark([-_]?(mode|theme))?("?\])?$/i;
export const FIELDS = "input:not([type=hidden]), select, textarea";
export const CONTROLS = `a[href], button, ${FIELDS}, summary, [tabindex]:not([tabindex="-1"])`;
const CLOSED = "[hidden]:not(input), dialog:not([open]), details:not([open]), [popover]";
const DISMISSES = /^(dismiss|close|hide|got it|[×✕✖x])\b|^[×✕✖]$/i;
/** The state that each of these selectors is tried as. */
const TRIED_AS = new Map(
  Object.entries({
    "focus-visible": "focus",
    "focus-within": "focus",
    ":enabled": ":disabled",
    "[disabled]": ":disabled",
    ":valid": ":invalid",
    invalid: ":invalid",
  }),
);
/** For the states that not every element can take, a selector of those that can. */
const ABLE = new Map(
  Object.entries({
    hover: ":not(:disabled, html, body)",
    active: `:is(${CONTROLS}):not(:disabled)`,
    focus: `:is(${CONTROLS}):not(:disabled)`,
    ":disabled": `button, fieldset, ${FIELDS}`,
    ":invalid": FIELDS,
    ":checked": "[type=checkbox], [type=radio]",
  }),
);

/** The class or attribute that a simple selector asks for. @param {string} text */
const nameIn = (text) =>
  text.startsWith(".") ? text.slice(1).replaceAll("\\", "") : (text.match(ATTRIBUTE)?.[1] ?? "");

/** @type {ReturnType<typeof roots> | undefined} */
let knownRoots;

/** The document and its shadow roots. They are cached, as finding them walks the page and no script adds any. */
export function frozenRoots() {
  knownRoots ??= roots();
  return knownRoots;
}

/** The elements that match, or none if the browser does not know the selector. @param {string} selector */
export function selected(selector) {
  try {
    return frozenRoots().flatMap((root) => [...root.querySelectorAll(selector)]);
  } catch {
    return [];
  }
}

/** Makes a test for selectors of states that this app enters. A library has more. @param {Toggles} toggles */
export function stateTest({ classes, words }) {
  return (/** @type {string} */ text) => {
    if (MARKED.test(text) || PSEUDO_CLASS.test(text)) return true;
    const name = nameIn(text);
    const isClass = text.startsWith(".") && Object.hasOwn(classes, name);
    return isClass || words.includes(name) || (text.startsWith("[") && STATE_ATTRIBUTE.test(name));
  };
}

/** The selector that turns the dark theme on, if the page's styles have one. @param {Rule[]} rules @param {Toggles} toggles */
export function darkSwitch(rules, toggles) {
  const isState = stateTest(toggles);
  const conditions = rules
    .filter(({ style, selector }) => style && /dark/i.test(selector))
    .flatMap(({ selector }) => conditionsOf(selector, (text) => DARK.test(text) && isState(text)));
  const onTop = conditions.find(({ bearers }) => !bearers || selected(bearers).some((at) => at.matches("html, body")));
  if (!onTop) return null;
  const isOnBody = document.body.matches(onTop.state) || onTop.bearers.startsWith("body");
  return { state: onTop.state, isOnBody };
}

/** Guesses which elements get a state. @param {string} state @param {string} below @param {Toggles} toggles */
function guessedBearers(state, below, { classes }) {
  const name = nameIn(state);
  const named = (Object.hasOwn(classes, name) ? classes[name] : []).flatMap(selected);
  if (named.length) return named;
  if (below) return selected(below).flatMap((element) => parentOf(element) ?? []);
  if (name.includes("--")) return selected(`.${CSS.escape(name.split("--")[0])}`);
  return /invalid/.test(state) ? selected(FIELDS) : ABLE.has(state) ? selected(CONTROLS) : [];
}

/** What scripts may hide: what they name, and what holds a button that dismisses it. @param {Toggles} toggles */
function hideable({ hidden }) {
  const dismisses = (/** @type {Element} */ button) =>
    !button.closest("dialog") && DISMISSES.test(button.ariaLabel ?? button.textContent?.trim() ?? "");
  if (!hidden) return [];
  const holders = hidden.includes("") ? selected("button").filter(dismisses).map(parentOf) : [];
  return [...hidden.flatMap(selected), ...holders.flatMap((holder) => holder ?? [])];
}

/** @param {Rule[]} rules @param {Toggles} toggles @returns {Generator<Candidate>} */
export function* candidates(rules, toggles) {
  const isState = stateTest(toggles);
  const asked = new Map(
    [...new Set(rules.filter(({ style }) => style).map(({ selector }) => selector))]
      .flatMap((selector) => conditionsOf(selector, isState))
      .map((condition) => [Object.values(condition).join("\n"), condition]),
  );
  for (const element of selected(CLOSED)) yield { state: "open", element };
  for (const element of hideable(toggles)) if (!element.matches(CLOSED)) yield { state: "[hidden]", element };
  for (const element of selected(ABLE.get("focus") ?? "")) yield { state: "focus", element };
  // The browser draws these two itself, so no rule need mention them.
  for (const element of selected(ABLE.get(":checked") ?? "")) yield { state: ":checked", element };
  for (const element of selected(`:is(${ABLE.get(":disabled")}):disabled`)) yield { state: ":disabled", element };
  for (const { state: text, bearers, below } of asked.values()) {
    const plain = text.match(MARKED)?.[1] ?? text;
    const state = TRIED_AS.get(plain) ?? plain;
    const isUnused = /^:(disabled|invalid)$/.test(state) && !toggles.words.includes(state.slice(1));
    if (isUnused || DARK.test(state) || /^(focus|target|modal|popover-open|:open|\[open\]|\[hidden\])$/.test(state))
      continue;
    const styled = below ? selected(below) : [];
    if (below && !styled.length) continue;
    const beside = /[+~](?!=)/.test(below) ? styled : [];
    for (const element of bearers ? selected(bearers) : guessedBearers(state, below, toggles))
      if (element.matches(ABLE.get(state) ?? "*"))
        yield { state, element, siblings: beside.filter((other) => element.parentNode?.contains(other)) };
  }
}

/** @param {Element} element @param {string} name @param {string | null} value @returns {() => void} */
export function setting(element, name, value) {
  const write = (/** @type {string | null} */ text) =>
    text === null ? element.removeAttribute(name) : element.setAttribute(name, text);
  const was = element.getAttribute(name);
  write(value);
  return () => write(was);
}

/** An element and its ancestors. It avoids `instanceof`, which fails across frames. @param {Element} element */
export function* lineage(element) {
  const above = (/** @type {Element} */ at) => {
    const root = /** @type {ShadowRoot | null} */ (at.parentNode);
    return at.assignedSlot ?? at.parentElement ?? root?.host ?? null;
  };
  for (let at = /** @type {Element | null} */ (element); at; at = above(at)) yield at;
}

/** @param {Element} element @param {string} marks */
const marking = (element, marks) => setting(element, MARK, `${element.getAttribute(MARK) ?? ""} ${marks}`);

/** Drops the real focus, which only one of the two frames can have. */
const blur = () => /** @type {HTMLElement | null} */ (document.activeElement)?.blur();

/** @param {Element} element @returns {(() => void)[]} */
function opening(element) {
  if (element instanceof HTMLDialogElement && !element.open) {
    element.showModal();
    blur();
    return [marking(element, "modal"), () => element.close()];
  }
  if (element instanceof HTMLElement && element.popover) {
    element.togglePopover(true);
    blur();
    return [marking(element, "popover-open"), () => element.togglePopover(false)];
  }
  return [element.matches("[hidden]") ? setting(element, "hidden", null) : setting(element, "open", "")];
}

/** Opens an element's closed ancestors. Returns the undo steps. @param {Element} element */
export function revealing(element) {
  const closed = [...lineage(element)].slice(1).filter((at) => at.matches(CLOSED));
  return closed
    .filter((at) => !(at.matches("details") && element.closest("summary")?.parentElement === at))
    .reverse()
    .flatMap(opening);
}

/** Enters or leaves a state. Returns the undo steps. @param {Candidate} candidate @param {boolean} isOn @returns {(() => void)[]} */
export function entering({ state, element }, isOn) {
  const field = /** @type {HTMLInputElement} */ (element);
  if (state === "open") return opening(element);
  if (/^(hover|active)$/.test(state)) return [...lineage(element)].map((at) => marking(at, `hover ${state}`));
  if (state === "focus")
    return [...lineage(element)].map((at) =>
      marking(at, `focus-within${at === element ? " focus focus-visible" : ""}`),
    );
  if (state === ":disabled") return [setting(element, "disabled", isOn ? "" : null)];
  if (state === ":checked") {
    const ticked = selected("input:checked");
    field.checked = isOn;
    return [() => [field, ...ticked].map((box) => Object.assign(box, { checked: ticked.includes(box) }))];
  }
  if (state === ":invalid") {
    field.setCustomValidity?.("invalid");
    return [marking(element, "invalid"), () => field.setCustomValidity?.("")];
  }
  if (!state.startsWith("."))
    return [setting(element, nameIn(state), isOn ? (state.match(ATTRIBUTE)?.[2] ?? "") : null)];
  const others = [...element.classList].filter((name) => name !== nameIn(state));
  return [setting(element, "class", [...others, isOn ? nameIn(state) : ""].join(" "))];
}

/** Whether it is out of the state at rest, so that trying the state means entering it. @param {Candidate} candidate */
export const isOut = ({ state, element }) => !/^[.[]|^:(disabled|checked)/.test(state) || !element.matches(state);
