// Runs inside the frame of one version of a page. What needs that frame's own window is reached through here.

import { finishAnimationsIn } from "trueup_web/_capture/animations.js";
import { parentOf } from "trueup_web/_util/dom.js";
import { survey } from "./health.js";
import { isRendered, looksOf } from "./looks.js";
import { hasDoubtfulGround, isReachable, isUnreadButShown, scrollingTo } from "./reach.js";
import { allRules, isActive } from "./rules.js";
import { hosts, relaxed } from "./selectors.js";
import {
  candidates,
  darkSwitch,
  entering,
  frozenRoots,
  isOut,
  lineage,
  revealing,
  selected,
  stateTest,
} from "./states.js";

/** @import { Toggles } from "./states.js" @typedef {ReturnType<typeof sideOf>} Side */

/** The browser's own focus ring, which loses to any rule of the page. */
const FOCUS_RING = "@layer trueup{[data-trueup-state~=focus-visible]{outline:auto 1px -webkit-focus-ring-color}}";

const LONGEST_LABEL = 32;

const settle = () => finishAnimationsIn(frozenRoots());

/** Its tag, its id or first class, and its first words, which it need not be showing. @param {Element} element */
function labelOf(element) {
  const [mark = ""] = element.id ? [`#${element.id}`] : [...element.classList].map((name) => `.${name}`);
  const texts = document.createTreeWalker(element, NodeFilter.SHOW_TEXT);
  let words = element.matches("html, body") ? " " : (element.ariaLabel ?? "");
  while (!words && texts.nextNode()) words = texts.currentNode.nodeValue?.trim() ?? "";
  const letters = [...words.trim().replace(/\s+/g, " ")];
  const quoted = ` "${letters.slice(0, LONGEST_LABEL).join("")}${letters.length > LONGEST_LABEL ? "…" : ""}"`;
  return element.localName + mark.slice(0, LONGEST_LABEL) + (letters.length ? quoted : "");
}

/** @param {Toggles} toggles */
export function sideOf(toggles) {
  // No script can put a field into this state. The snapshot has done the same to `:hover` and its like.
  for (const style of selected("style").filter(({ textContent }) => textContent?.includes(":user-invalid")))
    style.textContent = style.textContent?.replaceAll(":user-invalid", "[data-trueup-state~=invalid]") ?? "";
  const rules = allRules();
  document.head.prepend(Object.assign(document.createElement("style"), { textContent: FOCUS_RING }));
  const isState = stateTest(toggles);
  const elements = selected("*").filter((element) => !element.matches("head, head *, style"));
  /** @type {Map<string, Element[]>} */
  const known = new Map();
  /** What a selector could match in any state. @param {string} selector */
  const reach = (selector) => {
    if (!known.has(selector)) known.set(selector, selected(relaxed(selector, isState)));
    return known.get(selector) ?? [];
  };
  const withContent = rules.filter(
    ({ text, selector }) => /(^| )content:/.test(text) && /:(before|after)/.test(selector),
  );
  const decorated = new Set(withContent.flatMap(({ selector }) => reach(selector)));
  return {
    window,
    rules,
    elements,
    reach,
    relaxed: (/** @type {string} */ selector) => relaxed(selector, isState),
    matching: (/** @type {string} */ selector) => selected(hosts(selector)),
    looks: (/** @type {Element[]} */ some) => {
      settle();
      return looksOf(some, decorated);
    },
    candidates: () => [...candidates(rules, toggles)],
    darkSwitch: () => darkSwitch(rules, toggles),
    ...{ allRules, entering, hasDoubtfulGround, isActive, isOut, isReachable, isRendered, isUnreadButShown },
    ...{ labelOf, lineage, parentOf, revealing, scrollingTo, selected, settle, survey },
  };
}
